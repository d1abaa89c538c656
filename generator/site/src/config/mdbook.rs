//! mdBook's settings that have no counterpart here. Those that would change the content get one warning each.

use super::section::Section;
use crate::diagnostic::Diagnostic;

/// Keys that only tune mdBook itself, by table.
pub(super) const TOP: &[&str] = &["rust"];
pub(super) const BOOK: &[&str] = &["multilingual"];
pub(super) const BUILD: &[&str] = &["create-missing", "use-default-preprocessors", "preprocess"];
pub(super) const PRINT: &[&str] = &["page-break"];
pub(super) const HTML: &[&str] = &[
    "default-theme",
    "preferred-dark-theme",
    "fold",
    "git-repository-icon",
    "hash-files",
    "copy-fonts",
    "sidebar-header-nav",
    "live-reload-endpoint",
    "livereload-url",
];
pub(super) const SEARCH: &[&str] = &[
    "limit-results",
    "teaser-word-count",
    "use-boolean-and",
    "boost-title",
    "boost-hierarchy",
    "boost-paragraph",
    "expand",
    "heading-split-level",
    "copy-js",
    "chapter",
];

/// Warns of each output format besides HTML.
pub(super) fn renderers(section: &Section) {
    for name in section.keys().into_iter().filter(|&name| name != "html") {
        let warning = Diagnostic::warning(format!("the output `{name}` is not made"));
        let warning = warning.hint("warpbook writes HTML only, straight into the build folder");
        section.report(name, warning.suggest(name, ["html"]));
    }
}

/// Warns of the keys of `[output.html]` that ask for another site's service.
pub(super) fn services(html: &mut Section) {
    let keys = ["playground", "playpen"].map(|key| html.has(key).then_some(key));
    if let Some(key) = keys.into_iter().flatten().next() {
        let warning = Diagnostic::warning(format!("the Rust playground is not offered, so `{key}` has no effect"));
        html.report(key, warning.hint("Rust listings are shown, but readers cannot edit or run them"));
    }
    if html.has("google-analytics") {
        let warning = Diagnostic::warning("`google-analytics` has no effect");
        html.report("google-analytics", warning.hint("a site makes no outside requests unless `additional-js` does"));
    }
}
