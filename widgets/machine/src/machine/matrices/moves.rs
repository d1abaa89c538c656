//! Moves 8 × 8 matrices of 16-bit values between shared memory and registers. Each lane points to one row.

use warpbook_model::hardware::fragments::moved_element;
use warpbook_model::hardware::memory::LANES;

use crate::device::Touch;
use crate::ir::{FaultKind, Register, Space, address};
use crate::machine::access::Request;
use crate::machine::faults::Place;
use crate::machine::unset::Origins;
use crate::machine::warp::Warp;
use crate::machine::{Lanes, Machine, Step, first_lane, lanes, lanes_where};

/// The rows of a matrix, and the bytes in each.
const SIDE: usize = 8;
const ROW_BYTES: u32 = 16;

/// The row that each lane points to, in two halves.
type Rows = [Lanes; 2];
/// For each element of those rows, where its undefined value came from, or 0.
type RowOrigins = [[u32; SIDE]; LANES];

/// Calls `visit` with each lane, which of its two values is meant, and that value's row and column in the rows.
#[inline(always)]
fn for_each_value(matrix: usize, transposed: bool, mut visit: impl FnMut(usize, usize, usize, usize)) {
    for lane in 0..LANES {
        for value in 0..2 {
            let (row, column) = moved_element(transposed, lane as u32, value as u32);
            visit(lane, value, matrix * SIDE + row as usize, column as usize);
        }
    }
}

/// Shares one matrix of some rows out among the lanes of a register.
fn deal(
    warp: &mut Warp,
    output: Register,
    (matrix, transposed): (usize, bool),
    rows: &Rows,
    unset: Option<&RowOrigins>,
) {
    let values = warp.registers.lanes_mut(output);
    *values = [0; LANES];
    for_each_value(matrix, transposed, |lane, value, row, column| {
        values[lane] |= (rows[column / 4][row] >> (column % 4 * 16) & 0xffff) << (16 * value);
    });
    let mut origins = Origins::default();
    if let Some(unset) = unset {
        for_each_value(matrix, transposed, |lane, _, row, column| {
            origins[lane] = origins[lane].max(unset[row][column])
        });
    }
    if unset.is_some() || warp.unset.lanes(output) != 0 {
        warp.unset.assign_from(output, &origins);
    }
}

/// The rows of the matrices that some registers hold.
fn collect(warp: &Warp, registers: &[Register], transposed: bool) -> (Rows, Option<RowOrigins>) {
    let (mut rows, mut unset) = ([[0; LANES]; 2], None::<RowOrigins>);
    for (matrix, &register) in registers.iter().enumerate() {
        let values = &warp.registers[register];
        for_each_value(matrix, transposed, |lane, value, row, column| {
            rows[column / 4][row] |= (values[lane] >> (16 * value) & 0xffff) << (column % 4 * 16);
        });
        if warp.unset.lanes(register) != 0 {
            let unset = unset.get_or_insert_default();
            for_each_value(matrix, transposed, |lane, _, row, column| {
                unset[row][column] = warp.unset.origin(register, lane);
            });
        }
    }
    (rows, unset)
}

impl Machine<'_> {
    pub(super) fn load_matrices(&mut self, warp: &mut Warp, at: usize, count: usize, transposed: bool) -> Step {
        let mut rows = [[0; LANES]; 2];
        self.move_rows(warp, at, count, Touch::Read, &mut rows)?;
        let unset = self.memory.has_unset_bytes.then(|| self.undefined_in_rows(warp, at, count));
        for (matrix, output) in self.scene.kernel.code[at].writes().enumerate() {
            deal(warp, output, (matrix, transposed), &rows, unset.as_ref());
        }
        Ok(())
    }

    pub(super) fn store_matrices(&mut self, warp: &mut Warp, at: usize, count: usize, transposed: bool) -> Step {
        let (mut rows, unset) = collect(warp, self.scene.kernel.code[at].arguments(), transposed);
        self.move_rows(warp, at, count, Touch::Write, &mut rows)?;
        if unset.is_some() || self.memory.has_unset_bytes {
            for (lane, origins) in unset.unwrap_or_default().iter().enumerate().take(count * SIDE) {
                let Some((place, offset)) = self.locate_row(warp, at, lane) else { continue };
                let region = &mut self.memory.regions[place];
                region.unset.resize(region.length as usize, 0);
                (0..ROW_BYTES as usize).for_each(|byte| region.unset[offset + byte] = origins[byte / 2]);
            }
            (self.memory.has_unset_bytes, warp.unset.is_tracking) = (true, true);
        }
        Ok(())
    }

    pub(super) fn transpose_matrix(&self, warp: &mut Warp, at: usize) {
        let instruction = &self.scene.kernel.code[at];
        let (rows, unset) = collect(warp, &instruction.inputs[..1], false);
        deal(warp, instruction.output, (0, true), &rows, unset.as_ref());
    }

    /// One access by the lanes that point to rows. What the other lanes point to does not matter.
    fn move_rows(&mut self, warp: &mut Warp, at: usize, count: usize, touch: Touch, rows: &mut Rows) -> Step {
        let request = Request { at, pointers: self.scene.kernel.code[at].inputs[0], width: ROW_BYTES, touch };
        warp.mask = u32::MAX >> (LANES - count * SIDE);
        let outcome = self.check_rows(warp, request).and_then(|()| self.move_held(warp, request, rows));
        warp.mask = u32::MAX;
        outcome
    }

    fn check_rows(&mut self, warp: &Warp, Request { at, pointers, width, touch }: Request) -> Step {
        self.require_address(warp, at, pointers)?;
        for lane in lanes(warp.mask) {
            let pointer = warp.registers[pointers][lane];
            let Some(place) = self.memory.find_for(at, touch == Touch::Read, pointer) else { continue };
            let region = &self.memory.regions[place];
            let (kind, rest) = if region.space != Space::Shared {
                (
                    FaultKind::OutOfBounds,
                    " as a row of a matrix, which must be in shared memory: copy the tile there first",
                )
            } else if !pointer.is_multiple_of(width.into()) {
                let rest = " as a row of a matrix, which must start at a multiple of 16 bytes: start each row, and pad \
                            each, by a multiple of 8 halves";
                (FaultKind::Misaligned, rest)
            } else {
                continue;
            };
            let (site, place) = (self.site(warp, at, 1 << lane), Place { region, pointer, width });
            return Err(self.scene.access_finding(kind, site, touch, place, rest).into());
        }
        Ok(())
    }

    fn locate_row(&mut self, warp: &Warp, at: usize, lane: usize) -> Option<(usize, usize)> {
        self.locate_bytes(warp.registers[self.scene.kernel.code[at].inputs[0]][lane], ROW_BYTES.into())
    }

    fn undefined_in_rows(&mut self, warp: &Warp, at: usize, count: usize) -> RowOrigins {
        let mut origins = RowOrigins::default();
        for (lane, row) in origins.iter_mut().enumerate().take(count * SIDE) {
            let Some((place, offset)) = self.locate_row(warp, at, lane) else { continue };
            let bytes = self.memory.regions[place].unset.iter().skip(offset).take(ROW_BYTES as usize);
            bytes.enumerate().for_each(|(byte, &origin)| row[byte / 2] = row[byte / 2].max(origin));
        }
        origins
    }

    /// The rules of `load_matrix_sync` and `store_matrix_sync`.
    pub(super) fn check_tile(&mut self, warp: &mut Warp, at: usize) -> Step {
        let instruction = &self.scene.kernel.code[at];
        let [pointers, pitches, alignment, _] = instruction.inputs;
        self.require_address(warp, at, pointers)?;
        let (pointer, pitch) = (warp.first_value(pointers), warp.first_value(pitches));
        let differs = |lane: usize| (warp.registers[pointers][lane], warp.registers[pitches][lane]) != (pointer, pitch);
        let space = self.memory.find(pointer).map(|place| self.memory.regions[place].space);
        // Nothing but `__align__` promises a shared array more than 16 bytes, and the card needs no more.
        let alignment = if space == Some(Space::Shared) { 16 } else { warp.first_value(alignment) };
        let (kind, what) = match lanes_where(warp.mask, differs) {
            others @ 1.. => (
                FaultKind::Barrier,
                format!(
                    "gives `wmma` another pointer or `ldm` than lane {} does: the whole warp names one tile, so compute \
                     them from the warp's number",
                    first_lane(others)
                ),
            ),
            _ if space == Some(Space::Local) => (
                FaultKind::OutOfBounds,
                "gives `wmma` a tile in its own memory: put it in shared or global memory".into(),
            ),
            _ if space.is_some() && !address(pointer).is_multiple_of(alignment) => (
                FaultKind::Misaligned,
                format!(
                    "gives `wmma` a tile that starts {} bytes past a multiple of {alignment}: start it at a multiple of \
                     32 bytes",
                    address(pointer) % alignment
                ),
            ),
            _ if !pitch.is_multiple_of(16) => (
                FaultKind::Misaligned,
                format!(
                    "gives `wmma` an `ldm` of {pitch} bytes: make it a multiple of 16 bytes, which is 8 halves or 4 floats"
                ),
            ),
            _ => {
                warp.commit_uniform(instruction.output, (space == Some(Space::Shared)).into());
                warp.unset.assign_from(instruction.output, &[0; LANES]);
                return Ok(());
            }
        };
        Err(self.stop(kind, self.site(warp, at, warp.mask), &what))
    }
}
