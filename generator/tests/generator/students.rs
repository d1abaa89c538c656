//! Handouts: the students' edition, and the print page's contents.

use crate::harness::Book;

const CHAPTER: &str = "# Queues

:::{exercise}
:name: wait
How long?
:::

:::{solution} wait
## Zebra heading
Zebra.[^note] $$\\begin{equation} z \\label{inner} \\end{equation}$$
:::

[^note]: Zebra note.

:::{answer}
Zebra answer.
:::

```{quiz}
Which?

- [x] This

  Zebra reason.
- [ ] That

  Zebra mistake.
```

```{coalescing}
:stride: 8
:controls: stride
:goal: sectors == 4
:solution: stride=1
:hint: Move closer.
```

\\begin{equation} y \\label{outer} \\end{equation}

See \\eqref{inner} and \\eqref{outer}.
";

#[test]
fn the_students_edition_gives_nothing_away_and_keeps_the_numbers() {
    let book = Book::of(CHAPTER);
    let secrets = ["Zebra", "zebra", "data-correct=\"true", "stride = 1", "&quot;stride&quot;:&quot;1&quot;"];
    let whole = book.build().read("book/page.html");
    assert!(secrets.iter().all(|secret| whole.contains(secret)), "{whole}");

    book.run("check --students").gives(0, "");
    book.run("build --students").gives(0, "");
    for (path, content) in book.files("book").iter().filter(|(path, _)| !path.ends_with(".css")) {
        let content = String::from_utf8_lossy(content);
        assert_eq!(secrets.iter().find(|secret| content.contains(**secret)), None, "{path}");
    }
    let page = book.read("book/page.html");
    for kept in ["How long?", "<li>This</li>", "Move closer.", "href=\"#outer\">(1.2)</a>"] {
        assert!(page.contains(kept), "{kept} is not in {page}");
    }
}

#[test]
fn the_print_page_lists_its_chapters_first() {
    let summary = "[Start](a.md)\n\n# Part\n\n- [One <T>](b.md)\n  - [Two](c.md)\n- [Draft]()";
    let book = Book::new(&[("src/SUMMARY.md", summary), ("src/a.md", "# A"), ("src/b.md", "# B"), ("src/c.md", "# C")]);
    let page = book.bare().build().read("book/print.html");
    let (contents, chapters) = page.split_once("</nav>").unwrap();
    for (id, words) in
        [("a", "<span></span> Start"), ("b", "<span>1</span> One &lt;T&gt;"), ("c", "<span>1.1</span> Two")]
    {
        assert!(contents.contains(&format!("<a href=\"#chapter-{id}\">{words}</a>")), "{contents}");
        assert!(chapters.contains(&format!("id=\"chapter-{id}\"")));
    }
    assert!(contents.contains(">Part<") && !contents.contains("Draft"));
}

#[test]
fn the_students_edition_publishes_no_file_that_holds_an_answer() {
    let page = "# Task\n\n{{#include both.py:1}} [Data](given.csv)\n\n![A](shared.svg)\n\n\
        :::{solution}\n{{#include both.py:2}} ![B](sub/the%20plot.svg) ![A](shared.svg) [Code](whole.py#top)\n\n\
        {value}`rows(\"results.csv\")` {value}`rows(\"given.csv\")`\n:::\n";
    let withheld = ["both.py", "sub/the plot.svg", "whole.py", "results.csv"];
    let kept = ["given.csv", "shared.svg", "unmentioned.txt"];
    let book = Book::of(page);
    book.write("book.toml", "output.html.edit-url-template = 'https://example.org/edit/{path}'");
    withheld.iter().chain(&kept).for_each(|name| book.write(&format!("src/{name}"), "n\n1\n2\n"));
    let is_published = |name: &&str| book.has(&format!("book/{name}"));

    assert!(book.build().read("book/page.html").contains("example.org/edit"));
    assert!(withheld.iter().chain(&kept).all(is_published));
    book.run("build --students").gives(0, "");
    assert_eq!(withheld.into_iter().find(is_published), None);
    assert!(kept.iter().all(is_published) && !book.read("book/page.html").contains("example.org/edit"));
}

#[test]
fn an_answers_footnotes_take_their_own_notes_and_files_with_them() {
    let notes = "[^a]: Kept.[^b]\n\n[^b]: Also kept.\n\n[^c]: See[^d] ![A](plot.svg)\n\n[^d]: Zebra.";
    let book = Book::of(&format!("Why?[^a]\n\n:::{{answer}}\nSo.[^c]\n:::\n\n{notes}"));
    book.write("src/plot.svg", "<svg/>");
    assert!(book.build().read("book/page.html").contains("Zebra") && book.has("book/plot.svg"));
    book.run("build --students").gives(0, "");
    let page = book.read("book/page.html");
    assert!(page.contains("Also kept.") && !page.contains("Zebra") && !book.has("book/plot.svg"), "{page}");
}

#[test]
fn a_work_that_only_an_answers_footnote_cites_is_not_listed_for_students() {
    let text = "See {cite}`kept`.\n\n:::{answer}\nSo.[^a]\n:::\n\n[^a]: {cite}`kept, hidden`\n\n:::{bibliography}\n:::";
    let book = Book::of(text);
    book.write("book.toml", "book.bibliography = 'works.bib'");
    book.write("works.bib", "@book{kept, title = {Horse}, year = 2000}\n@book{hidden, title = {Zebra}, year = 2001}");
    assert!(book.build().read("book/page.html").contains("Zebra"));
    book.run("build --students").gives(0, "");
    let page = book.read("book/page.html");
    assert!(page.contains("Horse") && !page.contains("Zebra"), "{page}");
}

#[test]
fn a_footnote_written_inside_an_answer_takes_no_citation_from_the_text() {
    let book =
        Book::of("See {cite}`kept`.\n\n:::{answer}\nSo.[^a]\n\n[^a]: {cite}`kept`\n:::\n\n:::{bibliography}\n:::");
    book.write("book.toml", "book.bibliography = 'works.bib'");
    book.write("works.bib", "@book{kept, title = {Horse}, year = 2000}");
    book.run("build --students").gives(0, "");
    assert!(book.read("book/page.html").contains("Horse"));
}

#[test]
fn no_answer_becomes_a_pages_description() {
    let answers = ":::{answer}\nZebra.\n:::\n\n```{quiz}\n- [x] This\n  Zebra.\n- [ ] That\n  Zebra.\n```";
    let page = Book::of(&format!("$x$\n\n1. Why?\n\n{answers}\n\nAfter.")).build().read("book/page.html");
    assert!(page.contains("<meta name=\"description\" content=\"After.\">"), "{page}");
}

#[test]
fn a_misspelt_solution_is_reported() {
    for name in ["solutoin", "solutions"] {
        Book::of(&format!("```{{{name}}}\nZebra.\n```")).run("check --students").gives(1, "did you mean `solution`?");
    }
}

#[test]
fn a_solution_between_mysts_gates_is_reported() {
    let book = Book::of("```{solution-start} one\n```\nZebra.\n```{solution-end}\n```");
    book.run("check --students").gives(1, "put that text between `:::{solution}` and `:::`");
}

#[test]
fn back_matter_after_the_appendices_has_no_letter() {
    let summary = "- [A](a.md)\n\n# Appendices\n\n- [B](b.md)\n\n[Index](c.md)";
    let book = Book::new(&[("src/SUMMARY.md", summary), ("src/a.md", "# A"), ("src/b.md", "# B"), ("src/c.md", "# C")]);
    let page = book.bare().build().read("book/print.html");
    assert!(page.contains("<span>A</span> B") && page.contains("<span></span> Index"), "{page}");
}

#[test]
fn search_gives_away_no_answer_and_no_hint() {
    let book = Book::of(&format!("{CHAPTER}\n:::{{answer}} The horse\nZebra.\n:::").replace("Zebra note", "A note"));
    let words = book.build().read("book/search/text-0.js");
    assert!(["How long?", "This That", "The horse"].iter().all(|kept| words.contains(kept)), "{words}");
    assert!(!words.contains("Zebra") && !words.contains("Move closer"), "{words}");
    book.run("build --students").gives(0, "");
    assert!(!book.read("book/search/text-0.js").contains("horse"));
}
