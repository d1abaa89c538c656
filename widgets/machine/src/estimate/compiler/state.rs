//! What a thread's registers and local variables hold at one point of the walk, and how paths join.

use std::collections::BTreeMap;

use super::graph::{Facts, Id, Kind};
use super::walk::Walk;
use crate::ir::Scalar::{self, Bool, U64};
use crate::ir::{Binary, Op};

/// A register, or some bytes of a local array that lives in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(usize),
    /// The pointer and the size.
    Local(u64, u32),
}

#[derive(Clone, Default)]
pub struct State {
    pub registers: Vec<Id>,
    /// The value and its size, at each pointer. They do not overlap.
    pub locals: BTreeMap<u64, (Id, u32)>,
    /// Accesses whose value memory still holds.
    pub remembered: Vec<Id>,
}

impl State {
    pub fn places(&self) -> Vec<Place> {
        let locals = self.locals.iter().map(|(&pointer, &(_, size))| Place::Local(pointer, size));
        (0..self.registers.len()).map(Place::Register).chain(locals).collect()
    }

    /// The values that hold some of these bytes, each with its pointer and size.
    pub fn overlapping(&self, pointer: u64, size: u64) -> Vec<(u64, Id, u32)> {
        let near = self.locals.range(pointer.saturating_sub(7)..pointer.saturating_add(size));
        let all = near.map(|(&start, &(value, size))| (start, value, size));
        all.filter(|&(start, _, size)| start + u64::from(size) > pointer).collect()
    }
}

/// The bits that a type holds.
pub fn width(ty: Scalar) -> u32 {
    if ty == Bool { 1 } else { 8 * ty.size() }
}

impl Walk<'_> {
    /// Bytes that were never set read as zero.
    pub(super) fn get(&mut self, state: &State, place: Place) -> Id {
        let (pointer, size) = match place {
            Place::Register(register) => return state.registers[register],
            Place::Local(pointer, size) => (pointer, size),
        };
        if let Some(&(value, _)) = state.locals.get(&pointer).filter(|held| held.1 == size) {
            return value;
        }
        let mut whole = 0;
        for (start, value, held) in state.overlapping(pointer, size.into()) {
            let (from, to) = (start.max(pointer), (start + u64::from(held)).min(pointer + u64::from(size)));
            let piece = self.bytes_of(value, from - start, to - from);
            let piece = self.rearrange(Binary::ShiftLeft, piece, 8 * (from - pointer));
            whole = if whole == 0 { piece } else { self.free(Op::Binary(Binary::Or, U64), &[whole, piece]) };
        }
        whole
    }

    pub(super) fn set(&mut self, state: &mut State, place: Place, value: Id) {
        let (pointer, size) = match place {
            Place::Register(register) => return state.registers[register] = value,
            Place::Local(pointer, size) => (pointer, size),
        };
        let end = pointer + u64::from(size);
        for (start, old, held) in state.overlapping(pointer, size.into()) {
            state.locals.remove(&start);
            for (from, to) in [(start, pointer), (end, start + u64::from(held))] {
                if from < to {
                    state.locals.insert(from, (self.bytes_of(old, from - start, to - from), (to - from) as u32));
                }
            }
        }
        state.locals.insert(pointer, (value, size));
    }

    fn bytes_of(&mut self, value: Id, first: u64, count: u64) -> Id {
        let shifted = self.rearrange(Binary::ShiftRight, value, 8 * first);
        self.rearrange(Binary::And, shifted, u64::MAX >> (64 - 8 * count))
    }

    fn rearrange(&mut self, op: Binary, value: Id, operand: u64) -> Id {
        let operand = self.constant(operand);
        if operand == 0 { value } else { self.free(Op::Binary(op, U64), &[value, operand]) }
    }

    /// The state at the start of the present block, from those of its predecessors.
    pub(super) fn merge(&mut self, states: &[State]) -> State {
        let mut merged = states[0].clone();
        let mut places = merged.places();
        for state in &states[1..] {
            merged.remembered.retain(|access| state.remembered.contains(access));
            let others =
                state.locals.iter().filter(|(at, held)| merged.locals.get(at).is_none_or(|own| own.1 != held.1));
            places.extend(others.map(|(&pointer, held)| Place::Local(pointer, held.1)));
        }
        self.work += places.len() * states.len() / 8;
        for place in places {
            let values: Vec<_> = states.iter().map(|state| self.get(state, place)).collect();
            if values.iter().any(|&value| value != values[0]) {
                let phi = self.phi(&values);
                self.set(&mut merged, place, phi);
            }
        }
        merged
    }

    fn phi(&mut self, values: &[Id]) -> Id {
        let phi = self.pin(Kind::Phi, self.widest_type(values), values);
        let mut facts = Facts { is_uniform: false, ..self.graph[values[0]].facts };
        for other in values.iter().map(|&value| self.graph[value].facts) {
            facts.array = facts.array.filter(|array| other.array == Some(*array));
            facts.zeros = facts.zeros.min(other.zeros);
            facts.is_natural &= other.is_natural;
        }
        self.graph[phi].facts = facts;
        phi
    }

    /// A type that holds each of some values. Constants have none of their own, so each is given the least that fits.
    pub(super) fn widest_type(&self, values: &[Id]) -> Scalar {
        let rank = |&&value: &&Id| (width(self.graph[value].ty), self.graph.constant(value).is_none());
        values.iter().max_by_key(rank).map_or(U64, |&value| self.graph[value].ty)
    }
}
