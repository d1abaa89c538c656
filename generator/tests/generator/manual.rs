//! The manual's examples build without a diagnostic.

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::harness::Book;

/// The pages whose examples are meant for the book that `init` starts.
const PAGES: [&str; 4] = ["writing.md", "maths.md", "directives.md", "configuration.md"];

/// The fenced blocks of the manual in one language.
fn examples(language: &str) -> Vec<String> {
    let mut examples = Vec::new();
    for page in PAGES {
        let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page)).unwrap();
        let events: Vec<Event> = Parser::new(&text).collect();
        for pair in events.windows(2) {
            if let [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Event::Text(code)] = pair
                && &**info == language
            {
                examples.push(code.to_string());
            }
        }
    }
    examples
}

fn starter() -> Book {
    let book = Book::empty();
    book.run("init .").gives(0, "");
    book
}

#[test]
fn the_markdown_examples_build() {
    let (summaries, chapters): (Vec<_>, Vec<_>) =
        examples("markdown").into_iter().partition(|text| text.starts_with("# Summary"));
    assert!(summaries.len() == 1 && chapters.len() > 10);
    let book = starter();
    let mut summary = summaries.concat();
    for (index, text) in chapters.iter().enumerate() {
        book.write(&format!("src/example{index}.md"), text);
        summary += &format!("\n[Example](example{index}.md)\n");
    }
    book.write("src/SUMMARY.md", summary);
    book.build();
}

#[test]
fn the_settings_examples_build() {
    let settings = examples("toml");
    assert!(!settings.is_empty());
    for text in settings {
        let book = starter();
        let bibliography = if text.contains("[book]") { "" } else { "book.bibliography = 'references.bib'\n" };
        book.write("book.toml", format!("{bibliography}{text}"));
        book.build();
    }
}
