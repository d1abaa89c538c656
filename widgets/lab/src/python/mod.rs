//! The front end for Python, in Numba's CUDA dialect.
//!
//! The file is parsed to a tree (`lexer`, `parser`, `tree`). Its host code is followed just far enough to learn the
//! constants and closures (`host`). The kernel is then compiled for the types of its arguments, as Numba does it:
//! each assignment has its own type, and types are unified where paths meet (`joins`).
//!
//! | Part | Files |
//! | --- | --- |
//! | Choosing the kernel, and its parameters | `kernel`, `signature`, `usage` |
//! | The state of a compilation | `compiler`, `object` |
//! | The language | `statements`, `loops`, `expressions`, `calls`, `numbers`, `arrays` |
//! | What Python's, NumPy's and Numba's modules hold | `modules`, `library`, `cuda`, `tables` |
//! | What the debugger is told | `notes` |

mod arrays;
mod calls;
mod compiler;
mod cuda;
mod expressions;
mod host;
mod joins;
mod kernel;
mod lexer;
mod library;
mod loops;
mod modules;
mod notes;
mod numbers;
mod object;
pub mod parser;
mod signature;
mod statements;
mod tables;
pub mod tree;
mod usage;

use crate::colour::{Colour, Palette};
use crate::front_end::FrontEnd;
pub use usage::axes_of;

pub const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

pub const FRONT_END: FrontEnd = FrontEnd {
    name: "Python",
    extensions: &["py"],
    palette: Palette {
        keywords: KEYWORDS,
        types: "bool boolean float int int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 void",
        builtins: "cuda threadIdx blockIdx blockDim gridDim warpsize laneid",
        brackets: &[
            ("#", "\n", Colour::Comment),
            ("\"\"\"", "\"\"\"", Colour::String),
            ("'''", "'''", Colour::String),
            ("\"", "\"", Colour::String),
            ("'", "'", Colour::String),
        ],
        directive: Some('@'),
    },
    how_to_share: "make it with `cuda.shared.array`",
    kernels: |source| kernel::kernels(source.text),
    parameters: |source, name| kernel::parameters(source.text, name),
    compile: kernel::compile,
};
