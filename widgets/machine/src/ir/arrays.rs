//! Memory: declaring arrays, and reading and writing through pointers and shaped views.

use super::Scalar::{self, I64, U64};
use super::{Array, Binary, Builder, Element, Op, Space, Special, Value, array_of, pointer};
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
        if self.argument(name) == Some(&Input::NULL) {
            let (pointer, length) = (Value::from_bits(U64, 0), Value::from_bits(I64, 0));
            return View { name: name.into(), pointer, element_size: element.size, shape: vec![length] };
        }
        let fields = element.fields.len() as u64;
        let shape = match self.argument(name) {
            // A shape that counts the numbers given serves for the structs that they fill.
            Some(Input::Buffer { shape, fill: crate::launch::Fill::Data(data), .. })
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
            Space::Global | Space::Managed => BUFFER_ALIGNMENT,
            // Code that reads a float array as vectors counts on this, and compilers oblige.
            _ if shape.iter().any(|&length| length > 1) => align.max(16).into(),
            _ => align.max(1).into(),
        };
        let (most, what) = match space {
            Space::Global | Space::Managed => (limits::GLOBAL_BYTES, "global memory"),
            Space::Shared => (limits::STATIC_SHARED_BYTES, "static shared memory"),
            Space::Constant => (limits::CONSTANT_BYTES, "constant memory"),
            Space::Local if self.is_host() => (limits::HOST_LOCAL_BYTES, "arrays and structs on the stack"),
            Space::Local => (limits::LOCAL_BYTES, "arrays and structs in each thread"),
            Space::Host => (limits::HOST_STATIC_BYTES, "global and static variables"),
        };
        let bytes = shape.iter().copied().fold(element.size.into(), u64::saturating_mul);
        let top = self.next_start(space, align).saturating_add(bytes);
        if top > most {
            let who = if self.is_host() || space == Space::Host { "program" } else { "kernel" };
            let [top, most] = [top, most].map(crate::syntax::grouped);
            return Err(self.error(format!("with `{name}` the {who} has {top} bytes of {what}; the limit is {most}")));
        }
        if self.program.arrays.len() >= limits::ARRAYS {
            return Err(self.error(format!("with `{name}` the code has more than {} arrays", limits::ARRAYS)));
        }
        let mut view = self.add_array(name, space, element, shape.to_vec(), align);
        self.draft.body.local_bytes = self.draft.body.local_bytes.max(self.draft.local_top);
        if space == Space::Local && self.is_host() {
            view.pointer = self.produce(Op::LocalAddress(self.program.arrays.len() as u32 - 1), U64, &[]);
        }
        Ok(view)
    }

    /// Makes loads from constant memory free, as they are in an optimised build.
    pub fn use_constant_cache(&mut self) {
        self.program.uses_constant_cache = true;
    }

    /// Sets the first contents of an array that is neither local nor shared, from a constant pointer on. Bytes that
    /// do not fit are left out.
    pub fn set_contents(&mut self, pointer: Value, bytes: &[u8]) {
        let Some((index, offset)) = pointer.constant().and_then(|pointer| self.place_of(pointer, 0)) else { return };
        let array = &mut self.program.arrays[index];
        if !matches!(array.space, Space::Local | Space::Shared) {
            let end = array.bytes().min((offset + bytes.len()) as u64) as usize;
            array.contents.resize(array.contents.len().max(end), 0);
            array.contents[offset..end].copy_from_slice(&bytes[..end - offset]);
        }
    }

    /// Says that an array's contents never change, so that [`evaluate`](Self::evaluate) may read them.
    pub fn mark_read_only(&mut self, pointer: Value) {
        if let Some((index, _)) = pointer.constant().and_then(|pointer| self.place_of(pointer, 0)) {
            let array = &mut self.program.arrays[index];
            array.is_read_only = !matches!(array.space, Space::Local | Space::Shared);
        }
    }

    /// The C string at a constant pointer into a read-only array.
    pub fn text_at(&self, pointer: Value) -> Option<String> {
        let (index, offset) = self.place_of(pointer.constant()?, 1)?;
        let array = Some(&self.program.arrays[index]).filter(|array| array.is_read_only)?;
        let text = array.contents.get(offset..).unwrap_or(&[]).split(|&byte| byte == 0).next()?;
        Some(String::from_utf8_lossy(text).into_owned())
    }

    /// The array that holds `size` bytes at a pointer, and their offset in it.
    pub(super) fn place_of(&self, at: u64, size: u64) -> Option<(usize, usize)> {
        let index = array_of(at);
        let array = self.program.arrays.get(index)?;
        let offset = at.wrapping_sub(pointer(index, array.start));
        // A buffer has its argument's size, which nothing has checked yet.
        (offset.checked_add(size)? <= array.bytes().min(limits::HOST_STATIC_BYTES)).then_some((index, offset as usize))
    }

    /// Whether a pointer is a constant that points into a thread's own memory.
    pub fn is_local(&self, pointer: Value) -> bool {
        let array = pointer.constant().and_then(|pointer| self.program.arrays.get(array_of(pointer)));
        array.is_some_and(|array| array.space == Space::Local)
    }

    /// The block's dynamic shared memory. Every declaration of it starts at the same address.
    pub fn dynamic_shared(&mut self, name: &str, element: Element) -> View {
        self.dynamic_shared_at(name, element, 0)
    }

    /// Like [`dynamic_shared`](Self::dynamic_shared), for code that can see its address. Only the first `start` counts.
    pub fn dynamic_shared_at(&mut self, name: &str, element: Element, start: u64) -> View {
        let element_size = element.size;
        let index = *self.draft.body.dynamic_shared.get_or_insert(self.program.arrays.len());
        if index == self.program.arrays.len() {
            self.push_array(name, Space::Shared, element, vec![0], start);
        }
        let bytes = self.special(Special::DynamicSharedBytes);
        let bytes = self.convert(bytes, I64);
        let length = self.binary(Binary::Divide, bytes, Value::integer(I64, element_size.max(1).into()));
        let pointer = Value::from_bits(U64, pointer(index, self.program.arrays[index].start));
        View { name: name.into(), pointer, element_size, shape: vec![length] }
    }

    /// The bytes of static shared memory so far, and the address of dynamic shared memory if it has been declared.
    pub fn shared_layout(&self) -> (u64, Option<u64>) {
        let body = &self.draft.body;
        (body.static_shared_bytes, body.dynamic_shared.map(|index| self.program.arrays[index].start))
    }

    /// The local memory in use. Pass it to [`free_locals`](Self::free_locals) where a scope ends.
    pub fn locals(&self) -> u64 {
        self.draft.local_top
    }

    /// Lets later local arrays take the place of those declared since [`locals`](Self::locals) gave `top`.
    pub fn free_locals(&mut self, top: u64) {
        self.draft.local_top = top;
    }

    /// The first free address of a space.
    fn top(&mut self, space: Space) -> &mut u64 {
        match space {
            Space::Global | Space::Managed => &mut self.tops[0],
            Space::Constant => &mut self.tops[1],
            Space::Host => &mut self.tops[2],
            Space::Shared => &mut self.draft.body.static_shared_bytes,
            Space::Local => &mut self.draft.local_top,
        }
    }

    fn next_start(&mut self, space: Space, align: u64) -> u64 {
        self.top(space).checked_next_multiple_of(align).unwrap_or(u64::MAX)
    }

    fn add_array(&mut self, name: &str, space: Space, element: Element, shape: Vec<u64>, align: u64) -> View {
        let start = self.next_start(space, align);
        let view = View {
            name: name.into(),
            pointer: Value::from_bits(U64, pointer(self.program.arrays.len(), start)),
            element_size: element.size,
            shape: shape.iter().map(|&length| Value::from_bits(I64, length)).collect(),
        };
        let bytes = self.push_array(name, space, element, shape, start);
        *self.top(space) = start.saturating_add(bytes);
        view
    }

    /// Gives the new array's size in bytes.
    fn push_array(&mut self, name: &str, space: Space, element: Element, shape: Vec<u64>, start: u64) -> u64 {
        if matches!(space, Space::Shared | Space::Local) {
            self.draft.body.arrays.push(self.program.arrays.len());
        }
        if space == Space::Shared {
            let (arrays, shared) = (&self.program.arrays, &mut self.draft.body.shared_arrays);
            shared.insert(shared.partition_point(|&index| arrays[index].start <= start), arrays.len());
        }
        let (name, contents, span) = (name.into(), Vec::new(), self.span);
        let array = Array { name, space, element, shape, start, contents, is_read_only: false, span };
        let bytes = array.bytes();
        self.program.arrays.push(array);
        bytes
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

    /// Copies a struct. A kernel does so in pieces as wide as its alignment, up to 16 bytes.
    pub fn copy(&mut self, to: Value, from: Value, size: u32, align: u32) -> Result<()> {
        if self.is_host() {
            self.emit(Op::Copy(size), 0, &[to, from]);
            return Ok(());
        }
        let width = 1 << align.clamp(1, 16).ilog2();
        for piece in 0..size / width {
            let piece = Value::integer(I64, piece.into());
            let pointers = [self.offset(to, piece, width), self.offset(from, piece, width)];
            self.emit(Op::Copy(width), 0, &pointers);
            self.check_size()?;
        }
        Ok(())
    }
}
