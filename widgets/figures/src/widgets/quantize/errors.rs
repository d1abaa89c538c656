//! Every format's error on one tensor, against its bits per value.

use super::tensor::Tensor;
use super::{Inputs, label};
use crate::sort::sort_by_key;
use warpbook_kit::{Canvas, Chart, Rect, Scale, Tone};
use warpbook_model::notation::text::number;
use warpbook_model::numbers::quantize::Scheme;

/// The formats of at most so many bits per value crowd together.
const CROWDED_BITS: f64 = 5.0;
/// The top of the axis of errors for a random tensor, and how many times lower its bottom is.
const USUAL_TOP: f64 = 2.0;
const AXIS_RATIO: f64 = 800.0;

#[derive(Clone, Copy)]
struct Point {
    scheme: Scheme,
    bits: f64,
    error: f64,
}

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas, chosen: &Tensor) {
    let mut points = Vec::new();
    for scheme in Scheme::ALL {
        if let Some(tensor) = Tensor::encode(scheme, &chosen.values) {
            points.push(Point { scheme, bits: scheme.bits_per_value(), error: tensor.error() });
        }
    }
    sort_by_key(&mut points, &|point| -point.error);
    // The axis holds still for the random tensors, and follows a reader's own values.
    let worst = points.first().map_or(1.0, |point| point.error);
    let top = if worst == 0.0 || (0.05..USUAL_TOP).contains(&worst) { USUAL_TOP } else { 2.0 * worst };
    let frame = Rect::new(52.0, 26.0, canvas.width() - 54.0, 300.0);
    let chart = Chart::new(frame, Scale::linear(3.7, 9.0), Scale::log(top / AXIS_RATIO, top));
    chart.axes(canvas, "Bits per value, with scales", "RMS error");

    canvas.secretly(|canvas| {
        for &Point { scheme, bits, error } in &points {
            let (x, y) = chart.at(bits, error);
            if scheme == chosen.scheme {
                canvas.dot(x, y, 7.5, Tone::Ink).hollow();
            }
            let tip = format!("{}: {} bits, error {}", label(scheme), number(bits), number(error));
            canvas.dot(x, y, 4.5, Tone::Primary).sets(inputs.format, scheme).tip(&tip);
        }
        // The crowded formats are named first, and keep their order, from the worst down.
        sort_by_key(&mut points, &|point| point.bits.max(CROWDED_BITS));
        draw_names(canvas, &chart, &points, chosen.scheme);
    });
    canvas.note(1.0, frame.bottom() + 52.0, "* Our encoder is simpler than llama.cpp's.");
    canvas.height = frame.bottom() + 60.0;
}

/// The names of the crowded formats stand in a column, joined to their dots. The others stand beside theirs.
fn draw_names(canvas: &mut Canvas, chart: &Chart, points: &[Point], chosen: Scheme) {
    let frame = chart.frame;
    let (column, mut free_from) = (chart.x.at(canvas.pick(5.7, 6.1)), frame.y + 6.0);
    for &Point { scheme, bits, error } in points {
        let (x, y) = chart.at(bits, error);
        let name = label(scheme) + if scheme.has_simpler_encoder() { "*" } else { "" };
        let text = if bits <= CROWDED_BITS {
            // Above its dot, and high enough for the rest of the column to fit.
            let level = (y - 60.0).min(frame.bottom() - 110.0).max(free_from);
            free_from = level + 15.0;
            canvas.line(x + 4.5, y - 1.0, column - 4.0, level, Tone::Idle);
            Some(canvas.text(column, level, &format!("{name}: {}", number(error))).halo())
        } else {
            canvas.label_near(x, y, &name, frame)
        };
        if let Some(text) = text.filter(|_| scheme == chosen) {
            text.bold();
        }
    }
}
