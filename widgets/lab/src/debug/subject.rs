//! A launch with all that it starts from, so that it can be run again and again.

use std::ops::{ControlFlow, RangeInclusive};

use warpbook_model::hardware::memory::LANES;

use super::stops;
use crate::device::Device;
use crate::diagnostic::{Diagnostic, Result};
use crate::host;
use crate::ir::{Body, Note, NoteKind, Op, Program};
use crate::machine::{self, KeptLaunch, Outcome, Probe, Roles, product};
use crate::{Argument, Language, Launch, Options, ProgramOptions, Report, Source, Span};

pub struct Subject {
    pub program: Program,
    pub launch: KeptLaunch,
    pub roles: Roles,
}

impl Subject {
    pub fn of_kernel(
        source: &Source,
        language: Language,
        launch: &Launch,
        arguments: &[Argument],
        options: &Options,
    ) -> Result<Self> {
        let program = language.compile_kernel(&source.for_debugger(), launch, arguments)?;
        let mut kept = None;
        let report = machine::run_with(&program, launch, arguments, options, &mut |device, job| {
            kept = Some(KeptLaunch::new(device, job));
            Report::default()
        })?;
        let refusal = || Diagnostic::general(report.faults.first().map_or("", |fault| &fault.message));
        Ok(Self::new(program, kept.ok_or_else(refusal)?))
    }

    pub fn of_program(source: &Source, options: &ProgramOptions, index: usize) -> Result<Self> {
        let (program, entry) = crate::language::compile_program(&source.for_debugger())?;
        let missing = || Diagnostic::general(format!("the program ends before its launch number {}", index + 1));
        let kept = host::run_to_launch(&program, entry, options, index).ok_or_else(missing)?;
        Ok(Self::new(program, kept))
    }

    fn new(program: Program, launch: KeptLaunch) -> Self {
        Self { roles: Roles::new(&program, program.kernel(launch.job().kernel)), program, launch }
    }

    /// Runs the launch on a copy of its memory, until it ends or the probe has seen enough.
    pub fn replay(&self, probe: &mut dyn Probe) -> Outcome {
        let (mut device, job) = (self.device().copy_for_gpu(), self.launch.job());
        let on_progress = &mut |_| ControlFlow::Continue(());
        machine::launch_probed(&self.program, &mut device, &job, &self.roles, on_progress, Some(probe))
    }

    pub fn device(&self) -> &Device {
        &self.launch.device
    }

    pub fn kernel(&self) -> &Body {
        self.program.kernel(self.launch.job().kernel)
    }

    pub fn blocks(&self) -> u32 {
        product(self.launch.job().grid) as u32
    }

    pub fn threads(&self) -> u32 {
        product(self.launch.job().block) as u32
    }

    pub fn warps(&self) -> u32 {
        self.threads().div_ceil(LANES as u32)
    }

    pub fn share_cluster(&self, one: u32, other: u32) -> bool {
        self.launch.first_in_cluster(one) == self.launch.first_in_cluster(other)
    }

    /// The place of an instruction, and then those of the calls that it is in.
    pub fn spans(&self, at: usize) -> impl Iterator<Item = Span> {
        let kernel = self.kernel();
        [kernel.blame(at)].into_iter().chain(self.calls_around(at).map(|call| kernel.calls[call].span))
    }

    /// The note that an instruction is.
    pub fn note(&self, at: usize) -> Option<&Note> {
        let kernel = self.kernel();
        if let Op::Note(note) = kernel.code[at].op { kernel.notes.get(note as usize) } else { None }
    }

    /// Whether an instruction is a note at which the debugger stops.
    pub fn is_stop(&self, at: usize) -> bool {
        self.note(at).is_some_and(|note| note.kind != NoteKind::Parting)
    }

    /// The inlined calls that an instruction is in, innermost first.
    pub fn calls_around(&self, at: usize) -> impl Iterator<Item = usize> {
        let kernel = self.kernel();
        std::iter::successors(kernel.code[at].call, |&call| kernel.calls[call as usize].caller).map(|it| it as usize)
    }

    /// The line of the main file on which a statement starts at an instruction.
    pub fn statement_line(&self, at: usize) -> Option<u32> {
        let span = self.kernel().code[at].span;
        (self.note(at)?.kind == NoteKind::Statement && span.file == 0).then_some(span.line)
    }

    /// The lines at which breakpoints take effect.
    pub fn stop_lines(&self, breakpoints: &[u32]) -> Vec<u32> {
        if breakpoints.is_empty() { Vec::new() } else { stops::stop_lines(breakpoints, &self.statements()) }
    }

    /// The lines of each statement of the main file: from its note, to the last that has code before its next note.
    fn statements(&self) -> Vec<RangeInclusive<u32>> {
        let (kernel, mut statements) = (self.kernel(), Vec::new());
        // For the kernel and then each inlined call, the place in that list of the statement that it is in.
        let mut open = vec![None; 1 + kernel.calls.len()];
        for (at, instruction) in kernel.code.iter().enumerate() {
            let own = &mut open[instruction.call.map_or(0, |call| call as usize + 1)];
            if let Some(line) = self.statement_line(at) {
                *own = Some(statements.len());
                statements.push(line..=line);
            } else if self.note(at).is_some_and(|note| note.kind != NoteKind::Returned) {
                *own = None;
            } else if let Some(lines) = own.filter(|_| instruction.span.file == 0).map(|place| &mut statements[place]) {
                *lines = *lines.start()..=instruction.span.line.max(*lines.end());
            }
        }
        statements
    }
}
