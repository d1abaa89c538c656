//! `warpbook run`: runs a whole CUDA program, and prints its output, each launch's counters, and faults.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use warpbook_lab::{Console, Language, LaunchReport, Output, ProgramOptions, ProgramReport, Progress, limits};
use warpbook_model::notation::text::number;
use warpbook_site::diagnostic::{Diagnostic, Location};

use super::lab::{Files, Preprocessor, label, printable, table};
use super::{report, warn};

/// The tables that are printed. The JSON has every launch.
const SHOWN_TABLES: usize = 12;

#[derive(Args)]
pub(super) struct Arguments {
    /// The program's source; several files are compiled as one
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    preprocessor: Preprocessor,
    /// Stop after this many warp instructions in all launches together
    #[arg(long, value_name = "N", default_value_t = limits::PROGRAM_STEPS)]
    max_steps: u32,
    /// Stop after this many instructions of host code
    #[arg(long, value_name = "N", default_value_t = limits::HOST_STEPS)]
    max_host_steps: u64,
    /// Print the whole report as JSON, with the program's output in it
    #[arg(long)]
    json: bool,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    run_program(arguments).unwrap_or_else(|diagnostic| super::fail(&diagnostic))
}

fn run_program(arguments: &Arguments) -> Result<ExitCode, Diagnostic> {
    for file in &arguments.files {
        let language = Language::from_extension(&file.extension().unwrap_or_default().to_string_lossy());
        if let Some(language) = language.filter(|&language| language != Language::Cuda) {
            let error = Diagnostic::error(format!("`run` takes CUDA C++, and this is {}", language.name()));
            return Err(error.at(Location::file(file)).hint("run one of its kernels with `warpbook lab`"));
        }
    }
    let files = Files::open(&arguments.files[0], &arguments.files[1..], &arguments.preprocessor)?;
    let mut options = ProgramOptions::default();
    options.arguments.clone_from(&arguments.arguments);
    (options.max_steps, options.max_host_steps) = (arguments.max_steps, arguments.max_host_steps);

    let mut terminal = Terminal::new(!arguments.json);
    let outcome = warpbook_lab::run_program(&files.source(), &options, &mut terminal);
    terminal.finish()?;
    let outcome = outcome.map_err(|error| files.error(&error)).inspect_err(|_| report(&files.warnings(&[])))?;

    let mut status = ExitCode::SUCCESS;
    if arguments.json {
        status = super::print(&(outcome.to_json() + "\n"));
    } else {
        print_launches(&files, &outcome.launches);
    }
    print_findings(&files, &outcome);
    Ok(if outcome.is_success() { status } else { ExitCode::FAILURE })
}

/// Launches from one line with the same sizes and counters share a table.
fn print_launches(files: &Files, launches: &[LaunchReport]) {
    let (mut groups, mut hidden) = (Vec::<(&LaunchReport, usize)>::new(), 0);
    for launch in launches {
        match groups.iter().position(|group| launch.repeats(group.0)) {
            Some(group) => groups[group].1 += 1,
            None if groups.len() < SHOWN_TABLES => groups.push((launch, 1)),
            None => hidden += 1,
        }
    }
    for (launch, repeats) in groups {
        let (call, line) = (printable(&launch.call()), label(launch.file.as_deref(), launch.span.line));
        let repeats = if repeats > 1 { format!(", each of {repeats} launches") } else { String::new() };
        warn(&format!("\n{call} on line {line}{repeats}"));
        warn(table(files, &launch.report).trim_end());
    }
    if hidden > 0 {
        warn(&format!("\n`--json` has the counters of the other launches, {hidden} in all"));
    }
    if !launches.is_empty() {
        warn("");
    }
}

fn print_findings(files: &Files, outcome: &ProgramReport) {
    outcome.notes.iter().for_each(|note| warn(&format!("note: {}", note.message)));
    report(&files.warnings(&outcome.warnings));
    report(&outcome.faults.iter().map(|fault| files.fault(fault)).collect::<Vec<_>>());
    if let Some(status) = outcome.status.filter(|&status| status != 0) {
        warn(&format!("the program ended with status {status}"));
    }
}

/// Passes the program's text on as it comes, and shows how far it is.
struct Terminal {
    shows_output: bool,
    progress: warpbook_site::progress::Progress,
    /// Whether the program has left a line unfinished on the terminal, which progress must not overwrite.
    is_mid_line: bool,
    error: Option<io::Error>,
}

impl Terminal {
    fn new(shows_output: bool) -> Self {
        Self { shows_output, progress: warpbook_site::progress::Progress::default(), is_mid_line: false, error: None }
    }

    fn finish(self) -> Result<(), Diagnostic> {
        if self.is_mid_line {
            warn("");
        }
        match self.error.filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => Err(Diagnostic::error(format!("cannot print: {error}"))),
            None => Ok(()),
        }
    }

    fn write(&mut self, mut sink: impl Write + IsTerminal, text: &[u8]) -> io::Result<()> {
        if sink.is_terminal() {
            self.progress.clear();
            self.is_mid_line = !text.ends_with(b"\n");
            sink.write_all(printable(&String::from_utf8_lossy(text)).as_bytes())?;
        } else {
            sink.write_all(text)?;
        }
        sink.flush()
    }
}

impl Console for Terminal {
    fn print(&mut self, output: Output, text: &[u8]) {
        if self.shows_output && self.error.is_none() && !text.is_empty() {
            self.error = match output {
                Output::Standard => self.write(io::stdout().lock(), text).err(),
                Output::Error => self.write(io::stderr().lock(), text).err(),
            };
        }
    }

    fn keep_going(&mut self, progress: Progress) -> bool {
        if !self.is_mid_line {
            self.progress.show(|| match progress.blocks {
                Some((done, all)) => format!("launch {}: block {done} of {all} (Ctrl+C stops)", progress.launches + 1),
                None => format!("host code: {} instructions (Ctrl+C stops)", number(progress.host_steps as f64)),
            });
        }
        self.error.is_none()
    }
}
