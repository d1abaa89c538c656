//! A warp's state: where each of its lanes has got to, and what those that cannot go on wait for.

use warpbook_model::hardware::memory::LANES;

use super::local::LocalMemory;
use super::matrices::Accumulators;
use super::registers::Registers;
use super::sync::{BarrierId, WarpSync};
use super::unset::Unset;
use super::waiting::LoopWatch;
use super::{Lanes, first_lane, lanes, spread};
use crate::ir::{Body, Register};

/// Lanes that stand at the same instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Group {
    pub at: usize,
    pub mask: u32,
}

/// What a group that cannot go on waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// The other lanes of a shuffle, a vote or a warp barrier.
    Lanes,
    /// The rest of its block.
    Barrier,
    /// The rest of the launch.
    GridBarrier,
    /// Nothing for certain, but it is in a loop that may wait for others, so it lets them run first.
    Turn(Pause),
    /// A change to memory, until which its loop would only repeat itself.
    Memory(Pause),
    /// The rest of its warp, at an aligned instruction.
    Warp,
    /// So many phases of an mbarrier, a named barrier or the cluster's barrier to be complete.
    Phase { barrier: BarrierId, phases: u32 },
    /// The other warps of its warpgroup to commit so many groups of `wgmma`.
    Warpgroup { groups: u32 },
    /// Other warps to give up registers, so that it can have this many.
    Registers { count: u16 },
}

/// A group that stopped between two turns of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pause {
    /// The instruction with which it goes on.
    pub top: usize,
    /// The changes that memory had seen by then.
    pub changes: u64,
    /// The pointer through which the warp last polled memory, or 0.
    pub polled: u64,
}

#[derive(Clone, Copy)]
pub struct Waiter {
    pub group: Group,
    pub wait: Wait,
}

impl Waiter {
    pub fn pause(&self) -> Option<Pause> {
        if let Wait::Turn(pause) | Wait::Memory(pause) = self.wait { Some(pause) } else { None }
    }

    /// Whether it is at a test of an mbarrier, which may also fail.
    pub fn is_testing(&self) -> bool {
        matches!(self.wait, Wait::Phase { barrier: BarrierId::Memory { .. }, .. })
    }

    /// Whether what it waits for may come from only some of the block's threads, or from another block.
    pub fn is_asleep(&self) -> bool {
        matches!(self.wait, Wait::Phase { .. } | Wait::Warpgroup { .. } | Wait::Registers { .. })
    }
}

pub struct Warp {
    /// Its number in the block.
    pub index: u32,
    pub registers: Registers,
    pub local: LocalMemory,
    pub unset: Unset,
    /// What the checks of `wgmma` know of its registers, once it has met one.
    pub accumulators: Option<Box<Accumulators>>,
    /// The lanes that have not ended.
    pub alive: u32,
    /// The lanes that ran off the kernel's end, with no `return`.
    pub fell_off: u32,
    /// The lanes that have returned from a function past a barrier, since the last that they met.
    pub excused: u32,
    /// The groups that can run, with the earliest last.
    ready: Vec<Group>,
    pub waiting: Vec<Waiter>,
    /// The groups that could run, but stay where they are so that lanes which wait for an mbarrier can catch up.
    held: Vec<Group>,
    pub sync: WarpSync,
    /// The lanes that are running.
    pub mask: u32,
    spread: Lanes,
    pub loops: LoopWatch,
    /// The cycles that its next look at the clock skips.
    pub clock_stride: u64,
}

impl Warp {
    pub fn new(index: u32, kernel: &Body) -> Self {
        Self {
            index,
            registers: Registers::new(kernel.registers),
            local: LocalMemory::new(kernel.local_bytes),
            unset: Unset::default(),
            accumulators: None,
            alive: 0,
            fell_off: 0,
            excused: 0,
            ready: Vec::new(),
            waiting: Vec::new(),
            held: Vec::new(),
            sync: WarpSync::default(),
            mask: 0,
            spread: [0; LANES],
            loops: LoopWatch::default(),
            clock_stride: 0,
        }
    }

    /// Goes to the start of the kernel, in a block of this many threads.
    pub fn start(&mut self, threads: u32) {
        self.alive = !u32::MAX.unbounded_shl(threads - self.thread(0));
        (self.fell_off, self.excused, self.clock_stride, self.loops) = (0, 0, 0, LoopWatch::default());
        self.unset.clear();
        self.sync = WarpSync::default();
        self.accumulators = None;
        self.park(0, self.alive);
    }

    /// A lane's number in the block.
    pub fn thread(&self, lane: usize) -> u32 {
        self.index * LANES as u32 + lane as u32
    }

    /// Leaves lanes ready at an instruction, together with any that are there already.
    pub fn park(&mut self, at: usize, mask: u32) {
        let place = self.ready.iter().rposition(|group| group.at >= at);
        match place {
            Some(place) if self.ready[place].at == at => self.ready[place].mask |= mask,
            _ => self.ready.insert(place.map_or(0, |place| place + 1), Group { at, mask }),
        }
    }

    /// Leaves the running lanes waiting at an instruction.
    pub fn wait(&mut self, at: usize, wait: Wait) {
        self.waiting.push(Waiter { group: Group { at, mask: self.mask }, wait });
    }

    /// Makes ready those of the groups paused in loops that `is_due` picks.
    pub fn wake(&mut self, is_due: impl Fn(&Waiter, Pause) -> bool) {
        for index in (0..self.waiting.len()).rev() {
            let waiter = self.waiting[index];
            if let Some(pause) = waiter.pause().filter(|&pause| is_due(&waiter, pause)) {
                self.waiting.remove(index);
                self.park(pause.top, waiter.group.mask);
            }
        }
    }

    /// Holds back the lanes that are ready after an instruction, as a GPU does where a branch's two sides meet.
    pub fn hold_later_lanes(&mut self, at: usize) {
        self.held.extend(self.ready.extract_if(.., |group| group.at > at));
    }

    /// Says whether there were any.
    pub fn release_held_lanes(&mut self) -> bool {
        let had_some = !self.held.is_empty();
        while let Some(Group { at, mask }) = self.held.pop() {
            self.park(at, mask);
        }
        had_some
    }

    pub fn lanes_waiting_at(&self, at: usize) -> u32 {
        self.waiting.iter().filter(|waiter| waiter.group.at == at).fold(0, |mask, waiter| mask | waiter.group.mask)
    }

    /// Sets a register to one value in lanes that have been waiting.
    pub fn deliver(&mut self, register: Register, mask: u32, value: u64) {
        if mask == self.alive {
            return self.registers.fill(register, value);
        }
        let values = self.registers.lanes_mut(register);
        lanes(mask).for_each(|lane| values[lane] = value);
    }

    pub fn has_ready_lanes(&self) -> bool {
        !self.ready.is_empty()
    }

    /// Makes the earliest lanes the running ones. Gives their instruction, and that of the next lanes.
    pub fn resume(&mut self) -> Option<(usize, usize)> {
        let Group { at, mask } = self.ready.pop()?;
        if mask != self.mask {
            (self.mask, self.spread) = (mask, spread(mask));
        }
        Some((at, self.ready.last().map_or(usize::MAX, |group| group.at)))
    }

    /// The running lanes, spread out.
    pub fn spread(&self) -> &Lanes {
        &self.spread
    }

    /// Sets a register to the spare one in the running lanes.
    #[inline]
    pub fn commit(&mut self, register: Register) {
        if self.mask == self.alive {
            self.registers.take_spare(register);
        } else {
            self.registers.blend_spare(register, &self.spread);
        }
    }

    /// Sets a register to one value in the running lanes.
    #[inline]
    pub fn commit_uniform(&mut self, register: Register, value: u64) {
        if self.mask == self.alive {
            self.registers.fill(register, value);
        } else {
            *self.registers.with_spare([]).1 = [value; LANES];
            self.registers.blend_spare(register, &self.spread);
        }
    }

    /// The running lanes in which a register is not zero. It holds a truth value.
    #[inline]
    pub fn true_lanes(&self, register: Register) -> u32 {
        if let Some(value) = self.registers.uniform(register) {
            return if value & 1 == 1 { self.mask } else { 0 };
        }
        let values = &self.registers[register];
        (0..LANES).fold(0, |mask, lane| mask | (values[lane] as u32 & 1) << lane) & self.mask
    }

    /// What a register holds in the first of the running lanes.
    pub fn first_value(&self, register: Register) -> u64 {
        self.registers[register][first_lane(self.mask)]
    }
}
