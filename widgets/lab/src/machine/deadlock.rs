//! Says why nothing can move.

use super::faults::{Place, Site, label};
use super::schedule::Block;
use super::warp::{Wait, Waiter};
use super::{Machine, Stop};
use crate::ir::FaultKind;

impl Machine<'_> {
    /// Says who waits for what. A thread that waits in a loop is named first, since barriers only wait for it.
    pub(super) fn deadlock(&mut self, paused: &[Block], unstarted: usize) -> Stop {
        let scene = self.scene;
        let waiters =
            || paused.iter().flat_map(|block| block.waiters().map(move |(warp, waiter)| (block, warp, waiter)));
        let first = waiters().min_by_key(|(block, _, waiter)| (waiter.pause().is_none(), block.number));
        let (block, warp, waiter) = first.expect("a paused block has lanes that wait");
        let (at, site) = (waiter.group.at, block.site(warp, waiter.group.at, waiter.group.mask));
        if unstarted > 0 && scene.affordable_blocks() < scene.resident_blocks() {
            let what =
                format!("waits for other blocks, and the lab has room for only {} at once: try fewer", paused.len());
            return self.stop(FaultKind::Limit, site, &what);
        }
        let mut what = match waiter.pause() {
            None => format!(
                "waits for the whole grid, but {} of its {} blocks ended without coming here",
                self.pace.finished_blocks,
                scene.blocks()
            ),
            Some(_) if !self.roles.polls[at] => {
                return self.stop(
                    FaultKind::Limit,
                    site,
                    "is in a loop that never ends: nothing that it tests changes",
                );
            }
            Some(pause) => format!(
                "waits in this loop for {} to change, and no thread can go on to change it",
                self.name_of(pause.polled)
            ),
        };
        let other = waiters().find(|(.., other)| other.group.at != at).map(|(.., other)| *other);
        if let Some(Waiter { group, wait }) = other {
            let there = waiters().filter(|(.., waiter)| waiter.group.at == group.at);
            let threads: u32 = there.map(|(.., waiter)| waiter.group.mask.count_ones()).sum();
            let place = match wait {
                Wait::Lanes => "for other lanes",
                Wait::Barrier | Wait::GridBarrier => "at the barrier",
                Wait::Turn(_) | Wait::Memory(_) => "in the loop",
            };
            let who = if threads == 1 { "1 thread waits".into() } else { format!("{threads} threads wait") };
            what += &format!("; {who} {place} on {}", scene.describe_line(group.at));
        }
        if unstarted > 0 {
            let resident = paused.len();
            what += &format!(
                "; an H100 holds only {resident} of these blocks at once, so the rest cannot start: launch fewer"
            );
        }
        let finding = scene.finding(FaultKind::Deadlock, site, &what);
        match other {
            Some(other) => scene.with_other(finding, other.group.at).into(),
            None => finding.into(),
        }
    }

    /// What a message calls the word at a pointer.
    fn name_of(&mut self, pointer: u64) -> String {
        let Some(region) = self.memory.find(pointer).map(|place| &self.memory.regions[place]) else {
            return "memory".into();
        };
        let width = self.scene.program.arrays.get(region.number).map_or(4, |array| array.element.size.clamp(1, 8));
        self.scene.describe_place(Place { region, pointer, width })
    }

    /// The fault of threads that wait for one another at two places.
    pub(super) fn parted(&self, one: Site, place: &str, other: Site, fix: &str) -> Stop {
        let (thread, line) = (label(other.thread, self.scene.job.block), self.scene.describe_line(other.at));
        let what = format!("waits {place}, while thread {thread} waits at another, on {line}: {fix}");
        self.scene.with_other(self.scene.finding(FaultKind::Barrier, one, &what), other.at).into()
    }
}
