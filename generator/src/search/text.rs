//! Reads the text of a rendered page, section by section.

use memchr::memchr;

/// A heading and the text up to the next one; or a footnote or a reference, which has no heading.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Section {
    /// The id of its heading or list item. Empty for the top of the page.
    pub id: String,
    pub heading: String,
    pub text: String,
}

/// Elements whose content is not prose.
const UNREAD: [&str; 9] = ["svg", "math", "script", "style", "template", "button", "select", "textarea", "nav"];
/// Classes of elements that repeat the text, or are not part of it.
const UNREAD_CLASSES: [&str; 8] = [
    "sidenote",
    "footnote-reference",
    "footnote-back",
    "boring",
    "quiz-verdict",
    "citation",
    "references-title",
    "widget-panel",
];
/// Elements that may stand inside a word.
const INLINE: [&str; 14] =
    ["span", "a", "code", "em", "strong", "b", "i", "kbd", "sub", "abbr", "del", "mark", "output", "cite"];

enum Piece<'a> {
    Text(&'a str),
    Open { name: &'a str, attributes: &'a str },
    Close(&'a str),
}

/// The tags and text of a page, without its comments and unread elements.
struct Pieces<'a>(&'a str);

impl<'a> Pieces<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    /// Moves past the end of the element `name`, which has just opened. One that never closes hides nothing.
    fn skip_element(&mut self, name: &str) {
        let bytes = self.0.as_bytes();
        let mut depth = 1;
        for at in memchr::memmem::find_iter(bytes, name) {
            if bytes.get(at + name.len()).is_some_and(u8::is_ascii_alphanumeric) {
                continue;
            }
            if bytes[..at].ends_with(b"<") {
                depth += 1;
            } else if bytes[..at].ends_with(b"</") {
                depth -= 1;
                if depth == 0 {
                    self.take(at - 2);
                    return;
                }
            }
        }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        while self.0.starts_with("<!--") {
            self.take(self.0.find("-->").map_or(self.0.len(), |end| end + 3));
        }
        let Some(length) = tag_length(self.0.as_bytes()) else {
            let rest = self.0.as_bytes().get(1..)?;
            return Some(Piece::Text(self.take(memchr(b'<', rest).map_or(self.0.len(), |at| at + 1))));
        };
        let tag = &self.take(length)[1..length - 1];
        if let Some(name) = tag.strip_prefix('/') {
            return Some(Piece::Close(name.trim_end()));
        }
        let (name, attributes) = tag.split_at(tag.bytes().position(|b| b <= b' ' || b == b'/').unwrap_or(tag.len()));
        if is_unread(name, attributes) && !attributes.ends_with('/') {
            self.skip_element(name);
        }
        Some(Piece::Open { name, attributes })
    }
}

fn is_unread(name: &str, attributes: &str) -> bool {
    let class = attributes.strip_prefix(" class=\"").and_then(|rest| rest.split(['"', ' ']).next());
    UNREAD.contains(&name)
        || class.is_some_and(|class| UNREAD_CLASSES.contains(&class))
        || attributes.contains("data-search=\"off\"")
}

/// The length of the tag that `html` starts with, if it does.
fn tag_length(html: &[u8]) -> Option<usize> {
    if !matches!(html, [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..]) {
        return None;
    }
    let mut quoted = false;
    for (at, &byte) in html.iter().enumerate().skip(1) {
        match byte {
            b'"' => quoted = !quoted,
            b'>' if !quoted => return Some(at + 1),
            b'<' if !quoted => return None,
            _ => {}
        }
    }
    None
}

/// The character that `html` starts with a reference to, and the reference's length.
fn entity(html: &str) -> Option<(char, usize)> {
    let end = html.bytes().take(10).position(|byte| byte == b';')?;
    let character = match &html[1..end] {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => ' ',
        name => char::from_u32(match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        })?,
    };
    Some((character, end + 1))
}

fn push_space(text: &mut String) {
    if !text.is_empty() && !text.ends_with(' ') {
        text.push(' ');
    }
}

/// Appends `html`, which has no tags, with its references decoded and its white space collapsed.
fn push_text(text: &mut String, mut html: &str) {
    while !html.is_empty() {
        let bytes = html.as_bytes();
        let lone_space = |at: usize| bytes[at] == b' ' && at > 0 && bytes[at - 1] != b' ';
        let plain = (0..bytes.len()).find(|&at| bytes[at] == b'&' || (bytes[at] <= b' ' && !lone_space(at)));
        let Some(at) = plain else { return text.push_str(html) };
        text.push_str(&html[..at]);
        let (character, length) = if bytes[at] == b'&' { entity(&html[at..]).unwrap_or(('&', 1)) } else { (' ', 1) };
        if character == ' ' {
            push_space(text);
        } else {
            text.push(character);
        }
        html = &html[at + length..];
    }
}

/// The id of a heading, a defined term or a list item such as a footnote, which are where a search result may point.
fn target(name: &str, attributes: &str) -> Option<String> {
    if !matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "dt" | "li") {
        return None;
    }
    let mut id = String::new();
    push_text(&mut id, attributes.split_once(" id=\"")?.1.split_once('"')?.0);
    Some(id)
}

/// Splits a page at its headings. The first section is the top of the page, under its first heading if it has one.
pub(super) fn sections(html: &str) -> Vec<Section> {
    let mut done = Vec::new();
    let mut section = Section::default();
    let mut open_heading = None;
    for piece in Pieces(html) {
        let text = if open_heading.is_some() { &mut section.heading } else { &mut section.text };
        match piece {
            Piece::Text(html) => push_text(text, html),
            Piece::Open { name, .. } | Piece::Close(name) if INLINE.contains(&name) => {}
            Piece::Open { name, attributes } => match target(name, attributes) {
                Some(id) => {
                    if !done.is_empty() || section != Section::default() {
                        done.push(std::mem::replace(&mut section, Section { id, ..Section::default() }));
                    }
                    open_heading = Some(name).filter(|&name| name != "li");
                }
                None => push_space(text),
            },
            Piece::Close(name) if open_heading == Some(name) => open_heading = None,
            Piece::Close(_) => push_space(text),
        }
    }
    done.push(section);
    done
}

/// The opening words of a page's first paragraph, to describe it to search engines and in link previews.
pub(crate) fn summary(html: &str) -> String {
    const LONGEST: usize = 180;
    let mut text = String::new();
    for piece in Pieces(html).skip_while(|piece| !matches!(piece, Piece::Open { name: "p", .. })) {
        match piece {
            Piece::Text(html) => push_text(&mut text, html),
            Piece::Close("p") if !text.is_empty() => break,
            _ => {}
        }
    }
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.truncate(text[..end].rfind(' ').unwrap_or(end));
        text.push('…');
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(html: &str) -> Vec<String> {
        sections(html).iter().map(|s| format!("{}|{}|{}", s.id, s.heading.trim(), s.text.trim())).collect()
    }

    #[test]
    fn splits_at_headings_and_terms() {
        let html = "<h1 id=\"top\">A <code>T&lt;U&gt;</code></h1>\n<p>One\n  two</p><p>three</p>\
                    <h2 id=\"b\">B</h2><dl><dt id=\"term-c\">C</dt><dd>Sea</dd></dl>";
        assert_eq!(read(html), ["|A T<U>|One two three", "b|B|", "term-c|C|Sea"]);
    }

    #[test]
    fn a_footnote_is_a_section_of_its_own() {
        let html = "<h2 id=\"a\">A</h2><ul><li>One</li></ul><ol class=\"footnotes\"><li id=\"note\">Two</li></ol>";
        assert_eq!(read(&format!("Top{html}")), ["||Top", "a|A|One", "note||Two"]);
    }

    #[test]
    fn leaves_out_drawings_comments_and_repeated_notes() {
        let html =
            "<p>a<span class=\"sidenote\">x <span>y</span> z</span> b<!-- <p>no --></p><svg><svg></svg>no</svg>c";
        assert_eq!(read(html), ["||a b c"]);
    }

    #[test]
    fn survives_broken_markup() {
        assert_eq!(read("é < b &é; &#xZ; <svg>kept <a href=\"x"), ["||é < b &é; &#xZ; kept <a href=\"x"]);
    }

    #[test]
    fn summarises_the_first_paragraph() {
        assert_eq!(summary("<h1>T</h1><p><img src=\"a\"></p><p>It <em>is</em> so.</p><p>More.</p>"), "It is so.");
        assert!(summary(&format!("<p>{}</p>", "wörd ".repeat(99))).ends_with("wörd…"));
    }
}
