//! A bar for each expert's intensity, against the ridge.

use warpbook_kit::{Canvas, Grid, Rect, Scale, Tone};
use warpbook_model::hardware::roofline::Roof;
use warpbook_model::kernels::moe::{Routing, expert_work};
use warpbook_model::notation::text::{count, number};

/// The top of the axis, which no batch reaches: the tokens' own bytes grow with their FLOPs.
const MOST_INTENSITY: f64 = 5000.0;
/// The line of words above the chart.
const TITLE_Y: f64 = 9.0;

pub(super) fn draw(canvas: &mut Canvas, routing: &Routing, roof: &Roof) {
    let frame = Rect::new(44.0, 26.0, canvas.width() - 46.0, 220.0);
    let axis = Scale::log(1.0, MOST_INTENSITY).over(frame.bottom(), frame.y);
    canvas.note(0.0, TITLE_Y, "Intensity (FLOP per byte)");
    for tick in axis.ticks(30.0) {
        canvas.line(frame.x, axis.at(tick), frame.right(), axis.at(tick), Tone::Rule);
        canvas.note(frame.x - 6.0, axis.at(tick), &number(tick)).end();
    }

    let columns = Grid::new(frame, 1, routing.counts.len(), 3.0);
    for (expert, &tokens) in routing.counts.iter().enumerate() {
        let intensity = expert_work(tokens as f64).intensity();
        let tone = if roof.memory_bound(intensity) { Tone::Warning } else { Tone::Primary };
        let y = axis.at(intensity);
        let bar = Rect { y, h: frame.bottom() - y, ..columns.nth(expert) };
        canvas.rect(bar, tone).secret().tip(&count(tokens as f64, "token"));
    }
    canvas.veil(frame.split_top(84.0, 0.0).1, "How often is each weight used?");

    let ridge = axis.at(roof.ridge());
    canvas.line(frame.x, ridge, frame.right(), ridge, Tone::Panel).bold();
    canvas.line(frame.x - 4.0, ridge, canvas.width(), ridge, Tone::Ink).dashed();
    // Bars can stand anywhere along the line, so it is named above the chart.
    let name = format!("FP8 ridge {}", number(roof.ridge()));
    let start = canvas.text(frame.right(), TITLE_Y, &name).end().bold().extent().x;
    canvas.line(start - 26.0, TITLE_Y, start - 6.0, TITLE_Y, Tone::Ink).dashed();

    canvas.note(frame.mid_x(), frame.bottom() + 14.0, "One bar for each expert").middle();
    let legend = [(Tone::Warning, "waits for its weights"), (Tone::Primary, "limited by arithmetic")];
    canvas.end_with_legend(frame.bottom() + 38.0, &legend);
    canvas.gap(2.0);
}
