//! Reads the book's BibTeX file, and sets each work that is cited. No other entry can stop a build.

mod bibtex;
mod latex;
mod people;
mod symbols;
mod work;

use std::collections::{BTreeMap, HashMap, HashSet};

use self::bibtex::{Database, Entry};
pub(super) use self::work::Work;
use crate::book::Book;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Location, Problem, Severity};
use crate::limits::{BIBTEX_DEPTH, DIAGNOSTICS};
use crate::page::Needs;
use crate::sources::{Sources, normalise};

/// The works that a book can cite.
#[derive(Default)]
pub(crate) struct Bibliography {
    /// Every key in the file, with its work if that is cited and could be read.
    pub(super) works: BTreeMap<String, Option<Work>>,
    /// The file could not be read, so no key can be called wrong.
    pub(super) is_broken: bool,
}

impl Bibliography {
    /// `cited` are the keys that the book cites.
    pub fn load(book: &Book, cited: &HashSet<&str>, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Some((name, location)) = &book.config.bibliography else { return Self::default() };
        let (beside, in_src) = (normalise(&book.root.join(name)), normalise(&book.src().join(name)));
        let path = if !beside.exists() && in_src.exists() { in_src } else { beside };
        let text = match sources.text(&path) {
            Ok(text) => text,
            Err(diagnostic) => {
                diagnostics.push(diagnostic.or_at(|| location.clone()));
                return Self { is_broken: true, ..Self::default() };
            }
        };
        let mut problems = Vec::new();
        let mut works = read(&Database::parse(&text), cited, &book.config, &mut problems);
        add_letters(works.values_mut().flatten().collect());
        problems.sort_by_key(|problem| (!problem.diagnostic.is_error(), problem.at));
        let locate = |Problem { at, diagnostic }| diagnostic.at(Location::new(&path, &text, at));
        diagnostics.extend(problems.into_iter().take(DIAGNOSTICS).map(locate));
        Self { works, is_broken: false }
    }

    /// The work that `key` names, if the book cites it.
    pub(super) fn work(&self, key: &str) -> Option<&Work> {
        self.works.get(key)?.as_ref()
    }

    /// What the works need between them.
    pub fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        self.works.values().flatten().for_each(|work| needs.add(&work.needs));
        needs
    }
}

fn read(
    database: &Database,
    cited: &HashSet<&str>,
    config: &Config,
    problems: &mut Vec<Problem>,
) -> BTreeMap<String, Option<Work>> {
    // A `crossref` is found in any letter case.
    let parents = database.entries.iter().rev().map(|entry| (entry.key.to_lowercase(), entry)).collect();
    let (mut works, mut firsts) = (BTreeMap::new(), HashMap::new());
    for entry in &database.entries {
        let first = *firsts.entry(entry.key).or_insert(entry);
        let is_wanted = cited.contains(entry.key) && first.at == entry.at;
        let mut work = None;
        if let Some(mut fault) = entry.fault.clone() {
            fault.diagnostic.severity = if is_wanted { Severity::Error } else { Severity::Warning };
            problems.push(fault);
        } else if is_wanted {
            let lineage = lineage(database, entry, &parents, problems);
            work = Some(Work::new(database, &lineage, config, problems));
        } else if cited.contains(entry.key) && !first.is_like(entry) {
            let twice = Diagnostic::warning(format!("another work has the key `{}`, and is the one cited", entry.key));
            problems.push(twice.hint("give this one a key of its own").near(entry.at));
        }
        works.entry(entry.key.to_owned()).or_insert(work);
    }
    works
}

/// An entry, and then those that it inherits from, nearest first.
fn lineage<'a>(
    database: &Database,
    entry: &'a Entry<'a>,
    parents: &HashMap<String, &'a Entry<'a>>,
    problems: &mut Vec<Problem>,
) -> Vec<&'a Entry<'a>> {
    let (mut lineage, mut done) = (vec![entry], 0);
    while let Some(&heir) = lineage.get(done) {
        done += 1;
        for field in ["xdata", "crossref"].into_iter().filter_map(|name| heir.field(name)) {
            let keys = database.expand(field).map_err(|problem| problems.push(problem)).unwrap_or_default();
            for key in keys.split(',').map(latex::address).filter(|key| !key.is_empty()) {
                if lineage.len() > BIBTEX_DEPTH {
                    problems.push(bibtex::too_large().near(field.at));
                    return vec![entry];
                }
                let missing = || {
                    let missing = Diagnostic::warning(format!("there is no entry `{key}` to take fields from"));
                    missing.hint("add it, or remove this field").near(field.at)
                };
                match parents.get(&key.to_lowercase()) {
                    Some(parent) => lineage.push(parent),
                    None => problems.push(missing()),
                }
            }
        }
    }
    lineage
}

/// Gives `a`, `b`… to works that the text would call by the same name and year.
fn add_letters(mut works: Vec<&mut Work>) {
    works.sort_by_cached_key(|work| (work.name.clone(), work.date(), work.order.clone()));
    for alike in works.chunk_by_mut(|a, b| a.name == b.name && a.date() == b.date()).filter(|alike| alike.len() > 1) {
        for (index, work) in alike.iter_mut().enumerate() {
            work.letter = char::from(b'a' + (index % 26) as u8).to_string().repeat(index / 26 + 1);
        }
    }
}
