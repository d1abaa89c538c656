//! The length in bytes of what a text starts with. What is not closed runs to the end.

/// Bytes that pass `test`.
pub(super) fn run(text: &str, test: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !test(byte)).unwrap_or(text.len())
}

pub(super) fn blanks(text: &str) -> usize {
    run(text, |byte| byte == b' ' || byte == b'\t')
}

/// The first line, without its line break.
pub(super) fn line(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// Whether the byte may be part of a name. Any that is not ASCII is taken for part of a letter.
pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(super) fn word(text: &str) -> usize {
    run(text, is_letter)
}

/// A word that may also hold the bytes of `marks`.
pub(super) fn word_with(text: &str, marks: &[u8]) -> usize {
    run(text, |byte| is_letter(byte) || marks.contains(&byte))
}

/// A number with its suffix. It may also hold the bytes of `marks`, and a sign after the letter of an exponent.
pub(super) fn number(text: &str, marks: &[u8]) -> usize {
    let bytes = text.as_bytes();
    let exponents = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b"pP" } else { b"eE" };
    let belongs = |at: usize| match bytes[at] {
        b'+' | b'-' => exponents.contains(&bytes[at - 1]) && bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        byte => byte.is_ascii_alphanumeric() || byte == b'_' || marks.contains(&byte),
    };
    (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
}

/// All up to the end of the first `closing` that comes after `opening` bytes.
pub(super) fn through(text: &str, opening: usize, closing: &str) -> usize {
    text.get(opening..).and_then(|rest| rest.find(closing)).map_or(text.len(), |at| opening + at + closing.len())
}

/// The same, where a backslash takes the meaning from what follows it.
pub(super) fn escaped(text: &str, opening: usize, closing: &str) -> usize {
    let (bytes, closing, mut at) = (text.as_bytes(), closing.as_bytes(), opening);
    while at < bytes.len() {
        if bytes[at] == closing[0] && bytes[at..].starts_with(closing) {
            return at + closing.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len()
}

/// A string with backslashes, which ends with the mark that it starts with, or else with its line.
pub(super) fn string(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() {
        match bytes[at] {
            b'\n' => return at,
            b'\\' => at += 2,
            byte if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

/// A character in single quotes, if that is what the first quote opens.
pub(super) fn character(text: &str) -> Option<usize> {
    let mut letters = text[1..].chars();
    let rest = match letters.next()? {
        '\'' | '\n' => return None,
        '\\' => letters.next().map(|_| &letters.as_str()[word_with(letters.as_str(), b"{}")..])?,
        _ => letters.as_str(),
    };
    rest.starts_with('\'').then(|| text.len() - rest.len() + 1)
}
