//! The arithmetic of the present step, with its numbers filled in.

use super::trace::Trace;
use super::working::equation;
use warpbook_kit::{Canvas, Rect, Tone};

/// Four titled equations: beside the keys, or below them in the narrow room.
pub(super) fn draw(canvas: &mut Canvas, trace: &Trace) {
    let Trace { before, now, rescale, .. } = trace;
    let (x, top, pitch) = canvas.pick((448.0, 22.0, 60.0), (1.0, 330.0, 44.0));
    let width = canvas.width() - x - 1.0;

    let has_risen = now.max > before.max;
    let rescaling = match (*rescale == 1.0, has_risen) {
        (true, true) => "skipped, though m has risen".into(),
        (true, false) => "1: the totals stand".into(),
        (false, _) => {
            equation("exp(# − #)", &[before.max, now.max], &|shown| libm::exp(shown[0] - shown[1]), *rescale, width)
        }
    };
    let update = |old: f64, added: f64, new: f64| {
        equation("# × # + #", &[*rescale, old, added], &|shown| shown[0] * shown[1] + shown[2], new, width)
    };
    let sum = update(before.sum, trace.added_to_sum, now.sum);
    let output = update(before.output[0], trace.added_to_output, now.output[0]);
    let result = equation("# ÷ #", &[now.output[0], now.sum], &|shown| shown[0] / shown[1], now.result(0), width);
    let is_sound = now.result(0).is_finite() || trace.keys.is_empty();

    let rows = [
        ("Rescale, if m has risen", rescaling, if has_risen { Tone::Warning } else { Tone::Ink }),
        ("Sum: rescale, and add the terms", sum, Tone::Ink),
        ("Output: rescale, and add term × value", output, Tone::Ink),
        ("Result: output ÷ sum", result, if is_sound { Tone::Primary } else { Tone::Warning }),
    ];
    canvas.secretly(|canvas| {
        for (row, (title, working, tone)) in rows.iter().enumerate() {
            let y = top + pitch * row as f64;
            canvas.note(x, y, title);
            canvas.text(x, y + 19.0, if trace.keys.is_empty() { "no keys yet" } else { working }).bold().tone(*tone);
        }
    });
    canvas.veil(Rect::new(x, top - 10.0, width, 3.0 * pitch + 40.0), "What must the old totals do?");
}
