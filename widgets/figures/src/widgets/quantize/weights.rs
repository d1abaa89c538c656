//! What a whole model weighs in each format, against a GPU's memory.

use super::{Inputs, label};
use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::notation::text::{decimals, number};
use warpbook_model::numbers::quantize::Scheme;

const ROW_HEIGHT: f64 = 24.0;
const BF16_BYTES: f64 = 2.0;
/// Half the room that the name of the GPU's line needs.
const HALF_LABEL: f64 = 56.0;

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas) {
    let (billions, gpu) = (inputs.billions.get(), inputs.gpu.get());
    let (memory, in_bf16) = (f64::from(gpu.dram_gb), BF16_BYTES * billions);
    let scale = Scale::linear(0.0, in_bf16.max(memory)).over(54.0, canvas.width() - 44.0);
    canvas.heading(&format!("{} billion weights, in GB", number(billions)));
    // The GPU is named here.
    canvas.gap(21.0);

    let top = canvas.height;
    let mut totals = Vec::new();
    // The last row has no scheme: it is BF16, to compare.
    for scheme in Scheme::ALL.into_iter().map(Some).chain([None]) {
        let row = Rect { x: 0.0, w: canvas.width(), ..canvas.band(ROW_HEIGHT) };
        let (total, codes) = scheme.map_or((in_bf16, in_bf16), |scheme| {
            (scheme.gigabytes(billions), billions * f64::from(scheme.code_count().ilog2()) / 8.0)
        });
        if let Some(scheme) = scheme {
            let ground = if inputs.format.is(scheme) { Tone::Faint } else { Tone::Clear };
            canvas.cell(row, ground, "").sets(inputs.format, scheme);
        }
        canvas.text(4.0, row.mid_y(), &scheme.map_or("BF16".into(), label));
        let bar = |from: f64, to: f64| Rect { x: scale.at(from), w: scale.at(to) - scale.at(from), ..row.inset(5.0) };
        canvas.rect(bar(0.0, codes), if total <= memory { Tone::Primary } else { Tone::Idle }).secret();
        canvas.rect(bar(codes, total), Tone::Warning).secret();
        totals.push((total, row.mid_y()));
    }

    let x = scale.at(memory);
    canvas.line(x, top - 6.0, x, canvas.height, Tone::Ink).dashed();
    let name = format!("{}: {} GB", gpu.name, gpu.dram_gb);
    canvas.text(x.max(HALF_LABEL).min(canvas.width() - HALF_LABEL), top - 14.0, &name).middle();
    // The totals come last, so that they cover the line.
    let places = match in_bf16 {
        1000.0.. => 0,
        10.0..1000.0 => 1,
        _ => 2,
    };
    for (total, y) in totals {
        canvas.text(scale.at(total) + 5.0, y, &decimals(total, places)).halo().secret();
    }
    let legend = [(Tone::Primary, "codes"), (Tone::Warning, "scales"), (Tone::Idle, "too large for this GPU")];
    canvas.end_with_legend(canvas.height + 16.0, &legend);
}
