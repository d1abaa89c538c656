//! What observers are told of synchronisation and of asynchronous operations.

use warpbook_model::hardware::mbarrier;

use super::{Operation, Stretch};
use crate::device::Touch;
use crate::ir::Queue;
use crate::machine::memory::Region;

/// A barrier that counts its phases from 0. Blocks are given by their numbers in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BarrierId {
    /// An mbarrier, with the pointer by which its own block knows it.
    Memory {
        block: u32,
        pointer: u64,
    },
    Named {
        block: u32,
        number: u32,
    },
    Cluster {
        first_block: u32,
    },
}

/// Something that some lanes of the running block did.
pub struct SyncEvent {
    pub at: usize,
    pub warp: u32,
    pub mask: u32,
    pub deed: Deed,
}

#[derive(Clone, Copy)]
pub enum Deed {
    Started(Operation),
    /// The lanes' part of an operation will be complete when a phase of an mbarrier is.
    Bound {
        operation: u64,
        barrier: BarrierId,
        phase: u32,
    },
    /// The first of the lanes closed its group of this number, counted from 0.
    Committed {
        queue: Queue,
        group: u32,
    },
    /// A wait for groups found the lanes' part of an operation complete.
    Finished {
        operation: u64,
        reads_only: bool,
    },
    /// That wait is over, and the first of the lanes knows so many of its groups to be complete.
    GroupsAwaited {
        queue: Queue,
        groups: u32,
    },
    /// `phase` is the one in which the change was made. It has ended if the state's is later.
    Changed {
        barrier: BarrierId,
        change: Change,
        phase: u32,
        state: mbarrier::Barrier,
    },
    /// A wait succeeded, at once or after sleeping, since so many phases were complete. That is 0 for a wait that a
    /// fresh mbarrier lets through.
    Passed {
        barrier: BarrierId,
        phases: u32,
        is_relaxed: bool,
    },
    /// The lanes cannot go on, in the order that the machine has chosen.
    WaitBegan,
    WaitEnded,
    /// All the warp's lanes have met for an aligned instruction.
    Converged,
    ProxyFenced,
}

/// What is done to a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Init,
    Invalidate,
    /// The lanes arrive, perhaps with bytes to expect.
    Arrive {
        is_relaxed: bool,
    },
    /// The lanes make the phase wait for their `cp.async` copies.
    ArriveAfterCopies,
    Expect,
    /// Bytes land: those of an operation, or of an instruction that only says so.
    Land {
        operation: Option<u64>,
    },
    /// The threads that have not arrived have ended, so the phase ends without them. No lanes do this.
    Excuse,
}

/// The bytes of one array that an asynchronous operation is about to touch.
pub struct Transfer<'a> {
    pub operation: Operation,
    pub region: &'a Region,
    pub place: usize,
    pub touch: Touch,
    pub stretches: &'a [Stretch],
    /// What a write stores, stretch after stretch.
    pub data: &'a [u8],
}
