//! Bulk and tensor copies, and the shared memory that asynchronous copies fill.

use warpbook_model::hardware::memory::LINE_BYTES;
use warpbook_model::hardware::tensor_map::TensorMap;

use super::caches::{sectors_of, unfilled_sectors};
use super::memory::Spot;
use super::run::{Run, Warp};
use super::table::Table;
use crate::device::Touch;
use crate::estimate::profile::Traffic;
use crate::ir::{BulkCopy, Scalar, Space};
use crate::limits;
use crate::machine::lanes;
use crate::tensor_map;

/// The inputs of a bulk copy before its size or its coordinates.
const FIXED_INPUTS: usize = 4;

/// The stages of a block's pipeline: all the shared memory that its copies fill can be under way at once.
#[derive(Default)]
pub struct Staging {
    starts: Table,
    barriers: Table,
    pub bytes: f64,
}

impl Staging {
    pub fn note(&mut self, pointer: u64, bytes: f64) {
        if self.starts.get(pointer / 4).is_none() {
            self.starts.insert(pointer / 4, 0);
            self.bytes += bytes;
        }
    }

    pub fn has_one_barrier(&self) -> bool {
        self.barriers.len() == 1
    }
}

/// What one thread's copy touches in global memory.
#[derive(Default)]
struct Rows {
    /// Where its box starts, which may be outside the tensor.
    corner: u64,
    /// The pointer and the bytes of each row that is inside.
    rows: Vec<(u64, u64)>,
    /// The bytes that it takes in shared memory.
    shared_bytes: u64,
}

impl Run<'_> {
    /// Counts one side of each running lane's copy.
    pub(super) fn bulk_copy(&mut self, warp: &mut Warp, index: usize, copy: BulkCopy) {
        let plan = &self.setting.plan;
        let site = plan.sites[index];
        if self.probe.as_ref().is_some_and(|probe| probe.site != index) {
            return;
        }
        for lane in lanes(warp.mask) {
            let inputs = plan.graph[site.node].inputs.iter().map(|&input| warp.slots[plan.slots[input as usize]][lane]);
            let (inputs, thread): (Vec<_>, _) = (inputs.collect(), warp.threads[lane]);
            let Rows { corner, rows, shared_bytes } = self.rows(copy, &inputs, thread).unwrap_or_default();
            self.sample.steps += 1 + rows.len() as u64 / 16;
            if let Some(probe) = &mut self.probe {
                probe.pointers[lane] = if probe.reached >> lane & 1 == 0 { corner } else { probe.pointers[lane] };
                probe.reached |= 1 << lane;
            } else if site.pointer != site.node {
                let (bytes, wavefronts) = (shared_bytes as f64, shared_bytes.div_ceil(LINE_BYTES) as f64);
                let traffic = Traffic { bytes, wavefronts, ideal_wavefronts: wavefronts, ..Traffic::default() };
                self.sample.tallies[index].add(&traffic, warp.weight, (inputs[0], thread), (0, 0), Some(0));
                if site.touch == Touch::Write {
                    self.sample.staging.note(inputs[0], bytes);
                    self.sample.staging.barriers.insert(inputs[2] / 8, 0);
                }
            } else if let (Some(&(first, _)), Some(&(last, bytes))) = (rows.first(), rows.last()) {
                let lines: Vec<_> = rows.iter().flat_map(|&(start, bytes)| lines_of(start, bytes)).collect();
                let (traffic, reach) = (traffic_of(&lines, site.touch), (first, last.wrapping_add(bytes - 1)));
                self.sample.tallies[index].add(&traffic, warp.weight, (first, thread), reach, Some(0));
                if self.effort.models_caches {
                    self.pass_through_caches(warp, index, &mut lines.into_iter());
                }
            }
        }
    }

    fn rows(&self, copy: BulkCopy, inputs: &[u64], thread: u32) -> Option<Rows> {
        if copy.rank == 0 {
            let bytes = inputs[FIXED_INPUTS].min(limits::SHARED_BYTES);
            return (bytes > 0).then(|| Rows {
                corner: inputs[1],
                rows: vec![(inputs[1], bytes)],
                shared_bytes: bytes,
            });
        }
        let (start, given) = inputs[FIXED_INPUTS..].split_at(copy.rank.into());
        let (memory, words) = (self.setting.memory, 0..tensor_map::BYTES / 8);
        let spot = |word: u64| Spot { pointer: inputs[1].wrapping_add(8 * word), space: Space::Global, thread };
        let word = |word| {
            given.get(word as usize).copied().unwrap_or_else(|| self.written.read(memory, spot(word), Scalar::U64))
        };
        let map = tensor_map::decode(&words.flat_map(|index| word(index).to_le_bytes()).collect::<Vec<_>>())?;
        Some(box_rows(&map, start))
    }
}

fn box_rows(map: &TensorMap, start: &[u64]) -> Rows {
    let (element, across, x) = (map.element.bytes(), map.axes[0], start[0] as i64);
    let (from, to) = (x.max(0), (x + across.side as i64).min(across.size as i64));
    let at = |column: i64| map.address.wrapping_add_signed(column * element as i64);
    let rows = if from < to { vec![(at(from), (to - from) as u64 * element)] } else { Vec::new() };
    let mut all = Rows { corner: at(x), rows, shared_bytes: across.side * element };
    for (axis, &start) in map.axes.iter().zip(start).skip(1) {
        let places = (0..axis.side).step_by(axis.step as usize).map(|place| start.wrapping_add(place));
        let moved =
            |place: u64| all.rows.iter().map(move |row| (row.0.wrapping_add(place.wrapping_mul(axis.stride)), row.1));
        all.rows = places.filter(|&place| place < axis.size).flat_map(moved).collect();
        all.corner = all.corner.wrapping_add(start.wrapping_mul(axis.stride));
        all.shared_bytes *= axis.side.div_ceil(axis.step);
    }
    all
}

/// The lines that some bytes lie in, each with a bit for every byte.
fn lines_of(start: u64, bytes: u64) -> impl Iterator<Item = (u64, u128)> {
    let (skipped, below) = (start % LINE_BYTES, |count: u64| !u128::MAX.unbounded_shl(count as u32));
    (0..(skipped + bytes).div_ceil(LINE_BYTES)).map(move |line| {
        let [from, to] = [skipped, skipped + bytes].map(|end| end.saturating_sub(line * LINE_BYTES));
        ((start.wrapping_add(line * LINE_BYTES)) / LINE_BYTES, below(to) & !below(from))
    })
}

/// A bulk copy goes past L1, so it makes no wavefronts there.
fn traffic_of(lines: &[(u64, u128)], touch: Touch) -> Traffic {
    let count = |of: fn(u128) -> u32| lines.iter().map(|line| f64::from(of(line.1))).sum::<f64>();
    let (bytes, sectors) = (count(u128::count_ones), count(|bytes| sectors_of(bytes).count_ones()));
    let traffic =
        Traffic { requests: 1.0, lanes: 1.0, bytes, sectors, lines: lines.len() as f64, ..Traffic::default() };
    let partial_sectors = count(|bytes| unfilled_sectors(bytes).count_ones());
    match touch {
        Touch::Read => traffic,
        _ => Traffic { l2_sectors: sectors, l2_requests: traffic.lines, partial_sectors, ..traffic },
    }
}
