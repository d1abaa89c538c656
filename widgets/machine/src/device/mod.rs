//! All the memory of a run, the host's and the GPU's. A [`Device`] outlives the launches that use it.
//!
//! Memory is a table of [`Allocation`]s, each with its own bytes and bounds. A pointer holds the number of its
//! allocation (see [`ir::pointer`](crate::ir::pointer)), so checking an access is one look-up and one comparison. The
//! program's arrays come first, under the numbers that the compiler gave them; the rest are made while it runs. The
//! number of a freed allocation is used again only after many others were freed, so a stale pointer is caught.
//!
//! | To | Call |
//! | --- | --- |
//! | Make and free memory | [`Device::allocate`], [`Device::allocate_local`], [`Device::free`] |
//! | Load and store as host code does | [`Device::load_host`] and [`Device::store_host`], and if they decline, [`Device::bytes`] and [`Device::bytes_mut`] |
//! | Copy or fill | [`Device::copy`], [`Device::bytes_mut`] |
//! | Learn what a pointer points to | [`Device::allocation`] |
//! | Run a kernel | `machine::launch`, which can give the [`Footprint`] that it left |
//!
//! A device knows nothing of time. Streams, and races between the host and a kernel, are the host's to judge from
//! footprints. Shared memory and a thread's local memory last only as long as a block, so the machine holds those.

mod allocation;
mod footprint;

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use crate::ir::{ARRAY_NUMBERS, Program, Scalar, Space, array_of, pointer};
use crate::limits;
use crate::source::Span;
pub use allocation::{Allocation, Kind, Side};
pub use footprint::{Conflict, Footprint, Touch};

/// What `cudaMalloc` promises, and more than `malloc` does.
const ALIGNMENT: u64 = 256;
/// Run-time allocations take their addresses from this range in turn.
const ADDRESSES: Range<u64> = 1 << 32..1 << 42;

/// Why an access is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadAccess {
    /// The pointer is null, unset or made up.
    NoAllocation,
    Freed,
    /// That side cannot reach this kind of memory.
    WrongSide,
    OutOfBounds,
    ReadOnly,
}

/// Why a pointer cannot be freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadFree {
    /// It points to nothing, or to one of the program's variables.
    NotAllocated,
    AlreadyFreed,
    /// It points into an allocation, but not to its start.
    NotAtStart,
}

/// Which of the lab's limits an allocation would pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutOfMemory {
    /// [`limits::DEVICE_BYTES`] or [`limits::HOST_BYTES`], whichever this is.
    Bytes(u64),
    /// About a million allocations are alive.
    Allocations,
}

/// The memory of one program.
pub struct Device {
    allocations: Vec<Allocation>,
    /// The number of those that stand for the program's arrays.
    arrays: usize,
    /// Freed numbers, the oldest first. Locals come and go quickly, so they have a queue of their own.
    freed: [VecDeque<usize>; 2],
    /// The bytes in use, by the [`Side`] whose limit they count against.
    used: [u64; 2],
    next_address: u64,
}

impl Device {
    /// Memory as it is when the program starts. The caller has checked the size of any buffers that arguments give.
    pub fn new(program: &Program) -> Self {
        let mut used = [0; 2];
        let allocations = program.arrays.iter().enumerate().map(|(index, array)| {
            let kind = match array.space {
                Space::Global => Kind::Device,
                Space::Constant => Kind::Constant,
                Space::Managed => Kind::Managed,
                Space::Host => Kind::Host,
                Space::Shared | Space::Local => Kind::Private,
            };
            let mut allocation = Allocation::new(kind, array.name.as_str().into(), array.span, array.bytes());
            (allocation.origin, allocation.array) = (pointer(index, array.start), Some(index));
            if !array.contents.is_empty() {
                allocation.bytes_mut()[..array.contents.len()].copy_from_slice(&array.contents);
            }
            allocation.is_read_only = array.is_read_only;
            used[kind.owner() as usize] += allocation.bytes().len() as u64;
            allocation
        });
        let allocations = allocations.collect();
        Self {
            allocations,
            arrays: program.arrays.len(),
            freed: Default::default(),
            used,
            next_address: ADDRESSES.start,
        }
    }

    /// A copy on which kernels can run. It leaves out the contents of the host's own memory.
    pub fn copy_for_gpu(&self) -> Self {
        let allocations = self.allocations.iter().map(Allocation::copy_for_gpu).collect();
        Self { allocations, freed: Default::default(), ..*self }
    }

    /// Makes zeroed memory, and gives the pointer to it. `name` is the variable that holds the pointer, or is empty.
    pub fn allocate(&mut self, kind: Kind, bytes: u64, name: Rc<str>, span: Span) -> Result<u64, OutOfMemory> {
        let most = if kind.owner() == Side::Host { limits::HOST_BYTES } else { limits::DEVICE_BYTES };
        if self.used(kind.owner()).saturating_add(bytes) > most {
            return Err(OutOfMemory::Bytes(most));
        }
        let (queue, delay) = queue_for(kind);
        let is_full = self.allocations.len() == ARRAY_NUMBERS;
        let reused = if is_full || self.freed[queue].len() > delay { self.freed[queue].pop_front() } else { None };
        let mut allocation = Allocation::new(kind, name, span, bytes);
        let origin = pointer(reused.unwrap_or(self.allocations.len()), self.next_address);
        allocation.origin = origin;
        match reused {
            Some(number) => self.allocations[number] = allocation,
            None if is_full => return Err(OutOfMemory::Allocations),
            None => self.allocations.push(allocation),
        }
        self.used[kind.owner() as usize] += bytes;
        let next = (self.next_address + bytes + 1).next_multiple_of(ALIGNMENT);
        self.next_address = if ADDRESSES.contains(&next) { next } else { ADDRESSES.start };
        Ok(origin)
    }

    /// Makes one activation's copy of a host function's local array, for `Op::LocalAddress`. Free it on return.
    pub fn allocate_local(&mut self, array: usize) -> Result<u64, OutOfMemory> {
        let Allocation { ref name, span, length, .. } = self.allocations[array];
        let origin = self.allocate(Kind::Stack, length, name.clone(), span)?;
        self.allocations[array_of(origin)].array = Some(array);
        Ok(origin)
    }

    /// Frees memory of any kind. To tell `free` from `cudaFree`, look at its [`allocation`](Self::allocation) first.
    pub fn free(&mut self, pointer: u64, span: Span) -> Result<(), BadFree> {
        let number = array_of(pointer);
        let allocation = self.allocations.get_mut(number).filter(|_| number >= self.arrays);
        let allocation = allocation.ok_or(BadFree::NotAllocated)?;
        if allocation.freed_at.is_some() {
            return Err(BadFree::AlreadyFreed);
        }
        if pointer != allocation.origin {
            return Err(BadFree::NotAtStart);
        }
        allocation.freed_at = Some(span);
        allocation.take_bytes();
        self.used[allocation.kind.owner() as usize] -= allocation.length;
        self.freed[queue_for(allocation.kind).0].push_back(number);
        Ok(())
    }

    /// The bytes that count against one side's limit.
    pub fn used(&self, side: Side) -> u64 {
        self.used[side as usize]
    }

    /// The allocation that a pointer came from, even if it is freed or the pointer has left its bounds.
    #[inline]
    pub fn allocation(&self, pointer: u64) -> Option<&Allocation> {
        self.allocations.get(array_of(pointer))
    }

    #[inline]
    pub fn allocation_mut(&mut self, pointer: u64) -> Option<&mut Allocation> {
        self.allocations.get_mut(array_of(pointer))
    }

    /// The quick way for host code to load. It declines all but a right access to memory that no kernel can reach.
    #[inline]
    pub fn load_host(&self, pointer: u64, ty: Scalar) -> Option<u64> {
        let allocation = self.allocation(pointer).filter(|it| matches!(it.kind, Kind::Host | Kind::Stack))?;
        Some(ty.read(&allocation.bytes()[allocation.range(pointer, ty.size().into())?]))
    }

    /// The quick way for host code to store. It declines what [`load_host`](Self::load_host) does.
    #[inline]
    pub fn store_host(&mut self, pointer: u64, ty: Scalar, bits: u64) -> Option<()> {
        let allocation = self.allocation_mut(pointer);
        let allocation = allocation.filter(|it| matches!(it.kind, Kind::Host | Kind::Stack) && !it.is_read_only)?;
        let range = allocation.range(pointer, ty.size().into())?;
        ty.write(bits, &mut allocation.bytes_mut()[range]);
        Some(())
    }

    /// The bytes at a pointer, as one side reads them. The runtime's copies, which reach both sides, give `None`.
    pub fn bytes(&self, side: Option<Side>, pointer: u64, length: u64) -> Result<&[u8], BadAccess> {
        let allocation = self.allocation(pointer).ok_or(BadAccess::NoAllocation)?;
        Ok(&allocation.bytes()[allocation.check(side, pointer, length)?])
    }

    /// Like [`bytes`](Self::bytes), for writing.
    pub fn bytes_mut(&mut self, side: Option<Side>, pointer: u64, length: u64) -> Result<&mut [u8], BadAccess> {
        let allocation = self.allocation_mut(pointer).ok_or(BadAccess::NoAllocation)?;
        let range = allocation.check(side, pointer, length)?;
        if allocation.is_read_only { Err(BadAccess::ReadOnly) } else { Ok(&mut allocation.bytes_mut()[range]) }
    }

    /// Copies as `memmove` does. An error gives the pointer that is at fault, and then nothing is copied.
    pub fn copy(&mut self, side: Option<Side>, to: u64, from: u64, length: u64) -> Result<(), (u64, BadAccess)> {
        self.bytes(side, from, length).map_err(|error| (from, error))?;
        self.bytes_mut(side, to, length).map_err(|error| (to, error))?;
        let range = |allocation: &Allocation, pointer| {
            let start = allocation.offset(pointer) as usize;
            start..start + length as usize
        };
        if let Ok([target, source]) = self.allocations.get_disjoint_mut([array_of(to), array_of(from)]) {
            let to = range(target, to);
            target.bytes_mut()[to].copy_from_slice(&source.bytes()[range(source, from)]);
        } else {
            let both = &mut self.allocations[array_of(to)];
            let (from, to) = (range(both, from), range(both, to));
            both.bytes_mut().copy_within(from, to.start);
        }
        Ok(())
    }
}

/// The queue in which a freed number waits, and how many wait there before the oldest is used again.
fn queue_for(kind: Kind) -> (usize, usize) {
    if kind == Kind::Stack { (1, 1 << 10) } else { (0, 1 << 16) }
}

#[cfg(test)]
mod tests;
