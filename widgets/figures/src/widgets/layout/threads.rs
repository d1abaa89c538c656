//! A thread-value layout turned round: for each element of the tile, the thread that holds it.

use super::panel::{Panel, hue};
use super::{Inputs, LISTED, Matrix, chosen_cell};
use warpbook_kit::{Canvas, Refusal, Tone};
use warpbook_model::hardware::fragments::{self, Instruction};

/// Draws the tile, and gives the layout's index for the element that the reader chose in it.
pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs, matrix: &Matrix, offsets: &[u64]) -> Result<u64, Refusal> {
    if matrix.mapping.layout.modes().len() != 2 || matrix.mapping.layout.size() > LISTED {
        let message = format!("a thread-value layout has two modes, (thread, value), and at most {LISTED} elements");
        return Err(inputs.expr.refuse(message));
    }
    let tile_rows = inputs.tile_rows.get();
    let (threads, columns) = (matrix.rows, matrix.mapping.cosize().div_ceil(tile_rows));
    let holder = |place: u64| offsets.iter().position(|&offset| offset == place).map(|index| index as u64);
    let focus = chosen_cell(inputs, tile_rows, columns);
    let chosen = holder(focus);
    let titles = ["Who holds each element", &matrix.mapping.to_string()];
    let frame = Panel::frame(canvas.width(), inputs.lines.get());
    let label_width = canvas.pick(39.0, 15.5);
    let panel = Panel::new(canvas, frame, titles, (tile_rows, columns), focus, label_width);
    canvas.secretly(|canvas| {
        for (place, rect) in panel.cells() {
            let Some(index) = holder(place) else {
                canvas.cell(rect, Tone::Hatched, "");
                continue;
            };
            let (thread, value) = (index % threads, index / threads);
            let own = chosen.is_some_and(|chosen| chosen % threads == thread);
            let label = match (own, rect.w > 30.0) {
                _ if rect.w > 52.0 && thread < 100 && value < 10 => format!("T{thread} V{value}"),
                (true, true) => format!("V{value}"),
                (true, false) => value.to_string(),
                (false, true) => format!("T{thread}"),
                (false, false) => thread.to_string(),
            };
            let shared = offsets.iter().filter(|&&offset| offset == place).count() > 1;
            let tone = if own { Tone::Primary } else { hue(thread as usize) };
            let cell = panel.choosable(canvas.cell(rect, tone, &label), inputs, place).group(thread as usize);
            if shared {
                cell.tip("Held more than once; this is the first holder");
            }
        }
        panel.ring(canvas, focus, "chosen");
    });
    let own = format!("thread {}'s values", chosen.unwrap_or(0) % threads);
    let legend = [(Tone::Primary, own.as_str()), (hue(1), "other threads"), (Tone::Hatched, "nobody")];
    canvas.legend(panel.bottom + 14.0, &legend[usize::from(chosen.is_none())..]);
    canvas.height = panel.bottom + 22.0;
    Ok(chosen.unwrap_or(0))
}

/// The tensor-core fragment that a thread-value layout over a tile of this height reproduces, if any.
pub(super) fn fragment(matrix: &Matrix, tile_rows: u64) -> &'static str {
    // Each of the 128 threads holds half as many sums as the instruction is wide.
    let wgmma = Instruction::Wgmma(2 * matrix.columns.clamp(4, 128) as u32);
    for (name, instruction, operand) in [
        ("mma A", Instruction::Mma, fragments::Matrix::A),
        ("mma B", Instruction::Mma, fragments::Matrix::B),
        ("mma D", Instruction::Mma, fragments::Matrix::D),
        ("wgmma D", wgmma, fragments::Matrix::D),
    ] {
        let (threads, values) = (instruction.threads(), instruction.values(operand));
        let agrees = |index: u32| {
            let (row, column) = instruction.element(operand, index % threads, index / threads);
            matrix.mapping.offset(index.into()) == u64::from(row) + tile_rows * u64::from(column)
        };
        let shape = (threads.into(), values.into(), instruction.shape(operand).0.into());
        if (matrix.rows, matrix.columns, tile_rows) == shape && values % 4 == 0 && (0..threads * values).all(agrees) {
            return name;
        }
    }
    "none"
}
