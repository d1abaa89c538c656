//! Writes tokens as HTML.

use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, Event, LinkType, Tag, TagEnd};

use super::Renderer;
use super::formulas::Formula;
use super::parse::{Spanned, Token};
use super::survey::{excess, is_inline};
use crate::diagnostic::Diagnostic;
use crate::html::escape;
use crate::language::Quotes;
use crate::text::Text;

/// What stands before a table's header, and after its last row.
pub const TABLE_START: &str = "<div class=\"table-wrapper\" tabindex=\"0\"><table>\n";
pub const TABLE_END: &str = "</tbody></table></div>\n";

/// Where the writer is in a table.
#[derive(Default)]
struct TableState {
    alignments: Vec<Alignment>,
    column: usize,
    in_body: bool,
    cell_end: usize,
}

/// Splits the tokens that follow a start tag into the element's content and what comes after its end.
pub(super) fn split_content<'a, 'b>(tokens: &'a [Spanned<'b>]) -> (&'a [Spanned<'b>], &'a [Spanned<'b>]) {
    let mut depth = 1;
    let end = tokens.iter().position(|(token, _)| {
        depth += i32::from(matches!(token, Token::Event(Event::Start(_))));
        depth -= i32::from(matches!(token, Token::Event(Event::End(_))));
        depth == 0
    });
    end.map_or((tokens, &[]), |end| (&tokens[..end], &tokens[end + 1..]))
}

/// The words of inline tokens, without their markup.
fn plain_text<'a>(tokens: impl Iterator<Item = &'a Spanned<'a>>) -> String {
    let words = tokens.map(|(token, _)| match token {
        Token::Event(Event::Text(text) | Event::Code(text)) => text,
        Token::Maths(Formula { tex: text, .. }) | Token::Role { body: text, .. } => &**text,
        Token::Event(Event::SoftBreak | Event::HardBreak) => " ",
        _ => "",
    });
    words.collect()
}

impl Renderer<'_> {
    /// Writes `tokens`, which were parsed from `text`.
    pub(super) fn tokens(&mut self, text: &Text, mut tokens: &[Spanned]) {
        let mut table = TableState::default();
        // A script, a style or a comment may run on over what Markdown took for further blocks.
        let mut swallowed = 0..0;
        let mut quotes = Quotes::default();
        while let Some(((token, range), rest)) = tokens.split_first() {
            tokens = rest;
            if swallowed.start <= range.start && range.end <= swallowed.end && !swallowed.is_empty() {
                continue;
            }
            let at = text.pos(range.start);
            if matches!(token, Token::Event(event @ Event::End(_)) if !is_inline(event)) {
                quotes = Quotes::default();
            }
            match token {
                Token::Event(Event::Start(tag)) => tokens = self.start(text, tag, range, rest, &mut table),
                Token::Event(Event::End(tag)) => self.end(text, *tag, range, &mut table),
                Token::Event(Event::Text(made)) if matches!(text.get(range.clone()), Some("\"" | "'")) => {
                    let around = [&text[..range.start], &text[range.end..]];
                    // A heading's id is made from the English marks, so that it is the same in every language.
                    self.note_heading_text(made);
                    self.out.words(quotes.mark(&self.book.config.words, made, around).unwrap_or(made));
                }
                Token::Event(Event::Text(words)) => self.words(clip(words, text, range, &swallowed)),
                Token::Event(Event::Code(code)) => {
                    self.out.push(if self.book.config.right_to_left { "<code dir=\"ltr\">" } else { "<code>" });
                    self.words(code);
                    self.out.push("</code>");
                }
                Token::Event(Event::SoftBreak) => self.words("\n"),
                Token::Event(Event::HardBreak) => {
                    self.out.push("<br>\n");
                    self.out.prose.gap();
                }
                Token::Event(Event::Rule) => {
                    self.before_block();
                    self.out.push("<hr>\n");
                }
                Token::Event(Event::TaskListMarker(is_done)) => self.task(*is_done),
                Token::Event(_) => {}
                Token::Block(block) => {
                    self.before_block();
                    (self.write_block)(self, block);
                    self.out.prose.gap();
                }
                Token::Html { html, is_inline } => {
                    let skip = if swallowed.contains(&range.start) { swallowed.end - range.start } else { 0 };
                    if let Some(length) = self.raw_html(html, skip, *is_inline, text, range) {
                        swallowed = range.end..range.end + length;
                    }
                }
                Token::Maths(formula) => self.found_formula(text, formula),
                Token::Role { name, body } => self.role(name, body, at.saturating_sub(name.len() + 2)),
                Token::Footnote(label) => self.footnote_reference(label, at),
            }
        }
    }

    /// Writes text.
    pub(super) fn words(&mut self, words: &str) {
        self.note_heading_text(words);
        self.out.words(words);
    }

    pub(super) fn note_heading_text(&mut self, words: &str) {
        if let Some(text) = &mut self.heading_text {
            text.push_str(words);
        }
    }

    /// Starts an element. Gives the tokens that are left, as some elements are written whole.
    fn start<'a, 'b>(
        &mut self,
        text: &Text,
        tag: &Tag,
        range: &Range<usize>,
        rest: &'a [Spanned<'b>],
        table: &mut TableState,
    ) -> &'a [Spanned<'b>] {
        let at = text.pos(range.start);
        if *tag == Tag::Paragraph
            && let Some(after) = self.names_for_heading(text, range, rest)
        {
            return after;
        }
        if !is_inline(&Event::End(tag.to_end())) {
            self.before_block();
        }
        match tag {
            Tag::Heading { .. } | Tag::DefinitionListTitle | Tag::Image { .. } | Tag::FootnoteDefinition(_) => {
                let (content, after) = split_content(rest);
                match tag {
                    Tag::Image { dest_url, title, .. } => {
                        self.out.prose.gap();
                        self.out.push("<img src=\"");
                        self.url(dest_url, true, at);
                        write!(
                            self.out,
                            "\" alt=\"{}\"{}>",
                            escape(&plain_text(content.iter())),
                            title_attribute(title)
                        );
                    }
                    Tag::FootnoteDefinition(label) => self.footnote_definition(label, text, content, at),
                    _ => self.heading(tag, text, range, content),
                }
                return after;
            }
            Tag::Link { link_type, dest_url, title, .. } => {
                self.open(if *link_type == LinkType::Email { "<a href=\"mailto:" } else { "<a href=\"" }, "</a>");
                if *link_type == LinkType::Email {
                    self.out.text(dest_url)
                } else {
                    self.url(dest_url, false, at)
                }
                write!(self.out, "\"{}>", title_attribute(title));
            }
            Tag::Paragraph => self.open_paragraph(),
            Tag::BlockQuote(None) => self.open("<blockquote>\n", "</blockquote>\n"),
            Tag::BlockQuote(Some(kind)) => {
                super::admonition::start(&self.book.config.words, alert_name(*kind), &mut self.out);
                self.open("", "</div>\n");
            }
            Tag::List(None) => self.open("<ul>\n", "</ul>\n"),
            Tag::List(Some(1)) => self.open("<ol>\n", "</ol>\n"),
            Tag::List(Some(first)) => self.open(&format!("<ol start=\"{first}\">\n"), "</ol>\n"),
            Tag::Item => self.open("<li>", "</li>\n"),
            Tag::DefinitionList => self.open("<dl>\n", "</dl>\n"),
            Tag::DefinitionListDefinition => self.open("<dd>", "</dd>\n"),
            Tag::Emphasis => self.open("<em>", "</em>"),
            Tag::Strong => self.open("<strong>", "</strong>"),
            Tag::Strikethrough => self.open("<del>", "</del>"),
            Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell => self.start_in_table(tag, range, table),
            _ => self.open("", ""),
        }
        rest
    }

    fn start_in_table(&mut self, tag: &Tag, range: &Range<usize>, table: &mut TableState) {
        match tag {
            Tag::Table(alignments) => {
                *table = TableState { alignments: alignments.clone(), ..TableState::default() };
                self.open(TABLE_START, TABLE_END);
            }
            Tag::TableHead => self.open("<thead><tr>", "</tr></thead>\n<tbody>\n"),
            Tag::TableRow => {
                (table.column, table.in_body) = (0, true);
                self.open("<tr>", "</tr>\n");
            }
            _ => {
                let (start, end) = if table.in_body { ("<td", "</td>") } else { ("<th", "</th>") };
                self.open(start, end);
                self.out.push(match table.alignments.get(table.column) {
                    Some(Alignment::Left) => " class=\"align-left\">",
                    Some(Alignment::Center) => " class=\"align-center\">",
                    Some(Alignment::Right) => " class=\"align-right\">",
                    _ => ">",
                });
                (table.column, table.cell_end) = (table.column + 1, range.end);
            }
        }
    }

    fn end(&mut self, text: &Text, tag: TagEnd, range: &Range<usize>, table: &mut TableState) {
        if tag == TagEnd::Paragraph {
            return self.close_paragraph();
        }
        if tag == TagEnd::TableRow
            && let Some(excess) = excess(text, table.cell_end, range)
        {
            let dropped =
                Diagnostic::warning("this row has more cells than the table's header, so the rest is dropped");
            self.report(
                dropped.hint("add a column, or write `\\|` for a bar inside a cell").near(text.pos(excess.start)),
            );
        }
        self.close();
        if !is_inline(&Event::End(tag)) {
            self.out.prose.gap();
        }
    }

    fn task(&mut self, is_done: bool) {
        let (state, key) = if is_done { (" checked", "text.done") } else { ("", "text.not_done") };
        let label = self.book.config.words.html(key);
        write!(
            self.out,
            "<label class=\"task\"><input type=\"checkbox\" disabled{state} aria-label=\"{label}\"></label> "
        );
    }
}

/// `words` without the start that a comment or script swallowed.
fn clip<'a>(words: &'a str, text: &'a Text, range: &Range<usize>, swallowed: &Range<usize>) -> &'a str {
    if swallowed.contains(&range.start) { &text[swallowed.end..range.end] } else { words }
}

fn title_attribute(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!(" title=\"{}\"", escape(title)) }
}

fn alert_name(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note => "note",
        BlockQuoteKind::Tip => "tip",
        BlockQuoteKind::Important => "important",
        BlockQuoteKind::Warning => "warning",
        BlockQuoteKind::Caution => "caution",
    }
}
