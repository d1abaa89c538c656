//! Loads, stores and atomics: finds the array that each lane points into, checks the access, and moves the bytes.

use warpbook_model::hardware::memory::LANES;

use super::local::LocalMemory;
use super::observers::{Access, Event};
use super::pattern::Pattern;
use super::warp::Warp;
use super::{Lanes, Machine, Step, first_lane, lanes, lanes_where};
use crate::device::Touch;
use crate::ir::{Atomic, Register, Scalar, Space, address, array_of, rank_of, with_rank};

/// One memory instruction of the running lanes.
#[derive(Clone, Copy)]
pub struct Request {
    pub at: usize,
    /// The register that holds the pointers.
    pub pointers: Register,
    pub width: u32,
    pub touch: Touch,
}

/// The lanes of a request that point into one array. They are in bounds and aligned.
#[derive(Clone, Copy)]
struct Part {
    mask: u32,
    /// The places of the array and of the pattern.
    region: usize,
    pattern: usize,
    /// The offset in the array of the lowest address.
    base: usize,
}

impl Machine<'_> {
    pub(super) fn load(&mut self, warp: &mut Warp, at: usize, ty: Scalar) -> Step {
        let instruction = &self.scene.kernel.code[at];
        let request = Request { at, pointers: instruction.inputs[0], width: ty.size(), touch: Touch::Read };
        let mut left = warp.mask;
        while left != 0 {
            let part = self.begin(warp, request, left, &[])?;
            let region = &self.memory.regions[part.region];
            if part.mask == warp.mask && region.space != Space::Local && self.patterns.get(part.pattern).is_uniform() {
                warp.commit_uniform(instruction.output, ty.read(&region.bytes[part.base..]));
                return Ok(());
            }
            self.read(&warp.local, part, part.mask == warp.mask, ty, warp.registers.with_spare([]).1);
            left &= !part.mask;
        }
        warp.commit(instruction.output);
        Ok(())
    }

    pub(super) fn store(&mut self, warp: &mut Warp, at: usize, ty: Scalar) -> Step {
        let [pointers, values, ..] = self.scene.kernel.code[at].inputs;
        let (request, mut left) = (Request { at, pointers, width: ty.size(), touch: Touch::Write }, warp.mask);
        while left != 0 {
            let values = &warp.registers[values];
            let part = self.begin(warp, request, left, std::slice::from_ref(values))?;
            self.write(&mut warp.local, part, ty, values);
            left &= !part.mask;
        }
        Ok(())
    }

    /// One load and one store of up to 16 bytes, which are held as two halves.
    pub(super) fn copy(&mut self, warp: &mut Warp, at: usize, width: u32) -> Step {
        let [to, from, ..] = self.scene.kernel.code[at].inputs;
        let held = &mut [[0; LANES]; 2][..width.div_ceil(8) as usize];
        self.move_held(warp, Request { at, pointers: from, width, touch: Touch::Read }, held)?;
        self.move_held(warp, Request { at, pointers: to, width, touch: Touch::Write }, held)
    }

    /// One load or one store of up to 16 bytes, which are held eight to an entry.
    pub(super) fn move_held(&mut self, warp: &mut Warp, request: Request, held: &mut [Lanes]) -> Step {
        let ty = [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64][request.width.ilog2().min(3) as usize];
        let mut left = warp.mask;
        while left != 0 {
            let part = self.begin(warp, request, left, held)?;
            for (half, values) in held.iter_mut().enumerate() {
                let half = Part { base: part.base + 8 * half, ..part };
                match request.touch {
                    Touch::Read => self.read(&warp.local, half, part.mask == warp.mask, ty, values),
                    _ => self.write(&mut warp.local, half, ty, values),
                }
            }
            left &= !part.mask;
        }
        Ok(())
    }

    /// The lanes take their turns in order, each on `count` neighbouring elements.
    pub(super) fn atomic(&mut self, warp: &mut Warp, at: usize, op: Atomic, ty: Scalar, count: u32) -> Step {
        let instruction = &self.scene.kernel.code[at];
        let [pointers, operands, expected, _] = instruction.inputs;
        let (request, mut left) = (Request { at, pointers, width: ty.size() * count, touch: Touch::Atomic }, warp.mask);
        while left != 0 {
            let part = self.begin(warp, request, left, &[])?;
            let ([operands, expected], out) = warp.registers.with_spare([operands, expected]);
            let (offsets, bytes) = (&self.patterns.get(part.pattern).offsets, self.memory.bytes_mut(part.region));
            let (mut has_changed, mut failed) = (false, 0);
            for lane in lanes(part.mask) {
                out[lane] = 0;
                for skip in (0..count).map(|element| element * ty.size()) {
                    let bytes = &mut bytes[part.base + (offsets[lane] + skip) as usize..];
                    let element = |packed: u64| ty.wrap(packed >> (8 * skip));
                    let (old, expected) = (ty.read(bytes), element(expected[lane]));
                    let new = op.apply(ty, old, element(operands[lane]), expected);
                    ty.write(new, bytes);
                    has_changed |= new != old;
                    failed |= u32::from(op == Atomic::CompareExchange && old != expected) << lane;
                    out[lane] |= old << (8 * skip);
                }
            }
            self.memory.changes += u64::from(has_changed);
            let (pointers, is_shared) =
                (&warp.registers[pointers], self.memory.regions[part.region].space == Space::Shared);
            self.emit(Event::Updated { at, warp: warp.index, mask: part.mask, failed, pointers, is_shared })?;
            left &= !part.mask;
        }
        warp.commit(instruction.output);
        Ok(())
    }

    /// Checks the first part of what is left of a request, and tells the observers. `values` are what a store writes.
    #[inline(always)]
    fn begin(&mut self, warp: &Warp, request: Request, left: u32, values: &[Lanes]) -> Step<Part> {
        let part = match self.try_locate(warp, request, left) {
            Some(part) => part,
            None => self.locate_first_array(warp, request, left)?,
        };
        let counted = if part.mask == warp.mask { part.mask } else { self.lanes_to_count(warp, request, left, part) };
        let region = &self.memory.regions[part.region];
        if region.space == Space::Local && request.touch != Touch::Atomic {
            return Ok(part);
        }
        if request.touch != Touch::Read && (!region.is_writable || region.space == Space::Local) {
            return Err(self.wrong_space(warp, request, part.mask));
        }
        let access = Access {
            at: request.at,
            block: self.block,
            warp: warp.index,
            touch: request.touch,
            region,
            place: part.region,
            pattern: self.patterns.get(part.pattern),
            base: part.base,
            pointers: &warp.registers[request.pointers],
            values,
            counted,
        };
        self.observers.observe(Event::Accessed(&access), &mut self.findings)?;
        Ok(part)
    }

    /// The part that some lanes make, if all point rightly into one array.
    #[inline]
    fn try_locate(&mut self, warp: &Warp, request: Request, mask: u32) -> Option<Part> {
        let first = warp.registers[request.pointers][first_lane(mask)];
        let place = self.memory.find_for(request.at, request.touch == Touch::Read, first)?;
        self.try_locate_at(warp, request, mask, place, first)
    }

    /// The same for the array at a place, in whose own block the first lane's pointer would be `first`.
    #[inline]
    fn try_locate_at(&mut self, warp: &Warp, request: Request, mask: u32, place: usize, first: u64) -> Option<Part> {
        let (pointers, is_uniform) =
            (&warp.registers[request.pointers], warp.registers.uniform(request.pointers).is_some());
        let (region, pattern) =
            (&self.memory.regions[place], self.patterns.find(pointers, is_uniform, mask, request.width));
        let base = first.wrapping_add_signed(pattern.lowest).wrapping_sub(region.origin);
        let is_right = base <= region.length.checked_sub(pattern.extent)?
            && pattern.is_aligned
            && first & u64::from(request.width - 1) == 0;
        is_right.then_some(Part { mask, region: place, pattern: pattern.slot, base: base as usize })
    }

    /// The part of those lanes that point into the same array as the first, or the fault of one of them.
    #[cold]
    fn locate_first_array(&mut self, warp: &Warp, request: Request, mask: u32) -> Step<Part> {
        let pointers = &warp.registers[request.pointers];
        let first = pointers[first_lane(mask)];
        let mut same = lanes_where(mask, |lane| array_of(pointers[lane]) == array_of(first));
        if self.memory.find(first).is_some_and(|place| self.memory.regions[place].space == Space::Shared) {
            same = lanes_where(same, |lane| rank_of(pointers[lane]) == rank_of(first));
        }
        if let Some((place, plain)) = self.find_in_cluster(self.site(warp, request.at, same), first)? {
            if let Some(part) = self.try_locate_at(warp, request, same, place, plain) {
                return Ok(part);
            }
            let plain = |lane: usize| with_rank(pointers[lane], None);
            let lane = lanes(same).find(|&it| self.try_locate_at(warp, request, 1 << it, place, plain(it)).is_none());
            let lane = lane.unwrap_or(first_lane(same));
            return Err(self.bad_pointer(self.site(warp, request.at, 1 << lane), request, plain(lane)));
        }
        if let Some(part) = self.try_locate(warp, request, same) {
            return Ok(part);
        }
        let lane = lanes(same).find(|&lane| self.try_locate(warp, request, 1 << lane).is_none());
        Err(self.bad_address(warp, request, lane.unwrap_or(first_lane(mask))))
    }

    /// Lanes that point into several arrays of one space are still one request, which is counted with its first part.
    #[cold]
    fn lanes_to_count(&mut self, warp: &Warp, request: Request, left: u32, part: Part) -> u32 {
        let (space, mut alike) = (self.memory.regions[part.region].counted_as, 0);
        for lane in lanes(warp.mask) {
            let place = self.memory.find(warp.registers[request.pointers][lane]);
            alike |= u32::from(place.is_some_and(|place| self.memory.regions[place].counted_as == space)) << lane;
        }
        if alike & !left == 0 { alike } else { 0 }
    }

    /// Reads a part's lanes. If it is the request's only part, the other lanes may get any value.
    #[inline]
    fn read(&self, local: &LocalMemory, part: Part, is_whole: bool, ty: Scalar, out: &mut Lanes) {
        let (region, pattern) = (&self.memory.regions[part.region], self.patterns.get(part.pattern));
        if region.space != Space::Local {
            return gather(&region.bytes[part.base..], pattern, ty, out);
        }
        let start = address(region.origin) + part.base as u64;
        if is_whole && pattern.is_uniform() {
            return local.read_row(start, ty, out);
        }
        lanes(part.mask).for_each(|lane| out[lane] = local.read(lane, start + u64::from(pattern.offsets[lane]), ty));
    }

    #[inline]
    fn write(&mut self, local: &mut LocalMemory, part: Part, ty: Scalar, values: &Lanes) {
        let (region, pattern) = (&self.memory.regions[part.region], self.patterns.get(part.pattern));
        if region.space != Space::Local {
            self.memory.changes += 1;
            return scatter(&mut self.memory.bytes_mut(part.region)[part.base..], pattern, ty, values);
        }
        let start = address(region.origin) + part.base as u64;
        if pattern.is_uniform() {
            return local.write_row(start, ty, part.mask, values);
        }
        lanes(part.mask).for_each(|lane| local.write(lane, start + u64::from(pattern.offsets[lane]), ty, values[lane]));
    }
}

#[inline(never)]
fn gather(bytes: &[u8], pattern: &Pattern, ty: Scalar, out: &mut Lanes) {
    if ty.size() != 4 {
        return lanes(pattern.mask).for_each(|lane| out[lane] = ty.read(&bytes[pattern.offsets[lane] as usize..]));
    }
    let words: &[[u8; 4]] = bytes.as_chunks().0;
    let word = |lane: usize| u32::from_le_bytes(words[pattern.offsets[lane] as usize / 4]);
    let sign = if ty.is_signed() { 1 << 31 } else { 0 };
    let widen = |word: u32| (u64::from(word) ^ sign).wrapping_sub(sign);
    match words.first_chunk::<LANES>() {
        Some(row) if pattern.is_consecutive => {
            (0..LANES).for_each(|lane| out[lane] = widen(u32::from_le_bytes(row[lane])))
        }
        _ if pattern.mask == u32::MAX && sign == 0 => (0..LANES).for_each(|lane| out[lane] = word(lane).into()),
        _ => lanes(pattern.mask).for_each(|lane| out[lane] = widen(word(lane))),
    }
}

#[inline(never)]
fn scatter(bytes: &mut [u8], pattern: &Pattern, ty: Scalar, values: &Lanes) {
    if ty.size() != 4 {
        return lanes(pattern.mask)
            .for_each(|lane| ty.write(values[lane], &mut bytes[pattern.offsets[lane] as usize..]));
    }
    let (words, word) = (bytes.as_chunks_mut().0, |lane: usize| (values[lane] as u32).to_le_bytes());
    match words.first_chunk_mut::<LANES>() {
        Some(row) if pattern.is_consecutive => *row = std::array::from_fn(word),
        _ => lanes(pattern.mask).for_each(|lane| words[pattern.offsets[lane] as usize / 4] = word(lane)),
    }
}
