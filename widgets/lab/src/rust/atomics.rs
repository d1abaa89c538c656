//! Atomic operations, and the functions of `cuda_std::atomic` whose names spell an operation, an ordering, a type
//! and a scope.

use super::compiler::{Compiler, Entity, FILE, PRELUDE};
use super::inference::{Head, Type};
use super::ordering::Ordering;
use super::places::Operand;
use super::tree::Access;
use super::types::number_named;
use crate::builtins;
use crate::diagnostic::Result;
use crate::ir::Scalar::{I32, U64};
use crate::ir::{Atomic, Binary, Scope, Value};
use crate::syntax::{among, counted};

const INTEGERS: &str = "u32 u64 i32 i64";
const NUMBERS: &str = "u32 u64 i32 i64 f32 f64";
const WIDTHS: &str = "32 64";
/// The empty ordering is that of the functions of `atomic::mid`, which take theirs as an argument.
const ANY_ORDERING: &[&str] = &["", "relaxed", "acquire", "release", "acqrel", "volatile"];
const SCOPES: [(&str, Scope); 3] = [("block", Scope::Block), ("device", Scope::Device), ("system", Scope::System)];

/// The functions called `atomic_{stem}_{ordering}_{type}_{scope}` that share a stem.
struct Family {
    stem: &'static str,
    /// CUDA's name for the operation.
    builtin: &'static str,
    orderings: &'static [&'static str],
    types: &'static str,
}

const fn updating(stem: &'static str, builtin: &'static str, types: &'static str) -> Family {
    Family { stem, builtin, orderings: ANY_ORDERING, types }
}

const FAMILIES: [Family; 12] = [
    updating("fetch_add", "atomicAdd", NUMBERS),
    updating("fetch_sub", "atomicSub", NUMBERS),
    updating("fetch_and", "atomicAnd", NUMBERS),
    updating("fetch_or", "atomicOr", NUMBERS),
    updating("fetch_xor", "atomicXor", NUMBERS),
    updating("fetch_min", "atomicMin", INTEGERS),
    updating("fetch_max", "atomicMax", INTEGERS),
    updating("fetch_exch", "atomicExch", NUMBERS),
    Family { stem: "fetch_cas", builtin: "atomicCAS", orderings: ANY_ORDERING.split_at(1).1, types: NUMBERS },
    Family { stem: "compare_and_swap", builtin: "atomicCAS", orderings: &[""], types: NUMBERS },
    // A load swaps zero for zero, so that it changes nothing and races with no other atomic.
    Family { stem: "load", builtin: "atomicCAS", orderings: &["", "relaxed", "acquire", "volatile"], types: WIDTHS },
    Family { stem: "store", builtin: "atomicExch", orderings: &["", "relaxed", "release", "volatile"], types: WIDTHS },
];

/// One function of a family.
struct Member<'n> {
    family: &'static Family,
    ordering: &'n str,
    ty: &'n str,
    scope: Scope,
}

impl<'n> Member<'n> {
    /// Its ordering and type are among those that some family has, though perhaps not its own.
    fn named(name: &'n str) -> Option<Self> {
        let (rest, scope) = name.strip_prefix("atomic_")?.rsplit_once('_')?;
        let (rest, ty) = rest.rsplit_once('_')?;
        let (stem, ordering) =
            rest.rsplit_once('_').filter(|it| ANY_ORDERING[1..].contains(&it.1)).unwrap_or((rest, ""));
        let family = FAMILIES.iter().find(|family| family.stem == stem)?;
        let scope = SCOPES.iter().find(|known| known.0 == scope)?.1;
        (among(ty, NUMBERS) || among(ty, WIDTHS)).then_some(Self { family, ordering, ty, scope })
    }

    fn exists(&self) -> bool {
        self.family.orderings.contains(&self.ordering) && among(self.ty, self.family.types)
    }
}

/// The name of every function that `cuda_std` has in these families.
pub fn names() -> Vec<String> {
    let mut names = Vec::new();
    for Family { stem, orderings, types, .. } in &FAMILIES {
        for (ordering, ty) in orderings.iter().flat_map(|ordering| types.split(' ').map(move |ty| (ordering, ty))) {
            names.extend(SCOPES.map(|(scope, _)| format!("atomic_{stem}_{ordering}_{ty}_{scope}").replace("__", "_")));
        }
    }
    names
}

/// The operation of a method of the prelude's `Atomic`.
pub fn method(name: &str) -> Option<Atomic> {
    builtins::atomic(match name {
        "swap" => "atomicExch",
        "__atomic_cas" => "atomicCAS",
        _ => FAMILIES.iter().find(|family| family.stem == name)?.builtin,
    })
}

impl<'s> Compiler<'s> {
    /// `operands` are the expected value, if there is one, and then the new one.
    pub fn atomic(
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
        let is_readers = matches!(self.global(FILE, name), Some(Entity::Item(_)));
        let Some(member) = Member::named(name).filter(|_| !is_readers) else { return Ok(None) };
        let Some(head) = number_named(member.ty).or_else(|| number_named(&["u", member.ty].concat())) else {
            return Ok(None);
        };
        let Member { family: &Family { stem, builtin, types, .. }, ordering, scope, .. } = member;
        let Some(op) = builtins::atomic(builtin) else { return Ok(None) };
        if !member.exists() {
            let hint = format!("`atomic_{stem}` has only some orderings, and the types `{types}`");
            self.warn(&format!("`cuda_std` has no `{name}`"), &hint);
        }
        let has_ordering = ordering.is_empty();
        let operands = if stem == "load" { 0 } else { 1 + usize::from(op == Atomic::CompareExchange) };
        let wanted = 1 + operands + usize::from(has_ordering);
        if arguments.len() != wanted {
            return self.fail(format!(
                "`{name}` takes {}, but is given {}",
                counted(wanted, "argument"),
                arguments.len()
            ));
        }
        let (ty, mut arguments) = (self.plain(head), arguments.to_vec());
        let mut order = Ordering::named(ordering);
        if has_ordering {
            let ordering = self.within(PRELUDE, |c| c.type_at(&["Ordering"], &[]))?;
            let given = arguments.remove(if operands == 2 { 3 } else { 1 });
            self.expect(ordering, given.ty)?;
            order = Ordering::of_atomic(&self.read(&given)?);
        }
        let pointer = self.make(Head::Pointer(Access { is_raw: true, is_mutable: stem != "load" }), &[ty]);
        let pointer = self.coerce(&arguments[0], pointer)?[0];
        let operands = arguments[1..].iter().map(|it| self.coerce_to(it, head)).collect::<Result<Vec<_>>>()?;
        let old = self.atomic(op, (scope, order), pointer, &operands, ty)?;
        Ok(Some(if stem == "store" { self.unit() } else { Operand::new(ty, vec![old]) }))
    }
}
