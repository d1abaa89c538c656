//! Finds the maths in prose, and tells it from prices and shell variables.
//!
//! This runs before Markdown is parsed for good, so that `_`, `*`, `|` and a leading `-` in a formula are left alone.

use std::ops::Range;

use super::survey::{Survey, around};
use crate::config::Config;
use crate::limits::FORMULA_BYTES;
use crate::maths::{Escapes, unescape_mathjax};
use crate::text::{Text, is_blank, is_escaped, split_containers};

/// How far ahead a closing delimiter is looked for. A formula that is too long is still found, and refused.
const REACH: usize = 2 * FORMULA_BYTES;
/// What may start a formula in any book. The longer of two that start alike comes first.
const OPENINGS: [&str; 8] = ["$$", "$", r"\\(", r"\\[", r"\[", r"\(", r"\begin{", r"\\begin{"];
/// The commands that are read in prose too. Those for citations only get a warning.
const REFERENCES: [&str; 8] =
    [r"\eqref{", r"\ref{", r"\cref{", r"\Cref{", r"\autoref{", r"\cite{", r"\citep{", r"\citet{"];
/// How the names of the environments that are maths with no delimiters around them end.
const ENVIRONMENTS: [&str; 16] = [
    "equation",
    "subequations",
    "displaymath",
    "align",
    "aligned",
    "alignat",
    "alignedat",
    "gather",
    "gathered",
    "multline",
    "eqnarray",
    "split",
    "array",
    "matrix",
    "cases",
    "CD",
];

/// A formula in a text.
pub(super) struct Formula {
    /// With its delimiters.
    pub range: Range<usize>,
    pub tex: Text,
    pub is_display: bool,
    /// It may not have been meant as maths. If it cannot be read, it gets a warning and is shown as it is written.
    pub is_tentative: bool,
}

/// Whether a text could hold any maths.
pub(super) fn may_occur(text: &str, config: &Config) -> bool {
    let opens = |at: usize| OPENINGS.iter().chain(&REFERENCES).any(|opening| text[at..].starts_with(opening));
    memchr::memchr2_iter(b'$', b'\\', text.as_bytes()).any(opens)
        || config.maths.delimiters.iter().any(|pair| text.contains(&pair.opening))
}

/// The formulas of `text` that lie outside `directives`, in order.
pub(super) fn find(text: &Text, survey: &Survey, directives: &[Range<usize>], config: &Config) -> Vec<Formula> {
    Finder { text, survey, directives, config, is_markdown: true }.all()
}

/// The formulas of a text that is not Markdown.
pub(super) fn find_in_plain(text: &Text, config: &Config) -> Vec<Formula> {
    let whole = || std::iter::once(0..text.len()).collect();
    let survey = Survey { prose: whole(), runs: whole(), ..Survey::default() };
    Finder { text, survey: &survey, directives: &[], config, is_markdown: false }.all()
}

/// Where the formulas of a text that is not Markdown are.
pub(crate) fn ranges(text: &str, config: &Config) -> impl Iterator<Item = Range<usize>> {
    find_in_plain(&Text::new(text, 0), config).into_iter().map(|formula| formula.range)
}

struct Finder<'a> {
    text: &'a Text,
    survey: &'a Survey,
    directives: &'a [Range<usize>],
    config: &'a Config,
    is_markdown: bool,
}

impl Finder<'_> {
    fn all(&self) -> Vec<Formula> {
        let (text, own) = (self.text, &self.config.maths.delimiters);
        let openings = || own.iter().map(|pair| pair.opening.as_str()).chain(OPENINGS).chain(REFERENCES);
        let first_byte = |index: usize| own.get(index).map_or(b'$', |pair| pair.opening.as_bytes()[0]);
        let mut starts: Vec<usize> = memchr::memchr2_iter(b'$', b'\\', text.as_bytes()).collect();
        if !own.is_empty() {
            starts.extend(memchr::memchr2_iter(first_byte(0), first_byte(1), text.as_bytes()));
            starts.sort_unstable();
        }
        let (mut formulas, mut done) = (Vec::new(), 0);
        // Delimiters that nothing closes are searched for only so often, or a page full of them would take quadratic time.
        let mut misses = 0;
        for at in starts {
            let opening = openings().find(|opening| text[at..].starts_with(opening));
            let Some(opening) = opening.filter(|_| at >= done) else { continue };
            done = at + opening.len();
            let is_prose = around(&self.survey.prose, done - 1).is_some() && around(self.directives, at).is_none();
            if !is_prose || is_escaped(text, at) {
                done = at + 1 + usize::from(opening.starts_with(r"\\"));
            } else if opening == "$" || misses < 2_000 {
                let formula = self.formula(at, opening);
                let is_unclosed =
                    formula.as_ref().is_none_or(|it| opening.ends_with("begin{") && !it.tex.contains(r"\end"));
                misses += usize::from(is_unclosed && opening != "$");
                done = formula.as_ref().map_or(done, |formula| formula.range.end);
                formulas.extend(formula);
            }
        }
        formulas
    }

    fn formula(&self, at: usize, opening: &str) -> Option<Formula> {
        let Config { mathjax, maths, .. } = self.config;
        let own = maths.delimiters.iter().find(|pair| pair.opening == opening);
        let (closing, is_display) = match (own, opening) {
            (Some(pair), _) => (pair.closing.as_str(), pair.is_display),
            (None, r"\\(") if *mathjax => (r"\\)", false),
            (None, r"\\[") if *mathjax => (r"\\]", true),
            (None, r"\(") => (r"\)", false),
            (None, r"\[") => (r"\]", true),
            (None, "$" | "$$") => (opening, opening == "$$"),
            (None, r"\begin{" | r"\\begin{") => return self.environment(at, opening),
            (None, _) if REFERENCES.contains(&opening) => return self.reference(at),
            _ => return None,
        };
        let (text, start) = (self.text, at + opening.len());
        let run = around(&self.survey.long_rows, at).or_else(|| around(&self.survey.runs, start - 1))?;
        let starts_line = is_display && split_containers(self.line_before(at)).1.is_empty();
        let is_block = starts_line || (is_display && maths.is_katex) || opening == r"\\[";
        let end = self.closing(start, if is_block { text.len() } else { run.end }, closing)?;
        let (before, after) = (&text[..at], &text[end + closing.len()..]);
        let tex = self.without_quote_marks(at, &text[start..end]);
        let is_certain = match opening {
            _ if own.is_some() => false,
            "$" => is_inline_maths(before, &tex, after),
            "$$" => !is_prose(&tex) || starts_line,
            r"\[" if self.is_markdown => {
                start <= run.start + 2 && starts_line && ends_paragraph(after) && holds_tex(&tex)
            }
            r"\[" => holds_tex(&tex),
            r"\(" => *mathjax && !self.is_markdown,
            _ => true,
        };
        // These are also how Markdown escapes brackets.
        let is_likely = match opening {
            r"\(" => maths.is_declared || has_command(&tex) || has_script(&tex),
            r"\[" => has_command(&tex) || (starts_line && ends_line(after) && (maths.is_declared || holds_tex(&tex))),
            _ => false,
        };
        let is_price = tex.starts_with(is_digit) && after.starts_with(is_digit);
        let is_maths =
            is_certain || is_likely || own.is_some() || (maths.is_katex && opening.starts_with('$') && !is_price);
        // A formula may hold blank lines only if it is clearly a block, as when its delimiters have lines to themselves.
        let lines: Vec<&str> = tex.split('\n').collect();
        let is_fenced = is_blank(lines[0]) && is_blank(lines[lines.len() - 1]);
        let has_gap = lines.len() > 2 && lines[1..lines.len() - 1].iter().any(|line| is_blank(line));
        let is_environment = tex.trim_start().trim_start_matches('\\').starts_with("begin{");
        let is_whole = !has_gap || is_fenced || (is_display && (is_environment || maths.is_katex));
        // A backtick is Markdown's, unless it may open a quotation in the text of a block.
        let has_code = has_backtick(&tex) && !(is_fenced && lines.len() > 2 && tex.contains(r"\text"));
        if !is_maths || !is_whole || has_code || is_blank(&tex) {
            return None;
        }
        let escapes = match opening {
            r"\\(" | r"\\[" => Escapes::Doubled,
            "$$" => Escapes::Possible,
            _ => Escapes::Unlikely,
        };
        let tex = self.unescaped(Text::new(tex, text.pos(start)), escapes);
        Some(Formula { range: at..end + closing.len(), tex, is_display, is_tentative: !is_certain })
    }

    /// An environment with no delimiters around it. If nothing ends it, or it is not one of maths, its `\begin`
    /// alone, which cannot be read.
    fn environment(&self, at: usize, opening: &str) -> Option<Formula> {
        let name = self.braced(at + opening.len())?;
        let is_maths = ENVIRONMENTS.iter().any(|ending| name.trim_end_matches(['*', '\\']).ends_with(*ending));
        if !is_maths && (!self.is_markdown || opening != r"\begin{") {
            return None;
        }
        let (begin, end) = (format!("{opening}{name}}}"), format!("{}{name}}}", opening.replace("begin", "end")));
        let (mut after, mut open) = (at + begin.len(), 1);
        while open > 0
            && is_maths
            && let Some(found) = self.closing(after, self.text.len().min(at + REACH), &end)
        {
            open = open + self.text[after..found].matches(&begin).count() - 1;
            after = found + end.len();
        }
        if open > 0 {
            // In the middle of a sentence, it is only being spoken of.
            after = split_containers(self.line_before(at)).1.is_empty().then_some(at + begin.len())?;
        }
        let tex = Text::new(self.without_quote_marks(at, &self.text[at..after]), self.text.pos(at));
        let tex = self.unescaped(tex, Escapes::Possible);
        (!has_backtick(&tex)).then_some(Formula { range: at..after, tex, is_display: true, is_tentative: true })
    }

    /// One of `REFERENCES` with no delimiters around it.
    fn reference(&self, at: usize) -> Option<Formula> {
        let start = at + self.text[at..].find('{')? + 1;
        let range = at..start + self.braced(start)?.len() + 1;
        let tex = self.text.part(&self.text[range.clone()]);
        self.is_markdown.then_some(Formula { range, tex, is_display: false, is_tentative: true })
    }

    /// The name from `start` up to a closing brace.
    fn braced(&self, start: usize) -> Option<&str> {
        let rest = &self.text[start..];
        let length = rest.bytes().take(200).position(|byte| b"{}\n`|".contains(&byte))?;
        rest[length..].starts_with('}').then(|| &rest[..length])
    }

    fn unescaped(&self, tex: Text, escapes: Escapes) -> Text {
        let is_escaped = self.config.mathjax && !(self.config.maths.is_katex && escapes != Escapes::Doubled);
        if is_escaped && tex.len() <= FORMULA_BYTES { unescape_mathjax(&tex, escapes) } else { tex }
    }

    /// The line up to `at`; only its end if it is long.
    fn line_before(&self, at: usize) -> &str {
        let near = &self.text[self.text.floor_char_boundary(at.saturating_sub(256))..at];
        near.rsplit('\n').next().unwrap_or_default()
    }

    /// The offset of the first `delimiter` from `start` on, if that lies in prose, before `limit` and any directive.
    fn closing(&self, start: usize, limit: usize, delimiter: &str) -> Option<usize> {
        let next_directive = self.directives.get(self.directives.partition_point(|range| range.start < start));
        let limit = limit.min(next_directive.map_or(limit, |range| range.start)).min(start + REACH);
        let window = self.text.get(start..self.text.floor_char_boundary(limit))?;
        let mut found =
            window.match_indices(delimiter).map(|(at, _)| start + at).filter(|&at| !is_escaped(self.text, at));
        let mut end = found.next()?;
        // Dollars inside `\text{…}` do not end the formula.
        if delimiter == "$" && ends_in_text(&self.text[start..end]) {
            end = found.take(16).find(|&next| !ends_in_text(&self.text[start..next])).unwrap_or(end);
        }
        let last = end + delimiter.len() - 1;
        let Survey { prose, fenced, runs, .. } = self.survey;
        // The plain parse may have taken the later lines of displayed maths for indented code.
        let is_in_block = || delimiter != "$" && around(fenced, last).is_none() && around(runs, last).is_none();
        (around(prose, last).is_some() || is_in_block()).then_some(end)
    }

    /// `tex` with spaces for the `>` marks of the quotations that it stands in.
    fn without_quote_marks(&self, at: usize, tex: &str) -> String {
        if !tex.contains('\n') {
            return tex.to_owned();
        }
        let line = self.text[..at].rsplit('\n').next().unwrap_or_default();
        let quotes = split_containers(line).0.matches('>').count();
        let lines = tex.split_inclusive('\n').enumerate().map(|(index, line)| {
            let marks = line.len() - line.trim_start_matches([' ', '\t', '>']).len();
            let count = if index == 0 { 0 } else { quotes.min(line[..marks].matches('>').count()) };
            line.replacen('>', " ", count)
        });
        lines.collect()
    }
}

/// Whether TeX stops inside the argument of `\text` or its like.
fn ends_in_text(tex: &str) -> bool {
    // For each open group, whether it is text.
    let mut groups = Vec::new();
    for (at, brace) in tex.match_indices(['{', '}']).filter(|&(at, _)| !is_escaped(tex, at)) {
        let before = tex[..at].trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let command = &tex[before.len()..at];
        if brace == "}" {
            groups.pop();
        } else {
            groups.push(
                before.ends_with('\\')
                    && (command.starts_with("text") || ["mbox", "hbox", "fbox", "tag"].contains(&command)),
            );
        }
    }
    groups.contains(&true)
}

/// Whether TeX has a backtick that is not the command for a grave accent.
fn has_backtick(tex: &str) -> bool {
    tex.match_indices('`').any(|(at, _)| !is_escaped(tex, at))
}

/// Whether the text between two single dollars is a formula.
fn is_inline_maths(before: &str, tex: &str, after: &str) -> bool {
    let hugs = !tex.starts_with(char::is_whitespace) && !tex.ends_with(char::is_whitespace);
    if !hugs || before.ends_with(is_digit) || after.starts_with(is_digit) {
        return false;
    }
    let is_clearly_tex = has_command(tex) && !after.starts_with(char::is_uppercase);
    is_clearly_tex || !(joins_variables(tex, after) || joins_prices(before, tex))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn has_command(text: &str) -> bool {
    text.split('\\').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Whether `text` could follow the dollar of a shell's or a makefile's variable.
fn is_variable(text: &str) -> bool {
    text.starts_with(['{', '(']) || text.bytes().take(2).filter(u8::is_ascii_uppercase).count() == 2
}

/// Whether the closing dollar starts another variable, as in `$HOME/$USER`, `${a}${b}` and `$($x),*`.
fn joins_variables(between: &str, after: &str) -> bool {
    let starts_variable = after.starts_with(|c: char| c.is_ascii_alphabetic() || "_{(".contains(c));
    let dangles = between.ends_with(|c| r"/\:-.,;=_@+&|<>–([".contains(c));
    starts_variable && (dangles || (is_variable(between) && is_variable(after)))
}

/// Whether the dollars are signs in a sentence, as in `($) or ($$)`, `"$" and "$"`, `$5 to 10$` and `**$5** or **$**`.
fn joins_prices(before: &str, between: &str) -> bool {
    let is_enclosed =
        between.len() > 1 && (between.starts_with([')', '"', '\'', ',', ';']) || between.ends_with(['(', '"']));
    let may_be_amount = between.starts_with(is_digit) || is_variable(between) || before.ends_with(char::is_alphabetic);
    let is_range = between.contains(" to ") || between.contains(" or ") || between.contains(" and ");
    let is_sentence = may_be_amount && (is_prose(between) || (is_range && !between.contains(['^', '_', '='])));
    is_enclosed || is_sentence || ["://", "</", "**"].iter().any(|markup| between.contains(markup))
}

/// Whether text has words, and nothing that only TeX has.
fn is_prose(text: &str) -> bool {
    let is_word = |word: &&str| {
        let word = word.trim_matches(|c: char| "().,;:!?".contains(c));
        word.chars().count() > 1 && word.chars().all(char::is_alphabetic)
    };
    !text.contains(['\\', '^', '=', '+'])
        && !text.contains("_{")
        && text.split_whitespace().filter(is_word).count() >= 2
}

/// Whether what stands between `\[` and `\]` is TeX, rather than words in escaped brackets.
fn holds_tex(text: &str) -> bool {
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 3);
    has_command(text)
        || (text.contains(['^', '_', '=', '+', '<']) && !text.starts_with('^') && (!has_word || text.contains('{')))
}

fn has_script(text: &str) -> bool {
    text.contains("_{") || (text.contains('^') && !text.starts_with('^'))
}

fn ends_line(after: &str) -> bool {
    after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| next == '\n')
}

fn ends_paragraph(after: &str) -> bool {
    after.split('\n').take(2).all(|line| line.trim_matches([' ', '\t', '>']).is_empty())
}
