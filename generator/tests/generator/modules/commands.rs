//! `new-widget` and `build-widgets`. Compiling the starter needs the WASM target, so `.ci/run` does that.

use super::{assert_holds, book_with, tally};
use crate::harness::{Book, Run};

#[test]
fn a_new_widget_is_added_after_the_authors_settings() {
    let table = "[widgets.my-dial]\nmodule = \"widgets/my-dial.wasm\"\ncrate = \"widgets/my-dial\"\n";
    for (before, added) in [
        ("", table.to_owned()),
        ("[book]\r", format!("\n\n{table}")),
        ("# Mine.\n[book]\ntitle   = 'A' # no line break", format!("\n\n{table}")),
        ("\u{feff}[book]\r\n", format!("\n{table}").replace('\n', "\r\n")),
    ] {
        let book = Book::new(&[("book.toml", before), ("src/page.md", "Text.")]);
        assert_holds(
            &book.run("new-widget my-dial").stdout,
            &["widgets/my-dial/src/lib.rs", "build-widgets", "```{my-dial}"],
        );
        assert_eq!(book.read("book.toml"), format!("{before}{added}"));
        assert_holds(&book.read("widgets/my-dial/src/lib.rs"), &["\"my-dial\""]);
        assert!(book.has("widgets/my-dial/.kit/kit/src/lib.rs") && book.has("widgets/my-dial/.kit/model/Cargo.toml"));

        book.run("build").gives(0, "warning: the module `widgets/my-dial.wasm` has not been compiled yet");
        book.write("src/page.md", "```{my-dial}\n```");
        book.run("build").gives(1, "src/page.md:1:5: error: there is no directive or widget `my-dial`");
    }
}

#[test]
fn a_new_widget_that_is_refused_changes_nothing() {
    let book = book_with(&tally(), "");
    book.write("widgets/taken/notes.txt", "Mine.");
    let refuses = |name: &str, message: &str| {
        let before = book.files(".");
        book.run(&format!("new-widget {name}")).gives(1, message);
        assert!(book.files(".") == before);
    };
    refuses("../up", "cannot be a widget's name");
    refuses("Dial", "lower-case");
    refuses("taken", "`widgets/taken` already exists");
    refuses("mine", "the book already has `mine`");
    refuses("tally", "the book already has `tally`");
    refuses("banks", "is built in");
    refuses("quiz", "is built in");
    refuses("dial nowhere", "there is no book in `nowhere`");
    book.write("book.toml", "widgets = { mine = { module = 'widgets/mine.wasm' } }");
    refuses("dial", "cannot be added to this file");
    book.write("book.toml", b"\xff\xfe#\0");
    refuses("dial", "save it as UTF-8");
}

#[test]
fn the_book_is_found_from_a_folder_within_it() {
    let book = book_with(&tally(), "");
    book.write("widgets/notes/a.txt", "");
    let run = |command: &str| Run::of(book.command(command).current_dir(book.root.join("widgets/notes")));
    assert_holds(&run("widgets tally").stdout, &["Counts up to nine."]);
    assert_holds(&run("eval tally count=5 --json").stdout, &["total"]);
    run("build-widgets").gives(1, "the book names no crate of widgets");
    run("new-widget dial").gives(0, "");
    assert!(book.has("widgets/dial/Cargo.toml"));
    run("build-widgets .").gives(1, "there is no book in");
}

#[test]
fn compiling_says_what_is_missing() {
    let book = Book::of("");
    book.run("build-widgets").gives(1, "warpbook new-widget NAME");
    book.run("new-widget dial").gives(0, "");
    Run::of(book.command("build-widgets").env_remove("RUSTC").env("PATH", ""))
        .gives(1, "cannot run `rustc`: it is not installed");
}

/// Scripts stand in for rustc and Cargo.
#[cfg(unix)]
#[test]
fn only_a_sound_module_replaces_the_last() {
    let book = Book::of("```{tally}\n```");
    book.run("new-widget dial").gives(0, "");
    let folder = book.root.join("widgets/dial");
    let compiler = super::in_repository("generator/tests/generator/modules/rustc.sh");
    let compile = |libraries: &str| {
        let mut command = book.command("build-widgets");
        Run::of(command.env("RUSTC", &compiler).env("TARGET_LIBRARIES", libraries).env("CARGO", "sh"))
    };
    compile("none").gives(1, "rustup target add wasm32-unknown-unknown");

    // With the shell as Cargo, `cargo rustc` runs this file.
    book.write("widgets/dial/rustc", r#"echo '{"filenames":["'"$PWD"'/made.wasm"]}'; test -f made.wasm"#);
    compile(".").gives(1, "the crate in `widgets/dial` does not compile");

    std::fs::remove_dir_all(folder.join(".kit")).unwrap();
    book.write("widgets/dial/made.wasm", wat::parse_str(tally()).unwrap());
    assert_holds(&compile(".").stdout, &["Built widgets/dial.wasm", "which has `tally`"]);
    assert!(book.has("widgets/dial/.kit/kit/Cargo.toml"));

    book.write("widgets/dial/made.wasm", wat::parse_str("(module)").unwrap());
    compile(".").gives(1, "does not export");
    book.build();
}
