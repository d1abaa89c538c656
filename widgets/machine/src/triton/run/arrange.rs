//! Operations that move elements about, and the addresses of a block pointer or a descriptor.

use super::elementwise::apply;
use super::{Machine, Register, Step, locate};
use crate::ir::Binary;
use crate::report::FaultKind;
use crate::triton::kernel::{Instruction, Route};

/// What the TMA needs addresses and strides to be multiples of.
const DESCRIPTOR_ALIGNMENT: i64 = 16;

/// Copies from a source in which each axis of `shape` has a stride of its own.
fn strided<T: Copy>(source: &[T], start: isize, shape: &[u32], strides: &[isize], out: &mut [T]) {
    match (shape, strides) {
        ([], _) | ([_], [0]) => out.fill(source[start as usize]),
        ([_], &[stride]) => (0..).zip(out).for_each(|(at, out)| *out = source[(start + at * stride) as usize]),
        _ => {
            for (at, part) in (0..).zip(out.chunks_mut(out.len() / shape[0] as usize)) {
                strided(source, start + at * strides[0], &shape[1..], &strides[1..], part);
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn view(&self, instruction: &Instruction, start: usize, strides: &[isize], out: &mut Register) {
        let (source, shape) = (self.read(instruction.operands[0]), &self.kernel.tiles[instruction.results[0]].shape);
        strided(&source.bits, start as isize, shape, strides, &mut out.bits);
        if !source.origins.is_empty() {
            out.origins.resize(out.bits.len(), 0);
            strided(&source.origins, start as isize, shape, strides, &mut out.origins);
        }
        if !source.masked.is_empty() {
            out.masked.resize(out.bits.len(), false);
            strided(&source.masked, start as isize, shape, strides, &mut out.masked);
        }
    }

    pub(super) fn join(&self, instruction: &Instruction, out: &mut Register) {
        for at in 0..out.bits.len() {
            let source = self.read(instruction.operands[at % 2]);
            out.bits[at] = source.at(at / 2);
            out.set_origin(at, source.origin(at / 2));
            out.set_masked(at, source.is_masked(at / 2));
        }
    }

    pub(super) fn gather(&mut self, instruction: &Instruction, axis: usize, out: &mut Register) -> Step {
        let (source, indices) = (instruction.operands[0], instruction.operands[1]);
        let ([_, length, inner], [_, taken, _]) =
            (self.kernel.tiles[source].around(axis), self.kernel.tiles[indices].around(axis));
        for at in 0..out.bits.len() {
            let (index, origin) = (self.read(indices).at(at), self.read(indices).origin(at));
            if index >= length as u64 && origin == 0 {
                let message = format!("gathers index {} along an axis of length {length}", index as i64);
                return Err(self.stop(FaultKind::OutOfBounds, Some((indices, at)), &message));
            }
            let from = (at / inner / taken * length + index as usize % length) * inner + at % inner;
            out.bits[at] = self.read(source).at(from);
            out.set_origin(at, self.read(source).origin(from).max(origin));
            out.set_masked(at, self.read(source).is_masked(from));
        }
        Ok(())
    }

    /// Values beyond the bins are dropped.
    pub(super) fn histogram(&self, instruction: &Instruction, out: &mut Register) {
        let (values, mask, mut origin) = (self.read(instruction.operands[0]), self.read(instruction.operands[1]), 0);
        out.bits.fill(0);
        for at in (0..values.bits.len()).filter(|&at| mask.at(at) != 0) {
            origin = origin.max(values.origin(at)).max(mask.origin(at));
            if let Some(bin) = usize::try_from(values.bits[at]).ok().and_then(|bin| out.bits.get_mut(bin)) {
                *bin += 1;
            }
        }
        (0..out.bits.len()).for_each(|at| out.set_origin(at, origin));
    }

    /// Sorts each row with a bitonic network, as Triton does.
    pub(super) fn sort(&self, instruction: &Instruction, descends: bool, out: &mut Register) {
        let (source, tile) = (self.read(instruction.operands[0]), &self.kernel.tiles[instruction.operands[0]]);
        let length = tile.shape.last().map_or(1, |&length| length as usize);
        out.bits.copy_from_slice(&source.bits);
        for stage in 1..=length.ilog2() {
            for distance in (0..stage).rev().map(|bit| 1 << bit) {
                for low in (0..out.bits.len()).filter(|low| low & distance == 0) {
                    let falls = ((low % length) >> stage & 1 == 1) != descends;
                    let wrong_way = if falls { Binary::Less } else { Binary::Greater };
                    if apply(wrong_way, tile.ty.held(), out.bits[low], out.bits[low + distance]) != 0 {
                        out.bits.swap(low, low + distance);
                    }
                }
            }
        }
        for (row, origins) in source.origins.chunks(length).enumerate() {
            let origin = origins.iter().copied().max().unwrap_or(0);
            (row * length..(row + 1) * length).for_each(|at| out.set_origin(at, origin));
        }
    }

    pub(super) fn window(&mut self, instruction: &Instruction, checked: u32, route: Route) -> Step {
        let (tile, base) = (&self.kernel.tiles[instruction.results[0]], self.read(instruction.operands[0]).at(0));
        let size = i64::from(tile.ty.element().size());
        let number = |axis: usize, part: usize| self.read(instruction.operands[1 + 3 * axis + part]).at(0) as i64;
        let axes: Vec<_> = (0..tile.shape.len()).map(|axis| [0, 1, 2].map(|part| number(axis, part))).collect();
        if route == Route::Descriptor {
            self.check_descriptor(base, &axes, size)?;
        }
        let (mut pointers, mut mask) = (self.open(instruction.results[0]), self.open(instruction.results[1]));
        (pointers.bits[0], mask.bits[0]) = (base, 1);
        // The block grows from its last axis outwards: each further index copies what is there, moved on.
        let mut filled = 1;
        for (axis, &[length, stride, offset]) in axes.iter().enumerate().rev() {
            for place in (0..tile.shape[axis] as usize).rev() {
                let index = offset.wrapping_add(place as i64);
                let is_inside = checked >> axis & 1 == 0 || (0..length).contains(&index);
                let bytes = index.wrapping_mul(stride).wrapping_mul(size);
                for at in 0..filled {
                    pointers.bits[place * filled + at] = pointers.bits[at].wrapping_add_signed(bytes);
                    mask.bits[place * filled + at] = mask.bits[at] & u64::from(is_inside);
                }
            }
            filled *= tile.shape[axis] as usize;
        }
        if let Some(origin) = instruction.operands.iter().map(|&value| self.read(value).origin(0)).find(|&it| it != 0) {
            pointers.origins.resize(filled, origin);
        }
        self.close(instruction.results[0], pointers);
        self.close(instruction.results[1], mask);
        Ok(())
    }

    fn check_descriptor(&mut self, base: u64, axes: &[[i64; 3]], size: i64) -> Step {
        let Some((last, others)) = axes.split_last() else { return Ok(()) };
        let strides = others.iter().map(|axis| (axis[1].wrapping_mul(size), "stride"));
        let starts = [(locate(self.kernel, base).1, "base's offset"), (last[2].wrapping_mul(size), "last offset")];
        let Some((bytes, what)) = strides.chain(starts).find(|it| it.0 % DESCRIPTOR_ALIGNMENT != 0) else {
            return Ok(());
        };
        let message = format!(
            "uses a descriptor whose {what} is {bytes} bytes, but the GPU needs a multiple of {DESCRIPTOR_ALIGNMENT}"
        );
        Err(self.stop(FaultKind::Misaligned, None, &message))
    }
}
