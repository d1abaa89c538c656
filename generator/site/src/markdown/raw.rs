//! The author's own HTML. It is written out again tag by tag, so that it nests and its links and ids are known.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::Renderer;
use super::elements::{Element, end_tag, is_among};
use super::searched::Searched;
use crate::diagnostic::Diagnostic;
use crate::draft::Rank;
use crate::text::{Pos, Text};

/// Elements that have no content and no end tag.
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
/// Elements whose content is not HTML.
const VERBATIM: &str = "script style textarea title xmp plaintext";
/// Elements that the theme has already written.
const PAGE: &str = "html head body";

/// What ends a comment.
const COMMENT_END: &str = "-->";

/// The last place in a chapter at which each element, named in lower case, or a comment is closed.
pub(super) fn last_closings(text: &Text) -> HashMap<String, Pos> {
    let names =
        text.split("</").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next());
    names.chain(text.rmatches(COMMENT_END).next()).map(|name| (name.to_ascii_lowercase(), text.pos_of(name))).collect()
}

/// The offset of the end tag of `name` in `text`, and the offset after it.
fn find_end_tag(text: &str, name: &str) -> Option<(usize, usize)> {
    let is_end =
        |at: usize| text.get(at + 2..at + 2 + name.len()).is_some_and(|found| found.eq_ignore_ascii_case(name));
    let start = text.match_indices("</").map(|(at, _)| at).find(|&at| is_end(at))?;
    Some((start, start + text[start..].find('>')? + 1))
}

/// A piece of HTML, and the Markdown around it.
struct Source<'a> {
    html: &'a Text,
    is_inline: bool,
    before: &'a str,
    after: &'a str,
}

impl Renderer<'_> {
    /// Writes `html` from `skip` on. It is `range` of `text`.
    /// If it leaves a comment or a script open, gives the length of the text after it that belongs to that.
    pub(super) fn raw_html(
        &mut self,
        html: &Text,
        skip: usize,
        is_inline: bool,
        text: &Text,
        range: &Range<usize>,
    ) -> Option<usize> {
        let source = Source { html, is_inline, before: &text[..range.start], after: &text[range.end..] };
        let mut start = html.floor_char_boundary(skip);
        loop {
            match self.tokenize(&source, start) {
                ControlFlow::Continue(next) => start = next,
                ControlFlow::Break(overflow) => return overflow,
            }
        }
    }

    /// Writes the HTML from `base` on. After a script or a style, whose content is not HTML, gives where to go on.
    fn tokenize(&mut self, source: &Source, base: usize) -> ControlFlow<Option<usize>, usize> {
        let html = source.html;
        for token in Tokenizer::new_with_emitter(&html[base..], DefaultEmitter::<usize>::new_with_span()).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let name = String::from_utf8_lossy(&tag.name);
                    if self.start_tag(source, &name, &tag, base) && is_among(&name, VERBATIM) {
                        return self.verbatim(source, &name, base + tag.span.end);
                    }
                }
                Token::EndTag(tag) => match &*String::from_utf8_lossy(&tag.name) {
                    "br" => {
                        self.out.push("<br>");
                        self.out.prose.gap();
                    }
                    name if is_among(name, VOID) || is_among(name, PAGE) => {}
                    name => self.close_raw(name, html.pos(base + tag.span.start)),
                },
                Token::String(words) => {
                    self.raw_words(&String::from_utf8_lossy(&words.value), html.pos(base + words.span.start));
                }
                Token::Error(error) if error.value == html5gum::Error::EofInTag => {
                    let cut = Diagnostic::warning("a tag in this HTML has no `>`, and is left out");
                    self.report(
                        cut.hint("close it before the next blank line").near(html.pos(html.rfind('<').unwrap_or(0))),
                    );
                }
                Token::Comment(comment) => {
                    let (start, end) = (base + comment.span.start, base + comment.span.end);
                    let rest = html.get(start..).unwrap_or_default();
                    if rest.starts_with("<!--") && !rest.contains(COMMENT_END) {
                        return ControlFlow::Break(self.open_comment(source, start));
                    }
                    self.comments.push(html.pos(start)..html.pos(end));
                }
                _ => {}
            }
        }
        ControlFlow::Break(None)
    }

    /// Writes the content of a script or a style, which starts at `start`, and closes it.
    fn verbatim(&mut self, source: &Source, name: &str, start: usize) -> ControlFlow<Option<usize>, usize> {
        let rest = source.html.get(start..).unwrap_or_default();
        let flow = if let Some((end, after)) = find_end_tag(rest, name) {
            self.out.push(&rest[..end]);
            self.out.prose.push(&rest[..end]);
            ControlFlow::Continue(start + after)
        } else {
            let (end, after) = find_end_tag(source.after, name).unwrap_or_default();
            self.out.push(rest);
            self.out.push(&source.after[..end]);
            ControlFlow::Break(Some(after))
        };
        self.close_raw(name, source.html.pos(start));
        flow
    }

    /// Deals with a comment that its block does not close. Gives the length of the text that it goes on for.
    fn open_comment(&mut self, source: &Source, start: usize) -> Option<usize> {
        let at = source.html.pos(start);
        let Some(end) = self.is_closed_after(COMMENT_END, at).then(|| source.after.find(COMMENT_END)).flatten() else {
            let unclosed = Diagnostic::warning("this comment is not closed, so the text after it is left out");
            self.report(unclosed.hint("end it with `-->`").near(at));
            return None;
        };
        self.comments.push(at..source.html.pos(source.html.len()) + end);
        Some(end + 3)
    }

    fn is_closed_after(&self, name: &str, at: Pos) -> bool {
        self.last_closings.get(name).is_some_and(|&last| last > at)
    }

    /// Writes a start tag, which the tokenizer found from `base` on. Says whether it left an element open.
    fn start_tag(&mut self, source: &Source, name: &str, tag: &StartTag<usize>, base: usize) -> bool {
        let written = source.html.get(base + tag.span.start..base + tag.span.end).unwrap_or_default();
        let at = source.html.pos(base + tag.span.start);
        let is_void = is_among(name, VOID);
        let is_unclosed = !is_void && !tag.self_closing && !self.is_closed_after(name, at);
        // `Vec<T>` and "the <script> element" are words, and as HTML would hide themselves or the rest of the page.
        let is_type = source.before.ends_with(char::is_alphanumeric) || written.contains(char::is_uppercase);
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:.".contains(c));
        if !is_name
            || is_unclosed && (is_among(name, VERBATIM) || (source.is_inline && is_type && tag.attributes.is_empty()))
        {
            self.out.words(written);
            return false;
        }
        if is_among(name, PAGE) {
            return false;
        }
        self.before_raw(name);
        let is_open = !is_void && !tag.self_closing;
        if is_open && !self.open_raw(name, at) {
            return false;
        }
        write!(self.out, "<{name}");
        let mut attributes: Vec<_> = tag.attributes.iter().collect();
        attributes.sort_by_key(|(_, value)| value.span.start);
        let mut anchor = None;
        for (key, value) in attributes {
            let key = String::from_utf8_lossy(key);
            // SVG's attributes keep their capitals.
            let spelt = source.html.get(base + value.span.start..).and_then(|rest| rest.get(..key.len()));
            let key = spelt.filter(|spelt| key.len() > 4 && spelt.eq_ignore_ascii_case(&key)).unwrap_or(&key);
            if key == "id" {
                anchor = Some(self.id(String::from_utf8_lossy(value), Rank::Raw));
            } else {
                self.attribute(name, key, &String::from_utf8_lossy(value), at);
            }
        }
        self.out.push(">");
        let content = Searched::start(name, tag, anchor, &mut self.out.prose);
        match self.open.last_mut() {
            Some(Element::Raw { searched, .. }) if is_open => *searched = content,
            _ => content.end(name, &mut self.out.prose),
        }
        if !is_void && !is_open {
            end_tag(&mut self.out, name);
        }
        is_open
    }

    fn attribute(&mut self, element: &str, key: &str, value: &str, at: Pos) {
        if key.contains(['"', '\'', '<', '=']) {
            return;
        }
        write!(self.out, " {key}=\"");
        match (element, key) {
            ("a" | "area", "href" | "xlink:href") => self.url(value.trim(), false, at),
            (_, "src" | "poster") | ("link" | "image", "href") | ("object", "data") => self.url(value.trim(), true, at),
            (_, "srcset") if !value.contains("data:") => {
                for (index, candidate) in value.split(',').map(str::trim).enumerate() {
                    let (url, size) = candidate.split_at(candidate.find(' ').unwrap_or(candidate.len()));
                    self.out.push(if index > 0 { ", " } else { "" });
                    self.url(url, true, at);
                    self.out.text(size);
                }
            }
            _ => self.out.text(value),
        }
        self.out.push("\"");
        if (element, key) == ("a", "name") {
            self.draft.anchors.names.push(value.to_owned());
        }
    }
}
