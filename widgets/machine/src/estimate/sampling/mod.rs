//! Runs a sample of a launch of any size, and scales it up to a [`Profile`].
//!
//! Of the optimised kernel it runs only what decides an address or a branch; the rest is counted by how often its
//! basic block runs. It takes a few blocks of the grid, and in each long loop a few turns, with a weight that stands for
//! those it skips. No warp ever waits for anything but the rest of its block, so every sample ends.
//!
//! | Part | Files |
//! | --- | --- |
//! | What to run | `plan` (which nodes), `blocks` (which blocks), `turns` and `wraps` (which turns) |
//! | Running a block | `run`, `execute`, `memory` (buffers that are never allocated), `table` |
//! | What an access costs | `requests`, `copies`, `caches` (reuse in a block), `sharing` (reuse among blocks), `contention` |
//! | The result | `chain`, `tally` |

mod blocks;
mod caches;
mod chain;
mod contention;
mod copies;
mod execute;
mod memory;
mod plan;
mod requests;
mod run;
mod sharing;
mod table;
mod tally;
mod turns;
mod wraps;

pub(super) use caches::survival;
pub(super) use contention::spread_of;
pub(super) use requests::{KEPT_ATOMICS, global_request};
pub(super) use table::{Table, scramble};

use warpbook_model::hardware::gpu::{Gpu, MAX_REGISTERS_PER_THREAD, REGISTERS_PER_SM};
use warpbook_model::hardware::memory::{LANES, LINE_BYTES};
use warpbook_model::hardware::occupancy::{Block, Occupancy};

use super::EstimateOptions;
use super::compiler::{self, RegisterUse, Subject};
use super::profile::Profile;
use crate::device::Device;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Body, KernelId, Op, Program, Synchronise};
use crate::launch::{Argument, Launch};
use crate::machine::{self, Job, product};
use memory::Memory;
use plan::Plan;

/// The share of L2 that holds distinct data. It has two halves, and each keeps copies of what it reads from the other.
const DISTINCT_L2_SHARE: f64 = 2.0 / 3.0;

/// What stays the same throughout a profile.
struct Setting<'a> {
    program: &'a Program,
    kernel: &'a Body,
    job: &'a Job<'a>,
    memory: &'a Memory<'a>,
    gpu: &'a Gpu,
    plan: Plan,
    blocks: u64,
    threads: u32,
    /// The blocks that share an SM.
    resident: u64,
    /// The lines that an SM's L1 holds, and the distinct lines that L2 holds.
    cache_lines: [f64; 2],
}

impl Setting<'_> {
    /// The blocks that run at one time.
    fn wave(&self) -> u64 {
        self.blocks.min(self.resident * u64::from(self.gpu.sms))
    }

    /// The x, y and z of a block.
    fn block_index(&self, number: u64) -> [u64; 3] {
        coordinates(number, self.job.grid)
    }
}

pub fn coordinates(number: u64, size: [u32; 3]) -> [u64; 3] {
    let [x, y, _] = size.map(u64::from);
    [number % x, number / x % y, number / x / y]
}

/// Profiles the only kernel of a program. Its buffers are never allocated, so they may be of any size.
pub fn profile_kernel(
    program: &Program,
    launch: &Launch,
    arguments: &[Argument],
    options: &EstimateOptions,
) -> Result<Profile> {
    let (kernel, parameters) = (program.kernel(KernelId::FIRST), machine::parameters(program, arguments)?);
    let (shared_bytes, cluster) = (launch.shared_bytes, options.cluster.or(kernel.cluster).unwrap_or([1; 3]));
    let job = Job { shared_bytes, cluster, ..Job::new(KernelId::FIRST, launch.grid, launch.block, &parameters) };
    if let Some(fault) = machine::refusal_by_gpu(program, &job) {
        return Err(Diagnostic::at(kernel.span, fault.message));
    }
    let memory =
        Memory::of_arguments(program, &job, arguments).map_err(|message| Diagnostic::at(kernel.span, message))?;
    Ok(profile(program, &job, &memory, options, true))
}

/// Profiles a launch that host code is about to make, and that the GPU does not refuse. It is for an H100, and
/// has no counts as written.
pub fn profile_job(program: &Program, device: &Device, job: &Job) -> Profile {
    profile(program, job, &Memory::of_device(program, job, device), &EstimateOptions::default(), false)
}

fn profile(program: &Program, job: &Job, memory: &Memory, options: &EstimateOptions, counts_written: bool) -> Profile {
    let EstimateOptions { gpu, registers, .. } = *options;
    let (kernel, threads, blocks) = (program.kernel(job.kernel), product(job.block) as u32, product(job.grid));
    let extent = |pointer| memory.region(pointer).map(|region| region.extent);
    let subject = Subject { program, kernel, parameters: job.parameters, extent: &extent, keeps_accesses: false };
    let graph = compiler::optimise(subject);
    let needs = compiler::register_use(&graph);
    let (registers, spilled) = registers.map_or_else(|| allocate(kernel, threads, &needs), |given| (given, 0));
    let shared_bytes = kernel.static_shared_bytes as u32 + job.shared_bytes.unwrap_or(0);
    let occupancy = Occupancy::new(gpu, Block { threads, registers, shared_bytes });
    let resident = blocks.div_ceil(gpu.sms.into()).min(occupancy.blocks.into()).max(1);
    let cache_lines = cache_lines(gpu, &occupancy);
    let plan = Plan::new(graph);
    let mut setting = Setting { program, kernel, job, memory, gpu, plan, blocks, threads, resident, cache_lines };
    let mut profile = Profile::new(&kernel.name, blocks, Block { threads, registers, shared_bytes }, occupancy);
    profile.local_bytes = setting.plan.graph.local_bytes as u32 + 4 * spilled;
    tally::fill(&mut profile, &setting, blocks::sample(&setting, true), (needs.busiest_block, spilled));
    if !counts_written {
        return profile;
    }
    setting.plan = Plan::new(compiler::optimise(Subject { keeps_accesses: true, ..subject }));
    tally::fill_written(&mut profile, &setting, &blocks::sample(&setting, false));
    profile
}

/// The registers that the compiler would give a thread, and the words that it would spill.
fn allocate(kernel: &Body, threads: u32, needs: &RegisterUse) -> (u32, u32) {
    let room = |threads: u64| {
        let threads = threads.max(1).next_multiple_of(4 * LANES as u64);
        (u64::from(REGISTERS_PER_SM) / threads / 8 * 8).clamp(16, MAX_REGISTERS_PER_THREAD.into()) as u32
    };
    let blocks = kernel.hints.least_blocks.clamp(1, 32);
    let promised = kernel.most_threads.map_or(MAX_REGISTERS_PER_THREAD, |most| room(most.min(1024) * blocks));
    // The estimate is too rough to say that a launch would fail for want of registers.
    let registers = needs.wanted.min(promised).min(room(threads.into()));
    let raised = kernel.code.iter().map(|instruction| match instruction.op {
        Op::Sync(Synchronise::SetRegisters { count, .. }) => count.into(),
        _ => 0,
    });
    (registers, needs.needed.saturating_sub(raised.fold(promised, u32::max)))
}

/// L1 is what the least shared memory that serves the resident blocks leaves.
pub fn cache_lines(gpu: &Gpu, occupancy: &Occupancy) -> [f64; 2] {
    let shared =
        occupancy.demand(warpbook_model::hardware::occupancy::Resource::Shared).taken * u64::from(occupancy.blocks);
    let choice = gpu.shared_choices_kb.iter().find(|&&kb| u64::from(kb) << 10 >= shared);
    let l1_kb = gpu.l1_kb - choice.copied().unwrap_or(gpu.shared_kb());
    [f64::from(l1_kb << 10), f64::from(gpu.l2_mb << 20) * DISTINCT_L2_SHARE].map(|bytes| bytes / LINE_BYTES as f64)
}
