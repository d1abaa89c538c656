//! The sizes beyond which the lab stops, so that no text can exhaust time, memory or the stack.

pub(crate) use warpbook_machine::limits::*;
pub use warpbook_machine::limits::{
    BLOCK_SHARE, BLOCK_THREADS, COMPILER_STEPS, CONSTANT_BYTES, EXPANDED_TOKENS, FAULTS, GLOBAL_BYTES, HOST_STEPS,
    INSTRUCTIONS, LAUNCH_THREADS, LOCAL_BYTES, NESTING, OUTPUT_BYTES, PROGRAM_STEPS, RECURSION, REGISTERS,
    SHARED_BYTES, SOURCE_BYTES, STATIC_SHARED_BYTES, STEPS, WATCHED_ACCESSES,
};
#[doc(hidden)]
pub use warpbook_machine::limits::{PROGRAM_OUTPUT_BYTES, TIMELINE_PERIODS};
