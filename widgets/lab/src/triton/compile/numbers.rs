//! Triton's arithmetic: the types of constants, promotion, casts and the operators.

use super::Compiler;
use super::advice::LOAD_FIRST;
use super::object::Object;
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, BF16, Bool, F16, F32, F64, I32, I64, U8, U16, U32, U64};
use crate::ir::{Binary, Unary, convert};
use crate::triton::kernel::{Op, Type, Value};

fn rank(ty: Scalar) -> u32 {
    if ty == Bool { 0 } else { ty.size() }
}

/// As in C, but with nothing widened to 32 bits first.
pub fn wider_integer(a: Scalar, b: Scalar) -> Scalar {
    if (rank(a), !a.is_signed()) > (rank(b), !b.is_signed()) { a } else { b }
}

pub fn unsigned(ty: Scalar) -> Scalar {
    [U8, U16, U32, U64][ty.size().ilog2() as usize]
}

fn signed(ty: Scalar) -> Scalar {
    [Scalar::I8, Scalar::I16, I32, I64][ty.size().ilog2() as usize]
}

pub fn fits(whole: i128, ty: Scalar) -> bool {
    (ty.range().0.into()..=ty.range().1.into()).contains(&whole)
}

/// The type in which two are combined. A constant is weak: it takes the other's type, unless it is of a higher kind.
fn promote([(a, is_a_weak), (b, is_b_weak)]: [(Scalar, bool); 2], divides: bool) -> Option<Scalar> {
    let kind = |ty: Scalar| u8::from(ty != Bool) + u8::from(ty.is_float());
    let (weak, strong) = if is_a_weak { (a, b) } else { (b, a) };
    let either = |ty| a == ty || b == ty;
    let common = match () {
        () if is_a_weak != is_b_weak && kind(weak) <= kind(strong) => strong,
        () if a == b => a,
        () if either(F64) => F64,
        () if either(F32) => F32,
        () if either(F16) => F16,
        () if either(BF16) => F32,
        () if a.is_float() && b.is_float() => F16,
        () if a.is_float() || b.is_float() || (divides && a.is_signed() != b.is_signed()) => return None,
        () => wider_integer(a, b),
    };
    Some(if divides && matches!(common, F16 | BF16) { F32 } else { common })
}

impl<'s> Compiler<'s> {
    /// The type of a value, or that which a constant has on its own.
    fn own_type(&self, object: &Object<'s>) -> Result<Type> {
        Ok(Type::Number(match *object {
            Object::Tile(value) => return Ok(self.ty(value)),
            Object::Bool(_) => Bool,
            Object::Integer(whole) => match [I32, U32, I64, U64].into_iter().find(|&ty| fits(whole, ty)) {
                Some(ty) => ty,
                None => return self.fail(format!("{whole} does not fit in 64 bits")),
            },
            Object::Real(real) if real == 0.0 || !real.is_finite() || (real as f32).is_normal() => F32,
            Object::Real(_) => F64,
            _ => {
                let error = self.error(format!("expected a number or a tile, found {}", self.describe(object)));
                return Err(if object.is_none() {
                    error.with_hint("test for it with `is None` or `is not None`")
                } else {
                    error
                });
            }
        }))
    }

    /// A tile in which every element is a number.
    pub fn constant(&mut self, number: &Object<'s>, ty: Scalar, shape: &[u32]) -> Value {
        let bits = match (number.as_integer(), number.as_real().unwrap_or(0.0)) {
            (Some(whole), _) if !ty.is_float() => convert(I64, ty, whole as u64),
            (_, real) if ty == F64 || !ty.is_float() => ty.encode(real),
            (_, real) => ty.encode((real as f32).into()),
        };
        self.compute(Op::Constant(bits), &[], Type::Number(ty), shape)
    }

    /// A value of the run, for that or for a constant.
    pub fn value(&mut self, object: &Object<'s>) -> Result<Value> {
        match *object {
            _ if self.frame.is_host => self.fail("host code cannot make a tile"),
            Object::Tile(value) => Ok(value),
            _ => self.own_type(object).map(|ty| self.constant(object, ty.held(), &[])),
        }
    }

    /// The type of a value that must not be a pointer.
    pub fn number_type(&self, value: Value, user: &str) -> Result<Scalar> {
        match self.ty(value) {
            Type::Number(ty) => Ok(ty),
            Type::Pointer(_) => self.fail_with(format!("`{user}` does not work on pointers"), LOAD_FIRST),
        }
    }

    pub fn cast_object(&mut self, object: &Object<'s>, to: Type) -> Result<Value> {
        self.value(object).and_then(|value| self.cast(value, to))
    }

    pub fn cast(&mut self, value: Value, to: Type) -> Result<Value> {
        let (from, shape) = (self.ty(value), self.shape(value));
        let is_tiny = |ty: Type| ty.held().is_float() && ty.held().size() == 1;
        let is_address = |ty: Type| ty.is_pointer() || matches!(ty.held(), I64 | U64);
        match () {
            () if from == to => Ok(value),
            () if is_address(from) && is_address(to) => {
                self.kernel.casts_pointers |= to.is_pointer();
                Ok(self.alias(value, to, &shape))
            }
            () if to.is_pointer() || (from.is_pointer() && to.held() != Bool) => {
                let message = format!("{} cannot be converted to {}", self.describe(&Object::Tile(value)), to.name());
                self.fail_with(
                    message,
                    if to.is_pointer() {
                        "for the type that it points at, write `x.dtype.element_ty`"
                    } else {
                        LOAD_FIRST
                    },
                )
            }
            () if (is_tiny(from) || is_tiny(to)) && from.held().is_float() != to.held().is_float() => self.fail_with(
                format!("Triton cannot convert {} to {}", from.name(), to.name()),
                "go by way of float32, or write `0.0` for `0`",
            ),
            // The GPU converts a float to 16 bits and keeps the low 8, so a byte wraps round.
            () if from.held().is_float() && matches!(to.held(), Scalar::I8 | U8) => {
                let wide = self.cast(value, Type::Number(if to.held() == U8 { U16 } else { Scalar::I16 }))?;
                Ok(self.compute(Op::Unary(Unary::Wrap), &[wide], to, &shape))
            }
            () => Ok(self.compute(Op::Convert { is_towards_zero: false }, &[value], to, &shape)),
        }
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Result<Value> {
        let from = self.ty(value);
        if from == to || from.is_pointer() || to.is_pointer() {
            return self.cast(value, to);
        } else if rank(from.held()) != rank(to.held()) {
            return self.fail(format!(
                "a bitcast keeps the width, so it cannot turn {} into {}",
                from.name(),
                to.name()
            ));
        }
        Ok(self.compute(Op::Unary(Unary::Wrap), &[value], to, &self.shape(value)))
    }

    /// Brings two operands to one type.
    pub fn unify(&mut self, user: &str, a: &Object<'s>, b: &Object<'s>) -> Result<[Value; 2]> {
        let mut types = [(Bool, false); 2];
        for (ty, object) in types.iter_mut().zip([a, b]) {
            let own = if let Object::Tile(value) = *object {
                self.number_type(value, user)?
            } else {
                self.own_type(object)?.held()
            };
            *ty = (own, object.is_number());
        }
        let Some(ty) = promote(types, matches!(user, "/" | "//" | "%")) else {
            let [a, b] = types.map(|ty| Type::Number(ty.0).name());
            return self.fail_with(format!("`{user}` cannot combine {a} and {b}"), "convert one with `.to(…)`");
        };
        let mut convert = |object: &Object<'s>| match *object {
            Object::Tile(value) => self.cast(value, Type::Number(ty)),
            Object::Integer(whole) if !ty.is_float() && !fits(whole, ty) => self.fail_with(
                format!("{whole} does not fit in {}", Type::Number(ty).name()),
                "convert the other operand with `.to(…)`",
            ),
            _ => Ok(self.constant(object, ty, &[])),
        };
        Ok([convert(a)?, convert(b)?])
    }

    /// An instruction that works element by element, on operands that are broadcast together.
    pub fn elementwise(&mut self, op: Op, operands: &[Value], ty: Type) -> Result<Value> {
        let shape = self.common_shape(operands)?;
        let operands: Vec<_> = operands.iter().map(|&operand| self.repeatable(operand, &shape)).collect();
        Ok(self.compute(op, &operands, ty, &shape))
    }

    pub fn unary(&mut self, sign: &str, operand: &Object<'s>) -> Result<Object<'s>> {
        let Object::Tile(value) = *operand else { return self.constant_unary(sign, operand) };
        let op = match (sign, self.number_type(value, sign)?) {
            ("+", _) => {
                self.warn("a `+` sign before a value of the run", "leave it out");
                return Ok(operand.clone());
            }
            ("-", Bool) => return Ok(operand.clone()),
            // Triton subtracts from 0, so the negative of 0.0 has no sign.
            ("-", ty) if ty.is_float() => return self.binary("-", &Object::Integer(0), operand),
            ("-", _) => Unary::Negate,
            ("not", Bool) => Unary::Not,
            ("~", ty) if !ty.is_float() => Unary::Not,
            ("not", _) => {
                return self.fail_with(
                    format!("`not` needs a truth value, but this is {}", self.describe(operand)),
                    "compare it, as in `x == 0`",
                );
            }
            _ => return self.fail(format!("`{sign}` does not work on {}", self.describe(operand))),
        };
        self.elementwise(Op::Unary(op), &[value], self.ty(value)).map(Object::Tile)
    }

    /// `and` or `or`, of values of the run.
    pub fn logical(&mut self, is_and: bool, a: &Object<'s>, b: &Object<'s>) -> Result<Object<'s>> {
        for operand in [a, b] {
            if self.own_type(operand)? != Type::Number(Bool) {
                let message = format!("`and` and `or` need truth values, but one is {}", self.describe(operand));
                return self.fail_with(message, "compare it, as in `x != 0`");
            }
        }
        self.binary(if is_and { "&" } else { "|" }, a, b)
    }

    pub fn binary(&mut self, sign: &str, a: &Object<'s>, b: &Object<'s>) -> Result<Object<'s>> {
        let has_tile = [a, b].iter().any(|it| matches!(it, Object::Tile(_)));
        if !has_tile || sign.starts_with("is") {
            return self.constant_binary(sign, a, b);
        }
        self.spend(1)?;
        let Some(op) = Binary::from_sign(if sign == "//" { "/" } else { sign }) else {
            let hint = match sign {
                "**" => "multiply it out, as in `x * x`, or use `libdevice.pow`",
                "@" => "use `tl.dot`",
                _ => "compare with `==`, and join the comparisons with `|`",
            };
            return self.fail_with(format!("Triton has no `{sign}` for values of the run"), hint);
        };
        let types = [self.own_type(a)?, self.own_type(b)?];
        let value = match (sign, types.map(Type::is_pointer)) {
            ("+" | "-", [true, false]) => self.offset(a, b, sign == "-")?,
            ("+", [false, true]) => self.offset(b, a, false)?,
            // A constant in a comparison is not weak.
            _ if op.compares() => {
                let (a, b) = (Object::Tile(self.value(a)?), Object::Tile(self.value(b)?));
                let operands = self.unify(sign, &a, &b)?;
                self.elementwise(Op::Binary(op), &operands, Type::Number(Bool))?
            }
            _ => self.arithmetic_on_tiles(sign, op, [a, b], types[usize::from(a.is_number())].held())?,
        };
        Ok(Object::Tile(value))
    }

    /// `leader` is the type of the first operand that is not a constant.
    fn arithmetic_on_tiles(
        &mut self,
        sign: &str,
        op: Binary,
        [a, b]: [&Object<'s>; 2],
        leader: Scalar,
    ) -> Result<Value> {
        let mut operands = self.unify(sign, a, b)?;
        let common = self.ty(operands[0]).held();
        let (op, ty) = match (sign, common) {
            ("//", _) if common.is_float() => {
                return self.fail_with("`//` works only on integers in Triton", "write `tl.floor(a / b)`");
            }
            ("&" | "|" | "^" | "<<" | ">>", _) if common.is_float() => {
                return self.fail_with(
                    format!("`{sign}` does not work on floats"),
                    "put comparisons in brackets, as in `(a < b) & (c < d)`",
                );
            }
            ("/", _) if !common.is_float() => (op, F32),
            ("+" | "-", Bool) => (Binary::Xor, Bool),
            (">>", _) if leader.is_signed() => (op, signed(common)),
            _ => (op, common),
        };
        for operand in &mut operands {
            *operand = self.cast(*operand, Type::Number(ty))?;
        }
        let result = self.elementwise(Op::Binary(op), &operands, Type::Number(ty))?;
        if sign == ">>" { self.cast(result, Type::Number(common)) } else { Ok(result) }
    }

    fn offset(&mut self, pointers: &Object<'s>, count: &Object<'s>, is_back: bool) -> Result<Value> {
        let (pointers, mut count) = (self.value(pointers)?, self.value(count)?);
        if self.ty(count).held().is_float() {
            return self.fail_with(
                format!("a pointer moves by a whole number, but this is {}", self.describe(&Object::Tile(count))),
                "divide with `//`, and load indices from a buffer of integers, such as `iota:64:int32`; \
                to add what it points at, use `tl.load`",
            );
        } else if is_back {
            count = self.elementwise(Op::Unary(Unary::Negate), &[count], self.ty(count))?;
        }
        self.elementwise(Op::Offset, &[pointers, count], self.ty(pointers))
    }
}
