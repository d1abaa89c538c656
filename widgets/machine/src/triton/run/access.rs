//! Loads, stores and atomics: each is counted, checked against its tensor's bounds, and then made.

use warpbook_model::hardware::memory::SECTOR_BYTES;

use super::memory::split;
use super::races::{Races, Standing, Touch};
use super::{Machine, Register, Step, runs};
use crate::ir::{Atomic, Scalar};
use crate::triton::kernel::{Instruction, Ordering, Route, Value};
use crate::triton::observer::{AccessKind, TileAccess};

/// An access that has been checked.
#[derive(Clone, Copy)]
pub struct Access {
    pub kind: AccessKind,
    pub route: Route,
    pub ty: Scalar,
    pub pointers: Value,
    pub mask: Option<Value>,
    /// Whether two of its elements have one address.
    has_repeats: bool,
}

/// The numbers and the pointers of the elements that a mask lets through.
fn active<'a>(pointers: &'a [u64], mask: &'a [u64]) -> impl Iterator<Item = (usize, u64)> + 'a {
    pointers.iter().copied().enumerate().filter(move |(at, _)| mask[at & (mask.len() - 1)] != 0)
}

/// The registers of a program, apart from the rest of the machine, so that memory can change while they are read.
macro_rules! register {
    ($machine:ident, $value:expr) => {
        &$machine.program.registers[$machine.kernel.tiles[$value].register]
    };
}

/// An access's pointers and mask.
macro_rules! places {
    ($machine:ident, $access:expr) => {
        (
            &register!($machine, $access.pointers).bits[..],
            $access.mask.map_or(&[1][..], |it| &register!($machine, it).bits),
        )
    };
}

impl Machine<'_> {
    fn begin(
        &mut self,
        instruction: &Instruction,
        kind: AccessKind,
        route: Route,
        mask: Option<Value>,
    ) -> Step<Access> {
        let (kernel, weight, tile) = (self.kernel, self.weight(), &self.kernel.tiles[instruction.operands[0]]);
        let (ty, size) = (tile.ty.element(), u64::from(tile.ty.element().size()));
        let mut access = Access { kind, route, ty, pointers: instruction.operands[0], mask, has_repeats: false };
        let (pointers, mask) = places!(self, access);
        runs::find(pointers, mask, ty.size(), &mut self.runs);
        let (bytes, sectors) = runs::extent(&self.runs, ty.size());
        let count = self.runs.iter().map(|run| run.length as u64).sum::<u64>();
        access.has_repeats = bytes < count * size;
        let ideal = bytes.div_ceil(SECTOR_BYTES);
        let told = TileAccess {
            span: instruction.span,
            site: self.program.at,
            program: self.program.id,
            depth: instruction.depth,
            kind,
            route,
            element: ty,
            shape: &tile.shape,
            active: count,
            sectors,
            ideal_sectors: ideal,
            weight,
            kernel,
            pointers,
            mask,
        };
        self.observer.access(&told);

        let is_wrong = |pointer: u64, length: usize| {
            let (tensor, offset) = split(pointer);
            let end = offset.saturating_add(length as u64 * size);
            offset & (size - 1) != 0 || self.memory.sizes.get(tensor).is_none_or(|&bytes| end > bytes)
        };
        let wrong = self.runs.iter().find(|run| is_wrong(run.pointer, run.length));
        let wrong = wrong.and_then(|run| run.each(ty.size()).find(|it| is_wrong(it.1, 1)));
        let length = pointers.len() as u64;
        self.check_defined(&access, access.pointers, "uses as an address");
        if let Some((element, pointer)) = wrong {
            return Err(self.wrong_address(&access, element, pointer));
        }
        let counters = &mut self.lines[instruction.line];
        counters.masked_elements += length - count;
        counters.bulk_copies += u64::from(route == Route::Descriptor);
        match kind {
            AccessKind::Load => {
                counters.loaded_elements += count;
                counters.global_load_requests += 1;
                counters.global_load_sectors += sectors;
                counters.ideal_global_load_sectors += ideal;
            }
            AccessKind::Store => {
                counters.stored_elements += count;
                counters.global_store_requests += 1;
                counters.global_store_sectors += sectors;
                counters.ideal_global_store_sectors += ideal;
            }
            AccessKind::Atomic => counters.global_atomics += count,
        }
        if let Some(mask) = access.mask.filter(|_| kind != AccessKind::Load) {
            self.check_defined(&Access { mask: None, ..access }, mask, "masks a store with");
        }
        if self.is_sample() && kind != AccessKind::Store {
            let (pointers, mask) = places!(self, access);
            if active(pointers, mask).any(|(_, pointer)| kernel.writes(split(pointer).0)) {
                self.begin_guessing();
            }
        }
        Ok(access)
    }

    /// Reports the first element of a value that is undefined and not masked off.
    fn check_defined(&mut self, access: &Access, value: Value, verb: &str) {
        let ((pointers, mask), register) = (places!(self, access), self.read(value));
        if register.origins.is_empty() {
            return;
        }
        let found = active(pointers, mask).find(|it| register.origin(it.0) != 0);
        if let Some((element, pointer)) = found {
            self.undefined((access.pointers, element), Some(pointer), register.origin(element), verb);
        }
    }

    pub(super) fn load(&mut self, instruction: &Instruction, route: Route, is_volatile: bool) -> Step {
        let access = self.begin(instruction, AccessKind::Load, route, instruction.operands.get(1).copied())?;
        let mut out = self.open(instruction.results[0]);
        let ((pointers, mask), other) = (places!(self, access), instruction.operands.get(2).map(|&it| self.read(it)));
        for run in &self.runs {
            self.memory.read_run(access.ty, run, &mut out.bits);
        }
        for at in (0..pointers.len()).filter(|at| mask[at & (mask.len() - 1)] == 0) {
            out.bits[at] = other.map_or(0, |other| other.at(at));
            out.set_origin(at, other.map_or(self.program.at as u32 + 1, |other| other.origin(at)));
        }
        if let Some(mask) = access.mask.map(|mask| self.read(mask)).filter(|mask| !mask.origins.is_empty()) {
            (0..pointers.len()).for_each(|at| out.set_origin(at, mask.origin(at)));
        }
        if self.kernel.is_debugged && mask.contains(&0) {
            out.masked.extend(mask.iter().cycle().take(pointers.len()).map(|&bit| bit == 0));
        }
        self.close(instruction.results[0], out);
        if is_volatile {
            self.program.polls += 1;
            self.signal(&access, Races::acquire)?;
        }
        self.check_races(&access, if is_volatile { Touch::Poll } else { Touch::Read }, None)
    }

    pub(super) fn store(&mut self, instruction: &Instruction, route: Route) -> Step {
        let (values, mask) = match instruction.operands[..] {
            [_, mask, values] => (values, Some(mask)),
            _ => (instruction.operands[1], None),
        };
        let access = self.begin(instruction, AccessKind::Store, route, mask)?;
        self.check_defined(&access, values, "stores");
        self.check_races(&access, Touch::Write, Some(values))?;
        let ((pointers, mask), values) = (places!(self, access), register!(self, values));
        for run in &self.runs {
            self.memory.write_run(access.ty, run, &values.bits);
        }
        self.changes += 1;
        let is_lost = |&(at, pointer): &(usize, u64)| self.memory.read(access.ty, pointer) != values.at(at);
        let found = (access.has_repeats && self.races.is_some()).then(|| active(pointers, mask).find(is_lost));
        if let Some((lost, pointer)) = found.flatten() {
            let winner = active(pointers, mask).filter(|it| it.1 == pointer).last().map_or(lost, |it| it.0);
            self.collision(&access, [lost, winner], pointer);
        }
        Ok(())
    }

    pub(super) fn atomic(&mut self, instruction: &Instruction, kind: Atomic, ordering: Ordering, route: Route) -> Step {
        let operands = &instruction.operands;
        let access = self.begin(instruction, AccessKind::Atomic, route, Some(operands[1]))?;
        self.check_defined(&access, operands[2], "gives an atomic operation");
        self.program.polls += 1;
        if ordering.acquires && !ordering.is_local {
            self.signal(&access, Races::acquire)?;
        }
        self.check_races(&access, if ordering.is_local { Touch::Write } else { Touch::Atomic }, None)?;
        let mut out = self.open(instruction.results[0]);
        let ((pointers, mask), mut has_written) = (places!(self, access), false);
        let (values, expected): (&Register, _) =
            (register!(self, operands[2]), register!(self, operands[operands.len() - 1]));
        for (at, &pointer) in pointers.iter().enumerate() {
            out.bits[at] = 0;
            if mask[at & (mask.len() - 1)] == 0 {
                out.set_origin(at, self.program.at as u32 + 1);
                continue;
            }
            let old = self.memory.read(access.ty, pointer);
            let new = kind.apply(access.ty, old, values.at(at), expected.at(at));
            self.memory.write(access.ty, pointer, new);
            self.changes += u64::from(new != old);
            has_written |= kind != Atomic::CompareExchange || old == expected.at(at);
            out.bits[at] = old;
        }
        self.close(instruction.results[0], out);
        if ordering.releases && !ordering.is_local && has_written {
            self.signal(&access, Races::release)
        } else {
            Ok(())
        }
    }

    /// Acquires or releases at the addresses of the present access.
    fn signal(&mut self, access: &Access, action: fn(&mut Races, &mut Standing, &[u64], u64) -> u64) -> Step {
        let Some(races) = self.races.as_mut().filter(|_| self.kernel.signals != 0) else { return Ok(()) };
        let addresses: Vec<_> = self.runs.iter().flat_map(|run| run.each(access.ty.size())).map(|it| it.1).collect();
        let work = action(races, &mut self.program.standing, &addresses, self.most_steps);
        self.spend(work)
    }

    /// A store has `values`, since to write what was written there already is no race.
    fn check_races(&mut self, access: &Access, touch: Touch, values: Option<Value>) -> Step {
        let Some(races) = self.races.as_mut().filter(|races| races.watches(&self.runs)) else { return Ok(()) };
        let values = values.map(|values| register!(self, values));
        let (mut visit, mut found) =
            (races.visit(&self.program.standing, self.program.at, touch, access.ty.size()), None);
        for run in &self.runs {
            if run.length > 1 && visit.touch_together(run) {
                continue;
            }
            for (at, pointer) in run.each(access.ty.size()) {
                let is_same = || values.is_some_and(|values| self.memory.read(access.ty, pointer) == values.at(at));
                if let Some(rival) = visit.touch(pointer, &is_same) {
                    found = found.or(Some((at, pointer, rival)));
                }
            }
        }
        if races.is_full() {
            return Err(self.too_much_to_remember());
        }
        if let Some((element, pointer, rival)) = found {
            self.race(access, element, pointer, rival);
        }
        Ok(())
    }
}
