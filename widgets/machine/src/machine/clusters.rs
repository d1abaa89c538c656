//! Chooses the cluster that runs, and the block within it. A block that is in no cluster counts as a cluster of one.

use std::collections::VecDeque;

use super::job::coordinates;
use super::memory::SharedMemory;
use super::observers::Event;
use super::schedule::{Block, Stage};
use super::sync::ClusterSync;
use super::warp::{Wait, Waiter, Warp};
use super::{Machine, Step};
use crate::ir::{Preset, Register, Special};

/// The steps that taking up a paused block counts as, so that the limit on steps bounds the time of those that wait.
const STEPS_TO_RESUME: u64 = 32;

/// A cluster that waits for another.
struct Paused {
    /// By rank.
    blocks: Vec<Block>,
    shared: SharedMemory,
    sync: ClusterSync,
}

impl Machine<'_> {
    pub(super) fn run_grid(&mut self) -> Step {
        let size = self.scene.cluster_blocks();
        let room = (self.scene.resident_blocks().min(self.scene.affordable_blocks()) / size).max(1) as usize;
        let (mut unstarted, mut paused, mut spare) = (0..self.scene.blocks() / size, VecDeque::new(), None);
        let presets = (0..).zip(&self.scene.kernel.presets);
        let block_indices: Vec<_> = presets
            .filter_map(|(register, preset)| match *preset {
                Preset::Special(Special::BlockIndex(axis)) => Some((register, axis)),
                _ => None,
            })
            .collect();
        loop {
            let mut blocks = if paused.len() < room
                && let Some(number) = unstarted.next()
            {
                self.start_cluster(number, spare.take(), &block_indices)?
            } else if let Some(blocks) = self.resume_cluster(&mut paused)? {
                blocks
            } else if paused.is_empty() {
                return Ok(());
            } else {
                self.pass_grid_barrier(&mut paused, unstarted.len())?;
                continue;
            };
            if self.run_cluster(&mut blocks)? {
                self.emit(Event::ClusterEnded)?;
                spare = Some(blocks);
            } else {
                self.emit(Event::ClusterPaused)?;
                paused.push_back(Paused {
                    blocks,
                    shared: self.memory.take_shared(),
                    sync: std::mem::take(&mut self.sync),
                });
            }
        }
    }

    /// `spare` are the blocks of a cluster that has ended, and `indices` the registers that hold a block's index.
    fn start_cluster(
        &mut self,
        number: u32,
        spare: Option<Vec<Block>>,
        indices: &[(Register, usize)],
    ) -> Step<Vec<Block>> {
        let mut blocks = spare.unwrap_or_else(|| (0..self.scene.cluster_blocks()).map(|_| self.new_block()).collect());
        let first_block = self.scene.first_block(number);
        for (rank, block) in (0..).zip(&mut blocks) {
            (block.number, block.stage, block.steps) =
                (self.scene.block_at_rank(first_block, rank), Stage::Unstarted, 0);
            let place = coordinates(block.number, self.scene.job.grid);
            for warp in &mut block.warps {
                warp.start(self.scene.threads());
                indices.iter().for_each(|&(register, axis)| warp.registers.fill(register, place[axis].into()));
            }
        }
        self.sync = ClusterSync::new(first_block);
        self.memory.put_shared(SharedMemory::default());
        self.emit(Event::ClusterStarted(first_block))?;
        Ok(blocks)
    }

    /// The paused cluster that has waited longest, among those that can move.
    fn resume_cluster(&mut self, paused: &mut VecDeque<Paused>) -> Step<Option<Vec<Block>>> {
        let changes = self.memory.changes;
        let wake = |cluster: &mut Paused| cluster.blocks.iter_mut().fold(false, |any, it| it.wake(changes, true) | any);
        let place = paused.iter_mut().position(wake);
        paused.rotate_left(place.unwrap_or(0));
        let Some(Paused { blocks, shared, sync }) = place.and_then(|_| paused.pop_front()) else { return Ok(None) };
        self.sync = sync;
        self.memory.put_shared(shared);
        self.emit(Event::ClusterResumed(self.sync.first_block))?;
        Ok(Some(blocks))
    }

    /// Runs a cluster's blocks in turn for as long as any can move. Says whether all have ended.
    fn run_cluster(&mut self, blocks: &mut [Block]) -> Step<bool> {
        let mut times_out = false;
        loop {
            let mut has_moved = false;
            for (rank, block) in (0..).zip(blocks.iter_mut()) {
                let can_move = |(warp, waiter): (&Warp, &Waiter)| {
                    self.is_due(block, warp, waiter) || (times_out && waiter.is_testing())
                };
                if block.warps.iter().any(Warp::has_ready_lanes) || block.waiters().any(can_move) {
                    self.run_block(block, rank, times_out)?;
                    has_moved = true;
                }
            }
            if blocks.iter().all(|block| block.stage == Stage::Ended) {
                return Ok(true);
            }
            times_out = false;
            if !self.roles.has_sync {
                return Ok(false);
            }
            let warps = blocks.iter_mut().flat_map(|block| &mut block.warps);
            if has_moved
                || warps.fold(false, |any, it| it.release_held_lanes() | any)
                || self.excuse_ended_threads(blocks)?
            {
                continue;
            }
            times_out = self.may_time_out(blocks);
            if !times_out {
                let waiters = || blocks.iter().flat_map(Block::waiters).map(|(_, waiter)| waiter);
                let needs_others = waiters().any(|waiter| waiter.pause().is_some() || waiter.wait == Wait::GridBarrier);
                return if needs_others { Ok(false) } else { Err(self.cluster_deadlock(blocks)) };
            }
        }
    }

    /// Gives a block a turn. If it `times_out`, its tests of mbarriers fail first.
    fn run_block(&mut self, block: &mut Block, rank: u32, times_out: bool) -> Step {
        self.block = block.number;
        if rank != self.memory.rank {
            self.memory.switch_to(rank);
        }
        if std::mem::replace(&mut block.stage, Stage::Started) == Stage::Unstarted {
            self.emit(Event::BlockStarted(block.number))?;
        } else {
            self.steps += STEPS_TO_RESUME;
            self.emit(Event::BlockResumed(block.number))?;
        }
        if times_out {
            self.time_out(block)?;
        }
        if !self.take_turn(block)? {
            return self.emit(Event::BlockPaused);
        }
        if self.roles.has_sync {
            self.check_register_counts(block);
        }
        block.stage = Stage::Ended;
        self.pace.finished_blocks += 1;
        self.emit(Event::BlockEnded)
    }

    /// No paused block can move. That is right only if every block of the launch waits at a barrier across the grid.
    fn pass_grid_barrier(&mut self, paused: &mut VecDeque<Paused>, unstarted: usize) -> Step {
        let blocks = paused.iter().flat_map(|cluster| &cluster.blocks);
        let blocks: Vec<_> = blocks.filter(|block| block.stage != Stage::Ended).collect();
        let has_arrived = |block: &&Block| block.waiters().all(|(_, waiter)| waiter.wait == Wait::GridBarrier);
        if blocks.len() < self.scene.blocks() as usize || !blocks.iter().all(has_arrived) {
            return Err(self.deadlock(&blocks, unstarted));
        }
        paused.iter_mut().flat_map(|cluster| &mut cluster.blocks).for_each(Block::release);
        self.emit(Event::GridBarrierPassed)
    }
}
