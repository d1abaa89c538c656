//! How long a kernel would take on a GPU, at any size, and why.
//!
//! | Part | Job |
//! | --- | --- |
//! | `compiler` | The kernel as an optimising compiler would leave it |
//! | `sampling` | Runs a sample of the launch, and scales it up to a `profile`: counts by line, and no time |
//! | `tiles` | The same profile for a kernel in Triton |
//! | `answer` | Gives the profile to the model of time, and words the result and the advice |
//! | `timers` | The same times for the launches of a whole program |

mod answer;
// These three are public for the lab's tests.
#[allow(missing_docs)]
pub mod compiler;
#[allow(missing_docs)]
pub mod profile;
#[allow(missing_docs)]
pub mod sampling;
mod tiles;
mod timers;

pub use answer::{Advice, Counter, Estimate, Topic};
pub(crate) use timers::LaunchTimes;

use warpbook_model::hardware::gpu::{Gpu, H100};

use crate::diagnostic::Result;
use crate::ir::Program;
use crate::launch::{Argument, Launch};
use crate::triton::Kernel;

/// What to estimate for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EstimateOptions {
    /// By default the H100, on which the estimate was checked.
    pub gpu: &'static Gpu,
    /// The registers of a thread, as the real compiler reports them. By default they are estimated too.
    pub registers: Option<u32>,
    /// The blocks in a cluster, along x, y and z. If left out, a kernel has those of its `__cluster_dims__`, or one.
    pub cluster: Option<[u32; 3]>,
}

impl Default for EstimateOptions {
    fn default() -> Self {
        Self { gpu: &H100, registers: None, cluster: None }
    }
}

/// The estimate for a kernel of threads.
pub fn of_kernel(
    program: &Program,
    launch: &Launch,
    arguments: &[Argument],
    options: &EstimateOptions,
) -> Result<Estimate> {
    let profile =
        sampling::profile_kernel(program, launch, arguments, options).map_err(|error| program.with_file(error))?;
    Estimate::new(&|span| program.header(span), &program.warnings, options.gpu, &profile)
}

/// The estimate for a kernel in Triton.
pub fn of_tiles(
    kernel: &Kernel,
    launch: &Launch,
    arguments: &[Argument],
    options: &EstimateOptions,
) -> Result<Estimate> {
    let profile = tiles::profile(kernel, launch.grid, arguments, options)?;
    Estimate::new(&|span| kernel.file(span), &kernel.warnings, options.gpu, &profile)
}
