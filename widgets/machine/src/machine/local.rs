//! The arrays and structs of a warp's threads.

use std::ops::Range;

use warpbook_model::hardware::memory::LANES;

use super::{Lanes, lanes};
use crate::ir::Scalar;

/// It is held word by word, so that an access to the same address in every lane is one row.
#[derive(Clone, PartialEq)]
pub struct LocalMemory {
    rows: Vec<[u32; LANES]>,
}

impl LocalMemory {
    /// It starts with every bit set, so that a float that nobody wrote is NaN.
    pub fn new(bytes: u64) -> Self {
        Self { rows: vec![[u32::MAX; LANES]; bytes.div_ceil(4) as usize] }
    }

    pub fn read(&self, lane: usize, address: u64, ty: Scalar) -> u64 {
        let word = address as usize / 4;
        let high = if ty.size() == 8 { u64::from(self.rows[word + 1][lane]) << 32 } else { 0 };
        ty.wrap(high | u64::from(self.rows[word][lane] >> (address % 4 * 8)))
    }

    pub fn write(&mut self, lane: usize, address: u64, ty: Scalar, bits: u64) {
        let (word, shift) = (address as usize / 4, address % 4 * 8);
        if ty.size() == 8 {
            self.rows[word + 1][lane] = (bits >> 32) as u32;
        }
        let field = !u32::MAX.unbounded_shl(8 * ty.size()) << shift;
        let slot = &mut self.rows[word][lane];
        *slot ^= (*slot ^ (bits as u32) << shift) & field;
    }

    /// Sets every bit of some bytes in the lanes of a mask.
    pub fn fill_with_ones(&mut self, bytes: Range<u64>, mask: u32) {
        let is_words = (bytes.start | bytes.end).is_multiple_of(4);
        let ty = if is_words { Scalar::U32 } else { Scalar::U8 };
        bytes.step_by(ty.size() as usize).for_each(|address| self.write_row(address, ty, mask, &[u64::MAX; LANES]));
    }

    /// All the words of some lanes.
    pub fn words(&self, mask: u32) -> impl Iterator<Item = u32> {
        self.rows.iter().flat_map(move |row| lanes(mask).map(|lane| row[lane]))
    }

    /// Reads the same address in every lane.
    pub fn read_row(&self, address: u64, ty: Scalar, out: &mut Lanes) {
        let (word, sign) = (address as usize / 4, if ty.is_signed() { 1 << 31 } else { 0 });
        match (ty.size(), &self.rows[word..]) {
            (4, [row, ..]) => (0..LANES).for_each(|lane| out[lane] = (u64::from(row[lane]) ^ sign).wrapping_sub(sign)),
            (8, [low, high, ..]) => {
                (0..LANES).for_each(|lane| out[lane] = u64::from(high[lane]) << 32 | u64::from(low[lane]))
            }
            _ => (0..LANES).for_each(|lane| out[lane] = self.read(lane, address, ty)),
        }
    }

    /// Writes the same address in the lanes of a mask.
    pub fn write_row(&mut self, address: u64, ty: Scalar, mask: u32, values: &Lanes) {
        if mask != u32::MAX || ty.size() < 4 {
            return lanes(mask).for_each(|lane| self.write(lane, address, ty, values[lane]));
        }
        for (half, row) in self.rows[address as usize / 4..][..ty.size() as usize / 4].iter_mut().enumerate() {
            *row = std::array::from_fn(|lane| (values[lane] >> (32 * half)) as u32);
        }
    }
}
