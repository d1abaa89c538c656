//! The views that follow each token: into an expert's slots, or into the rows of a grouped GEMM and back.

use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::kernels::moe::Routing;

/// The fewest slots that the height of a queue is divided into, so that a short queue has no giant ones.
const FEWEST_SLOTS: usize = 8;

/// Each expert's queue, hanging under it, with a line at its capacity.
pub(super) fn draw_slots(canvas: &mut Canvas, routing: &Routing, capacity: usize) {
    canvas.text_line("Tokens, and their choices").tone(Tone::Muted);
    canvas.gap(2.0);
    let tokens = draw_tokens(canvas, routing);
    canvas.gap(62.0);
    let experts = Grid::new(canvas.band(22.0), 1, routing.counts.len(), canvas.pick(14.0, 4.0));
    canvas.gap(4.0);
    let deepest = routing.counts.iter().copied().fold(capacity.max(FEWEST_SLOTS), usize::max);
    let ranks = Grid::new(canvas.band(208.0), deepest, 1, 2.0);
    let slot = |expert, rank| Rect { y: ranks.nth(rank).y, h: ranks.nth(rank).h, ..experts.nth(expert) };

    for (expert, &count) in routing.counts.iter().enumerate() {
        canvas.cell(experts.nth(expert), Tone::Hue(expert), &format!("{}{expert}", canvas.pick("expert ", "E")));
        if count < capacity {
            canvas.rect(slot(expert, count).union(&slot(expert, capacity - 1)), Tone::Hatched).secret();
        }
    }
    for (choice, &expert) in routing.choices.iter().enumerate() {
        let (token, rank) = (choice / routing.top, routing.ranks[choice]);
        let (from, to) = (tokens.nth(token), experts.nth(expert));
        canvas.wire(from.mid_x(), from.bottom(), to.mid_x(), to.y, Tone::Hue(expert)).group(token);
        let tone = if rank < capacity { Tone::PrimarySoft } else { Tone::Warning };
        canvas.cell(slot(expert, rank), tone, &token.to_string()).group(token).secret();
    }
    let limit = ranks.nth(capacity).y - 1.0;
    canvas.line(0.0, limit, canvas.width(), limit, Tone::Ink).dashed();

    canvas.gap(4.0);
    let legend = [(Tone::PrimarySoft, "served"), (Tone::Warning, "dropped"), (Tone::Hatched, "empty, but computed")];
    canvas.add_legend(&legend);
    canvas.gap(2.0);
}

/// Tokens copied into rows sorted by expert, and their results summed back. `starts` has each expert's first row.
pub(super) fn draw_permutation(canvas: &mut Canvas, routing: &Routing, starts: &[usize], tile: usize) {
    canvas.text_line("Dispatch: copy each token to its experts' rows").tone(Tone::Muted);
    canvas.gap(2.0);
    let tokens = draw_tokens(canvas, routing);
    canvas.gap(66.0);
    // The rows leave a margin for the outlines of their tiles.
    let frame = Rect { x: 2.0, w: canvas.width() - 4.0, ..canvas.band(30.0) };
    let rows = Grid::new(frame, 1, starts[routing.counts.len()], 1.0);
    canvas.gap(4.0);
    let weights = canvas.band(20.0);
    canvas.gap(66.0);
    let results = draw_tokens(canvas, routing);
    canvas.gap(4.0);
    canvas.text_line("Combine: add up each token's results, by weight").tone(Tone::Muted);
    canvas.gap(2.0);

    for (expert, &count) in routing.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        let (start, end) = (starts[expert], starts[expert + 1]);
        let place = Rect { y: weights.y, h: weights.h, ..rows.span(0, start, 1, end - start) };
        canvas.cell(place, Tone::Hue(expert), &format!("{}{expert}", canvas.pick("× expert ", "× E")));
        if start + count < end {
            canvas.rect(rows.span(0, start + count, 1, end - start - count), Tone::Hatched);
        }
    }
    for (choice, row) in routing.rows(tile).into_iter().enumerate() {
        let (token, tone) = (choice / routing.top, Tone::Hue(routing.choices[choice]));
        let (from, copy, to) = (tokens.nth(token), rows.nth(row), results.nth(token));
        canvas.cell(copy, Tone::PrimarySoft, &token.to_string()).group(token);
        canvas.wire(from.mid_x(), from.bottom(), copy.mid_x(), copy.y, tone).group(token);
        canvas.wire(copy.mid_x(), weights.bottom(), to.mid_x(), to.y, tone).group(token);
    }
    let outlines = canvas.batch(Tone::Ink).hollow();
    for first in (0..rows.columns).step_by(tile) {
        outlines.and(rows.span(0, first, 1, tile).inset(-0.5));
    }
}

/// Takes the next band of the canvas for a row of numbered tokens.
fn draw_tokens(canvas: &mut Canvas, routing: &Routing) -> Grid {
    let tokens = routing.choices.len() / routing.top;
    let grid = Grid::new(canvas.band(20.0), 1, tokens, canvas.pick(6.0, 2.0));
    for token in 0..tokens {
        canvas.cell(grid.nth(token), Tone::PrimarySoft, &token.to_string()).group(token);
    }
    grid
}
