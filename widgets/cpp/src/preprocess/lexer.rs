//! Splits C++ into tokens. It never fails, as host code and unused branches of `#if` may hold anything.

use std::borrow::Cow;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    String,
    Character,
    Sign,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'s> {
    pub class: Class,
    pub text: Cow<'s, str>,
    /// Line 0 marks text that the reader did not write.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// Set on a macro's name inside its own expansion, which is never expanded again.
    pub is_final: bool,
}

impl<'s> Token<'s> {
    pub fn new(class: Class, text: impl Into<Cow<'s, str>>, span: Span) -> Self {
        Self { class, text: text.into(), span, starts_line: false, follows_space: true, is_final: false }
    }

    /// The same token, no longer tied to the text that it came from.
    pub fn into_owned<'any>(self) -> Token<'any> {
        let Self { class, text, span, starts_line, follows_space, is_final } = self;
        Token { class, text: text.into_owned().into(), span, starts_line, follows_space, is_final }
    }
}

/// Longest first. `>>` is left as two tokens, since it may close two lists of template arguments.
const SIGNS: [&str; 23] = [
    "<<=", "...", "::", "->", "++", "--", "<<", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##", "/*",
];

/// The tokens of a text. They have spans only if the text is one of the reader's files.
pub fn tokens(mut text: &str, file: Option<u32>) -> Vec<Token<'_>> {
    let (mut tokens, mut line, mut column) = (Vec::with_capacity(text.len() / 3), 1, 1);
    let (mut starts_line, mut follows_space) = (true, true);
    while !text.is_empty() {
        let (class, length) = next(text);
        let (piece, rest) = text.split_at(length);
        if let Some(class) = class {
            let span = file.map(|file| Span::new(file, line, column, piece.chars().count() as u32));
            tokens.push(Token { starts_line, follows_space, ..Token::new(class, piece, span.unwrap_or_default()) });
        }
        // A comment that is never closed is the last token.
        text = if piece == "/*" { "" } else { rest };
        (starts_line, follows_space) = (class.is_none() && (starts_line || piece == "\n"), class.is_none());
        if file.is_some() {
            for c in piece.chars() {
                (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
        }
    }
    tokens
}

/// The class and the length of the first token, or no class for space and comments.
fn next(text: &str) -> (Option<Class>, usize) {
    let first = text.chars().next().unwrap_or(' ');
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (class, length) = match text.as_bytes() {
        [b'/', b'/', ..] => return (None, line_end(text)),
        [b'/', b'*', ..] => return text[2..].find("*/").map_or((Some(Class::Sign), 2), |end| (None, end + 4)),
        [b'\\', ..] => {
            let rest = text[1..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
            return rest.map_or((Some(Class::Sign), 1), |rest| (None, text.len() - rest.len()));
        }
        _ if first.is_whitespace() => return (None, first.len_utf8()),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Class::Number, number_end(text.as_bytes())),
        [b'R', b'"', ..] => (Class::String, raw_string_end(text)),
        [b'"', ..] => (Class::String, quoted_end(text.as_bytes())),
        [b'\'', ..] => (Class::Character, quoted_end(text.as_bytes())),
        _ if is_word(first) => (Class::Word, text.find(|c| !is_word(c)).unwrap_or(text.len())),
        [_, b'=' | b'<' | b'>' | b'.' | b':' | b'+' | b'-' | b'&' | b'|' | b'#', ..] => {
            (Class::Sign, SIGNS.iter().find(|sign| text.starts_with(**sign)).map_or(1, |sign| sign.len()))
        }
        _ => (Class::Sign, first.len_utf8()),
    };
    (Some(class), length)
}

/// The first line break that no backslash cancels.
fn line_end(text: &str) -> usize {
    let mut breaks = text.match_indices('\n').map(|found| found.0);
    breaks.find(|&at| !text[..at].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}

fn number_end(bytes: &[u8]) -> usize {
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

/// A quotation that is not closed ends with its line.
fn quoted_end(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' => return at,
            _ if byte == bytes[0] => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}

fn raw_string_end(text: &str) -> usize {
    let Some(open) = text.bytes().take(19).position(|byte| byte == b'(') else { return 2 };
    let close = format!("){}\"", &text[2..open]);
    text[open..].find(&close).map_or(text.len(), |at| open + at + close.len())
}
