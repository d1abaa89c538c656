//! Hopper's synchronisation, and the operations that end some time after they start.
//!
//! An asynchronous operation moves its data at once, and is complete at once as far as any barrier can tell. That is
//! one of the orders that the hardware allows. Whether the kernel is right in all of them is for the race check to
//! say, from the [events](SyncEvent) that tell who waited for what.
//!
//! | File | Holds |
//! | --- | --- |
//! | `operations` | What a copy or a `wgmma` calls, and commit groups |
//! | `mbarriers` | mbarriers, by the model's rules |
//! | `barriers` | Named barriers, the cluster's barrier, and `setmaxnreg` |
//! | `sleep` | Lanes that wait for any of these, and when they go on |
//! | `events`, `wording` | What observers are told, and what faults call things |

mod barriers;
mod events;
mod mbarriers;
mod operations;
mod sleep;
mod wording;

use std::collections::BTreeMap;

use warpbook_model::hardware::mbarrier;
use warpbook_model::hardware::memory::LANES;

use super::observers::Event;
use super::warp::{Group, Wait, Warp};
use super::{Machine, Step};
use crate::ir::Synchronise;
pub use events::{BarrierId, Change, Deed, SyncEvent, Transfer};
pub use operations::{Operation, Stretch, Work};
pub use sleep::late_warp;

/// A barrier of any sort that is in use.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// A named barrier and the cluster's count threads as arrivals, and no bytes.
    pub state: mbarrier::Barrier,
    /// The instruction that initialised it or, for the other sorts, that began its present phase.
    pub origin: usize,
    /// Whether a copy has added bytes to the present phase.
    has_copies: bool,
    /// The warps that have arrived in the present phase of a named barrier.
    warps: u32,
    /// Whether that phase waits for all the threads that have not ended.
    is_for_all: bool,
    /// The true votes of the present phase, and of the last.
    votes: [u32; 2],
}

impl Barrier {
    fn new(arrivals: u32, origin: usize) -> Self {
        let state = mbarrier::Barrier::new(arrivals);
        Self { state, origin, has_copies: false, warps: 0, is_for_all: false, votes: [0; 2] }
    }
}

/// What the blocks of one cluster share.
#[derive(Default)]
pub struct ClusterSync {
    pub first_block: u32,
    pub barriers: BTreeMap<BarrierId, Barrier>,
    /// Grows whenever one of those changes.
    changes: u64,
    stall: sleep::Stall,
}

impl ClusterSync {
    pub fn new(first_block: u32) -> Self {
        Self { first_block, ..Self::default() }
    }
}

/// What one warp keeps.
#[derive(Default)]
pub struct WarpSync {
    /// By [`Queue`](crate::ir::Queue).
    queues: [operations::Groups; 3],
    /// The lanes that have arrived at the cluster's barrier and not yet waited, and the phase in which each did.
    arrived: u32,
    arrived_in: [u32; LANES],
    /// The registers that `setmaxnreg` last asked for, and where.
    pub registers: Option<(u16, usize)>,
}

impl Machine<'_> {
    /// Does an instruction, and says whether its lanes simply go on. If not, they have been left waiting or ready.
    pub(super) fn synchronise(&mut self, warp: &mut Warp, at: usize, what: Synchronise) -> Step<bool> {
        let running = Group { at, mask: warp.mask };
        match what {
            Synchronise::Converge if warp.mask == warp.alive => {
                warp.loops.note_exchange(warp.mask);
                self.tell(warp.index, running, Deed::Converged)?;
            }
            Synchronise::Converge => return self.sleep(warp, running, Wait::Warp),
            Synchronise::Commit(queue) => self.commit_group(warp, at, queue)?,
            Synchronise::AwaitGroups { queue, pending, reads_only } => {
                return self.await_groups(warp, at, queue, pending.into(), reads_only);
            }
            Synchronise::Mbarrier(what) => return self.use_mbarrier(warp, at, what),
            Synchronise::Named { waits } => return self.arrive_at_named(warp, at, waits),
            Synchronise::ClusterArrive { is_relaxed } => self.arrive_at_cluster(warp, at, is_relaxed)?,
            Synchronise::ClusterWait => return self.wait_for_cluster(warp, at),
            Synchronise::ProxyFence => self.tell(warp.index, running, Deed::ProxyFenced)?,
            Synchronise::SetRegisters { count, is_increase } => {
                return self.set_registers(warp, at, count, is_increase);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn tell(&mut self, warp: u32, Group { at, mask }: Group, deed: Deed) -> Step {
        self.emit(Event::Sync(&SyncEvent { at, warp, mask, deed }))
    }

    /// Gives a barrier its new state, and tells the observers. `phase` is the one in which the change was made.
    fn change_barrier(
        &mut self,
        (warp, group): (u32, Group),
        (barrier, mut new): (BarrierId, Barrier),
        phase: u32,
        change: Change,
    ) -> Step {
        if new.state.phase != phase {
            (new.has_copies, new.warps, new.votes) = (false, 0, [0, new.votes[0]]);
        }
        self.sync.changes += 1;
        self.sync.barriers.insert(barrier, new);
        self.tell(warp, group, Deed::Changed { barrier, change, phase, state: new.state })
    }
}
