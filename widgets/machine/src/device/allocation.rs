//! One stretch of memory, and who may reach it.

use std::ops::Range;
use std::rc::Rc;

use super::BadAccess;
use crate::ir::Program;
use crate::source::Span;

/// Who makes an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Host,
    Gpu,
}

/// Where an allocation lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// From `cudaMalloc`, or a `__device__` variable.
    Device,
    /// A `__constant__` variable, which only the runtime writes.
    Constant,
    /// From `cudaMallocManaged`, or a `__managed__` variable.
    Managed,
    /// From `cudaMallocHost` or `cudaHostAlloc`, or registered. Kernels reach it too.
    Pinned,
    /// From `malloc` or `new`, or a host variable.
    Host,
    /// A local array of a host function.
    Stack,
    /// The declaration of a shared or local array. It has no bytes here, since each block, thread or call has its own.
    Private,
}

impl Kind {
    /// Whether one side's code may load and store here.
    pub fn is_reached_by(self, side: Side) -> bool {
        match self {
            Self::Device | Self::Constant => side == Side::Gpu,
            Self::Managed | Self::Pinned => true,
            Self::Host | Self::Stack => side == Side::Host,
            Self::Private => false,
        }
    }

    /// The side whose memory it uses up.
    pub fn owner(self) -> Side {
        if matches!(self, Self::Pinned | Self::Host | Self::Stack) { Side::Host } else { Side::Gpu }
    }
}

/// A stretch of memory with its own bounds.
pub struct Allocation {
    /// It may change between `Host` and `Pinned`, as `cudaHostRegister` makes it.
    pub kind: Kind,
    /// The variable that it is, or that holds the pointer to it. It may be empty.
    pub name: Rc<str>,
    /// Where it was declared or allocated.
    pub span: Span,
    /// The pointer to its first byte.
    pub origin: u64,
    /// Its size in bytes.
    pub length: u64,
    /// Its declaration in [`Program::arrays`], if it has one.
    pub array: Option<usize>,
    pub freed_at: Option<Span>,
    pub is_read_only: bool,
    /// Empty once it is freed, so that no access to it is in bounds.
    bytes: Vec<u8>,
    is_blank: bool,
}

impl Allocation {
    pub(super) fn new(kind: Kind, name: Rc<str>, span: Span, length: u64) -> Self {
        let bytes = vec![0; if kind == Kind::Private { 0 } else { length as usize }];
        let (array, freed_at) = (None, None);
        Self { kind, name, span, origin: 0, length, array, freed_at, is_read_only: false, bytes, is_blank: true }
    }

    /// A copy, which has no bytes unless a kernel can reach them.
    pub(super) fn copy_for_gpu(&self) -> Self {
        let bytes = if self.kind.is_reached_by(Side::Gpu) { self.bytes.clone() } else { Vec::new() };
        Self { name: self.name.clone(), bytes, ..*self }
    }

    /// What a fault calls it: "`a`", or "the memory allocated on line 3".
    pub fn describe(&self, program: &Program) -> String {
        match &*self.name {
            "" => format!("the memory allocated on {}", program.describe_line(self.span)),
            name => format!("`{name}`"),
        }
    }

    /// How far a pointer is from its start.
    #[inline]
    pub fn offset(&self, pointer: u64) -> i64 {
        pointer.wrapping_sub(self.origin) as i64
    }

    /// Whether it is sure to hold only zeros, as nothing has written it.
    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// All its bytes, with no check.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.is_blank = false;
        &mut self.bytes
    }

    /// Moves its bytes out, for as long as a kernel runs or for good.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// Moves them back.
    pub fn restore_bytes(&mut self, bytes: Vec<u8>, is_blank: bool) {
        (self.bytes, self.is_blank) = (bytes, is_blank);
    }

    /// The places of `length` bytes at a pointer, if all are in bounds.
    #[inline]
    pub(super) fn range(&self, pointer: u64, length: u64) -> Option<Range<usize>> {
        let start = pointer.wrapping_sub(self.origin);
        let end = start.checked_add(length).filter(|&end| end <= self.bytes.len() as u64)?;
        Some(start as usize..end as usize)
    }

    pub(super) fn check(&self, side: Option<Side>, pointer: u64, length: u64) -> Result<Range<usize>, BadAccess> {
        if self.freed_at.is_some() {
            return Err(BadAccess::Freed);
        }
        if self.kind == Kind::Private || side.is_some_and(|side| !self.kind.is_reached_by(side)) {
            return Err(BadAccess::WrongSide);
        }
        self.range(pointer, length).ok_or(BadAccess::OutOfBounds)
    }
}
