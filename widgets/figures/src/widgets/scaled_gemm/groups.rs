//! The rows of a grouped GEMM, tile by tile, and the weights that each tile is multiplied by.

use super::{Inputs, Layout, Report};
use warpbook_kit::{Canvas, Grid, Rect, Refusal, Tone};
use warpbook_model::kernels::scaled_gemm::group_starts;
use warpbook_model::notation::text::{count, number};

const MOST_EXPERTS: usize = 6;
/// The rows of each expert's buffer in the masked layout.
const BUFFER: usize = 512;

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (counts, tile) = (read_counts(inputs)?, inputs.tile.get());
    let experts = counts.len();
    let starts = group_starts(&counts, tile, inputs.layout.is(Layout::Masked).then_some(BUFFER));

    canvas.text_line("The rows of A, from left to right, in tiles").tone(Tone::Muted);
    canvas.gap(6.0);
    let tiles = Grid::new(canvas.band(54.0), 1, (starts[experts] / tile).max(1), 3.0);
    canvas.gap(50.0);
    let weights = Grid::new(canvas.band(30.0), 1, experts, 8.0);
    canvas.gap(4.0);
    let counts_line = canvas.band(16.0);

    canvas.secretly(|canvas| {
        for (expert, &tokens) in counts.iter().enumerate() {
            for first in (starts[expert]..starts[expert + 1]).step_by(tile) {
                let filled = (starts[expert] + tokens).saturating_sub(first).min(tile);
                draw_tile(canvas, tiles.nth(first / tile), (filled, tile), expert, weights.nth(expert));
            }
        }
    });
    canvas.veil(tiles.frame, "A tile can use only one expert's weights");
    for (expert, &tokens) in counts.iter().enumerate() {
        let (place, name) = (weights.nth(expert), format!("{}{expert}", canvas.pick("weights of expert ", "B")));
        canvas.cell(place, Tone::Hue(expert), &name).group(expert);
        let amount = canvas.pick(count(tokens as f64, "token"), number(tokens as f64));
        canvas.note(place.mid_x(), counts_line.mid_y(), &amount).middle();
    }
    canvas.add_legend(&[(Tone::Primary, "tokens"), (Tone::Hatched, "computed in vain"), (Tone::Faint, "skipped")]);
    canvas.gap(2.0);

    // The masked layout skips its empty tiles, so both layouts compute the same rows.
    let (tokens, computed) = (counts.iter().sum::<usize>() as f64, group_starts(&counts, tile, None)[experts]);
    Ok(Report {
        allocated: starts[experts],
        computed,
        useful: tokens / computed.max(1) as f64,
        description: format!("The kernel computes {} rows for {}.", number(computed as f64), count(tokens, "token")),
        error: 0.0,
        zeroed: 0.0,
        unpromoted: 0.0,
        cost: 0.0,
    })
}

fn read_counts(inputs: &Inputs) -> Result<Vec<usize>, Refusal> {
    let counts = inputs.counts.numbers(MOST_EXPERTS, 0.0, BUFFER as f64)?;
    if counts.iter().any(|count| count.fract() != 0.0) {
        return Err(inputs.counts.refuse("`counts` must be whole numbers of tokens"));
    }
    Ok(counts.into_iter().map(|count| count as usize).collect())
}

/// A tile with some of its rows filled by tokens. Unless it is empty, it is wired to its expert's `weights`.
fn draw_tile(canvas: &mut Canvas, place: Rect, (filled, rows): (usize, usize), expert: usize, weights: Rect) {
    if filled == 0 {
        canvas.cell(place, Tone::Faint, "").group(expert);
        return;
    }
    let (tokens, padding) = place.split_left(place.w * filled as f64 / rows as f64, 0.0);
    if filled < rows {
        canvas.rect(padding, Tone::Hatched).group(expert);
    }
    canvas.cell(tokens, Tone::Primary, &filled.to_string()).group(expert);
    canvas
        .wire(place.mid_x(), place.bottom() + 2.0, weights.mid_x(), weights.y, Tone::Hue(expert))
        .bold()
        .group(expert);
}
