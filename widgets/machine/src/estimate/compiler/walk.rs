//! The walk over a kernel's instructions that writes its graph.

use std::collections::BTreeMap;
use std::ops::Range;

use warpbook_model::hardware::tensor_core::Number;

use super::Subject;
use super::costs::Cost;
use super::graph::{Block, Facts, Graph, Id, Kind, NOWHERE, Node};
use super::state::{Place, State};
use crate::ir::Scalar::{self, Bool, U32, U64};
use crate::ir::{
    Collective, Instruction, MatrixOp, Mbarrier, Op, Preset, Space, Special, Synchronise, Unary, loop_ends,
};

/// Lanes that have jumped to an instruction which the walk has not yet reached.
#[derive(Clone)]
pub struct Jump {
    pub target: usize,
    /// The block, and the place in its `next`.
    pub from: (usize, usize),
    pub state: State,
}

/// A point to which the walk can go back.
pub struct Mark {
    nodes: usize,
    blocks: usize,
    loops: usize,
    last_block: Block,
    jumps: Vec<Jump>,
    state: Option<State>,
    pub size: usize,
}

pub struct Walk<'a> {
    pub subject: Subject<'a>,
    /// The origins of the local arrays that stay in memory.
    pub in_memory: &'a [u64],
    /// The origins of the buffers that are declared `__restrict__`.
    pub restricted: Vec<u64>,
    pub graph: Graph,
    pub constants: BTreeMap<u64, Id>,
    /// It is absent where no lane can be. The block being written is the graph's last.
    pub state: Option<State>,
    pub jumps: Vec<Jump>,
    /// The present instruction.
    pub at: usize,
    /// For the first instruction of each loop, the last.
    pub loop_ends: Vec<Option<usize>>,
    /// For the first instruction of each loop, the places that it is known to change.
    pub carried: Vec<Vec<Place>>,
    /// For the same, the places that it gives a wider type than they enter with.
    pub widened: Vec<Vec<(Place, Scalar)>>,
    pub in_loop: Option<usize>,
    /// The branch out of a partly unrolled loop, which is known not to be taken.
    pub passed_test: Option<usize>,
    /// The branches that were decided at compile time.
    pub decided: Vec<usize>,
    /// The size of the code so far, as unrolling weighs it.
    pub size: usize,
    /// The accesses so far to local arrays that live in registers.
    pub local_accesses: usize,
    /// Grows with all that is done, and never goes back.
    pub work: usize,
}

pub fn translate(subject: Subject, in_memory: &[u64]) -> Graph {
    let Subject { kernel, parameters, .. } = subject;
    let pointer = |preset: &Preset| match *preset {
        Preset::Constant(bits) => Some(bits),
        Preset::Parameter(index) => parameters.get(index).copied(),
        Preset::Special(_) => None,
    };
    let extents = kernel.hints.restricted.iter().filter_map(pointer).filter_map(subject.extent);
    let mut walk = Walk {
        subject,
        in_memory,
        restricted: extents.map(|array| array.origin).collect(),
        graph: Graph::default(),
        constants: BTreeMap::new(),
        state: None,
        jumps: Vec::new(),
        at: 0,
        loop_ends: loop_ends(&kernel.code),
        carried: vec![Vec::new(); kernel.code.len()],
        widened: vec![Vec::new(); kernel.code.len()],
        in_loop: None,
        passed_test: None,
        decided: Vec::new(),
        size: 0,
        local_accesses: 0,
        work: 0,
    };
    walk.begin_block(&[]);
    let mut registers: Vec<_> = kernel.presets.iter().map(|&preset| walk.preset(preset)).collect();
    registers.resize(kernel.registers, 0);
    walk.state = Some(State { registers, ..State::default() });
    walk.walk(0..kernel.code.len(), None);
    let lengths = in_memory.iter().filter_map(|&origin| (subject.extent)(origin)).map(|array| array.length);
    Graph { local_bytes: lengths.sum::<u64>().min(kernel.local_bytes), ..walk.graph }
}

impl Walk<'_> {
    fn preset(&mut self, preset: Preset) -> Id {
        let (kind, ty, facts) = match preset {
            Preset::Constant(bits) => return self.constant(bits),
            Preset::Parameter(index) => {
                let Subject { program, kernel, parameters, extent, .. } = self.subject;
                let declared = kernel.launch_parameters.get(index).map(|parameter| parameter.ty);
                let ty = declared.or_else(|| program.parameters.get(index)?.element).unwrap_or(U64);
                let bits = parameters.get(index).copied().unwrap_or(0);
                let array = extent(bits).filter(|_| ty == U64);
                (Kind::Parameter(bits), ty, Facts { array, is_uniform: true, ..Facts::default() })
            }
            Preset::Special(special) => {
                let is_uniform = !matches!(special, Special::ThreadIndex(_) | Special::Lane);
                (Kind::Special(special), U32, Facts { is_natural: true, is_uniform, ..Facts::default() })
            }
        };
        let id = self.add_node(kind, ty, &[], 0);
        self.graph[id].facts = facts;
        id
    }

    pub(super) fn add_node(&mut self, kind: Kind, ty: Scalar, inputs: &[Id], block: usize) -> Id {
        self.work += 1;
        self.graph.nodes.push(Node {
            kind,
            ty,
            inputs: inputs.to_vec(),
            at: self.at,
            block,
            earliest: block,
            facts: Facts::default(),
            is_live: false,
            is_free: false,
            cost: Cost::default(),
            users: Vec::new(),
        });
        self.graph.nodes.len() as Id - 1
    }

    pub(super) fn block(&self) -> usize {
        self.graph.blocks.len() - 1
    }

    /// Adds a node that must stay in the present block.
    pub(super) fn pin(&mut self, kind: Kind, ty: Scalar, inputs: &[Id]) -> Id {
        let block = self.block();
        let id = self.add_node(kind, ty, inputs, block);
        self.graph.blocks[block].nodes.push(id);
        id
    }

    pub(super) fn begin_block(&mut self, predecessors: &[(usize, usize)]) {
        let dominator = predecessors.iter().map(|from| from.0).reduce(|a, b| self.graph.common_dominator(a, b));
        for &(block, side) in predecessors {
            self.graph.blocks[block].next[side] = self.graph.blocks.len();
        }
        self.graph.blocks.push(Block {
            nodes: Vec::new(),
            condition: None,
            next: [NOWHERE; 2],
            predecessors: predecessors.to_vec(),
            dominator: dominator.unwrap_or(0),
            in_loop: self.in_loop,
            at: self.at,
            is_predicated: false,
            exit_cost: Cost::default(),
        });
    }

    pub(super) fn mark(&mut self) -> Mark {
        self.work += self.graph.blocks[self.block()].nodes.len() / 64 + self.jumps.len();
        Mark {
            nodes: self.graph.nodes.len(),
            blocks: self.graph.blocks.len(),
            loops: self.graph.loops.len(),
            last_block: self.graph.blocks[self.block()].clone(),
            jumps: self.jumps.clone(),
            state: self.state.clone(),
            size: self.size,
        }
    }

    pub(super) fn go_back(&mut self, mark: &Mark) {
        while self.graph.nodes.len() > mark.nodes {
            let Some(node) = self.graph.nodes.pop() else { break };
            match (node.kind, node.inputs.iter().max()) {
                (Kind::Constant(bits), _) => drop(self.constants.remove(&bits)),
                (Kind::Pure(_), Some(&latest)) => drop(self.graph[latest].users.pop()),
                _ => {}
            }
        }
        self.graph.blocks.truncate(mark.blocks - 1);
        self.graph.blocks.push(mark.last_block.clone());
        self.graph.loops.truncate(mark.loops);
        (self.jumps, self.state, self.size) = (mark.jumps.clone(), mark.state.clone(), mark.size);
        for &Jump { from: (block, side), .. } in &self.jumps {
            self.graph.blocks[block].next[side] = NOWHERE;
        }
    }

    /// Walks some instructions. If they are a turn of a loop, `top` is its first.
    pub(super) fn walk(&mut self, range: Range<usize>, top: Option<usize>) {
        let mut at = range.start;
        while at < range.end {
            (self.at, self.work) = (at, self.work + 1);
            if Some(at) != top {
                self.join(at);
            }
            match self.loop_ends[at].filter(|_| Some(at) != top) {
                Some(end) => {
                    self.enter_at_top(at, end);
                    at = end;
                }
                None => self.instruction(&self.subject.kernel.code[at]),
            }
            at += 1;
        }
    }

    /// Walks a loop. A `goto` into its middle is taken to enter at its top, which costs about the same.
    fn enter_at_top(&mut self, top: usize, end: usize) {
        self.jumps.iter_mut().filter(|jump| (top..=end).contains(&jump.target)).for_each(|jump| jump.target = top);
        self.join(top);
        if self.state.is_some() {
            self.repeat(top, end);
        }
    }

    pub(super) fn take_jumps(&mut self, target: usize) -> Vec<Jump> {
        self.work += self.jumps.len() / 16;
        self.jumps.extract_if(.., |jump| jump.target == target).collect()
    }

    /// Takes in the lanes that have jumped to an instruction.
    pub(super) fn join(&mut self, target: usize) {
        if !self.jumps.iter().any(|jump| jump.target == target) {
            return;
        }
        self.jump(target);
        let (from, mut states): (Vec<_>, Vec<_>) =
            self.take_jumps(target).into_iter().map(|jump| (jump.from, jump.state)).unzip();
        let last = &self.graph.blocks[self.block()];
        if from != [(self.block(), 0)] || last.condition.is_some() || last.in_loop != self.in_loop {
            self.begin_block(&from);
        }
        self.state = if states.len() == 1 { states.pop() } else { Some(self.merge(&states)) };
    }

    fn jump(&mut self, target: usize) {
        if let Some(state) = self.state.take() {
            let block = self.block();
            self.graph.blocks[block].at = self.at;
            self.jumps.push(Jump { target, from: (block, 0), state });
        }
    }

    /// Sends to `target` the lanes in which the truth of `condition` is `when`.
    pub(super) fn branch(&mut self, mut condition: Id, mut when: bool, target: usize) {
        while self.graph[condition].kind == Kind::Pure(Op::Unary(Unary::Not, Bool)) {
            (condition, when) = (self.graph[condition].inputs[0], !when);
        }
        if let Some(truth) = self.graph.constant(condition) {
            self.decided.push(self.at);
            if (truth != 0) == when {
                self.jump(target);
            }
        } else if let Some(state) = self.state.clone() {
            let block = self.block();
            (self.graph.blocks[block].condition, self.graph.blocks[block].at) = (Some(condition), self.at);
            self.work += (state.registers.len() + state.locals.len()) / 8;
            self.jumps.push(Jump { target, from: (block, when.into()), state });
            self.begin_block(&[(block, (!when).into())]);
            self.size += 1;
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Some(state) = &self.state else { return };
        let [a, b, c, _] = instruction.inputs.map(|input| state.registers[input as usize]);
        let result = match instruction.op {
            Op::Jump(target) => return self.jump(target as usize),
            Op::Branch(..) if self.passed_test == Some(self.at) => return,
            Op::Branch(when, target) => return self.branch(a, when, target as usize),
            Op::Exit | Op::End => return self.leave_kernel(),
            Op::Fail(..) => {
                self.effect(instruction);
                return self.leave_kernel();
            }
            Op::CheckIndex(_) | Op::Excuse | Op::Sync(Synchronise::Converge) => return,
            Op::SharedPointer => self.shared_pointer(a),
            // The library's `wmma` functions have warp barriers for the race check, which the card does not need.
            Op::Collective(Collective::Sync)
                if self.subject.is_within(self.at, |name| name.ends_with("matrix_sync")) =>
            {
                return;
            }
            Op::Matrix(MatrixOp::CheckTile) => self.is_in(a, Space::Shared),
            Op::IsIn(space) => self.is_in(a, space),
            // A sample waits for no mbarrier, so a loop that tests one is a single test.
            Op::Sync(Synchronise::Mbarrier(Mbarrier::Test { .. })) => {
                self.effect(instruction);
                self.constant(1)
            }
            Op::Undefined(..) => 0,
            Op::Forget(_) => return self.forget(a, b),
            Op::Load(ty) | Op::VolatileLoad(ty) => self.load(instruction.op, ty, a, ty.size()),
            Op::Store(ty) | Op::VolatileStore(ty) => return self.store(instruction.op, ty, [a, b], ty.size()),
            Op::Copy(width) => return self.copy(a, b, width),
            Op::Atomic(..) | Op::PairedAtomic(..) => self.atomic(instruction.op, [a, b, c]),
            op if op.compute([1; 4]).is_some() => self.pure(op, [a, b, c]),
            _ => return self.effect(instruction),
        };
        self.write(instruction.output, result);
    }

    /// A pointer that comes from no known array is taken to be a global one.
    fn is_in(&mut self, pointer: Id, space: Space) -> Id {
        let own = self.graph.space_of(pointer).unwrap_or(Space::Global);
        self.constant((own == space).into())
    }

    fn write(&mut self, register: u32, value: Id) {
        if let Some(state) = self.state.as_mut().filter(|_| register != 0) {
            state.registers[register as usize] = value;
        }
    }

    fn leave_kernel(&mut self) {
        let block = self.block();
        (self.graph.blocks[block].at, self.state) = (self.at, None);
    }

    fn effect(&mut self, instruction: &Instruction) {
        let Some(state) = &self.state else { return };
        let mut inputs: Vec<_> = instruction.reads().map(|input| state.registers[input as usize]).collect();
        if matches!(instruction.op, Op::BulkCopy(copy) if copy.rank > 0)
            && let Some(words) = self.tensor_map(inputs[1])
        {
            inputs[1] = 0;
            inputs.extend(words);
        }
        let ty = match instruction.op {
            Op::Collective(Collective::All | Collective::Any) => Bool,
            Op::Collective(Collective::Ballot | Collective::Match) => U32,
            Op::Collective(_) => self.graph[inputs[1]].ty,
            Op::Matrix(MatrixOp::Multiply(product))
                if self.subject.program.products[product as usize].d == Number::F64 =>
            {
                U64
            }
            Op::Clock | Op::Sync(Synchronise::Mbarrier(_)) => U64,
            _ => U32,
        };
        let effect = self.pin(Kind::Effect(instruction.op), ty, &inputs);
        self.size += 1;
        self.forget_what_changes(effect);
        for (index, register) in instruction.writes().enumerate() {
            let result = if index == 0 { effect } else { self.pin(Kind::Result, ty, &[effect]) };
            self.write(register, result);
        }
    }
}
