//! Old addresses: a small page for each that has gone, and a list of moved fragments for each page that is still there.

use std::collections::{BTreeMap, HashMap};

use crate::book::Book;
use crate::config::Redirect;
use crate::diagnostic::{Diagnostic, Location};
use crate::html::{self, escape};
use crate::site::Site;

/// The script that carries a fragment over to the new address.
const SCRIPT: (&str, &str) = ("assets/redirect.js", include_str!("../assets/redirect.js"));

/// A book's redirects, by the site path of the old page and then its fragment, which is empty for the page itself.
#[derive(Default)]
pub(crate) struct Redirects(BTreeMap<String, BTreeMap<String, Destination>>);

struct Destination {
    /// The site path that it leads to, unless it is on another site or outside this one's path.
    path: Option<String>,
    /// What follows that path in the URL; the whole URL if there is no path.
    rest: String,
    location: Location,
}

impl Destination {
    /// `pages` has the site path of each chapter's file.
    fn new(book: &Book, pages: &HashMap<&str, &str>, from: &str, redirect: &Redirect) -> Self {
        let (to, location) = (redirect.to.trim(), redirect.location.clone());
        let (path, rest) = to.split_at(to.find(['#', '?']).unwrap_or(to.len()));
        let joined = match path.strip_prefix(&book.config.site_path) {
            _ if html::is_absolute(to) => None,
            Some(from_root) => Some(html::join("", &html::decode(from_root))),
            None if path.starts_with('/') => None,
            None if path.is_empty() => Some(from.to_owned()),
            None => Some(html::join(from, &html::decode(path))),
        };
        let page = |joined: String| match pages.get(joined.as_str()) {
            Some(&page) => page.to_owned(),
            None if path.ends_with('/') => html::join("", &format!("{joined}/index.html")),
            None => joined,
        };
        Self { rest: html::tidy_url(if joined.is_some() { rest } else { to }), path: joined.map(page), location }
    }

    fn url(&self, page: &str) -> String {
        self.path.as_ref().map(|path| html::relative(page, path)).unwrap_or_default() + &self.rest
    }
}

impl Redirects {
    pub fn new(book: &Book, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut redirects = Self::default();
        let pages = book.chapters.iter().map(|chapter| (chapter.source.as_str(), chapter.path.as_str())).collect();
        for redirect in &book.config.redirects {
            let (old, fragment) = redirect.from.split_once('#').unwrap_or((&redirect.from, ""));
            let mut from = html::join("", &html::decode(old));
            if old.ends_with('/') || !from.rsplit('/').next().is_some_and(|name| name.contains('.')) {
                from = html::join("", &format!("{from}/index.html"));
            }
            let to = redirect.to.trim();
            let is_web = ["http://", "https://", "//"].iter().any(|start| to.starts_with(start));
            let refusal = if from.split('/').any(|part| part.starts_with('.')) {
                Diagnostic::error(format!("the redirect from `{old}` starts outside the site"))
                    .hint("write the old page's path from the site's root, as `/old/page.html`")
            } else if to.is_empty() || (html::is_absolute(to) && !is_web) {
                Diagnostic::error(format!("a redirect cannot lead to `{to}`")).hint("give a path or a web address")
            } else {
                let destination = Destination::new(book, &pages, &from, redirect);
                redirects.0.entry(from).or_default().insert(html::decode(fragment).into_owned(), destination);
                continue;
            };
            diagnostics.push(refusal.at(redirect.location.clone()));
        }
        redirects
    }

    /// The site paths of the old pages.
    pub fn pages(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The ids that have moved away from the page `old`, each with its new URL as seen from `page`.
    pub fn fragments(&self, old: &str, page: &str) -> Vec<(String, String)> {
        let moved = self.0.get(old).into_iter().flatten().filter(|(id, _)| !id.is_empty());
        moved.map(|(id, destination)| (id.clone(), destination.url(page))).collect()
    }

    /// Whether the id has moved away from the page `old`.
    pub fn has_moved(&self, old: &str, id: &str) -> bool {
        self.0.get(old).is_some_and(|moved| moved.contains_key(id))
    }

    /// Warns of redirects that lead to no path that `exists`.
    pub fn check(&self, exists: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
        let dead = |destination: &Destination| {
            let path = destination.path.as_ref().filter(|path| !path.starts_with("..") && !exists(path))?;
            let dead = Diagnostic::warning(format!("the redirect leads to `{path}`, which is not in the site"));
            Some(dead.hint("the new address is relative to the old page").at(destination.location.clone()))
        };
        self.0.values().flat_map(BTreeMap::values).filter_map(dead).collect()
    }

    /// Adds a page for each old address that the site has nothing else at.
    pub fn add_pages(&self, book: &Book, site: &mut Site, diagnostics: &mut Vec<Diagnostic>) {
        for (old, destinations) in &self.0 {
            // A page of which only fragments are known leads to the first of them.
            let Some((first, destination)) = destinations.first_key_value() else { continue };
            let is_copy = old == "index.html" && book.chapters.iter().all(|chapter| chapter.path != *old);
            let is_loop = destination.path.as_ref() == Some(old);
            if (!site.files.contains_key(old) || (is_copy && first.is_empty())) && !is_loop {
                site.add(old, self.page(book, old, &destination.url(old)));
                site.add(SCRIPT.0, SCRIPT.1.as_bytes());
            } else if first.is_empty() {
                let why = if is_loop { "it leads to itself" } else { "the site has a page there" };
                let unused = Diagnostic::warning(format!("the redirect from `{old}` is not made, as {why}"));
                diagnostics.push(unused.hint("remove it").at(destination.location.clone()));
            }
        }
    }

    fn page(&self, book: &Book, old: &str, url: &str) -> String {
        let moved = self.fragments(old, old).into_iter().map(|(id, url)| (id, url.into()));
        let moved = escape(&serde_json::Value::Object(moved.collect()).to_string());
        let (language, url, script) = (escape(&book.config.language), escape(url), html::relative(old, SCRIPT.0));
        let title = book.config.words.html("missing.moved");
        let text = book.config.words.html_with("missing.now_at", &[("link", &format!("<a href=\"{url}\">{url}</a>"))]);
        format!(
            "<!DOCTYPE html>\n<html lang=\"{language}\"><head><meta charset=\"utf-8\"><title>{title}</title>\n\
             <link rel=\"canonical\" href=\"{url}\"><script src=\"{script}\" data-to=\"{url}\" data-moved=\"{moved}\"></script>\n\
             <meta http-equiv=\"refresh\" content=\"0; URL={url}\"></head>\n\
             <body><main><h1>{title}</h1><p>{text}</p></main></body></html>\n"
        )
    }
}
