//! Within a block, drops stores that are overwritten, and merges neighbouring accesses into aligned ones of up to 16
//! bytes.

use super::graph::{Access, Graph, Id, Kind, orders_memory};
use crate::device::Touch;

/// The latest accesses among which neighbours are looked for.
const WINDOW: usize = 256;

/// If it `keeps_accesses`, it only puts together again those that the source wrote as one.
pub fn merge_accesses(graph: &mut Graph, keeps_accesses: bool) {
    for block in 0..graph.blocks.len() {
        let mut nodes = std::mem::take(&mut graph.blocks[block].nodes);
        // The accesses that nothing yet keeps from meeting a later neighbour.
        let mut open: Vec<Id> = Vec::new();
        for &id in &nodes {
            let access = graph.access(id);
            if access.is_none() && !matches!(graph[id].kind, Kind::Effect(op) if orders_memory(op)) {
                continue;
            }
            if let Some(overwritten) =
                open.iter().position(|&earlier| !keeps_accesses && overwrites(graph, id, earlier))
            {
                graph[open.remove(overwritten)].is_live = false;
            }
            let reads = |id| graph.access(id).is_some_and(|access| access.touch == Touch::Read);
            let is_full = open.len() >= WINDOW || (keeps_accesses && !access.is_some_and(|it| it.is_later_piece));
            let mut stopped: Vec<_> = open
                .iter()
                .filter(|&&earlier| is_full || (!(reads(id) && reads(earlier)) && graph.may_alias(id, earlier)))
                .map(|&earlier| family(graph, earlier))
                .collect();
            stopped.dedup();
            stopped.into_iter().for_each(|it| close(graph, &mut open, it));
            open.extend(access.filter(|access| access.is_plain()).map(|_| id));
        }
        while let Some(it) = open.first().map(|&first| family(graph, first)) {
            close(graph, &mut open, it);
        }
        nodes.retain(|&id| graph[id].is_live);
        graph.blocks[block].nodes = nodes;
    }
}

/// Accesses can be merged only if they have the same pointer and direction.
type Family = (Id, Option<Touch>);

fn family(graph: &Graph, id: Id) -> Family {
    (graph[id].inputs[0], graph.access(id).map(|access| access.touch))
}

fn overwrites(graph: &Graph, later: Id, earlier: Id) -> bool {
    let (Some(new), Some(old)) = (graph.access(later), graph.access(earlier)) else { return false };
    new.touch == Touch::Write
        && family(graph, later) == family(graph, earlier)
        && (new.offset, new.size) == (old.offset, old.size)
}

/// Takes a family from the open accesses, and merges what it can.
fn close(graph: &mut Graph, open: &mut Vec<Id>, closed: Family) {
    let mut members: Vec<(Id, Access)> = Vec::new();
    for id in open.extract_if(.., |id| family(graph, *id) == closed) {
        let Some(access) = graph.access(id) else { continue };
        members.insert(members.partition_point(|other| other.1.offset <= access.offset), (id, access));
    }
    let zeros = graph[closed.0].facts.zeros;
    let mut rest = &members[..];
    while let [(_, first), ..] = rest {
        let known = 1 << zeros.min(first.offset.trailing_zeros()).min(4);
        let mut widths = [16, 8, 4, 2].into_iter().filter(|&width| width <= first.alignment.max(known));
        let (count, width) = widths.find_map(|width| Some((span(rest, width)?, width))).unwrap_or((1, first.size));
        let (run, request) = (&rest[..count], (first.offset, width));
        // Loads are made with the first of them, and stores with the last.
        let ids = run.iter().map(|member| member.0);
        let leader = if first.touch == Touch::Read { ids.min() } else { ids.max() }.unwrap_or(0);
        run.iter().for_each(|&(id, access)| graph[id].kind = Kind::Access(Access { leader, request, ..access }));
        rest = &rest[count..];
    }
}

/// The number of the first accesses that fill exactly this many bytes.
fn span(accesses: &[(Id, Access)], width: u32) -> Option<usize> {
    let (start, mut filled) = (accesses[0].1.offset, 0);
    for (count, (_, access)) in (1..).zip(accesses) {
        if access.offset != start.wrapping_add(filled.into()) {
            return None;
        }
        filled += access.size;
        if filled >= width {
            return (filled == width).then_some(count);
        }
    }
    None
}
