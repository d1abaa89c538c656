//! A warp's registers.

use std::ops::Index;

use warpbook_model::hardware::memory::LANES;

use super::Lanes;
use crate::ir::Register;

struct Slot {
    /// Boxed, so that a result takes a register's place without being copied.
    lanes: Box<Lanes>,
    /// Whether every lane is known to hold the same value. Arithmetic on such registers is done once for all.
    is_uniform: bool,
}

pub struct Registers {
    slots: Vec<Slot>,
    /// Where the next result is made.
    spare: Box<Lanes>,
}

impl Index<Register> for Registers {
    type Output = Lanes;

    #[inline]
    fn index(&self, register: Register) -> &Lanes {
        &self.slots[register as usize].lanes
    }
}

impl Registers {
    /// Registers that hold zero.
    pub fn new(count: usize) -> Self {
        let slots = (0..count).map(|_| Slot { lanes: Box::new([0; LANES]), is_uniform: true });
        Self { slots: slots.collect(), spare: Box::new([0; LANES]) }
    }

    pub fn all(&self) -> impl Iterator<Item = &Lanes> {
        self.slots.iter().map(|slot| &*slot.lanes)
    }

    /// The value that every lane holds, if that is known.
    #[inline]
    pub fn uniform(&self, register: Register) -> Option<u64> {
        let slot = &self.slots[register as usize];
        slot.is_uniform.then_some(slot.lanes[0])
    }

    /// Sets a register in every lane.
    #[inline]
    pub fn fill(&mut self, register: Register, value: u64) {
        let slot = &mut self.slots[register as usize];
        (*slot.lanes, slot.is_uniform) = ([value; LANES], true);
    }

    pub fn set(&mut self, register: Register, values: Lanes) {
        let slot = &mut self.slots[register as usize];
        (*slot.lanes, slot.is_uniform) = (values, values.iter().all(|&value| value == values[0]));
    }

    pub fn lanes_mut(&mut self, register: Register) -> &mut Lanes {
        let slot = &mut self.slots[register as usize];
        slot.is_uniform = false;
        &mut slot.lanes
    }

    /// Some registers to read, and the spare one in which to make a result from them.
    #[inline]
    pub fn with_spare<const N: usize>(&mut self, inputs: [Register; N]) -> ([&Lanes; N], &mut Lanes) {
        let slots = &self.slots;
        (std::array::from_fn(|index| &*slots[inputs[index] as usize].lanes), &mut self.spare)
    }

    /// Sets a register to the spare one in every lane.
    #[inline]
    pub fn take_spare(&mut self, register: Register) {
        let slot = &mut self.slots[register as usize];
        std::mem::swap(&mut slot.lanes, &mut self.spare);
        slot.is_uniform = false;
    }

    /// Sets a register to the spare one in the lanes of a spread mask.
    pub fn blend_spare(&mut self, register: Register, spread: &Lanes) {
        let slot = &mut self.slots[register as usize];
        blend(&mut slot.lanes, &self.spare, spread);
        slot.is_uniform = false;
    }
}

fn blend(into: &mut Lanes, from: &Lanes, spread: &Lanes) {
    (0..LANES).for_each(|lane| into[lane] ^= (into[lane] ^ from[lane]) & spread[lane]);
}
