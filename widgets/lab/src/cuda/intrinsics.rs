//! The functions of CUDA that are single operations of the intermediate form. The rest are in `prelude.cuh`.

use super::compiler::Compiler;
use super::operand::Operand;
use super::types::{Kind, Type, common, promoted};
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, BF16, Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
use crate::ir::{Atomic, Binary, Collective, Special, Unary, Value};
use crate::report::FaultKind;

/// A function of numbers.
#[derive(Clone, Copy)]
enum Maths {
    Unary(Unary),
    Binary(Binary),
    MultiplyAdd,
}

/// By its name with no prefix or suffix for a type.
fn maths(name: &str) -> Option<Maths> {
    Some(Maths::Binary(match name {
        "add" => Binary::Add,
        "sub" => Binary::Subtract,
        "mul" => Binary::Multiply,
        "div" | "fdivide" => Binary::Divide,
        "fmin" | "min" => Binary::Min,
        "fmax" | "max" => Binary::Max,
        "fmod" => Binary::Remainder,
        "pow" => Binary::Power,
        "atan2" => Binary::Atan2,
        "hypot" => Binary::Hypot,
        "copysign" => Binary::CopySign,
        "eq" => Binary::Equal,
        "ne" => Binary::NotEqual,
        "lt" => Binary::Less,
        "le" => Binary::LessOrEqual,
        "gt" => Binary::Greater,
        "ge" => Binary::GreaterOrEqual,
        "fma" => return Some(Maths::MultiplyAdd),
        "fabs" | "abs" => return Some(Maths::Unary(Unary::Abs)),
        "neg" => return Some(Maths::Unary(Unary::Negate)),
        "nearbyint" => return Unary::maths("rint").map(Maths::Unary),
        _ => return Unary::maths(name).map(Maths::Unary),
    }))
}

/// A function such as `expf`, `__fadd_rn` or `__hmul`, with the type that its name gives it, if any.
fn typed_maths(name: &str) -> Option<(Maths, Option<Scalar>)> {
    let with = |name: Option<&str>, ty| Some((maths(name?)?, ty));
    if let Some(core) = name.strip_prefix("__").and_then(|core| core.strip_suffix("_rn")) {
        let single = with(core.strip_prefix('f'), Some(F32)).or(with(core.strip_suffix('f'), Some(F32)));
        return single.or(with(core.strip_prefix('d'), Some(F64))).or(with(Some(core), Some(F64)));
    }
    let is_library = |name: &&str| !matches!(*name, "add" | "sub" | "mul" | "div" | "neg") && name.len() > 2;
    with(Some(name).filter(is_library), None)
        .or(with(name.trim_start_matches("__").strip_suffix('f').filter(is_library), Some(F32)))
        .or(with(name.strip_prefix("__h").or(name.strip_prefix('h').filter(is_library)), None))
        .or(with(name.strip_prefix("ull").filter(is_library), Some(U64)))
        .or(with(
            name.strip_prefix("ll").or(name.strip_prefix('l')).filter(|core| matches!(*core, "abs" | "min" | "max")),
            Some(I64),
        ))
        .or(with(name.strip_prefix('u').filter(|core| matches!(*core, "min" | "max")), Some(U32)))
}

/// A type as the names of conversions spell it.
fn abbreviated(name: &str) -> Option<Scalar> {
    Some(match name {
        "float" => F32,
        "double" => F64,
        "half" => F16,
        "bfloat16" => BF16,
        "short" => I16,
        "ushort" => U16,
        "int" => I32,
        "uint" => U32,
        "ll" | "longlong" => I64,
        "ull" => U64,
        _ => return None,
    })
}

fn atomic(name: &str) -> Option<Atomic> {
    let name = name.strip_prefix("atomic")?;
    Some(Atomic::Combine(match name.trim_end_matches("_block").trim_end_matches("_system") {
        "Add" => Binary::Add,
        "Sub" => Binary::Subtract,
        "Min" => Binary::Min,
        "Max" => Binary::Max,
        "And" => Binary::And,
        "Or" => Binary::Or,
        "Xor" => Binary::Xor,
        "Exch" => return Some(Atomic::Exchange),
        "Inc" => return Some(Atomic::Increment),
        "Dec" => return Some(Atomic::Decrement),
        "CAS" => return Some(Atomic::CompareExchange),
        _ => return None,
    }))
}

fn collective(name: &str) -> Option<Collective> {
    Some(match name.strip_prefix("__")?.strip_suffix("_sync")? {
        "shfl" => Collective::ShuffleIndex,
        "shfl_up" => Collective::ShuffleUp,
        "shfl_down" => Collective::ShuffleDown,
        "shfl_xor" => Collective::ShuffleXor,
        "all" => Collective::All,
        "any" => Collective::Any,
        "ballot" => Collective::Ballot,
        "match_any" => Collective::Match,
        "reduce_add" => Collective::Reduce(Binary::Add, I32),
        "reduce_min" => Collective::Reduce(Binary::Min, I32),
        "reduce_max" => Collective::Reduce(Binary::Max, I32),
        "reduce_and" => Collective::Reduce(Binary::And, U32),
        "reduce_or" => Collective::Reduce(Binary::Or, U32),
        "reduce_xor" => Collective::Reduce(Binary::Xor, U32),
        _ => return None,
    })
}

impl<'t> Compiler<'t> {
    /// Makes the call, if the name is that of an intrinsic.
    pub fn intrinsic(&mut self, name: &'t str, arguments: &[Operand]) -> Result<Option<Operand>> {
        if let Some(ty) = name.strip_prefix("make_").and_then(|name| self.vector_named(name)) {
            let (vector, count) = (self.temporary(ty)?, self.fields(ty)?.len());
            self.check_count(name, arguments, count)?;
            return self.construct(vector, arguments).map(|()| Some(vector));
        }
        let value = if name == "printf" {
            return self.printf(arguments).map(Some);
        } else if let Some((function, ty)) = typed_maths(name) {
            self.maths(name, function, ty, arguments)?
        } else if let Some(op) = atomic(name) {
            self.atomic(name, op, arguments)?
        } else if let Some(kind) = collective(name) {
            if name.starts_with("__shfl") && arguments.get(1).is_some_and(|value| value.ty.is_record()) {
                return self.shuffle_struct(name, kind, arguments).map(Some);
            }
            self.collective(name, kind, arguments)?
        } else if let Some(value) = self.conversion(name, arguments)?.or(self.bits(name, arguments)?) {
            value
        } else {
            return self.control(name, arguments);
        };
        Ok(Some(self.number(value)))
    }

    fn vector_named(&mut self, name: &'t str) -> Option<Type> {
        self.built_in_type(if name == "bfloat162" { "nv_bfloat162" } else { name }).filter(|ty| ty.is_record())
    }

    fn check_count(&self, name: &str, arguments: &[Operand], count: usize) -> Result<()> {
        if arguments.len() == count {
            return Ok(());
        }
        let plural = if count == 1 { "" } else { "s" };
        Err(self.error(format!("`{name}` takes {count} argument{plural}, but is given {}", arguments.len())))
    }

    fn maths(&mut self, name: &str, function: Maths, ty: Option<Scalar>, arguments: &[Operand]) -> Result<Value> {
        let count = match function {
            Maths::Unary(_) => 1,
            Maths::Binary(_) => 2,
            Maths::MultiplyAdd => 3,
        };
        self.check_count(name, arguments, count)?;
        let mut values = arguments.iter().map(|&argument| self.read_number(argument)).collect::<Result<Vec<_>>>()?;
        let widest = values.iter().map(|value| promoted(value.ty)).reduce(common).unwrap_or(F64);
        let keeps_integers = matches!(name, "min" | "max" | "abs");
        let ty = ty.unwrap_or(if widest.is_float() || keeps_integers { widest } else { F64 });
        values.iter_mut().for_each(|value| *value = self.builder.convert(*value, ty));
        Ok(match function {
            Maths::Unary(op) => self.builder.unary(op, values[0]),
            Maths::Binary(op) => self.builder.binary(op, values[0], values[1]),
            Maths::MultiplyAdd => self.builder.fused_multiply_add(values[0], values[1], values[2]),
        })
    }

    /// Functions such as `__float_as_int`, `__half2float` and `__float2int_rn`.
    fn conversion(&mut self, name: &str, arguments: &[Operand]) -> Result<Option<Value>> {
        let Some(core) = name.strip_prefix("__") else { return Ok(None) };
        let (core, mode) = core.split_once("_r").unwrap_or((core, "n"));
        let pair = core.split_once("_as_").or(core.split_once('2'));
        let Some((from, to)) = pair.and_then(|(from, to)| abbreviated(from).zip(abbreviated(to))) else {
            return Ok(None);
        };
        self.check_count(name, arguments, 1)?;
        let mut value = self.read_as(arguments[0], from)?;
        let rounding =
            [("n", "rint"), ("z", "trunc"), ("u", "ceil"), ("d", "floor")].into_iter().find(|it| it.0 == mode);
        match rounding.and_then(|(_, function)| Unary::maths(function)) {
            _ if core.contains("_as_") => {
                return Ok((from.size() == to.size()).then(|| self.builder.reinterpret(value, to)));
            }
            Some(round) if from.is_float() && !to.is_float() => value = self.builder.unary(round, value),
            _ if mode == "n" => {}
            _ => return self.unsupported("rounding to a float in any way but to the nearest"),
        }
        Ok(Some(self.builder.convert(value, to)))
    }

    fn bits(&mut self, name: &str, arguments: &[Operand]) -> Result<Option<Value>> {
        let high = Maths::Binary(Binary::MultiplyHigh);
        let word = if name.ends_with("ll") { U64 } else { U32 };
        let (function, ty, result) = match name.trim_end_matches("ll") {
            "__popc" => (Maths::Unary(Unary::CountOnes), word, I32),
            "__clz" => (Maths::Unary(Unary::LeadingZeros), word, I32),
            "__builtin_ctz" => (Maths::Unary(Unary::TrailingZeros), word, I32),
            "__brev" => (Maths::Unary(Unary::ReverseBits), word, word),
            "__mulhi" => (high, I32, I32),
            "__umulhi" => (high, U32, U32),
            "__mul64hi" => (high, I64, I64),
            "__umul64hi" => (high, U64, U64),
            _ => return Ok(None),
        };
        self.maths(name, function, Some(ty), arguments).map(|value| Some(self.builder.convert(value, result)))
    }

    fn atomic(&mut self, name: &str, op: Atomic, arguments: &[Operand]) -> Result<Value> {
        let compares = op == Atomic::CompareExchange;
        self.check_count(name, arguments, 2 + usize::from(compares))?;
        let takes_floats = matches!(op, Atomic::Combine(Binary::Add) | Atomic::Exchange);
        let scalar = match self.pointee(arguments[0].ty).filter(|target| !target.is_const).map(|target| target.kind) {
            Some(Kind::Scalar(scalar @ (I32 | U32 | I64 | U64))) => scalar,
            Some(Kind::Scalar(scalar)) if (scalar.is_float() && takes_floats) || (scalar == U16 && compares) => scalar,
            _ => return Err(self.error(format!("`{name}` cannot work through a `{}`", self.spell(arguments[0].ty)))),
        };
        let pointer = self.read(arguments[0])?;
        let expected = compares.then(|| self.read_as(arguments[1], scalar)).transpose()?;
        let operand = self.read_as(arguments[arguments.len() - 1], scalar)?;
        Ok(self.builder.atomic(op, pointer, operand, expected))
    }

    fn collective(&mut self, name: &str, mut kind: Collective, arguments: &[Operand]) -> Result<Value> {
        let shuffles = name.starts_with("__shfl");
        self.check_count(name, arguments, if shuffles { arguments.len().clamp(3, 4) } else { 2 })?;
        let votes = matches!(kind, Collective::All | Collective::Any | Collective::Ballot);
        let mask = self.read_as(arguments[0], U32)?;
        let value = if votes { self.read_as(arguments[1], Bool)? } else { self.read_number(arguments[1])? };
        let mut operands = vec![if votes { value } else { self.builder.convert(value, promoted(value.ty)) }];
        if let Collective::Reduce(op, _) = kind {
            kind = Collective::Reduce(op, self.read_integer(self.number(operands[0]))?.ty);
        }
        if shuffles {
            operands.push(self.read_as(arguments[2], I32)?);
            operands.push(arguments.get(3).map_or(Ok(Value::integer(I32, 32)), |&width| self.read_as(width, I32))?);
        }
        let result = self.builder.collective(kind, mask, &operands);
        Ok(self.builder.convert(result, promoted(result.ty)))
    }

    /// A struct goes a word at a time.
    fn shuffle_struct(&mut self, name: &str, kind: Collective, arguments: &[Operand]) -> Result<Operand> {
        let (whole, mut arguments) = (arguments[1], arguments.to_vec());
        let (result, (size, align)) = (self.temporary(whole.ty)?, self.layout(whole.ty)?);
        let word = if align >= 4 { U32 } else { Scalar::U8 };
        for offset in (0..size).step_by(word.size() as usize) {
            arguments[1] = self.part(whole, word.into(), offset)?;
            let value = self.nested(|c| c.collective(name, kind, &arguments))?;
            let (value, to) = (self.builder.convert(value, word), self.part(result, word.into(), offset)?);
            self.write(to, self.number(value))?;
        }
        Ok(result)
    }

    /// Barriers, assertions and what a thread knows of itself.
    fn control(&mut self, name: &str, arguments: &[Operand]) -> Result<Option<Operand>> {
        let value = match (name, arguments) {
            ("__syncthreads", []) => self.builder.barrier(Value::truth(false)),
            ("__syncthreads_count", &[vote]) => self.read_as(vote, Bool).map(|vote| self.builder.barrier(vote))?,
            ("__syncwarp", []) => self.builder.collective(Collective::Sync, Value::integer(U32, -1), &[]),
            ("__syncwarp", &[mask]) => {
                self.read_as(mask, U32).map(|mask| self.builder.collective(Collective::Sync, mask, &[]))?
            }
            ("__threadfence" | "__threadfence_block" | "__threadfence_system", []) => {
                self.builder.fence(if name.ends_with("block") {
                    crate::ir::Scope::Block
                } else {
                    crate::ir::Scope::Device
                });
                return Ok(Some(self.void()));
            }
            ("__lab_grid_barrier", []) => {
                self.builder.grid_barrier();
                return Ok(Some(self.void()));
            }
            ("__activemask", []) => self.builder.active_mask(),
            ("__lab_lane", []) => self.builder.special(Special::Lane),
            ("assert" | "__trap", [] | [_]) => {
                let holds = arguments.first().map_or(Ok(Value::truth(false)), |&it| self.read_as(it, Bool))?;
                let end = self.builder.label();
                self.builder.jump_if(holds, true, end);
                self.builder.fail(
                    FaultKind::Assertion,
                    if name == "assert" { "fails this assertion" } else { "calls `__trap`" },
                );
                self.builder.place(end);
                return Ok(Some(self.void()));
            }
            ("__shfl" | "__shfl_up" | "__shfl_down" | "__shfl_xor" | "__ballot" | "__any" | "__all", _) => {
                return Err(self.error(format!("`{name}` is gone since Volta: use `{name}_sync`, with a mask")));
            }
            _ => return Ok(None),
        };
        Ok(Some(if matches!(name, "__syncthreads" | "__syncwarp") { self.void() } else { self.number(value) }))
    }
}
