//! What a theme puts in a site's `assets/` folder, and which of it a page links to.

use super::files::File;
use crate::book::Book;
use crate::language::Words;
use crate::page::Needs;
use crate::site::Content;

const WHOLE_FIGURES: &str = "assets/figures.wasm.js";

/// The first WebAssembly that a page with live figures fetches. A book's own scripts for them may load it whole.
pub(super) fn figures_bundle(files: &[File]) -> &'static str {
    let is_own = |file: &File| file.needs_released("figures/") || (file.origin.is_some() && file.name == "figures.js");
    if files.iter().any(is_own) { WHOLE_FIGURES } else { "assets/figures-core.wasm.js" }
}

/// The names of the theme's stylesheets and scripts that only some pages load.
pub(super) fn on_demand(needs: &Needs) -> impl Iterator<Item = &'static str> {
    let flagged = [("maths.css", needs.maths), ("figures.css", needs.figures)];
    flagged.into_iter().filter_map(|(name, needed)| needed.then_some(name)).chain(needs.assets.iter().copied())
}

/// How the names start and end of the files that are not published one by one.
const SOURCES: [(&str, &str); 6] = [
    ("templates/", ""),
    ("styles/", ".css"),
    ("scripts/", ".js"),
    ("figures/", ".js"),
    ("lab/", ".js"),
    ("lab/", ".css"),
];

/// The files in `assets/` of a site whose pages together need `needs`.
pub(super) fn all(files: &[File], needs: &Needs, book: &Book) -> Vec<(String, Content)> {
    let words = &book.config.words;
    let named = |start: &'static str, end: &'static str| {
        files.iter().filter(move |file| match end {
            "" => file.name == start,
            _ => file.name.starts_with(start) && file.name.ends_with(end),
        })
    };
    // The files whose names start with `start` and end with `end`, as one. With no `end`, `start` is a whole name.
    let join = |start, end| -> String { named(start, end).map(|file| code(file, words)).collect() };
    // The braces keep the parts' names out of the page's globals.
    let strict = |code: String| format!("\"use strict\";\n{{\n{code}}}\n");
    let has_released = |folder| files.iter().any(|file| file.needs_released(folder));
    let mut made = vec![
        ("warpbook.css", join("styles/", ".css")),
        ("warpbook.js", format!("\"use strict\";\n{}", join("scripts/", ".js"))),
        ("progress-file.js", format!("var warpbookCourse = {};\n{}", course(book), join("progress-file.js", ""))),
    ];
    if book.config.search {
        // Arriving from a result loads this script, and opening the dialog loads it again. It runs only once.
        made.push(("search.js", format!("window.warpbookSearch ?? (() => {{\n{}}})();\n", join("search.js", ""))));
    }
    if needs.maths {
        let rule = |style| format!("math [data-style=\"{style}\"][data-style] {{ {style} }}\n");
        made.push(("maths.css", join("maths.css", "") + &needs.maths_styles.iter().map(rule).collect::<String>()));
    }
    if needs.figures {
        made.push(("figures.css", join("figures-shapes.css", "") + &join("figures.css", "")));
    }
    if needs.live_figures {
        made.push((
            "figures.js",
            strict(if has_released("figures/") { join("figures/", ".js") } else { join("figures.js", "") }),
        ));
    }
    if needs.assets.contains("lab.js") {
        // `lab.js` fetches these when a lab nears the screen.
        let (script, style) = if has_released("lab/") {
            (join("lab/", ".js"), join("lab/", ".css"))
        } else {
            let added = named("lab/", ".css").filter(|file| file.origin.is_some()).map(|file| code(file, words));
            (join("lab-bench.js", ""), join("lab-bench.css", "") + &added.collect::<String>())
        };
        made.push(("lab-bench.js", strict(script)));
        made.push(("lab-bench.css", style));
        // A book's own scripts may load the lab whole, by this name.
        if has_released("lab/") || files.iter().any(|file| file.origin.is_some() && file.name.ends_with(".js")) {
            made.push(("lab.wasm.js", warpbook_web::LAB_BUNDLE.into()));
        }
        made.extend(warpbook_web::LAB_PARTS.iter().map(|&(name, text)| (name, text.into())));
    }
    let mut assets: Vec<_> = made.into_iter().map(|(name, text)| (format!("assets/{name}"), text.into())).collect();
    if needs.live_figures {
        if figures_bundle(files) == WHOLE_FIGURES {
            assets.push((WHOLE_FIGURES.into(), warpbook_web::FIGURES_BUNDLE.as_bytes().into()));
        }
        if !has_released("figures/") {
            assets.extend(figures_parts(needs, &|name| strict(join(name, ""))));
        }
    }
    for file in files.iter().filter(|file| is_published(file, needs, book.config.search)) {
        let content =
            if is_code(&file.name) { code(file, words).into() } else { Content::Bytes(file.bytes.clone().into()) };
        assets.push((format!("assets/{}", file.name), content));
    }
    assets
}

/// The parts of the figures' WebAssembly that a site's live figures use. `script` gives one of the theme's by its name.
fn figures_parts(needs: &Needs, script: &dyn Fn(&'static str) -> String) -> Vec<(String, Content)> {
    let publish = |&(file, text): &(&str, &'static str)| {
        // A script that is of no use before a part travels with it, and not with the page.
        let content = match file.strip_prefix("figures-")?.strip_suffix(".wasm.js")? {
            "core" => (text.to_owned() + &script("figures-drawings.js")).into(),
            "modules" if needs.modules.is_empty() => return None,
            "modules" => (text.to_owned() + &script("figures-modules.js")).into(),
            widget => needs.widgets.contains(widget).then(|| text.as_bytes().into())?,
        };
        Some((format!("assets/{file}"), content))
    };
    warpbook_web::FIGURES_PARTS.iter().filter_map(publish).collect()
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
        name if SOURCES.iter().any(|(start, end)| name.starts_with(start) && name.ends_with(end)) => false,
        "figures.css" | "figures-shapes.css" | "figures.js" | "lab-bench.css" | "lab-bench.js" => false,
        "figures-drawings.js" | "figures-modules.js" | "maths.css" | "search.js" | "progress-file.js" => false,
        name if name.starts_with("lab-") && file.origin.is_none() => needs.assets.contains("lab.js"),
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
    words.in_code(&file.name, &file.text()) + if file.origin.is_some() { "\n" } else { "" }
}
