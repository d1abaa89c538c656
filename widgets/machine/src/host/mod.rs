//! Runs a whole program: interprets its host functions, one value at a time, and does what they ask of the C library
//! and the CUDA runtime.
//!
//! | Part | Files |
//! | --- | --- |
//! | The interpreter | `code` (the quick loop), `interpret` (calls and the rest), `budget` |
//! | Host memory and its faults | `memory`, `heap` |
//! | The services of the C library | `libc` |
//! | The services of the CUDA runtime | `runtime` |
//! | What callers see | `report` |
//!
//! A mistake that would crash a real program stops this one. A mistake that CUDA answers with an error is a fault too,
//! but the program gets the error and goes on.

mod budget;
mod code;
mod heap;
mod interpret;
mod libc;
mod memory;
mod report;
mod runtime;

use crate::device::Device;
use crate::diagnostic::Diagnostic;
use crate::ir::{FaultKind, FunctionId, Program};
use crate::limits;
use crate::machine::KeptLaunch;
use crate::report::Fault;
use crate::source::Span;
pub use report::{Console, LaunchReport, Output, ProgramOptions, ProgramReport, Progress};

/// Why a program ends before `main` returns.
enum Stop {
    Fault(Box<Fault>),
    /// A fault that is already in the report.
    Reported,
    Exit(i32),
    /// The console said so.
    Asked,
}

type Flow<T = ()> = Result<T, Stop>;

/// A program in progress.
struct Host<'a> {
    program: &'a Program,
    options: &'a ProgramOptions,
    console: &'a mut dyn Console,
    device: Device,
    /// By [`FunctionId`].
    functions: Vec<code::Function>,
    frames: Vec<interpret::Frame>,
    registers: Vec<u64>,
    stack_bytes: u64,
    /// By the number of an allocation: the pointer to it, and what made it.
    allocators: Vec<Option<(u64, heap::Allocator)>>,
    budget: budget::Budget,
    libc: libc::Libc,
    runtime: runtime::Runtime,
    report: ProgramReport,
    /// The place among the report's launches of one that is to be kept, and not run. The program stops there.
    launch_to_keep: Option<usize>,
    kept_launch: Option<KeptLaunch>,
}

/// Runs a program from its entry function.
pub fn run(program: &Program, entry: FunctionId, options: &ProgramOptions, console: &mut dyn Console) -> ProgramReport {
    let mut host = Host::new(program, options, console);
    match host.run_to_exit(entry) {
        Ok(status) | Err(Stop::Exit(status)) => host.report.status = Some(status),
        Err(Stop::Fault(fault)) => host.report.faults.push(*fault),
        Err(Stop::Reported | Stop::Asked) => {}
    }
    host.finish_runtime();
    [host.report.output, host.report.error_output] =
        host.libc.printed.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    host.report
}

/// Runs a program up to the launch that would have this place in its report.
pub fn run_to_launch(
    program: &Program,
    entry: FunctionId,
    options: &ProgramOptions,
    launch: usize,
) -> Option<KeptLaunch> {
    let console = &mut ();
    let mut host = Host { launch_to_keep: Some(launch), ..Host::new(program, options, console) };
    host.run_to_exit(entry).err().and(host.kept_launch)
}

impl<'a> Host<'a> {
    fn new(program: &'a Program, options: &'a ProgramOptions, console: &'a mut dyn Console) -> Self {
        Self {
            program,
            options,
            console,
            device: Device::new(program),
            functions: program.functions.iter().map(code::Function::new).collect(),
            frames: Vec::new(),
            registers: Vec::new(),
            stack_bytes: 0,
            allocators: Vec::new(),
            budget: budget::Budget::default(),
            libc: libc::Libc::default(),
            runtime: runtime::Runtime::new(program),
            report: ProgramReport { warnings: program.warnings.clone(), ..ProgramReport::default() },
            launch_to_keep: None,
            kept_launch: None,
        }
    }

    /// Runs the entry function, and then whatever was given to `atexit`.
    fn run_to_exit(&mut self, entry: FunctionId) -> Flow<i32> {
        let mut outcome = self.call(entry, &[]).map(|status| status as i32);
        while let Ok(status) | Err(Stop::Exit(status)) = outcome
            && let Some(handler) = self.libc.exit_handlers.pop()
        {
            outcome = self.call(handler, &[]).map(|_| status);
        }
        outcome
    }

    fn fault_at(&self, span: Span, kind: FaultKind, message: impl Into<String>) -> Fault {
        Fault::at(self.program, kind, span, message.into())
    }

    /// A fault that ends the program.
    fn stop(&self, kind: FaultKind, message: impl Into<String>) -> Stop {
        Stop::Fault(Box::new(self.fault_at(self.span(), kind, message)))
    }

    /// A misuse that would crash a real program, or corrupt its memory.
    fn crash(&self, message: impl Into<String>) -> Stop {
        self.stop(FaultKind::Host, message)
    }

    fn unsupported(&self, feature: &str) -> Stop {
        self.stop(FaultKind::Limit, format!("the lab does not support {feature}"))
    }

    fn has_fault_like(&self, fault: &Fault) -> bool {
        self.report.faults.iter().any(|it| (it.kind, it.line, &it.file) == (fault.kind, fault.line, &fault.file))
    }

    /// Reports a fault, once for its line and kind. The program goes on until the report is full.
    fn record(&mut self, fault: Fault) -> Flow {
        if !self.has_fault_like(&fault) {
            self.report.faults.push(fault);
        }
        if self.report.faults.len() < limits::FAULTS { Ok(()) } else { Err(Stop::Reported) }
    }

    fn diagnostic_at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        let file = self.program.header(span).map(String::from);
        Diagnostic { span: Some(span).filter(|span| span.is_readers()), file, ..Diagnostic::general(message) }
    }

    /// Warns once for each place.
    fn warn(&mut self, message: impl Into<String>, hint: impl Into<String>) {
        self.add_warning(self.diagnostic_at(self.span(), message).with_hint(hint));
    }

    fn add_warning(&mut self, warning: Diagnostic) {
        let earlier = &self.report.warnings[self.program.warnings.len()..];
        if earlier.len() < limits::FAULTS && earlier.iter().all(|known| known.span != warning.span) {
            self.report.warnings.push(warning);
        }
    }

    /// Notes something once in a run.
    fn note(&mut self, message: &str) {
        if self.report.notes.len() < limits::FAULTS && self.report.notes.iter().all(|known| known.message != message) {
            self.report.notes.push(self.diagnostic_at(self.span(), message));
        }
    }
}

#[cfg(test)]
mod tests;
