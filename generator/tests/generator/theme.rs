//! A book's own theme files, and what the default theme links to.

use crate::harness::Book;

#[test]
fn a_book_overrides_the_theme_file_by_file() {
    let book = Book::new(&[
        ("src/deep/page.md", "# Page"),
        ("theme/templates/head.html", "\u{feff}<meta name=\"own\" content=\"{{ root }}{{ page.path }}\">"),
        ("theme/styles/print.css", "/* my print */"),
        ("theme/styles/more.css", "/* my addition */"),
        ("theme/favicon.png", "picture"),
    ]);
    let page = book.build().read("book/deep/page.html");
    assert!(page.contains("\n<meta name=\"own\" content=\"../deep/page.html\">"), "{page}");
    assert!(page.contains("<link rel=\"icon\" href=\"../assets/favicon.png\">") && page.contains("class=\"rail\""));
    let style = book.read("book/assets/warpbook.css");
    assert!(
        style.ends_with("/* my print */\n/* my addition */\n") && style.contains(".rail") && !style.contains("@page")
    );
    assert_eq!(book.read("book/assets/favicon.png"), "picture");
}

#[test]
fn a_mistake_in_a_template_is_placed_in_the_books_file() {
    for (template, message) in [
        ("<p>\n  {{ page.titel }}", "theme/templates/foot.html:2:"),
        ("{% if %}", "theme/templates/foot.html:1:"),
        ("{{ root | nope }}", "theme/templates/foot.html"),
        ("{% include \"foot.html\" %}", "theme/templates/foot.html"),
        ("{% include \"missing.html\" %}", "theme/templates/foot.html"),
    ] {
        Book::new(&[("src/page.md", "# Page"), ("theme/templates/foot.html", template)]).run("build").gives(1, message);
    }
}

#[test]
fn an_mdbook_theme_gives_one_warning_and_its_additions_still_load() {
    let book = Book::new(&[
        ("book.toml", "[output.html]\nadditional-css = [\"theme/styles/x y.css\"]\nadditional-js = [\"x.js\"]"),
        ("src/page.md", "# Page"),
        ("x.js", ""),
        ("theme/styles/x y.css", "/* once */"),
        ("theme/index.hbs", "{{#if x}}"),
        ("theme/css/general.css", "/* mdBook's */"),
    ]);
    let run = book.run("build");
    run.gives(0, "css/general.css, index.hbs");
    assert_eq!(run.stderr.matches("warning:").count(), 1);
    let page = book.read("book/page.html");
    assert!(page.contains("href=\"theme/styles/x%20y.css\"") && page.contains("<script defer src=\"x.js\">"));
    assert!(!book.read("book/assets/warpbook.css").contains("once") && !book.has("book/assets/css"));
}

#[test]
fn a_site_holds_the_code_of_its_live_widgets_and_of_no_other() {
    let book = Book::of("```{banks}\n:controls: stride\n```\n```{scan}\n:controls: none\n```");
    let has = |book: &Book| {
        ["figures-core", "figures-banks", "figures-scan", "figures-modules", "figures"]
            .map(|name| book.has(&format!("book/assets/{name}.wasm.js")))
    };
    assert_eq!(has(book.build()), [true, true, false, false, false]);
    // The first release's scripts load it whole.
    book.write("theme/figures/mine.js", "");
    assert_eq!(has(book.build()), [false, false, false, false, true]);
}

#[test]
fn a_site_holds_only_the_assets_that_its_pages_need() {
    let has = |book: &Book| {
        ["maths.css", "fonts/maths.woff2", "figures.css", "figures-core.wasm.js"]
            .map(|name| book.has(&format!("book/assets/{name}")))
    };
    assert_eq!(has(Book::of("Text").build()), [false; 4]);
    assert_eq!(has(Book::of("$x$").build()), [true, true, false, false]);
    assert_eq!(has(Book::of("```{banks}\n:controls: none\n```").build()), [false, false, true, false]);
    assert_eq!(has(Book::of("```{banks}\n:controls: stride\n```").build()), [false, false, true, true]);
}

#[test]
fn the_styles_of_maths_move_to_its_stylesheet() {
    let book = Book::of("$$\\begin{aligned} a &= b \\end{aligned}$$");
    let page = book.build().read("book/page.html");
    let style = page.split_once("<mtd data-style=\"").unwrap().1.split('"').next().unwrap();
    assert!(
        book.read("book/assets/maths.css").contains(&format!("[data-style=\"{style}\"][data-style] {{ {style} }}"))
    );
    assert!(!page.contains(" style="));
}

#[test]
fn progress_is_filed_under_the_id_or_else_the_title() {
    for (settings, id) in [("title = \"GPUs: A/B\"", "gpus-a-b"), ("title = \"New\"\nid = \"old\"", "old")] {
        let book = Book::new(&[("book.toml", &format!("[book]\n{settings}")), ("src/page.md", "")]);
        assert!(book.build().read("book/page.html").contains(&format!("data-book=\"{id}\"")));
    }
}

#[test]
fn a_module_copied_into_the_theme_is_warned_of() {
    let module = "// Mine.\nimport { engine } from \"./engine.js\";\n";
    let book = Book::new(&[("src/page.md", "# Page"), ("theme/figures/page.js", module), ("theme/own.js", module)]);
    let run = book.run("build");
    run.gives(0, "theme/figures/page.js:2:1: warning: this script is a module");
    assert_eq!(run.stderr.matches("warning:").count(), 1);
}

#[test]
fn an_added_stylesheet_keeps_todays_lab() {
    let book = Book::new(&[
        ("src/page.md", "```{playground} k.cu\n:grid: 1\n:block: 1\n```"),
        ("src/k.cu", "__global__ void k() {}"),
        ("theme/lab/mine.css", "/* mine */"),
    ]);
    let style = book.build().read("book/assets/lab-bench.css");
    assert!(style.contains(".cm-editor") && style.ends_with("/* mine */\n"));
}

#[test]
fn a_cname_may_be_pasted_as_an_address_or_left_empty() {
    let book = Book::of("Text.");
    book.write("book.toml", "output.html.cname = 'https://example.org/'");
    assert!(book.build().read("book/page.html").contains("href=\"https://example.org/page.html\""));
    assert_eq!(book.read("book/CNAME"), "example.org\n");
    book.write("book.toml", "output.html.cname = ''");
    assert!(!book.build().read("book/page.html").contains("canonical"));
}

#[test]
fn a_file_that_is_not_joined_to_others_is_copied() {
    let names = ["search.js.map", "search.json", "styles/paper.png", "scripts/words.json"];
    let book = Book::of("Text.");
    names.iter().for_each(|name| book.write(&format!("theme/{name}"), "Zebra"));
    assert!(!book.build().read("book/assets/search.js").contains("Zebra"));
    assert!(names.iter().all(|name| book.read(&format!("book/assets/{name}")) == "Zebra"));
}

#[test]
fn a_file_in_the_wrong_folder_of_a_theme_is_warned_of() {
    for (name, place) in [("head.html", "templates/"), ("warpbook.css", "styles/"), ("warpbook.js", "scripts/")] {
        let book = Book::of("Text.");
        book.write(&format!("theme/{name}"), "");
        book.run("build").gives(0, &format!("move it to the theme's `{place}` folder"));
    }
}
