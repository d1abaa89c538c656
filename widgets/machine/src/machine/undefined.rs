//! Follows values that were never set, and reports one that reaches global memory, an address, a branch or a print.
//!
//! Such a value comes from an unset local, or from a shuffle that read a lane which took no part. It passes through
//! arithmetic, local memory and shared memory. While a warp holds none, which is nearly always, nothing here runs.

use warpbook_model::hardware::memory::LANES;

use super::faults::{Finding, Place};
use super::unset::{COMPUTED, Origins, instruction_of, origin_at};
use super::warp::Warp;
use super::{Machine, Step, first_lane, lanes, lanes_where};
use crate::ir::{Binary, FaultKind, Op, Register, Scalar, Space, address, array_of};

/// Which bytes of a value on its way to or from memory are undefined.
#[derive(Default)]
struct Moving {
    /// For each byte, the lanes in which it is.
    bytes: [u32; 16],
    origins: Origins,
}

impl Machine<'_> {
    /// Unsets some local memory in the running lanes.
    pub(super) fn forget(&mut self, warp: &mut Warp, at: usize, pointer: u64, size: u64) {
        if self.locate_bytes(pointer, size).is_none_or(|(place, _)| self.memory.regions[place].space != Space::Local) {
            return;
        }
        let (start, mask) = (address(pointer), warp.mask);
        // Backwards, so that the list grows once.
        (start..start + size).rev().for_each(|byte| warp.unset.assign_local(byte as usize, mask, mask, origin_at(at)));
        warp.unset.is_tracking = true;
        warp.local.fill_with_ones(start..start + size, mask);
        // A large array takes time to unset, however little of it is used.
        self.steps += size / 32;
    }

    /// Does to the undefined values what the instruction is about to do to the real ones.
    #[inline(never)]
    pub(super) fn track_unset(&mut self, warp: &mut Warp, at: usize) -> Step {
        if !warp.unset.choices.is_empty() {
            self.leave_choices(warp, at);
        }
        let (instruction, mask) = (&self.scene.kernel.code[at], warp.mask);
        // These follow undefined values themselves, element by element.
        if matches!(instruction.op, Op::Matrix(_)) {
            return Ok(());
        }
        let (has_unset_registers, [a, b, ..]) = (warp.unset.unset_registers > 0, instruction.inputs);
        let meets_unset_bytes = match instruction.op {
            Op::Copy(_) => self.may_reach_unset(warp, a) || self.may_reach_unset(warp, b),
            op => touches_memory(op) && self.may_reach_unset(warp, a),
        };
        if meets_unset_bytes || (has_unset_registers && instruction.reads().any(|it| warp.unset.lanes(it) & mask != 0))
        {
            return self.pass_unset_on(warp, at);
        }
        // A collective sets its own result, once all its lanes have come.
        if has_unset_registers && !matches!(instruction.op, Op::Collective(_)) {
            instruction.writes().for_each(|output| warp.unset.assign(output, mask, 0, &[0; LANES]));
        }
        warp.unset.is_tracking = warp.unset.unset_registers + warp.unset.unset_bytes + warp.unset.choices.len() > 0
            || self.memory.has_unset_bytes;
        Ok(())
    }

    /// Whether the running lanes' pointers may lead to memory that holds undefined bytes.
    fn may_reach_unset(&self, warp: &Warp, pointers: Register) -> bool {
        if warp.unset.unset_bytes == 0 && !self.memory.has_unset_bytes {
            return false;
        }
        let (first, all, spread) = (warp.first_value(pointers), &warp.registers[pointers], warp.spread());
        match self.scene.program.arrays.get(array_of(first)).map(|array| array.space) {
            Some(Space::Local) if warp.unset.unset_bytes > 0 => true,
            Some(Space::Shared) if self.memory.has_unset_bytes => true,
            // Other lanes may point into other arrays.
            _ => array_of((0..LANES).fold(0, |any, lane| any | (all[lane] ^ first) & spread[lane])) != array_of(0),
        }
    }

    /// Like [`track_unset`](Self::track_unset), for an instruction that may read or overwrite an undefined value.
    #[inline(never)]
    fn pass_unset_on(&mut self, warp: &mut Warp, at: usize) -> Step {
        let instruction = &self.scene.kernel.code[at];
        let (op, [a, b, c, d], mask) = (instruction.op, instruction.inputs, warp.mask);
        if touches_memory(op) && !(matches!(op, Op::Load(_)) && self.points_to_a_choice(warp, a)) {
            self.require_address(warp, at, a)?;
        }
        let mut moving = Moving::default();
        let unset = match op {
            Op::Branch(..) if self.enter_choice(warp, at) => return Ok(()),
            Op::Branch(..) | Op::Barrier => return self.require(warp, at, &[a], "branches on"),
            Op::AsyncCopy(_) | Op::BulkCopy(_) => {
                return self.require(warp, at, &instruction.reads().collect::<Vec<_>>(), "starts a copy with");
            }
            Op::CheckIndex(_) => return self.require(warp, at, &[a, b], "takes an index from"),
            Op::Collective(_) => return self.require(warp, at, &[a, c, d], "chooses lanes by"),
            Op::Sync(_) => {
                self.require(warp, at, &[a, b, c], "synchronises by")?;
                0
            }
            Op::Print(_) => {
                let unset = warp.unset.gather(a, mask, &mut moving.origins);
                if unset != 0 && self.findings.is_new(FaultKind::Undefined, self.scene.line(at)) {
                    let what = "prints an undefined value";
                    let finding = self.undefined(FaultKind::Undefined, warp, (at, unset), &moving.origins, what);
                    self.findings.0.push(finding);
                }
                0
            }
            Op::Load(ty) | Op::VolatileLoad(ty) => self.read_unset(warp, a, ty.size(), &mut moving),
            Op::Store(ty) | Op::VolatileStore(ty) => {
                moving.bytes = [warp.unset.gather(b, mask, &mut moving.origins); 16];
                // The library's `memcpy` moves a struct byte by byte, padding and all.
                let call = instruction.call.map(|call| &self.scene.kernel.calls[call as usize]);
                let is_memcpy = ty.size() == 1 && call.is_some_and(|call| call.function.contains("memcpy"));
                self.write_unset(warp, (at, mask), ty.size(), &moving, !is_memcpy);
                0
            }
            Op::Copy(width) => {
                if !self.points_to_a_choice(warp, b) {
                    self.require_address(warp, at, b)?;
                }
                self.read_unset(warp, b, width, &mut moving);
                self.write_unset(warp, (at, mask), width, &moving, false);
                0
            }
            Op::Atomic(_, ty, _) | Op::PairedAtomic(_, ty) => {
                let width = if matches!(op, Op::Atomic(..)) { ty.size() } else { 2 * ty.size() };
                let old = self.read_unset(warp, a, width, &mut moving);
                let given =
                    warp.unset.gather(b, mask, &mut moving.origins) | warp.unset.gather(c, mask, &mut moving.origins);
                if given != 0 {
                    moving.bytes = [given; 16];
                    self.write_unset(warp, (at, given), width, &moving, true);
                }
                old
            }
            _ => {
                let unset = computed_unset(warp, op, [a, b, c], &mut moving.origins);
                if !matches!(op, Op::Move | Op::Select | Op::Convert(..)) {
                    lanes(unset).for_each(|lane| moving.origins[lane] |= COMPUTED);
                }
                unset
            }
        };
        instruction
            .writes()
            .filter(|&output| output != 0)
            .for_each(|it| warp.unset.assign(it, mask, unset, &moving.origins));
        Ok(())
    }

    /// Stops the run if any of these registers is undefined in a running lane.
    pub(super) fn require(&self, warp: &Warp, at: usize, registers: &[Register], verb: &str) -> Step {
        let mut origins = [0; LANES];
        match registers.iter().fold(0, |unset, &register| unset | warp.unset.gather(register, warp.mask, &mut origins))
        {
            0 => Ok(()),
            unset => {
                let what = format!("{verb} an undefined value");
                Err(self.undefined(FaultKind::Undefined, warp, (at, unset), &origins, &what).into())
            }
        }
    }

    pub(super) fn require_address(&self, warp: &Warp, at: usize, pointers: Register) -> Step {
        if warp.unset.lanes(pointers) & warp.mask == 0 {
            return Ok(());
        }
        let mut origins = [0; LANES];
        let unset = warp.unset.gather(pointers, warp.mask, &mut origins);
        // A pointer that was itself never set is in no array, like a null one.
        let (kind, what) = match self.memory.device.allocation(warp.registers[pointers][first_lane(unset)]) {
            None => (FaultKind::OutOfBounds, "uses an invalid pointer"),
            Some(_) => (FaultKind::Undefined, "computes an address from an undefined value"),
        };
        Err(self.undefined(kind, warp, (at, unset), &origins, what).into())
    }

    /// The fault of the first of some lanes: `what` it does, and where the value came from.
    fn undefined(
        &self,
        kind: FaultKind,
        warp: &Warp,
        (at, mask): (usize, u32),
        origins: &Origins,
        what: &str,
    ) -> Finding {
        let (scene, origin) = (self.scene, instruction_of(origins[first_lane(mask)]));
        let (line, name) = (scene.describe_line(origin), |text: u32| &scene.program.texts[text as usize]);
        let source = match scene.kernel.code[origin].op {
            Op::Undefined(_, text) => {
                format!("`{}` ({line}), which this thread never set: give it a first value", name(text))
            }
            Op::Forget(text) => format!(
                "a part of `{}` ({line}) that this thread never set: set it first or, if threads are meant to share it, \
                 put it in shared memory: {}",
                name(text),
                scene.program.how_to_share
            ),
            _ => format!(
                "the shuffle on {line}, which read a lane that took no part: keep every lane in the shuffle, and give \
                 those with no work a neutral value"
            ),
        };
        scene.with_other(
            scene.finding(kind, self.site(warp, at, mask), &format!("{what}; it comes from {source}")),
            origin,
        )
    }

    /// The place of the array that holds some bytes, and their offset in it. A bad access is left for later to report.
    pub(super) fn locate_bytes(&mut self, pointer: u64, width: u64) -> Option<(usize, usize)> {
        let place = self.memory.find(pointer)?;
        let region = &self.memory.regions[place];
        let offset = pointer.wrapping_sub(region.origin);
        (offset.checked_add(width)? <= region.length).then_some((place, offset as usize))
    }

    /// Finds the undefined bytes at the running lanes' pointers. Gives the lanes that have any.
    fn read_unset(&mut self, warp: &Warp, pointers: Register, width: u32, moving: &mut Moving) -> u32 {
        for (pointer, mask) in self.addresses_to_track(warp, pointers, warp.mask, false) {
            let Some((place, offset)) = self.locate_bytes(pointer, width.into()) else { continue };
            let region = &self.memory.regions[place];
            for byte in 0..width as usize {
                let (unset, origin) = match region.space {
                    Space::Local => warp.unset.local_byte(address(pointer) as usize + byte),
                    _ => region.unset.get(offset + byte).map_or((0, 0), |&it| (if it == 0 { 0 } else { mask }, it)),
                };
                moving.bytes[byte] |= unset & mask;
                // A computed origin is the greater, so padding does not hide it.
                lanes(unset & mask).for_each(|lane| moving.origins[lane] = origin.max(moving.origins[lane]));
            }
        }
        let chosen = warp.unset.gather(pointers, warp.mask, &mut moving.origins);
        moving.bytes.iter_mut().for_each(|lanes| *lanes |= chosen);
        moving.bytes.iter().fold(0, |any, lanes| any | lanes)
    }

    /// Marks the bytes that an instruction writes in some lanes. In global memory, only a whole value or a computed
    /// one is a fault: other bytes of a struct that is copied may be padding.
    fn write_unset(&mut self, warp: &mut Warp, (at, mask): (usize, u32), width: u32, moving: &Moving, is_value: bool) {
        let (pointers, any) = (self.scene.kernel.code[at].inputs[0], moving.bytes.iter().fold(0, |any, it| any | it));
        let values = lanes_where(any, |lane| is_value || moving.origins[lane] & COMPUTED != 0);
        for (pointer, mask) in self.addresses_to_track(warp, pointers, mask, any != 0) {
            let Some((place, offset)) = self.locate_bytes(pointer, width.into()) else { continue };
            let (region, origin) = (&mut self.memory.regions[place], moving.origins[first_lane(any & mask)]);
            let bytes = moving.bytes[..width as usize].iter().map(|unset| unset & mask).enumerate();
            match region.space {
                Space::Local => {
                    bytes.for_each(|(byte, unset)| {
                        warp.unset.assign_local(address(pointer) as usize + byte, mask, unset, origin)
                    });
                }
                Space::Shared if any & mask != 0 || !region.unset.is_empty() => {
                    region.unset.resize(region.length as usize, 0);
                    bytes.for_each(|(byte, unset)| region.unset[offset + byte] = if unset == 0 { 0 } else { origin });
                    self.memory.has_unset_bytes = true;
                }
                Space::Global
                    if values & mask != 0 && self.findings.is_new(FaultKind::Undefined, self.scene.line(at)) =>
                {
                    let place = Place { region: &self.memory.regions[place], pointer, width };
                    let what = format!("writes an undefined value to {}", self.scene.describe_place(place));
                    let mut finding =
                        self.undefined(FaultKind::Undefined, warp, (at, values & mask), &moving.origins, &what);
                    finding.fault.address = Some((place.region.name.to_string(), offset as i64));
                    self.findings.0.push(finding);
                }
                _ => {}
            }
        }
    }

    /// The pointers of some lanes, each with the lanes that hold it. Where all point into one array that has no
    /// undefined bytes and is given none, there is nothing to do.
    fn addresses_to_track(
        &mut self,
        warp: &Warp,
        pointers: Register,
        mask: u32,
        brings_unset: bool,
    ) -> Vec<(u64, u32)> {
        let (is_uniform, pointers) = (warp.registers.uniform(pointers).is_some(), &warp.registers[pointers]);
        let first = pointers[first_lane(mask)];
        let differences = if is_uniform { 0 } else { lanes(mask).fold(0, |any, lane| any | pointers[lane] ^ first) };
        if differences == 0 {
            return vec![(first, mask)];
        }
        let is_clean =
            self.memory.find(first).map(|place| &self.memory.regions[place]).is_some_and(|region| {
                region.space != Space::Local && region.unset.is_empty() && differences >> 32 == 0
            });
        if is_clean && !brings_unset {
            Vec::new()
        } else {
            lanes(mask).map(|lane| (pointers[lane], 1 << lane)).collect()
        }
    }
}

fn touches_memory(op: Op) -> bool {
    matches!(op, Op::Load(_) | Op::VolatileLoad(_) | Op::Store(_) | Op::VolatileStore(_) | Op::Copy(_))
        || matches!(op, Op::Atomic(..) | Op::PairedAtomic(..))
}

/// The running lanes in which the result of some arithmetic is undefined.
fn computed_unset(warp: &Warp, op: Op, [a, b, c]: [Register; 3], origins: &mut Origins) -> u32 {
    let mut unset = |register, mask| warp.unset.gather(register, mask, origins);
    // The lanes in which one operand is defined and settles the result on its own.
    let settled_by = |value: u64| {
        let holds = |register| {
            lanes_where(warp.mask & !warp.unset.lanes(register), |lane| warp.registers[register][lane] == value)
        };
        holds(a) | holds(b)
    };
    let settled = match op {
        Op::Select => {
            let chosen = warp.true_lanes(a);
            return unset(b, chosen) | unset(c, warp.mask & !chosen) | unset(a, warp.mask);
        }
        Op::Binary(Binary::And | Binary::Multiply, ty) if !ty.is_float() => settled_by(0),
        Op::Binary(Binary::Or, Scalar::Bool) => settled_by(1),
        _ => 0,
    };
    [a, b, c].into_iter().fold(0, |any, register| any | unset(register, warp.mask & !settled))
}
