//! Finds a book's own widgets for the commands that do not build the book.

use std::path::{Path, PathBuf};

use warpbook_figures::Widget;
use warpbook_model::notation::text::suggest;
use warpbook_site::config::{self, ModuleSettings};
use warpbook_site::diagnostic::{Diagnostic, Severity};
use warpbook_site::module::Catalogue;
use warpbook_site::sources::Sources;

use crate::pipeline::find_root;

/// The modules that a book names.
pub(super) struct BookModules {
    pub root: PathBuf,
    pub named: Vec<ModuleSettings>,
    pub sources: Sources,
}

impl BookModules {
    /// Reads `[widgets]` from the book in `folder`, or in the nearest one.
    pub fn read(folder: Option<&Path>, allow_outside: bool) -> Result<Self, Diagnostic> {
        let root = find_root(&folder.map_or_else(nearest_book, Path::to_owned))?;
        let sources = Sources::new(&root, allow_outside);
        let (named, diagnostics) = config::load_modules(&root, &sources)?;
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(Diagnostic::is_error);
        super::report(&warnings);
        errors.into_iter().next().map_or(Ok(Self { root, named, sources }), Err)
    }

    pub fn load(&self) -> (Catalogue, Vec<Diagnostic>) {
        Catalogue::load(&self.root, &self.named, &self.sources, &Catalogue::default())
    }
}

/// The usual book, or else the nearest folder above with a `book.toml`, since an author works in a widget's crate.
fn nearest_book() -> PathBuf {
    let usual = super::usual_book();
    if find_root(&usual).is_ok() {
        return usual;
    }
    let here = std::env::current_dir().unwrap_or_default();
    here.ancestors().find(|folder| folder.join("book.toml").is_file()).map_or(usual, Path::to_owned)
}

/// The arguments of the commands that look widgets up.
#[derive(clap::Args)]
pub(super) struct CatalogueArguments {
    /// The book whose own widgets are offered too [default: . if it has a book.toml, else book, else one above, if any]
    #[arg(long, value_name = "DIR")]
    book: Option<PathBuf>,
    /// Let the book's modules lie outside its folder and its git repository
    #[arg(long)]
    allow_outside: bool,
}

impl CatalogueArguments {
    /// The widgets on offer. Faults in a book that nobody asked for are only warnings, as the built-in widgets need none.
    pub fn catalogue(&self) -> Result<Catalogue, Diagnostic> {
        let folder = self.book.clone().unwrap_or_else(nearest_book);
        if self.book.is_none() && find_root(&folder).is_err() {
            return Ok(Catalogue::default());
        }
        let (catalogue, mut diagnostics) = match BookModules::read(Some(&folder), self.allow_outside) {
            Ok(book) => book.load(),
            Err(diagnostic) => (Catalogue::default(), vec![diagnostic]),
        };
        if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error() && self.book.is_some()) {
            return Err(error.clone());
        }
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        super::report(&diagnostics);
        Ok(catalogue)
    }
}

/// The widget that the command line names.
pub(super) fn find(catalogue: &Catalogue, name: &str) -> Result<&'static Widget, Diagnostic> {
    catalogue.find(name).ok_or_else(|| {
        let known: Vec<_> = catalogue.names().collect();
        catalogue.explain(Diagnostic::error(format!("unknown widget `{name}`")).hint(suggest(name, &known)))
    })
}
