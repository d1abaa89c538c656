//! Puts the theme around a page's content, and gives the files that pages link to.

mod assets;
mod contents;
mod files;
mod variables;

use tera::{ErrorKind, Tera, Value};

use crate::book::Book;
use crate::diagnostic::{Diagnostic, Location};
use crate::page::{Needs, Page};
use crate::publish;
use crate::site::Content;
use contents::Contents;
use files::File;
pub(crate) use files::load as load_files;

/// The page that lists the whole outline of a long book. mdBook keeps the name for itself too.
const CONTENTS_PAGE: &str = "toc.html";

/// The default theme with a book's overrides, ready to render that book's pages.
pub(crate) struct Theme {
    files: Vec<File>,
    templates: Tera,
    contents: Contents,
    /// The template variable `book`.
    book: Value,
    /// The template variable `words`.
    words: Value,
}

impl Theme {
    pub fn new(book: &Book, files: Vec<File>) -> Result<Self, Diagnostic> {
        let mut templates = Tera::new();
        let texts = files.iter().filter_map(|file| Some((file.name.strip_prefix("templates/")?, file.text())));
        templates.add_raw_templates(texts).map_err(|error| diagnose(&files, &error))?;
        let is_own = |name| files.iter().any(|file| file.name == name && file.origin.is_some());
        let favicon = if is_own("favicon.png") && !is_own("favicon.svg") { "png" } else { "svg" };
        let contents = Contents::new(book);
        let words = Value::from_serializable(&book.config.words.by_section());
        let book = variables::of_book(book, &format!("assets/favicon.{favicon}"), contents.is_abridged());
        Ok(Self { files, templates, contents, book, words })
    }

    /// Whether these files would make this theme again, for the same book.
    pub fn is_made_from(&self, files: &[File]) -> bool {
        let is_own = |file: &&File| file.origin.is_some();
        self.files.iter().filter(is_own).eq(files.iter().filter(is_own))
    }

    /// A whole HTML document.
    pub fn page(&self, book: &Book, page: &Page) -> Result<String, Diagnostic> {
        self.render(book, Some(page))
    }

    /// Everything in a site besides its chapters and its search index. `needs` is what all pages together need.
    pub fn files(&self, book: &Book, needs: &Needs) -> Result<Vec<(String, Content)>, Diagnostic> {
        let mut files = assets::all(&self.files, needs, book);
        if self.contents.is_abridged() {
            files.push((CONTENTS_PAGE.to_owned(), self.render(book, None)?.into()));
        }
        files.extend(publish::files(book)?);
        Ok(files)
    }

    fn render(&self, book: &Book, page: Option<&Page>) -> Result<String, Diagnostic> {
        let context = variables::of_page(self, book, page);
        self.templates.render("page.html", &context).map_err(|error| diagnose(&self.files, &error))
    }
}

/// Places a template's error in the book's own file.
fn diagnose(files: &[File], error: &tera::Error) -> Diagnostic {
    let mut own =
        files.iter().filter_map(|file| Some((file.name.strip_prefix("templates/")?, file.origin.as_ref()?, file)));
    if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind()
        && let Some((_, path, file)) = own.clone().find(|(name, ..)| *name == report.filename())
    {
        let location = Location::new(path, &file.text(), report.span().range.start);
        return Diagnostic::error(format!("in the template: {}", report.message())).at(location);
    }
    let message = error.to_string();
    let culprit = own.clone().find(|(name, ..)| message.contains(name)).or_else(|| own.next());
    let diagnostic = Diagnostic::error(format!("in the theme's templates: {}", message.trim_start_matches("error: ")));
    match culprit {
        Some((_, path, _)) => diagnostic.at(Location::file(path)),
        None => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::{Chapter, Entry, Link, Target};
    use crate::page::PageKind;
    use crate::sources::Sources;

    /// The middle chapter of a book in which every tenth chapter holds the nine after it.
    fn middle_page(chapters: usize) -> String {
        let mut book = Book::default();
        book.config.theme = "no-such-theme".into();
        for index in 0..chapters {
            let (title, depth) = (format!("<Chapter {index}>"), usize::from(index % 10 > 0));
            let target = Target::Chapter(index, String::new());
            book.outline.push(Entry::Link(Link { title: title.clone(), number: None, depth, target }));
            let path = format!("part/{index}.html");
            book.chapters.push(Chapter { title, path, ..Chapter::default() });
        }
        let Chapter { title, path, .. } = book.chapters[chapters / 2].clone();
        let (kind, html, needs) = (PageKind::Chapter(chapters / 2), "<p>Text</p>".to_owned(), Needs::default());
        let page = Page { kind, path, title, description: String::new(), html, headings: vec![], needs, moved: vec![] };
        let (files, _) = load_files(&book, &Sources::new(&book.root, false)).unwrap();
        Theme::new(&book, files).unwrap().page(&book, &page).unwrap()
    }

    #[test]
    fn a_page_does_not_grow_with_the_book() {
        let (page, larger) = (middle_page(1000), middle_page(9000));
        assert!(larger.len() < page.len() + page.len() / 20);
        for present in ["part/509.html", "part/510.html", "toc.html", "aria-current=\"page\">&lt;Chapter 500&gt;"] {
            assert!(page.contains(present), "{present} is not in {page}");
        }
        assert!(!page.contains("part/511.html"));
    }

    #[test]
    fn a_short_book_shows_its_whole_outline() {
        let page = middle_page(40);
        assert!(page.contains("../part/39.html") && !page.contains("toc.html"));
    }
}
