//! The files that are published as they are: those beside the chapters, and those that `book.toml` adds.

use std::path::{Path, PathBuf};

use crate::book::Book;
use crate::config::KIT_FOLDER;
use crate::diagnostic::{Diagnostic, Location, shown};
use crate::limits::SOURCE_FILES;
use crate::output;
use crate::site::{Content, Site};
use crate::sources::{Sources, normalise};

/// Names that belong to tools, and may hold what must not be published.
const PRIVATE: [&str; 9] =
    [".git", ".hg", ".svn", ".jj", ".gitignore", ".gitkeep", ".gitattributes", ".DS_Store", ".env"];

/// Adds the files to the site. Gives the Markdown files of the source folder, which are not published.
pub fn add(book: &Book, sources: &Sources, site: &mut Site, diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    let src = normalise(&book.src());
    let own = [
        site.folder.clone(),
        book.root.join(&book.config.build_dir),
        book.root.join("book.toml"),
        book.root.join("target"),
    ];
    let crates = book.config.modules.iter().filter_map(|module| module.crate_folder.as_ref());
    let made_for_crates =
        crates.flat_map(|folder| ["target", KIT_FOLDER].map(|made| book.root.join(folder).join(made)));
    let real = |path: PathBuf| path.canonicalize().unwrap_or_else(|_| normalise(&path));
    let skipped = own.into_iter().chain(made_for_crates).map(real).collect();
    let mut walk = Walk { sources, site, diagnostics, skipped, ancestors: Vec::new(), markdown: Vec::new(), count: 0 };
    walk.folder(&src.canonicalize().unwrap_or(src), "");
    let Walk { markdown, count, .. } = walk;
    if count > SOURCE_FILES {
        let refusal = Diagnostic::error(format!("the source folder holds more than the limit of {SOURCE_FILES} files"));
        diagnostics.push(refusal.hint("move out what the book does not publish").at(Location::file(&book.src())));
    }

    for (path, source, location) in &book.config.additional_files {
        match sources.bytes(&book.root.join(source)) {
            Ok(bytes) => site.add(path, bytes),
            Err(diagnostic) => diagnostics.push(diagnostic.at(location.clone())),
        }
    }
    if let Some(host) = &book.config.cname {
        site.add("CNAME", format!("{host}\n"));
    }
    markdown
}

/// Whether a file is an editor's backup, swap or lock file.
fn is_scratch(name: &str) -> bool {
    name.ends_with('~')
        || name.starts_with(".#")
        || name.starts_with("._")
        || name.starts_with(".env.")
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && [".swp", ".swo", ".swx", ".tmp"].iter().any(|ending| name.ends_with(ending)))
}

struct Walk<'a> {
    sources: &'a Sources,
    site: &'a mut Site,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Canonical paths.
    skipped: Vec<PathBuf>,
    ancestors: Vec<PathBuf>,
    markdown: Vec<String>,
    count: usize,
}

impl Walk<'_> {
    /// Adds a folder, given in canonical form, whose site path starts with `prefix`.
    fn folder(&mut self, folder: &Path, prefix: &str) {
        self.ancestors.push(folder.to_owned());
        for name in self.sources.list(folder) {
            self.count += 1;
            if self.count > SOURCE_FILES {
                break;
            }
            let path = folder.join(&name);
            match name.to_str() {
                Some(name) if PRIVATE.contains(&name) || is_scratch(name) => {}
                Some(name) if !name.contains(['\\', '\n']) => self.entry(path, format!("{prefix}{name}")),
                _ => self.warn(&path, "its name cannot be part of an address", "rename it"),
            }
        }
        self.ancestors.pop();
    }

    fn entry(&mut self, path: PathBuf, site_path: String) {
        let Ok(mut metadata) = path.symlink_metadata() else { return };
        if site_path.ends_with(".md") && !metadata.is_dir() {
            return self.markdown.push(site_path);
        }
        let mut real = path.clone();
        if metadata.is_symlink() {
            let Ok(target) = path.metadata() else {
                return self.warn(&path, "it is a symbolic link that leads nowhere", "mend it or remove it");
            };
            metadata = target;
            real = match self.sources.resolve(&path) {
                Ok(real) => real,
                Err(diagnostic) => return self.diagnostics.push(diagnostic.at(Location::file(&path))),
            };
        }
        if self.skipped.contains(&real) || (metadata.is_dir() && output::is_ours(&real)) {
            return;
        }
        if metadata.is_file() {
            self.sources.watch(&real);
            self.site.add(site_path, Content::Copy(real));
        } else if !metadata.is_dir() {
            self.warn(&path, "it is not a plain file", "move it out of the source folder");
        } else if self.ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) {
            self.warn(&path, "it is a symbolic link to a folder that holds it", "link to the files that are needed");
        } else {
            self.folder(&real, &format!("{site_path}/"));
        }
    }

    fn warn(&mut self, path: &Path, why: &str, hint: &str) {
        let warning = Diagnostic::warning(format!("`{}` is not published, as {why}", shown(path)));
        self.diagnostics.push(warning.hint(hint).at(Location::file(path)));
    }
}
