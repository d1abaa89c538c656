//! Loads, stores and atomics: finds the array that each lane points into, checks the access, and moves the bytes.

use warpbook_model::memory::{Direction, LANES};

use super::shadow::{Shadow, Stamp, Touch};
use super::warp::{Site, Warp};
use super::{Lanes, Machine, Step, Stop, lanes};
use crate::ir::{Atomic, Scalar, Space, address, array_of};

/// An array at run time.
pub struct Region {
    pub space: Space,
    /// The pointer to its first byte.
    pub origin: u64,
    pub length: u64,
    /// Empty for a local array, whose bytes the warps hold.
    pub bytes: Vec<u8>,
    pub shadow: Shadow,
}

/// One memory instruction of the running lanes.
#[derive(Clone, Copy)]
pub struct Request {
    pub at: usize,
    /// The register that holds the pointers.
    pub pointers: usize,
    pub width: u32,
    pub touch: Touch,
}

/// The first thing that the race check found wrong with a request, by lane.
#[derive(Default)]
pub struct Findings {
    pub race: Option<(usize, (Touch, Stamp))>,
    pub unwritten: Option<usize>,
}

impl Machine<'_> {
    /// Loads one value of the type for each entry of `out`, in one instruction.
    pub(super) fn load(&mut self, warp: &mut Warp, at: usize, pointers: usize, ty: Scalar, out: &mut [Lanes]) -> Step {
        let request = Request { at, pointers, width: ty.size() * out.len() as u32, touch: Touch::Read };
        self.for_each_array(warp, request, &mut |machine, warp, index, mask| {
            machine.check_reads(warp, request, index, mask);
            let region = &machine.regions[index];
            for (part, out) in out.iter_mut().enumerate() {
                let skip = part as u64 * 8;
                match region.space {
                    Space::Local => load_local(warp, pointers, skip, mask, ty, out),
                    _ => gather(&region.bytes, &warp.registers[pointers], region.origin - skip, mask, ty, out),
                }
            }
            Ok(())
        })
    }

    pub(super) fn store(&mut self, warp: &mut Warp, at: usize, pointers: usize, ty: Scalar, values: &[Lanes]) -> Step {
        let request = Request { at, pointers, width: ty.size() * values.len() as u32, touch: Touch::Write };
        self.for_each_array(warp, request, &mut |machine, warp, index, mask| {
            for (part, values) in values.iter().enumerate() {
                match machine.regions[index].space {
                    Space::Local => store_local(warp, pointers, part as u64 * 8, mask, ty, values),
                    _ => machine.scatter(warp, request, (index, mask), part as u64 * 8, ty, values)?,
                }
            }
            Ok(())
        })
    }

    pub(super) fn copy(
        &mut self,
        warp: &mut Warp,
        at: usize,
        ends: (usize, usize),
        width: u32,
        held: &mut [Lanes],
    ) -> Step {
        let ty = [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64][width.ilog2().min(3) as usize];
        let held = &mut held[..width.div_ceil(8) as usize];
        self.load(warp, at, ends.1, ty, held)?;
        self.store(warp, at, ends.0, ty, held)
    }

    /// The lanes take their turns in order, and leave the old values in the spare register.
    pub(super) fn atomic(&mut self, warp: &mut Warp, at: usize, op: Atomic, ty: Scalar) -> Step {
        let [pointers, operands, expected, _] = self.program.kernels[0].code[at].inputs.map(|input| input as usize);
        let request = Request { at, pointers, width: ty.size(), touch: Touch::Atomic };
        self.for_each_array(warp, request, &mut |machine, warp, index, mask| {
            machine.check_writable(warp, request, index, mask)?;
            machine.check_reads(warp, request, index, mask);
            let (region, registers, out) = (&mut machine.regions[index], &warp.registers, &mut warp.spare);
            for lane in lanes(mask) {
                let bytes = &mut region.bytes[(registers[pointers][lane] - region.origin) as usize..];
                out[lane] = ty.read(bytes);
                ty.write(op.apply(ty, out[lane], registers[operands][lane], registers[expected][lane]), bytes);
            }
            Ok(())
        })
    }

    /// Calls `visit` with each array that the running lanes point into and its lanes, then counts the cost.
    fn for_each_array(&mut self, warp: &mut Warp, request: Request, visit: &mut Visit) -> Step {
        let (mut left, mut by_space) = (warp.mask, [0; 6]);
        while left != 0 {
            let (index, mask) = self.locate(warp, request, left)?;
            visit(self, warp, index, mask)?;
            let space = self.regions[index].space;
            let is_global = space == Space::Constant && !self.program.uses_constant_cache;
            by_space[if is_global { Space::Global } else { space } as usize] |= mask;
            left &= !mask;
        }
        for space in [Space::Global, Space::Shared] {
            match (by_space[space as usize], request.touch) {
                (0, _) => {}
                (mask, Touch::Read) => self.count(warp, request, space, mask, Direction::Load),
                (mask, Touch::Write) => self.count(warp, request, space, mask, Direction::Store),
                (mask, Touch::Atomic) => self.tally.count_atomics(request.at, space, mask),
            }
        }
        Ok(())
    }

    /// The array that the first of some lanes points into, and those that do too. They are in bounds and aligned.
    fn locate(&self, warp: &Warp, request: Request, mask: u32) -> Step<(usize, u32)> {
        let (pointers, width) = (&warp.registers[request.pointers], u64::from(request.width));
        let first = mask.trailing_zeros() as usize % LANES;
        let index = array_of(pointers[first]);
        let Some(region) = self.regions.get(index).filter(|region| region.length >= width) else {
            return Err(self.bad_address(warp, request, first));
        };
        // The top bit is set outside the array, and the low bits are those of the address.
        let flaws = |lane: usize| {
            let offset = pointers[lane].wrapping_sub(region.origin);
            (offset | (region.length - width).wrapping_sub(offset)) & 1 << 63 | pointers[lane] & (width - 1)
        };
        if (0..LANES).fold(0, |any, lane| any | flaws(lane) & warp.spread[lane]) == 0 {
            return Ok((index, mask));
        }
        let same = lanes(mask).fold(0, |same, lane| same | u32::from(array_of(pointers[lane]) == index) << lane);
        match lanes(same).find(|&lane| flaws(lane) != 0) {
            Some(lane) => Err(self.bad_address(warp, request, lane)),
            None => Ok((index, same)),
        }
    }

    fn check_writable(&self, warp: &Warp, request: Request, index: usize, mask: u32) -> Step {
        match &self.regions[index] {
            Region { space: Space::Constant | Space::Local, .. } => Err(self.wrong_space(warp, request, mask)),
            Region { space, shadow, .. }
                if self.clock.may_race_with(shadow.unrecorded_read, *space == Space::Shared) =>
            {
                Err(Stop::Rerun(index))
            }
            _ => Ok(()),
        }
    }

    /// Looks for races with a load or an atomic, and for shared memory that it finds unwritten.
    fn check_reads(&mut self, warp: &Warp, request: Request, index: usize, mask: u32) {
        let Region { space, origin, shadow, .. } = &mut self.regions[index];
        if *space == Space::Local {
            return;
        }
        shadow.prepare(request.touch);
        let is_shared = *space == Space::Shared;
        let now = self.clock.tick(Site { at: request.at, thread: warp.thread(0) }, &warp.clock, is_shared);
        let (pointers, cells) = (&warp.registers[request.pointers], (request.width >> shadow.shift) as usize);
        let shift = shadow.shift;
        let first_cell = |lane: usize| ((pointers[lane] - *origin) >> shift) as usize;
        if request.touch == Touch::Read && !shadow.records_reads {
            shadow.unrecorded_read = now.stamp(0);
            if (0..cells).all(|part| shadow.is_settled(lanes(mask).map(|lane| first_cell(lane) + part), &now)) {
                return;
            }
        }
        let mut findings = Findings::default();
        for lane in lanes(mask) {
            let first = first_cell(lane);
            // A struct may have padding that nobody writes, so one written part is enough.
            let mut is_written = !is_shared;
            for cell in first..first + cells {
                is_written |= shadow.is_written(cell, &now);
                if let Some(earlier) = shadow.touch(request.touch, cell, &now, lane, || false) {
                    findings.race.get_or_insert((lane, earlier));
                }
            }
            if !is_written {
                findings.unwritten.get_or_insert(lane);
            }
        }
        self.note(warp, request, findings);
    }

    /// Stores lane by lane, so that two lanes that write different values to one address are a race.
    fn scatter(
        &mut self,
        warp: &Warp,
        request: Request,
        to: (usize, u32),
        skip: u64,
        ty: Scalar,
        values: &Lanes,
    ) -> Step {
        let (index, mask) = to;
        self.check_writable(warp, request, index, mask)?;
        let Region { space, origin, shadow, bytes, .. } = &mut self.regions[index];
        shadow.prepare(Touch::Write);
        let now =
            self.clock.tick(Site { at: request.at, thread: warp.thread(0) }, &warp.clock, *space == Space::Shared);
        let (pointers, shift) = (&warp.registers[request.pointers], shadow.shift);
        let (is_one_word, mut findings) = (ty.size() == 4 && shift == 2, Findings::default());
        for lane in lanes(mask) {
            let offset = (pointers[lane] + skip - *origin) as usize;
            let bytes = &mut bytes[offset..];
            if is_one_word && shadow.claim(offset / 4, &now, lane) {
                Scalar::U32.write(values[lane], bytes);
                continue;
            }
            for part in 0..(ty.size() >> shift) as usize {
                let span = part << shift..(part + 1) << shift;
                let is_same = || bytes[span.clone()] == values[lane].to_le_bytes()[span.clone()];
                if let Some(earlier) = shadow.touch(Touch::Write, (offset >> shift) + part, &now, lane, is_same) {
                    findings.race.get_or_insert((lane, earlier));
                }
            }
            ty.write(values[lane], bytes);
        }
        self.note(warp, request, findings);
        Ok(())
    }
}

type Visit<'v> = dyn FnMut(&mut Machine, &mut Warp, usize, u32) -> Step + 'v;

fn gather(bytes: &[u8], pointers: &Lanes, origin: u64, mask: u32, ty: Scalar, out: &mut Lanes) {
    let offset = |lane: usize| (pointers[lane] - origin) as usize;
    let word = |lane: usize| Scalar::U32.read(&bytes[offset(lane)..offset(lane) + 4]);
    match ty {
        Scalar::F32 | Scalar::U32 if mask == u32::MAX => (0..LANES).for_each(|lane| out[lane] = word(lane)),
        Scalar::F32 | Scalar::U32 | Scalar::I32 => lanes(mask).for_each(|lane| out[lane] = ty.wrap(word(lane))),
        _ => lanes(mask).for_each(|lane| out[lane] = ty.read(&bytes[offset(lane)..])),
    }
}

/// The address that all running lanes point to, if they agree and want a whole word there.
fn uniform_word(warp: &Warp, pointers: usize, mask: u32, ty: Scalar) -> Option<u64> {
    let pointers = &warp.registers[pointers];
    let first = pointers[mask.trailing_zeros() as usize % LANES];
    let differs = (0..LANES).fold(0, |any, lane| any | (pointers[lane] ^ first) & warp.spread[lane]);
    (differs == 0 && ty.size() == 4).then(|| address(first))
}

fn load_local(warp: &mut Warp, pointers: usize, skip: u64, mask: u32, ty: Scalar, out: &mut Lanes) {
    match uniform_word(warp, pointers, mask, ty) {
        Some(at) => {
            let (row, sign) = (warp.local_row(at).0, if ty.is_signed() { 1 << 31 } else { 0 });
            (0..LANES).for_each(|lane| out[lane] = (u64::from(row[lane]) ^ sign).wrapping_sub(sign));
        }
        None => {
            let pointers = &warp.registers[pointers];
            lanes(mask).for_each(|lane| out[lane] = warp.read_local(lane, address(pointers[lane]) + skip, ty));
        }
    }
}

fn store_local(warp: &mut Warp, pointers: usize, skip: u64, mask: u32, ty: Scalar, values: &Lanes) {
    if let Some(at) = uniform_word(warp, pointers, mask, ty) {
        let (row, spread) = warp.local_row(at);
        (0..LANES).for_each(|lane| row[lane] ^= (row[lane] ^ values[lane] as u32) & spread[lane] as u32);
        return;
    }
    for lane in lanes(mask) {
        warp.write_local(lane, address(warp.registers[pointers][lane]) + skip, ty, values[lane]);
    }
}
