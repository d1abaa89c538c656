//! Fills the holes in drafts, now that the whole book is known: links, references, values, terms and citations.

mod bibliography;
mod citations;
mod course;
mod exercises;
mod lab_links;
mod links;
mod names;
mod print;
mod references;
mod sections;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use self::bibliography::Bibliography;
use self::citations::Citations;
use self::lab_links::Playground;
pub(crate) use self::links::Addresses;
use self::names::Names;
use crate::book::Book;
use crate::diagnostic::{Diagnostic, Problem};
use crate::draft::{Anchor, Draft, Fragment, Hole};
use crate::html;
use crate::page::{Heading, Page, PageKind};

/// The site path of the print page.
pub const PRINT_PAGE: &str = "print.html";

/// What the whole book knows. Chapters are named by their index in `drafts`, where the 404 page comes last.
pub(crate) struct Resolver<'a> {
    book: &'a Book,
    drafts: &'a [Arc<Draft>],
    addresses: &'a Addresses<'a>,
    names: Names<'a>,
    citations: Citations<'a>,
    playground: Option<Playground<'a>>,
}

/// Writes one chapter for one page.
struct Filler<'a> {
    resolver: &'a Resolver<'a>,
    chapter: usize,
    kind: PageKind,
    /// The page's site path.
    path: &'a str,
    /// On the print page, the ids that each chapter had to change.
    renamed: &'a [HashMap<String, String>],
    /// Only words are wanted, so terms are not looked up.
    is_plain: bool,
    /// The words are a heading's, for a reference to it.
    is_quoting: bool,
    problems: Vec<Problem>,
}

impl<'a> Resolver<'a> {
    /// Gathers the book's names. Any that is defined twice is reported.
    pub fn new(
        book: &'a Book,
        drafts: &'a [Arc<Draft>],
        addresses: &'a Addresses,
        bibliography: &'a Bibliography,
    ) -> (Self, Vec<Diagnostic>) {
        let (names, mut diagnostics) = Names::gather(drafts);
        let playground =
            Playground::find(book, drafts).map_err(|missing| diagnostics.push(missing)).unwrap_or_default();
        let citations = Citations::new(book, drafts, bibliography);
        (Self { book, drafts, addresses, names, citations, playground }, diagnostics)
    }

    fn filler(&'a self, chapter: usize, kind: PageKind, path: &'a str) -> Filler<'a> {
        Filler {
            resolver: self,
            chapter,
            kind,
            path,
            renamed: &[],
            is_plain: false,
            is_quoting: false,
            problems: Vec::new(),
        }
    }

    /// A chapter as the page at `path`, and everything that is wrong with the chapter.
    pub fn page(&self, chapter: usize, path: &str) -> (Page, Vec<Diagnostic>) {
        let draft = &self.drafts[chapter];
        let kind = if chapter < self.book.chapters.len() { PageKind::Chapter(chapter) } else { PageKind::NotFound };
        let mut filler = self.filler(chapter, kind, path);
        let mut html = String::with_capacity(draft.content.html.len() + 64 * draft.content.holes.len());
        filler.chapter(&mut html);
        let heading = |(level, anchor, content): &(u8, Anchor, Fragment)| Heading {
            level: *level,
            id: draft.anchors.id(*anchor).to_owned(),
            text: filler.plain(chapter, content),
        };
        let page = Page {
            kind,
            path: path.to_owned(),
            title: draft.chapter.title.clone(),
            description: draft.description.clone().unwrap_or_else(|| filler.summary()),
            html,
            headings: draft.headings.iter().map(heading).collect(),
            needs: draft.needs.clone(),
            moved: self.addresses.moved_fragments(&draft.chapter.path, path),
        };
        filler.problems.extend(draft.problems.iter().cloned());
        (page, draft.map.trace(filler.problems))
    }
}

impl<'a> Filler<'a> {
    fn draft(&self) -> &'a Draft {
        &self.resolver.drafts[self.chapter]
    }

    /// Writes the whole chapter.
    fn chapter(&mut self, out: &mut String) {
        self.fill(&self.draft().content, out);
        if !self.draft().has_bibliography {
            self.references(true, out);
        }
    }

    fn fill(&mut self, fragment: &Fragment, out: &mut String) {
        for (html, hole) in fragment.pieces() {
            out.push_str(html);
            if let Some(Err((problem, what))) = hole.map(|hole| self.hole(hole, out)) {
                out.push_str(&if problem.diagnostic.is_error() {
                    crate::markdown::error_mark(&self.resolver.book.config.words, "span", what)
                } else {
                    html::escape(what)
                });
                self.problems.push(problem);
            }
        }
    }

    /// Fills one hole. If that fails, gives the text to show for it.
    fn hole<'h>(&mut self, hole: &'h Hole, out: &mut String) -> Result<(), (Problem, &'h str)> {
        let anchors = &self.draft().anchors;
        match hole {
            Hole::Id(anchor) if anchors.id(*anchor).is_empty() => {}
            Hole::Id(anchor) => out.extend([" id=\"", &html::escape(self.id(self.chapter, anchors.id(*anchor))), "\""]),
            Hole::Jump(anchor) => out.push_str(&self.href(self.chapter, anchors.id(*anchor))),
            Hole::Url { url, is_resource, at } => self.url(url, *is_resource, *at, out),
            Hole::Reference { name, words, form, in_link, at } => {
                let shown = words.as_ref().unwrap_or(name).as_str();
                self.reference(name, words.as_deref(), *form, *in_link, out)
                    .map_err(|fault| (fault.near(*at), shown))?;
            }
            Hole::Term { term, words, in_link, at } => {
                self.term(term, words, *in_link, out).map_err(|fault| (fault.near(*at), words.as_str()))?;
            }
            Hole::Citation { works, form, in_link, at } => self.citation(works, *form, *in_link, *at, out),
            Hole::Value { source, is_live, at } => self.value(source, *is_live, *at, out),
            Hole::LabLink(file) => self.lab_link(file, out),
            Hole::Bibliography => self.references(false, out),
            Hole::Course => self.course(out),
            Hole::Exercises => self.exercises(out),
            Hole::Footnote(_) => {}
        }
        Ok(())
    }

    /// The words of a fragment of `chapter`.
    fn plain(&self, chapter: usize, fragment: &Fragment) -> String {
        self.words(chapter, fragment, self.is_quoting)
    }

    /// The words of a heading of `chapter`, for a reference to it.
    fn quoted(&self, chapter: usize, heading: &Fragment) -> String {
        self.words(chapter, heading, true)
    }

    fn words(&self, chapter: usize, fragment: &Fragment, is_quoting: bool) -> String {
        let (mut html, filler) = (String::new(), self.resolver.filler(chapter, self.kind, self.path));
        Filler { is_plain: true, is_quoting, ..filler }.fill(fragment, &mut html);
        html::plain(&crate::maths::flatten(&html))
    }

    /// What an id of `chapter` is on this page. The empty id is the chapter's start.
    fn id<'i>(&self, chapter: usize, id: &'i str) -> &'i str
    where
        'a: 'i,
    {
        self.renamed.get(chapter).and_then(|ids| ids.get(id)).map_or(id, String::as_str)
    }

    /// The `href` of an id of `chapter`, escaped.
    fn href(&self, chapter: usize, id: &str) -> String {
        // The 404 page has a base address, which a bare fragment would lead to.
        let is_here = chapter < self.renamed.len()
            || (chapter == self.chapter && self.kind != PageKind::NotFound && !id.is_empty());
        let page = if is_here {
            String::new()
        } else {
            html::relative(self.path, &self.resolver.drafts[chapter].chapter.path)
        };
        let id = self.id(chapter, id);
        html::escape(&if id.is_empty() { page } else { format!("{page}#{}", html::encode_id(id)) })
    }
}
