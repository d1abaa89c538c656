//! What a citation's role says: `` {cite:t}`{see}knuth{p. 17}, lamport` ``.

/// How a citation stands in its sentence.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Beside it: "[1]", or "(Knuth, 1997)".
    Aside,
    /// As part of it: "Knuth [1]", or "Knuth (1997)".
    InText,
    /// "Knuth".
    Author,
    /// "1997".
    Year,
}

impl Form {
    /// The form that a role asks for, under the names that MyST uses.
    pub fn of(role: &str) -> Option<Self> {
        Some(match role {
            "cite" | "cite:p" | "cite:ps" => Self::Aside,
            "cite:t" | "cite:ts" | "cite:ct" | "cite:cts" => Self::InText,
            "cite:author" | "cite:authors" => Self::Author,
            "cite:year" => Self::Year,
            _ => return None,
        })
    }
}

/// One work of a citation.
#[derive(Clone)]
pub struct Cite {
    pub key: String,
    /// Plain text, such as `see`. It may be empty.
    pub before: String,
    /// Plain text, such as `p. 17`. It may be empty.
    pub after: String,
}

/// The works that a role's body names. What is not well formed becomes a key, which is then reported as unknown.
pub fn parse(body: &str) -> Vec<Cite> {
    let mut is_in_note = false;
    let is_separator = |c: char| {
        is_in_note = c == '{' || (is_in_note && c != '}');
        !is_in_note && (c == ',' || c == ';')
    };
    let note = |text: &str| text.trim().replace('~', "\u{a0}").replace("--", "–");
    let cite = |item: &str| {
        let (before, rest) = item.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or(("", item));
        let (key, after) = rest.strip_suffix('}').and_then(|rest| rest.split_once('{')).unwrap_or((rest, ""));
        Cite { key: key.trim().trim_start_matches('@').to_owned(), before: note(before), after: note(after) }
    };
    body.split(is_separator).map(str::trim).filter(|item| !item.is_empty() || body.len() < 2).map(cite).collect()
}
