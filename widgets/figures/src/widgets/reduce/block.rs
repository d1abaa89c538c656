//! One block's values, a row to a step, each wired to those that it was made from; and the barriers between the rows.

use super::strips::{mark, step_name, strip};
use super::{Inputs, threads};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::memory::LANES;
use warpbook_model::kernels::reduce::{Kind, Outcome, Reduction};

/// The room for the names of the steps.
const MARGIN: f64 = 50.0;
const TITLE_Y: f64 = 9.0;
/// The most wires in a row, where neighbours run side by side.
const MOST_WIRES: usize = 64;

/// A run of a kernel, part of the way through.
pub(super) struct Block<'a> {
    pub kernel: &'a Reduction,
    pub outcome: &'a Outcome,
    /// The step whose barrier was taken away.
    pub unguarded: Option<usize>,
    /// How many steps are drawn.
    pub done: usize,
}

impl Block<'_> {
    /// The values and, beside them or in the narrow room below them, the threads.
    pub(super) fn draw(&self, inputs: &Inputs, canvas: &mut Canvas) {
        let frame = Rect::new(MARGIN, 24.0, canvas.pick(344.0, 270.0), 290.0);
        // The first row is the input, so step `n` reads row `n` and writes row `n + 1`.
        let grid = Grid::new(frame, self.kernel.steps.len() + 1, self.kernel.threads, 0.0);
        self.draw_rows(canvas, &grid);
        for step in 0..self.done {
            self.draw_step(canvas, &grid, step);
        }
        if self.done == self.kernel.steps.len() {
            self.draw_sum(canvas, &grid);
        }
        self.draw_barriers(inputs, canvas, &grid);

        let (beside, below) =
            (Rect { x: 466.0, w: 172.0, ..frame }, Rect::new(MARGIN, frame.bottom() + 26.0, 200.0, 176.0));
        let threads_frame = canvas.pick(beside, below);
        threads::draw(canvas, threads_frame, self.kernel, self.done);

        let legend = [
            (Tone::Primary, "at work"),
            (Tone::WarningSoft, "lane switched off"),
            (Tone::Faint, "warp idle"),
            (Tone::Warning, "read too early, or lost"),
            (Tone::PrimarySoft, "shuffles along, unused"),
        ];
        let has_shuffles = self.kernel.steps[0].kind == Kind::Shuffle;
        canvas.end_with_legend(threads_frame.bottom() + 14.0, &legend[..if has_shuffles { 5 } else { 4 }]);
        canvas.gap(2.0);
    }

    /// Each row's name and ground, and the inputs, with a warning on those that never reach the sum.
    fn draw_rows(&self, canvas: &mut Canvas, grid: &Grid) {
        canvas.text(MARGIN, TITLE_Y, "Values").bold();
        for row in 0..grid.rows {
            let name = if row == 0 { "input".into() } else { step_name(&self.kernel.steps[row - 1]) };
            canvas.note(1.0, grid.cell(row, 0).mid_y(), &name);
            canvas.rect(strip(grid, row, 0, grid.columns), Tone::Faint);
        }
        mark(canvas, grid, 0, Tone::Primary, &|_| true);
        mark(canvas, grid, 0, Tone::Warning, &|input| !self.outcome.counted[input]).secret();
    }

    /// The values that a step writes, each wired to the value that it read and, if it adds, to the one that it adds to.
    fn draw_step(&self, canvas: &mut Canvas, grid: &Grid, row: usize) {
        let step = &self.kernel.steps[row];
        // Wires from neighbouring columns merge into a band, which a sample of them shows more clearly.
        let is_band = step.moves.len() > 1 && step.moves[1].from == step.moves[0].from + 1;
        for one in step.moves.iter().step_by(if is_band { grid.columns.div_ceil(MOST_WIRES) } else { 1 }) {
            let (read, added_to) = (strip(grid, row, one.from, 1), strip(grid, row, one.to, 1));
            let written = strip(grid, row + 1, one.to, 1);
            let points =
                [(read.mid_x(), read.bottom()), (written.mid_x(), written.y), (added_to.mid_x(), added_to.bottom())];
            let is_addition = step.distance > 0;
            let wire = canvas.polyline(if is_addition { &points } else { &points[..2] }, Tone::Primary).group(row);
            if self.outcome.early[row].contains(one) {
                wire.tone(Tone::Warning).secret();
            } else if step.moves.len() > LANES {
                wire.faded();
            }
        }
        let is_written = |column| step.moves.iter().any(|one| one.to % grid.columns == column);
        mark(canvas, grid, row + 1, Tone::Primary, &is_written).group(row);
    }

    fn draw_sum(&self, canvas: &mut Canvas, grid: &Grid) {
        let (sum, expected) = (self.outcome.sum, self.kernel.threads as u64);
        let (verdict, tone) = if sum == expected {
            (format!("sum = {sum}"), Tone::Primary)
        } else {
            (format!("sum = {sum}, not {expected}"), Tone::Warning)
        };
        let last_row = strip(grid, self.done, 0, grid.columns);
        canvas.text(last_row.right() - 4.0, last_row.mid_y(), &verdict).end().bold().halo().tone(tone).secret();
    }

    /// A line for each barrier, which a click removes or puts back.
    fn draw_barriers(&self, inputs: &Inputs, canvas: &mut Canvas, grid: &Grid) {
        canvas.note(canvas.width() - 2.0, TITLE_Y, canvas.pick("", "barriers")).end();
        let rows =
            (0..self.kernel.steps.len()).filter(|&row| self.kernel.steps[row].barrier || self.unguarded == Some(row));
        for (barrier, row) in (1..).zip(rows) {
            let (above, is_removed) = (grid.span(row, 0, 1, grid.columns), self.unguarded == Some(row));
            let y = above.bottom();
            if is_removed {
                canvas.text(above.right() + 7.0, y, canvas.pick("removed", "×")).tone(Tone::Warning);
            } else {
                canvas.line(above.x, y, above.right() + 3.0, y, Tone::Muted).dashed();
                canvas.note(above.right() + 7.0, y, &format!("{}{barrier}", canvas.pick("barrier ", "")));
            }
            let target = Rect::new(above.x, y - 8.0, above.w + canvas.pick(60.0, 18.0), 16.0);
            canvas.rect(target, Tone::Clear).sets(inputs.missing, if is_removed { 0 } else { barrier });
        }
    }
}
