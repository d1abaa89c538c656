//! A small cache, read by read; and the bands of A and B that each wave of a matmul's tiles draws through L2.

mod lines;
mod tiles;

use warpbook_kit::{Canvas, Choices, Expression, Output, Parameter, Refusal, Step, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};

#[derive(Clone, Copy, PartialEq)]
enum View {
    Lines,
    Tiles,
}

const VIEWS: Choices<View> = choices![
    View::Lines => "lines": "A small cache",
    View::Tiles => "tiles": "Tiles of a matmul",
];

parameters! {
    struct Inputs {
        view: View = Parameter::choice("View", VIEWS, "lines")
            .authored()
            .help("Twenty-four reads through a cache, or the waves of a matmul."),
        index: Expression = Parameter::expression("Read i wants line", "i % lines")
            .help("A line from 0 to 9, in `i` and `lines`."),
        lines: i64 = Parameter::int("Lines in the array", 1, 10, "4").help("The value of `lines` in `index`."),
        capacity: usize = Parameter::int("Room in the cache", 1, 8, "4")
            .unit("lines")
            .help("The lines that the cache holds."),
        n: usize = Parameter::choice("Matrices", choices![1536: "1,536", 4096: "4,096", 8192: "8,192", 16384: "16,384"], "1536")
            .help("The side of A, B and C."),
        tile: usize = Parameter::choice("Tile", choices![128: "128 × 128", 256: "128 × 256"], "128")
            .help("The width of a tile of 128 rows."),
        bytes: u32 = Parameter::choice("Each number", choices![2: "2 bytes", 4: "4 bytes"], "4")
            .help("The size of an element."),
        wave: usize = Parameter::int("Blocks in a wave", 4, 264, "12").help("The tiles that are worked on at once."),
        group: usize = Parameter::int("Rows in a group", 1, 128, "1")
            .help("Tiles are numbered down each column of a group of this many rows."),
        step: Step = Parameter::step("Step", 2.0).ordinal(),
    }
}

readouts! {
    struct Report {
        hits: usize = Output::number("Hits").quiet(),
        misses: usize = Output::number("Misses").quiet(),
        hit_rate: f64 = Output::number("Hit rate").share(),
        bands: Option<usize> = Output::optional("Bands in this wave").quiet(),
        wave_mb: Option<f64> = Output::optional("This wave, from DRAM").unit("MB").quiet(),
        l2_gb: Option<f64> = Output::optional("In all, from L2").unit("GB").quiet(),
        dram_gb: Option<f64> = Output::optional("In all, from DRAM").unit("GB").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "cache",
    "What a small cache holds as it is read, and what the order of a matmul's tiles makes DRAM supply to L2.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    match inputs.view.get() {
        View::Lines => lines::draw(inputs, canvas),
        View::Tiles => Ok(tiles::draw(inputs, canvas)),
    }
}
