//! Who makes the copy: the block's threads, above the tile that they ask for.

use super::Inputs;
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::memory::LANES;
use warpbook_model::hardware::tma::Copier;
use warpbook_model::kernels::pipeline::WARPGROUP;
use warpbook_model::notation::text::count;

/// Draws the copy of so many 16-byte chunks.
pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs, chunks: u64) {
    let copier = inputs.copier.get();
    let by_engine = copier == Copier::Tma;
    let chosen = if by_engine { 0 } else { inputs.thread.get() };
    canvas.heading(&match copier.busy_threads(chunks) {
        _ if chunks == 0 => "No copy is made".into(),
        _ if by_engine => "Thread 0 asks once; the rest are free".into(),
        busy => format!("Working out addresses: {busy} of {WARPGROUP} threads"),
    });
    canvas.gap(1.0);
    let block = Grid::new(canvas.band(canvas.pick(76.0, 48.0)), 4, LANES, canvas.pick(2.0, 1.0));
    for thread in 0..WARPGROUP.into() {
        let copies = copier.copies_by(thread, chunks).min(chunks);
        let tone = match copies {
            0 => Tone::Faint,
            _ if thread == chosen => Tone::Primary,
            _ => Tone::WarningSoft,
        };
        let label = if copies > 0 && canvas.is_wide() { copies.to_string() } else { String::new() };
        canvas.cell(block.nth(thread as usize), tone, &label).sets(inputs.thread, thread);
    }

    let (between, below) = (canvas.band(62.0), canvas.band(canvas.pick(128.0, 146.0)));
    if chunks == 0 {
        return;
    }
    if by_engine {
        engine(canvas, between, block.nth(0));
    } else {
        for lane in 0..LANES.min(chunks as usize) {
            let tone = if lane == chosen as usize % LANES { Tone::Primary } else { Tone::Warning };
            let x = block.nth(lane).mid_x();
            canvas.arrow(x, between.y + 5.0, x, between.bottom() - 5.0, tone);
        }
    }
    let lines = (chunks as usize).div_ceil(LANES);
    let grid = Grid::new(Rect { h: (8.0 * lines as f64).min(128.0), ..below }, lines, LANES, block.gap);
    tile(canvas, &grid, if by_engine { Tone::Primary } else { Tone::PrimarySoft }, chunks, chosen);
    let copies = count(copier.copies_by(chosen, chunks) as f64, "instruction");
    let label = format!("The tile: {}. Thread {chosen}: {copies}.", count(chunks as f64, "chunk"));
    canvas.note(1.0, grid.frame.bottom() + 12.0, &label);
}

/// TMA, between the one thread that asks and the tile.
fn engine(canvas: &mut Canvas, frame: Rect, asker: Rect) {
    let (engine, x) = (Rect::new(frame.w / 2.0 - 10.0, frame.y + 12.0, 90.0, 26.0), asker.mid_x());
    canvas.line(x, asker.bottom(), x, engine.mid_y(), Tone::Primary);
    canvas.arrow(x, engine.mid_y(), engine.x - 2.0, engine.mid_y(), Tone::Primary);
    canvas.note(x + 10.0, engine.mid_y() - 9.0, "tensor map, x, y");
    canvas.cell(engine, Tone::Primary, "TMA");
    canvas.arrow(engine.mid_x(), engine.bottom(), engine.mid_x(), frame.bottom() - 3.0, Tone::Primary).bold();
}

/// The tile's chunks, a warp's worth to a line, with the chosen thread's lit.
fn tile(canvas: &mut Canvas, grid: &Grid, tone: Tone, chunks: u64, chosen: u64) {
    // Whole lines with seams drawn over them, as a large box has thousands of chunks.
    let filled = canvas.batch(tone);
    for line in 0..grid.rows {
        filled.and(grid.span(line, 0, 1, (chunks as usize - LANES * line).min(LANES)));
    }
    let seams = canvas.batch(Tone::Panel);
    for lane in 0..LANES - 1 {
        seams.and(Rect { x: grid.nth(lane).right(), w: grid.gap, ..grid.frame });
    }
    let own = canvas.batch(Tone::Primary);
    for chunk in (chosen..chunks).step_by(WARPGROUP as usize) {
        own.and(grid.nth(chunk as usize));
    }
}
