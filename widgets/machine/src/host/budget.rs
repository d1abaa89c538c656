//! Counts a program's work, reports progress, and stops a program that is too large before it has used its budget.
//!
//! Now and then, the test of each loop that is running is watched for a few turns. If the loop has no other way out,
//! and its two sides approach each other at a steady pace, then the turns that remain and their cost are known.

use std::collections::BTreeMap;

use warpbook_model::notation::text::number;

use super::code::{Code, Step};
use super::interpret::Frame;
use super::{Flow, Host, Progress, Stop};
use crate::ir::{Body, FaultKind, Op};
use crate::limits;

/// Host instructions between reports of progress.
const CHECKPOINT_STEPS: u64 = 1 << 21;
/// Loops are watched from one checkpoint in this many, since a watched loop runs more slowly.
const WATCH_EVERY: u64 = 16;
/// A loop is judged once it has taken this many turns, and this share of some budget.
const LEAST_TURNS: u64 = 4;
const LEAST_SHARE: f64 = 0.002;
/// It is stopped if it needs this many times a budget. Later turns may cost less, as in a triangular nest.
const MARGIN: f64 = 2.0;
/// Only the outermost activations are watched, so that a deep recursion costs little.
const WATCHED_FRAMES: usize = 32;
/// Bytes that are copied or filled in the time of one instruction.
const BYTES_PER_STEP: u64 = 16;

const RESOURCES: [&str; 3] = ["host instructions", "warp instructions", "launches"];

#[derive(Default)]
pub struct Budget {
    pub host_steps: u64,
    pub warp_steps: u64,
    next_checkpoint: u64,
    checkpoints: u64,
    /// The counted loops of each function that has been looked at.
    loops: BTreeMap<usize, Vec<CountedLoop>>,
    /// By function and instruction.
    watches: BTreeMap<(usize, usize), Option<Watch>>,
}

/// A loop whose only way out follows a comparison of whole numbers.
struct CountedLoop {
    first: usize,
    last: usize,
    comparison: usize,
}

/// What a loop's comparison has been seen to do.
#[derive(Clone, Copy)]
struct Watch {
    base: usize,
    used_at_first: [u64; 3],
    first_gap: i64,
    /// What the gap between the two sides loses in each turn.
    stride: i64,
    turns: u64,
}

impl Budget {
    pub fn until_checkpoint(&self) -> u64 {
        self.next_checkpoint.saturating_sub(self.host_steps)
    }

    pub fn is_watching(&self) -> bool {
        !self.watches.is_empty()
    }
}

fn counted_loops(body: &Body) -> Vec<CountedLoop> {
    let target = |at: usize| body.code[at].op.target().map(|target| target as usize);
    let backward = (0..body.code.len()).filter_map(|at| Some((target(at).filter(|&first| first <= at)?, at)));
    let counted = |(first, last): (usize, usize)| {
        let mut exits = (first..=last).filter(|&at| match body.code[at].op {
            Op::Return => true,
            Op::Branch(..) if at == last => true,
            _ => target(at).is_some_and(|target| !(first..=last).contains(&target)),
        });
        let exit = exits.next().filter(|_| exits.next().is_none())?;
        let (test, branch) = (&body.code[exit.checked_sub(1)?], &body.code[exit]);
        let compares = matches!(test.op, Op::Binary(op, ty) if op.compares() && !ty.is_float());
        let decides = matches!(branch.op, Op::Branch(..)) && branch.inputs[0] == test.output;
        (compares && decides).then_some(CountedLoop { first, last, comparison: exit - 1 })
    };
    backward.collect::<BTreeMap<_, _>>().into_iter().filter_map(counted).collect()
}

impl Host<'_> {
    /// What has been used of each of the [`RESOURCES`].
    fn used(&self) -> [u64; 3] {
        [self.budget.host_steps, self.budget.warp_steps, self.report.launches.len() as u64]
    }

    fn allowed(&self) -> [u64; 3] {
        [self.options.max_host_steps, self.options.max_steps.into(), limits::LAUNCHES]
    }

    pub(super) fn charge_for_bytes(&mut self, bytes: u64) {
        self.budget.host_steps += bytes / BYTES_PER_STEP;
    }

    pub(super) fn checkpoint(&mut self) -> Flow {
        self.budget.next_checkpoint = self.budget.host_steps + CHECKPOINT_STEPS;
        self.budget.checkpoints += 1;
        if self.budget.checkpoints % WATCH_EVERY == 2 {
            self.watch_loops();
        }
        self.check_budget()
    }

    pub(super) fn progress(&self) -> Progress {
        let [host_steps, warp_steps, launches] = self.used();
        Progress { host_steps, warp_steps, launches, blocks: None }
    }

    pub(super) fn check_budget(&mut self) -> Flow {
        let (used, allowed) = (self.used(), self.allowed());
        if let Some(resource) = (0..RESOURCES.len()).find(|&resource| used[resource] > allowed[resource]) {
            let (most, what) = (number(allowed[resource] as f64), RESOURCES[resource]);
            let message = format!(
                "the program is still running at the limit of {most} {what}: look for a loop that never ends, or use \
                 a smaller problem or fewer repeats"
            );
            return Err(self.stop(FaultKind::Limit, message));
        }
        let progress = self.progress();
        if self.console.keep_going(progress) { Ok(()) } else { Err(Stop::Asked) }
    }

    /// Begins to watch the counted loops that are running, by sending their comparisons the general way.
    pub(super) fn watch_loops(&mut self) {
        for &Frame { function, at, .. } in self.frames.iter().take(WATCHED_FRAMES) {
            let body = &self.program.functions[function];
            let loops = self.budget.loops.entry(function).or_insert_with(|| counted_loops(body));
            for running in loops.iter().filter(|it| (it.first..=it.last).contains(&at)) {
                self.budget.watches.entry((function, running.comparison)).or_default();
                self.functions[function].steps[running.comparison].code = Code::General;
            }
        }
    }

    /// Is told the operands of an instruction, which may be a watched comparison.
    pub(super) fn observe_loop(&mut self, Frame { function, at, base }: Frame, left: u64, right: u64) -> Flow {
        let (gap, used, allowed) = (right.wrapping_sub(left) as i64, self.used(), self.allowed());
        let Some(entry) = self.budget.watches.get_mut(&(function, at)) else { return Ok(()) };
        let Some(watch) = entry else {
            *entry = Some(Watch { base, used_at_first: used, first_gap: gap, stride: 0, turns: 0 });
            return Ok(());
        };
        watch.turns += 1;
        if watch.turns == 1 {
            watch.stride = watch.first_gap.wrapping_sub(gap);
        }
        let Watch { used_at_first, first_gap, stride, turns, .. } = *watch;
        let is_steady = watch.base == base && first_gap.wrapping_sub(gap) == stride.wrapping_mul(turns as i64);
        if let Some(turns_left) = gap.checked_div(stride).filter(|&left| is_steady && left > 0) {
            let share = |resource: usize| (used[resource] - used_at_first[resource]) as f64 / allowed[resource] as f64;
            let tightest = (0..RESOURCES.len()).max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or(0);
            if turns < LEAST_TURNS || share(tightest) < LEAST_SHARE {
                return Ok(());
            }
            let excess = share(tightest) / turns as f64 * turns_left as f64;
            if excess > MARGIN {
                let [turns, excess, most] = [turns_left as f64, excess.ceil(), allowed[tightest] as f64].map(number);
                let message = format!(
                    "this loop has {turns} turns to go, which at its present pace is {excess} times the lab's limit \
                     of {most} {}: reduce the size or the count of repeats that bounds it",
                    RESOURCES[tightest]
                );
                return Err(self.stop(FaultKind::Limit, message));
            }
        }
        self.budget.watches.remove(&(function, at));
        let body = &self.program.functions[function];
        self.functions[function].steps[at] = Step::new(body, &body.code[at]);
        Ok(())
    }
}
