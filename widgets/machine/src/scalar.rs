//! The types of a lane's values, and how each is held in 64 bits.
//!
//! Signed integers are sign-extended and everything else is zero-extended, so widening an integer is free.

use std::fmt::Write;

use warpbook_model::numbers::float;

use crate::error::{Error, Result, listed};

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    BF16,
    F32,
    F64,
    /// This and the next are the 8-bit floats, which only Triton computes with.
    E4M3,
    E5M2,
}

use Scalar::{BF16, Bool, E4M3, E5M2, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};

const NAMES: [(Scalar, &str); 15] = [
    (Bool, "bool"),
    (I8, "int8"),
    (U8, "uint8"),
    (I16, "int16"),
    (U16, "uint16"),
    (I32, "int32"),
    (U32, "uint32"),
    (I64, "int64"),
    (U64, "uint64"),
    (F16, "float16"),
    (BF16, "bfloat16"),
    (F32, "float32"),
    (F64, "float64"),
    (E4M3, "float8_e4m3fn"),
    (E5M2, "float8_e5m2"),
];

impl Scalar {
    /// NumPy's name for it, such as `float32`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The type of that name.
    pub fn parse(name: &str) -> Result<Self> {
        let unknown = || Error::general(format!("`{name}` is not a type: use {}", listed(NAMES.map(|entry| entry.1))));
        NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0).ok_or_else(unknown)
    }

    /// Its size in bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn size(self) -> u32 {
        match self {
            Bool | I8 | U8 | E4M3 | E5M2 => 1,
            I16 | U16 | F16 | BF16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    /// Whether it is a floating-point type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_float(self) -> bool {
        matches!(self, F16 | BF16 | F32 | F64 | E4M3 | E5M2)
    }

    /// Whether it is a signed integer type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// Cuts any bits down to a value of this type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[doc(hidden)]
    pub fn wrap(self, bits: u64) -> u64 {
        match self {
            Bool => u64::from(bits as u8 != 0),
            I8 => bits as i8 as u64,
            I16 => bits as i16 as u64,
            I32 => bits as i32 as u64,
            U8 | E4M3 | E5M2 => bits as u8 as u64,
            U16 | F16 | BF16 => bits as u16 as u64,
            U32 | F32 => bits as u32 as u64,
            I64 | U64 | F64 => bits,
        }
    }

    /// The least and the greatest value of an integer type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[doc(hidden)]
    pub fn range(self) -> (i64, u64) {
        let unused = 64 - 8 * self.size();
        match self {
            Bool => (0, 1),
            _ if self.is_signed() => (i64::MIN >> unused, i64::MAX as u64 >> unused),
            _ => (0, u64::MAX >> unused),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[doc(hidden)]
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            F64 => f64::from_bits(bits),
            F32 => f32::from_bits(bits as u32).into(),
            BF16 => f32::from_bits((bits as u32) << 16).into(),
            F16 | E4M3 | E5M2 => self.decode_narrow(bits),
            U64 => bits as f64,
            _ => bits as i64 as f64,
        }
    }

    /// Rounds to the nearest float, or towards zero to an integer. Integers saturate, and NaN gives 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[doc(hidden)]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            F64 => value.to_bits(),
            F32 => (value as f32).to_bits().into(),
            F16 | BF16 | E4M3 | E5M2 => self.encode_narrow(value),
            Bool => u64::from(value != 0.0),
            _ if self.is_signed() => (value as i64).clamp(self.range().0, self.range().1 as i64) as u64,
            _ => (value as u64).min(self.range().1),
        }
    }

    #[inline(never)]
    fn decode_narrow(self, bits: u64) -> f64 {
        match self {
            E4M3 => float::E4M3.decode(bits as u32),
            E5M2 => float::E5M2.decode(bits as u32),
            _ => float::FP16.decode(bits as u32),
        }
    }

    /// The GPU's conversions to 8 bits stop at the largest number.
    #[inline(never)]
    fn encode_narrow(self, value: f64) -> u64 {
        u64::from(match self {
            E4M3 => float::E4M3.encode_saturating(value),
            E5M2 => float::E5M2.encode_saturating(value),
            BF16 => float::BF16.encode(value),
            _ => float::FP16.encode(value),
        })
    }

    /// The value at the start of `bytes`.
    #[inline]
    #[doc(hidden)]
    pub fn read(self, bytes: &[u8]) -> u64 {
        self.wrap(match (self.size(), bytes) {
            (4, &[a, b, c, d, ..]) => u32::from_le_bytes([a, b, c, d]).into(),
            (8, &[a, b, c, d, e, f, g, h, ..]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            (size, _) => bytes[..size as usize].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        })
    }

    /// Puts a value at the start of `bytes`.
    #[inline]
    #[doc(hidden)]
    pub fn write(self, bits: u64, bytes: &mut [u8]) {
        match self.size() as usize {
            4 => bytes[..4].copy_from_slice(&(bits as u32).to_le_bytes()),
            size => bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]),
        }
    }

    /// Appends the shortest text that gives the value back.
    #[inline]
    #[doc(hidden)]
    pub fn format(self, bits: u64, out: &mut String) {
        let single = f32::from_bits(bits as u32);
        // From 2 to the 24th on, the shortest digits of a `float` would be padded with zeros that it does not hold.
        if self == F32 && (single == 0.0 || (1e-5..16_777_216.0).contains(&f64::from(single).abs())) {
            return out.push_str(zmij::Buffer::new().format_finite(single));
        }
        self.format_any(bits, out);
    }

    fn format_any(self, bits: u64, out: &mut String) {
        let value = self.to_f64(bits);
        let is_plain = value == 0.0 || (1e-5..1e15).contains(&value.abs());
        let _ = match self {
            U64 => write!(out, "{bits}"),
            _ if !self.is_float() => write!(out, "{}", bits as i64),
            _ if value.is_nan() => out.write_str("nan"),
            F32 if !is_plain => write!(out, "{:e}", value as f32),
            _ if is_plain => out.write_str(zmij::Buffer::new().format_finite(value)),
            _ => write!(out, "{value:e}"),
        };
    }
}
