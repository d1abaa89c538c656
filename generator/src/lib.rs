//! A static-site generator for interactive textbooks.
//!
//! The supported interface is the `warpbook` command. `pipeline` names the stages of a build, most of which are in
//! `warpbook-site`. This crate is compiled without optimisation, so work that is done for each word or byte belongs there.

mod archive;
mod commands;
mod directive;
mod pdf;
mod pipeline;
mod preprocess;
mod serve;
mod stack;
mod widget_crate;

pub use commands::run;
