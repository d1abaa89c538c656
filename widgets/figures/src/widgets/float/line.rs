//! A format's values on a line from zero, and a close-up of those around the number.

use super::comb::{self, SUBNORMAL, TICK_HEIGHT};
use super::digits::{MOST_DIGITS, shown};
use super::{Inputs, Stored};
use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::numbers::float::{floor_log2, power_of_two};

/// The close-up reaches this many gaps beyond the two values that the number lies between.
const REACH: f64 = 2.2;
/// The height of the close-up's ground, above its line.
const CLOSE_UP_HEIGHT: f64 = 44.0;
/// A format of at most so many bits is always shown whole.
const FEW_BITS: u32 = 6;

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas, stored: Stored) {
    let is_negative = stored.wanted < 0.0;
    canvas.heading(if is_negative { "Every value from zero, without its sign" } else { "Every value from zero" });
    let whole_y = canvas.band(49.0).bottom();
    let close_y = canvas.band(102.0).bottom();
    let lines = Lines::new(stored, canvas.width(), whole_y, close_y);

    lines.draw_ground(canvas);
    comb::draw(canvas, stored.format, &lines.whole, whole_y);
    canvas.secretly(|canvas| {
        lines.draw_neighbours(inputs, canvas);
        if let Some(size) = lines.size {
            lines.draw_number(canvas, size);
        }
    });
    let Scale { from, to, .. } = lines.close;
    let close_up = Rect::new(from, close_y - CLOSE_UP_HEIGHT, to - from, CLOSE_UP_HEIGHT - 2.0);
    canvas.veil(close_up, "Where are the nearest values?");

    canvas.gap(18.0);
    canvas.add_legend(&[
        (Tone::Primary, "normal"),
        (SUBNORMAL, "subnormal"),
        (Tone::Warning, "error"),
        (Tone::Hatched, "overflow"),
    ]);
}

/// The line from zero, and the close-up under it.
struct Lines {
    stored: Stored,
    /// The number without its sign, if it has a place among the format's values. If not, the close-up is of 1.
    size: Option<f64>,
    /// The code of the greatest value that is no more than that.
    below: u32,
    /// Where numbers start to round to beyond the largest value.
    overflow: f64,
    whole: Scale,
    whole_y: f64,
    close: Scale,
    close_y: f64,
}

impl Lines {
    fn new(stored: Stored, width: f64, whole_y: f64, close_y: f64) -> Self {
        let Stored { format, wanted, .. } = stored;
        let size = (!wanted.is_nan() && (format.is_signed() || wanted > 0.0)).then_some(wanted.abs());
        let centre = size.unwrap_or(1.0);
        let nearest = format.encode_saturating(centre);
        let below = nearest - u32::from(nearest > 0 && format.decode(nearest) > centre);
        let (low, largest) = (format.decode(below), format.largest());
        let (gap, overflow) = (format.spacing(low), largest + format.spacing(largest) / 2.0);

        // The line ends at the second power of two after the number, or a little way into the overflow.
        let end = power_of_two(floor_log2(low.max(format.least_normal())) + 2);
        let end = if end > largest || format.bits() <= FEW_BITS { overflow * 1.1 } else { end };
        let whole = Scale::linear(0.0, end).over(8.0, width - 8.0);
        let close = whole.between(low - REACH * gap, low + (1.0 + REACH) * gap);
        Self { stored, size, below, overflow, whole, whole_y, close, close_y }
    }

    /// Both lines with their overflow, and a lens from the close-up to its place on the whole.
    fn draw_ground(&self, canvas: &mut Canvas) {
        let Self { whole, whole_y, close, close_y, overflow, .. } = *self;
        let lens = [
            (whole.at(close.min) - 0.5, whole_y),
            (whole.at(close.max) + 0.5, whole_y),
            (close.to, close_y - CLOSE_UP_HEIGHT),
            (close.to, close_y),
            (close.from, close_y),
            (close.from, close_y - CLOSE_UP_HEIGHT),
        ];
        canvas.polygon(&lens, Tone::Faint);
        for (scale, y) in [(whole, whole_y), (close, close_y)] {
            if overflow < scale.max {
                let x = scale.at(overflow);
                canvas.cell(Rect::new(x, y - TICK_HEIGHT, scale.to - x, TICK_HEIGHT), Tone::Hatched, "");
            }
            canvas.line(scale.from, y, scale.to, y, Tone::Muted);
        }
    }

    /// A tick in the close-up for each value, which a click chooses. The two around the number are labelled.
    fn draw_neighbours(&self, inputs: &Inputs, canvas: &mut Canvas) {
        let Self { stored, below, close, close_y: y, .. } = *self;
        let sign = if stored.wanted < 0.0 { -1.0 } else { 1.0 };
        // Gaps halve below a power of two, so more values may fit on the left than on the right.
        for code in below.saturating_sub(5)..=(below + 3).min(stored.format.largest_code()) {
            let value = stored.format.decode(code);
            if value < close.min || value > close.max {
                continue;
            }
            let is_stored = self.size.is_some() && value == stored.value().abs();
            let (x, tone) = (close.at(value), if is_stored { Tone::Primary } else { Tone::Muted });
            canvas.line(x, y - TICK_HEIGHT, x, y, tone).bold();
            let target = Rect::new(x - 3.0, y - TICK_HEIGHT, 6.0, TICK_HEIGHT).inset(-4.0);
            let text = inputs.text_for(sign * value);
            canvas.rect(target, Tone::Clear).sets(inputs.value, text.as_str()).tip(&shown(value, MOST_DIGITS));
            let label = shown(value, canvas.pick(MOST_DIGITS, 9));
            if code == below {
                canvas.text(x + 4.0, y + 13.0, &label).end().tone(tone);
            } else if code == below + 1 {
                canvas.text(x - 4.0, y + 13.0, &label).tone(tone);
            }
        }
    }

    /// The number on both lines, and in the close-up its way to the value that is stored.
    fn draw_number(&self, canvas: &mut Canvas, size: f64) {
        let Self { whole, close, close_y: y, .. } = *self;
        let (x, middle, kept) = (close.at(size), y - TICK_HEIGHT / 2.0, self.stored.value().abs());
        if kept.is_finite() {
            if kept != size {
                canvas.line(x, middle, close.at(kept), middle, Tone::Warning).bold();
            }
            canvas.dot(close.at(kept), middle, 4.5, Tone::Primary);
        }
        if size <= close.max {
            canvas.line(x, y - 26.0, x, y - 4.0, Tone::Ink);
        }
        let (label, margin) =
            if size > close.max { ("your number is further on →", 84.0) } else { ("your number", 48.0) };
        canvas.text(x.max(margin).min(canvas.width() - margin), y - 34.0, label).middle();
        if size <= whole.max {
            canvas.dot(whole.at(size), self.whole_y, 3.0, Tone::Ink);
        }
    }
}
