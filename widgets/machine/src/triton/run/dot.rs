//! `tl.dot`, added up as an H100 does it.

use warpbook_model::hardware::tensor_core::{Factors, Number, Product};

use super::{Machine, Register};
use crate::ir::{Scalar, WARP_ROWS, WARPGROUP_ROWS, WARPGROUP_WARPS, fused_multiply_add};
use crate::triton::kernel::Instruction;
use crate::triton::observer::WorkKind;

/// The bits of each row of A that one instruction of a tensor core takes.
const STEP_BITS: u32 = 256;

/// How a tensor core takes a type, if it rounds in a way of its own.
fn factor(ty: Scalar) -> Option<Number> {
    Some(match ty {
        Scalar::F16 => Number::F16,
        Scalar::BF16 => Number::BF16,
        Scalar::F32 => Number::TF32,
        Scalar::E4M3 => Number::E4M3,
        Scalar::E5M2 => Number::E5M2,
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn dot(&mut self, instruction: &Instruction, passes: u32, out: &mut Register) {
        let Some(WorkKind::Dot { batch, m, n, k, on_tensor_cores, .. }) = instruction.work else { return };
        let (flops, counters) = (2 * out.bits.len() as u64 * u64::from(k), &mut self.lines[instruction.line]);
        counters.dot_flops += flops;
        counters.tensor_flops += flops * u64::from(on_tensor_cores);
        let [a, b, c] = [0, 1, 2].map(|index| self.read(instruction.operands[index]));
        let [left, right, sum] = [0, 1, 2].map(|index| self.kernel.tiles[instruction.operands[index]].ty.held());
        let product = factor(left).zip(factor(right)).filter(|_| passes == 1).map(|(left, right)| {
            let is_warpgroup = m >= WARPGROUP_ROWS && self.kernel.num_warps >= WARPGROUP_WARPS;
            let (rows, total) = (
                if is_warpgroup { WARPGROUP_ROWS } else { WARP_ROWS },
                if sum == Scalar::F16 { Number::F16 } else { Number::F32 },
            );
            Product::new([rows, 8, STEP_BITS / left.bits()], [total, left, right, total])
        });
        let [m, n, k] = [m, n, k].map(|length| length as usize);
        out.bits.iter_mut().enumerate().for_each(|(at, out)| *out = c.at(at));
        // A sample only wants addresses, and products seldom decide those.
        let is_sample = self.is_sample();
        for matrix in (0..batch as usize).filter(|_| !is_sample) {
            let (a, b) = (&a.bits[matrix * m * k..][..m * k], &b.bits[matrix * k * n..][..k * n]);
            let out = &mut out.bits[matrix * m * n..][..m * n];
            match &product {
                Some(product) => on_cores(product, [a, b], [n, k], out),
                None => in_turn(sum, [a, b], [n, k], out),
            }
        }
        if [a, b, c].iter().any(|operand| !operand.origins.is_empty()) {
            let worst = |operand: &Register, start: usize, stride: usize| {
                (0..k).map(|at| operand.origin(start + at * stride)).max().unwrap_or(0)
            };
            let rows: Vec<_> = (0..batch as usize * m).map(|row| worst(a, row * k, 1)).collect();
            let columns: Vec<_> = (0..batch as usize * n).map(|at| worst(b, at / n * k * n + at % n, n)).collect();
            for at in 0..out.bits.len() {
                out.set_origin(at, rows[at / n].max(columns[at / (m * n) * n + at % n]).max(c.origin(at)));
            }
        }
    }
}

fn on_cores(product: &Product, [a, b]: [&[u64]; 2], [n, k]: [usize; 2], out: &mut [u64]) {
    let (mut rows, mut columns, steps) = (Factors::default(), Factors::default(), k / product.k as usize);
    rows.resize(a.len());
    columns.resize(b.len());
    a.iter().enumerate().for_each(|(at, &bits)| rows.set(at, product.a, bits));
    b.iter().enumerate().for_each(|(at, &bits)| columns.set(at % n * k + at / n, product.b, bits));
    for (row, out) in out.chunks_mut(n).enumerate() {
        for step in 0..steps {
            for (column, sum) in out.iter_mut().enumerate() {
                *sum = product.sum((&rows, row * steps + step), (&columns, column * steps + step), *sum);
            }
        }
    }
}

/// One multiply-add after another, for integers and for floats at their full precision.
fn in_turn(ty: Scalar, [a, b]: [&[u64]; 2], [n, k]: [usize; 2], out: &mut [u64]) {
    for (out, row) in out.chunks_mut(n).zip(a.chunks(k)) {
        for (&a, others) in row.iter().zip(b.chunks(n)) {
            let each = out.iter_mut().zip(others);
            match ty {
                Scalar::F32 => each.for_each(|(sum, &b)| *sum = fused_multiply_add(Scalar::F32, a, b, *sum)),
                Scalar::F64 => each.for_each(|(sum, &b)| *sum = fused_multiply_add(Scalar::F64, a, b, *sum)),
                _ => each.for_each(|(sum, &b)| *sum = a.wrapping_mul(b).wrapping_add(*sum) as i32 as u64),
            }
        }
    }
}
