//! A block's warps at each step, with the lanes that work, and the step's wavefronts.

use super::strips::{STRIP_HEIGHT, mark, step_name};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::memory::LANES;
use warpbook_model::kernels::reduce::{Kind, Reduction};
use warpbook_model::notation::text::count;

/// Fills in the first `done` steps. The top row is left empty, so that the rest line up with the values'.
pub(super) fn draw(canvas: &mut Canvas, frame: Rect, kernel: &Reduction, done: usize) {
    let (title_y, edge) = (frame.y + canvas.pick(-15.0, 4.0), canvas.width() - 2.0);
    canvas.text(frame.x, title_y, "Threads, by warp").bold();
    canvas.text(edge, title_y, "Wavefronts").end().bold();
    let rows = Grid::new(frame, kernel.steps.len() + 1, 1, 0.0);
    for (at, step) in kernel.steps.iter().enumerate() {
        let y = rows.nth(at + 1).mid_y();
        canvas.note(1.0, y, &canvas.pick(String::new(), step_name(step)));

        let strip = Rect { y: y - STRIP_HEIGHT / 2.0, h: STRIP_HEIGHT, ..frame };
        let warps = Grid::new(strip, 1, kernel.threads / LANES, 4.0);
        let mut masks = vec![0_u32; warps.columns];
        for one in step.moves.iter().filter(|_| at < done) {
            masks[one.thread / LANES] |= 1 << (one.thread % LANES);
        }
        for (warp, working) in masks.into_iter().enumerate() {
            // The ground shows what the other lanes do. Every lane runs a shuffle, useful or not.
            let ground = match step.kind {
                _ if working == 0 => Tone::Faint,
                Kind::Shuffle => Tone::PrimarySoft,
                Kind::Store | Kind::Load | Kind::Add => Tone::WarningSoft,
            };
            let lanes = Grid::new(warps.nth(warp), 1, LANES, 0.0);
            let tip = format!("Warp {warp}: {} with useful work", count(working.count_ones().into(), "lane"));
            canvas.rect(lanes.frame, ground).group(at).tip(&tip);
            mark(canvas, &lanes, 0, Tone::Primary, &|lane| working >> lane & 1 == 1);
        }

        if at < done {
            let cost = step.cost(kernel.threads);
            let (label, tone) = match cost.conflicts {
                0 => (cost.wavefronts.to_string(), Tone::Ink),
                conflicts => (format!("{} + {conflicts}", cost.wavefronts - conflicts), Tone::Warning),
            };
            canvas.text(edge, y, &label).end().tone(tone).secret();
        }
    }
}
