//! Escaping, and the arithmetic of addresses inside a site.
//!
//! A *site path* names an output file: `memory/banks.html`, with forward slashes and nothing percent-encoded.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What may not stand for itself in a URL's path or fragment.
const RESERVED: &AsciiSet = &{
    let (mut set, mut i) = (CONTROLS.add(b' '), 0);
    let reserved = b"\"#%<>?[\\]^`{|}:";
    while i < reserved.len() {
        set = set.add(reserved[i]);
        i += 1;
    }
    set
};

/// Appends `text` so that it stays text, in an element or in a double-quoted attribute.
pub(crate) fn push_escaped(html: &mut String, text: &str) {
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            _ => continue,
        };
        html.push_str(&text[done..at]);
        html.push_str(entity);
        done = at + 1;
    }
    html.push_str(&text[done..]);
}

/// `text` as HTML.
pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    push_escaped(&mut html, text);
    html
}

/// A site path or an id as part of a URL.
pub fn encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

/// The way from a page to the site's root: empty, or `../` once for each folder.
pub(crate) fn to_root(page: &str) -> String {
    "../".repeat(page.matches('/').count())
}

/// The relative URL by which the page `from` reaches the file `to`.
pub(crate) fn relative(from: &str, to: &str) -> String {
    let (mut from, mut to) = (from, to);
    while let (Some((a, rest_from)), Some((b, rest_to))) = (from.split_once('/'), to.split_once('/'))
        && a == b
    {
        (from, to) = (rest_from, rest_to);
    }
    to_root(from) + &encode(to)
}

/// Undoes percent-encoding, where the result is text.
pub fn decode(url: &str) -> Cow<'_, str> {
    percent_decode_str(url).decode_utf8().unwrap_or(Cow::Borrowed(url))
}

/// A URL as its author wrote it, with what may not stand in a URL encoded.
pub(crate) fn tidy_url(url: &str) -> String {
    const ILLEGAL: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'`');
    utf8_percent_encode(url, ILLEGAL).to_string()
}

/// Whether a URL names its own scheme or host.
pub(crate) fn is_absolute(url: &str) -> bool {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    url.starts_with("//") || url.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// The path that `to` names when it is written in the file `from`. It starts with `../` if it leaves the root.
pub fn join(from: &str, to: &str) -> String {
    let folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut parts = Vec::new();
    for part in folder.split('/').chain(to.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The id that mdBook gives a heading with this text, before repeats are numbered.
pub fn slug(text: &str) -> String {
    let lower = text.trim().to_lowercase();
    let hyphenated = lower.chars().map(|c| if c.is_whitespace() { '-' } else { c });
    let slug: String = hyphenated.filter(|&c| c.is_alphanumeric() || c == '_' || c == '-').collect();
    if slug.is_empty() { "section".to_owned() } else { slug }
}

/// The text of HTML that the pipeline wrote, with its white space collapsed.
pub(crate) fn plain(html: &str) -> String {
    let pieces = html.split('<').enumerate();
    let text: String =
        pieces.map(|(i, piece)| if i == 0 { piece } else { piece.split_once('>').map_or("", |p| p.1) }).collect();
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// An id as a URL's fragment. Letters of any script stay as they are.
pub(crate) fn encode_id(id: &str) -> String {
    let encoded = |c: char| if c.is_ascii() && c != ':' { encode(c.encode_utf8(&mut [0])) } else { c.to_string() };
    if id.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
        id.to_owned()
    } else {
        id.chars().map(encoded).collect()
    }
}
