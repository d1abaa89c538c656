//! One loop's lanes: what is arriving, what the threads do, and what each buffer holds.

use warpbook_kit::{Canvas, Grid, Rect, Scale, Tone};
use warpbook_model::kernels::pipeline::{Pipeline, Schedule};
use warpbook_model::notation::text::{count, number};

pub(super) const LEGEND: [(Tone, &str); 6] = [
    (Tone::Primary, "maths"),
    (Tone::Hatched, "threads stalled"),
    (Tone::Muted, "issuing or storing"),
    (Tone::WarningSoft, "asked for"),
    (Tone::Warning, "arriving"),
    (Tone::PrimarySoft, "ready"),
];

/// Where the lanes start, past their names.
pub(super) fn left_edge(canvas: &Canvas) -> f64 {
    canvas.pick(74.0, 66.0)
}

/// Draws the loop as far as the cycle `now`, and gives the bottom of the drawing.
pub(super) fn draw(
    canvas: &mut Canvas,
    pipeline: &Pipeline,
    clock: &Scale,
    now: u32,
    top: f64,
    is_secret: bool,
) -> f64 {
    let (title, loader, worker, depth) = match pipeline.schedule {
        Schedule::Synchronous => ("Load, then compute", "Memory", "Threads", 16.0),
        Schedule::Asynchronous => ("Prefetch with cp.async", "Memory", "Threads", 78.0),
        Schedule::Specialised => ("Producer and consumer", "Producer", "Consumer", 78.0),
    };
    let lane = |y: f64, h: f64| Rect::new(clock.from, top + y, clock.to - clock.from, h);
    let (loads, threads, buffers) = (lane(22.0, 22.0), lane(48.0, 26.0), pipeline.buffers());
    let rows = if pipeline.schedule == Schedule::Synchronous { 1 } else { buffers.max(4) };
    let ring = Grid::new(lane(82.0, depth), rows, 1, 2.0);

    // The names and the empty tracks show even while the bars are secret.
    canvas.text(1.0, top + 9.0, title).bold();
    canvas.note(1.0, loads.mid_y(), loader);
    canvas.note(1.0, threads.mid_y(), worker);
    canvas.note(1.0, ring.frame.y + 8.0, if rows == 1 { "The tile" } else { "Buffers" });
    let tracks = canvas.batch(Tone::Faint).and(loads).and(threads);
    for buffer in 0..buffers {
        tracks.and(ring.nth(buffer));
    }
    if is_secret {
        canvas.veil(loads.union(&ring.frame), "How far do loads and maths overlap?");
    }

    canvas.secretly_if(is_secret, |canvas| {
        let tiles = pipeline.run();
        let finish = pipeline.cycles();
        if now >= finish {
            canvas.text(clock.to, top + 9.0, &count(finish.into(), "cycle")).end().bold();
        }
        let label_width = if tiles.len() > 10 { 17.0 } else { 10.0 };
        let mut bar = |lane: Rect, from: u32, to: u32, tone: Tone, tile: usize, doing: &str| {
            let (left, right) = (clock.at(from.into()), clock.at(to.min(now).into()));
            if right > left {
                let roomy = lane.h > 20.0 && right - left > label_width;
                let label = if roomy && matches!(tone, Tone::Primary | Tone::Warning) {
                    tile.to_string()
                } else {
                    String::new()
                };
                let tip = format!("Tile {tile} {doing}: cycles {} to {}", number(from.into()), number(to.into()));
                let seam = ((right - left) / 4.0).min(0.8);
                canvas.cell(Rect { x: left, w: right - left - seam, ..lane }, tone, &label).group(tile).tip(&tip);
            }
        };
        let mut idle_since = 0;
        for (k, tile) in tiles.iter().enumerate() {
            let buffer = ring.nth(k % buffers);
            bar(threads, idle_since, tile.start, Tone::Hatched, k, "is awaited");
            bar(threads, tile.start, tile.end, Tone::Primary, k, "is computed on");
            bar(loads, tile.arriving, tile.landed, Tone::Warning, k, "arrives");
            bar(buffer, tile.issue, tile.arriving, Tone::WarningSoft, k, "has been asked for");
            bar(buffer, tile.arriving, tile.full, Tone::Warning, k, "arrives");
            bar(buffer, tile.full, tile.start, Tone::PrimarySoft, k, "is ready");
            bar(buffer, tile.start, tile.end, Tone::Primary, k, "is computed on");
            idle_since = tile.end;
        }
        // A producer's issuing overlaps its earlier loads, so it gets a strip of its own.
        let issuer = if pipeline.schedule == Schedule::Specialised { lane(18.0, 3.0) } else { threads };
        for (k, tile) in tiles.iter().enumerate() {
            bar(issuer, tile.issue, tile.issued, Tone::Muted, k, "is issued");
            bar(threads, tile.landed, tile.full, Tone::Muted, k, "is stored");
        }
    });
    ring.frame.bottom()
}
