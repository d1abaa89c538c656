//! What runs widgets, whether they are linked into the program or come from a [`Module`].
//!
//! Here parameters and readouts are known by name, and their values are text as an author would write it. A widget's
//! own code needs none of this.

mod figure;
pub(crate) mod given;
mod module;
mod param;
mod readout;
mod request;

pub use figure::Figure;
pub use module::Module;
pub use param::{Kind, Param, Range};
pub use readout::Readout;
pub use request::Request;

/// The stylesheet that colours a figure's shapes, in light and dark.
pub const SHAPES_CSS: &str = include_str!("../draw/shapes.css");

/// The options that every widget's directive takes, and that no parameter can therefore be named after.
///
/// Modules of interface version 1 may use any other name for a parameter, so this list cannot grow. An option that is
/// added later must give way to a widget's own parameter of that name.
pub const GENERAL_OPTIONS: &[&str] =
    &["name", "controls", "show", "presets", "expect", "predict", "tolerance", "goal", "solution", "hint", "data"];

/// A function that adds to a widget's declaration what a request declares. See `Widget::extended_by`.
#[doc(hidden)]
pub type Extend = for<'a> fn(&Request<'a>, &mut Vec<Param<'a>>, &mut Vec<Readout<'a>>) -> Result<(), crate::Refusal>;
