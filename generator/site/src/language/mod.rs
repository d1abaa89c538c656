//! The words that warpbook adds to a book, and the form of its numbers and quotes, in the book's language.
//!
//! They come from the theme's `languages/*.toml`. A key is a section and a name, such as `labels.figure`.

mod code;
mod load;
mod numbers;
mod quotes;

use std::collections::BTreeMap;

pub(crate) use self::load::FOLDER;
pub use self::load::load;
pub(crate) use self::quotes::Quotes;
use crate::html::escape;

/// Every phrase of one book. By default they are English.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    phrases: BTreeMap<String, Phrase>,
    /// The book's language is English.
    is_english: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Phrase {
    /// Plain text, with placeholders such as `{number}`.
    text: String,
    /// What takes the place of `text` for some values of `{count}`, by plural category, such as `one`.
    plurals: Vec<(String, String)>,
    /// The language whose rules choose among `plurals`.
    language: String,
}

impl Default for Words {
    fn default() -> Self {
        load::ENGLISH.clone()
    }
}

/// Each run of text in a phrase, with the placeholder that follows it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.split_inclusive('}').map(|piece| match piece.strip_suffix('}').and_then(|it| it.rsplit_once('{')) {
        Some((before, name)) => (before, Some(name)),
        None => (piece, None),
    })
}

impl Words {
    /// A phrase as plain text, with its placeholders as they are.
    pub fn text(&self, key: &str) -> &str {
        debug_assert!(self.phrases.contains_key(key), "en.toml has no `{key}`");
        self.phrases.get(key).map_or("", |phrase| &phrase.text)
    }

    pub fn html(&self, key: &str) -> String {
        escape(self.text(key))
    }

    /// A phrase as plain text, with plain text in its placeholders.
    pub fn text_with(&self, key: &str, values: &[(&str, &str)]) -> String {
        self.fill(key, values, str::to_owned)
    }

    /// A phrase as HTML, with HTML in its placeholders.
    pub fn html_with(&self, key: &str, values: &[(&str, &str)]) -> String {
        self.fill(key, values, escape)
    }

    /// A phrase as Markdown that shows it as it is, with Markdown in its placeholders.
    pub fn markdown_with(&self, key: &str, values: &[(&str, &str)]) -> String {
        let literal = |c: char| match "\\`*_[]<>&$#~|:\n".contains(c) {
            true => format!("&#{};", u32::from(c)),
            false => c.to_string(),
        };
        self.fill(key, values, |text| text.chars().map(literal).collect())
    }

    fn fill(&self, key: &str, values: &[(&str, &str)], write: impl Fn(&str) -> String) -> String {
        let value = |name: &str| values.iter().find(|value| value.0 == name).map(|value| value.1);
        pieces(self.text(key)).map(|(text, name)| write(text) + name.and_then(value).unwrap_or_default()).collect()
    }

    /// Every phrase, by section and then by name, as templates read them.
    pub fn by_section(&self) -> BTreeMap<&str, BTreeMap<&str, &str>> {
        let mut sections = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (key, phrase) in &self.phrases {
            let (section, name) = key.split_once('.').unwrap_or_default();
            sections.entry(section).or_default().insert(name, phrase.text.as_str());
        }
        sections
    }
}
