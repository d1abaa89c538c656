//! Says whether one access happens before another.
//!
//! Every access gets a stamp from one clock. A barrier orders every stamp of its threads that is older than it, so no
//! record ever has to be cleared. What fences order beyond that is left to [`Signals`].

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::LANES;

use super::operations::{Operations, UNFINISHED};
use super::signals::{BlockSignals, Position, Signals};
use crate::machine::faults::Site;
use crate::machine::lanes;

const THREAD_BITS: u32 = 10;
const INSTRUCTION_BITS: u32 = 18;
pub const TICK: u64 = 1 << (THREAD_BITS + INSTRUCTION_BITS);
const _: () = assert!(crate::limits::INSTRUCTIONS < 1 << INSTRUCTION_BITS && crate::limits::LAUNCH_THREADS < TICK);

/// The time of an access, its instruction and its thread, from the upper bits down. Zero stands for no access.
pub type Stamp = u64;

pub fn instruction_of(stamp: Stamp) -> usize {
    ((stamp % TICK) >> THREAD_BITS) as usize
}

pub fn thread_of(stamp: Stamp) -> u32 {
    (stamp % (1 << THREAD_BITS)) as u32
}

/// The lower part of the stamp of a warp's lane 0.
pub fn stamp_of(at: usize, warp: u32) -> Stamp {
    (at as u64) << THREAD_BITS | u64::from(warp * LANES as u32)
}

/// When the lanes of a warp passed warp barriers together.
#[derive(Clone, Default)]
struct WarpMeetings {
    /// When they last all met.
    all: Stamp,
    /// For each lane, the time before which it follows each other lane. Empty until only some of them meet.
    pairs: Vec<[Stamp; LANES]>,
}

#[derive(Default)]
pub struct BlockOrder {
    pub number: u32,
    /// When it started. This is also a stamp that all its accesses follow.
    pub start: Stamp,
    /// When it last passed a barrier, or else just after its start.
    pub barrier: Stamp,
    warps: Vec<WarpMeetings>,
    pub signals: BlockSignals,
}

pub struct Order {
    now: u64,
    /// When each block's turn began, with the block's number in the lower bits.
    turns: Vec<u64>,
    /// When the present turn began.
    turn: Stamp,
    /// When the whole grid last passed a barrier, or else 1.
    pub grid_barrier: Stamp,
    /// When the running cluster started, if it has several blocks.
    pub cluster_start: Option<Stamp>,
    pub operations: Operations,
    pub block: BlockOrder,
    paused: BTreeMap<u32, BlockOrder>,
    pub signals: Signals,
}

impl Order {
    pub fn new() -> Self {
        let (block, signals) = (BlockOrder::default(), Signals::default());
        let (turns, paused, operations) = (Vec::new(), BTreeMap::new(), Operations::default());
        Self { now: 0, turns, turn: 0, grid_barrier: 1, cluster_start: None, operations, block, paused, signals }
    }

    /// A stamp that is newer than every access so far, and older than any to come.
    pub fn boundary(&mut self) -> Stamp {
        self.now += TICK;
        self.now
    }

    fn begin_turn(&mut self, block: u32) {
        self.turn = self.boundary();
        self.turns.push(self.turn | u64::from(block));
    }

    pub fn start_block(&mut self, number: u32, warps: u32) {
        self.begin_turn(number);
        (self.block.number, self.block.start, self.block.barrier) = (number, self.turn, self.boundary());
        // The meetings of an earlier block are older than this one's start, so they say nothing.
        self.block.warps.resize(warps as usize, WarpMeetings::default());
        self.block.signals = BlockSignals::default();
    }

    pub fn pause_block(&mut self) {
        self.paused.insert(self.block.number, std::mem::take(&mut self.block));
    }

    pub fn resume_block(&mut self, number: u32) {
        self.begin_turn(number);
        self.block = self.paused.remove(&number).unwrap_or_default();
    }

    pub fn pass_barrier(&mut self) {
        self.block.signals.pass_barrier(&mut self.signals.work);
        self.block.barrier = self.boundary();
    }

    pub fn pass_grid_barrier(&mut self) {
        self.grid_barrier = self.boundary();
    }

    /// Where a warp of the running block stands now.
    pub fn position(&mut self, warp: u32) -> Position {
        let (block, barrier, warp_barrier) =
            (self.block.number, self.block.barrier, self.block.warps[warp as usize].all);
        Position { block, warp, barrier, warp_barrier, time: self.boundary() }
    }

    pub fn meet(&mut self, warp: u32, arrived: u32, teams: &[u32; LANES], alive: u32, has_fences: bool) {
        let position = self.position(warp);
        let (BlockOrder { warps, signals, .. }, work) = (&mut self.block, &mut self.signals.work);
        let meetings = &mut warps[warp as usize];
        if lanes(alive).all(|lane| teams[lane] == alive) {
            meetings.all = position.time;
            return signals.meet(position, alive, false, work);
        }
        meetings.pairs.resize(LANES, [0; LANES]);
        let mut left = arrived;
        while let Some(first) = lanes(left).next() {
            let (team, mut known) = (teams[first] | 1 << first, [0; LANES]);
            for lane in lanes(team) {
                meetings.pairs[lane][lane] = position.time;
                known = std::array::from_fn(|other| meetings.pairs[lane][other].max(known[other]));
            }
            lanes(team).for_each(|lane| meetings.pairs[lane] = known);
            signals.meet(position, team, has_fences, work);
            left &= !team;
        }
    }

    /// The stamp before which no access can race with one to come, in shared memory or in global.
    pub fn horizon(&self, is_shared: bool) -> Stamp {
        match (is_shared, self.cluster_start) {
            (true, None) => self.block.barrier,
            (true, Some(start)) => self.grid_barrier.max(start + 1),
            (false, _) => self.grid_barrier,
        }
    }

    /// Who made an access, and where.
    pub fn site(&self, stamp: Stamp) -> Site {
        if stamp >= UNFINISHED {
            return Site {
                at: instruction_of(stamp),
                block: self.operations.get(stamp).block,
                thread: thread_of(stamp),
            };
        }
        let turn =
            if stamp >= self.turn { self.turns.len() } else { self.turns.partition_point(|&start| start <= stamp) };
        Site {
            at: instruction_of(stamp),
            block: (self.turns[turn.saturating_sub(1)] % TICK) as u32,
            thread: thread_of(stamp),
        }
    }

    /// Starts one warp's access, to the shared memory of the block of a rank or else to global memory. A strong one is
    /// an atomic or a volatile one, a use of a barrier, or an asynchronous one.
    #[inline]
    pub fn tick(&mut self, at: usize, warp: u32, owner: Option<u32>, is_strong: bool) -> Moment<'_> {
        self.boundary();
        self.moment(at, warp, owner, is_strong)
    }

    /// The access that was started last.
    #[inline]
    pub fn moment(&self, at: usize, warp: u32, owner: Option<u32>, is_strong: bool) -> Moment<'_> {
        let (first, is_shared) = (self.now | stamp_of(at, warp), owner.is_some());
        let (since, own_since) = match (is_shared, self.cluster_start) {
            (true, None) => (self.block.start, self.block.start),
            (true, Some(start)) => (start, self.turn),
            (false, _) => (self.turn, self.turn),
        };
        let (horizon, barrier) = (self.horizon(is_shared), self.block.barrier);
        Moment { first, horizon, since, own_since, barrier, is_shared, owner, is_strong, order: self }
    }
}

/// One warp's access in time.
pub struct Moment<'a> {
    /// The stamp of lane 0.
    first: Stamp,
    /// See [`Order::horizon`].
    pub horizon: Stamp,
    /// For shared memory, the time before which a write was another block's, to the memory that it had.
    pub since: Stamp,
    /// The time since which every access to this memory has been the running block's.
    pub own_since: Stamp,
    pub barrier: Stamp,
    pub is_shared: bool,
    /// The rank of the block whose shared memory it is.
    pub owner: Option<u32>,
    pub is_strong: bool,
    pub order: &'a Order,
}

impl Moment<'_> {
    #[inline]
    pub fn stamp(&self, lane: usize) -> Stamp {
        self.first | lane as u64
    }

    /// The lane of this very access that made a stamp.
    pub fn own_lane(&self, stamp: Stamp) -> Option<usize> {
        (self.first..UNFINISHED).contains(&stamp).then_some(stamp as usize % LANES)
    }

    /// Whether an earlier access is sure to come before a lane's.
    #[inline]
    pub fn follows(&self, earlier: Stamp, lane: usize) -> bool {
        let is_own =
            || earlier < self.barrier || (earlier ^ self.stamp(lane)) & (UNFINISHED | ((1 << THREAD_BITS) - 1)) == 0;
        earlier < self.horizon || (earlier >= self.own_since && is_own()) || self.follows_another(earlier, lane)
    }

    #[inline(never)]
    fn follows_another(&self, earlier: Stamp, lane: usize) -> bool {
        if earlier >= UNFINISHED {
            return self.follows_operation(earlier, lane);
        }
        let (site, thread, block) = (self.order.site(earlier), thread_of(self.stamp(lane)), &self.order.block);
        if site.block == block.number {
            let meetings = &block.warps[thread as usize / LANES];
            let met = meetings.all.max(meetings.pairs.get(lane).map_or(0, |pairs| pairs[site.thread as usize % LANES]));
            let is_same_warp = (site.thread ^ thread) < LANES as u32;
            if earlier < self.barrier || site.thread == thread || (is_same_warp && earlier < met) {
                return true;
            }
        }
        block.signals.knows(thread, self.is_strong, site, earlier)
    }

    /// Whether a lane would follow an earlier access if only it had passed a fence since it was signalled.
    pub fn lacks_only_a_fence(&self, earlier: Stamp, lane: usize) -> bool {
        earlier < UNFINISHED
            && self.order.block.signals.knows(thread_of(self.stamp(lane)), true, self.order.site(earlier), earlier)
    }
}
