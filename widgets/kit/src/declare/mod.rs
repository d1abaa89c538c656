//! Typed parameters and readouts, and the macros that gather them into a widget.

mod choices;
pub(crate) mod constant;
mod input;
mod macros;
mod number;
mod output;
mod parameter;

pub use choices::Choices;
pub use input::{Codec, Expression, Input, Settable, Sliding, Step, Text};
pub use macros::{DefaultOf, NoDefault};
pub use number::{Number, Whole};
pub use output::Output;
pub use parameter::Parameter;

/// The traits that only the kit implements have this one above them.
mod sealed {
    /// No other crate can name it.
    pub trait Sealed {}
}
