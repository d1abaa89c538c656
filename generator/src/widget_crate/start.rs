//! Starts a crate with one widget in a book, and names its module in `book.toml`.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use warpbook_site::diagnostic::{Diagnostic, Location, cannot_write, shown};
use warpbook_site::sources::{decode, parse_toml};

use super::kit;

/// Stands for the widget's name in [`FILES`].
const PLACEHOLDER: &str = "my-widget";

/// The manifest is kept under another name, as Cargo leaves a folder with a `Cargo.toml` out of a package.
const FILES: [(&str, &str); 3] = [
    ("Cargo.toml", include_str!("../../starter-widget/manifest.toml")),
    ("src/lib.rs", include_str!("../../starter-widget/lib.rs")),
    (".gitignore", "/target/\n"),
];

/// Starts the crate of the widget `name` in the book in `root`, and gives its folder. Nothing is overwritten.
pub(crate) fn start(root: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    let (folder, settings) = (root.join("widgets").join(name), root.join("book.toml"));
    for path in [&folder, &folder.with_extension("wasm")] {
        if path.symlink_metadata().is_ok() {
            let taken = Diagnostic::error(format!("`{}` already exists, so nothing was written", shown(path)));
            return Err(taken.hint("choose another name"));
        }
    }
    let addition = addition_to(&settings, name)?;
    let mut settings_file =
        OpenOptions::new().create(true).append(true).open(&settings).map_err(cannot_write(&settings))?;
    fs::create_dir_all(folder.join("src")).map_err(cannot_write(&folder))?;
    for (path, text) in FILES {
        let path = folder.join(path);
        fs::write(&path, text.replace(PLACEHOLDER, name)).map_err(cannot_write(&path))?;
    }
    kit::unpack(&folder)?;
    settings_file.write_all(addition.as_bytes()).map_err(cannot_write(&settings))?;
    Ok(folder)
}

/// The text that names the module when it is put at the end of `book.toml`, in that file's own line endings.
fn addition_to(settings: &Path, name: &str) -> Result<String, Diagnostic> {
    let refuse = |why: &str, hint: &str| {
        Diagnostic::error(format!("{why}, so nothing was written")).hint(hint).at(Location::file(settings))
    };
    let text = String::from_utf8(fs::read(settings).unwrap_or_default())
        .map_err(|_| refuse("this file is not in UTF-8", "save it as UTF-8"))?;
    let gap = match text.chars().last() {
        None => "",
        Some('\n') => "\n",
        Some(_) => "\n\n",
    };
    let table = format!("{gap}[widgets.{name}]\nmodule = \"widgets/{name}.wasm\"\ncrate = \"widgets/{name}\"\n");
    let addition = if text.contains("\r\n") { table.replace('\n', "\r\n") } else { table };
    parse_toml(settings, &decode(settings, (text + &addition).into_bytes())?).map_err(|_| {
        let why = format!("the table `[widgets.{name}]` cannot be added to this file");
        refuse(&why, "write each of its `widgets` as a table of its own, under a line such as `[widgets.NAME]`")
    })?;
    Ok(addition)
}
