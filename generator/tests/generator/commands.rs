//! `init`, `check` and `build` as commands: their statuses, their closing lines, and what they touch.

use crate::harness::Book;
use crate::validity;

#[test]
fn a_new_book_is_clean_and_has_live_figures() {
    let book = Book::empty();
    book.write(".gitignore", "Mine.");
    book.run("init .").gives(0, "");
    assert_eq!(book.read(".gitignore"), "Mine.");
    assert_eq!(book.run("check").stdout, "Checked 4 pages and 4 figures: no problems.\n");
    assert!(!book.has("book"));

    let closing = book.run("build").stdout;
    assert!(closing.starts_with("Built 4 pages and 4 figures in ") && closing.ends_with(" s. Open book/index.html\n"));
    assert!(
        book.read("book/figures.html").contains("figures.js") && !book.read("book/writing.html").contains("figures.js")
    );
    for (path, page) in book.files("book").iter().filter(|(path, _)| path.ends_with(".html")) {
        assert_eq!(validity::fault(&String::from_utf8_lossy(page)), None, "{path}");
    }
}

#[test]
fn init_changes_no_file() {
    let book = Book::of("Mine.");
    let before = book.files("");
    book.run("init .").gives(1, "already has `src/SUMMARY.md` and `book.toml`, so nothing was written");
    assert!(book.files("") == before);
}

#[test]
fn the_book_is_looked_for_here_and_then_in_book() {
    let project = Book::empty();
    project.run("build").gives(1, "there is no book in `book`");
    project.run("init book").gives(0, "");
    project.run("build -d site").gives(0, "");
    assert!(project.has("site/index.html") && !project.has("book/book"));
    project.run("build --fast").gives(2, "--fast");
}

#[test]
fn a_value_follows_the_controls_only_on_its_figures_page() {
    let figure = "```{coalescing}\n:name: warp\n:stride: 8\n:controls: stride\n```\n\n";
    let [live, fixed] = ["{value}`warp.sectors * 32`", "{fixed}`warp.sectors * 32`"];
    let book = Book::new(&[("src/a.md", &format!("{figure}{live} {fixed}")), ("src/b.md", live)]).bare();
    let still = "<span class=\"value\">1,024</span>";
    let counts =
        |page: &str| (book.read(page).matches(">1,024</span>").count(), book.read(page).matches(still).count());
    book.build();
    assert_eq!(counts("book/b.html"), (1, 1));
    assert_eq!(counts("book/a.html").1, 1);
    assert!(counts("book/a.html").0 > 1);
    assert_eq!(counts("book/print.html").1, 3);
}

#[test]
fn a_failed_expectation_stops_the_build() {
    let book = Book::of("Text.\n\n```{coalescing}\n:stride: 8\n:expect: sectors == 4\n```\n");
    book.run("build").gives(1, "src/page.md:5:10: error: ");
    assert!(!book.has("book"));
}

#[test]
fn an_unknown_name_with_options_is_answered_with_the_known_ones() {
    let run = Book::of("```{gadget}\n:size: 3\n```").run("build");
    run.gives(1, "src/page.md:1:5: error: there is no directive or widget `gadget`");
    run.gives(1, "`warpbook widgets` lists the widgets; the others are `admonition`, `answer`, ");
}

/// The library's one public item keeps its released type.
const _: fn() -> std::process::ExitCode = warpbook::run;

#[test]
fn a_suggested_command_is_safe_to_paste() {
    for (folder, typed) in [("plain", "plain"), ("my book", "\"my book\""), ("it's $x", r"'it'\''s $x'")] {
        let book = Book::empty();
        let run = crate::harness::Run::of(book.command("init").arg(folder));
        assert!(run.stdout.ends_with(&format!("serve --open {typed}\n")), "{}", run.stdout);
    }
}
