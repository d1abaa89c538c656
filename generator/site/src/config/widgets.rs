//! `[widgets.NAME]`: the modules that hold the book's own widgets.

use std::path::PathBuf;

use super::read::as_path;
use super::section::Section;
use crate::diagnostic::{Diagnostic, Location};

/// The folder, in the crate of an author's widgets, that holds the kit. Everything in it is ours.
pub const KIT_FOLDER: &str = ".kit";

/// What [`is_module_name`] asks of a name, for messages.
pub const MODULE_NAME_RULE: &str =
    "start with a letter, and use up to 40 lower-case letters, digits, `-` and `_`, as in `cache-lines`";

/// A module, as the book names it.
#[derive(Clone, Debug, PartialEq)]
pub struct ModuleSettings {
    pub name: String,
    /// The `.wasm` file.
    pub file: PathBuf,
    /// The folder of the crate that it is compiled from, if the book has that.
    pub crate_folder: Option<PathBuf>,
    /// Where `book.toml` names the file.
    pub location: Location,
}

/// The name becomes part of an address, so it must mean the same on every file system.
pub fn is_module_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    name.len() <= 40 && name.starts_with(|first: char| first.is_ascii_lowercase()) && name.chars().all(is_allowed)
}

pub(super) fn read(mut widgets: Section) -> Vec<ModuleSettings> {
    widgets.keys().into_iter().filter_map(|name| read_module(&mut widgets, name)).collect()
}

fn read_module<'a>(widgets: &mut Section<'a>, name: &'a str) -> Option<ModuleSettings> {
    if !is_module_name(name) {
        widgets.report(name, Diagnostic::error(format!("`{name}` cannot be a module's name")).hint(MODULE_NAME_RULE));
        return None;
    }
    let Some(mut section) = widgets.find(&[name]).filter(|section| section.keys().contains(&"module")) else {
        let hint = format!("write the line `[widgets.{name}]`, and under it `module = \"widgets/{name}.wasm\"`");
        widgets.report(name, Diagnostic::error(format!("`widgets.{name}` must be a table with a `module`")).hint(hint));
        return None;
    };
    let (file, crate_folder) = (section.string("module").map(as_path), section.string("crate").map(as_path));
    let location = section.locate("module");
    section.finish(&[]);
    let file = file?;
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm")) {
        let wrong = Diagnostic::error(format!("`widgets.{name}.module` must name a `.wasm` file")).at(location);
        widgets.report(name, wrong.hint("name the compiled module here, and the folder of its source as `crate`"));
        return None;
    }
    Some(ModuleSettings { name: name.to_owned(), file, crate_folder, location })
}
