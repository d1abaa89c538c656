//! Which blocks to run, and how many each stands for.
//!
//! Along each axis of the grid a block is the first, the last or one between, which sorts the blocks into up to 27
//! kinds. One of each kind is run, and a few of the largest. If they differ, more are run, spread evenly.

use super::Setting;
use super::run::{Effort, Run, Sample};

/// The source's turns that are measured in a long loop. A block that takes too long is run again with the next.
const WINDOWS: [u64; 3] = [32, 8, 2];
/// The steps that a block may take before it is run again, and before its loops are left unfinished.
const BLOCK_STEPS: [u64; 2] = [400_000, 2_000_000];
/// The steps after which no more blocks are run, while they agree and once they do not.
const LAUNCH_STEPS: [u64; 2] = [300_000, 900_000];
/// The blocks that are run of the largest kind, while they agree and once they do not.
const BLOCKS: [u64; 2] = [3, 96];
/// The ratio of work below which two blocks agree.
const AGREEMENT: f64 = 1.03;
/// Irrational steps along the three axes, which spread any number of points evenly.
const SPREAD: [f64; 3] = [0.618_033_988_749_895, 0.754_877_666_246_693, 0.569_840_290_998_053];

/// A box of the grid.
#[derive(Clone, Copy)]
struct Kind {
    starts: [u64; 3],
    sizes: [u64; 3],
}

impl Kind {
    fn count(&self) -> u64 {
        self.sizes.iter().product()
    }

    /// The number in the grid of its block of this rank. The first is in its middle.
    fn block(&self, rank: u64, grid: [u32; 3]) -> u64 {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let size = self.sizes[axis];
            let spread = ((0.5 + rank as f64 * SPREAD[axis]).fract() * size as f64) as u64;
            // Where there are few, each is taken in turn.
            self.starts[axis] + if self.count() <= BLOCKS[0] { (size / 2 + rank) % size } else { spread }
        });
        x + u64::from(grid[0]) * (y + u64::from(grid[1]) * z)
    }
}

/// The kinds of block, with the largest first.
fn kinds(grid: [u32; 3]) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = Vec::new();
    for code in 0..27 {
        let parts = [0, 1, 2].map(|axis| {
            let size = u64::from(grid[axis]);
            [(1, size.saturating_sub(2)), (size - 1, (size - 1).min(1)), (0, 1)][code / 3_usize.pow(axis as u32) % 3]
        });
        let kind = Kind { starts: parts.map(|part| part.0), sizes: parts.map(|part| part.1) };
        if kind.count() > 0 {
            kinds.insert(kinds.partition_point(|other| other.count() >= kind.count()), kind);
        }
    }
    kinds
}

/// Runs blocks, and weighs them so that together they stand for the launch. With no caches, it runs fewer.
pub fn sample(setting: &Setting, models_caches: bool) -> Vec<Sample> {
    let (grid, kinds) = (setting.job.grid, kinds(setting.job.grid));
    let (mut level, mut steps) = (usize::from(!models_caches), 0);
    let mut samples: Vec<(usize, Sample)> = Vec::new();
    // The last block comes second, since it is the likeliest to be at fault.
    let last = kinds.iter().position(|kind| kind.block(0, grid) == setting.blocks - 1).filter(|&kind| kind > 0);
    let others = (1..kinds.len()).filter(|&kind| Some(kind) != last).map(|kind| (kind, 0));
    let more = |ranks: std::ops::Range<u64>| ranks.take_while(|&rank| rank < kinds[0].count()).map(|rank| (0, rank));
    let order = [(0, 0)].into_iter().chain(last.map(|kind| (kind, 0))).chain(more(1..BLOCKS[0])).chain(others);
    for (kind, rank) in order.chain(more(BLOCKS[0]..BLOCKS[1])) {
        let works = || samples.iter().map(|sample| sample.1.work);
        let differ = works().fold(0.0, f64::max) > AGREEMENT * works().fold(f64::INFINITY, f64::min);
        let most_steps = LAUNCH_STEPS[usize::from(differ)] / if models_caches { 1 } else { 3 };
        if (rank >= BLOCKS[0] && !differ) || (samples.len() > 1 && steps > most_steps) || steps > BLOCK_STEPS[1] {
            break;
        }
        let sample = loop {
            let may_give_up = level + 1 < WINDOWS.len();
            let most_steps = BLOCK_STEPS[usize::from(!may_give_up)];
            let effort = Effort { window: WINDOWS[level], most_steps, may_give_up, models_caches };
            match Run::new(setting, effort).block(kinds[kind].block(rank, grid)) {
                Some(sample) => break sample,
                None => level += 1,
            }
        };
        steps += sample.steps + (sample.runs.len() + sample.tallies.len()) as u64;
        let is_endless = !sample.unfinished_loops.is_empty();
        samples.push((kind, sample));
        if is_endless {
            break;
        }
    }
    // The largest kind also stands for those that were not run.
    let counts: Vec<_> =
        (0..kinds.len()).map(|kind| samples.iter().filter(|sample| sample.0 == kind).count()).collect();
    let unseen: u64 = kinds.iter().zip(&counts).filter(|(_, count)| **count == 0).map(|(kind, _)| kind.count()).sum();
    let weight = |kind: usize| (kinds[kind].count() + if kind == 0 { unseen } else { 0 }) as f64 / counts[kind] as f64;
    samples.into_iter().map(|(kind, sample)| Sample { weight: weight(kind), ..sample }).collect()
}
