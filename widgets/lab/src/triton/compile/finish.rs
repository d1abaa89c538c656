//! Finishes a tile program: turns labels into places, gives out registers, and notes what each instruction costs.

use std::collections::{BTreeMap, BTreeSet};

use warpbook_model::hardware::memory::LANES;

use super::Compiler;
use crate::diagnostic::Result;
use crate::ir::{Binary, Scalar, Unary, array_of};
use crate::limits;
use crate::triton::WorkKind;
use crate::triton::kernel::{Fold, Instruction, Kernel, Op, Type, tensor_bit};

/// The steps of slow operations for each that a plain one takes, and the multiply-adds of `tl.dot` in one step.
const SLOW: u64 = 4;
const DOT_STEP: u64 = 32;

impl Compiler<'_> {
    pub fn finish(&mut self) -> Result<Kernel> {
        self.spend(0)?;
        resolve_labels(&mut self.kernel.code, self.labels);
        flatten_applied_functions(&mut self.kernel.code);
        forget_unheard_acquires(&mut self.kernel);
        self.follow_pointers()?;
        give_registers(&mut self.kernel);
        if self.kernel.registers.iter().map(|&length| length as u64).sum::<u64>() > limits::LIVE_TILE_ELEMENTS {
            let message = format!("one program's tiles have more than {} elements at once", limits::LIVE_TILE_ELEMENTS);
            return self.fail_with(message, "use smaller tiles");
        }
        let mut kernel = std::mem::take(&mut self.kernel);
        let place = |instruction: &Instruction| (instruction.span.file, instruction.span.line);
        kernel.lines = kernel.code.iter().map(place).collect::<BTreeSet<_>>().into_iter().collect();
        for index in 0..kernel.code.len() {
            let instruction = &kernel.code[index];
            let (line, work) =
                (kernel.lines.partition_point(|&line| line < place(instruction)), work_of(&kernel, instruction));
            let steps = steps_of(&kernel, instruction, work);
            let instruction = &mut kernel.code[index];
            (instruction.line, instruction.work, instruction.steps) = (line, work, steps);
        }
        Ok(kernel)
    }

    /// Works out which tensors each pointer may come from, and so which are written and which carry signals.
    fn follow_pointers(&mut self) -> Result<()> {
        let (mut sources, mut has_grown) = (vec![0; self.kernel.tiles.len()], true);
        while std::mem::take(&mut has_grown) && !self.kernel.casts_pointers {
            self.spend(self.kernel.code.len())?;
            let tiles = &self.kernel.tiles;
            for Instruction { op, operands, results, .. } in &self.kernel.code {
                let from = match *op {
                    Op::Constant(bits) => tensor_bit(array_of(bits)),
                    Op::Apply { .. } => u64::MAX,
                    _ => operands.iter().fold(0, |set, &operand| set | sources[tiles[operand].register]),
                };
                for &result in results.iter().filter(|&&result| tiles[result].ty.is_pointer()) {
                    has_grown |= from & !sources[result] != 0;
                    sources[result] |= from;
                }
            }
        }
        let kernel = &mut self.kernel;
        for Instruction { op, operands, .. } in &kernel.code {
            let (writes, listens) = match op {
                Op::Store(_) => (true, false),
                Op::Atomic(_, ordering, _) => (true, ordering.acquires),
                Op::Load { is_volatile, .. } => (false, *is_volatile),
                _ => continue,
            };
            let from = if kernel.casts_pointers { u64::MAX } else { sources[kernel.tiles[operands[0]].register] };
            kernel.written |= if writes { from } else { 0 };
            kernel.signals |= if listens { from } else { 0 };
        }
        Ok(())
    }
}

fn resolve_labels(code: &mut [Instruction], labels: usize) {
    let mut places = vec![0; labels];
    for (place, instruction) in code.iter().enumerate() {
        if let Op::Label(label) = instruction.op {
            places[label] = place;
        }
    }
    for instruction in code {
        if let Op::Jump(label) | Op::JumpUnless(label) | Op::Turn(label) | Op::Apply { end: label, .. } =
            &mut instruction.op
        {
            *label = places[*label];
        }
    }
}

/// The debugger does not stop in the function of a custom reduction, so what that does is the calling statement's.
fn flatten_applied_functions(code: &mut [Instruction]) {
    let (mut end, mut depth) = (0, 0);
    for (place, instruction) in code.iter_mut().enumerate() {
        if place < end {
            instruction.depth = depth;
        } else if let Op::Apply { end: own_end, .. } = instruction.op {
            (end, depth) = (own_end, instruction.depth);
        }
    }
}

/// A program that ignores what an atomic found cannot know who came before it, so nothing is ordered by that.
fn forget_unheard_acquires(kernel: &mut Kernel) {
    let mut is_read = vec![false; kernel.tiles.len()];
    for instruction in kernel.code.iter().filter(|it| !matches!(it.op, Op::Statement(_))) {
        instruction.operands.iter().for_each(|&operand| is_read[kernel.tiles[operand].register] = true);
    }
    for instruction in &mut kernel.code {
        if let Op::Atomic(_, ordering, _) = &mut instruction.op {
            ordering.acquires &= is_read[instruction.results[0]];
        }
    }
}

/// For each value that has bits of its own, the first and the last instruction that need them.
fn lifetimes(kernel: &Kernel) -> Vec<Option<(usize, usize)>> {
    let (mut lives, mut open) = (vec![None; kernel.tiles.len()], Vec::<(usize, usize)>::new());
    for (place, instruction) in kernel.code.iter().enumerate() {
        open.retain(|repeated| repeated.1 > place);
        let own_end = if let Op::Apply { end, .. } = instruction.op { end } else { place };
        if let Op::Turn(end) | Op::Apply { end, .. } = instruction.op {
            open.push((place, end));
        }
        for &value in instruction.operands.iter().chain(&instruction.results) {
            let (first, last) = lives[kernel.tiles[value].register].get_or_insert((place, place));
            // What was made before a loop is needed again in its next turn.
            let end = open.iter().find(|repeated| repeated.0 > *first).map_or(own_end, |repeated| repeated.1);
            *last = end.max(*last);
        }
    }
    lives
}

/// Values of one length share a register if they are never needed together.
fn give_registers(kernel: &mut Kernel) {
    let (lives, mut given) = (lifetimes(kernel), vec![0; kernel.tiles.len()]);
    let (mut starts, mut ends) = (vec![Vec::new(); kernel.code.len()], vec![Vec::new(); kernel.code.len()]);
    for (value, life) in lives.into_iter().enumerate() {
        if let Some((first, last)) = life {
            starts[first].push(value);
            ends[last].push(value);
        }
    }
    let (mut free, mut bytes) = (BTreeMap::<usize, Vec<usize>>::new(), 0);
    let bytes_of = |value: usize| match kernel.tiles[value].ty {
        Type::Number(ty) if ty != Scalar::Bool => kernel.tiles[value].length() as u64 * u64::from(ty.size()),
        _ => 0,
    };
    for (starting, ending) in starts.into_iter().zip(ends) {
        for value in starting {
            let length = kernel.tiles[value].length();
            given[value] = free.entry(length).or_default().pop().unwrap_or_else(|| {
                kernel.registers.push(length);
                kernel.registers.len() - 1
            });
            bytes += bytes_of(value);
        }
        for value in ending {
            free.entry(kernel.tiles[value].length()).or_default().push(given[value]);
            bytes -= bytes_of(value);
        }
        kernel.live_bytes = kernel.live_bytes.max(bytes);
    }
    kernel.tiles.iter_mut().for_each(|tile| tile.register = given[tile.register]);
}

fn work_of(kernel: &Kernel, instruction: &Instruction) -> Option<WorkKind> {
    let shape = |operand: usize| &kernel.tiles[instruction.operands[operand]].shape;
    Some(match instruction.op {
        Op::Binary(Binary::Divide | Binary::Remainder) => WorkKind::Division,
        Op::Unary(Unary::Maths(_)) | Op::Binary(Binary::Power | Binary::Atan2 | Binary::Hypot) => WorkKind::Special,
        Op::Unary(Unary::Wrap) => return None,
        Op::Unary(_) | Op::Binary(_) | Op::MultiplyAdd | Op::Select | Op::Apply { fold: Fold::Map, .. } => {
            WorkKind::Arithmetic
        }
        Op::Convert { .. } => WorkKind::Convert,
        Op::Offset => WorkKind::Address,
        Op::View { ref strides, .. } if strides.contains(&0) => return None,
        Op::View { .. } | Op::Join | Op::Gather(_) | Op::Histogram | Op::Sort { .. } => WorkKind::Rearrange,
        Op::Fold(_, Fold::Reduce { axis }) | Op::Apply { fold: Fold::Reduce { axis }, .. } | Op::Find(_, axis) => {
            WorkKind::Reduce { length: shape(0)[axis] }
        }
        Op::Fold(_, Fold::Scan { axis, .. }) | Op::Apply { fold: Fold::Scan { axis, .. }, .. } => {
            WorkKind::Scan { length: shape(0)[axis] }
        }
        Op::Dot { passes } => {
            let ([batch @ .., m, k], [.., n]) = (&shape(0)[..], &shape(1)[..]) else { return None };
            WorkKind::Dot {
                batch: batch.iter().product(),
                m: *m,
                n: *n,
                k: *k,
                on_tensor_cores: passes > 0,
                passes: passes.max(1),
            }
        }
        _ => return None,
    })
}

/// The lab's own cost: about a step for each warp's worth of elements.
fn steps_of(kernel: &Kernel, instruction: &Instruction, work: Option<WorkKind>) -> u64 {
    let lengths =
        instruction.operands.iter().chain(&instruction.results).map(|&value| kernel.tiles[value].length() as u64);
    let elements = lengths.max().unwrap_or(1);
    let plain = elements.div_ceil(LANES as u64);
    let ty = instruction.operands.first().map(|&operand| kernel.tiles[operand].ty.held());
    let is_narrow_float = ty.is_some_and(|ty| ty.is_float() && ty.size() < 4);
    match (&instruction.op, work) {
        (Op::Label(_) | Op::Statement(_), _) => 0,
        (_, Some(WorkKind::Dot { batch, m, n, k, .. })) => plain + u64::from(batch * m * n) * u64::from(k) / DOT_STEP,
        (Op::Sort { .. }, _) => plain * u64::from(elements.ilog2() + 1).pow(2),
        (Op::Print { prefix, .. }, _) => plain + (prefix.len() + instruction.operands.len()) as u64,
        (Op::Apply { .. } | Op::Yield, _) => plain * instruction.operands.len() as u64,
        (Op::Load { .. } | Op::Store(_) | Op::Atomic(..), _) | (_, Some(WorkKind::Special | WorkKind::Convert)) => {
            SLOW * plain
        }
        (_, Some(WorkKind::Scan { .. })) => SLOW * plain,
        (_, Some(_)) if is_narrow_float => SLOW * plain,
        _ => plain,
    }
}
