//! Blocks add their sums to one total, on a timeline.

use super::Inputs;
use warpbook_kit::{Canvas, Grid, Rect, Scale, Tone};
use warpbook_model::hardware::gpu::H100;
use warpbook_model::kernels::reduce::{Update, join};
use warpbook_model::notation::text::number;

/// The fewest rows that the blocks' height is divided into.
const FEWEST_ROWS: usize = 6;

/// Draws blocks that each add `sum`, and gives the total that they leave.
pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas, sum: f64) -> f64 {
    let (blocks, is_atomic, round_trip) = (inputs.blocks.get(), inputs.atomic.get(), H100.latency.l2);
    let updates = join(blocks, inputs.gap.get(), round_trip, is_atomic);
    let (last, shown) = (updates[updates.len() - 1], &updates[..inputs.step.up_to(blocks) as usize]);

    let title = canvas.band(18.0);
    canvas.gap(6.0);
    let clock = Scale::linear(0.0, f64::from(last.sent + 2 * round_trip)).over(52.0, canvas.width() - 2.0);
    let under_clock = |band: Rect| Rect { x: clock.from, w: clock.to - clock.from, ..band };
    let rows = Grid::new(under_clock(canvas.band(184.0)), updates.len().max(FEWEST_ROWS), 1, 5.0);
    canvas.gap(14.0);
    let total_row = under_clock(canvas.band(26.0));
    let timeline = Timeline { clock, rows, total_row, shown, sum, is_atomic };

    canvas.text(title.x, title.mid_y(), if is_atomic { "atomicAdd(total, sum);" } else { "*total += sum;" }).mono();
    canvas.note(title.x, total_row.mid_y(), "total");
    canvas.cell(timeline.span(total_row, 0, timeline.written_at(0) - 2.0), Tone::Faint, "0");
    for block in 0..updates.len() {
        canvas.note(title.x, rows.nth(block).mid_y(), &format!("block {block}"));
    }
    canvas.secretly(|canvas| {
        timeline.draw_accesses(canvas);
        timeline.draw_updates(canvas);
        // The last value may be held too briefly for its cell to show it.
        let so_far = shown.last().map_or(0.0, |update| timeline.total_after(update));
        canvas.text(clock.to, title.mid_y(), &format!("total = {}", number(so_far))).end().bold();
    });

    let axis = canvas.band(24.0);
    canvas.axis(&clock, axis.y + 6.0, "");
    canvas.note(axis.x, axis.y + 19.0, "cycles");
    canvas.add_legend(&[(Tone::Primary, "in the total"), (Tone::Hatched, "overwritten and lost")]);
    canvas.gap(2.0);
    timeline.total_after(&last)
}

/// A row for each block, over one for the total in L2.
struct Timeline<'a> {
    clock: Scale,
    rows: Grid,
    total_row: Rect,
    /// The updates that have been made so far.
    shown: &'a [Update],
    /// What each block adds.
    sum: f64,
    is_atomic: bool,
}

impl Timeline<'_> {
    /// The part of a row between two cycles.
    fn span(&self, row: Rect, from: u32, to: f64) -> Rect {
        let x = self.clock.at(from.into());
        Rect { x, w: self.clock.at(to) - x, ..row }
    }

    /// The cycle at which a block writes the total, or the end of the clock if it has yet to.
    fn written_at(&self, block: usize) -> f64 {
        self.shown.get(block).map_or(self.clock.max, |update| update.written.into())
    }

    fn total_after(&self, update: &Update) -> f64 {
        self.sum * f64::from(update.includes.count_ones())
    }

    /// A line from each block to the total where it reads it, and an arrow where it writes it.
    fn draw_accesses(&self, canvas: &mut Canvas) {
        for (block, update) in self.shown.iter().enumerate() {
            let (read, written) = (self.clock.at(update.read.into()), self.clock.at(update.written.into()));
            let y = self.rows.nth(block).bottom();
            if !self.is_atomic {
                canvas.line(read, y, read, self.total_row.y, Tone::Idle).dashed().group(block);
            }
            canvas.arrow(written, y, written, self.total_row.y - 1.0, Tone::Muted).group(block);
        }
    }

    /// A bar for each block's update, and one for as long as the total holds what it wrote.
    fn draw_updates(&self, canvas: &mut Canvas) {
        let Some(latest) = self.shown.last() else { return };
        for (block, update) in self.shown.iter().enumerate() {
            let total = self.total_after(update);
            let (before, after) = (number(total - self.sum), number(total));
            let (from, label) = if self.is_atomic {
                (update.sent, format!("+{}", number(self.sum)))
            } else {
                (update.read, format!("{before} → {after}"))
            };
            let tone = if latest.includes >> block & 1 == 1 { Tone::Primary } else { Tone::Hatched };
            let tip = format!("Block {block} finds {before} and leaves {after}");
            let bar = self.span(self.rows.nth(block), from, self.written_at(block));
            canvas.cell(bar, tone, &label).group(block).tip(&tip);
            let held = self.span(self.total_row, update.written, self.written_at(block + 1));
            canvas.cell(Rect { w: (held.w - 1.0).max(0.0), ..held }, Tone::PrimarySoft, &after).group(block);
        }
    }
}
