//! Bulk and tensor copies, and `st.async`: each lane takes bytes from one end, and puts or combines them at the other.

use warpbook_model::hardware::swizzle::CHUNK_BYTES;
use warpbook_model::hardware::tensor_map::{Element, TILE_ALIGNMENT};

use super::{End, TensorBox};
use crate::device::Touch;
use crate::ir::Scalar::{self, F32};
use crate::ir::{Atomic, Binary, BulkCopy, FaultKind, Route, Space, rank_of, with_rank};
use crate::machine::memory::Region;
use crate::machine::observers::Event;
use crate::machine::sync::{Operation, Stretch, Work};
use crate::machine::warp::Warp;
use crate::machine::{Machine, Step, lanes};
use crate::tensor_map;

/// What one lane's copy moved.
pub struct BulkTraffic<'a> {
    pub at: usize,
    pub block: u32,
    pub warp: u32,
    pub route: Route,
    /// The bytes that it read from or wrote to global memory, or else sent to a block.
    pub bytes: u64,
    /// Its array in shared memory, which is the source of a store and otherwise the destination.
    pub shared: &'a Region,
    /// The offset in that array just past its last byte.
    pub shared_end: usize,
    /// Its box, and the name of the array that holds the tensor.
    pub tensor: Option<(&'a TensorBox, &'a str)>,
}

/// The bytes at one end of a copy, in the order in which they travel.
pub(super) struct Bytes {
    /// That of their array. It means nothing if there are no stretches.
    pub place: usize,
    pub stretches: Vec<Stretch>,
}

impl Bytes {
    fn total(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.length as u64).sum()
    }
}

/// One lane's copy, once its operands are read.
struct Request {
    at: usize,
    lane: usize,
    copy: BulkCopy,
    operation: Operation,
    /// The bytes that it tells an mbarrier of.
    length: u64,
    tensor: Option<TensorBox>,
}

impl Request {
    fn alignment(&self) -> u64 {
        if self.copy.route == Route::Registers { self.length } else { CHUNK_BYTES }
    }
}

impl Machine<'_> {
    pub(in crate::machine) fn bulk_copy(&mut self, warp: &mut Warp, at: usize, copy: BulkCopy) -> Step {
        lanes(warp.mask).try_for_each(|lane| {
            let request = self.bulk_request(warp, at, lane, copy)?;
            self.copy_for_lane(warp, &request)
        })
    }

    fn bulk_request(&mut self, warp: &mut Warp, at: usize, lane: usize, mut copy: BulkCopy) -> Step<Request> {
        let instruction = &self.scene.kernel.code[at];
        let tensor = (copy.rank != 0).then(|| self.tensor_box(warp, at, lane, copy)).transpose()?;
        let length = match &tensor {
            Some(tensor) => tensor.tile.rows * tensor.tile.row_bytes,
            None if copy.route == Route::Registers => instruction.arguments().len() as u64 * u64::from(copy.ty.size()),
            None => warp.registers[instruction.arguments()[0]][lane],
        };
        if copy.route != Route::Registers && !length.is_multiple_of(CHUNK_BYTES) {
            let what = format!("asks for a bulk copy of {length} bytes: the size counts bytes, in multiples of 16");
            return Err(self.stop(FaultKind::Misaligned, self.site(warp, at, 1 << lane), &what));
        }
        copy.ty = tensor.as_ref().map_or(copy.ty, |tensor| tensor_map::scalar_for(tensor.map.element));
        let work = match copy.route {
            Route::Load | Route::Cluster => Work::BulkOnBarrier,
            Route::Store => Work::BulkInGroup,
            Route::Registers => Work::Store,
        };
        Ok(Request { at, lane, copy, operation: self.start_operation(warp, at, 1 << lane, work)?, length, tensor })
    }

    fn copy_for_lane(&mut self, warp: &mut Warp, request: &Request) -> Step {
        let Request { at, lane, copy, operation, length, ref tensor } = *request;
        let instruction = &self.scene.kernel.code[at];
        let [shared, other, barrier, blocks] = instruction.inputs.map(|register| warp.registers[register][lane]);
        let writing = if copy.reduction.is_some() { Touch::Atomic } else { Touch::Write };
        let mut data = Vec::new();
        if copy.route == Route::Store {
            let source = self.shared_bytes(warp, request, shared, Touch::Read)?;
            let target = self.global_bytes(warp, request, other, writing)?;
            self.read_ranges(operation, source.place, &source.stretches, &mut data)?;
            if let Some(tensor) = tensor {
                data = tensor.unpack(data, &target.stretches);
            }
            self.land_bytes(request, &target, &data)?;
            return self.count_copy(request, &source, &target);
        }
        let source = match copy.route {
            Route::Load => self.global_bytes(warp, request, other, Touch::Read)?,
            Route::Cluster => self.shared_bytes(warp, request, shared, Touch::Read)?,
            _ => {
                for &value in instruction.arguments() {
                    data.extend(&warp.registers[value][lane].to_le_bytes()[..copy.ty.size() as usize]);
                }
                Bytes { place: 0, stretches: Vec::new() }
            }
        };
        self.read_ranges(operation, source.place, &source.stretches, &mut data)?;
        if let Some(tensor) = tensor {
            data = tensor.pack(&data);
        }
        let first = if copy.route == Route::Load { shared } else { other };
        for (index, (to, barrier)) in
            self.destinations(warp, request, (first, barrier), blocks)?.into_iter().enumerate()
        {
            let target = self.shared_bytes(warp, request, to, writing)?;
            self.land_bytes(request, &target, &data)?;
            if index == 0 {
                self.count_copy(request, &target, if copy.route == Route::Load { &source } else { &target })?;
            }
            self.complete_on_mbarrier(warp, operation, barrier, length as u32)?;
        }
        Ok(())
    }

    /// The destination and the mbarrier in each block that a copy goes to.
    fn destinations(
        &self,
        warp: &Warp,
        request: &Request,
        (to, barrier): (u64, u64),
        blocks: u64,
    ) -> Step<Vec<(u64, u64)>> {
        let site = self.site(warp, request.at, 1 << request.lane);
        if !request.copy.is_multicast {
            let rank = |pointer: u64| rank_of(pointer).unwrap_or(self.memory.rank);
            if rank(to) != rank(barrier) {
                let what = "copies to one block, but names an mbarrier in another: map both addresses to the same rank";
                return Err(self.stop(FaultKind::OutOfBounds, site, what));
            }
            return Ok(vec![(to, barrier)]);
        }
        let size = self.scene.cluster_blocks();
        if let Some(rank) = lanes(blocks as u32).find(|&rank| rank as u32 >= size) {
            let what = format!(
                "multicasts to the block of rank {rank}, but its cluster's size is {size}: give the mask one bit for \
                 each block of the cluster, and check that the launch has clusters"
            );
            return Err(self.stop(FaultKind::OutOfBounds, site, &what));
        }
        let in_block = |rank: usize| (with_rank(to, Some(rank as u32)), with_rank(barrier, Some(rank as u32)));
        Ok(lanes(blocks as u32).map(in_block).collect())
    }

    fn shared_bytes(&mut self, warp: &Warp, request: &Request, pointer: u64, touch: Touch) -> Step<Bytes> {
        let Some(tensor) = &request.tensor else {
            return self.plain_bytes(warp, request, pointer, touch, Space::Shared);
        };
        let mut stretches = tensor.stretches_in_tile(request.lane);
        let length = stretches.iter().map(|it| (it.start + it.length) as u64).max().unwrap_or(0);
        let end = End { pointer, length, touch, space: Space::Shared, alignment: TILE_ALIGNMENT };
        let (place, offset) = self.locate_end(warp, request.at, request.lane, end)?;
        stretches.iter_mut().for_each(|stretch| stretch.start += offset);
        Ok(Bytes { place, stretches })
    }

    fn global_bytes(&mut self, warp: &Warp, request: &Request, pointer: u64, touch: Touch) -> Step<Bytes> {
        match &request.tensor {
            Some(tensor) => self.bytes_in_tensor(warp, request.at, request.lane, tensor, touch),
            None => self.plain_bytes(warp, request, pointer, touch, Space::Global),
        }
    }

    fn plain_bytes(&mut self, warp: &Warp, request: &Request, pointer: u64, touch: Touch, space: Space) -> Step<Bytes> {
        let Request { at, lane, length, .. } = *request;
        let end = End { pointer, length, touch, space, alignment: request.alignment() };
        let (place, start) = self.locate_end(warp, at, lane, end)?;
        let stretch = (length > 0).then_some(Stretch { lane: lane as u8, start, length: length as usize });
        Ok(Bytes { place, stretches: stretch.into_iter().collect() })
    }

    /// Writes the data, or combines it with what is there.
    fn land_bytes(&mut self, request: &Request, Bytes { place, stretches }: &Bytes, data: &[u8]) -> Step {
        // A copy takes as long to simulate as the warp instructions that would move its bytes.
        self.steps += request.length / 256;
        let Some(op) = request.copy.reduction.filter(|_| !stretches.is_empty()) else {
            return self.write_ranges(request.operation, *place, stretches, data);
        };
        self.note_ranges(request.operation, *place, Touch::Atomic, stretches)?;
        let flushes =
            request.tensor.as_ref().is_some_and(|it| matches!(it.map.element, Element::F32Ftz | Element::Tf32Ftz));
        let (ty, bytes) = (request.copy.ty, self.memory.bytes_mut(*place));
        let mut operands = data.chunks_exact(ty.size() as usize);
        for stretch in stretches {
            let numbers = bytes[stretch.start..][..stretch.length].chunks_exact_mut(ty.size() as usize);
            for (number, operand) in numbers.zip(&mut operands) {
                ty.write(combine(op, ty, flushes, ty.read(number), ty.read(operand)), number);
            }
        }
        Ok(())
    }

    /// `counted` is the end in global memory, if there is one.
    fn count_copy(&mut self, request: &Request, shared: &Bytes, counted: &Bytes) -> Step {
        let name = |tensor: &TensorBox| self.memory.device.allocation(tensor.map.address).map_or("", |it| &*it.name);
        let traffic = BulkTraffic {
            at: request.at,
            block: self.block,
            warp: request.operation.warp,
            route: request.copy.route,
            bytes: counted.total(),
            shared: &self.memory.regions[shared.place],
            shared_end: shared.stretches.iter().map(|it| it.start + it.length).max().unwrap_or(0),
            tensor: request.tensor.as_ref().map(|tensor| (tensor, name(tensor))),
        };
        self.observers.observe(Event::BulkCopied(&traffic), &mut self.findings)
    }
}

/// What a reduction leaves in memory.
fn combine(op: Atomic, ty: Scalar, flushes: bool, old: u64, operand: u64) -> u64 {
    let flush = |bits: u64| if flushes && f32::from_bits(bits as u32).is_subnormal() { bits & 1 << 31 } else { bits };
    let new = flush(op.apply(ty, flush(old), flush(operand), 0));
    match op {
        _ if !ty.is_float() => new,
        _ if ty.to_f64(new).is_nan() && ty.size() <= F32.size() => u64::MAX >> (65 - 8 * ty.size()),
        // Of two zeros, the negative one is the less.
        Atomic::Combine(Binary::Min) if ty.to_f64(old) == ty.to_f64(operand) => old | operand,
        Atomic::Combine(Binary::Max) if ty.to_f64(old) == ty.to_f64(operand) => old & operand,
        _ => new,
    }
}
