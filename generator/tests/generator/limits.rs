//! Input far beyond real books is refused, or dealt with, under a cap on memory and processor time.

use crate::harness::{Book, Run};

/// The caps stop a runaway; they are far above what any of these needs.
fn capped(book: &Book) -> Run {
    book.run_after("ulimit -d 1000000; ulimit -t 60; export RAYON_NUM_THREADS=2", "build")
}

#[test]
fn a_huge_file_is_not_read() {
    let book = Book::of("{{#include huge.txt}}");
    std::fs::File::create(book.root.join("src/huge.txt")).unwrap().set_len(1 << 34).unwrap();
    capped(&book).gives(1, "page.md:1:1: error: `src/huge.txt` is larger than the limit of 16 MiB");
}

#[test]
fn includes_cannot_multiply() {
    for leaf in ["", &"ha ".repeat(10_000)] {
        let book = Book::of("Text.\n{{#include 0.txt}}");
        for level in 0..12 {
            book.write(&format!("src/{level}.txt"), format!("{{{{#include {}.txt}}}}\n", level + 1).repeat(10));
        }
        book.write("src/12.txt", leaf);
        capped(&book).gives(1, "page.md:2:1: error: the chapter grows past its limit of 5000 includes, 16 MiB");
    }
}

#[test]
fn includes_nest_sixteen_deep() {
    let book = Book::of("{{#include 1.txt}}");
    (1..=16).for_each(|level| book.write(&format!("src/{level}.txt"), format!("{{{{#include {}.txt}}}}", level + 1)));
    book.write("src/17.txt", "Deepest.");
    capped(&book).gives(1, "16.txt:1:1: error: includes are nested deeper than the limit of 16");
    book.write("src/16.txt", "Deepest.");
    assert!(book.build().read("book/page.html").contains("Deepest."));
}

#[test]
fn deep_or_long_input_is_refused() {
    let cases = [
        ("> ".repeat(100_000) + "a", "Markdown is nested deeper than the limit of 200"),
        ("*a **b ".repeat(10_000) + &"c** d* ".repeat(10_000), "Markdown is nested deeper than the limit of 200"),
        ("<div>".repeat(20_000), "HTML is nested deeper than the limit of 200"),
        (":::{note}\n".repeat(1_000) + &":::\n".repeat(1_000), "directives are nested deeper than the limit of 16"),
        ("```{tip}\n```\n".repeat(5_000), "past its limit of 2000 directives"),
        (format!("${}x{}$", "{".repeat(1_000), "}".repeat(1_000)), "nested deeper than the limit of 64"),
        (format!("$${}$$", "x+".repeat(70_000)), "longer than the limit of 128 KiB"),
        ("{ref}`a` ".repeat(20_000), "19900 more problems in this file are not shown"),
    ];
    for (markdown, message) in cases {
        capped(&Book::of(&markdown)).gives(1, message);
    }
    let summary: String = (0..300).map(|depth| "  ".repeat(depth) + "- [Draft]()\n").collect();
    let book = Book::new(&[("src/SUMMARY.md", &format!("[A](a.md)\n\n{summary}")), ("src/a.md", "")]);
    capped(&book).gives(1, "chapters are nested deeper than the limit of 200");
}

#[test]
fn commands_in_a_formula_cannot_overflow_the_stack() {
    for command in
        [r"\sqrt", r"\hat", r"\not", r"\left(", r"\frac1", r"\mathbf", r"\bf", "x^", r"\begin{matrix}", r"\sqrt["]
    {
        let run = capped(&Book::of(&format!("$${} x$$", command.repeat(8_000 / command.len()))));
        assert!(matches!(run.status, Some(0 | 1)), "{command}: {:.300}", run.stderr);
    }
}

#[test]
fn a_deep_kernel_is_refused_however_small_the_usual_stacks_are() {
    let playground = "```{playground} deep.cu\n:grid: 1\n:block: 1\n```\n";
    let summary = ("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)\n");
    let book = Book::new(&[summary, ("src/a.md", playground), ("src/b.md", playground)]);
    book.write("src/deep.cu", "template <int N> __device__ void f() { f<N + 1>(); } __global__ void k() { f<0>(); }");
    for command in ["build", "lab src/deep.cu --grid 1 --block 1"] {
        book.run_after("ulimit -s 128; export RUST_MIN_STACK=65536", command)
            .gives(1, "nested more than 128 levels deep");
    }
}

#[test]
fn a_bibliography_cannot_loop_or_multiply() {
    let doubling: String = (0..40).map(|n| format!("@string{{s{n} = s{0} # s{0}}}\n", n + 1)).collect();
    let files = [
        "@misc{k, crossref = {b}}\n@misc{b, crossref = {k}}".to_owned(),
        "@misc{k, xdata = {k}}".to_owned(),
        "@string{a = b}\n@string{b = a}\n@misc{k, title = a}".to_owned(),
        doubling + "@string{s40 = {ha}}\n@misc{k, title = s0}",
        format!("@misc{{k, title = {{{}x{}}}}}", "\\'{".repeat(50_000), "}".repeat(50_000)),
    ];
    for bibtex in files {
        let book =
            Book::new(&[("src/a.md", "{cite}`k`"), ("book.toml", "book.bibliography = 'a.bib'"), ("a.bib", &bibtex)]);
        capped(&book).gives(1, "a.bib:");
    }
}

#[test]
fn a_table_that_is_too_large_is_refused_before_it_is_kept() {
    for row in ["1,2\n", "1\n", "1,"] {
        let book =
            Book::new(&[("src/a.md", "{value}`rows(\"t.csv\")`"), ("src/t.csv", &row.repeat(16_000_000 / row.len()))]);
        capped(&book).gives(1, "t.csv:1:1: error: the table has more than 1000000 cells");
    }
}

#[test]
fn a_table_is_held_once_however_many_chapters_ask() {
    let book = Book::empty().bare();
    let rows: String = (0..50_000).map(|n| format!("{n},{}\n", 2 * n)).collect();
    book.write("src/t.csv", format!("n,twice\n{rows}"));
    book.write("src/SUMMARY.md", (0..400).map(|n| format!("- [C](c{n}.md)\n")).collect::<String>());
    (0..400)
        .for_each(|n| book.write(&format!("src/c{n}.md"), format!(r#"{{value}}`cell("t.csv", "twice", "n", {n})`"#)));
    capped(&book).gives(0, "");
    assert!(book.read("book/c399.html").contains(">798<"));
}

#[test]
fn repetition_takes_no_quadratic_time() {
    let units = [
        "$a ",
        "$$a\n\n",
        "\\[a\n",
        "[^a",
        "[^a] ",
        "# A\n",
        "{{#",
        "{{#a b}}",
        ":::\n",
        ":a\n",
        "\\",
        "a <script>",
        "<div><!--\n\n",
        "<?a?>",
        "</b>",
        "[a](#b)",
        "{a}`b`",
        "| $a|b$ ",
    ];
    for unit in units {
        let run = capped(&Book::of(&format!("</script> --> $ <div>\n\n{}", unit.repeat(200_000 / unit.len()))));
        assert!(matches!(run.status, Some(0 | 1)), "{unit:?}: {:.300}", run.stderr);
    }
}

#[test]
fn a_very_long_line_of_code_is_shown_without_colours() {
    let line = "f(1); ".repeat(100_000);
    let book = Book::of(&format!("```js\n{line}\n```"));
    capped(&book).gives(0, "");
    assert!(book.read("book/page.html").contains(&line));
}
