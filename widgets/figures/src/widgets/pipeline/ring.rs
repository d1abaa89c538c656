//! The ring of stages at one moment, with its barriers, and the shared memory that it takes.

use super::timeline::left_edge;
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::gpu::H100;
use warpbook_model::kernels::pipeline::Pipeline;
use warpbook_model::notation::text::number;

/// Draws the ring at the cycle `now`, and gives the `y` of the next line.
pub(super) fn draw(canvas: &mut Canvas, pipeline: &Pipeline, now: u32, top: f64) -> f64 {
    let (tiles, stages) = (pipeline.run(), pipeline.stages);
    let left = left_edge(canvas);
    let width = (canvas.width() - left - 14.0).min(stages as f64 * 104.0);
    let boxes = Grid::new(Rect::new(left + 6.0, top + 24.0, width, 30.0), 1, stages, canvas.pick(14.0, 4.0));
    let (frame, full_lamps, empty_lamps) = (boxes.frame, top + 68.0, top + 86.0);
    canvas.text(1.0, top, &format!("The ring at cycle {}", number(now.into()))).bold();
    canvas.note(1.0, frame.mid_y(), "Stages");
    canvas.note(1.0, full_lamps, "Full");
    canvas.note(1.0, empty_lamps, "Empty");
    // The way from the last stage back to the first.
    let (start, end, back) = (frame.x - 11.0, frame.right() + 6.0, frame.y - 8.0);
    canvas.polyline(
        &[(start, frame.mid_y()), (start, back), (end, back), (end, frame.mid_y()), (frame.x, frame.mid_y())],
        Tone::Muted,
    );
    canvas.arrow(start, frame.mid_y(), frame.x - 1.0, frame.mid_y(), Tone::Muted);

    for stage in 0..stages {
        let held = (stage..tiles.len()).step_by(stages).find(|&k| (tiles[k].issue..tiles[k].end).contains(&now));
        let (tone, state) = match held.map(|k| tiles[k]) {
            None => (Tone::Faint, "is empty: the producer may fill it"),
            Some(tile) if now < tile.arriving => (Tone::WarningSoft, "is claimed: its full barrier expects the bytes"),
            Some(tile) if now < tile.full => (Tone::Warning, "is filling: its full barrier counts the bytes"),
            Some(tile) if now < tile.start => (Tone::PrimarySoft, "is full: the consumer may read it"),
            Some(_) => (Tone::Primary, "is being read: its empty barrier waits for the consumer"),
        };
        let (cell, noun) = (boxes.nth(stage), if boxes.nth(stage).w > 44.0 { "tile " } else { "" });
        let label = held.map_or(String::new(), |k| format!("{noun}{k}"));
        canvas.cell(cell, tone, &label).group(held.unwrap_or(tiles.len())).tip(&format!("Stage {stage} {state}"));
        let is_full = matches!(tone, Tone::Primary | Tone::PrimarySoft);
        for (y, is_lit, colour) in [(full_lamps, is_full, Tone::Primary), (empty_lamps, !is_full, Tone::Warning)] {
            canvas.dot(cell.mid_x(), y, 5.5, if is_lit { colour } else { Tone::Panel });
            canvas.dot(cell.mid_x(), y, 5.5, if is_lit { colour } else { Tone::Muted }).hollow();
        }
    }
    canvas.note(1.0, top + 106.0, "Lit: the barrier that last handed the stage over.");
    draw_shared(canvas, pipeline, top + 136.0)
}

fn draw_shared(canvas: &mut Canvas, pipeline: &Pipeline, top: f64) -> f64 {
    let (used, limit) = (pipeline.shared_bytes(), H100.shared_per_block_bytes());
    let track = Rect::new(1.0, top + 12.0, canvas.width() - 2.0, 16.0);
    let per_byte = track.w / f64::from(used.max(limit));
    canvas.text(1.0, top, "Shared memory").bold();
    let (verdict, tone) = if used > limit { (": too much", Tone::Warning) } else { ("", Tone::Muted) };
    canvas.text(track.right(), top, &format!("{} of {} KB{verdict}", used / 1024, limit / 1024)).end().tone(tone);
    canvas.cell(track, Tone::Faint, "");
    let stages = Grid::new(Rect { w: f64::from(used) * per_byte, ..track }, 1, pipeline.stages, 2.0);
    for stage in 0..pipeline.stages {
        let fits = (stage as u32 + 1) * pipeline.tile_bytes <= limit;
        canvas.cell(stages.nth(stage), if fits { Tone::Primary } else { Tone::Hatched }, "");
    }
    track.bottom() + 12.0
}
