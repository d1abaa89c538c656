//! Loops in the walk: unrolled in full, by a few turns, or not at all. The sizes are those at which nvcc 13 changes
//! its mind.

use super::Subject;
use super::graph::{Facts, Id, Kind, Loop};
use super::state::{Place, State, width};
use super::walk::Walk;
use crate::ir::Binary::{Add, Greater, GreaterOrEqual, Less, LessOrEqual};
use crate::ir::{Op, Scalar};

/// The largest size of a loop that is unrolled in full.
const FULL_SIZE: usize = 512;
/// The same, where that keeps a local array in registers and the loop has no loop inside.
const SIZE_FOR_LOCALS: usize = 4096;
/// The same, after `#pragma unroll`.
const SIZE_ON_REQUEST: usize = 16_384;
/// The turns by which a loop is unrolled, if one turn is no larger than the size beside them.
const PARTIAL_SIZES: [(u32, usize); 2] = [(16, 20), (4, 100)];
/// The most turns by which a loop is unrolled on request.
const MOST_TURNS: u32 = 64;
/// The work after which no more is unrolled, so that any kernel is soon done.
const MOST_WORK: usize = 3_000_000;
/// The same for the size of the graph.
const MOST_NODES: usize = 100_000;
/// Stands for the loop that does the turns which a partly unrolled one leaves.
const REMAINDER: usize = usize::MAX;

/// What a trial shows of a place that a loop changes.
#[derive(Clone, Copy)]
struct Carried {
    place: Place,
    ty: Option<Scalar>,
    /// What each turn adds, if that is a constant.
    step: Option<i64>,
    /// What holds of it in every turn.
    facts: Option<Facts>,
}

/// What a walk of a loop has shown.
struct Trial {
    carried: Vec<Carried>,
    /// Whether it changed no place but those that were expected, and kept within their types.
    is_complete: bool,
    /// The branch at its start, if that is its only way out and compares a counter with a bound.
    test: Option<usize>,
}

impl Walk<'_> {
    pub(super) fn repeat(&mut self, top: usize, end: usize) {
        let Subject { program, kernel, .. } = self.subject;
        let request = [top, end].into_iter().find_map(|at| program.unrolling_of(kernel, at));
        let request = request.map(|unrolling| unrolling.turns);
        if self.unroll_fully(top, end, request) {
            return;
        }
        if self.carried[top].is_empty() {
            let mut is_written = vec![false; self.subject.kernel.registers];
            let outputs = self.subject.kernel.code[top..=end].iter().flat_map(|instruction| instruction.writes());
            outputs.for_each(|output| is_written[output as usize] = true);
            self.carried[top] = (1..is_written.len()).filter(|&at| is_written[at]).map(Place::Register).collect();
        }
        let (mark, loops) = (self.mark(), self.graph.loops.len());
        let trial = loop {
            let unknown = |&place| Carried { place, ty: None, step: None, facts: None };
            let carried: Vec<_> = self.carried[top].iter().map(unknown).collect();
            let trial = self.rolled(top, end, &carried, None);
            if trial.is_complete {
                break trial;
            }
            self.go_back(&mark);
        };
        if self.is_exhausted() {
            return;
        }
        let (size, is_innermost) = (self.size - mark.size, self.graph.loops.len() == loops + 1);
        self.go_back(&mark);
        let turns = match request {
            Some(Some(turns)) => turns.min(MOST_TURNS),
            _ if is_innermost => PARTIAL_SIZES.iter().find(|entry| size <= entry.1).map_or(1, |entry| entry.0),
            _ => 1,
        };
        if let Some(test) = trial.test {
            for turns in [turns, if turns > 4 { 4 } else { 1 }].into_iter().filter(|&turns| turns > 1) {
                self.rolled(top, end, &trial.carried, Some((test, turns)));
                self.join(REMAINDER);
            }
        }
        if self.state.is_some() {
            self.rolled(top, end, &trial.carried, None);
        }
        // What is left of an unrolled loop does not count against the loops around it.
        self.size = mark.size + size * turns.min(4) as usize;
    }

    fn is_exhausted(&self) -> bool {
        self.work > MOST_WORK || self.graph.nodes.len() > MOST_NODES
    }

    /// Walks turn after turn, for as long as each is known to be taken. Says whether the loop ended.
    fn unroll_fully(&mut self, top: usize, end: usize, request: Option<Option<u32>>) -> bool {
        let (mark, loops, locals) = (self.mark(), self.graph.loops.len(), self.local_accesses);
        let code = &self.subject.kernel.code;
        let leaves =
            |at: usize| code[at].op.target().is_some_and(|target| !(top + 1..=end).contains(&(target as usize)));
        // A test is a branch out of the loop, or over a jump out of it.
        let is_test = |&at: &usize| (top..=end).contains(&at) && (leaves(at) || leaves((at + 1).min(end)));
        let mut turns = 0;
        while !self.is_exhausted() {
            let decided = self.decided.len();
            self.walk(top..end + 1, Some(top));
            let is_decided = self.decided.drain(decided..).any(|at| is_test(&at));
            self.state = None;
            if !self.jumps.iter().any(|jump| jump.target == top) {
                return true;
            }
            turns += 1;
            let has_loops = self.graph.loops.len() > loops;
            let most = match request {
                Some(Some(most)) if turns > most as usize => 0,
                Some(_) => SIZE_ON_REQUEST,
                None if self.local_accesses > locals && self.indexes_locals(top, end) && !has_loops => SIZE_FOR_LOCALS,
                None => FULL_SIZE,
            };
            if !is_decided || (self.size - mark.size).max(turns) > most {
                break;
            }
            self.join(top);
        }
        self.go_back(&mark);
        false
    }

    /// Whether a loop's counter picks an element of a local array. Inner loops' counters do not count.
    fn indexes_locals(&self, top: usize, end: usize) -> bool {
        let kernel = self.subject.kernel;
        let is_local = |register: u32| match kernel.presets.get(register as usize) {
            Some(&crate::ir::Preset::Constant(bits)) => {
                (self.subject.extent)(bits).is_some_and(|array| array.space == crate::ir::Space::Local)
            }
            _ => false,
        };
        // The loop's own variables are those that its step, after any inner loop, writes.
        let step = (top + 1..=end).filter_map(|at| self.loop_ends[at]).max().map_or(top, |inner| inner + 1);
        let mut varies = vec![false; kernel.registers];
        kernel.code[step.min(end)..=end].iter().for_each(|instruction| varies[instruction.output as usize] = true);
        let mut is_pointer = vec![false; kernel.registers];
        varies[0] = false;
        kernel.code[top..=end].iter().any(|instruction| {
            let [pointer, index, ..] = instruction.inputs;
            let is_offset = matches!(instruction.op, Op::Offset(_));
            let points = is_offset && (is_local(pointer) || is_pointer[pointer as usize]);
            let found = points && varies[index as usize];
            if instruction.output != 0 {
                is_pointer[instruction.output as usize] = points;
                varies[instruction.output as usize] = instruction.reads().any(|input| varies[input as usize]);
            }
            found
        })
    }

    /// Writes a loop that stays a loop. With a test and a number, it does that many turns at once, while all are due.
    fn rolled(&mut self, top: usize, end: usize, carried: &[Carried], unrolling: Option<(usize, u32)>) -> Trial {
        let turns = unrolling.map_or(1, |unrolling| unrolling.1);
        let (outer, index, header) = (self.in_loop, self.graph.loops.len(), self.block() + 1);
        let entry = self.state.take().unwrap_or_default();
        self.graph.loops.push(Loop { header, parent: outer, unrolled: turns, at: end, ..Loop::default() });
        (self.in_loop, self.at) = (Some(index), end);
        let firsts: Vec<_> = carried.iter().map(|it| self.get(&entry, it.place)).collect();
        self.begin_block(&[(header - 1, 0)]);
        let (mut start, mut phis) = (State { remembered: Vec::new(), ..entry }, Vec::new());
        for (it, first) in carried.iter().zip(firsts) {
            let known = self.widened[top].iter().filter(|known| known.0 == it.place).map(|known| known.1);
            let ty = known.chain([it.ty.unwrap_or(self.graph[first].ty)]).max_by_key(|&ty| width(ty));
            let phi = self.pin(Kind::Phi, ty.unwrap_or(Scalar::U64), &[first]);
            self.graph[phi].facts = self.facts_in_every_turn(it, first, turns);
            self.set(&mut start, it.place, phi);
            phis.push(phi);
        }
        self.state = Some(start.clone());
        let passed_test = self.passed_test.take();
        if let Some((test, turns)) = unrolling {
            self.test_last_turn(top..test, carried, turns);
            self.passed_test = Some(test);
        }
        let jumps = self.jumps.len();
        for turn in 0..turns {
            if turn > 0 {
                self.join(top);
            }
            self.walk(top..end + 1, Some(top));
            self.state = None;
        }
        (self.graph.loops[index].last, self.in_loop, self.passed_test) = (self.block(), outer, passed_test);
        let is_complete = self.close(top, header, &start, carried, &phis);
        let carried: Vec<_> = carried.iter().zip(phis).filter_map(|(it, phi)| self.learn(it.place, phi)).collect();
        let test = self.counting_test(top, header).filter(|_| self.jumps.len() == jumps + 1);
        Trial { carried, is_complete, test }
    }

    fn facts_in_every_turn(&self, carried: &Carried, first: Id, turns: u32) -> Facts {
        let first = self.graph[first].facts;
        let Some(step) = carried.facts else { return Facts::default() };
        Facts {
            array: first.array,
            zeros: first.zeros.min(step.zeros + turns.trailing_zeros()),
            is_natural: first.is_natural && step.is_natural,
            is_uniform: first.is_uniform && step.is_uniform,
        }
    }

    /// Leaves for the remainder unless the last of the next few turns is due. `code` leads up to the loop's test.
    fn test_last_turn(&mut self, code: std::ops::Range<usize>, carried: &[Carried], turns: u32) {
        let Some(now) = self.state.clone() else { return };
        let mut ahead = now.clone();
        for it in carried {
            if let (Some(step), Some(ty)) = (it.step, it.ty) {
                let value = self.get(&now, it.place);
                let value = self.plus(ty, value, step.wrapping_mul(i64::from(turns) - 1));
                self.set(&mut ahead, it.place, value);
            }
        }
        self.state = Some(ahead);
        self.walk(code.clone(), Some(code.start));
        let test = &self.subject.kernel.code[code.end];
        if let (Some(ahead), Op::Branch(when, _)) = (self.state.replace(now), test.op) {
            self.at = code.end;
            self.branch(ahead.registers[test.inputs[0] as usize], when, REMAINDER);
        }
    }

    /// Leads the jumps back to the header. Says whether they change only what has a phi, and fit its type. If one
    /// does not, the turn was simplified on a false premise: a counter that starts at 0 was taken for a truth value.
    fn close(&mut self, top: usize, header: usize, start: &State, carried: &[Carried], phis: &[Id]) -> bool {
        let mut is_complete = true;
        for jump in self.take_jumps(top) {
            self.graph.blocks[jump.from.0].next[jump.from.1] = header;
            self.graph.blocks[header].predecessors.push(jump.from);
            for (it, &phi) in carried.iter().zip(phis) {
                let next = self.get(&jump.state, it.place);
                self.graph[phi].inputs.push(next);
                let (assumed, found) = (self.graph[phi].ty, self.widest_type(&self.graph[phi].inputs));
                if width(found) > width(assumed) {
                    self.widened[top].push((it.place, found));
                    is_complete = false;
                }
                if width(found) >= width(assumed) {
                    self.graph[phi].ty = found;
                }
            }
            for (&pointer, &(value, size)) in &jump.state.locals {
                let place = Place::Local(pointer, size);
                if self.get(start, place) != value && !self.carried[top].contains(&place) {
                    self.carried[top].push(place);
                    is_complete = false;
                }
            }
        }
        is_complete
    }

    /// What the loop does to a place, unless it leaves it as it was.
    fn learn(&self, place: Place, phi: Id) -> Option<Carried> {
        let (ty, nexts) = (self.graph[phi].ty, &self.graph[phi].inputs[1..]);
        let &next = nexts.iter().find(|&&next| next != phi)?;
        let mut carried = Carried { place, ty: Some(ty), step: None, facts: None };
        if nexts.len() > 1 {
            return Some(carried);
        }
        let (rest, term) = self.split(next, ty);
        let mut facts = Facts { array: None, zeros: term.trailing_zeros(), is_natural: term >= 0, is_uniform: true };
        let (scale, added) = match (self.graph[rest].kind, &self.graph[rest].inputs[..]) {
            _ if rest == phi => return Some(Carried { step: Some(term), facts: Some(facts), ..carried }),
            (Kind::Pure(Op::Offset(size)), &[pointer, index]) if pointer == phi => (size, index),
            (Kind::Pure(Op::Binary(Add, ty)), &[a, b]) if !ty.is_float() && (a == phi || b == phi) => (1, a ^ b ^ phi),
            _ => return Some(carried),
        };
        let added = self.graph[added].facts;
        facts.zeros = facts.zeros.min(added.zeros + scale.trailing_zeros());
        facts.is_natural &= added.is_natural;
        facts.is_uniform = added.is_uniform;
        carried.facts = Some(facts);
        Some(carried)
    }

    /// The branch that ends a loop's first block, if only arithmetic precedes it and it tests a counter with a
    /// constant step against a bound.
    fn counting_test(&self, top: usize, header: usize) -> Option<usize> {
        let (graph, block) = (&self.graph, &self.graph.blocks[header]);
        let test = &graph[block.condition?];
        let Kind::Pure(Op::Binary(Less | LessOrEqual | Greater | GreaterOrEqual, ty)) = test.kind else { return None };
        let counts = |value: Id| {
            let mut counter = self.split(value, ty).0;
            if let Kind::Pure(Op::Convert(..)) = graph[counter].kind {
                counter = graph[counter].inputs[0];
            }
            let is_phi = graph[counter].kind == Kind::Phi && graph[counter].block == header;
            let step = is_phi.then(|| self.learn(Place::Register(0), counter)?.step).flatten();
            step.is_some_and(|step| step > 0 || ty.is_signed())
        };
        let is_fixed = |value: Id| graph[value].earliest < header;
        let (a, b) = (test.inputs[0], test.inputs[1]);
        let code = self.subject.kernel.code.get(top..block.at)?;
        let is_simple = block.nodes.iter().all(|&node| graph[node].kind == Kind::Phi)
            && code.iter().all(|instruction| instruction.op.target().is_none())
            && self.jumps.last().is_some_and(|jump| jump.from.0 == header);
        (is_simple && !ty.is_float() && ((counts(a) && is_fixed(b)) || (counts(b) && is_fixed(a)))).then_some(block.at)
    }
}
