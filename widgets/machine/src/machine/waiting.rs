//! Notices lanes that go round a loop while they wait for another thread, so that the other gets to run.
//!
//! A loop that polls memory is suspected as soon as one of its turns changes nothing; any other loop, only when its
//! block has run for long. The warp's state is then saved, and compared after one more turn. If it is the same, and
//! memory has not changed, the loop would repeat for ever, so the lanes sleep until memory does change. If not, they
//! may still be waiting, and counting their tries, so they only let others go first.

use super::local::LocalMemory;
use super::roles::loop_reads_memory;
use super::warp::{Group, Pause, Wait, Warp};
use super::{Lanes, Machine, Step, lanes};

/// The turns of a polling loop after which the same lanes let others run, even though memory keeps changing.
const BUSY_TURNS: u32 = 64;

/// What a warp remembers from one turn of a loop to the next.
#[derive(Default)]
pub struct LoopWatch {
    /// The pointer through which it last polled memory.
    pub polled: u64,
    /// The lanes that last ended a turn of a polling loop, and the changes that memory had seen by then.
    last_turn: (u32, u64),
    /// The turns that those lanes have taken in a row.
    turns: u32,
    snapshot: Option<Box<Snapshot>>,
}

/// A warp at the end of a loop's turn.
struct Snapshot {
    group: Group,
    changes: u64,
    registers: Vec<Lanes>,
    local: LocalMemory,
    /// Whether the next turn has depended on nothing but these and memory.
    is_whole_story: bool,
    /// Whether it was taken because the block has run for long.
    is_overdue: bool,
}

impl LoopWatch {
    /// The warp has met other threads or read the clock, so two equal turns do not prove that a third will be equal.
    pub fn note_outside_influence(&mut self) {
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.is_whole_story = false;
        }
    }

    /// Some lanes have exchanged values.
    pub fn note_exchange(&mut self, lanes: u32) {
        if self.snapshot.as_ref().is_some_and(|snapshot| lanes & !snapshot.group.mask != 0) {
            self.note_outside_influence();
        }
    }
}

impl Machine<'_> {
    /// The running lanes jump back from `at` to `top`. Gives what they should wait for first, if anything.
    #[inline]
    pub(super) fn end_loop_turn(&mut self, warp: &mut Warp, at: usize, top: usize) -> Step<Option<Wait>> {
        if !self.roles.polls[at] && warp.loops.snapshot.is_none() && self.steps < self.pace.next_look {
            return Ok(None);
        }
        self.keep_pace(warp, at)?;
        Ok(self.judge_loop(warp, Group { at, mask: warp.mask }, top))
    }

    #[inline(never)]
    fn judge_loop(&mut self, warp: &mut Warp, group: Group, top: usize) -> Option<Wait> {
        let (changes, is_polling) = (self.memory.changes, self.roles.polls[group.at]);
        if let Some(before) = warp.loops.snapshot.take() {
            let pause = Pause { top, changes, polled: warp.loops.polled };
            // The registers of lanes that have ended hold leftovers, which change from turn to turn.
            let is_same =
                |(now, then): (&Lanes, &Lanes)| now == then || lanes(warp.alive).all(|it| now[it] == then[it]);
            let repeats = (before.is_whole_story, before.group, before.changes) == (true, group, changes)
                && warp.registers.all().zip(&before.registers).all(is_same)
                && warp.local == before.local;
            if repeats && (is_polling || loop_reads_memory(self.scene.program, self.scene.kernel, top, group.at)) {
                return Some(Wait::Memory(pause));
            }
            if is_polling || (before.is_overdue && self.roles.may_wait) {
                warp.loops.turns = 0;
                return Some(Wait::Turn(pause));
            }
        }
        let (is_overdue, watch) = (self.take_overdue(), &mut warp.loops);
        let mut is_idle = false;
        if is_polling {
            watch.turns = if watch.last_turn.0 == group.mask { watch.turns + 1 } else { 0 };
            is_idle = watch.last_turn == (group.mask, changes) || watch.turns >= BUSY_TURNS;
            watch.last_turn = (group.mask, changes);
        }
        if is_idle || is_overdue {
            let (registers, local) = (warp.registers.all().copied().collect(), warp.local.clone());
            watch.snapshot =
                Some(Box::new(Snapshot { group, changes, registers, local, is_whole_story: true, is_overdue }));
            // A large state takes time to save, however short the loop is.
            self.steps += (self.scene.kernel.registers as u64 + self.scene.kernel.local_bytes / 8) / 16;
        }
        None
    }
}
