//! The book's names and terms, and the roles that use them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, OnceLock};

use super::Filler;
use super::references::{self, Targets};
use crate::diagnostic::{Diagnostic, neighbours};
use crate::draft::{Draft, Label, Term, term_key};
use crate::figure;
use crate::html::{escape, push_escaped};
use crate::markdown::error_mark;
use crate::page::PageKind;
use crate::text::Pos;

/// How much of a definition is shown beside its term.
const DEFINITION_BYTES: usize = 600;

/// How many searches for the nearest name a book's chapters share between them.
const SUGGESTIONS: usize = 3_000;

/// Each with the chapter that defines it.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub labels: BTreeMap<&'a str, (usize, &'a Label)>,
    pub targets: Targets<'a>,
    terms: BTreeMap<&'a str, (usize, &'a Term)>,
    /// Each term's definition as a link shows it, made when it is first needed.
    definitions: BTreeMap<&'a str, OnceLock<String>>,
}

impl<'a> Names<'a> {
    pub fn gather(drafts: &'a [Arc<Draft>]) -> (Self, Vec<Diagnostic>) {
        let (mut names, mut diagnostics) = (Self::default(), Vec::new());
        for (chapter, draft) in drafts.iter().enumerate() {
            // Finding a place takes time, so only those that will be shown are found.
            let mut repeats = Vec::new();
            for label in &draft.labels {
                if let Some((other, first)) = first_use(&mut names.labels, &label.name, (chapter, label)) {
                    repeats.push((
                        Diagnostic::error(format!("the name `{}` is used twice", label.name)),
                        label.at,
                        other,
                        first.at,
                    ));
                }
            }
            for term in &draft.terms {
                if let Some((other, first)) = first_use(&mut names.terms, &term.key, (chapter, term)) {
                    repeats.push((
                        Diagnostic::warning(format!("the term `{}` is defined twice", term.key)),
                        term.at,
                        other,
                        first.at,
                    ));
                }
            }
            diagnostics.extend(repeats.into_iter().take(crate::limits::DIAGNOSTICS).map(
                |(repeat, at, other, first)| {
                    repeat
                        .at(draft.map.locate(at))
                        .hint(format!("change this one, or the first, at {}", drafts[other].map.locate(first)))
                },
            ));
        }
        names.targets = references::gather(drafts, &mut diagnostics);
        names.definitions = names.terms.keys().map(|&key| (key, OnceLock::new())).collect();
        (names, diagnostics)
    }
}

/// Cuts a long definition short at a word's end.
fn shorten(definition: String) -> String {
    if definition.len() <= DEFINITION_BYTES {
        return definition;
    }
    let start = &definition[..definition.floor_char_boundary(DEFINITION_BYTES)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}

/// Adds `value` under `key`, or gives the value that is already there.
fn first_use<'a, T: Copy>(map: &mut BTreeMap<&'a str, T>, key: &'a str, value: T) -> Option<T> {
    match map.entry(key) {
        Entry::Occupied(first) => return Some(*first.get()),
        Entry::Vacant(free) => free.insert(value),
    };
    None
}

impl Filler<'_> {
    /// Whether a problem found now could still be shown, and so is worth a search for the nearest name.
    pub(super) fn has_room(&self) -> bool {
        let share = (SUGGESTIONS / self.resolver.drafts.len()).clamp(2, crate::limits::DIAGNOSTICS);
        self.kind != PageKind::Print && self.problems.len() <= share
    }

    pub(super) fn term(&self, term: &str, words: &str, in_link: bool, out: &mut String) -> Result<(), Diagnostic> {
        let (terms, key) = (&self.resolver.names.terms, term_key(term));
        let singular = |ending| terms.get(key.strip_suffix(ending)?);
        let &(chapter, entry) =
            terms.get(key.as_str()).or_else(|| singular("s")).or_else(|| singular("es")).ok_or_else(|| {
                Diagnostic::warning(format!("no glossary defines `{term}`"))
                    .hint("add it to a `{glossary}`, or write ``{term}`words <term>` ``")
                    .suggest(&key, neighbours(terms, &key).filter(|_| self.has_room()))
            })?;
        if in_link || self.is_plain {
            push_escaped(out, words);
            return Ok(());
        }
        let href = self.href(chapter, self.resolver.drafts[chapter].anchors.id(entry.anchor));
        let definition = self.resolver.names.definitions[entry.key.as_str()]
            .get_or_init(|| escape(&shorten(self.plain(chapter, &entry.definition))));
        out.push_str(&format!(
            "<a class=\"term\" href=\"{href}\" data-definition=\"{definition}\">{}</a>",
            escape(words)
        ));
        Ok(())
    }

    pub(super) fn value(&mut self, source: &str, is_live: bool, at: Pos, out: &mut String) {
        let (labels, tables) = (&self.resolver.names.labels, &self.draft().tables);
        let is_here = |name: &str| labels.get(name).is_some_and(|&(chapter, _)| chapter == self.chapter);
        let follows = |name: &str| is_live && self.kind != PageKind::Print && is_here(name);
        let uses_broken = Cell::new(false);
        let widget = |name: &str| {
            let (_, label) = labels.get(name)?;
            uses_broken.set(uses_broken.get() || label.is_broken);
            label.widget.as_ref()
        };
        match figure::value_html(source, &self.resolver.book.config.words, &follows, &widget, &|name| {
            tables.get(name).map(Arc::as_ref)
        }) {
            Ok(html) => out.push_str(&html),
            Err(error) => {
                out.push_str(&error_mark(&self.resolver.book.config.words, "span", source));
                let owner = source.get(error.offset..).and_then(|rest| rest.split_once('.')).map(|(owner, _)| owner);
                let mut fault = Diagnostic::error(error.message);
                if let Some(owner) = owner.filter(|owner| !labels.contains_key(owner) && self.has_room()) {
                    fault = fault.suggest(owner, neighbours(labels, owner));
                }
                self.problems.extend((!uses_broken.get()).then(|| fault.near(at + error.offset)));
            }
        }
    }
}
