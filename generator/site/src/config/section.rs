//! Typed access to a table of `book.toml`, which reports wrong types and unknown keys at their places.

use std::cell::RefCell;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Location};

/// `book.toml`, and what is wrong with it so far.
pub(super) struct File<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub diagnostics: RefCell<Vec<Diagnostic>>,
    /// The offset of each line break, so that a file of many keys is not read again for each.
    breaks: Vec<usize>,
}

impl<'a> File<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self {
            path,
            text,
            diagnostics: RefCell::default(),
            breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        }
    }

    fn locate(&self, offset: usize) -> Location {
        let above = self.breaks.partition_point(|&at| at < offset);
        let start = self.breaks[..above].last().map_or(0, |at| at + 1);
        let mut location = Location::new(self.path, &self.text[start..], offset - start);
        location.line += above;
        location
    }
}

/// One table. It may be absent, and then has no keys.
pub(super) struct Section<'a> {
    file: &'a File<'a>,
    /// Such as `output.html`; empty for the top level.
    name: String,
    table: Option<&'a DeTable<'a>>,
    /// The keys that were asked for.
    known: Vec<&'a str>,
}

impl<'a> Section<'a> {
    pub fn root(file: &'a File<'a>, table: &'a DeTable<'a>) -> Self {
        Self { file, name: String::new(), table: Some(table), known: Vec::new() }
    }

    fn full_name(&self, key: &str) -> String {
        if self.name.is_empty() { key.to_owned() } else { format!("{}.{key}", self.name) }
    }

    /// The keys, in the order of the file.
    pub fn keys(&self) -> Vec<&'a str> {
        let mut keys: Vec<_> = self.table.iter().flat_map(|table| table.keys()).collect();
        keys.sort_by_key(|key| key.span().start);
        keys.into_iter().map(|key| key.get_ref().as_ref()).collect()
    }

    /// Where a key is written.
    pub fn locate(&self, key: &str) -> Location {
        let key = self.table.and_then(|table| table.get_key_value(key));
        self.file.locate(key.map_or(0, |(key, _)| key.span().start))
    }

    /// Reports a problem with a key.
    pub fn report(&self, key: &str, diagnostic: Diagnostic) {
        self.file.diagnostics.borrow_mut().push(diagnostic.or_at(|| self.locate(key)));
    }

    /// Whether the key is there, whatever its value. From now on it is not unknown.
    pub fn has(&mut self, key: &'a str) -> bool {
        self.value(key).is_some()
    }

    fn value(&mut self, key: &'a str) -> Option<&'a DeValue<'a>> {
        self.known.push(key);
        self.table?.get(key).map(Spanned::get_ref)
    }

    fn typed<T>(&mut self, key: &'a str, kind: &str, read: impl FnOnce(&'a DeValue<'a>) -> Option<T>) -> Option<T> {
        let typed = read(self.value(key)?);
        if typed.is_none() {
            self.report(key, Diagnostic::error(format!("`{}` must be {kind}", self.full_name(key))));
        }
        typed
    }

    pub fn string(&mut self, key: &'a str) -> Option<String> {
        self.typed(key, "a string in quotes", |value| value.as_str().map(str::to_owned))
    }

    pub fn flag(&mut self, key: &'a str) -> Option<bool> {
        self.typed(key, "`true` or `false`", DeValue::as_bool)
    }

    /// A list of strings. A single string is a list of one.
    pub fn strings(&mut self, key: &'a str) -> Vec<String> {
        let read = |value: &DeValue| match value {
            DeValue::String(one) => Some(vec![one.to_string()]),
            _ => value.as_array()?.iter().map(|item| item.get_ref().as_str().map(str::to_owned)).collect(),
        };
        self.typed(key, "a list of strings, such as `[\"a\", \"b\"]`", read).unwrap_or_default()
    }

    pub fn section(&mut self, key: &'a str) -> Self {
        let table = self.typed(key, "a table", DeValue::as_table);
        Self { file: self.file, name: self.full_name(key), table, known: Vec::new() }
    }

    /// The table that `keys` lead to, if there is one. Nothing is reported, and no key becomes known.
    pub fn find(&self, keys: &[&str]) -> Option<Self> {
        let table = keys.iter().try_fold(self.table?, |table, &key| table.get(key)?.get_ref().as_table())?;
        Some(Self { file: self.file, name: self.full_name(&keys.join(".")), table: Some(table), known: Vec::new() })
    }

    /// Warns of each key that was not asked for and is not one of `ignored`.
    pub fn finish(self, ignored: &[&str]) {
        for key in self.keys().into_iter().filter(|key| !self.known.contains(key) && !ignored.contains(key)) {
            let unknown = Diagnostic::warning(format!("`{}` is not a setting, and has no effect", self.full_name(key)));
            let unknown =
                unknown.hint(format!("the settings here are {}", crate::diagnostic::listed(self.known.clone())));
            self.report(key, unknown.suggest(key, self.known.iter().chain(ignored).copied()));
        }
    }
}
