//! What a theme puts in a site's `assets/` folder, and which of it a page links to.

use super::files::File;
use crate::book::Book;
use crate::language::Words;
use crate::page::Needs;
use crate::site::Content;

pub(super) const FIGURES_BUNDLE: &str = "assets/figures.wasm.js";

/// The names of the theme's stylesheets and scripts that only some pages load.
pub(super) fn on_demand(needs: &Needs) -> impl Iterator<Item = &'static str> {
    let flagged = [("maths.css", needs.maths), ("figures.css", needs.figures)];
    flagged.into_iter().filter_map(|(name, needed)| needed.then_some(name)).chain(needs.assets.iter().copied())
}

/// Folders whose files are not published one by one.
const SOURCE_FOLDERS: [&str; 6] = ["templates/", "styles/", "scripts/", "figures/", "lab/", "search/"];

/// The files in `assets/` of a site whose pages together need `needs`.
pub(super) fn all(files: &[File], needs: &Needs, book: &Book) -> Vec<(String, Content)> {
    let words = &book.config.words;
    // The files whose names start with `start` and end with `end`, as one.
    let join = |start: &str, end: &str| -> String {
        let chosen = files.iter().filter(|file| file.name.starts_with(start) && file.name.ends_with(end));
        chosen.map(|file| code(file, words)).collect()
    };
    let mut made = vec![
        ("warpbook.css", join("styles/", ".css")),
        ("warpbook.js", format!("\"use strict\";\n{}", join("scripts/", ".js"))),
        ("progress-file.js", format!("var warpbookCourse = {};\n{}", course(book), join("progress-file.js", ""))),
    ];
    if book.config.search {
        // Arriving from a result loads this script, and opening the dialog loads it again. It runs only once.
        let code = join("search/", ".js") + &join("search.js", "");
        made.push(("search.js", format!("window.warpbookSearch ?? (() => {{\n{code}}})();\n")));
    }
    if needs.maths {
        let rule = |style| format!("math [data-style=\"{style}\"][data-style] {{ {style} }}\n");
        made.push(("maths.css", join("maths.css", "") + &needs.maths_styles.iter().map(rule).collect::<String>()));
    }
    if needs.figures {
        made.push(("figures.css", compact(warpbook_figures::SHAPES_CSS) + &join("figures.css", "")));
    }
    if needs.live_figures {
        // The braces keep the parts' names out of the page's globals.
        made.push(("figures.js", format!("\"use strict\";\n{{\n{}}}\n", join("figures/", ".js"))));
    }
    if needs.assets.contains("lab.js") {
        // `lab.js` fetches these when a lab nears the screen.
        let bench = join("figures/numbers.js", "") + &join("lab/", ".js");
        made.push(("lab-bench.js", format!("\"use strict\";\n{{\n{bench}}}\n")));
        made.push(("lab-bench.css", join("lab/", ".css")));
        made.push(("lab.wasm.js", warpbook_web::LAB_BUNDLE.into()));
    }
    let mut assets: Vec<_> = made.into_iter().map(|(name, text)| (format!("assets/{name}"), text.into())).collect();
    if needs.live_figures {
        assets.push((FIGURES_BUNDLE.into(), warpbook_web::FIGURES_BUNDLE.as_bytes().into()));
    }
    for file in files.iter().filter(|file| is_published(file, needs, book.config.search)) {
        let content = if is_code(&file.name) { code(file, words).into() } else { Content::Bytes(file.bytes.clone()) };
        assets.push((format!("assets/{}", file.name), content));
    }
    assets
}

/// The pages that count towards a reader's progress: those on the course map, or if it would be empty, all.
fn course(book: &Book) -> serde_json::Value {
    let mapped = book.outline.iter().filter_map(|entry| Some(book.chapters[entry.on_course()?.2].path.as_str()));
    let mapped: Vec<_> = mapped.collect();
    if mapped.is_empty() { book.chapters.iter().map(|chapter| chapter.path.as_str()).collect() } else { mapped.into() }
}

/// Whether `file` becomes an asset of its own.
fn is_published(file: &File, needs: &Needs, search: bool) -> bool {
    match file.name.as_str() {
        name if SOURCE_FOLDERS.iter().any(|folder| name.starts_with(folder)) => false,
        "figures.css" | "maths.css" | "search.js" | "progress-file.js" => false,
        "fonts/maths.woff2" | "fonts/maths-more.woff2" | "fonts/LICENSE-STIX-Two-Math.txt" => needs.maths,
        "search.css" => search,
        name => file.origin.is_some() || !is_code(name) || needs.assets.contains(name),
    }
}

pub(super) fn is_code(name: &str) -> bool {
    name.ends_with(".css") || name.ends_with(".js")
}

/// A stylesheet or script as it is published.
fn code(file: &File, words: &Words) -> String {
    let code = match file.origin {
        Some(_) => format!("{}\n", file.text()),
        None if file.name.ends_with(".css") => {
            compact(&file.text()).replace(";\n}", "}").replace("{\n", "{").replace(";\n", ";")
        }
        None => compact(&file.text()),
    };
    words.in_code(&file.name, &code)
}

/// Drops indentation, comments that start a line, and type casts. That is safe only for the default theme's own
/// code, in which no string spans lines.
fn compact(code: &str) -> String {
    let mut compacted = String::with_capacity(code.len());
    let mut in_comment = false;
    for mut line in code.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            let after = line.split_once("*/");
            in_comment = after.is_none();
            line = after.map_or("", |(_, after)| after.trim_start());
        }
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        while let Some((before, cast)) = line.split_once("/** @type ")
            && let Some((_, after)) = cast.split_once("*/ ")
        {
            compacted.push_str(before);
            line = after;
        }
        compacted.extend([line, "\n"]);
    }
    compacted
}

#[cfg(test)]
mod tests {
    #[test]
    fn compacting_keeps_only_code() {
        let code =
            "// Why.\n/** One\n * two. */\n  const a = /** @type {B} */ (c);\n\n  /** @type {D} */ (e).f(\"//\");\n";
        assert_eq!(super::compact(code), "const a = (c);\n(e).f(\"//\");\n");
    }
}
