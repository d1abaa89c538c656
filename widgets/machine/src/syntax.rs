//! What the parsers of Python and Rust share: tokens, the matching of brackets, and a cursor that bounds nesting.

use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    String,
    Sign,
    /// A lifetime or a loop's label, in Rust.
    Label,
    /// This and the next two lay out Python's statements.
    Newline,
    Indent,
    Dedent,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub class: Class,
    pub text: &'s str,
    pub span: Span,
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a word is in a list that is separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The value of a whole number with any `0x`, `0o` or `0b` before it, and no underscores.
pub fn integer(digits: &str) -> Option<u64> {
    let radix = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return digits.parse().ok(),
    };
    u64::from_str_radix(&digits[2..], radix).ok()
}

/// "1 argument", "2 arguments".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A quantity in a message. From six digits on they are grouped: "4096", "256,000,000".
pub fn grouped(quantity: u64) -> String {
    if quantity < 100_000 { quantity.to_string() } else { warpbook_model::notation::text::number(quantity as f64) }
}

/// Cuts tokens from the front of a text.
pub struct Scanner<'s> {
    pub rest: &'s str,
    pub span: Span,
    tokens: Vec<Token<'s>>,
    open: Vec<Token<'s>>,
}

impl<'s> Scanner<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { rest: text, span: Span::START, tokens: Vec::new(), open: Vec::new() }
    }

    pub fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::at(self.span, message)
    }

    pub fn is_in_brackets(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn last(&self) -> Option<&Token<'s>> {
        self.tokens.last()
    }

    /// The bytes before the first character that fails a test.
    pub fn run(&self, test: fn(char) -> bool) -> usize {
        self.rest.find(|c| !test(c)).unwrap_or(self.rest.len())
    }

    pub fn skip(&mut self, length: usize) {
        let (piece, rest) = self.rest.split_at(length);
        self.span = self.span.after(piece);
        self.rest = rest;
    }

    pub fn take(&mut self, class: Class, length: usize) {
        let text = &self.rest[..length];
        self.tokens.push(Token { class, text, span: self.span.covering(text) });
        self.skip(length);
    }

    /// Takes the first of `signs` that fits, or else one character.
    pub fn take_sign(&mut self, signs: &[&str]) -> Result<()> {
        let single = self.rest.chars().next().map_or(0, char::len_utf8);
        self.take(Class::Sign, signs.iter().find(|sign| self.rest.starts_with(**sign)).map_or(single, |it| it.len()));
        let token = self.tokens[self.tokens.len() - 1];
        let opening = match token.text {
            ")" => "(",
            "]" => "[",
            "}" => "{",
            "(" | "[" | "{" => {
                self.open.push(token);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let message = match self.open.pop() {
            Some(open) if open.text == opening => return Ok(()),
            Some(open) => {
                format!("this `{}` does not match the `{}` on line {}", token.text, open.text, open.span.line)
            }
            None => format!("this `{}` closes nothing", token.text),
        };
        Err(Diagnostic::at(token.span, message))
    }

    pub fn finish(mut self) -> Result<Cursor<'s>> {
        if let Some(open) = self.open.last() {
            return Err(Diagnostic::at(open.span, format!("this `{}` is never closed", open.text)));
        }
        let span = self.last().map_or(self.span, |last| last.span);
        self.tokens.push(Token { class: Class::End, text: "", span });
        Ok(Cursor { tokens: self.tokens, at: 0, depth: 0, is_full: false })
    }
}

/// A parser's place among the tokens, the last of which is the end.
pub struct Cursor<'s> {
    pub tokens: Vec<Token<'s>>,
    pub at: usize,
    /// The depth of the tree being built. Whoever recovers from an error puts it back.
    pub depth: u32,
    /// Whether to read the parts of Python that Numba refuses, such as dictionaries and lambdas.
    pub is_full: bool,
}

impl<'s> Cursor<'s> {
    pub fn ahead(&self, distance: usize) -> Token<'s> {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'s> {
        self.ahead(0)
    }

    pub fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.at += usize::from(token.class != Class::End);
        token
    }

    pub fn is(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_here = self.is(text);
        self.at += usize::from(is_here);
        is_here
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        // A missing `;` is reported where it belongs, which may be a line before the next token.
        let (error, last) = (self.expected(&format!("`{text}`")), self.tokens[self.at.saturating_sub(1)]);
        Err(if text == ";" { Diagnostic::at(last.span.after(last.text), error.message) } else { error })
    }

    /// A word that is none of the keywords.
    pub fn name(&mut self, keywords: &str) -> Result<&'s str> {
        let token = self.peek();
        if token.class != Class::Word || among(token.text, keywords) {
            return Err(self.expected("a name"));
        }
        Ok(self.advance().text)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.peek().span, message)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.peek().class {
            Class::Newline | Class::Dedent => "the end of the line".into(),
            Class::Indent => "an indented line".into(),
            Class::End => "the end of the file".into(),
            Class::String => "a string".into(),
            _ => format!("`{}`", self.peek().text),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// Goes one level further into the tree.
    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(
                self.error(format!("the code is nested more than {} levels deep: split it up", limits::NESTING))
            );
        }
        Ok(())
    }

    /// Parses something one level further in, and comes back out of any levels that it adds.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        let result = self.descend().and_then(|()| parse(self));
        self.depth = depth;
        result
    }

    /// Parses items with commas between them, up to and including a closing bracket.
    pub fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.is(close) && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Passes over one token, or a whole pair of brackets.
    pub fn skip_tree(&mut self) {
        let mut open = 0;
        loop {
            let token = self.advance();
            open += i32::from(matches!(token.text, "(" | "[" | "{")) - i32::from(matches!(token.text, ")" | "]" | "}"));
            if open <= 0 || token.class == Class::End {
                return;
            }
        }
    }
}

/// The inside of a string, with its common escapes replaced.
pub fn unescaped(text: &str) -> String {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        plain.push(match (c == '\\').then(|| chars.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            escaped => escaped.unwrap_or(c),
        });
    }
    plain
}
