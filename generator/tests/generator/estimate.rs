//! `warpbook estimate`, the pages that its advice links to, and the book's table of checked estimates.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use warpbook_lab::estimate::EstimateOptions;
use warpbook_lab::{Form, Language, Source};

use crate::harness::Book;

const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../book");
const TRANSPOSE: &str = "estimate transpose.cu --grid 256,256 --block 32,8 --arg x=zeros:67108864 \
                         --arg y=zeros:67108864 --arg n=8192 --kernel tiled<32>";

fn timed(file: &str) -> String {
    std::fs::read_to_string(Path::new(BOOK).join("kernels/timed").join(file)).unwrap()
}

fn folder(settings: &str) -> Book {
    let book = Book::of("# One\n\n```{playground} copy.cu\n:grid: 1\n:block: 32\n:arguments: y=zeros:32\n```\n");
    book.write("src/copy.cu", "__global__ void copy(float* y) { y[threadIdx.x] = 1; }\n");
    book.write("src/banks.md", "# Banks\n");
    book.write("src/SUMMARY.md", book.read("src/SUMMARY.md") + "\n- [Banks](banks.md)\n");
    book.write("book.toml", settings);
    book.write("transpose.cu", timed("transpose.cu"));
    book
}

#[test]
fn the_answer_starts_with_one_sentence_and_goes_on_to_advice_with_a_page() {
    let run = folder("[estimate.topics]\nbanks = \"banks.md#banks\"\n").run(TRANSPOSE);
    run.gives(0, "");
    let first = run.stdout.lines().next().unwrap();
    assert!(first.contains(" µs on an H100: shared memory is the limit, and line 14's bank conflicts"), "{first}");
    for words in [
        "This is an estimate",
        "Lanes are 32 floats apart in `tile`, so all hit one bank: 32 wavefronts where 1 would do.",
        "banks.md#banks",
        "as written",
        "as optimised",
    ] {
        assert!(run.stdout.contains(words), "{words}: {}", run.stdout);
    }
}

#[test]
fn the_json_has_the_time_its_bounds_and_both_kinds_of_count() {
    let book =
        folder("[output.html]\nsite-url = \"https://example.org/gpu/\"\n[estimate.topics]\nbanks = \"banks.md\"\n");
    let json =
        |options: &str| serde_json::from_str::<Value>(&book.run(&format!("{TRANSPOSE} --json {options}")).stdout);
    let answer = json("").unwrap();
    assert!(answer["limit"] == "shared" && answer["bounds"]["shared"].as_f64() < answer["microseconds"].as_f64());
    assert!(answer["shared_load_wavefronts"] == 1 << 26 && answer["as_written"]["shared_load_wavefronts"] == 1 << 26);
    assert!(answer["occupancy"] == 1.0 && answer["flops"] == 0 && answer["dram_bytes"].as_u64() > Some(500_000_000));
    assert_eq!(answer["advice"][0]["page"], "https://example.org/gpu/banks.html");

    let crowded = json("--registers 128").unwrap();
    assert!(crowded["registers"] == 128 && crowded["occupancy"] == 0.25);
    let older = json("--gpu v100").unwrap();
    assert!(older["accuracy"].as_str().unwrap().contains("unchecked"));
    assert!(older["microseconds"].as_f64() > answer["microseconds"].as_f64());
}

#[test]
fn advice_links_to_the_page_that_a_readme_becomes() {
    let site = "[output.html]\nsite-url = \"https://example.org/\"\n";
    let book = folder(&format!("{site}[estimate.topics]\nbanks = \"a.md/readme.md#b.md\"\n"));
    book.write("src/a.md/readme.md", "# Banks\n");
    let run = book.run(TRANSPOSE);
    assert!(run.stdout.contains("https://example.org/a.md/index.html#b.md"), "{}", run.stdout);
}

#[test]
fn a_cluster_is_given_as_for_the_lab() {
    let book = folder("");
    book.run(&format!("{TRANSPOSE} --cluster 2")).gives(0, "");
    book.run(&format!("{TRANSPOSE} --cluster 3")).gives(1, "not a whole number");
}

#[test]
fn mistakes_say_what_to_do() {
    let book = folder("");
    book.run(&format!("{TRANSPOSE} --gpu h10")).gives(2, "did you mean `h100`?");
    book.run(&format!("{TRANSPOSE} --registers 256")).gives(2, "255");
    book.run(&format!("{TRANSPOSE} --book src")).gives(1, "has no book.toml");
    book.run(&(TRANSPOSE.replace("32,8", "32,32") + " --registers 128")).gives(1, "registers");
    book.run("estimate src/copy.cu").gives(2, "warpbook estimate src/copy.cu --grid 4 --block 256 --arg y=iota:1024");
    book.run("estimate src/copy.cu --grid 1 --block 32 --arg y=zeros:8").gives(1, "copy.cu:1:1: error: out-of-bounds");
}

#[test]
fn a_lab_carries_its_books_links_and_a_wrong_one_is_a_warning() {
    let book = folder("[estimate.topics]\nbanks = \"banks.md\"\ntiling = \"tiles.md\"\nbank = \"banks.md\"\n");
    let run = book.run("build");
    run.gives(0, "book.toml:3:1: warning: there is no chapter `tiles.md`");
    run.gives(0, "did you mean `banks`?");
    assert!(book.read("book/index.html").contains(r#"<a data-topic="banks" href="banks.html"></a></template>"#));
}

/// The share of a table's launches that are estimated within each of two factors. Its estimates must be today's.
fn shares_within(table: &str, gpu: &str, language: Language, factors: [f64; 2]) -> [f64; 2] {
    let mut table = csv::Reader::from_path(Path::new(BOOK).join("measurements").join(table)).unwrap();
    let rows: Vec<BTreeMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let check = |row: &BTreeMap<String, String>| {
        let [kernel, grid, mut arguments] = ["kernel", "grid", "arguments"].map(|column| row[column].clone());
        let (block, shared) = if language == Language::Triton {
            // Only the command line takes a bare word for a string.
            arguments = arguments.replace("=ieee", "='ieee'");
            arguments += &format!(" num_warps={} num_stages={}", row["num_warps"], row["num_stages"]);
            ("1".into(), String::new())
        } else {
            (row["block"].clone(), row["shared"].clone())
        };
        let (launch, arguments) = Form { kernel, grid, block, shared, arguments }.parse().unwrap();
        let (text, mut options) = (timed(&row["file"]), EstimateOptions::default());
        options.gpu = warpbook_model::hardware::gpu::Gpu::find(gpu).unwrap();
        let estimate = warpbook_lab::estimate_kernel(&Source::new(&text), language, &launch, &arguments, &options);
        let timing = estimate.unwrap_or_else(|error| panic!("{row:?}: {error:?}")).timing;
        let [recorded, measured] = ["estimated", "measured"].map(|column| row[column].parse::<f64>().unwrap());
        let is_fresh = (timing.microseconds - recorded).abs() < 0.06 && timing.limit.id() == row["limit"];
        assert!(is_fresh, "run `cargo xtask estimates`: {row:?} is now {} µs", timing.microseconds);
        (recorded / measured).max(measured / recorded)
    };
    let errors: Vec<f64> = rows.par_iter().map(check).collect();
    factors.map(|factor| errors.iter().filter(|&&error| error <= factor).count() as f64 / errors.len() as f64)
}

#[test]
fn the_books_table_holds_todays_estimates_and_they_are_as_close_as_the_answer_says() {
    let [close, near] = shares_within("estimates.csv", "h100", Language::Cuda, [1.25, 2.0]);
    assert!(close > 0.5 && near >= 0.9, "{close}, {near}");
}

#[test]
fn so_does_its_table_for_triton() {
    let [close, near] = shares_within("estimates_triton.csv", "h100", Language::Triton, [1.5, 2.0]);
    assert!(close > 0.5 && near >= 0.8, "{close}, {near}");
}
