//! The shape of a warp's addresses. A kernel uses few shapes many times, so what follows from each is worked out once.

use warpbook_model::hardware::memory::LANES;

use super::{Lanes, first_lane, lanes, spread};

/// The patterns that are kept.
pub const SLOTS: usize = 256;

/// An access, up to a shift of all its addresses.
pub struct Pattern {
    pub mask: u32,
    /// The bytes that each lane touches.
    pub width: u32,
    spread: Lanes,
    /// Each lane's distance from the first, or 0 for a lane outside the mask.
    distances: Lanes,
    /// The least distance, which is zero or negative.
    pub lowest: i64,
    /// The bytes from the lowest address to the end of the highest access.
    pub extent: u64,
    /// Each lane's distance from the lowest, or 0. They mean nothing if the extent is more than any array's.
    pub offsets: [u32; LANES],
    /// Whether every lane is aligned if the first is.
    pub is_aligned: bool,
    /// Whether all 32 lanes take part, each just after the one before.
    pub is_consecutive: bool,
    /// Where it is kept, and a number that no other pattern of the launch has. They let an observer keep its own notes.
    pub slot: usize,
    pub serial: u64,
}

impl Pattern {
    /// Whether all lanes have the same address.
    pub fn is_uniform(&self) -> bool {
        self.extent == self.width.into()
    }

    #[inline]
    fn matches(&self, pointers: &Lanes, first: u64) -> bool {
        let difference = |lane: usize| pointers[lane].wrapping_sub(first) ^ self.distances[lane];
        if self.mask == u32::MAX {
            (0..LANES).fold(0, |any, lane| any | difference(lane)) == 0
        } else {
            (0..LANES).fold(0, |any, lane| any | difference(lane) & self.spread[lane]) == 0
        }
    }
}

/// The patterns that were met lately. Each may be in either of two slots.
pub struct Patterns {
    slots: Box<[Option<Box<Pattern>>; SLOTS]>,
    made: u64,
}

impl Default for Patterns {
    fn default() -> Self {
        Self { slots: Box::new([const { None }; SLOTS]), made: 0 }
    }
}

impl Patterns {
    /// The pattern of some lanes' pointers. `is_uniform` says that they are known to be equal.
    #[inline]
    pub fn find(&mut self, pointers: &Lanes, is_uniform: bool, mask: u32, width: u32) -> &Pattern {
        let first = pointers[first_lane(mask)];
        let (second, last) = (first_lane(mask & (mask - 1) | 1 << mask.ilog2()), mask.ilog2() as usize);
        let sample = pointers[second].wrapping_sub(first) << 16 ^ pointers[last].wrapping_sub(first) << 5;
        let key = sample ^ u64::from(mask) << 32 ^ u64::from(width);
        let home = ((key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        let holds = |slot: usize| {
            self.slots[slot].as_deref().is_some_and(|it| {
                (it.mask, it.width) == (mask, width)
                    && if is_uniform { it.is_uniform() } else { it.matches(pointers, first) }
            })
        };
        let slot = if holds(home) {
            home
        } else if holds(home ^ 1) {
            home ^ 1
        } else {
            return self.make(home, pointers, mask, width);
        };
        self.get(slot)
    }

    #[inline]
    pub fn get(&self, slot: usize) -> &Pattern {
        self.slots[slot].as_deref().expect("a pattern was put in this slot")
    }

    #[inline(never)]
    fn make(&mut self, home: usize, pointers: &Lanes, mask: u32, width: u32) -> &Pattern {
        let age = |slot: usize| self.slots[slot].as_ref().map_or(0, |pattern| pattern.serial);
        let slot = if age(home) <= age(home ^ 1) { home } else { home ^ 1 };
        let (first, spread) = (pointers[first_lane(mask)], spread(mask));
        let distances: Lanes = std::array::from_fn(|lane| pointers[lane].wrapping_sub(first) & spread[lane]);
        let (mut lowest, mut highest, mut bits) = (0, 0, 0);
        for distance in lanes(mask).map(|lane| distances[lane] as i64) {
            (lowest, highest, bits) = (distance.min(lowest), distance.max(highest), bits | distance);
        }
        self.made += 1;
        let pattern = Pattern {
            mask,
            width,
            spread,
            distances,
            lowest,
            extent: highest.abs_diff(lowest).saturating_add(width.into()),
            offsets: std::array::from_fn(|lane| (distances[lane].wrapping_sub(lowest as u64) & spread[lane]) as u32),
            is_aligned: bits & i64::from(width - 1) == 0,
            is_consecutive: mask == u32::MAX
                && (0..LANES).all(|lane| distances[lane] == lane as u64 * u64::from(width)),
            slot,
            serial: self.made,
        };
        match &mut self.slots[slot] {
            Some(old) => {
                **old = pattern;
                old
            }
            empty => empty.insert(Box::new(pattern)),
        }
    }
}
