//! Reads CUDA C++ for the lab, as far as a syntax tree.
//!
//! **This crate is internal, and promises nothing.** Use `warpbook-lab`. The two are separate because every compilation
//! reads much of the library anew, so a release build optimises this crate, and not the rest of the front end.
//!
//! ```text
//! text ─ preprocess ─ parser ─ tree
//!           library ─┘
//! ```
//!
//! `library` holds the parts of C++'s and CUDA's headers that are written in C++. `literals` reads numbers and strings,
//! and `number` lists the arithmetic types.

#![allow(missing_docs, reason = "nothing here is in the lab's documentation")]

pub mod library;
pub mod literals;
pub mod number;
pub mod parser;
pub mod preprocess;
pub mod tree;

use warpbook_machine::{diagnostic, ir, limits, source};
