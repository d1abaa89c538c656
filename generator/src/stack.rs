//! Threads with room for the deepest source that the lab accepts.

use std::process::ExitCode;
use std::thread;

use warpbook_site::diagnostic::Diagnostic;

/// A release build leaves most of the lab's front ends unoptimised, and they then need up to 2 MiB. That is all that a
/// thread has unless it asks for more, and the main one on Windows has half. Only the part that is used takes memory.
const BYTES: usize = 8 << 20;

/// Does `work` on a thread with a large stack.
pub(crate) fn run(work: fn() -> ExitCode) -> Result<ExitCode, Diagnostic> {
    let thread = thread::Builder::new().stack_size(BYTES).spawn(work);
    let thread = thread.map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
    Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// Starts rayon's threads with large stacks, unless they have started.
pub(crate) fn start_workers() {
    _ = rayon::ThreadPoolBuilder::new().stack_size(BYTES).build_global();
}
