//! What a sample must run of a graph: its accesses, and the values that decide an address or a branch.

use std::ops::Range;

use crate::device::Touch;
use crate::estimate::compiler::{Extent, Graph, Id, Kind, lifetimes};
use crate::ir::{Atomic, Binary, BulkCopy, MatrixOp, Op, Route, Space, Synchronise};

/// One request of a warp that a node makes. A copy makes two, of which that to global memory is the first.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub node: Id,
    pub op: Op,
    pub pointer: Id,
    pub offset: i64,
    pub width: u32,
    pub touch: Touch,
    /// The lanes that give an address.
    pub mask: u32,
}

/// What may keep a loop going that its counters do not end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Awaited {
    Nothing,
    /// It reads what another thread is to write, or the clock.
    Signal,
    /// It takes a lock, or tries a swap again.
    Turn,
}

#[derive(Clone, Debug)]
pub struct LoopPlan {
    /// The counters that are needed, each with its next value.
    pub counters: Vec<(Id, Id)>,
    pub tests: Vec<Id>,
    /// The arithmetic that leads from the counters to their next values and to the tests.
    pub evaluated: Vec<Id>,
    pub waits: Awaited,
}

pub struct Plan {
    pub graph: Graph,
    /// For each node, whether its value is needed. For a store, whether what it writes is.
    pub is_needed: Vec<bool>,
    /// For each node, whether the sample finds the value that the card would, whatever it skips.
    pub is_exact: Vec<bool>,
    /// For each node, whether its value may come from another thread of the block.
    pub is_from_others: Vec<bool>,
    /// Whether a block needs no value that the sample cannot work out, or that another block may write.
    pub is_self_contained: bool,
    /// For each node that is needed, where a warp keeps it.
    pub slots: Vec<usize>,
    pub slot_count: usize,
    /// For each block, the nodes to run.
    pub steps: Vec<Vec<Id>>,
    /// For each block, its phis that are needed.
    pub phis: Vec<Vec<Id>>,
    /// For each block, its condition if that is needed. Otherwise its two ways cost the same.
    pub conditions: Vec<Option<Id>>,
    /// For each block, the instructions that it issues.
    pub instructions: Vec<f64>,
    pub sites: Vec<Site>,
    /// For each node, its places among those.
    pub sites_of: Vec<Range<usize>>,
    pub loops: Vec<LoopPlan>,
}

fn sites(graph: &Graph, node: Id) -> Vec<Site> {
    let site = |op, input: usize, width, touch| Site {
        node,
        op,
        pointer: graph[node].inputs[input],
        offset: 0,
        width,
        touch,
        mask: u32::MAX,
    };
    match graph[node].kind {
        Kind::Access(access) if access.leader == node && graph[node].is_live => {
            vec![Site { offset: access.request.0, ..site(access.op, 0, access.request.1, access.touch) }]
        }
        Kind::Effect(op @ Op::AsyncCopy(width)) => {
            vec![site(op, 1, width, Touch::Read), site(op, 0, width, Touch::Write)]
        }
        Kind::Effect(op @ Op::BulkCopy(BulkCopy { route: route @ (Route::Load | Route::Store), .. })) => {
            let [far, near] =
                if route == Route::Load { [Touch::Read, Touch::Write] } else { [Touch::Write, Touch::Read] };
            // All its inputs together give its place in global memory.
            vec![Site { pointer: node, ..site(op, 1, 16, far) }, site(op, 0, 16, near)]
        }
        Kind::Effect(op @ Op::Matrix(matrix)) if op.moved_matrices() > 0 => {
            let touch = if matches!(matrix, MatrixOp::Load { .. }) { Touch::Read } else { Touch::Write };
            vec![Site { mask: !u32::MAX.unbounded_shl(8 * op.moved_matrices()), ..site(op, 0, 16, touch) }]
        }
        _ => Vec::new(),
    }
}

/// Whether two pointers may lead to the same array.
fn may_meet(one: Option<Extent>, other: Option<Extent>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one.may_overlap(other))
}

impl Plan {
    pub fn new(graph: Graph) -> Self {
        let (mut all_sites, mut sites_of) = (Vec::new(), Vec::new());
        for id in graph.ids() {
            let start = all_sites.len();
            all_sites.extend(sites(&graph, id));
            sites_of.push(start..all_sites.len());
        }
        let cost = |nodes: &[Id]| nodes.iter().map(|&id| graph[id].cost.instructions()).sum::<f32>();
        let mut plan = Self {
            is_needed: vec![false; graph.nodes.len()],
            is_exact: Vec::new(),
            is_from_others: Vec::new(),
            is_self_contained: true,
            slots: vec![0; graph.nodes.len()],
            slot_count: 1,
            steps: Vec::new(),
            phis: Vec::new(),
            conditions: vec![None; graph.blocks.len()],
            instructions: graph
                .blocks
                .iter()
                .map(|it| (cost(&it.nodes) + it.exit_cost.instructions()).into())
                .collect(),
            sites: all_sites,
            sites_of,
            loops: Vec::new(),
            graph,
        };
        plan.find_needed();
        plan.judge_values();
        plan.assign_slots();
        for block in &plan.graph.blocks {
            let runs = |&&id: &&Id| plan.is_needed[id as usize] || plan.acts(id);
            let (phis, steps) = block.nodes.iter().filter(runs).partition(|&&id| plan.graph[id].kind == Kind::Phi);
            plan.phis.push(phis);
            plan.steps.push(steps);
        }
        plan.loops = (0..plan.graph.loops.len()).map(|index| plan.plan_loop(index)).collect();
        plan
    }

    /// Whether a node must be run even if nothing needs its value.
    fn acts(&self, id: Id) -> bool {
        !self.sites_of[id as usize].is_empty() || matches!(self.graph[id].kind, Kind::Effect(op) if is_watched(op))
    }

    /// The inputs that running a node reads.
    fn reads(&self, id: Id) -> &[Id] {
        let node = &self.graph[id];
        let count = match node.kind {
            Kind::Effect(Op::AsyncCopy(_) | Op::BulkCopy(_)) if self.acts(id) => node.inputs.len(),
            Kind::Effect(op) if !is_computed(op) => self.sites_of[id as usize].len(),
            Kind::Result => 0,
            _ if self.is_needed[id as usize] => node.inputs.len(),
            _ => self.sites_of[id as usize].len(),
        };
        &node.inputs[..count]
    }

    fn find_needed(&mut self) {
        let graph = &self.graph;
        let mut open: Vec<Id> =
            graph.ids().filter(|&id| self.acts(id)).flat_map(|id| self.reads(id)).copied().collect();
        for (index, block) in graph.blocks.iter().enumerate() {
            let arms = || block.next.iter().filter_map(|&side| graph.blocks.get(side)).filter(|arm| arm.is_predicated);
            let is_branch = arms().all(|arm| arm.dominator != index) && block.next[0] != block.next[1];
            if is_branch || arms().any(|arm| arm.nodes.iter().any(|&id| self.acts(id))) {
                self.conditions[index] = block.condition;
                open.extend(block.condition);
            }
        }
        let mut writers: Vec<_> = graph.ids().filter(|&id| graph[id].is_live && writes(graph, id)).collect();
        let mut read_arrays = Vec::new();
        while let Some(id) = open.pop() {
            if std::mem::replace(&mut self.is_needed[id as usize], true) {
                continue;
            }
            open.extend(self.reads(id));
            let block = &graph.blocks[graph[id].block];
            if graph[id].kind == Kind::Phi {
                for from in block.predecessors.iter().flat_map(|from| [from.0, graph.blocks[from.0].dominator]) {
                    self.conditions[from] = graph.blocks[from].condition;
                    open.extend(graph.blocks[from].condition);
                }
            } else if graph.access(id).is_some_and(|access| access.touch != Touch::Write) {
                let array = graph.array_touched(id);
                if !read_arrays.contains(&array) {
                    read_arrays.push(array);
                    open.extend(writers.extract_if(.., |writer| may_meet(array, graph.array_touched(*writer))));
                }
            }
            if block.is_predicated && graph.access(id).is_some() {
                self.conditions[block.dominator] = graph.blocks[block.dominator].condition;
                open.extend(graph.blocks[block.dominator].condition);
            }
        }
    }

    fn judge_values(&mut self) {
        let graph = &self.graph;
        let mut written = Vec::new();
        for id in graph.ids().filter(|&id| graph[id].is_live && writes(graph, id)) {
            written.extend(Some(graph.array_touched(id)).filter(|array| !written.contains(array)));
        }
        let has_copies = self.sites.iter().any(|site| graph.access(site.node).is_none());
        let is_own = |array: Option<Extent>| !has_copies && array.is_some_and(|array| array.space != Space::Global);
        let mut is_counter = vec![false; graph.nodes.len()];
        graph.loops.iter().flat_map(|it| &it.counters).for_each(|counter| is_counter[counter.0 as usize] = true);
        for (id, node) in (0..).zip(&graph.nodes) {
            let earlier = || node.inputs.iter().filter(|&&input| input < id).map(|&input| input as usize);
            let array = graph.access(id).map(|_| graph.array_touched(id));
            let is_private = array.is_some_and(|array| array.is_none_or(|array| array.space == Space::Shared));
            let is_exact = match node.kind {
                Kind::Phi if graph.loop_headed_by(node.block).is_some() => is_counter[id as usize],
                Kind::Phi => graph.blocks[graph.blocks[node.block].dominator]
                    .condition
                    .is_none_or(|condition| self.is_exact[condition as usize]),
                Kind::Access(_) => !is_private && !written.iter().any(|&other| may_meet(array.flatten(), other)),
                Kind::Effect(op) => matches!(op, Op::Collective(_)),
                kind => kind != Kind::Result,
            };
            let is_foreign = match node.kind {
                Kind::Access(access) => access.touch != Touch::Write && !is_exact && !is_own(array.flatten()),
                Kind::Effect(op) => !is_computed(op),
                kind => kind == Kind::Result,
            };
            self.is_self_contained &= !(is_foreign && self.is_needed[id as usize]);
            self.is_exact.push(is_exact && earlier().all(|input| self.is_exact[input]));
            self.is_from_others.push(is_private || earlier().any(|input| self.is_from_others[input]));
        }
    }

    /// Values that are never needed at once share a slot. Slot 0 takes those that are never read.
    fn assign_slots(&mut self) {
        let lives = lifetimes(&self.graph, &|id| self.reads(id), &|block| self.conditions[block].is_some());
        let places = lives.iter().map(|life| life.end).max().unwrap_or(0) + 1;
        let (mut starting, mut ending) = (vec![Vec::new(); places], vec![Vec::new(); places]);
        for (id, life) in lives.iter().enumerate().filter(|&(id, life)| self.is_needed[id] && !life.is_empty()) {
            starting[life.start].push(id);
            ending[life.end].push(id);
        }
        let mut free = Vec::new();
        for (starting, ending) in starting.into_iter().zip(ending) {
            free.extend(ending.into_iter().map(|id| self.slots[id]));
            for id in starting {
                self.slots[id] = free.pop().unwrap_or(self.slot_count);
                self.slot_count = self.slot_count.max(self.slots[id] + 1);
            }
        }
    }

    fn plan_loop(&self, index: usize) -> LoopPlan {
        let (graph, repeat) = (&self.graph, &self.graph.loops[index]);
        let counters: Vec<_> = repeat.counters.iter().copied().filter(|it| self.is_needed[it.0 as usize]).collect();
        let tests: Vec<_> = repeat.tests.iter().copied().filter(|&id| self.is_needed[id as usize]).collect();
        let mut is_wanted = vec![false; graph.nodes.len()];
        let operands = tests.iter().flat_map(|&test| graph[test].inputs.iter().copied());
        counters.iter().map(|counter| counter.1).chain(operands).for_each(|id| is_wanted[id as usize] = true);
        for &id in repeat.linear.iter().rev() {
            if is_wanted[id as usize] {
                graph[id].inputs.iter().for_each(|&input| is_wanted[input as usize] = true);
            }
        }
        let own = (repeat.header..=repeat.last).filter(|&block| graph.blocks[block].in_loop == Some(index));
        let needed = own.flat_map(|block| &self.steps[block]).filter(|&&id| self.is_needed[id as usize]);
        let waits = needed.map(|&id| match (graph[id].kind, graph.access(id).map(|access| access.op)) {
            (_, Some(Op::Atomic(Atomic::CompareExchange | Atomic::Exchange, ..))) => Awaited::Turn,
            // An atomic with an operand of 0 only reads.
            (_, Some(Op::Atomic(Atomic::Combine(Binary::Add | Binary::Or), ..))) if graph[id].inputs[1] == 0 => {
                Awaited::Signal
            }
            (Kind::Effect(Op::Clock), _) | (_, Some(Op::VolatileLoad(_))) => Awaited::Signal,
            _ => Awaited::Nothing,
        });
        let waits = waits.max().filter(|_| !repeat.is_counted).unwrap_or(Awaited::Nothing);
        let evaluated = repeat.linear.iter().copied().filter(|&id| is_wanted[id as usize]).collect();
        LoopPlan { counters, tests, evaluated, waits }
    }
}

fn writes(graph: &Graph, id: Id) -> bool {
    graph.access(id).is_some_and(|access| access.touch != Touch::Read)
}

/// Whether a warp waits at an effect for the rest of its block.
pub fn is_barrier(op: Op) -> bool {
    matches!(
        op,
        Op::Barrier | Op::GridBarrier | Op::Sync(Synchronise::Named { waits: true } | Synchronise::ClusterWait)
    )
}

/// Whether the sample must know when an effect happens.
fn is_watched(op: Op) -> bool {
    is_barrier(op) || matches!(op, Op::Fail(..))
}

/// Whether the sample can work out an effect's result. That of any other is 0.
fn is_computed(op: Op) -> bool {
    matches!(op, Op::Collective(_) | Op::Barrier | Op::Sync(Synchronise::Named { .. }))
}
