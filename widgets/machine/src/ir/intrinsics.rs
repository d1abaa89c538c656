//! Single instructions of the GPU that only compute, and that C++ has no operator for. Inline PTX writes them.

use super::rounding::{Finish, Form, RealOp, convert, real};
use super::{Builder, Op, Scalar, Value};

/// A function of up to three inputs, which the comments call `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// Any function of three bits, given by its truth table, on each of 32.
    Logic(u8),
    /// Four bytes out of the eight in `a` and `b`, chosen by the digits of `c`.
    Permute,
    /// Shifts the 64 bits that `b` and `a` make by `c`, and keeps one half.
    Funnel { is_left: bool, clamps: bool },
    /// The `c` bits of `a` from bit `b` up, extended as the type asks.
    Extract(Scalar),
    /// `b` with a field replaced by `a`. The two low bytes of `c` are its position and length.
    Insert(Scalar),
    /// The position of the highest bit that is not a sign bit or, if told, the shift that would put it on top.
    FindHighest(Scalar, bool),
    /// `c + |a - b|`.
    AddDistance(Scalar),
    /// `c` plus the products of the equal parts of `a` with the low bytes of `b`.
    Dot { terms: u8, are_signed: [bool; 2] },
    /// The lane that lane `a` reads in a shuffle with PTX's two operands. If that is out of range, it is `a + 32`.
    ShuffleSource(Shuffle),
    /// Arithmetic on a float, or on a pair of short ones.
    Real { op: RealOp, element: Scalar, is_pair: bool, finish: Finish },
    /// Converts to a float. A pair is made of the pair `a`, or of `a` in its upper half and `b` in its lower.
    Convert { from: Form, to: Form, is_pair: bool, is_from_pair: bool, finish: Finish },
}

/// The lowest `count` bits, set.
fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The low `count` bits of a value, with the highest of them copied upwards if it is signed.
fn extend(value: u64, count: u32, is_signed: bool) -> u64 {
    let is_negative = is_signed && count > 0 && value >> (count.min(64) - 1) & 1 == 1;
    if is_negative { value | !low_bits(count) } else { value & low_bits(count) }
}

impl Intrinsic {
    #[inline(never)]
    pub fn apply(self, a: u64, b: u64, c: u64) -> u64 {
        let (both, word) = (b << 32 | a & low_bits(32), |bits: u64| bits & low_bits(32));
        match self {
            Self::Logic(table) => word((0..8).filter(|row| table >> row & 1 == 1).fold(0, |any, row| {
                let side = |input: u64, bit: u8| if row & bit == 0 { !input } else { input };
                any | side(a, 4) & side(b, 2) & side(c, 1)
            })),
            Self::Permute => (0..4).fold(0, |result, place| {
                let digit = c >> (4 * place);
                let byte = both >> (8 * (digit & 7)) & 0xff;
                result | (if digit & 8 == 0 { byte } else { (byte >> 7) * 0xff }) << (8 * place)
            }),
            Self::Funnel { is_left, clamps } => {
                let count = if clamps { c.min(32) } else { c & 31 };
                word(if is_left { both << count >> 32 } else { both >> count })
            }
            Self::Extract(ty) => {
                let position = u32::from(b as u8);
                let shifted = match ty.is_signed() {
                    true => (a as i64).unbounded_shr(position) as u64,
                    false => a.unbounded_shr(position),
                };
                ty.wrap(extend(shifted, (c as u8).into(), ty.is_signed()))
            }
            Self::Insert(ty) => {
                let position = u32::from(c as u8);
                let field = low_bits(((c >> 8) as u8).into()).unbounded_shl(position);
                ty.wrap(b & !field | a.unbounded_shl(position) & field)
            }
            Self::FindHighest(ty, as_shift) => {
                let bits = if ty.is_signed() && (a as i64) < 0 { !a } else { a };
                let place = |highest| if as_shift { 8 * ty.size() - 1 - highest } else { highest };
                bits.checked_ilog2().map_or(u32::MAX, place).into()
            }
            Self::AddDistance(ty) => {
                ty.wrap(c.wrapping_add(if ty.is_signed() { (a as i64).abs_diff(b as i64) } else { a.abs_diff(b) }))
            }
            Self::Dot { terms, are_signed } => word((0..u32::from(terms)).fold(c, |sum, term| {
                let width = 32 / u32::from(terms);
                let left = extend(a >> (width * term), width, are_signed[0]);
                sum.wrapping_add(left.wrapping_mul(extend(b >> (8 * term), 8, are_signed[1])))
            })),
            Self::ShuffleSource(mode) => shuffle_source(mode, a as i64, b as i64 & 31, c as i64) as u64,
            Self::Real { op, element, is_pair: false, finish } => real(op, element, finish, [a, b, c]),
            Self::Real { op, element, finish, .. } => [0, 16].into_iter().fold(0, |pair, shift| {
                pair | real(op, element, finish, [a, b, c].map(|input| input >> shift & 0xffff)) << shift
            }),
            Self::Convert { from, to, is_pair: false, finish, .. } => convert(from, to, finish, a),
            Self::Convert { from, to, is_from_pair, finish, .. } => {
                let (upper, lower) = if is_from_pair { (a >> from.bits(), a & low_bits(from.bits())) } else { (a, b) };
                convert(from, to, finish, upper) << to.bits() | convert(from, to, finish, lower)
            }
        }
    }
}

fn shuffle_source(mode: Shuffle, lane: i64, operand: i64, bounds: i64) -> i64 {
    let segment = bounds >> 8 & 31;
    let limit = lane & segment | bounds & 31 & !segment;
    let named = match mode {
        Shuffle::Up => lane - operand,
        Shuffle::Down => lane + operand,
        Shuffle::Butterfly => lane ^ operand,
        Shuffle::Index => lane & segment | operand & !segment,
    };
    let is_in_range = if mode == Shuffle::Up { named >= limit } else { named <= limit };
    if is_in_range { named } else { lane + 32 }
}

/// The modes of PTX's `shfl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Butterfly,
}

impl Builder<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, result: Scalar, inputs: &[Value]) -> Value {
        self.compute(Op::Intrinsic(intrinsic), result, inputs)
    }
}
