//! The loop that runs one warp's instructions, with divergence and reconvergence.

use warpbook_model::memory::LANES;

use super::warp::{Group, Warp};
use super::{Lanes, Machine, Step, alu, lanes};
use crate::ir::{Instruction, Op};
use crate::report::FaultKind;

impl Machine<'_> {
    /// Runs a warp until each of its lanes has returned or reached a barrier.
    pub(super) fn run_warp(&mut self, warp: &mut Warp) -> Step {
        let mut held = [[0; LANES]; 2];
        while let Some((at, meeting)) = warp.resume() {
            self.run_group(warp, at, meeting, &mut held)?;
        }
        match warp.at_collective.first() {
            Some(&group) => Err(self.stranded(warp, group)),
            None => Ok(()),
        }
    }

    /// Runs the warp's present lanes until they part, wait, return or catch up with others at `meeting`.
    fn run_group(&mut self, warp: &mut Warp, mut at: usize, meeting: usize, held: &mut [Lanes; 2]) -> Step {
        let (code, mask) = (&self.program.kernels[0].code[..], warp.mask);
        let active = u64::from(mask.count_ones());
        while at < meeting {
            let instruction = &code[at];
            self.steps += 1;
            self.tally.issue(at, active);
            at = match instruction.op {
                Op::Jump(_) | Op::Exit | Op::End if self.steps > self.step_limit => {
                    return Err(self.out_of_steps(warp.site(Group { at, mask })));
                }
                Op::Jump(target) => target as usize,
                Op::Branch(when, target) => {
                    let taken = warp.true_lanes(instruction.inputs[0]) ^ if when { 0 } else { mask };
                    if taken != 0 && taken != mask {
                        self.tally.counters(at).divergent_branches += 1;
                        warp.park(target as usize, taken);
                        warp.park(at + 1, mask & !taken);
                        return Ok(());
                    }
                    if taken == 0 { at + 1 } else { target as usize }
                }
                Op::Exit | Op::End => {
                    warp.alive &= !mask;
                    return self.release_collectives(warp);
                }
                Op::Barrier => {
                    warp.at_barrier.push(Group { at, mask });
                    return Ok(());
                }
                Op::Collective(_) => {
                    warp.at_collective.push(Group { at, mask });
                    return self.release_collectives(warp);
                }
                _ => {
                    self.perform(warp, at, instruction, held)?;
                    at + 1
                }
            };
        }
        warp.park(at, mask);
        Ok(())
    }

    /// Does an instruction after which all its lanes go on to the next. `held` is room for bytes on the move.
    #[inline]
    fn perform(&mut self, warp: &mut Warp, at: usize, instruction: &Instruction, held: &mut [Lanes; 2]) -> Step {
        let [a, b, c, _] = instruction.inputs.map(|register| register as usize);
        let (mask, registers) = (warp.mask, &warp.registers);
        match instruction.op {
            Op::Load(ty) | Op::VolatileLoad(ty) => {
                self.load(warp, at, a, ty, &mut held[..1])?;
                *warp.spare = held[0];
            }
            Op::Store(ty) | Op::VolatileStore(ty) => {
                held[0] = *registers[b];
                return self.store(warp, at, a, ty, &held[..1]);
            }
            Op::Copy(width) => return self.copy(warp, at, (a, b), width, held),
            Op::Atomic(op, ty, _) => self.atomic(warp, at, op, ty)?,
            Op::CheckIndex(text) => return self.check_index(warp, at, (a, b), text),
            Op::Fail(kind, text) => {
                return Err(self.stop(kind, warp.site(Group { at, mask }), &self.program.texts[text as usize]));
            }
            Op::Print(piece) => {
                self.printer.print(&self.program.pieces[piece as usize], &registers[a], mask);
                return Ok(());
            }
            Op::Fence(_) | Op::Forget(_) => return Ok(()),
            Op::Undefined(ty, _) => *warp.spare = [ty.wrap(u64::MAX); LANES],
            Op::Clock => *warp.spare = [self.steps << 10; LANES],
            Op::ActiveMask => *warp.spare = [mask.into(); LANES],
            op => {
                if matches!(op, Op::Binary(op, ty) if op.divides(ty))
                    && let Some(lane) = lanes(mask).find(|&lane| registers[b][lane] == 0)
                {
                    let site = warp.site(Group { at, mask: 1 << lane });
                    return Err(self.stop(FaultKind::Arithmetic, site, "divides an integer by zero"));
                }
                alu::compute(op, [&registers[a], &registers[b], &registers[c]], mask, &mut warp.spare);
            }
        }
        warp.commit(instruction.output);
        Ok(())
    }

    fn check_index(&self, warp: &Warp, at: usize, (index, length): (usize, usize), text: u32) -> Step {
        let (index, length) = (&warp.registers[index], &warp.registers[length]);
        let outside = |lane: usize| (index[lane] | !index[lane].wrapping_sub(length[lane])) & warp.spread[lane];
        if (0..LANES).fold(0, |any, lane| any | outside(lane)) >> 63 == 0 {
            return Ok(());
        }
        let lane = lanes(warp.mask).find(|&lane| outside(lane) >> 63 == 1).unwrap_or(0);
        let (index, length, name) = (index[lane] as i64, length[lane] as i64, &self.program.texts[text as usize]);
        let message = format!("uses index {index} in {name}, whose length is {length}: test the index first");
        Err(self.stop(FaultKind::OutOfBounds, warp.site(Group { at, mask: 1 << lane }), &message))
    }
}
