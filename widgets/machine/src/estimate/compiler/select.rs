//! Chooses instructions: prices each node, fuses pairs that one instruction does, steps addresses instead of working
//! them out in each turn, and predicates short branches.

use super::Subject;
use super::costs::{self, Cost};
use super::graph::{Graph, Id, Kind, NOWHERE};
use crate::estimate::profile::Unit;
use crate::ir::Binary::{Add, And, Multiply, Or, Subtract, Xor};
use crate::ir::Scalar::Bool;
use crate::ir::{Op, Space, Unary};

/// The most instructions that are predicated rather than jumped over.
const PREDICATED: f32 = 10.0;
/// The instructions with which every kernel starts, to set its stack and its memory descriptor.
const PROLOGUE: f32 = 2.0;
/// The instructions that count the turns of a loop before it is entered, if it is partly unrolled.
const UNROLLING: f32 = 6.0;

pub fn select(graph: &mut Graph, subject: Subject) {
    for id in graph.ids() {
        if graph[id].is_live && !graph[id].is_free {
            graph[id].cost = price(graph, id, subject);
        }
    }
    step_addresses(graph);
    fuse(graph);
    predicate(graph);
    for repeat in graph.loops.iter().filter(|repeat| repeat.unrolled > 1) {
        graph.blocks[repeat.header - 1].exit_cost.units[Unit::Integer as usize] += UNROLLING;
    }
    graph.blocks[0].exit_cost.units[Unit::Other as usize] += PROLOGUE;
}

fn price(graph: &Graph, id: Id, subject: Subject) -> Cost {
    let node = &graph[id];
    let read = Cost::of(&[(Unit::Other, 1.0)]);
    match node.kind {
        Kind::Constant(_) if node.facts.array.is_some_and(|array| array.space == Space::Global) => read,
        Kind::Parameter(_) | Kind::Special(_) => read,
        Kind::Pure(op) => {
            let span = subject.kernel.code[node.at].span;
            let mut cost = costs::arithmetic(graph, id, op, subject.kernel.hints.approximate.contains(&span));
            let is_short =
                matches!(op, Op::Binary(_, ty) | Op::FusedMultiplyAdd(ty) if ty.is_float() && ty.size() == 2);
            if is_short && !span.is_readers() && subject.is_within(node.at, is_paired) {
                cost.units = cost.units.map(|count| count / 2.0);
            }
            if node.facts.is_uniform && !node.ty.is_float() && cost.instructions() <= 2.0 {
                cost = Cost::of(&[(Unit::Other, cost.instructions())]);
            }
            cost
        }
        Kind::Access(access) if access.leader == id => costs::access(graph, id, access.op),
        Kind::Effect(op) => costs::effect(op, node.ty),
        // Where no branch computes the value, the choice is an instruction of its own.
        Kind::Phi if node.ty != Bool && graph.loop_headed_by(node.block).is_none() => {
            let fork = graph.blocks[node.block].dominator;
            let is_choice = node.inputs.iter().all(|&input| graph[input].block <= fork);
            Cost::of(&[(Unit::Integer, f32::from(u8::from(is_choice)))])
        }
        _ => Cost::default(),
    }
}

/// Whether a function of the library works on two short floats, as `__hfma2` does, which the card does at once.
fn is_paired(name: &str) -> bool {
    name.starts_with("operator") || (name.starts_with("__h") && name.contains('2'))
}

/// An address that is linear in a loop's counters is kept and stepped, so the arithmetic that leads only to it is free.
fn step_addresses(graph: &mut Graph) {
    let mut is_linear = vec![false; graph.nodes.len()];
    for (index, repeat) in graph.loops.iter().enumerate() {
        let own = repeat.linear.iter().filter(|&&id| graph.blocks[graph[id].block].in_loop == Some(index));
        // Narrow numbers wrap too soon to be stepped.
        own.for_each(|&id| is_linear[id as usize] = graph[id].ty.size() >= 4);
    }
    let (mut is_needed, mut is_address) = (vec![false; graph.nodes.len()], vec![false; graph.nodes.len()]);
    graph.blocks.iter().filter_map(|block| block.condition).for_each(|id| is_needed[id as usize] = true);
    for node in graph.nodes.iter().filter(|node| node.is_live && node.kind == Kind::Phi) {
        node.inputs.iter().for_each(|&input| is_needed[input as usize] = true);
    }
    for id in graph.ids().rev() {
        let node = &mut graph[id];
        if is_linear[id as usize] && !is_needed[id as usize] {
            node.is_free = !is_address[id as usize];
            node.cost = Cost::of(&[(Unit::Integer, if node.is_free { 0.0 } else { 1.0 })]);
        } else if node.is_live {
            let addresses = usize::from(matches!(node.kind, Kind::Access(_)));
            node.inputs[..addresses].iter().for_each(|&input| is_address[input as usize] = true);
            node.inputs[addresses..].iter().for_each(|&input| is_needed[input as usize] = true);
        }
    }
}

/// Whether one instruction does both operations, when the second takes the result of the first.
fn fuses(first: Op, second: Op) -> bool {
    match (first, second) {
        (Op::Binary(Multiply, ty), Op::Binary(Add | Subtract, other)) => ty.size() == other.size(),
        (Op::Binary(Add | Subtract, ty), Op::Binary(Add | Subtract, _)) => !ty.is_float(),
        (Op::Binary(And | Or | Xor, _) | Op::Unary(Unary::Not, _), Op::Binary(And | Or | Xor, _)) => true,
        (Op::Binary(op, _), Op::Binary(And | Or, Bool)) => op.compares(),
        _ => false,
    }
}

fn fuse(graph: &mut Graph) {
    let mut uses = vec![0_u32; graph.nodes.len()];
    let inputs = graph.nodes.iter().filter(|node| node.is_live).flat_map(|node| node.inputs.iter().copied());
    inputs.chain(graph.blocks.iter().filter_map(|block| block.condition)).for_each(|id| uses[id as usize] += 1);
    let mut has_fused = vec![false; graph.nodes.len()];
    for id in graph.ids() {
        let Kind::Pure(second) = graph[id].kind else { continue };
        let joins = |&input: &Id| {
            uses[input as usize] == 1
                && !has_fused[input as usize]
                && !graph[input].is_free
                && graph[input].block == graph[id].block
                && matches!(graph[input].kind, Kind::Pure(first) if fuses(first, second))
        };
        if let Some(input) =
            graph[id].inputs.iter().copied().find(joins).filter(|_| graph[id].is_live && !graph[id].is_free)
        {
            let first = std::mem::take(&mut graph[input].cost);
            let units =
                if first.instructions() >= graph[id].cost.instructions() { first } else { graph[id].cost }.units;
            graph[id].cost = Cost { units, flops: first.flops + graph[id].cost.flops };
            (graph[input].is_free, has_fused[id as usize]) = (true, true);
        }
    }
}

fn predicate(graph: &mut Graph) {
    for index in 0..graph.blocks.len() {
        let block = &graph.blocks[index];
        let Some(condition) = block.condition else {
            let leaves = block.next[0] == NOWHERE;
            graph.blocks[index].exit_cost = Cost::of(&[(Unit::Other, f32::from(u8::from(leaves)))]);
            continue;
        };
        let is_short = |side: usize| {
            graph.blocks.get(side).is_some_and(|arm| {
                let nodes = || arm.nodes.iter().map(|&id| &graph[id]);
                arm.predecessors.len() == 1
                    && arm.condition.is_none()
                    && arm.in_loop == block.in_loop
                    && !nodes().any(|node| matches!(node.kind, Kind::Effect(_)))
                    && nodes().map(|node| node.cost.instructions()).sum::<f32>() <= PREDICATED
            })
        };
        let after = block.next.map(|side| if is_short(side) { graph.blocks[side].next[0] } else { side });
        let next = block.next;
        if after[0] == after[1] && after[0] > index && after[0] != NOWHERE {
            next.into_iter().filter(|&side| side != after[0]).for_each(|side| graph.blocks[side].is_predicated = true);
        } else {
            // Lanes that may part are brought together again by two more instructions, unless they leave.
            let leaves = |side: usize| {
                graph.blocks.get(side).is_none_or(|it| it.in_loop != block.in_loop || it.next == [NOWHERE; 2])
            };
            let rejoins = !graph[condition].facts.is_uniform && !next.into_iter().any(leaves);
            graph.blocks[index].exit_cost = Cost::of(&[(Unit::Other, if rejoins { 3.0 } else { 1.0 })]);
        }
    }
}
