//! Keeps a launch to its limits on steps, and tells the caller of its progress.

use super::faults::Site;
use super::job::Progress;
use super::warp::Warp;
use super::{Machine, Step, Stop};
use crate::ir::FaultKind;

/// The steps between two calls that tell the caller of progress.
const PROGRESS_STEPS: u64 = 1 << 17;
/// The steps after which a block's loops are first suspected of waiting, and are suspected again.
const OVERDUE_STEPS: u64 = 1 << 18;

/// The counts of steps at which the machine must next attend to something.
#[derive(Default)]
pub struct Pace {
    /// The least of the others.
    pub next_look: u64,
    block_limit: u64,
    /// When the caller last heard of progress.
    last_progress: u64,
    overdue: u64,
    pub finished_blocks: u32,
}

impl Machine<'_> {
    /// A block begins a turn, having taken some steps in its earlier ones.
    pub(super) fn begin_pace(&mut self, taken: u64) {
        self.pace.block_limit = self.steps.saturating_add(self.scene.job.max_block_steps().saturating_sub(taken));
        self.pace.overdue = self.steps + self.overdue_steps();
        self.plan_next_look();
    }

    /// Stops at a limit on steps, and tells the caller of progress now and then.
    #[inline]
    pub(super) fn keep_pace(&mut self, warp: &Warp, at: usize) -> Step {
        if self.steps < self.pace.next_look { Ok(()) } else { self.look_up(self.site(warp, at, warp.mask)) }
    }

    #[cold]
    fn look_up(&mut self, site: Site) -> Step {
        let (job, steps) = (self.scene.job, self.steps);
        if steps > job.max_steps.min(self.pace.block_limit) {
            let (most, whole, fix) = match steps > job.max_steps {
                true => (job.max_steps, "launch", "try a smaller problem"),
                false => (job.max_block_steps(), "block", "look for a loop that never ends"),
            };
            let most = crate::syntax::grouped(most);
            let what = format!("is still running at the limit of {most} warp instructions for one {whole}: {fix}");
            return Err(self.stop(FaultKind::Limit, site, &what));
        }
        if steps >= self.pace.last_progress + PROGRESS_STEPS {
            self.pace.last_progress = steps;
            let progress = Progress { steps, finished_blocks: self.pace.finished_blocks, blocks: self.scene.blocks() };
            if (self.on_progress)(progress).is_break() {
                return Err(Stop::Asked);
            }
        }
        self.plan_next_look();
        Ok(())
    }

    /// Whether the block has run for long since this last said so.
    pub(super) fn take_overdue(&mut self) -> bool {
        let is_overdue = self.steps >= self.pace.overdue;
        if is_overdue {
            self.pace.overdue = self.steps + self.overdue_steps();
            self.plan_next_look();
        }
        is_overdue
    }

    fn overdue_steps(&self) -> u64 {
        OVERDUE_STEPS.min(self.scene.job.max_block_steps() / 16).max(1)
    }

    fn plan_next_look(&mut self) {
        let Pace { block_limit, last_progress, overdue, .. } = self.pace;
        self.pace.next_look =
            self.scene.job.max_steps.min(block_limit).min(last_progress + PROGRESS_STEPS).min(overdue);
    }
}
