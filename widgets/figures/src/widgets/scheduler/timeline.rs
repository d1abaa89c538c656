//! One scheduler and its warps, cycle by cycle.

use warpbook_kit::{Canvas, Rect, Scale, Shape, Tone};
use warpbook_model::hardware::gpu::PARTITIONS;
use warpbook_model::hardware::scheduler::{Program, Scheduler, State};
use warpbook_model::hardware::sm::partition_warps;
use warpbook_model::notation::text::count;

/// How cycles map to the page. Zoomed out, one column stands for several cycles.
pub(super) struct Timeline {
    pub scale: Scale,
    pub cycles_per_column: u32,
    /// The cycles played so far.
    pub now: u32,
    /// The height for a scheduler's own row, and the most for one of its warps.
    pub row_height: f64,
    /// The height for all of a scheduler's warps.
    pub warps_height: f64,
    pub stalled: Tone,
}

/// What one warp, or a whole scheduler, did in one column.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// The cycles before the first in which it issued.
    before: u32,
    issued: u32,
    /// The cycles in which it issued or could have.
    ready: u32,
}

impl Tally {
    fn add(&mut self, state: State) {
        self.issued += u32::from(state == State::Issued);
        self.ready += u32::from(state != State::Stalled);
        self.before += u32::from(self.issued == 0);
    }
}

/// One scheduler's row, and below it a row for each of its warps.
pub(super) fn panel(
    canvas: &mut Canvas,
    timeline: &Timeline,
    top: f64,
    program: &Program,
    scheduler: u32,
    sm_warps: u32,
) {
    let warps = partition_warps(scheduler, sm_warps) as usize;
    let name = |warp: usize| (warp as u32 * PARTITIONS + scheduler).to_string();
    let columns = simulate(program, warps, timeline);
    let (left, played) = (timeline.scale.from, timeline.scale.at(timeline.now.into()));
    let strip = Rect::new(left, top, timeline.scale.to - left, timeline.row_height - 1.0);
    let pitch = timeline.row_height.min(timeline.warps_height / warps.max(1) as f64);
    let row = |warp: usize| Rect {
        y: top + timeline.row_height + 3.0 + pitch * warp as f64,
        h: pitch - pitch.min(8.0) / 8.0,
        ..strip
    };

    canvas.text(1.0, strip.mid_y(), &[canvas.pick("Scheduler ", "Sched. "), &scheduler.to_string()].concat()).bold();
    (0..warps).fold(canvas.batch(Tone::Faint).and(strip), |tracks, warp| tracks.and(row(warp)));
    for warp in (0..warps).filter(|_| pitch >= 12.0) {
        canvas.note(1.0, row(warp).mid_y(), &["warp ", &name(warp)].concat());
    }
    if pitch < 12.0 {
        canvas.note(1.0, row(0).y + timeline.warps_height / 2.0, &count(warps as f64, "warp"));
    }
    let spare = Rect { y: row(warps).y + 2.0, h: timeline.warps_height - pitch * warps as f64 - 3.0, ..strip };
    if spare.h >= 20.0 {
        canvas.rect(spare, Tone::Rule).hollow().dashed().round(3.0);
        canvas.note(spare.mid_x(), spare.mid_y(), if warps == 0 { "no warps" } else { "room for more warps" }).middle();
    }

    canvas.secretly(|canvas| {
        canvas.rect(Rect { w: played - left, ..strip }, Tone::Idle);
        (0..warps)
            .fold(canvas.batch(timeline.stalled), |stalls, warp| stalls.and(Rect { w: played - left, ..row(warp) }));
        // Every cycle in which a warp was ready is marked first, and those in which it issued go over them.
        let ready = canvas.batch(Tone::PrimarySoft);
        for (warp, row) in (0..warps).map(row).enumerate() {
            let as_issued = |tally: Tally| Tally { issued: tally.ready, ..tally };
            timeline.marks(ready, row, &|column| as_issued(columns[column][warp]));
        }
        let issued = canvas.batch(Tone::Primary);
        for (warp, row) in (0..warps).map(row).chain([strip]).enumerate() {
            timeline.marks(issued, row, &|column| columns[column][warp]);
        }
        let cycle_width = timeline.scale.at(1.0) - left;
        if cycle_width >= 8.0 {
            let gaps = canvas.batch(Tone::Panel);
            for cycle in 1..=timeline.now {
                gaps.and(Rect::new(timeline.scale.at(cycle.into()) - 0.5, top, 1.0, row(warps).y - top));
            }
        }
        for (cycle, column) in columns.iter().enumerate().filter(|_| cycle_width >= 16.0) {
            if let Some(warp) = column[..warps].iter().position(|tally| tally.issued > 0) {
                canvas
                    .text(timeline.scale.at(cycle as f64 + 0.5), strip.mid_y(), &name(warp))
                    .middle()
                    .tone(Tone::Panel);
            }
        }
    });
}

/// For each column played so far, a tally for each warp, and last one for the scheduler.
fn simulate(program: &Program, warps: usize, timeline: &Timeline) -> Vec<Vec<Tally>> {
    let mut columns = vec![vec![Tally::default(); warps + 1]; timeline.columns()];
    let mut scheduler = Scheduler::new(program, warps as u32);
    for cycle in 0..timeline.now {
        let mut states = scheduler.step();
        states.push(if states.contains(&State::Issued) { State::Issued } else { State::Stalled });
        for (tally, state) in columns[(cycle / timeline.cycles_per_column) as usize].iter_mut().zip(states) {
            tally.add(state);
        }
    }
    columns
}

impl Timeline {
    fn columns(&self) -> usize {
        self.now.div_ceil(self.cycles_per_column) as usize
    }

    /// Marks the issues in each column of a row, side by side from the first. Marks that touch are
    /// joined, and none is too thin to see.
    fn marks(&self, marks: &mut Shape, row: Rect, tally: &dyn Fn(usize) -> Tally) {
        let mut runs: Vec<(u32, u32)> = Vec::new();
        for column in 0..self.columns() {
            let Tally { before, issued: length, .. } = tally(column);
            let start = column as u32 * self.cycles_per_column + before.min(self.cycles_per_column - length);
            match runs.last_mut() {
                Some(run) if run.1 == start => run.1 += length,
                _ if length > 0 => runs.push((start, start + length)),
                _ => {}
            }
        }
        for (start, end) in runs {
            let x = self.scale.at(start.into());
            marks.and(Rect { x, w: (self.scale.at(end.into()) - x).max(1.0), ..row });
        }
    }
}
