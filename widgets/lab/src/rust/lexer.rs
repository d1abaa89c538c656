//! Splits Rust into tokens.

use crate::diagnostic::Result;
use crate::syntax::{Class, Cursor, Scanner, is_word};

/// Longest first.
const SIGNS: [&str; 23] = [
    "<<=", ">>=", "..=", "..", "::", "->", "=>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];

pub fn tokens(source: &str) -> Result<Cursor<'_>> {
    let mut scanner = Scanner::new(source);
    while let Some(first) = scanner.rest.chars().next() {
        match scanner.rest.as_bytes() {
            _ if first.is_whitespace() => scanner.skip(scanner.run(char::is_whitespace)),
            [b'/', b'/', ..] => scanner.skip(scanner.run(|c| c != '\n')),
            [b'/', b'*', ..] => comment(&mut scanner)?,
            [b'0'..=b'9', ..] => number(&mut scanner),
            [b'\'', ..] => character_or_label(&mut scanner),
            _ if is_word(first) || first == '"' => word_or_string(&mut scanner)?,
            _ => scanner.take_sign(&SIGNS)?,
        }
    }
    scanner.finish()
}

/// Comments nest.
fn comment(scanner: &mut Scanner) -> Result<()> {
    let (mut open, mut at) = (1, 2);
    while open > 0 {
        (open, at) = match scanner.rest.as_bytes()[at..] {
            [] => return Err(scanner.error("this comment is never closed")),
            [b'/', b'*', ..] => (open + 1, at + 2),
            [b'*', b'/', ..] => (open - 1, at + 2),
            _ => (open, at + 1),
        };
    }
    scanner.skip(at);
    Ok(())
}

/// A point belongs to it unless it starts a range or a method, or the number is a tuple's field.
fn number(scanner: &mut Scanner) {
    let bytes = scanner.rest.as_bytes();
    let mut may_have_point = scanner.last().is_none_or(|last| last.text != ".");
    let mut continues = |at: usize| match bytes[at] {
        b'.' => {
            let goes_on =
                bytes.get(at + 1).is_some_and(|&next| next == b'.' || next == b'_' || next.is_ascii_alphabetic());
            std::mem::take(&mut may_have_point) && !goes_on
        }
        b'+' | b'-' => bytes[at - 1] | 32 == b'e' && bytes[1] != b'x' && bytes[at - 2] != b'z',
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    let length = (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len());
    scanner.take(Class::Number, length);
}

fn character_or_label(scanner: &mut Scanner) {
    let (text, after) = (scanner.rest, &scanner.rest[1..]);
    let close = text.char_indices().skip(if after.starts_with('\\') { 3 } else { 2 }).take(9).find(|it| it.1 == '\'');
    match close.filter(|_| after.starts_with('\\') || after.chars().nth(1) == Some('\'')) {
        Some((at, _)) => scanner.take(Class::String, at + 1),
        None => scanner.take(Class::Label, 1 + after.find(|c| !is_word(c)).unwrap_or(after.len())),
    }
}

fn word_or_string(scanner: &mut Scanner) -> Result<()> {
    let (word, rest) = scanner.rest.split_at(scanner.run(is_word));
    let is_raw = matches!(word, "r" | "br" | "cr");
    let quoted = if is_raw { rest.trim_start_matches('#') } else { rest };
    if !quoted.starts_with('"') || !(is_raw || word.is_empty()) {
        scanner.take(Class::Word, word.len());
        return Ok(());
    }
    let (close, bytes) = (["\"", &rest[..(rest.len() - quoted.len()).min(255)]].concat(), scanner.rest.as_bytes());
    let mut at = bytes.len() - quoted.len() + 1;
    while at < bytes.len() {
        if bytes[at..].starts_with(close.as_bytes()) {
            scanner.take(Class::String, at + close.len());
            return Ok(());
        }
        at += 1 + usize::from(bytes[at] == b'\\' && !is_raw);
    }
    Err(scanner.error("this string is never closed"))
}
