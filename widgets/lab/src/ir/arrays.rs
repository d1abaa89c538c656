//! Memory: declaring arrays, and reading and writing through pointers and shaped views.

use super::Scalar::{self, I64, U64};
use super::{Array, Atomic, Binary, Builder, Element, Instruction, Mark, Op, Space, Special, Value, array_of, pointer};
use crate::diagnostic::Result;
use crate::launch::{Input, Parameter};
use crate::limits;

/// What `cudaMalloc` promises.
const BUFFER_ALIGNMENT: u64 = 256;

/// An array that knows its shape, as in Python, or a slice, as in Rust. The last axis is contiguous.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// What a fault calls it.
    pub name: String,
    pub pointer: Value,
    pub element_size: u32,
    /// The length of each axis, as an `I64`. With no axis left, the view is one element.
    pub shape: Vec<Value>,
}

impl Builder<'_> {
    /// Declares a parameter that takes a buffer. The view has the argument's shape.
    pub fn buffer_parameter(&mut self, name: &str, element: Element) -> View {
        let first = element.fields.first().map(|field| field.1);
        let only = first.filter(|&ty| element.fields.iter().all(|field| field.1 == ty));
        self.program.parameters.push(Parameter { name: name.into(), is_buffer: Some(true), element: only });
        let fields = element.fields.len() as u64;
        let shape = match self.argument(name) {
            // A shape that counts the numbers given serves for the structs that they fill.
            Some(Input::Buffer { shape, fill: crate::Fill::Data(data), .. })
                if fields > 1 && shape.iter().copied().fold(1, u64::saturating_mul) == data.len() as u64 =>
            {
                vec![(data.len() as u64).div_ceil(fields)]
            }
            Some(Input::Buffer { shape, .. }) => shape.clone(),
            _ => vec![0],
        };
        self.add_array(name, Space::Global, element, shape, BUFFER_ALIGNMENT)
    }

    /// Declares an array. One in global or constant memory starts as zeros, or as the argument of its name.
    pub fn array(&mut self, name: &str, space: Space, element: Element, shape: &[u64], align: u32) -> Result<View> {
        let align = match space {
            Space::Global => BUFFER_ALIGNMENT,
            // Code that reads a float array as vectors counts on this, and compilers oblige.
            _ if shape.iter().any(|&length| length > 1) => align.max(16).into(),
            _ => align.max(1).into(),
        };
        let view = self.add_array(name, space, element, shape.to_vec(), align);
        let (most, what) = match space {
            Space::Global => (limits::GLOBAL_BYTES, "global memory"),
            Space::Shared => (limits::STATIC_SHARED_BYTES, "static shared memory"),
            Space::Constant => (limits::CONSTANT_BYTES, "constant memory"),
            Space::Local => (limits::LOCAL_BYTES, "arrays and structs in each thread"),
        };
        let top = self.tops[space as usize];
        if top > most {
            return Err(self.error(format!("with `{name}` the kernel has {top} bytes of {what}; the limit is {most}")));
        }
        self.program.static_shared_bytes = self.tops[Space::Shared as usize];
        self.program.local_bytes = self.program.local_bytes.max(self.tops[Space::Local as usize]);
        Ok(view)
    }

    /// Makes loads from constant memory free, as they are in an optimised build.
    pub fn use_constant_cache(&mut self) {
        self.program.uses_constant_cache = true;
    }

    /// If the code since the mark only stores constants at constant addresses, drops it and makes those the
    /// arrays' first contents. Says whether it could.
    pub fn initialise(&mut self, mark: Mark) -> bool {
        let code = self.program.code.split_off(mark.0);
        code.into_iter().all(|instruction| self.store_now(instruction).is_some())
    }

    fn store_now(&mut self, Instruction { op, inputs: [at, bits, ..], .. }: Instruction) -> Option<()> {
        let (Op::Store(ty), at, bits) = (op, self.constant_in(at)?, self.constant_in(bits)?) else { return None };
        let array = self.program.arrays.get_mut(array_of(at)).filter(|array| array.space != Space::Local)?;
        let offset = at.wrapping_sub(pointer(array_of(at), array.start));
        let end = offset.checked_add(ty.size().into()).filter(|&end| end <= array.bytes().min(limits::GLOBAL_BYTES))?;
        array.contents.resize(array.contents.len().max(end as usize), 0);
        ty.write(bits, &mut array.contents[offset as usize..]);
        Some(())
    }

    /// Whether a pointer is a constant that points into a thread's own memory.
    pub fn is_local(&self, pointer: Value) -> bool {
        let array = pointer.constant().and_then(|pointer| self.program.arrays.get(array_of(pointer)));
        array.is_some_and(|array| array.space == Space::Local)
    }

    /// The block's dynamic shared memory. Every declaration of it starts at the same address.
    pub fn dynamic_shared(&mut self, name: &str, element: Element) -> View {
        let element_size = element.size;
        let index = *self.program.dynamic_shared.get_or_insert(self.program.arrays.len());
        if index == self.program.arrays.len() {
            let (name, contents) = (name.into(), Vec::new());
            self.program.arrays.push(Array { name, space: Space::Shared, element, shape: vec![0], start: 0, contents });
        }
        let bytes = self.special(Special::DynamicSharedBytes);
        let bytes = self.convert(bytes, I64);
        let length = self.binary(Binary::Divide, bytes, Value::integer(I64, element_size.max(1).into()));
        View { name: name.into(), pointer: Value::from_bits(U64, pointer(index, 0)), element_size, shape: vec![length] }
    }

    /// The local memory in use. Pass it to [`free_locals`](Self::free_locals) where a scope ends.
    pub fn locals(&self) -> u64 {
        self.tops[Space::Local as usize]
    }

    /// Lets later local arrays take the place of those declared since [`locals`](Self::locals) gave `top`.
    pub fn free_locals(&mut self, top: u64) {
        self.tops[Space::Local as usize] = top;
    }

    fn add_array(&mut self, name: &str, space: Space, element: Element, shape: Vec<u64>, align: u64) -> View {
        let start = self.tops[space as usize].checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let view = View {
            name: name.into(),
            pointer: Value::from_bits(U64, pointer(self.program.arrays.len(), start)),
            element_size: element.size,
            shape: shape.iter().map(|&length| Value::from_bits(I64, length)).collect(),
        };
        let array = Array { name: name.into(), space, element, shape, start, contents: Vec::new() };
        self.tops[space as usize] = start.saturating_add(array.bytes());
        self.program.arrays.push(array);
        view
    }

    /// The pointer `index` elements of `size` bytes further on. The index may be of any integer type.
    pub fn offset(&mut self, pointer: Value, index: Value, size: u32) -> Value {
        if index.constant() == Some(0) { pointer } else { self.compute(Op::Offset(size), U64, &[pointer, index]) }
    }

    /// A fault unless `0 <= index < length`. `name` says what is indexed, such as "axis 1 of `tile`".
    pub fn check_index(&mut self, index: Value, length: Value, name: &str) {
        if index.constant().zip(length.constant()).is_none_or(|(index, length)| index >= length) {
            let text = self.text(name);
            self.emit(Op::CheckIndex(text), 0, &[index, length]);
        }
    }

    /// An index along one axis of a view, checked, as an `I64`. One that is signed and negative counts from the end.
    pub fn checked(&mut self, view: &View, axis: usize, index: Value) -> Value {
        let (length, is_signed) = (view.shape[axis], index.ty.is_signed());
        let mut index = self.convert(index, I64);
        if is_signed {
            index = self.binary(Binary::WrapIndex, index, length);
        }
        let axis = if view.shape.len() > 1 { format!("axis {axis} of ") } else { String::new() };
        self.check_index(index, length, &format!("{axis}`{}`", view.name));
        index
    }

    pub fn load(&mut self, pointer: Value, ty: Scalar) -> Value {
        self.produce(Op::Load(ty), ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit(Op::Store(value.ty), 0, &[pointer, value]);
    }

    /// Copies a struct, in pieces as wide as its alignment up to 16 bytes.
    pub fn copy(&mut self, to: Value, from: Value, size: u32, align: u32) -> Result<()> {
        let width = align.clamp(1, 16);
        for piece in 0..size / width {
            let piece = Value::integer(I64, piece.into());
            let pointers = [self.offset(to, piece, width), self.offset(from, piece, width)];
            self.emit(Op::Copy(width), 0, &pointers);
            self.check_size()?;
        }
        Ok(())
    }

    /// Gives the value that memory held before. Only `CompareExchange` has an `expected` value.
    pub fn atomic(&mut self, op: Atomic, pointer: Value, operand: Value, expected: Option<Value>) -> Value {
        self.produce(Op::Atomic(op, operand.ty), operand.ty, &[pointer, operand, expected.unwrap_or(operand)])
    }
}
