//! Named barriers, the cluster's barrier, and the pool of registers that `setmaxnreg` draws on.

use warpbook_model::hardware::gpu::REGISTERS_PER_SM;
use warpbook_model::hardware::memory::LANES;

use super::{Barrier, BarrierId, Change};
use crate::ir::{FaultKind, Op, Synchronise, WARPGROUP_WARPS};
use crate::machine::schedule::Block;
use crate::machine::warp::{Group, Wait, Warp};
use crate::machine::{Machine, Step, Stop, first_lane, lanes, lanes_where};

const NAMED_BARRIERS: u32 = 16;
const WARP: u32 = LANES as u32;

impl Barrier {
    /// Counts some threads, and ends the phase if they are the last.
    fn count_threads(&mut self, threads: u32) {
        self.state.pending = self.state.pending.saturating_sub(threads);
        if self.state.pending == 0 {
            (self.state.phase, self.state.pending) = (self.state.phase + 1, self.state.arrivals);
        }
    }
}

impl Machine<'_> {
    fn barrier_fault(&self, warp: &Warp, at: usize, mask: u32, what: &str) -> Stop {
        self.scene.sync_finding(FaultKind::Barrier, self.site(warp, at, mask), what).into()
    }

    /// A warp counts as 32 threads, however many of them have ended.
    pub(super) fn arrive_at_named(&mut self, warp: &mut Warp, at: usize, waits: bool) -> Step<bool> {
        let (instruction, running) = (&self.scene.kernel.code[at], Group { at, mask: warp.mask });
        let [number, asked] = [1, 2].map(|input| warp.first_value(instruction.inputs[input]) as u32);
        let all = self.scene.warps() * WARP;
        warp.loops.note_outside_influence();
        if number == 0 && waits && (asked == 0 || (asked == all && !self.roles.has_split_barriers)) {
            warp.wait(at, Wait::Barrier);
            return Ok(false);
        }
        let (id, threads) = (BarrierId::Named { block: self.block, number }, if asked == 0 { all } else { asked });
        let mut barrier = self.sync.barriers.get(&id).copied().unwrap_or(Barrier::new(threads, at));
        if barrier.warps == 0 {
            (barrier.state.arrivals, barrier.state.pending) = (threads, threads);
            (barrier.origin, barrier.is_for_all) = (at, asked == 0);
        }
        let other = || self.scene.describe_call(barrier.origin);
        let problem = if number >= NAMED_BARRIERS {
            format!("uses barrier {number}, but a block's barriers are numbered from 0 to 15")
        } else if threads % WARP != 0 {
            format!("gives barrier {number} a count of {threads} threads, which must be a multiple of 32")
        } else if threads != barrier.state.arrivals {
            format!(
                "gives barrier {number} a count of {threads} threads, while others have given it {} on {}: make them \
                 agree, or use two barriers",
                barrier.state.arrivals,
                other()
            )
        } else if barrier.warps >> warp.index & 1 == 1 {
            format!(
                "arrives at barrier {number} again before the phase that began on {} has ended: wait for the other \
                 side, at a second barrier, between two arrivals",
                other()
            )
        } else {
            String::new()
        };
        if !problem.is_empty() {
            return Err(self.barrier_fault(warp, at, warp.mask, &problem));
        }
        let phase = barrier.state.phase;
        barrier.warps |= 1 << warp.index;
        barrier.votes[0] += warp.true_lanes(instruction.inputs[0]).count_ones();
        barrier.count_threads(WARP);
        self.change_barrier((warp.index, running), (id, barrier), phase, Change::Arrive { is_relaxed: false })?;
        if waits { self.sleep(warp, running, Wait::Phase { barrier: id, phases: phase + 1 }) } else { Ok(true) }
    }

    /// Ends the phases of named barriers that wait only for warps that have ended.
    pub(super) fn excuse_ended_warps(&mut self, block: &Block) -> Step {
        let alive = block.warps.iter().fold(0, |alive, warp| alive | u32::from(warp.alive != 0) << warp.index);
        let [first, last] = [0, NAMED_BARRIERS].map(|number| BarrierId::Named { block: block.number, number });
        while let Some((&id, &barrier)) = self
            .sync
            .barriers
            .range(first..last)
            .find(|(_, it)| it.is_for_all && it.warps != 0 && alive & !it.warps == 0)
        {
            self.excuse(id, barrier)?;
        }
        Ok(())
    }

    fn excuse(&mut self, id: BarrierId, mut barrier: Barrier) -> Step {
        let phase = barrier.state.phase;
        barrier.count_threads(u32::MAX);
        self.change_barrier((0, Group { at: barrier.origin, mask: 0 }), (id, barrier), phase, Change::Excuse)
    }

    fn cluster_barrier(&self, at: usize) -> (BarrierId, Barrier) {
        let id = BarrierId::Cluster { first_block: self.sync.first_block };
        let fresh = || Barrier::new(self.scene.cluster_blocks() * self.scene.threads(), at);
        (id, self.sync.barriers.get(&id).copied().unwrap_or_else(fresh))
    }

    pub(super) fn arrive_at_cluster(&mut self, warp: &mut Warp, at: usize, is_relaxed: bool) -> Step {
        if let again @ 1.. = warp.sync.arrived & warp.mask {
            let what = "arrives at the cluster's barrier twice: put a `barrier.cluster.wait` between two arrivals";
            return Err(self.barrier_fault(warp, at, again, what));
        }
        let (id, mut barrier) = self.cluster_barrier(at);
        let phase = barrier.state.phase;
        if barrier.state.pending == barrier.state.arrivals {
            barrier.origin = at;
        }
        warp.sync.arrived |= warp.mask;
        lanes(warp.mask).for_each(|lane| warp.sync.arrived_in[lane] = phase);
        warp.loops.note_outside_influence();
        barrier.count_threads(warp.mask.count_ones());
        let running = Group { at, mask: warp.mask };
        self.change_barrier((warp.index, running), (id, barrier), phase, Change::Arrive { is_relaxed })
    }

    pub(super) fn wait_for_cluster(&mut self, warp: &mut Warp, at: usize) -> Step<bool> {
        if let absent @ 1.. = warp.mask & !warp.sync.arrived {
            let what = "waits at the cluster's barrier without having arrived, and so waits for itself: put a \
                        `barrier.cluster.arrive` first";
            return Err(self.scene.sync_finding(FaultKind::Deadlock, self.site(warp, at, absent), what).into());
        }
        let (barrier, phases) = (self.cluster_barrier(at).0, warp.sync.arrived_in[first_lane(warp.mask)] + 1);
        self.sleep(warp, Group { at, mask: warp.mask }, Wait::Phase { barrier, phases })
    }

    /// Ends the phase of the cluster's barrier if it waits only for threads that have ended. Says whether it did.
    pub(in crate::machine) fn excuse_ended_threads(&mut self, blocks: &[Block]) -> Step<bool> {
        let (id, barrier) = self.cluster_barrier(0);
        let has_arrived = |warp: &Warp| {
            let arrived = lanes_where(warp.sync.arrived, |lane| warp.sync.arrived_in[lane] == barrier.state.phase);
            warp.alive & !arrived == 0
        };
        let is_due =
            barrier.state.pending < barrier.state.arrivals && blocks.iter().flat_map(|it| &it.warps).all(has_arrived);
        if is_due {
            self.excuse(id, barrier)?;
        }
        Ok(is_due)
    }

    pub(super) fn set_registers(&mut self, warp: &mut Warp, at: usize, count: u16, is_increase: bool) -> Step<bool> {
        if let Some((held, _)) = warp.sync.registers.filter(|&(held, _)| held != count && (count > held) != is_increase)
        {
            let (wrong, right) = if is_increase { ("raises", "dec") } else { ("lowers", "inc") };
            let what = format!("{wrong} its registers from {held} to {count}: use `setmaxnreg.{right}`");
            return Err(self.barrier_fault(warp, at, warp.mask, &what));
        }
        if is_increase {
            return self.sleep(warp, Group { at, mask: warp.mask }, Wait::Registers { count });
        }
        warp.sync.registers = Some((count, at));
        self.sync.changes += 1;
        Ok(true)
    }

    /// The most registers that each thread can have started with. The compiler may have given fewer, so a kernel that
    /// runs short here does on any GPU.
    pub(in crate::machine) fn first_registers(&self) -> u32 {
        let threads = (self.scene.kernel.most_threads.unwrap_or(0).min(1024) as u32).max(self.scene.warps() * WARP);
        (REGISTERS_PER_SM / threads / 8 * 8).min(256)
    }

    /// The registers for each thread that a warp could have, while the other warps keep theirs.
    pub(in crate::machine) fn registers_within_reach(&self, block: &Block, warp: &Warp) -> u32 {
        let first = self.first_registers();
        let held = |warp: &Warp| warp.sync.registers.map_or(first, |(count, _)| count.into());
        let others = block.warps.iter().filter(|other| other.index != warp.index && other.alive != 0);
        (first * self.scene.warps()).saturating_sub(others.map(held).sum())
    }

    /// All the warps of a warpgroup must execute the same `setmaxnreg`. The block has ended.
    pub(in crate::machine) fn check_register_counts(&mut self, block: &Block) {
        for warps in block.warps.chunks(WARPGROUP_WARPS as usize) {
            let Some((warp, (count, at))) = warps.iter().find_map(|warp| Some((warp, warp.sync.registers?))) else {
                continue;
            };
            let Some(other) = warps.iter().find(|other| other.sync.registers.map(|it| it.0) != Some(count)) else {
                continue;
            };
            let what = format!(
                "sets its registers to {count}, but warp {} of the same warpgroup does not: all four warps must \
                 execute the same `setmaxnreg`",
                other.index
            );
            let finding = self.scene.sync_finding(FaultKind::Barrier, block.site(warp, at, 1), &what);
            if self.findings.is_new(FaultKind::Barrier, finding.line) {
                self.findings.0.push(finding);
            }
        }
    }

    /// Whether an instruction is PTX's barrier for the whole block, which warps may reach at different places.
    pub(in crate::machine) fn is_numbered_barrier(&self, at: usize) -> bool {
        matches!(self.scene.kernel.code[at].op, Op::Sync(Synchronise::Named { .. }))
    }
}
