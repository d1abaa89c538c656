//! Arithmetic nodes: folds constants, moves constant terms outwards, and finds the node that is there already.

use super::graph::{ALL_SHARED, Facts, Id, Kind};
use super::walk::Walk;
use crate::ir::Binary::{
    Add, And, Divide, FloorDivide, Max, Min, Modulo, Multiply, NotEqual, Or, Remainder, ShiftLeft, ShiftRight,
    Subtract, WrapIndex, Xor,
};
use crate::ir::Scalar::{self, Bool, I32, I64, U32, U64};
use crate::ir::{Binary, Form, Intrinsic, Op, Space, Unary};

/// Constants below this are taken for parts of an index, which does not overflow. Larger ones may be a hash's.
const SMALL: u64 = 1 << 24;

/// The bits of an integer type, read with a sign.
pub fn signed(ty: Scalar, bits: u64) -> i64 {
    let unused = 64 - 8 * ty.size();
    (bits << unused) as i64 >> unused
}

fn is_integer(ty: Scalar) -> bool {
    !ty.is_float() && ty != Bool
}

impl Walk<'_> {
    pub(super) fn constant(&mut self, bits: u64) -> Id {
        if let Some(&known) = self.constants.get(&bits) {
            return known;
        }
        let ty = [Bool, I32, U32].into_iter().find(|ty| ty.wrap(bits) == bits).unwrap_or(U64);
        let id = self.add_node(Kind::Constant(bits), ty, &[], 0);
        let is_near =
            |origin: u64, length: u64| bits.wrapping_sub(origin).wrapping_add(SMALL) < length.saturating_add(2 * SMALL);
        let array = (self.subject.extent)(bits).filter(|array| is_near(array.origin, array.length));
        // A compiler lays out shared and local arrays itself, but knows nothing of where a buffer lies.
        let is_buffer = array.is_some_and(|array| array.space == Space::Global);
        let zeros = if is_buffer { 0 } else { bits.trailing_zeros() };
        self.graph[id].facts = Facts { array, zeros, is_natural: bits < SMALL, is_uniform: true };
        self.constants.insert(bits, id);
        id
    }

    /// A value as another, plus a constant, for use in arithmetic of a type.
    pub(super) fn split(&self, id: Id, ty: Scalar) -> (Id, i64) {
        let node = &self.graph[id];
        match node.kind {
            Kind::Constant(bits) if node.facts.array.is_none() => (0, signed(ty, bits)),
            Kind::Pure(Op::Binary(Add, own)) if is_integer(own) && self.graph[node.inputs[1]].facts.array.is_none() => {
                let term = self.graph.constant(node.inputs[1]).map(|bits| signed(own, bits));
                // A compiler takes an `int` never to overflow, but a `short` may wrap.
                let cannot_wrap = own.is_signed() && own.size() >= 4;
                let holds = |term: &i64| own == ty || (cannot_wrap && term.unsigned_abs() < SMALL);
                term.filter(holds).map_or((id, 0), |term| (node.inputs[0], term))
            }
            _ => (id, 0),
        }
    }

    /// A pointer as another, plus a constant that an access can hold.
    pub(super) fn address(&mut self, pointer: Id) -> (Id, i64) {
        match (self.graph.constant(pointer), self.graph[pointer].facts.array) {
            (Some(bits), Some(array)) => (self.constant(array.origin), bits.wrapping_sub(array.origin) as i64),
            _ => self.split(pointer, U64),
        }
    }

    pub(super) fn plus(&mut self, ty: Scalar, value: Id, term: i64) -> Id {
        match self.constant(ty.wrap(term as u64)) {
            0 => value,
            term => self.intern(Op::Binary(Add, ty), &[value, term]),
        }
    }

    /// The node for an operation that only computes.
    pub(super) fn pure(&mut self, op: Op, [a, b, c]: [Id; 3]) -> Id {
        match op {
            Op::Move => a,
            Op::Select if b == c => b,
            Op::Select => match self.graph.constant(a) {
                Some(truth) => [c, b][truth as usize & 1],
                None => self.intern(op, &[a, b, c]),
            },
            Op::Offset(size) => self.offset(a, b, size),
            Op::Convert(from, to) if !from.is_float() && !to.is_float() => self.convert_integer(a, from, to),
            Op::Unary(Unary::Wrap, ty) if self.holds_bits_as(a, ty) => a,
            Op::Binary(op, ty) if !ty.is_float() => self.integer(op, ty, a, b),
            Op::Binary(Multiply | Divide, ty) if self.graph.constant(b) == Some(ty.encode(1.0)) => a,
            Op::Binary(Add | Multiply, _) => self.intern(op, &[a.min(b), a.max(b)]),
            Op::Binary(..) => self.intern(op, &[a, b]),
            Op::FusedMultiplyAdd(_) | Op::Intrinsic(_) => self.intern(op, &[a, b, c]),
            _ => self.intern(op, &[a]),
        }
    }

    /// Whether a value's register already holds what it would as another type.
    pub(super) fn holds_bits_as(&self, value: Id, ty: Scalar) -> bool {
        let own = self.graph[value].ty;
        own == ty || ty.size() == 8 || (ty != Bool && own.size() <= ty.size() && !own.is_signed() && !ty.is_signed())
    }

    fn offset(&mut self, pointer: Id, index: Id, size: u32) -> Id {
        let (base, start) = self.address(pointer);
        let ty = if self.graph.constant(index).is_some() { I64 } else { self.graph[index].ty };
        let is_short =
            self.graph[base].facts.array.is_some_and(|array| array.length / u64::from(size.max(1)) < 1 << 31);
        let (index, term) = match ty {
            // Without its constant an unsigned index may be below zero, so it is given a sign.
            U32 if is_short => {
                let index = self.convert_integer(index, U32, I32);
                self.split(index, I64)
            }
            U64 => self.split(index, U64),
            _ => self.split(index, I64),
        };
        let base = if index == 0 { base } else { self.intern(Op::Offset(size), &[base, index]) };
        self.plus(U64, base, start.wrapping_add(term.wrapping_mul(size.into())))
    }

    /// The pointer to a shared address.
    pub(super) fn shared_pointer(&mut self, address: Id) -> Id {
        let (all, size) = (self.constant(ALL_SHARED.origin), self.size);
        let pointer = self.offset(all, address, 1);
        let base = self.address(pointer).0;
        (self.graph[base].is_free, self.size) = (true, size);
        pointer
    }

    fn convert_integer(&mut self, value: Id, from: Scalar, to: Scalar) -> Id {
        let node = &self.graph[value];
        if node.ty == to || node.ty == Bool {
            return value;
        }
        if let Kind::Pure(Op::Convert(before, _)) = node.kind
            && is_integer(before)
            && is_integer(to)
            && node.ty.size() >= to.size()
        {
            return self.convert_integer(node.inputs[0], before, to);
        }
        match self.split(value, from) {
            (rest, term) if rest != 0 && term != 0 && to != Bool && from.size() >= to.size() => {
                let rest = self.convert_integer(rest, from, to);
                self.plus(to, rest, term)
            }
            _ => self.intern(Op::Convert(from, to), &[value]),
        }
    }

    fn integer(&mut self, op: Binary, ty: Scalar, a: Id, b: Id) -> Id {
        let commutes = matches!(op, Add | Multiply | And | Or | Xor | Min | Max);
        let rank = |id| (self.graph.constant(id).is_some(), id);
        let (a, b) = if commutes && rank(a) > rank(b) { (b, a) } else { (a, b) };
        let facts = self.graph[a].facts;
        match (op, self.graph.constant(b)) {
            (_, Some(_)) if self.graph.constant(a).is_some() => self.intern(Op::Binary(op, ty), &[a, b]),
            (Multiply | And, Some(0)) | (Remainder | Modulo, Some(1)) => 0,
            (Or | Xor | ShiftLeft | ShiftRight, Some(0)) | (Multiply | Divide | FloorDivide, Some(1)) => a,
            (And, Some(1)) | (NotEqual, Some(0)) if self.graph[a].ty == Bool => a,
            (Or, Some(1)) if ty == Bool => b,
            (WrapIndex, _) if facts.is_natural => a,
            _ if ty == Bool => self.intern(Op::Binary(op, ty), &[a, b]),
            (Add | Subtract, _) => self.sum(op, ty, a, b),
            (Or | Xor, Some(bits)) if bits.unbounded_shr(facts.zeros) == 0 => self.sum(Add, ty, a, b),
            (ShiftLeft, Some(count)) if count < u64::from(8 * ty.size()) => self.scale(ty, a, 1 << count),
            (Multiply, Some(factor)) => self.scale(ty, a, factor),
            _ => self.intern(Op::Binary(op, ty), &[a, b]),
        }
    }

    fn sum(&mut self, op: Binary, ty: Scalar, a: Id, b: Id) -> Id {
        let ((a, first), (b, second)) = (self.split(a, ty), self.split(b, ty));
        let (rest, term) = match op {
            Add if a == 0 || b == 0 => (a.max(b), first.wrapping_add(second)),
            Add => (self.intern(Op::Binary(Add, ty), &[a.min(b), a.max(b)]), first.wrapping_add(second)),
            _ if a == b => (0, first.wrapping_sub(second)),
            _ if b == 0 => (a, first.wrapping_sub(second)),
            _ => (self.intern(Op::Binary(Subtract, ty), &[a, b]), first.wrapping_sub(second)),
        };
        self.plus(ty, rest, term)
    }

    fn scale(&mut self, ty: Scalar, value: Id, factor: u64) -> Id {
        let (rest, term) = self.split(value, ty);
        let multiplier = self.constant(ty.wrap(factor));
        let product = self.intern(Op::Binary(Multiply, ty), &[rest, multiplier]);
        self.plus(ty, product, term.wrapping_mul(factor as i64))
    }

    /// Like [`intern`](Self::intern), for an operation that only packs or unpacks registers.
    pub(super) fn free(&mut self, op: Op, inputs: &[Id]) -> Id {
        let (size, id) = (self.size, self.intern(op, inputs));
        (self.size, self.graph[id].is_free) = (size, true);
        id
    }

    /// The one node with this operation and these inputs.
    fn intern(&mut self, op: Op, inputs: &[Id]) -> Id {
        let mut bits = [0; 3];
        if inputs.iter().zip(&mut bits).all(|(&input, bits)| self.graph.constant(input).map(|it| *bits = it).is_some())
        {
            return self.constant(op.apply_slowly(bits[0], bits[1], bits[2]));
        }
        let latest = inputs.iter().copied().max().unwrap_or(0);
        let is_same = |&&user: &&Id| self.graph[user].kind == Kind::Pure(op) && self.graph[user].inputs == inputs;
        if let Some(&known) = self.graph[latest].users.iter().rev().take(256).find(is_same) {
            return known;
        }
        let ty = match op {
            Op::Binary(op, _) if op.compares() => Bool,
            Op::Unary(_, ty) | Op::Binary(_, ty) | Op::Convert(_, ty) | Op::FusedMultiplyAdd(ty) => ty,
            Op::Select => self.widest_type(&inputs[1..]),
            Op::Intrinsic(
                Intrinsic::Extract(ty)
                | Intrinsic::Insert(ty)
                | Intrinsic::AddDistance(ty)
                | Intrinsic::Real { element: ty, is_pair: false, .. }
                | Intrinsic::Convert { to: Form::Scalar(ty), is_pair: false, .. },
            ) => ty,
            Op::Intrinsic(_) => U32,
            _ => U64,
        };
        let earliest = inputs.iter().map(|&input| self.graph[input].earliest).max().unwrap_or(0);
        let id = self.add_node(Kind::Pure(op), ty, inputs, earliest);
        self.graph[id].facts = self.facts(op, ty, inputs);
        self.graph[latest].users.push(id);
        self.size += self.size_of(op, inputs);
        id
    }

    /// What an operation adds to a loop's size, when the compiler weighs unrolling it. Constant terms vanish.
    fn size_of(&self, op: Op, inputs: &[Id]) -> usize {
        match op {
            Op::Binary(Add, ty) if is_integer(ty) && self.graph.constant(inputs[1]).is_some() => 0,
            Op::Convert(from, to) if is_integer(from) && is_integer(to) => 0,
            Op::Binary(Multiply, ty) if ty.is_float() => 0,
            Op::Binary(Divide, ty) if ty.is_float() => 20,
            Op::Unary(Unary::Maths(_), _) => 10,
            _ => 1,
        }
    }

    fn facts(&self, op: Op, ty: Scalar, inputs: &[Id]) -> Facts {
        let [a, b, c] = [0, 1, 2].map(|index| inputs.get(index).map_or(Facts::default(), |&id| self.graph[id].facts));
        let (both, least) = (a.is_natural && b.is_natural, a.zeros.min(b.zeros));
        let (array, zeros, is_natural) = match op {
            _ if ty.is_float() => (None, 0, false),
            _ if ty == Bool => (None, 0, true),
            Op::Offset(size) => (a.array, a.zeros.min(b.zeros + size.trailing_zeros()), false),
            Op::Select => (b.array.filter(|_| b.array == c.array), b.zeros.min(c.zeros), b.is_natural && c.is_natural),
            Op::Binary(Add, _) => (a.array.xor(b.array), least, both),
            Op::Binary(Subtract, _) => (a.array.filter(|_| b.array.is_none()), least, false),
            Op::Binary(Multiply, _) => (None, (a.zeros + b.zeros).min(64), both),
            Op::Binary(And, _) => (a.array.xor(b.array), a.zeros.max(b.zeros), a.is_natural || b.is_natural),
            Op::Binary(Or | Xor | Min | Max | WrapIndex, _) => (None, least, both),
            Op::Binary(Remainder, _) if !ty.is_signed() => (None, least, b.is_natural),
            Op::Binary(Remainder, _) => (None, least, a.is_natural),
            Op::Binary(Modulo, _) => (None, least, b.is_natural),
            Op::Binary(Divide | FloorDivide | ShiftRight, _) => (None, 0, both),
            Op::Convert(from, _) if !from.is_float() => (a.array, a.zeros, a.is_natural && ty.size() >= 4),
            Op::Unary(Unary::Wrap, _) => (a.array, a.zeros, a.is_natural && ty.size() >= 4),
            _ => (None, 0, false),
        };
        Facts { array, zeros, is_natural, is_uniform: inputs.iter().all(|&id| self.graph[id].facts.is_uniform) }
    }
}
