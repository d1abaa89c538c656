//! Finds how much the busiest thread did. The counters are sums, which are the same whether many threads share the
//! work or one does it all.

use std::collections::BTreeSet;

use warpbook_model::memory::{Direction, LANES};

use crate::error::Result;
use crate::{Access, Line, Report, Space, WarpId, limits};

/// What goals call the two figures.
pub(super) const NAMES: [&str; 2] = ["busiest_thread_accesses", "busiest_thread_results"];
/// The most warps that are watched besides the first. Each costs a run of the kernel.
const OTHER_WARPS: usize = 4;

/// The most that any one watched thread did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Workload {
    /// Loads and stores, in global and shared memory.
    accesses: usize,
    /// Different addresses that it stored to in global memory.
    results: usize,
    /// A line made more accesses than a report lists, so the true figures may be higher.
    pub is_partial: bool,
}

impl Workload {
    /// Looks at the first warp, whose accesses `report` lists, and at those that it names for its lines. A warp that
    /// does the others' work is the only one to run some line, so it is among these. `watch` runs the kernel again.
    pub fn measure(report: &Report, watch: impl Fn(WarpId) -> Result<Report>) -> Result<Self> {
        let mut lines: Vec<&Line> = report.lines.iter().collect();
        lines.sort_by_key(|line| std::cmp::Reverse(line.counters.warp_instructions));
        let mut warps = vec![WarpId::default()];
        let mut workload = Self::default();
        workload.include(&report.accesses);
        for warp in lines.iter().filter_map(|line| line.worst_warp) {
            if !warps.contains(&warp) && warps.len() <= OTHER_WARPS {
                warps.push(warp);
                workload.include(&watch(warp)?.accesses);
            }
        }
        Ok(workload)
    }

    fn include(&mut self, accesses: &[Access]) {
        let is_result = |it: &&Access| it.space == Space::Global && it.access.direction == Direction::Store;
        for lane in 0..LANES {
            let address = |it: &Access| it.access.address(lane);
            let results: BTreeSet<_> = accesses.iter().filter(is_result).filter_map(address).collect();
            self.accesses = self.accesses.max(accesses.iter().filter_map(address).count());
            self.results = self.results.max(results.len());
        }
        let mut lines: Vec<_> = accesses.iter().map(|it| it.line).collect();
        lines.sort_unstable();
        self.is_partial |= lines.chunk_by(u32::eq).any(|line| line.len() >= limits::WATCHED_ACCESSES as usize);
    }

    /// Each figure with its name.
    pub fn named(self) -> impl Iterator<Item = (&'static str, f64)> {
        NAMES.into_iter().zip([self.accesses as f64, self.results as f64])
    }
}
