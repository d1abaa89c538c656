//! Arrays, their spaces, and how a pointer names its array.

use super::Scalar;
use crate::source::Span;

/// Where an array lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The GPU's main memory.
    Global,
    /// A block's own memory.
    Shared,
    /// Read-only memory. Its loads count as global ones, which is how a debug build makes them.
    Constant,
    /// A thread's own arrays and structs. Their loads and stores are not counted.
    Local,
    /// The host's memory, which a kernel cannot reach.
    Host,
    /// Memory that both the host and the GPU reach.
    Managed,
}

/// The layout of an array's elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub size: u32,
    /// The numbers in it, each with its offset.
    pub fields: Vec<(u32, Scalar)>,
}

impl From<Scalar> for Element {
    fn from(ty: Scalar) -> Self {
        Self { size: ty.size(), fields: vec![(0, ty)] }
    }
}

/// A stretch of memory with its own bounds.
#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    pub space: Space,
    pub element: Element,
    pub shape: Vec<u64>,
    /// Its address in its space.
    pub start: u64,
    /// Its first bytes; the rest are zero.
    pub contents: Vec<u8>,
    /// Whether those contents never change.
    pub is_read_only: bool,
    /// Where it is declared.
    pub span: Span,
}

impl Array {
    pub fn bytes(&self) -> u64 {
        self.shape.iter().fold(self.element.size.into(), |bytes: u64, &length| bytes.saturating_mul(length))
    }
}

/// The bits of a pointer below the number of its array.
const ADDRESS_BITS: u32 = 44;
/// What those bits hold for address 0, so that stepping back from an array's start stays in the same array.
const ADDRESS_ZERO: u64 = 1 << (ADDRESS_BITS - 1);

/// The numbers from this one up are no array's. They mark pointers to code, and unset pointers.
pub const ARRAY_NUMBERS: usize = (1 << (64 - ADDRESS_BITS)) - 16;

/// The pointer to an address that belongs to an array. Null belongs to none.
#[inline]
pub const fn pointer(array: usize, address: u64) -> u64 {
    ((array as u64 + 1) << ADDRESS_BITS).wrapping_add(ADDRESS_ZERO).wrapping_add(address)
}

/// The address in its space that a pointer stands for.
#[inline]
pub fn address(pointer: u64) -> u64 {
    pointer % ADDRESS_ZERO
}

/// The number of the array that a pointer came from.
#[inline]
pub fn array_of(pointer: u64) -> usize {
    ((pointer >> ADDRESS_BITS) as usize).wrapping_sub(1)
}
