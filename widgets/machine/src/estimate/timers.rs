//! The estimated times of a program's launches. A program may make thousands, so most take theirs from an earlier one.

use warpbook_model::hardware::gpu::H100;
use warpbook_model::hardware::timing::costs::LAUNCH;

use super::answer;
use super::sampling::profile_job;
use crate::device::Device;
use crate::ir::{KernelId, Program};
use crate::machine::Job;

/// The most launches of one kernel that are sampled.
const SAMPLES_OF_A_KERNEL: usize = 64;
/// After a kernel's first, samples may run this many warp instructions in all, and a share of the program's own.
const FREE_STEPS: u64 = 2_000_000;
const STEPS_FOR_EACH_SAMPLED: u64 = 4;

/// A launch that was sampled.
struct Sampled {
    kernel: KernelId,
    shape: ([u32; 3], [u32; 3], Option<u32>),
    parameters: Vec<u64>,
    microseconds: f64,
    /// The warp instructions that it ran in the lab, once it has.
    steps: Option<u64>,
}

#[derive(Default)]
pub struct LaunchTimes {
    sampled: Vec<Sampled>,
    sampled_steps: u64,
    run_steps: u64,
}

impl Sampled {
    fn has_shape_of(&self, job: &Job) -> bool {
        self.kernel == job.kernel && self.shape == (job.grid, job.block, job.shared_bytes)
    }

    fn is(&self, job: &Job) -> bool {
        self.has_shape_of(job) && self.parameters == job.parameters
    }
}

impl LaunchTimes {
    /// Samples a launch that is about to run, if it is new and that can be afforded.
    pub fn prepare(&mut self, program: &Program, device: &Device, job: &Job) {
        let earlier = self.sampled.iter().filter(|it| it.kernel == job.kernel).count();
        let is_affordable = self.sampled_steps < FREE_STEPS + self.run_steps / STEPS_FOR_EACH_SAMPLED;
        let has_enough = earlier >= SAMPLES_OF_A_KERNEL || (earlier > 0 && !is_affordable);
        if has_enough || self.sampled.iter().any(|it| it.is(job)) {
            return;
        }
        let profile = profile_job(program, device, job);
        self.sampled_steps += profile.steps;
        self.sampled.push(Sampled {
            kernel: job.kernel,
            shape: (job.grid, job.block, job.shared_bytes),
            parameters: job.parameters.into(),
            microseconds: answer::microseconds(&H100, &profile).unwrap_or(LAUNCH),
            steps: None,
        });
    }

    /// The time of a launch that has just run `steps` warp instructions: that of the most alike launch that was
    /// sampled, in proportion to their instructions.
    pub fn microseconds(&mut self, job: &Job, steps: u64) -> f64 {
        self.run_steps += steps;
        let same_kernel = self.sampled.iter_mut().filter(|it| it.kernel == job.kernel);
        let nearest = same_kernel
            .min_by_key(|it| (!it.is(job), !it.has_shape_of(job), it.steps.unwrap_or(steps).abs_diff(steps)));
        nearest.map_or(LAUNCH, |it| {
            let ratio = steps as f64 / (*it.steps.get_or_insert(steps)).max(1) as f64;
            LAUNCH + (it.microseconds - LAUNCH) * ratio
        })
    }
}
