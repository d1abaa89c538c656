//! Arithmetic on 32 lanes at once. The common operations get loops of their own, which the compiler vectorises.

use warpbook_model::hardware::memory::LANES;

use super::warp::Warp;
use super::{Lanes, lanes};
use crate::ir::Binary::{
    Add, And, Divide, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Max, Multiply, NotEqual, Or, Remainder,
    ShiftLeft, ShiftRight, Subtract, WrapIndex, Xor,
};
use crate::ir::Scalar::{Bool, F32, F64, I32, I64, U32, U64};
use crate::ir::{Op, Register, Unary};

/// Calls a macro with the operation, as a constant if it is a common one. For the rest, evaluates `otherwise`.
macro_rules! specialise {
    ($op:expr, $apply:ident, $otherwise:expr) => {
        specialise! { $op, $apply, $otherwise,
            I32: Add Subtract Multiply Divide Remainder And Or Xor ShiftLeft ShiftRight
                Equal NotEqual Less LessOrEqual Greater GreaterOrEqual;
            U32: Add Subtract Multiply Divide Remainder And Or Xor ShiftLeft ShiftRight
                Equal NotEqual Less LessOrEqual Greater GreaterOrEqual;
            I64: Add Subtract Multiply And WrapIndex Equal Less Greater GreaterOrEqual;
            U64: Add Subtract Multiply And Equal Less GreaterOrEqual;
            F32: Add Subtract Multiply Divide Max Less Greater;
            F64: Add Multiply;
            [I32 => U32, U32 => I32, I64 => I32, U64 => I32, U64 => U32, I32 => Bool, U32 => Bool,
            I32 => F32, F32 => F64, F64 => F32,]
        }
    };
    ($op:expr, $apply:ident, $otherwise:expr, $($ty:ident: $($binary:ident)*;)* [$($from:ident => $to:ident,)*]) => {
        match $op {
            $($(Op::Binary($binary, $ty) => $apply!(Op::Binary($binary, $ty)),)*)*
            $(Op::Convert($from, $to) => $apply!(Op::Convert($from, $to)),)*
            Op::Move => $apply!(Op::Move),
            Op::Select => $apply!(Op::Select),
            Op::Offset(4) => $apply!(Op::Offset(4)),
            Op::Offset(size) => $apply!(Op::Offset(size)),
            Op::Unary(Unary::Not, Bool) => $apply!(Op::Unary(Unary::Not, Bool)),
            Op::FusedMultiplyAdd(F32) => $apply!(Op::FusedMultiplyAdd(F32)),
            _ => $otherwise,
        }
    };
}

/// Computes an operation that cannot be a fault, in the running lanes.
#[inline]
pub fn compute(op: Op, inputs: [Register; 3], output: Register, warp: &mut Warp) {
    let registers = &mut warp.registers;
    if let Some(a) = registers.uniform(inputs[0])
        && let Some(b) = registers.uniform(inputs[1])
        && let Some(c) = registers.uniform(inputs[2])
    {
        macro_rules! once {
            ($op:expr) => {
                $op.apply(a, b, c)
            };
        }
        return warp.commit_uniform(output, specialise!(op, once, op.apply_slowly(a, b, c)));
    }
    let ([a, b, c], out) = registers.with_spare(inputs);
    compute_lanes(op, a, b, c, warp.mask, out);
    warp.commit(output);
}

/// Lanes outside the mask get any value. As a function of its own, it knows that `out` is none of the inputs.
#[inline(never)]
pub fn compute_lanes(op: Op, a: &Lanes, b: &Lanes, c: &Lanes, mask: u32, out: &mut Lanes) {
    macro_rules! each {
        ($op:expr) => {
            for lane in 0..LANES {
                out[lane] = $op.apply(a[lane], b[lane], c[lane]);
            }
        };
    }
    specialise!(op, each, lanes(mask).for_each(|lane| out[lane] = op.apply_slowly(a[lane], b[lane], c[lane])));
}
