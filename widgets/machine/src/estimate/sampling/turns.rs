//! Which turns of a loop to run.
//!
//! The turns up to the next at which a comparison of the loop's counters changes its answer, or its operand wraps, are
//! alike. If they are many, the sample skips to their middle, runs a few to warm the caches, measures a window that
//! stands for all that it skips, and skips to the last. Work that grows from turn to turn therefore comes out right too.

use warpbook_model::hardware::memory::LANES;

use super::plan::Awaited;
use super::run::{Run, Warp};
use super::wraps::{Wrapping, number};
use crate::estimate::compiler::{Id, Kind, signed};
use crate::ir::Binary::{Equal, Greater, LessOrEqual, NotEqual};
use crate::ir::{Binary, Op};
use crate::machine::{Lanes, compute_lanes, lanes};

/// The windows for which a loop that data may end is run, before it is taken to go on to its bound.
const PATIENCE: u64 = 8;
/// The turns after which a loop with no bound in sight is looked at again.
const TURNS_BETWEEN_LOOKS: u64 = 16;
/// A loop of more turns than this is taken to have no bound.
const MOST_TURNS: u64 = 1 << 40;
/// Once a block has taken one in so many of its steps, a window stands for a test whose operand keeps wrapping.
const SHARE_FOR_WRAPS: u64 = 4;

/// A warp's way through one loop.
pub struct Turns {
    /// The loop's place in the graph.
    index: usize,
    /// The present turn, counting those that were skipped.
    turn: u64,
    /// The turn at which its phase ends.
    due: u64,
    phase: Phase,
    outer_weight: f64,
    /// The turn in which it was told to take the next way out.
    leaving_since: Option<u64>,
}

#[derive(Clone, Copy)]
enum Phase {
    Plain,
    /// With the turns that the window stands for beside its own, and those of them that are still to skip.
    Warming {
        skipped: u64,
        left: u64,
    },
    /// With the lines that the warp had brought into the caches before.
    Measuring {
        skipped: u64,
        left: u64,
        allocated: [f64; 2],
    },
}

impl Run<'_> {
    /// Notes the loops that the running lanes have left, and the turn that they may be starting.
    pub(super) fn follow_loops(&mut self, warp: &mut Warp) {
        let graph = &self.setting.plan.graph;
        while let Some(left) = warp.loops.pop_if(|turns| !graph.loops[turns.index].contains(warp.block)) {
            warp.weight = left.outer_weight;
        }
        let Some(index) = graph.loop_headed_by(warp.block) else { return };
        let first =
            Turns { index, turn: 0, due: 0, phase: Phase::Plain, outer_weight: warp.weight, leaving_since: None };
        let again = warp.loops.pop_if(|turns| turns.index == index);
        let mut turns = again.map_or(first, |turns| Turns { turn: turns.turn + 1, ..turns });
        let most = match self.setting.plan.loops[index].waits {
            _ if self.is_late() => 0,
            _ if self.probe.is_some() => 1,
            Awaited::Nothing => u64::MAX,
            Awaited::Signal => 1,
            Awaited::Turn => LANES as u64,
        };
        if turns.turn >= most {
            turns.leaving_since.get_or_insert(turns.turn);
            self.has_left_early = true;
            let unfinished = &mut self.sample.unfinished_loops;
            if most == 0 && (turns.turn > 0 || unfinished.is_empty()) && !unfinished.contains(&index) {
                unfinished.push(index);
            }
        } else if turns.turn >= turns.due && self.probe.is_none() {
            self.next_phase(warp, &mut turns);
        }
        warp.loops.push(turns);
    }

    /// The way that the running lanes must take from their basic block, to get out of a loop that they are leaving.
    pub(super) fn forced_way(&self, warp: &Warp) -> Option<usize> {
        let graph = &self.setting.plan.graph;
        let repeat = &graph.loops[warp.loops.last().filter(|turns| turns.leaving_since.is_some())?.index];
        let block = &graph.blocks[warp.block];
        let is_out = |to: usize| !repeat.contains(to);
        // A `break` is a block of its own, which only jumps.
        let breaks = |to: usize| graph.blocks[to].condition.is_none() && graph.blocks[to].next[0] < graph.blocks.len();
        let leads_out = |&to: &usize| is_out(to) || (breaks(to) && is_out(graph.blocks[to].next[0]));
        block.condition.and_then(|_| block.next.iter().position(leads_out))
    }

    /// Whether lanes that jump back to a header have found no way out of its loop in a whole turn.
    pub(super) fn is_endless(&self, warp: &Warp, header: usize) -> bool {
        let graph = &self.setting.plan.graph;
        let turns = warp.loops.iter().rfind(|turns| graph.loops[turns.index].header == header);
        turns.is_some_and(|turns| turns.leaving_since.is_some_and(|since| turns.turn > since))
    }

    fn next_phase(&mut self, warp: &mut Warp, turns: &mut Turns) {
        let repeat = &self.setting.plan.graph.loops[turns.index];
        let window = (self.effort.window / u64::from(repeat.unrolled)).max(1);
        let warming = (window / 4).max(1);
        match turns.phase {
            Phase::Plain if !repeat.is_counted && turns.turn < PATIENCE * self.effort.window => {
                turns.due = PATIENCE * self.effort.window;
            }
            Phase::Plain => match self.study(warp, turns) {
                (steps, Some(alike)) if alike > 2 * (window + warming) => {
                    if !repeat.is_counted && !self.sample.presumed_loops.contains(&turns.index) {
                        self.sample.presumed_loops.push(turns.index);
                    }
                    let skipped = alike - 1 - warming - window;
                    // Windows start at round numbers, so that loops over the same data meet in the caches.
                    let excess = (turns.turn + warming + skipped / 2) % window;
                    let before = (skipped / 2).saturating_sub(excess);
                    self.skip(warp, turns, &steps, before);
                    (turns.phase, turns.due) =
                        (Phase::Warming { skipped, left: skipped - before }, turns.turn + warming);
                }
                (_, alike) => turns.due = turns.turn + alike.unwrap_or(TURNS_BETWEEN_LOOKS),
            },
            Phase::Warming { skipped, left } => {
                warp.weight = turns.outer_weight * (1.0 + skipped as f64 / window as f64);
                (turns.phase, turns.due) =
                    (Phase::Measuring { skipped, left, allocated: warp.allocated }, turns.turn + window);
            }
            Phase::Measuring { skipped, left, allocated } => {
                let steps = self.study(warp, turns).0;
                self.skip(warp, turns, &steps, left);
                for (level, before) in allocated.into_iter().enumerate() {
                    let unseen = (warp.allocated[level] - before) * skipped as f64 / window as f64;
                    warp.allocated[level] += unseen;
                    self.sample.caches.allocated[level] += unseen;
                }
                (warp.weight, turns.phase, turns.due) = (turns.outer_weight, Phase::Plain, turns.turn + 1);
            }
        }
    }

    fn skip(&mut self, warp: &mut Warp, turns: &mut Turns, steps: &[Lanes], count: u64) {
        let plan = &self.setting.plan;
        for (&(counter, next), step) in plan.loops[turns.index].counters.iter().zip(steps) {
            let (ty, values) = (plan.graph[next].ty, &mut warp.slots[plan.slots[counter as usize]]);
            for lane in lanes(warp.mask) {
                values[lane] = ty.wrap(values[lane].wrapping_add(step[lane].wrapping_mul(count)));
            }
        }
        turns.turn += count;
        self.has_skipped = true;
    }

    /// What a turn adds to each counter, and the turns from this one on in which every test gives its present answer.
    fn study(&mut self, warp: &Warp, &Turns { index, turn, .. }: &Turns) -> (Vec<Lanes>, Option<u64>) {
        let (plan, graph) = (&self.setting.plan, &self.setting.plan.graph);
        let repeat = &plan.loops[index];
        let ids: Vec<Id> = repeat.counters.iter().map(|it| it.0).chain(repeat.evaluated.iter().copied()).collect();
        let value = |values: &[Lanes], id: Id| match ids[..values.len()].iter().rposition(|&it| it == id) {
            Some(place) => values[place],
            None => warp.slots[plan.slots[id as usize]],
        };
        let evaluate = |mut values: Vec<Lanes>| {
            for &id in &repeat.evaluated {
                let (Kind::Pure(op), mut result) = (graph[id].kind, [0; LANES]) else { continue };
                let [a, b] = [0, graph[id].inputs.len() - 1].map(|input| value(&values, graph[id].inputs[input]));
                compute_lanes(op, &a, &b, &b, warp.mask, &mut result);
                values.push(result);
            }
            values
        };
        let now = evaluate(repeat.counters.iter().map(|it| value(&[], it.0)).collect());
        let next = evaluate(repeat.counters.iter().map(|it| value(&now, it.1)).collect());
        self.sample.steps += 4 * (ids.len() + repeat.tests.len()) as u64;
        let mut wrappings = Vec::new();
        let of_inputs = |wrappings: &[Wrapping], id: Id| {
            let places = graph[id].inputs.iter().filter_map(|input| ids.iter().position(|it| it == input));
            places.filter_map(|place| wrappings.get(place).copied()).fold(Wrapping::NEVER, Wrapping::sooner)
        };
        for (place, &id) in ids.iter().enumerate() {
            // A counter's own type may be wider than that of its sums, to hold its first value.
            let (ty, inherited) = match repeat.counters.get(place) {
                Some(&(_, sum)) => (graph[sum].ty, Wrapping::NEVER),
                None => (graph[id].ty, of_inputs(&wrappings, id)),
            };
            wrappings.push(Wrapping::of(ty, &now[place], &next[place], warp.mask).sooner(inherited));
        }
        let is_hurried = self.sample.steps > self.effort.most_steps / SHARE_FOR_WRAPS;
        let (mut alike, mut first_wrap) = (MOST_TURNS, u64::MAX);
        let header = &graph.blocks[graph.loops[index].header];
        for (id, test) in repeat.tests.iter().map(|&id| (id, &graph[id])) {
            let wrapping = of_inputs(&wrappings, id);
            // A test that has been through all its operand's values is not the one that ends the loop.
            if is_hurried && turn >= wrapping.period {
                continue;
            }
            first_wrap = first_wrap.min(wrapping.first);
            let (op, ty, bound) = match test.kind {
                Kind::Pure(Op::Binary(op, ty)) => (op, ty, Some(test.inputs[1])),
                _ => (NotEqual, graph[test.inputs[0]].ty, None),
            };
            let [a, next_a] = [&now, &next].map(|values| value(values, test.inputs[0]));
            let [b, next_b] = [&now, &next].map(|values| bound.map_or([0; LANES], |bound| value(values, bound)));
            for lane in lanes(warp.mask) {
                // A lane that leaves now has no turns to skip.
                let way = header.next[Op::Binary(op, ty).apply_slowly(a[lane], b[lane], 0) as usize & 1];
                if header.condition == Some(id) && !graph.loops[index].contains(way) {
                    alike = alike.min(1);
                }
                let slope =
                    signed(ty, next_a[lane].wrapping_sub(a[lane]).wrapping_sub(next_b[lane].wrapping_sub(b[lane])));
                alike = alike.min(first_change(op, number(ty, a[lane]) - number(ty, b[lane]), slope.into()));
            }
        }
        let step = |(place, &(_, sum)): (usize, &(Id, Id))| {
            std::array::from_fn(|lane| signed(graph[sum].ty, next[place][lane].wrapping_sub(now[place][lane])) as u64)
        };
        (repeat.counters.iter().enumerate().map(step).collect(), (alike < MOST_TURNS).then_some(alike.min(first_wrap)))
    }
}

/// The first turn in which a comparison changes its answer, if the difference of its operands grows by `slope` in each.
fn first_change(op: Binary, difference: i128, slope: i128) -> u64 {
    // Each ordering becomes the question whether this is negative.
    let gap = difference - i128::from(matches!(op, LessOrEqual | Greater));
    let turn = match op {
        _ if slope == 0 => None,
        Equal | NotEqual if gap == 0 => Some(1),
        Equal | NotEqual => Some(-gap / slope).filter(|&turn| turn > 0 && gap % slope == 0),
        _ if gap < 0 && slope > 0 => Some((slope - 1 - gap) / slope),
        _ if gap >= 0 && slope < 0 => Some(gap / -slope + 1),
        _ => None,
    };
    turn.and_then(|turn| u64::try_from(turn).ok()).unwrap_or(u64::MAX)
}
