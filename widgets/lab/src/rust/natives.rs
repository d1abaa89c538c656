//! The functions that the prelude declares with no body.

use super::atomics;
use super::compiler::Compiler;
use super::inference::Type;
use super::ordering::{Ordering, fence_named};
use super::places::{Operand, Place};
use crate::builtins;
use crate::diagnostic::Result;
use crate::ir::Scalar::U64;
use crate::ir::{Atomic, Binary, Collective, Scope, Special, Unary, Value};

/// Only the prelude's names come here, and those not listed are the same in CUDA.
fn unary(name: &str) -> Option<Unary> {
    builtins::unary(match name {
        "wrapping_neg" => return Some(Unary::Negate),
        "wrapping_abs" => "abs",
        "count_ones" => "__popc",
        "leading_zeros" => "__clz",
        "trailing_zeros" => "__builtin_ctz",
        "reverse_bits" => "__brev",
        "ln" => "log",
        "ln_1p" => "log1p",
        "exp_m1" => "expm1",
        "round_ties_even" => "rint",
        "error_function" => "erf",
        "complementary_error_function" => "erfc",
        "gamma" => "tgamma",
        "log_gamma" => "lgamma",
        _ => name,
    })
}

fn binary(name: &str) -> Option<Binary> {
    match name {
        "wrapping_add" => Some(Binary::Add),
        "wrapping_sub" => Some(Binary::Subtract),
        "wrapping_mul" => Some(Binary::Multiply),
        "wrapping_div" => Some(Binary::Divide),
        "wrapping_rem" => Some(Binary::Remainder),
        "wrapping_pow" | "powf" | "powi" => builtins::binary("pow"),
        "__multiply_high" => builtins::binary("__mulhi"),
        _ => builtins::binary(name),
    }
}

fn special(name: &str) -> Option<Special> {
    let (kind, axis) = name.rsplit_once('_')?;
    let axis = ["x", "y", "z"].iter().position(|known| *known == axis);
    Some(match kind {
        "thread_idx" => Special::ThreadIndex(axis?),
        "block_idx" => Special::BlockIndex(axis?),
        "block_dim" => Special::BlockSize(axis?),
        "grid_dim" => Special::GridSize(axis?),
        "lane" => Special::Lane,
        _ => return None,
    })
}

/// The prelude's private collectives have CUDA's names.
fn collective(name: &str) -> Option<Collective> {
    builtins::collective(match name {
        "sync_warp" => "__syncwarp",
        "warp_vote_all" => "__all_sync",
        "warp_vote_any" => "__any_sync",
        "warp_vote_ballot" => "__ballot_sync",
        "warp_match_any" => "__match_any_sync",
        _ => name,
    })
}

impl<'s> Compiler<'s> {
    /// The arguments already have their parameters' types.
    pub fn native(&mut self, name: &str, generics: &[Type], arguments: &[Operand], result: Type) -> Result<Operand> {
        let mut values = Vec::new();
        for argument in arguments {
            values.extend(self.read(argument)?);
        }
        if let Some(scope) = fence_named(name) {
            if values.first().is_none_or(|&order| Ordering::of(order) != Ordering::RELAXED) {
                self.builder.fence(scope);
            }
            return Ok(self.unit());
        }
        let values = match (name, &values[..]) {
            ("__iterator", _) => return self.iterator(arguments[0].clone()),
            ("zeroed" | "default" | "null" | "null_mut" | "None", _) => Vec::new(),
            ("uninit", _) => self.undefined(result)?,
            ("read_volatile", &[pointer]) => return self.read_volatile(pointer, result),
            ("write_volatile", [pointer, stored @ ..]) => {
                self.write_volatile(*pointer, arguments[1].ty, stored)?;
                Vec::new()
            }
            ("cast" | "cast_mut" | "cast_const" | "from_raw_parts" | "from_raw_parts_mut", _) => values,
            ("as_ptr" | "as_mut_ptr" | "from_ptr", _) => values,
            ("len", &[_, length]) => vec![length],
            ("size_of", _) => vec![Value::integer(U64, self.measure(generics[0])?.size.into())],
            ("add" | "offset", &[pointer, index]) => {
                let size = self.measure(self.inner(result))?.size;
                vec![self.builder.offset(pointer, index, size)]
            }
            ("dynamic_shared_mem", _) => {
                let element = self.element(generics[0])?;
                vec![self.builder.dynamic_shared("dynamic shared memory", element).pointer]
            }
            ("transmute" | "to_bits" | "from_bits", _) => return self.transmute(&arguments[0], result),
            _ => self.operation(name, &values, result)?.into_iter().collect(),
        };
        self.loaded(&Operand::new(result, values))
    }

    /// The numbers of `MaybeUninit::uninit()`. Those of one type are one value, since an array may have thousands.
    fn undefined(&mut self, ty: Type) -> Result<Vec<Value>> {
        let mut values: Vec<Value> = Vec::new();
        for &(_, scalar) in &self.element(ty)?.fields {
            let known = values.iter().take(64).find(|value| value.ty == scalar).copied();
            values.push(known.unwrap_or_else(|| self.builder.undefined(scalar, "MaybeUninit::uninit()")));
        }
        Ok(values)
    }

    /// Only a number can be a flag, so anything larger is read as usual.
    fn read_volatile(&mut self, pointer: Value, ty: Type) -> Result<Operand> {
        match self.head(ty).scalar() {
            Some(scalar) => Ok(Operand::new(ty, vec![self.builder.volatile_load(pointer, scalar)])),
            None => self.loaded(&Operand { ty, place: Place::Memory(pointer, None), is_mutable: false }),
        }
    }

    fn write_volatile(&mut self, pointer: Value, ty: Type, values: &[Value]) -> Result<()> {
        if let (Some(_), &[value]) = (self.head(ty).scalar(), values) {
            self.builder.volatile_store(pointer, value);
            return Ok(());
        }
        self.write(&Operand { ty, place: Place::Memory(pointer, None), is_mutable: true }, values)
    }

    fn transmute(&mut self, operand: &Operand, ty: Type) -> Result<Operand> {
        let (from, to) = (self.element(operand.ty)?, self.element(ty)?);
        if !self.inference.is_final {
            return Ok(Operand::new(ty, Vec::new()));
        } else if from.size != to.size {
            return self.fail(format!("`{}` and `{}` differ in size", self.spell(operand.ty), self.spell(ty)));
        } else if let (&[value], &[(_, scalar)]) = (&self.read(operand)?[..], &to.fields[..]) {
            return Ok(Operand::new(ty, vec![self.builder.reinterpret(value, scalar)]));
        }
        let pointer = self.address(operand)?.0;
        self.loaded(&Operand { ty, place: Place::Memory(pointer, None), is_mutable: false })
    }

    fn operation(&mut self, name: &str, values: &[Value], result: Type) -> Result<Option<Value>> {
        let b = &mut self.builder;
        Ok(Some(match (name, values) {
            ("activemask", []) => b.active_mask(),
            ("__barrier", &[vote]) => b.barrier(vote),
            ("__select", &[condition, if_true, if_false]) => b.select(condition, if_true, if_false),
            ("mul_add", &[x, y, z]) => b.fused_multiply_add(x, y, z),
            (_, []) => return Ok(special(name).map(|special| b.special(special))),
            _ => match (collective(name), atomics::method(name), unary(name), binary(name), values) {
                (Some(Collective::Reduce(op, _)), .., &[mask, value]) => {
                    b.collective(Collective::Reduce(op, value.ty), mask, &[value])
                }
                (Some(kind), .., [mask, operands @ ..]) => b.collective(kind, *mask, operands),
                (.., Some(op), _, &[value]) => b.unary(op, value),
                (.., Some(op), &[x, y]) => {
                    let y = b.convert(y, x.ty);
                    b.binary(op, x, y)
                }
                (_, Some(op), .., [pointer, rest @ ..]) => {
                    let count = if op == Atomic::CompareExchange { 2 } else { 1 };
                    let (operands, orders) = rest.split_at(count.min(rest.len()));
                    self.atomic(op, (Scope::Device, Ordering::of_atomic(orders)), *pointer, operands, result)?
                }
                _ => return self.fail(format!("`{name}` cannot work on this type")),
            },
        }))
    }
}
