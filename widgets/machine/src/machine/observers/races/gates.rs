//! The order that mbarriers, named barriers and the cluster's barrier make, and that waits for commit groups do.
//!
//! Arrivals leave what they know at the barrier, and a wait that sees their phase end takes it. That is the same in
//! every order of running only if each arrival and each wait is sure to meet the phase that it met in this one. So:
//!
//! - An arrival must come after the end of the phase before its own.
//! - A wait, which names its phase only by a parity, must come after that too, and before the end of the next phase.
//!
//! For these rules a warp counts as one agent, since kernels let any of its lanes speak for the rest.

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::LANES;

use super::RaceCheck;
use super::operations::{Covers, Proof, Sign};
use super::order::{Moment, Stamp, TICK, thread_of};
use super::signals::Release;
use crate::ir::{FaultKind, Queue, WARPGROUP_WARPS};
use crate::limits;
use crate::machine::faults::{Findings, Site};
use crate::machine::sync::{BarrierId, Change, Deed, SyncEvent, Work};
use crate::machine::{Step, first_lane, lanes};

/// The keys in views from here on are of barriers and warpgroups, and not of threads.
const FIRST_KEY: u64 = 1 << 48;

/// The most that one warp can lag behind the rest of its warpgroup, in groups.
const LONGEST_LAG: u32 = u8::MAX as u32 + 1;

#[derive(Default)]
struct Phase {
    /// The stamp of lane 0 at each warp's last arrival.
    arrivals: Vec<Stamp>,
    /// Whether it also waits for operations, so that following its arrivals does not prove that it has ended.
    has_operations: bool,
}

#[derive(Default)]
pub struct Gate {
    key: u64,
    /// The stamp of an mbarrier's initialisation, or else 0.
    init: Stamp,
    /// The phases that are complete.
    phases: u32,
    /// The present phase, and the two before it.
    recent: [Phase; 3],
    /// What all the arrivals so far have left, and what those of the complete phases did.
    gathered: Release,
    released: Release,
    /// Each warp's last wait that saw the latest phase end, or that a fresh mbarrier let through.
    waits: Vec<Stamp>,
    /// The operations whose phases no wait has seen end: the number, the lanes and the phase.
    unseen: Vec<(u64, u32, u32)>,
}

/// The `wgmma` groups of four warps.
pub struct Warpgroup {
    key: u64,
    /// What the warps knew when they committed each of the latest groups.
    commits: BTreeMap<u32, Release>,
}

/// Whether some lane is sure to come after a warp's getting to a stamp.
fn follows_warp(now: &Moment, mask: u32, stamp: Stamp) -> bool {
    (0..LANES as u64).any(|other| now.follows(stamp | other, first_lane(mask)))
}

impl Gate {
    /// Whether any of some lanes is sure that so many phases are complete.
    fn is_known(&self, now: &Moment, mask: u32, phases: u32) -> bool {
        let has_ended =
            |phase: &Phase| !phase.has_operations && phase.arrivals.iter().all(|&it| follows_warp(now, mask, it));
        phases == 0
            || lanes(mask).any(|lane| now.knows_count(lane, self.key, phases))
            || self.recent[1..].iter().take((self.phases + 1).saturating_sub(phases) as usize).any(has_ended)
    }
}

impl RaceCheck<'_> {
    #[inline(never)]
    pub(super) fn synchronise(&mut self, event: &SyncEvent, findings: &mut Findings) -> Step {
        let (&SyncEvent { at, warp, mask, deed }, block) = (event, self.order.block.number);
        match deed {
            Deed::Started(operation) => {
                if self.order.operations.count() >= limits::OPERATIONS {
                    let what = "starts more copies and `wgmma`s than the race check can follow: look for a loop that \
                                never ends, or try a smaller launch";
                    return Err(self.scene.sync_finding(FaultKind::Limit, self.site(event), what).into());
                }
                self.order.operations.start(operation, block);
                if operation.work == Work::Matrix {
                    let sign = Sign::Count { key: self.warpgroup(warp).key, count: operation.group + 1, barrier: None };
                    self.order.operations.prove(operation.number, Proof { mask, covers: Covers::All, sign });
                }
            }
            Deed::Bound { operation, barrier, phase } => {
                let (covers, gate) = (Covers::Block(self.rank_of(barrier)), self.gate(barrier));
                gate.unseen.push((operation, mask, phase));
                gate.recent[0].has_operations = true;
                let sign = Sign::Count { key: gate.key, count: phase + 1, barrier: Some(barrier) };
                self.order.operations.prove(operation, Proof { mask, covers, sign });
            }
            Deed::Finished { operation, reads_only } => {
                let sign = Sign::OwnWait(self.order.tick(at, warp, None, false).stamp(0));
                let covers = if reads_only { Covers::Reads } else { Covers::All };
                self.order.operations.prove(operation, Proof { mask, covers, sign });
            }
            Deed::Committed { queue: Queue::Matrix, group } => {
                let mut release = self.warpgroup(warp).commits.remove(&group).unwrap_or_default();
                self.publish(event, false, &mut release);
                let commits = &mut self.warpgroup(warp).commits;
                commits.insert(group, release);
                commits.remove(&group.wrapping_sub(2 * LONGEST_LAG));
            }
            Deed::GroupsAwaited { queue: Queue::Matrix, groups } => {
                let Warpgroup { key, commits } = self.warpgroup(warp);
                let (key, mut release) = (*key, commits.get(&groups.wrapping_sub(1)).cloned().unwrap_or_default());
                release.add_count(key, groups, &mut self.order.signals.work);
                self.order.block.signals.acquire(warp, mask, false, &release, &mut self.order.signals.work);
                self.meet(warp, mask, &[mask; LANES], mask);
            }
            Deed::Changed { barrier, change: change @ (Change::Init | Change::Invalidate), .. } => {
                self.renew_gate(event, barrier, change, findings);
            }
            Deed::Changed { barrier, change, phase, state } => {
                if change != Change::Excuse {
                    self.arrive(event, barrier, change, findings);
                }
                if state.phase > phase {
                    self.end_phase(barrier, findings);
                }
            }
            Deed::Passed { barrier, phases, is_relaxed } => self.pass(event, barrier, phases, is_relaxed, findings),
            Deed::Converged => self.meet(warp, mask, &[mask; LANES], mask),
            Deed::ProxyFenced => {
                let position = self.order.position(warp);
                self.order.block.signals.fence_proxy(position, mask, &mut self.order.signals.work);
            }
            _ => {}
        }
        self.check_work(at, warp, mask)
    }

    fn site(&self, event: &SyncEvent) -> Site {
        Site {
            at: event.at,
            block: self.order.block.number,
            thread: event.warp * LANES as u32 + first_lane(event.mask) as u32,
        }
    }

    fn rank_of(&self, barrier: BarrierId) -> u32 {
        if let BarrierId::Memory { block, .. } = barrier { self.scene.rank_of_block(block) } else { self.rank }
    }

    fn gate(&mut self, barrier: BarrierId) -> &mut Gate {
        self.cluster.gates.entry(barrier).or_insert_with(|| {
            self.keys += 1;
            Gate { key: FIRST_KEY + self.keys, ..Gate::default() }
        })
    }

    fn warpgroup(&mut self, warp: u32) -> &mut Warpgroup {
        self.cluster.warpgroups.entry((self.order.block.number, warp / WARPGROUP_WARPS)).or_insert_with(|| {
            self.keys += 1;
            Warpgroup { key: FIRST_KEY + self.keys, commits: BTreeMap::new() }
        })
    }

    fn publish(&mut self, event: &SyncEvent, is_relaxed: bool, release: &mut Release) {
        let position = self.order.position(event.warp);
        self.order.block.signals.publish(position, event.mask, is_relaxed, release, &mut self.order.signals.work);
    }

    /// Adds a warp's stamp to a list, in place of its earlier one.
    fn mark(&self, stamps: &mut Vec<Stamp>, stamp: Stamp) {
        let block = self.order.block.number;
        stamps.retain(|&earlier| thread_of(earlier) != thread_of(stamp) || self.order.site(earlier).block != block);
        stamps.push(stamp);
    }

    /// An mbarrier is initialised or invalidated, which must come after all its earlier uses.
    fn renew_gate(&mut self, event: &SyncEvent, barrier: BarrierId, change: Change, findings: &mut Findings) {
        let (old, site) = (self.cluster.gates.remove(&barrier).unwrap_or_default(), self.site(event));
        let now = self.order.tick(event.at, event.warp, None, true);
        let mut uses = old.waits.iter().chain(old.recent[..2].iter().flat_map(|phase| &phase.arrivals));
        let (init, late) = (now.stamp(first_lane(event.mask)), uses.find(|&&it| !follows_warp(&now, event.mask, it)));
        self.gate(barrier).init = init;
        let Some(other) = late.map(|&stamp| self.order.site(stamp)) else { return };
        self.report_rule(site, Some(other.at), findings, &|scene| {
            let verb = if change == Change::Init { "initialises" } else { "invalidates" };
            let (name, line) = (scene.name_barrier(barrier, site.block), scene.describe_call(other.at));
            format!(
                "{verb} {name}, while the warp of {} may still be using it on {line}: put a barrier between",
                scene.who(other)
            )
        });
    }

    /// Every use of an mbarrier must come after its initialisation.
    fn require_init(&mut self, event: &SyncEvent, barrier: BarrierId, init: Stamp, findings: &mut Findings) {
        let now = self.order.moment(event.at, event.warp, None, true);
        let Some(lane) = lanes(event.mask).find(|&lane| !now.follows(init, lane)) else { return };
        let (site, other) = (self.order.site(now.stamp(lane)), self.order.site(init));
        self.report_rule(site, Some(other.at), findings, &|scene| {
            let (name, line) = (scene.name_barrier(barrier, site.block), scene.describe_call(other.at));
            let fix = if other.block == site.block { "block barrier (`__syncthreads()`)" } else { "cluster barrier" };
            format!("uses {name}, perhaps before {} initialises it on {line}: put a {fix} between", scene.who(other))
        });
    }

    fn arrive(&mut self, event: &SyncEvent, barrier: BarrierId, change: Change, findings: &mut Findings) {
        let (&SyncEvent { at, warp, mask, .. }, mut gate) = (event, std::mem::take(self.gate(barrier)));
        let (site, rank) = (self.site(event), self.rank_of(barrier));
        let mut stamp = self.order.tick(at, warp, None, true).stamp(0);
        // The lanes of one instruction may arrive at several barriers, and they do so at one time.
        let (mut arrived, mut is_again) = (mask, false);
        if let Some((last, lanes, reached)) = self.cluster.last_arrival
            && last % TICK == stamp % TICK
            && lanes & mask == 0
            && self.order.site(last).block == site.block
            && matches!(change, Change::Arrive { .. })
        {
            (stamp, arrived, is_again) = (last, lanes | mask, reached == barrier && gate.recent[0].arrivals.is_empty());
        }
        self.cluster.last_arrival = Some((stamp, arrived, barrier));
        self.require_init(event, barrier, gate.init, findings);
        if rank != self.rank && !matches!(change, Change::Land { operation: Some(_) }) {
            self.visit(rank, (at, warp, mask), findings);
        }
        let is_sure = matches!(barrier, BarrierId::Cluster { .. })
            || (!is_again && gate.is_known(&self.order.moment(at, warp, None, true), mask, gate.phases));
        if !is_sure {
            let (phase, other) = (gate.phases, gate.recent[1].arrivals.last().map(|&stamp| self.order.site(stamp).at));
            self.report_rule(site, other, findings, &|scene| {
                let (name, last) = (scene.name_barrier(barrier, site.block), phase - 1);
                let (deed, fix) = match change {
                    Change::Land { .. } => {
                        ("adds bytes to", "check that `expect_tx` announces the bytes of all of a phase's copies")
                    }
                    _ => ("arrives in", "check that the barrier's count is that of all who arrive"),
                };
                format!(
                    "{deed} phase {phase} of {name}, but nothing makes it wait until phase {last} has ended, so it may \
                     count towards either: {fix}, and that no wait is missing before this line"
                )
            });
        }
        // What the thread that starts a copy has done is not ordered by the copy's end.
        let is_relaxed = change != Change::Arrive { is_relaxed: false };
        self.publish(event, is_relaxed, &mut gate.gathered);
        self.mark(&mut gate.recent[0].arrivals, stamp);
        *self.gate(barrier) = gate;
    }

    fn end_phase(&mut self, barrier: BarrierId, findings: &mut Findings) {
        let mut gate = std::mem::take(self.gate(barrier));
        for stamp in std::mem::take(&mut gate.waits) {
            let site = self.order.site(stamp);
            let is_held = |lane| gate.gathered.holds(Site { thread: site.thread + lane, ..site }, stamp);
            if stamp > self.order.grid_barrier && !(0..LANES as u32).any(is_held) {
                self.report_missable(site, barrier, &gate, findings);
            }
        }
        gate.phases += 1;
        gate.gathered.add_count(gate.key, gate.phases, &mut self.order.signals.work);
        gate.released = gate.gathered.clone();
        gate.recent.rotate_right(1);
        gate.recent[0] = Phase::default();
        *self.gate(barrier) = gate;
    }

    /// A later phase of the gate can end before a wait has seen its own.
    fn report_missable(&mut self, site: Site, barrier: BarrierId, gate: &Gate, findings: &mut Findings) {
        let arrival = gate.recent.iter().find_map(|phase| phase.arrivals.last()).map(|&it| self.order.site(it).at);
        self.report_rule(site, arrival, findings, &|scene| {
            let (name, line) = (scene.name_barrier(barrier, site.block), scene.describe_call(arrival.unwrap_or(site.at)));
            format!(
                "waits for a phase of {name} by its parity, but nothing keeps the arrival on {line} from ending the next \
                 phase first, and then the wait never ends: let the arriving thread wait until this one is done, as it \
                 would for an \"empty\" barrier"
            )
        });
    }

    fn pass(&mut self, event: &SyncEvent, barrier: BarrierId, phases: u32, is_relaxed: bool, findings: &mut Findings) {
        let (&SyncEvent { at, warp, mask, .. }, mut gate) = (event, std::mem::take(self.gate(barrier)));
        if matches!(barrier, BarrierId::Memory { .. }) {
            let (site, now) = (self.site(event), self.order.tick(at, warp, None, true));
            let (stamp, is_sure) = (now.stamp(0), gate.is_known(&now, mask, phases.saturating_sub(1)));
            self.require_init(event, barrier, gate.init, findings);
            if phases < gate.phases {
                self.report_missable(site, barrier, &gate, findings);
            } else if !is_sure {
                self.report_rule(site, None, findings, &|scene| {
                    format!(
                        "waits for phase {} of {} by its parity, but may come so early that the phase before has not \
                         ended, and then the wait lets it through at once: wait for every phase in turn",
                        phases - 1,
                        scene.name_barrier(barrier, site.block)
                    )
                });
            }
            self.mark(&mut gate.waits, stamp);
            let (sign, covers) = (Sign::Wait(stamp | first_lane(mask) as u64), Covers::Block(self.rank));
            for (operation, mask, _) in gate.unseen.extract_if(.., |&mut (.., phase)| phase < phases && !is_relaxed) {
                self.order.operations.prove(operation, Proof { mask, covers, sign });
            }
        }
        self.order.block.signals.acquire(warp, mask, is_relaxed, &gate.released, &mut self.order.signals.work);
        *self.gate(barrier) = gate;
    }
}
