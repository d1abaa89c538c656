//! Asynchronous copies. Each moves its bytes as soon as it is issued; whether the kernel waits for it as it must is
//! for `sync` and the race check to say.
//!
//! | File | Holds |
//! | --- | --- |
//! | This one | `cp.async`, and the checks of addresses that all copies share |
//! | `bulk` | Copies that one thread asks for whole, their reductions, and multicast |
//! | `boxes` | The bytes of a tensor's box, in global and in shared memory |

mod boxes;
mod bulk;

use warpbook_model::hardware::memory::LANES;

use super::faults::Place;
use super::observers::{Access, Event};
use super::sync::{Stretch, Work};
use super::warp::Warp;
use super::{Machine, Step, first_lane, lanes, lanes_where};
use crate::device::Touch;
use crate::ir::{FaultKind, Register, Space, array_of, rank_of};
pub use boxes::TensorBox;
pub use bulk::BulkTraffic;

/// One end of a lane's copy, and what the instruction asks of it.
#[derive(Clone, Copy)]
struct End {
    pointer: u64,
    length: u64,
    touch: Touch,
    space: Space,
    alignment: u64,
}

impl Machine<'_> {
    pub(super) fn async_copy(&mut self, warp: &mut Warp, at: usize, width: u32) -> Step {
        let ([to, from, sizes, _], mask) = (self.scene.kernel.code[at].inputs, warp.mask);
        let sizes = warp.registers[sizes];
        if let Some(lane) = lanes(mask).find(|&lane| sizes[lane] > width.into()) {
            let what = format!(
                "asks `cp.async` to read {} bytes for a copy of {width}: keep the source size from 0 to {width}",
                sizes[lane] as i32
            );
            return Err(self.stop(FaultKind::OutOfBounds, self.site(warp, at, 1 << lane), &what));
        }
        let operation = self.start_operation(warp, at, mask, Work::Copy)?;
        let (mut pieces, mut data) = ([[0; 16]; LANES], Vec::with_capacity(16 * LANES));
        let end = |touch, space| End { pointer: 0, length: width.into(), touch, space, alignment: width.into() };

        // A lane that reads nothing may point anywhere.
        let readers = lanes_where(mask, |lane| sizes[lane] != 0);
        for (place, stretches) in
            self.locate_lanes(warp, (at, readers), from, end(Touch::Read, Space::Global), &sizes)?
        {
            data.clear();
            self.read_ranges(operation, place, &stretches, &mut data)?;
            let mut rest = &data[..];
            for Stretch { lane, length, .. } in stretches {
                pieces[usize::from(lane)][..length].copy_from_slice(&rest[..length]);
                rest = &rest[length..];
            }
        }
        let widths = [width.into(); LANES];
        for (place, stretches) in self.locate_lanes(warp, (at, mask), to, end(Touch::Write, Space::Shared), &widths)? {
            data.clear();
            stretches.iter().for_each(|it| data.extend_from_slice(&pieces[usize::from(it.lane)][..it.length]));
            self.write_ranges(operation, place, &stretches, &data)?;
        }
        Ok(())
    }

    /// Checks and counts one end of a `cp.async`, where each lane is `like` but for its pointer and its length. Gives
    /// the bytes that it touches in each array.
    fn locate_lanes(
        &mut self,
        warp: &Warp,
        (at, mask): (usize, u32),
        pointers: Register,
        like: End,
        lengths: &[u64; LANES],
    ) -> Step<Vec<(usize, Vec<Stretch>)>> {
        let (pointers, mut left, mut arrays) = (&warp.registers[pointers], mask, Vec::new());
        let end = |lane: usize| End { pointer: pointers[lane], length: lengths[lane], ..like };
        while left != 0 {
            let first = first_lane(left);
            let same = lanes_where(left, |lane| array_of(pointers[lane]) == array_of(pointers[first]));
            let (place, _) = self.locate_end(warp, at, first, end(first))?;
            let (origin, room) = (self.memory.regions[place].origin, self.memory.regions[place].length);
            let mut stretches = Vec::with_capacity(LANES);
            for lane in lanes(same) {
                let mut start = pointers[lane].wrapping_sub(origin);
                if start.saturating_add(lengths[lane]) > room || pointers[lane] & (like.alignment - 1) != 0 {
                    start = self.locate_end(warp, at, lane, end(lane))?.1 as u64;
                    if rank_of(pointers[lane]) != Some(self.memory.rank) {
                        let what = "gives `cp.async` an address in another block: use `cp.async.bulk` to copy there";
                        return Err(self.stop(FaultKind::OutOfBounds, self.site(warp, at, 1 << lane), what));
                    }
                }
                stretches.push(Stretch { lane: lane as u8, start: start as usize, length: lengths[lane] as usize });
            }
            let pattern = self.patterns.find(pointers, false, same, like.length as u32);
            let access = Access {
                at,
                block: self.block,
                warp: warp.index,
                touch: like.touch,
                region: &self.memory.regions[place],
                place,
                base: stretches.iter().map(|stretch| stretch.start).min().unwrap_or(0),
                pattern,
                pointers,
                values: &[],
                counted: if left == mask { mask } else { 0 },
            };
            self.observers.observe(Event::CopyRequested(&access), &mut self.findings)?;
            arrays.push((place, stretches));
            left &= !same;
        }
        Ok(arrays)
    }

    /// The place of the array that holds one end of a copy, and the offset in it.
    fn locate_end(&mut self, warp: &Warp, at: usize, lane: usize, end: End) -> Step<(usize, usize)> {
        let End { pointer, length, touch, space, alignment } = end;
        let (place, offset) = self.locate_range(warp, at, lane, pointer, length, touch)?;
        let region = &self.memory.regions[place];
        let (kind, rest) = if region.space != space {
            let name = if space == Space::Shared { "shared" } else { "global" };
            (FaultKind::OutOfBounds, format!(", but this end of the copy must be in {name} memory: check the operands"))
        } else if pointer & (alignment - 1) == 0 {
            return Ok((place, offset));
        } else {
            let fix = match space {
                Space::Shared => {
                    &format!("declare the array `alignas({alignment})`, and keep offsets and rows to such")
                }
                _ => "keep offsets and the lengths of rows to such",
            };
            let rest = format!(", but this copy needs an address that is a multiple of {alignment}: {fix} multiples");
            (FaultKind::Misaligned, rest)
        };
        let place = Place { region, pointer: region.origin + offset as u64, width: length as u32 };
        Err(self.scene.access_finding(kind, self.site(warp, at, 1 << lane), touch, place, &rest).into())
    }
}
