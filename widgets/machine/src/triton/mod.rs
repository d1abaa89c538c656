//! Triton's form and machine. Its kernels work on tiles, and so do not use those of the other languages.
//!
//! The lab compiles a kernel to a tile program (`kernel`) in which every type and shape is known. `run` carries that
//! out for one program after another, and tells an `observer` what it does.

pub mod kernel;
mod observer;
mod run;

pub use kernel::{Kernel, Route, Type};
pub use observer::{AccessKind, Moment, Observer, Place, Seen, TileAccess, TileWork, WorkKind};
pub use run::{Sampled, run, sample};

/// The number of the program with these ids, with x counting fastest.
pub fn number_of([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> u32 {
    (z * height + y) * width + x
}
