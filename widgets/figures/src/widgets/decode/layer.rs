//! One layer's kernels on a timeline, over a gauge of the GPU's memory.

use super::Memory;
use super::timing::{Kernel, Stage, Timing};
use warpbook_kit::{Canvas, Rect, Tone};
use warpbook_model::notation::text::{number, prefixed};

/// The room for a stage's name, before its size.
const NAME_WIDTH: f64 = 75.0;
const TRACK_HEIGHT: f64 = 23.0;
/// What a veil asks while the reader is predicting.
const QUESTION: &str = "How long will it take?";
/// The least width of a bar, so that a very short time still shows.
const THINNEST: f64 = 0.5;

pub(super) fn draw(canvas: &mut Canvas, timing: &Timing, memory: &Memory) {
    canvas.heading("One layer, kernel by kernel");
    canvas.gap(1.0);
    draw_timeline(canvas, timing);
    canvas.gap(12.0);
    let mut legend = vec![(Tone::Warning, "reading DRAM"), (Tone::Primary, "arithmetic"), (Tone::Idle, "idle")];
    if timing.stages.iter().any(|stage| matches!(stage, Stage::AllReduce { .. })) {
        legend.push((Tone::Hatched, "on the links"));
    }
    canvas.add_legend(&legend);
    canvas.gap(12.0);
    draw_memory(canvas, memory);
}

/// A row for each stage. Its words stand left of its track, or above it in the narrow room.
fn draw_timeline(canvas: &mut Canvas, timing: &Timing) {
    let (left, row_height) = canvas.pick((220.0, 30.0), (1.0, 44.0));
    let (words_offset, track_offset) = canvas.pick((11.0, 0.0), (8.0, 18.0));
    let (top, right) = (canvas.height, canvas.width() - 1.0);
    let pixels_per_microsecond = (right - left) / timing.layer;
    let mut x = left;
    for stage in &timing.stages {
        let row = canvas.band(row_height);
        let (name, size) = match *stage {
            Stage::Kernel(name, Kernel { cost, .. }) => {
                (name, [prefixed(cost.bytes, "B"), prefixed(cost.flops, "FLOP")].join(", "))
            }
            Stage::AllReduce { bytes, .. } => ("All-reduce", prefixed(bytes, "B")),
        };
        canvas.text(row.x, row.y + words_offset, name);
        canvas.note(row.x + NAME_WIDTH, row.y + words_offset, &size);

        let track = Rect::new(left, row.y + track_offset, right - left, TRACK_HEIGHT);
        let length = stage.microseconds() * pixels_per_microsecond;
        let span = Rect { x, w: length.max(THINNEST), ..track };
        canvas.secretly(|canvas| {
            canvas.rect(track, Tone::Faint).faded();
            match stage {
                Stage::Kernel(_, kernel) => draw_kernel(canvas, kernel, span, pixels_per_microsecond),
                Stage::AllReduce { microseconds, .. } => {
                    canvas.rect(span, Tone::Hatched).tip(&format!("{} µs", number(*microseconds)));
                }
            }
        });
        // In the narrow room one veil would cover the words too, so each track has its own.
        if !canvas.is_wide() {
            canvas.veil(track, if row.y == top { QUESTION } else { "" });
        }
        x += length;
    }
    canvas.secretly(|canvas| canvas.bracket(left, right, canvas.height + 2.0, &(number(timing.layer) + " µs")));
    if canvas.is_wide() {
        canvas.veil(Rect::new(left, top, right - left, canvas.height - top), QUESTION);
    }
}

/// A bar for the reading over one for the arithmetic. The shorter is idle for the rest of `span`.
fn draw_kernel(canvas: &mut Canvas, kernel: &Kernel, span: Rect, pixels_per_microsecond: f64) {
    let [upper, lower] = span.rows([1.0; 2], 1.0);
    for (track, tone, name, time) in
        [(upper, Tone::Warning, "Reading", kernel.reading), (lower, Tone::Primary, "Arithmetic", kernel.arithmetic)]
    {
        canvas.rect(track, Tone::Idle);
        let bar = Rect { w: (time * pixels_per_microsecond).max(THINNEST), ..track };
        canvas.rect(bar, tone).tip(&format!("{name}: {} µs", number(time)));
    }
}

/// One GPU's memory, with the weights and the KV cache in it. If they do not fit, a line marks its end.
fn draw_memory(canvas: &mut Canvas, &Memory { weights, cache, room }: &Memory) {
    let needed = weights + cache;
    let verdict = if needed > room { ": too much" } else { "" };
    canvas.text_line(&format!("Memory: {} of {}{verdict}", prefixed(needed, "B"), prefixed(room, "B"))).bold();
    canvas.gap(4.0);
    let track = canvas.band(22.0);
    canvas.gap(4.0);

    canvas.cell(track, Tone::Faint, "");
    let mut x = track.x;
    for (name, bytes, tone) in [("weights", weights, Tone::Hue(0)), ("KV cache", cache, Tone::Hue(1))] {
        let w = track.w * bytes / needed.max(room);
        canvas.cell(Rect { x, w, ..track }, tone, name).tip(&format!("{name}: {}", prefixed(bytes, "B")));
        x += w;
    }
    if needed > room {
        let end = track.x + track.w * room / needed;
        // It leaves a gap in the middle, where a name may lie.
        canvas.line(end, track.y - 3.0, end, track.y + 4.0, Tone::Ink).bold();
        canvas.line(end, track.bottom() - 4.0, end, track.bottom() + 3.0, Tone::Ink).bold();
    }
}
