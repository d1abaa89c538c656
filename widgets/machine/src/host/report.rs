//! What a whole program is given, and what running it found.

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::report::{Fault, Report};
use crate::source::Span;

/// How to run a whole program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramOptions {
    /// The words of its command line, after its name.
    pub arguments: Vec<String>,
    /// The warp instructions, in all launches together, after which it ends with a `limit` fault.
    pub max_steps: u32,
    /// The same for the instructions of host code.
    pub max_host_steps: u64,
}

impl Default for ProgramOptions {
    fn default() -> Self {
        Self { arguments: Vec::new(), max_steps: limits::PROGRAM_STEPS, max_host_steps: limits::HOST_STEPS }
    }
}

/// One of a program's two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// `stdout`, to which kernels print too.
    Standard,
    /// `stderr`.
    Error,
}

/// How far a program has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Instructions of host code so far.
    pub host_steps: u64,
    /// Warp instructions so far.
    pub warp_steps: u64,
    /// Launches that have finished.
    pub launches: u64,
    /// While a kernel runs, the blocks that have finished and the blocks in its grid.
    pub blocks: Option<(u64, u64)>,
}

/// Follows a program while it runs. `()` is a console that does nothing.
pub trait Console {
    /// Is given each piece of text as it is printed. The report holds all of it too.
    fn print(&mut self, _output: Output, _text: &[u8]) {}

    /// Is asked many times a second. Answering no stops the program.
    fn keep_going(&mut self, _progress: Progress) -> bool {
        true
    }
}

impl Console for () {}

/// The result of a whole program. After a fault that stops it, it holds what had happened until then.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ProgramReport {
    /// What host code and kernels printed to `stdout`.
    pub output: String,
    /// What host code printed to `stderr`.
    pub error_output: String,
    /// What `main` returned or `exit` was given, unless a fault or the console stopped the program first.
    pub status: Option<i32>,
    /// What went wrong on the host and in kernels, in the order found.
    pub faults: Vec<Fault>,
    /// What is probably a mistake, from compiling and from running.
    pub warnings: Vec<Diagnostic>,
    /// Where the lab's answer is not a real machine's, as with a timer.
    pub notes: Vec<Diagnostic>,
    /// Every launch that ran, in order.
    pub launches: Vec<LaunchReport>,
}

impl ProgramReport {
    /// Whether it ended with status 0 and no fault.
    pub fn is_success(&self) -> bool {
        self.status == Some(0) && self.faults.is_empty()
    }
}

/// One launch of a whole program.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LaunchReport {
    /// Where host code launched it.
    pub span: Span,
    /// The path of the span's file, unless that is the main file.
    pub file: Option<String>,
    /// Blocks along x, y and z.
    pub grid: [u32; 3],
    /// Threads of a block along x, y and z.
    pub block: [u32; 3],
    /// Its counters, faults and output. It has no buffers.
    pub report: Report,
}

impl LaunchReport {
    /// The kernel and its sizes, as in `add<<<(8, 8), 256>>>`.
    #[doc(hidden)]
    pub fn call(&self) -> String {
        let size = |[x, y, z]: [u32; 3]| match (y, z) {
            (1, 1) => x.to_string(),
            (_, 1) => format!("({x}, {y})"),
            _ => format!("({x}, {y}, {z})"),
        };
        format!("{}<<<{}, {}>>>", self.report.kernel, size(self.grid), size(self.block))
    }

    /// Whether `other` launched the same kernel from the same place, with the same sizes and counters.
    #[doc(hidden)]
    pub fn repeats(&self, other: &Self) -> bool {
        (self.span, self.grid, self.block) == (other.span, other.grid, other.block)
            && (&self.report.kernel, &self.report.lines) == (&other.report.kernel, &other.report.lines)
    }
}
