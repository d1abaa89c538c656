//! Rust.

use std::sync::LazyLock;

use super::lengths;
use super::scanner::{Class, Scanner, Vocabulary};

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (Class::Constant, "true false"),
        (
            Class::Keyword,
            "as async await break const continue crate dyn else enum extern fn for if impl in let loop match mod move \
             mut pub ref return self static struct super trait type unsafe use where while",
        ),
        (Class::Type, "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f16 f32 f64 bool char str"),
    ])
});

pub(super) fn read(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        match byte {
            b'/' if rest.starts_with("//") => scanner.take_line(Class::Comment),
            b'/' if rest.starts_with("/*") => scanner.take(nested_comment(rest), Class::Comment),
            b'#' if rest.starts_with("#[") || rest.starts_with("#![") => scanner.take(attribute(rest), Class::Macro),
            b'"' => scanner.take(lengths::escaped(rest, 1, "\""), Class::String),
            b'\'' => match (lengths::character(rest), lengths::word(&rest[1..])) {
                (Some(length), _) => scanner.take(length, Class::String),
                (None, 0) => scanner.skip(1),
                (None, lifetime) => scanner.take(1 + lifetime, Class::Label),
            },
            b'0'..=b'9' => scanner.take(number(rest), Class::Constant),
            _ if lengths::is_letter(byte) => word(scanner),
            _ => scanner.skip(1),
        }
    }
}

fn word(scanner: &mut Scanner) {
    let rest = scanner.rest();
    if let Some(length) = raw_string(rest) {
        return scanner.take(length, Class::String);
    }
    let (word, after) = rest.split_at(lengths::word(rest));
    let class = WORDS.class(word).unwrap_or_else(|| match after.as_bytes() {
        [b' ', ..] if word == "union" => Class::Keyword,
        _ if word.starts_with(|c: char| c.is_ascii_uppercase()) => super::braces::capitalised(word),
        [b'!', b'=', ..] => Class::Plain,
        [b'!', ..] => Class::Macro,
        [b'(', ..] | [b':', b':', b'<', ..] | [b'<', b'A'..=b'Z' | b'\'', ..] => Class::Function,
        _ => Class::Plain,
    });
    scanner.take(word.len() + usize::from(class == Class::Macro), class);
}

/// The length of the raw string that `text` starts with, if it does.
fn raw_string(text: &str) -> Option<usize> {
    let after = text.strip_prefix(['b', 'c']).unwrap_or(text).strip_prefix('r')?;
    let (hashes, quoted) = after.split_at(lengths::run(after, |byte| byte == b'#'));
    let content = quoted.strip_prefix('"')?;
    Some(lengths::through(text, text.len() - content.len(), &format!("\"{hashes}")))
}

/// A dot belongs to a number only before a digit: `1..2` and `1.max(2)` start with an integer.
fn number(text: &str) -> usize {
    let mut length = lengths::number(text, b"");
    while matches!(text.as_bytes()[length..], [b'.', b'0'..=b'9', ..]) {
        length += lengths::number(&text[length..], b"");
    }
    length
}

fn nested_comment(text: &str) -> usize {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// An attribute, as far as its line goes. A string that runs on from there is left to be read as a string.
fn attribute(text: &str) -> usize {
    let (end, mut at) = (lengths::line(text), 0);
    while at < end {
        let rest = &text[at..];
        let length = match rest.as_bytes()[0] {
            b']' => return at + 1,
            b'"' => lengths::escaped(rest, 1, "\""),
            _ => raw_string(rest).unwrap_or_else(|| lengths::word(rest).max(1)),
        };
        if at + length > end {
            break;
        }
        at += length;
    }
    at
}
