//! Runs one block: its warps in turn, each for one turn of a loop or up to a barrier.

use warpbook_model::hardware::memory::LANES;

use super::caches::Caches;
use super::copies::Staging;
use super::memory::Written;
use super::requests::{Pattern, Tally};
use super::turns::Turns;
use super::{Setting, coordinates};
use crate::estimate::compiler::{Id, NOWHERE};
use crate::machine::{Lanes, lanes};
use crate::report::Fault;

/// The nodes that are only counted which take as long as one that is run.
const COUNTED_IN_A_STEP: usize = 16;

/// How much of each loop to run.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The source's turns that are measured in a long loop.
    pub window: u64,
    /// The steps after which the block is given up, or its loops are left.
    pub most_steps: u64,
    pub may_give_up: bool,
    pub models_caches: bool,
}

/// What one block did. Counts stand for the whole block, skipped turns included.
#[derive(Default)]
pub struct Sample {
    pub number: u64,
    /// The blocks of the launch that it stands for.
    pub weight: f64,
    /// For each basic block, the warps and the lanes that ran it.
    pub runs: Vec<[f64; 2]>,
    /// For each site.
    pub tallies: Vec<Tally>,
    pub caches: Caches,
    /// The basic blocks that its busiest warp ran, each with its weight.
    pub trace: Vec<(u32, f64)>,
    /// Some of the pointers that its atomics on global memory used.
    pub atomics: Vec<u64>,
    pub staging: Staging,
    /// Its instructions and wavefronts.
    pub work: f64,
    pub unfinished_loops: Vec<usize>,
    pub presumed_loops: Vec<usize>,
    pub fault: Option<Fault>,
    pub steps: u64,
}

#[derive(Default)]
pub struct Warp {
    pub slots: Vec<Lanes>,
    /// The number in the block of each lane's thread.
    pub threads: [u32; LANES],
    /// The number of each lane's block.
    pub blocks: [u64; LANES],
    pub alive: u32,
    /// The running lanes, their basic block, and their next step in it.
    pub mask: u32,
    pub block: usize,
    step: usize,
    /// The other lanes, by the basic block at which they stand, with the earliest last.
    ready: Vec<(usize, u32)>,
    /// The barrier at which it waits.
    pub barrier: Option<Id>,
    pub loops: Vec<Turns>,
    /// The turns of the loops around it for which the present one stands.
    pub weight: f64,
    /// The lines that it has brought into L1 and L2.
    pub allocated: [f64; 2],
    trace: Vec<(u32, f64)>,
    work: f64,
}

impl Warp {
    /// Sets a slot in some lanes.
    #[inline]
    pub fn set(&mut self, slot: usize, mask: u32, values: &Lanes) {
        if mask == self.alive {
            self.slots[slot] = *values;
        } else {
            lanes(mask).for_each(|lane| self.slots[slot][lane] = values[lane]);
        }
    }
}

/// A run in which each lane is one thread of a different block, to learn where a site's first access lies in each.
pub struct Probe {
    pub site: usize,
    /// The lanes that have reached it, and their pointers.
    pub reached: u32,
    pub pointers: Lanes,
}

pub struct Run<'a> {
    pub setting: &'a Setting<'a>,
    pub effort: Effort,
    pub sample: Sample,
    pub written: Written,
    /// For each site, its latest request.
    pub patterns: Vec<Option<Box<Pattern>>>,
    pub probe: Option<Probe>,
    /// Whether a turn was skipped, so that memory and values may not be what the card would have.
    pub has_skipped: bool,
    /// Whether a loop was left early, so that none may be.
    pub has_left_early: bool,
    /// The threads that have voted at the barrier.
    pub votes: u64,
    /// Holds the values of phis while they change places, and of a loop's counters while it is studied.
    pub scratch: Vec<Lanes>,
}

impl<'a> Run<'a> {
    pub fn new(setting: &'a Setting, effort: Effort) -> Self {
        let plan = &setting.plan;
        let (runs, tallies) = (vec![[0.0; 2]; plan.steps.len()], vec![Tally::default(); plan.sites.len()]);
        Self {
            setting,
            effort,
            sample: Sample { runs, tallies, ..Sample::default() },
            written: Written::default(),
            patterns: vec![None; plan.sites.len()],
            probe: None,
            has_skipped: false,
            has_left_early: false,
            votes: 0,
            scratch: Vec::new(),
        }
    }

    fn start(&self, alive: u32, threads: [u32; LANES], blocks: [u64; LANES]) -> Warp {
        let slots = vec![[0; LANES]; self.setting.plan.slot_count];
        Warp { slots, threads, blocks, alive, ready: vec![(0, alive)], weight: 1.0, ..Warp::default() }
    }

    /// Gives nothing if it takes too long and may be given up.
    pub fn block(mut self, number: u64) -> Option<Sample> {
        let threads = self.setting.threads;
        let start = |first: u32| {
            let alive = !u32::MAX.unbounded_shl(threads - first);
            self.start(alive, std::array::from_fn(|lane| first + lane as u32), [number; LANES])
        };
        let mut warps: Vec<_> = (0..threads).step_by(LANES).map(start).collect();
        while warps.iter().any(|warp| warp.alive != 0) {
            if self.effort.may_give_up && self.is_late() {
                return None;
            }
            let mut moving = warps.iter_mut().filter(|warp| warp.alive != 0 && warp.barrier.is_none()).peekable();
            if moving.peek().is_some() {
                moving.for_each(|warp| self.advance(warp));
                continue;
            }
            let votes = [std::mem::take(&mut self.votes); LANES];
            for warp in &mut warps {
                if let Some(barrier) = warp.barrier.take() {
                    warp.set(self.setting.plan.slots[barrier as usize], warp.mask, &votes);
                }
            }
        }
        let work: f64 = warps.iter().map(|warp| warp.work).sum();
        let wavefronts: f64 = self.sample.tallies.iter().map(|tally| tally.traffic.wavefronts).sum();
        let trace =
            warps.into_iter().rev().max_by(|a, b| a.work.total_cmp(&b.work)).map_or(Vec::new(), |warp| warp.trace);
        Some(Sample { number, trace, work: work + wavefronts, ..self.sample })
    }

    /// The first pointer of a site in one thread of each of up to 32 blocks, if it gets there.
    pub fn probe(&mut self, site: usize, thread: u32, blocks: &[u64]) -> Vec<Option<u64>> {
        let alive = !u32::MAX.unbounded_shl(blocks.len() as u32);
        let mut warp = self.start(alive, [thread; LANES], std::array::from_fn(|lane| blocks[lane % blocks.len()]));
        (self.probe, self.written) = (Some(Probe { site, reached: 0, pointers: [0; LANES] }), Written::default());
        while warp.alive & !self.probe.as_ref().map_or(0, |probe| probe.reached) != 0 {
            warp.barrier = None;
            self.advance(&mut warp);
        }
        let found =
            |lane: usize| self.probe.as_ref().filter(|it| it.reached >> lane & 1 == 1).map(|it| it.pointers[lane]);
        (0..blocks.len()).map(found).collect()
    }

    pub fn is_late(&self) -> bool {
        self.sample.steps > self.effort.most_steps
    }

    pub fn thread_index(&self, thread: u32) -> [u64; 3] {
        coordinates(thread.into(), self.setting.job.block)
    }

    /// Runs a warp until it ends, waits at a barrier, or has finished a turn of a loop.
    fn advance(&mut self, warp: &mut Warp) {
        let plan = &self.setting.plan;
        loop {
            if warp.mask == 0 {
                let Some((block, mask)) = warp.ready.pop() else { return };
                (warp.block, warp.mask, warp.step) = (block, mask, 0);
                self.enter(warp);
            }
            for &id in &plan.steps[warp.block][warp.step..] {
                warp.step += 1;
                self.execute(warp, id);
                if warp.barrier.is_some() {
                    return;
                }
            }
            if self.leave(warp) {
                return;
            }
        }
    }

    fn enter(&mut self, warp: &mut Warp) {
        let (plan, block) = (&self.setting.plan, warp.block);
        self.follow_loops(warp);
        let counted = plan.graph.blocks[block].nodes.len() / COUNTED_IN_A_STEP;
        self.sample.steps += (1 + plan.steps[block].len() + counted) as u64;
        let runs = &mut self.sample.runs[block];
        *runs = [runs[0] + warp.weight, runs[1] + warp.weight * f64::from(warp.mask.count_ones())];
        warp.work += warp.weight * plan.instructions[block];
        if self.effort.models_caches {
            warp.trace.push((block as u32, warp.weight));
        }
    }

    /// Sends the running lanes on from the end of their basic block. Says whether any went back.
    fn leave(&mut self, warp: &mut Warp) -> bool {
        let (plan, from, mask) = (&self.setting.plan, warp.block, std::mem::take(&mut warp.mask));
        let block = &plan.graph.blocks[from];
        let taken = match (self.forced_way(warp), plan.conditions[from]) {
            (Some(side), _) => [0, mask][side],
            (_, Some(condition)) => {
                let truths = &warp.slots[plan.slots[condition as usize]];
                (0..LANES).fold(0, |taken, lane| taken | (truths[lane] as u32 & 1) << lane) & mask
            }
            // Either way costs the same, so the lanes take the one that does more.
            _ if block.condition.is_some() && block.next[1] < block.next[0] => mask,
            _ => 0,
        };
        let mut goes_back = false;
        for (side, mask) in [mask & !taken, taken].into_iter().enumerate().filter(|way| way.1 != 0) {
            let to = block.next[side];
            if to == NOWHERE || (to <= from && self.is_endless(warp, to)) {
                warp.alive &= !mask;
                continue;
            }
            self.set_phis(warp, (from, side), mask);
            goes_back |= to <= from;
            match warp.ready.iter().rposition(|group| group.0 >= to) {
                Some(place) if warp.ready[place].0 == to => warp.ready[place].1 |= mask,
                place => warp.ready.insert(place.map_or(0, |place| place + 1), (to, mask)),
            }
        }
        goes_back
    }

    fn set_phis(&mut self, warp: &mut Warp, from: (usize, usize), mask: u32) {
        let plan = &self.setting.plan;
        let to = plan.graph.blocks[from.0].next[from.1];
        let phis = &plan.phis[to];
        if phis.is_empty() {
            return;
        }
        let Some(input) = plan.graph.blocks[to].predecessors.iter().position(|&it| it == from) else { return };
        self.scratch.clear();
        self.scratch.extend(phis.iter().map(|&phi| warp.slots[plan.slots[plan.graph[phi].inputs[input] as usize]]));
        phis.iter().zip(&self.scratch).for_each(|(&phi, values)| warp.set(plan.slots[phi as usize], mask, values));
        self.sample.steps += phis.len() as u64;
    }
}
