//! Triton, whose kernels work on tiles, and so have a form and a machine of their own.
//!
//! `compile` checks a whole kernel for its arguments, and writes the tile program that `warpbook-machine` runs.

mod compile;

pub use compile::{Declared, compile, declared, takes};
pub use warpbook_machine::triton::*;

use crate::colour::Palette;
use crate::diagnostic::Diagnostic;
use crate::front_end::FrontEnd;
use crate::python;

pub const FRONT_END: FrontEnd = FrontEnd {
    name: "Triton",
    extensions: &["triton.py", "triton"],
    palette: Palette {
        types: "bool float int constexpr int1 int8 int16 int32 int64 uint8 uint16 uint32 uint64 float8e4nv float8e5 \
            float16 bfloat16 float32 float64",
        builtins: "tl triton libdevice",
        ..python::FRONT_END.palette
    },
    how_to_share: "",
    kernels: compile::kernels,
    parameters: compile::parameters,
    compile: |_, _, _| Err(Diagnostic::general("this needs a kernel of threads, and Triton's are programs on tiles")),
};
