//! Launches: the checks that CUDA makes, the run on the machine, and what a kernel's fault means for the program.

use std::ops::ControlFlow;

use warpbook_model::hardware::gpu::{H100, MAX_THREADS_PER_BLOCK};
use warpbook_model::notation::text::{count, number};

use super::errors::{Call, CudaError};
use super::properties::{LARGEST_BLOCK, LARGEST_GRID};
use crate::host::{Flow, Host, LaunchReport, Progress, Stop};
use crate::ir::Scalar::{I32, U32, U64};
use crate::ir::{FaultKind, KernelId, LaunchParameter};
use crate::limits;
use crate::machine::{self, End, Job, KeptLaunch, NOMINAL_REGISTERS, Outcome, Roles, product};
use crate::report::Fault;
use crate::source::Span;

/// The nominal time that the host takes to ask for a launch.
const LAUNCH_NANOSECONDS: u64 = 2000;
/// A launch's cost is projected from its first blocks once they have taken this share of the budget.
const PROJECTED_AFTER: u64 = 200;
/// It is stopped if it needs this many times the budget. Later blocks may cost less.
const MARGIN: u64 = 2;

pub struct KernelLaunch {
    kernel: KernelId,
    grid: [u32; 3],
    block: [u32; 3],
    cluster: [u32; 3],
    shared_bytes: u32,
    parameters: Vec<u64>,
    is_cooperative: bool,
}

impl Host<'_> {
    pub(super) fn kernel_at(&self, pointer: u64) -> Call<KernelId> {
        let what = "is given no kernel: give it the name of a `__global__` function";
        self.program.kernel_at(pointer).ok_or_else(|| self.misuse(CudaError::InvalidResourceHandle, what))
    }

    fn most_dynamic_shared(&self, kernel: KernelId) -> u64 {
        let usual = limits::STATIC_SHARED_BYTES - self.program.kernel(kernel).static_shared_bytes;
        self.runtime.allowed_shared_bytes.get(&kernel.0).copied().unwrap_or(usual)
    }

    pub(super) fn allow_shared(&mut self, kernel: u64, bytes: u64) -> Call {
        let kernel = self.kernel_at(kernel)?;
        let most = limits::SHARED_BYTES - self.program.kernel(kernel).static_shared_bytes;
        if bytes > most {
            let what = format!("asks for {} bytes of dynamic shared memory: an H100 has room for {most}", bytes as i32);
            return Err(self.misuse(CudaError::InvalidValue, &what));
        }
        self.runtime.allowed_shared_bytes.insert(kernel.0, bytes);
        Ok(())
    }

    /// The blocks that one SM holds at once.
    pub(super) fn resident_blocks(&mut self, kernel: KernelId, threads: u64, shared_bytes: u64) -> u32 {
        self.note_nominal_registers();
        if shared_bytes > self.most_dynamic_shared(kernel) || threads > MAX_THREADS_PER_BLOCK.into() {
            return 0;
        }
        machine::resident_blocks(self.program.kernel(kernel), threads as u32, shared_bytes as u32) / H100.sms
    }

    fn note_nominal_registers(&mut self) {
        self.note("the lab takes every kernel to use 32 registers, so on a GPU its occupancy may be lower");
    }

    pub(super) fn describe_kernel(
        &mut self,
        kernel: u64,
        [shared, local, threads, registers, dynamic]: [u64; 5],
    ) -> Call {
        let kernel = self.kernel_at(kernel)?;
        let body = self.program.kernel(kernel);
        self.note_nominal_registers();
        self.answer(shared, U64, body.static_shared_bytes)?;
        self.answer(local, U64, body.local_bytes)?;
        self.answer(threads, I32, MAX_THREADS_PER_BLOCK.into())?;
        self.answer(registers, I32, NOMINAL_REGISTERS.into())?;
        self.answer(dynamic, I32, self.most_dynamic_shared(kernel))
    }

    fn read_size(&mut self, at: u64) -> Flow<[u32; 3]> {
        let mut axis = |axis: u64| self.load(at.wrapping_add(4 * axis), U32).map(|length| length as u32);
        Ok([axis(0)?, axis(1)?, axis(2)?])
    }

    /// Checks a launch as CUDA does, and takes its arguments. `sizes` points to the grid's, the block's and, unless
    /// that is null, a cluster's.
    pub(super) fn prepare_launch(
        &mut self,
        kernel: u64,
        sizes: [u64; 3],
        arguments: u64,
        shared_bytes: u64,
        is_cooperative: bool,
    ) -> Call<KernelLaunch> {
        let (kernel, grid, block) = (self.kernel_at(kernel)?, self.read_size(sizes[0])?, self.read_size(sizes[1])?);
        if let Some(what) = wrong_size(grid, block).or_else(|| self.wrong_shared_bytes(kernel, shared_bytes)) {
            return Err(self.misuse(CudaError::InvalidValue, &what));
        }
        let cluster = self.cluster_size(kernel, grid, sizes[2])?;
        let (body, shared_bytes) = (self.program.kernel(kernel), shared_bytes as u32);
        if let Some(most) = body.most_threads.filter(|&most| product(block) > most) {
            let what = format!(
                "has {} threads in a block, but the kernel's `__launch_bounds__` allow {most}: make them agree",
                product(block)
            );
            return Err(self.misuse(CudaError::InvalidValue, &what));
        }
        let resident = machine::resident_blocks(body, product(block) as u32, shared_bytes);
        if is_cooperative && product(grid) > resident.into() {
            let what = format!(
                "has {} blocks, but only {resident} fit on an H100 at once: size the grid with \
                 `cudaOccupancyMaxActiveBlocksPerMultiprocessor`",
                crate::syntax::grouped(product(grid))
            );
            return Err(self.misuse(CudaError::CooperativeLaunchTooLarge, &what));
        }
        let mut parameters = Vec::with_capacity(body.launch_parameters.len());
        for &LaunchParameter { argument, offset, ty } in &body.launch_parameters {
            let start = self.load(arguments.wrapping_add(8 * u64::from(argument)), U64)?;
            parameters.push(self.load(start.wrapping_add(offset.into()), ty)?);
        }
        parameters.iter().try_for_each(|&bits| self.check_no_bare_symbol(bits))?;
        Ok(KernelLaunch { kernel, grid, block, cluster, shared_bytes, parameters, is_cooperative })
    }

    fn cluster_size(&mut self, kernel: KernelId, grid: [u32; 3], given: u64) -> Call<[u32; 3]> {
        let body = self.program.kernel(kernel);
        let cluster = if given == 0 { body.cluster.unwrap_or([1; 3]) } else { self.read_size(given)? };
        let most = match self.runtime.allows_large_clusters.get(&kernel.0) {
            Some(true) => limits::CLUSTER_BLOCKS,
            _ => limits::PORTABLE_CLUSTER_BLOCKS,
        };
        match machine::wrong_cluster(body.cluster, grid, cluster, most) {
            Some(what) => Err(self.misuse(CudaError::InvalidClusterSize, &what)),
            None => Ok(cluster),
        }
    }

    fn wrong_shared_bytes(&self, kernel: KernelId, bytes: u64) -> Option<String> {
        let most = self.most_dynamic_shared(kernel);
        let fix = match bytes > limits::SHARED_BYTES {
            true => "use smaller tiles",
            false => "raise its `cudaFuncAttributeMaxDynamicSharedMemorySize` with `cudaFuncSetAttribute`",
        };
        (bytes > most)
            .then(|| format!("asks for {bytes} bytes of dynamic shared memory, but the kernel may have {most}: {fix}"))
    }

    pub(super) fn run_kernel(&mut self, stream: usize, launch: &KernelLaunch, span: Span) -> Call {
        // A GPU runs nothing more once a kernel has failed.
        if self.runtime.errors.of_kernel.is_some() {
            return Ok(());
        }
        let KernelLaunch { kernel, grid, block, .. } = *launch;
        let (name, threads) = (&self.program.kernel(kernel).name, product(grid).saturating_mul(product(block)));
        if threads > limits::LAUNCH_THREADS {
            let (threads, most) = (count(threads as f64, "thread"), number(limits::LAUNCH_THREADS as f64));
            let what = format!("has {threads}, and the lab runs at most {most}");
            return Err(self.too_large(launch, span, &what).into());
        }
        if self.launch_to_keep == Some(self.report.launches.len()) {
            self.kept_launch = Some(KeptLaunch::new(&self.device, &self.job_for(launch)));
            return Err(Stop::Asked.into());
        }
        self.watch_loops();
        let (Outcome { mut report, end, steps, footprint }, projected) = self.run_on_machine(launch);
        self.budget.warp_steps += steps;
        self.keep_kernel_output(&mut report.output);
        self.runtime.reported_lines = self.runtime.reported_lines.saturating_add(report.lines.len());
        if self.runtime.reported_lines > limits::REPORTED_LINES {
            report.lines = Vec::new();
            self.note("the report is full, so later launches have their totals but no counters by line");
        }
        let (faults, file) = (report.faults.clone(), self.program.header(span).map(String::from));
        self.report.launches.push(LaunchReport { span, file, grid, block, report });

        let fatal = faults.last().filter(|_| end == End::Faulted).map(|fault| fault.kind);
        let is_illegal = faults.last().is_some_and(|fault| fault.is_illegal_instruction);
        for fault in faults {
            let message = format!("in `{name}`, launched on {}, {}", self.program.describe_line(span), fault.message);
            self.record(Fault { message, ..fault })?;
        }
        if let Some(projected) = projected {
            let most = u64::from(self.options.max_steps);
            let [times, most] = [projected.div_ceil(most.max(1)), most].map(|it| number(it as f64));
            let what = format!("would take about {times} times the lab's limit of {most} warp instructions");
            return Err(self.too_large(launch, span, &what).into());
        }
        self.runtime.errors.of_kernel = match fatal {
            None if end == End::Stopped => return Err(Stop::Asked.into()),
            None => None,
            Some(_) if is_illegal => Some(CudaError::IllegalInstruction),
            Some(FaultKind::OutOfBounds | FaultKind::Host) => Some(CudaError::IllegalAddress),
            Some(FaultKind::Misaligned) => Some(CudaError::MisalignedAddress),
            Some(FaultKind::Assertion) => Some(CudaError::Assert),
            // A GPU would hang or go on with wrong values, and so has no error for the program to see.
            Some(_) => return Err(Stop::Reported.into()),
        };
        self.enqueue(stream, footprint, format!("the launch of `{name}`"), span)?;
        Ok(self.check_budget()?)
    }

    fn job_for<'l>(&self, launch: &'l KernelLaunch) -> Job<'l> {
        Job {
            shared_bytes: Some(launch.shared_bytes),
            cluster: launch.cluster,
            is_cooperative: launch.is_cooperative,
            max_steps: self.options.max_steps.into(),
            wants_footprint: self.runtime.may_race,
            ..Job::new(launch.kernel, launch.grid, launch.block, &launch.parameters)
        }
    }

    /// Also gives the warp instructions that the whole launch would take, if it was stopped because of them.
    fn run_on_machine(&mut self, launch: &KernelLaunch) -> (Outcome, Option<u64>) {
        let (most, job) = (u64::from(self.options.max_steps), self.job_for(launch));
        if self.runtime.timers.are_read {
            self.runtime.timers.launches.prepare(self.program, &self.device, &job);
        }
        let (before, mut projected) = (self.progress(), None);
        let roles = self.runtime.roles[launch.kernel.0]
            .get_or_insert_with(|| Roles::new(self.program, self.program.kernel(launch.kernel)));
        let outcome = machine::launch(self.program, &mut self.device, &job, roles, &mut |now| {
            let (finished, blocks) = (u64::from(now.finished_blocks), u64::from(now.blocks));
            // Blocks that are alive together finish late, so their pace says nothing.
            let is_known = finished >= 2 && now.steps >= most / PROJECTED_AFTER && !launch.is_cooperative;
            projected = Some(now.steps / (finished + 1) * blocks).filter(|&steps| is_known && steps > MARGIN * most);
            let progress =
                Progress { warp_steps: before.warp_steps + now.steps, blocks: Some((finished, blocks)), ..before };
            match projected.is_none() && self.console.keep_going(progress) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        let microseconds = self.runtime.timers.launches.microseconds(&job, outcome.steps);
        self.occupy_gpu(microseconds);
        self.pass_time(LAUNCH_NANOSECONDS);
        (outcome, projected)
    }

    /// Holds a kernel's text until the host waits. What the program's output has no room for leaves the report too.
    fn keep_kernel_output(&mut self, output: &mut String) {
        if self.libc.printed[0].len() + self.runtime.kernel_output.len() > limits::PROGRAM_OUTPUT_BYTES {
            *output = String::new();
        }
        self.runtime.kernel_output.push_str(output);
    }

    fn too_large(&self, launch: &KernelLaunch, span: Span, what: &str) -> Stop {
        let (name, blocks) = (&self.program.kernel(launch.kernel).name, count(product(launch.grid) as f64, "block"));
        let message = format!("this launch of `{name}` {what}: reduce the size from which its {blocks} are worked out");
        Stop::Fault(Box::new(self.fault_at(span, FaultKind::Limit, message)))
    }
}

/// Why CUDA refuses these sizes, if it does.
fn wrong_size(grid: [u32; 3], block: [u32; 3]) -> Option<String> {
    if product(grid) == 0 {
        return Some("has no blocks: round the count up, as in `(n + threads - 1) / threads`".into());
    }
    if !(1..=MAX_THREADS_PER_BLOCK.into()).contains(&product(block)) {
        let is_swapped = product(grid) <= MAX_THREADS_PER_BLOCK.into() && product(grid).is_multiple_of(32);
        let fix = if is_swapped { "give the blocks first and the threads second" } else { "use 256, and more blocks" };
        return Some(format!("has {} threads in a block, but a block has 1 to 1024: {fix}", product(block)));
    }
    let limits = [(block, LARGEST_BLOCK, "threads"), (grid, LARGEST_GRID, "blocks")];
    limits.into_iter().find_map(|(size, most, what)| {
        let axis = (0..3).find(|&axis| size[axis] > most[axis])?;
        let (length, name, most) = (size[axis], ["x", "y", "z"][axis], most[axis]);
        Some(format!("has {length} {what} along {name}, but may have only {most}: check the size, or use another axis"))
    })
}
