//! Writes formulas into a chapter, and turns those of titles and labels into plain text.

use super::Renderer;
use super::formulas::{self, Formula as Found};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::draft::{Hole, Rank, Target, TargetKind};
use crate::maths::{Formula, Macros, Mark};
use crate::numbering::Series;
use crate::text::{Pos, Text};

/// Elements whose text is not searched for maths.
const LITERAL: [&str; 8] = ["code", "pre", "kbd", "samp", "tt", "svg", "math", "select"];

/// A title or a label with each formula in it as plain text, such as `O(n²)`. One that cannot be read stays.
pub fn with_plain_maths(text: &str, config: &Config) -> String {
    let text = Text::new(text, 0);
    plain_maths(&text, config, &mut Macros::default(), str::to_owned).0.to_string()
}

/// The same, with a warning for each formula that stays. `protect` rewrites the text of each other.
fn plain_maths(text: &Text, config: &Config, own: &mut Macros, protect: fn(&str) -> String) -> (Text, Vec<Problem>) {
    let (mut plain, mut problems, mut done) = (Text::new("", text.pos(0)), Vec::new(), 0);
    for found in formulas::find_in_plain(text, config) {
        match Formula::new(&found.tex, false, (&config.maths.macros, own), None) {
            Ok(formula) => {
                plain.push_part(text, &text[done..found.range.start]);
                plain.push_at(&protect(&formula.text()), text.pos(found.range.start));
                done = found.range.end;
            }
            Err(problem) => problems.push(as_warning(problem)),
        }
    }
    plain.push_part(text, &text[done..]);
    (plain, problems)
}

fn as_warning(problem: Problem) -> Problem {
    Diagnostic { severity: Severity::Warning, ..problem.diagnostic }.near(problem.at)
}

impl Renderer<'_> {
    /// Writes a formula that was found in `text`.
    pub(super) fn found_formula(&mut self, text: &Text, found: &Found) {
        // In a heading's id and in an error's mark, a formula is its TeX.
        self.note_heading_text(&found.tex);
        match self.formula(&found.tex, found.is_display, None) {
            Ok(()) => {}
            Err(problem) if found.is_tentative => {
                self.report(as_warning(problem));
                self.out.words(&text[found.range.clone()]);
            }
            Err(problem) => self.fail(problem, "span", &found.tex),
        }
    }

    /// Writes the `{math}` role.
    pub(super) fn inline_formula(&mut self, tex: &Text) {
        self.found_formula(
            tex,
            &Found { range: 0..tex.len(), tex: tex.clone(), is_display: false, is_tentative: true },
        );
    }

    /// Writes a displayed formula that has the given number, and so needs none for its lines.
    pub fn equation(&mut self, tex: &Text, number: &str) {
        if let Err(problem) = self.formula(tex, true, Some(number)) {
            self.fail(problem, "span", tex);
        }
    }

    /// Writes the text of the author's own HTML, which starts at `at`, with any maths in it.
    pub(super) fn raw_words(&mut self, words: &str, at: Pos) {
        if !formulas::may_occur(words, &self.book.config) || self.is_inside(&LITERAL) {
            return self.words(words);
        }
        let (text, mut done) = (Text::new(words, at), 0);
        for found in formulas::find_in_plain(&text, &self.book.config) {
            self.words(&words[done..found.range.start]);
            done = found.range.end;
            self.found_formula(&text, &Found { is_tentative: true, ..found });
        }
        self.words(&words[done..]);
    }

    /// A label with each formula in it as plain text. `protect` rewrites that text.
    pub fn label(&mut self, text: &Text, protect: fn(&str) -> String) -> Text {
        let (plain, problems) = plain_maths(text, &self.book.config, &mut self.macros, protect);
        self.draft.problems.extend(problems);
        plain
    }

    fn formula(&mut self, tex: &Text, is_display: bool, own_number: Option<&str>) -> Result<(), Problem> {
        let Self { book, macros, counters, draft, .. } = self;
        let mut next_number = || draft.chapter.number_of(counters.next(Series::Equation));
        let next_number = own_number.is_none().then_some(&mut next_number as &mut dyn FnMut() -> String);
        let mut formula = Formula::new(tex, is_display, (&book.config.maths.macros, macros), next_number)?;
        draft.problems.extend(formula.warning.take());
        draft.needs.maths |= formula.has_mathml();
        formula.lift_styles(&mut draft.needs.maths_styles);
        // A formula has no words, unless it is only a reference.
        let is_reference = !formula.has_mathml();
        for (html, mark) in formula.pieces() {
            self.out.push(html);
            match mark {
                Some(Mark::Labels { names, number }) => self.labels(names, number.as_deref().or(own_number)),
                Some(Mark::Reference { name, form, at }) => {
                    let (name, in_link) = (name.clone(), self.is_inside(&["a", "summary"]));
                    let hole = Hole::Reference { name, words: None, form: *form, in_link, at: *at };
                    if is_reference { self.out.words_later(hole) } else { self.out.hole(hole) }
                }
                Some(Mark::Url { url, at }) => self.url(url, false, *at),
                None => {}
            }
        }
        Ok(())
    }

    /// Writes the id of an equation that has one `\label` or more.
    fn labels(&mut self, names: &[(String, Pos)], number: Option<&str>) {
        let id = names.first().map_or(String::new(), |(name, _)| name.split_whitespace().collect::<Vec<_>>().join("-"));
        let anchor = self.id(id, Rank::Generated);
        for (name, at) in names {
            let kind = TargetKind::Equation(number.unwrap_or_default().to_owned());
            self.draft.targets.push(Target { name: name.clone(), kind, anchor, at: *at });
        }
    }
}
