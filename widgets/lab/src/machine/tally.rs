//! Counts what each source line costs. The model says what one access costs; this remembers its answers.

use warpbook_model::memory::{Direction, LANES, SECTOR_BYTES, WarpAccess};

use super::access::Request;
use super::warp::Warp;
use super::{Lanes, Machine};
use crate::ir::{Op, Program, Space, address, array_of};
use crate::limits;
use crate::report::{Access, Counters, Line, Report};

/// What is kept for one instruction.
#[derive(Clone, Default)]
struct Entry {
    issues: u64,
    lanes: u64,
    is_branch: bool,
    /// Its place in the list of lines.
    line: usize,
    /// Its last load and its last store.
    patterns: [Option<Box<Pattern>>; 2],
}

/// An access, up to a shift of all its addresses. A shift by whole sectors changes neither sectors nor wavefronts.
#[derive(Clone)]
struct Pattern {
    space: Space,
    mask: u32,
    /// Each lane's distance from the first.
    distances: Lanes,
    /// The cost and the ideal, by the first lane's place in its sector. Zero where not yet known.
    costs: [(u8, u8); SECTOR_BYTES as usize],
}

#[derive(Default)]
struct LineTally {
    line: Line,
    worst_excess: u8,
    watched: u32,
}

pub struct Tally {
    entries: Vec<Entry>,
    lines: Vec<LineTally>,
    accesses: Vec<Access>,
}

impl Tally {
    pub fn new(program: &Program) -> Self {
        let mut numbers: Vec<u32> = Vec::new();
        for instruction in &program.kernels[0].code {
            if let Err(place) = numbers.binary_search(&instruction.span.line) {
                numbers.insert(place, instruction.span.line);
            }
        }
        let entries = program.kernels[0].code.iter().map(|instruction| Entry {
            is_branch: matches!(instruction.op, Op::Branch(..)),
            line: numbers.partition_point(|&line| line < instruction.span.line),
            ..Entry::default()
        });
        let lines =
            numbers.iter().map(|&line| LineTally { line: Line { line, ..Line::default() }, ..Default::default() });
        Self { entries: entries.collect(), lines: lines.collect(), accesses: Vec::new() }
    }

    #[inline]
    pub fn issue(&mut self, at: usize, active: u64) {
        let entry = &mut self.entries[at];
        (entry.issues, entry.lanes) = (entry.issues + 1, entry.lanes + active);
    }

    /// The counters of an instruction's line.
    pub fn counters(&mut self, at: usize) -> &mut Counters {
        &mut self.lines[self.entries[at].line].line.counters
    }

    pub fn count_atomics(&mut self, at: usize, space: Space, mask: u32) {
        let counters = self.counters(at);
        let count = if space == Space::Global { &mut counters.global_atomics } else { &mut counters.shared_atomics };
        *count += u64::from(mask.count_ones());
    }

    /// A report that holds the counters and the watched accesses.
    pub fn report(mut self) -> Report {
        for entry in &self.entries {
            let counters = &mut self.lines[entry.line].line.counters;
            counters.warp_instructions += entry.issues;
            counters.lane_instructions += entry.lanes;
            counters.branches += if entry.is_branch { entry.issues } else { 0 };
        }
        let lines = self.lines.into_iter().map(|tally| tally.line).filter(|line| line.counters.warp_instructions > 0);
        let mut report = Report { lines: lines.collect(), accesses: self.accesses, ..Report::default() };
        report.lines.iter().for_each(|line| report.totals.add(&line.counters));
        report
    }

    /// The cost of an access and its ideal. `access` is called only for a pattern that is new.
    fn cost(
        &mut self,
        at: usize,
        direction: Direction,
        new: Pattern,
        first: u64,
        access: impl Fn() -> WarpAccess,
    ) -> (u8, u8) {
        let known = self.entries[at].patterns[direction as usize].get_or_insert_with(|| Box::new(new.clone()));
        let differs = (0..LANES).fold(0, |any, lane| any | known.distances[lane] ^ new.distances[lane]);
        if differs != 0 || (known.space, known.mask) != (new.space, new.mask) {
            **known = new;
        }
        let cost = &mut known.costs[(first % SECTOR_BYTES) as usize];
        if cost.0 == 0 {
            let access = access();
            *cost = match known.space {
                Space::Global => (access.sectors() as u8, access.ideal_sectors() as u8),
                _ => (access.wavefronts() as u8, access.ideal_wavefronts() as u8),
            };
        }
        *cost
    }
}

impl Machine<'_> {
    /// Counts a load or store by the lanes that point into one space.
    pub(super) fn count(&mut self, warp: &Warp, request: Request, space: Space, mask: u32, direction: Direction) {
        let (pointers, id) = (&warp.registers[request.pointers], self.warp_id(warp));
        let first = pointers[mask.trailing_zeros() as usize % LANES];
        let access = || {
            WarpAccess::new(request.width, direction, |lane| (mask >> lane & 1 == 1).then(|| address(pointers[lane])))
        };
        let distances = std::array::from_fn(|lane| pointers[lane].wrapping_sub(first) & warp.spread[lane]);
        let pattern = Pattern { space, mask, distances, costs: [(0, 0); SECTOR_BYTES as usize] };
        let (cost, ideal) = self.tally.cost(request.at, direction, pattern, first, access);

        let tally = &mut self.tally.lines[self.tally.entries[request.at].line];
        for (counter, amount) in traffic(&mut tally.line.counters, space, direction).into_iter().zip([cost, ideal, 1]) {
            *counter += u64::from(amount);
        }
        if tally.line.worst_warp.is_none() || cost > ideal + tally.worst_excess {
            (tally.line.worst_warp, tally.worst_excess) = (Some(id), cost.saturating_sub(ideal));
        }
        if self.options.watch == Some(id) && tally.watched < limits::WATCHED_ACCESSES {
            tally.watched += 1;
            let (line, array) = (tally.line.line, &self.program.arrays[array_of(first)]);
            let (array, array_start) = (array.name.clone(), array.start);
            self.tally.accesses.push(Access { line, space, array, array_start, access: access() });
        }
    }
}

/// The counters of cost, ideal cost and requests for one kind of access.
fn traffic(c: &mut Counters, space: Space, direction: Direction) -> [&mut u64; 3] {
    match (space, direction) {
        (Space::Global, Direction::Load) => {
            [&mut c.global_load_sectors, &mut c.ideal_global_load_sectors, &mut c.global_load_requests]
        }
        (Space::Global, Direction::Store) => {
            [&mut c.global_store_sectors, &mut c.ideal_global_store_sectors, &mut c.global_store_requests]
        }
        (_, Direction::Load) => {
            [&mut c.shared_load_wavefronts, &mut c.ideal_shared_load_wavefronts, &mut c.shared_load_requests]
        }
        (_, Direction::Store) => {
            [&mut c.shared_store_wavefronts, &mut c.ideal_shared_store_wavefronts, &mut c.shared_store_requests]
        }
    }
}
