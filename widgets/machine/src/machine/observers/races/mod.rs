//! Finds races, and reads of shared memory that nobody has written.
//!
//! Two accesses race if they touch the same bytes, at least one writes, and neither *happens before* the other. That
//! relation comes only from what the kernel says (barriers, and fences with atomics), never from the order in which
//! the machine chose to run it.
//!
//! | File | Holds |
//! | --- | --- |
//! | `order` | Stamps, and the order that barriers make |
//! | `signals`, `view` | The order that fences make, as vector clocks |
//! | `shadow`, `lists` | The earlier accesses to each word, and which sorts conflict |
//! | `operations` | Asynchronous operations, and what proves each to be complete |
//! | `gates` | The order that mbarriers, named barriers and the cluster's barrier make, and the rules of their phases |
//! | `clusters` | What is kept for each cluster, and what must be over before a block ends |
//! | `wording`, `hazards` | The faults between threads, and those with an asynchronous operation |

mod clusters;
mod gates;
mod hazards;
mod lists;
mod operations;
mod order;
mod shadow;
mod signals;
mod view;
mod wording;

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::LANES;

use super::{Access, Event, Observer};
use crate::device::Touch;
use crate::ir::{Atomic, FaultKind, Op, Scope, Space, rank_of, with_rank};
use crate::limits;
use crate::machine::faults::{Finding, Findings, Place, Site, SourceLine};
use crate::machine::job::Scene;
use crate::machine::memory::Region;
use crate::machine::roles::{Role, Roles};
use crate::machine::sync::Transfer;
use crate::machine::{Lanes, Step, Stop, first_lane, lanes};
use hazards::Side;
use order::Order;
use shadow::{Kinds, Shadow, Visit};
use signals::Signal;
use wording::Race;

/// The arrays whose plain reads are recorded.
///
/// Recording reads would be the largest cost of a run, yet most buffers are only read, and most tiles are read and
/// written in turns with barriers between. So reads are recorded only for arrays that are known to be used in some
/// other way. On finding another, the launch is undone and starts again.
#[derive(Clone, Default)]
pub struct RecordedReads {
    arrays: Vec<usize>,
    wasted_steps: u64,
}

impl RecordedReads {
    /// Whether starting again is still the cheaper way. Once it is not, the reads of every array are recorded.
    pub fn may_restart(&self) -> bool {
        self.arrays.len() < 3 && self.wasted_steps < 100_000
    }

    pub fn add(&mut self, array: usize, wasted_steps: u64) {
        self.arrays.push(array);
        self.wasted_steps += wasted_steps;
    }
}

pub struct RaceCheck<'a> {
    scene: Scene<'a>,
    roles: &'a Roles,
    recorded: RecordedReads,
    order: Order,
    /// The records of global arrays, and of the running cluster's shared ones, by the array's place.
    shadows: [Vec<Option<Shadow>>; 2],
    cluster: clusters::ClusterRecords,
    /// The running block's rank in it.
    rank: u32,
    /// The same two for each paused cluster, by its first block.
    paused: BTreeMap<u32, (Vec<Option<Shadow>>, clusters::ClusterRecords)>,
    /// The keys in views that barriers and warpgroups have been given.
    keys: u64,
    /// The lines that instructions have been blamed on.
    lines: BTreeMap<usize, SourceLine>,
    /// The accesses that lists still have room for.
    room: usize,
    /// Reads of unwritten shared memory, which a write before the next barrier would show to be races.
    unwritten_reads: Vec<Finding>,
    /// The races that were reported.
    reported: Vec<wording::Reported>,
}

const SHARED: usize = 1;

impl<'a> RaceCheck<'a> {
    pub fn new(scene: Scene<'a>, roles: &'a Roles, recorded: RecordedReads) -> Self {
        Self {
            scene,
            roles,
            recorded,
            order: Order::new(),
            shadows: Default::default(),
            cluster: clusters::ClusterRecords::default(),
            rank: 0,
            paused: BTreeMap::new(),
            keys: 0,
            lines: BTreeMap::new(),
            room: limits::REMEMBERED_ACCESSES,
            unwritten_reads: Vec::new(),
            reported: Vec::new(),
        }
    }

    pub fn confirm_unwritten_reads(&mut self, findings: &mut Findings) {
        findings.0.append(&mut self.unwritten_reads);
    }

    /// The rank of the block that an array belongs to, if it is a shared one.
    #[inline]
    fn owner(&self, region: &Region) -> Option<u32> {
        (region.space == Space::Shared).then(|| region.rank.unwrap_or(self.rank))
    }

    /// Where an array's records are kept. A block's shared array has the same place whichever block reaches it.
    #[inline]
    fn place(&self, region: &Region, place: usize) -> usize {
        if region.is_distributed && region.rank.is_none() { place + 1 + self.rank as usize } else { place }
    }

    /// Settles the commonest accesses at once, and leaves the rest to [`check_lanes`](Self::check_lanes).
    #[inline]
    fn check(&mut self, access: &Access, findings: &mut Findings) -> Step {
        if !access.region.is_writable {
            return Ok(());
        }
        let (is_shared, role) = (access.region.space == Space::Shared, self.roles.roles[access.at]);
        if let Some(rank) = access.region.rank {
            self.order.boundary();
            self.visit(rank, (access.at, access.warp, access.pattern.mask), findings);
        }
        let (owner, place) = (self.owner(access.region), self.place(access.region, access.place));
        let shadow = shadow_of(&mut self.shadows[usize::from(is_shared)], place, access.region, &self.recorded);
        if access.pattern.width < 1 << shadow.shift {
            shadow.split(access.pattern.width, &mut self.room);
        }
        let now = self.order.tick(access.at, access.warp, owner, !matches!(role, Role::Plain | Role::Seed));
        let mut left = access.pattern.mask;
        if access.touch == Touch::Read {
            shadow.last_read = now.stamp(0);
        }
        match (access.touch, role) {
            (Touch::Read, Role::Plain) if !shadow.records_reads => {
                shadow.unrecorded_read = now.stamp(0);
                if shadow.is_settled(access, &now) {
                    return Ok(());
                }
            }
            (Touch::Read, Role::Plain) => left = shadow.record_reads(access, &now),
            (Touch::Read, _) => {}
            _ if shadow.unrecorded_read >= now.horizon => return Err(Stop::Restart(access.region.number)),
            (Touch::Write, Role::Plain) => {
                shadow.prepare_writes(&now);
                left = shadow.claim(access, &now);
            }
            _ => {}
        }
        if left == 0 { Ok(()) } else { self.check_lanes(access, left, findings) }
    }

    /// Checks and records some lanes' accesses one cell at a time.
    #[inline(never)]
    fn check_lanes(&mut self, access: &Access, mask: u32, findings: &mut Findings) -> Step {
        let (is_shared, role) = (access.region.space == Space::Shared, self.roles.roles[access.at]);
        let (owner, place) = (self.owner(access.region), self.place(access.region, access.place));
        let Some(shadow) = &mut self.shadows[usize::from(is_shared)][place] else { return Ok(()) };
        let now = self.order.moment(access.at, access.warp, owner, !matches!(role, Role::Plain | Role::Seed));
        let kinds = Kinds { kernel: self.scene.kernel, roles: &self.roles.roles };
        let op = self.scene.kernel.code[access.at].op;
        let is_strong_store = matches!(op, Op::VolatileStore(_))
            || (matches!(op, Op::Atomic(Atomic::Exchange, ..)) && !role.is_informing());
        if is_shared && is_strong_store {
            shadow.prepare_writes(&now);
        }
        let (mut widest, mut unwritten): (Option<Race>, _) = (None, None);
        for lane in lanes(mask) {
            let mut race = |touch, stamp| Race::keep_widest(&mut widest, access, &now, lane, (touch, stamp));
            let first = access.offset(lane) >> shadow.shift;
            // A struct may have padding that nobody writes, so one written part is enough.
            let mut is_written = !is_shared || access.touch == Touch::Write;
            for cell in first..first + (access.pattern.width >> shadow.shift) as usize {
                if is_shared && is_strong_store {
                    shadow.mark_written(cell, &now);
                }
                is_written |= shadow.is_written(cell, &now);
                let visit = Visit { access, now: &now, lane, cell };
                shadow.check_last_write(visit, role == Role::Plain, &mut race);
                if self.roles.has_sync {
                    shadow.check_unfinished(visit, role == Role::Plain, &mut race);
                }
                if self.roles.uses_only_barriers {
                    shadow.check_pairs(visit, &mut race);
                } else {
                    shadow.check_lists(visit, kinds, &mut self.room, &mut race);
                }
            }
            if !is_written {
                unwritten.get_or_insert(lane);
            }
        }
        if let Some(race) = widest {
            self.report_race(access, race, findings);
        }
        if let Some(lane) = unwritten {
            self.suspect_unwritten_read(access.site(lane), access.touch, access.place_of(lane), findings);
        }
        if self.roles.has_fences && matches!(op, Op::VolatileLoad(_) | Op::VolatileStore(_)) {
            return self.signal(access.at, access.warp, (mask, 0), access.pointers, is_shared);
        }
        Ok(())
    }

    /// Checks and records the bytes that an asynchronous operation touches.
    #[inline(never)]
    fn check_transfer(&mut self, transfer: &Transfer, findings: &mut Findings) -> Step {
        let Transfer { operation, region, touch, .. } = *transfer;
        if !region.is_writable {
            return Ok(());
        }
        let (owner, place) = (self.owner(region), self.place(region, transfer.place));
        self.order.boundary();
        if let Some(rank) = owner {
            self.note_in_flight(rank, transfer, findings);
        }
        let shadow = shadow_of(&mut self.shadows[usize::from(owner.is_some())], place, region, &self.recorded);
        if owner.is_none() && (touch != Touch::Read || shadow.records_reads) {
            self.order.operations.keep(operation.number);
        }
        let now = self.order.moment(operation.at, operation.warp, owner, true);
        if touch != Touch::Read && shadow.unrecorded_read >= now.horizon {
            return Err(Stop::Restart(region.number));
        }
        let kinds = Kinds { kernel: self.scene.kernel, roles: &self.roles.roles };
        for (lane, offset, clash) in shadow.check_transfer(transfer, &now, kinds, &mut self.room) {
            let (thread, element) = (operation.warp * LANES as u32 + lane as u32, self.element_size(region));
            let site = Site { at: operation.at, block: self.order.block.number, thread };
            let place =
                Place { region, pointer: region.origin + offset as u64 / element * element, width: element as u32 };
            self.report_clash(Side { site, touch, work: Some(operation.work) }, (place, owner), clash, findings);
        }
        Ok(())
    }

    fn element_size(&self, region: &Region) -> u64 {
        self.scene.program.arrays.get(region.number).map_or(4, |array| array.element.size.clamp(1, 16).into())
    }

    /// Passes releases to and from the addresses of an atomic or volatile access. Lanes that `failed` wrote nothing.
    fn signal(&mut self, at: usize, warp: u32, (mask, failed): (u32, u32), pointers: &Lanes, is_shared: bool) -> Step {
        let (op, role) = (self.scene.kernel.code[at].op, self.roles.roles[at]);
        let (is_load, is_store) = (matches!(op, Op::VolatileLoad(_)), matches!(op, Op::VolatileStore(_)));
        let reaches_grid = !is_shared && !matches!(role, Role::Atomic { scope: Scope::Block, .. });
        let Order { block, signals, cluster_start, .. } = &mut self.order;
        for lane in lanes(mask) {
            let mut signal = Signal { block: block.number, warp, lane, pointer: pointers[lane], reaches_grid };
            // All the blocks of a cluster must know an address by the same key.
            if is_shared && cluster_start.is_some() {
                signal.block = self.cluster.first_block;
                signal.pointer = with_rank(signal.pointer, rank_of(signal.pointer).or(Some(self.rank)));
            }
            if is_load || role.is_informing() {
                signals.read(&mut block.signals, signal);
            }
            if !is_load && failed >> lane & 1 == 0 {
                signals.write(&mut block.signals, signal, is_store);
            }
        }
        self.check_work(at, warp, mask)
    }

    fn check_work(&self, at: usize, warp: u32, mask: u32) -> Step {
        if self.order.signals.work <= limits::CLOCK_STEPS {
            return Ok(());
        }
        let site = Site { at, block: self.order.block.number, thread: warp * LANES as u32 + first_lane(mask) as u32 };
        let what = "has come after more fences and signals than the race check can follow: look for a loop that \
                    never ends, or try a smaller launch";
        Err(self.scene.finding(FaultKind::Limit, site, what).into())
    }

    /// Lanes pass a warp barrier, each with those in its team.
    fn meet(&mut self, warp: u32, arrived: u32, teams: &[u32; LANES], alive: u32) {
        self.order.meet(warp, arrived, teams, alive, self.roles.has_fences || self.roles.has_sync);
    }
}

#[inline]
fn shadow_of<'s>(
    shadows: &'s mut Vec<Option<Shadow>>,
    place: usize,
    region: &Region,
    recorded: &RecordedReads,
) -> &'s mut Shadow {
    if place >= shadows.len() {
        shadows.resize_with(place + 1, || None);
    }
    shadows[place].get_or_insert_with(|| {
        Shadow::new(region.length, !recorded.may_restart() || recorded.arrays.contains(&region.number))
    })
}

impl Observer for RaceCheck<'_> {
    #[inline(always)]
    fn observe(&mut self, event: Event, findings: &mut Findings) -> Step {
        let is_barrier_for_all = matches!(event, Event::BarrierPassed { .. }) && self.order.cluster_start.is_none();
        if is_barrier_for_all || matches!(event, Event::ClusterPaused | Event::ClusterEnded) {
            self.confirm_unwritten_reads(findings);
        }
        match event {
            Event::Accessed(access) => {
                self.check(access, findings)?;
                if self.roles.has_sync && self.scene.kernel.code[access.at].op.reads_for_the_warp() {
                    self.meet(access.warp, u32::MAX, &[u32::MAX; LANES], u32::MAX);
                }
            }
            Event::Transferred(transfer) => self.check_transfer(transfer, findings)?,
            Event::Sync(event) => self.synchronise(event, findings)?,
            Event::Updated { at, warp, mask, failed, pointers, is_shared } if self.roles.has_fences => {
                self.signal(at, warp, (mask, failed), pointers, is_shared)?;
            }
            Event::Fenced { at, warp, mask, scope } => {
                let position = self.order.position(warp);
                self.order.block.signals.fence(position, mask, scope, &mut self.order.signals.work);
                self.check_work(at, warp, mask)?;
            }
            Event::LanesMet { at, warp, arrived, teams, alive } => {
                self.meet(warp, arrived, teams, alive);
                self.check_work(at, warp, arrived)?;
            }
            Event::BarrierPassed { at } => {
                self.order.pass_barrier();
                self.check_work(at, 0, 1)?;
            }
            Event::GridBarrierPassed => self.order.pass_grid_barrier(),
            Event::ClusterStarted(first_block) => self.start_cluster(first_block),
            Event::ClusterPaused => self.pause_cluster(),
            Event::ClusterResumed(first_block) => self.resume_cluster(first_block),
            Event::ClusterEnded => self.end_cluster(),
            Event::BlockStarted(number) => {
                self.enter_block(number);
                self.order.start_block(number, self.scene.warps());
            }
            Event::BlockPaused => self.order.pause_block(),
            Event::BlockResumed(number) => {
                self.enter_block(number);
                self.order.resume_block(number);
            }
            Event::BlockEnded => self.end_block(findings),
            _ => {}
        }
        Ok(())
    }
}
