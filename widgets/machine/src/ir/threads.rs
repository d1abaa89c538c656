//! What only a kernel's threads do: find their place, synchronise, print, and hold values that were never set.

use super::Scalar::{self, Bool, U32, U64};
use super::{Atomic, Builder, Collective, Format, Op, Piece, Preset, Scope, Space, Special, Value};

impl Builder<'_> {
    pub fn special(&mut self, special: Special) -> Value {
        if let Some(known) = self.draft.specials.iter().find(|known| known.0 == special) {
            return known.1;
        }
        let value = self.preset(Preset::Special(special), U32);
        self.draft.specials.push((special, value));
        value
    }

    /// A `return` statement: ends the thread, and excuses it from barriers.
    pub fn exit(&mut self) {
        self.emit(Op::Exit, 0, &[]);
    }

    /// Comes before the jump of a `return` statement in an inlined function.
    pub fn excuse(&mut self) {
        if !self.is_host() {
            self.emit(Op::Excuse, 0, &[]);
        }
    }

    /// Waits for the block, and gives the number of its threads in which `vote` is true, as an `I32`.
    pub fn barrier(&mut self, vote: Value) -> Value {
        self.produce(Op::Barrier, Scalar::I32, &[vote])
    }

    /// An operation among the lanes of `mask`. `operands` are the value and then, for a shuffle, the lane or
    /// distance and the width. `All` and `Any` give a `Bool`, and `Ballot` and `Match` a `U32`.
    pub fn collective(&mut self, kind: Collective, mask: Value, operands: &[Value]) -> Value {
        let ty = match kind {
            Collective::All | Collective::Any => Bool,
            Collective::Ballot | Collective::Match => U32,
            _ => operands.first().map_or(U32, |value| value.ty),
        };
        self.produce(Op::Collective(kind), ty, &[&[mask], operands].concat())
    }

    /// The pointer that a 32-bit shared address stands for. The address is the low half of the pointer.
    pub fn shared_pointer(&mut self, address: Value) -> Value {
        self.produce(Op::SharedPointer, U64, &[address])
    }

    pub fn is_in(&mut self, pointer: Value, space: Space) -> Value {
        self.produce(Op::IsIn(space), Bool, &[pointer])
    }

    pub fn active_mask(&mut self) -> Value {
        self.produce(Op::ActiveMask, U32, &[])
    }

    /// Waits for every thread of the launch, which must be a cooperative one.
    pub fn grid_barrier(&mut self) {
        self.emit(Op::GridBarrier, 0, &[]);
    }

    /// Orders the thread's accesses before it and after it, as other threads of the scope see them.
    pub fn fence(&mut self, scope: Scope) {
        if !self.is_host() {
            self.emit(Op::Fence(scope), 0, &[]);
        }
    }

    pub fn volatile_load(&mut self, pointer: Value, ty: Scalar) -> Value {
        self.produce(if self.is_host() { Op::Load(ty) } else { Op::VolatileLoad(ty) }, ty, &[pointer])
    }

    pub fn volatile_store(&mut self, pointer: Value, value: Value) {
        let op = if self.is_host() { Op::Store(value.ty) } else { Op::VolatileStore(value.ty) };
        self.emit(op, 0, &[pointer, value]);
    }

    /// Gives the value that memory held before. Only `CompareExchange` has an `expected` value.
    pub fn atomic(&mut self, op: Atomic, pointer: Value, operand: Value, expected: Option<Value>) -> Value {
        self.scoped_atomic(op, Scope::Device, pointer, operand, expected)
    }

    /// Like [`atomic`](Self::atomic), but atomic only among the threads of a scope.
    pub fn scoped_atomic(
        &mut self,
        op: Atomic,
        scope: Scope,
        pointer: Value,
        operand: Value,
        expected: Option<Value>,
    ) -> Value {
        self.produce(Op::Atomic(op, operand.ty, scope), operand.ty, &[pointer, operand, expected.unwrap_or(operand)])
    }

    /// One atomic operation on two elements, which are packed in a `U32` or a `U64`.
    pub fn paired_atomic(&mut self, op: Atomic, element: Scalar, pointer: Value, operand: Value) -> Value {
        self.produce(Op::PairedAtomic(op, element), operand.ty, &[pointer, operand, operand])
    }

    /// A nominal count of cycles, which only grows.
    pub fn clock(&mut self) -> Value {
        self.produce(Op::Clock, U64, &[])
    }

    /// What an unset local holds: all bits set. A kernel is watched for any use of it that matters.
    pub fn undefined(&mut self, ty: Scalar, name: &str) -> Value {
        if self.is_host() {
            return Value::from_bits(ty, u64::MAX);
        }
        let text = self.text(name);
        self.produce(Op::Undefined(ty, text), ty, &[])
    }

    /// The same for a local array or struct. In a host function it does nothing.
    pub fn forget(&mut self, pointer: Value, size: u32, name: &str) {
        if !self.is_host() && size > 0 {
            let text = self.text(name);
            self.emit(Op::Forget(text), 0, &[pointer, Value::from_bits(U32, size.into())]);
        }
    }

    /// Prints each text followed by its value, and then `end`.
    pub fn print(&mut self, parts: &[(String, Value, Format)], end: &str) {
        let parts = parts.iter().map(|(text, value, format)| (text.as_str(), Some((*value, *format))));
        for (text, shown) in parts.chain([(end, None)]) {
            let value = shown.map(|(value, format)| (value.ty, format));
            self.program.pieces.push(Piece { text: text.into(), value, is_last: shown.is_none() });
            self.emit(Op::Print(self.program.pieces.len() as u32 - 1), 0, shown.map(|shown| shown.0).as_slice());
        }
    }
}
