//! The settings of `book.toml`.

mod listings;
mod maths;
mod mdbook;
mod preprocessors;
mod read;
mod section;
mod topics;
mod widgets;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use self::listings::Listings;
pub(crate) use self::maths::Maths;
pub(crate) use self::preprocessors::Preprocessing;
pub use self::preprocessors::{Preprocessor, Step};
pub use self::read::{load, load_modules, read_address};
pub use self::widgets::{KIT_FOLDER, MODULE_NAME_RULE, ModuleSettings, is_module_name};
use crate::diagnostic::Location;
use crate::language::Words;

/// A book's settings, with defaults filled in. Paths are relative to the book's folder.
#[derive(Debug, Default, PartialEq)]
pub struct Config {
    /// May be empty.
    pub title: String,
    /// The name under which readers' progress is stored; empty for one made from the title.
    pub id: String,
    pub authors: Vec<String>,
    pub description: String,
    /// A BCP 47 tag.
    pub language: String,
    /// What the book is given to say in that language.
    pub words: Words,
    pub right_to_left: bool,
    pub src: PathBuf,
    /// The BibTeX file, and where `book.toml` names it.
    pub bibliography: Option<(PathBuf, Location)>,
    /// Citations give authors and years, and not numbers.
    pub cites_by_author: bool,
    /// The folder of CSV files that `{value}` knows by name.
    pub data: Option<PathBuf>,
    pub build_dir: PathBuf,
    /// More folders for `serve` to watch.
    pub extra_watch_dirs: Vec<PathBuf>,
    /// The folder whose files override the theme's. It need not exist.
    pub theme: PathBuf,
    /// Site paths: the pipeline copies these files.
    pub additional_css: Vec<String>,
    pub additional_js: Vec<String>,
    /// For each of those: its site path, its source and where `book.toml` names it.
    pub additional_files: Vec<(String, PathBuf, Location)>,
    /// The path at which the site is served, with a slash at both ends. `/` by default.
    pub site_path: String,
    /// The site's whole address, ending in a slash, where `site-url` or `cname` gives its host.
    pub address: Option<String>,
    pub cname: Option<String>,
    pub repository_url: Option<String>,
    /// `{path}` stands for a chapter's file, relative to the book's folder.
    pub edit_url_template: Option<String>,
    /// The contents show chapter numbers.
    pub section_labels: bool,
    pub search: bool,
    pub print: bool,
    pub smart_punctuation: bool,
    pub definition_lists: bool,
    /// `> [!NOTE]` is an admonition.
    pub admonitions: bool,
    /// `\\(…\\)` and `\\[…\\]` are maths.
    pub mathjax: bool,
    pub(crate) maths: Maths,
    /// Answers and solutions are left out. The command line sets this.
    pub is_for_students: bool,
    /// The 404 page's source, relative to `src`, where it is not `404.md`; empty for no such page.
    pub input_404: Option<String>,
    /// By language, the prefix that hides a line of a listing.
    pub hidelines: BTreeMap<String, String>,
    pub listings: Listings,
    pub(crate) redirects: Vec<Redirect>,
    pub preprocessing: Preprocessing,
    /// For each topic of the estimate's advice, the page that teaches it: a file in `src`, with any fragment.
    pub topics: Vec<(warpbook_lab::estimate::Topic, String)>,
    /// The modules of the book's own widgets.
    pub modules: Vec<ModuleSettings>,
}

/// An old address, and the one that replaces it.
#[derive(Debug, PartialEq)]
pub(crate) struct Redirect {
    pub from: String,
    pub to: String,
    pub location: Location,
}

impl Config {
    /// Changes the title that readers see. Their progress stays stored under the title as it is written.
    pub fn retitle(&mut self, title: String) {
        if title != self.title && self.id.is_empty() {
            self.id.clone_from(&self.title);
        }
        self.title = title;
    }
}
