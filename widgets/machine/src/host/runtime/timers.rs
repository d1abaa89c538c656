//! What timers read. The GPU does one thing at a time, in the order asked for, while the host goes on until it waits.

use warpbook_model::hardware::gpu::H100;
use warpbook_model::hardware::inflight;
use warpbook_model::hardware::timing::costs;

use crate::estimate::LaunchTimes;
use crate::host::Host;
use crate::ir::{Instruction, Op, Program, Service};

/// The nominal pace of a copy between the host and the GPU.
const LINK_BYTES_PER_NANOSECOND: f64 = 50.0;

#[derive(Default)]
pub struct Timers {
    /// Whether the program has code that reads a clock or the time between events. If not, no launch needs estimating.
    pub are_read: bool,
    pub launches: LaunchTimes,
    /// Steps that the host was charged for the GPU's copies, which take none of its own time.
    pub untimed_steps: u64,
    /// When the GPU will have done all that it has been given, in nanoseconds.
    busy_until: u64,
}

impl Timers {
    pub fn new(program: &Program) -> Self {
        let reads_time = |instruction: &Instruction| {
            let service = if let Op::Service(number) = instruction.op { Service::numbered(number) } else { None };
            matches!(service, Some(Service::Nanoseconds | Service::CudaEventElapsedTime))
        };
        Self { are_read: program.functions.iter().flat_map(|it| &it.code).any(reads_time), ..Self::default() }
    }
}

impl Host<'_> {
    pub(in crate::host) fn note_timers(&mut self) {
        self.note(
            "timers give an estimate for an H100, which is usually within 25% for a kernel; host code and copies to \
             and from the host take nominal times",
        );
    }

    /// When work that is given to the GPU now would start.
    pub(super) fn gpu_time(&self) -> u64 {
        self.runtime.timers.busy_until.max(self.now())
    }

    pub(super) fn occupy_gpu(&mut self, microseconds: f64) {
        self.runtime.timers.busy_until = self.gpu_time().saturating_add((1000.0 * microseconds) as u64);
    }

    /// A copy or a memset, which moves these bytes through DRAM, or else across the link to the host.
    pub(super) fn occupy_gpu_moving(&mut self, bytes: u64, stays_on_device: bool) {
        let pace = if stays_on_device { inflight::ceiling(&H100) } else { LINK_BYTES_PER_NANOSECOND };
        self.occupy_gpu(costs::LAUNCH + bytes as f64 / pace / 1000.0);
    }

    /// The host waits until this time, if it has not come yet.
    pub(super) fn sleep_until(&mut self, time: u64) {
        self.pass_time(time.saturating_sub(self.now()));
    }
}
