//! The textbook's exercises, through `warpbook grade`: against readers' attempts, and against the cards' record.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::harness::{Book, Run};

const COUNTERS: [&str; 4] =
    ["global_load_sectors", "global_store_sectors", "shared_load_wavefronts", "shared_store_wavefronts"];

type Row = BTreeMap<String, String>;

/// What a reader may try on an exercise. `attempts/` has a file of these for each.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attempt {
    about: String,
    /// The file to start from, relative to the exercise's folder.
    from: PathBuf,
    /// Takes the place of the kernel's body.
    body: Option<String>,
    /// Each replaces the first occurrence of a text.
    #[serde(default)]
    edits: Vec<(String, String)>,
    /// Part of what a wrong attempt must be told. An attempt without it must pass.
    told: Option<String>,
}

fn textbook(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../book").join(path)
}

fn grade(exercise: &Path, file: &Path, options: &str) -> Run {
    let exercises = textbook("exercises");
    let book = Book::empty();
    Run::of(book.command(&format!("grade {options}")).arg(exercises.join(exercise)).arg(exercises.join(file)))
}

/// A file with another body for its kernel, which is the last thing in it.
fn with_body(source: &str, body: &str) -> String {
    let marked = ["__global__", "#[kernel]", "@cuda.jit\n"].iter().find_map(|mark| source.find(mark));
    let kernel = marked.or_else(|| source.rfind("@triton.jit\n")).unwrap();
    let (opening, closing) = if source[kernel..].starts_with('@') { (":\n", "") } else { ("{\n", "}\n") };
    let head = &source[..kernel + source[kernel..].find(opening).unwrap() + opening.len()];
    body.lines().fold(head.to_owned(), |text, line| text + "    " + line + "\n") + closing
}

impl Attempt {
    /// What the grader said, if that is not what it should have.
    fn surprise(&self, exercise: &Path) -> Option<String> {
        let mut source = fs::read_to_string(exercise.join(&self.from)).unwrap();
        if let Some(body) = &self.body {
            source = with_body(&source, body);
        }
        for (old, new) in &self.edits {
            assert!(source.contains(old), "{}: no `{old}` in {}", self.about, exercise.join(&self.from).display());
            source = source.replacen(old, new, 1);
        }
        let book = Book::empty();
        let file = book.root.join(self.from.file_name().unwrap());
        fs::write(&file, source).unwrap();
        let run = grade(exercise, &file, "");
        let is_expected = match &self.told {
            Some(told) => run.status == Some(1) && run.stdout.contains(told),
            None => run.status == Some(0),
        };
        (!is_expected).then(|| format!("{}, {}:\n{}{}", exercise.display(), self.about, run.stdout, run.stderr))
    }
}

#[test]
fn wrong_answers_fail_for_their_own_reason_and_other_right_answers_pass() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/generator/attempts");
    let mut attempts = Vec::new();
    for exercise in fs::read_dir(textbook("exercises")).unwrap().map(Result::unwrap) {
        let path = folder.join(exercise.file_name()).with_extension("toml");
        let text = fs::read_to_string(&path).unwrap_or_else(|_| panic!("write {}", path.display()));
        let own = toml::from_str::<BTreeMap<String, Vec<Attempt>>>(&text).unwrap().remove("attempt").unwrap();
        let wrong = own.iter().filter(|attempt| attempt.told.is_some()).count();
        assert!(wrong >= 3 && own.len() - wrong >= 2, "{} needs three wrong attempts and two right", path.display());
        attempts.extend(own.into_iter().map(|attempt| (exercise.path(), attempt)));
    }
    let surprises: Vec<_> = attempts.par_iter().filter_map(|(exercise, attempt)| attempt.surprise(exercise)).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

/// Rust-CUDA documents a shared static of any other type as undefined behaviour.
#[test]
fn the_rust_kernels_declare_shared_memory_as_uninitialised() {
    let exercises = fs::read_dir(textbook("exercises")).unwrap().map(|entry| entry.unwrap().path());
    let files = exercises.chain([textbook("examples")]).flat_map(|folder| fs::read_dir(folder).unwrap());
    let sources: String = files.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let statics: Vec<_> = sources.lines().filter(|line| line.contains("static mut")).collect();
    assert!(!statics.is_empty() && statics.iter().all(|line| line.contains("MaybeUninit<")), "{statics:#?}");
}

/// How many of the exercises have this file.
fn exercises_with(file: &str) -> usize {
    fs::read_dir(textbook("exercises")).unwrap().flatten().filter(|it| it.path().join(file).exists()).count()
}

/// Each row of a table from the card, with the lab's JSON for that launch. The table must hold every launch.
fn recorded(table: &str, solution: &str) -> Vec<(Row, Value)> {
    recorded_where(table, solution, |_| true)
}

fn recorded_where(table: &str, solution: &str, is_wanted: fn(&Row) -> bool) -> Vec<(Row, Value)> {
    let mut reader = csv::Reader::from_path(textbook(&format!("measurements/{table}.csv"))).unwrap();
    let rows: Vec<Row> = reader.deserialize().map(Result::unwrap).filter(is_wanted).collect();
    let exercises: Vec<_> = rows.chunk_by(|a, b| a["exercise"] == b["exercise"]).collect();
    assert!(exercises.len() >= 10);
    let pair = |rows: &&[Row]| {
        let exercise = Path::new(&rows[0]["exercise"]);
        let graded: Value = serde_json::from_str(&grade(exercise, &exercise.join(solution), "--json").stdout).unwrap();
        let launches = graded["launches"].as_array().unwrap().clone();
        let sizes: Vec<_> = launches.iter().map(|launch| launch["sizes"].as_str().unwrap()).collect();
        assert_eq!(sizes, rows.iter().map(|row| &row["launch"]).collect::<Vec<_>>(), "measure {table} again");
        rows.iter().cloned().zip(launches).collect::<Vec<_>>()
    };
    exercises.par_iter().flat_map(pair).collect()
}

/// The column `is_same` says whether the card's output was exactly the lab's. If not, it may be out by `rounding`.
#[track_caller]
fn assert_same_output(row: &Row, is_same: &str, rounding: f64, launch: &Value) {
    let outputs = launch["outputs"].as_array().unwrap().iter();
    let values = outputs.flat_map(|it| launch["report"]["buffers"][it["name"].as_str().unwrap()].as_array().unwrap());
    let terms: Vec<_> = values.enumerate().map(|(i, value)| value.as_f64().unwrap() * (1 + i % 251) as f64).collect();
    let lab: f64 = terms.iter().sum();
    // Terms of both signs may nearly cancel, which leaves their rounding errors as large as they were.
    let size = terms.iter().map(|term| term * term).sum::<f64>().sqrt();
    let card: f64 = row["checksum"].parse().unwrap();
    let tolerance = if row[is_same] == "1" && card.fract() == 0.0 { 0.0 } else { rounding };
    assert!((lab - card).abs() <= tolerance * card.abs().max(size), "the lab's checksum is {lab}: {row:?}");
}

#[test]
fn the_cuda_solutions_give_the_outputs_and_counters_of_a_card() {
    for (row, launch) in recorded("exercises", "solution.cu") {
        assert_same_output(&row, "same_output", 1e-5, &launch);
        let gap = |name: &str| row[name].parse::<u64>().unwrap().abs_diff(launch["report"][name].as_u64().unwrap());
        assert_eq!(COUNTERS.map(gap).iter().sum::<u64>().to_string(), row["gap"], "{row:?}");
    }
}

#[test]
fn every_cuda_solution_gave_the_labs_output_in_its_program_on_a_card() {
    let is_checked = |row: &Row| row["kernel"] == "solution" && row["verdict"] != "not checked";
    let launches = recorded_where("exercise_programs", "solution.cu", is_checked);
    let exercises: BTreeSet<_> = launches.iter().map(|(row, _)| &row["exercise"]).collect();
    assert_eq!(exercises.len(), exercises_with("solution.cu"), "measure exercise_programs again");
    for (row, launch) in &launches {
        assert_eq!(row["verdict"], "right");
        // Attention's scores run to 768, where fusing a multiply-add moves a weight in its fifth digit.
        assert_same_output(row, "same_checksum", 1e-4, launch);
    }
}

#[test]
fn the_python_solutions_give_the_outputs_of_numba() {
    recorded("exercises_numba", "solution.py")
        .iter()
        .for_each(|(row, launch)| assert_same_output(row, "same_output", 1e-5, launch));
}

#[test]
fn every_triton_solution_gave_the_labs_output_under_triton_on_a_card() {
    let launches = recorded("exercises_triton", "solution.triton.py");
    let exercises: BTreeSet<_> = launches.iter().map(|(row, _)| &row["exercise"]).collect();
    assert_eq!(exercises.len(), exercises_with("solution.triton.py"), "measure exercises_triton again");
    for (row, launch) in &launches {
        // The JSON has only the digits that single out a float, so even the same output is a little out.
        let rounding = row["tolerance"].parse::<f64>().unwrap().max(1e-6);
        assert_same_output(row, "same_output", rounding, launch);
    }
}

#[test]
fn grade_names_the_file_that_is_at_fault() {
    let (exercise, solution) = (Path::new("transpose"), Path::new("transpose/solution.cu"));
    grade(solution, exercise, "").gives(1, "name the exercise's folder first");
    grade(exercise, Path::new("transpose/task.md"), "").gives(1, "cannot tell the language");
    grade(exercise, Path::new("transpose/mine.cu"), "").gives(1, "mine.cu");
    grade(exercise, Path::new("stencil/solution.cu"), "--json").gives(1, "the exercise gives no argument `n`");
    grade(Path::new("find-the-race"), Path::new("find-the-race/starter.cu"), "").gives(1, "starter.cu:9:");
}
