//! The arrays that a launch has touched. It borrows their bytes from the device, and can undo what it wrote.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::job::Scene;
use crate::device::{Device, Kind, Side};
use crate::ir::{Space, array_of};
use crate::source::Span;

/// An array while a kernel runs.
#[derive(Clone)]
pub struct Region {
    /// The number that pointers to it hold.
    pub number: usize,
    /// Global, constant, shared or local. Managed and pinned memory count as global.
    pub space: Space,
    /// The space whose counters its accesses add to.
    pub counted_as: Option<Space>,
    pub name: Rc<str>,
    pub span: Span,
    /// The pointer to its first byte.
    pub origin: u64,
    pub length: u64,
    pub is_writable: bool,
    /// Whether it is shared memory in a cluster of several blocks. The array that the running block uses is then followed
    /// in the list by one for each rank, which holds that block's bytes while another runs.
    pub is_distributed: bool,
    /// That rank.
    pub rank: Option<u32>,
    /// Those of a shared array are the running block's. A local array has none here, since the warps hold them.
    pub bytes: Vec<u8>,
    /// For each byte of a shared array, where its undefined value came from, or 0. Empty until there is one.
    pub unset: Vec<u32>,
    before: Before,
}

/// What an array held when the launch began.
#[derive(Clone)]
enum Before {
    /// What it holds now.
    Unchanged,
    Zeros,
    Saved(Vec<u8>),
    /// It is of no use, as the launch will not be undone.
    Unsaved,
}

/// The shared memory of a cluster that is paused.
#[derive(Default)]
pub struct SharedMemory {
    rank: u32,
    arrays: Vec<(usize, Vec<u8>, Vec<u32>)>,
    has_unset_bytes: bool,
}

pub struct Memory<'a> {
    scene: Scene<'a>,
    pub device: &'a mut Device,
    pub regions: Vec<Region>,
    /// The place in that list of each array's number.
    places: BTreeMap<usize, usize>,
    /// For each instruction, the places of the arrays that it last read and wrote.
    recent: Vec<[u32; 2]>,
    may_undo: bool,
    /// The running block's rank in its cluster.
    pub rank: u32,
    /// Grows whenever global or shared memory may have changed.
    pub changes: u64,
    /// Whether the running block has put an undefined value in shared memory.
    pub has_unset_bytes: bool,
}

impl<'a> Memory<'a> {
    pub fn new(scene: Scene<'a>, device: &'a mut Device, may_undo: bool) -> Self {
        let (regions, places, recent) = (Vec::new(), BTreeMap::new(), vec![[0; 2]; scene.kernel.code.len()]);
        Self { scene, device, regions, places, recent, may_undo, rank: 0, changes: 0, has_unset_bytes: false }
    }

    /// Like [`find`](Self::find), and quick when an instruction uses the same array as last time.
    #[inline]
    pub fn find_for(&mut self, at: usize, is_read: bool, pointer: u64) -> Option<usize> {
        let place = self.recent[at][usize::from(is_read)] as usize;
        if self.regions.get(place).is_some_and(|region| region.number == array_of(pointer)) {
            return Some(place);
        }
        let place = self.find(pointer)?;
        self.recent[at][usize::from(is_read)] = place as u32;
        Some(place)
    }

    /// The place of the array that a pointer came from, if the kernel can reach it.
    #[inline(never)]
    pub fn find(&mut self, pointer: u64) -> Option<usize> {
        let number = array_of(pointer);
        if let Some(&place) = self.places.get(&number) {
            return Some(place);
        }
        let Scene { program, kernel, .. } = self.scene;
        let allocation = self.device.allocation_mut(pointer).filter(|allocation| allocation.freed_at.is_none())?;
        let space = match allocation.kind {
            Kind::Private => kernel.arrays.binary_search(&number).ok().map(|_| program.arrays[number].space)?,
            Kind::Constant => Space::Constant,
            kind => kind.is_reached_by(Side::Gpu).then_some(Space::Global)?,
        };
        let is_dynamic = kernel.dynamic_shared == Some(number);
        let length = if is_dynamic { self.scene.dynamic_shared_bytes() } else { allocation.length };
        self.regions.push(Region {
            number,
            space,
            counted_as: match space {
                Space::Constant => (!program.uses_constant_cache).then_some(Space::Global),
                Space::Local => None,
                _ => Some(space),
            },
            name: allocation.name.clone(),
            span: allocation.span,
            origin: allocation.origin,
            length,
            is_distributed: space == Space::Shared && self.scene.cluster_blocks() > 1,
            rank: None,
            is_writable: space != Space::Constant && !allocation.is_read_only,
            bytes: if space == Space::Shared { vec![0; length as usize] } else { allocation.take_bytes() },
            unset: Vec::new(),
            before: if space == Space::Global { Before::Unchanged } else { Before::Unsaved },
        });
        let place = self.regions.len() - 1;
        self.places.insert(number, place);
        if self.regions[place].is_distributed {
            for rank in 0..self.scene.cluster_blocks() {
                self.regions.push(Region { rank: Some(rank), ..self.regions[place].clone() });
            }
        }
        Some(place)
    }

    /// The place of a shared array in the block of a rank, given its place in the running block.
    pub fn place_in_block(&self, place: usize, rank: u32) -> usize {
        if rank == self.rank { place } else { place + 1 + rank as usize }
    }

    /// Lets the block of a rank run, in the same cluster.
    pub fn switch_to(&mut self, rank: u32) {
        let ranks = [std::mem::replace(&mut self.rank, rank), rank];
        for place in 0..self.regions.len() {
            if let [own, others @ ..] = &mut self.regions[place..]
                && own.is_distributed
                && own.rank.is_none()
            {
                for rank in ranks {
                    std::mem::swap(&mut own.bytes, &mut others[rank as usize].bytes);
                    std::mem::swap(&mut own.unset, &mut others[rank as usize].unset);
                }
            }
        }
    }

    /// An array's bytes, for writing. The first time, what they hold is saved.
    #[inline]
    pub fn bytes_mut(&mut self, place: usize) -> &mut [u8] {
        let region = &mut self.regions[place];
        if matches!(region.before, Before::Unchanged) {
            region.before = match self.device.allocation(region.origin) {
                _ if !self.may_undo => Before::Unsaved,
                Some(allocation) if allocation.is_blank() => Before::Zeros,
                _ => Before::Saved(region.bytes.clone()),
            };
        }
        &mut region.bytes
    }

    /// Gives the device its bytes back, as they are now.
    pub fn keep(self) {
        self.give_back(false);
    }

    /// Gives the device its bytes back, as they were before the launch.
    pub fn undo(self) {
        self.give_back(true);
    }

    fn give_back(self, is_undone: bool) {
        for Region { space, origin, mut bytes, before, .. } in self.regions {
            let Some(allocation) = self.device.allocation_mut(origin) else { continue };
            let is_blank = allocation.is_blank() && (is_undone || matches!(before, Before::Unchanged));
            match before {
                Before::Zeros if is_undone => bytes = vec![0; bytes.len()],
                Before::Saved(saved) if is_undone => bytes = saved,
                _ => {}
            }
            if space != Space::Shared {
                allocation.restore_bytes(bytes, is_blank);
            }
        }
    }

    /// Takes the running cluster's shared memory away, and leaves fresh memory for the next.
    pub fn take_shared(&mut self) -> SharedMemory {
        let shared = self.regions.iter_mut().enumerate().filter(|(_, region)| region.space == Space::Shared);
        let arrays = shared.map(|(place, Region { bytes, unset, length, .. })| {
            (place, std::mem::replace(bytes, vec![0; *length as usize]), std::mem::take(unset))
        });
        SharedMemory {
            rank: self.rank,
            arrays: arrays.collect(),
            has_unset_bytes: std::mem::take(&mut self.has_unset_bytes),
        }
    }

    /// Gives a cluster that starts or goes on its shared memory. A new one finds the bytes that the last left.
    pub fn put_shared(&mut self, shared: SharedMemory) {
        if std::mem::replace(&mut self.has_unset_bytes, shared.has_unset_bytes) {
            self.regions.iter_mut().for_each(|region| region.unset.clear());
        }
        self.rank = shared.rank;
        for (place, bytes, unset) in shared.arrays {
            (self.regions[place].bytes, self.regions[place].unset) = (bytes, unset);
        }
    }
}
