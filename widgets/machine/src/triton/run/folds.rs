//! Reductions and scans along an axis, by an operator or by the kernel's own function.

use super::elementwise::{apply, binary};
use super::{Machine, Register, Step};
use crate::ir::Binary;
use crate::triton::kernel::{Fold, Instruction, Op, Tile};

/// The elements of each line along an axis, with the lines in the order of a reduction's result.
fn lines(tile: &Tile, axis: usize, is_reversed: bool) -> impl Iterator<Item = impl Iterator<Item = usize>> {
    let [outer, length, inner] = tile.around(axis);
    (0..outer * inner).map(move |line| {
        let start = line / inner * length * inner + line % inner;
        (0..length).map(move |at| start + inner * if is_reversed { length - 1 - at } else { at })
    })
}

impl Machine<'_> {
    pub(super) fn fold(&mut self, instruction: &Instruction, op: Binary, fold: Fold, out: &mut Register) {
        let [mut left, mut halved] = std::mem::take(&mut self.scratch);
        let (source, tile) = (self.read(instruction.operands[0]), &self.kernel.tiles[instruction.operands[0]]);
        if let Fold::Scan { axis, is_reversed } = fold {
            for line in lines(tile, axis, is_reversed) {
                let (mut total, mut origin) = (None, 0);
                for at in line {
                    out.bits[at] =
                        total.map_or(source.bits[at], |total| apply(op, tile.ty.held(), total, source.bits[at]));
                    (total, origin) = (Some(out.bits[at]), origin.max(source.origin(at)));
                    out.set_origin(at, origin);
                }
            }
        } else if let Fold::Reduce { axis } = fold {
            // Halves are combined until one row is left, since the GPU too adds in a tree.
            let [_, length, inner] = tile.around(axis);
            for (block, out) in source.bits.chunks(length * inner).zip(out.bits.chunks_mut(inner)) {
                left.clear();
                left.extend_from_slice(block);
                while left.len() > inner {
                    let (low, high) = left.split_at(left.len() / 2);
                    halved.resize(low.len(), 0);
                    binary(op, tile.ty.held(), low, high, &mut halved);
                    std::mem::swap(&mut left, &mut halved);
                }
                out.copy_from_slice(&left);
            }
            reduce_origins(source, tile, axis, out);
        }
        self.scratch = [left, halved];
    }

    pub(super) fn find(&mut self, instruction: &Instruction, beats: Binary, axis: usize) {
        let (mut values, mut indices) = (self.open(instruction.results[0]), self.open(instruction.results[1]));
        let (source, tile) = (self.read(instruction.operands[0]), &self.kernel.tiles[instruction.operands[0]]);
        for (place, line) in lines(tile, axis, false).enumerate() {
            for (index, at) in (0..).zip(line) {
                if index == 0 || apply(beats, tile.ty.held(), source.bits[at], values.bits[place]) != 0 {
                    (values.bits[place], indices.bits[place]) = (source.bits[at], index);
                }
            }
        }
        reduce_origins(source, tile, axis, &mut values);
        indices.origins.clone_from(&values.origins);
        self.close(instruction.results[0], values);
        self.close(instruction.results[1], indices);
    }

    /// Runs the function that follows the instruction, on one element after another.
    pub(super) fn apply(&mut self, instruction: &Instruction, fold: Fold, made: usize, end: usize) -> Step {
        let (kernel, start) = (self.kernel, self.program.at + 1);
        let (inputs, (results, parameters)) = (&instruction.operands, instruction.results.split_at(made));
        let mut outs: Vec<_> = results.iter().map(|&result| self.open(result)).collect();
        let mut put = |at: usize, numbers: &[(u64, u32)]| {
            for (out, &(bits, origin)) in outs.iter_mut().zip(numbers) {
                out.bits[at] = bits;
                out.set_origin(at, origin);
            }
        };
        let number = |machine: &Self, value, at| (machine.read(value).at(at), machine.read(value).origin(at));
        // A function that branches may hide where its result came from.
        let branches = kernel.code[start..end].iter().any(|it| matches!(it.op, Op::JumpUnless(_)));
        self.spend((end - start) as u64)?;
        // Adds an element of each input to the numbers, and puts the function's results in their place if it `calls`.
        let take = |machine: &mut Self, numbers: &mut Vec<(u64, u32)>, at: usize, calls: bool| {
            numbers.extend(inputs.iter().map(|&input| number(machine, input, at)));
            if calls {
                let origin = numbers.iter().map(|number| number.1).max().unwrap_or(0);
                parameters.iter().zip(numbers.drain(..)).for_each(|(&to, it)| machine.set_scalar(to, it.0, it.1));
                machine.program.at = start;
                machine.execute()?;
                let given = kernel.code[end - 1].operands.iter().map(|&value| number(machine, value, 0));
                numbers.extend(given.map(|(bits, own)| (bits, if branches { origin } else { own })));
            }
            Ok(())
        };
        let mut numbers = Vec::new();
        self.applying += 1;
        if let Fold::Reduce { axis } | Fold::Scan { axis, .. } = fold {
            let is_reversed = matches!(fold, Fold::Scan { is_reversed: true, .. });
            for (place, line) in lines(&kernel.tiles[inputs[0]], axis, is_reversed).enumerate() {
                numbers.clear();
                for (count, at) in line.enumerate() {
                    take(self, &mut numbers, at, count > 0)?;
                    put(if matches!(fold, Fold::Scan { .. }) { at } else { place }, &numbers);
                }
            }
        } else {
            for at in 0..kernel.tiles[results[0]].length() {
                numbers.clear();
                take(self, &mut numbers, at, true)?;
                put(at, &numbers);
            }
        }
        self.applying -= 1;
        results.iter().zip(outs).for_each(|(&result, out)| self.close(result, out));
        Ok(())
    }
}

fn reduce_origins(source: &Register, tile: &Tile, axis: usize, out: &mut Register) {
    if !source.origins.is_empty() {
        for (place, line) in lines(tile, axis, false).enumerate() {
            out.set_origin(place, line.map(|at| source.origins[at]).max().unwrap_or(0));
        }
    }
}
