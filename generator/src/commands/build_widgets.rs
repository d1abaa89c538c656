//! `warpbook build-widgets`.

use std::path::PathBuf;
use std::process::ExitCode;

use warpbook_site::diagnostic::{Diagnostic, listed, shown};

use super::modules::BookModules;
use crate::widget_crate;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The book's folder [default: . if it has a book.toml, else book, else the nearest above]
    dir: Option<PathBuf>,
    /// Let crates and modules lie outside the book's folder and its git repository
    #[arg(long)]
    allow_outside: bool,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    match compile_all(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(diagnostic) => super::fail(&diagnostic),
    }
}

fn compile_all(arguments: &Arguments) -> Result<(), Diagnostic> {
    let BookModules { root, named, sources } = BookModules::read(arguments.dir.as_deref(), arguments.allow_outside)?;
    if named.iter().all(|settings| settings.crate_folder.is_none()) {
        let hint = "start one with `warpbook new-widget NAME`, or add `crate = \"FOLDER\"` to a module in book.toml";
        return Err(Diagnostic::error("the book names no crate of widgets").hint(hint));
    }
    for settings in &named {
        let Some(folder) = &settings.crate_folder else { continue };
        let (module, bytes) = widget_crate::compile(&root, settings, &root.join(folder), &sources)?;
        let (file, widgets) = (shown(&root.join(&settings.file)), listed(module.widgets.iter().map(|it| it.name)));
        super::print(&format!("Built {file} ({} kB), which has {widgets}.\n", bytes.div_ceil(1000)));
    }
    Ok(())
}
