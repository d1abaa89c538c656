//! Counts what each source line costs. The model says what one access costs; this remembers its answers.

use warpbook_model::hardware::memory::SECTOR_BYTES;
use warpbook_model::hardware::tensor_core::Product;

use super::{Access, Event, Observer};
use crate::device::Touch;
use crate::ir::{Intrinsic, MatrixOp, Op, RealOp, Route, Space, Synchronise, Unary};
use crate::launch::WarpId;
use crate::machine::copies::BulkTraffic;
use crate::machine::faults::Findings;
use crate::machine::job::Scene;
use crate::machine::sync::{BarrierId, Deed, SyncEvent};
use crate::machine::{Step, first_lane, pattern};
use crate::report::{Counters, Line, Report};
use crate::source::Span;

/// Sectors or wavefronts: those that an access takes, and the fewest that it could.
type Cost = (u8, u8);

/// The costs of one pattern. A shift by whole sectors changes neither sectors nor wavefronts.
#[derive(Default)]
struct KnownCosts {
    serial: u64,
    /// For global memory, shared loads, and shared stores or matrices, by the first lane's place in its sector. Zero until known.
    costs: [[Cost; SECTOR_BYTES as usize]; 3],
}

#[derive(Default)]
struct LineTally {
    line: Line,
    /// How far the worst warp's access was from the ideal.
    worst_excess: u8,
}

pub struct LineCounters<'a> {
    scene: Scene<'a>,
    lines: Vec<LineTally>,
    /// For each instruction, its place in that list.
    places: Vec<u32>,
    /// For each instruction, how many more warps and lanes issued it than the one before. They wrap round.
    issue_changes: Vec<(u64, u64)>,
    /// By the pattern's slot.
    known_costs: Vec<Option<Box<KnownCosts>>>,
    /// The bytes of dynamic shared memory up to the last that was written.
    dynamic_bytes_used: u64,
    /// Those of the sectors loaded that `cp.async` asked for.
    async_load_sectors: u64,
}

impl<'a> LineCounters<'a> {
    pub fn new(scene: Scene<'a>) -> Self {
        let sources: Vec<_> = (0..scene.kernel.code.len()).map(|at| scene.line(at)).collect();
        let mut order = sources.clone();
        order.sort_unstable();
        order.dedup();
        let lines = order.iter().map(|&(file, line)| {
            let file = scene.program.header(Span { file, ..Span::START }).map(str::to_owned);
            let line = Line { line, file, ..Line::default() };
            LineTally { line, worst_excess: 0 }
        });
        Self {
            scene,
            lines: lines.collect(),
            issue_changes: vec![(0, 0); sources.len() + 1],
            places: sources.iter().map(|source| order.partition_point(|line| line < source) as u32).collect(),
            known_costs: (0..pattern::SLOTS).map(|_| None).collect(),
            dynamic_bytes_used: 0,
            async_load_sectors: 0,
        }
    }

    fn counters(&mut self, at: usize) -> &mut Counters {
        &mut self.lines[self.places[at] as usize].line.counters
    }

    /// A report that holds the counters and the size of shared memory.
    pub fn finish(mut self) -> Report {
        let (Scene { kernel, job, .. }, mut warps, mut lanes) = (self.scene, 0_u64, 0_u64);
        let mut plain_flops = 0;
        for (at, instruction) in kernel.code.iter().enumerate() {
            (warps, lanes) =
                (warps.wrapping_add(self.issue_changes[at].0), lanes.wrapping_add(self.issue_changes[at].1));
            // These only serve the checks, and stand for no work.
            if matches!(
                instruction.op,
                Op::Forget(_) | Op::Excuse | Op::Sync(Synchronise::Converge) | Op::Matrix(MatrixOp::CheckTile)
            ) {
                continue;
            }
            let counters = self.counters(at);
            counters.warp_instructions += warps;
            counters.lane_instructions += lanes;
            plain_flops += lanes * flops_of(instruction.op);
            counters.branches += if matches!(instruction.op, Op::Branch(..)) { warps } else { 0 };
            match instruction.op {
                Op::Matrix(MatrixOp::Load { .. }) => counters.ldmatrix_instructions += warps,
                Op::Matrix(MatrixOp::Store { .. }) => counters.stmatrix_instructions += warps,
                _ => {}
            }
        }
        let lines = self.lines.into_iter().map(|tally| tally.line).filter(|line| line.counters.warp_instructions > 0);
        let shared_bytes = kernel.static_shared_bytes + job.shared_bytes.map_or(self.dynamic_bytes_used, u64::from);
        let mut report = Report { lines: lines.collect(), shared_bytes, plain_flops, ..Report::default() };
        report.lines.iter().for_each(|line| report.totals.add(&line.counters));
        report.plain_load_sectors = report.totals.global_load_sectors - self.async_load_sectors;
        report
    }

    #[inline]
    fn count(&mut self, access: &Access) {
        if access.touch != Touch::Read && self.scene.kernel.dynamic_shared == Some(access.region.number) {
            self.dynamic_bytes_used = self.dynamic_bytes_used.max(access.base as u64 + access.pattern.extent);
        }
        let Some(space) = access.region.counted_as.filter(|_| access.counted != 0) else { return };
        if access.touch == Touch::Atomic {
            let counters = self.counters(access.at);
            let count =
                if space == Space::Global { &mut counters.global_atomics } else { &mut counters.shared_atomics };
            *count += u64::from(access.counted.count_ones());
            return;
        }
        let (cost, ideal) = self.cost(access, space);
        let tally = &mut self.lines[self.places[access.at] as usize];
        let (costs, ideals, requests) = traffic(&mut tally.line.counters, space, access.touch);
        (*costs, *ideals, *requests) = (*costs + u64::from(cost), *ideals + u64::from(ideal), *requests + 1);
        if tally.line.worst_warp.is_none() || cost > ideal + tally.worst_excess {
            tally.line.worst_warp = Some(WarpId { block: access.block, warp: access.warp });
            tally.worst_excess = cost.saturating_sub(ideal);
        }
    }

    #[inline(never)]
    fn count_async_copy(&mut self, access: &Access) {
        let before = self.counters(access.at).global_load_sectors;
        self.count(access);
        self.async_load_sectors += self.counters(access.at).global_load_sectors - before;
        if access.touch == Touch::Write {
            self.counters(access.at).async_copy_bytes += u64::from(access.counted.count_ones() * access.pattern.width);
        }
    }

    fn count_bulk_copy(&mut self, traffic: &BulkTraffic) {
        if self.scene.kernel.dynamic_shared == Some(traffic.shared.number) {
            self.dynamic_bytes_used = self.dynamic_bytes_used.max(traffic.shared_end as u64);
        }
        let LineTally { line, worst_excess } = &mut self.lines[self.places[traffic.at] as usize];
        line.counters.bulk_copies += u64::from(traffic.route != Route::Registers);
        *match traffic.route {
            Route::Load => &mut line.counters.bulk_load_bytes,
            Route::Store => &mut line.counters.bulk_store_bytes,
            Route::Cluster | Route::Registers => &mut line.counters.cluster_copy_bytes,
        } += traffic.bytes;
        // A box over an edge is the one worth a look.
        let excess = u8::from(traffic.tensor.is_some_and(|(tensor, _)| tensor.is_over_an_edge()));
        if line.worst_warp.is_none() || excess > *worst_excess {
            (line.worst_warp, *worst_excess) = (Some(WarpId { block: traffic.block, warp: traffic.warp }), excess);
        }
    }

    /// A `wgmma` is counted with the first of its warps.
    fn count_product(&mut self, at: usize, warp: WarpId, product: &Product) {
        if !(warp.warp * 32).is_multiple_of(product.threads()) {
            return;
        }
        let Line { counters, worst_warp, .. } = &mut self.lines[self.places[at] as usize].line;
        *(if product.is_warpgroup() { &mut counters.wgmma_instructions } else { &mut counters.mma_instructions }) += 1;
        counters.tensor_flops += product.flops();
        counters.wgmma_shared_bytes += product.shared_bytes();
        worst_warp.get_or_insert(warp);
    }

    #[inline]
    fn cost(&mut self, access: &Access, space: Space) -> Cost {
        let is_matrix = access.pattern.width == 16 && self.scene.kernel.code[access.at].op.moved_matrices() > 0;
        if access.counted != access.pattern.mask {
            return ask_model(access, space, is_matrix);
        }
        let known = self.known_costs[access.pattern.slot].get_or_insert_default();
        if known.serial != access.pattern.serial {
            **known = KnownCosts { serial: access.pattern.serial, ..KnownCosts::default() };
        }
        let sort = if space == Space::Global { 0 } else { 1 + usize::from(is_matrix || access.touch == Touch::Write) };
        let cost = &mut known.costs[sort][(access.pointers[first_lane(access.counted)] % SECTOR_BYTES) as usize];
        if cost.0 == 0 {
            *cost = ask_model(access, space, is_matrix);
        }
        *cost
    }
}

impl Observer for LineCounters<'_> {
    #[inline(always)]
    fn observe(&mut self, event: Event, _: &mut Findings) -> Step {
        match event {
            Event::Issued { from, end, mask } => {
                let lanes = u64::from(if mask == u32::MAX { 32 } else { mask.count_ones() });
                let first = &mut self.issue_changes[from];
                *first = (first.0.wrapping_add(1), first.1.wrapping_add(lanes));
                let after = &mut self.issue_changes[end];
                *after = (after.0.wrapping_sub(1), after.1.wrapping_sub(lanes));
            }
            Event::Diverged { at } => self.counters(at).divergent_branches += 1,
            Event::Accessed(access) => self.count(access),
            Event::CopyRequested(access) => self.count_async_copy(access),
            Event::BulkCopied(traffic) => self.count_bulk_copy(traffic),
            Event::Multiplied { at, block, warp, product, .. } => {
                self.count_product(at, WarpId { block, warp }, product)
            }
            Event::Exchanged { at } => self.counters(at).shuffles += 1,
            Event::BarrierPassed { at } => self.counters(at).barriers += 1,
            Event::Sync(&SyncEvent { at, deed: Deed::Changed { barrier, phase, state, .. }, .. })
                if state.phase > phase && !matches!(barrier, BarrierId::Memory { .. }) =>
            {
                self.counters(at).barriers += 1;
            }
            _ => {}
        }
        Ok(())
    }
}

/// The operations on floats that an instruction does in one lane. A multiply-add is two, and a cast is none.
fn flops_of(op: Op) -> u64 {
    match op {
        Op::Unary(Unary::Wrap, _) => 0,
        Op::Unary(_, ty) | Op::Binary(_, ty) => ty.is_float().into(),
        Op::FusedMultiplyAdd(_) => 2,
        Op::Intrinsic(Intrinsic::Real { op, is_pair, .. }) => {
            (if op == RealOp::MultiplyAdd { 2 } else { 1 }) * if is_pair { 2 } else { 1 }
        }
        _ => 0,
    }
}

#[inline(never)]
fn ask_model(access: &Access, space: Space, is_matrix: bool) -> Cost {
    let access = if is_matrix { access.for_model().as_matrix_rows() } else { access.for_model() };
    match space {
        Space::Global => (access.sectors() as u8, access.ideal_sectors() as u8),
        _ => (access.wavefronts() as u8, access.ideal_wavefronts() as u8),
    }
}

/// The counters of cost, ideal cost and requests for one kind of access.
#[inline]
fn traffic(c: &mut Counters, space: Space, touch: Touch) -> (&mut u64, &mut u64, &mut u64) {
    match (space, touch) {
        (Space::Global, Touch::Read) => {
            (&mut c.global_load_sectors, &mut c.ideal_global_load_sectors, &mut c.global_load_requests)
        }
        (Space::Global, _) => {
            (&mut c.global_store_sectors, &mut c.ideal_global_store_sectors, &mut c.global_store_requests)
        }
        (_, Touch::Read) => {
            (&mut c.shared_load_wavefronts, &mut c.ideal_shared_load_wavefronts, &mut c.shared_load_requests)
        }
        _ => (&mut c.shared_store_wavefronts, &mut c.ideal_shared_store_wavefronts, &mut c.shared_store_requests),
    }
}
