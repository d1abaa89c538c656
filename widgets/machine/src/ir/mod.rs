//! The intermediate form that every language compiles to, and the [`Builder`] that writes it.
//!
//! A [`Program`] holds kernels and host functions, each a [`Body`]: one list of [`Instruction`]s on registers. In a
//! kernel every call is inlined and each lane has its own registers. The machine runs the lanes that are earliest in
//! the list, so lanes that part at a branch meet again where the source's statement ends, provided that the code is
//! laid out in source order.
//!
//! A pointer is a 64-bit integer whose upper bits name the [`Array`] that it came from. Its address space and
//! its bounds therefore follow it through casts, calls and memory, and no front end has to track them.
//!
//! | Part | Files |
//! | --- | --- |
//! | The form itself | `program`, `instruction`, `memory`, `matrix`, `fault_kind`, `hints`, `services` |
//! | What operations mean | `arithmetic`, `intrinsics`, `rounding` |
//! | The builder | `builder`, `bodies`, `flow`, `arrays`, `threads`, `synchronise`, `copies`, `evaluate` |
//! | What a debugger is told | `notes` |
//! | Passes over a finished body | `optimise` |
//! | Checking a program, and showing it | `validate`, `print` |

mod arithmetic;
mod arrays;
mod bodies;
mod builder;
mod copies;
mod evaluate;
mod fault_kind;
mod flow;
mod hints;
mod instruction;
mod intrinsics;
mod matrix;
mod memory;
mod notes;
mod optimise;
mod print;
mod program;
mod rounding;
mod services;
mod synchronise;
#[cfg(test)]
mod tests;
mod threads;
mod validate;

pub use crate::scalar::Scalar;
pub use arithmetic::{Atomic, Binary, Unary, convert, fused_multiply_add};
pub use arrays::View;
pub use builder::{Builder, Mark, Value, Variable};
pub use copies::{BulkCopy, Route};
pub use fault_kind::FaultKind;
pub use flow::{Label, Loop};
pub use hints::{Hints, Unrolling};
pub use instruction::{Collective, Instruction, Op, OperandLists, Preset, Register, Scope, Special};
pub use intrinsics::{Intrinsic, Shuffle};
pub use matrix::{MatrixOp, WARP_ROWS, WARPGROUP_ROWS, WARPGROUP_WARPS, matrix_register};
pub use memory::{ARRAY_NUMBERS, Array, Element, Space, address, array_of, pointer};
pub use notes::{Described, Layout, Note, NoteKind, Storage};
pub use optimise::loop_ends;
pub use program::{
    Body, Format, FunctionId, InlinedCall, KernelId, LaunchParameter, Location, NamedVariable, Piece, Program,
};
pub use rounding::{Finish, Form, RealOp, Rounding};
pub use services::{Service, service_named};
pub use synchronise::{Mbarrier, Queue, Synchronise, rank_of, with_rank};
