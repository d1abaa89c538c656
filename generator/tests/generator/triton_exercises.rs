//! Triton in `{exercise}`, `{playground}` and `warpbook grade`.

use crate::harness::Book;

const MANIFEST: &str = r#"title = "Double"
learn = "Mask the last tile."
launches = [{ n = 128 }, { n = 100 }]
timed = { n = 16777216 }
grid = ["ceil(n / BLOCK)"]
num_warps = 2

[derived]
HALF = 32
BLOCK = "2 * HALF"

[[buffer]]
name = "x"
shape = ["n"]
fill = "10 * normal"

[[buffer]]
name = "out"
shape = ["n"]

[[goal]]
text = "Shared out"
check = "busiest_program_results <= BLOCK"

[[goal]]
text = "In tiles"
check = "global_load_requests <= programs"

[[goal]]
text = "Small tiles"
check = "largest_tile <= BLOCK"
"#;

const REFERENCE: &str = "__global__ void k(const float* x, float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = 2 * x[threadIdx.x];
}
";

const SOLUTION: &str = "import triton
import triton.language as tl

@triton.jit
def double(x, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, 2 * tl.load(x + i, i < n), i < n)
";

fn book() -> Book {
    Book::new(&[
        ("src/page.md", "# Page\n\n```{exercise} ../double\n```\n"),
        ("double/exercise.toml", MANIFEST),
        ("double/task.md", "Double each number.\n"),
        ("double/reference.cu", REFERENCE),
        ("double/solution.triton.py", SOLUTION),
        ("double/starter.triton.py", &SOLUTION.replace(", i < n", "")),
    ])
}

#[test]
fn an_exercise_in_triton_is_proved_and_shown_in_its_terms() {
    let book = book().bare();
    let page = book.build().read("book/page.html");
    for part in ["2 programs · x[128] · out[128] · HALF = 32, BLOCK = 64", "derived;BLOCK;2 * HALF\n", "\ntriton\n"]
    {
        assert!(page.contains(part), "{part}\n{page}");
    }
    book.write("double/solution.triton.py", SOLUTION.replace("2 *", "3 *"));
    book.run("check").gives(1, "the solution disagrees with the reference");
}

#[test]
fn lazy_answers_miss_a_goal_and_the_exercises_values_replace_defaults() {
    let book = book();
    let alone =
        "for start in range(0, n * (tl.program_id(0) == 0), BLOCK):\n        i = start + tl.arange(0, BLOCK)\n    ";
    let one_by_one = "for j in range(BLOCK):\n        i = tl.program_id(0) * BLOCK + j\n    ";
    let index = "i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)\n";
    for (old, new, told) in [
        (index, alone, "missed  Shared out: 128 (at most 64)"),
        (index, one_by_one, "missed  In tiles: 128 (at most 2)"),
        ("tl.arange(0, BLOCK)", "tl.arange(0, 2 * BLOCK) % BLOCK", "missed  Small tiles: 128 (at most 64)"),
        ("i < n)\n", "i < n - 1)\n", "`out[127]` was never written"),
        ("tl.constexpr", "tl.constexpr = 16", "n = 100: passed"),
    ] {
        book.write("mine.py", SOLUTION.replace(old, new));
        let run = book.run("grade double mine.py");
        assert!(run.stdout.contains(told), "{new}\n{}{}", run.stdout, run.stderr);
        assert_eq!(run.status == Some(0), told.ends_with("passed"));
    }
}

#[test]
fn grade_gives_each_of_the_labs_warnings_once() {
    let book = book();
    book.write("mine.py", SOLUTION.replace("    i = ", "    i = j = "));
    let run = book.run("grade double mine.py");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert_eq!(run.stderr.matches("warning: Triton 3.6 refuses an assignment").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("mine.py:6:"), "{}", run.stderr);
}

#[test]
fn an_exercise_takes_only_the_kind_of_kernel_that_it_is_set_for() {
    let book = book();
    book.run("grade double double/reference.cu").gives(1, "takes only Triton");
    book.write("double/starter.cu", REFERENCE);
    book.write("double/solution.cu", REFERENCE);
    book.run("check").gives(1, "has a `grid`, but no `block`");

    book.write("double/exercise.toml", format!("block = [128]\n{MANIFEST}"));
    book.run("check").gives(1, "exercise.toml:24:10: error: `busiest_program_results` is known only of Triton's");

    book.write("double/exercise.toml", format!("block = [128]\n{}", MANIFEST.split("[[goal]]").next().unwrap()));
    for stem in ["starter", "solution"] {
        std::fs::rename(
            book.root.join(format!("double/{stem}.triton.py")),
            book.root.join(format!("double/{stem}.py")),
        )
        .unwrap();
    }
    book.run("grade double double/solution.py").gives(1, "takes no Triton");
    book.run("check").gives(1, "starter.triton.py and solution.triton.py");
}

#[test]
fn a_mistake_in_a_derived_value_is_shown_where_it_is() {
    let book = book();
    for (old, new, place) in [("2 * HALF", "2 * WHOLE", "exercise.toml:10:14"), ("HALF =", "n =", "exercise.toml:9:1")]
    {
        book.write("double/exercise.toml", MANIFEST.replace(old, new));
        book.run("check").gives(1, place);
    }
}

#[test]
fn a_playground_in_triton_needs_a_grid_and_no_block() {
    let book = book().bare();
    book.write("double/mine.py", SOLUTION);
    let arguments = ":arguments: x=iota:100 out=zeros:100 n=100 BLOCK=64";
    book.write("src/page.md", format!("```{{playground}} ../double/mine.py\n:grid: 2\n{arguments}\n```\n"));
    assert!(book.build().read("book/page.html").contains("data-language=\"triton.py\" data-example=\"mine\""));
    book.write("src/page.md", format!("```{{playground}} ../double/mine.py\n{arguments}\n```\n"));
    book.run("check").gives(1, "has no launch");
}

/// Triton's kernel, and one of Numba's.
fn both_dialects() -> String {
    format!("{SOLUTION}\nfrom numba import cuda\n@cuda.jit\ndef threads(out):\n    out[cuda.grid(1)] = 1\n")
}

#[test]
fn the_kernel_that_a_playground_names_decides_its_dialect() {
    let book = book().bare();
    book.write("double/mine.py", both_dialects());
    let page = |block: &str| {
        let options = format!(":kernel: threads\n:grid: 2\n{block}:arguments: out=zeros:64\n");
        book.write("src/page.md", format!("```{{playground}} ../double/mine.py\n{options}```\n"));
    };
    page(":block: 32\n");
    assert!(book.build().read("book/page.html").contains("data-language=\"py\" data-example=\"mine\""));
    page("");
    book.run("check").gives(1, "this `playground` has no launch");
}

#[test]
fn the_kernel_that_a_listing_names_decides_its_dialect() {
    let book = book().bare();
    book.write("book.toml", "[listings]\nwhole-files = ['py']\nplayground = 'play'\n");
    book.write("double/first.cu", "int main() {}\n");
    let playground = "```{playground} ../double/first.cu\n:name: play\n```\n";
    book.write("src/page.md", format!("```python\n{{{{#include ../double/mine.py}}}}\n```\n\n{playground}"));
    let launch = "# LAB kernel: threads\n# LAB grid: 2\n# LAB arguments: out=zeros:64\n";
    book.write("double/mine.py", both_dialects() + launch);
    book.run("build").gives(0, "it has no launch");
    book.write("double/mine.py", both_dialects() + launch + "# LAB block: 32\n");
    assert!(book.build().read("book/page.html").contains("Open in the lab"));
}
