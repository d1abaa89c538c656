//! Reports each race once for a pair of lines, and each unwritten read once for a line. The run goes on.

use warpbook_model::hardware::memory::LANES;

use super::RaceCheck;
use super::hazards::Side;
use super::operations::UNFINISHED;
use super::order::{Moment, Stamp};
use super::shadow::Clash;
use crate::device::Touch;
use crate::ir::{FaultKind, Op, Space, Synchronise};
use crate::limits;
use crate::machine::faults::{Findings, Place, Site, SourceLine};
use crate::machine::lanes;
use crate::machine::observers::Access;
use crate::machine::roles::Role;

/// How far apart two threads are. The fix for a nearer race does not mend a further one, so the furthest is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    SameWarp,
    SameBlock,
    OtherBlock,
}

/// One lane's race with an earlier access.
#[derive(Clone, Copy)]
pub struct Race {
    lane: usize,
    touch: Touch,
    other: Site,
    stamp: Stamp,
    distance: Distance,
    lacks_only_a_fence: bool,
}

impl Race {
    pub fn keep_widest(
        widest: &mut Option<Self>,
        access: &Access,
        now: &Moment,
        lane: usize,
        (touch, stamp): (Touch, Stamp),
    ) {
        let other = now.order.site(stamp);
        let distance = match other.thread / LANES as u32 == access.warp {
            _ if other.block != access.block => Distance::OtherBlock,
            true => Distance::SameWarp,
            false => Distance::SameBlock,
        };
        if widest.is_none_or(|known| distance > known.distance) {
            *widest = Some(Self {
                lane,
                touch,
                other,
                stamp,
                distance,
                lacks_only_a_fence: now.lacks_only_a_fence(stamp, lane),
            });
        }
    }
}

/// A race that is among the findings.
pub struct Reported {
    /// Its lines, the lesser first.
    lines: [SourceLine; 2],
    distance: Distance,
    place: usize,
}

impl RaceCheck<'_> {
    pub(super) fn report_race(&mut self, access: &Access, race: Race, findings: &mut Findings) {
        let (scene, Race { lane, touch, other, distance, .. }) = (self.scene, race);
        if race.stamp >= UNFINISHED {
            let side = Side { site: access.site(lane), touch: access.touch, work: None };
            let (owner, clash) = (self.owner(access.region), Clash::Unordered(touch, race.stamp));
            return self.report_clash(side, (access.place_of(lane), owner), clash, findings);
        }
        let (line, other_line) = (self.line(access.at), self.line(other.at));
        if touch != Touch::Write {
            self.unwritten_reads.retain(|read| read.line != other_line);
        }
        let lines = [line.min(other_line), line.max(other_line)];
        let known = self.reported.iter().position(|known| known.lines == lines);
        if known.map_or(!findings.has_room(), |known| self.reported[known].distance >= distance) {
            return;
        }
        // A fault that is put in a nearer one's place stays at the same line.
        let mut sides = [(access.site(lane), access.touch), (other, touch)];
        if known.is_some_and(|known| findings.0[self.reported[known].place].line != line) {
            sides.reverse();
        }
        let [(site, touch), (other, other_touch)] = sides;
        let (who, there) = (scene.who(other), scene.describe_call(other.at));
        let rest = format!(", and {who} {} it on {there}: {}", other_touch.verb(), self.advice(access, race));
        let finding = scene.access_finding(FaultKind::Race, site, touch, access.place_of(lane), &rest);
        let mut finding = scene.with_other_call(finding, other.at);
        finding.fault.other_thread = Some((other.block, other.thread));
        match known.map(|known| &mut self.reported[known]) {
            Some(known) => (known.distance, findings.0[known.place]) = (distance, finding),
            None => {
                self.reported.push(Reported { lines, distance, place: findings.0.len() });
                findings.0.push(finding);
            }
        }
    }

    fn advice(&self, access: &Access, race: Race) -> String {
        let (roles, is_alike) = (&self.roles.roles, race.touch == access.touch);
        let (program, region) = (self.scene.program, access.region);
        let is_variable =
            region.number < program.arrays.len() && program.parameters.iter().all(|it| *it.name != *region.name);
        let is_mistaken_for_shared = is_variable
            && region.space == Space::Global
            && race.distance == Distance::OtherBlock
            && self.scene.kernel.code.iter().any(|instruction| instruction.op == Op::Barrier)
            && self.scene.kernel.shared_arrays.is_empty();
        if is_mistaken_for_shared {
            let (name, fix) = (&region.name, program.how_to_share);
            return format!(
                "`{name}` is in global memory, so all blocks have the same one; to give each block its own, {fix}"
            );
        }
        if is_alike && race.touch == Touch::Atomic {
            return "an atomic of block scope is not atomic to other blocks, so use one of device scope".into();
        }
        if race.lacks_only_a_fence {
            let scope = if race.distance == Distance::OtherBlock { " for the whole device" } else { "" };
            let who = self.scene.who(access.site(race.lane));
            return format!("{who} needs a fence{scope} between its access and the atomic or flag that lets it in");
        }
        if !is_alike && [race.touch, access.touch].contains(&Touch::Atomic) {
            let order = match race.distance {
                Distance::OtherBlock if access.region.is_distributed => "put a cluster barrier between",
                Distance::OtherBlock => "use two launches",
                _ => "put a barrier between",
            };
            return format!("an atomic is safe only beside other atomics, so make both atomic, or {order}");
        }
        let shares_address = |lane: usize| lane != race.lane && access.pointers[lane] == access.pointers[race.lane];
        let is_one_line = self.scene.line(access.at) == self.scene.line(race.other.at);
        let is_update = is_one_line && !is_alike && access.touch == Touch::Write;
        let advice = match race.distance {
            Distance::OtherBlock if access.region.is_distributed => {
                "they are in different blocks, so either may come first unless a cluster barrier lies between"
            }
            Distance::OtherBlock => "blocks run in any order, so give each its own addresses or use atomics",
            _ if is_alike => "either may be last, so give each its own address or use atomics",
            _ if is_update && lanes(access.pattern.mask).any(shares_address) => {
                "several threads update it at once, so use an atomic or give each its own address"
            }
            Distance::SameWarp => "even the lanes of one warp need a barrier between the two",
            Distance::SameBlock => {
                "they are in different warps, so either may come first unless a block barrier lies between"
            }
        };
        let is_data = |at: usize| matches!(roles[at], Role::Plain | Role::Volatile);
        let has_mbarriers = self.scene.kernel.code.iter().any(|it| matches!(it.op, Op::Sync(Synchronise::Mbarrier(_))));
        let more = match (is_data(access.at), is_data(race.other.at)) {
            _ if has_mbarriers && access.region.space == Space::Shared => {
                "; an mbarrier will do, but an arrival speaks only for its own thread and those that it has met at a barrier"
            }
            (true, true) if roles.iter().any(|role| role.is_informing()) => {
                "; a lock, flag or counter orders other memory only with a fence before the signal and another after it is seen"
            }
            _ => "",
        };
        [advice, more].concat()
    }

    pub(super) fn suspect_unwritten_read(&mut self, site: Site, touch: Touch, place: Place, findings: &Findings) {
        let line = self.line(site.at);
        let mut known = findings.0.iter().chain(&self.unwritten_reads);
        let has_room = findings.has_room() && self.unwritten_reads.len() < limits::FAULTS;
        if has_room && !known.any(|finding| finding.line == line || finding.other_line == Some(line)) {
            let who = if place.region.is_distributed { "cluster" } else { "block" };
            let more = if self.roles.has_sync { ", so wait first for whatever is to fill it" } else { "" };
            let rest =
                format!(", which no thread of its {who} has written: shared memory starts with no defined value{more}");
            self.unwritten_reads.push(self.scene.access_finding(FaultKind::Uninitialized, site, touch, place, &rest));
        }
    }

    /// The line that a fault at an instruction is blamed on.
    pub(super) fn line(&mut self, at: usize) -> SourceLine {
        *self.lines.entry(at).or_insert_with(|| self.scene.blamed_line(at))
    }
}
