//! What each operation does to one lane. Constant folding and the interpreter both use these functions.

use warpbook_model::numbers::float::{E4M3, E5M2};

use super::Scalar::{self, Bool, F32, F64};

/// An operation on one value, which gives a value of the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    /// Flips every bit of an integer, or a truth value.
    Not,
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ReverseBits,
    /// Cuts the bits of any value down to this type.
    Wrap,
    /// A function of a float: see [`Unary::maths`].
    Maths(u8),
}

type Function = fn(f64) -> f64;

/// Floats of every width are computed as `f64` and then rounded, which keeps the download small.
const MATHS: [(&str, Function); 36] = [
    ("sqrt", libm::sqrt),
    ("rsqrt", |x| 1.0 / libm::sqrt(x)),
    ("cbrt", libm::cbrt),
    ("exp", libm::exp),
    ("exp2", libm::exp2),
    ("exp10", |x| libm::pow(10.0, x)),
    ("expm1", libm::expm1),
    ("log", libm::log),
    ("log2", libm::log2),
    ("log10", libm::log10),
    ("log1p", libm::log1p),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("erf", libm::erf),
    ("erfc", libm::erfc),
    ("tgamma", libm::tgamma),
    ("lgamma", libm::lgamma),
    ("floor", libm::floor),
    ("ceil", libm::ceil),
    ("trunc", libm::trunc),
    ("round", libm::round),
    ("rint", libm::rint),
    // The codes of the 8-bit floats, as numbers.
    ("e4m3_code", |x| E4M3.encode_saturating(x).into()),
    ("e4m3_value", |code| E4M3.decode(u32::from(code as u8))),
    ("e5m2_code", |x| E5M2.encode_saturating(x).into()),
    ("e5m2_value", |code| E5M2.decode(u32::from(code as u8))),
];

impl Unary {
    /// The function that C's maths library calls `name`, such as `exp` or `floor`.
    pub fn maths(name: &str) -> Option<Self> {
        MATHS.iter().position(|entry| entry.0 == name).map(|index| Self::Maths(index as u8))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, ty: Scalar, a: u64) -> u64 {
        let width = 8 * ty.size();
        let (sign, unsigned) = (1 << (width - 1), a & u64::MAX >> (64 - width));
        match self {
            Self::Negate if ty.is_float() => a ^ sign,
            Self::Negate => ty.wrap(a.wrapping_neg()),
            Self::Not if ty == Bool => a ^ 1,
            Self::Not => ty.wrap(!a),
            Self::Abs if ty.is_float() => a & !sign,
            Self::Abs if ty.is_signed() => ty.wrap((a as i64).unsigned_abs()),
            Self::Abs => a,
            Self::CountOnes => unsigned.count_ones().into(),
            Self::LeadingZeros => (unsigned.leading_zeros() + width - 64).into(),
            Self::TrailingZeros => unsigned.trailing_zeros().min(width).into(),
            Self::ReverseBits => ty.wrap(a.reverse_bits() >> (64 - width)),
            Self::Wrap => ty.wrap(a),
            Self::Maths(index) => ty.encode(MATHS[usize::from(index)].1(ty.to_f64(a))),
        }
    }
}

/// An operation on two values of one type. Integers wrap round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Integers round towards zero.
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    /// Rounds down, as Python's `//` does.
    FloorDivide,
    /// Has the sign of the divisor, as Python's `%` does.
    Modulo,
    /// The upper half of an integer product.
    MultiplyHigh,
    /// For integers too, where a negative power gives 0.
    Power,
    /// Passes over a NaN.
    Min,
    /// Passes over a NaN.
    Max,
    And,
    Or,
    Xor,
    /// The count may be of any integer type. A count past the width shifts everything out, as on the GPU.
    ShiftLeft,
    ShiftRight,
    /// Adds a length to an index that is negative, as Python does.
    WrapIndex,
    Atan2,
    Hypot,
    CopySign,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Binary {
    /// The operation that a sign stands for in C and Rust.
    pub fn from_sign(sign: &str) -> Option<Self> {
        Some(match sign {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            "&" => Self::And,
            "|" => Self::Or,
            "^" => Self::Xor,
            "<<" => Self::ShiftLeft,
            ">>" => Self::ShiftRight,
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            _ => return None,
        })
    }

    /// Whether it gives a truth value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn compares(self) -> bool {
        self as u8 >= Self::Equal as u8
    }

    /// Whether a second operand of zero is a fault.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn divides(self, ty: Scalar) -> bool {
        !ty.is_float() && matches!(self, Self::Divide | Self::Remainder | Self::FloorDivide | Self::Modulo)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, ty: Scalar, a: u64, b: u64) -> u64 {
        let single = |bits| f32::from_bits(bits as u32);
        match (self, ty) {
            (_, F32) if self.compares() => self.compare(single(a), single(b)),
            _ if self.compares() && ty.is_float() => self.compare(ty.to_f64(a), ty.to_f64(b)),
            (_, Scalar::I32) if self.compares() => self.compare(a as i32, b as i32),
            (_, Scalar::U32) if self.compares() => self.compare(a as u32, b as u32),
            _ if self.compares() && ty.is_signed() => self.compare(a as i64, b as i64),
            _ if self.compares() => self.compare(a, b),
            (Self::Add, F32) => (single(a) + single(b)).to_bits().into(),
            (Self::Subtract, F32) => (single(a) - single(b)).to_bits().into(),
            (Self::Multiply, F32) => (single(a) * single(b)).to_bits().into(),
            _ if ty.is_float() => ty.encode(self.real(ty.to_f64(a), ty.to_f64(b))),
            _ => ty.wrap(self.integer(ty, a, b)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn compare<T: PartialOrd>(self, a: T, b: T) -> u64 {
        u64::from(match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Greater => a > b,
            _ => a >= b,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn real(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => libm::fmod(a, b),
            Self::FloorDivide if b == 0.0 => a / b,
            Self::FloorDivide => libm::round((a - real_modulo(a, b)) / b),
            Self::Modulo => real_modulo(a, b),
            Self::Power => libm::pow(a, b),
            // On the GPU, -0 is less than +0.
            Self::Min if a == b => f64::from_bits(a.to_bits() | b.to_bits()),
            Self::Max if a == b => f64::from_bits(a.to_bits() & b.to_bits()),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Atan2 => libm::atan2(a, b),
            Self::Hypot => libm::hypot(a, b),
            Self::CopySign => a.copysign(b),
            _ => f64::NAN,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer(self, ty: Scalar, a: u64, b: u64) -> u64 {
        let (signed, x, y) = (ty.is_signed(), a as i64, b as i64);
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            _ if self.divides(ty) && b == 0 => 0,
            // Most divisions are of small positive numbers, and a 32-bit division is the faster one.
            Self::Divide | Self::FloorDivide if (a | b) >> 32 == 0 => (a as u32 / b as u32).into(),
            Self::Remainder | Self::Modulo if (a | b) >> 32 == 0 => (a as u32 % b as u32).into(),
            Self::Divide | Self::FloorDivide if !signed => a / b,
            Self::Remainder | Self::Modulo if !signed => a % b,
            Self::Divide => x.wrapping_div(y) as u64,
            Self::Remainder => x.wrapping_rem(y) as u64,
            Self::FloorDivide => (x.wrapping_div(y) - i64::from(rounds_up(x, y))) as u64,
            Self::Modulo => (x.wrapping_rem(y) + if rounds_up(x, y) { y } else { 0 }) as u64,
            Self::MultiplyHigh if signed => ((i128::from(x) * i128::from(y)) >> (8 * ty.size())) as u64,
            Self::MultiplyHigh => ((u128::from(a) * u128::from(b)) >> (8 * ty.size())) as u64,
            Self::Power if signed && y < 0 && x.unsigned_abs() != 1 => 0,
            Self::Power => a.wrapping_pow(b as u32),
            Self::Min if signed => x.min(y) as u64,
            Self::Max if signed => x.max(y) as u64,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.unbounded_shl(b as u32),
            Self::ShiftRight if signed => x.unbounded_shr(b as u32) as u64,
            Self::ShiftRight => a.unbounded_shr(b as u32),
            Self::WrapIndex => a.wrapping_add(b & (x >> 63) as u64),
            _ => 0,
        }
    }
}

/// Whether dividing towards zero gives more than the true quotient.
fn rounds_up(x: i64, y: i64) -> bool {
    x.wrapping_rem(y) != 0 && (x < 0) != (y < 0)
}

fn real_modulo(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

/// The same number in another type, as near as that type allows. Integers wrap and floats saturate.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn convert(from: Scalar, to: Scalar, a: u64) -> u64 {
    match to {
        _ if from.is_float() => to.encode(from.to_f64(a)),
        Bool => u64::from(a != 0),
        F32 if from == Scalar::U64 => (a as f32).to_bits().into(),
        F32 => (a as i64 as f32).to_bits().into(),
        _ if to.is_float() => to.encode(from.to_f64(a)),
        _ => to.wrap(a),
    }
}

/// `a * b + c` for floats, rounded once.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn fused_multiply_add(ty: Scalar, a: u64, b: u64, c: u64) -> u64 {
    let (a, b, c) = (ty.to_f64(a), ty.to_f64(b), ty.to_f64(c));
    let sum = a * b + c;
    // The product of narrower floats is exact, so rounding twice can only go wrong at a tie.
    let is_tie = sum.to_bits() & 0x1fff_ffff == 0x1000_0000;
    match ty {
        F64 => libm::fma(a, b, c).to_bits(),
        F32 if is_tie => libm::fmaf(a as f32, b as f32, c as f32).to_bits().into(),
        _ => ty.encode(sum),
    }
}

/// How an atomic operation combines the value in memory with its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Combine(Binary),
    Exchange,
    /// Counts up to the operand, then starts again from 0.
    Increment,
    /// Counts down to 0, then starts again from the operand.
    Decrement,
    /// Writes the operand if memory holds the expected value.
    CompareExchange,
}

impl Atomic {
    /// What memory holds afterwards.
    pub fn apply(self, ty: Scalar, old: u64, operand: u64, expected: u64) -> u64 {
        match self {
            Self::Combine(op) => op.apply(ty, old, operand),
            Self::Increment if old >= operand => 0,
            Self::Increment => ty.wrap(old + 1),
            Self::Decrement if old != 0 && old <= operand => ty.wrap(old - 1),
            Self::CompareExchange if old != expected => old,
            Self::Exchange | Self::Decrement | Self::CompareExchange => operand,
        }
    }
}
