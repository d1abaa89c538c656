//! Runs one block for as long as it can move, and passes its barriers.

use super::faults::{Site, label};
use super::job::coordinates;
use super::observers::Event;
use super::warp::{Wait, Waiter, Warp};
use super::{Machine, Step, first_lane, lanes};
use crate::ir::{FaultKind, Op, Preset, Special};

/// The times that a block's paused lanes may wake one another before other blocks get a turn.
const ROUNDS_IN_A_TURN: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Unstarted,
    Started,
    Ended,
}

pub struct Block {
    pub number: u32,
    pub warps: Vec<Warp>,
    pub stage: Stage,
    /// The steps that it has taken.
    pub steps: u64,
}

impl Block {
    pub fn waiters(&self) -> impl Iterator<Item = (&Warp, &Waiter)> {
        self.warps.iter().flat_map(|warp| warp.waiting.iter().map(move |waiter| (warp, waiter)))
    }

    pub fn site(&self, warp: &Warp, at: usize, mask: u32) -> Site {
        Site { at, block: self.number, thread: warp.thread(first_lane(mask)) }
    }

    /// Wakes the lanes that paused in loops before memory last changed and, in a new turn, all that only gave way.
    pub fn wake(&mut self, changes: u64, is_new_turn: bool) -> bool {
        for warp in &mut self.warps {
            warp.wake(|waiter, pause| {
                pause.changes != changes || (is_new_turn && matches!(waiter.wait, Wait::Turn(_)))
            });
        }
        self.warps.iter().any(Warp::has_ready_lanes)
    }

    /// Lets all its threads go on from the barriers at which they wait.
    pub fn release(&mut self) {
        for warp in &mut self.warps {
            while let Some(Waiter { group, .. }) = warp.waiting.pop() {
                warp.park(group.at + 1, group.mask);
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn new_block(&self) -> Block {
        let warps = (0..self.scene.warps()).map(|index| self.new_warp(index)).collect();
        Block { number: 0, warps, stage: Stage::Ended, steps: 0 }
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
                Preset::Special(Special::ClusterSize(axis)) => job.cluster[axis].into(),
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

    /// Runs a block for as long as it can move. Says whether it has ended.
    pub(super) fn take_turn(&mut self, block: &mut Block) -> Step<bool> {
        let start = self.steps;
        self.begin_pace(block.steps);
        let mut rounds = 0;
        let has_ended = loop {
            block.warps.iter_mut().try_for_each(|warp| self.run_warp(warp))?;
            if self.roles.has_sync && self.wake_sleepers(block)? {
                continue;
            }
            if block.waiters().any(|(_, waiter)| waiter.pause().is_some()) {
                rounds += 1;
                if rounds > ROUNDS_IN_A_TURN || !block.wake(self.memory.changes, false) {
                    break false;
                }
            } else if self.roles.has_sync && block.waiters().any(|(_, waiter)| waiter.is_asleep()) {
                break false;
            } else if let Some(at) = self.meet_at_barrier(block)? {
                if self.scene.kernel.code[at].op == Op::GridBarrier {
                    break false;
                }
                self.count_votes(block);
                block.release();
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
        if let Some((warp, waiter)) = block.waiters().find(|(_, waiter)| waiter.wait == Wait::Warp) {
            return Err(self.split_warp(warp, waiter.group));
        }
        let (at, site) = (first.group.at, block.site(first_warp, first.group.at, first.group.mask));
        let may_meet = |other: &Waiter| {
            other.group.at == at
                || (other.wait == first.wait
                    && (self.is_numbered_barrier(at) || self.is_numbered_barrier(other.group.at)))
        };
        if let Some((warp, Waiter { group, .. })) = waiters.find(|(_, waiter)| !may_meet(waiter)) {
            let fix = "every thread of a block must reach the same barrier, or return";
            return Err(self.parted(site, "at this barrier", block.site(warp, group.at, group.mask), fix));
        }
        if first.wait == Wait::GridBarrier && !self.scene.job.is_cooperative {
            let what = "waits for the whole grid, but the launch is not cooperative: use `cudaLaunchCooperativeKernel`";
            return Err(self.stop(FaultKind::Host, site, what));
        }
        if let Some(warp) = block.warps.iter().find(|warp| warp.fell_off != 0)
            && !self.is_numbered_barrier(at)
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
    fn count_votes(&mut self, block: &mut Block) {
        let code = &self.scene.kernel.code;
        let votes = |(warp, waiter): (&Warp, &Waiter)| match code[waiter.group.at].inputs[0] {
            0 => 0,
            vote => lanes(waiter.group.mask).map(|lane| warp.registers[vote][lane]).sum::<u64>(),
        };
        let count = block.waiters().map(votes).sum();
        for warp in &mut block.warps {
            for index in 0..warp.waiting.len() {
                let group = warp.waiting[index].group;
                warp.deliver(code[group.at].output, group.mask, count);
            }
        }
    }
}
