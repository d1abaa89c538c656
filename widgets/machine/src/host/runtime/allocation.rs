//! Device, pinned, registered and managed memory.

use super::errors::{Call, CudaError, Errors, Failure};
use crate::device::{Footprint, Kind, Touch};
use crate::host::Host;
use crate::host::heap::Allocator;
use crate::ir::{Scalar, array_of};

impl Host<'_> {
    pub(super) fn cuda_allocate(&mut self, allocator: Allocator, out: u64, bytes: u64) -> Call {
        self.answer(out, Scalar::U64, 0)?;
        if bytes == 0 {
            return Ok(());
        }
        let variable = self.device.allocation(out).filter(|it| it.array.is_some() && it.length == 8);
        let name = variable.filter(|it| it.span.is_readers()).map(|it| it.name.clone());
        let pointer = self.allocate(allocator, bytes, name.unwrap_or_default())?;
        if pointer == 0 {
            return Err(Failure::Error(CudaError::MemoryAllocation));
        }
        self.runtime.may_race |= allocator != Allocator::Device;
        self.answer(out, Scalar::U64, pointer)
    }

    fn check_cuda_free(&mut self, allocator: Allocator, pointer: u64) -> Call {
        self.check_free(allocator, pointer).map_err(|message| Failure::Misuse(CudaError::InvalidValue, message))
    }

    /// `cudaFree` and `cudaFreeHost`, which wait for the GPU.
    pub(super) fn cuda_free(&mut self, allocator: Allocator, pointer: u64) -> Call {
        if pointer != 0 {
            self.check_cuda_free(allocator, pointer)?;
            self.synchronize_device()?;
            self.release(pointer);
        }
        Ok(())
    }

    /// `cudaFreeAsync`, which races with whatever a write of all the memory would.
    pub(super) fn free_in_stream(&mut self, pointer: u64, stream: u64) -> Call {
        let stream = self.stream_at(stream)?;
        if pointer == 0 {
            return Ok(());
        }
        if self.runtime.streams.capture_of(stream).is_some() {
            return Err(self.unsupported("`cudaFreeAsync` in a graph").into());
        }
        self.check_cuda_free(Allocator::Device, pointer)?;
        let mut footprint = Footprint::default();
        if let Some(allocation) = self.device.allocation(pointer) {
            footprint.add(allocation, Touch::Write, pointer, allocation.length, self.span());
        }
        self.runtime.order.advance(stream);
        self.check_stream_races(stream, &footprint, "`cudaFreeAsync`", self.span())?;
        self.release(pointer);
        Ok(())
    }

    /// `cudaHostRegister`. It pins the whole of the allocation.
    pub(super) fn register(&mut self, pointer: u64, bytes: u64) -> Call {
        self.check_reach(Touch::Read, pointer, bytes)?;
        let name = self.describe(pointer);
        match self.device.allocation_mut(pointer) {
            Some(allocation) if allocation.kind == Kind::Host => allocation.kind = Kind::Pinned,
            Some(allocation) if allocation.kind == Kind::Stack => {
                return Err(self.unsupported("`cudaHostRegister` on a local array").into());
            }
            Some(allocation) if allocation.kind == Kind::Pinned => {
                let what = format!("is given {name}, which is pinned already: register it once");
                return Err(self.misuse(CudaError::HostMemoryAlreadyRegistered, &what));
            }
            _ => return Err(self.misuse(CudaError::InvalidValue, &format!("is given {name}: give it host memory"))),
        }
        self.runtime.may_race = true;
        Ok(())
    }

    pub(super) fn unregister(&mut self, pointer: u64) -> Call {
        let maker = self.allocators.get(array_of(pointer)).copied().flatten().map(|maker| maker.1);
        if self.kind_of(pointer) != Some(Kind::Pinned) || maker == Some(Allocator::Pinned) {
            let what = format!("is given {}, which `cudaHostRegister` was not: drop the call", self.describe(pointer));
            return Err(self.misuse(CudaError::HostMemoryNotRegistered, &what));
        }
        self.synchronize_device()?;
        if let Some(allocation) = self.device.allocation_mut(pointer) {
            allocation.kind = Kind::Host;
        }
        Ok(())
    }

    /// `cudaHostGetDevicePointer`. Both sides use one pointer.
    pub(super) fn pinned_pointer(&mut self, out: u64, pointer: u64) -> Call {
        if self.kind_of(pointer) != Some(Kind::Pinned) {
            let what =
                format!("is given {}, which is not pinned: allocate it with `cudaHostAlloc`", self.describe(pointer));
            return Err(self.misuse(CudaError::InvalidValue, &what));
        }
        self.answer(out, Scalar::U64, pointer)
    }

    pub(super) fn check_managed(&mut self, pointer: u64, bytes: u64) -> Call {
        self.check_reach(Touch::Read, pointer, bytes)?;
        if self.kind_of(pointer) != Some(Kind::Managed) {
            let name = self.describe(pointer);
            let what = format!("is given {name}, which is not managed: allocate it with `cudaMallocManaged`");
            return Err(self.misuse(CudaError::InvalidValue, &what));
        }
        Ok(())
    }

    /// Checks an access that the runtime makes, which reaches both sides' memory.
    pub(super) fn check_reach(&mut self, touch: Touch, pointer: u64, bytes: u64) -> Call {
        match self.refusal(None, touch, pointer, bytes) {
            Some(error) => Err(self.misuse(CudaError::InvalidValue, &self.explain(error, touch, pointer, bytes))),
            None => Ok(()),
        }
    }

    /// A `cudaMemoryType`.
    pub(super) fn memory_type(&self, pointer: u64) -> u64 {
        match self.device.allocation(pointer).filter(|it| it.freed_at.is_none()).map(|it| it.kind) {
            Some(Kind::Pinned) => 1,
            Some(Kind::Device | Kind::Constant) => 2,
            Some(Kind::Managed) => 3,
            _ => 0,
        }
    }

    /// `cudaDeviceReset`, which frees all that the runtime has allocated.
    pub(super) fn reset_device(&mut self) -> Call {
        self.wait_for_device();
        self.runtime.errors = Errors::default();
        self.budget.host_steps += self.allocators.len() as u64;
        let is_cudas = |allocator| matches!(allocator, Allocator::Device | Allocator::Managed | Allocator::Pinned);
        let pointers: Vec<_> = self.allocators.iter().flatten().filter(|it| is_cudas(it.1)).map(|it| it.0).collect();
        pointers.into_iter().for_each(|pointer| self.release(pointer));
        Ok(())
    }
}
