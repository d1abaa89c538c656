//! The instructions that an operation on a tile becomes, in one program.

use warpbook_model::hardware::gpu::Precision;
use warpbook_model::hardware::memory::{LANES, LINE_BYTES};

use crate::estimate::profile::AccessKind::{SharedLoad, SharedStore};
use crate::estimate::profile::Unit::{Fp32, Fp64, Integer, LoadStore, Special, Tensor};
use crate::estimate::profile::{Chain, Counts};
use crate::ir::{Scalar, WARPGROUP_ROWS, WARPGROUP_WARPS};
use crate::triton::{TileWork, WorkKind};

const WARP: f64 = LANES as f64;
/// The share of the arithmetic on indices and masks that is left, once a thread's neighbouring elements share theirs.
const INDEX_SHARE: f64 = 0.25;
/// The instructions for an operation on floats, of which about half are fused in pairs.
const FUSED_SHARE: f64 = 0.75;
/// The cycles from a `wgmma`'s last step to its result, and back to the next one's first.
const DOT_CYCLES: f64 = 60.0;

/// What something costs one program.
#[derive(Clone, Default)]
pub struct Cost {
    pub counts: Counts,
    /// Of one warp, but for the cycles that it takes to issue its instructions.
    pub chain: Chain,
}

impl Cost {
    /// Bytes go into shared memory and come out in another layout.
    pub fn pass_through_shared(&mut self, bytes: f64, warps: f64) {
        self.store_shared(bytes);
        self.load_shared(bytes);
        self.counts.issue(LoadStore, 2.0 * (bytes / 16.0 / WARP).max(warps));
        self.chain.barriers += 2.0;
        self.chain.shared_trips += 1.0;
    }

    pub fn store_shared(&mut self, bytes: f64) {
        self.counts.traffic[SharedStore as usize].wavefronts += bytes / LINE_BYTES as f64;
    }

    fn load_shared(&mut self, bytes: f64) {
        self.counts.traffic[SharedLoad as usize].wavefronts += bytes / LINE_BYTES as f64;
    }
}

pub fn of_work(work: &TileWork, num_warps: u32) -> Cost {
    let (mut cost, warps, elements) = (Cost::default(), f64::from(num_warps), work.elements as f64);
    // Every warp runs every instruction, however small the tile.
    let passes = (elements / WARP).max(warps);
    let is_float = work.ty.is_float();
    let unit = match work.ty {
        Scalar::F64 => Fp64,
        _ if is_float => Fp32,
        _ => Integer,
    };
    let indexing = (INDEX_SHARE * passes).max(warps / 2.0);
    let counts = &mut cost.counts;
    match work.kind {
        WorkKind::Address => counts.issue(Integer, indexing),
        WorkKind::Arithmetic | WorkKind::Convert if !is_float => counts.issue(Integer, indexing),
        WorkKind::Division if !is_float => counts.issue(Integer, 8.0 * indexing),
        WorkKind::Convert => counts.issue(unit, passes / 2.0),
        WorkKind::Arithmetic => counts.issue(unit, FUSED_SHARE * passes),
        WorkKind::Division | WorkKind::Special => {
            counts.issue(Special, if work.kind == WorkKind::Special { passes } else { passes / 2.0 });
            counts.issue(unit, if unit == Fp64 { 16.0 } else { 2.0 } * passes);
        }
        WorkKind::Rearrange => {}
        WorkKind::Reduce { length } | WorkKind::Scan { length } => {
            let is_scan = matches!(work.kind, WorkKind::Scan { .. });
            counts.issue(unit, if is_scan { 2.0 } else { 1.0 } * passes);
            combine_lanes(&mut cost, elements / f64::from(length), length.into(), warps);
        }
        WorkKind::Dot { batch, m, n, k, on_tensor_cores, passes } => {
            dot(&mut cost, work.ty, [batch * m, n, k * passes], on_tensor_cores, num_warps);
        }
    }
    if is_float && !matches!(work.kind, WorkKind::Convert | WorkKind::Rearrange | WorkKind::Dot { .. }) {
        cost.counts.flops = elements;
    }
    cost
}

/// The shuffles that finish each of some sums, and the exchange among warps if there are too few sums to go round.
fn combine_lanes(cost: &mut Cost, sums: f64, length: f64, warps: f64) {
    let lanes = (length / 4.0).clamp(1.0, if sums >= 8.0 * warps { 4.0 } else { WARP });
    let steps = libm::log2(lanes);
    cost.counts.shuffles += steps * (sums * lanes / WARP).max(warps);
    cost.counts.issue(LoadStore, cost.counts.shuffles);
    cost.counts.issue(Fp32, cost.counts.shuffles);
    cost.chain.shared_trips += steps;
    if sums < warps && length > WARP {
        cost.pass_through_shared(LINE_BYTES as f64 * warps, warps);
        cost.chain.shared_trips += libm::log2(warps);
    }
}

fn dot(cost: &mut Cost, ty: Scalar, sizes: [u32; 3], on_tensor_cores: bool, num_warps: u32) {
    let ([m, n, k], warps, size) = (sizes.map(f64::from), f64::from(num_warps), f64::from(ty.size()));
    let flops = 2.0 * m * n * k;
    if !on_tensor_cores {
        // A thread makes a square of results, and loads a row and a column of it for each step along K.
        let side = libm::sqrt(m * n / WARP / warps).max(1.0);
        cost.counts.flops = flops;
        cost.counts.issue(if ty == Scalar::F64 { Fp64 } else { Fp32 }, flops / 2.0 / WARP);
        cost.counts.issue(LoadStore, warps * k * side / 2.0);
        return cost.load_shared(warps * k * side * LINE_BYTES as f64);
    }
    let precision = match ty {
        Scalar::F16 => Precision::Fp16,
        Scalar::BF16 => Precision::Bf16,
        _ if ty.size() == 1 => Precision::Fp8,
        _ => Precision::Tf32,
    };
    cost.counts.tensor_flops[precision as usize] = flops;
    cost.chain.cycles += DOT_CYCLES;
    if sizes[0].is_multiple_of(WARPGROUP_ROWS) && num_warps.is_multiple_of(WARPGROUP_WARPS) {
        cost.counts.warpgroup_flops = flops;
        cost.counts.issue(Tensor, m / 16.0 * k * size / 32.0);
        // `wgmma` reads its operands while it works, and waits for them only if it has fewer than 64 columns.
        cost.load_shared((1.0 - n / f64::from(WARPGROUP_ROWS)).max(0.0) * m * k * size);
    } else {
        // The warps stand in a square, and each loads its own rows of A and columns of B.
        let bytes = (m + n) * k * size * libm::sqrt(warps);
        cost.counts.issue(Tensor, m / 16.0 * n / 8.0 * k * size / 32.0);
        cost.counts.issue(LoadStore, bytes / 16.0 / WARP);
        cost.load_shared(bytes);
        cost.chain.shared_trips += 1.0;
    }
}
