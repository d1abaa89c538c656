//! Markdown to tokens: pulldown-cmark's events, with our own syntax recognised.
//!
//! The parser is given a masked copy of the text, of the same length. In it each formula is a run of filler and each
//! `:::` directive is a fenced block. Their content is then read from the original, at the same offsets.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd};

use super::formulas::{self, Formula};
use super::survey::Survey;
use super::{colons, emphasis, roles};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Problem};
use crate::fence::Block;
use crate::include::GUARD;
use crate::limits::NESTING;
use crate::text::{Text, is_escaped, range_in};

/// Fills the place of a formula.
const FORMULA: char = '\u{1}';
/// Stands for a colon that starts a line but no definition, as in `:-)` and `::std::io`.
const COLON: char = '\u{2}';

pub(super) enum Token<'a> {
    Event(Event<'a>),
    /// A whole block of code, or a directive.
    Block(Box<Block>),
    /// A whole block of HTML, or one inline tag.
    Html {
        html: Text,
        is_inline: bool,
    },
    Maths(&'a Formula),
    Role {
        name: &'a str,
        body: Text,
    },
    /// `[^label]`, whether or not this text defines it.
    Footnote(&'a str),
}

/// A token, and its range in the text.
pub(super) type Spanned<'a> = (Token<'a>, Range<usize>);

/// The address and title of each link reference that the chapter has defined so far.
pub(super) type LinkDefinitions = HashMap<String, (String, String)>;

/// A text, ready for the parser.
pub(super) struct Masked<'a> {
    text: &'a Text,
    copy: Cow<'a, str>,
    formulas: Vec<Formula>,
    /// The characters that are disguised so that emphasis beside them works, ascending.
    disguised: Vec<Range<usize>>,
    options: Options,
}

impl<'a> Masked<'a> {
    pub fn new(text: &'a Text, config: &Config) -> Self {
        let mut options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_HEADING_ATTRIBUTES;
        options.set(Options::ENABLE_SMART_PUNCTUATION, config.smart_punctuation);
        options.set(Options::ENABLE_DEFINITION_LIST, config.definition_lists);
        options.set(Options::ENABLE_GFM, config.admonitions);

        let mut copy = mask_colons(text);
        let (mut formulas, mut disguised, disguises) = (Vec::new(), Vec::new(), emphasis::disguises(text));
        if text.contains(":::") || formulas::may_occur(text, config) || !disguises.is_empty() {
            let survey = Survey::of(&copy, options);
            let mut bytes = copy.into_owned().into_bytes();
            let directives = colons::disguise(text, &survey, &mut bytes);
            formulas = formulas::find(text, &survey, &directives, config);
            formulas.iter().for_each(|formula| bytes[formula.range.clone()].fill(FORMULA as u8));
            disguised = emphasis::disguise(disguises, &survey, &mut bytes);
            copy = String::from_utf8(bytes).map_or(Cow::Borrowed(&**text), Cow::Owned);
        }
        Self { text, copy, formulas, disguised, options }
    }

    /// Parses the text. It may use the link references in `links`, and adds its own.
    pub fn tokens(&self, links: &mut LinkDefinitions) -> Result<Vec<Spanned<'_>>, Problem> {
        let defined = &*links;
        let look_up = |link: BrokenLink| {
            let (url, title) = defined.get(&link.reference.to_lowercase())?.clone();
            Some((url.into(), title.into()))
        };
        let parser = Parser::new_with_broken_link_callback(&self.copy, self.options, Some(look_up));
        let own = parser.reference_definitions().iter().map(|(label, link)| {
            (label.to_lowercase(), (link.dest.to_string(), link.title.as_deref().unwrap_or_default().to_owned()))
        });
        let own: Vec<_> = own.collect();
        let tokens = self.collect(parser.into_offset_iter());
        own.into_iter().for_each(|(label, link)| _ = links.entry(label).or_insert(link));
        tokens
    }

    fn collect<'b>(
        &'b self,
        mut events: impl Iterator<Item = (Event<'b>, Range<usize>)>,
    ) -> Result<Vec<Spanned<'b>>, Problem> {
        let (mut tokens, mut depth, mut skip_until) = (Vec::with_capacity(self.text.len() / 32), 0, 0);
        while let Some((event, range)) = events.next() {
            let token = match event {
                Event::Start(Tag::CodeBlock(kind)) => self.block(&kind, &range, &mut events),
                Event::Start(Tag::HtmlBlock) => {
                    Token::Html { html: self.verbatim(range.start, &mut events).0, is_inline: false }
                }
                Event::InlineHtml(html) => Token::Html {
                    html: Text::new(self.restore(html, &range), self.text.pos(range.start)),
                    is_inline: true,
                },
                Event::FootnoteReference(_) => {
                    Token::Footnote(self.text[range.clone()].trim_start_matches("[^").trim_end_matches(']'))
                }
                Event::Text(_) if range.end <= skip_until => continue,
                Event::Text(text) if text.contains(FORMULA) => {
                    self.split_formulas(range, &mut tokens);
                    continue;
                }
                Event::Text(text) => match self.footnote_label(&text, range.start) {
                    Some(label) => {
                        skip_until = range_in(self.text, label).end + 1;
                        Token::Footnote(label)
                    }
                    None if self.disguised_in(&range).is_empty() => Token::Event(Event::Text(unmask(text))),
                    None => Token::Event(Event::Text(self.words(&range))),
                },
                Event::Code(code) => self.code_or_role(self.restore(code, &range), &range, &mut tokens),
                Event::Start(_) if depth == NESTING => {
                    let message = format!("Markdown is nested deeper than the limit of {NESTING}");
                    return Err(Diagnostic::error(message).hint("flatten it").near(self.text.pos(range.start)));
                }
                event => {
                    depth = depth + usize::from(matches!(event, Event::Start(_)))
                        - usize::from(matches!(event, Event::End(_)));
                    Token::Event(unmask_tag(event))
                }
            };
            tokens.push((token, range));
        }
        Ok(tokens)
    }

    /// The content of a code span or a tag. Masking a formula can, rarely, join one around it.
    fn restore<'b>(&'b self, masked: CowStr<'b>, range: &Range<usize>) -> CowStr<'b> {
        if masked.contains(FORMULA) {
            unmask(self.text[range.clone()].trim_matches('`').into())
        } else {
            unmask(masked)
        }
    }

    /// The original text of the block that `events` is in, without its containers' marks, and where that ends.
    fn verbatim<'b>(
        &self,
        start: usize,
        events: &mut impl Iterator<Item = (Event<'b>, Range<usize>)>,
    ) -> (Text, usize) {
        let (mut content, mut end) = (Text::new("", self.text.pos(start)), start);
        for (event, range) in events {
            match event {
                Event::Text(text) | Event::Html(text) if text.len() == range.len() => {
                    end = range.end;
                    content.push_part(self.text, &self.text[range]);
                }
                Event::Text(text) | Event::Html(text) => content.push_str(&text),
                Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => break,
                _ => {}
            }
        }
        (content, end)
    }

    fn block<'b>(
        &self,
        kind: &CodeBlockKind,
        range: &Range<usize>,
        events: &mut impl Iterator<Item = (Event<'b>, Range<usize>)>,
    ) -> Token<'b> {
        let (body, end) = self.verbatim(range.start, events);
        let source = &self.text[range.clone()];
        let opening = if kind.is_fenced() { source.lines().next().unwrap_or_default().trim() } else { &source[..0] };
        let info = opening.trim_start_matches(opening.chars().next().unwrap_or('`'));
        let fence = &opening[..opening.len() - info.len()];
        let after_body = self.text.get(end.max(range_in(self.text, opening).end)..range.end).unwrap_or_default();
        let is_closed = after_body.contains(fence);
        Token::Block(Box::new(Block {
            fence: self.text.part(fence),
            info: self.text.part(info.trim()),
            body,
            is_closed,
        }))
    }

    fn disguised_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let later = &self.disguised[self.disguised.partition_point(|it| it.start < range.start)..];
        &later[..later.partition_point(|it| it.end <= range.end)]
    }

    /// A stretch of plain text, as it is written.
    fn words(&self, range: &Range<usize>) -> CowStr<'_> {
        let mut words = Cow::Borrowed(&self.copy[range.clone()]);
        for own in self.disguised_in(range) {
            words.to_mut().replace_range(own.start - range.start..own.end - range.start, &self.text[own.clone()]);
        }
        unmask(words.into())
    }

    /// Adds a stretch of plain text and the formulas in it.
    fn split_formulas<'b>(&'b self, range: Range<usize>, tokens: &mut Vec<Spanned<'b>>) {
        let text = |range: Range<usize>| (Token::Event(Event::Text(self.words(&range))), range);
        let later = &self.formulas[self.formulas.partition_point(|formula| formula.range.start < range.start)..];
        let mut done = range.start;
        for formula in later.iter().take_while(|formula| formula.range.end <= range.end) {
            tokens.push(text(done..formula.range.start));
            tokens.push((Token::Maths(formula), formula.range.clone()));
            done = formula.range.end;
        }
        tokens.push(text(done..range.end));
    }

    /// The label of the footnote reference that the parser left as text at `at`, as it knows no such footnote.
    fn footnote_label(&self, text: &str, at: usize) -> Option<&str> {
        let rest = self.text[at..].strip_prefix("[^").filter(|_| text == "[" && !is_escaped(self.text, at))?;
        let (label, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"-_.:".contains(c))?);
        (!label.is_empty() && after.starts_with(']')).then_some(label)
    }

    /// A code span; or a role, if `{name}` stands right before it, which is then taken off the text in `tokens`.
    fn code_or_role<'b>(&'b self, code: CowStr<'b>, range: &Range<usize>, tokens: &mut [Spanned<'b>]) -> Token<'b> {
        if let Some((Token::Event(Event::Text(before)), _)) = tokens.last_mut()
            && let Some(name) = roles::name_at_end(&self.text[..range.start])
            && let Some(kept) = before.strip_suffix(&format!("{{{name}}}"))
        {
            *before = kept.to_owned().into();
            let source = &self.text[range.clone()];
            let start = range.start + source.len() - source.trim_start_matches('`').trim_start().len();
            return Token::Role { name, body: Text::new(code.trim(), self.text.pos(start)) };
        }
        Token::Event(Event::Code(code))
    }
}

/// Hides each colon that starts a line and has no space after it, which the parser would take for a definition.
fn mask_colons(text: &str) -> Cow<'_, str> {
    let mut copy = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b':', text.as_bytes()) {
        let starts_line =
            text.as_bytes()[..at].iter().rev().find(|byte| !b" \t>".contains(byte)).is_none_or(|&byte| byte == b'\n');
        let after = &text[at + 1..];
        let is_table_rule =
            || after.starts_with('-') && after.chars().take_while(|&c| c != '\n').all(|c| "-:| \t".contains(c));
        if starts_line && !after.starts_with([' ', '\t']) && !is_table_rule() {
            copy.to_mut().replace_range(at..=at, COLON.encode_utf8(&mut [0]));
        }
    }
    copy
}

fn unmask_tag(mut event: Event) -> Event {
    let texts = match &mut event {
        Event::Start(Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. }) => vec![dest_url, title],
        Event::Start(Tag::Heading { id, classes, attrs, .. }) => {
            id.iter_mut().chain(classes).chain(attrs.iter_mut().filter_map(|(_, value)| value.as_mut())).collect()
        }
        _ => return event,
    };
    texts.into_iter().for_each(|text| *text = unmask(text.clone()));
    event
}

fn unmask(text: CowStr) -> CowStr {
    if memchr::memchr3(FORMULA as u8, COLON as u8, GUARD.as_bytes()[0], text.as_bytes()).is_none() {
        return text;
    }
    text.replace(COLON, ":").replace(GUARD, "").replace(FORMULA, "").into()
}
