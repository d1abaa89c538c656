//! mdBook's preprocessors, played by a small script.

use crate::harness::Book;

/// Replaces its first argument with its second in each chapter. `PREPARE` stands for a test's own code.
const SCRIPT: &str = r#"
import json, sys
if sys.argv[-2:] == ["supports", "html"]:
    sys.exit(sys.argv[1] == "unsupported")
open("ran", "w").close()
context, book = json.load(sys.stdin)
items = book["items"]
PREPARE
def walk(items):
    for item in items:
        if "Chapter" in item:
            item["Chapter"]["content"] = item["Chapter"]["content"].replace(*sys.argv[1:3])
            walk(item["Chapter"]["sub_items"])
walk(items)
json.dump(book, sys.stdout)
"#;

const RUN: &str = "build --run-preprocessors";

fn book(settings: &str, page: &str, prepare: &str) -> Book {
    let script = SCRIPT.replace("PREPARE", prepare);
    Book::new(&[("book.toml", settings), ("src/page.md", page), ("p.py", &script), ("src/part.txt", "old part")]).bare()
}

fn step(name: &str, arguments: &str) -> String {
    format!("[preprocessor.{name}]\ncommand = \"python3 p.py {arguments}\"\n")
}

#[test]
fn a_book_alone_starts_no_program() {
    let book = book(&step("mine", "old 'very new'"), "old\n\n```mermaid\ngraph TD\n```", "");
    for command in ["build", "check"] {
        let said = book.run(command).stderr;
        assert!(said.contains("`mine` is not run") && said.contains("install mdbook-mermaid"), "{said}");
    }
    assert!(!book.has("ran") && book.read("book/page.html").contains("old"));
    book.run(RUN).gives(0, "");
    assert!(book.read("book/page.html").contains("very new"));
}

#[test]
fn programs_run_in_mdbooks_order_around_its_includes() {
    let page = "{{#title Own}}old {{#include part.txt}} \\{{#include part.txt}}";
    for (settings, text) in [
        (step("a", "old new"), "new old part {{#include part.txt}}"),
        (step("z", "old new"), "new new part {{#include part.txt}}"),
        (step("a", "old new") + "after = ['links']", "new new part"),
        (step("y", "new newer") + &step("z", "old new") + "before = ['y']", "newer newer part"),
        (step("z", "old new") + "renderers = ['epub']", "old old part"),
        (step("z", "unsupported x"), "old old part"),
    ] {
        let book = book(&settings, page, "");
        book.write("theme/templates/page.html", "{{ page.title }}: {{ page.content }}");
        book.run(RUN).gives(0, "");
        let html = book.read("book/page.html");
        assert!(html.starts_with("Own") && html.contains(text), "{settings}\n{html}");
    }
}

#[test]
fn a_program_for_mdbook_0_4_is_understood() {
    for prepare in ["items = book['sections']", "items = book['sections']; del book['items']"] {
        let book = book(&step("z", "old new"), "old", prepare);
        book.run(RUN).gives(0, "");
        assert!(book.read("book/page.html").contains("new"));
    }
}

#[test]
fn a_program_gets_the_settings_and_may_change_the_outline() {
    let prepare = r#"
assert "id" not in context["config"]["book"] and context["renderer"] == "html"
first = items[0]["Chapter"]
assert (first["number"], first["sub_items"][0]["Chapter"]["parent_names"]) == ([1], ["Page"])
name = context["config"]["preprocessor"]["z"]["word"]
first["sub_items"] = [{"Chapter": dict(first, name=name, path="made.md", source_path=None, content=name, sub_items=[])}]
"#;
    let book = book(&format!("book.id = 'b'\n{}word = 'Made'", step("z", "x y")), "[on](made.md)", prepare);
    book.write("src/SUMMARY.md", "- [Page](page.md)\n  - [Gone](gone.md)\n- [Away](https://example.org/away)");
    book.write("src/gone.md", "");
    std::fs::remove_dir_all(book.root.join("theme")).unwrap();
    let run = book.run(RUN);
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    assert!(book.read("book/page.html").contains("preprocessors.css") && book.has("book/assets/preprocessors.css"));
    assert!(book.read("book/made.html").contains("<p>Made</p>") && !book.has("book/gone.html"));
    assert!(book.files("book").values().any(|file| String::from_utf8_lossy(file).contains("example.org/away")));
}

#[test]
fn a_mistake_is_shown_at_the_authors_line() {
    let book = book(
        &step("z", "old new"),
        "old",
        "items[0]['Chapter']['content'] = 'a\\n\\n' + items[0]['Chapter']['content']",
    );
    book.write("src/page.md", "{ref}`lost`\n\n{ref}`old`\n\n{{#include none.txt}}");
    let run = book.run(RUN);
    run.gives(1, "page.md:1:7: error: nothing is named `lost`");
    run.gives(1, "page.md: error: nothing is named `new`, in text that a preprocessor changed");
    run.gives(1, "page.md:5:1: error: there is no file");
}

#[test]
fn a_program_that_goes_wrong_is_named() {
    let plain = || step("z", "a b");
    let missing = "[preprocessor.z]\ncommand = './none'\n";
    for (settings, prepare, status, message) in [
        (plain(), "sys.exit(3)", 1, "book.toml:1:15: error: the preprocessor `z` failed"),
        (plain(), "print('Working')", 1, "`z` did not write a book"),
        (plain(), "items[0]['Chapter']['path'] = '../out.md'", 1, "outside the book"),
        (plain() + "after = ['z']", "", 1, "form a cycle"),
        (missing.to_owned(), "", 1, "cannot be started as `./none`"),
        (missing.to_owned() + "optional = true", "", 0, "is not installed"),
    ] {
        book(&settings, "Text", prepare).run(RUN).gives(status, message);
    }
}
