//! `warpbook lab`: runs a kernel, and prints its counters and faults.

mod call;
mod data;
mod npy;
mod source;
mod table;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use warpbook_lab::{Options, Report, limits};

pub(super) use call::Call;
use data::{Comparison, Results};
pub(super) use source::{Files, KernelFile, Preprocessor, read};
pub(super) use table::{label, printable, table};
use warpbook_site::diagnostic::Diagnostic;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    call: Call,
    #[command(flatten)]
    results: Results,
    /// Stop after this many warp instructions, or a fifth as many in one block
    #[arg(long, value_name = "N", default_value_t = limits::STEPS)]
    max_steps: u32,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    arguments.call.status(arguments.run())
}

impl Arguments {
    fn run(&self) -> Result<ExitCode, Diagnostic> {
        let mut options = Options::default();
        (options.max_steps, options.cluster) = (self.max_steps, self.call.cluster);
        let (files, report) = self.call.make("lab", |source, language, launch, arguments| {
            warpbook_lab::run_kernel(source, language, launch, arguments, &options)
        })?;
        // A launch that was refused has no buffers, and a file that is both expected and saved is compared first.
        let has_run = !report.lines.is_empty() || report.faults.is_empty();
        let comparisons = if has_run { self.results.compare(&report)? } else { Vec::new() };
        if let Err(error) = self.print(&files, &report, &comparisons)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            return Err(Diagnostic::error(format!("cannot write the report: {error}")));
        }
        let wrong = comparisons.iter().filter(|it| it.wrong > 0).map(|it| Diagnostic::error(it.to_string()));
        let errors: Vec<_> = report.faults.iter().map(|fault| files.fault(fault)).chain(wrong).collect();
        super::report(&files.warnings(&report.warnings));
        super::report(&errors);
        if has_run {
            self.results.save(&report)?;
        }
        Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn print(&self, files: &Files, report: &Report, comparisons: &[Comparison]) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if !self.json {
            out.write_all(table::summary(files, report).as_bytes())?;
            return comparisons.iter().filter(|it| it.wrong == 0).try_for_each(|it| writeln!(out, "{it}"));
        }
        if comparisons.is_empty() {
            return report.write_json(&mut out).and_then(|()| writeln!(out));
        }
        let json = report.to_json();
        let fields = json.strip_suffix('}').unwrap_or_default();
        writeln!(out, "{fields},\"comparisons\":{}}}", serde_json::to_string(comparisons)?)
    }
}
