//! The functions that the prelude declares with no body, and the atomic functions of `cuda_std`.

use super::compiler::{Compiler, Entity, FILE, PRELUDE};
use super::inference::{Head, Type};
use super::ordering::{Ordering, scope_named};
use super::places::{Operand, Place};
use super::tree::Access;
use super::types::number_named;
use crate::diagnostic::Result;
use crate::ir::Scalar::{I32, U64};
use crate::ir::{Atomic, Binary, Collective, Scope, Special, Unary, Value};
use crate::syntax::{among, counted};

fn unary(name: &str) -> Option<Unary> {
    Some(match name {
        "abs" | "wrapping_abs" => Unary::Abs,
        "wrapping_neg" => Unary::Negate,
        "count_ones" => Unary::CountOnes,
        "leading_zeros" => Unary::LeadingZeros,
        "trailing_zeros" => Unary::TrailingZeros,
        "reverse_bits" => Unary::ReverseBits,
        "ln" => Unary::maths("log")?,
        "ln_1p" => Unary::maths("log1p")?,
        "exp_m1" => Unary::maths("expm1")?,
        "round_ties_even" => Unary::maths("rint")?,
        "error_function" => Unary::maths("erf")?,
        "complementary_error_function" => Unary::maths("erfc")?,
        "gamma" => Unary::maths("tgamma")?,
        "log_gamma" => Unary::maths("lgamma")?,
        _ => Unary::maths(name)?,
    })
}

fn binary(name: &str) -> Option<Binary> {
    Some(match name.trim_start_matches("wrapping_") {
        "add" => Binary::Add,
        "sub" => Binary::Subtract,
        "mul" => Binary::Multiply,
        "div" => Binary::Divide,
        "rem" => Binary::Remainder,
        "and" => Binary::And,
        "or" => Binary::Or,
        "xor" => Binary::Xor,
        "min" => Binary::Min,
        "max" => Binary::Max,
        "pow" | "powf" | "powi" => Binary::Power,
        "atan2" => Binary::Atan2,
        "hypot" => Binary::Hypot,
        "copysign" => Binary::CopySign,
        "__multiply_high" => Binary::MultiplyHigh,
        _ => return None,
    })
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

fn collective(name: &str) -> Option<Collective> {
    Some(match name {
        "sync_warp" => Collective::Sync,
        "__shuffle_idx" => Collective::ShuffleIndex,
        "__shuffle_up" => Collective::ShuffleUp,
        "__shuffle_down" => Collective::ShuffleDown,
        "__shuffle_xor" => Collective::ShuffleXor,
        "warp_vote_all" => Collective::All,
        "warp_vote_any" => Collective::Any,
        "warp_vote_ballot" => Collective::Ballot,
        "warp_match_any" => Collective::Match,
        _ => return None,
    })
}

/// An operation by one of the words in its name.
fn atomic(word: &str) -> Option<Atomic> {
    Some(match word {
        "swap" | "exch" | "store" => Atomic::Exchange,
        // A load swaps zero for zero, so that it changes nothing and races with no other atomic.
        "compare" | "cas" | "load" => Atomic::CompareExchange,
        _ => Atomic::Combine(binary(word).filter(|_| among(word, "add sub and or xor min max"))?),
    })
}

impl<'s> Compiler<'s> {
    /// The arguments already have their parameters' types.
    pub fn native(&mut self, name: &str, generics: &[Type], arguments: &[Operand], result: Type) -> Result<Operand> {
        let mut values = Vec::new();
        for argument in arguments {
            values.extend(self.read(argument)?);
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
            _ if name.ends_with("fence") => {
                if values.first().is_none_or(|&order| Ordering::of(order) != Ordering::RELAXED) {
                    self.builder.fence(scope_named(name));
                }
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
            _ => {
                match (collective(name), name.rsplit('_').next().and_then(atomic), unary(name), binary(name), values) {
                    (Some(kind), .., [mask, operands @ ..]) => b.collective(kind, *mask, operands),
                    (_, Some(Atomic::Combine(op)), .., &[mask, value]) if name.starts_with("__reduce") => {
                        b.collective(Collective::Reduce(op, value.ty), mask, &[value])
                    }
                    (.., Some(op), _, &[value]) => b.unary(op, value),
                    (.., Some(op), &[x, y]) => {
                        let y = b.convert(y, x.ty);
                        b.binary(op, x, y)
                    }
                    (_, Some(op), .., [pointer, rest @ ..])
                        if name.starts_with("__atomic") || name.starts_with("fetch") || name == "swap" =>
                    {
                        let count = if op == Atomic::CompareExchange { 2 } else { 1 };
                        let (operands, orders) = rest.split_at(count.min(rest.len()));
                        self.atomic(op, (Scope::Device, Ordering::of_atomic(orders)), *pointer, operands, result)?
                    }
                    _ => return self.fail(format!("`{name}` cannot work on this type")),
                }
            }
        }))
    }

    /// `operands` are the expected value, if there is one, and then the new one.
    fn atomic(
        &mut self,
        op: Atomic,
        (scope, order): (Scope, Ordering),
        pointer: Value,
        operands: &[Value],
        ty: Type,
    ) -> Result<Value> {
        let Some(scalar) = self.head(ty).scalar() else { return self.fail("an atomic operation works on a number") };
        let zero = Value::integer(scalar, 0);
        let (expected, operand) = (*operands.first().unwrap_or(&zero), *operands.last().unwrap_or(&zero));
        if order.releases {
            self.builder.fence(scope);
        }
        let old = if scalar.is_float() && matches!(op, Atomic::Combine(Binary::And | Binary::Or | Binary::Xor)) {
            let bits = self.builder.reinterpret(operand, if scalar.size() == 4 { I32 } else { U64 });
            let old = self.builder.scoped_atomic(op, scope, pointer, bits, None);
            self.builder.reinterpret(old, scalar)
        } else {
            self.builder.scoped_atomic(op, scope, pointer, operand, Some(expected))
        };
        if order.acquires {
            self.builder.fence(scope);
        }
        Ok(old)
    }

    /// Calls a function such as `atomic_fetch_add_u32_device`, whose name gives its operation, type and scope. It
    /// takes an `Ordering` unless its name gives that too.
    pub fn atomic_function(&mut self, segments: &[&'s str], arguments: &[Operand]) -> Result<Option<Operand>> {
        let name = self.expanded(segments).pop().unwrap_or("");
        let words: Vec<_> = name.split('_').take(9).collect();
        let ["atomic", .., ty, scope @ ("device" | "block" | "system")] = words[..] else { return Ok(None) };
        let head = number_named(ty).or_else(|| number_named(&["u", ty].concat()));
        let found = words.iter().find_map(|&word| Some((word, atomic(word)?))).zip(head);
        let Some(((word, op), head)) = found.filter(|_| !matches!(self.global(FILE, name), Some(Entity::Item(_))))
        else {
            return Ok(None);
        };
        let has_ordering = !words.iter().any(|word| among(word, "relaxed acquire release acqrel volatile"));
        let operands = if word == "load" { 0 } else { 1 + usize::from(op == Atomic::CompareExchange) };
        let wanted = 1 + operands + usize::from(has_ordering);
        if arguments.len() != wanted {
            return self.fail(format!(
                "`{name}` takes {}, but is given {}",
                counted(wanted, "argument"),
                arguments.len()
            ));
        }
        let (ty, mut arguments) = (self.plain(head), arguments.to_vec());
        let mut order = Ordering::named(&words);
        if has_ordering {
            let ordering = self.within(PRELUDE, |c| c.type_at(&["Ordering"], &[]))?;
            let given = arguments.remove(if operands == 2 { 3 } else { 1 });
            self.expect(ordering, given.ty)?;
            order = Ordering::of_atomic(&self.read(&given)?);
        }
        let pointer = self.make(Head::Pointer(Access { is_raw: true, is_mutable: word != "load" }), &[ty]);
        let pointer = self.coerce(&arguments[0], pointer)?[0];
        let operands = arguments[1..].iter().map(|it| self.coerce_to(it, head)).collect::<Result<Vec<_>>>()?;
        let old = self.atomic(op, (scope_named(scope), order), pointer, &operands, ty)?;
        Ok(Some(if word == "store" { self.unit() } else { Operand::new(ty, vec![old]) }))
    }
}
