//! CSS.

use super::lengths;
use super::scanner::{Class, Scanner};

pub(super) fn read(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        match byte {
            b' ' | b'\t' | b'\n' | b'{' | b'}' | b';' => scanner.skip(1),
            b'/' if rest.starts_with("/*") => _ = scanner.take_comment(),
            b'@' => {
                scanner.take(1 + name(&rest[1..]), Class::Keyword);
                scanner.embedded(statement(scanner.rest()), values);
            }
            _ => {
                let length = statement(rest);
                scanner.embedded(length, if rest[length..].starts_with('{') { selector } else { values });
            }
        }
    }
}

fn name(text: &str) -> usize {
    lengths::word_with(text, b"-")
}

/// The length of a selector, a declaration or the conditions of a rule.
fn statement(text: &str) -> usize {
    let mut at = 0;
    loop {
        at += match text.as_bytes()[at..] {
            [] | [b'{' | b'}' | b';', ..] => return at,
            [b'"' | b'\'', ..] => lengths::string(&text[at..]),
            [b'/', b'*', ..] => lengths::through(&text[at..], 2, "*/"),
            [b'u', b'r', b'l', b'(', ..] => 4 + bare_address(&text[at + 4..]),
            _ => 1,
        };
    }
}

/// The length of what `url(` holds, unless that is a string.
fn bare_address(text: &str) -> usize {
    lengths::run(text, |byte| !b")\"'\n".contains(&byte))
}

fn selector(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        match byte {
            b'/' if rest.starts_with("/*") => _ = scanner.take_comment(),
            b'"' | b'\'' => scanner.take_string(),
            b'0'..=b'9' => scanner.take(lengths::number(rest, b".%"), Class::Constant),
            b'.' | b'#' | b':' | b'*' => scanner.take(1 + name(&rest[1..]), Class::Label),
            _ if lengths::is_letter(byte) => scanner.take(name(rest), Class::Label),
            _ => scanner.skip(1),
        }
    }
}

fn values(scanner: &mut Scanner) {
    while scanner.peek().is_some() {
        let rest = scanner.rest();
        match rest.as_bytes() {
            [b'/', b'*', ..] => _ = scanner.take_comment(),
            [b'"' | b'\'', ..] => scanner.take_string(),
            [b'#', ..] => scanner.take(1 + name(&rest[1..]), Class::Constant),
            [b'!', ..] => scanner.take(1 + name(&rest[1..]), Class::Keyword),
            [b'0'..=b'9', ..] | [b'.' | b'-' | b'+', b'0'..=b'9', ..] | [b'-' | b'+', b'.', ..] => {
                scanner.take(lengths::number(rest, b".%"), Class::Constant);
            }
            _ => match rest.split_at(name(rest)) {
                ("" | "-", _) => scanner.skip(1),
                ("url", after) if after.starts_with('(') => {
                    scanner.take(3, Class::Builtin);
                    scanner.skip(1 + bare_address(&after[1..]));
                }
                (word, after) => {
                    let is_property = word.starts_with("--") || after.trim_start_matches(' ').starts_with(':');
                    scanner.take(word.len(), if is_property { Class::Type } else { Class::Builtin });
                }
            },
        }
    }
}
