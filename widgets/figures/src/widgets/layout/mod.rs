//! A CuTe layout as a numbered grid, with where it lies in memory, what a warp pays to read it, or
//! what an operation made it from.

mod matrix;
mod panel;
mod threads;
mod tiles;

use crate::pictures::bank_map::{self, BankMap};
use crate::pictures::lanes;
use crate::pictures::sector_strip::{self, Strip};
use matrix::{Line, Matrix, Read};
use panel::Panel;
use warpbook_kit::{Canvas, Choices, Output, Parameter, Rect, Refusal, Text, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::notation::layout::evaluate;
use warpbook_model::notation::text::{count, number};

#[derive(Clone, Copy, PartialEq)]
enum View {
    Memory,
    Algebra,
    Warp,
    Threads,
}

const VIEWS: Choices<View> = choices![
    View::Memory => "memory": "Memory",
    View::Algebra => "algebra": "Operands",
    View::Warp => "warp": "A warp's read",
    View::Threads => "threads": "Threads",
];

/// What the cells of one colour have in common, in a layout that has no tiles.
#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Row,
    Column,
    /// Their run of eight slots.
    Run,
    /// Their place in such a run.
    Bank,
}

const COLOURS: Choices<Colour> = choices![
    Colour::Row => "row": "Row",
    Colour::Column => "column": "Column",
    Colour::Run => "run": "Offset ÷ 8",
    Colour::Bank => "bank": "Offset mod 8",
];

const LINES: Choices<Line> = choices![Line::Row => "row": "A row", Line::Column => "column": "A column"];

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Global,
    Shared,
}

const MEMORIES: Choices<Memory> = choices![
    Memory::Global => "global": "Global memory",
    Memory::Shared => "shared": "Shared memory",
];

parameters! {
    struct Inputs {
        expr: Text = Parameter::text("Layout", "(4,8):(8,1)")
            .help("`shape:stride`, or `coalesce`, `composition` (also `A o B`), `complement`, `logical_divide`, \
             `zipped_divide`, `tiled_divide`, `flat_divide`, `logical_product`, `zipped_product`, `tiled_product`, \
             `flat_product`, `blocked_product`, `raked_product`, `right_inverse`, `left_inverse`, `make_layout` or \
             `Swizzle<B,M,S>` of such; or a layout or tensor as CuTe prints it. At most 1,000 characters \
             and 24 levels; sizes, strides and offsets up to 2^31, or 65,536 elements if swizzled."),
        view: View = Parameter::choice("Show", VIEWS, "algebra")
            .help("The grid over its memory; with the first operand too; over a warp's read; or as a thread-value layout."),
        row: u64 = Parameter::int("Row", 0, 1 << 31, "0").slider(31.0, 1.0).help("The row of the chosen cell."),
        column: u64 = Parameter::int("Column", 0, 1 << 31, "0")
            .slider(31.0, 1.0)
            .help("The column of the chosen cell."),
        colour: Colour = Parameter::choice("Colour by", COLOURS, "row")
            .help("What colours a layout that has no tiles."),
        read: Line = Parameter::choice("The warp reads", LINES, "row")
            .help("Lane i reads element i of the chosen cell's row or column."),
        memory: Memory = Parameter::choice("From", MEMORIES, "global")
            .help("Whether the warp's read is drawn in sectors or in banks."),
        width: u32 = lanes::WIDTH,
        tile_rows: u64 = Parameter::int("Rows in the tile", 1, 256, "16")
            .log()
            .help("The height of the column-major tile that a thread-value layout's offsets point into."),
        lines: u64 = Parameter::int("Rows shown", 1, 16, "8")
            .authored()
            .help("The most rows that a grid shows; beside an operand, up to 10."),
    }
}

readouts! {
    struct Report {
        size: u64 = Output::number("Size"),
        cosize: u64 = Output::number("Cosize"),
        result: String = Output::text("Result").quiet(),
        offsets: Vec<f64> = Output::list("The first 4,096 offsets").quiet(),
        offset: u64 = Output::number("Offset").quiet(),
        distinct: usize = Output::number("Distinct offsets (of up to 4,096)").quiet(),
        sectors: u32 = Output::number("Sectors").quiet(),
        wavefronts: u32 = Output::number("Wavefronts").quiet(),
        row_wavefronts: u32 = Output::number("Wavefronts for the row").quiet(),
        column_wavefronts: u32 = Output::number("Wavefronts for the column").quiet(),
        rows: u64 = Output::number("Rows").quiet(),
        columns: u64 = Output::number("Columns").quiet(),
        worst_row: u32 = Output::number("Wavefronts, worst row").quiet(),
        worst_column: u32 = Output::number("Wavefronts, worst column").quiet(),
        row_span: u64 = Output::number("Slots that a row spans").quiet(),
        fragment: &'static str = Output::text("Fragment").quiet(),
    }
}

pub(super) static WIDGET: Widget =
    widget!("layout", "A CuTe layout, or the result of its algebra, as a grid of offsets.", Inputs, Report, draw);

/// The most offsets that are listed, and searched for a drawing.
const LISTED: u64 = 4096;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let text = inputs.expr.text();
    let (mapping, trace) = evaluate(text).map_err(|error| {
        let length = text[error.offset..].chars().next().map_or(0, char::len_utf8);
        inputs.expr.refuse(error.message).at(error.offset..error.offset + length)
    })?;
    let (matrix, size, cosize) = (Matrix::new(&mapping), mapping.layout.size(), mapping.cosize());
    let offsets: Vec<u64> = (0..size.min(LISTED)).map(|index| mapping.offset(index)).collect();
    let (view, width) = (inputs.view.get(), inputs.width.get());
    let chosen = match view {
        View::Threads => threads::draw(canvas, inputs, &matrix, &offsets)?,
        _ => chosen_cell(inputs, matrix.rows, matrix.columns),
    };
    let read = matrix.read(chosen, inputs.read.get(), width);
    match view {
        // It is drawn already, as it chooses among the cells of a tile of its own.
        View::Threads => {}
        View::Warp => warp(canvas, inputs, &matrix, chosen, &read),
        View::Memory | View::Algebra => {
            tiles::Scene::new(inputs, &matrix, &offsets, trace.as_ref()).draw(canvas, chosen);
        }
    }

    let (sectors, wavefronts) = (read.access.sectors(), read.access.wavefronts());
    Ok(Report {
        size,
        cosize,
        result: mapping.to_string(),
        offsets: offsets.iter().map(|&offset| offset as f64).collect(),
        offset: mapping.offset(chosen),
        distinct: distinct(&offsets),
        sectors,
        wavefronts,
        row_wavefronts: matrix.read(chosen, Line::Row, width).access.wavefronts(),
        column_wavefronts: matrix.read(chosen, Line::Column, width).access.wavefronts(),
        rows: matrix.rows,
        columns: matrix.columns,
        worst_row: matrix.worst_wavefronts(Line::Row, width),
        worst_column: matrix.worst_wavefronts(Line::Column, width),
        row_span: matrix.row_span(),
        fragment: threads::fragment(&matrix, inputs.tile_rows.get()),
        description: format!(
            "The layout {mapping} sends {} to offsets below {}; reading a {} takes {} or {}.",
            count(size as f64, "coordinate"),
            number(cosize as f64),
            inputs.read.text(),
            count(sectors.into(), "sector"),
            count(wavefronts.into(), "wavefront")
        ),
    })
}

/// The number, counted down the columns, of the cell that the reader chose in a grid of this size.
fn chosen_cell(inputs: &Inputs, rows: u64, columns: u64) -> u64 {
    inputs.row.up_to(rows - 1) + rows * inputs.column.up_to(columns - 1)
}

fn distinct(offsets: &[u64]) -> usize {
    let mut seen = Vec::new();
    for &offset in offsets {
        if let Err(place) = seen.binary_search(&offset) {
            seen.insert(place, offset);
        }
    }
    seen.len()
}

/// The grid with the cells that a warp reads, over the book's picture of sectors or of banks.
fn warp(canvas: &mut Canvas, inputs: &Inputs, matrix: &Matrix, chosen: u64, read: &Read) {
    let panel = Panel::of(canvas, Panel::frame(canvas.width(), inputs.lines.get()), "Layout", matrix, chosen);
    for (index, rect) in panel.cells() {
        let lane = read.indices.iter().position(|&wanted| wanted == index);
        let tone = if lane.is_some() { Tone::Primary } else { Tone::Faint };
        let cell = panel.choosable(canvas.cell(rect, tone, &matrix.mapping.offset(index).to_string()), inputs, index);
        if let Some(lane) = lane {
            cell.group(lane);
        }
    }
    canvas.height = panel.bottom + 8.0;
    canvas.heading("The lanes, and where they read");
    canvas.gap(canvas.pick(1.0, 15.0));
    match inputs.memory.get() {
        Memory::Shared => {
            let frame = Rect::new(0.0, canvas.height, canvas.width(), 230.0);
            BankMap::new(&read.access).draw(canvas, frame);
            bank_map::legend(canvas, frame.bottom() + 20.0);
            canvas.height = frame.bottom() + canvas.pick(28.0, 46.0);
        }
        Memory::Global => {
            let band = canvas.band(sector_strip::HEIGHT);
            Strip::new(&read.access).draw(canvas, band.y);
            let legend = [(Tone::Primary, "used"), (Tone::Hatched, "moved, not used"), (Tone::Faint, "not moved")];
            canvas.end_with_legend(band.bottom() + 16.0, &legend);
        }
    }
}
