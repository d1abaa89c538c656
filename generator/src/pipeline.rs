//! A build, as a list of stages. Building, checking and serving all come through here.
//!
//! Load the book; parse its chapters; resolve them against each other; put the theme around them. The result is a site
//! in memory, which `output` can write.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use warpbook_site::book::{Book, Chapter};
use warpbook_site::diagnostic::{Diagnostic, Location, Severity, shown};
use warpbook_site::draft::Draft;
use warpbook_site::module::Catalogue;
use warpbook_site::progress::Progress;
use warpbook_site::render::{Rendered, Stages};
use warpbook_site::resolve::PRINT_PAGE;
use warpbook_site::site::Site;
use warpbook_site::sources::{Inputs, PathSet, Sources, normalise};
use warpbook_site::{assets, config, html, markdown, parallel, summary};

use crate::directive::render_block;
use crate::preprocess::{self, Rewrites};

/// What to build, and how.
#[derive(Clone, Default)]
pub(crate) struct Options {
    /// The book's folder.
    pub root: PathBuf,
    /// The output folder, where it is not the book's `build-dir`.
    pub output: Option<PathBuf>,
    /// Errors that lose content become warnings, and are marked in the page.
    pub keep_going: bool,
    /// Files may be read from outside the book's folder and its git repository.
    pub allow_outside: bool,
    /// The book's preprocessors may be run.
    pub run_preprocessors: bool,
    /// Replaces the book's `site-url`.
    pub site_url: Option<String>,
    /// The site is for a preview server, so it lies at the root and has no public address.
    pub is_preview: bool,
    /// Only the print page is wanted, even if the book has turned it off.
    pub is_for_print: bool,
    /// Warn of Markdown files that are not part of the book.
    pub find_unlisted: bool,
    /// Answers and solutions are left out.
    pub is_for_students: bool,
}

/// The work that one build leaves for the next, so that only changed chapters are parsed and rendered again.
#[derive(Default)]
pub(crate) struct Cache {
    /// The book that the drafts were parsed for.
    book: Book,
    /// The chapters that preprocessors changed.
    rewrites: Rewrites,
    drafts: Vec<Arc<Draft>>,
    rendered: Rendered,
}

/// What a build made.
pub(crate) struct Outcome {
    /// The site, in memory; `None` if there were errors.
    pub site: Option<Site>,
    /// Errors and warnings, in reading order.
    pub diagnostics: Vec<Diagnostic>,
    /// The absolute path of every file and folder that the build read, or looked for and did not find.
    pub read: PathSet,
}

/// Builds a book in memory.
pub(crate) fn build(options: &Options, cache: &mut Cache) -> Outcome {
    let root = match find_root(&options.root) {
        Ok(root) => root,
        Err(diagnostic) => {
            let sought = ["book.toml", "src/SUMMARY.md"].map(|file| std::path::absolute(options.root.join(file)));
            let mut read = PathSet::default();
            sought.iter().flatten().for_each(|path| read.insert(&normalise(path)));
            return Outcome { site: None, diagnostics: vec![diagnostic], read };
        }
    };
    let sources = Sources::new(&root, options.allow_outside);
    let mut build = Build { options, sources, diagnostics: Vec::new(), progress: Progress::default() };
    let site = build.run(root, cache);
    let Build { sources, mut diagnostics, .. } = build;
    if options.keep_going {
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Warning);
    }
    let site =
        site.map_err(|fatal| diagnostics.push(fatal)).ok().filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    // A fault in a file that several chapters include is told once.
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| diagnostic.location.is_none() || seen.insert(diagnostic.clone()));
    Outcome { site, diagnostics, read: sources.into_read() }
}

/// The book's folder in canonical form, if it holds a book.
pub(crate) fn find_root(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let root = folder
        .canonicalize()
        .ok()
        .filter(|root| root.join("book.toml").exists() || root.join("src/SUMMARY.md").exists());
    root.ok_or_else(|| {
        Diagnostic::error(format!("there is no book in `{}`", shown(folder)))
            .hint("name the folder that holds book.toml, or start a book with `warpbook init DIR`")
    })
}

/// A build under way. A stage fails only if nothing can follow it; other errors are gathered.
struct Build<'a> {
    options: &'a Options,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    progress: Progress,
}

impl Build<'_> {
    fn run(&mut self, root: PathBuf, cache: &mut Cache) -> Result<Site, Diagnostic> {
        let (book, rewrites) = self.load(root, &cache.book)?;
        if book != cache.book {
            *cache = Cache { book, ..Cache::default() };
        }
        let earlier = std::mem::replace(&mut cache.rewrites, rewrites);
        let book = &cache.book;
        let mut site = Site { folder: self.output_folder(book), pages: book.chapters.len(), ..Site::default() };
        let markdown = assets::add(book, &self.sources, &mut site, &mut self.diagnostics);
        cache.drafts = self.parse(book, &cache.rewrites, (&cache.drafts, &earlier));
        let before = self.diagnostics.len();
        let mut stages =
            Stages { sources: &self.sources, diagnostics: &mut self.diagnostics, progress: &self.progress };
        let rendered = stages.render(book, &cache.drafts, &mut cache.rendered, &mut site);
        self.diagnostics[before..].iter_mut().for_each(|diagnostic| preprocess::relocate(&cache.rewrites, diagnostic));
        rendered?;
        site.is_among_sources = self.is_among_sources(book, &site.folder);
        if self.options.find_unlisted {
            self.find_unlisted(book, &cache.drafts, &markdown);
        }
        Ok(site)
    }

    fn load(&mut self, root: PathBuf, last: &Book) -> Result<(Book, Rewrites), Diagnostic> {
        let (mut config, diagnostics) = config::load(&root, &self.sources, self.options.run_preprocessors)?;
        self.diagnostics.extend(diagnostics);
        config.retitle(markdown::with_plain_maths(&config.title, &config));
        let (widgets, diagnostics) = Catalogue::load(&root, &config.modules, &self.sources, &last.widgets);
        self.diagnostics.extend(diagnostics);
        let mut book = Book { root, config, widgets, ..Book::default() };
        if self.options.is_for_students {
            // A chapter's source holds its answers.
            (book.config.is_for_students, book.config.edit_url_template) = (true, None);
        }
        if let Some(site_url) = &self.options.site_url {
            config::read_address(&mut book.config, site_url);
        }
        if self.options.is_preview {
            (book.config.site_path, book.config.address) = ("/".to_owned(), None);
        }
        if self.options.is_for_print {
            (book.config.print, book.config.search, book.config.address) = (true, false, None);
        }
        for folder in &book.config.extra_watch_dirs {
            self.sources.watch(&book.root.join(folder));
        }
        self.diagnostics.extend(summary::load(&mut book, &self.sources)?);
        let mut rewrites = Rewrites::new();
        if !book.config.preprocessing.steps.is_empty() {
            rewrites = preprocess::run(&mut book, &self.sources, &mut self.diagnostics)?;
        }
        if book.chapters.is_empty() {
            let empty = Diagnostic::error("the book has no chapters").hint("list one as `- [Title](file.md)`");
            return Err(empty.at(Location::file(&normalise(&book.src().join("SUMMARY.md")))));
        }
        if let Some(chapter) = book.chapters.iter().find(|chapter| chapter.path == PRINT_PAGE && book.config.print) {
            let clash = Diagnostic::warning("this chapter has the print page's address, so there is no print page");
            self.diagnostics.push(clash.hint("rename it").at(Location::file(&book.src().join(&chapter.source))));
            book.config.print = false;
        }
        Ok((book, rewrites))
    }

    /// Whether `folder` lies in the source folder, or holds anything that the build read.
    fn is_among_sources(&self, book: &Book, folder: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| normalise(path));
        real(folder).starts_with(real(&book.src())) || self.sources.has_read_inside(&real(folder))
    }

    fn output_folder(&self, book: &Book) -> PathBuf {
        let given =
            self.options.output.as_ref().map(|folder| std::path::absolute(folder).unwrap_or_else(|_| folder.clone()));
        normalise(&given.unwrap_or_else(|| book.root.join(&book.config.build_dir)))
    }

    /// The drafts of the chapters, then that of the 404 page. The last build's are kept if they still hold.
    fn parse(&self, book: &Book, rewrites: &Rewrites, last: (&[Arc<Draft>], &Rewrites)) -> Vec<Arc<Draft>> {
        let draft = |index: usize, chapter: &Chapter| {
            self.progress.step("Reading chapter", book.chapters.len());
            let file = normalise(&book.src().join(&chapter.source));
            let holds = |draft: &&Arc<Draft>| {
                rewrites.get(&file) == last.1.get(&file) && draft.inputs.are_unchanged(&self.sources)
            };
            let parse = || match rewrites.get(&file) {
                Some(rewritten) => {
                    markdown::parse(book, chapter, &rewritten.text, &self.sources, Inputs::default(), render_block)
                }
                None => markdown::read(book, chapter, &self.sources, render_block),
            };
            last.0.get(index).filter(holds).map_or_else(|| Arc::new(parse()), Arc::clone)
        };
        let mut drafts = parallel::map(&book.chapters, draft);
        drafts.extend(self.parse_not_found(book).map(Arc::new));
        drafts
    }

    fn parse_not_found(&self, book: &Book) -> Option<Draft> {
        let source = html::join("", book.config.input_404.as_deref().unwrap_or("404.md"));
        let name = Path::new(source.rsplit('/').next()?).with_extension("html");
        let path = name.to_string_lossy().into_owned();
        if source.is_empty() || book.chapters.iter().any(|chapter| chapter.path == path) {
            return None;
        }
        let file = book.src().join(&source);
        self.sources.watch(&file);
        let words = &book.config.words;
        let chapter = Chapter { title: words.text("missing.title").to_owned(), source, path, ..Chapter::default() };
        if book.config.input_404.is_some() || file.exists() {
            return Some(markdown::read(book, &chapter, &self.sources, render_block));
        }
        // A finished `404.html` among the book's files is the author's own page.
        let is_needed = !book.src().join(&chapter.path).exists();
        let link = format!("[{}](index.html)", words.markdown_with("missing.first_page", &[]));
        let (title, text) =
            (words.markdown_with("missing.title", &[]), words.markdown_with("missing.text", &[("link", &link)]));
        is_needed.then(|| {
            markdown::parse(
                book,
                &chapter,
                &format!("# {title}\n\n{text}\n"),
                &self.sources,
                Inputs::default(),
                render_block,
            )
        })
    }

    /// Warns of each of `markdown` that is neither a chapter nor included by one.
    fn find_unlisted(&mut self, book: &Book, drafts: &[Arc<Draft>], markdown: &[String]) {
        let listed: HashSet<&str> = drafts.iter().map(|draft| draft.chapter.source.as_str()).collect();
        for source in markdown.iter().filter(|source| !listed.contains(source.as_str())) {
            let path = normalise(&book.src().join(source));
            if !self.sources.has_read(&path) {
                let unlisted =
                    Diagnostic::warning(format!("SUMMARY.md leaves out `{source}`, and no chapter includes it"));
                self.diagnostics.push(
                    unlisted.hint(format!("add `- [Title]({source})`, or move the file")).at(Location::file(&path)),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_rebuild_parses_only_what_changed_and_equals_a_fresh_build() {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| fs::write(folder.path().join(path), text).unwrap();
        fs::create_dir(folder.path().join("src")).unwrap();
        write("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)");
        write("src/a.md", "{ref}`law`");
        write("src/b.md", "{{#include ../part.txt}}");
        let options = Options { root: folder.path().to_owned(), ..Options::default() };
        let files = |cache: &mut Cache| {
            let site = build(&options, cache).site?;
            Some(
                site.files.iter().map(|(path, file)| (path.clone(), file.read().unwrap().to_vec())).collect::<Vec<_>>(),
            )
        };
        let mut cache = Cache::default();
        assert!(files(&mut cache).is_none());

        for before in ["", "```{math}\nx\n```\n"] {
            let earlier = cache.drafts.clone();
            write("part.txt", &format!("{before}```{{math}}\n:name: law\ny\n```"));
            assert!(files(&mut cache).unwrap() == files(&mut Cache::default()).unwrap());
            assert!(Arc::ptr_eq(&earlier[0], &cache.drafts[0]) && !Arc::ptr_eq(&earlier[1], &cache.drafts[1]));
        }
        write("src/SUMMARY.md", "- [B](b.md)\n- [A](a.md)");
        assert!(files(&mut cache).unwrap() == files(&mut Cache::default()).unwrap());
    }

    #[test]
    fn a_rebuild_renders_only_the_pages_that_changed_and_equals_a_fresh_build() {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| fs::write(folder.path().join(path), text).unwrap();
        for path in ["src", "theme/templates", "theme/styles"] {
            fs::create_dir_all(folder.path().join(path)).unwrap();
        }
        write("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)\n- [C](c.md)");
        write("src/a.md", "See {ref}`law`.");
        write("src/b.md", "```{math}\n:name: law\ny\n```");
        write("src/c.md", "Words");
        let (options, mut cache) = (Options { root: folder.path().to_owned(), ..Options::default() }, Cache::default());
        let mut last = build(&options, &mut cache).site.unwrap();
        for (path, text, rendered) in [
            ("src/c.md", "Other words", "c"),
            ("src/c.md", "---\ndescription: Unseen\n---\nOther words", "c"),
            ("src/c.md", "```{roofline}\n```", "c"),
            ("src/b.md", "```{math}\n:name: first\nx\n```\n```{math}\n:name: law\ny\n```", "ab"),
            ("theme/templates/head.html", "<meta name=one>", "abc"),
            ("theme/templates/head.html", "<meta name=two>", "abc"),
            ("theme/styles/own.css", "p { margin: 0 }", "abc"),
            ("theme/index.hbs", "Only a warning", ""),
            ("book.toml", "book.title = 'Titled'", "abc"),
        ] {
            write(path, text);
            let (again, fresh) = (build(&options, &mut cache), build(&options, &mut Cache::default()));
            let site = again.site.unwrap();
            assert!(site.files == fresh.site.unwrap().files && again.diagnostics == fresh.diagnostics, "{text}");
            let is_new = |name: &char| {
                let address = |site: &Site| site.files[&format!("{name}.html")].read().unwrap().as_ptr();
                address(&site) != address(&last)
            };
            assert_eq!("abc".chars().filter(is_new).collect::<String>(), rendered, "{text}");
            last = site;
        }
    }

    #[test]
    fn a_rebuild_draws_again_when_a_module_appears_or_changes() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let write = |path: &str, bytes: &[u8]| fs::write(root.join(path), bytes).unwrap();
        write("book.toml", b"book.src = '.'\nwidgets.mine.module = 'mine.wasm'");
        write("SUMMARY.md", b"- [A](a.md)");
        write("a.md", b"```{tally}\n```");
        let (options, mut cache) = (Options { root: root.clone(), ..Options::default() }, Cache::default());
        let missing = build(&options, &mut cache);
        assert!(missing.site.is_none() && missing.read.contains(&root.join("mine.wasm")));

        let module = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released/interface-1.wat"));
        for (words, is_kept) in [("The first", false), ("The first", true), ("The other", false)] {
            let earlier = cache.drafts.clone();
            write("mine.wasm", &wat::parse_str(module.as_ref().unwrap().replace("The tally", words)).unwrap());
            let site = build(&options, &mut cache).site.unwrap();
            assert!(String::from_utf8_lossy(&site.files["a.html"].read().unwrap()).contains(words));
            assert_eq!(Arc::ptr_eq(&earlier[0], &cache.drafts[0]), is_kept);
        }
    }
}
