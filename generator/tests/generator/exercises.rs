//! `{exercise}`, `{exercises}` and `{playground}`: what the build proves, and where it says that a fault lies.

use crate::harness::Book;

const MANIFEST: &str = r#"title = "Double <it>"
learn = "Guard the *last* block."
hints = ["Count the threads."]
launches = [{ n = 64 }, { n = 50 }]
grid = ["ceil(n / 32)"]
block = [32]

[[buffer]]
name = "src"
shape = ["n"]
fill = "floor(random * 100)"

[[buffer]]
name = "dst"
shape = ["n"]

[[goal]]
text = "Sectors loaded"
check = "global_load_sectors <= ceil(n / 8)"
"#;

const SOLUTION: &str = "__global__ void k(const float* src, float* dst, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) dst[i] = 2 * src[i];
}
";

const EXAMPLES: &str = r#"[[example]]
title = "Double"
file = "solution.cu"
grid = "2"
block = "32"
arguments = "src=iota:50 dst=zeros:50 n=50"
"#;

fn book() -> Book {
    Book::new(&[
        ("src/page.md", "# Page\n\n```{exercise} ../double\n```\n"),
        ("src/list.md", "```{exercises}\n```\n\nSee {ref}`exercise-double`.\n"),
        ("src/play.md", "```{playground} ../double/examples.toml\n```\n"),
        ("double/exercise.toml", MANIFEST),
        ("double/examples.toml", EXAMPLES),
        ("double/task.md", "Double each number.\n"),
        ("double/reference.cu", SOLUTION),
        ("double/solution.cu", SOLUTION),
        ("double/starter.cu", &SOLUTION.replace("if (i < n) ", "/* </pre> */ ")),
    ])
}

/// Makes each change to a fresh book, and asserts where the build's error lies and what it says.
#[track_caller]
fn refuses(file: &str, changes: &[(&str, &str, &str, &str)]) {
    for (old, new, place, message) in changes {
        let book = book();
        assert!(book.read(file).contains(old), "{old}");
        book.write(file, book.read(file).replacen(old, new, 1));
        let run = book.run("check");
        let is_told = run.stderr.lines().any(|line| line.contains(place) && line.contains(message));
        assert!(run.status == Some(1) && is_told, "{new}\n{}", run.stderr);
    }
}

#[test]
fn an_exercise_is_shown_listed_and_linked_to() {
    let book = book().bare();
    let (page, list) = (book.build().read("book/page.html"), book.read("book/list.html"));
    for part in ["Double &lt;it&gt;", "<em>last</em>", "&lt;/pre&gt;", "2 blocks of 32 threads · src[64]", "Hint 1"] {
        assert!(page.contains(part), "{part}\n{page}");
    }
    assert_eq!(list.matches("href=\"page.html#exercise-double\">Double &lt;it&gt;</a>").count(), 2, "{list}");
    let searched = book.read("book/search/text-0.js");
    assert!(searched.contains("Double") && !searched.contains("Count the threads."), "{searched}");
    assert!(book.has("book/assets/lab-core.wasm.js"));
    assert!(!Book::of("No lab.").build().has("book/assets/lab-core.wasm.js"));
}

#[test]
fn a_solution_must_pass_every_launch() {
    refuses(
        "double/solution.cu",
        &[
            ("if (i < n) ", "", "solution.cu:3:1", "the solution has a fault"),
            ("i < n", "i < n / 32 * 32", "solution.cu:1:1", "`dst[32]` was never written"),
            ("2 * src[i]", "2 * src[i] + 0.001f", "solution.cu:1:1", "disagrees with the reference"),
            ("2 * src[i]", "src[i] + src[i]", "exercise.toml:19:10", "it reaches 16, and needs at most 8"),
            ("2 * src[i]", "oops", "solution.cu:3:25", "`oops`"),
            ("int n)", "int n, int m)", "solution.cu:1:1", "gives no argument `m`"),
        ],
    );
}

#[test]
fn a_tolerance_admits_rounding_but_not_a_missing_value() {
    let book = book();
    book.write("double/exercise.toml", format!("tolerance = 1e-4\n{MANIFEST}"));
    book.write("double/solution.cu", SOLUTION.replace("2 * src[i]", "2 * src[i] + 0.001f"));
    book.build();
    book.write("double/solution.cu", SOLUTION.replace("i < n", "i < n - 1"));
    book.run("check").gives(1, "`dst[63]` was never written");
}

#[test]
fn a_solution_that_meets_only_a_newer_check_builds_with_a_warning() {
    for (change, wanted) in [
        ("{ __syncthreads(); dst[i] = 2 * src[i]; }", "a branch has taken thread"),
        ("{ int unset; dst[i] = unset ? 2 * src[i] : 0; }", "`unset`"),
    ] {
        let book = book().bare();
        book.write("double/solution.cu", SOLUTION.replace("dst[i] = 2 * src[i];", change));
        book.run("build").gives(0, wanted);
        assert_eq!(book.run("grade double double/solution.cu").status, Some(1));
    }
}

#[test]
fn a_solution_that_overwrites_an_input_builds_with_a_warning_unless_the_buffer_is_scratch() {
    let book = book().bare();
    let solution = SOLUTION.replace("const ", "").replace("2 * src[i];", "2 * src[i], src[i] = -1;");
    book.write("double/solution.cu", solution);
    book.run("build").gives(0, "the solution overwrites an input: `src[0]` is −1");
    assert!(book.read("book/page.html").contains("data-exercise=\"exercise;"));
    assert_eq!(book.run("grade double double/solution.cu").status, Some(1));

    book.write("double/exercise.toml", MANIFEST.replace("fill =", "scratch = true\nfill ="));
    assert!(book.build().read("book/page.html").contains("data-exercise=\"scratch;src\nexercise;"));
    assert_eq!(book.run("grade double double/solution.cu").status, Some(0));
}

#[test]
fn a_starter_must_compile_and_must_not_pass() {
    refuses(
        "double/starter.cu",
        &[
            ("/* </pre> */", "if (i < n)", "starter.cu:1:1", "already passes"),
            ("int i", "itn i", "starter.cu:2:5", "itn"),
        ],
    );
}

#[test]
fn a_reference_must_run_and_change_something() {
    refuses(
        "double/reference.cu",
        &[("i < n", "false", "reference.cu:1:1", "changes no buffer"), ("if (i < n) ", "", "reference.cu:3:1", "src")],
    );
}

#[test]
fn a_mistake_in_the_manifest_is_shown_where_it_is() {
    refuses(
        "double/exercise.toml",
        &[
            ("hints", "hitns", "exercise.toml:3:1", "unknown field `hitns`"),
            ("Count the", "See {ref}`nowhere`", "exercise.toml:3:", "nowhere"),
            ("[{ n = 64 }, { n = 50 }]", "[]", "exercise.toml:4:12", "no launch"),
            ("{ n = 50 }", "{ m = 50 }", "exercise.toml:4:27", "other sizes"),
            ("ceil(n / 32)", "n / 32", "exercise.toml:5:10", "a whole number"),
            ("ceil(n / 32)", "ceil(m / 32)", "exercise.toml:5:15", "`m`"),
            ("[32]", "[32, 1, 1, 1]", "exercise.toml:6:20", "three axes"),
            ("[32]", "[true]", "exercise.toml:6:10", "must be a number"),
            ("[32]", "[32]\ntolerance = nan", "exercise.toml:7:13", "tolerance"),
            ("\"src\"", "\"n\"", "exercise.toml:9:8", "already names"),
            ("\"src\"", "\"a;b\"", "exercise.toml:9:8", "cannot name"),
            ("[\"n\"]", "[\"n\", 4000000000]", "exercise.toml:10:15", "at most"),
            ("\"floor(random * 100)\"", "\"random\"\ntype = \"int32\"", "exercise.toml:11:9", "no int32"),
            ("\"floor(random * 100)\"", "1\ntype = \"quad\"", "exercise.toml:12:8", "not a type"),
            ("load_sectors", "load_sector", "exercise.toml:19:10", "global_load_sectors"),
            ("/ 8)\"", "/ 8)\"\nwhen = \"n > 99\"", "exercise.toml:20:9", "never checked"),
        ],
    );
}

#[test]
fn a_mistake_in_the_task_or_the_directive_is_shown_where_it_is() {
    refuses("double/task.md", &[("number.", "number.\n\nSee {ref}`nowhere`.", "task.md:3:", "nowhere")]);
    refuses(
        "src/page.md",
        &[
            ("../double", "../triple", "page.md:3:15", "there is no file"),
            (" ../double", "", "page.md:3:", "takes a folder"),
            ("# Page", "```{exercise} ../double\n```", "page.md:4:", "exercise-double"),
        ],
    );
    for file in ["task.md", "solution.cu", "reference.cu"] {
        let book = book();
        std::fs::remove_file(book.root.join("double").join(file)).unwrap();
        book.run("check").gives(1, file);
    }
}

#[test]
fn a_whole_program_is_an_example_with_no_launch_and_must_end_well() {
    let book = book();
    let program = |body: &str| book.write("double/whole.cu", format!("{SOLUTION}int main() {{\n    {body}\n}}\n"));
    book.write("src/play.md", "```{playground} ../double/whole.cu\n```\n");
    program("k<<<1, 32>>>(nullptr, nullptr, 0);");
    assert!(book.build().read("book/play.html").contains("data-run=\"program\""));
    program("return 3;");
    book.run("check").gives(1, "ends with status 3");
    program("float host[32]; k<<<1, 32>>>(host, host, 32);");
    book.run("check").gives(1, "the example has a fault");

    // With a launch, the kernel runs alone.
    let launch = ":grid: 1\n:block: 32\n:arguments: src=iota:32 dst=zeros:32 n=32";
    book.write("src/play.md", format!("```{{playground}} ../double/whole.cu\n{launch}\n```\n"));
    assert!(!book.build().read("book/play.html").contains("data-run"));
}

#[test]
fn an_example_must_run_as_it_says() {
    refuses(
        "double/examples.toml",
        &[
            ("n=50", "n=64", "solution.cu:3:1", "the example has a fault"),
            ("n=50\"", "n=50\"\nfaults = true", "examples.toml:1:1", "meant to fault"),
            ("\"2\"", "\"two\"", "examples.toml:1:1", "not a size"),
            ("grid = \"2\"", "", "examples.toml:1:1", "has no launch"),
            ("solution.cu", "task.md", "examples.toml:1:1", "not a kernel"),
            ("[[example]]", &format!("{EXAMPLES}[[example]]"), "examples.toml:7:1", "already an example"),
        ],
    );
    refuses(
        "src/play.md",
        &[
            ("examples.toml", "solution.cu", "play.md:1:", "has no launch"),
            ("examples.toml", "examples.toml\n:grid: 2", "play.md:2:2", "with one kernel"),
            ("examples.toml", "solution.cu\n:grid: 2\n:block: 32", "solution.cu:1:", "needs a buffer"),
        ],
    );
}

#[test]
fn the_timed_launch_may_be_large_but_must_fit_the_exercise() {
    let book = book();
    book.write("double/exercise.toml", format!("timed = {{ n = 100000000 }}\n{MANIFEST}"));
    assert!(book.build().read("book/page.html").contains("timed;n;100000000\n"));
    refuses(
        "double/exercise.toml",
        &[
            ("grid", "timed = { m = 5 }\ngrid", "exercise.toml:5:11", "other sizes"),
            ("grid", "timed = { n = 0.5 }\ngrid", "exercise.toml:11:", "a whole number"),
        ],
    );
}

#[test]
fn an_example_may_have_headers_and_macros() {
    let book = book();
    let (kernel, header) = (SOLUTION.replace("2 * src[i]", "scaled(src[i])"), "parts/scale.cuh");
    book.write("double/scaled.cu", format!("#include \"../{header}\"\n{kernel}"));
    book.write(header, "// ANCHOR: all\n__device__ float scaled(float x) { return FACTOR * x; }\n");
    let list = |rest: &str| book.write("double/examples.toml", EXAMPLES.replace("solution", "scaled") + rest);
    list("headers = '../parts/scale.cuh'\ndefines = 'FACTOR=2'");
    let page = book.build().read("book/play.html");
    assert!(page.contains("#define FACTOR 2\n") && page.contains("FACTOR * x") && !page.contains("ANCHOR"), "{page}");
    for (rest, message) in [
        ("headers = '../parts/scale.cuh'", "scale.cuh:2:43"),
        ("headers = 'scale.cuh'", "there is no file"),
        ("headers = '../parts/scale.cuh ../parts/scale.cuh'", "two headers are called `scale.cuh`"),
        ("defines = '2=FACTOR'", "`2=FACTOR` does not define a macro"),
    ] {
        list(rest);
        book.run("check").gives(1, message);
    }
}
