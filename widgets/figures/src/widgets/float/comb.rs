//! Every value of a format as a tick on a line, or as a solid band where ticks would touch.

use warpbook_kit::{Canvas, Rect, Scale, Tone, text_width};
use warpbook_model::notation::text::{count, number};
use warpbook_model::numbers::float::Format;

pub(super) const TICK_HEIGHT: f64 = 20.0;
pub(super) const SUBNORMAL: Tone = Tone::Hue(1);
/// The least distance between ticks that are drawn one by one.
const CLOSEST_TICKS: f64 = 2.0;

/// Draws on the line at `y`, one run of evenly spaced values at a time: the subnormals, then each power of two.
pub(super) fn draw(canvas: &mut Canvas, format: Format, scale: &Scale, y: f64) {
    let end = scale.max.min(format.largest());
    let mut labels = Labels { y: y - TICK_HEIGHT - 10.0, free_from: 0.0 };
    let mut start = 0.0;
    while start <= end {
        let is_subnormal = start < format.least_normal();
        let (stop, tone) = if is_subnormal { (format.least_normal(), SUBNORMAL) } else { (2.0 * start, Tone::Primary) };
        let (x, gap) = (scale.at(start), format.spacing(start));
        if gap / scale.max * (scale.to - scale.from) >= CLOSEST_TICKS && (format.is_signed() || !is_subnormal) {
            let mut value = start;
            while value < stop && value <= end {
                canvas.line(scale.at(value), y - TICK_HEIGHT, scale.at(value), y, tone);
                value += gap;
            }
        } else if format.is_signed() {
            let run = Rect::new(x, y - TICK_HEIGHT, scale.at(stop.min(end)) - x, TICK_HEIGHT);
            draw_band(canvas, format, run, tone, (stop - start) / gap);
        }
        labels.add(canvas, x, start);
        start = stop;
    }
    if end == format.largest() {
        labels.add(canvas, scale.at(end), end);
    }
}

/// A run of values as one band, which says how many they are if it has room.
fn draw_band(canvas: &mut Canvas, format: Format, run: Rect, tone: Tone, values: f64) {
    if run.w <= 0.05 {
        return;
    }
    // Formats that are all bands get a seam between them. Other bands overlap a little, so that none shows.
    let has_seam = format.mantissa_bits > 3 && run.w > 4.0;
    let band = Rect { w: if has_seam { run.w - 1.0 } else { run.w + 0.3 }, ..run };
    let label = count(values, "value");
    canvas.rect(band, tone);
    if text_width(&label) + 6.0 < band.w {
        canvas.text(band.mid_x(), band.mid_y(), &label).middle().tone(tone.ink());
    }
}

/// A line of numbers, written from left to right. One that would touch the last is left out.
struct Labels {
    y: f64,
    free_from: f64,
}

impl Labels {
    fn add(&mut self, canvas: &mut Canvas, x: f64, value: f64) {
        let text = number(value);
        let half = text_width(&text) / 2.0;
        let x = x.min(canvas.width() - half);
        if x - half >= self.free_from {
            canvas.note(x, self.y, &text).middle();
            self.free_from = x + half + 8.0;
        }
    }
}
