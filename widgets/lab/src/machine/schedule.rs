//! Chooses the block that runs, and passes barriers.

use std::collections::VecDeque;

use super::faults::{Site, label};
use super::job::coordinates;
use super::memory::SharedMemory;
use super::observers::Event;
use super::warp::{Wait, Waiter, Warp};
use super::{Machine, Step, first_lane, lanes};
use crate::ir::{FaultKind, Op, Preset, Register, Special};

/// The times that a block's paused lanes may wake one another before other blocks get a turn.
const ROUNDS_IN_A_TURN: u32 = 256;

/// The steps that taking up a paused block counts as, so that the limit on steps bounds the time of those that wait.
const STEPS_TO_RESUME: u64 = 32;

pub struct Block {
    pub number: u32,
    warps: Vec<Warp>,
    /// The steps that it has taken.
    steps: u64,
    /// Its shared memory, while it is paused.
    shared: SharedMemory,
}

impl Block {
    pub fn waiters(&self) -> impl Iterator<Item = (&Warp, &Waiter)> {
        self.warps.iter().flat_map(|warp| warp.waiting.iter().map(move |waiter| (warp, waiter)))
    }

    pub fn site(&self, warp: &Warp, at: usize, mask: u32) -> Site {
        Site { at, block: self.number, thread: warp.thread(first_lane(mask)) }
    }

    /// Wakes the lanes that paused in loops before memory last changed and, in a new turn, all that only gave way.
    fn wake(&mut self, changes: u64, is_new_turn: bool) -> bool {
        for warp in &mut self.warps {
            warp.wake(|waiter, pause| {
                pause.changes != changes || (is_new_turn && matches!(waiter.wait, Wait::Turn(_)))
            });
        }
        self.warps.iter().any(Warp::has_ready_lanes)
    }

    /// Lets all its threads go on from the barrier at which they wait.
    fn release(&mut self, at: usize) {
        for warp in self.warps.iter_mut().filter(|warp| warp.alive != 0) {
            warp.waiting.clear();
            warp.park(at + 1, warp.alive);
        }
    }
}

impl Machine<'_> {
    pub(super) fn run_grid(&mut self) -> Step {
        let room = self.scene.resident_blocks().min(self.scene.affordable_blocks()).max(1) as usize;
        let (mut unstarted, mut paused, mut spare) = (0..self.scene.blocks(), VecDeque::new(), None);
        let presets = (0..).zip(&self.scene.kernel.presets);
        let block_indices: Vec<_> = presets
            .filter_map(|(register, preset)| match *preset {
                Preset::Special(Special::BlockIndex(axis)) => Some((register, axis)),
                _ => None,
            })
            .collect();
        loop {
            let mut block = if paused.len() < room
                && let Some(number) = unstarted.next()
            {
                self.start_block(number, spare.take(), &block_indices)?
            } else if let Some(block) = self.resume_block(&mut paused)? {
                block
            } else if paused.is_empty() {
                return Ok(());
            } else {
                self.pass_grid_barrier(&mut paused, unstarted.len())?;
                continue;
            };
            if self.take_turn(&mut block)? {
                self.emit(Event::BlockEnded)?;
                self.pace.finished_blocks += 1;
                spare = Some(block.warps);
            } else {
                self.emit(Event::BlockPaused)?;
                block.shared = self.memory.take_shared();
                paused.push_back(block);
            }
        }
    }

    /// `spare` are the warps of a block that has ended, and `indices` the registers that hold the block's index.
    fn start_block(&mut self, number: u32, spare: Option<Vec<Warp>>, indices: &[(Register, usize)]) -> Step<Block> {
        let mut warps = spare.unwrap_or_else(|| (0..self.scene.warps()).map(|index| self.new_warp(index)).collect());
        let place = coordinates(number, self.scene.job.grid);
        for warp in &mut warps {
            warp.start(self.scene.threads());
            indices.iter().for_each(|&(register, axis)| warp.registers.fill(register, place[axis].into()));
        }
        self.emit(Event::BlockStarted(number))?;
        Ok(Block { number, warps, steps: 0, shared: SharedMemory::default() })
    }

    fn new_warp(&self, index: u32) -> Warp {
        let (mut warp, job) = (Warp::new(index, self.scene.kernel), self.scene.job);
        for (register, &preset) in (0..).zip(&self.scene.kernel.presets) {
            let value = |lane: usize| match preset {
                Preset::Constant(bits) => bits,
                Preset::Parameter(index) => job.parameters.get(index).copied().unwrap_or(0),
                Preset::Special(Special::ThreadIndex(axis)) => coordinates(warp.thread(lane), job.block)[axis].into(),
                Preset::Special(Special::BlockIndex(_)) => 0,
                Preset::Special(Special::BlockSize(axis)) => job.block[axis].into(),
                Preset::Special(Special::GridSize(axis)) => job.grid[axis].into(),
                Preset::Special(Special::DynamicSharedBytes) => self.scene.dynamic_shared_bytes(),
                Preset::Special(Special::Lane) => lane as u64,
            };
            match preset {
                Preset::Special(Special::ThreadIndex(_) | Special::Lane) => {
                    warp.registers.set(register, std::array::from_fn(value))
                }
                _ => warp.registers.fill(register, value(0)),
            }
        }
        warp
    }

    /// The paused block that has waited longest, among those that can move.
    fn resume_block(&mut self, paused: &mut VecDeque<Block>) -> Step<Option<Block>> {
        let place = paused.iter_mut().position(|block| block.wake(self.memory.changes, true));
        paused.rotate_left(place.unwrap_or(0));
        let Some(block) = place.and_then(|_| paused.pop_front()) else { return Ok(None) };
        self.steps += STEPS_TO_RESUME;
        self.emit(Event::BlockResumed(block.number))?;
        Ok(Some(block))
    }

    /// Runs a block for as long as it can move. Says whether it has ended.
    fn take_turn(&mut self, block: &mut Block) -> Step<bool> {
        let start = self.steps;
        self.block = block.number;
        self.memory.put_shared(std::mem::take(&mut block.shared));
        self.begin_pace(block.steps);
        let mut rounds = 0;
        let has_ended = loop {
            block.warps.iter_mut().try_for_each(|warp| self.run_warp(warp))?;
            if block.waiters().any(|(_, waiter)| waiter.pause().is_some()) {
                rounds += 1;
                if rounds > ROUNDS_IN_A_TURN || !block.wake(self.memory.changes, false) {
                    break false;
                }
            } else if let Some(at) = self.meet_at_barrier(block)? {
                if self.scene.kernel.code[at].op == Op::GridBarrier {
                    break false;
                }
                self.count_votes(block, at);
                block.release(at);
            } else {
                break true;
            }
        };
        block.steps += self.steps - start;
        Ok(has_ended)
    }

    /// The barrier at which all of a block's threads wait, unless all have ended. None of them can move.
    fn meet_at_barrier(&mut self, block: &Block) -> Step<Option<usize>> {
        let mut waiters = block.waiters();
        let Some((first_warp, first)) = waiters.next() else { return Ok(None) };
        if let Some((warp, waiter)) = block.waiters().find(|(_, waiter)| waiter.wait == Wait::Lanes) {
            return Err(self.stranded(warp, waiter.group));
        }
        let (at, site) = (first.group.at, block.site(first_warp, first.group.at, first.group.mask));
        if let Some((warp, Waiter { group, .. })) = waiters.find(|(_, waiter)| waiter.group.at != at) {
            let fix = "every thread of a block must reach the same barrier, or return";
            return Err(self.parted(site, "at this barrier", block.site(warp, group.at, group.mask), fix));
        }
        if first.wait == Wait::GridBarrier && !self.scene.job.is_cooperative {
            let what = "waits for the whole grid, but the launch is not cooperative: use `cudaLaunchCooperativeKernel`";
            return Err(self.stop(FaultKind::Host, site, what));
        }
        if let Some(warp) = block.warps.iter().find(|warp| warp.fell_off != 0)
            && self.findings.is_new(FaultKind::Barrier, self.scene.line(at))
        {
            let absent = label(warp.thread(first_lane(warp.fell_off)), self.scene.job.block);
            let what = format!(
                "waits at this barrier, but a branch has taken thread {absent} past it: \
                 move the barrier out of the branch or loop, so that every thread of the block reaches it"
            );
            let mut finding = self.scene.finding(FaultKind::Barrier, site, &what);
            finding.fault.is_from_newer_check = true;
            self.findings.0.push(finding);
        }
        self.emit(Event::BarrierPassed { at })?;
        Ok(Some(at))
    }

    /// Gives each thread at a barrier the number of those whose vote is true.
    fn count_votes(&mut self, block: &mut Block, at: usize) {
        let instruction = &self.scene.kernel.code[at];
        let vote = instruction.inputs[0];
        let votes = |warp: &Warp| lanes(warp.alive).map(|lane| warp.registers[vote][lane]).sum::<u64>();
        let count = if vote == 0 { 0 } else { block.warps.iter().map(votes).sum() };
        block.warps.iter_mut().for_each(|warp| warp.registers.fill(instruction.output, count));
    }

    /// No paused block can move. That is right only if every block of the launch waits at a barrier across the grid.
    fn pass_grid_barrier(&mut self, paused: &mut VecDeque<Block>, unstarted: usize) -> Step {
        let has_arrived = |block: &Block| block.waiters().all(|(_, waiter)| waiter.wait == Wait::GridBarrier);
        if paused.len() < self.scene.blocks() as usize || !paused.iter().all(has_arrived) {
            return Err(self.deadlock(paused.make_contiguous(), unstarted));
        }
        for block in paused {
            let at = block.waiters().next().map_or(0, |(_, waiter)| waiter.group.at);
            block.release(at);
        }
        self.emit(Event::GridBarrierPassed)
    }
}
