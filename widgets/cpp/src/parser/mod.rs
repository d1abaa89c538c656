//! Parses tokens into the syntax tree.
//!
//! C++ cannot be parsed without knowing which names are types and templates, so the parser keeps just that much
//! (`known`). Host code may use headers that the lab does not have, so a declaration or statement that cannot be parsed
//! becomes a node that holds its error, and the parser goes on.
//!
//! | Part | Files |
//! | --- | --- |
//! | Declarations | `declarations`, `specifiers`, `declarators`, `records`, `names` |
//! | Code | `functions`, `statements`, `assembly`, `expressions`, `primary` |

mod assembly;
mod declarations;
mod declarators;
mod expressions;
mod functions;
mod known;
mod names;
mod primary;
mod records;
mod specifiers;
mod statements;

use std::collections::BTreeMap;

use super::preprocess::lexer::{Class, Token};
use super::tree::{Declaration, Name, Words};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::source::Span;
use known::Known;

/// Tokens whose brackets all match.
pub struct Tokens<'s> {
    /// The last is an `End`.
    list: Vec<Token<'s>>,
    /// For each token, the place after it and all that it brackets.
    after: Vec<u32>,
    /// Names for what the source leaves unnamed, by the place of its keyword.
    invented_names: Vec<(usize, String)>,
    /// For each token, its place in another reading of the source, if these are to be ordered as that is.
    places: Vec<usize>,
}

impl<'s> Tokens<'s> {
    pub fn new(mut list: Vec<Token<'s>>) -> Result<Self> {
        list.push(Token::new(Class::End, "", list.last().map(|last| last.span).unwrap_or_default()));
        let (mut after, mut open) = (Vec::with_capacity(list.len()), Vec::new());
        let mut invented_names = Vec::new();
        for (at, token) in list.iter().enumerate() {
            after.push((at + 1).min(list.len() - 1) as u32);
            let opening = match &*token.text {
                ")" => "(",
                "]" => "[",
                "}" => "{",
                "(" | "[" | "{" => {
                    open.push(at);
                    continue;
                }
                "struct" | "union" | "enum" | "auto" | "class" => {
                    invented_names.push((at, format!("(unnamed {} {})", token.text, invented_names.len())));
                    continue;
                }
                _ => continue,
            };
            match open.iter().rposition(|&start| list[start].text == opening) {
                Some(depth) if depth + 1 == open.len() => after[open[depth]] = at as u32 + 1,
                Some(_) => break,
                None => return Err(Diagnostic::at(token.span, format!("this `{}` closes nothing", token.text))),
            }
            open.pop();
        }
        match open.last().map(|&start| &list[start]) {
            Some(token) => Err(Diagnostic::at(token.span, format!("this `{}` is never closed", token.text))),
            None => Ok(Self { list, after, invented_names, places: Vec::new() }),
        }
    }

    /// Orders declarations and their uses by where they stand in another reading of the same source, so that those of
    /// the two can be compared. A token that the other lacks stands with the one before it.
    pub fn order_as(&mut self, other: &Self) {
        let key = |token: &Token| (token.span.file, token.span.line, token.span.column);
        let mut known = BTreeMap::new();
        for (at, token) in other.list.iter().enumerate() {
            known.insert(key(token), at);
        }
        let mut place = 0;
        for token in &self.list {
            place = known.get(&key(token)).copied().unwrap_or(place);
            self.places.push(place);
        }
    }
}

pub struct Parser<'t> {
    tokens: &'t Tokens<'t>,
    at: usize,
    known: Known<'t>,
    /// The structs and enumerations that the present declaration has defined in passing.
    defined: Vec<Declaration<'t>>,
    /// The class whose members are being parsed.
    class: Option<&'t str>,
    /// Whether a `>` would end the present expression.
    is_in_angles: bool,
    /// The place of the `>>>` that ends the present launch's configuration.
    launch_end: usize,
    /// Set while a class is read for the names of its members, which its functions may use before they are declared.
    skips_bodies: bool,
    depth: u32,
    /// The tokens that may still be read. Trying one reading after another could otherwise take exponential time.
    fuel: usize,
    /// The limit that has been met. Nothing more is parsed after that.
    limit: Option<Diagnostic>,
}

impl<'t> Parser<'t> {
    pub fn new(tokens: &'t Tokens<'t>) -> Self {
        let (known, fuel) = (Known::default(), 100_000 + 40 * tokens.list.len());
        Self {
            tokens,
            at: 0,
            known,
            defined: Vec::new(),
            class: None,
            is_in_angles: false,
            launch_end: usize::MAX,
            skips_bodies: false,
            depth: 0,
            fuel,
            limit: None,
        }
    }

    /// Parses all the tokens as a file.
    pub fn file(&mut self) -> Result<Vec<Declaration<'t>>> {
        let declarations = self.declarations();
        self.limit.take().map_or(Ok(declarations), Err)
    }

    /// Parses other tokens as one name, such as `gemm<32, 8>`, with what is known of the file.
    pub fn whole_name(&mut self, tokens: &'t Tokens<'t>) -> Result<Name<'t>> {
        (self.tokens, self.at, self.fuel) = (tokens, 0, 100_000);
        let mut name = self.name()?;
        if self.is("<") {
            name.last.arguments = Some(self.template_arguments()?);
        }
        name.last.order = usize::MAX;
        if self.is("") { Ok(name) } else { Err(self.expected("the end of the kernel's name")) }
    }

    /// The present place, by which a declaration comes before or after a use.
    fn order(&self) -> usize {
        self.tokens.places.get(self.at).copied().unwrap_or(self.at)
    }

    fn token(&self, at: usize) -> &'t Token<'t> {
        &self.tokens.list[at.min(self.tokens.list.len() - 1)]
    }

    fn text(&self, at: usize) -> &'t str {
        &self.token(at).text
    }

    fn peek(&self) -> &'t str {
        self.text(self.at)
    }

    fn ahead(&self, distance: usize) -> &'t str {
        self.text(self.at + distance)
    }

    fn span(&self) -> Span {
        self.token(self.at).span
    }

    fn last_span(&self) -> Span {
        self.token(self.at.saturating_sub(1)).span
    }

    fn is(&self, text: &str) -> bool {
        self.peek() == text
    }

    /// Whether the token at a place is a word and no keyword.
    fn is_name(&self, at: usize) -> bool {
        self.token(at).class == Class::Word && !specifiers::is_keyword(self.text(at))
    }

    fn advance(&mut self) -> &'t str {
        let text = self.peek();
        self.at += usize::from(!text.is_empty());
        self.fuel = self.fuel.saturating_sub(1);
        text
    }

    fn eat(&mut self, text: &str) -> bool {
        self.is(text) && !self.advance().is_empty()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        // What is missing at the end of a line is reported there, and not on the next.
        let (last, next) = (self.last_span(), self.span());
        if last.is_readers() && last.file == next.file && last.line < next.line {
            return Err(Diagnostic::at(last, format!("expected `{text}` after this")));
        }
        Err(self.expected(&format!("`{text}`")))
    }

    fn word(&mut self) -> Result<&'t str> {
        if self.is_name(self.at) { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    fn optional_word(&mut self) -> &'t str {
        if self.is_name(self.at) { self.advance() } else { "" }
    }

    /// The place after a token and all that it brackets.
    fn after(&self, at: usize) -> usize {
        self.tokens.after[at.min(self.tokens.after.len() - 1)] as usize
    }

    /// Passes a token and all that it brackets.
    fn skip(&mut self) {
        self.at = self.after(self.at);
    }

    /// The place of the first of some tokens outside brackets, or else of the end of the present brackets.
    fn find(&mut self, mut at: usize, wanted: &[&str]) -> usize {
        while !wanted.contains(&self.text(at)) && !matches!(self.text(at), "" | ")" | "]" | "}") {
            at = self.after(at);
            self.fuel = self.fuel.saturating_sub(1);
        }
        at
    }

    /// The tokens from a place up to the present one.
    fn words_since(&self, start: usize) -> Words<'t> {
        &self.tokens.list[start..self.at]
    }

    fn invented_name(&self, keyword: usize) -> &'t str {
        let names = &self.tokens.invented_names;
        names.binary_search_by_key(&keyword, |entry| entry.0).map_or("(unnamed)", |index| &names[index].1)
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.span(), message)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        match self.peek() {
            "" => self.error(format!("expected {what}, but the text ends")),
            found => self.error(format!("expected {what}, but found `{found}`")),
        }
    }

    /// Goes one level further into the tree. [`nested`](Self::nested) comes back out.
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.limit.is_none() && self.depth > limits::NESTING {
            let message = format!("the code is nested more than {} levels deep", limits::NESTING);
            self.limit = Some(self.error(message).with_hint("split it up"));
        }
        if self.limit.is_none() && self.fuel == 0 {
            self.limit =
                Some(self.error("the code takes too long to parse").with_hint("nest fewer templates and casts"));
        }
        self.limit.clone().map_or(Ok(()), Err)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        let result = match self.descend() {
            Ok(()) => parse(self),
            Err(error) => Err(error),
        };
        self.depth = depth;
        result
    }

    /// Parses something if it can, and otherwise leaves the cursor where it was.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let (at, defined) = (self.at, self.defined.len());
        let parsed = self.nested(parse).ok();
        if parsed.is_none() {
            self.at = at;
            self.defined.truncate(defined);
        }
        parsed
    }

    /// Parses something with names of its own.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scopes = self.known.enter();
        let result = self.nested(parse);
        self.known.leave(scopes);
        result
    }

    /// Parses something in brackets, where `>` is an operator again.
    fn bracketed<T>(&mut self, [open, close]: [&str; 2], inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(open)?;
        let was = std::mem::replace(&mut self.is_in_angles, open == "<");
        let result = inside(self);
        self.is_in_angles = was;
        let parsed = result?;
        self.expect(close)?;
        Ok(parsed)
    }

    /// Parses items in brackets, with commas between them.
    fn list<T>(&mut self, brackets: [&str; 2], mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.bracketed(brackets, |parser| {
            let mut items = Vec::new();
            let mut goes_on = !parser.is(brackets[1]);
            while goes_on {
                items.push(item(parser)?);
                goes_on = parser.eat(",") && !(parser.is("}") && brackets[1] == "}");
            }
            Ok(items)
        })
    }
}

const ROUND: [&str; 2] = ["(", ")"];
const SQUARE: [&str; 2] = ["[", "]"];
const CURLY: [&str; 2] = ["{", "}"];
const ANGLES: [&str; 2] = ["<", ">"];
