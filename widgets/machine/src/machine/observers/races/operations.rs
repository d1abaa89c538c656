//! Asynchronous operations, and what proves each to be complete.
//!
//! No barrier orders such an operation by itself, so its accesses get stamps that are later than any time, and that
//! hold its number in place of one. A thread follows them if it follows a wait that found the operation complete, or
//! knows that the phase or the group with which it completes has done so.

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::LANES;

use super::order::{Moment, Stamp, TICK, stamp_of, thread_of};
use crate::device::Touch;
use crate::machine::sync::{BarrierId, Operation};

/// The bit that marks the stamps of operations, and the one that marks those of their reads.
pub const UNFINISHED: Stamp = 1 << 62;
const READ: Stamp = 1 << 61;

pub fn operation_stamp(operation: Operation, touch: Touch, lane: usize) -> Stamp {
    let read = if touch == Touch::Read { READ } else { 0 };
    UNFINISHED | read | (operation.number * TICK) | stamp_of(operation.at, operation.warp) | lane as u64
}

pub fn is_read(stamp: Stamp) -> bool {
    stamp & READ != 0
}

pub struct Record {
    pub operation: Operation,
    pub block: u32,
    pub proofs: Vec<Proof>,
    /// Whether global memory's records may mention it, so that it must outlive its cluster.
    is_kept: bool,
}

/// One way to know that an operation is complete in some lanes.
#[derive(Clone, Copy)]
pub struct Proof {
    pub mask: u32,
    pub covers: Covers,
    pub sign: Sign,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Covers {
    All,
    Reads,
    /// Its reads, and its writes to the block of this rank. A multicast completes in each block apart.
    Block(u32),
}

#[derive(Clone, Copy)]
pub enum Sign {
    /// Each lane's own wait. This is the stamp that lane 0 would have.
    OwnWait(Stamp),
    /// The first wait that saw its phase end.
    Wait(Stamp),
    /// So many phases of an mbarrier, or groups of a warpgroup, are complete.
    Count { key: u64, count: u32, barrier: Option<BarrierId> },
}

impl Proof {
    /// The stamp of its wait, if it is one, for an access of its operation.
    pub fn wait(&self, access: Stamp) -> Option<Stamp> {
        match self.sign {
            Sign::OwnWait(first) => Some(first | (access % LANES as u64)),
            Sign::Wait(stamp) => Some(stamp),
            Sign::Count { .. } => None,
        }
    }
}

impl Record {
    /// The proofs that speak of one of its accesses, to the memory of an owner.
    pub fn proofs_of(&self, access: Stamp, owner: Option<u32>) -> impl Iterator<Item = &Proof> {
        self.proofs.iter().filter(move |proof| {
            let covers = match proof.covers {
                Covers::All => true,
                Covers::Reads => is_read(access),
                Covers::Block(rank) => is_read(access) || owner == Some(rank),
            };
            covers && proof.mask >> (access % LANES as u64) & 1 == 1
        })
    }
}

#[derive(Default)]
pub struct Operations {
    /// Those from the number `first` on, and the earlier ones that are kept.
    recent: Vec<Record>,
    first: u64,
    kept: BTreeMap<u64, Record>,
}

impl Operations {
    pub fn count(&self) -> usize {
        self.recent.len() + self.kept.len()
    }

    pub fn start(&mut self, operation: Operation, block: u32) {
        self.recent.push(Record { operation, block, proofs: Vec::new(), is_kept: false });
    }

    /// The operation that made a stamp.
    #[inline]
    pub fn get(&self, stamp: Stamp) -> &Record {
        let number = stamp % READ / TICK;
        number.checked_sub(self.first).map_or_else(|| &self.kept[&number], |place| &self.recent[place as usize])
    }

    /// Adds a proof to an operation of a cluster that is alive.
    pub fn prove(&mut self, number: u64, proof: Proof) {
        self.recent[(number - self.first) as usize].proofs.push(proof);
    }

    pub fn keep(&mut self, number: u64) {
        self.recent[(number - self.first) as usize].is_kept = true;
    }

    /// No cluster is alive, so forgets all that only shared memory's records mention.
    pub fn forget_shared(&mut self) {
        self.first += self.recent.len() as u64;
        self.kept.extend(self.recent.drain(..).filter(|it| it.is_kept).map(|it| (it.operation.number, it)));
    }
}

impl Moment<'_> {
    /// Whether a lane is sure to come after an operation's access.
    pub fn follows_operation(&self, access: Stamp, lane: usize) -> bool {
        self.order.operations.get(access).proofs_of(access, self.owner).any(|proof| match proof.sign {
            Sign::Count { key, count, .. } => self.knows_count(lane, key, count),
            _ => proof.wait(access).is_some_and(|wait| self.follows(wait, lane)),
        })
    }

    pub fn knows_count(&self, lane: usize, key: u64, count: u32) -> bool {
        self.order.block.signals.knows_count(thread_of(self.stamp(lane)), self.is_strong, key, count)
    }

    /// An ordinary stamp that can stand for an operation's access, once every thread follows a wait for it.
    pub fn settle(&self, access: Stamp) -> Option<Stamp> {
        let mut waits =
            self.order.operations.get(access).proofs_of(access, self.owner).filter_map(|it| it.wait(access));
        waits.find(|&wait| wait < self.horizon).map(|wait| wait - wait % TICK + access % TICK)
    }
}
