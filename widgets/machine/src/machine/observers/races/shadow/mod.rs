//! The records of one array: for each cell, the accesses with which a later one might race.
//!
//! A cell is a word, or less once the kernel touches less. Each keeps its last plain write. Where barriers are all that
//! orders a kernel's accesses, two reads and two atomics are enough to stand for the rest, and that is the cheap check.
//! Otherwise any one of them may be the one that a later access does not follow, so all are kept in lists.

mod transfers;

use warpbook_model::hardware::memory::LANES;

use super::lists::Lists;
use super::operations::UNFINISHED;
use super::order::{Moment, Stamp, instruction_of};
use crate::device::Touch;
use crate::ir::{Body, Op, Scope};
use crate::limits;
use crate::machine::lanes;
use crate::machine::observers::Access;
use crate::machine::roles::Role;
pub use transfers::Clash;

/// One lane's access to one cell.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub access: &'a Access<'a>,
    pub now: &'a Moment<'a>,
    pub lane: usize,
    pub cell: usize,
}

#[derive(Default)]
pub struct Shadow {
    /// The logarithm of the bytes in a cell.
    pub shift: u32,
    cells: usize,
    pub records_reads: bool,
    /// When the array was last read with no record kept.
    pub unrecorded_read: Stamp,
    /// Each list is empty until it is first needed.
    writes: Vec<Stamp>,
    /// The newest of those.
    last_write: Stamp,
    /// The start of a block, and the number of cells of this shared array that it has written.
    written: (Stamp, usize),
    read_pairs: Vec<[Stamp; 2]>,
    atomic_pairs: Vec<[Stamp; 2]>,
    reads: Lists,
    /// Atomic and volatile accesses, and the reads that seed a compare-and-swap.
    strong: Lists,
    /// When the array was last read by a thread.
    pub last_read: Stamp,
    /// The cells whose last write still has the stamp of an asynchronous operation.
    unfinished_writes: usize,
    /// The reads and the reductions of such operations, which no barrier makes needless.
    unfinished_reads: Lists,
    unfinished_updates: Lists,
}

impl Shadow {
    pub fn new(bytes: u64, records_reads: bool) -> Self {
        Self { shift: 2, cells: bytes.div_ceil(4) as usize, records_reads, ..Self::default() }
    }

    /// The links that its lists hold.
    pub fn links(&self) -> usize {
        self.reads.size() + self.strong.size() + self.unfinished_reads.size() + self.unfinished_updates.size()
    }

    /// Makes its cells no larger than an access of this width.
    #[cold]
    pub fn split(&mut self, width: u32, room: &mut usize) {
        fn repeat<T: Copy>(records: &mut Vec<T>, parts: usize) {
            *records = records.iter().flat_map(|&record| std::iter::repeat_n(record, parts)).collect();
        }
        let parts = 1 << (self.shift - width.ilog2());
        (self.shift, self.cells, self.written.1) = (width.ilog2(), self.cells * parts, self.written.1 * parts);
        repeat(&mut self.writes, parts);
        repeat(&mut self.read_pairs, parts);
        repeat(&mut self.atomic_pairs, parts);
        self.reads.split(parts, room);
        self.strong.split(parts, room);
        self.unfinished_writes *= parts;
        self.unfinished_reads.split(parts, room);
        self.unfinished_updates.split(parts, room);
    }

    /// Makes room to record writes.
    #[inline]
    pub fn prepare_writes(&mut self, now: &Moment) {
        if self.writes.is_empty() {
            self.writes = vec![0; self.cells];
            // A fresh page that is read and then written costs the system two faults, and one if written first.
            self.writes.iter_mut().step_by(512).take(256).for_each(|stamp| *stamp = std::hint::black_box(0));
        }
        if self.written.0 != now.since {
            self.written = (now.since, 0);
        }
        self.last_write = now.stamp(0);
    }

    /// Whether its only records are of plain writes, pairs of plain reads, and the reads of asynchronous operations.
    fn is_simple(&self) -> bool {
        self.atomic_pairs.is_empty()
            && self.reads.is_unused()
            && self.strong.is_unused()
            && self.unfinished_updates.is_unused()
    }

    /// Whether a plain read that is not recorded needs no more thought: each cell was written by this block before its
    /// last barrier or, in global memory, never.
    #[inline]
    pub fn is_settled(&self, access: &Access, now: &Moment) -> bool {
        if !self.is_simple() {
            return false;
        }
        let is_all_settled = match now.is_shared {
            true => self.last_write < now.horizon && self.written == (now.since, self.cells),
            false => self.last_write < now.horizon,
        };
        (is_all_settled && self.unfinished_writes == 0) || self.are_cells_settled(access, now)
    }

    fn are_cells_settled(&self, access: &Access, now: &Moment) -> bool {
        let (since, length) = (now.own_since, now.barrier.saturating_sub(now.own_since));
        let is_settled = |cell| self.writes.get(cell).is_some_and(|stamp: &Stamp| stamp.wrapping_sub(since) < length);
        (0..access.pattern.width as usize >> self.shift)
            .all(|part| lanes(access.pattern.mask).all(|lane| is_settled((access.offset(lane) >> self.shift) + part)))
    }

    /// Records a plain write of one cell in each lane, for as long as it plainly races with nothing. Gives the lanes
    /// that are left.
    #[inline]
    pub fn claim(&mut self, access: &Access, now: &Moment) -> u32 {
        let mask = access.pattern.mask;
        if access.pattern.width != 1 << self.shift || !self.is_simple() || !self.unfinished_reads.is_unused() {
            return mask;
        }
        let row = self.writes[access.base >> self.shift..].first_chunk_mut::<LANES>();
        if let Some(row) = row.filter(|_| access.pattern.is_consecutive && self.read_pairs.is_empty()) {
            // Stamps are far below 2 to the 63rd, so the top bit of a difference says which is older.
            let all_older =
                |than: Stamp| row.iter().fold(u64::MAX, |all, stamp| all & stamp.wrapping_sub(than)) >> 63 == 1;
            if all_older(now.horizon) {
                self.written.1 += row.iter().map(|stamp| stamp.wrapping_sub(now.since) >> 63).sum::<u64>() as usize;
                *row = std::array::from_fn(|lane| now.stamp(lane));
                return 0;
            }
        }
        for lane in lanes(mask) {
            let cell = access.offset(lane) >> self.shift;
            let follows_reads = |&[one, other]: &[Stamp; 2]| now.follows(one, lane) && now.follows(other, lane);
            if !(now.follows(self.writes[cell], lane) && self.read_pairs.get(cell).is_none_or(follows_reads)) {
                return mask & u32::MAX << lane;
            }
            self.set_write(cell, now.stamp(lane), now);
        }
        0
    }

    /// Like [`claim`](Self::claim), for a plain read under the cheap check. It also leaves unwritten shared memory.
    pub fn record_reads(&mut self, access: &Access, now: &Moment) -> u32 {
        let mask = access.pattern.mask;
        if access.pattern.width != 1 << self.shift || !self.is_simple() || self.read_pairs.is_empty() {
            return mask;
        }
        let oldest = if now.is_shared { now.since } else { 0 };
        for lane in lanes(mask) {
            let cell = access.offset(lane) >> self.shift;
            let written = self.writes.get(cell).copied().unwrap_or(0);
            if written < oldest || !now.follows(written, lane) {
                return mask & u32::MAX << lane;
            }
            add_to_pair(&mut self.read_pairs[cell], now, lane);
        }
        0
    }

    #[inline]
    fn set_write(&mut self, cell: usize, stamp: Stamp, now: &Moment) {
        let old = std::mem::replace(&mut self.writes[cell], stamp);
        self.written.1 += usize::from(old < now.since);
        if old | stamp >= UNFINISHED {
            self.unfinished_writes =
                self.unfinished_writes + usize::from(stamp >= UNFINISHED) - usize::from(old >= UNFINISHED);
        }
    }

    /// Whether the running block has written a cell of a shared array.
    #[inline]
    pub fn is_written(&self, cell: usize, now: &Moment) -> bool {
        self.writes.get(cell).is_some_and(|&stamp| stamp >= now.since)
    }

    /// Notes that a strong write has given a cell of a shared array its first value. The write itself is recorded apart.
    pub fn mark_written(&mut self, cell: usize, now: &Moment) {
        if !self.is_written(cell, now) {
            self.set_write(cell, now.since, now);
        }
    }

    /// Whether a write stores what an earlier one did, which is no race.
    fn stores_the_same(&self, Visit { access, now, lane, cell }: Visit, earlier: Stamp) -> bool {
        let stored = |lane: usize, byte: usize| {
            let byte = byte - access.offset(lane);
            access.values[byte / 8][lane].to_le_bytes()[byte % 8]
        };
        let held = |byte: usize| now.own_lane(earlier).map_or(access.region.bytes[byte], |other| stored(other, byte));
        access.touch == Touch::Write
            && (cell << self.shift..(cell + 1) << self.shift).all(|byte| stored(lane, byte) == held(byte))
    }

    /// Checks an access against the cell's last plain write, and takes that one's place if it is a plain write too.
    #[inline]
    pub fn check_last_write(&mut self, visit: Visit, is_plain: bool, race: &mut impl FnMut(Touch, Stamp)) {
        let Visit { access, now, lane, cell } = visit;
        let Some(&(mut written)) = self.writes.get(cell) else { return };
        if written >= UNFINISHED
            && let Some(settled) = now.settle(written)
        {
            self.set_write(cell, settled, now);
            written = settled;
        }
        if !now.follows(written, lane) {
            if self.stores_the_same(visit, written) {
                return;
            }
            race(Touch::Write, written);
        }
        if is_plain && access.touch == Touch::Write {
            self.set_write(cell, now.stamp(lane), now);
        }
    }

    /// The cheap check of an access against reads and atomics.
    #[inline]
    pub fn check_pairs(&mut self, Visit { access, now, lane, cell }: Visit, race: &mut impl FnMut(Touch, Stamp)) {
        for (touch, pairs) in [(Touch::Read, &mut self.read_pairs), (Touch::Atomic, &mut self.atomic_pairs)] {
            if touch != access.touch {
                let stamps = pairs.get(cell).into_iter().flatten();
                stamps.filter(|&&stamp| !now.follows(stamp, lane)).for_each(|&stamp| race(touch, stamp));
            } else if touch == Touch::Atomic || self.records_reads {
                if pairs.is_empty() {
                    *pairs = vec![[0; 2]; self.cells];
                }
                add_to_pair(&mut pairs[cell], now, lane);
            }
        }
    }

    /// The full check of an access against reads, atomics and volatile accesses.
    pub fn check_lists(&mut self, visit: Visit, kinds: Kinds, room: &mut usize, race: &mut impl FnMut(Touch, Stamp)) {
        let Visit { access, now, lane, cell } = visit;
        let own @ (touch, role) = (access.touch, kinds.roles[access.at]);
        let is_plain_write = own == (Touch::Write, Role::Plain);
        // A plain write empties the lists, so it can afford to read them whole.
        let depth = if is_plain_write { usize::MAX } else { limits::COMPARED_ACCESSES };
        let is_recent = |stamp: &Stamp| *stamp >= now.horizon;
        if touch != Touch::Read {
            let reads = self.reads.iter(cell).take_while(is_recent).take(depth);
            reads.filter(|&stamp| !now.follows(stamp, lane)).for_each(|stamp| race(Touch::Read, stamp));
        }
        let depth = match role {
            Role::Plain | Role::Volatile => depth,
            // Of a run of atomics from several blocks, some two in a row are from different ones.
            Role::Atomic { .. } if !now.is_shared => 1,
            _ => 0,
        };
        // A thread that has learnt an address's value comes after all the updates that made it.
        let mut follows_updates = false;
        for stamp in self.strong.iter(cell).take_while(is_recent).take(depth) {
            let earlier = kinds.of(stamp);
            let is_other_block = || now.order.site(stamp).block != access.block;
            if !(earlier.1.is_informing() || conflict(earlier, own, is_other_block))
                || (follows_updates && earlier.0 != Touch::Read)
            {
                continue;
            }
            if now.follows(stamp, lane) {
                follows_updates |= earlier.1.is_informing();
                if follows_updates && touch == Touch::Read {
                    break;
                }
            } else if conflict(earlier, own, is_other_block)
                && !(earlier.0 == Touch::Write && self.stores_the_same(visit, stamp))
            {
                race(earlier.0, stamp);
            }
        }
        let is_covered = |stamp: Stamp| now.follows(stamp, lane);
        if is_plain_write {
            self.reads.drop_while(cell, |_| true);
            self.strong.drop_while(cell, |_| true);
        } else if role != Role::Plain {
            self.strong.drop_while(cell, |stamp| stamp < now.horizon || (kinds.of(stamp) == own && is_covered(stamp)));
            self.strong.push(cell, self.cells, now.stamp(lane), room);
        } else if self.records_reads {
            self.reads.drop_while(cell, is_covered);
            self.reads.push(cell, self.cells, now.stamp(lane), room);
        }
    }
}

/// The first place keeps an access that nothing yet follows, and the second the latest other one.
#[inline]
fn add_to_pair(pair: &mut [Stamp; 2], now: &Moment, lane: usize) {
    pair[usize::from(!now.follows(pair[0], lane))] = now.stamp(lane);
}

/// What each instruction of a kernel is.
#[derive(Clone, Copy)]
pub struct Kinds<'a> {
    pub kernel: &'a Body,
    pub roles: &'a [Role],
}

impl Kinds<'_> {
    /// The sort of the strong access that made a stamp.
    fn of(self, stamp: Stamp) -> (Touch, Role) {
        let at = instruction_of(stamp);
        let touch = match self.kernel.code[at].op {
            Op::VolatileStore(_) => Touch::Write,
            Op::Atomic(..) | Op::PairedAtomic(..) => Touch::Atomic,
            _ => Touch::Read,
        };
        (touch, self.roles[at])
    }
}

/// Whether a strong access and a later one race, if nothing orders them.
fn conflict(earlier: (Touch, Role), later: (Touch, Role), is_other_block: impl Fn() -> bool) -> bool {
    match (earlier, later) {
        ((Touch::Read, _), (Touch::Read, _)) => false,
        ((_, Role::Volatile), (_, Role::Volatile)) | (_, (_, Role::Plain)) => true,
        ((_, Role::Atomic { scope: one, .. }), (_, Role::Atomic { scope: other, .. })) => {
            (one == Scope::Block || other == Scope::Block) && is_other_block()
        }
        _ => false,
    }
}
