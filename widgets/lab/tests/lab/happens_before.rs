//! Random kernels that hand data on through flags, against a plain definition of happens-before.
//!
//! A kernel is a list of steps, each by one thread or by a barrier's threads. A step waits only for an earlier one, so
//! the kernel cannot deadlock; but the machine runs threads in its own order, and must pause them to get through.

use fastrand::Rng;
use warpbook_lab::FaultKind;

use crate::properties::rounds;
use crate::try_cuda;

/// Each with its block and its number in the block.
const THREADS: [(u32, u32); 5] = [(0, 0), (0, 1), (0, 33), (1, 0), (1, 32)];

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Read,
    Write,
    Add,
    Fence {
        is_for_device: bool,
    },
    /// Sets a flag of its own.
    Signal,
    /// Waits for the flag of an earlier step.
    Wait(usize),
    /// Passes the barrier of the thread's block, or of its warp, with all the others there.
    Barrier {
        is_for_block: bool,
    },
}

#[derive(Clone, Copy)]
struct Step {
    block: u32,
    thread: u32,
    action: Action,
}

impl Step {
    fn involves(self, (block, thread): (u32, u32)) -> bool {
        self.block == block
            && match self.action {
                Action::Barrier { is_for_block } => is_for_block || self.thread / 32 == thread / 32,
                _ => self.thread == thread,
            }
    }

    fn text(self, index: usize) -> String {
        let (threads, statement) = match self.action {
            Action::Barrier { is_for_block: true } => ("true".into(), "__syncthreads();".into()),
            Action::Barrier { .. } => (format!("threadIdx.x / 32 == {}", self.thread / 32), "__syncwarp();".into()),
            action => (
                format!("threadIdx.x == {}", self.thread),
                match action {
                    Action::Read => format!("out[{index}] = *data;"),
                    Action::Write => format!("*data = {};", 1000 * (index + 1)),
                    Action::Add => "atomicAdd(data, 1);".into(),
                    Action::Fence { is_for_device: true } => "__threadfence();".into(),
                    Action::Fence { .. } => "__threadfence_block();".into(),
                    Action::Wait(flag) => format!("while (atomicAdd(flags + {flag}, 0) == 0) {{}}"),
                    _ => format!("atomicExch(flags + {index}, 1);"),
                },
            ),
        };
        format!("if (blockIdx.x == {} && {threads}) {{ {statement} }}\n", self.block)
    }
}

/// Threads that each touch the data and then hand over to the next, mostly with all that it takes.
fn random_steps(rng: &mut Rng) -> Vec<Step> {
    let (mut steps, mut flag) = (Vec::new(), None);
    let mut holder = THREADS[rng.usize(..THREADS.len())];
    for _ in 0..rng.u32(2..5) {
        let (next, start) = (THREADS[rng.usize(..THREADS.len())], steps.len());
        let fence = |rng: &mut Rng| Action::Fence { is_for_device: rng.u32(..5) > 0 };
        let mut actions = flag.take().map_or(Vec::new(), |flag| vec![Action::Wait(flag), fence(rng)]);
        actions.push([Action::Read, Action::Write, Action::Write, Action::Add][rng.usize(..4)]);
        match rng.u32(..4) {
            0 if next.0 == holder.0 => actions.push(Action::Barrier { is_for_block: rng.bool() }),
            _ => actions.extend([fence(rng), Action::Signal]),
        }
        actions.retain(|_| rng.u32(..14) > 0);
        if rng.u32(..8) == 0 && actions.len() > 1 {
            let at = rng.usize(1..actions.len());
            actions.swap(at - 1, at);
        }
        flag = actions.iter().position(|&action| action == Action::Signal).map(|at| start + at);
        steps.extend(actions.into_iter().map(|action| Step { block: holder.0, thread: holder.1, action }));
        holder = next;
    }
    steps
}

/// Whether each step happens before each other.
fn happens_before(steps: &[Step]) -> Vec<Vec<bool>> {
    let count = steps.len();
    // Steps that share a thread, directly or through barriers.
    let mut by_barriers = vec![vec![false; count]; count];
    for (a, b) in (0..count).flat_map(|b| (0..b).map(move |a| (a, b))) {
        by_barriers[a][b] = THREADS.iter().any(|&thread| steps[a].involves(thread) && steps[b].involves(thread));
    }
    close(&mut by_barriers);
    // Each fence before a signal, with each step after a wait for that signal, and whether that step acquires.
    let mut handovers = Vec::new();
    for (wait, step) in steps.iter().enumerate() {
        let Action::Wait(signal) = step.action else { continue };
        let is_near = steps[signal].block == step.block;
        let is_fence =
            |at: usize| matches!(steps[at].action, Action::Fence { is_for_device } if is_for_device || is_near);
        let acquires = |at: usize| is_fence(at) || steps[at].action == Action::Barrier { is_for_block: true };
        for release in (0..count).filter(|&at| by_barriers[at][signal] && is_fence(at)) {
            handovers.extend((0..count).filter(|&at| by_barriers[wait][at]).map(|at| (release, at, acquires(at))));
        }
    }
    let mut before = by_barriers;
    handovers.iter().for_each(|&(release, after, acquires)| before[release][after] |= acquires);
    close(&mut before);
    // An atomic needs no fence before it, but passes nothing on to the steps after it.
    for (release, add, _) in handovers.into_iter().filter(|handover| steps[handover.1].action == Action::Add) {
        before.iter_mut().for_each(|row| row[add] |= row[release]);
    }
    before
}

/// Makes a relation transitive.
fn close(before: &mut [Vec<bool>]) {
    for middle in 0..before.len() {
        for (a, b) in (0..middle).flat_map(|a| (middle..before.len()).map(move |b| (a, b))).collect::<Vec<_>>() {
            before[a][b] |= before[a][middle] && before[middle][b];
        }
    }
}

#[test]
fn a_race_is_reported_exactly_when_two_accesses_are_not_ordered() {
    let mut racy = 0;
    for seed in 0..rounds(500) {
        let steps = random_steps(&mut Rng::with_seed(seed));
        let before = happens_before(&steps);
        let touches = |at: usize| matches!(steps[at].action, Action::Read | Action::Write | Action::Add);
        let conflict = |a: usize, b: usize| steps[a].action != steps[b].action || steps[a].action == Action::Write;
        let races = |a: usize, b: usize| touches(a) && touches(b) && conflict(a, b) && !before[a][b];
        let has_race = (0..steps.len()).any(|b| (0..b).any(|a| races(a, b)));

        let body: String = steps.iter().enumerate().map(|(index, step)| step.text(index)).collect();
        let source = format!("__global__ void k(int* data, int* flags, int* out) {{\n{body}}}");
        let faults = try_cuda(&source, "2 34 data=zeros:1 flags=zeros:32 out=zeros:32").unwrap().faults;
        assert_eq!(!faults.is_empty(), has_race, "seed {seed}\n{source}\n{faults:#?}");
        for fault in faults {
            let [a, b] = [fault.line, fault.other_line.unwrap()].map(|line| line as usize - 2);
            assert!(fault.kind == FaultKind::Race && races(a.min(b), a.max(b)), "seed {seed}\n{source}\n{fault:#?}");
        }
        racy += u64::from(has_race);
    }
    assert!((rounds(100)..rounds(400)).contains(&racy), "{racy}");
}
