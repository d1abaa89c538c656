//! The stages by which warpbook makes a site: reading files, Markdown, maths, listings, links, search and the theme.
//!
//! This is the part of the `warpbook` package in which a build spends its time, and it is a crate so that it alone need
//! be optimised. It serves only that package, and promises nothing: any item may change in any release.

#![doc(hidden)]

pub mod appendices;
pub mod assets;
pub mod book;
mod cite;
pub mod config;
pub mod diagnostic;
pub mod draft;
pub mod fence;
pub mod figure;
pub mod html;
pub mod include;
pub mod language;
pub mod limits;
pub mod listing;
pub mod markdown;
mod maths;
pub mod module;
pub mod numbering;
pub mod output;
mod page;
pub mod parallel;
pub mod progress;
pub mod publish;
mod redirects;
pub mod render;
pub mod resolve;
mod search;
pub mod site;
pub mod sources;
pub mod summary;
pub mod table;
pub mod text;
mod theme;
