//! The files of a theme: the default's, with the book's own laid over them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::assets::is_code;
use crate::book::Book;
use crate::diagnostic::{Diagnostic, Location};
use crate::sources::{Sources, normalise};

/// Files by which mdBook's theme is overridden. They assume its markup, so they are not used.
const MDBOOK_FILES: [&str; 8] = [
    "book.js",
    "highlight.js",
    "highlight.css",
    "css/chrome.css",
    "css/general.css",
    "css/print.css",
    "css/variables.css",
    "fonts/fonts.css",
];
/// How deep a theme's folders may nest, which also ends a loop of symbolic links.
const DEEPEST: usize = 6;

/// One file of a theme.
#[derive(PartialEq)]
pub(crate) struct File {
    /// Its path inside the theme, with forward slashes.
    pub name: String,
    pub bytes: Cow<'static, [u8]>,
    /// Where it lies, if it is the book's own.
    pub origin: Option<PathBuf>,
}

impl File {
    /// The content of a template, stylesheet or script, which `load` has decoded.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// Whether it is the book's own, and was written to work beside the first release's files in `folder`.
    pub fn needs_released(&self, folder: &str) -> bool {
        let is_part = self.name.ends_with(".js") || self.name == "lab/bench.css";
        self.origin.is_some() && self.name.starts_with(folder) && is_part
    }

    /// Warns of a file at the top of the book's theme that would have an effect only in one of its folders.
    fn misplaced_warning(&self) -> Option<Diagnostic> {
        let path = self.origin.as_ref()?;
        let is_template = |file: &(&str, &[u8])| file.0.strip_prefix("templates/") == Some(&self.name);
        let folder = match self.name.as_str() {
            "warpbook.css" => "styles",
            "warpbook.js" => "scripts",
            _ if warpbook_themes::DEFAULT.iter().any(is_template) => "templates",
            _ => return None,
        };
        let warning = Diagnostic::warning("this file changes no page where it is").at(Location::file(path));
        Some(warning.hint(format!("move it to the theme's `{folder}/` folder")))
    }

    /// Warns of a module of the default theme that was copied as it stands, since the build bundles nothing.
    fn module_warning(&self) -> Option<Diagnostic> {
        let is_joined = ["scripts/", "figures/", "lab/"].iter().any(|folder| self.name.starts_with(folder))
            || ["lab.js", "search.js", "progress-file.js"].contains(&self.name.as_str());
        let path = self.origin.as_ref().filter(|_| is_joined && self.name.ends_with(".js"))?;
        let text = self.text();
        let starts = ["\nimport {", "\nimport \"", "\nexport const ", "\nexport class ", "\nexport function "];
        let at = starts.iter().filter_map(|start| text.find(start)).min()?;
        Some(Diagnostic::warning("this script is a module, which a page cannot run as it stands")
                .at(Location::new(path, &text, at + 1))
                .hint("bundle it first, as with `esbuild --bundle`, and give it the name of a file in warpbook's themes/built"))
    }
}

/// The theme's files, and warnings about the book's own.
pub(crate) fn load(book: &Book, sources: &Sources) -> Result<(Vec<File>, Vec<Diagnostic>), Diagnostic> {
    let embedded =
        |&(name, bytes): &(&str, &'static [u8])| File { name: name.into(), bytes: bytes.into(), origin: None };
    let mut files: Vec<File> =
        warpbook_themes::DEFAULT.iter().filter(|file| !is_language(file.0)).map(embedded).collect();
    let folder = book.root.join(&book.config.theme);
    let additional = book.config.additional_css.iter().chain(&book.config.additional_js);
    let additional: Vec<PathBuf> = additional.map(|path| normalise(&book.root.join(path))).collect();
    let mut foreign = Vec::new();
    for name in names_under(&folder, "", sources) {
        let path = normalise(&folder.join(&name));
        if additional.contains(&path) || is_language(&name) {
            continue;
        }
        if name.ends_with(".hbs") || MDBOOK_FILES.contains(&name.as_str()) {
            foreign.push(name);
            continue;
        }
        let is_text = name.starts_with("templates/") || is_code(&name);
        let bytes = if is_text { sources.text(&path).map(String::into_bytes) } else { sources.bytes(&path) };
        let bytes = bytes.map_err(|error| error.or_at(|| Location::file(&path)))?.into();
        let file = File { name, bytes, origin: Some(path) };
        match files.iter_mut().find(|default| default.name == file.name) {
            Some(default) => *default = file,
            None => files.push(file),
        }
    }
    let warning = (!foreign.is_empty()).then(|| {
        Diagnostic::warning(format!("mdBook's Handlebars theme is not used: {}", foreign.join(", ")))
            .at(Location::file(&folder))
            .hint(
                "warpbook's templates are Tera files in the theme's `templates/` folder; `head.html` adds to the head",
            )
    });
    let released = files.iter().find(|file| file.needs_released("figures/")).and_then(|file| file.origin.as_ref());
    let too_old = released.filter(|_| book.widgets.modules().next().is_some()).map(|path| {
        Diagnostic::warning("this file brings in version 0.1's scripts, which cannot redraw the book's own widgets")
            .at(Location::file(path))
            .hint("move its code to the theme's `scripts/` folder, or to `additional-js`")
    });
    let of_files = files.iter().filter_map(|file| file.misplaced_warning().or_else(|| file.module_warning()));
    let warnings = warning.into_iter().chain(too_old).chain(of_files).collect();
    Ok((files, warnings))
}

/// Whether a file holds a language's words, which are read with the book's settings.
fn is_language(name: &str) -> bool {
    name.starts_with(crate::language::FOLDER) && name.ends_with(".toml")
}

/// The files in the folder `prefix` of `root` and below it, without hidden files and editors' backups.
fn names_under(root: &Path, prefix: &str, sources: &Sources) -> Vec<String> {
    let mut names = Vec::new();
    for entry in sources.list(&root.join(prefix)) {
        let Some(entry) = entry.to_str().filter(|name| !name.starts_with(['.', '#']) && !name.ends_with('~')) else {
            continue;
        };
        let name = format!("{prefix}{entry}");
        if !root.join(&name).is_dir() {
            names.push(name);
        } else if name.matches('/').count() < DEEPEST && entry != "node_modules" {
            names.extend(names_under(root, &format!("{name}/"), sources));
        }
    }
    names
}
