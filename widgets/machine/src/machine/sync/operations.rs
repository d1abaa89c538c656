//! Asynchronous operations: how one starts, touches memory and is waited for.

use warpbook_model::hardware::memory::LANES;

use super::{Deed, Transfer};
use crate::device::Touch;
use crate::ir::{FaultKind, Queue, Space};
use crate::machine::access::Request;
use crate::machine::faults::Place;
use crate::machine::observers::Event;
use crate::machine::warp::{Group, Wait, Warp};
use crate::machine::{Machine, Step, first_lane, lanes, lanes_where};

/// The entries that a queue may hold before those that an mbarrier already waits for are dropped.
const LONG_QUEUE: usize = 256;

/// The sorts of asynchronous operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// `cp.async`.
    Copy,
    /// A bulk or tensor copy that completes through a commit group.
    BulkInGroup,
    /// One that completes through an mbarrier.
    BulkOnBarrier,
    /// `st.async` or `red.async`, which complete through an mbarrier.
    Store,
    /// One warp's share of a `wgmma`.
    Matrix,
}

impl Work {
    pub fn queue(self) -> Option<Queue> {
        match self {
            Self::Copy => Some(Queue::Copies),
            Self::BulkInGroup => Some(Queue::Bulk),
            Self::Matrix => Some(Queue::Matrix),
            Self::BulkOnBarrier | Self::Store => None,
        }
    }

    /// Whether it sees ordinary writes only after a proxy fence.
    pub fn uses_async_proxy(self) -> bool {
        !matches!(self, Self::Copy | Self::Store)
    }
}

/// An operation that some lanes have started.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    /// Operations are counted from 0 throughout the launch.
    pub number: u64,
    pub at: usize,
    pub warp: u32,
    pub mask: u32,
    pub work: Work,
    /// The commit group that its first lane puts it in, if it is of a sort that has them.
    pub group: u32,
}

/// Some bytes of an array that an operation touches for a lane.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub lane: u8,
    pub start: usize,
    pub length: usize,
}

/// One queue of a warp's lanes.
#[derive(Default)]
pub struct Groups {
    /// The groups that each lane has committed.
    pub committed: [u32; LANES],
    unfinished: Vec<Entry>,
}

/// The lanes that have an operation in a group of the same number.
#[derive(Clone, Copy)]
struct Entry {
    operation: u64,
    group: u32,
    mask: u32,
    /// Those in which no mbarrier waits for it, and those that have not waited for its reads.
    unbound: u32,
    reading: u32,
}

impl Machine<'_> {
    pub(in crate::machine) fn start_operation(
        &mut self,
        warp: &mut Warp,
        at: usize,
        mask: u32,
        work: Work,
    ) -> Step<Operation> {
        let mut operation = Operation { number: self.operations, at, warp: warp.index, mask, work, group: 0 };
        self.operations += 1;
        if let Some(queue) = work.queue() {
            let (Groups { committed, unfinished }, mut left) = (&mut warp.sync.queues[queue as usize], mask);
            operation.group = committed[first_lane(mask)];
            while left != 0 {
                let group = committed[first_lane(left)];
                let mask = lanes_where(left, |lane| committed[lane] == group);
                unfinished.push(Entry { operation: operation.number, group, mask, unbound: mask, reading: mask });
                left &= !mask;
            }
        }
        self.tell(warp.index, Group { at, mask }, Deed::Started(operation))?;
        Ok(operation)
    }

    /// Whether a warp has yet to wait for a `wgmma` that it started.
    pub(in crate::machine) fn is_unfinished(&self, warp: &Warp, operation: u64) -> bool {
        // They finish in the order in which they started.
        warp.sync.queues[Queue::Matrix as usize].unfinished.first().is_some_and(|oldest| oldest.operation <= operation)
    }

    /// The place of the array that holds some bytes, which may be another block's, and their offset in it.
    pub(in crate::machine) fn locate_range(
        &mut self,
        warp: &Warp,
        at: usize,
        lane: usize,
        pointer: u64,
        length: u64,
        touch: Touch,
    ) -> Step<(usize, usize)> {
        let site = self.site(warp, at, 1 << lane);
        let (place, pointer) = match self.find_in_cluster(site, pointer)? {
            Some((place, plain)) => (Some(place), plain),
            None => (self.memory.find(pointer), pointer),
        };
        let width = u32::try_from(length).unwrap_or(u32::MAX);
        let offset = place.map_or(0, |place| pointer.wrapping_sub(self.memory.regions[place].origin));
        let fits =
            |&place: &usize| offset.checked_add(length).is_some_and(|end| end <= self.memory.regions[place].length);
        let Some(place) = place.filter(fits) else {
            return Err(self.bad_pointer(site, Request { at, pointers: 0, width, touch }, pointer));
        };
        let region = &self.memory.regions[place];
        let rest = match region.space {
            Space::Local => ", which is in neither global nor shared memory",
            _ if touch != Touch::Read && !region.is_writable => ", which is constant",
            _ => return Ok((place, offset as usize)),
        };
        let place = Place { region, pointer, width };
        Err(self.scene.access_finding(FaultKind::OutOfBounds, site, touch, place, rest).into())
    }

    /// Tells the observers of bytes that the caller reads or updates itself.
    pub(in crate::machine) fn note_ranges(
        &mut self,
        operation: Operation,
        place: usize,
        touch: Touch,
        stretches: &[Stretch],
    ) -> Step {
        self.memory.changes += u64::from(touch != Touch::Read);
        self.transfer(operation, place, touch, stretches, &[])
    }

    /// Appends some bytes of an array to `data`.
    pub(in crate::machine) fn read_ranges(
        &mut self,
        operation: Operation,
        place: usize,
        stretches: &[Stretch],
        data: &mut Vec<u8>,
    ) -> Step {
        self.transfer(operation, place, Touch::Read, stretches, &[])?;
        let bytes = &self.memory.regions[place].bytes;
        stretches.iter().for_each(|stretch| data.extend_from_slice(&bytes[stretch.start..][..stretch.length]));
        Ok(())
    }

    /// Writes `data` to an array, stretch after stretch.
    pub(in crate::machine) fn write_ranges(
        &mut self,
        operation: Operation,
        place: usize,
        stretches: &[Stretch],
        mut data: &[u8],
    ) -> Step {
        self.transfer(operation, place, Touch::Write, stretches, data)?;
        self.memory.changes += 1;
        for &Stretch { start, length, .. } in stretches {
            self.memory.bytes_mut(place)[start..][..length].copy_from_slice(&data[..length]);
            data = &data[length..];
            if let Some(unset) = self.memory.regions[place].unset.get_mut(start..start + length) {
                unset.fill(0);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn transfer(
        &mut self,
        operation: Operation,
        place: usize,
        touch: Touch,
        stretches: &[Stretch],
        data: &[u8],
    ) -> Step {
        if stretches.is_empty() {
            return Ok(());
        }
        let transfer = Transfer { operation, region: &self.memory.regions[place], place, touch, stretches, data };
        self.observers.observe(Event::Transferred(&transfer), &mut self.findings)
    }

    pub(super) fn commit_group(&mut self, warp: &mut Warp, at: usize, queue: Queue) -> Step {
        let committed = &mut warp.sync.queues[queue as usize].committed;
        let group = committed[first_lane(warp.mask)];
        lanes(warp.mask).for_each(|lane| committed[lane] += 1);
        self.tell(warp.index, Group { at, mask: warp.mask }, Deed::Committed { queue, group })
    }

    /// A `wgmma` is the work of four warps, so a wait for one lasts until all four have committed it.
    pub(super) fn await_groups(
        &mut self,
        warp: &mut Warp,
        at: usize,
        queue: Queue,
        pending: u32,
        reads_only: bool,
    ) -> Step<bool> {
        let (running, own) = (Group { at, mask: warp.mask }, &warp.sync.queues[queue as usize]);
        let groups = own.committed[first_lane(warp.mask)].saturating_sub(pending);
        if queue != Queue::Matrix {
            self.finish_groups(warp, running, queue, pending, reads_only)?;
        } else if own.unfinished.first().is_some_and(|oldest| oldest.group < groups) {
            return self.sleep(warp, running, Wait::Warpgroup { groups });
        }
        Ok(true)
    }

    pub(super) fn finish_groups(
        &mut self,
        warp: &mut Warp,
        Group { at, mask }: Group,
        queue: Queue,
        pending: u32,
        reads_only: bool,
    ) -> Step {
        let Groups { committed, unfinished } = &mut warp.sync.queues[queue as usize];
        // A long queue takes time to go through.
        self.steps += unfinished.len() as u64 / 8;
        for entry in unfinished.iter_mut() {
            let open = if reads_only { entry.reading } else { entry.mask };
            let done = lanes_where(open & mask, |lane| entry.group + pending < committed[lane]);
            if done != 0 {
                entry.reading &= !done;
                entry.mask &= if reads_only { u32::MAX } else { !done };
                let deed = Deed::Finished { operation: entry.operation, reads_only };
                self.tell(warp.index, Group { at, mask: done }, deed)?;
            }
        }
        unfinished.retain(|entry| entry.mask != 0);
        let groups = committed[first_lane(mask)].saturating_sub(pending);
        self.tell(warp.index, Group { at, mask }, Deed::GroupsAwaited { queue, groups })
    }

    /// Takes the `cp.async` copies of some lanes that no mbarrier waits for yet, each with its lanes.
    pub(super) fn take_unbound_copies(&mut self, warp: &mut Warp, mask: u32) -> Vec<(u64, u32)> {
        let (unfinished, mut copies) = (&mut warp.sync.queues[Queue::Copies as usize].unfinished, Vec::new());
        self.steps += unfinished.len() as u64 / 8;
        for entry in unfinished.iter_mut().filter(|entry| entry.unbound & entry.mask & mask != 0) {
            copies.push((entry.operation, entry.unbound & entry.mask & mask));
            entry.unbound &= !mask;
        }
        if unfinished.len() > LONG_QUEUE {
            let mut place = 0;
            unfinished.retain(|entry| {
                place += 1;
                place > LONG_QUEUE / 2 || entry.unbound & entry.mask != 0
            });
        }
        copies
    }
}
