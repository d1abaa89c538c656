//! Drops dead nodes, and gives each of the rest its block: as late as its uses allow, but outside every loop that it
//! does not depend on.

use super::graph::{Graph, Id, Kind, NOWHERE};
use crate::device::Touch;
use crate::ir::Space;

/// The most stores and effects in a loop with which a load is compared before it is hoisted.
const COMPARED: usize = 512;

pub fn mark_live(graph: &mut Graph, keeps_loads: bool) {
    let is_root = |&id: &Id| match graph[id].kind {
        Kind::Access(access) => keeps_loads || access.touch != Touch::Read || !access.is_plain(),
        kind => matches!(kind, Kind::Effect(_)),
    };
    let mut open: Vec<_> = graph.ids().filter(is_root).collect();
    open.extend(graph.blocks.iter().filter_map(|block| block.condition));
    while let Some(id) = open.pop() {
        if !std::mem::replace(&mut graph[id].is_live, true) {
            open.extend(&graph[id].inputs);
        }
    }
}

/// The origins of the local arrays whose address is still needed.
pub fn addressed_locals(graph: &Graph) -> impl Iterator<Item = u64> {
    let constants = graph.nodes.iter().filter(|node| node.is_live && matches!(node.kind, Kind::Constant(_)));
    constants.filter_map(|node| node.facts.array).filter(|array| array.space == Space::Local).map(|array| array.origin)
}

pub fn place(graph: &mut Graph) {
    // For each node, the last block through which every path to a use passes.
    let mut latest = vec![NOWHERE; graph.nodes.len()];
    let note = |latest: &mut [usize], graph: &Graph, id: Id, block: usize| {
        let known = latest[id as usize];
        latest[id as usize] = if known == NOWHERE { block } else { graph.common_dominator(known, block) };
    };
    for (index, block) in graph.blocks.iter().enumerate() {
        block.condition.into_iter().for_each(|condition| note(&mut latest, graph, condition, index));
        for phi in block.nodes.iter().map(|&id| &graph[id]).filter(|node| node.is_live && node.kind == Kind::Phi) {
            phi.inputs.iter().zip(&block.predecessors).for_each(|(&id, from)| note(&mut latest, graph, id, from.0));
        }
    }
    for id in graph.ids().rev() {
        if !graph[id].is_live || graph[id].kind == Kind::Phi {
            continue;
        }
        if let Kind::Pure(_) = graph[id].kind {
            let mut block = latest[id as usize];
            while let Some(around) =
                graph.blocks[block].in_loop.filter(|&it| graph[id].earliest < graph.loops[it].header)
            {
                block = graph.loops[around].header - 1;
            }
            graph[id].block = block;
        }
        graph[id].inputs.iter().for_each(|&input| note(&mut latest, graph, input, graph[id].block));
    }
    graph.blocks.iter_mut().for_each(|block| block.nodes.clear());
    for is_phi in [true, false] {
        for (id, node) in (0..).zip(&graph.nodes).filter(|(_, node)| node.is_live) {
            if (node.kind == Kind::Phi) == is_phi {
                graph.blocks[node.block].nodes.push(id);
            }
        }
    }
}

/// Moves out of a loop each load that every turn makes from one address, which nothing in the loop may change.
pub fn hoist_loads(graph: &mut Graph) {
    let mut writers = vec![Vec::new(); graph.loops.len()];
    for (id, node) in (0..).zip(&graph.nodes) {
        if matches!(node.kind, Kind::Effect(_)) || graph.access(id).is_some_and(|access| access.touch != Touch::Read) {
            let around = std::iter::successors(graph.blocks[node.block].in_loop, |&it| graph.loops[it].parent);
            around.for_each(|it| writers[it].push(id));
        }
    }
    for id in graph.ids() {
        let inputs = graph[id].inputs.iter().map(|&input| graph[input].earliest).max().unwrap_or(0);
        match graph[id].kind {
            Kind::Pure(_) => graph[id].earliest = inputs,
            Kind::Access(mut access) if access.is_plain() && access.touch == Touch::Read && graph[id].is_live => {
                while let Some(index) = graph.blocks[graph[id].block].in_loop {
                    let (header, block, writers) = (graph.loops[index].header, graph[id].block, &writers[index]);
                    let latches = &graph.blocks[header].predecessors[1..];
                    if inputs >= header
                        || latches.iter().any(|latch| graph.common_dominator(latch.0, block) != block)
                        || writers.len() > COMPARED
                        || writers.iter().any(|&writer| graph.clobbers(writer, id))
                    {
                        break;
                    }
                    access.is_speculative = true;
                    (graph[id].kind, graph[id].block, graph[id].earliest) =
                        (Kind::Access(access), header - 1, header - 1);
                }
            }
            _ => {}
        }
    }
}
