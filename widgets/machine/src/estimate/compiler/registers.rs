//! How long each value lives, and from that the registers that a thread needs.

use std::ops::Range;

use super::graph::{Graph, Id, Kind};
use crate::device::Touch;
use crate::ir::{Binary, MatrixOp, Op, Scalar, Space};

/// The registers that hold no value of the source: the stack pointer, two that are reserved, and a few temporaries.
const OVERHEAD: u32 = 6;
/// The most registers that go to integers which can be worked out again.
const MOST_INDICES: u32 = 36;
/// The compiler issues loads early, as far as this many registers allow. They cost no occupancy.
const FREE_REGISTERS: u32 = 32;
/// The registers that it gives to such loads when it is past that anyway.
const EARLY_LOADS: u32 = 24;

pub struct RegisterUse {
    /// What the compiler would take if it had no limit.
    pub wanted: u32,
    /// With fewer than these it must spill.
    pub needed: u32,
    /// The block in which most are needed.
    pub busiest_block: usize,
}

/// For each node, the places in the code over which it must be held, where each node and each block's end is one place.
/// It is empty for a node that is never read. `reads` gives the inputs that a node reads.
pub fn lifetimes<'g>(
    graph: &'g Graph,
    reads: &dyn Fn(Id) -> &'g [Id],
    reads_condition: &dyn Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    graph.blocks.iter().for_each(|block| starts.push(starts[starts.len() - 1] + block.nodes.len() + 1));
    let mut lives = vec![0..0; graph.nodes.len()];
    for (index, block) in graph.blocks.iter().enumerate() {
        (starts[index]..).zip(&block.nodes).for_each(|(place, &id)| lives[id as usize] = place..place);
    }
    let mut hold = |id: Id, block: usize, place: usize| {
        // A value from outside a loop is needed until the loop ends.
        let around = std::iter::successors(graph.blocks[block].in_loop, |&it| graph.loops[it].parent);
        let outermost = around.take_while(|&it| !graph.loops[it].contains(graph[id].block)).last();
        let end = outermost.map_or(place + 1, |it| starts[graph.loops[it].last + 1]);
        let life = &mut lives[id as usize];
        *life = life.start.min(place)..life.end.max(end);
    };
    for (index, block) in graph.blocks.iter().enumerate() {
        for (place, &id) in (starts[index]..).zip(&block.nodes) {
            if graph[id].kind == Kind::Phi {
                for (&input, &(from, _)) in reads(id).iter().zip(&block.predecessors) {
                    hold(input, from, starts[from + 1] - 1);
                    hold(id, index, starts[from + 1] - 1);
                }
            } else {
                reads(id).iter().for_each(|&input| hold(input, index, place));
            }
        }
        if let Some(condition) = block.condition.filter(|_| reads_condition(index)) {
            hold(condition, index, starts[index + 1] - 1);
        }
    }
    lives
}

pub fn register_use(graph: &Graph) -> RegisterUse {
    let mut lives = lifetimes(graph, &|id| &graph[id].inputs, &|_| true);
    share_with_phis(graph, &mut lives);
    let places: usize = graph.blocks.iter().map(|block| block.nodes.len() + 1).sum();
    // How the registers in use change at each place: those for indices, and the rest.
    let mut changes = vec![[0_i32; 2]; places + 1];
    for (id, life) in graph.ids().zip(lives).filter(|(_, life)| life.len() > 1) {
        let is_index = matches!(graph[id].kind, Kind::Pure(_)) && !graph[id].ty.is_float() && !graph[id].is_free;
        changes[life.start][usize::from(!is_index)] += words(graph, id) as i32;
        changes[life.end - 1][usize::from(!is_index)] -= words(graph, id) as i32;
    }
    let (mut result, mut held) = (RegisterUse { wanted: 0, needed: 0, busiest_block: 0 }, [0; 2]);
    let mut changes = changes.into_iter();
    for (index, block) in graph.blocks.iter().enumerate() {
        let (mut most, mut least) = (0, 0);
        for change in changes.by_ref().take(block.nodes.len() + 1) {
            held = [held[0] + change[0], held[1] + change[1]];
            let [indices, rest] = held.map(|count| count as u32);
            most = most.max(OVERHEAD + rest + indices.min(MOST_INDICES));
            least = least.max(OVERHEAD + rest + indices.min(MOST_INDICES / 3));
        }
        let loads = block.nodes.iter().filter(|&&id| graph.access(id).is_some_and(|it| it.touch == Touch::Read));
        let loaded = loads.map(|&id| words(graph, id)).sum::<u32>().saturating_sub(1);
        let wanted =
            if most <= FREE_REGISTERS { FREE_REGISTERS.min(most + loaded) } else { most + loaded.min(EARLY_LOADS) };
        result.wanted = result.wanted.max(wanted);
        if least > result.needed {
            (result.needed, result.busiest_block) = (least, index);
        }
    }
    result
}

/// A phi, the values that flow into it and the steps between are updated in place. They take one register, for as long as
/// any of them lives.
fn share_with_phis(graph: &Graph, lives: &mut [Range<usize>]) {
    let mut is_taken = vec![false; graph.nodes.len()];
    for phi in graph.ids().rev().filter(|&id| graph[id].is_live && graph[id].kind == Kind::Phi) {
        let mut open = if is_taken[phi as usize] { Vec::new() } else { vec![phi] };
        let mut whole = lives[phi as usize].clone();
        while let Some(id) = open.pop() {
            if words(graph, id) == 0 || std::mem::replace(&mut is_taken[id as usize], true) {
                continue;
            }
            let life = std::mem::take(&mut lives[id as usize]);
            whole = whole.start.min(life.start)..whole.end.max(life.end);
            if graph[id].kind == Kind::Phi {
                open.extend(&graph[id].inputs);
            } else {
                open.extend(updated(graph, id));
            }
        }
        lives[phi as usize] = whole;
    }
}

/// The input whose register a sum takes over: the one that is not a product, a constant or a load.
fn updated(graph: &Graph, id: Id) -> Option<Id> {
    let inputs = match graph[id].kind {
        Kind::Result | Kind::Effect(_) => return accumulator(graph, id),
        Kind::Pure(Op::Binary(Binary::Add | Binary::Subtract, _)) => &graph[id].inputs[..],
        Kind::Pure(Op::FusedMultiplyAdd(_)) => &graph[id].inputs[2..],
        Kind::Pure(Op::Binary(Binary::Multiply, _) | Op::Unary(..)) => &graph[id].inputs[..1],
        _ => &[],
    };
    let is_running = |&input: &Id| {
        matches!(graph[input].kind, Kind::Phi | Kind::Pure(Op::Binary(Binary::Add, _) | Op::FusedMultiplyAdd(_)))
            && graph[input].ty.size() == graph[id].ty.size()
            && graph.blocks[graph[input].block].in_loop.is_some()
    };
    inputs.iter().copied().find(|&input| is_running(&input) || accumulator(graph, input).is_some())
}

/// The register of sums that a result of a tensor core replaces. Those are the last of its inputs.
fn accumulator(graph: &Graph, result: Id) -> Option<Id> {
    let product = if graph[result].kind == Kind::Result { graph[result].inputs[0] } else { result };
    let Kind::Effect(Op::Matrix(MatrixOp::Multiply(_) | MatrixOp::GroupMultiply(_))) = graph[product].kind else {
        return None;
    };
    let later = graph.nodes[result as usize + 1..].iter().take_while(|node| node.kind == Kind::Result).count();
    graph[product].inputs.iter().rev().nth(later).copied()
}

/// The registers that a value takes. Truth values and those that a whole warp shares have registers of their own.
fn words(graph: &Graph, id: Id) -> u32 {
    let node = &graph[id];
    let is_short_pointer = node.facts.array.is_some_and(|array| array.space != Space::Global);
    match node.kind {
        _ if node.ty == Scalar::Bool || node.facts.is_uniform => 0,
        _ if node.ty.size() == 8 && !is_short_pointer && !node.is_free => 2,
        _ => 1,
    }
}
