//! The kernel lab, through its public interface.

mod advice;
mod arguments;
mod barrier_faults;
mod barriers;
mod copies;
mod cpp;
mod cuda;
mod cuda_errors;
mod debugger;
mod debugger_waits;
mod exercise;
mod faults;
mod fit;
mod h100;
mod happens_before;
mod library;
mod parsers;
mod pasted;
mod program_faults;
mod programs;
mod properties;
mod ptx;
mod puzzles;
mod python;
mod reference;
mod refusals;
mod released;
mod reports;
mod rust;
mod slips;
mod synchronisation;
mod tensor_cores;
mod timeline;
mod triton;
mod triton_estimate;
mod triton_faults;
mod triton_tools;
mod undefined;
mod warpgroups;

use warpbook_lab::{Argument, Error, Language, Launch, Options, Report};

/// Reads "grid block name=value…".
fn parse_launch(launch: &str) -> (Launch, Vec<Argument>) {
    let mut words = launch.split_whitespace();
    let mut size = || Launch::parse_size(words.next().unwrap()).unwrap();
    let mut launch = Launch::new(size(), size());
    let mut arguments = Vec::new();
    for word in words {
        match word.split_once('=') {
            Some(("--kernel", name)) => launch.kernel = Some(name.into()),
            Some(("--shared", bytes)) => launch.shared_bytes = Some(bytes.parse().unwrap()),
            _ => arguments.push(Argument::parse(word).unwrap()),
        }
    }
    (launch, arguments)
}

fn run_with(language: Language, source: &str, launch: &str, options: &Options) -> Result<Report, Error> {
    let (launch, arguments) = parse_launch(launch);
    warpbook_lab::run(source, language, &launch, &arguments, options)
}

fn try_cuda(source: &str, launch: &str) -> Result<Report, Error> {
    run_with(Language::Cuda, source, launch, &Options::default())
}

/// Runs a kernel that must compile and have no fault.
#[track_caller]
fn cuda(source: &str, launch: &str) -> Report {
    let report = try_cuda(source, launch).unwrap_or_else(|error| panic!("{error}\n{source}"));
    assert_eq!(report.faults, [], "{source}");
    report
}

fn values(report: &Report, name: &str) -> Vec<f64> {
    report.buffer(name).unwrap().values()
}

/// The kinds and lines of a report's faults.
fn kinds_and_lines(report: &Report) -> Vec<(warpbook_lab::FaultKind, u32)> {
    report.faults.iter().map(|fault| (fault.kind, fault.line)).collect()
}

/// Runs a test with no more stack than WebAssembly has.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}
