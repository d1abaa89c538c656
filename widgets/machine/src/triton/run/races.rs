//! Finds two programs that touch one address, one of them writing, with nothing to order them.
//!
//! Only atomics order programs. Each release has a number, and ends a stretch of its program's work. A program knows a
//! set of releases: its own, and those that it has acquired. What another program did is ordered before it if it knows
//! the release that ended that stretch.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::memory::split;
use super::plane::Plane;
use super::runs::Run;
use crate::limits;
use crate::triton::kernel::{Kernel, Op, tensor_bit};

const UNRELEASED: u32 = u32::MAX;
/// The steps that it costs to remember a release at one address.
const SIGNAL_STEPS: u64 = 8;

/// Numbers of releases, as ranges in order with gaps between them. Programs run in turn, so there are few.
type Releases = Rc<Vec<(u32, u32)>>;

fn union(a: &Releases, b: &Releases, work: &mut u64) -> Releases {
    let (mut joined, mut rests) = (Vec::<(u32, u32)>::new(), [&a[..], &b[..]]);
    *work += (a.len() + b.len()) as u64;
    while let Some(rest) = rests.iter_mut().filter(|rest| !rest.is_empty()).min_by_key(|rest| rest[0].0) {
        let (start, end) = rest[0];
        *rest = &rest[1..];
        match joined.last_mut().filter(|last| start <= last.1) {
            Some(last) => last.1 = last.1.max(end),
            None => joined.push((start, end)),
        }
    }
    [a, b].into_iter().find(|known| ***known == joined).cloned().unwrap_or_else(|| Rc::new(joined))
}

/// What the check keeps for one program.
#[derive(Default)]
pub struct Standing {
    program: u32,
    stretch: u32,
    known: Releases,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    Atomic,
    /// A volatile load, which may meet atomics.
    Poll,
}

/// An instruction in a stretch of a program.
#[derive(Clone, Copy)]
struct Mark {
    program: u32,
    stretch: u32,
    site: u32,
}

/// The other access of a race.
#[derive(Clone, Copy)]
pub struct Rival {
    pub program: [u32; 3],
    pub site: usize,
}

/// The planes of a tensor: the last write; two each of reads, atomics and polls, of which one is another program's
/// than that which writes next; and another program's write that the last one repeated.
const WRITES: usize = 0;
const READS: usize = 1;
const ATOMICS: usize = 3;
const POLLS: usize = 5;
const REPEATED: usize = 7;
const PLANES: usize = 8;

struct Shadow {
    /// The bytes of a cell, as a power of two.
    shift: u32,
    planes: [Plane; PLANES],
}

pub struct Races {
    /// One for each tensor that may be written.
    shadows: Vec<Option<Shadow>>,
    ids: Vec<[u32; 3]>,
    /// The release that ended each stretch.
    stretches: Vec<u32>,
    releases: u32,
    marks: Vec<Mark>,
    /// The newest mark of each instruction.
    newest: Vec<u32>,
    signals: u64,
    /// What an acquire at each address learns.
    published: BTreeMap<u64, Releases>,
    bytes: usize,
}

impl Races {
    pub fn new(kernel: &Kernel) -> Self {
        let accesses = kernel.code.iter().filter(|it| matches!(it.op, Op::Load { .. } | Op::Store(_) | Op::Atomic(..)));
        let types = accesses.map(|it| kernel.tiles[it.operands[0]].ty.element());
        // After a cast, a pointer may reach part of an element.
        let narrowest = types.filter(|_| kernel.casts_pointers).map(|ty| ty.size()).min().unwrap_or(8);
        let shadow =
            |tensor| Shadow { shift: kernel.element(tensor).size().min(narrowest).ilog2(), planes: Default::default() };
        Self {
            shadows: (0..kernel.tensors.len()).map(|tensor| kernel.writes(tensor).then(|| shadow(tensor))).collect(),
            ids: Vec::new(),
            stretches: Vec::new(),
            releases: 0,
            marks: vec![Mark { program: 0, stretch: u32::MAX, site: 0 }],
            newest: vec![0; kernel.code.len()],
            signals: kernel.signals,
            published: BTreeMap::new(),
            bytes: 0,
        }
    }

    pub fn admit(&mut self, id: [u32; 3]) -> Standing {
        self.ids.push(id);
        Standing { program: self.ids.len() as u32 - 1, stretch: self.new_stretch(), known: Releases::default() }
    }

    fn new_stretch(&mut self) -> u32 {
        self.stretches.push(UNRELEASED);
        self.stretches.len() as u32 - 1
    }

    pub fn is_full(&self) -> bool {
        self.bytes > limits::TILE_RACE_BYTES
    }

    /// Whether any run is in a tensor that may be written.
    pub fn watches(&self, runs: &[Run]) -> bool {
        runs.iter().any(|run| self.shadows[split(run.pointer).0].is_some())
    }

    /// Gives the steps that it took, and gives up beyond the `most`.
    pub fn acquire(&mut self, standing: &mut Standing, addresses: &[u64], most: u64) -> u64 {
        let (mut work, mut last) = (0, None);
        for published in addresses.iter().filter_map(|address| self.published.get(address)) {
            if work <= most && last.replace(Rc::as_ptr(published)) != Some(Rc::as_ptr(published)) {
                standing.known = union(&standing.known, published, &mut work);
            }
        }
        work
    }

    /// Gives the steps that it took, and gives up beyond the `most`.
    pub fn release(&mut self, standing: &mut Standing, addresses: &[u64], most: u64) -> u64 {
        let (signals, mut work) = (self.signals, 0);
        let mut heard = addresses.iter().filter(|&&address| signals & tensor_bit(split(address).0) != 0).peekable();
        if heard.peek().is_none() {
            return 0;
        }
        standing.known = union(&standing.known, &Rc::new(vec![(self.releases, self.releases + 1)]), &mut work);
        self.stretches[standing.stretch as usize] = self.releases;
        (self.releases, standing.stretch) = (self.releases + 1, self.new_stretch());
        // Neighbouring addresses mostly have one history, and go on sharing it.
        let mut last = (standing.known.clone(), standing.known.clone());
        for &address in heard {
            let published = self.published.entry(address).or_insert_with(|| standing.known.clone());
            if work <= most && !Rc::ptr_eq(published, &last.0) {
                last = (published.clone(), union(published, &standing.known, &mut work));
            }
            *published = last.1.clone();
            work += SIGNAL_STEPS;
        }
        work
    }

    /// Begins to check the elements of an access, each of so many bytes.
    pub fn visit<'a>(&'a mut self, standing: &'a Standing, site: usize, touch: Touch, size: u32) -> Visit<'a> {
        if self.marks[self.newest[site] as usize].stretch != standing.stretch {
            self.newest[site] = self.marks.len() as u32;
            self.marks.push(Mark { program: standing.program, stretch: standing.stretch, site: site as u32 });
            self.bytes += size_of::<Mark>();
        }
        Visit { mark: self.newest[site], races: self, standing, touch, size }
    }
}

pub struct Visit<'a> {
    races: &'a mut Races,
    standing: &'a Standing,
    touch: Touch,
    size: u32,
    mark: u32,
}

impl Touch {
    fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Atomic)
    }

    /// The first plane of its own sort, and the planes beside that of writes with which it can race.
    fn planes(self) -> (usize, Range<usize>) {
        match self {
            Self::Read => (READS, ATOMICS..POLLS),
            Self::Atomic => (ATOMICS, READS..ATOMICS),
            Self::Poll => (POLLS, 0..0),
            Self::Write => (WRITES, READS..REPEATED),
        }
    }
}

impl Standing {
    /// Whether a mark is another program's, and not known to have come before.
    #[inline]
    fn is_unordered(&self, mark: u32, marks: &[Mark], stretches: &[u32]) -> bool {
        mark != 0 && marks[mark as usize].program != self.program && {
            let release = stretches[marks[mark as usize].stretch as usize];
            self.known.get(self.known.partition_point(|range| range.1 <= release)).is_none_or(|range| release < range.0)
        }
    }
}

impl Visit<'_> {
    /// Remembers a whole run, if its elements have one history and that holds no race. Says whether it did.
    pub fn touch_together(&mut self, run: &Run) -> bool {
        let ((tensor, offset), Races { shadows, marks, stretches, bytes, .. }) = (split(run.pointer), &mut *self.races);
        let Some(Shadow { shift, planes }) = &mut shadows[tensor] else { return true };
        let ((own, rivals), first) = (self.touch.planes(), (offset >> *shift) as usize);
        let cells = first..first + ((run.length * self.size as usize) >> *shift);
        let is_own = |mark: u32| marks[mark as usize].stretch == self.standing.stretch;
        if self.touch == Touch::Read && planes[WRITES].same(cells.clone()).is_some_and(is_own) {
            return true;
        }
        let is_unordered = |plane: usize| {
            planes[plane].same(cells.clone()).map(|mark| self.standing.is_unordered(mark, marks, stretches))
        };
        match rivals
            .chain([WRITES])
            .chain(self.touch.writes().then_some(REPEATED))
            .all(|plane| is_unordered(plane) == Some(false))
            .then(|| is_unordered(own))
            .flatten()
        {
            Some(is_taken) => planes[own + usize::from(is_taken)].fill(cells, self.mark, bytes),
            None => return false,
        }
        true
    }

    /// Remembers one element, and gives any access that it races with. `is_same` says whether it writes what is there.
    #[inline]
    pub fn touch(&mut self, pointer: u64, is_same: &dyn Fn() -> bool) -> Option<Rival> {
        let ((tensor, offset), Races { shadows, marks, stretches, ids, bytes, .. }) =
            (split(pointer), &mut *self.races);
        let Shadow { shift, planes } = shadows[tensor].as_mut()?;
        let is_unordered = |mark: u32| self.standing.is_unordered(mark, marks, stretches);
        let ((own, rivals), first, mut rival) = (self.touch.planes(), (offset >> *shift) as usize, None);
        for cell in first..first + (self.size >> *shift) as usize {
            let written = planes[WRITES].get(cell);
            // What a program has just written stands for its reads as well.
            if self.touch == Touch::Read && marks[written as usize].stretch == self.standing.stretch {
                continue;
            }
            let mut others = planes[rivals.clone()].iter().map(|plane| plane.get(cell));
            // To write the same again is harmless only beside that write: others may have seen what was there before.
            let repeated = if self.touch.writes() { planes[REPEATED].get(cell) } else { 0 };
            let write = [written, repeated].into_iter().find(|&mark| is_unordered(mark) && !is_same());
            rival = rival.or(write).or_else(|| others.find(|&mark| is_unordered(mark)));
            if self.touch == Touch::Write && is_unordered(written) {
                planes[REPEATED].fill(cell..cell + 1, written, bytes);
            }
            let plane = own + usize::from(own != WRITES && is_unordered(planes[own].get(cell)));
            planes[plane].fill(cell..cell + 1, self.mark, bytes);
        }
        let Mark { program, site, .. } = marks[rival? as usize];
        Some(Rival { program: ids[program as usize], site: site as usize })
    }
}
