//! Runs a reader's GPU kernel without a GPU, and counts what a profiler would.
//!
//! | To | Use |
//! | --- | --- |
//! | Run one kernel | [`run`], or [`run_kernel`] for a file with headers |
//! | Run a whole CUDA program | [`run_program`] |
//! | Estimate a launch's time on a GPU | [`estimate_kernel`] |
//! | Grade a kernel | [`exercise`] |
//!
//! A front end for each language compiles the source to an intermediate form. An interpreter runs that a warp at a
//! time, checks every access, and asks the model what each one costs. The form and the interpreter are in
//! `warpbook-machine`, which is internal: name its types only by their paths here.
//!
//! Items that this documentation hides, such as the debugger, serve warpbook's own page and command line. They may
//! change in any release.

mod builtins;
mod colour;
mod cuda;
#[doc(hidden)]
pub mod debug;
pub mod estimate;
pub mod exercise;
#[doc(hidden)]
pub mod footprint;
mod form;
mod front_end;
mod language;
pub mod limits;
mod pasted;
mod ptx;
mod python;
mod rust;
mod triton;

use warpbook_machine::{device, diagnostic, error, host, ir, launch, machine, report, source, syntax, tensor_map};

pub use colour::Colour;
pub use diagnostic::Diagnostic;
pub use error::{Error, Position};
pub use form::Form;
pub use host::{Console, LaunchReport, Output, ProgramOptions, ProgramReport, Progress};
pub use ir::{Scalar, Space};
#[doc(hidden)]
pub use language::check_program;
pub use language::{Language, estimate_kernel, run, run_kernel, run_program};
pub use launch::{Argument, Fill, Input, Launch, Options, Parameter, WarpId};
pub use report::{Access, Buffer, Counters, Fault, FaultKind, Line, Report, TileLaunch};
#[doc(hidden)]
pub use report::{BoxCopy, Multiplication};
pub use source::{Header, Headers, Source, Span};
