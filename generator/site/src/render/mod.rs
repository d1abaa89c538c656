//! The last stages of a build: drafts become pages, and the site gets everything else that it needs.

mod students;

use std::hash::Hash;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::book::Book;
use crate::diagnostic::{Diagnostic, Location};
use crate::draft::Draft;
use crate::page::{Needs, Page};
use crate::parallel;
use crate::progress::Progress;
use crate::redirects::Redirects;
use crate::resolve::{Addresses, Bibliography, PRINT_PAGE, Resolver};
use crate::search::{self, Extract};
use crate::site::{Content, Site};
use crate::sources::Sources;
use crate::theme::{self, Theme};

/// A site path, and the file's content.
type File = (String, Content);

/// What one build leaves for the next build of the same `Book`, so that only changed pages are rendered again.
#[derive(Default)]
pub struct Rendered {
    theme: Option<Theme>,
    /// The theme's files, and the needs that they meet.
    files: Option<(Needs, Vec<File>)>,
    /// The page of each draft.
    pages: Vec<RenderedPage>,
}

#[derive(Clone)]
struct RenderedPage {
    /// A hash of the `Page` that it was made from.
    source: u128,
    file: File,
    /// What it adds to the search index.
    extract: Option<Arc<Extract>>,
}

/// What these stages take from the build that they end.
pub struct Stages<'a> {
    pub sources: &'a Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub progress: &'a Progress,
}

impl Stages<'_> {
    /// Adds the pages, the theme's files and the search index. `kept` is the last build's, and then this one's.
    pub fn render(
        &mut self,
        book: &Book,
        drafts: &[Arc<Draft>],
        kept: &mut Rendered,
        site: &mut Site,
    ) -> Result<(), Diagnostic> {
        let (theme_files, warnings) = theme::load_files(book, self.sources)?;
        let theme = match kept.theme.take().filter(|theme| theme.is_made_from(&theme_files)) {
            Some(theme) => theme,
            None => {
                *kept = Rendered::default();
                Theme::new(book, theme_files)?
            }
        };
        let theme = &*kept.theme.insert(theme);
        self.diagnostics.extend(warnings);
        let cited = drafts.iter().flat_map(|draft| &draft.cited).map(String::as_str).collect();
        let bibliography = Bibliography::load(book, &cited, self.sources, self.diagnostics);
        let mut needs = bibliography.needs();
        needs.assets.extend(book.config.preprocessing.stylesheet());
        drafts.iter().for_each(|draft| needs.add(&draft.needs));
        let files = match kept.files.take().filter(|(met, _)| *met == needs) {
            Some((_, files)) => files,
            None => theme.files(book, &needs)?,
        };
        for (path, content) in files.iter().cloned() {
            site.files.entry(path).or_insert(content);
        }
        kept.files = Some((needs.clone(), files));

        for (path, text) in drafts.iter().flat_map(|draft| &draft.whole_files).flat_map(|file| file.published()) {
            self.publish(site, path, text.into());
        }
        for module in book.widgets.modules().filter(|module| needs.modules.contains(&module.name)) {
            let (path, text) = module.script();
            self.publish(site, path, text.into());
        }

        let redirects = Redirects::new(book, self.diagnostics);
        let addresses = Addresses::new(book, drafts, site.files.keys().map(String::as_str), &redirects);
        self.diagnostics.extend(redirects.check(|path| addresses.exists(path)));
        let (resolver, repeats) = Resolver::new(book, drafts, &addresses, &bibliography);
        self.diagnostics.extend(repeats);

        let pages = Pages { book, drafts, resolver, theme, progress: self.progress };
        kept.pages = pages.chapters(&kept.pages, self.diagnostics)?;
        let mut files: Vec<File> = kept.pages.iter().map(|page| page.file.clone()).collect();
        let extracts: Vec<_> = kept.pages.iter().filter_map(|page| page.extract.clone()).collect();
        let (index, others) =
            rayon::join(|| if book.config.search { search::files(&extracts) } else { Vec::new() }, || pages.others());
        files.extend(index.into_iter().map(|(path, bytes)| (path, bytes.into())).chain(others?));
        if book.config.is_for_students {
            for path in students::withheld_files(drafts, &addresses, self.sources, site) {
                site.files.remove(&path);
            }
        }
        for (path, content) in files {
            self.publish(site, path, content);
        }
        redirects.add_pages(book, site, self.diagnostics);
        site.figures = drafts.iter().map(|draft| draft.figures).sum();
        Ok(())
    }

    /// Adds a file that the book makes, in place of any of the author's.
    fn publish(&mut self, site: &mut Site, path: String, content: Content) {
        if let Some(Content::Copy(file)) = site.files.insert(path.clone(), content) {
            let clash = Diagnostic::warning(format!("this file is not published, as the book makes its own `{path}`"));
            self.diagnostics.push(clash.hint("rename it").at(Location::file(&file)));
        }
    }
}

struct Pages<'a> {
    book: &'a Book,
    drafts: &'a [Arc<Draft>],
    resolver: Resolver<'a>,
    theme: &'a Theme,
    progress: &'a Progress,
}

impl Pages<'_> {
    /// Adds what a page needs besides what its drafts asked for.
    fn add_needs(&self, page: &mut Page) {
        self.resolver.add_needs_of_references(page);
        page.needs.assets.extend(self.book.config.preprocessing.stylesheet());
    }

    fn file(&self, mut page: Page) -> Result<File, Diagnostic> {
        self.add_needs(&mut page);
        let document = self.theme.page(self.book, &page)?;
        Ok((page.path, document.into()))
    }

    /// The page of each draft, which is the `last` build's if that still holds. Adds what is wrong to `diagnostics`.
    fn chapters(
        &self,
        last: &[RenderedPage],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<RenderedPage>, Diagnostic> {
        let render = |index: usize, draft: &Arc<Draft>| {
            self.progress.step("Rendering page", self.drafts.len());
            let (page, problems) = self.resolver.page(index, &draft.chapter.path);
            (self.chapter(index, page, last.get(index)), problems)
        };
        let mut pages = Vec::new();
        for (page, problems) in parallel::map(self.drafts, render) {
            diagnostics.extend(problems);
            pages.push(page);
        }
        pages.into_iter().collect()
    }

    fn chapter(&self, index: usize, mut page: Page, last: Option<&RenderedPage>) -> Result<RenderedPage, Diagnostic> {
        self.add_needs(&mut page);
        let mut hasher = Xxh3Default::new();
        page.hash(&mut hasher);
        let source = hasher.digest128();
        if let Some(last) = last.filter(|last| last.source == source) {
            return Ok(last.clone());
        }
        let is_searched = self.book.config.search && index < self.book.chapters.len();
        let extract = is_searched.then(|| Arc::new(Extract::of(&page, self.resolver.sections(index))));
        let document = self.theme.page(self.book, &page)?;
        Ok(RenderedPage { source, file: (page.path, document.into()), extract })
    }

    /// The first chapter again as the front page, and the print page, where they are wanted.
    fn others(&self) -> Result<Vec<File>, Diagnostic> {
        let lacks_front = self.book.chapters.iter().all(|chapter| chapter.path != "index.html");
        let front = lacks_front.then(|| self.file(self.resolver.page(0, "index.html").0));
        front.into_iter().chain(self.book.config.print.then(|| self.print())).collect()
    }

    /// The print page is as large as the book, so the theme is put around it in place, without a copy.
    fn print(&self) -> Result<File, Diagnostic> {
        /// Stands for the content, which has a heading. No source file may hold a zero byte.
        const CONTENT: &str = "<h1\0>";
        let mut page = self.resolver.print_page();
        self.add_needs(&mut page);
        let mut html = std::mem::replace(&mut page.html, CONTENT.to_owned());
        let frame = self.theme.page(self.book, &page)?;
        let Some((before, after)) = frame.split_once(CONTENT).filter(|(_, after)| !after.contains('\0')) else {
            return self.file(Page { html, ..page });
        };
        html.reserve_exact(frame.len());
        html.insert_str(0, before);
        html.push_str(after);
        Ok((PRINT_PAGE.to_owned(), html.into()))
    }
}
