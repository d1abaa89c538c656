//! Lanes that sleep until a phase ends or other warps come, and what is tried before calling that a deadlock.

use super::{BarrierId, Deed};
use crate::ir::{Mbarrier, Op, Queue, Synchronise, WARPGROUP_WARPS};
use crate::machine::schedule::Block;
use crate::machine::warp::{Group, Wait, Waiter, Warp};
use crate::machine::{Machine, Step, first_lane, lanes};

/// The times in a row that tests of mbarriers fail, with nothing else changing, before their loops count as endless.
const MOST_TIME_OUTS: u32 = 1024;
/// During the first of those, a loop that comes back in the same state counts as endless at once.
const COMPARED_TIME_OUTS: u32 = 4;

/// What is remembered while a cluster moves only because tests of mbarriers fail.
#[derive(Default)]
pub struct Stall {
    /// The changes that memory and the barriers had seen when it began.
    changes: (u64, u64),
    time_outs: u32,
    fingerprint: u64,
}

impl Machine<'_> {
    /// Leaves lanes waiting. It gives what an instruction gives whose lanes do not go on.
    pub(super) fn sleep(&mut self, warp: &mut Warp, group: Group, wait: Wait) -> Step<bool> {
        warp.loops.note_outside_influence();
        warp.waiting.push(Waiter { group, wait });
        self.tell(warp.index, group, Deed::WaitBegan)?;
        Ok(false)
    }

    /// Whether sleeping lanes can go on.
    pub(in crate::machine) fn is_due(&self, block: &Block, warp: &Warp, waiter: &Waiter) -> bool {
        match waiter.wait {
            Wait::Phase { barrier, phases } => {
                self.sync.barriers.get(&barrier).is_some_and(|it| it.state.phase >= phases)
            }
            Wait::Warp => warp.lanes_waiting_at(waiter.group.at) == warp.alive,
            Wait::Warpgroup { groups } => late_warp(block, warp, groups).is_none(),
            Wait::Registers { count } => u32::from(count) <= self.registers_within_reach(block, warp),
            _ => false,
        }
    }

    /// Wakes the running block's lanes that can go on. Says whether there were any.
    pub(in crate::machine) fn wake_sleepers(&mut self, block: &mut Block) -> Step<bool> {
        self.excuse_ended_warps(block)?;
        let mut has_woken = false;
        for index in 0..block.warps.len() {
            while let warp = &block.warps[index]
                && let Some(place) = warp.waiting.iter().position(|waiter| self.is_due(block, warp, waiter))
            {
                self.wake_sleeper(&mut block.warps[index], place)?;
                has_woken = true;
            }
        }
        Ok(has_woken)
    }

    fn wake_sleeper(&mut self, warp: &mut Warp, place: usize) -> Step {
        let Waiter { mut group, wait } = warp.waiting.remove(place);
        let instruction = &self.scene.kernel.code[group.at];
        if wait == Wait::Warp {
            warp.waiting.clear();
            group.mask = warp.alive;
        }
        self.tell(warp.index, group, Deed::WaitEnded)?;
        match wait {
            Wait::Phase { barrier, phases } => {
                let is_relaxed = instruction.op == Op::Sync(Synchronise::Mbarrier(Mbarrier::Test { is_relaxed: true }));
                self.tell(warp.index, group, Deed::Passed { barrier, phases, is_relaxed })?;
                match barrier {
                    BarrierId::Memory { .. } => warp.deliver(instruction.output, group.mask, 1),
                    BarrierId::Named { .. } => {
                        warp.deliver(instruction.output, group.mask, self.sync.barriers[&barrier].votes[1].into())
                    }
                    BarrierId::Cluster { .. } => warp.sync.arrived &= !group.mask,
                }
            }
            Wait::Warpgroup { groups } => {
                let pending = warp.sync.queues[Queue::Matrix as usize].committed[first_lane(group.mask)] - groups;
                self.finish_groups(warp, group, Queue::Matrix, pending, false)?;
            }
            Wait::Registers { count } => warp.sync.registers = Some((count, group.at)),
            _ => self.tell(warp.index, group, Deed::Converged)?,
        }
        warp.release_held_lanes();
        warp.park(group.at + 1, group.mask);
        Ok(())
    }

    /// Nothing in the cluster can move. Says whether its tests of mbarriers should fail, since they may not be in loops.
    pub(in crate::machine) fn may_time_out(&mut self, blocks: &[Block]) -> bool {
        let waiters = || blocks.iter().flat_map(Block::waiters);
        if !waiters().any(|(_, waiter)| waiter.is_testing()) {
            return false;
        }
        let (changes, stall) = ((self.memory.changes, self.sync.changes), &mut self.sync.stall);
        if stall.changes != changes {
            *stall = Stall { changes, ..Stall::default() };
        }
        // A loop that also polls memory needs a few turns before it gives way to the blocks that could end it.
        if stall.time_outs < COMPARED_TIME_OUTS && !self.roles.may_wait {
            let fingerprint = waiters().fold(1, |sum, (warp, waiter)| fingerprint(sum, warp, waiter.group));
            if std::mem::replace(&mut stall.fingerprint, fingerprint) == fingerprint {
                stall.time_outs = MOST_TIME_OUTS;
            }
        }
        stall.time_outs = stall.time_outs.saturating_add(1);
        stall.time_outs <= MOST_TIME_OUTS
    }

    /// Makes the running block's tests of mbarriers fail.
    pub(in crate::machine) fn time_out(&mut self, block: &mut Block) -> Step {
        for warp in &mut block.warps {
            while let Some(place) = warp.waiting.iter().position(Waiter::is_testing) {
                let group = warp.waiting.remove(place).group;
                self.tell(warp.index, group, Deed::WaitEnded)?;
                warp.deliver(self.scene.kernel.code[group.at].output, group.mask, 0);
                warp.park(group.at + 1, group.mask);
            }
        }
        Ok(())
    }
}

/// A warp of the same warpgroup that has committed fewer groups of `wgmma`.
pub fn late_warp<'a>(block: &'a Block, warp: &Warp, groups: u32) -> Option<&'a Warp> {
    let mut team = block
        .warps
        .iter()
        .skip((warp.index / WARPGROUP_WARPS * WARPGROUP_WARPS) as usize)
        .take(WARPGROUP_WARPS as usize);
    team.find(|other| other.sync.queues[Queue::Matrix as usize].committed.iter().all(|&count| count < groups))
}

/// Adds to a hash where some lanes stand, and all that they hold.
fn fingerprint(sum: u64, warp: &Warp, Group { at, mask }: Group) -> u64 {
    let registers = warp.registers.all().flat_map(|values| lanes(mask).map(|lane| values[lane]));
    let words = registers.chain(warp.local.words(mask).map(u64::from)).chain([at as u64, mask.into()]);
    words.fold(sum, |sum, word| (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
