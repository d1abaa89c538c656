//! The memory that a sample sees: what was there before the launch, which is worked out when it is read, and over it
//! what the running block has written.

use super::table::Table;
use crate::device::{Device, Kind, Side};
use crate::estimate::compiler::{ALL_SHARED, Extent};
use crate::ir::{Array, Body, Program, Scalar, Space, address, array_of, pointer};
use crate::launch::Argument;
use crate::limits;
use crate::machine::{Filling, Job};

/// The most bytes in a launch's buffers. A pointer has no room for more.
const MOST_BYTES: u64 = 1 << 42;
/// The bits of a shared address that do not name a block of the cluster.
const SHARED_ADDRESS: u64 = (1 << 24) - 1;

pub struct Memory<'a> {
    program: &'a Program,
    kernel: &'a Body,
    pub dynamic_shared_bytes: u64,
    device: Option<&'a Device>,
    /// With no device, what the arguments put in the program's arrays, each under its number.
    fillings: Vec<(usize, Filling<'a>)>,
}

#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub extent: Extent,
    pub name: &'a str,
    pub declared: Option<&'a Array>,
}

impl<'a> Memory<'a> {
    fn new(program: &'a Program, job: &Job, device: Option<&'a Device>) -> Self {
        let kernel = program.kernel(job.kernel);
        let unclaimed = limits::STATIC_SHARED_BYTES.saturating_sub(kernel.static_shared_bytes);
        let dynamic_shared_bytes = job.shared_bytes.map_or(unclaimed, u64::from);
        Self { program, kernel, dynamic_shared_bytes, device, fillings: Vec::new() }
    }

    pub fn of_device(program: &'a Program, job: &Job, device: &'a Device) -> Self {
        Self::new(program, job, Some(device))
    }

    pub fn of_arguments(program: &'a Program, job: &Job, arguments: &'a [Argument]) -> Result<Self, String> {
        let mut memory = Self::new(program, job, None);
        for (number, array) in program.arrays.iter().enumerate() {
            if array.start.saturating_add(array.bytes()) > MOST_BYTES {
                return Err(format!(
                    "with `{}` the buffers have more than {MOST_BYTES} bytes: make them smaller",
                    array.name
                ));
            }
            memory.fillings.extend(Filling::of(array, arguments, true)?.map(|filling| (number, filling)));
        }
        Ok(memory)
    }

    /// The array that a pointer came from, if a kernel can reach it.
    pub fn region(&self, at: u64) -> Option<Region<'a>> {
        let number = array_of(at);
        if number == array_of(ALL_SHARED.origin) {
            let holds = |&&index: &&usize| self.program.arrays[index].start <= address(at) & SHARED_ADDRESS;
            let declared = self.kernel.shared_arrays.iter().rfind(holds).map(|&index| &self.program.arrays[index]);
            return Some(Region { extent: ALL_SHARED, name: declared.map_or("", |array| &array.name), declared });
        }
        let Some(array) = self.program.arrays.get(number) else {
            let allocation = self.device?.allocation(at)?;
            let extent = Extent { space: Space::Global, origin: allocation.origin, length: allocation.length };
            let is_reached = allocation.kind != Kind::Constant && allocation.kind.is_reached_by(Side::Gpu);
            return is_reached.then_some(Region { extent, name: &allocation.name, declared: None });
        };
        let space = match array.space {
            Space::Host => return None,
            Space::Managed => Space::Global,
            space => space,
        };
        let length = if self.kernel.dynamic_shared == Some(number) { self.dynamic_shared_bytes } else { array.bytes() };
        let extent = Extent { space, origin: pointer(number, array.start), length };
        Some(Region { extent, name: &array.name, declared: Some(array) })
    }

    /// The four bytes at an aligned pointer before the launch. Those that lie in no array are zero.
    fn first_word(&self, at: u64) -> u32 {
        let (number, mut word) = (array_of(at), [0; 4]);
        let Some(region) = self.region(at) else { return 0 };
        let offset = at.wrapping_sub(region.extent.origin);
        let filling = self.fillings.iter().find(|filling| filling.0 == number);
        let bytes = match (self.device.and_then(|device| device.allocation(at)), filling, region.declared) {
            _ if offset >= region.extent.length => return 0,
            (Some(allocation), ..) => allocation.bytes(),
            (_, Some((_, filling)), _) => return filling.word(offset),
            (.., array) => array.map_or(&[][..], |array| &array.contents),
        };
        word.iter_mut().zip(bytes.iter().skip(offset as usize)).for_each(|(to, from)| *to = *from);
        u32::from_le_bytes(word)
    }
}

/// What one block has written, as far as the sample needs it.
#[derive(Default)]
pub struct Written(Table);

/// Some bytes, as one thread of the block sees them.
#[derive(Clone, Copy)]
pub struct Spot {
    pub pointer: u64,
    pub space: Space,
    pub thread: u32,
}

impl Spot {
    /// The word that holds a byte. Shared arrays may be reached by their address alone, and local ones are a thread's own.
    fn key(self, byte: u64) -> u64 {
        let at = self.pointer.wrapping_add(byte);
        match self.space {
            Space::Shared => (at & SHARED_ADDRESS) / 4,
            Space::Local => (u64::from(self.thread + 1) << 24 | at & SHARED_ADDRESS) / 4,
            _ => at / 4,
        }
    }
}

impl Written {
    fn word(&self, memory: &Memory, spot: Spot, byte: u64) -> u64 {
        let is_private = matches!(spot.space, Space::Shared | Space::Local);
        let first = || if is_private { 0 } else { memory.first_word(spot.pointer.wrapping_add(byte) & !3) };
        self.0.get(spot.key(byte)).unwrap_or_else(first).into()
    }

    pub fn read(&self, memory: &Memory, spot: Spot, ty: Scalar) -> u64 {
        let upper = if ty.size() == 8 { self.word(memory, spot, 4) << 32 } else { 0 };
        ty.wrap(upper | self.word(memory, spot, 0) >> (spot.pointer % 4 * 8))
    }

    pub fn write(&mut self, memory: &Memory, spot: Spot, ty: Scalar, bits: u64) {
        if ty.size() == 8 {
            self.0.insert(spot.key(4), (bits >> 32) as u32);
        }
        let shift = spot.pointer % 4 * 8;
        let field = !u32::MAX.unbounded_shl(8 * ty.size()) << shift;
        let kept = if field == u32::MAX { 0 } else { self.word(memory, spot, 0) as u32 & !field };
        self.0.insert(spot.key(0), kept | (bits as u32) << shift & field);
    }
}
