//! Keeps elements properly nested, whether Markdown or the author's own HTML opened them.

use super::Renderer;
use super::searched::Searched;
use crate::diagnostic::Diagnostic;
use crate::draft::{Fragment, Mark};
use crate::limits::NESTING;
use crate::text::Pos;

/// Elements whose start ends an open paragraph.
const BLOCKS: &str = "address article aside blockquote center dd details dialog div dl dt fieldset figcaption figure \
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre section summary table ul";
/// Elements whose end tag HTML lets an author leave out.
const OPTIONAL_END: &str = "caption colgroup dd dt li optgroup option p rp rt tbody td tfoot th thead tr";

/// Whether `name` is one of the words of `list`.
pub(super) fn is_among(name: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|word| word == name.as_bytes())
}

/// An element that is open.
pub(super) enum Element {
    /// Opened by Markdown; holds the HTML that closes it.
    Markdown(&'static str),
    /// The edge of a directive's body or of a caption, which HTML inside it cannot reach past.
    Boundary,
    /// Opened by the author's HTML. It is due if its end tag came inside Markdown that is still open.
    Raw { name: String, at: Pos, is_due: bool, searched: Searched },
}

const PARAGRAPH_END: &str = "</p>\n";

impl Element {
    fn raw_name(&self) -> Option<&str> {
        if let Self::Raw { name, .. } = self { Some(name) } else { None }
    }
}

impl Renderer<'_> {
    /// Runs `write`, and closes whatever it leaves open.
    pub(super) fn enclosed(&mut self, write: impl FnOnce(&mut Self)) {
        let depth = self.open.len();
        self.open.push(Element::Boundary);
        write(self);
        self.close_down_to(depth);
    }

    /// Opens an element for Markdown.
    pub(super) fn open(&mut self, start: &str, end: &'static str) {
        self.out.push(start);
        self.open.push(Element::Markdown(end));
    }

    /// Closes the innermost element that Markdown opened.
    pub(super) fn close(&mut self) {
        if let Some(depth) = self.innermost_markdown() {
            self.close_down_to(depth);
        }
        while let Some(Element::Raw { is_due: true, .. }) = self.open.last() {
            self.close_down_to(self.open.len() - 1);
        }
    }

    pub(super) fn open_paragraph(&mut self) {
        self.open("<p>", PARAGRAPH_END);
        self.out.prose.mark(Mark::ParagraphStart);
    }

    /// Closes Markdown's paragraph, unless a block of HTML inside it already has.
    pub(super) fn close_paragraph(&mut self) {
        if self.innermost_markdown().is_some_and(|depth| matches!(self.open[depth], Element::Markdown(PARAGRAPH_END))) {
            self.close();
        }
    }

    fn innermost_markdown(&self) -> Option<usize> {
        let depth = self.open.iter().rposition(|element| element.raw_name().is_none())?;
        matches!(self.open[depth], Element::Markdown(_)).then_some(depth)
    }

    /// Whether one of these elements is open.
    pub(super) fn is_inside(&self, names: &[&str]) -> bool {
        self.open.iter().any(|element| match element {
            Element::Markdown(end) => names.contains(&end.trim_matches(['<', '/', '>', '\n'])),
            Element::Raw { name, .. } => names.contains(&name.as_str()),
            Element::Boundary => false,
        })
    }

    /// Closes an author's `<p>`, as a browser would before a block.
    pub(super) fn before_block(&mut self) {
        self.close_implied(&["p"], "");
        self.out.prose.gap();
    }

    /// Closes the innermost of the author's elements that has one of these names, looking no further than `scope`.
    fn close_implied(&mut self, names: &[&str], scope: &str) {
        let near = self.open.iter().rev().map_while(Element::raw_name).take_while(|name| !is_among(name, scope));
        if let Some(distance) = near.into_iter().position(|name| names.contains(&name)) {
            self.close_down_to(self.open.len() - 1 - distance);
        }
    }

    /// Closes what the start of the author's element `name` implies the end of.
    pub(super) fn before_raw(&mut self, name: &str) {
        match name {
            "li" => self.close_implied(&["li"], "ul ol menu"),
            "dt" | "dd" => self.close_implied(&["dt", "dd"], "dl"),
            "td" | "th" => self.close_implied(&["td", "th"], "tr table"),
            "tr" => self.close_implied(&["tr"], "table"),
            "tbody" | "tfoot" => self.close_implied(&["thead", "tbody"], "table"),
            "option" => self.close_implied(&["option"], "select datalist"),
            "a" => self.close_implied(&["a"], BLOCKS),
            _ => {}
        }
        if is_among(name, BLOCKS) {
            self.close_paragraph();
            self.before_block();
        }
    }

    /// Notes that the author's HTML opened an element. Fails if it is nested too deep.
    pub(super) fn open_raw(&mut self, name: &str, at: Pos) -> bool {
        if self.open.len() > NESTING {
            let message = format!("HTML is nested deeper than the limit of {NESTING}");
            self.report(Diagnostic::error(message).hint("close the elements that come before this one").near(at));
            return false;
        }
        self.open.push(Element::Raw { name: name.to_owned(), at, is_due: false, searched: Searched::Text });
        true
    }

    /// Takes the author's end tag.
    pub(super) fn close_raw(&mut self, name: &str, at: Pos) {
        let is_match =
            |element: &Element| matches!(element, Element::Raw { name: open, is_due: false, .. } if open == name);
        let found = self.open.iter().rposition(|element| is_match(element) || matches!(element, Element::Boundary));
        let Some(depth) = found.filter(|&depth| is_match(&self.open[depth])) else {
            if !is_among(name, OPTIONAL_END) {
                let stray = Diagnostic::warning(format!("`</{name}>` closes nothing here, and is left out"));
                self.report(stray.hint("remove it, or put it in backticks to show it").near(at));
            }
            return;
        };
        if let Element::Raw { is_due, .. } = &mut self.open[depth] {
            *is_due = true;
        }
        if self.open[depth..].iter().all(|element| element.raw_name().is_some()) {
            self.close_down_to(depth);
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            match self.open.pop() {
                Some(Element::Markdown(end)) => {
                    self.out.push(end);
                    if end == PARAGRAPH_END {
                        self.out.prose.mark(Mark::ParagraphEnd);
                        self.out.prose.gap();
                    }
                }
                Some(Element::Raw { name, at, is_due, searched }) => {
                    searched.end(&name, &mut self.out.prose);
                    end_tag(&mut self.out, &name);
                    if !is_due && !is_among(&name, OPTIONAL_END) {
                        let unclosed = Diagnostic::warning(format!("`<{name}>` is not closed"));
                        self.report(
                            unclosed.hint(format!("add `</{name}>`, or put it in backticks to show it")).near(at),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}

pub(super) fn end_tag(out: &mut Fragment, name: &str) {
    write!(out, "</{name}>");
}
