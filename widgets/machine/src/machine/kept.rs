//! A launch that is kept, to be run later and more than once.

use super::job::{Job, Scene, coordinates};
use crate::device::Device;
use crate::ir::Program;

pub struct KeptLaunch {
    /// The memory that it starts from.
    pub device: Device,
    job: Job<'static>,
    parameters: Vec<u64>,
}

impl KeptLaunch {
    pub fn new(device: &Device, job: &Job) -> Self {
        let (device, parameters) = (device.copy_for_gpu(), job.parameters.to_vec());
        let job = Job {
            cluster: job.cluster,
            shared_bytes: job.shared_bytes,
            is_cooperative: job.is_cooperative,
            max_steps: job.max_steps,
            ..Job::new(job.kernel, job.grid, job.block, &[])
        };
        Self { device, job, parameters }
    }

    pub fn job(&self) -> Job<'_> {
        Job { parameters: &self.parameters, ..self.job }
    }

    /// The first block of a block's cluster.
    pub fn first_in_cluster(&self, block: u32) -> u32 {
        let (Job { grid, cluster, .. }, place) = (self.job, coordinates(block, self.job.grid));
        let [x, y, z] = [0, 1, 2].map(|axis| place[axis] - place[axis] % cluster[axis]);
        x + grid[0] * (y + grid[1] * z)
    }

    fn scene<'a>(&'a self, program: &'a Program) -> Scene<'a> {
        Scene { program, kernel: program.kernel(self.job.kernel), job: &self.job }
    }

    /// The block of a rank in a block's cluster.
    pub fn block_at_rank(&self, program: &Program, block: u32, rank: u32) -> u32 {
        self.scene(program).block_at_rank(self.first_in_cluster(block), rank)
    }

    pub fn dynamic_shared_bytes(&self, program: &Program) -> u64 {
        self.scene(program).dynamic_shared_bytes()
    }

    /// The file and the line that a fault would name for an instruction: those of the call, if it is in a wrapper.
    pub fn blamed_line(&self, program: &Program, at: usize) -> (u32, u32) {
        self.scene(program).blamed_line(at)
    }
}
