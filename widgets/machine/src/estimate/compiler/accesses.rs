//! Loads, stores and atomics in the walk. Local arrays become values, and a load of what is known already is dropped.

use super::graph::{Access, Id, Kind};
use super::state::Place;
use super::walk::Walk;
use crate::device::Touch;
use crate::ir::Scalar::{self, U8, U16, U32, U64};
use crate::ir::{Op, Space, Unary};
use crate::tensor_map;

/// The latest accesses whose values are remembered.
const REMEMBERED: usize = 256;
/// What an access adds to a loop's size, when the compiler weighs unrolling it.
const ACCESS_SIZE: usize = 4;

fn unsigned(size: u32) -> Scalar {
    [U8, U16, U32, U64][size.ilog2().min(3) as usize]
}

impl Walk<'_> {
    /// A pointer's bits, if it points to a known place of a local array that lives in registers.
    fn promoted(&mut self, pointer: Id) -> Option<u64> {
        let array = self.graph[pointer].facts.array.filter(|array| array.space == Space::Local)?;
        self.local_accesses += 1;
        self.graph.constant(pointer).filter(|_| !self.in_memory.contains(&array.origin))
    }

    pub(super) fn forget(&mut self, pointer: Id, size: Id) {
        let (Some(pointer), Some(size)) = (self.graph.constant(pointer), self.graph.constant(size)) else { return };
        if let Some(state) = &mut self.state {
            for (start, ..) in state.overlapping(pointer, size) {
                state.locals.remove(&start);
            }
        }
    }

    pub(super) fn load(&mut self, op: Op, ty: Scalar, pointer: Id, alignment: u32) -> Id {
        if let Some(pointer) = self.promoted(pointer) {
            let state = self.state.take().unwrap_or_default();
            let value = self.get(&state, Place::Local(pointer, ty.size()));
            self.state = Some(state);
            return self.as_type(value, ty);
        }
        let (base, offset) = self.address(pointer);
        let remembered = self
            .state
            .iter()
            .flat_map(|state| &state.remembered)
            .filter(|_| op == Op::Load(ty) && !self.subject.keeps_accesses);
        let is_same = |&id: &Id| {
            self.graph[id].inputs[0] == base
                && self.graph.access(id).is_some_and(|known| (known.offset, known.size) == (offset, ty.size()))
        };
        match remembered.copied().find(is_same) {
            Some(known) => self.as_type(self.graph[known].inputs.get(1).copied().unwrap_or(known), ty),
            None => self.access(op, Touch::Read, ty, &[pointer], alignment),
        }
    }

    /// The bits of a value, as a type of the same size holds them.
    fn as_type(&mut self, value: Id, ty: Scalar) -> Id {
        if self.holds_bits_as(value, ty) { value } else { self.free(Op::Unary(Unary::Wrap, ty), &[value]) }
    }

    pub(super) fn store(&mut self, op: Op, ty: Scalar, [pointer, value]: [Id; 2], alignment: u32) {
        if let Some(pointer) = self.promoted(pointer) {
            let mut state = self.state.take().unwrap_or_default();
            self.set(&mut state, Place::Local(pointer, ty.size()), value);
            self.state = Some(state);
        } else {
            self.access(op, Touch::Write, ty, &[pointer, value], alignment);
        }
    }

    /// Copies a number at a time. The first carries the alignment, by which they are merged again.
    pub(super) fn copy(&mut self, to: Id, from: Id, width: u32) {
        let (mut pieces, mut start) = (Vec::new(), 0);
        while start < width {
            let [to, from] = [to, from].map(|pointer| {
                let (base, offset) = self.address(pointer);
                self.plus(U64, base, offset.wrapping_add(start.into()))
            });
            let held = self.promoted(from).and_then(|pointer| self.state.as_ref()?.locals.get(&pointer).copied());
            let fits = |&size: &u32| size.is_power_of_two() && start % size == 0 && start + size <= width;
            let word = 1 << (width | start | 4).trailing_zeros();
            let size = held.map(|held| held.1).filter(fits).unwrap_or(word);
            let ty = held.map(|held| self.graph[held.0].ty).filter(|ty| ty.size() == size).unwrap_or(unsigned(size));
            let alignment = 1 << (width | start).trailing_zeros();
            pieces.push((ty, [to, self.load(Op::Load(ty), ty, from, alignment)], alignment));
            start += size;
        }
        for (ty, operands, alignment) in pieces {
            self.store(Op::Store(ty), ty, operands, alignment);
        }
    }

    /// The words of the tensor map at a pointer, if it is a parameter. The card reads that from constant memory, so
    /// it must not make the thread keep a copy.
    pub(super) fn tensor_map(&mut self, pointer: Id) -> Option<Vec<Id>> {
        let (start, state) = (self.promoted(pointer)?, self.state.take()?);
        let words = (start..start + tensor_map::BYTES).step_by(8).map(|word| self.get(&state, Place::Local(word, 8)));
        let words = words.collect();
        self.state = Some(state);
        Some(words)
    }

    pub(super) fn atomic(&mut self, op: Op, operands: [Id; 3]) -> Id {
        let ty = match op {
            Op::Atomic(_, ty, _) => ty,
            Op::PairedAtomic(_, ty) => unsigned(2 * ty.size()),
            _ => U32,
        };
        self.access(op, Touch::Atomic, ty, &operands, ty.size())
    }

    fn access(&mut self, op: Op, touch: Touch, ty: Scalar, inputs: &[Id], alignment: u32) -> Id {
        let (base, offset) = self.address(inputs[0]);
        let kernel = self.subject.kernel;
        let call = kernel.code[self.at].call.map(|call| kernel.calls[call as usize].function.as_str());
        let is_restricted = self.graph[base].facts.array.is_some_and(|array| self.restricted.contains(&array.origin))
            || call.is_some_and(|name| name.starts_with("__ldg"));
        let (size, leader) = (ty.size(), self.graph.nodes.len() as Id);
        let request = (offset, size);
        let is_later_piece = matches!(kernel.code[self.at].op, Op::Copy(width) if alignment < width);
        let access = Access {
            op,
            touch,
            size,
            offset,
            alignment,
            is_later_piece,
            is_restricted,
            leader,
            request,
            is_speculative: false,
        };
        let id = self.pin(Kind::Access(access), ty, inputs);
        self.graph[id].inputs[0] = base;
        self.size += if is_later_piece { 0 } else { ACCESS_SIZE };
        if touch != Touch::Read {
            self.forget_what_changes(id);
        }
        if let Some(state) = self.state.as_mut().filter(|_| access.is_plain()) {
            if state.remembered.len() == REMEMBERED {
                state.remembered.remove(0);
            }
            state.remembered.push(id);
        }
        id
    }

    pub(super) fn forget_what_changes(&mut self, node: Id) {
        if let Some(state) = &mut self.state {
            state.remembered.retain(|&access| !self.graph.clobbers(node, access));
        }
    }
}
