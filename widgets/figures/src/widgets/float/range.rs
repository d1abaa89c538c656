//! Every format's range on one logarithmic axis, with what each makes of the number.

use super::comb::SUBNORMAL;
use super::digits::shown;
use super::{Inputs, Stored};
use warpbook_kit::{Canvas, Rect, Scale, Tone, text_width};
use warpbook_model::notation::text::number;
use warpbook_model::numbers::float::{FORMATS, Format};

const ROW_HEIGHT: f64 = 24.0;
/// The distance of a row's text from its ends.
const PADDING: f64 = 4.0;
const TICKS: [(f64, &str); 6] =
    [(1e-9, "1e−9"), (1e-6, "1e−6"), (1e-3, "0.001"), (1.0, "1"), (1e3, "1,000"), (1e6, "1e6")];

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas, chosen: Stored) {
    let scale = Scale::log(1e-9, 1e6).over(50.0, canvas.width() - canvas.pick(124.0, 90.0));
    canvas.heading("What each format can hold");
    canvas.text(canvas.width() - PADDING, 8.0, "Stored").end().bold();
    // The marked numbers are written here.
    canvas.gap(17.0);

    let top = canvas.height;
    for format in FORMATS {
        let row = Rect { x: 0.0, w: canvas.width(), ..canvas.band(ROW_HEIGHT) };
        let tip = format!("From {} to {}", number(format.least()), number(format.largest()));
        let ground = if format == chosen.format { Tone::Faint } else { Tone::Clear };
        canvas.cell(row, ground, "").sets(inputs.format, format).tip(&tip);
        canvas.text(PADDING, row.mid_y(), &format.name.to_ascii_uppercase());
        draw_range(canvas, &scale, row, format);

        let wanted = chosen.wanted;
        let value = Stored::new(format, wanted, inputs.saturate.get()).value();
        let is_lost = format.overflows(wanted) || value.is_nan() || (value == 0.0 && wanted != 0.0);
        let (text, tone) = (shown(value, canvas.pick(8, 4)), if is_lost { Tone::Warning } else { Tone::Ink });
        canvas.text(row.right() - PADDING, row.mid_y(), &text).end().tone(tone).secret();
    }
    let bottom = canvas.height;
    mark_numbers(canvas, &scale, [chosen.wanted.abs(), inputs.peak.get() * inputs.factor()], top, bottom);

    let axis = canvas.band(20.0).y + 2.0;
    canvas.line(scale.from, axis, scale.to, axis, Tone::Muted);
    for (tick, label) in TICKS {
        canvas.line(scale.at(tick), axis, scale.at(tick), axis + 4.0, Tone::Muted);
        canvas.note(scale.at(tick), axis + 13.0, label).middle();
    }
    canvas.add_legend(&[(Tone::Primary, "normal"), (SUBNORMAL, "subnormal"), (Tone::Warning, "out of range")]);
}

/// A format's subnormal and normal values, as a bar. A range that runs off the axis ends in points.
fn draw_range(canvas: &mut Canvas, scale: &Scale, row: Rect, format: Format) {
    let [least, normal, largest] = [format.least(), format.least_normal(), format.largest()].map(|end| scale.at(end));
    let (upper, lower) = (row.y + 6.0, row.bottom() - 6.0);
    canvas.rect(Rect::new(least, upper, normal - least, lower - upper), SUBNORMAL);
    let point = if format.largest() > scale.max { 7.0 } else { 0.0 };
    let bar = [
        (normal + point, upper),
        (largest - point, upper),
        (largest, row.mid_y()),
        (largest - point, lower),
        (normal + point, lower),
        (normal, row.mid_y()),
    ];
    canvas.polygon(&bar, Tone::Primary);
}

/// A labelled line down the rows for each size above zero. One that lies off the axis gets an arrow instead.
fn mark_numbers(canvas: &mut Canvas, scale: &Scale, mut sizes: [f64; 2], top: f64, bottom: f64) {
    if sizes[0] > sizes[1] {
        sizes.swap(0, 1);
    }
    let mut free_from = 1.0;
    for size in sizes.into_iter().filter(|&size| size > 0.0) {
        let (x, mut label) = (scale.at(size), number(size));
        if size < scale.min {
            label.insert_str(0, "← ");
        } else if size > scale.max {
            label += " →";
        } else {
            canvas.line(x, top - 5.0, x, bottom, Tone::Ink).bold();
        }
        let left = (x - text_width(&label) / 2.0).max(free_from);
        free_from = canvas.text(left, top - 14.0, &label).extent().right() + 8.0;
    }
}
