//! Runs mdBook's preprocessors. Nothing here is reached unless the command line asks for it.
//!
//! Includes are expanded for the programs that come after mdBook's `links`. A chapter that none of those changes is
//! parsed from its text before that step, so that its diagnostics still lead to the included files.

mod outline;
mod protocol;

use std::collections::HashMap;
use std::path::PathBuf;

use warpbook_site::book::Book;
use warpbook_site::config::Step;
use warpbook_site::diagnostic::{Diagnostic, Location};
use warpbook_site::include;
use warpbook_site::sources::{Inputs, Sources, normalise};

/// A chapter that the preprocessors changed or made.
#[derive(PartialEq)]
pub(crate) struct Rewritten {
    /// What is parsed in the place of its file.
    pub text: String,
    /// What the file holds.
    original: String,
}

/// Each rewritten chapter, by the path of its file.
pub(crate) type Rewrites = HashMap<PathBuf, Rewritten>;

/// A chapter before and after its includes were expanded.
struct Expansion {
    before: String,
    after: String,
    /// What expanding took out of the text, written so that it is found again.
    heading: String,
    diagnostics: Vec<Diagnostic>,
}

/// Runs the book's preprocessors in their order. They may change its outline too.
pub(crate) fn run(
    book: &mut Book,
    sources: &Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Rewrites, Diagnostic> {
    let src = book.src();
    let file = |source: &str| normalise(&src.join(source));
    // A file that cannot be read is reported when its chapter is parsed.
    let read = |source: &str| sources.text(&file(source)).unwrap_or_default();
    let originals: Vec<String> = book.chapters.iter().map(|chapter| read(&chapter.source)).collect();
    let mut items = outline::items(book, &originals);
    let files = book.chapters.iter().map(|chapter| file(&chapter.source));
    let mut originals: HashMap<PathBuf, String> = files.zip(originals).collect();

    let (mut expansions, steps) = (HashMap::new(), &book.config.preprocessing.steps);
    for step in steps {
        match step {
            Step::Program(program) => {
                let settings = &book.config.preprocessing.settings;
                items = protocol::run(program, &book.root, settings, &items, diagnostics)?.unwrap_or(items);
            }
            Step::Includes => outline::for_each_page(&mut items, &mut |chapter| {
                let path = file(&outline::source(chapter));
                let expansion = expand(&path, std::mem::take(&mut chapter.content), sources);
                chapter.content.clone_from(&expansion.after);
                expansions.insert(path, expansion);
            }),
        }
    }

    let texts = outline::adopt(book, items)?;
    let mut rewrites = Rewrites::new();
    for (chapter, text) in book.chapters.iter().zip(texts) {
        let path = file(&chapter.source);
        let text = match expansions.remove(&path) {
            Some(expansion) if expansion.after == text => expansion.before,
            Some(expansion) => {
                diagnostics.extend(expansion.diagnostics);
                expansion.heading + &include::escape(&text)
            }
            None => text,
        };
        let original = originals.remove(&path);
        if original.as_ref() != Some(&text) {
            // The parser takes neither of these from a file.
            let text = text.replace("\r\n", "\n").replace('\0', "\u{fffd}");
            rewrites.insert(path, Rewritten { text, original: original.unwrap_or_default() });
        }
    }
    Ok(rewrites)
}

fn expand(path: &std::path::Path, before: String, sources: &Sources) -> Expansion {
    let expanded = include::expand(path, &before, sources, &mut Inputs::default());
    let description = expanded.description.map(|text| format!("---\ndescription: \"{text}\"\n---\n"));
    let title = expanded.title.map(|title| format!("{{{{#title {title}}}}}"));
    let heading = description.into_iter().chain(title).collect();
    Expansion { before, after: expanded.text, heading, diagnostics: expanded.map.trace(expanded.problems) }
}

/// Moves a diagnostic about a rewritten chapter to the same line of the chapter's file, if that has it.
pub(crate) fn relocate(rewrites: &Rewrites, diagnostic: &mut Diagnostic) {
    let Some(location) = diagnostic.location.as_deref_mut().filter(|location| location.line > 0) else { return };
    let Some(Rewritten { text, original }) = rewrites.get(&location.path) else { return };
    let Some(line) = text.lines().nth(location.line - 1) else { return };
    let repeats = text.lines().take(location.line - 1).filter(|earlier| *earlier == line).count();
    match (1..).zip(original.lines()).filter(|&(_, written)| written == line).nth(repeats) {
        Some((number, _)) => location.line = number,
        None => {
            *location = Location::file(&location.path);
            let line: String = line.trim().chars().take(80).collect();
            diagnostic.message += &format!(", in text that a preprocessor changed or included: `{line}`");
        }
    }
}
