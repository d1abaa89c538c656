//! The sizes of an input's values, over the ranges that its largest scale and its smallest leave to E4M3.

use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::numbers::float::{E4M3, floor_log2, power_of_two};

/// The histogram has a bin for each power of two from this one. Anything beyond its last is an outlier.
const FIRST_POWER: i32 = -17;
const BINS: usize = 20;
/// The values that add a pixel to the height of a bin.
const VALUES_PER_PIXEL: f64 = 28.0;

pub(super) fn draw(canvas: &mut Canvas, values: &[f64], scales: &[f64]) {
    let axis = Scale::log(1e-5, 2e6).over(2.0, canvas.width() - 2.0);
    let span = |row: Rect, from: f64, to: f64| Rect { x: axis.at(from), w: axis.at(to) - axis.at(from), ..row };
    canvas.gap(18.0);
    let histogram = canvas.band(48.0);
    canvas.gap(6.0);
    let ranges = canvas.band(40.0);

    let mut bins = [0_u32; BINS];
    for &value in values {
        if let Some(bin) = bins.get_mut((floor_log2(value).max(FIRST_POWER) - FIRST_POWER) as usize) {
            *bin += 1;
        } else {
            canvas.dot(axis.at(value), histogram.bottom() - 4.0, 4.0, Tone::Ink);
        }
    }
    let bars = canvas.batch(Tone::Muted);
    for (power, count) in (FIRST_POWER..).zip(bins).filter(|&(_, count)| count > 0) {
        let (from, h) = (power_of_two(power), 3.0 + f64::from(count) / VALUES_PER_PIXEL);
        // A bar stops a little short of the next power of two, which leaves a seam.
        bars.and(span(Rect { y: histogram.bottom() - h, h, ..histogram }, from, 1.9 * from));
    }
    canvas.note(histogram.x, histogram.y + 8.0, "The values");

    let smallest = scales.iter().copied().fold(f64::MAX, f64::min);
    let largest = scales.iter().copied().fold(0.0, f64::max);
    let named: &[(f64, &str)] = if smallest == largest {
        &[(largest, "the one scale")]
    } else {
        &[(largest, "largest scale"), (smallest, "smallest scale")]
    };
    canvas.secretly(|canvas| {
        for (row, &(scale, name)) in ranges.rows([1.0; 2], 4.0).into_iter().zip(named) {
            let [zero, normal, top] =
                [E4M3.least() / 2.0, E4M3.least_normal(), E4M3.largest()].map(|code| code * scale);
            canvas.cell(span(row, 0.0, zero), Tone::Warning, "zero");
            canvas.cell(span(row, zero, normal), Tone::WarningSoft, "coarse");
            canvas.cell(span(row, normal, top), Tone::PrimarySoft, name);
        }
    });
    canvas.veil(span(ranges, axis.min, axis.max), "Which sizes can E4M3 still hold?");

    canvas.gap(6.0);
    let axis_y = canvas.band(40.0).y;
    canvas.axis(&axis, axis_y, "Size of a value");
}
