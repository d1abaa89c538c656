//! The front end for Rust, in the dialect of Rust-CUDA's `cuda_std`. It checks types and `mut`, but not borrows.
//!
//! The file is parsed to a tree (`lexer`, `parser`, `tree`). The kernel is then compiled twice (`inference`): once
//! to learn the types that the source leaves out, and once for its code. What it uses of `core` and `cuda_std`
//! is written in `prelude.txt`, in Rust, on top of a few `natives`.
//!
//! | Part | Files |
//! | --- | --- |
//! | Choosing the kernel, and the state of its compilation | `kernel`, `compiler` |
//! | Names and types | `paths`, `methods`, `types`, `layout` |
//! | The language | `expressions`, `operators`, `places`, `control`, `patterns`, `calls`, `macros` |
//! | Atomics and fences | `atomics`, `ordering` |
//! | Warnings for what rustc would refuse | `leniency` |
//! | What the debugger is told | `notes` |

mod atomics;
mod calls;
mod compiler;
mod control;
mod expressions;
mod inference;
mod kernel;
mod layout;
mod leniency;
mod lexer;
mod macros;
mod methods;
mod natives;
mod notes;
mod operators;
mod ordering;
mod parser;
mod paths;
mod patterns;
mod places;
mod tree;
mod types;

use crate::colour::{Colour, Palette};
use crate::front_end::FrontEnd;

const KEYWORDS: &str = "as break const continue dyn else enum extern false fn for if impl in let loop match mod move \
    mut pub ref return static struct trait true type unsafe use where while";

pub const FRONT_END: FrontEnd = FrontEnd {
    name: "Rust",
    extensions: &["rs"],
    palette: Palette {
        keywords: KEYWORDS,
        types: "bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize MaybeUninit Option Ordering Self",
        builtins: "thread warp cuda_std self",
        brackets: &[
            ("//", "\n", Colour::Comment),
            ("/*", "*/", Colour::Comment),
            ("#![", "]", Colour::Directive),
            ("#[", "]", Colour::Directive),
            ("\"", "\"", Colour::String),
        ],
        directive: None,
    },
    how_to_share: "make it a `static mut` with `#[address_space(shared)]`",
    kernels: |source| kernel::kernels(source.text),
    parameters: |source, name| kernel::parameters(source.text, name),
    compile: kernel::compile,
};
