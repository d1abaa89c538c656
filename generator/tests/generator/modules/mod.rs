//! A book's own widgets. The modules here are written in WebAssembly's text format, so the tests need no WASM compiler.

mod commands;
mod example;
mod faults;
mod figures;
mod released;
// The widget that `new-widget` writes, so that it is linted and its own tests are run.
#[path = "../../../starter-widget/lib.rs"]
mod starter;

use std::path::{Path, PathBuf};

use crate::harness::Book;

const SETTINGS: &str = "[widgets.mine]\nmodule = \"widgets/mine.wasm\"\n";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The text of the frozen module, whose widget is `tally`.
fn tally() -> String {
    std::fs::read_to_string(in_repository("tests/released/interface-1.wat")).unwrap()
}

/// That text, with one piece changed.
#[track_caller]
fn tally_with(old: &str, new: &str) -> String {
    let text = tally();
    assert!(text.contains(old), "the module has no {old}");
    text.replacen(old, new, 1)
}

/// A book of one chapter, `page.md`, that names one module.
fn book_with(module: &str, markdown: &str) -> Book {
    let book = Book::new(&[("src/page.md", markdown), ("book.toml", SETTINGS)]);
    book.write("widgets/mine.wasm", wat::parse_str(module).unwrap());
    book
}

#[track_caller]
fn assert_holds(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "{piece} is not in\n{text}");
    }
}
