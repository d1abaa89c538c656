//! The lab's machines: the forms that kernels compile to, and all that runs them.
//!
//! **This crate is internal, and promises nothing.** Use `warpbook-lab`, which re-exports what is public. A release
//! build optimises this crate and not that one. Generic and `#[inline]` code is compiled by the crate that uses it, so
//! a hot loop must start here.
//!
//! A member of a re-exported type that is `pub` only for the lab's sake must be `#[doc(hidden)]`.

pub mod diagnostic;
pub mod error;
pub mod estimate;
pub mod host;
mod json;
pub mod launch;
pub mod limits;
pub mod report;
pub mod scalar;
pub mod source;

// What follows is not in the lab's documentation, so a name that says it all needs no comment.
#[allow(missing_docs)]
pub mod device;
#[allow(missing_docs)]
pub mod ir;
#[allow(missing_docs)]
pub mod machine;
#[allow(missing_docs)]
pub mod syntax;
#[allow(missing_docs)]
pub mod tensor_map;
#[allow(missing_docs)]
pub mod triton;
