//! When a whole number that grows by the same amount in every turn leaves its type's range, and starts again from the
//! other end. Turns on the two sides of that are not alike, whatever a comparison's operands were heading for.

use crate::estimate::compiler::signed;
use crate::ir::Scalar;
use crate::machine::{Lanes, lanes};

/// How soon and how often a value, or any from which it is worked out, wraps in some lane.
#[derive(Clone, Copy)]
pub struct Wrapping {
    /// The first turn in which it has, counting the present one as 0.
    pub first: u64,
    /// The turns from one time to the next.
    pub period: u64,
}

impl Wrapping {
    pub const NEVER: Self = Self { first: u64::MAX, period: u64::MAX };

    /// That of a value alone, from what it is in this turn and in the next.
    pub fn of(ty: Scalar, now: &Lanes, next: &Lanes, mask: u32) -> Self {
        let range = 1_i128 << (8 * ty.size());
        let least = if ty.is_signed() { -range / 2 } else { 0 };
        let of_lane = |lane: usize| {
            let slope = i128::from(signed(ty, next[lane].wrapping_sub(now[lane])));
            let above_least = number(ty, ty.wrap(now[lane])) - least;
            let room = if slope > 0 { range - 1 - above_least } else { above_least };
            let turns = |distance: i128| u64::try_from(distance / slope.abs()).unwrap_or(u64::MAX);
            (slope != 0).then(|| Self { first: turns(room).saturating_add(1), period: turns(range) })
        };
        lanes(mask).filter_map(of_lane).fold(Self::NEVER, Self::sooner)
    }

    pub fn sooner(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), period: self.period.min(other.period) }
    }
}

/// The whole number that a register holds.
pub fn number(ty: Scalar, bits: u64) -> i128 {
    if ty.is_signed() { (bits as i64).into() } else { bits.into() }
}
