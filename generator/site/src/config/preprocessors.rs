//! `[preprocessor.…]`: which programs mdBook would run, in what order, and the settings that it would hand them.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::Config;
use super::section::Section;
use crate::diagnostic::{Diagnostic, Location, listed};

/// Preprocessors whose work warpbook does itself.
const BUILT_IN: [&str; 3] = ["index", "katex", "links"];

/// What is done to the chapters before they are parsed. It is empty unless the command line allows programs.
#[derive(Debug, Default, PartialEq)]
pub struct Preprocessing {
    pub steps: Vec<Step>,
    /// `book.toml`, as the programs get it.
    pub settings: Value,
}

impl Preprocessing {
    /// The theme's styles for what preprocessors write, if any run.
    pub fn stylesheet(&self) -> Option<&'static str> {
        (!self.steps.is_empty()).then_some("preprocessors.css")
    }
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// mdBook's `links`.
    Includes,
    Program(Preprocessor),
}

#[derive(Debug, PartialEq)]
pub struct Preprocessor {
    pub name: String,
    pub command: String,
    /// The outputs that it is for; none if the program is to be asked.
    pub renderers: Option<Vec<String>>,
    /// The book builds without it if it is not installed.
    pub is_optional: bool,
    pub location: Location,
}

/// Warns of each preprocessor that is not built in.
pub(super) fn decline(section: &Section) {
    for name in section.keys().into_iter().filter(|name| !BUILT_IN.contains(name)) {
        let warning = Diagnostic::warning(format!("the preprocessor `{name}` is not run"));
        let hint =
            "pass --run-preprocessors if you trust this book; without it, what it would change is shown as written";
        section.report(name, warning.hint(hint));
    }
}

/// Reads the table of preprocessors. `toml` is the whole of `book.toml`.
pub(super) fn read(section: &mut Section, config: &Config, toml: &str) -> Preprocessing {
    let mut waiting: BTreeSet<String> =
        section.keys().into_iter().chain(["index", "links"]).map(String::from).collect();
    let (mut programs, mut pairs) = (Vec::new(), Vec::new());
    for name in section.keys() {
        let (location, mut own) = (section.locate(name), section.section(name));
        pairs.extend(own.strings("before").into_iter().map(|later| (name.to_owned(), later)));
        pairs.extend(own.strings("after").into_iter().map(|earlier| (earlier, name.to_owned())));
        programs.extend((!BUILT_IN.contains(&name)).then(|| Preprocessor {
            name: name.to_owned(),
            command: own.string("command").unwrap_or_else(|| format!("mdbook-{name}")),
            renderers: own.has("renderers").then(|| own.strings("renderers")),
            is_optional: own.flag("optional").unwrap_or(false),
            location,
        }));
    }
    if programs.is_empty() {
        return Preprocessing::default();
    }

    // As in mdBook, all those that wait for no other go next, in the order of their names.
    let mut steps = Vec::new();
    while let Some(first) = waiting.first() {
        let is_ready =
            |name: &&String| !pairs.iter().any(|(earlier, later)| later == *name && waiting.contains(earlier));
        let ready: Vec<String> = waiting.iter().filter(is_ready).cloned().collect();
        if ready.is_empty() {
            let names = listed(waiting.iter().map(String::as_str));
            let cycle = Diagnostic::error(format!("the preprocessors {names} cannot be put in order"));
            section.report(first, cycle.hint("their `before` and `after` form a cycle; remove one"));
            return Preprocessing::default();
        }
        for name in ready {
            steps.extend((name == "links").then_some(Step::Includes));
            steps.extend(programs.extract_if(.., |program| program.name == name).map(Step::Program));
            waiting.remove(&name);
        }
    }
    Preprocessing { steps, settings: settings(config, toml) }
}

/// The settings that mdBook knows, as its libraries refuse any others.
fn settings(config: &Config, toml: &str) -> Value {
    let written: Map<String, Value> = toml::from_str(toml).unwrap_or_default();
    let is_passed = |(key, _): &(String, Value)| ["output", "preprocessor", "rust"].contains(&key.as_str());
    let mut settings: Map<String, Value> = written.into_iter().filter(is_passed).collect();
    let Config { title, authors, description, src, language, build_dir, extra_watch_dirs, .. } = config;
    let direction = if config.right_to_left { "rtl" } else { "ltr" };
    let book = json!({
        "title": title, "authors": authors, "description": description, "src": src, "language": language,
        "text-direction": direction,
    });
    settings.insert("book".into(), book);
    settings.insert("build".into(), json!({ "build-dir": build_dir, "extra-watch-dirs": extra_watch_dirs }));
    settings.into()
}
