//! `warpbook new-widget`.

use std::path::PathBuf;
use std::process::ExitCode;

use warpbook_site::config::{MODULE_NAME_RULE, is_module_name};
use warpbook_site::diagnostic::{Diagnostic, shown};

use super::modules::BookModules;
use crate::{directive, widget_crate};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The widget's name, which chapters will use, such as cache-lines
    name: String,
    /// The book's folder [default: . if it has a book.toml, else book, else the nearest above]
    dir: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    match start(arguments) {
        Ok(next_steps) => super::print(&next_steps),
        Err(diagnostic) => super::fail(&diagnostic),
    }
}

fn start(Arguments { name, dir }: &Arguments) -> Result<String, Diagnostic> {
    if !is_module_name(name) {
        return Err(Diagnostic::error(format!("`{name}` cannot be a widget's name")).hint(MODULE_NAME_RULE));
    }
    let book = BookModules::read(dir.as_deref(), false)?;
    let (catalogue, _) = book.load();
    if book.named.iter().any(|module| module.name == *name) || catalogue.module_of(name).is_some() {
        return Err(Diagnostic::error(format!("the book already has `{name}`")).hint("choose another name"));
    }
    if catalogue.find(name).is_some() || directive::is_built_in(name) {
        return Err(Diagnostic::error(format!("`{name}` is built in, and your widget would hide it"))
            .hint("choose another name"));
    }
    let source = shown(&widget_crate::start(&book.root, name)?.join("src/lib.rs"));
    let folder = dir.as_deref().map(|dir| format!(" {}", super::for_shell(&shown(dir)))).unwrap_or_default();
    Ok(format!(
        "Started the widget `{name}` in {source}, and named its module in book.toml.

Compile it, now and after each change:

    warpbook build-widgets{folder}

Then put it in a chapter:

    ```{{{name}}}
    The caption.
    ```
"
    ))
}
