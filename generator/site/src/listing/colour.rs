//! Colours code as a few classes, in spans that never cross a line. A language's scanner is asked first, and then its
//! published grammar.

use std::iter::Peekable;
use std::vec;

use super::published;
use super::scan::{Class, Language, Span};
use crate::html::push_escaped;
use crate::limits::COLOURED_LINE_BYTES;

/// Names that have no colours.
const PLAIN: [&str; 8] = ["", "text", "txt", "plain", "none", "console", "output", "ignore"];

/// Whether `name` is a language, and so not a misspelt directive.
pub fn is_language(name: &str) -> bool {
    let name = &*name.to_ascii_lowercase();
    PLAIN.contains(&name)
        || ["node", "dot", "stan", "stata"].contains(&name)
        || Language::find(name).is_some()
        || published::find(name).is_some()
}

/// The coloured parts of `code`, in the language called `name`, in lower case.
fn spans(name: &str, code: &str) -> Vec<Span> {
    let own = Language::find(name);
    let by_grammar = || Some(published::spans(published::find(own.map_or(name, |own| own.names[0]))?, code));
    own.and_then(|own| own.scan(code)).or_else(by_grammar).unwrap_or_default()
}

/// Colours the lines of one listing, in order.
pub(super) struct Painter {
    spans: Peekable<vec::IntoIter<Span>>,
    /// The length of the lines that have been painted.
    done: usize,
}

impl Painter {
    /// `lines` are those that will be painted, each with its line break.
    pub fn new<'a>(language: &str, lines: impl Iterator<Item = &'a str>) -> Self {
        let name = &*language.to_ascii_lowercase();
        let lines = lines.take_while(|line| line.len() <= COLOURED_LINE_BYTES);
        let spans = if PLAIN.contains(&name) { Vec::new() } else { spans(name, &lines.collect::<String>()) };
        Self { spans: spans.into_iter().peekable(), done: 0 }
    }

    /// Appends the next line, with its line break, as HTML.
    pub fn paint(&mut self, line: &str, html: &mut String) {
        let (start, length) = (self.done, line.trim_end_matches('\n').len());
        let mut written = 0;
        while let Some((range, class)) = self.spans.peek().filter(|(range, _)| range.start < start + length) {
            let (from, to) = (range.start.saturating_sub(start), range.end.saturating_sub(start));
            if from < to.min(length) {
                push_escaped(html, &line[written..from]);
                written = to.min(length);
                html.push_str(opening(*class));
                push_escaped(html, &line[from..written]);
                html.push_str("</span>");
            }
            if to > length {
                break;
            }
            self.spans.next();
        }
        push_escaped(html, &line[written..]);
        self.done += line.len();
    }
}

fn opening(class: Class) -> &'static str {
    match class {
        Class::Plain => "<span>",
        Class::Comment => "<span class=\"hl-c\">",
        Class::String => "<span class=\"hl-s\">",
        Class::Constant => "<span class=\"hl-n\">",
        Class::Keyword => "<span class=\"hl-k\">",
        Class::Type => "<span class=\"hl-t\">",
        Class::Builtin => "<span class=\"hl-b\">",
        Class::Function => "<span class=\"hl-f\">",
        Class::Macro => "<span class=\"hl-m\">",
        Class::Label => "<span class=\"hl-a\">",
        Class::Inserted => "<span class=\"hl-ins\">",
        Class::Deleted => "<span class=\"hl-del\">",
    }
}
