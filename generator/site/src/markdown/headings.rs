//! Headings and the terms of definition lists: each gets mdBook's id, and a link to itself.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::Renderer;
use super::events::split_content;
use super::parse::{Spanned, Token};
use crate::draft::{Fragment, Hole, Mark, Rank, Target, TargetKind};
use crate::html::{escape, slug};
use crate::text::Text;

impl Renderer<'_> {
    /// Takes a paragraph that is only lines of `(name)=`, by which MyST names the heading after it. `rest` follows
    /// the paragraph's start. Gives the tokens after its end, if it is such a one.
    pub(super) fn names_for_heading<'a, 'b>(
        &mut self,
        text: &Text,
        range: &Range<usize>,
        rest: &'a [Spanned<'b>],
    ) -> Option<&'a [Spanned<'b>]> {
        let name = |line: &str| {
            let name = line.trim().strip_prefix('(')?.strip_suffix(")=")?;
            (!name.is_empty() && !name.contains(['(', ')'])).then(|| (name.to_owned(), text.pos_of(name)))
        };
        let names = text[range.clone()].lines().map(name).collect::<Option<Vec<_>>>()?;
        let (_, after) = split_content(rest);
        matches!(after.first(), Some((Token::Event(Event::Start(Tag::Heading { .. })), _))).then(|| {
            self.heading_names = names;
            after
        })
    }

    /// Writes a heading or a term, whose source is `range` of `text`.
    pub(super) fn heading(&mut self, tag: &Tag, text: &Text, range: &Range<usize>, content: &[Spanned]) {
        let outer = self.heading_text.replace(String::new());
        let mut inner = self.capture(|renderer| renderer.tokens(text, content));
        let words = std::mem::replace(&mut self.heading_text, outer).unwrap_or_default();
        let (mut name, mut chosen, mut attributes) = ("dt".to_owned(), None, String::new());
        if let Tag::Heading { level, id, classes, attrs } = tag {
            (name, chosen) = (level.to_string(), id.as_ref().filter(|id| !id.is_empty()));
            if !classes.is_empty() {
                attributes += &format!(" class=\"{}\"", escape(&classes.join(" ")));
            }
            for (key, value) in attrs.iter().filter_map(|(key, value)| Some((key, value.as_ref()?))) {
                if is_attribute_name(key) {
                    attributes += &format!(" {key}=\"{}\"", escape(value.trim_matches('"')));
                }
            }
            // Braces that set no attribute are words, as in "The set {a, b}".
            if chosen.is_none() && attributes.is_empty() {
                let after = content.last().map_or(range.start, |(_, range)| range.end);
                inner.words(braces(text.get(after..range.end).unwrap_or_default()));
            }
        }
        write!(self.out, "<{name}");
        let anchor = match chosen {
            Some(id) => self.id(&**id, Rank::Chosen),
            None => self.id(slug(&words), Rank::Heading),
        };
        write!(self.out, "{attributes}>");
        let before = self.out.prose.checkpoint();
        self.out.prose.mark(Mark::Heading(anchor));
        if holds_link(&inner) || self.is_inside(&["a"]) {
            self.out.append(&inner);
        } else {
            self.out.push("<a class=\"header\" href=\"");
            self.out.hole(Hole::Jump(anchor));
            self.out.push("\">");
            self.out.append(&inner);
            self.out.push("</a>");
        }
        writeln!(self.out, "</{name}>");
        self.out.prose.mark(Mark::HeadingEnd);
        if attributes.contains(" data-search=\"off\"") {
            self.out.prose.rewind(before);
        }
        if let Tag::Heading { level, .. } = tag {
            let own = chosen.map(|id| (id.to_string(), text.pos(range.start)));
            let names = std::mem::take(&mut self.heading_names).into_iter().chain(own);
            self.draft.targets.extend(names.map(|(name, at)| Target { name, kind: TargetKind::Heading, anchor, at }));
            self.draft.headings.push((*level as u8, anchor, inner));
        }
    }
}

/// The source up to its last closing brace.
fn braces(source: &str) -> &str {
    source.rfind('}').filter(|_| source.trim_start().starts_with('{')).map_or("", |end| &source[..=end])
}

fn is_attribute_name(name: &str) -> bool {
    let is_well_formed = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_well_formed && name != "id" && name != "class"
}

fn holds_link(content: &Fragment) -> bool {
    let is_link = |hole: &Hole| {
        matches!(hole, Hole::Reference { .. } | Hole::Term { .. } | Hole::Citation { .. } | Hole::Footnote(_))
    };
    content.html.contains("</a>") || content.holes.iter().any(|(_, hole)| is_link(hole))
}
