//! HTML, with its scripts and styles, and XML.

use super::scanner::{Class, Scanner};
use super::{css, javascript, lengths};

pub(super) fn read_html(scanner: &mut Scanner) {
    read(scanner, true);
}

pub(super) fn read_xml(scanner: &mut Scanner) {
    read(scanner, false);
}

fn read(scanner: &mut Scanner, is_html: bool) {
    while scanner.peek().is_some() {
        let rest = scanner.rest();
        match rest.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => scanner.take(lengths::through(rest, 4, "-->"), Class::Comment),
            [b'<', b'!', b'[', ..] => scanner.skip(lengths::through(rest, 3, "]]>")),
            [b'<', b'/' | b'!' | b'?', ..] => _ = tag(scanner, 2),
            [b'<', letter, ..] if lengths::is_letter(*letter) && !letter.is_ascii_digit() => {
                let (name, attributes) = tag(scanner, 1);
                if is_html && !attributes.ends_with('/') {
                    content(scanner, name, attributes);
                }
            }
            [b'&', ..] => {
                let length = 1 + lengths::word_with(&rest[1..], b"#");
                let is_reference = length > 1 && rest[length..].starts_with(';');
                if is_reference { scanner.take(length + 1, Class::String) } else { scanner.skip(1) }
            }
            _ => scanner.skip(lengths::run(rest, |byte| byte != b'<' && byte != b'&').max(1)),
        }
    }
}

/// Takes a tag whose name comes after `opening` bytes. Gives its name and its attributes.
fn tag<'a>(scanner: &mut Scanner<'a>, opening: usize) -> (&'a str, &'a str) {
    scanner.skip(opening);
    let (name, attributes) = scanner.rest().split_at(lengths::word_with(scanner.rest(), b"-:."));
    scanner.take(name.len(), Class::Label);
    while let Some(byte) = scanner.peek().filter(|&byte| byte != b'>' && byte != b'<') {
        let rest = scanner.rest();
        match byte {
            b'"' | b'\'' => scanner.take(lengths::through(rest, 1, &rest[..1]), Class::String),
            b' ' | b'\t' | b'\n' | b'=' | b'/' | b'?' | b'[' => scanner.skip(1),
            _ if scanner.before().ends_with('=') => {
                scanner.skip(lengths::run(rest, |byte| !b" \t\n<>".contains(&byte)));
            }
            _ => scanner.take(lengths::run(rest, |byte| !b" \t\n<>=/\"'".contains(&byte)), Class::Label),
        }
    }
    let length = attributes.len() - scanner.rest().len();
    scanner.skip(usize::from(scanner.peek() == Some(b'>')));
    (name, &attributes[..length])
}

/// Takes the content of the element that has just opened, if that is a script or a style.
fn content(scanner: &mut Scanner, name: &str, attributes: &str) {
    let is_code = || {
        !attributes.contains("type=")
            || ["script", "module", "json", "babel", "importmap"].iter().any(|kind| attributes.contains(kind))
    };
    let read = if name.eq_ignore_ascii_case("script") && is_code() {
        javascript::read
    } else if name.eq_ignore_ascii_case("style") {
        css::read
    } else {
        return;
    };
    let rest = scanner.rest();
    let is_end = |at: &usize| rest.get(at + 2..at + 2 + name.len()).is_some_and(|end| end.eq_ignore_ascii_case(name));
    scanner.embedded(rest.match_indices("</").map(|(at, _)| at).find(is_end).unwrap_or(rest.len()), read);
}
