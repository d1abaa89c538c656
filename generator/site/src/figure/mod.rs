//! Widget directives: from their options to checked figures, their HTML, and values in prose.
//!
//! Nothing here knows Markdown or where in a file an option stood; errors say which option is at
//! fault, and the caller finds it.

mod challenge;
mod controls;
pub mod export;
mod html;
mod options;
mod placed;
mod prediction;
mod slider;
mod value;

pub use options::OptionError;
pub use placed::Placed;
pub(crate) use value::value_html;
pub use value::{gpu_field, gpu_names};
