//! Words the races that involve an asynchronous operation or a barrier's phases, each once for a pair of lines.

use super::RaceCheck;
use super::operations::{Covers, Sign, UNFINISHED, is_read};
use super::order::{Stamp, instruction_of};
use super::shadow::Clash;
use crate::device::Touch;
use crate::ir::FaultKind;
use crate::machine::faults::{Findings, Place, Site, label};
use crate::machine::job::Scene;
use crate::machine::sync::Work;

/// One side of a race: a thread's own access, or that of an operation which it started.
#[derive(Clone, Copy)]
pub struct Side {
    pub site: Site,
    pub touch: Touch,
    pub work: Option<Work>,
}

fn name(work: Work) -> &'static str {
    match work {
        Work::Copy => "`cp.async`",
        Work::BulkInGroup | Work::BulkOnBarrier => "bulk copy",
        Work::Store => "remote store",
        Work::Matrix => "`wgmma`",
    }
}

/// What waits for an operation's reads, or for all of it.
fn awaited_by(work: Work, is_read: bool) -> &'static str {
    match work {
        Work::Copy => "`cp.async.commit_group` and `cp.async.wait_group`",
        Work::BulkInGroup if is_read => "`cp.async.bulk.commit_group` and `cp.async.bulk.wait_group.read`",
        Work::BulkInGroup => "`cp.async.bulk.commit_group` and `cp.async.bulk.wait_group`, without `.read`",
        Work::BulkOnBarrier | Work::Store => "its mbarrier",
        Work::Matrix => "`wgmma.commit_group` and `wgmma.wait_group`",
    }
}

fn doing(touch: Touch) -> &'static str {
    ["reading", "writing", "updating"][touch as usize]
}

impl RaceCheck<'_> {
    /// Whether a race between two instructions, or at one, would be worth adding.
    fn is_new(&mut self, at: usize, other: Option<usize>, findings: &Findings) -> bool {
        let (line, other) = (self.line(at), other.map(|other| self.line(other)));
        let mut races = findings.0.iter().filter(|known| known.fault.kind == FaultKind::Race);
        findings.has_room()
            && !races.any(|it| {
                (it.line, it.other_line) == (line, other) || (Some(it.line), it.other_line) == (other, Some(line))
            })
    }

    /// Reports a race that is about no address. `what` says what the thread does.
    pub(super) fn report_rule(
        &mut self,
        site: Site,
        other: Option<usize>,
        findings: &mut Findings,
        what: &dyn Fn(Scene) -> String,
    ) {
        if self.is_new(site.at, other, findings) {
            let finding = self.scene.sync_finding(FaultKind::Race, site, &what(self.scene));
            findings.0.push(other.into_iter().fold(finding, |finding, at| self.scene.with_other_call(finding, at)));
        }
    }

    /// Reports what is wrong with an access to a place, which lies in the shared memory of an owner or in global memory.
    #[cold]
    pub(super) fn report_clash(
        &mut self,
        side: Side,
        (place, owner): (Place, Option<u32>),
        clash: Clash,
        findings: &mut Findings,
    ) {
        let (touch, stamp) = match clash {
            Clash::Unwritten => return self.suspect_unwritten_read(side.site, side.touch, place, findings),
            Clash::Unordered(touch, stamp) => (touch, stamp),
            Clash::Unfenced(stamp) => (Touch::Write, stamp),
        };
        let (scene, other) = (self.scene, self.order.site(stamp));
        if touch != Touch::Write {
            let line = self.line(other.at);
            self.unwritten_reads.retain(|read| read.line != line);
        }
        if !self.is_new(side.site.at, Some(other.at), findings) {
            return;
        }
        let is_own = (other.block, other.thread) == (side.site.block, side.site.thread);
        let (who, line) = (if is_own { "it".into() } else { scene.who(other) }, scene.describe_call(other.at));
        let rest = match (clash, side.work) {
            (Clash::Unfenced(_), Some(work)) => format!(
                ", which {who} wrote on {line} with no `fence.proxy.async` since: a {} uses the async proxy, so put \
                 that fence after the writes and before the barrier that follows them",
                name(work)
            ),
            (_, Some(work)) if stamp < UNFINISHED => {
                format!(
                    ", and {who} {} it on {line}, in either order. If that line must come first, put a barrier, or an \
                     mbarrier's arrival and wait, before this one. If it must come second, let it wait for the {} by {}",
                    touch.verb(),
                    name(work),
                    awaited_by(work, side.touch == Touch::Read)
                )
            }
            _ => format!(
                ", while the {} that {who} started on {line} may still be {} it: {}",
                name(self.order.operations.get(stamp).operation.work),
                doing(touch),
                self.missing_wait(stamp, owner, side.site)
            ),
        };
        // The machine's order does not show which of the two the kernel means to be first.
        let may_be_early = stamp >= UNFINISHED && !is_own && touch == Touch::Write && side.work.is_none();
        let otherwise = if may_be_early { ". If this line must come first, put a barrier before that one" } else { "" };
        let start = side.work.map_or(String::new(), |work| format!("starts a {} that ", name(work)));
        let what = format!("{start}{} {}{rest}{otherwise}", side.touch.verb(), scene.describe_place(place));
        let mut finding = scene.sync_finding(FaultKind::Race, side.site, &what);
        finding.fault.address = Some((place.region.name.to_string(), place.offset()));
        finding.fault.other_thread = Some((other.block, other.thread));
        findings.0.push(scene.with_other_call(finding, other.at));
    }

    /// What a thread lacks, to come after an operation's access.
    fn missing_wait(&self, access: Stamp, owner: Option<u32>, site: Site) -> String {
        let (scene, record) = (self.scene, self.order.operations.get(access));
        let (starter, work) = (self.order.site(access), record.operation.work);
        let phase = record.proofs_of(access, owner).find_map(|proof| match (proof.sign, proof.covers) {
            (Sign::Count { count, barrier, .. }, Covers::Block(_)) => Some((barrier?, count - 1)),
            _ => None,
        });
        if let Some((barrier, phase)) = phase {
            let name = scene.name_barrier(barrier, site.block);
            return format!("first wait for phase {phase} (parity {}) of {name}, or for a thread that has", phase % 2);
        }
        let handover = match work {
            Work::Matrix => {
                "before the arrival or the barrier that frees the memory, and this thread must wait for that"
            }
            _ => "first, and a barrier must lie between that wait and this line",
        };
        let means = awaited_by(work, is_read(access));
        match record.proofs_of(access, owner).find_map(|proof| proof.wait(access)) {
            Some(wait) => {
                let line = scene.describe_call(instruction_of(wait));
                format!("nothing orders the wait for it on {line} before this. That wait must come {handover}")
            }
            None if (starter.block, starter.thread) == (site.block, site.thread) => {
                format!("first wait for it by {means}, leaving no more groups pending than were committed after it")
            }
            None => format!("it must be waited for by {means} {handover}"),
        }
    }

    /// The running block ends, and none of its threads follows an operation's access to its shared memory.
    pub(super) fn report_in_flight(&mut self, access: Stamp, findings: &mut Findings) {
        let (site, block) = (self.order.site(access), self.order.block.number);
        let work = self.order.operations.get(access).operation.work;
        self.report_rule(site, None, findings, &|scene| {
            let (doing, block) = (if is_read(access) { "reading" } else { "writing" }, label(block, scene.job.grid));
            let more = match work {
                Work::BulkOnBarrier | Work::Store if is_read(access) => ", and then pass a cluster barrier",
                _ => "",
            };
            format!(
                "starts a {} that may still be {doing} the shared memory of block {block} when that block ends: wait \
                 for it by {}{more}",
                name(work),
                awaited_by(work, is_read(access))
            )
        });
    }
}
