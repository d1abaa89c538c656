//! `warpbook grade`: judges a kernel against an exercise, as the page does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde_json::{Value, json};
use warpbook_lab::exercise::{Case, Grade, Judged, label};
use warpbook_lab::{Argument, Fill, Input, Language};
use warpbook_site::diagnostic::{Diagnostic, Location};

use super::lab::{KernelFile, printable, read};
use crate::directive::Grader;

#[derive(Args)]
pub(super) struct Arguments {
    /// The exercise's folder
    exercise: PathBuf,
    #[command(flatten)]
    source: KernelFile,
    /// Print every launch as JSON, with its arguments and its report
    #[arg(long)]
    json: bool,
    /// Also write a whole program for nvcc, which checks and times this CUDA kernel on a GPU
    #[arg(long, value_name = "FILE.cu")]
    program: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    grade(arguments).unwrap_or_else(|diagnostic| super::fail(&diagnostic))
}

fn grade(arguments: &Arguments) -> Result<ExitCode, Diagnostic> {
    let (grader, file) = (Grader::read(&arguments.exercise, read)?, &arguments.source);
    let (language, source) = (file.language()?, file.source()?);
    if let Some(path) = &arguments.program {
        write_program(&grader, file, &source, path)?;
    }
    let (mut text, mut launches, mut faults, mut is_passed) = (String::new(), Vec::new(), Vec::new(), true);
    let mut warnings = Vec::new();
    for (sizes, case) in grader.assignment.exercise.launches.iter().zip(&grader.cases) {
        let sizes = &label(sizes);
        let grade = case.grade(&source, language).map_err(|error| file.error(&source, error))?;
        if arguments.json {
            let given = case.arguments_of(&source, language).map_err(|error| file.error(&source, error))?;
            launches.push(launch_json(sizes, case, &given, &grade, &grader.goals));
        }
        text += &verdict(sizes, &grade, &grader.goals);
        is_passed &= grade.is_passed();
        // Later launches mostly repeat the warnings and the faults of the first that has any.
        if warnings.is_empty() {
            warnings = grade.report.warnings.iter().map(|warning| file.warning(&source, warning)).collect();
        }
        if faults.is_empty() {
            let locate = |fault| file.fault(&source, fault).hint(format!("the launch is {sizes}"));
            faults = grade.report.faults.iter().map(locate).collect();
        }
    }
    if arguments.json {
        text = format!("{}\n", json!({ "passed": is_passed, "launches": launches }));
    }
    let status = super::print(&text);
    warnings.append(&mut faults);
    super::report(&warnings);
    Ok(if is_passed { status } else { ExitCode::FAILURE })
}

/// Writes the program that takes a kernel to a GPU. It replaces no file but an earlier such program.
fn write_program(grader: &Grader, file: &KernelFile, source: &str, path: &Path) -> Result<(), Diagnostic> {
    let refusal = |message: &str| Diagnostic::error(message).at(Location::file(path));
    if file.language()? != Language::Cuda {
        return Err(refusal("a program for nvcc needs a kernel in CUDA C++").hint("leave out `--program`"));
    }
    // The name goes into the command at the program's top, which must be safe to paste into a shell.
    let is_plain = |stem: &&str| {
        stem.starts_with(char::is_alphanumeric) && stem.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    let Some(stem) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".cu")).filter(is_plain) else {
        return Err(refusal("this is no name for the program").hint("use letters, digits, `_` and `-`, and end in .cu"));
    };
    let program = grader.assignment.gpu_program_for(&grader.cases, source, Some(stem));
    let program = program.map_err(|error| file.error(source, error))?;
    if path.exists() && read(path)?.lines().next() != program.text.lines().next() {
        return Err(refusal("this file is not a program that `grade` wrote").hint("choose another name, or remove it"));
    }
    fs::write(path, program.text).map_err(|error| refusal(&format!("cannot write the program: {error}")))
}

/// The goals that apply to a launch, each with its words.
fn judged<'a>(grade: &'a Grade, goals: &'a [String]) -> impl Iterator<Item = (&'a String, &'a Judged)> {
    goals.iter().zip(&grade.goals).filter_map(|(text, judged)| Some((text, judged.as_ref()?)))
}

/// A line for the launch, then one for each fault or wrong output, or else for each goal.
fn verdict(sizes: &str, grade: &Grade, goals: &[String]) -> String {
    let mut lines: Vec<_> = grade.report.faults.iter().map(|fault| format!("fault   {}", fault.kind.name())).collect();
    lines.dedup();
    if lines.is_empty() {
        lines.extend(grade.outputs.iter().filter_map(|output| Some(format!("wrong   {}", output.complaint()?))));
    }
    if lines.is_empty() {
        lines.extend(judged(grade, goals).map(|(text, goal)| {
            let sides =
                if goal.found.is_empty() { String::new() } else { format!(": {} ({})", goal.found, goal.wanted) };
            format!("{}  {text}{sides}", if goal.is_met { "met   " } else { "missed" })
        }));
    }
    let head = format!("{sizes}: {}\n", if grade.is_passed() { "passed" } else { "failed" });
    printable(&lines.iter().fold(head, |text, line| text + "  " + line + "\n"))
}

fn launch_json(sizes: &str, case: &Case, given: &[Argument], grade: &Grade, goals: &[String]) -> Value {
    let goals = judged(grade, goals).map(|(text, goal)| json!({ "text": text, "met": goal.is_met }));
    let outputs = grade.outputs.iter().map(|output| json!({ "name": output.name, "complaint": output.complaint() }));
    json!({
        "sizes": sizes,
        "grid": case.launch.grid,
        "block": case.launch.block,
        "cluster": case.cluster,
        "shared": case.launch.shared_bytes,
        "arguments": given.iter().map(argument_json).collect::<Value>(),
        "passed": grade.is_passed(),
        "outputs": outputs.collect::<Value>(),
        "goals": goals.collect::<Value>(),
        "report": serde_json::from_str::<Value>(&grade.report.to_json()).unwrap_or_default(),
    })
}

fn argument_json(Argument { name, input }: &Argument) -> Value {
    // As in a report, what JSON cannot hold is a string.
    let number = |&x: &f64| if x.is_finite() { json!(x) } else { json!(x.to_string().to_lowercase()) };
    match input {
        Input::Integer(value) => json!({ "name": name, "value": *value as i64 }),
        Input::Real(value) => json!({ "name": name, "value": number(value) }),
        Input::Buffer { shape, element, fill } => {
            let values = if let Fill::Data(data) = fill { data.iter().map(number).collect() } else { Value::Null };
            json!({ "name": name, "type": element.map(|it| it.name()), "shape": shape, "values": values })
        }
    }
}
