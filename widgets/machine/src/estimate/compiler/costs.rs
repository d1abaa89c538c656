//! The instructions that each operation becomes. The counts are those of the usual path through what nvcc 13 writes for
//! an H100.

use super::graph::{Graph, Id};
use crate::estimate::profile::Unit::{self, Conversion, Fp32, Fp64, Integer, LoadStore, Other, Special, Tensor};
use crate::ir::Binary::{
    Add, Atan2, CopySign, Divide, FloorDivide, Hypot, Max, Min, Modulo, Multiply, MultiplyHigh, Power, Remainder,
    Subtract, WrapIndex,
};
use crate::ir::Scalar::{self, Bool, F32, F64};
use crate::ir::{Atomic, Binary, Collective, Intrinsic, MatrixOp, Op, RealOp, Space, Synchronise, Unary};

/// The cycles after which an instruction's result can be used, by [`Unit`].
const LATENCIES: [f32; 8] = [4.0, 4.0, 8.0, 18.0, 14.0, 0.0, 25.0, 1.0];
/// The share of a long sequence's instructions that wait for the one before.
const DEPENDENT_SHARE: f32 = 0.7;

/// What one node costs a warp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Instructions, by [`Unit`].
    pub units: [f32; 8],
    /// Floating-point operations in each lane.
    pub flops: f32,
}

impl Cost {
    pub fn of(parts: &[(Unit, f32)]) -> Self {
        let mut cost = Self::default();
        parts.iter().for_each(|&(unit, count)| cost.units[unit as usize] += count);
        cost
    }

    pub fn instructions(&self) -> f32 {
        self.units.iter().sum()
    }

    /// The cycles from its first instruction to its result, apart from any wait for memory.
    pub fn latency(&self) -> f32 {
        let cycles: f32 = self.units.iter().zip(LATENCIES).map(|(count, latency)| count * latency).sum();
        if self.instructions() > 3.0 { DEPENDENT_SHARE * cycles } else { cycles }
    }
}

/// The cost of arithmetic. `is_approximate` says that the source asked for a quick function, such as `__expf`.
pub fn arithmetic(graph: &Graph, id: Id, op: Op, is_approximate: bool) -> Cost {
    let node = &graph[id];
    let words = |ty: Scalar| if ty.size() == 8 { 2.0 } else { 1.0 };
    let cost = match op {
        Op::Offset(_) if node.facts.array.is_some_and(|array| array.space != Space::Global) => {
            Cost::of(&[(Integer, 1.0)])
        }
        Op::Offset(_) if graph[node.inputs[1]].ty.size() == 8 => Cost::of(&[(Integer, 2.0)]),
        Op::Offset(_) => Cost::of(&[(Fp32, 1.0)]),
        Op::Select => Cost::of(&[(Integer, words(node.ty))]),
        Op::Convert(from, to) => conversion(from, to),
        Op::Unary(Unary::Wrap, _) | Op::Unary(Unary::Not, Bool) => Cost::default(),
        Op::Unary(Unary::Negate | Unary::Abs, ty) if ty.is_float() => Cost::default(),
        Op::Unary(Unary::Negate | Unary::Abs | Unary::Not, ty) => Cost::of(&[(Integer, words(ty))]),
        Op::Unary(op @ Unary::Maths(_), ty) => function(op, ty, is_approximate),
        Op::Unary(_, ty) => Cost::of(&[(Conversion, words(ty))]),
        Op::FusedMultiplyAdd(ty) => Cost::of(&[(if ty == F64 { Fp64 } else { Fp32 }, 1.0)]),
        Op::Binary(op, ty) if ty.is_float() => real(op, ty, graph.constant(node.inputs[1]), is_approximate),
        Op::Binary(op, ty) if op.divides(ty) => division(graph, id, op, ty),
        Op::Binary(op, ty) => integer(op, words(ty)),
        Op::Intrinsic(Intrinsic::Real { op: RealOp::Reciprocal | RealOp::Function(_), .. }) => {
            Cost::of(&[(Special, 1.0)])
        }
        Op::Intrinsic(Intrinsic::Real { op: RealOp::Binary(op), element, .. }) => real(op, element, None, true),
        Op::Intrinsic(Intrinsic::Real { element, .. }) => Cost::of(&[(if element == F64 { Fp64 } else { Fp32 }, 1.0)]),
        Op::Intrinsic(Intrinsic::ShuffleSource(_)) => Cost::default(),
        _ => Cost::of(&[(Integer, 1.0)]),
    };
    let flops = match op {
        Op::Intrinsic(Intrinsic::Real { op, is_pair, .. }) => {
            (if op == RealOp::MultiplyAdd { 2.0 } else { 1.0 }) * if is_pair { 2.0 } else { 1.0 }
        }
        Op::FusedMultiplyAdd(_) => 2.0,
        Op::Binary(Add | Subtract | Multiply | Divide, ty) | Op::Unary(Unary::Maths(_), ty) if ty.is_float() => 1.0,
        _ => 0.0,
    };
    Cost { flops, ..cost }
}

fn conversion(from: Scalar, to: Scalar) -> Cost {
    match (from.is_float(), to.is_float()) {
        (false, false) if to.size() >= 4 => Cost::default(),
        _ if to == Bool || from == Bool => Cost::of(&[(Integer, 1.0)]),
        (false, false) => Cost::of(&[(Integer, 1.0)]),
        (true, true) if from.size() == 2 && to == F32 => Cost::of(&[(Fp32, 1.0)]),
        (_, true) if from.size() == 4 && to.size() <= 4 => Cost::of(&[(Integer, 1.0)]),
        _ => Cost::of(&[(Conversion, 1.0)]),
    }
}

fn integer(op: Binary, words: f32) -> Cost {
    match op {
        // Integers are multiplied by the unit that multiplies floats.
        Multiply | MultiplyHigh => Cost::of(&[(Fp32, 2.0 * words - 1.0)]),
        Min | Max => Cost::of(&[(Integer, words * words)]),
        WrapIndex => Cost::of(&[(Integer, 2.0 * words)]),
        Power => Cost::of(&[(Fp32, 6.0 * words), (Integer, 9.0), (Other, 3.0)]),
        _ => Cost::of(&[(Integer, words)]),
    }
}

fn division(graph: &Graph, id: Id, op: Binary, ty: Scalar) -> Cost {
    let [dividend, divisor] = [0, 1].map(|index| graph[id].inputs[index]);
    let sign = f32::from(u8::from(ty.is_signed() && !graph[dividend].facts.is_natural));
    let rest = f32::from(u8::from(matches!(op, Remainder | Modulo)));
    let words = if ty.size() == 8 && !graph[dividend].facts.is_natural { 2.0 } else { 1.0 };
    let is_hoisted =
        graph.blocks[graph[id].block].in_loop.is_some_and(|it| graph[divisor].earliest < graph.loops[it].header);
    match graph.constant(divisor) {
        Some(bits) if bits.is_power_of_two() && matches!(op, FloorDivide | Modulo) => Cost::of(&[(Integer, words)]),
        Some(bits) if bits.is_power_of_two() => Cost::of(&[(Integer, words * (1.0 + sign * (2.0 + rest)))]),
        Some(_) => Cost::of(&[(Fp32, words * words + rest), (Integer, words * (1.0 + 2.0 * sign))]),
        // The reciprocal of a divisor that a loop does not change is worked out before the loop.
        None if is_hoisted => Cost::of(&[(Fp32, 2.0 * words), (Integer, words * (6.0 + 4.0 * sign))]),
        None => Cost::of(&[(Fp32, 6.0), (Integer, 5.0 + 4.0 * words + 5.0 * sign), (Special, 1.0), (Conversion, 2.0)]),
    }
}

fn real(op: Binary, ty: Scalar, operand: Option<u64>, is_approximate: bool) -> Cost {
    let unit = if ty == F64 { Fp64 } else { Fp32 };
    let is_power_of_two = operand.is_some_and(|bits| ty.to_f64(bits).to_bits() << 12 == 0);
    match op {
        Add | Subtract | Multiply => Cost::of(&[(unit, 1.0)]),
        Divide if is_power_of_two => Cost::of(&[(unit, 1.0)]),
        Divide if is_approximate || ty.size() == 2 => Cost::of(&[(Fp32, 3.0), (Special, 1.0)]),
        Divide if ty == F64 => Cost::of(&[(Fp64, 8.0), (Special, 1.0), (Integer, 4.0), (Other, 3.0)]),
        Divide => Cost::of(&[(Fp32, 5.0), (Special, 1.0), (Integer, 1.0), (Other, 5.0)]),
        Power if operand == Some(ty.encode(2.0)) && ty == F64 => Cost::of(&[(unit, 1.0)]),
        Power if is_approximate => Cost::of(&[(Fp32, 4.0), (Special, 2.0)]),
        Power => {
            Cost::of(&[(unit, if ty == F64 { 90.0 } else { 42.0 }), (Special, 1.0), (Conversion, 2.0), (Integer, 20.0)])
        }
        Remainder | Modulo | FloorDivide | Atan2 | Hypot => Cost::of(&[(unit, 20.0), (Special, 2.0), (Integer, 15.0)]),
        CopySign => Cost::of(&[(Integer, 1.0)]),
        _ if ty == F64 => Cost::of(&[(Fp64, 1.0), (Integer, if op.compares() { 0.0 } else { 2.0 })]),
        _ => Cost::of(&[(Integer, 1.0)]),
    }
}

/// For each group of functions of a `float`: its instructions for floats, for special functions, and for integers.
const FUNCTIONS: [(&str, [f32; 3]); 8] = [
    ("rsqrt exp2", [2.0, 1.0, 1.0]),
    ("sqrt", [4.0, 1.0, 5.0]),
    ("exp exp10", [6.0, 1.0, 2.0]),
    ("log log2 log10 log1p", [17.0, 0.0, 8.0]),
    ("tanh", [9.0, 2.0, 4.0]),
    ("erf", [10.0, 1.0, 12.0]),
    ("sin cos", [13.0, 1.0, 12.0]),
    ("e4m3_code e4m3_value e5m2_code e5m2_value", [0.0, 0.0, 0.5]),
];
/// The same for any other function.
const OTHER_FUNCTION: [f32; 3] = [20.0, 2.0, 10.0];

fn function(op: Unary, ty: Scalar, is_approximate: bool) -> Cost {
    let is_among = |names: &str| names.split(' ').any(|name| Unary::maths(name) == Some(op));
    let [floats, specials, integers] =
        FUNCTIONS.iter().find(|entry| is_among(entry.0)).map_or(OTHER_FUNCTION, |it| it.1);
    if is_among("floor ceil trunc round rint") {
        Cost::of(&[(Conversion, 1.0)])
    } else if is_approximate || ty.size() == 2 {
        Cost::of(&[(Fp32, if is_among("exp exp10 log log10") { 3.0 } else { 1.0 }), (Special, 1.0)])
    } else if ty == F64 && floats > 0.0 {
        Cost::of(&[
            (Fp64, 2.0 * floats + 2.0),
            (Special, specials.min(1.0)),
            (Integer, integers + 6.0),
            (Other, floats),
        ])
    } else {
        Cost::of(&[(Fp32, floats), (Special, specials), (Integer, integers)])
    }
}

/// Whether the card has no instruction for an atomic on shared memory, and loops on compare-and-swap.
fn is_swap_loop(op: Op) -> bool {
    match op {
        Op::Atomic(Atomic::Combine(_), ty, _) => ty.is_float() || ty.size() == 8,
        _ => matches!(op, Op::PairedAtomic(..)),
    }
}

/// Whether the compiler combines a warp's atomics into one, as it does for integers at an address that it knows to be
/// the same in every lane.
pub fn is_combined(graph: &Graph, id: Id, op: Op) -> bool {
    matches!(op, Op::Atomic(Atomic::Combine(_), ty, _) if ty.size() == 4 && !ty.is_float())
        && graph[graph[id].inputs[0]].facts.is_uniform
}

pub fn access(graph: &Graph, id: Id, op: Op) -> Cost {
    let space = graph.array_touched(id).map(|array| array.space);
    let flops = match op {
        Op::Atomic(_, ty, _) if ty.is_float() => 1.0,
        Op::PairedAtomic(..) => 2.0,
        _ => 0.0,
    };
    let cost = match space {
        // An instruction can take a constant at a known address as its operand.
        Some(Space::Constant) if graph.constant(graph[id].inputs[0]).is_some() => Cost::default(),
        Some(Space::Constant) => Cost::of(&[(Other, 1.0)]),
        Some(Space::Shared) if is_swap_loop(op) => {
            Cost::of(&[(LoadStore, 2.0), (Fp32, 1.0), (Integer, 1.0), (Other, 2.0)])
        }
        _ if is_combined(graph, id, op) => Cost::of(&[(LoadStore, 1.0), (Integer, 2.0), (Other, 3.0)]),
        _ => Cost::of(&[(LoadStore, 1.0)]),
    };
    Cost { flops, ..cost }
}

pub fn effect(op: Op, ty: Scalar) -> Cost {
    match op {
        Op::Collective(Collective::Sync) | Op::Barrier | Op::ActiveMask | Op::Clock => Cost::of(&[(Other, 1.0)]),
        Op::Collective(Collective::All | Collective::Any | Collective::Ballot) => Cost::of(&[(Integer, 1.0)]),
        Op::Collective(_) => Cost::of(&[(LoadStore, if ty.size() == 8 { 2.0 } else { 1.0 })]),
        Op::GridBarrier | Op::Print(_) => Cost::of(&[(Other, 20.0)]),
        Op::Matrix(MatrixOp::Multiply(_) | MatrixOp::GroupMultiply(_)) => Cost::of(&[(Tensor, 1.0)]),
        Op::AsyncCopy(_) | Op::Matrix(MatrixOp::Load { .. } | MatrixOp::Store { .. } | MatrixOp::Transpose) => {
            Cost::of(&[(LoadStore, 1.0)])
        }
        // Its operands must first be moved to the registers that the warp shares.
        Op::BulkCopy(_) => Cost::of(&[(Other, 6.0)]),
        Op::Sync(Synchronise::Mbarrier(_)) => Cost::of(&[(LoadStore, 1.0), (Other, 1.0)]),
        Op::Fail(..) => Cost::default(),
        _ => Cost::of(&[(Other, 1.0)]),
    }
}
