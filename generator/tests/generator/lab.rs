//! `warpbook lab`: its table, its JSON, its diagnostics and its statuses.

use crate::harness::Book;

const COPY: &str = "__global__ void copy(const float* in, float* out, int stride) {
    out[threadIdx.x] = in[threadIdx.x * stride];
}
";
const LAUNCH: &str = "lab copy.cu --grid 1 --block 32 --arg in=iota:256 --arg out=zeros:32";

fn folder(source: &str) -> Book {
    let book = Book::empty();
    book.write("copy.cu", source);
    book
}

#[test]
fn the_table_shows_each_line_against_its_ideal() {
    let run = folder(COPY).run(&format!("{LAUNCH} --arg stride=8"));
    run.gives(0, "");
    let words: Vec<_> = run.stdout.split_whitespace().collect();
    assert!(words.join(" ").contains("2 32 (ideal 4) 4 32.0 out[threadIdx.x] ="), "{}", run.stdout);
    assert!(run.stdout.ends_with("out: 0, 8, 16, 24, 32, 40, 48, 56, … (32 values)\n"));
}

#[test]
fn a_fault_is_in_the_json_and_on_standard_error() {
    let run = folder(COPY).run(&format!("{LAUNCH} --arg stride=9 --json"));
    run.gives(1, "copy.cu:2:5: error: out-of-bounds: thread 29 of block 0 reads `in[261]`");
    let fault = &serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["faults"][0];
    assert!(fault["kind"] == "out-of-bounds" && fault["line"] == 2 && fault["thread"][0] == 29);
}

#[test]
fn mistakes_name_their_place_and_wrong_usage_has_its_own_status() {
    let windows = format!("\u{feff}{}", COPY.replace("* stride]", "* /* é */ step]").replace('\n', "\r\n"));
    folder(&windows).run(LAUNCH).gives(1, "copy.cu:2:49: error: `step` is not declared");
    let book = folder(COPY);
    book.run(LAUNCH).gives(1, "copy.cu:1:17: error: `stride` needs a number");
    book.run("lab missing.cu --grid 1 --block 1").gives(1, "missing.cu: error: cannot read");
    book.run("lab copy.txt --grid 1 --block 1").gives(1, ".cu for CUDA C++");
    book.run("lab copy.cu --grid 0 --block 1").gives(2, "not a size");
    book.run("lab copy.cu --grid 1 --block 1 --arg in=twos:4").gives(2, "not a value");
}
