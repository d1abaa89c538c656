//! Reads the language files: English, then those shipped for the book's language, then the book's own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use toml::de::{DeTable, DeValue};

use super::{Phrase, Words, numbers, pieces};
use crate::diagnostic::{Diagnostic, Location, listed};
use crate::limits::DIAGNOSTICS;
use crate::sources::{Sources, normalise, parse_toml};

/// Where a theme keeps its language files.
pub(crate) const FOLDER: &str = "languages/";
/// Unicode's plural categories, besides `other`.
const PLURALS: [&str; 5] = ["zero", "one", "two", "few", "many"];
/// The most missing keys that a message names.
const MOST_NAMED: usize = 5;

pub(super) static ENGLISH: LazyLock<Words> = LazyLock::new(|| {
    let table = DeTable::parse(shipped("en").expect("English is shipped")).expect("en.toml is valid");
    let phrase = |(key, _, value): (String, usize, &DeValue)| (key, read_phrase(value, "en").expect("it is a phrase"));
    Words { phrases: entries(table.get_ref()).into_iter().map(phrase).collect(), is_english: true }
});

fn shipped(tag: &str) -> Option<&'static str> {
    let name = format!("{FOLDER}{tag}.toml");
    str::from_utf8(warpbook_themes::DEFAULT.iter().find(|file| file.0 == name)?.1).ok()
}

/// The words for the tag `language`, with those of the book's `theme` folder, and what is wrong with the latter.
pub fn load(language: &str, theme: &Path, sources: &Sources) -> Result<(Words, Vec<Diagnostic>), Diagnostic> {
    let language = language.to_lowercase();
    // `de-ch` reads `de`, and then `de-ch`.
    let ends = language.match_indices('-').map(|(at, _)| at).chain([language.len()]);
    let tags: Vec<&str> = ends.map(|end| &language[..end]).collect();
    let mut words = Words { is_english: tags[0] == "en", ..Words::default() };
    let mut warnings = Vec::new();
    for &tag in tags.iter().filter(|&&tag| tag != "en") {
        if let Some(text) = shipped(tag) {
            words.overlay(Path::new(&format!("{FOLDER}{tag}.toml")), text, tag, &mut warnings)?;
        }
        numbers::set_usual_signs(&mut words, tag);
    }

    let folder = normalise(&theme.join(FOLDER));
    let mut own = BTreeMap::new();
    for name in sources.list(&folder) {
        let Some(stem) = name.to_str().and_then(|name| name.strip_suffix(".toml")) else { continue };
        let tag = stem.to_lowercase().replace('_', "-");
        if tags.contains(&tag.as_str()) {
            own.insert(tag, folder.join(&name));
        } else if primary(&tag).is_none() && !stem.starts_with(['.', '#']) {
            let unused = Diagnostic::warning("this file is not used, as its name is not a language tag");
            warnings.push(unused.hint(format!("rename it `{}.toml`", tags[0])).at(Location::file(&folder.join(&name))));
        }
    }
    let mut given = BTreeSet::new();
    for (tag, path) in &own {
        let text = sources.text(path).map_err(|error| error.or_at(|| Location::file(path)))?;
        given.extend(words.overlay(path, &text, tag, &mut warnings)?);
    }
    warnings.truncate(DIAGNOSTICS);
    if let Some(path) = own.values().next() {
        warnings.extend(numbers::check_signs(&mut words).map(|warning| warning.at(Location::file(path))));
        if shipped(tags[0]).is_none() {
            warnings.extend(missing(&given).map(|warning| warning.at(Location::file(path))));
        }
    }
    Ok((words, warnings))
}

/// The language that a tag starts with, if it is well formed.
fn primary(tag: &str) -> Option<&str> {
    tag.split('-').next().filter(|it| (2..=3).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_lowercase()))
}

/// Warns of the keys that the files of a language that is not shipped leave out.
fn missing(given: &BTreeSet<String>) -> Option<Diagnostic> {
    let keys = ENGLISH.phrases.keys().filter(|key| !given.contains(*key) && !key.starts_with("numbers."));
    let keys: Vec<&str> = keys.map(String::as_str).collect();
    let message = match keys.len() {
        0 => return None,
        1 => format!("`{}` is missing, and stays English", keys[0]),
        2..=MOST_NAMED => format!("{} are missing, and stay English", listed(keys)),
        count => {
            let first = listed(keys.into_iter().take(MOST_NAMED));
            format!("{count} keys are missing, and stay English; the first are {first}")
        }
    };
    Some(Diagnostic::warning(message).hint("copy them from warpbook's themes/default/languages/en.toml, and translate"))
}

/// Each key of a file, with its offset and its value, in the file's order.
fn entries<'a, 'i>(table: &'a DeTable<'i>) -> Vec<(String, usize, &'a DeValue<'i>)> {
    let mut entries = Vec::new();
    for (section, value) in table.iter() {
        let DeValue::Table(phrases) = value.get_ref() else {
            entries.push((section.get_ref().to_string(), section.span().start, value.get_ref()));
            continue;
        };
        for (name, value) in phrases.iter() {
            entries.push((format!("{}.{}", section.get_ref(), name.get_ref()), name.span().start, value.get_ref()));
        }
    }
    entries.sort_by_key(|entry| entry.1);
    entries
}

/// Reads a text, or a table of texts by plural category.
fn read_phrase(value: &DeValue, tag: &str) -> Result<Phrase, Diagnostic> {
    let text = |value: &DeValue| match value {
        DeValue::String(text) => Ok(text.to_string()),
        _ => Err(Diagnostic::warning("is not a text").hint("put it in quotes")),
    };
    let language = primary(tag).unwrap_or("en").to_owned();
    let DeValue::Table(forms) = value else { return Ok(Phrase { text: text(value)?, plurals: Vec::new(), language }) };
    let (mut other, mut plurals) = (None, Vec::new());
    for (category, form) in forms.iter() {
        let category = category.get_ref().to_string();
        if category == "other" {
            other = Some(text(form.get_ref())?);
        } else if PLURALS.contains(&category.as_str()) {
            plurals.push((category, text(form.get_ref())?));
        } else {
            let hint = format!("the plural forms are {}", listed(PLURALS.into_iter().chain(["other"])));
            return Err(Diagnostic::warning(format!("has the unknown form `{category}`")).hint(hint));
        }
    }
    let lacks_other = || Diagnostic::warning("has no form `other`").hint("add one, for the remaining counts");
    Ok(Phrase { text: other.ok_or_else(lacks_other)?, plurals, language })
}

/// Checks that a phrase has the placeholders of the English one, and no others.
fn check(phrase: Phrase, english: &Phrase) -> Result<Phrase, Diagnostic> {
    let wanted: Vec<&str> = pieces(&english.text).filter_map(|piece| piece.1).collect();
    let fault = |what: String| Diagnostic::warning(what).hint(format!("in English it is \"{}\"", english.text));
    if !phrase.plurals.is_empty() && english.plurals.is_empty() {
        return Err(fault("takes one text, with no plural forms".to_owned()));
    }
    for (text, is_general) in phrase.plurals.iter().map(|form| (&form.1, false)).chain([(&phrase.text, true)]) {
        if pieces(text).any(|(run, _)| run.contains(['{', '}'])) {
            return Err(fault("has a brace that is not part of a placeholder".to_owned()));
        }
        if text.contains(char::is_control) {
            return Err(fault("has a line break or another control character".to_owned()));
        }
        let used: Vec<&str> = pieces(text).filter_map(|piece| piece.1).collect();
        if let Some(name) = used.iter().find(|name| !wanted.contains(name)) {
            return Err(fault(format!("has the unknown placeholder `{{{name}}}`")));
        }
        // A form for one count may spell it out.
        if let Some(name) = wanted.iter().find(|name| !used.contains(name) && (is_general || **name != "count")) {
            return Err(fault(format!("lacks the placeholder `{{{name}}}`")));
        }
    }
    Ok(phrase)
}

impl Words {
    /// Takes up the sound phrases of a file, and warns of the others. Gives the keys that the file has.
    fn overlay(
        &mut self,
        path: &Path,
        text: &str,
        tag: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<String>, Diagnostic> {
        let table = parse_toml(path, text)?;
        let mut keys = Vec::new();
        for (key, at, value) in entries(table.get_ref()) {
            let known = ENGLISH.phrases.get(&key);
            match known.map(|english| read_phrase(value, tag).and_then(|phrase| check(phrase, english))) {
                Some(Ok(phrase)) => drop(self.phrases.insert(key.clone(), phrase)),
                _ if warnings.len() >= DIAGNOSTICS => {}
                Some(Err(fault)) => {
                    let message = format!("`{key}` {}, so it is not used", fault.message);
                    warnings.push(Diagnostic { message, ..fault }.at(Location::new(path, text, at)));
                }
                None => warnings.push(unknown(&key).at(Location::new(path, text, at))),
            }
            keys.push(key);
        }
        Ok(keys)
    }
}

fn unknown(key: &str) -> Diagnostic {
    let known = || ENGLISH.phrases.keys().map(String::as_str);
    let ending = format!(".{}", key.rsplit('.').next().unwrap_or_default());
    let namesakes: Vec<&str> = known().filter(|known| known.ends_with(&ending)).collect();
    let hint = match namesakes.is_empty() {
        true => "warpbook's themes/default/languages/en.toml lists the keys".to_owned(),
        false => format!("put it in its section: warpbook has {}", listed(namesakes)),
    };
    Diagnostic::warning(format!("unknown key `{key}`")).hint(hint).suggest(key, known())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_language_has_every_key_with_its_placeholders() {
        let files = warpbook_themes::DEFAULT.iter().filter_map(|file| file.0.strip_prefix(FOLDER));
        let tags: Vec<&str> = files.map(|name| name.trim_end_matches(".toml")).collect();
        assert_eq!(tags, ["de", "en", "es", "fr", "ja", "zh"]);
        for tag in tags {
            let (mut words, mut warnings) = (Words::default(), Vec::new());
            let keys = words.overlay(Path::new(tag), shipped(tag).unwrap(), tag, &mut warnings).unwrap();
            assert!(warnings.is_empty(), "{warnings:?}");
            assert_eq!(keys.len(), ENGLISH.phrases.len(), "{tag}");
            assert_eq!(numbers::check_signs(&mut words), None);
        }
    }
}
