//! From a profile to what the reader is told.
//!
//! | File | Job |
//! | --- | --- |
//! | `work` | The profile in the terms of `warpbook_model::hardware::timing` |
//! | `advice` | Weighs causes by running the model without them |
//! | `line_causes`, `launch_causes` | The causes, with their wording |
//! | `topic` | What advice is about |
//! | `wording` | The first sentence, and the notes |

mod advice;
mod launch_causes;
mod line_causes;
mod topic;
mod wording;
mod work;

pub use topic::Topic;

use warpbook_model::hardware::gpu::{Gpu, Precision};
use warpbook_model::hardware::occupancy::Block;
use warpbook_model::hardware::timing::Timing;

use super::profile::{AccessKind, Counts, Profile};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::Fault;
use crate::source::Span;

/// Gives the file that a place is in, unless that is the main one.
type FileOf<'a> = &'a dyn Fn(Span) -> Option<&'a str>;

/// How long one launch would take, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The kernel's name.
    pub kernel: String,
    /// The GPU that it is for.
    pub gpu: &'static Gpu,
    /// The time, and each resource's part in it.
    pub timing: Timing,
    /// What a block asks of an SM.
    pub block: Block,
    /// The time and its main cause, in one sentence.
    pub summary: String,
    /// That this is an estimate, and how far off it tends to be.
    pub accuracy: String,
    /// What it had to assume for this launch.
    pub notes: Vec<String>,
    /// With the largest saving first.
    pub advice: Vec<Advice>,
    /// Floating-point operations, with a multiply-add as two.
    pub flops: f64,
    /// The format whose peak they are held against.
    pub precision: Precision,
    /// Bytes that DRAM reads and writes, if the caches start empty.
    pub dram_bytes: f64,
    /// Counts for the whole launch.
    pub counters: Vec<Counter>,
    /// The first fault in the part of the launch that was run.
    pub fault: Option<Fault>,
    /// What is probably a mistake in the source.
    pub warnings: Vec<Diagnostic>,
}

/// Something to try.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The idea behind it.
    pub topic: Topic,
    /// The line at fault, unless it is the launch.
    pub line: Option<u32>,
    /// The header that holds the line, if one does.
    pub file: Option<String>,
    /// What costs the time.
    pub cause: String,
    /// What to do about it.
    pub remedy: &'static str,
    /// The estimate, less the estimate with the cause removed and nothing else changed.
    pub saved_microseconds: f64,
    /// A plural noun for the cause.
    name: &'static str,
}

/// One count, before and after the compiler.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counter {
    /// Its name in JSON, which is that of the lab's counter if there is one.
    pub name: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// For the code as written. Counts that depend on the caches or on the GPU's own instructions have none, nor has Triton.
    pub written: Option<f64>,
    /// As an optimising compiler would leave it.
    pub optimised: f64,
}

/// The time alone, unless the blocks do not fit on an SM.
pub(crate) fn microseconds(gpu: &Gpu, profile: &Profile) -> Option<f64> {
    Timing::new(gpu, &work::of(profile, &profile.lines)).map(|timing| timing.microseconds)
}

impl Estimate {
    pub(super) fn new(file_of: FileOf, warnings: &[Diagnostic], gpu: &'static Gpu, profile: &Profile) -> Result<Self> {
        let work = work::of(profile, &profile.lines);
        let timing = Timing::new(gpu, &work).ok_or_else(|| wording::no_room(gpu, profile))?;
        // Savings mean nothing while the time itself is only a lower bound.
        let is_whole = profile.unfinished_loops.is_empty();
        let advice = if is_whole { advice::advise(file_of, gpu, profile, &work, &timing) } else { Vec::new() };
        let (total, traffic) = (&profile.total, profile.total.all_traffic());
        Ok(Self {
            kernel: profile.kernel.clone(),
            gpu,
            block: work.block,
            summary: wording::summary(gpu, profile, &timing, advice.first()),
            accuracy: wording::accuracy(gpu, profile),
            notes: wording::notes(file_of, gpu, profile, &timing),
            timing,
            advice,
            flops: total.flops + total.tensor_flops.iter().sum::<f64>(),
            precision: work::tensor_precision(profile).unwrap_or(Precision::Fp32),
            dram_bytes: traffic.dram_read_bytes + traffic.dram_write_bytes,
            counters: counters(profile),
            fault: profile.fault.clone(),
            warnings: warnings.to_vec(),
        })
    }
}

fn counters(profile: &Profile) -> Vec<Counter> {
    use AccessKind::*;
    type Read = fn(&Counts) -> f64;
    let of_both: [(_, _, Read); 8] = [
        ("global_load_requests", "Global loads", |it| it.of(GlobalLoad).requests),
        ("global_load_sectors", "Global load sectors", |it| it.of(GlobalLoad).sectors),
        ("global_store_requests", "Global stores", |it| it.of(GlobalStore).requests),
        ("global_store_sectors", "Global store sectors", |it| it.of(GlobalStore).sectors),
        ("shared_load_requests", "Shared loads", |it| it.of(SharedLoad).requests),
        ("shared_load_wavefronts", "Shared load wavefronts", |it| it.of(SharedLoad).wavefronts),
        ("shared_store_requests", "Shared stores", |it| it.of(SharedStore).requests),
        ("shared_store_wavefronts", "Shared store wavefronts", |it| it.of(SharedStore).wavefronts),
    ];
    let (total, traffic) = (&profile.total, profile.total.all_traffic());
    let of_card = [
        ("global_atomics", "Global atomics", total.of(GlobalAtomic).lanes),
        ("shared_atomics", "Shared atomics", total.of(SharedAtomic).lanes),
        ("warp_instructions", "Warp instructions", total.instructions()),
        ("l2_sectors", "Sectors between L1 and L2", traffic.l2_sectors),
        ("dram_read_bytes", "Bytes read from DRAM", traffic.dram_read_bytes),
        ("dram_write_bytes", "Bytes written to DRAM", traffic.dram_write_bytes),
    ];
    let written = |read: Read| profile.tiles.is_none().then(|| read(&profile.written).round());
    let both = of_both.map(|(name, label, read)| (name, label, written(read), read(total)));
    let all = both.into_iter().chain(of_card.map(|(name, label, value)| (name, label, None, value)));
    all.map(|(name, label, written, value)| Counter { name, label, written, optimised: value.round() }).collect()
}
