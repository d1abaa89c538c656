//! The [`Profile`] of a launch in Triton: a few of its programs are run, and each operation on a tile is priced as
//! Triton's compiler would usually spread it over the program's warps.
//!
//! | File | Job |
//! | --- | --- |
//! | `recorder` | What each instruction does in the programs that are run, with the reuse within a program |
//! | `layout` | The requests that a load, a store or an atomic becomes |
//! | `costs` | The instructions that any other operation becomes |
//! | `sharing` | Reuse among the programs that run together |

mod costs;
mod layout;
mod recorder;
mod sharing;

use warpbook_model::hardware::gpu::{MAX_REGISTERS_PER_THREAD, REGISTERS_PER_SM};
use warpbook_model::hardware::memory::{LANES, LINE_BYTES};
use warpbook_model::hardware::occupancy::{Block, Occupancy};

use super::EstimateOptions;
use super::profile::{AccessKind, AccessProfile, LineProfile, Profile, Tiles, Unit};
use super::sampling::{cache_lines, coordinates, spread_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::launch::Argument;
use crate::machine::product;
use crate::report::FaultKind;
use crate::triton::{self, Kernel, Observer, Sampled};
use recorder::{Recorder, Site};

/// The work, in elements, that each of the samples may do.
const BUDGET: f64 = 4e6;
/// The fewest and the most programs that stand for a grid.
const PROGRAMS: (f64, f64) = (4.0, 32.0);
/// The turns of a loop that stand for the rest, alone and in a nest.
const TURNS: [u64; 2] = [8, 4];
/// The turns after which a `while` is taken not to end.
const MOST_TURNS: u64 = 1 << 14;
/// The registers that a thread needs besides its share of the tiles.
const OWN_REGISTERS: u32 = 24;

/// One launch.
#[derive(Clone, Copy)]
struct Subject<'a> {
    kernel: &'a Kernel,
    grid: [u32; 3],
    arguments: &'a [Argument],
}

impl Subject<'_> {
    fn run(self, programs: &[[u32; 3]], turns: u64, observer: &mut dyn Observer) -> Result<Sampled> {
        triton::sample(self.kernel, self.grid, self.arguments, programs, turns, observer)
    }

    fn program(self, number: u64) -> [u32; 3] {
        coordinates(number, self.grid).map(|index| index as u32)
    }

    /// Programs that are spread evenly along each axis, and not along a diagonal.
    fn spread_programs(self, count: u64) -> Vec<[u32; 3]> {
        if count >= product(self.grid) {
            return (0..product(self.grid)).map(|number| self.program(number)).collect();
        }
        let count = count | 1;
        let place =
            |index: u64, axis: usize| (2 * ((index << axis) % count) + 1) * u64::from(self.grid[axis]) / (2 * count);
        (0..count).map(|index| [0, 1, 2].map(|axis| place(index, axis) as u32)).collect()
    }
}

pub fn profile(kernel: &Kernel, grid: [u32; 3], arguments: &[Argument], options: &EstimateOptions) -> Result<Profile> {
    let (subject, blocks, gpu) = (Subject { kernel, grid, arguments }, product(grid), options.gpu);
    // A short look at the two ends of the grid finds what a program needs, and the usual faults.
    let mut glance = Recorder::new(kernel, [f64::INFINITY; 2]);
    let ends = subject.run(&[[0; 3], subject.program(blocks.saturating_sub(1))], 1, &mut glance)?;
    if let Some(fault) = ends.faults.iter().find(|fault| fault.kind == FaultKind::Limit) {
        return Err(Diagnostic::at(kernel.span, fault.message.clone()));
    }
    let cost = (glance.effort / 2.0).max(1.0);

    let threads = kernel.num_warps * LANES as u32;
    let wanted = OWN_REGISTERS + (glance.bytes_in_registers() / 4.0 / f64::from(threads)).min(4096.0) as u32;
    let allowed = MAX_REGISTERS_PER_THREAD.min(REGISTERS_PER_SM / threads);
    let registers = options.registers.unwrap_or(wanted.min(allowed));
    let spilled = if options.registers.is_some() { 0 } else { wanted - registers };
    let shared_bytes = glance.shared_bytes();
    let occupancy = Occupancy::new(gpu, Block { threads, registers, shared_bytes });
    let resident = blocks.div_ceil(gpu.sms.into()).min(occupancy.blocks.into()).max(1);
    let wave = blocks.min(resident * u64::from(gpu.sms));
    let [l1, l2] = cache_lines(gpu, &occupancy).map(|lines| lines * LINE_BYTES as f64);

    // The turns of a `while` are not known in advance, so it is run for as long as can be afforded.
    let turns_of_while =
        |depth: u32, cost: f64| (libm::pow(BUDGET / cost, 1.0 / f64::from(depth)) as u64).clamp(TURNS[1], MOST_TURNS);
    let has_while = !glance.unfinished_loops.is_empty();
    let turns = if has_while { turns_of_while(glance.deepest, cost) } else { TURNS[usize::from(glance.deepest > 1)] };
    let affordable = BUDGET / cost / libm::pow(turns as f64, glance.deepest.into());
    let programs = subject.spread_programs(affordable.clamp(PROGRAMS.0, PROGRAMS.1) as u64);
    let sample = |turns: u64| -> Result<_> {
        let mut recorder = Recorder::new(kernel, [l1 / resident as f64, l2 / wave as f64]);
        Ok((subject.run(&programs, turns, &mut recorder)?, recorder))
    };
    let (sampled, recorder) = match sample(turns)? {
        // Only programs inside the grid enter it.
        (_, first) if !has_while && !first.unfinished_loops.is_empty() => {
            sample(turns_of_while(first.deepest, first.effort / turns as f64).max(turns))?
        }
        first => first,
    };
    // What is in doubt after one turn says nothing of a loop that a longer sample finishes.
    let has_cut_more = !glance.loops_cut.iter().all(|span| recorder.loops_cut.contains(span));
    let doubt = sampled.doubts.into_iter().chain(ends.doubts.into_iter().filter(|_| !has_cut_more)).next();
    let sharers = sharing::sharers(subject, wave, (BUDGET / cost) as u64)?;

    let mut profile = Profile::new(&kernel.name, blocks, Block { threads, registers, shared_bytes }, occupancy);
    profile.copy_bytes_in_flight = recorder.bytes_in_flight();
    let mut sites = recorder.sites_of_launch(blocks as f64);
    profile.footprint_bytes = sharing::share(kernel, &mut sites, &sharers, resident as f64 / wave as f64, l2);
    for site in &sites {
        add_site(&mut profile, kernel, site);
    }
    spill(&mut profile, spilled);
    profile.lines.sort_by_key(|line| (line.span.file, line.span.line));
    for line in &profile.lines {
        profile.total.add(&line.counts, 1.0);
        profile.chain.add(&line.chain, 1.0);
    }
    profile.tiles = Some(Tiles {
        plain_dot: sites.iter().find(|site| site.is_plain_dot).map(|site| site.span),
        transposing_dot: sites.iter().find(|site| site.transposes).map(|site| site.span),
        integer_inputs: recorder.integer_inputs(),
        missed_access: glance.access_missed_by(&recorder),
        doubt,
    });
    (profile.unevenness, profile.unfinished_loops) = (recorder.unevenness(), recorder.unfinished_loops);
    (profile.local_bytes, profile.fault) = (4 * spilled, ends.faults.into_iter().chain(sampled.faults).next());
    Ok(profile)
}

fn add_site(profile: &mut Profile, kernel: &Kernel, site: &Site) {
    let is_same = |line: &LineProfile| (line.span.file, line.span.line) == (site.span.file, site.span.line);
    let index = profile.lines.iter().position(is_same).unwrap_or_else(|| {
        profile.lines.push(LineProfile { span: site.span, ..LineProfile::default() });
        profile.lines.len() - 1
    });
    let line = &mut profile.lines[index];
    line.counts.add(&site.counts, 1.0);
    line.chain.add(&site.chain, 1.0);
    let Some(stream) = &site.stream else { return };
    let (tensor, element_bytes) = (&kernel.tensors[stream.tensor], stream.element.size());
    let spread = || spread_of(&stream.atomics, profile.blocks, tensor.bytes() as f64, element_bytes.into());
    line.counts.traffic[stream.kind as usize].add(&stream.traffic, 1.0);
    line.accesses.push(AccessProfile {
        array: tensor.name.clone(),
        kind: stream.kind,
        width: stream.width,
        element_bytes,
        is_float: stream.element.is_float(),
        stride: stream.stride,
        traffic: stream.traffic,
        spread: (stream.kind == AccessKind::GlobalAtomic).then(spread),
    });
}

/// The share of the tiles that is not in registers is stored and loaded again around the arithmetic on it.
fn spill(profile: &mut Profile, words: u32) {
    let share = f64::from(words) / f64::from(words + profile.registers);
    for line in profile.lines.iter_mut().filter(|_| words > 0) {
        let requests = share * line.counts.unit(Unit::Fp32);
        line.counts.issue(Unit::LoadStore, 2.0 * requests);
        for kind in [AccessKind::LocalLoad, AccessKind::LocalStore] {
            let traffic = &mut line.counts.traffic[kind as usize];
            (traffic.requests, traffic.wavefronts, traffic.sectors) = (requests, requests, 4.0 * requests);
            (traffic.l2_requests, traffic.l2_sectors) = (requests, 4.0 * requests);
        }
    }
}
