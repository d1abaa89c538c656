//! BibTeX's lists of names.

use super::latex::Typesetter;
use crate::language::Words;

/// More authors than this are cut short in a reference.
const MOST_SHOWN: usize = 8;

/// Each part as HTML.
struct Person {
    given: String,
    /// With any particle, as in "van Rossum".
    family: String,
    suffix: String,
}

/// A work's authors or editors.
#[derive(Default)]
pub(super) struct People {
    people: Vec<Person>,
    /// The list ends in `and others`.
    has_others: bool,
}

/// Splits `text` at each character outside braces that `is_separator` accepts.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    let splits = |c: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, c == '\\');
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        depth == 0 && !was_escaped && is_separator(c)
    };
    text.split(splits).map(str::trim).filter(|part| !part.is_empty()).collect()
}

impl Person {
    /// Reads `Given von Family`, `von Family, Given`, `von Family, Suffix, Given`, or Biber's `family=…, given=…`.
    fn parse(name: &str, typesetter: &mut Typesetter) -> Self {
        let is_suffix = |part: &str| ["Jr", "Sr", "II", "III", "IV"].contains(&part.trim_end_matches('.'));
        let parts = split(name, |c| c == ',');
        let named = |key: &str| parts.iter().find_map(|part| part.strip_prefix(key)?.trim_start().strip_prefix('='));
        let (given, family, suffix) = match parts[..] {
            _ if named("family").is_some() => {
                let [given, prefix, family, suffix] =
                    ["given", "prefix", "family", "suffix"].map(|key| named(key).unwrap_or_default());
                (given.to_owned(), format!("{prefix} {family}"), suffix)
            }
            [family, given, suffix] if is_suffix(suffix) => (given.to_owned(), family.to_owned(), suffix),
            [family, suffix, given] => (given.to_owned(), family.to_owned(), suffix),
            [family, given] => (given.to_owned(), family.to_owned(), ""),
            _ => {
                let words = split(name, |c| c == ' ' || c == '~');
                let is_particle = |word: &&str| word.starts_with(char::is_lowercase);
                let start = words.iter().position(is_particle).unwrap_or(words.len().saturating_sub(1));
                (words[..start].join(" "), words[start..].join(" "), "")
            }
        };
        let mut set = |latex: &str| typesetter.html(latex);
        Self { given: set(&given), family: set(&family), suffix: set(suffix) }
    }

    fn in_full(&self) -> String {
        [&self.given, &self.family, &self.suffix].map(String::as_str).join(" ").trim().to_owned()
    }
}

impl People {
    pub fn parse(latex: &str, typesetter: &mut Typesetter) -> Self {
        let words = split(latex, |c| c.is_whitespace());
        let names = words.split(|word| word.eq_ignore_ascii_case("and")).filter(|name| !name.is_empty());
        let mut names: Vec<String> = names.map(|name| name.join(" ")).collect();
        let has_others = names.pop_if(|name| name == "others").is_some();
        Self { people: names.iter().map(|name| Person::parse(name, typesetter)).collect(), has_others }
    }

    pub fn is_several(&self) -> bool {
        self.people.len() > 1 || self.has_others
    }

    /// As a reference lists them: "Ann Müller and Bo Li".
    pub fn in_full(&self, words: &Words) -> Option<String> {
        let shown = if self.people.len() > MOST_SHOWN { 3 } else { MOST_SHOWN };
        self.listed(words, shown, Person::in_full)
    }

    /// As the text names them: "Müller and Li", or "Müller et al.".
    pub fn in_short(&self, words: &Words) -> Option<String> {
        self.listed(words, if self.people.len() > 2 || self.has_others { 1 } else { 2 }, |person| person.family.clone())
    }

    /// The form in which lists of people are sorted.
    pub fn by_family(&self, words: &Words) -> Option<String> {
        self.listed(words, MOST_SHOWN, |person| format!("{}\t{}", person.family, person.given))
    }

    fn listed(&self, words: &Words, shown: usize, name: impl Fn(&Person) -> String) -> Option<String> {
        let names: Vec<String> = self.people.iter().take(shown).map(name).collect();
        Some(match names.split_last()? {
            _ if self.has_others || self.people.len() > shown => {
                words.html_with("bibliography.et_al", &[("names", &names.join(", "))])
            }
            (last, []) => last.clone(),
            (last, others) => words.html_with("bibliography.and", &[("others", &others.join(", ")), ("last", last)]),
        })
    }
}
