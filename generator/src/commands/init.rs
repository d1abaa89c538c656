//! `warpbook init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use warpbook_site::diagnostic::{Diagnostic, listed, shown};

macro_rules! starter {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../starter/", $path)))),*] };
}

/// The new book's files.
const FILES: [(&str, &str); 10] = starter![
    "src/welcome.md",
    "src/figures.md",
    "src/writing.md",
    "src/glossary.md",
    "src/line.svg",
    "src/scale.cu",
    "src/units.csv",
    "src/SUMMARY.md",
    "references.bib",
    "book.toml"
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder for the new book. It may exist; no file in it is changed
    dir: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    let folder = shown(&arguments.dir);
    match start(&arguments.dir) {
        Ok(()) => {
            let typed = super::for_shell(&folder);
            super::print(&format!("Started a book in {folder}. Preview it with: warpbook serve --open {typed}\n"))
        }
        Err(diagnostic) => super::fail(&diagnostic),
    }
}

fn start(folder: &Path) -> Result<(), Diagnostic> {
    // The files depend on each other, so one that is already there would leave a book that does not build.
    let taken: Vec<&str> =
        FILES.iter().map(|file| file.0).filter(|path| folder.join(path).symlink_metadata().is_ok()).collect();
    if !taken.is_empty() {
        let message = format!("`{}` already has {}, so nothing was written", shown(folder), listed(taken));
        return Err(Diagnostic::error(message).hint("choose another folder; an existing book needs no `init`"));
    }
    let ignore = Some((".gitignore", "/book/\n")).filter(|file| folder.join(file.0).symlink_metadata().is_err());
    for (path, text) in FILES.into_iter().chain(ignore) {
        let path = folder.join(path);
        create(&path, text).map_err(|error| Diagnostic::error(format!("cannot create `{}`: {error}", shown(&path))))?;
    }
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
