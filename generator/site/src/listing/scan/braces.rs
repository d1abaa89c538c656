//! Go and Java, whose comments, strings and numbers are much like C's.

use std::sync::LazyLock;

use super::lengths;
use super::scanner::{Class, Scanner, Vocabulary};

static GO: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (Class::Constant, "true false nil iota"),
        (
            Class::Keyword,
            "break case chan const continue default defer else fallthrough for func go goto if import interface map \
             package range return select struct switch type var",
        ),
        (
            Class::Type,
            "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune \
             string uint uint8 uint16 uint32 uint64 uintptr",
        ),
        (
            Class::Builtin,
            "append cap clear close complex copy delete imag len make max min new panic print println real recover",
        ),
    ])
});

static JAVA: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (Class::Constant, "true false null"),
        (
            Class::Keyword,
            "abstract assert break case catch class continue default do else enum extends final finally for if \
             implements import instanceof interface native new package private protected public return static \
             strictfp switch synchronized throw throws transient try volatile while",
        ),
        (Class::Type, "boolean byte char double float int long short void"),
        (Class::Builtin, "this super"),
    ])
});

pub(super) fn read_go(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        if byte == b'`' {
            scanner.take(lengths::through(rest, 1, "`"), Class::String);
        } else if let Some((word, after)) = word_or_other(scanner, byte) {
            let is_called = after.starts_with('(');
            let class = match GO.class(word) {
                Some(Class::Builtin) if !is_called || scanner.before().ends_with('.') => None,
                class => class,
            };
            let by_place = if scanner.before().ends_with("type ") {
                Class::Type
            } else if is_called {
                Class::Function
            } else {
                Class::Plain
            };
            scanner.take(word.len(), class.unwrap_or(by_place));
        }
    }
}

pub(super) fn read_java(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        if byte == b'"' && rest.starts_with("\"\"\"") {
            scanner.take(lengths::escaped(rest, 3, "\"\"\""), Class::String);
        } else if byte == b'@' {
            scanner.take(1 + lengths::word_with(&rest[1..], b"."), Class::Macro);
        } else if let Some((word, after)) = word_or_other(scanner, byte) {
            let class = JAVA.class(word).unwrap_or_else(|| match word {
                // These are keywords only before another word.
                "var" | "record" | "sealed" | "permits" | "yield" if is_before_word(after) => Class::Keyword,
                _ if byte.is_ascii_uppercase() => capitalised(word),
                _ if after.starts_with('(') => Class::Function,
                _ => Class::Plain,
            });
            scanner.take(word.len(), class);
        }
    }
}

/// Gives the word that starts with `byte`, and what follows it. Takes any other token.
fn word_or_other<'a>(scanner: &mut Scanner<'a>, byte: u8) -> Option<(&'a str, &'a str)> {
    let rest = scanner.rest();
    match byte {
        b'/' if scanner.take_comment() => {}
        b'"' => scanner.take_string(),
        b'\'' => match lengths::character(rest) {
            Some(length) => scanner.take(length, Class::String),
            None => scanner.skip(1),
        },
        b'0'..=b'9' => scanner.take(lengths::number(rest, b"."), Class::Constant),
        _ if lengths::is_letter(byte) => return Some(rest.split_at(lengths::word(rest))),
        _ => scanner.skip(1),
    }
    None
}

fn is_before_word(after: &str) -> bool {
    after.strip_prefix(' ').is_some_and(|next| lengths::word(next) > 0)
}

/// By custom, a name in capitals is a constant, and any other that starts with one is a type.
pub(super) fn capitalised(word: &str) -> Class {
    if word.len() > 2 && !word.contains(char::is_lowercase) { Class::Constant } else { Class::Type }
}
