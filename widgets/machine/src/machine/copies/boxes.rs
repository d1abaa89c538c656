//! One box of a tensor: reads its map, finds its rows in global memory, and lays them out in shared memory.

use std::ops::Range;

use warpbook_model::hardware::swizzle::{CHUNK_BYTES, Mode, Tile};
use warpbook_model::hardware::tensor_map::{AXES, Element, NAN_FILL, TensorMap};
use warpbook_model::hardware::tma::Rule;
use warpbook_model::numbers::float;

use super::End;
use super::bulk::Bytes;
use crate::device::Touch;
use crate::ir::{BulkCopy, FaultKind, Route, Scalar, Space, address, array_of, with_rank};
use crate::machine::sync::Stretch;
use crate::machine::warp::Warp;
use crate::machine::{Machine, Step};
use crate::{limits, tensor_map};

const CHUNK: usize = CHUNK_BYTES as usize;
const MAP_ALIGNMENT: u64 = 64;

pub struct TensorBox {
    pub map: TensorMap,
    pub start: [i64; AXES],
    pub tile: Tile,
    pub shared_address: u64,
    /// The bytes of each row that lie inside the tensor.
    inside: Range<usize>,
    /// The rows that have such bytes, each with their offset in the tensor.
    rows: Vec<(usize, u64)>,
}

impl TensorBox {
    fn new(map: TensorMap, start: [i64; AXES], shared_address: u64) -> Self {
        let (tile, inside) = (map.tile(shared_address), map.inside(start[0]));
        let rows = if inside.is_empty() { 0 } else { tile.rows };
        let rows = (0..rows).filter_map(|row| Some((row as usize, map.row(&start, row)?))).collect();
        Self { map, start, tile, shared_address, inside: inside.start as usize..inside.end as usize, rows }
    }

    pub fn is_over_an_edge(&self) -> bool {
        (self.rows.len() * self.inside.len()) as u64 != self.tile.rows * self.tile.row_bytes
    }

    /// Whether its rows leave no gaps in shared memory.
    fn is_dense(&self) -> bool {
        self.tile.pitch() == self.tile.row_bytes
    }

    /// Its bytes in shared memory, from the tile's start: one stretch, or else one for each chunk in the box's order.
    pub(super) fn stretches_in_tile(&self, lane: usize) -> Vec<Stretch> {
        let stretch = |start: u64, length| Stretch { lane: lane as u8, start: start as usize, length };
        match self.is_dense() {
            true => vec![stretch(0, self.tile.bytes() as usize)],
            false => self.tile.chunks().map(|chunk| stretch(chunk * CHUNK_BYTES, CHUNK)).collect(),
        }
    }

    /// Moves a dense tile's chunks from the box's order to shared memory's, or back.
    fn swizzle(&self, bytes: &mut [u8]) {
        if self.tile.mode == Mode::None || !self.is_dense() {
            return;
        }
        let chunks = bytes.as_chunks_mut::<CHUNK>().0;
        for (from, to) in self.tile.chunks().enumerate().filter(|&(from, to)| from < to as usize) {
            chunks.swap(from, to as usize);
        }
    }

    fn inside_of(&self, row: usize) -> Range<usize> {
        let start = row * self.tile.row_bytes as usize;
        start + self.inside.start..start + self.inside.end
    }

    /// What a load writes to shared memory, given what it read from the tensor.
    pub(super) fn pack(&self, read: &[u8]) -> Vec<u8> {
        let fill = if self.map.fills_with_nan { NAN_FILL } else { [0; 2] };
        let mut bytes = fill.repeat((self.tile.rows * self.tile.row_bytes / 2) as usize);
        for (&(row, _), part) in self.rows.iter().zip(read.chunks(self.inside.len().max(1))) {
            let row = &mut bytes[self.inside_of(row)];
            row.copy_from_slice(part);
            if matches!(self.map.element, Element::Tf32 | Element::Tf32Ftz) {
                row.as_chunks_mut().0.iter_mut().for_each(round_to_tf32);
            }
        }
        self.swizzle(&mut bytes);
        bytes
    }

    /// What a store writes to the tensor, given what it read from shared memory and where each row goes.
    pub(super) fn unpack(&self, mut read: Vec<u8>, targets: &[Stretch]) -> Vec<u8> {
        self.swizzle(&mut read);
        let parts = self.rows.iter().zip(targets).map(|(row, to)| &read[self.inside_of(row.0).start..][..to.length]);
        parts.collect::<Vec<_>>().concat()
    }
}

fn round_to_tf32(bytes: &mut [u8; 4]) {
    let value = f32::from_le_bytes(*bytes);
    let code = if value.is_nan() { u32::MAX >> 14 } else { float::TF32.encode(value.into()) };
    *bytes = (code << 13).to_le_bytes();
}

impl Machine<'_> {
    /// The box that a lane asks for, unless an H100 would stop the kernel at it.
    pub(super) fn tensor_box(&mut self, warp: &Warp, at: usize, lane: usize, copy: BulkCopy) -> Step<TensorBox> {
        let (instruction, mut start) = (&self.scene.kernel.code[at], [0; AXES]);
        let [shared, pointer, ..] = instruction.inputs.map(|register| warp.registers[register][lane]);
        for (coordinate, &register) in start.iter_mut().zip(instruction.arguments()) {
            *coordinate = (warp.registers[register][lane] as i32).into();
        }
        let map = self.read_map(warp, at, lane, pointer)?;
        let (tile, ty) = (map.tile(address(shared)), tensor_map::scalar_for(map.element));
        let (kind, what) = if map.rank != copy.rank.into() {
            let (asked, rank) = (copy.rank, map.rank);
            (FaultKind::Host, format!("makes a `.{asked}d` copy with a tensor map of rank {rank}: make them agree"))
        } else if map.interleave != 0 {
            (FaultKind::Limit, "copies from an interleaved tensor, which the lab does not support".into())
        } else if !map.plane(0).keeps(Rule::Start, start[0]) {
            let (x, elements) = (start[0], CHUNK_BYTES / map.element.bytes());
            let what = format!(
                "starts a box at column {x}, but a box must start on a 16-byte boundary: make the first coordinate, \
                 which is the column, a multiple of {elements}"
            );
            let mut finding = self.scene.finding(FaultKind::Misaligned, self.site(warp, at, 1 << lane), &what);
            finding.fault.is_illegal_instruction = true;
            return Err(finding.into());
        } else if copy.route == Route::Store && start.iter().any(|&coordinate| coordinate < 0) {
            let what = "stores a box at a negative coordinate: only a load may start before the tensor does";
            (FaultKind::OutOfBounds, what.into())
        } else if copy.reduction.is_some_and(|op| !copy.route.reduces(op, ty)) {
            let what =
                format!("asks for a reduction that TMA lacks for a tensor of {}: change the map's type", ty.name());
            (FaultKind::Host, what)
        } else if tile.bytes() > limits::SHARED_BYTES {
            let what = format!("copies a box that takes {} bytes, more than a block can have: shrink it", tile.bytes());
            (FaultKind::OutOfBounds, what)
        } else {
            return Ok(TensorBox::new(map, start, address(with_rank(shared, None))));
        };
        Err(self.stop(kind, self.site(warp, at, 1 << lane), &what))
    }

    fn read_map(&mut self, warp: &Warp, at: usize, lane: usize, pointer: u64) -> Step<TensorMap> {
        let is_parameter = self.scene.kernel.grid_constants.contains(&array_of(pointer));
        let space = self.memory.find(pointer).map(|place| self.memory.regions[place].space);
        let site = self.site(warp, at, 1 << lane);
        let bytes: Vec<u8> = match space {
            Some(Space::Local) if is_parameter => {
                let words =
                    address(pointer)..(address(pointer) + tensor_map::BYTES).min(self.scene.kernel.local_bytes & !7);
                words.step_by(8).flat_map(|word| warp.local.read(lane, word & !7, Scalar::U64).to_le_bytes()).collect()
            }
            Some(Space::Local | Space::Shared) => {
                let what = "gives TMA a copy of a tensor map in memory that TMA cannot read: declare the kernel's \
                            parameter `const __grid_constant__ CUtensorMap`, and pass it on by pointer or reference";
                return Err(self.stop(FaultKind::OutOfBounds, site, what));
            }
            _ => {
                let (length, space) = (tensor_map::BYTES, space.unwrap_or(Space::Global));
                let end = End { pointer, length, touch: Touch::Read, space, alignment: MAP_ALIGNMENT };
                let (place, offset) = self.locate_end(warp, at, lane, end)?;
                self.memory.regions[place].bytes[offset..][..length as usize].to_vec()
            }
        };
        bytes.get(..tensor_map::BYTES as usize).and_then(tensor_map::decode).ok_or_else(|| {
            let what = "gives TMA bytes that are no tensor map: pass the map's address, and check that \
                        `cuTensorMapEncodeTiled` made it and succeeded";
            self.stop(FaultKind::Host, site, what)
        })
    }

    /// The bytes of a box that lie inside its tensor. At the end of a row, a store writes the last chunk whole.
    pub(super) fn bytes_in_tensor(
        &mut self,
        warp: &Warp,
        at: usize,
        lane: usize,
        of: &TensorBox,
        touch: Touch,
    ) -> Step<Bytes> {
        let Some(last) = of.rows.iter().map(|row| row.1).max() else {
            return Ok(Bytes { place: 0, stretches: Vec::new() });
        };
        let end = End { pointer: of.map.address, length: 0, touch, space: Space::Global, alignment: CHUNK_BYTES };
        let (place, base) = self.locate_end(warp, at, lane, end)?;
        let (region, length) = (&self.memory.regions[place], of.inside.len());
        let reach = last.saturating_add((base + length) as u64);
        if reach > region.length {
            let name = self.memory.device.allocation(region.origin).map(|it| it.describe(self.scene.program));
            let what = format!(
                "{} a box that reaches to byte {reach} of {}, which has {}: its tensor map describes more than is \
                 allocated, so check the map's sizes, which start with the columns, and its strides",
                touch.verb(),
                name.unwrap_or_default(),
                region.length
            );
            return Err(self.stop(FaultKind::OutOfBounds, self.site(warp, at, 1 << lane), &what));
        }
        // The rest of a chunk may lie past the allocation's end, where a GPU has only padding.
        let length = if touch == Touch::Read { length } else { length.next_multiple_of(CHUNK) };
        let stretch = |&(_, offset): &(usize, u64)| {
            let start = base + offset as usize;
            Stretch { lane: lane as u8, start, length: length.min(region.length as usize - start) }
        };
        Ok(Bytes { place, stretches: of.rows.iter().map(stretch).collect() })
    }
}
