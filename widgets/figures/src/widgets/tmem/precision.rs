//! One row of A as the instruction takes it, over the rate and the traffic at every precision.

use super::{Inputs, PRECISIONS, multiply_at};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::tmem::Multiply;
use warpbook_model::notation::text::number;

/// What one chart compares.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Maths,
    Operands,
    Accumulator,
}

const MEASURES: [Measure; 3] = [Measure::Maths, Measure::Operands, Measure::Accumulator];

impl Measure {
    fn title(self) -> &'static str {
        match self {
            Self::Maths => "Maths, FLOPs a clock",
            Self::Operands => "Operands, bytes a clock",
            Self::Accumulator => "Accumulator, bytes a clock",
        }
    }

    fn of(self, multiply: Multiply) -> f64 {
        match self {
            Self::Maths => multiply.rate().into(),
            Self::Operands => multiply.operand_traffic(),
            Self::Accumulator => multiply.accumulator_traffic(),
        }
    }
}

/// Draws the row and the charts, and gives the sentence that describes them.
pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs) -> String {
    let multiply = multiply_at(inputs, inputs.precision.get());
    let (k, bytes) = (multiply.k, row_bytes(multiply));
    canvas.heading(&format!("One row of A: K = {k} values of {}, in {bytes} bytes", PRECISIONS.label(multiply.bits)));
    canvas.gap(1.0);
    let longest = PRECISIONS.values().iter().fold(1, |most, &bits| most.max(row_bytes(multiply_at(inputs, bits))));
    let band = canvas.band(26.0);
    let strip = Rect { w: band.w * f64::from(bytes) / f64::from(longest), ..band };
    canvas.cells(&Grid::new(strip, 1, k as usize, 2.0), Tone::Primary, 0..k as usize);
    canvas.bracket(strip.x, strip.right(), strip.bottom() + 8.0, "");
    canvas.note(strip.x, strip.bottom() + 20.0, "All of it goes into one update of a sum.");

    canvas.gap(44.0);
    let frames = if canvas.is_wide() {
        canvas.band(112.0).columns([1.0; 3], 24.0)
    } else {
        canvas.band(348.0).rows([1.0; 3], 12.0)
    };
    for (measure, frame) in MEASURES.into_iter().zip(frames) {
        chart(canvas, inputs, frame, measure);
    }
    canvas.gap(2.0);
    let [rate, operands, sums] = MEASURES.map(|measure| number(measure.of(multiply)));
    format!(
        "With K = {k}, a clock does {rate} FLOPs, reads {operands} bytes of operands and moves {sums} bytes of sums."
    )
}

fn row_bytes(multiply: Multiply) -> u32 {
    multiply.k * multiply.bits / 8
}

/// A bar for each precision, which a click chooses.
fn chart(canvas: &mut Canvas, inputs: &Inputs, frame: Rect, measure: Measure) {
    // The scale has room for the story's FP4, so that switching to the story shows the growth.
    let most = measure.of(multiply_at(inputs, 4).with_fp16_depth());
    let top = if measure == Measure::Operands { most.max(128.0) } else { most };
    let is_asked = measure == Measure::Accumulator;
    canvas.text(frame.x, frame.y + 6.0, measure.title()).bold();
    let tracks = Rect::new(frame.x + 38.0, frame.y + 20.0, frame.w - 86.0, frame.h - 20.0);
    for (&bits, track) in PRECISIONS.values().iter().zip(tracks.rows([1.0; 4], 4.0)) {
        let value = measure.of(multiply_at(inputs, bits));
        canvas.note(frame.x, track.mid_y(), PRECISIONS.label(bits));
        canvas.secretly_if(is_asked, |canvas| {
            let bar = Rect { w: track.w * value / top, ..track };
            let tone = if inputs.precision.is(bits) { Tone::Primary } else { Tone::PrimarySoft };
            canvas.cell(bar, tone, "").sets(inputs.precision, bits);
            canvas.text(bar.right() + 5.0, bar.mid_y(), &number(value));
        });
    }
    if is_asked {
        canvas.veil(Rect { w: frame.w - 38.0, ..tracks }, "Do these bars grow?");
    }
}
