//! What a launch is given and what it gives back, and the launches that are refused.

use warpbook_model::hardware::gpu::H100;
use warpbook_model::hardware::memory::LANES;
use warpbook_model::hardware::occupancy::{Block, Occupancy};

use crate::device::Footprint;
use crate::ir::{Body, FaultKind, KernelId, Program};
use crate::launch::WarpId;
use crate::limits;
use crate::report::{Fault, Report};
use crate::syntax::grouped;

/// What a kernel is said to use in each thread. The lab allocates no registers, and this many never limit occupancy.
pub const NOMINAL_REGISTERS: u32 = 32;

/// One launch.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub kernel: KernelId,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The blocks in a cluster, which is one block unless the launch or the kernel asks for more.
    pub cluster: [u32; 3],
    /// Bytes of dynamic shared memory. If left out, the kernel may use what is left of 48 KiB.
    pub shared_bytes: Option<u32>,
    /// The bits of each parameter, as [`Scalar::read`](crate::ir::Scalar::read) gives them.
    pub parameters: &'a [u64],
    /// Whether all its blocks are promised to be alive together, as a barrier across the grid needs.
    pub is_cooperative: bool,
    /// The warp instructions after which it ends with a `limit` fault.
    pub max_steps: u64,
    /// A warp whose loads and stores the report should list.
    pub watch: Option<WarpId>,
    /// Whether to record the bytes that it touches. That costs time, so ask only if something may race with it.
    pub wants_footprint: bool,
}

impl<'a> Job<'a> {
    /// A plain launch with the lab's usual limits.
    pub fn new(kernel: KernelId, grid: [u32; 3], block: [u32; 3], parameters: &'a [u64]) -> Self {
        Self {
            kernel,
            grid,
            block,
            cluster: [1; 3],
            shared_bytes: None,
            parameters,
            is_cooperative: false,
            max_steps: limits::STEPS.into(),
            watch: None,
            wants_footprint: false,
        }
    }

    /// The limit on warp instructions for any one block, so that an endless loop is stopped sooner.
    pub(super) fn max_block_steps(&self) -> u64 {
        self.max_steps / limits::BLOCK_SHARE
    }
}

/// How far a launch has got. The numbers go back if the race check makes it start again.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub steps: u64,
    pub finished_blocks: u32,
    pub blocks: u32,
}

/// How a launch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Every thread ended. There may still be faults of the sorts that let a run go on, such as races.
    Finished,
    /// The report's last fault stopped it, or kept it from starting.
    Faulted,
    /// The caller stopped it.
    Stopped,
}

/// What a launch gives back.
#[derive(Debug)]
pub struct Outcome {
    pub report: Report,
    pub end: End,
    /// What it spent of [`Job::max_steps`].
    pub steps: u64,
    /// The device's memory that it touched. It is empty unless the job asked for it.
    pub footprint: Footprint,
}

impl Outcome {
    pub(super) fn refused(scene: Scene, fault: Fault) -> Self {
        let report = Report { kernel: scene.kernel.name.clone(), faults: vec![fault], ..Report::default() };
        Self { report, end: End::Faulted, steps: 0, footprint: Footprint::default() }
    }
}

/// The blocks in a grid, or the threads in a block.
pub fn product(size: [u32; 3]) -> u64 {
    size.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

/// The blocks that an H100 holds at once, if registers do not run out first. A cooperative launch may have no more.
pub fn resident_blocks(kernel: &Body, threads: u32, dynamic_shared_bytes: u32) -> u32 {
    let shared_bytes = (kernel.static_shared_bytes as u32).saturating_add(dynamic_shared_bytes);
    H100.sms * Occupancy::new(&H100, Block { threads, registers: NOMINAL_REGISTERS, shared_bytes }).blocks
}

/// Why CUDA refuses clusters of this size, which may have at most `most` blocks, if it does. `fixed` is the
/// size that the kernel asks for.
pub fn wrong_cluster(fixed: Option<[u32; 3]>, grid: [u32; 3], cluster: [u32; 3], most: u64) -> Option<String> {
    let show = |[x, y, z]: [u32; 3]| format!("{x} × {y} × {z}");
    let problem = if let Some(fixed) = fixed.filter(|&fixed| fixed != cluster) {
        format!("the kernel's `__cluster_dims__` are {}: make them agree", show(fixed))
    } else if !(1..=limits::CLUSTER_BLOCKS).contains(&product(cluster)) {
        format!("a cluster has 1 to {} blocks on an H100: make them smaller", limits::CLUSTER_BLOCKS)
    } else if product(cluster) > most {
        format!(
            "one of more than {most} needs `cudaFuncAttributeNonPortableClusterSizeAllowed`: make them smaller, or set that in host code"
        )
    } else if (0..3).any(|axis| !grid[axis].is_multiple_of(cluster[axis])) {
        format!("its grid of {} is not a whole number of them: round the grid up", show(grid))
    } else {
        return None;
    };
    Some(format!("has clusters of {} blocks, but {problem}", show(cluster)))
}

/// The fault of a launch that no GPU will start, however many threads the lab could run.
pub fn refusal_by_gpu(program: &Program, job: &Job) -> Option<Fault> {
    Scene { program, kernel: program.kernel(job.kernel), job }.refusal_past(u64::MAX)
}

/// What stays the same throughout a launch.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub program: &'a Program,
    pub kernel: &'a Body,
    pub job: &'a Job<'a>,
}

/// The x, y and z of the item with this number, where x counts fastest.
pub(super) fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}

impl Scene<'_> {
    pub fn blocks(self) -> u32 {
        self.job.grid.iter().product()
    }

    pub fn cluster_blocks(self) -> u32 {
        self.job.cluster.iter().product()
    }

    /// The number of the first block of a cluster. Clusters are counted as blocks are, with x fastest.
    pub fn first_block(self, cluster: u32) -> u32 {
        let Job { grid, cluster: size, .. } = *self.job;
        let [x, y, z] = coordinates(cluster, [0, 1, 2].map(|axis| grid[axis] / size[axis]));
        x * size[0] + grid[0] * (y * size[1] + grid[1] * z * size[2])
    }

    pub fn block_at_rank(self, first_block: u32, rank: u32) -> u32 {
        let ([x, y, z], grid) = (coordinates(rank, self.job.cluster), self.job.grid);
        first_block + x + grid[0] * (y + grid[1] * z)
    }

    pub fn rank_of_block(self, block: u32) -> u32 {
        let ([x, y, z], size) = (coordinates(block, self.job.grid), self.job.cluster);
        x % size[0] + size[0] * (y % size[1] + size[1] * (z % size[2]))
    }

    /// The threads in a block.
    pub fn threads(self) -> u32 {
        self.job.block.iter().product()
    }

    /// The warps in a block.
    pub fn warps(self) -> u32 {
        self.threads().div_ceil(LANES as u32)
    }

    pub fn dynamic_shared_bytes(self) -> u64 {
        self.job.shared_bytes.map_or(limits::STATIC_SHARED_BYTES - self.kernel.static_shared_bytes, u64::from)
    }

    pub fn resident_blocks(self) -> u32 {
        resident_blocks(self.kernel, self.threads(), self.job.shared_bytes.unwrap_or(0))
    }

    /// The blocks that the lab has room to keep alive together.
    pub fn affordable_blocks(self) -> u32 {
        let thread = 8 * self.kernel.registers as u64 + self.kernel.local_bytes;
        let dynamic = self.kernel.dynamic_shared.map_or(0, |_| self.dynamic_shared_bytes());
        // The race check keeps about three bytes for each of shared memory's.
        let block = u64::from(self.warps()) * LANES as u64 * thread + 4 * (self.kernel.static_shared_bytes + dynamic);
        (limits::LIVE_BLOCK_BYTES / block).max(1) as u32
    }

    /// The fault of a launch that no GPU, or that the lab, will not start.
    pub fn refusal(self) -> Option<Fault> {
        self.refusal_past(limits::LAUNCH_THREADS)
    }

    fn refusal_past(self, most_threads: u64) -> Option<Fault> {
        let Job { grid, block, .. } = *self.job;
        let threads = product(grid).saturating_mul(product(block));
        let shared = self.kernel.static_shared_bytes + u64::from(self.job.shared_bytes.unwrap_or(0));
        let checks = [
            (product(block), limits::BLOCK_THREADS, "threads in a block", "a GPU"),
            (block[2].into(), 64, "threads along a block's z", "a GPU"),
            (grid[1].max(grid[2]).into(), 65_535, "blocks along y or z", "a GPU"),
            (shared, limits::SHARED_BYTES, "bytes of shared memory in a block", "an H100"),
            (threads, most_threads, "threads", "the lab"),
            (grid[0].into(), i32::MAX as u64, "blocks along x", "a GPU"),
        ];
        if let Some(fault) = checks.into_iter().find_map(|(size, most, what, who)| self.excess(size, most, what, who)) {
            return Some(fault);
        }
        if threads == 0 {
            return Some(self.launch_fault("the launch has no threads: each size must be 1 or more".into()));
        }
        if let Some(what) = wrong_cluster(self.kernel.cluster, grid, self.job.cluster, limits::CLUSTER_BLOCKS) {
            return Some(self.launch_fault(format!("the launch {what}")));
        }
        let what = "blocks that must be alive together";
        let excess = || self.excess(self.blocks().into(), self.resident_blocks().into(), what, "an H100");
        self.job.is_cooperative.then(excess).flatten()
    }

    /// The fault of a launch that has more of something than it may.
    pub fn excess(self, size: u64, most: u64, what: &str, who: &str) -> Option<Fault> {
        let message = || format!("the launch has {} {what}, and {who} allows at most {}", grouped(size), grouped(most));
        (size > most).then(|| self.launch_fault(message()))
    }

    fn launch_fault(self, message: String) -> Fault {
        Fault::at(self.program, FaultKind::Limit, self.kernel.span, message)
    }
}
