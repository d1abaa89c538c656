//! DeepGEMM's three ideas, a view for each: fine scales, promoted sums and grouped layouts.

mod groups;
mod ranges;
mod scales;
mod sums;

use warpbook_kit::{Canvas, Choices, Output, Parameter, Refusal, Text, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};

#[derive(Clone, Copy, PartialEq)]
enum View {
    Scales,
    Sums,
    Groups,
}

const VIEWS: Choices<View> =
    choices![View::Scales => "scales": "Scales", View::Sums => "sums": "Sums", View::Groups => "groups": "Groups"];

/// Which values share a scale.
#[derive(Clone, Copy, PartialEq)]
enum Scaling {
    Tensor,
    Block,
}

const SCALINGS: Choices<Scaling> =
    choices![Scaling::Tensor => "tensor": "One for each tensor", Scaling::Block => "block": "1×128 and 128×128"];

/// The inputs of the matmul.
#[derive(Clone, Copy, PartialEq)]
enum Matrix {
    Activations,
    Weights,
}

const MATRICES: Choices<Matrix> =
    choices![Matrix::Activations => "a": "Activations", Matrix::Weights => "b": "Weights"];

#[derive(Clone, Copy, PartialEq)]
enum Signs {
    Positive,
    Mixed,
}

const SIGNS: Choices<Signs> = choices![Signs::Positive => "positive": "0 to 1", Signs::Mixed => "mixed": "−1 to 1"];

/// How the experts' rows lie in memory: one group after another, or each in a buffer of a fixed size.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Contiguous,
    Masked,
}

const LAYOUTS: Choices<Layout> =
    choices![Layout::Contiguous => "contiguous": "Contiguous", Layout::Masked => "masked": "Masked"];

parameters! {
    struct Inputs {
        view: View = Parameter::choice("View", VIEWS, "scales")
            .help("What to compute and draw. The readouts of the other views are zero."),
        scaling: Scaling = Parameter::choice("Scales", SCALINGS, "tensor").help("Which values share a scale."),
        size: f64 = Parameter::real("Outlier size", 10.0, 1e6, "100")
            .log()
            .help("An outlier's size, among values of about 1."),
        outliers: usize = Parameter::int("Outliers", 0, 8, "1").help("How many there are, each in a row of its own."),
        place: Matrix = Parameter::choice("Outliers in", MATRICES, "a").help("The matrix that has them."),
        depth: usize = Parameter::int("Length K", 128, 8192, "4096").log().help("The products in the sum of `sums`."),
        interval: usize = Parameter::int("Promote every", 32, 1024, "128")
            .log()
            .help("The products between promotions: a multiple of 32."),
        signs: Signs = Parameter::choice("Inputs", SIGNS, "positive").help("The range of the inputs of `sums`."),
        layout: Layout = Parameter::choice("Layout", LAYOUTS, "contiguous").help("How groups lie in memory."),
        counts: Text = Parameter::text("Tokens for each expert", "300, 40, 0, 170")
            .help("Up to 6 counts, each at most 512."),
        tile: usize = Parameter::choice("Rows in a tile", choices![64, 128], "128")
            .help("The height of a tile of `groups`."),
    }
}

// A readout that a view does not compute is 0 there.
readouts! {
    struct Report {
        error: f64 = Output::number("Error").share(),
        zeroed: f64 = Output::number("Values lost to zero").share().quiet(),
        unpromoted: f64 = Output::number("Error if never promoted").share().quiet(),
        cost: f64 = Output::number("FP32 time ÷ tensor time").share().quiet(),
        allocated: usize = Output::number("Rows allocated").quiet(),
        computed: usize = Output::number("Rows computed").quiet(),
        useful: f64 = Output::number("Useful").share().quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "scaled-gemm",
    "A small FP8 matmul, really computed: its scales, its accumulator, and the layouts of a grouped GEMM.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    match inputs.view.get() {
        View::Scales => Ok(scales::draw(inputs, canvas)),
        View::Sums => sums::draw(inputs, canvas),
        View::Groups => groups::draw(inputs, canvas),
    }
}
