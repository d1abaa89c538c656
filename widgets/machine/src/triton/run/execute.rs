//! Follows a program's instructions: its branches, its loops, and its budget of steps.

use super::{Halt, Loop, Machine, Step};
use crate::ir::Scalar;
use crate::limits;
use crate::report::FaultKind;
use crate::triton::kernel::{Instruction, Note, Op, Value};
use crate::triton::observer::{Moment, TileWork, WorkKind};

impl Machine<'_> {
    /// Runs the present program to its end, or to that of the function that it is applying.
    pub(super) fn execute(&mut self) -> Step {
        let kernel = self.kernel;
        while let Some(instruction) = kernel.code.get(self.program.at) {
            self.lines[instruction.line].warp_instructions += instruction.steps;
            self.spend(instruction.steps)?;
            if let Some(kind) = instruction.work {
                self.tell_work(instruction, kind);
            }
            let mut next = self.program.at + 1;
            match instruction.op {
                Op::Yield => return Ok(()),
                Op::Label(_) => {}
                Op::Jump(target) => next = target,
                Op::JumpUnless(target) if self.decide(instruction.operands[0]) == 0 => next = target,
                Op::JumpUnless(_) => {}
                Op::EnterLoop { descends, stages } => self.enter_loop(instruction, descends, stages)?,
                Op::Turn(exit) => next = if self.turn(instruction)? { next } else { exit },
                Op::LeaveLoop => {
                    self.program.loops.pop();
                    self.observer.leave_loop();
                }
                Op::Statement(ref note) => self.tell_statement(instruction, note)?,
                Op::Load { route, is_volatile } => self.load(instruction, route, is_volatile)?,
                Op::Store(route) => self.store(instruction, route)?,
                Op::Atomic(kind, ordering, route) => self.atomic(instruction, kind, ordering, route)?,
                Op::Window { checked, route } => self.window(instruction, checked, route)?,
                Op::Print { ref prefix, is_hex } => self.print(instruction, prefix, is_hex),
                Op::Assert(ref message) => self.assert(instruction, message)?,
                Op::Find(beats, axis) => self.find(instruction, beats, axis),
                Op::Apply { fold, made, end } => {
                    self.apply(instruction, fold, made, end)?;
                    next = end;
                }
                _ => self.compute(instruction)?,
            }
            self.program.at = next;
        }
        Ok(())
    }

    /// An instruction with one result, and no other effect.
    fn compute(&mut self, instruction: &Instruction) -> Step {
        let result = instruction.results[0];
        let mut out = self.open(result);
        match instruction.op {
            Op::Constant(bits) => out.bits.fill(bits),
            Op::ProgramId(axis) => out.bits.fill(Scalar::I32.wrap(self.program.id[axis].into())),
            Op::Programs(axis) => out.bits.fill(Scalar::I32.wrap(self.grid[axis].into())),
            Op::Range(start) => out.bits.iter_mut().zip(start..).for_each(|(bits, number)| *bits = number as u64),
            Op::View { start, ref strides } => self.view(instruction, start, strides, &mut out),
            Op::Join => self.join(instruction, &mut out),
            Op::Gather(axis) => self.gather(instruction, axis, &mut out)?,
            Op::Histogram => self.histogram(instruction, &mut out),
            Op::Sort { descends } => self.sort(instruction, descends, &mut out),
            Op::Fold(op, fold) => self.fold(instruction, op, fold, &mut out),
            Op::Dot { passes } => {
                self.dot(instruction, passes, &mut out);
                if self.is_sample() {
                    self.begin_guessing();
                }
            }
            _ => self.elementwise(instruction, &mut out),
        }
        self.close(result, out);
        Ok(())
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: u64) -> Step {
        self.steps += steps;
        self.program.steps += steps;
        if self.steps > self.most_steps || self.program.steps > self.most_steps / limits::BLOCK_SHARE {
            return Err(self.out_of_steps());
        }
        Ok(())
    }

    /// A scalar on which the program's path depends.
    fn decide(&mut self, value: Value) -> u64 {
        let (bits, origin) = (self.read(value).at(0), self.read(value).origin(0));
        if origin != 0 && self.applying == 0 {
            self.undefined((value, 0), None, origin, "chooses its path by");
        }
        bits
    }

    fn enter_loop(&mut self, instruction: &Instruction, descends: bool, stages: Option<u32>) -> Step {
        let (turns_left, weight, mut turns) = (self.most_turns, self.weight(), None);
        let mut entered = Loop { next: 0, step: 0, turns_left, weight, seen: None, is_cut: true };
        if let [start, stop, step] = instruction.operands[..] {
            let is_signed = self.kernel.tiles[start].ty.held().is_signed();
            let [start, stop, step] = [start, stop, step].map(|value| self.decide(value));
            (entered.next, entered.step) = (start, step);
            let (low, high, stride) = if descends { (stop, start, step.wrapping_neg()) } else { (start, stop, step) };
            let has_turns = if is_signed { (low as i64) < high as i64 } else { low < high };
            if has_turns && stride as i64 <= 0 {
                let message = format!("would never leave this loop, whose step is {}", step as i64);
                return Err(self.stop(FaultKind::Limit, None, &message));
            }
            let all = if has_turns { high.wrapping_sub(low).div_ceil(stride) } else { 0 };
            (entered.turns_left, entered.is_cut) = (all.min(self.most_turns), all > self.most_turns);
            entered.weight *= all as f64 / entered.turns_left.max(1) as f64;
            turns = Some(all);
        }
        self.observer.enter_loop(self.program.at, instruction.span, turns, stages);
        self.program.loops.push(entered);
        Ok(())
    }

    /// Begins a turn, if there is one. A `while` loop that only looked at memory in its last turn waits first.
    fn turn(&mut self, instruction: &Instruction) -> Step<bool> {
        let (changes, polls) = (self.changes, self.program.polls);
        let seen = self.program.loops.last_mut().and_then(|it| it.seen.take());
        let has_polled = seen.is_some_and(|seen| seen.0 == changes && seen.1 != polls);
        let waits = has_polled && instruction.results.is_empty() && self.applying == 0;
        if waits && self.races.is_some() {
            return Err(Halt::Wait);
        }
        // No store will ever end a sample's wait.
        let state = (waits && self.is_sample()).then(|| self.program.digest());
        let is_stuck = state.is_some() && std::mem::replace(&mut self.program.last_state, state) == state;
        let Some(present) = self.program.loops.last_mut() else { return Ok(false) };
        if present.turns_left == 0 || is_stuck {
            if present.is_cut {
                self.observer.cut_loop();
                self.begin_guessing();
            }
            return Ok(false);
        }
        let bits = present.next;
        (present.next, present.seen) = (bits.wrapping_add(present.step), Some((changes, polls)));
        present.turns_left -= 1;
        if let Some(&variable) = instruction.results.first() {
            self.set_scalar(variable, bits, 0);
        }
        Ok(true)
    }

    pub(super) fn set_scalar(&mut self, value: Value, bits: u64, origin: u32) {
        let mut out = self.open(value);
        out.bits[0] = bits;
        out.set_origin(0, origin);
        self.close(value, out);
    }

    fn assert(&mut self, instruction: &Instruction, message: &str) -> Step {
        let (condition, mask) = (self.read(instruction.operands[0]), self.read(instruction.operands[1]));
        match (0..condition.bits.len()).find(|&at| condition.bits[at] == 0 && mask.at(at) != 0) {
            Some(element) => Err(self.stop(FaultKind::Assertion, Some((instruction.operands[0], element)), message)),
            None => Ok(()),
        }
    }

    fn tell_work(&mut self, instruction: &Instruction, kind: WorkKind) {
        if self.applying > 0 {
            return;
        }
        let tiles = &self.kernel.tiles;
        let elements =
            instruction.operands.iter().chain(&instruction.results).map(|&value| tiles[value].length()).max();
        let typical = instruction.operands[usize::from(matches!(instruction.op, Op::Select))];
        let (span, site, ty) = (instruction.span, self.program.at, tiles[typical].ty.held());
        let work = TileWork { span, site, weight: self.weight(), ty, elements: elements.unwrap_or(1) as u64, kind };
        self.observer.work(&work);
    }

    fn tell_statement(&mut self, instruction: &Instruction, note: &Note) -> Step {
        let moment = Moment {
            span: instruction.span,
            program: self.program.id,
            depth: instruction.depth,
            function: &note.function,
            is_end: note.is_end,
            note,
            values: &instruction.operands,
            kernel: self.kernel,
            registers: &self.program.registers,
        };
        if self.applying == 0 && self.observer.statement(&moment).is_break() { Err(Halt::Stop) } else { Ok(()) }
    }
}
