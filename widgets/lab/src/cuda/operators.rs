//! What the operators do, with C's conversions.

use super::compiler::Compiler;
use super::operand::{Operand, Place};
use super::types::{Kind, common, promoted};
use crate::diagnostic::Result;
use crate::ir::Scalar::{Bool, I32, I64};
use crate::ir::{Binary, Unary, Value};

fn operation(sign: &str) -> Option<Binary> {
    Some(match sign {
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        "%" => Binary::Remainder,
        "&" => Binary::And,
        "|" => Binary::Or,
        "^" => Binary::Xor,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        "==" => Binary::Equal,
        "!=" => Binary::NotEqual,
        "<" => Binary::Less,
        "<=" => Binary::LessOrEqual,
        ">" => Binary::Greater,
        ">=" => Binary::GreaterOrEqual,
        _ => return None,
    })
}

impl<'t> Compiler<'t> {
    /// Applies a binary operator.
    pub fn combine(&mut self, sign: &'t str, left: Operand, right: Operand) -> Result<Operand> {
        if let Some(result) = self.overloaded(sign, &[left, right])? {
            return Ok(result);
        }
        let left = self.as_built_in(left).and_then(|left| self.settle(left))?;
        let right = self.as_built_in(right).and_then(|right| self.settle(right))?;
        let result = match (operation(sign), left.place, right.place) {
            (Some(op), Place::Value(a), Place::Value(b)) => match (left.ty.kind, right.ty.kind) {
                (Kind::Scalar(_), Kind::Scalar(_)) => self.arithmetic(op, a, b).map(|value| self.number(value)),
                _ => self.pointer_arithmetic(op, (left, a), (right, b))?,
            },
            _ => None,
        };
        let (left, right) = (left.ty, right.ty);
        result.ok_or_else(|| {
            self.error(format!("`{sign}` cannot combine a `{}` and a `{}`", self.spell(left), self.spell(right)))
        })
    }

    fn arithmetic(&mut self, op: Binary, a: Value, b: Value) -> Option<Value> {
        let takes_floats =
            op.compares() || matches!(op, Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide);
        if !takes_floats && (a.ty.is_float() || b.ty.is_float()) {
            return None;
        }
        let shifts = matches!(op, Binary::ShiftLeft | Binary::ShiftRight);
        let ty = if shifts { promoted(a.ty) } else { common(a.ty, b.ty) };
        let (a, b) = (self.builder.convert(a, ty), if shifts { b } else { self.builder.convert(b, ty) });
        Some(self.builder.binary(op, a, b))
    }

    fn pointer_arithmetic(
        &mut self,
        op: Binary,
        left: (Operand, Value),
        right: (Operand, Value),
    ) -> Result<Option<Operand>> {
        let ((left, a), (right, b)) = (left, right);
        Ok(Some(match (op, self.pointee(left.ty), self.pointee(right.ty)) {
            (_, Some(_), Some(_)) if op.compares() => self.builder.binary(op, a, b),
            _ if op.compares() && (left.is_null() || right.is_null()) => {
                return Ok(self.arithmetic(op, a, b).map(|value| self.number(value)));
            }
            (Binary::Subtract, Some(element), Some(_)) => {
                let (bytes, size) = (self.builder.binary(op, a, b), self.size_of(element)?);
                let bytes = self.builder.convert(bytes, I64);
                self.builder.binary(Binary::Divide, bytes, Value::integer(I64, size.into()))
            }
            (Binary::Add, None, Some(_)) => return self.pointer_arithmetic(op, (right, b), (left, a)),
            (Binary::Add | Binary::Subtract, Some(element), None) => {
                let (index, size) = (self.read_integer(right)?, self.size_of(element)?);
                let index = self.builder.convert(index, I64);
                let index = if op == Binary::Add { index } else { self.builder.unary(Unary::Negate, index) };
                let pointer = self.builder.offset(a, index, size);
                return Ok(Some(self.operand(left.ty, Place::Value(pointer))));
            }
            _ => return Ok(None),
        })
        .map(|value| self.number(value)))
    }

    /// Applies `=` or a compound assignment. The result is the target, so `a[i] = b[i] = 0` reads `b[i]` back,
    /// as it does under `nvcc -G`.
    pub fn assign(&mut self, sign: &'t str, target: Operand, value: Operand) -> Result<Operand> {
        if let Some(result) = self.overloaded(sign, &[target, value])? {
            return Ok(result);
        }
        if target.ty.is_const {
            return Err(self.error(format!("this is a `{}`, so it cannot be changed", self.spell(target.ty))));
        }
        if matches!(target.ty.kind, Kind::Array(..)) {
            return Err(self.error("a whole array cannot be assigned: assign its elements"));
        }
        let mut value = self.settle(value)?;
        if let Some(operator) = sign.strip_suffix('=').filter(|operator| !operator.is_empty()) {
            value = self.combine(operator, target, value)?;
        }
        let value = self.convert(value, target.ty)?;
        self.write(target, value)?;
        Ok(target)
    }

    /// Applies `++` or `--`, and gives the value before and the value after.
    pub fn step(&mut self, sign: &'t str, operand: Operand) -> Result<(Operand, Operand)> {
        let (old, one) = (self.settle(operand)?, self.number(Value::integer(I32, 1)));
        let new = self.combine(&sign[..1], old, one).and_then(|new| self.convert(new, operand.ty))?;
        self.assign("=", operand, new)?;
        Ok((old, if matches!(operand.place, Place::Register(..)) { operand } else { new }))
    }

    /// Applies a prefix operator.
    pub fn prefix(&mut self, sign: &'t str, operand: Operand) -> Result<Operand> {
        if let Some(result) = self.overloaded(sign, &[operand])? {
            return Ok(result);
        }
        let value = match sign {
            "*" => {
                let missing = || self.error(format!("expected a pointer, but this is a `{}`", self.spell(operand.ty)));
                let ty = self.pointee(operand.ty).ok_or_else(missing)?;
                return self.read(operand).map(|pointer| self.operand(ty, Place::Memory(pointer)));
            }
            "&" => return self.address_of(operand),
            "++" | "--" => return Ok(self.step(sign, operand)?.1),
            "!" => self.read_as(operand, Bool)?,
            "~" => self.read_integer(operand).map(|value| self.builder.convert(value, promoted(value.ty)))?,
            _ => self.read_number(operand).map(|value| self.builder.convert(value, promoted(value.ty)))?,
        };
        let value = match sign {
            "+" => value,
            "-" => self.builder.unary(Unary::Negate, value),
            _ => self.builder.unary(Unary::Not, value),
        };
        Ok(self.number(value))
    }
}
