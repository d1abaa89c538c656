//! Allocating and freeing, and the check that memory is freed in the way that it was allocated.

use std::rc::Rc;

use warpbook_model::hardware::gpu::H100;

use super::{Flow, Host};
use crate::device::{BadFree, Kind, Side};
use crate::ir::{Location, Scalar, array_of};

/// An allocation of more than this fails, as it would on a real host.
const HOST_MEMORY: u64 = 1 << 40;

/// The function that made an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocator {
    Malloc,
    New,
    NewArray,
    Device,
    Managed,
    Pinned,
}

impl Allocator {
    /// What allocates, and what frees.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Malloc => ("malloc", "free"),
            Self::New => ("new", "delete"),
            Self::NewArray => ("new[]", "delete[]"),
            Self::Device => ("cudaMalloc", "cudaFree"),
            Self::Managed => ("cudaMallocManaged", "cudaFree"),
            Self::Pinned => ("cudaMallocHost", "cudaFreeHost"),
        }
    }

    fn kind(self) -> Kind {
        match self {
            Self::Malloc | Self::New | Self::NewArray => Kind::Host,
            Self::Device => Kind::Device,
            Self::Managed => Kind::Managed,
            Self::Pinned => Kind::Pinned,
        }
    }
}

/// The bytes that the runtime says an H100 has, which is a little under its 80 GiB.
pub const GPU_MEMORY: u64 = ((H100.dram_gb as u64) << 30) - (841 << 20);

impl Host<'_> {
    /// Gives null where a real machine would have no room.
    pub(super) fn allocate(&mut self, allocator: Allocator, bytes: u64, name: Rc<str>) -> Flow<u64> {
        let (room, side) = match allocator.kind().owner() {
            Side::Host => (HOST_MEMORY, "the host"),
            Side::Gpu => (GPU_MEMORY - self.device.used(Side::Gpu), "the GPU"),
        };
        if bytes > room {
            return Ok(0);
        }
        let pointer = self.device.allocate(allocator.kind(), bytes, name, self.span());
        let pointer = pointer.map_err(|error| self.out_of_memory(error, bytes, side))?;
        self.charge_for_bytes(bytes / 4);
        let number = array_of(pointer);
        self.allocators.resize(self.allocators.len().max(number + 1), None);
        self.allocators[number] = Some((pointer, allocator));
        Ok(pointer)
    }

    /// Allocates, under the name of the variable that will hold the running service's result if there is one.
    pub(super) fn allocate_result(&mut self, allocator: Allocator, bytes: u64) -> Flow<u64> {
        let variable = self.frames.last().and_then(|frame| {
            let body = &self.program.functions[frame.function];
            self.budget.host_steps += body.variables.len() as u64 / 4;
            let instruction = Some(&body.code[frame.at]).filter(|instruction| instruction.span.is_readers())?;
            let output = Location::Register(instruction.writes().find(|&output| output != 0)?);
            let is_set_here = |range: &std::ops::Range<u32>| range.contains(&(frame.at as u32 + 1));
            body.variables.iter().find(|it| it.location == output && it.ty == Scalar::U64 && is_set_here(&it.range))
        });
        self.allocate(allocator, bytes, variable.map_or("", |variable| &variable.name).into())
    }

    /// Whether `allocator`'s partner may free a pointer. If not, it gives the words that say why.
    pub(super) fn check_free(&mut self, allocator: Allocator, pointer: u64) -> Result<(), String> {
        let (freer, name) = (allocator.names().1, || self.describe(pointer));
        let Some(allocation) = self.device.allocation(pointer) else {
            return Err(format!("`{freer}` is given a pointer that points to nothing: free only what was allocated"));
        };
        let maker = self.allocators.get(array_of(pointer)).copied().flatten();
        let Some((_, maker)) = maker.filter(|maker| maker.0 == allocation.origin) else {
            return Err(format!(
                "`{freer}` is given {}, which is a variable and needs no freeing: drop the call",
                name()
            ));
        };
        if let Some(span) = allocation.freed_at {
            let (name, line) = (name(), self.program.describe_line(span));
            return Err(format!("`{freer}` is given {name}, which was already freed on {line}: free it only once"));
        }
        if allocation.origin != pointer {
            return Err(format!("`{freer}` is given a pointer into {}: give it the pointer to the start", name()));
        }
        let (made_by, right_freer) = maker.names();
        if right_freer == freer {
            return Ok(());
        }
        let message = format!("`{freer}` is given {}, which came from `{made_by}`", name());
        if maker.kind() != allocator.kind() {
            return Err(format!("{message}: free it with `{right_freer}`"));
        }
        // C++ forbids mixing these, but glibc does not mind.
        self.warn(message, format!("free it with `{right_freer}`"));
        Ok(())
    }

    /// Frees what [`check_free`](Self::check_free) has passed.
    pub(super) fn release(&mut self, pointer: u64) {
        let _: Result<(), BadFree> = self.device.free(pointer, self.span());
    }

    /// `free` and `delete`.
    pub(super) fn free(&mut self, allocator: Allocator, pointer: u64) -> Flow {
        if pointer != 0 {
            self.check_free(allocator, pointer).map_err(|message| self.crash(message))?;
            self.release(pointer);
        }
        Ok(())
    }

    pub(super) fn reallocate(&mut self, old: u64, bytes: u64) -> Flow<u64> {
        if old != 0 {
            self.check_free(Allocator::Malloc, old).map_err(|message| self.crash(message))?;
        }
        let new = self.allocate_result(Allocator::Malloc, bytes)?;
        if let Some(length) = self.device.allocation(old).map(|it| it.length).filter(|_| new != 0) {
            self.copy(new, old, length.min(bytes))?;
            self.release(old);
        }
        Ok(new)
    }
}
