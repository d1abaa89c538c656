//! Says why nothing can move.

use warpbook_model::hardware::mbarrier;
use warpbook_model::notation::text::count;

use super::faults::{Place, Site, label};
use super::schedule::Block;
use super::sync::{BarrierId, late_warp};
use super::warp::{Group, Wait, Waiter, Warp};
use super::{Machine, Stop};
use crate::ir::FaultKind;

/// The places at which threads wait that a deadlock lists.
const LISTED_WAITS: usize = 4;

fn threads_wait(threads: u32) -> String {
    if threads == 1 { "1 thread waits".into() } else { format!("{threads} threads wait") }
}

fn awaited(wait: Wait) -> &'static str {
    match wait {
        Wait::Lanes | Wait::Warp => "for other lanes",
        Wait::Phase { barrier: BarrierId::Memory { .. }, .. } => "for an mbarrier",
        Wait::Barrier | Wait::GridBarrier | Wait::Phase { .. } => "at the barrier",
        Wait::Turn(_) | Wait::Memory(_) => "in the loop",
        Wait::Warpgroup { .. } => "for other warps",
        Wait::Registers { .. } => "for registers",
    }
}

/// "its one arrival", "all 40 of its arrivals" or "8 of its 40 arrivals".
fn part_of(part: u32, whole: u32, noun: &str) -> String {
    match (part, whole) {
        (1, 1) => format!("its one {noun}"),
        _ if part == whole => format!("all {whole} of its {noun}s"),
        _ => format!("{part} of its {whole} {noun}s"),
    }
}

impl Machine<'_> {
    /// Says who waits for what in the running cluster, which no other can help. It starts with the likeliest cause.
    pub(super) fn cluster_deadlock(&self, blocks: &[Block]) -> Stop {
        // One waiter for each thing that is waited for at each place, with the threads that do so.
        let mut waits: Vec<(&Block, &Warp, &Waiter, u32)> = Vec::new();
        for (block, (warp, waiter)) in blocks.iter().flat_map(|block| block.waiters().map(move |it| (block, it))) {
            let threads = waiter.group.mask.count_ones();
            match waits.iter_mut().find(|known| (known.2.group.at, known.2.wait) == (waiter.group.at, waiter.wait)) {
                Some(known) => known.3 += threads,
                None => waits.push((block, warp, waiter, threads)),
            }
        }
        let first = (0..waits.len()).min_by_key(|&index| self.innocence(waits[index].2.wait)).unwrap_or(0);
        let (block, warp, waiter, _) = waits.remove(first);
        let site = block.site(warp, waiter.group.at, waiter.group.mask);
        let mut what = format!("waits {}", self.describe_wait(block, warp, waiter, block.number));
        for &(other, warp, waiter, threads) in waits.iter().take(LISTED_WAITS) {
            let (line, awaited) =
                (self.scene.describe_call(waiter.group.at), self.describe_wait(other, warp, waiter, block.number));
            what += &format!("; {} on {line} {awaited}", threads_wait(threads));
        }
        what += &format!(". No thread can go on: {}", self.deadlock_advice(waiter.wait));
        let finding = self.scene.sync_finding(FaultKind::Deadlock, site, &what);
        match waits.iter().find(|other| other.2.group.at != site.at) {
            Some(other) => self.scene.with_other_call(finding, other.2.group.at).into(),
            None => finding.into(),
        }
    }

    fn state_of(&self, barrier: BarrierId) -> Option<mbarrier::Barrier> {
        self.sync.barriers.get(&barrier).map(|barrier| barrier.state)
    }

    /// How unlikely a wait is to be a deadlock's cause. A phase that is half done is likelier than one not begun.
    fn innocence(&self, wait: Wait) -> u32 {
        let Wait::Phase { barrier, .. } = wait else {
            return if matches!(wait, Wait::Registers { .. }) {
                0
            } else if matches!(wait, Wait::Warpgroup { .. }) {
                4
            } else {
                6
            };
        };
        match self.state_of(barrier) {
            Some(state) if state.bytes != 0 => 1,
            _ if matches!(barrier, BarrierId::Cluster { .. }) => 5,
            Some(state) if state.pending == state.arrivals => 3,
            _ => 2,
        }
    }

    /// What follows "waits", in a fault of a thread of block `from`.
    fn describe_wait(&self, block: &Block, warp: &Warp, waiter: &Waiter, from: u32) -> String {
        match waiter.wait {
            Wait::Phase { barrier, phases } => {
                let (name, phase) = (self.scene.name_barrier(barrier, from), phases.saturating_sub(1));
                let Some(mbarrier::Barrier { arrivals, pending, bytes, .. }) = self.state_of(barrier) else {
                    return format!("for {name}, which has been invalidated");
                };
                if !waiter.is_testing() {
                    return format!(
                        "at {name}, whose phase {phase} still needs {}",
                        part_of(pending, arrivals, "thread")
                    );
                }
                let (owed, amount) =
                    (part_of(pending, arrivals, "arrival"), count(bytes.unsigned_abs().into(), "byte"));
                let state = match (pending, bytes) {
                    (_, 0) => format!("still needs {owed}"),
                    (0, 1..) => format!("has all its arrivals, but still needs {amount}"),
                    (0, _) => format!("has all its arrivals, but has had {amount} more than it expects"),
                    (_, 1..) => format!("still needs {owed} and {amount}"),
                    _ => format!("still needs {owed}, and has had {amount} more than it expects"),
                };
                format!("for phase {phase} (parity {}) of {name}, which {state}", phase % 2)
            }
            Wait::Warpgroup { groups } => {
                let late = late_warp(block, warp, groups).unwrap_or(warp).index;
                format!("for a `wgmma` that warp {late} of the warpgroup has not committed")
            }
            Wait::Registers { count } => {
                let (most, first) = (self.registers_within_reach(block, warp), self.first_registers());
                format!(
                    "for {count} registers a thread, but can have only {most}, since each began with at most {first}"
                )
            }
            wait => awaited(wait).into(),
        }
    }

    fn deadlock_advice(&self, wait: Wait) -> String {
        let advice = match wait {
            Wait::Phase { barrier: id @ BarrierId::Memory { .. }, .. } => match self.sync.barriers.get(&id) {
                None => "invalidate an mbarrier only after the last wait for it",
                Some(it) if it.state.bytes != 0 => "give `expect_tx` exactly the bytes that the phase's copies bring",
                Some(it) if it.state.pending < it.state.arrivals => {
                    let origin = self.scene.describe_call(it.origin);
                    return format!("make the count on {origin} that of the arrivals in each phase");
                }
                Some(it) if it.state.phase == 0 => {
                    "check that some thread arrives, and the first parity: a fresh mbarrier lets a wait for parity 1 through, \
                     and holds one for parity 0"
                }
                _ => {
                    "check that each phase gets its arrivals, and that the parity flips once in each round of the ring"
                }
            },
            Wait::Phase { barrier: BarrierId::Named { .. }, .. } => {
                "make the count that of the threads that arrive, and let both sides come equally often"
            }
            Wait::Phase { .. } => "every thread of the cluster must arrive, or end",
            Wait::Registers { .. } => "let other warps give up more with `setmaxnreg.dec`, or ask for fewer",
            _ => "all four warps of a warpgroup must execute the same `wgmma` instructions",
        };
        advice.into()
    }

    /// The fault of lanes at an aligned instruction, whose warp's other lanes wait elsewhere.
    pub(super) fn split_warp(&self, warp: &Warp, group: Group) -> Stop {
        let other = warp.waiting.iter().map(|waiter| waiter.group).find(|other| other.at != group.at).unwrap_or(group);
        let (thread, line) = (
            label(self.site(warp, other.at, other.mask).thread, self.scene.job.block),
            self.scene.describe_call(other.at),
        );
        let what = format!(
            "waits at an instruction that the whole warp must execute together, while thread {thread} waits on {line}: \
             move it out of the branch that splits the warp"
        );
        let finding = self.scene.sync_finding(FaultKind::Barrier, self.site(warp, group.at, group.mask), &what);
        self.scene.with_other_call(finding, other.at).into()
    }

    /// Says who waits for what. A thread that waits in a loop is named first, since barriers only wait for it.
    pub(super) fn deadlock(&mut self, paused: &[&Block], unstarted: usize) -> Stop {
        let scene = self.scene;
        let waiters =
            || paused.iter().flat_map(|block| block.waiters().map(move |(warp, waiter)| (block, warp, waiter)));
        let first = waiters().min_by_key(|(block, _, waiter)| {
            (waiter.pause().is_none(), waiter.wait != Wait::GridBarrier, block.number)
        });
        let (block, warp, waiter) = first.expect("a paused block has lanes that wait");
        let (at, site) = (waiter.group.at, block.site(warp, waiter.group.at, waiter.group.mask));
        if unstarted > 0 && scene.affordable_blocks() < scene.resident_blocks() {
            let what =
                format!("waits for other blocks, and the lab has room for only {} at once: try fewer", paused.len());
            return self.stop(FaultKind::Limit, site, &what);
        }
        let mut what = match waiter.pause() {
            None if waiters().any(|(.., other)| other.wait != Wait::GridBarrier) => {
                "waits for the whole grid, and not all of it can come".into()
            }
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
            what += &format!("; {} {} on {}", threads_wait(threads), awaited(wait), scene.describe_call(group.at));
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
