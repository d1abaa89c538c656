//! Listings: colours, line numbers, marked lines and hidden lines.

mod colour;
mod published;
mod scan;

use std::borrow::Cow;
use std::ops::RangeInclusive;

use self::colour::Painter;
pub use self::colour::is_language;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Problem, nearest};
use crate::draft::Fragment;
use crate::fence::Block;
use crate::html::{escape, push_escaped};
use crate::include::GUARD;
use crate::text::{Text, indentation};

/// What follows a listing's opening fence, such as `cuda,linenos,mark=3-4+7`.
#[derive(Default)]
struct Info<'a> {
    language: &'a str,
    is_numbered: bool,
    is_dedented: bool,
    /// Each with the text that asks for it.
    marked: Vec<(RangeInclusive<usize>, &'a str)>,
    hidelines: Option<&'a str>,
    /// All other words. They become classes, as in mdBook.
    classes: Vec<&'a str>,
}

impl<'a> Info<'a> {
    fn parse(info: &'a Text, problems: &mut Vec<Problem>) -> Self {
        // `{r, echo=FALSE}` and `{.python}` name their language inside braces.
        let braces: &[char] = if info.starts_with('{') { &['{', '}', '.'] } else { &[] };
        let mut words = info
            .split([' ', '\t', ','])
            .map(|word| word.trim_matches(braces))
            .filter(|word| !word.is_empty())
            .peekable();
        let language = words.next_if(|&word| word != "linenos" && !word.starts_with("mark=")).unwrap_or_default();
        let mut parsed = Self { language, ..Self::default() };
        for word in words {
            // After `mark=3`, a comma may stand for the plus.
            let is_more_marks = !parsed.marked.is_empty() && word.starts_with(|c: char| c.is_ascii_digit());
            if let Some(ranges) = word.strip_prefix("mark=").or(is_more_marks.then_some(word)) {
                for range in ranges.split('+') {
                    match parse_range(range) {
                        Some(lines) => parsed.marked.push((lines, range)),
                        None => {
                            problems.push(bad_mark(format!("`{range}` is not a line or a range of lines"), info, range))
                        }
                    }
                }
            } else if let Some(prefix) = word.strip_prefix("hidelines=") {
                parsed.hidelines = Some(prefix);
            } else if word == "dedent" {
                parsed.is_dedented = true;
            } else if word == "linenos" {
                parsed.is_numbered = true;
            } else {
                if nearest(word, ["linenos"]).is_some() {
                    let slip = Diagnostic::warning(format!("`{word}` has no effect on a listing"));
                    problems.push(slip.hint("did you mean `linenos`?").near(info.pos_of(word)));
                }
                parsed.classes.push(word);
            }
        }
        parsed
    }

    fn opening(&self) -> String {
        let language = escape(self.language);
        let numbered = if self.is_numbered { " numbered" } else { "" };
        if language.is_empty() {
            return format!("<div class=\"listing{numbered}\"><pre tabindex=\"0\"><code>");
        }
        let classes: String = self.classes.iter().map(|class| format!(" {}", escape(class))).collect();
        let code = format!("<code class=\"language-{language}{classes}\">");
        format!("<div class=\"listing{numbered}\" data-language=\"{language}\"><pre tabindex=\"0\">{code}")
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<usize>> {
    let text = text.trim_matches('"');
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|lines| *lines.start() > 0 && !lines.is_empty())
}

fn bad_mark(message: String, info: &Text, range: &str) -> Problem {
    Diagnostic::error(message).hint("count the lines shown from 1, as in `mark=3-4+7`").near(info.pos_of(range))
}

/// A line as it is shown, and whether it is hidden at first.
fn reveal<'a>(line: &'a str, is_rust: bool, prefix: Option<&str>) -> (Cow<'a, str>, bool) {
    let (indent, content) = line.split_at(indentation(line));
    let (rest, is_hidden) = match prefix {
        _ if is_rust && content.starts_with("##") => (&content[1..], false),
        _ if is_rust && (content.starts_with("# ") || content.trim_end() == "#") => {
            (content[1..].strip_prefix(' ').unwrap_or(&content[1..]), true)
        }
        Some(prefix) if !is_rust && !prefix.is_empty() && content.starts_with(prefix) => {
            (&content[prefix.len()..], true)
        }
        _ => return (line.into(), false),
    };
    (if indent.is_empty() { rest.into() } else { [indent, rest].concat().into() }, is_hidden)
}

/// A warning for a block that one of mdBook's preprocessors should have replaced.
fn lacks_preprocessor(info: &Info) -> Option<Diagnostic> {
    let name = ["mermaid", "admonish"].into_iter().find(|&name| name == info.language)?;
    let warning = Diagnostic::warning(format!("this `{name}` block is shown as a listing"));
    Some(warning.hint(format!(
        "install mdbook-{name}, run `mdbook-{name} install` in the book's folder, and pass --run-preprocessors; or \
         mark the block `text`"
    )))
}

/// Appends a listing to `out`. Gives what is wrong with it.
pub fn render(block: &Block, config: &Config, out: &mut Fragment) -> Vec<Problem> {
    let Fragment { html, prose, .. } = out;
    let mut problems = Vec::new();
    if !block.is_closed {
        let unclosed = Diagnostic::warning("this listing is never closed");
        let hint = format!("end it with {}; in a list, indent all its lines as far as the fence", &*block.fence);
        problems.push(unclosed.hint(hint).near(block.fence.pos(0)));
    }
    let info = Info::parse(&block.info, &mut problems);
    problems.extend(lacks_preprocessor(&info).map(|warning| warning.near(block.info.pos(0))));
    let prefix = info.hidelines.or(config.hidelines.get(info.language).map(String::as_str));
    let mut code = Cow::Borrowed(&block.body);
    if code.contains(GUARD) {
        code = Cow::Owned(Text::new(code.replace(GUARD, ""), 0));
    }
    if info.is_dedented {
        code = Cow::Owned(code.dedented());
    }
    let wraps_lines = info.is_numbered || !info.marked.is_empty();
    let is_shown = |line: &&str| config.listings.extensions.is_empty() || !is_lab_line(line);
    let lines = code.split_inclusive('\n').filter(is_shown);
    let lines: Vec<_> = lines.map(|line| reveal(line, info.language == "rust", prefix)).collect();
    let visible = lines.iter().filter(|(_, is_hidden)| !is_hidden).map(|(line, _)| &**line);
    let mut painter = Painter::new(info.language, visible);
    let mut number = 0;
    html.push_str(&info.opening());
    for (line, is_hidden) in lines {
        if is_hidden {
            // Hidden lines are shown dimmed, and are most of some books' code, so they are not coloured.
            html.push_str("<span class=\"boring\">");
            push_escaped(html, &line);
        } else {
            number += 1;
            let is_marked = info.marked.iter().any(|(lines, _)| lines.contains(&number));
            html.push_str(if is_marked {
                "<span class=\"line marked\">"
            } else if wraps_lines {
                "<span class=\"line\">"
            } else {
                ""
            });
            painter.paint(&line, html);
            prose.push(&line);
        }
        html.push_str(if is_hidden || wraps_lines { "</span>" } else { "" });
    }
    html.push_str("</code></pre></div>\n");
    for (lines, range) in info.marked.iter().filter(|(lines, _)| *lines.end() > number) {
        problems.push(bad_mark(
            format!("line {} is marked, but the listing ends at line {number}", lines.end()),
            &block.info,
            range,
        ));
    }
    problems
}

/// The name and the value in a line such as `// LAB grid: 4`.
pub fn lab_setting(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let (name, value) = line.strip_prefix("// LAB ").or(line.strip_prefix("# LAB "))?.split_once(':')?;
    name.bytes().all(|byte| byte.is_ascii_lowercase()).then(|| (name, value.trim()))
}

/// Whether a line only says how the lab is to run its file.
pub fn is_lab_line(line: &str) -> bool {
    lab_setting(line).is_some()
}
