//! Lets lanes branch on what they shuffled from an absent lane, where the branch only chooses between values.
//!
//! In a reduction over part of a warp, the upper lanes run `if (other > best) best = other;` on values that mean
//! nothing, and nobody uses their results. That is right, so all that such a branch may set becomes undefined instead.

use std::ops::Range;

use super::unset::{COMPUTED, Origins, instruction_of};
use super::warp::Warp;
use super::{Machine, first_lane, lanes};
use crate::ir::{Instruction, Op, Preset, Register, Space, address, array_of};

/// The most instructions that both sides of such a branch may have together.
const LONGEST_CHOICE: usize = 256;

/// Some lanes that are between a branch on an undefined value and the place where its sides meet.
pub struct Choice {
    code: Range<usize>,
    mask: u32,
    origins: Origins,
}

impl Machine<'_> {
    /// Says whether the branch at `at`, whose condition is undefined in some running lanes, is such a choice.
    pub(super) fn enter_choice(&self, warp: &mut Warp, at: usize) -> bool {
        let (code, mut origins) = (&self.scene.kernel.code, Origins::default());
        let mask = warp.unset.gather(code[at].inputs[0], warp.mask, &mut origins);
        let is_shuffled = lanes(mask).all(|lane| self.is_shuffled(origins[lane]));
        let Some(end) = self.end_of_choice(at).filter(|_| is_shuffled) else { return false };
        warp.unset.choices.push(Choice { code: at + 1..end, mask, origins });
        true
    }

    /// Whether pointers are undefined only as those of `other.x > best.x ? other : best` are: each leads to a local,
    /// so reading through it does no harm and gives an undefined value.
    pub(super) fn points_to_a_choice(&self, warp: &Warp, pointers: Register) -> bool {
        let mut origins = Origins::default();
        let unset = warp.unset.gather(pointers, warp.mask, &mut origins);
        lanes(unset).all(|lane| self.is_shuffled(origins[lane]) && self.is_local(warp.registers[pointers][lane]))
    }

    fn is_shuffled(&self, origin: u32) -> bool {
        matches!(self.scene.kernel.code[instruction_of(origin)].op, Op::Collective(_))
    }

    fn is_local(&self, pointer: u64) -> bool {
        let array = self.scene.program.arrays.get(array_of(pointer));
        array.is_some_and(|array| array.space == Space::Local) && address(pointer) < self.scene.kernel.local_bytes
    }

    /// Unsets what either side of a choice sets, in the running lanes that have come out of it.
    pub(super) fn leave_choices(&self, warp: &mut Warp, at: usize) {
        let mut choices = std::mem::take(&mut warp.unset.choices);
        for choice in choices.iter_mut().filter(|it| it.mask & warp.mask != 0 && !it.code.contains(&at)) {
            let mask = choice.mask & warp.mask;
            choice.mask &= !mask;
            for instruction in &self.scene.kernel.code[choice.code.clone()] {
                if instruction.output != 0 {
                    warp.unset.assign(instruction.output, mask, mask, &choice.origins);
                }
                let width = match instruction.op {
                    Op::Store(ty) => ty.size(),
                    Op::Copy(width) => width,
                    _ => continue,
                };
                let Some(start) = self.local_address(instruction.inputs[0]) else { continue };
                let origin = choice.origins[first_lane(mask)] | COMPUTED;
                (start..start + width as usize).for_each(|byte| warp.unset.assign_local(byte, mask, mask, origin));
            }
        }
        choices.retain(|choice| choice.mask != 0);
        warp.unset.choices = choices;
    }

    /// Where the sides of a branch meet, if neither loops nor does anything that another thread could see.
    fn end_of_choice(&self, branch: usize) -> Option<usize> {
        let mut end = branch + 1;
        for (at, instruction) in self.scene.kernel.code.iter().enumerate().skip(branch).take(LONGEST_CHOICE) {
            match instruction.op.target().map(|target| target as usize) {
                _ if at == end => return Some(end),
                Some(target) if target > at => end = end.max(target),
                None if self.is_private(instruction) => {}
                _ => return None,
            }
        }
        None
    }

    fn is_private(&self, instruction: &Instruction) -> bool {
        let is_local = |input: usize| self.local_address(instruction.inputs[input]).is_some();
        match instruction.op {
            Op::Load(_) | Op::Store(_) | Op::Forget(_) => is_local(0),
            Op::Copy(_) => is_local(0) && is_local(1),
            // With operands of zero, `compute` declines a division, which may be a fault.
            op => matches!(op, Op::Undefined(..) | Op::Note(_)) || op.compute([0; 4]).is_some(),
        }
    }

    /// The place in local memory to which a register always points.
    fn local_address(&self, register: Register) -> Option<usize> {
        let &Preset::Constant(pointer) = self.scene.kernel.presets.get(register as usize)? else { return None };
        self.is_local(pointer).then_some(address(pointer) as usize)
    }
}
