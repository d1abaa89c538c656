//! What the race check keeps for each cluster, and the rules of a block's lifetime.
//!
//! A block's shared memory exists from its start until its last thread ends. Another block may touch it only once it
//! knows of the start, and some thread of the owner must know each such touch, and each copy, to be over before it ends.

use std::collections::BTreeMap;

use super::gates::{Gate, Warpgroup};
use super::operations::operation_stamp;
use super::order::Stamp;
use super::shadow::Shadow;
use super::{RaceCheck, SHARED};
use crate::machine::faults::{Findings, Site, label};
use crate::machine::sync::{BarrierId, Transfer, Work};
use crate::machine::{first_lane, lanes};

#[derive(Default)]
pub struct ClusterRecords {
    pub first_block: u32,
    /// When it started, if it has several blocks.
    start: Option<Stamp>,
    pub gates: BTreeMap<BarrierId, Gate>,
    /// By the block, and the number in it.
    pub warpgroups: BTreeMap<(u32, u32), Warpgroup>,
    /// The last warp instruction to arrive anywhere: its stamp, its lanes so far, and the barrier that it last reached.
    pub last_arrival: Option<(Stamp, u32, BarrierId)>,
    /// The ranks of the blocks that have ended.
    ended: u32,
    /// The latest touch of each block's memory by some lanes of another: by the owner's rank, and the visitors' block,
    /// warp and lanes.
    visits: BTreeMap<[u32; 4], Stamp>,
    /// The accesses of operations to shared memory, each with the owner's rank.
    in_flight: Vec<(u32, Stamp)>,
    /// Whether any operation has touched shared memory.
    has_transfers: bool,
}

impl RaceCheck<'_> {
    pub(super) fn start_cluster(&mut self, first_block: u32) {
        let start = (self.scene.cluster_blocks() > 1).then(|| self.order.boundary());
        (self.cluster, self.order.cluster_start) = (ClusterRecords { first_block, start, ..Default::default() }, start);
    }

    pub(super) fn pause_cluster(&mut self) {
        let records = (std::mem::take(&mut self.shadows[SHARED]), std::mem::take(&mut self.cluster));
        self.paused.insert(records.1.first_block, records);
    }

    pub(super) fn resume_cluster(&mut self, first_block: u32) {
        self.drop_shared_records();
        (self.shadows[SHARED], self.cluster) = self.paused.remove(&first_block).unwrap_or_default();
        self.order.cluster_start = self.cluster.start;
    }

    /// The next cluster can reuse records that hold only times, since those are all before its start.
    pub(super) fn end_cluster(&mut self) {
        if self.cluster.has_transfers {
            self.drop_shared_records();
        }
        if self.paused.is_empty() && self.roles.has_sync {
            self.order.operations.forget_shared();
        }
    }

    fn drop_shared_records(&mut self) {
        self.room += std::mem::take(&mut self.shadows[SHARED]).iter().flatten().map(Shadow::links).sum::<usize>();
    }

    pub(super) fn enter_block(&mut self, number: u32) {
        if self.order.cluster_start.is_some() {
            self.rank = self.scene.rank_of_block(number);
        }
    }

    /// Some lanes touch the shared memory of the block of another rank, at the latest tick.
    #[cold]
    pub(super) fn visit(&mut self, rank: u32, (at, warp, mask): (usize, u32, u32), findings: &mut Findings) {
        let stamp = self.order.moment(at, warp, Some(rank), true).stamp(0);
        self.cluster.visits.insert([rank, self.order.block.number, warp, mask], stamp);
        self.require_alive(rank, self.order.site(stamp | first_lane(mask) as u64), findings);
    }

    fn require_alive(&mut self, rank: u32, site: Site, findings: &mut Findings) {
        let owner = Site { at: 0, block: self.scene.block_at_rank(self.cluster.first_block, rank), thread: 0 };
        let has_started = Some(self.order.grid_barrier) > self.cluster.start
            || self.order.block.signals.knows(site.thread, true, owner, 0);
        if self.cluster.ended >> rank & 1 == 1 {
            self.report_late_visit(site, owner.block, findings);
        } else if !has_started {
            self.report_rule(site, None, findings, &|scene| {
                format!(
                    "touches the shared memory of block {}, which may not have started: put a cluster barrier \
                     (`cluster.sync()`) before the first such access",
                    label(owner.block, scene.job.grid)
                )
            });
        }
    }

    fn report_late_visit(&mut self, site: Site, owner: u32, findings: &mut Findings) {
        self.report_rule(site, None, findings, &|scene| {
            format!(
                "touches the shared memory of block {}, which may have ended by then: put a cluster barrier \
                 (`cluster.sync()`) before the kernel's end",
                label(owner, scene.job.grid)
            )
        });
    }

    /// An operation touches the shared memory of the block of a rank.
    pub(super) fn note_in_flight(&mut self, rank: u32, transfer: &Transfer, findings: &mut Findings) {
        let operation = transfer.operation;
        self.cluster.has_transfers = true;
        // Kernels often prefetch past their last tile, and leave those copies unwaited.
        if operation.work == Work::Copy {
            return;
        }
        let stamp = operation_stamp(operation, transfer.touch, first_lane(operation.mask));
        if self.cluster.in_flight.last() != Some(&(rank, stamp)) {
            self.cluster.in_flight.push((rank, stamp));
        }
        if rank != self.rank {
            self.require_alive(rank, self.order.site(stamp), findings);
        }
    }

    pub(super) fn end_block(&mut self, findings: &mut Findings) {
        self.cluster.ended |= 1 << self.rank;
        if self.cluster.visits.is_empty() && self.cluster.in_flight.is_empty() {
            return;
        }
        // The memory goes only when all the threads have ended, which is as good as a barrier.
        self.order.pass_barrier();
        let (rank, block) = (self.rank, self.order.block.number);
        let end = self.order.tick(0, 0, Some(rank), true);
        let visits = self.cluster.visits.iter().filter(|(key, _)| key[0] == rank);
        let visits = visits.flat_map(|(key, &stamp)| lanes(key[3]).map(move |lane| stamp | lane as u64));
        let late: Vec<_> = visits.filter(|&stamp| !end.follows(stamp, 0)).collect();
        let own = self.cluster.in_flight.iter().filter(|&&(owner, _)| owner == rank);
        let unfinished: Vec<_> = own.map(|&(_, stamp)| stamp).filter(|&stamp| !end.follows(stamp, 0)).collect();
        for stamp in late {
            self.report_late_visit(self.order.site(stamp), block, findings);
        }
        for stamp in unfinished {
            self.report_in_flight(stamp, findings);
        }
    }
}
