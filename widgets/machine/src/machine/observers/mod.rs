//! What is learnt from a run. The machine tells of all that it does as [`Event`]s, and each [`Observer`] reads them.
//!
//! | Observer | Gives | Is on |
//! | --- | --- | --- |
//! | `races` | `race` and `uninitialized` faults | Always |
//! | `counters` | The counters of each line | Always |
//! | `warpgroups` | The fault of a `wgmma` that only some of its warps start | When the program has one |
//! | `overlap` | The share of asynchronous copies that had work to hide behind | Always |
//! | `watch` | One warp's accesses | When the job names a warp |
//! | `footprints` | The bytes of the device that were touched | When the job asks |
//! | `probe` | Whatever its caller gathers | In [`launch_probed`](super::launch_probed) |
//!
//! To add one, implement [`Observer`] and give it a field in [`Observers`]. Events are matched in inlined code, so an
//! observer costs nothing for the sorts that it passes over, and one test for the rest while it is off.

mod counters;
mod footprints;
mod overlap;
mod probe;
mod races;
mod warpgroups;
mod watch;

use warpbook_model::hardware::memory::{Direction, LANES, WarpAccess};
use warpbook_model::hardware::tensor_core::Product;

use super::copies::BulkTraffic;
use super::faults::{Findings, Place, Site};
use super::job::Scene;
use super::memory::Region;
use super::pattern::Pattern;
use super::roles::Roles;
use super::sync::{SyncEvent, Transfer};
use super::warp::Warp;
use super::{Lanes, Step};
use crate::device::{Footprint, Touch};
use crate::ir::{Scope, address};
use crate::report::Report;
pub use probe::{Probe, Reach};
pub use races::RecordedReads;

/// Something that has happened in the running block. `at` is an instruction, and `warp` a warp's number in the block.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// With the number of its first block. A block that is in no cluster counts as a cluster of one. The events of
    /// its blocks come between these.
    ClusterStarted(u32),
    ClusterPaused,
    ClusterResumed(u32),
    ClusterEnded,
    BlockStarted(u32),
    BlockPaused,
    BlockResumed(u32),
    BlockEnded,
    /// Some lanes ran the instructions from `from` to just before `end`. The events of those have come already.
    Issued {
        from: usize,
        end: usize,
        mask: u32,
    },
    Diverged {
        at: usize,
    },
    /// Lanes are about to touch memory other than their own local arrays.
    Accessed(&'a Access<'a>),
    /// One end of a `cp.async`, as the load or the store that it costs. Its bytes move in a transfer.
    CopyRequested(&'a Access<'a>),
    /// One lane's bulk or tensor copy has moved its bytes.
    BulkCopied(&'a BulkTraffic<'a>),
    /// The lanes of an atomic access have had their turns, in order. In those of `failed`, a comparison failed.
    Updated {
        at: usize,
        warp: u32,
        mask: u32,
        failed: u32,
        pointers: &'a Lanes,
        is_shared: bool,
    },
    Fenced {
        at: usize,
        warp: u32,
        mask: u32,
        scope: Scope,
    },
    /// A warp has done an `mma`, or its quarter of a `wgmma`, which has the descriptors of A and B.
    Multiplied {
        at: usize,
        block: u32,
        warp: u32,
        product: &'a Product,
        descriptors: [u64; 2],
    },
    /// A shuffle or a vote is done.
    Exchanged {
        at: usize,
    },
    /// Lanes passed a warp barrier, each with those in its team. `alive` are the lanes that have not ended.
    LanesMet {
        at: usize,
        warp: u32,
        arrived: u32,
        teams: &'a [u32; LANES],
        alive: u32,
    },
    /// All the block's threads came to a barrier. It may be the block's share of a barrier across the grid.
    BarrierPassed {
        at: usize,
    },
    /// Every block has done so, and all are paused.
    GridBarrierPassed,
    Sync(&'a SyncEvent),
    Transferred(&'a Transfer<'a>),
    /// Lanes stand at a note. Only code that was compiled for the debugger has any.
    Reached(&'a Reach<'a>),
    /// A warp has run as far as it can.
    WarpPaused(&'a Warp),
}

/// The lanes of one instruction that touch one array. They are in bounds and aligned.
pub struct Access<'a> {
    pub at: usize,
    pub block: u32,
    pub warp: u32,
    pub touch: Touch,
    pub region: &'a Region,
    /// A small number that stands for the array throughout the launch.
    pub place: usize,
    pub pattern: &'a Pattern,
    /// The offset in the array of the lowest address.
    pub base: usize,
    pub pointers: &'a Lanes,
    /// What a store writes, eight bytes to each entry.
    pub values: &'a [Lanes],
    /// The lanes to count as one request. If the instruction touches several arrays of a space, the first access has
    /// the lanes of all, and the others have none.
    pub counted: u32,
}

impl Access<'_> {
    /// A lane's offset in the array.
    #[inline]
    pub fn offset(&self, lane: usize) -> usize {
        self.base + self.pattern.offsets[lane] as usize
    }

    fn site(&self, lane: usize) -> Site {
        Site { at: self.at, block: self.block, thread: self.warp * LANES as u32 + lane as u32 }
    }

    fn place_of(&self, lane: usize) -> Place<'_> {
        Place { region: self.region, pointer: self.pointers[lane], width: self.pattern.width }
    }

    fn direction(&self) -> Direction {
        if self.touch == Touch::Read { Direction::Load } else { Direction::Store }
    }

    /// The counted lanes, as the model takes them.
    fn for_model(&self) -> WarpAccess {
        let address = |lane: usize| (self.counted >> lane & 1 == 1).then(|| address(self.pointers[lane]));
        WarpAccess::new(self.pattern.width, self.direction(), address)
    }
}

trait Observer {
    /// Reads an event. It may add to the faults after which the run goes on, or stop the run.
    fn observe(&mut self, event: Event, findings: &mut Findings) -> Step;
}

impl<O: Observer> Observer for Option<O> {
    #[inline(always)]
    fn observe(&mut self, event: Event, findings: &mut Findings) -> Step {
        self.as_mut().map_or(Ok(()), |observer| observer.observe(event, findings))
    }
}

/// All the observers of a launch.
pub struct Observers<'a> {
    races: races::RaceCheck<'a>,
    counters: counters::LineCounters<'a>,
    warpgroups: Option<warpgroups::Warpgroups<'a>>,
    overlap: overlap::Overlap,
    watch: Option<watch::Watch<'a>>,
    footprints: Option<footprints::Footprints<'a>>,
    pub probe: Option<&'a mut dyn Probe>,
}

impl<'a> Observers<'a> {
    pub(super) fn new(scene: Scene<'a>, roles: &'a Roles, recorded: RecordedReads) -> Self {
        Self {
            races: races::RaceCheck::new(scene, roles, recorded),
            counters: counters::LineCounters::new(scene),
            warpgroups: warpgroups::Warpgroups::new(scene),
            overlap: overlap::Overlap::default(),
            watch: scene.job.watch.map(|warp| watch::Watch::new(scene, warp)),
            footprints: scene.job.wants_footprint.then(|| footprints::Footprints::new(scene)),
            probe: None,
        }
    }

    #[inline(always)]
    pub(super) fn observe(&mut self, event: Event, findings: &mut Findings) -> Step {
        self.races.observe(event, findings)?;
        self.counters.observe(event, findings)?;
        self.warpgroups.observe(event, findings)?;
        self.overlap.observe(event, findings)?;
        self.watch.observe(event, findings)?;
        self.footprints.observe(event, findings)?;
        self.probe.observe(event, findings)
    }

    /// The observers' parts of the report, and the footprint.
    pub fn finish(mut self, findings: &mut Findings) -> (Report, Footprint) {
        self.races.confirm_unwritten_reads(findings);
        let (accesses, boxes, multiplications) =
            self.watch.map(|watch| (watch.accesses, watch.boxes, watch.multiplications)).unwrap_or_default();
        (
            Report {
                accesses,
                boxes,
                multiplications,
                overlapped_copy_share: self.overlap.share(),
                ..self.counters.finish()
            },
            self.footprints.map_or(Footprint::default(), |it| it.footprint),
        )
    }
}
