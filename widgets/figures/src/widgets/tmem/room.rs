//! An allocation of Tensor Memory, over the register file that it would take on Hopper.

use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::hardware::tmem::{Accumulators, COLUMNS};
use warpbook_model::notation::text::percent;

/// Draws both, and gives the sentence that describes them. The sums would take `share` of the registers.
pub(super) fn draw(canvas: &mut Canvas, plan: Accumulators, share: f64) -> String {
    canvas.heading("Blackwell's Tensor Memory: 128 lanes × 512 columns");
    canvas.gap(1.0);
    let frame = canvas.band(canvas.pick(150.0, 96.0));
    // What does not fit is drawn all the same, beyond the memory's edge.
    let across = Scale::linear(0.0, plan.columns().max(COLUMNS).into()).over(frame.x, frame.right());
    let span = |first: u32, end: u32| {
        let (left, right) = (across.at(first.into()), across.at(end.into()));
        Rect { x: left, w: right - left, ..frame }
    };
    canvas.rect(span(0, COLUMNS), Tone::Faint);
    if plan.columns() < plan.allocated().min(COLUMNS) {
        canvas.rect(span(plan.columns(), plan.allocated()), Tone::Hatched);
    }
    for first in (0..plan.n * plan.count).step_by(plan.n as usize) {
        let (place, label) = (span(first, first + plan.n), format!("128 × {}", plan.n));
        let tone = if first + plan.n <= COLUMNS { Tone::Primary } else { Tone::Warning };
        canvas.cell(Rect { w: place.w - 1.5, ..place }, tone, &label);
    }
    let scales_tone = if plan.columns() <= COLUMNS { Tone::PrimarySoft } else { Tone::Warning };
    canvas.cell(span(plan.n * plan.count, plan.columns()), scales_tone, "scales");
    ticks(canvas, &across, frame.bottom());
    if plan.blocks() == 0 {
        canvas.outline(span(0, COLUMNS), Tone::Ink);
    }
    let (needed, allocated) = (plan.columns(), plan.allocated());
    let sentence = if plan.blocks() > 0 {
        format!("{needed} columns needed, {allocated} allocated, {} wasted.", allocated - needed)
    } else {
        format!("{needed} columns needed: {} too many.", needed - COLUMNS)
    };
    canvas.text(1.0, frame.bottom() + 32.0, &sentence).tone(if plan.blocks() > 0 { Tone::Ink } else { Tone::Warning });

    let legend = [
        (Tone::Primary, "sums"),
        (Tone::PrimarySoft, "scales"),
        (Tone::Hatched, "wasted"),
        (Tone::Warning, "does not fit"),
    ];
    canvas.legend(frame.bottom() + 54.0, &legend);
    canvas.gap(76.0);
    register_file(canvas, share);
    sentence
}

/// A tick under each size that can be allocated, numbered where there is room.
fn ticks(canvas: &mut Canvas, across: &Scale, y: f64) {
    let mut last_numbered = f64::INFINITY;
    for size in [COLUMNS, 256, 128, 64, 32] {
        let x = across.at(size.into());
        canvas.line(x, y, x, y + 5.0, Tone::Muted);
        if last_numbered - x > 20.0 {
            canvas.note(x.min(canvas.width() - 12.0), y + 13.0, &size.to_string()).middle();
            last_numbered = x;
        }
    }
}

fn register_file(canvas: &mut Canvas, share: f64) {
    canvas.heading("The same sums in Hopper's register file");
    canvas.gap(1.0);
    let file = canvas.band(30.0);
    canvas.meter(file, share, Tone::WarningSoft);
    let verdict = if share > 1.0 {
        ": they do not fit"
    } else if share == 1.0 {
        ": no room for anything else"
    } else {
        ""
    };
    canvas.text(file.x + 7.0, file.mid_y(), &[&percent(share), " of the registers", verdict].concat());
    canvas.gap(2.0);
}
