//! The module `numba.cuda`: indices, memory, barriers, atomics, shuffles and votes.

use std::rc::Rc;

use super::arrays::MOST_AXES;
use super::compiler::{Compiler, Names, find};
use super::modules::LIBDEVICE;
use super::numbers::unified;
use super::object::Object;
use crate::builtins;
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, Bool, I32, I64, U32};
use crate::ir::{Atomic, Binary, Collective, Scope, Space, Special, Unary, Value};
use crate::syntax::{among, counted};

fn atomic(name: &str) -> Option<Atomic> {
    builtins::atomic(match name {
        "add" => "atomicAdd",
        "sub" => "atomicSub",
        "min" | "nanmin" => "atomicMin",
        "max" | "nanmax" => "atomicMax",
        "and_" => "atomicAnd",
        "or_" => "atomicOr",
        "xor" => "atomicXor",
        "exch" => "atomicExch",
        "inc" => "atomicInc",
        "dec" => "atomicDec",
        "cas" | "compare_and_swap" => "atomicCAS",
        _ => return None,
    })
}

/// With the names of its parameters.
fn shuffle(name: &str) -> Option<(Collective, &'static str)> {
    let (builtin, parameters) = match name {
        "shfl_sync" => ("__shfl_sync", "mask value src_lane"),
        "shfl_up_sync" => ("__shfl_up_sync", "mask value delta"),
        "shfl_down_sync" => ("__shfl_down_sync", "mask value delta"),
        "shfl_xor_sync" => ("__shfl_xor_sync", "mask value lane_mask"),
        _ => return None,
    };
    Some((builtins::collective(builtin)?, parameters))
}

/// `eq_sync` and `match_all_sync` are made from a match.
fn vote(name: &str) -> Option<Collective> {
    builtins::collective(match name {
        "all_sync" => "__all_sync",
        "any_sync" => "__any_sync",
        "ballot_sync" => "__ballot_sync",
        "eq_sync" | "match_any_sync" | "match_all_sync" => "__match_any_sync",
        _ => return None,
    })
}

/// The name in `math` or NumPy of a function of libdevice, and the type in which it works.
fn libdevice(name: &str) -> Option<(&str, Scalar)> {
    let single = |name| LIBDEVICE.split(' ').find(|double| Some(*double) == str::strip_suffix(name, 'f'));
    let (name, ty) = match name {
        "isnanf" => ("isnan", Scalar::F32),
        "isinff" => ("isinf", Scalar::F32),
        "isnand" => ("isnan", Scalar::F64),
        "isinfd" => ("isinf", Scalar::F64),
        "abs" => ("abs", Scalar::F64),
        "fast_cosf" | "fast_exp10f" | "fast_expf" | "fast_log10f" | "fast_log2f" | "fast_logf" | "fast_powf"
        | "fast_sinf" | "fast_tanf" => (single(&name["fast_".len()..])?, Scalar::F32),
        _ if among(name, LIBDEVICE) => (name, Scalar::F64),
        _ => (single(name)?, Scalar::F32),
    };
    Some(match name {
        "fmin" => ("minimum", ty),
        "fmax" => ("maximum", ty),
        _ => (name, ty),
    })
}

impl<'s> Compiler<'s> {
    /// Numba gives these as `int32`, which they always fit.
    fn special(&mut self, special: Special) -> Value {
        let mut value = self.builder.special(special);
        value.ty = I32;
        value
    }

    pub fn index_variable(&mut self, path: &str, name: &str) -> Option<Object<'s>> {
        let axis = ["x", "y", "z"].iter().position(|axis| *axis == name);
        let special = match (path, name) {
            _ if self.is_host => return None,
            ("cuda", "warpsize") => return Some(Object::Number(Value::integer(I32, 32))),
            ("cuda", "laneid") => Special::Lane,
            ("cuda.threadIdx", _) => Special::ThreadIndex(axis?),
            ("cuda.blockIdx", _) => Special::BlockIndex(axis?),
            ("cuda.blockDim", _) => Special::BlockSize(axis?),
            ("cuda.gridDim", _) => Special::GridSize(axis?),
            _ => return None,
        };
        Some(Object::Number(self.special(special)))
    }

    /// `name` is the path without `cuda.`.
    pub fn cuda_call(&mut self, path: &str, name: &str, arguments: Names<'s>) -> Result<Option<Object<'s>>> {
        if shuffle(name).is_none() && !among(name, "grid gridsize shared.array local.array const.array_like") {
            self.check_no_keywords(path, &arguments);
        }
        let result = if let Some(op) = name.strip_prefix("atomic.").and_then(atomic) {
            self.atomic(path, op, arguments)?
        } else if let Some((kind, parameters)) = shuffle(name) {
            let [mask, value, lane] = self.required(path, parameters, arguments)?;
            let operands = [self.number(&value)?, self.word(&lane, "a lane")?, Value::integer(I32, 32)];
            self.word(&mask, "a mask").map(|mask| self.builder.collective(kind, mask, &operands))?
        } else if let Some(kind) = vote(name) {
            return self.vote(path, name, kind, arguments).map(Some);
        } else {
            return match name {
                "grid" | "gridsize" => self.grid(path, arguments).map(Some),
                "shared.array" => self.declare(path, Space::Shared, arguments).map(Some),
                "local.array" => self.declare(path, Space::Local, arguments).map(Some),
                _ => self.intrinsic(name, &arguments.into_iter().map(|argument| argument.1).collect::<Vec<_>>()),
            };
        };
        Ok(Some(Object::Number(result)))
    }

    fn word(&mut self, object: &Object<'s>, role: &str) -> Result<Value> {
        self.integer(object, role).map(|value| self.builder.convert(value, U32))
    }

    fn grid(&mut self, path: &str, arguments: Names<'s>) -> Result<Object<'s>> {
        let [Object::Literal(axes @ 1..=3)] = self.required(path, "ndim", arguments)? else {
            return self.fail(format!("`{path}` takes the constant 1, 2 or 3"));
        };
        let along = |axis| {
            let specials = [Special::BlockSize, Special::GridSize, Special::BlockIndex, Special::ThreadIndex];
            let [size, blocks, block, thread] = specials.map(|special| self.special(special(axis)));
            if path.ends_with("size") {
                return Object::Number(self.apply(Binary::Multiply, I64, size, blocks));
            }
            let first = self.apply(Binary::Multiply, I64, size, block);
            Object::Number(self.apply(Binary::Add, I64, first, thread))
        };
        let items: Rc<[_]> = (0..axes as usize).map(along).collect();
        Ok(if axes == 1 { items[0].clone() } else { Object::Tuple(items) })
    }

    fn declare(&mut self, path: &str, space: Space, mut arguments: Names<'s>) -> Result<Object<'s>> {
        if let Some(&Object::Literal(bytes)) = find(&arguments, "alignment")
            && bytes.count_ones() != 1
        {
            self.warn(&format!("{bytes} cannot be an alignment"), "give a power of 2");
        }
        arguments.retain(|argument| argument.0 != "alignment");
        let [shape, dtype] = self.required(path, "shape dtype", arguments)?;
        let (element, span) = (self.dtype(&dtype)?, self.builder.span);
        let shape = shape.items().iter().map(|length| self.declared_length(length)).collect::<Result<Vec<_>>>()?;
        if !(1..=MOST_AXES).contains(&shape.len()) {
            return self.fail(format!("an array has from 1 to {MOST_AXES} dimensions"));
        }
        self.spend(self.declared.len())?;
        let lengths = shape.iter().map(|&length| Some(length));
        let earlier = self.declared.iter().find(|(at, array)| {
            *at == span
                && array.element == element
                && array.view.shape.iter().map(|it| it.constant()).eq(lengths.clone())
        });
        let array = match earlier {
            Some((_, array)) => array.clone(),
            None => {
                let view = match shape[..] {
                    [0] if space == Space::Shared => self.builder.dynamic_shared(self.target, element.into()),
                    _ => self.builder.array(self.target, space, element.into(), &shape, element.size())?,
                };
                let array = Rc::new(self.contiguous(view, element));
                self.declared.push((span, array.clone()));
                array
            }
        };
        if space == Space::Local {
            let bytes = shape.iter().copied().fold(element.size().into(), u64::saturating_mul);
            self.builder.forget(array.view.pointer, bytes as u32, &array.view.name);
        }
        Ok(Object::Array(array))
    }

    fn declared_length(&self, length: &Object<'s>) -> Result<u64> {
        match *length {
            Object::Literal(length) => length.try_into().or_else(|_| self.fail(format!("{length} cannot be a length"))),
            _ => self.integer(length, "a length").and_then(|_| {
                self.fail(
                    "Numba needs each length of this array to be a plain number or a constant: work it out above \
                    the kernel, as in `PITCH = TILE + 1`",
                )
            }),
        }
    }

    fn atomic(&mut self, path: &str, op: Atomic, arguments: Names<'s>) -> Result<Value> {
        let [array, index, expected, operand] = if path.ends_with("swap") {
            self.required(path, "ary old val", arguments)
                .map(|[array, old, new]| [array, Object::Literal(0), old, new])?
        } else if op == Atomic::CompareExchange {
            self.required(path, "ary idx old val", arguments)?
        } else {
            self.required(path, "ary idx val", arguments).map(|[array, index, new]| [array, index, new.clone(), new])?
        };
        if array.value().is_some() {
            return self.fail(format!("`{path}` takes the array and the index apart, as in `{path}(a, i, …)`"));
        }
        let array = self.array(&array)?;
        let (place, ty) = (self.select(&array, &index)?, array.element);
        if !place.strides.is_empty() {
            let axes = counted(array.strides.len(), "dimension");
            return self.fail(format!("`{}` has {axes}, so `{path}` needs a tuple of indices", array.view.name));
        }
        let is_allowed = match op {
            Atomic::Combine(Binary::Add | Binary::Subtract | Binary::Min | Binary::Max) => true,
            Atomic::Increment | Atomic::Decrement => !ty.is_float() && !ty.is_signed(),
            _ => !ty.is_float(),
        };
        if !is_allowed || ty.size() < 4 {
            return self.fail(format!("`{path}` cannot work on an array of {}", ty.name()));
        }
        let [expected, operand] =
            [self.number(&expected)?, self.number(&operand)?].map(|it| self.builder.convert(it, ty));
        Ok(self.builder.atomic(op, place.view.pointer, operand, Some(expected)))
    }

    fn vote(&mut self, path: &str, name: &str, kind: Collective, arguments: Names<'s>) -> Result<Object<'s>> {
        let matches = name.starts_with("match");
        let [mask, value] = self.required(path, if matches { "mask value" } else { "mask predicate" }, arguments)?;
        let (mask, value) =
            (self.word(&mask, "a mask")?, if matches { self.number(&value)? } else { self.truth(&value)? });
        let result = self.builder.collective(kind, mask, &[value]);
        if !among(name, "eq_sync match_all_sync") {
            return Ok(Object::Number(result));
        }
        let voters = self.builder.collective(Collective::Ballot, mask, &[Value::truth(true)]);
        let agree = self.builder.binary(Binary::Equal, result, voters);
        let lanes = self.builder.select(agree, mask, Value::integer(U32, 0));
        Ok(if matches { Object::Tuple([lanes, agree].map(Object::Number).into()) } else { Object::Number(agree) })
    }

    fn intrinsic(&mut self, name: &str, arguments: &[Object<'s>]) -> Result<Option<Object<'s>>> {
        match (name, arguments) {
            ("const.array_like", [array @ Object::Array(_)]) => return Ok(Some(array.clone())),
            ("syncthreads", []) => drop(self.builder.barrier(Value::truth(false))),
            ("syncwarp", [] | [_]) => {
                let mask = self.word(arguments.first().unwrap_or(&Object::Literal(-1)), "a mask")?;
                self.builder.collective(Collective::Sync, mask, &[]);
            }
            ("threadfence", []) => self.builder.fence(Scope::Device),
            ("threadfence_block", []) => self.builder.fence(Scope::Block),
            ("threadfence_system", []) => self.builder.fence(Scope::System),
            ("cg.this_grid", []) => return Ok(Some(Object::Library("cuda.cg.GridGroup".into()))),
            ("cg.GridGroup.sync", []) => self.builder.grid_barrier(),
            ("nanosleep", [_]) => {}
            _ if name.starts_with("libdevice.") => return self.libdevice(&name["libdevice.".len()..], arguments),
            _ => {
                let values = arguments.iter().map(Object::value).collect::<Option<Vec<_>>>();
                return Ok(values.and_then(|values| self.function_of_numbers(name, &values)).map(Object::Number));
            }
        }
        Ok(Some(Object::None))
    }

    /// The functions of libdevice that `math` has too, such as `fast_expf` and `rsqrt`.
    fn libdevice(&mut self, name: &str, arguments: &[Object<'s>]) -> Result<Option<Object<'s>>> {
        let Some((name, ty)) = libdevice(name) else { return Ok(None) };
        let converted = |it| self.number(it).map(|value| Object::Number(self.builder.convert(value, ty)));
        let arguments = arguments.iter().map(converted).collect::<Result<Vec<_>>>()?;
        self.maths(name, &arguments)
    }

    fn function_of_numbers(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        Some(match (name, values) {
            ("activemask", []) => self.builder.active_mask(),
            ("lanemask_lt", []) => {
                let (lane, one) = (self.builder.special(Special::Lane), Value::integer(U32, 1));
                let bit = self.builder.binary(Binary::ShiftLeft, one, lane);
                self.builder.binary(Binary::Subtract, bit, one)
            }
            ("syncthreads_count" | "syncthreads_and" | "syncthreads_or", &[vote]) => {
                if vote.ty == Bool || vote.ty.is_float() {
                    self.warn(&format!("`cuda.{name}` takes an integer"), "write `1 if … else 0`");
                }
                let (vote, is_and) = (self.builder.convert(vote, Bool), name.ends_with("and"));
                let vote = if is_and { self.builder.unary(Unary::Not, vote) } else { vote };
                let count = self.builder.barrier(vote);
                let test = if is_and { Binary::Equal } else { Binary::NotEqual };
                let holds = self.builder.binary(test, count, Value::integer(I32, 0));
                if name.ends_with("count") { count } else { self.builder.convert(holds, I32) }
            }
            ("popc", &[bits]) if !bits.ty.is_float() => self.builder.unary(Unary::CountOnes, bits),
            ("clz", &[bits]) if !bits.ty.is_float() => self.builder.unary(Unary::LeadingZeros, bits),
            ("brev", &[bits]) if !bits.ty.is_float() => self.builder.unary(Unary::ReverseBits, bits),
            ("ffs", &[bits]) if !bits.ty.is_float() => {
                let (zeros, any) = (self.builder.unary(Unary::TrailingZeros, bits), self.builder.convert(bits, Bool));
                let place = self.apply(Binary::Add, U32, zeros, Value::integer(U32, 1));
                self.builder.select(any, place, Value::integer(U32, 0))
            }
            ("cbrt", &[value]) if value.ty.is_float() => self.builder.unary(builtins::unary(name)?, value),
            ("fma", &[a, b, c]) => {
                let ty = unified(unified(unified(a.ty, b.ty), c.ty), Scalar::F32);
                let [a, b, c] = [a, b, c].map(|value| self.builder.convert(value, ty));
                self.builder.fused_multiply_add(a, b, c)
            }
            ("selp", &[test, a, b]) => {
                let (test, ty) = (self.builder.convert(test, Bool), unified(a.ty, b.ty));
                let [a, b] = [a, b].map(|value| self.builder.convert(value, ty));
                self.builder.select(test, a, b)
            }
            _ => return None,
        })
    }
}
