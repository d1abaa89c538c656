//! `eval`, `widgets`, and values in prose.

use crate::harness::Book;

#[test]
fn eval_prints_the_readouts_as_one_flat_object() {
    let run = Book::empty().run("eval coalescing stride=2 --json");
    let want = r#"{"sectors":8,"lines":2,"fetches":8,"bytes_used":128,"bytes_moved":256,"efficiency":0.5,"rows":1,"columns":63}"#;
    assert_eq!((run.status, run.stdout.trim()), (Some(0), want));
}

#[test]
fn eval_tells_bad_input_from_wrong_usage() {
    let book = Book::empty();
    book.run("eval colaescing").gives(1, "did you mean `coalescing`?");
    book.run("eval banks index=lane/0").gives(1, "index:1:1: error: at lane 0: division by zero");
    book.run("eval banks data=none.csv").gives(1, "none.csv");
    book.run("eval banks stride").gives(2, "NAME=VALUE");
    book.run("eval banks -o picture.jpg").gives(2, ".svg or .png");
}

#[test]
fn an_exported_picture_has_its_colours_and_its_text() {
    let book = Book::empty();
    book.run("eval coalescing -o a.png").gives(0, "");
    book.run("eval coalescing --dark -o a.svg").gives(0, "");
    assert!(!book.read("a.svg").contains("var("));
    let picture = resvg::tiny_skia::Pixmap::decode_png(&book.files(".")["a.png"]).unwrap();
    let count =
        |colour| picture.pixels().iter().filter(|pixel| (pixel.red(), pixel.green(), pixel.blue()) == colour).count();
    let (teal, ink) = (count((0x0b, 0x7f, 0x78)), count((0x1d, 0x25, 0x28)));
    assert!(teal > 10_000 && ink > 500, "{teal} teal pixels, and {ink} of text");
}

#[test]
fn values_come_from_figures_tables_and_gpus() {
    let page = "```{coalescing}\n:name: read\n:stride: 8\n```\n\n{value}`read.sectors * h100.sms` {fixed}`percent(read.efficiency)` \
        {value}`cell(\"t.csv\", \"note\", \"size\", 2)` {value}`sum(\"t.csv\", \"size\") / rows(\"t.csv\")`";
    let book = Book::new(&[("src/page.md", page), ("src/t.csv", "Size;Note\n1;one\n2;<two>\n")]).bare();
    let html = book.build().read("book/page.html");
    for want in [
        r#"data-value="read.sectors * (1.32e2)" data-figures="read">4,224<"#,
        r#""value">12.5%<"#,
        ">&lt;two&gt;<",
        ">1.5<",
    ] {
        assert!(html.contains(want), "{want} is not in {}", &html[html.rfind("<p>").unwrap()..]);
    }
}

#[test]
fn an_authors_text_stays_text_in_a_figure() {
    let page = "```{plot}\n:data: t.csv\n:y: <b>\"y\"</b>\n:sliders: k: <i>\" onclick=\"x; 0..1; 1\n:presets: <u>: k=0\n:readouts: r: <s>; \"<q>\"\n```";
    let book = Book::new(&[("src/page.md", page), ("src/t.csv", "name,<em>\n</text><script>,1\nb,2\n")]).bare();
    let html = book.build().read("book/page.html");
    assert!(html.contains("&lt;/text&gt;&lt;script&gt;"));
    for markup in ["<b>\"", "<i>", "\" onclick", "<u>", "<s>", "<q>", "<em>", "<script>"] {
        assert!(!html.contains(markup), "{markup}");
    }
}

#[test]
fn the_widget_reference_is_what_the_declarations_give() {
    let committed = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/widgets.md")).unwrap();
    let fresh = Book::empty().run("widgets --markdown").stdout;
    assert!(committed.replace('\r', "") == fresh, "run `cargo run -- widgets --markdown > docs/widgets.md`");
}

#[test]
fn a_pages_drawings_leave_out_tips_and_groups_but_no_text() {
    let page = "```{coalescing}\n```\n\n```{plot}\n:x: a data-tip=\"b\"; 0..1\n:curves: Line: x\n```";
    let html = Book::of(page).bare().build().read("book/page.html").replace("&quot;", "\"");
    assert!(html.contains(r#">a data-tip="b""#) && !html.contains(r#"" data-tip="#) && !html.contains("data-group"));
}

#[test]
fn a_slider_reaches_the_solution_of_its_challenge() {
    let page = "```{banks}\n:stride: 64\n:goal: conflicts == 0 && stride > 64\n:solution: stride=65\n```";
    let html = Book::of(page).bare().build().read("book/page.html");
    assert!(html.contains(r#"name="stride" min="0" max="65""#) && html.contains(r#"data-top="65""#));
}

#[test]
fn a_prediction_carries_its_answer_and_the_authors_tolerance() {
    let page = "```{coalescing}\n:stride: 8\n:predict: efficiency\n:tolerance: 5 %\n```\n\n\
        ```{plot}\n:sliders: tolerance: Tolerance; 0..9; 1\n:tolerance: 3\n:readouts: r: R; tolerance\n:predict: r\n```";
    let html = Book::of(page).bare().build().read("book/page.html");
    assert!(html.contains(r#"data-answer="0.125" data-tolerance="5%""#) && html.contains(r#"data-answer="3">"#));
}
