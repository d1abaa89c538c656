//! The machine: runs one launch of a kernel on a [`Device`], 32 lanes at a time.
//!
//! [`launch`] is the way in, and [`run`] wraps it for a kernel that is run on its own.
//!
//! The things that move are *agents*: groups of a warp's lanes that stand at the same instruction. An agent runs
//! until it ends or cannot go on, and then says what it [waits](warp::Wait) for. Blocks run one after another, each
//! block's warps in turn, and a block is paused only when all of it waits for another. The blocks of a cluster are
//! alive together. When no agent can move, that is a deadlock. The order is fixed, so a run can be repeated exactly.
//!
//! The machine itself only computes, moves bytes and stops at what cannot be done. All else is learnt by
//! [`observers`], which read its events: the counters, the race check and the footprint.
//!
//! | Part | Files |
//! | --- | --- |
//! | What a launch is given | `job`, `bind`, `filling`, `kept` |
//! | Who runs next | `clusters`, `schedule` (one block and its barriers), `waiting` (loops that wait for memory), `roles`, `pace` (limits), `deadlock` |
//! | One warp | `warp`, `registers`, `execute`, `alu`, `collective`, `print`, `decimal` |
//! | Memory | `memory` (arrays), `local`, `pattern` (a warp's addresses), `access`, `addresses` |
//! | mbarriers, named barriers and asynchronous operations | `sync` |
//! | Asynchronous copies | `copies` |
//! | Tensor cores | `matrices` |
//! | Values that were never set | `undefined`, `unset`, `choices` |
//! | The words of faults | `faults` |

mod access;
mod addresses;
mod alu;
mod bind;
mod choices;
mod clusters;
mod collective;
mod copies;
mod deadlock;
pub mod decimal;
mod execute;
mod faults;
mod filling;
mod job;
mod kept;
mod local;
mod matrices;
mod memory;
mod observers;
mod pace;
mod pattern;
mod print;
mod registers;
mod roles;
mod schedule;
mod sync;
#[cfg(test)]
mod tests;
mod undefined;
mod unset;
mod waiting;
mod warp;

use std::ops::ControlFlow;

use warpbook_model::hardware::memory::LANES;

use crate::device::Device;
use crate::report::Report;
pub use alu::compute_lanes;
pub use bind::{parameters, run, run_with};
pub use collective::source as shuffle_source;
use faults::Finding;
pub use faults::Findings;
pub use filling::Filling;
use job::Scene;
pub use job::{
    End, Job, NOMINAL_REGISTERS, Outcome, Progress, product, refusal_by_gpu, resident_blocks, wrong_cluster,
};
pub use kept::KeptLaunch;
use memory::Memory;
pub use memory::Region;
pub use observers::{Access, Event, Probe, Reach};
use observers::{Observers, RecordedReads};
use pattern::Patterns;
pub use roles::Roles;
pub use sync::{BarrierId, Change, Deed, Operation, SyncEvent, Transfer, Work};
pub use warp::{Wait, Waiter, Warp};

/// One register: a value for each lane.
pub type Lanes = [u64; LANES];

/// The numbers of a mask's lanes, in rising order.
pub fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The first lane of a mask that has one.
pub fn first_lane(mask: u32) -> usize {
    mask.trailing_zeros() as usize % LANES
}

/// The lanes of a mask in which something holds.
pub fn lanes_where(mask: u32, holds: impl Fn(usize) -> bool) -> u32 {
    lanes(mask).fold(0, |found, lane| found | u32::from(holds(lane)) << lane)
}

/// A mask spread out: all ones in each of its lanes.
fn spread(mask: u32) -> Lanes {
    std::array::from_fn(|lane| u64::from(mask >> lane & 1).wrapping_neg())
}

/// Why a run ends early.
enum Stop {
    Fault(Box<Finding>),
    /// The array of this number was written, and a read of it that was not recorded might race with that.
    Restart(usize),
    /// The caller asked.
    Asked,
}

type Step<T = ()> = Result<T, Stop>;

/// A launch in progress.
struct Machine<'a> {
    scene: Scene<'a>,
    roles: &'a Roles,
    memory: Memory<'a>,
    patterns: Patterns,
    operands: matrices::Operands,
    observers: Observers<'a>,
    findings: Findings,
    printer: print::Printer,
    /// The number of the block that is running.
    block: u32,
    /// The barriers of its cluster.
    sync: sync::ClusterSync,
    /// The asynchronous operations started so far.
    operations: u64,
    /// The warp instructions issued so far.
    steps: u64,
    pace: pace::Pace,
    /// The cycles that the clock has skipped, so that loops which wait on it end soon.
    skipped_cycles: u64,
    on_progress: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
}

/// Runs a kernel of the program, and leaves the device's memory as the kernel left it, even after a fault.
///
/// `roles` are those of the job's kernel. They take time to work out, and hold for all its launches. `on_progress` is
/// called every few milliseconds of work, and may stop the run. The report has no buffers.
pub fn launch(
    program: &crate::ir::Program,
    device: &mut Device,
    job: &Job,
    roles: &Roles,
    on_progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Outcome {
    launch_probed(program, device, job, roles, on_progress, None)
}

/// Like [`launch`], with one more observer.
pub fn launch_probed(
    program: &crate::ir::Program,
    device: &mut Device,
    job: &Job,
    roles: &Roles,
    on_progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    mut probe: Option<&mut dyn Probe>,
) -> Outcome {
    let scene = Scene { program, kernel: program.kernel(job.kernel), job };
    if let Some(refusal) = scene.refusal() {
        return Outcome::refused(scene, refusal);
    }
    let mut recorded = RecordedReads::default();
    loop {
        let mut machine = Machine {
            scene,
            roles,
            memory: Memory::new(scene, device, recorded.may_restart()),
            patterns: Patterns::default(),
            operands: Default::default(),
            observers: Observers::new(scene, roles, recorded.clone()),
            findings: Findings::default(),
            printer: print::Printer::default(),
            block: 0,
            sync: sync::ClusterSync::default(),
            operations: 0,
            steps: 0,
            pace: pace::Pace::default(),
            skipped_cycles: 0,
            on_progress,
        };
        if let Some(probe) = &mut probe {
            probe.begin();
            machine.observers.probe = Some(&mut **probe);
        }
        match machine.run_grid() {
            Ok(()) => return machine.finish(End::Finished, None),
            Err(Stop::Asked) => return machine.finish(End::Stopped, None),
            Err(Stop::Fault(finding)) => return machine.finish(End::Faulted, Some(*finding)),
            Err(Stop::Restart(array)) => {
                recorded.add(array, machine.steps);
                machine.memory.undo();
            }
        }
    }
}

impl Machine<'_> {
    /// Tells the observers. It is always inlined, so that only those that read this sort of event cost anything.
    #[inline(always)]
    fn emit(&mut self, event: Event) -> Step {
        self.observers.observe(event, &mut self.findings)
    }

    fn finish(mut self, end: End, last: Option<Finding>) -> Outcome {
        let (report, footprint) = self.observers.finish(&mut self.findings);
        self.memory.keep();
        let (kernel, faults) = (self.scene.kernel.name.clone(), self.findings.into_faults(last));
        Outcome {
            report: Report { kernel, faults, output: self.printer.output, ..report },
            end,
            steps: self.steps,
            footprint,
        }
    }
}
