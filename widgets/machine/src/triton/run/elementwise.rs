//! Operations that work element by element, and which of their results are undefined.

use super::{Machine, Register};
use crate::ir::Scalar::{self, BF16, Bool, E5M2, F32, I32, I64};
use crate::ir::{Binary, Unary, convert, fused_multiply_add};
use crate::triton::kernel::{Instruction, Op};

/// Fills `out` from two operands, either of which may repeat.
#[inline(always)]
fn pairs(a: &[u64], b: &[u64], out: &mut [u64], function: impl Fn(u64, u64) -> u64) {
    if a.len() == b.len() && a.len() == out.len() {
        return out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (&a, &b))| *out = function(a, b));
    }
    let (last_a, last_b) = (a.len() - 1, b.len() - 1);
    out.iter_mut().enumerate().for_each(|(at, out)| *out = function(a[at & last_a], b[at & last_b]));
}

/// The commonest operations each have a loop of their own, in which nothing is left to decide.
pub fn binary(op: Binary, ty: Scalar, a: &[u64], b: &[u64], out: &mut [u64]) {
    let single = |bits: u64| f32::from_bits(bits as u32);
    match (op, ty) {
        (Binary::Add, F32) => pairs(a, b, out, |a, b| (single(a) + single(b)).to_bits().into()),
        (Binary::Subtract, F32) => pairs(a, b, out, |a, b| (single(a) - single(b)).to_bits().into()),
        (Binary::Multiply, F32) => pairs(a, b, out, |a, b| (single(a) * single(b)).to_bits().into()),
        (Binary::Divide, F32) => pairs(a, b, out, |a, b| (single(a) / single(b)).to_bits().into()),
        (Binary::Add, I32) => pairs(a, b, out, |a, b| a.wrapping_add(b) as i32 as u64),
        (Binary::Multiply, I32) => pairs(a, b, out, |a, b| a.wrapping_mul(b) as i32 as u64),
        (Binary::Less, I32 | I64) => pairs(a, b, out, |a, b| u64::from((a as i64) < b as i64)),
        (Binary::And, _) => pairs(a, b, out, |a, b| a & b),
        (Binary::Xor, _) => pairs(a, b, out, |a, b| a ^ b),
        _ => pairs(a, b, out, |a, b| apply(op, ty, a, b)),
    }
}

#[inline(never)]
pub fn apply(op: Binary, ty: Scalar, a: u64, b: u64) -> u64 {
    op.apply(ty, a, b)
}

/// The nearest float that is no further from zero.
fn towards_zero(from: Scalar, to: Scalar, bits: u64) -> u64 {
    let value = from.to_f64(bits);
    let nearest = to.encode(value);
    nearest - u64::from(to.to_f64(nearest).abs() > value.abs())
}

/// Triton widens E5M2 to bfloat16 by shifting and scaling, which takes the top exponent for that of plain numbers.
fn e5m2_to_bfloat16(bits: u64) -> u64 {
    let is_special = bits & 0x7c == 0x7c;
    if is_special { BF16.encode(2.0 * E5M2.to_f64(bits - 4)) } else { convert(E5M2, BF16, bits) }
}

impl Machine<'_> {
    pub(super) fn elementwise(&self, instruction: &Instruction, out: &mut Register) {
        let (operands, tiles) = (&instruction.operands, &self.kernel.tiles);
        let [a, b, c] = [0, 1, 2].map(|index| self.read(operands[index.min(operands.len() - 1)]));
        let (ty, result) = (tiles[operands[0]].ty, tiles[instruction.results[0]].ty.held());
        let (held, is_whole) = (ty.held(), a.bits.len() == out.bits.len());
        let each = out.bits.iter_mut().enumerate();
        match instruction.op {
            Op::Binary(op) => binary(op, held, &a.bits, &b.bits, &mut out.bits),
            Op::Offset => {
                let shift = ty.element().size().ilog2();
                pairs(&a.bits, &b.bits, &mut out.bits, |pointer, count| pointer.wrapping_add(count << shift));
            }
            Op::Unary(op) => each.for_each(|(at, out)| *out = op.apply(result, a.at(at))),
            Op::Convert { is_towards_zero: true } => {
                each.for_each(|(at, out)| *out = towards_zero(held, result, a.at(at)))
            }
            Op::Convert { .. } if (held, result) == (E5M2, BF16) => {
                each.for_each(|(at, out)| *out = e5m2_to_bfloat16(a.at(at)))
            }
            Op::Convert { .. } => each.for_each(|(at, out)| *out = convert(held, result, a.at(at))),
            Op::MultiplyAdd => each.for_each(|(at, out)| *out = fused_multiply_add(held, a.at(at), b.at(at), c.at(at))),
            Op::Select => each.for_each(|(at, out)| *out = if a.at(at) != 0 { b.at(at) } else { c.at(at) }),
            _ if is_whole => out.bits.copy_from_slice(&a.bits),
            _ => each.for_each(|(at, out)| *out = a.at(at)),
        }
        if !a.masked.is_empty() && matches!(instruction.op, Op::Copy | Op::Convert { .. } | Op::Unary(Unary::Wrap)) {
            (0..out.bits.len()).for_each(|at| out.set_masked(at, a.is_masked(at)));
        }
        let divides_by_zero = matches!(instruction.op, Op::Binary(op) if op.divides(held)) && b.bits.contains(&0);
        if divides_by_zero || [a, b, c].iter().any(|operand| !operand.origins.is_empty()) {
            for at in 0..out.bits.len() {
                out.set_origin(at, self.origin_of(&instruction.op, held, [a, b, c], at));
            }
        }
    }

    /// A result is defined if its operands are, or if one that is defined settles it alone.
    #[inline]
    fn origin_of(&self, op: &Op, ty: Scalar, [a, b, c]: [&Register; 3], at: usize) -> u32 {
        let either_is = |bits: u64| [a, b].iter().any(|operand| operand.origin(at) == 0 && operand.at(at) == bits);
        match *op {
            Op::Select if a.origin(at) == 0 => if a.at(at) != 0 { b } else { c }.origin(at),
            Op::Select if b.at(at) == c.at(at) => b.origin(at).max(c.origin(at)),
            Op::Binary(Binary::And | Binary::Multiply) if !ty.is_float() && either_is(0) => 0,
            Op::Binary(Binary::Or) if ty == Bool && either_is(1) => 0,
            Op::Binary(op) if op.divides(ty) && b.at(at) == 0 && b.origin(at) == 0 => self.program.at as u32 + 1,
            _ => a.origin(at).max(b.origin(at)).max(c.origin(at)),
        }
    }
}
