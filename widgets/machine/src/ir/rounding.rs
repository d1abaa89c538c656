//! Floats as PTX's modifiers finish them: rounded in a chosen direction, flushed to zero, or clamped.

use warpbook_model::numbers::float::{self, Format};

use super::Scalar::{self, BF16, F16, F32, F64, I64, U64};
use super::{Binary, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// A tie goes to the even neighbour.
    Nearest,
    /// A tie goes away from zero.
    NearestAway,
    TowardsZero,
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    pub rounding: Rounding,
    /// Any of the constants below.
    pub options: u8,
}

impl Finish {
    /// Subnormal inputs and results become zero.
    pub const FLUSHES: u8 = 1;
    /// The result is held between 0 and 1.
    pub const SATURATES: u8 = 2;
    /// What would be infinite becomes the largest number.
    pub const STAYS_FINITE: u8 = 4;
    /// A negative result becomes zero.
    pub const RECTIFIES: u8 = 8;
    /// A minimum or maximum does not pass over a NaN.
    pub const KEEPS_NAN: u8 = 16;

    pub const PLAIN: Self = Self { rounding: Rounding::Nearest, options: 0 };

    fn has(self, option: u8) -> bool {
        self.options & option != 0
    }

    fn flush(self, format: Option<Format>, value: f64) -> f64 {
        let is_flushed = self.has(Self::FLUSHES) && format.is_some_and(|format| value.abs() < format.least_normal());
        if is_flushed { 0_f64.copysign(value) } else { value }
    }

    /// The bits of a result.
    fn encode(self, to: Form, mut value: f64) -> u64 {
        if self.has(Self::SATURATES) {
            value = if value > 0.0 { value.min(1.0) } else { 0.0 };
        } else if self.has(Self::RECTIFIES) && value <= 0.0 {
            value = 0.0;
        }
        let Some(format) = to.format() else { return value.to_bits() };
        let nudged = if self.rounding == Rounding::NearestAway { value * (1.0 + f64::EPSILON) } else { value };
        let mut code = format.encode(nudged);
        // How much larger than the exact value's the nearest number's magnitude is.
        let excess = (format.decode(code) - value) * value.signum();
        let goes_outwards = match self.rounding {
            Rounding::Nearest | Rounding::NearestAway => None,
            Rounding::TowardsZero => Some(false),
            direction => Some((direction == Rounding::Up) == value.is_sign_positive()),
        };
        match goes_outwards {
            Some(true) if excess < 0.0 => code += 1,
            Some(false) if excess > 0.0 => code -= 1,
            _ => {}
        }
        let rounded = format.decode(code);
        if self.has(Self::STAYS_FINITE) && !rounded.is_finite() {
            code = format.encode_saturating(value);
        } else if self.flush(Some(format), rounded) != rounded && !rounded.is_nan() {
            code = format.encode(0_f64.copysign(rounded));
        }
        u64::from(code) << if to == Form::Tf32 { 13 } else { 0 }
    }
}

/// A type that `cvt` knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar(Scalar),
    /// Held as a `float` whose low 13 bits are zero.
    Tf32,
    E4m3,
    E5m2,
}

impl Form {
    pub fn bits(self) -> u32 {
        match self {
            Self::Scalar(ty) => 8 * ty.size(),
            Self::Tf32 => 32,
            Self::E4m3 | Self::E5m2 => 8,
        }
    }

    /// None for integers and doubles.
    fn format(self) -> Option<Format> {
        Some(match self {
            Self::Scalar(F32) => float::FP32,
            Self::Scalar(F16) => float::FP16,
            Self::Scalar(BF16) => float::BF16,
            Self::Scalar(_) => return None,
            Self::Tf32 => float::TF32,
            Self::E4m3 => float::E4M3,
            Self::E5m2 => float::E5M2,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealOp {
    Binary(Binary),
    MultiplyAdd,
    /// One that needs no rounding: a change of sign, or a step to a whole number.
    Exact(Unary),
    Reciprocal,
    /// One of the special-function unit's.
    Function(Unary),
}

/// A sum, and what rounding it to a double lost.
fn exact_sum(a: f64, b: f64, rounding: Rounding) -> (f64, f64) {
    // Terms that cancel give -0 when rounding down, and otherwise +0.
    let sum = if rounding == Rounding::Down { -(-a - b) } else { a + b };
    let share = sum - a;
    (sum, if sum.is_finite() { (a - (sum - share)) + (b - share) } else { 0.0 })
}

pub fn real(op: RealOp, ty: Scalar, finish: Finish, inputs: [u64; 3]) -> u64 {
    let [a, b, c] = inputs.map(|bits| finish.flush(Form::Scalar(ty).format(), ty.to_f64(bits)));
    let (value, rest) = match op {
        RealOp::Binary(Binary::Add) => exact_sum(a, b, finish.rounding),
        RealOp::Binary(Binary::Subtract) => exact_sum(a, -b, finish.rounding),
        RealOp::Binary(_) if finish.has(Finish::KEEPS_NAN) && (a.is_nan() || b.is_nan()) => (f64::NAN, 0.0),
        RealOp::Binary(op) => (f64::from_bits(op.apply(F64, a.to_bits(), b.to_bits())), 0.0),
        RealOp::MultiplyAdd if ty == F64 => (libm::fma(a, b, c), 0.0),
        RealOp::MultiplyAdd => exact_sum(a * b, c, finish.rounding),
        RealOp::Reciprocal => (1.0 / a, 0.0),
        RealOp::Exact(op) | RealOp::Function(op) => (f64::from_bits(op.apply(F64, a.to_bits())), 0.0),
    };
    finish.encode(Form::Scalar(ty), if ty == F64 { value } else { made_odd(value, rest) })
}

/// Makes the last bit of a double that has lost `rest` odd, so that it looks neither like a tie nor like a narrower float.
fn made_odd(value: f64, rest: f64) -> f64 {
    match rest > 0.0 {
        _ if rest == 0.0 || value.to_bits() & 1 == 1 => value,
        true => value.next_up(),
        false => value.next_down(),
    }
}

/// Rounds in a direction, given the nearest double and what that has lost.
fn directed(nearest: f64, rest: f64, rounding: Rounding) -> f64 {
    let is_inward = rounding == Rounding::TowardsZero && rest * nearest < 0.0;
    if rest > 0.0 && (is_inward || rounding == Rounding::Up) {
        nearest.next_up()
    } else if rest < 0.0 && (is_inward || rounding == Rounding::Down) {
        nearest.next_down()
    } else {
        nearest
    }
}

pub fn convert(from: Form, to: Form, finish: Finish, bits: u64) -> u64 {
    let value = match (from, from.format()) {
        (Form::Scalar(F32), format) => finish.flush(format, F32.to_f64(bits)),
        (Form::Scalar(ty @ (I64 | U64)), _) => {
            let (whole, near) = (if ty == I64 { i128::from(bits as i64) } else { bits.into() }, ty.to_f64(bits));
            let rest = (whole - near as i128).signum() as f64;
            if to.format().is_some() { made_odd(near, rest) } else { directed(near, rest, finish.rounding) }
        }
        (Form::Scalar(ty), _) => ty.to_f64(bits),
        (_, format) => format.map_or(0.0, |format| format.decode(bits as u32)),
    };
    // In a conversion, only a `float` is flushed.
    let options = if to == Form::Scalar(F32) { finish.options } else { finish.options & !Finish::FLUSHES };
    Finish { options, ..finish }.encode(to, value)
}
