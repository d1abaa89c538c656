//! Write a widget for warpbook.
//!
//! A widget is a pure function from parameters to a drawing, named readouts and one sentence. From its declaration
//! warpbook makes the controls, checks what authors and readers type, and writes the reference entry.
//!
//! ```
//! use warpbook_kit::{Canvas, Grid, Output, Parameter, Refusal, Tone, Widget};
//! use warpbook_kit::{choices, export, parameters, readouts, testing, widget};
//!
//! #[derive(Clone, Copy, PartialEq)]
//! enum Side {
//!     Left,
//!     Right,
//! }
//!
//! parameters! {
//!     struct Inputs {
//!         filled: usize = Parameter::int("Filled", 0, 16, "10").help("The cells in use."),
//!         from: Side = Parameter::choice("From", choices![Side::Left => "left", Side::Right => "right"], "left"),
//!     }
//! }
//!
//! readouts! {
//!     struct Report {
//!         share: f64 = Output::number("In use").share(),
//!     }
//! }
//!
//! static FILL: Widget = widget!("fill", "How full a row of cells is.", Inputs, Report, draw);
//! export!(FILL);
//!
//! fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
//!     let filled = inputs.filled.get();
//!     canvas.heading("Cells");
//!     let grid = Grid::new(canvas.band(32.0), 1, 16, 2.0);
//!     for nth in 0..16 {
//!         let place = if inputs.from.is(Side::Left) { nth } else { 15 - nth };
//!         let tone = if nth < filled { Tone::Primary } else { Tone::Faint };
//!         canvas.cell(grid.nth(place), tone, "").key("cell", nth).sets(inputs.filled, nth + 1);
//!     }
//!     canvas.add_legend(&[(Tone::Primary, "in use"), (Tone::Faint, "free")]);
//!     Ok(Report { share: filled as f64 / 16.0, description: format!("{filled} of 16 cells are in use.") })
//! }
//!
//! assert_eq!(testing::draw(&FILL, &[("filled", "4")]).unwrap().number("share"), Some(0.25));
//! testing::sweep(&FILL);
//! ```
//!
//! | To | Start at |
//! | --- | --- |
//! | Declare a widget | [`widget!`], [`parameters!`] and [`readouts!`] |
//! | Read its parameters | [`Input`] |
//! | Draw | [`Canvas`], and [`Shape`] for looks and behaviour; [`Rect`], [`Grid`] and [`Chart`] for places |
//! | Write numbers as readers see them | [`text`] |
//! | Test it | [`testing`] |
//! | Make a module of it | [`export!`] |
//! | Run widgets, as warpbook does | [`host`] |

mod declare;
mod draw;
mod export;
pub mod host;
mod refusal;
mod table;
pub mod testing;
pub mod typed;
mod widget;
#[doc(hidden)]
pub mod wire;

pub use declare::{Choices, Expression, Input, Number, Output, Parameter, Settable, Sliding, Step, Text, Whole};
pub use draw::{Axis, Canvas, Chart, Grid, Rect, Room, Scale, Shape, Tone, text_width};
pub use refusal::Refusal;
pub use table::Table;
/// The model of the GPU that warpbook's own widgets compute with.
pub use warpbook_model as model;
pub use warpbook_model::notation::expr::Value;
pub use warpbook_model::notation::text;
pub use widget::Widget;

/// This crate's `src` folder, which the `warpbook` command unpacks for authors' widgets. It is no part of the interface.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// What the macros expand to. It is no part of the interface, and may change.
#[doc(hidden)]
pub mod __private {
    pub use crate::declare::{Codec, DefaultOf, NoDefault};
    pub use crate::export::{assert_exportable, declare, draw, last_panic, reserve};
    pub use crate::host::given::Given;
    pub use crate::widget::{Findings, widget};
}

/// Whether this is one of warpbook's own bundles, where every byte is downloaded.
const IS_OWN_BUNDLE: bool = cfg!(all(target_arch = "wasm32", feature = "omit-prose"));

/// A label or help text, which warpbook's own bundles leave out: the build has written it into the page.
const fn prose(text: &str) -> &str {
    if IS_OWN_BUNDLE { "" } else { text }
}
