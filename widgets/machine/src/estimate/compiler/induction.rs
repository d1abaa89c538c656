//! Finds each loop's counters, and what is linear in them. That tells which turns are alike, and how to skip them.

use super::graph::{Graph, Id, Kind, Loop, NOWHERE};
use crate::ir::Binary::{Add, Multiply, ShiftRight, Subtract, WrapIndex, Xor};
use crate::ir::{Op, Scalar, Unary};

/// How a value changes from turn to turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Never,
    Linear,
    /// It holds still until a comparison of linear values changes its answer.
    WithTests,
    Other,
}

pub fn analyse(graph: &mut Graph) {
    let mut changes = vec![Change::Other; graph.nodes.len()];
    for index in 0..graph.loops.len() {
        let mut repeat = std::mem::take(&mut graph.loops[index]);
        classify(graph, &mut repeat, &mut changes);
        graph.loops[index] = repeat;
    }
}

fn classify(graph: &Graph, repeat: &mut Loop, changes: &mut [Change]) {
    let header = repeat.header;
    let change =
        |changes: &[Change], id: Id| if graph[id].earliest < header { Change::Never } else { changes[id as usize] };
    let blocks = &graph.blocks[header..=repeat.last];
    blocks.iter().flat_map(|block| &block.nodes).for_each(|&id| changes[id as usize] = Change::Other);
    for &id in blocks.iter().flat_map(|block| &block.nodes) {
        let node = &graph[id];
        let has = |wanted| node.inputs.iter().any(|&input| change(changes, input) == wanted);
        let found = match node.kind {
            Kind::Phi if node.block == header => match node.inputs[1..] {
                [next, ref others @ ..] if others.iter().all(|&it| it == next) && advances(graph, next, id) => {
                    repeat.counters.push((id, next));
                    Change::Linear
                }
                _ => Change::Other,
            },
            _ if has(Change::Other) => Change::Other,
            Kind::Phi if !has(Change::Linear) => {
                let choice = graph.blocks[graph.blocks[node.block].dominator].condition;
                choice
                    .filter(|&it| change(changes, it) == Change::WithTests)
                    .map_or(Change::Other, |_| Change::WithTests)
            }
            Kind::Pure(_) if !has(Change::Linear) => Change::WithTests,
            Kind::Pure(_) if has(Change::WithTests) => Change::Other,
            Kind::Pure(Op::Binary(op, ty)) if op.compares() && !ty.is_float() => {
                repeat.tests.push(id);
                Change::WithTests
            }
            Kind::Pure(Op::Convert(from, Scalar::Bool)) if !from.is_float() => {
                repeat.tests.push(id);
                Change::WithTests
            }
            Kind::Pure(op) if keeps_linear(graph, op, id, has(Change::Never)) && !node.ty.is_float() => {
                repeat.linear.push(id);
                Change::Linear
            }
            _ => Change::Other,
        };
        changes[id as usize] = found;
    }
    let ends_in_fault = |block: usize| {
        graph.blocks[block].nodes.last().is_some_and(|&id| matches!(graph[id].kind, Kind::Effect(Op::Fail(..))))
    };
    repeat.is_counted = (header..=repeat.last).all(|index| {
        let block = &graph.blocks[index];
        let leaves = |&next: &usize| next == NOWHERE || !repeat.contains(next);
        let decider = match block.condition {
            Some(condition) if block.next.iter().any(leaves) => Some(condition),
            None if leaves(&block.next[0]) && !ends_in_fault(index) => graph.blocks[block.dominator].condition,
            _ => None,
        };
        decider.is_none_or(|condition| change(changes, condition) != Change::Other)
    });
}

/// Whether a value is a loop's phi, plus something that the loop does not change. It may wrap in its own type.
fn advances(graph: &Graph, mut value: Id, phi: Id) -> bool {
    let is_fixed = |id: Id| graph[id].earliest < graph[phi].block;
    let least_size = graph[value].ty.size().min(4);
    while value != phi {
        let node = &graph[value];
        value = match (node.kind, &node.inputs[..]) {
            _ if node.ty.is_float() || node.ty == Scalar::Bool || node.ty.size() < least_size => return false,
            (Kind::Pure(Op::Binary(Add | Subtract, _) | Op::Offset(_)), &[a, b]) if is_fixed(b) => a,
            (Kind::Pure(Op::Binary(Add, _)), &[a, b]) if is_fixed(a) => b,
            (Kind::Pure(Op::Convert(from, _)), &[a]) if !from.is_float() => a,
            (Kind::Pure(Op::Unary(Unary::Wrap, _)), &[a]) => a,
            _ => return false,
        };
    }
    true
}

fn keeps_linear(graph: &Graph, op: Op, id: Id, has_fixed_input: bool) -> bool {
    // A value's sign, spread over all its bits, leaves another as it is or mirrors it.
    let is_sign = |&id: &Id| {
        graph[id].kind == Kind::Pure(Op::Binary(ShiftRight, Scalar::I64))
            && graph.constant(graph[id].inputs[1]) == Some(63)
    };
    match op {
        Op::Offset(_) | Op::Binary(Add | Subtract | WrapIndex, _) | Op::Unary(Unary::Negate | Unary::Wrap, _) => true,
        Op::Binary(Multiply, _) => has_fixed_input,
        Op::Binary(Xor, _) => has_fixed_input && graph[id].inputs.iter().any(is_sign),
        Op::Convert(from, _) => !from.is_float(),
        _ => false,
    }
}
