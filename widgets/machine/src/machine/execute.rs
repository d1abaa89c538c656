//! The loop that runs one warp's instructions, with divergence and reconvergence.

use warpbook_model::hardware::memory::LANES;

use super::observers::{Event, Reach};
use super::warp::{Wait, Warp};
use super::{Machine, Step, alu, lanes, lanes_where};
use crate::ir::{FaultKind, Instruction, Op, Register};

/// The most cycles that one look at the clock skips. A 32-bit clock must not wrap round in one stride.
const LONGEST_CLOCK_STRIDE: u64 = 1 << 24;

impl Machine<'_> {
    /// Runs a warp until each of its lanes has ended or waits.
    pub(super) fn run_warp(&mut self, warp: &mut Warp) -> Step {
        warp.unset.is_tracking |= self.memory.has_unset_bytes;
        if !warp.has_ready_lanes() {
            return Ok(());
        }
        while let Some((mut at, meeting)) = warp.resume() {
            loop {
                let from = at;
                let outcome = self.run_straight(warp, &mut at, meeting);
                // The instruction that ended the run was issued too, unless it is where other lanes stand.
                let end = at + usize::from(at < meeting);
                self.steps += (end - from) as u64;
                self.emit(Event::Issued { from, end, mask: warp.mask })?;
                outcome?;
                let next = if at < meeting { self.turn(warp, at)? } else { Some(at) };
                match next {
                    Some(next) if next < meeting => at = next,
                    Some(next) => break warp.park(next, warp.mask),
                    None => break,
                }
            }
        }
        self.emit(Event::WarpPaused(warp))
    }

    /// Runs instructions in a row, up to one that needs [`turn`](Self::turn), to `meeting`, or to a fault.
    #[inline]
    fn run_straight(&mut self, warp: &mut Warp, at: &mut usize, meeting: usize) -> Step {
        let code = &self.scene.kernel.code;
        for instruction in &code[*at..meeting.min(code.len())] {
            if warp.unset.is_tracking {
                self.track_unset(warp, *at)?;
            }
            if warp.accumulators.is_some() {
                self.track_accumulators(warp, *at);
            }
            if !self.perform(warp, *at, instruction)? {
                break;
            }
            *at += 1;
        }
        Ok(())
    }

    /// Does an instruction that may send lanes elsewhere or make them wait. Gives the next instruction, if all the
    /// running lanes go on to the same one at once.
    #[inline]
    fn turn(&mut self, warp: &mut Warp, at: usize) -> Step<Option<usize>> {
        let (instruction, mask) = (&self.scene.kernel.code[at], warp.mask);
        match instruction.op {
            Op::Jump(target) => return self.jump(warp, at, target as usize),
            Op::Branch(when, target) => match warp.true_lanes(instruction.inputs[0]) ^ if when { 0 } else { mask } {
                0 => return Ok(Some(at + 1)),
                taken if taken == mask => return self.jump(warp, at, target as usize),
                taken => {
                    self.emit(Event::Diverged { at })?;
                    self.keep_pace(warp, at)?;
                    warp.park(target as usize, taken);
                    warp.park(at + 1, mask & !taken);
                }
            },
            Op::Exit | Op::End => {
                self.keep_pace(warp, at)?;
                warp.alive &= !mask;
                warp.fell_off |= if instruction.op == Op::End { mask & !warp.excused } else { 0 };
                self.release_collectives(warp)?;
            }
            Op::Barrier | Op::GridBarrier => {
                warp.excused &= !mask;
                warp.loops.note_outside_influence();
                warp.wait(at, if instruction.op == Op::Barrier { Wait::Barrier } else { Wait::GridBarrier });
            }
            Op::Collective(_) => {
                warp.wait(at, Wait::Lanes);
                self.release_collectives(warp)?;
            }
            Op::Sync(_) => {}
            // The lanes have signalled, perhaps to others of this warp that wait for a lock. Those go first, so that
            // all meet again after their turns.
            _ => {
                let changes = self.memory.changes;
                warp.wake(|waiter, pause| waiter.group.at < at && pause.changes != changes);
                warp.park(at + 1, mask);
            }
        }
        Ok(None)
    }

    #[inline]
    fn jump(&mut self, warp: &mut Warp, at: usize, target: usize) -> Step<Option<usize>> {
        if target <= at
            && let Some(wait) = self.end_loop_turn(warp, at, target)?
        {
            warp.wait(at, wait);
            return Ok(None);
        }
        Ok(Some(target))
    }

    /// Does an instruction, and says whether its lanes simply go on to the next.
    #[inline]
    fn perform(&mut self, warp: &mut Warp, at: usize, instruction: &Instruction) -> Step<bool> {
        let (output, [a, b, c, _]) = (instruction.output, instruction.inputs);
        match instruction.op {
            op @ (Op::Move
            | Op::Unary(..)
            | Op::Binary(..)
            | Op::Convert(..)
            | Op::FusedMultiplyAdd(_)
            | Op::Intrinsic(_)
            | Op::Select
            | Op::Offset(_)) => {
                if matches!(op, Op::Binary(op, ty) if op.divides(ty)) {
                    self.check_divisor(warp, at, b)?;
                }
                alu::compute(op, [a, b, c], output, warp);
            }
            Op::Jump(_) | Op::Branch(..) | Op::Exit | Op::End => return Ok(false),
            Op::Barrier | Op::GridBarrier | Op::Collective(_) => return Ok(false),
            Op::Load(ty) => self.load(warp, at, ty)?,
            Op::Store(ty) => self.store(warp, at, ty)?,
            Op::CheckIndex(text) => self.check_index(warp, at, (a, b), text)?,
            _ => return self.perform_rare(warp, at, instruction),
        }
        Ok(true)
    }

    /// The rest of [`perform`](Self::perform), kept apart so that the loop around it stays small.
    #[inline(never)]
    fn perform_rare(&mut self, warp: &mut Warp, at: usize, instruction: &Instruction) -> Step<bool> {
        let (op, output, [a, b, ..]) = (instruction.op, instruction.output, instruction.inputs);
        let is_signal = matches!(op, Op::VolatileStore(_) | Op::Atomic(..));
        if matches!(op, Op::VolatileLoad(_) | Op::Atomic(..)) {
            warp.loops.polled = warp.first_value(a);
        }
        match op {
            Op::Copy(width) => self.copy(warp, at, width)?,
            Op::AsyncCopy(width) => self.async_copy(warp, at, width)?,
            Op::BulkCopy(copy) => self.bulk_copy(warp, at, copy)?,
            Op::VolatileLoad(ty) => self.load(warp, at, ty)?,
            Op::VolatileStore(ty) => self.store(warp, at, ty)?,
            Op::Atomic(op, ty, _) => self.atomic(warp, at, op, ty, 1)?,
            Op::PairedAtomic(op, ty) => self.atomic(warp, at, op, ty, 2)?,
            Op::Fence(scope) => self.emit(Event::Fenced { at, warp: warp.index, mask: warp.mask, scope })?,
            Op::SharedPointer => self.make_shared_pointers(warp, instruction),
            Op::IsIn(space) => self.test_space(warp, instruction, space),
            Op::Sync(what) => return self.synchronise(warp, at, what),
            Op::Matrix(op) => self.perform_matrix(warp, at, op)?,
            Op::Note(_) => {
                // A note is no step, so that limits and waiting loops fall about where they do without the debugger.
                self.steps = self.steps.saturating_sub(1);
                let reach = Reach { at, warp, regions: &self.memory.regions };
                self.observers.observe(Event::Reached(&reach), &mut self.findings)?;
            }
            Op::Excuse => warp.excused |= warp.mask,
            Op::ActiveMask => warp.commit_uniform(output, warp.mask.into()),
            Op::Clock => {
                warp.clock_stride = (warp.clock_stride + warp.clock_stride / 8 + 16).min(LONGEST_CLOCK_STRIDE);
                self.skipped_cycles += warp.clock_stride;
                warp.loops.note_outside_influence();
                warp.commit_uniform(output, self.steps + self.skipped_cycles);
            }
            Op::Undefined(ty, _) => {
                warp.commit_uniform(output, ty.wrap(u64::MAX));
                warp.unset.unset_register(output, warp.mask, at);
            }
            Op::Forget(_) => self.forget(warp, at, warp.first_value(a), warp.first_value(b)),
            Op::Print(piece) => self.print(warp, at, &self.scene.program.pieces[piece as usize])?,
            Op::Fail(kind, text) => {
                return Err(self.stop(kind, self.site(warp, at, warp.mask), &self.scene.program.texts[text as usize]));
            }
            _ => return Err(self.stop(FaultKind::Host, self.site(warp, at, warp.mask), "runs host code")),
        }
        Ok(!is_signal || warp.waiting.is_empty())
    }

    fn check_divisor(&self, warp: &Warp, at: usize, divisor: Register) -> Step {
        if warp.registers.uniform(divisor).is_some_and(|divisor| divisor != 0) {
            return Ok(());
        }
        match lanes_where(warp.mask, |lane| warp.registers[divisor][lane] == 0) {
            0 => Ok(()),
            zeros => Err(self.stop(FaultKind::Arithmetic, self.site(warp, at, zeros), "divides an integer by zero")),
        }
    }

    fn check_index(&self, warp: &Warp, at: usize, (index, length): (Register, Register), text: u32) -> Step {
        let (index, length, spread) = (&warp.registers[index], &warp.registers[length], warp.spread());
        let outside = |lane: usize| (index[lane] | !index[lane].wrapping_sub(length[lane])) & spread[lane];
        if (0..LANES).fold(0, |any, lane| any | outside(lane)) >> 63 == 0 {
            return Ok(());
        }
        let lane = lanes(warp.mask).find(|&lane| outside(lane) >> 63 == 1).unwrap_or(0);
        let (index, length, name) = (index[lane] as i64, length[lane] as i64, &self.scene.program.texts[text as usize]);
        let message = format!("uses index {index} in {name}, whose length is {length}: test the index first");
        Err(self.stop(FaultKind::OutOfBounds, self.site(warp, at, 1 << lane), &message))
    }
}
