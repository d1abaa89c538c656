//! C++'s arithmetic types. Several may share one of the machine's, as `long` and `long long` do.

use crate::ir::Scalar;

/// In the order in which the usual arithmetic conversions prefer them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Number {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Half,
    BrainFloat,
    Float,
    Double,
}

/// In the order of [`Number`].
const NUMBERS: [(Number, Scalar, &str); 16] = [
    (Number::Bool, Scalar::Bool, "bool"),
    (Number::Char, Scalar::I8, "char"),
    (Number::SignedChar, Scalar::I8, "signed char"),
    (Number::UnsignedChar, Scalar::U8, "unsigned char"),
    (Number::Short, Scalar::I16, "short"),
    (Number::UnsignedShort, Scalar::U16, "unsigned short"),
    (Number::Int, Scalar::I32, "int"),
    (Number::Unsigned, Scalar::U32, "unsigned"),
    (Number::Long, Scalar::I64, "long"),
    (Number::UnsignedLong, Scalar::U64, "unsigned long"),
    (Number::LongLong, Scalar::I64, "long long"),
    (Number::UnsignedLongLong, Scalar::U64, "unsigned long long"),
    (Number::Half, Scalar::F16, "half"),
    (Number::BrainFloat, Scalar::BF16, "__nv_bfloat16"),
    (Number::Float, Scalar::F32, "float"),
    (Number::Double, Scalar::F64, "double"),
];

impl Number {
    pub fn scalar(self) -> Scalar {
        NUMBERS[self as usize].1
    }

    pub fn name(self) -> &'static str {
        NUMBERS[self as usize].2
    }

    /// The type that CUDA's own functions use for one of the machine's.
    pub fn of(scalar: Scalar) -> Self {
        NUMBERS.iter().rfind(|entry| entry.1 == scalar).map_or(Self::Int, |entry| entry.0)
    }

    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    /// Whether it is one of the 16-bit floats, which CUDA defines as classes.
    pub fn is_short_float(self) -> bool {
        matches!(self, Self::Half | Self::BrainFloat)
    }

    /// What it becomes before any arithmetic.
    pub fn promoted(self) -> Self {
        self.max(Self::Int)
    }

    /// The type in which two numbers are combined.
    pub fn common(self, other: Self) -> Self {
        match (self.promoted().min(other.promoted()), self.promoted().max(other.promoted())) {
            (lower, higher) if higher.is_short_float() && lower != higher => Self::Float,
            (Self::UnsignedLong, Self::LongLong) => Self::UnsignedLongLong,
            (_, higher) => higher,
        }
    }
}
