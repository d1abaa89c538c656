//! An access as runs of neighbouring elements, so that most of its checks are made once for each run.

use warpbook_model::hardware::memory::SECTOR_BYTES;

/// Elements that follow one another both in a tile and in memory, and are not masked off.
#[derive(Clone, Copy)]
pub struct Run {
    /// The first one's number in the tile, and its address.
    pub element: usize,
    pub pointer: u64,
    pub length: usize,
}

impl Run {
    /// The number and the address of each, where each has so many bytes.
    pub fn each(self, size: u32) -> impl Iterator<Item = (usize, u64)> {
        (0..self.length).map(move |at| (self.element + at, self.pointer.wrapping_add(at as u64 * u64::from(size))))
    }
}

/// Lists an access's runs, in the tile's order. A short mask repeats.
pub fn find(pointers: &[u64], mask: &[u64], size: u32, runs: &mut Vec<Run>) {
    let (is_active, mut at) = (|at: usize| mask[at & (mask.len() - 1)] != 0, 0);
    runs.clear();
    while at < pointers.len() {
        let (element, pointer) = (at, pointers[at]);
        at += 1;
        if is_active(element) {
            while at < pointers.len() && pointers[at] == pointers[at - 1].wrapping_add(size.into()) && is_active(at) {
                at += 1;
            }
            runs.push(Run { element, pointer, length: at - element });
        }
    }
}

/// The distinct bytes and the distinct sectors in some runs.
pub fn extent(runs: &[Run], size: u32) -> (u64, u64) {
    if !runs.is_sorted_by_key(|run| run.pointer) {
        let mut sorted = runs.to_vec();
        sorted.sort_unstable_by_key(|run| run.pointer);
        return extent(&sorted, size);
    }
    let (mut bytes, mut sectors, mut reached) = (0, 0, 0_u64);
    for run in runs {
        let (start, end) = (run.pointer.max(reached), run.pointer.saturating_add(run.length as u64 * u64::from(size)));
        if start < end {
            bytes += end - start;
            sectors += end.div_ceil(SECTOR_BYTES) - (start / SECTOR_BYTES).max(reached.div_ceil(SECTOR_BYTES));
            reached = end;
        }
    }
    (bytes, sectors)
}
