//! Hopper's synchronisation: mbarriers, named and cluster barriers, commit groups and proxy fences.

use super::Scalar::{self, Bool, U32, U64};
use super::{Binary, Builder, MatrixOp, Op, Special, Value, address};

/// A thread's list of commit groups. Each sort of asynchronous operation has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    /// Of `cp.async`.
    Copies,
    /// Of bulk and tensor copies to global memory.
    Bulk,
    /// Of `wgmma`.
    Matrix,
}

/// What an [`Op::Sync`] does. The comments list its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Synchronise {
    /// Waits for all the warp's lanes that have not ended, as an aligned instruction needs. It is a warp barrier.
    Converge,
    Commit(Queue),
    /// Waits for all but the newest `pending` groups, or only until their operations have read their sources.
    AwaitGroups {
        queue: Queue,
        pending: u8,
        reads_only: bool,
    },
    /// The mbarrier's pointer, and what the operation lists.
    Mbarrier(Mbarrier),
    /// A truth value, the barrier's number, and its threads or 0 for all; gives the number in which the value holds.
    Named {
        waits: bool,
    },
    ClusterArrive {
        is_relaxed: bool,
    },
    ClusterWait,
    /// Lets the async proxy see the ordinary writes that come before it.
    ProxyFence,
    SetRegisters {
        count: u16,
        is_increase: bool,
    },
}

/// What is done to an mbarrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mbarrier {
    /// The arrivals of each phase.
    Init,
    Invalidate,
    /// A count of arrivals, and bytes to expect first. It gives a token: the phase in the upper half, and in the lower
    /// the arrivals that were pending. One that `drops` takes no part in later phases.
    Arrive {
        drops: bool,
        may_complete: bool,
        is_relaxed: bool,
    },
    /// The phase also waits for the thread's `cp.async` copies. If it `is_counted`, their end is one of its arrivals.
    ArriveAfterCopies {
        is_counted: bool,
    },
    /// Bytes.
    Expect,
    /// Bytes.
    Land,
    /// A parity; gives whether the latest phase of that parity has ended.
    Test {
        is_relaxed: bool,
    },
}

/// A shared address in another block of the cluster holds that block's rank, plus one, from this bit up.
const RANK_SHIFT: u32 = 24;
const RANK_BITS: u64 = 0xff << RANK_SHIFT;

/// The rank of the block that a pointer to shared memory names, unless it simply means the running one.
pub fn rank_of(pointer: u64) -> Option<u32> {
    u8::try_from(address(pointer) >> RANK_SHIFT).ok().and_then(|field| u32::from(field).checked_sub(1))
}

/// The same shared address in the block of a rank, or in the running one.
pub fn with_rank(pointer: u64, rank: Option<u32>) -> u64 {
    pointer & !RANK_BITS | rank.map_or(0, |rank| u64::from(rank + 1) << RANK_SHIFT)
}

impl Op {
    /// Whether it starts an operation that ends later.
    pub fn is_asynchronous(self) -> bool {
        matches!(self, Self::AsyncCopy(_) | Self::BulkCopy(_) | Self::Matrix(MatrixOp::GroupMultiply(_)))
    }

    /// Whether it reads memory for the whole warp, so that each lane comes after all of the read.
    pub fn reads_for_the_warp(self) -> bool {
        matches!(self, Self::Matrix(MatrixOp::Load { .. }))
    }
}

impl Builder<'_> {
    /// Writes an operation that gives no result.
    pub fn synchronise(&mut self, what: Synchronise, inputs: &[Value]) {
        self.emit(Op::Sync(what), 0, inputs);
    }

    /// Comes before an instruction that the whole warp must execute together.
    pub fn converge(&mut self) {
        self.synchronise(Synchronise::Converge, &[]);
    }

    pub fn commit_group(&mut self, queue: Queue) {
        if queue == Queue::Matrix {
            self.converge();
        }
        self.synchronise(Synchronise::Commit(queue), &[]);
    }

    pub fn wait_groups(&mut self, queue: Queue, pending: u32, reads_only: bool) {
        if queue == Queue::Matrix {
            self.converge();
        }
        let pending = u8::try_from(pending).unwrap_or(u8::MAX);
        self.synchronise(Synchronise::AwaitGroups { queue, pending, reads_only }, &[]);
    }

    /// `cp.async.mbarrier.arrive`, which `is_counted` if it has `.noinc`.
    pub fn arrive_after_copies(&mut self, barrier: Value, is_counted: bool) {
        self.mbarrier(Mbarrier::ArriveAfterCopies { is_counted }, &[barrier]);
    }

    /// Gives a `Bool` for a test, and otherwise a `U64` that only an arrival sets.
    pub fn mbarrier(&mut self, what: Mbarrier, inputs: &[Value]) -> Value {
        let ty = if matches!(what, Mbarrier::Test { .. }) { Bool } else { U64 };
        self.produce(Op::Sync(Synchronise::Mbarrier(what)), ty, inputs)
    }

    /// Like [`barrier`](Self::barrier), for one of the block's 16 barriers and so many of its threads (0 for all).
    pub fn named_barrier(&mut self, waits: bool, vote: Value, number: Value, threads: Value) -> Value {
        if !waits || (number.constant(), threads.constant()) != (Some(0), Some(0)) {
            self.converge();
        }
        self.produce(Op::Sync(Synchronise::Named { waits }), Scalar::I32, &[vote, number, threads])
    }

    /// The block's place in its cluster along an axis.
    pub fn index_in_cluster(&mut self, axis: usize) -> Value {
        let (index, size) = (self.special(Special::BlockIndex(axis)), self.special(Special::ClusterSize(axis)));
        self.binary(Binary::Remainder, index, size)
    }

    /// The block's number in its cluster, with x counting fastest.
    pub fn rank_in_cluster(&mut self) -> Value {
        (0..3).rev().fold(Value::from_bits(U32, 0), |rank, axis| {
            let (size, index) = (self.special(Special::ClusterSize(axis)), self.index_in_cluster(axis));
            let rows = self.binary(Binary::Multiply, rank, size);
            self.binary(Binary::Add, rows, index)
        })
    }

    /// The same place in another block of the cluster, for a pointer or a 32-bit shared address.
    pub fn map_to_block(&mut self, address: Value, rank: Value) -> Value {
        let (own, number) = (self.rank_in_cluster(), |bits| Value::from_bits(U32, bits));
        let is_own = self.binary(Binary::Equal, rank, own);
        // A rank that no cluster has must stay one.
        let rank = self.binary(Binary::Min, rank, number(254));
        let field = self.binary(Binary::Add, rank, number(1));
        let field = self.binary(Binary::ShiftLeft, field, number(RANK_SHIFT.into()));
        let field = self.select(is_own, number(0), field);
        let field = self.convert(field, address.ty);
        let plain = self.binary(Binary::And, address, Value::from_bits(address.ty, !RANK_BITS));
        self.binary(Binary::Or, plain, field)
    }

    /// The rank of the block that a pointer or a 32-bit shared address lies in.
    pub fn block_of_address(&mut self, address: Value) -> Value {
        let (address, number) = (self.convert(address, U32), |bits| Value::from_bits(U32, bits));
        let field = self.binary(Binary::ShiftRight, address, number(RANK_SHIFT.into()));
        let (is_own, own) = (self.binary(Binary::Equal, field, number(0)), self.rank_in_cluster());
        let other = self.binary(Binary::Subtract, field, number(1));
        self.select(is_own, own, other)
    }

    /// Fixes the blocks in each of the kernel's clusters.
    pub fn require_cluster(&mut self, size: [u32; 3]) {
        self.draft.body.cluster = Some(size);
    }
}
