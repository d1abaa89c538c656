//! What a path names, and the values of constants and statics.
//!
//! Modules are flattened: a path is known by its last segment, and by the one before it if that is a type.

use std::f64::consts;

use super::atomics;
use super::compiler::{Compiler, Entity, FILE, PRELUDE};
use super::inference::{Bound, Head, Type, USIZE};
use super::places::{Operand, Place};
use super::tree::{Definition, Expression, Path, Written};
use super::types::number_named;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Scalar::{F32, I32, U32, U64};
use crate::ir::{Space, Value};
use crate::syntax::among;

/// Parts of `cuda_std` and its neighbours that the lab does not have.
const UNSUPPORTED_MODULES: &str = "alloc half f16 bf16 vek gpu_rand Vec Box String";
const UNSUPPORTED_FUNCTIONS: &str = "breakpoint clock profiler_counter is_in_address_space \
    convert_generic_to_specific_address_space convert_specific_address_space_to_generic membar_block membar_device \
    membar_system fence_sc_block fence_sc_device fence_sc_system fence_acqrel_block fence_acqrel_device \
    fence_acqrel_system";

/// What a path in an expression names.
pub enum Named<'s> {
    Value(Operand),
    /// With its name, and the type whose member it is.
    Function(usize, &'s str, Option<Type>),
    /// A tuple struct.
    Constructor(Type),
}

fn number_constant(head: Head, name: &str) -> Option<(Head, Value)> {
    let ty = head.scalar()?;
    let by_width = |single: f32, double: f64| if ty == F32 { single.into() } else { double };
    let real = match name {
        "BITS" if !ty.is_float() => {
            return Some((Head::Number(U32, false), Value::integer(U32, 8 * i64::from(ty.size()))));
        }
        "MIN" if !ty.is_float() => return Some((head, Value::integer(ty, ty.range().0))),
        "MAX" if !ty.is_float() => return Some((head, Value::from_bits(ty, ty.range().1))),
        _ if !ty.is_float() => return None,
        "MAX" => by_width(f32::MAX, f64::MAX),
        "MIN" => by_width(f32::MIN, f64::MIN),
        "MIN_POSITIVE" => by_width(f32::MIN_POSITIVE, f64::MIN_POSITIVE),
        "EPSILON" => by_width(f32::EPSILON, f64::EPSILON),
        "INFINITY" => f64::INFINITY,
        "NEG_INFINITY" => f64::NEG_INFINITY,
        "NAN" => f64::NAN,
        "PI" => consts::PI,
        "TAU" => consts::TAU,
        "E" => consts::E,
        "SQRT_2" => consts::SQRT_2,
        "LN_2" => consts::LN_2,
        "LN_10" => consts::LN_10,
        "LOG2_E" => consts::LOG2_E,
        "LOG10_E" => consts::LOG10_E,
        "FRAC_PI_2" => consts::FRAC_PI_2,
        "FRAC_PI_4" => consts::FRAC_PI_4,
        "FRAC_1_PI" => consts::FRAC_1_PI,
        "FRAC_2_PI" => consts::FRAC_2_PI,
        "FRAC_1_SQRT_2" => consts::FRAC_1_SQRT_2,
        "FRAC_2_SQRT_PI" => consts::FRAC_2_SQRT_PI,
        _ => return None,
    };
    Some((head, Value::real(ty, real)))
}

fn value_hint(name: &str) -> &'static str {
    match name {
        "threadIdx" => ": write `thread::thread_idx_x()`",
        "blockIdx" => ": write `thread::block_idx_x()`",
        "blockDim" => ": write `thread::block_dim_x()`",
        "gridDim" => ": write `thread::grid_dim_x()`",
        "__syncthreads" | "syncthreads" => ": write `thread::sync_threads()`",
        _ if among(name, "sqrt exp abs sin cos floor ceil") => ": it is a method, as in `x.sqrt()`",
        _ => "",
    }
}

impl<'s> Compiler<'s> {
    /// A path with its first segment replaced by what `use` says it is.
    pub fn expanded(&mut self, segments: &[&'s str]) -> Vec<&'s str> {
        let (first, rest) = (segments[0], &segments[segments.len().saturating_sub(4).max(1)..]);
        match self.look_up(first, !rest.is_empty()) {
            Some(Entity::Import(path)) if !path.is_empty() => [path, rest].concat(),
            _ => [&[first], rest].concat(),
        }
    }

    pub fn resolve(&mut self, segments: &[&'s str], is_type: bool) -> Option<Entity<'s>> {
        match self.expanded(segments)[..] {
            [name] => self.look_up(name, is_type),
            [.., module, name] => {
                let is_own =
                    among(module, "self super crate") || matches!(self.global(FILE, module), Some(Entity::Item(_)));
                let roots = if is_own { [FILE, PRELUDE] } else { [PRELUDE, FILE] };
                roots.into_iter().filter_map(|root| self.global(root, name)).find(|it| matches!(it, Entity::Item(_)))
            }
            [] => None,
        }
    }

    pub fn named(&mut self, path: &'s Path<'s>) -> Result<Named<'s>> {
        let segments = self.expanded(&path.segments);
        let (name, before) = (segments[segments.len() - 1], &segments[..segments.len() - 1]);
        if let [.., ty, "consts"] | [.., ty] = before
            && let Some((head, value)) = number_named(ty).and_then(|head| number_constant(head, name))
        {
            return Ok(Named::Value(self.simple(head, &[value])));
        }
        let arguments = if path.arguments.1 < path.segments.len() { &path.arguments.0[..] } else { &[] };
        if !before.is_empty()
            && let Some(owner) = self.find_type(before, arguments)?
        {
            return self.associated(owner, name);
        }
        match self.resolve(&path.segments, false) {
            Some(Entity::Variable(operand)) => Ok(Named::Value(operand)),
            Some(Entity::Type(ty)) => self.generic_value(ty, name),
            Some(Entity::Item(index)) => match self.definition(index)? {
                Definition::Function(_) if name == "None" => self.invoke(index, name, None, &[], &[]).map(Named::Value),
                Definition::Function(_) => Ok(Named::Function(index, name, None)),
                Definition::Constant(..) | Definition::Static(..) => self.item_value(index, None).map(Named::Value),
                _ => self.type_at(&path.segments, &path.arguments.0).map(Named::Constructor),
            },
            _ => Err(self.not_found(&path.segments.join("::"), &segments)),
        }
    }

    /// `segments` are those of the path as `use` expands it.
    fn not_found(&self, written: &str, segments: &[&str]) -> Diagnostic {
        let name = segments[segments.len() - 1];
        let is_counter = name.starts_with("atomic_fetch_inc_") || name.starts_with("atomic_fetch_dec_");
        let is_outside = segments[..segments.len() - 1].iter().any(|module| among(module, UNSUPPORTED_MODULES));
        if is_counter || is_outside || among(name, UNSUPPORTED_FUNCTIONS) {
            return self.builder.error(format!("the lab does not support `{written}`"));
        }
        let hint = value_hint(name);
        let error = self.builder.error(format!("cannot find `{written}` in this scope{hint}"));
        let atomics = if name.starts_with("atomic") { atomics::names() } else { Vec::new() };
        let known = atomics.iter().map(String::as_str).chain(self.visible_names().map(|name| name as &str));
        error.suggesting(name, known.filter(|_| hint.is_empty()))
    }

    /// A constant generic parameter, or `Self` as a tuple struct.
    fn generic_value(&mut self, ty: Type, name: &str) -> Result<Named<'s>> {
        match self.head(ty) {
            Head::Count(bits) => Ok(Named::Value(Operand::new(self.inner(ty), vec![Value::from_bits(U64, bits)]))),
            Head::Unknown(_) if !self.inference.is_final => Ok(Named::Value(self.simple(USIZE, &[]))),
            Head::Item(_) => Ok(Named::Constructor(ty)),
            _ => self.fail(format!("`{name}` has no known value here: give it with `::<…>`")),
        }
    }

    fn associated(&mut self, owner: Type, name: &'s str) -> Result<Named<'s>> {
        if let Some((head, value)) = number_constant(self.head(owner), name) {
            let ty = if name == "BITS" { self.plain(head) } else { owner };
            return Ok(Named::Value(Operand::new(ty, vec![value])));
        } else if let Head::Item(index) = self.head(owner)
            && let Definition::Enum(variants) = self.definition(index)?
            && let Some(variant) = self.spend(variants.len()).map(|()| variants.iter().find(|it| it.0 == name))?
        {
            return Ok(Named::Value(Operand::new(owner, vec![Value::integer(I32, variant.1)])));
        }
        match self.member(owner, name)? {
            Some(index) if matches!(self.definition(index)?, Definition::Function(_)) => {
                Ok(Named::Function(index, name, Some(owner)))
            }
            Some(index) => self.item_value(index, Some(owner)).map(Named::Value),
            None => {
                let error = self.builder.error(format!("the lab knows no `{name}` for `{}`", self.spell(owner)));
                let variants = match self.head(owner) {
                    Head::Item(index) => match self.definition(index)? {
                        Definition::Enum(variants) => &variants[..],
                        _ => &[],
                    },
                    _ => &[],
                };
                Err(error.suggesting(name, self.member_names(owner).chain(variants.iter().map(|variant| variant.0))))
            }
        }
    }

    /// A constant's value or a static's place.
    pub fn item_value(&mut self, index: usize, owner: Option<Type>) -> Result<Operand> {
        if let Some(value) = &self.definitions[index].value {
            return Ok(value.clone());
        }
        let (item, definition) = (self.definitions[index].item, self.definition(index)?);
        let value = self.within(self.definitions[index].scope, |c| {
            owner.into_iter().for_each(|owner| c.bind("Self", Entity::Type(owner)));
            c.point_at(item.span);
            match definition {
                Definition::Constant(ty, value) => c.constant(value, Some(ty)),
                Definition::Static(is_mutable, ty, value) => c.static_place(index, *is_mutable, ty, value),
                _ => c.fail(format!("`{}` is not a value", item.names[0])),
            }
        })?;
        Ok(self.definitions[index].value.insert(value).clone())
    }

    /// Works out an expression as the kernel is compiled. With no type given, a plain number is a `usize`.
    pub fn constant(&mut self, value: &'s Expression<'s>, ty: Option<&'s Written<'s>>) -> Result<Operand> {
        let exits = std::mem::take(&mut self.exits);
        let result = self.solve(&|c| {
            let (mark, locals, operand) = (c.builder.mark(), c.builder.locals(), c.expression(value)?);
            let ty = match ty {
                Some(ty) => c.ty(ty)?,
                None if c.head(operand.ty) == Head::Unknown(Bound::Integer) => c.plain(USIZE),
                None => operand.ty,
            };
            c.point_at(value.span);
            let mut values = c.coerce(&operand, ty)?;
            if c.inference.is_final && c.builder.evaluate_all(mark, &mut values).is_none() {
                return c
                    .fail("this must be a constant that the lab can work out, from numbers, `const`s and `const fn`s");
            }
            c.builder.free_locals(locals);
            Ok(Operand::new(ty, values))
        });
        self.exits = exits;
        result
    }

    /// As on a GPU, shared memory ignores its initialiser.
    fn static_place(
        &mut self,
        index: usize,
        is_mutable: bool,
        ty: &'s Written<'s>,
        value: &'s Result<Expression<'s>>,
    ) -> Result<Operand> {
        let (item, written, ty) = (self.definitions[index].item, ty, self.solve(&|c| c.ty(ty))?);
        let space = match item.attributes.space {
            "shared" => Space::Shared,
            "constant" => Space::Constant,
            "global" | "" => Space::Global,
            other => {
                return self.fail(format!("`{other}` is not an address space: use `shared`, `constant` or `global`"));
            }
        };
        let place = Place::Memory(self.allocate(item.names[0], ty, space)?, None);
        let (operand, value) = (Operand { ty, place, is_mutable }, value.as_ref().map_err(Diagnostic::clone)?);
        if space != Space::Shared {
            let (values, mark) =
                (self.constant(value, Some(written)).and_then(|it| self.read(&it))?, self.builder.mark());
            let (pointer, element) = (self.address(&operand)?.0, self.element(ty)?);
            self.store_fields(pointer, &element, &values);
            if !self.builder.initialise(mark) {
                return self.fail(format!("`{}` is too large to be given its first value", item.names[0]));
            }
        }
        Ok(operand)
    }
}
