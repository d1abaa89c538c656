//! The checks between an array's records and asynchronous operations.

use super::{Kinds, Shadow, Visit};
use crate::device::Touch;
use crate::machine::observers::races::operations::{UNFINISHED, operation_stamp};
use crate::machine::observers::races::order::{Moment, Stamp, instruction_of, thread_of};
use crate::machine::roles::Role;
use crate::machine::sync::{Stretch, Transfer};

/// What is wrong with an access.
#[derive(Clone, Copy)]
pub enum Clash {
    /// It does not follow this earlier one.
    Unordered(Touch, Stamp),
    /// It follows this ordinary write, but no proxy fence lies between.
    Unfenced(Stamp),
    Unwritten,
}

impl Clash {
    /// The same for all the clashes with one instruction.
    fn source(self) -> Option<usize> {
        match self {
            Self::Unordered(_, stamp) | Self::Unfenced(stamp) => Some(instruction_of(stamp)),
            Self::Unwritten => None,
        }
    }
}

/// Compares one operation with earlier accesses. Neighbouring cells mostly hold the same few stamps.
struct Judge<'a> {
    now: &'a Moment<'a>,
    kinds: Kinds<'a>,
    lane: usize,
    /// Some stamps that the lane is known to follow.
    followed: [Stamp; 8],
    /// The last write that was found to be behind a proxy fence.
    fenced: Stamp,
    /// One clash for each earlier instruction, with the lane and the offset in the array.
    clashes: Vec<(usize, usize, Clash)>,
}

impl Judge<'_> {
    #[inline]
    fn follows(&mut self, earlier: Stamp) -> bool {
        if earlier < self.now.horizon || self.followed.contains(&earlier) {
            return true;
        }
        let follows = self.now.follows(earlier, self.lane);
        if follows {
            self.followed.rotate_right(1);
            self.followed[0] = earlier;
        }
        follows
    }

    #[inline]
    fn require_order(&mut self, offset: usize, touch: Touch, earlier: Stamp) -> bool {
        let follows = self.follows(earlier);
        if !follows {
            self.add(offset, Clash::Unordered(touch, earlier));
        }
        follows
    }

    /// Only what the cluster's own threads wrote needs a fence: in global memory, what the block's own did.
    #[inline]
    fn require_fence(&mut self, offset: usize, written: Stamp) {
        let is_foreign = written == 0 || (self.now.is_shared && written <= self.now.since);
        if is_foreign || written >= UNFINISHED || std::mem::replace(&mut self.fenced, written) == written {
            return;
        }
        if self.kinds.kernel.code[instruction_of(written)].op.is_asynchronous() {
            return;
        }
        let (block, writer) = (&self.now.order.block, self.now.order.site(written));
        let is_fenced = block.signals.knows_proxied(thread_of(self.now.stamp(self.lane)), writer, written);
        if !is_fenced && (self.now.is_shared || writer.block == block.number) {
            self.add(offset, Clash::Unfenced(written));
        }
    }

    #[cold]
    fn add(&mut self, offset: usize, clash: Clash) {
        if !self.clashes.iter().any(|known| known.2.source() == clash.source()) {
            self.clashes.push((self.lane, offset, clash));
        }
    }
}

impl Shadow {
    /// Checks a thread's access against the reads and reductions of operations.
    #[inline]
    pub fn check_unfinished(&mut self, visit: Visit, is_plain: bool, race: &mut impl FnMut(Touch, Stamp)) {
        let Visit { access, now, lane, cell } = visit;
        for (touch, list) in [(Touch::Read, &mut self.unfinished_reads), (Touch::Atomic, &mut self.unfinished_updates)]
        {
            if touch != access.touch && !list.is_unused() {
                list.iter(cell).filter(|&stamp| !now.follows(stamp, lane)).for_each(|stamp| race(touch, stamp));
                list.drop_while(cell, |_| is_plain && access.touch == Touch::Write);
            }
        }
    }

    /// Checks and records what an operation touches. Gives each clash with its lane and its offset in the array.
    pub fn check_transfer(
        &mut self,
        transfer: &Transfer,
        now: &Moment,
        kinds: Kinds,
        room: &mut usize,
    ) -> Vec<(usize, usize, Clash)> {
        let (touch, is_recorded) = (transfer.touch, now.is_shared || self.records_reads);
        if touch == Touch::Read && !is_recorded {
            self.unrecorded_read = now.stamp(0);
            if self.writes.is_empty() && self.is_simple() {
                return Vec::new();
            }
        }
        let edges = transfer.stretches.iter().fold(4, |edges, stretch| edges | stretch.start | stretch.length);
        if edges.trailing_zeros() < self.shift {
            self.split(1 << edges.trailing_zeros(), room);
        }
        if touch == Touch::Write {
            self.prepare_writes(now);
        }
        let mut judge = Judge { now, kinds, lane: 0, followed: [0; 8], fenced: 0, clashes: Vec::new() };
        let mut data = transfer.data;
        for &Stretch { lane, start, length } in transfer.stretches {
            if judge.lane != usize::from(lane) {
                (judge.lane, judge.followed, judge.fenced) = (lane.into(), [0; 8], 0);
            }
            let stamp = operation_stamp(transfer.operation, touch, judge.lane);
            let mut is_written = !now.is_shared || touch == Touch::Write || length == 0;
            for cell in start >> self.shift..(start + length) >> self.shift {
                is_written |= self.is_written(cell, now);
                let stored = data.get((cell << self.shift) - start..).and_then(|rest| rest.get(..1 << self.shift));
                let is_needless = self.judge_cell(&mut judge, transfer, cell, stored);
                match touch {
                    Touch::Write if is_needless => {}
                    Touch::Write => self.replace_records(cell, stamp, now),
                    Touch::Read if !is_recorded => {}
                    _ => {
                        let list = if touch == Touch::Read {
                            &mut self.unfinished_reads
                        } else {
                            &mut self.unfinished_updates
                        };
                        list.drop_while(cell, |earlier| earlier == stamp || judge.follows(earlier));
                        list.push(cell, self.cells, stamp, room);
                    }
                }
            }
            if !is_written {
                judge.add(start, Clash::Unwritten);
            }
            data = data.get(length..).unwrap_or_default();
        }
        judge.clashes
    }

    /// Compares an operation's access with a cell's records. Says whether it only stores, at the same time as another
    /// write, what that one does, which is no race.
    #[inline]
    fn judge_cell(&self, judge: &mut Judge, transfer: &Transfer, cell: usize, stored: Option<&[u8]>) -> bool {
        let (touch, offset, now) = (transfer.touch, cell << self.shift, judge.now);
        let (written, uses_proxy) =
            (self.writes.get(cell).copied().unwrap_or(0), transfer.operation.work.uses_async_proxy());
        let mut is_needless = false;
        if !judge.follows(written) {
            is_needless = stored.is_some_and(|stored| transfer.region.bytes[offset..].starts_with(stored));
            if !is_needless {
                judge.add(offset, Clash::Unordered(Touch::Write, written));
            }
        } else if uses_proxy && (touch != Touch::Write || self.last_read < written) {
            // A write that threads have gone on to read has landed, so it cannot overtake a copy that replaces it.
            judge.require_fence(offset, written);
        }
        let is_recent = |stamp: &Stamp| *stamp >= now.horizon;
        if touch != Touch::Read {
            let pair = self.read_pairs.get(cell).into_iter().flatten().copied();
            for stamp in pair.chain(self.reads.iter(cell).take_while(is_recent)).chain(self.unfinished_reads.iter(cell))
            {
                judge.require_order(offset, Touch::Read, stamp);
            }
        }
        if self.is_simple() {
            return is_needless;
        }
        if touch != Touch::Atomic {
            self.unfinished_updates.iter(cell).for_each(|stamp| _ = judge.require_order(offset, Touch::Atomic, stamp));
        }
        let pair = self.atomic_pairs.get(cell).into_iter().flatten().copied().filter(|&stamp| stamp != 0);
        for stamp in pair.chain(self.strong.iter(cell)) {
            let (earlier, role) = judge.kinds.of(stamp);
            if earlier.conflicts_with(touch) && role != Role::Seed {
                let follows = judge.require_order(offset, earlier, stamp);
                if follows && uses_proxy && earlier != Touch::Read && touch != Touch::Write {
                    judge.require_fence(offset, stamp);
                }
            }
        }
        is_needless
    }

    /// Makes a write a cell's only record.
    #[inline]
    fn replace_records(&mut self, cell: usize, stamp: Stamp, now: &Moment) {
        self.set_write(cell, stamp, now);
        for list in [&mut self.reads, &mut self.strong, &mut self.unfinished_reads, &mut self.unfinished_updates] {
            list.drop_while(cell, |_| true);
        }
        self.atomic_pairs.get_mut(cell).into_iter().for_each(|pair| *pair = [0; 2]);
    }
}
