//! Chooses the block that runs, passes barriers, keeps to the limits on steps, and says why nothing can move.

use std::collections::VecDeque;

use super::faults::{Place, Site, label};
use super::job::{Progress, coordinates};
use super::memory::SharedMemory;
use super::observers::Event;
use super::warp::{Wait, Waiter, Warp};
use super::{Machine, Step, Stop, first_lane, lanes};
use crate::ir::{FaultKind, Op, Preset, Register, Special};

/// The steps between two calls that tell the caller of progress.
const PROGRESS_STEPS: u64 = 1 << 17;
/// The steps after which a block's loops are first suspected of waiting, and are suspected again.
const OVERDUE_STEPS: u64 = 1 << 18;
/// The times that a block's paused lanes may wake one another before other blocks get a turn.
const ROUNDS_IN_A_TURN: u32 = 256;

/// The counts of steps at which the machine must next attend to something.
#[derive(Default)]
pub struct Pace {
    /// The least of the others.
    pub next_look: u64,
    block_limit: u64,
    progress: u64,
    overdue: u64,
    finished_blocks: u32,
}

struct Block {
    number: u32,
    warps: Vec<Warp>,
    /// The steps that it has taken.
    steps: u64,
    /// Its shared memory, while it is paused.
    shared: SharedMemory,
}

impl Block {
    fn waiters(&self) -> impl Iterator<Item = (&Warp, &Waiter)> {
        self.warps.iter().flat_map(|warp| warp.waiting.iter().map(move |waiter| (warp, waiter)))
    }

    fn site(&self, warp: &Warp, at: usize, mask: u32) -> Site {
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
        self.pace.progress = PROGRESS_STEPS;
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
        self.emit(Event::BlockResumed(block.number))?;
        Ok(Some(block))
    }

    /// Runs a block for as long as it can move. Says whether it has ended.
    fn take_turn(&mut self, block: &mut Block) -> Step<bool> {
        let start = self.steps;
        self.block = block.number;
        self.memory.put_shared(std::mem::take(&mut block.shared));
        self.pace.block_limit = start.saturating_add(self.scene.job.max_block_steps.saturating_sub(block.steps));
        self.pace.overdue = start + self.overdue_steps();
        self.plan_next_look();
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
            self.findings.0.push(self.scene.finding(FaultKind::Barrier, site, &what));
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

    /// Says who waits for what. A thread that waits in a loop is named first, since barriers only wait for it.
    fn deadlock(&mut self, paused: &[Block], unstarted: usize) -> Stop {
        let scene = self.scene;
        let waiters =
            || paused.iter().flat_map(|block| block.waiters().map(move |(warp, waiter)| (block, warp, waiter)));
        let first = waiters().min_by_key(|(block, _, waiter)| (waiter.pause().is_none(), block.number));
        let (block, warp, waiter) = first.expect("a paused block has lanes that wait");
        let (at, site) = (waiter.group.at, block.site(warp, waiter.group.at, waiter.group.mask));
        if unstarted > 0 && scene.affordable_blocks() < scene.resident_blocks() {
            let what =
                format!("waits for other blocks, and the lab has room for only {} at once: try fewer", paused.len());
            return self.stop(FaultKind::Limit, site, &what);
        }
        let mut what = match waiter.pause() {
            None => format!(
                "waits for the whole grid, but {} of its {} blocks ended without coming here",
                self.pace.finished_blocks,
                scene.blocks()
            ),
            Some(_) if !self.roles.polls[at] => {
                return self.stop(
                    FaultKind::Limit,
                    site,
                    "is in a loop that never ends: nothing that it tests changes",
                );
            }
            Some(pause) => format!(
                "waits in this loop for {} to change, and no thread can go on to change it",
                self.name_of(pause.polled)
            ),
        };
        let other = waiters().find(|(.., other)| other.group.at != at).map(|(.., other)| *other);
        if let Some(Waiter { group, wait }) = other {
            let there = waiters().filter(|(.., waiter)| waiter.group.at == group.at);
            let threads: u32 = there.map(|(.., waiter)| waiter.group.mask.count_ones()).sum();
            let place = match wait {
                Wait::Lanes => "for other lanes",
                Wait::Barrier | Wait::GridBarrier => "at the barrier",
                Wait::Turn(_) | Wait::Memory(_) => "in the loop",
            };
            let who = if threads == 1 { "1 thread waits".into() } else { format!("{threads} threads wait") };
            what += &format!("; {who} {place} on {}", scene.describe_line(group.at));
        }
        if unstarted > 0 {
            let resident = paused.len();
            what += &format!(
                "; an H100 holds only {resident} of these blocks at once, so the rest cannot start: launch fewer"
            );
        }
        let finding = scene.finding(FaultKind::Deadlock, site, &what);
        match other {
            Some(other) => scene.with_other(finding, other.group.at).into(),
            None => finding.into(),
        }
    }

    /// What a message calls the word at a pointer.
    fn name_of(&mut self, pointer: u64) -> String {
        let Some(region) = self.memory.find(pointer).map(|place| &self.memory.regions[place]) else {
            return "memory".into();
        };
        let width = self.scene.program.arrays.get(region.number).map_or(4, |array| array.element.size.clamp(1, 8));
        self.scene.describe_place(Place { region, pointer, width })
    }

    /// The fault of threads that wait for one another at two places.
    pub(super) fn parted(&self, one: Site, place: &str, other: Site, fix: &str) -> Stop {
        let (thread, line) = (label(other.thread, self.scene.job.block), self.scene.describe_line(other.at));
        let what = format!("waits {place}, while thread {thread} waits at another, on {line}: {fix}");
        self.scene.with_other(self.scene.finding(FaultKind::Barrier, one, &what), other.at).into()
    }

    /// Stops at a limit on steps, and tells the caller of progress now and then.
    #[inline]
    pub(super) fn keep_pace(&mut self, warp: &Warp, at: usize) -> Step {
        if self.steps < self.pace.next_look { Ok(()) } else { self.look_up(self.site(warp, at, warp.mask)) }
    }

    #[cold]
    fn look_up(&mut self, site: Site) -> Step {
        let (job, steps) = (self.scene.job, self.steps);
        if steps > job.max_steps.min(self.pace.block_limit) {
            let (most, whole, fix) = match steps > job.max_steps {
                true => (job.max_steps, "launch", "try a smaller problem"),
                false => (job.max_block_steps, "block", "look for a loop that never ends"),
            };
            let what = format!("is still running at the limit of {most} warp instructions for one {whole}: {fix}");
            return Err(self.stop(FaultKind::Limit, site, &what));
        }
        if steps >= self.pace.progress {
            self.pace.progress = steps + PROGRESS_STEPS;
            let progress = Progress { steps, finished_blocks: self.pace.finished_blocks, blocks: self.scene.blocks() };
            if (self.on_progress)(progress).is_break() {
                return Err(Stop::Asked);
            }
        }
        self.plan_next_look();
        Ok(())
    }

    /// Whether the block has run for long since this last said so.
    pub(super) fn take_overdue(&mut self) -> bool {
        let is_overdue = self.steps >= self.pace.overdue;
        if is_overdue {
            self.pace.overdue = self.steps + self.overdue_steps();
            self.plan_next_look();
        }
        is_overdue
    }

    fn overdue_steps(&self) -> u64 {
        OVERDUE_STEPS.min(self.scene.job.max_block_steps / 16).max(1)
    }

    fn plan_next_look(&mut self) {
        let Pace { block_limit, progress, overdue, .. } = self.pace;
        self.pace.next_look = self.scene.job.max_steps.min(block_limit).min(progress).min(overdue);
    }
}
