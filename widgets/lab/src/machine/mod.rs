//! The interpreter: runs blocks one after another, and each block's warps in turn from barrier to barrier.
//!
//! A kernel with no race gives the same result in any order, and a kernel with one is reported, so this order
//! loses nothing.

mod access;
mod alu;
mod bind;
mod collective;
mod execute;
mod faults;
mod print;
mod shadow;
mod tally;
mod warp;

use warpbook_model::memory::LANES;

use crate::diagnostic::Result;
use crate::ir::{Preset, Program, Space, Special};
use crate::launch::{Argument, Launch, Options, WarpId};
use crate::limits;
use crate::report::{Buffer, Fault, Report};
use access::Region;
use shadow::Clock;
use tally::Tally;
use warp::Warp;

/// One register: a value for each lane.
type Lanes = [u64; LANES];

/// The numbers of a mask's lanes, in rising order.
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Why a run ends early.
enum Stop {
    Fault(Box<Fault>),
    /// An array was written that an unrecorded read might race with.
    Rerun(usize),
}

type Step<T = ()> = std::result::Result<T, Stop>;

/// A launch in progress.
struct Machine<'a> {
    program: &'a Program,
    launch: &'a Launch,
    options: &'a Options,
    parameters: Vec<u64>,
    regions: Vec<Region>,
    clock: Clock,
    tally: Tally,
    /// The number of the block that is running.
    block: u32,
    steps: u64,
    /// The count of steps at which the running block must stop.
    step_limit: u64,
    faults: Vec<Fault>,
    /// Reads of unwritten shared memory, which a write before the next barrier would show to be races.
    suspects: Vec<Fault>,
    printer: print::Printer,
}

/// Runs a compiled kernel.
///
/// Recording reads would be the largest cost of a run, yet most buffers are only read, and most tiles are read and
/// written in turns with barriers between. So reads are recorded only for arrays that are known to be used in some
/// other way, and the run starts again on finding another.
pub fn run(program: &Program, launch: &Launch, arguments: &[Argument], options: &Options) -> Result<Report> {
    let parameters = bind::parameters(program, arguments)?;
    if let Some(fault) = faults::oversized(program, launch) {
        return Ok(Report { kernel: program.kernels[0].name.clone(), faults: vec![fault], ..Report::default() });
    }
    let (mut recorded, mut wasted_steps) = (Vec::new(), 0);
    loop {
        let mut machine = Machine {
            program,
            launch,
            options,
            parameters: parameters.clone(),
            regions: bind::regions(program, launch, arguments)?,
            clock: Clock::default(),
            tally: Tally::new(program),
            block: 0,
            steps: 0,
            step_limit: 0,
            faults: Vec::new(),
            suspects: Vec::new(),
            printer: print::Printer::default(),
        };
        for (index, region) in machine.regions.iter_mut().enumerate() {
            let is_worth_another_try = recorded.len() < 3 && wasted_steps < 100_000;
            let is_recorded = !is_worth_another_try || recorded.contains(&index);
            region.shadow.records_reads = is_recorded && region.space != Space::Constant;
        }
        match machine.run_grid() {
            Ok(()) => return Ok(machine.report(None)),
            Err(Stop::Fault(fault)) => return Ok(machine.report(Some(*fault))),
            Err(Stop::Rerun(region)) => recorded.push(region),
        }
        wasted_steps += machine.steps;
    }
}

/// The x, y and z of the item with this number, where x counts fastest.
fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}

impl Machine<'_> {
    fn run_grid(&mut self) -> Step {
        let threads: u32 = self.launch.block.iter().product();
        let mut warps: Vec<_> = (0..threads.div_ceil(LANES as u32)).map(|index| self.new_warp(index)).collect();
        let presets = self.program.kernels[0].presets.iter().copied().enumerate();
        let changing: Vec<_> =
            presets.filter(|entry| matches!(entry.1, Preset::Special(Special::BlockIndex(_)))).collect();
        for block in 0..self.launch.grid.iter().product() {
            self.block = block;
            let most = u64::from(self.options.max_steps);
            self.step_limit = most.min(self.steps + most / limits::BLOCK_SHARE);
            self.clock.start_block();
            for warp in &mut warps {
                warp.start(threads);
                // Many variables take time to clear, however soon the threads return.
                self.steps += changing.len() as u64 / 8;
                changing
                    .iter()
                    .for_each(|&(register, preset)| *warp.registers[register] = self.preset(preset, warp.index));
            }
            self.run_block(&mut warps)?;
        }
        Ok(())
    }

    fn run_block(&mut self, warps: &mut [Warp]) -> Step {
        loop {
            for warp in warps.iter_mut() {
                self.run_warp(warp)?;
            }
            self.confirm_suspects();
            if !self.pass_barrier(warps)? {
                return Ok(());
            }
        }
    }

    /// Lets the threads that wait at a barrier go on. Says whether there were any.
    fn pass_barrier(&mut self, warps: &mut [Warp]) -> Step<bool> {
        let mut waiting = warps.iter().flat_map(|warp| warp.at_barrier.iter().map(move |group| (warp, *group)));
        let Some((first_warp, first)) = waiting.next() else { return Ok(false) };
        if let Some((warp, other)) = waiting.find(|(_, group)| group.at != first.at) {
            return Err(self.split_barrier(first_warp.site(first), warp.site(other)));
        }
        let instruction = &self.program.kernels[0].code[first.at];
        let (vote, output) = (instruction.inputs[0] as usize, instruction.output as usize);
        let votes = |warp: &Warp| lanes(warp.alive).map(|lane| warp.registers[vote][lane]).sum::<u64>();
        let count = if vote == 0 { 0 } else { warps.iter().map(votes).sum() };
        for warp in warps.iter_mut().filter(|warp| warp.alive != 0) {
            *warp.registers[output] = [count; LANES];
            warp.at_barrier.clear();
            warp.park(first.at + 1, warp.alive);
        }
        self.tally.counters(first.at).barriers += 1;
        self.clock.pass_barrier();
        Ok(true)
    }

    fn new_warp(&self, index: u32) -> Warp {
        let presets = self.program.kernels[0].presets.iter().copied().chain(std::iter::repeat(Preset::Constant(0)));
        let registers = presets.take(self.program.kernels[0].registers).map(|preset| self.preset(preset, index));

        Warp::new(index, registers, self.program.kernels[0].local_bytes)
    }

    fn preset(&self, preset: Preset, warp: u32) -> Lanes {
        let Launch { grid, block, .. } = *self.launch;
        let uniform = match preset {
            Preset::Constant(bits) => bits,
            Preset::Parameter(index) => self.parameters[index],
            Preset::Special(Special::BlockIndex(axis)) => coordinates(self.block, grid)[axis].into(),
            Preset::Special(Special::BlockSize(axis)) => block[axis].into(),
            Preset::Special(Special::GridSize(axis)) => grid[axis].into(),
            Preset::Special(Special::DynamicSharedBytes) => bind::dynamic_shared_bytes(self.program, self.launch),
            Preset::Special(Special::Lane) => return std::array::from_fn(|lane| lane as u64),
            Preset::Special(Special::ThreadIndex(axis)) => {
                return std::array::from_fn(|lane| coordinates(warp * LANES as u32 + lane as u32, block)[axis].into());
            }
        };
        [uniform; LANES]
    }

    fn warp_id(&self, warp: &Warp) -> WarpId {
        WarpId { block: self.block, warp: warp.index }
    }

    fn report(mut self, last: Option<Fault>) -> Report {
        self.confirm_suspects();
        self.faults.truncate(limits::FAULTS - usize::from(last.is_some()));
        self.faults.extend(last);
        let used = self.program.kernels[0].dynamic_shared.map_or(0, |index| self.regions[index].shadow.bytes_written());
        let arrays = self.program.arrays.iter().zip(self.regions).filter(|(array, _)| array.space == Space::Global);
        let buffers = arrays.map(|(array, region)| Buffer {
            name: array.name.clone(),
            shape: array.shape.clone(),
            element: array.element.clone(),
            bytes: region.bytes,
        });
        Report {
            kernel: self.program.kernels[0].name.clone(),
            shared_bytes: self.program.kernels[0].static_shared_bytes
                + self.launch.shared_bytes.map_or(used, u64::from),
            buffers: buffers.collect(),
            faults: self.faults,
            output: self.printer.output,
            ..self.tally.report()
        }
    }
}
