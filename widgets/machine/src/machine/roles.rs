//! Reads a kernel before it runs, to learn what its loads and atomics are for.
//!
//! The same volatile load may poll a flag, which is right with no other order, or fetch data, which is not. The same
//! plain load may only seed a compare-and-swap loop. What tells them apart is where the value goes, so each is followed
//! forwards through registers and local arrays.

use std::collections::BTreeSet;

use crate::ir::{
    Atomic, Body, Collective, Instruction, Op, Preset, Program, Register, Scope, Space, Synchronise, array_of,
};

/// The instructions that may be looked at for one value, and for the whole kernel.
const VISITS_FOR_A_VALUE: usize = 20_000;
const VISITS_FOR_A_KERNEL: usize = 5_000_000;

/// What a memory instruction is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A plain load whose value is only the first guess of a compare-and-swap.
    Seed,
    /// A volatile store, or a volatile load of data.
    Volatile,
    /// A volatile load that decides whether the thread goes on waiting, leaves, or passes a fence.
    Poll,
    /// An atomic. It is informing if the thread branches on the old value or hands it on.
    Atomic {
        scope: Scope,
        is_informing: bool,
    },
}

impl Role {
    /// Whether the thread learns from it that earlier updates of the address have happened.
    pub fn is_informing(self) -> bool {
        matches!(self, Self::Poll | Self::Atomic { is_informing: true, .. })
    }
}

pub struct Roles {
    /// The role of each instruction.
    pub roles: Vec<Role>,
    /// For each jump back to a loop's top, whether an atomic or a volatile load in the loop decides when it ends.
    pub polls: Vec<bool>,
    /// Whether any loop holds such an instruction, and so may be waiting for another thread.
    pub may_wait: bool,
    pub has_fences: bool,
    /// Whether it has any of Hopper's synchronisation, or an asynchronous operation.
    pub has_sync: bool,
    /// Whether it arrives at a named barrier without waiting.
    pub has_split_barriers: bool,
    /// Whether barriers of whole blocks and whole warps are all that orders its accesses.
    pub uses_only_barriers: bool,
}

impl Roles {
    pub fn new(program: &Program, kernel: &Body) -> Self {
        let (mut tracer, code) = (Tracer::new(program, kernel), &kernel.code);
        let has_swap = code.iter().any(|it| matches!(it.op, Op::Atomic(Atomic::CompareExchange, ..)));
        let (mut roles, mut polls, mut may_wait) = (vec![Role::Plain; code.len()], vec![false; code.len()], false);
        for (at, instruction) in code.iter().enumerate() {
            // No other thread can see a local, volatile or not.
            if tracer.local_array(instruction.inputs[0]).is_some() {
                continue;
            }
            let is_traced = match instruction.op {
                Op::Load(_) => has_swap,
                op => matches!(op, Op::VolatileLoad(_) | Op::Atomic(..)),
            };
            let uses = if is_traced { tracer.trace(at) } else { Uses::default() };
            roles[at] = match instruction.op {
                Op::Load(_) if uses.is_guess && !uses.is_stored => Role::Seed,
                Op::VolatileLoad(_) if uses.is_awaited => Role::Poll,
                Op::VolatileLoad(_) | Op::VolatileStore(_) => Role::Volatile,
                Op::Atomic(_, _, scope) => Role::Atomic { scope, is_informing: uses.steers || uses.is_stored },
                Op::PairedAtomic(..) => Role::Atomic { scope: Scope::Device, is_informing: false },
                _ => Role::Plain,
            };
            if matches!(instruction.op, Op::VolatileLoad(_)) || roles[at].is_informing() {
                may_wait |= tracer.loops[at].is_some();
                uses.ended_loops.iter().for_each(|&end| polls[end] = true);
            }
        }
        let is_simple = |(instruction, role): (&Instruction, &Role)| match (instruction.op, *role) {
            (Op::Fence(_) | Op::GridBarrier, _) => false,
            (Op::Collective(Collective::Sync), _) => tracer.constant(instruction.inputs[0]) == Some(u32::MAX.into()),
            (Op::Sync(Synchronise::Mbarrier(_) | Synchronise::ClusterWait), _) => false,
            (Op::Sync(Synchronise::Named { .. }), _) => {
                instruction.inputs[1..3].iter().all(|&it| tracer.constant(it) == Some(0))
            }
            (_, Role::Atomic { scope, is_informing }) => scope != Scope::Block && !is_informing,
            (_, role) => role == Role::Plain,
        };
        let uses_only_barriers = code.iter().zip(&roles).all(is_simple);
        let has_fences = code.iter().any(|it| matches!(it.op, Op::Fence(_)));
        let has_sync = code.iter().any(|it| matches!(it.op, Op::Sync(_)) || it.op.is_asynchronous());
        let has_split_barriers = code.iter().any(|it| it.op == Op::Sync(Synchronise::Named { waits: false }));
        Self { roles, polls, may_wait, has_fences, has_sync, has_split_barriers, uses_only_barriers }
    }
}

/// Whether any load from memory that other threads can write decides when the loop from `top` to `end` ends.
pub fn loop_reads_memory(program: &Program, kernel: &Body, top: usize, end: usize) -> bool {
    let mut tracer = Tracer::new(program, kernel);
    (top..end).any(|at| {
        let instruction = &kernel.code[at];
        matches!(instruction.op, Op::Load(_) | Op::VolatileLoad(_) | Op::Atomic(..))
            && tracer.local_array(instruction.inputs[0]).is_none()
            && tracer.trace(at).ended_loops.contains(&end)
    })
}

/// Where a loaded value goes.
#[derive(Default)]
struct Uses {
    /// To a branch.
    steers: bool,
    /// To a branch that leaves a loop or the kernel, or that guards a fence.
    is_awaited: bool,
    /// To memory that is not the thread's own.
    is_stored: bool,
    /// To the expected value of a compare-and-swap.
    is_guess: bool,
    /// The last instruction of each loop around the load that it may end.
    ended_loops: Vec<usize>,
}

/// What holds a value that came from the load.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Register(Register),
    LocalArray(usize),
}

/// A holder, from an instruction on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trail {
    from: usize,
    holder: Holder,
    /// Whether it was computed from the value, and not only set under a branch on it.
    is_direct: bool,
}

struct Tracer<'a> {
    program: &'a Program,
    kernel: &'a Body,
    /// The first and last instructions of the innermost loop around each instruction.
    loops: Vec<Option<(usize, usize)>>,
    visits_left: usize,
}

impl<'a> Tracer<'a> {
    fn new(program: &'a Program, kernel: &'a Body) -> Self {
        let (mut loops, mut open) = (vec![None; kernel.code.len()], Vec::new());
        for (at, instruction) in kernel.code.iter().enumerate().rev() {
            while open.pop_if(|(top, _)| *top > at).is_some() {}
            open.extend(instruction.op.target().map(|top| (top as usize, at)).filter(|&(top, _)| top <= at));
            loops[at] = open.last().copied();
        }
        Self { program, kernel, loops, visits_left: VISITS_FOR_A_KERNEL }
    }

    fn constant(&self, register: Register) -> Option<u64> {
        if let Some(&Preset::Constant(bits)) = self.kernel.presets.get(register as usize) { Some(bits) } else { None }
    }

    /// The local array that a register is a constant pointer into.
    fn local_array(&self, pointer: Register) -> Option<Holder> {
        let index = array_of(self.constant(pointer)?);
        (self.program.arrays.get(index)?.space == Space::Local).then_some(Holder::LocalArray(index))
    }

    fn trace(&mut self, source: usize) -> Uses {
        let (code, mut uses) = (&self.kernel.code, Uses::default());
        let mut trails =
            vec![Trail { from: source + 1, holder: Holder::Register(code[source].output), is_direct: true }];
        let (mut followed, mut next, enough) =
            (BTreeSet::new(), 0, self.visits_left.saturating_sub(VISITS_FOR_A_VALUE));
        while let Some(&trail) = trails.get(next).filter(|_| self.visits_left > enough) {
            next += 1;
            if !followed.insert(trail) {
                continue;
            }
            for (at, instruction) in code.iter().enumerate().skip(trail.from) {
                self.visits_left = self.visits_left.saturating_sub(1);
                self.visit(source, at, trail, &mut uses, &mut trails);
                trails.extend(instruction.op.target().map(|target| Trail { from: target as usize, ..trail }));
                let is_overwritten = instruction.writes().any(|output| Holder::Register(output) == trail.holder);
                if is_overwritten || matches!(instruction.op, Op::Jump(_) | Op::Exit | Op::End) {
                    break;
                }
            }
        }
        uses
    }

    /// Notes what one instruction does with a trail's holder, and adds the trails that start there.
    fn visit(&mut self, source: usize, at: usize, trail: Trail, uses: &mut Uses, trails: &mut Vec<Trail>) {
        let instruction = &self.kernel.code[at];
        let [a, b, c, _] = instruction.inputs;
        let holds = |register| Holder::Register(register) == trail.holder;
        let points_to_it = |register| self.local_array(register) == Some(trail.holder);
        let output = Some(Holder::Register(instruction.output));
        let heir = match instruction.op {
            Op::Load(_) | Op::VolatileLoad(_) => output.filter(|_| points_to_it(a)),
            Op::Store(_) | Op::VolatileStore(_) | Op::Copy(_) => {
                let is_moved = if matches!(instruction.op, Op::Copy(_)) { points_to_it(b) } else { holds(b) };
                uses.is_stored |= is_moved && trail.is_direct && self.local_array(a).is_none();
                self.local_array(a).filter(|_| is_moved)
            }
            Op::Atomic(op, ..) => {
                uses.is_guess |= op == Atomic::CompareExchange && trail.is_direct && holds(c);
                None
            }
            Op::Branch(_, target) if holds(a) => {
                return self.visit_branch(source, at, target as usize, trail, uses, trails);
            }
            _ => output.filter(|_| instruction.output != 0 && instruction.reads().any(holds)),
        };
        trails.extend(heir.map(|holder| Trail { from: at + 1, holder, ..trail }));
    }

    fn visit_branch(
        &mut self,
        source: usize,
        at: usize,
        target: usize,
        trail: Trail,
        uses: &mut Uses,
        trails: &mut Vec<Trail>,
    ) {
        let code = &self.kernel.code;
        let (top, end) = self.loops[at].unwrap_or((0, code.len()));
        let leaves = |target: usize| self.loops[at].is_some() && (target <= top || target > end);
        // An `if` that has an `else` ends in a jump over it.
        let else_end = target.checked_sub(1).and_then(|last| code[last].op.target()).map_or(0, |end| end as usize);
        let guarded = at + 1..if leaves(target) { at } else { target.max(else_end).min(end) };
        self.visits_left = self.visits_left.saturating_sub(guarded.len());
        let ops = || guarded.clone().map(|at| code[at].op);
        let ends_loop =
            leaves(target) || ops().any(|op| op == Op::Exit || op.target().is_some_and(|it| leaves(it as usize)));
        let is_in_loop = self.loops[at].is_some() && (top..end).contains(&source);
        uses.steers |= trail.is_direct;
        uses.is_awaited |= ends_loop && is_in_loop;
        uses.is_awaited |= trail.is_direct && (ends_loop || ops().any(|op| matches!(op, Op::Fence(_))));
        if ends_loop && is_in_loop {
            uses.ended_loops.push(end);
        } else if is_in_loop {
            // Something that is set here, such as `done`, may end the loop later.
            trails.extend(guarded.filter_map(|at| {
                let holder = match code[at].op {
                    Op::Store(_) => self.local_array(code[at].inputs[0]),
                    _ => (code[at].output != 0).then_some(Holder::Register(code[at].output)),
                };
                Some(Trail { from: at + 1, holder: holder?, is_direct: false })
            }));
        }
    }
}
