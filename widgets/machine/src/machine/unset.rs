//! Which of a warp's registers and local bytes hold undefined values.

use warpbook_model::hardware::memory::LANES;

use super::choices::Choice;
use super::lanes;
use crate::ir::Register;

/// For each lane, the instruction that made its undefined value, counted from 1, and perhaps [`COMPUTED`].
pub type Origins = [u32; LANES];

/// Marks the origin of a result of arithmetic or of a shuffle, which cannot be a struct's padding.
pub const COMPUTED: u32 = 1 << 31;

pub fn instruction_of(origin: u32) -> usize {
    (origin & !COMPUTED) as usize - 1
}

pub fn origin_at(at: usize) -> u32 {
    at as u32 + 1
}

/// The undefined values that a warp holds. Its lists grow as far as they are needed.
#[derive(Default)]
pub struct Unset {
    /// Whether the warp or its block's shared memory may hold any.
    pub is_tracking: bool,
    /// For each register, the lanes in which it is undefined, and where those values came from.
    registers: Vec<u32>,
    origins: Vec<Origins>,
    /// For each byte of local memory, the lanes in which it is undefined, and where the latest came from.
    local: Vec<(u32, u32)>,
    /// The numbers of registers and of local bytes that are undefined in some lane.
    pub unset_registers: usize,
    pub unset_bytes: usize,
    /// The branches on undefined values that lanes have entered and not yet left.
    pub choices: Vec<Choice>,
}

impl Unset {
    pub fn clear(&mut self) {
        if self.is_tracking {
            self.registers.fill(0);
            self.local.fill((0, 0));
            self.choices.clear();
            (self.is_tracking, self.unset_registers, self.unset_bytes) = (false, 0, 0);
        }
    }

    /// The lanes in which a register is undefined.
    pub fn lanes(&self, register: Register) -> u32 {
        self.registers.get(register as usize).copied().unwrap_or(0)
    }

    /// Those of some lanes in which a register is undefined. Their origins are put in `origins`.
    pub fn gather(&self, register: Register, mask: u32, origins: &mut Origins) -> u32 {
        let unset = self.lanes(register) & mask;
        lanes(unset).for_each(|lane| origins[lane] = self.origins[register as usize][lane]);
        unset
    }

    /// A register is written in the lanes of `mask`, and is then undefined in those of `unset`.
    #[inline]
    pub fn assign(&mut self, register: Register, mask: u32, unset: u32, origins: &Origins) {
        let (old, register) = (self.lanes(register), register as usize);
        if old | unset == 0 {
            return;
        }
        if register >= self.registers.len() {
            self.registers.resize(register + 1, 0);
            self.origins.resize(register + 1, [0; LANES]);
        }
        self.registers[register] = old & !mask | unset;
        lanes(unset).for_each(|lane| self.origins[register][lane] = origins[lane]);
        self.unset_registers =
            self.unset_registers + usize::from(self.registers[register] != 0) - usize::from(old != 0);
        self.is_tracking = true;
    }

    /// Where a register's value in a lane came from, if it is undefined, or else 0.
    #[inline]
    pub fn origin(&self, register: Register, lane: usize) -> u32 {
        if self.lanes(register) >> lane & 1 == 1 { self.origins[register as usize][lane] } else { 0 }
    }

    /// A register is written in every lane, and is then undefined in those that have an origin.
    pub fn assign_from(&mut self, register: Register, origins: &Origins) {
        self.assign(register, u32::MAX, super::lanes_where(u32::MAX, |lane| origins[lane] != 0), origins);
    }

    pub fn unset_register(&mut self, register: Register, mask: u32, at: usize) {
        self.assign(register, mask, mask, &[origin_at(at); LANES]);
    }

    /// The lanes in which a byte of local memory is undefined, and where that came from.
    pub fn local_byte(&self, address: usize) -> (u32, u32) {
        self.local.get(address).copied().unwrap_or((0, 0))
    }

    /// Like [`assign`](Self::assign), for a byte of local memory.
    #[inline]
    pub fn assign_local(&mut self, address: usize, mask: u32, unset: u32, origin: u32) {
        if unset != 0 && address >= self.local.len() {
            self.local.resize(address + 1, (0, 0));
        }
        if let Some(byte) = self.local.get_mut(address) {
            let old = byte.0;
            *byte = (old & !mask | unset, if unset == 0 { byte.1 } else { origin });
            self.unset_bytes = self.unset_bytes + usize::from(byte.0 != 0) - usize::from(old != 0);
        }
    }
}
