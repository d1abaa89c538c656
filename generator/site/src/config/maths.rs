//! The settings for maths: our own `[maths]`, and those of mdbook-katex under `[preprocessor.katex]`.

use std::path::Path;

use super::section::Section;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::limits::DIAGNOSTICS;
use crate::maths::Macros;
use crate::sources::{Sources, normalise};
use crate::text::Text;

/// A book's settings for maths.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Maths {
    /// What every chapter may use.
    pub macros: Macros,
    /// The book was written for mdbook-katex, in which every pair of dollars holds a formula.
    pub is_katex: bool,
    /// The book has a `[maths]` table, so `\(` and `\[` are LaTeX's delimiters rather than Markdown's escapes.
    pub is_declared: bool,
    /// More ways to mark a formula, those of displayed ones first.
    pub delimiters: Vec<Delimiters>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Delimiters {
    pub opening: String,
    pub closing: String,
    pub is_display: bool,
}

/// Reads the settings, and the files of macros that they name.
pub(super) fn read(top: &mut Section, root: &Path, sources: &Sources) -> Maths {
    let mut maths = Maths::default();
    // A fault in these tables' own shape is reported where the other preprocessors are read.
    if let Some(mut katex) = top.find(&["preprocessor", "katex"]) {
        maths.is_katex = true;
        for (key, is_display) in [("block-delimiter", true), ("inline-delimiter", false)] {
            let mut pair = katex.section(key);
            if let (Some(opening), Some(closing)) = (pair.string("left"), pair.string("right"))
                && !["", "$", "$$"].contains(&opening.as_str())
                && !closing.is_empty()
            {
                maths.delimiters.push(Delimiters { opening, closing, is_display });
            }
        }
        // mdbook-katex passes over the lines that it cannot use.
        read_file(&mut maths.macros, (&mut katex, "macros"), root, sources, Some(Severity::Warning));
    }
    maths.is_declared = top.find(&["maths"]).is_some();
    let mut own = top.section("maths");
    read_file(&mut maths.macros, (&mut own, "macro-file"), root, sources, None);
    let mut macros = own.section("macros");
    for name in macros.keys() {
        let Some(body) = macros.string(name) else { continue };
        // In double quotes, `\frac` starts with a form feed and `\nabla` with a line break.
        if body.split(char::is_control).skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_lowercase())) {
            let escaped = Diagnostic::error(format!("TOML has read a backslash in `{name}` as an escape"));
            macros.report(name, escaped.hint("put the definition in single quotes"));
        } else if let Err(problem) = maths.macros.define(name, &Text::new(body, 0)) {
            macros.report(name, problem.diagnostic);
        }
    }
    own.finish(&[]);
    maths
}

/// Adds the macros of the file that `key` names, if it is set. `severity` replaces that of the file's faults.
fn read_file<'a>(
    macros: &mut Macros,
    (section, key): (&mut Section<'a>, &'a str),
    root: &Path,
    sources: &Sources,
    severity: Option<Severity>,
) {
    let Some(path) = section.string(key).map(|file| normalise(&root.join(file.replace('\\', "/")))) else { return };
    let faults = match sources.text(&path) {
        Ok(text) => {
            let problems = macros.read_file(&Text::new(&text, 0)).into_iter().take(DIAGNOSTICS);
            problems.map(|problem| problem.diagnostic.at(Location::new(&path, &text, problem.at))).collect()
        }
        Err(unread) => vec![unread],
    };
    for fault in faults {
        section.report(key, Diagnostic { severity: severity.unwrap_or(fault.severity), ..fault });
    }
}
