//! Reads `book.toml`, including the spellings that older releases of mdBook wrote.

use std::path::{Path, PathBuf};

use super::section::{File, Section};
use super::{Config, ModuleSettings, Redirect, listings, maths, mdbook, preprocessors, topics, widgets};
use crate::diagnostic::Diagnostic;
use crate::html;
use crate::sources::{Sources, normalise, parse_toml};

/// Languages that are written from right to left.
const RIGHT_TO_LEFT: [&str; 11] = ["ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi"];

/// The settings of the book in `root`, and what is wrong with them. A book need not have a `book.toml`.
/// Its preprocessors are read only if they `may_run`.
pub fn load(root: &Path, sources: &Sources, may_run: bool) -> Result<(Config, Vec<Diagnostic>), Diagnostic> {
    let (path, text) = read_file(root, sources)?;
    let table = parse_toml(&path, &text)?;
    let file = File::new(&path, &text);
    let mut config = Config::default();
    let mut top = Section::root(&file, table.get_ref());
    read_book(&mut config, &mut top);

    let mut build = top.section("build");
    config.build_dir = build.string("build-dir").map_or("book".into(), as_path);
    config.extra_watch_dirs = build.strings("extra-watch-dirs").into_iter().map(as_path).collect();
    build.finish(mdbook::BUILD);

    let mut data = top.section("data");
    config.data = data.string("dir").map(as_path);
    data.finish(&[]);

    config.maths = maths::read(&mut top, root, sources);
    config.listings = listings::read(top.section("listings"));
    config.topics = topics::read(top.section("estimate"), &root.join(&config.src));
    config.modules = widgets::read(top.section("widgets"));

    let mut output = top.section("output");
    read_html(&mut config, output.section("html"), root);
    mdbook::renderers(&output);
    if may_run {
        config.preprocessing = preprocessors::read(&mut top.section("preprocessor"), &config, &text);
    } else {
        preprocessors::decline(&top.section("preprocessor"));
    }
    top.finish(mdbook::TOP);

    let mut diagnostics = file.diagnostics.take();
    diagnostics.sort_by_key(|diagnostic| diagnostic.location.as_ref().map(|location| location.line));
    let (words, warnings) = crate::language::load(&config.language, &root.join(&config.theme), sources)?;
    config.words = words;
    diagnostics.extend(warnings);
    Ok((config, diagnostics))
}

/// Only the modules that the book in `root` names, and what is wrong with that part of its settings.
pub fn load_modules(root: &Path, sources: &Sources) -> Result<(Vec<ModuleSettings>, Vec<Diagnostic>), Diagnostic> {
    let (path, text) = read_file(root, sources)?;
    let (table, file) = (parse_toml(&path, &text)?, File::new(&path, &text));
    let modules = widgets::read(Section::root(&file, table.get_ref()).section("widgets"));
    Ok((modules, file.diagnostics.take()))
}

fn read_file(root: &Path, sources: &Sources) -> Result<(PathBuf, String), Diagnostic> {
    let path = root.join("book.toml");
    sources.watch(&path);
    let text = if path.symlink_metadata().is_ok() { sources.text(&path)? } else { String::new() };
    Ok((path, text))
}

pub(super) fn as_path(text: String) -> PathBuf {
    text.replace('\\', "/").into()
}

/// Reads `[book]`. The first releases of mdBook had its keys at the top level.
fn read_book(config: &mut Config, top: &mut Section) {
    let mut book = top.section("book");
    let mut either = |key, old_key| book.string(key).or(top.string(old_key));
    config.title = either("title", "title").unwrap_or_default();
    config.description = either("description", "description").unwrap_or_default();
    config.src = either("src", "source").map_or("src".into(), as_path);
    config.authors =
        ["authors", "author"].into_iter().flat_map(|key| [book.strings(key), top.strings(key)]).flatten().collect();
    config.id = book.string("id").unwrap_or_default();
    config.bibliography = book.string("bibliography").map(|file| (as_path(file), book.locate("bibliography")));
    let style = book.string("citation-style");
    config.cites_by_author = style.as_deref() == Some("author-year");
    if style.is_some_and(|style| style != "author-year" && style != "numeric") {
        book.report("citation-style", Diagnostic::error("`book.citation-style` must be `numeric` or `author-year`"));
    }
    config.language =
        book.string("language").filter(|tag| !tag.is_empty()).map_or("en".into(), |tag| tag.replace('_', "-"));
    let direction = book.string("text-direction");
    config.right_to_left = match direction.as_deref() {
        Some(direction) => direction == "rtl",
        None => config.language.split('-').next().is_some_and(|language| RIGHT_TO_LEFT.contains(&language)),
    };
    if direction.is_some_and(|direction| direction != "rtl" && direction != "ltr") {
        book.report("text-direction", Diagnostic::error("`book.text-direction` must be `ltr` or `rtl`"));
    }
    book.finish(mdbook::BOOK);
}

fn read_html(config: &mut Config, mut html: Section, root: &Path) {
    config.theme = html.string("theme").map_or("theme".into(), as_path);
    if config.theme != Path::new("theme") && !root.join(&config.theme).is_dir() {
        let warning = Diagnostic::warning(format!("there is no folder `{}`", config.theme.display()));
        html.report(
            "theme",
            warning.hint("give its path from the book's folder; until then the default theme is used"),
        );
    } else if normalise(&root.join(&config.src)).starts_with(normalise(&root.join(&config.theme))) {
        let warning = Diagnostic::warning("the theme's folder holds the chapters, so their source is published");
        html.report("theme", warning.hint("give the theme a folder of its own, such as `theme`"));
    }
    config.additional_css = read_additional(config, &mut html, "additional-css");
    config.additional_js = read_additional(config, &mut html, "additional-js");
    config.cname = html.string("cname").and_then(|name| bare_host(&name));
    let site_url = html.string("site-url").unwrap_or_default();
    if starts_with_host(&site_url) {
        let warning = Diagnostic::warning(format!("`{site_url}` is taken as a path, but starts like a host's name"));
        html.report("site-url", warning.hint("start a whole address with `https://`, and a path with `/`"));
    }
    read_address(config, &site_url);
    config.repository_url = html.string("git-repository-url");
    config.edit_url_template = html.string("edit-url-template");
    config.section_labels = !html.flag("no-section-label").unwrap_or(false);
    config.smart_punctuation = html.flag("smart-punctuation").or(html.flag("curly-quotes")).unwrap_or(true);
    config.definition_lists = html.flag("definition-lists").unwrap_or(true);
    config.admonitions = html.flag("admonitions").unwrap_or(true);
    config.mathjax = html.flag("mathjax-support").unwrap_or(false);
    config.input_404 = html.string("input-404");
    config.search = read_switch(html.section("search"), mdbook::SEARCH);
    config.print = read_switch(html.section("print"), mdbook::PRINT);

    let mut code = html.section("code");
    let mut hidelines = code.section("hidelines");
    let prefixes = hidelines.keys().into_iter().filter_map(|key| Some((key.to_owned(), hidelines.string(key)?)));
    config.hidelines = prefixes.collect();
    code.finish(&[]);

    let mut redirects = html.section("redirect");
    let keys = redirects.keys();
    let redirect = |from| {
        Some(Redirect { to: redirects.string(from)?, location: redirects.locate(from), from: String::from(from) })
    };
    config.redirects = keys.into_iter().filter_map(redirect).collect();

    mdbook::services(&mut html);
    html.finish(mdbook::HTML);
}

fn read_switch(mut section: Section, ignored: &[&str]) -> bool {
    let enabled = section.flag("enable").unwrap_or(true);
    section.finish(ignored);
    enabled
}

/// The site paths of the files that `key` adds to every page.
fn read_additional<'a>(config: &mut Config, html: &mut Section<'a>, key: &'a str) -> Vec<String> {
    let mut paths = Vec::new();
    for file in html.strings(key) {
        if html::is_absolute(&file) {
            let warning = Diagnostic::warning(format!("`{file}` is on another site, and is not loaded"));
            html.report(key, warning.hint("put a copy in the book's folder, and name that"));
            continue;
        }
        let path = html::join("", &file).trim_start_matches("../").to_owned();
        config.additional_files.push((path.clone(), as_path(file), html.locate(key)));
        paths.push(path);
    }
    paths
}

/// A host's name, without the scheme and the slash that come with it from a browser's address bar.
fn bare_host(name: &str) -> Option<String> {
    let host = name.split_once("://").map_or(name, |(_, host)| host).trim().trim_end_matches('/');
    (!host.is_empty()).then(|| host.to_owned())
}

/// Whether an address that has no scheme starts as `example.org/book` does, and not as `v1.2/book`.
fn starts_with_host(site_url: &str) -> bool {
    let ending = site_url.split('/').next().and_then(|first| first.rsplit_once('.'));
    ending.is_some_and(|(_, ending)| ending.len() > 1 && ending.chars().all(|c| c.is_ascii_alphabetic()))
}

/// `site-url` may be a path, as in mdBook, or a whole address.
pub fn read_address(config: &mut Config, site_url: &str) {
    let (origin, path) = match site_url.split_once("://") {
        Some((scheme, rest)) => {
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            (Some(format!("{scheme}://{host}")), path)
        }
        None => (config.cname.as_ref().map(|host| format!("https://{host}")), site_url),
    };
    let path = html::tidy_url(&html::join("", path));
    config.site_path = if path.is_empty() { "/".to_owned() } else { format!("/{path}/") };
    config.address = origin.map(|origin| origin + &config.site_path);
}
