//! Where relative links lead. Each is checked against the site, and written again relative to the page that shows it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::{Filler, PRINT_PAGE};
use crate::book::Book;
use crate::diagnostic::{Diagnostic, nearest};
use crate::draft::Draft;
use crate::html;
use crate::redirects::Redirects;
use crate::sources::{normalise, spellings};
use crate::text::Pos;

/// Everything that a link can reach.
pub(crate) struct Addresses<'a> {
    book: &'a Book,
    drafts: &'a [Arc<Draft>],
    redirects: &'a Redirects,
    /// Each chapter, under its file and under its page.
    chapters: HashMap<String, usize>,
    /// The site paths of all other files.
    files: BTreeSet<&'a str>,
    /// The ids of each chapter, gathered when a link first needs them.
    ids: Vec<OnceLock<HashSet<String>>>,
}

enum Target {
    Chapter(usize),
    File(String),
    /// Nothing; holds the path that was meant, which starts with `../` if it is outside the site.
    Missing(String),
}

/// Splits a URL into its path, its query and its fragment. The last two keep their marks.
fn split(url: &str) -> (&str, &str, &str) {
    let (rest, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    (path, query, fragment)
}

impl<'a> Addresses<'a> {
    /// `files` are the site paths of the files that the site has so far.
    pub fn new(
        book: &'a Book,
        drafts: &'a [Arc<Draft>],
        files: impl Iterator<Item = &'a str>,
        redirects: &'a Redirects,
    ) -> Self {
        let mut chapters = HashMap::from([("index.html".to_owned(), 0)]);
        let indexed = || drafts.iter().map(|draft| &draft.chapter).enumerate();
        // mdBook's authors write `README.html` for a page that is `index.html`. A real path wins over that.
        chapters.extend(indexed().map(|(index, chapter)| (chapter.source.replace(".md", ".html"), index)));
        chapters.extend(
            indexed().flat_map(|(index, chapter)| [(chapter.source.clone(), index), (chapter.path.clone(), index)]),
        );
        let files = files.chain(redirects.pages()).chain(book.config.print.then_some(PRINT_PAGE)).collect();
        Self { book, drafts, redirects, chapters, files, ids: drafts.iter().map(|_| OnceLock::new()).collect() }
    }

    /// The fragments that have moved away from the page `old`, for its copy at `path`.
    pub(super) fn moved_fragments(&self, old: &str, path: &str) -> Vec<(String, String)> {
        self.redirects.fragments(old, path)
    }

    /// The chapter whose file or page is `path`, with or without its extension.
    pub(super) fn chapter(&self, path: &str) -> Option<usize> {
        self.chapters.get(path).or_else(|| self.chapters.get(&format!("{path}.md"))).copied()
    }

    /// Whether the site has something at `path`.
    pub fn exists(&self, path: &str) -> bool {
        !matches!(self.find(path.to_owned()), Target::Missing(_))
    }

    /// The site path of the file that `url`, written in `draft`, leads to, unless that is a chapter.
    pub fn file(&self, draft: &Draft, url: &str) -> Option<String> {
        match self.target(&draft.chapter.source, split(url).0) {
            Target::File(file) => Some(file),
            _ => None,
        }
    }

    fn find(&self, path: String) -> Target {
        let exact = |path: &str| match self.chapters.get(path) {
            Some(&chapter) => Some(Target::Chapter(chapter)),
            None => self.files.contains(path).then(|| Target::File(path.to_owned())),
        };
        let page = || exact(&format!("{}.html", path.strip_suffix(".md").unwrap_or(&path)));
        let index = || exact(&html::join("", &format!("{path}/index.html")));
        exact(&path).or_else(page).or_else(index).unwrap_or(Target::Missing(path))
    }

    /// What `path`, written in the file `source`, leads to.
    fn target(&self, source: &str, path: &str) -> Target {
        let spell = |path: &str| match path.strip_prefix(&self.book.config.site_path).or(path.strip_prefix('/')) {
            Some(from_root) => html::join("", from_root),
            None => html::join(source, path),
        };
        let target = self.find(spell(&html::decode(path)));
        let Target::Missing(missing) = &target else { return target };
        // A name may hold a percent sign of its own, and a path may leave the source folder and come back into it.
        let src = normalise(&self.book.src());
        let inside =
            normalise(&src.join(missing)).strip_prefix(&src).map(|path| path.to_string_lossy().replace('\\', "/"));
        let others: Vec<String> = inside.into_iter().chain([spell(path)]).chain(spellings(missing)).collect();
        others
            .into_iter()
            .map(|path| self.find(path))
            .find(|other| !matches!(other, Target::Missing(_)))
            .unwrap_or(target)
    }

    fn ids(&self, chapter: usize) -> &HashSet<String> {
        let anchors = &self.drafts[chapter].anchors;
        let ids = || anchors.iter().map(|(id, _)| id.to_owned()).chain(anchors.names.iter().cloned()).collect();
        self.ids[chapter].get_or_init(ids)
    }

    /// Why a link that leads to no file at `path` is dead. A link to a page beside the site may well be alive.
    fn dead_link(&self, url: &str, path: &str, is_resource: bool, wants_hint: bool) -> Option<Diagnostic> {
        let inside = path.trim_start_matches("../");
        let is_outside = inside != path || (url.starts_with('/') && !url.starts_with(&self.book.config.site_path));
        let is_near_miss = inside != path && !inside.ends_with("index.html") && inside != ".." && self.exists(inside);
        if is_outside && !is_resource && !path.ends_with(".md") && !is_near_miss {
            return None;
        }
        let dead = Diagnostic::warning(match is_resource {
            true => format!("the file `{url}` is not in the site"),
            false => format!("the link to `{url}` leads nowhere"),
        });
        let known = self.chapters.keys().map(String::as_str).chain(self.files.iter().copied()).filter(|_| wants_hint);
        Some(dead.hint(match (self.book.src().join(path).is_file(), is_outside) {
            (true, true) => "only what is in the source folder is published; move the file there".to_owned(),
            (true, false) => "the file exists, but SUMMARY.md does not list it".to_owned(),
            (false, _) => match nearest(inside, known) {
                Some(near) => format!("did you mean `{near}`, from the source folder?"),
                None => "a path is relative to the chapter's own file".to_owned(),
            },
        }))
    }
}

impl Filler<'_> {
    /// Writes a URL that the chapter's author wrote, and reports it if it is dead.
    pub(super) fn url(&mut self, url: &str, is_resource: bool, at: Pos, out: &mut String) {
        let addresses = self.resolver.addresses;
        let (path, query, fragment) = split(url);
        let target = if path.is_empty() {
            Target::Chapter(self.chapter)
        } else {
            addresses.target(&self.draft().chapter.source, path)
        };
        let address = match target {
            Target::Chapter(chapter) => {
                let id = html::decode(fragment.trim_start_matches('#'));
                let is_known = self.check_fragment(chapter, &id, at);
                // On the print page, only what is on it can be jumped to.
                if query.is_empty() && !is_resource && (is_known || self.renamed.is_empty()) && url != "#" {
                    return out.push_str(&self.href(chapter, &id));
                }
                if path.is_empty() && self.renamed.is_empty() {
                    String::new()
                } else {
                    html::relative(self.path, &addresses.drafts[chapter].chapter.path)
                }
            }
            Target::File(file) => html::relative(self.path, &file),
            Target::Missing(missing) => {
                let dead = addresses.dead_link(url, &missing, is_resource, self.has_room());
                self.problems.extend(dead.map(|dead| dead.near(at)));
                let page = |path: &str| path.strip_suffix(".md").map_or(path.to_owned(), |stem| format!("{stem}.html"));
                let slash = if path.ends_with('/') && !missing.is_empty() { "/" } else { "" };
                if path.starts_with('/') {
                    html::tidy_url(&page(path))
                } else {
                    html::relative(self.path, &page(&missing)) + slash
                }
            }
        };
        html::push_escaped(out, &(address + &html::tidy_url(query) + &html::tidy_url(fragment)));
    }

    /// Says whether `id` is a place in `chapter`, and reports it if a browser would not find it either.
    fn check_fragment(&mut self, chapter: usize, id: &str, at: Pos) -> bool {
        let addresses = self.resolver.addresses;
        if id.is_empty() || addresses.ids(chapter).contains(id) {
            return true;
        }
        let page = &addresses.drafts[chapter].chapter;
        let has_moved = || addresses.redirects.has_moved(&page.path, id);
        if id != "top" && !id.contains(":~:") && !has_moved() && !self.resolver.citations.lists(chapter, id) {
            let dead = Diagnostic::warning(format!("`{}` has no heading or anchor `#{id}`", page.source));
            let ids = addresses.ids(chapter).iter().map(String::as_str).filter(|_| self.has_room());
            let dead = dead.hint("a heading's id is its words in lower case, joined by hyphens").suggest(id, ids);
            self.problems.push(dead.near(at));
        }
        false
    }
}
