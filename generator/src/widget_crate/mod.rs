//! The Rust crate in which an author writes widgets: starting one, giving it the kit, and compiling it to a module.
//!
//! Building a book never comes here, so that needs no Rust.

mod compile;
mod kit;
mod start;

pub(crate) use self::compile::compile;
pub(crate) use self::start::start;
