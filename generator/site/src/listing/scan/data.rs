//! JSON and TOML.

use super::lengths;
use super::scanner::{Class, Scanner};

pub(super) fn read_json(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        match byte {
            b'/' if scanner.take_comment() => {}
            b'"' => scanner.take_string(),
            _ => bare_value(scanner, &["true", "false", "null"]),
        }
    }
}

/// Takes a number, a date, a word or one mark. Of words, only `constants` have a colour.
fn bare_value(scanner: &mut Scanner, constants: &[&str]) {
    let rest = scanner.rest();
    let sign = usize::from(rest.starts_with(['+', '-']));
    let word = &rest[sign..sign + lengths::word(&rest[sign..])];
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        scanner.take(lengths::word_with(rest, b".:+-"), Class::Constant);
    } else {
        scanner
            .take((sign + word.len()).max(1), if constants.contains(&word) { Class::Constant } else { Class::Plain });
    }
}

pub(super) fn read_toml(scanner: &mut Scanner) {
    // Inside an array, a bracket that starts a line opens another array and not a table's name.
    let mut arrays = 0_usize;
    while let Some(byte) = scanner.peek() {
        match byte {
            b' ' | b'\t' | b'\n' => scanner.skip(1),
            b'#' => scanner.take_line(Class::Comment),
            b'[' if arrays == 0 && scanner.starts_line() => {
                scanner.skip(lengths::run(scanner.rest(), |byte| byte == b'[' || byte == b' '));
                take_key(scanner, Class::Type);
            }
            b'[' | b']' => {
                arrays = if byte == b'[' { arrays + 1 } else { arrays.saturating_sub(1) };
                scanner.skip(1);
            }
            _ if is_key(scanner.rest()) => take_key(scanner, Class::Label),
            b'"' | b'\'' => scanner.take(toml_string(scanner.rest()), Class::String),
            _ => bare_value(scanner, &["true", "false", "inf", "nan"]),
        }
    }
}

fn toml_string(text: &str) -> usize {
    let is_long = text.starts_with("\"\"\"") || text.starts_with("'''");
    let length = match text.as_bytes()[0] {
        b'"' if is_long => lengths::escaped(text, 3, "\"\"\""),
        b'\'' if is_long => lengths::through(text, 3, "'''"),
        b'"' => return lengths::string(text),
        _ => return lengths::through(&text[..lengths::line(text)], 1, "'"),
    };
    // A long string may end with its own quotation mark.
    length + lengths::run(&text[length..], |byte| byte == text.as_bytes()[0])
}

/// The length of one part of a dotted key.
fn key_part(text: &str) -> usize {
    if text.starts_with(['"', '\'']) { toml_string(text) } else { lengths::word_with(text, b"-") }
}

fn is_key(mut text: &str) -> bool {
    loop {
        let part = key_part(text);
        text = text[part..].trim_start_matches(' ');
        match text.strip_prefix('.') {
            Some(more) if part > 0 => text = more.trim_start_matches(' '),
            _ => return part > 0 && text.starts_with('='),
        }
    }
}

fn take_key(scanner: &mut Scanner, class: Class) {
    loop {
        scanner.take(key_part(scanner.rest()), class);
        scanner.skip_blanks();
        if scanner.peek() != Some(b'.') {
            return;
        }
        scanner.skip(1);
        scanner.skip_blanks();
    }
}
