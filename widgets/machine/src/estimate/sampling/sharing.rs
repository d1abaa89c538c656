//! Reuse among blocks: the share of what one block misses that another has already brought in.
//!
//! A probe finds where an array's busiest access starts in the blocks around one that was sampled. Each of those is taken
//! to touch what the sampled one does, moved by that much. A piece that `n` blocks touch while it stays in L2 is then
//! fetched once, so each pays `1 / n` of it. Beyond that, an array that is fetched more than once over must be reused,
//! and stays in a cache if it fits.

use warpbook_model::hardware::memory::{GRANULE_BYTES, LANES, LINE_BYTES};

use super::Setting;
use super::caches::{Caches, sectors_of, survival, unfilled_sectors};
use super::requests::Tally;
use super::run::{Effort, Run, Sample};
use crate::device::Touch;
use crate::estimate::compiler::Extent;
use crate::ir::{Space, array_of};

/// The least number of consecutive blocks that are probed, and the rows and planes of the grid to either side.
const PROBED_BLOCKS: u64 = 2048;
const PROBED_ROWS: i64 = 8;
/// The steps after which no more blocks are probed for an array, and for any.
const PROBE_STEPS: [u64; 2] = [100_000, 400_000];
/// The lines of a block whose sharers are counted.
const COUNTED_LINES: usize = 32;

/// The reads of one array, or its writes.
pub struct Stream {
    pub array: Extent,
    pub is_write: bool,
    /// Its sites, with the busiest first.
    pub sites: Vec<usize>,
    /// The bytes from the first that it touches to the last.
    pub reach: f64,
    /// The bytes that the blocks would move to or from DRAM if none shared them.
    unshared: f64,
    pub is_scattered: bool,
    /// The probed blocks: how far each is from the sampled one, and how far its accesses are.
    shifts: Vec<(i64, i64)>,
    /// The shares of the blocks' misses in L1 and L2 that remain.
    pub missed: [f64; 2],
    /// The share of its DRAM traffic that is alone in its line.
    pub lone: f64,
    /// The share of the sectors that it writes which are never filled.
    pub unfilled: f64,
    pub distinct_bytes: f64,
}

/// The streams of a launch, and the steps that it took to study them. `totals` are for each site in the whole launch.
pub fn streams(setting: &Setting, sample: &Sample, totals: &[Tally]) -> (Vec<Stream>, u64) {
    let mut streams = gather(setting, totals);
    let effort = Effort { window: 1, most_steps: 2 * PROBE_STEPS[1], may_give_up: false, models_caches: false };
    let mut run = Run::new(setting, effort);
    let (wave, l2_bytes) = (setting.wave() as i64, setting.cache_lines[1] * LINE_BYTES as f64);
    let start = (sample.number as i64 - wave / 2).clamp(0, setting.blocks as i64 - wave) - sample.number as i64;
    let mut fresh_bytes = 0.0;
    for stream in &mut streams {
        stream.shifts = probe(&mut run, sample, stream);
        let share = stream.count_sharers(&sample.caches, start..start + wave);
        // A block shares its L1 with a few others of its wave, which are as good as drawn by lot.
        let chance = (1.0 / share - 1.0) / (wave as f64 - 1.0).max(1.0);
        stream.missed = [1.0 / (1.0 + chance * (setting.resident - 1) as f64), share];
        fresh_bytes += stream.unshared * share / setting.blocks as f64;
    }
    // The consecutive blocks whose data L2 can hold.
    let held = (l2_bytes / fresh_bytes.max(1.0)) as i64;
    for stream in streams.iter_mut().filter(|_| held > wave / 2) {
        stream.missed[1] = stream.missed[1].min(stream.count_sharers(&sample.caches, -held..held + 1));
    }
    let is_reused = |stream: &&Stream| stream.unshared * stream.missed[1] > 1.5 * stream.reach;
    let reused_bytes: f64 = streams.iter().filter(is_reused).map(|stream| stream.reach).sum();
    for stream in &mut streams {
        stream.keep_what_fits(setting, totals, reused_bytes / l2_bytes);
    }
    (streams, run.sample.steps)
}

fn gather(setting: &Setting, totals: &[Tally]) -> Vec<Stream> {
    let mut streams: Vec<Stream> = Vec::new();
    for (index, total) in totals.iter().enumerate() {
        let array = total.first.and_then(|first| setting.memory.region(first.0)).map(|region| region.extent);
        let Some(array) = array.filter(|array| array.space == Space::Global) else { continue };
        let touch = setting.plan.sites[index].touch;
        for is_write in [false, true].into_iter().filter(|&is| touch != if is { Touch::Read } else { Touch::Write }) {
            let place =
                streams.iter().position(|it| (it.array, it.is_write) == (array, is_write)).unwrap_or_else(|| {
                    streams.push(Stream {
                        array,
                        is_write,
                        sites: Vec::new(),
                        reach: 0.0,
                        unshared: 0.0,
                        is_scattered: false,
                        shifts: Vec::new(),
                        missed: [1.0; 2],
                        lone: 0.0,
                        unfilled: 0.0,
                        distinct_bytes: 0.0,
                    });
                    streams.len() - 1
                });
            let stream = &mut streams[place];
            stream.unshared += if is_write { total.traffic.dram_write_bytes } else { total.traffic.dram_read_bytes };
            let is_busiest = stream.sites.first().is_none_or(|&it| total.traffic.sectors > totals[it].traffic.sectors);
            stream.sites.insert(if is_busiest { 0 } else { stream.sites.len() }, index);
        }
    }
    for stream in &mut streams {
        let reaches = || stream.sites.iter().map(|&site| totals[site].reach);
        let (least, most) = (reaches().map(|it| it.0).min().unwrap_or(0), reaches().map(|it| it.1).max().unwrap_or(0));
        stream.is_scattered = totals[stream.sites[0]].stride.0.is_none();
        // A sample sees only part of an array, so one that it sees much of is taken to be used whole.
        let seen = most.saturating_sub(least);
        stream.reach = if seen > stream.array.length / 4 { stream.array.length } else { seen + 1 }
            .next_multiple_of(GRANULE_BYTES) as f64;
    }
    streams
}

fn probe(run: &mut Run, sample: &Sample, stream: &Stream) -> Vec<(i64, i64)> {
    let (setting, own) = (run.setting, sample.number);
    let is_known = |&site: &usize| !setting.plan.is_from_others[setting.plan.sites[site].pointer as usize];
    let ran = |site: usize| Some((site, sample.tallies[site].first?.1));
    let Some((site, thread)) = stream.sites.iter().copied().filter(is_known).find_map(ran) else { return Vec::new() };
    let count = setting.wave().max(PROBED_BLOCKS).min(setting.blocks);
    let first = own.saturating_sub(count / 2).min(setting.blocks - count);
    let [row, rows, _] = setting.job.grid.map(i64::from);
    let far = [row, row * rows].into_iter().flat_map(|gap| (-PROBED_ROWS..=PROBED_ROWS).map(move |times| gap * times));
    let is_new = |block: &u64| *block < setting.blocks && !(first..first + count).contains(block);
    let mut blocks = vec![own];
    blocks.extend(far.filter_map(|gap| own.checked_add_signed(gap)).filter(is_new));
    // The nearest come first, in case the steps run out.
    let near = (1..count).flat_map(|gap| [own.wrapping_sub(gap), own + gap]);
    blocks.extend(near.filter(|block| (first..first + count).contains(block)));
    let (most_steps, mut pointers) = ((run.sample.steps + PROBE_STEPS[0]).min(PROBE_STEPS[1]), Vec::new());
    for blocks in blocks.chunks(LANES) {
        if run.sample.steps < most_steps {
            pointers.extend(run.probe(site, thread, blocks));
        }
    }
    let Some(&Some(origin)) = pointers.first() else { return Vec::new() };
    let shift = |(&block, pointer): (&u64, Option<u64>)| {
        let pointer = pointer.filter(|&pointer| array_of(pointer) == array_of(origin))?;
        Some((block.wrapping_sub(own) as i64, pointer.wrapping_sub(origin) as i64))
    };
    blocks.iter().zip(pointers).filter_map(shift).collect()
}

impl Stream {
    /// The mean of `1 / n` over the pieces that the sampled block touches, where `n` is the blocks at some distances
    /// that touch the piece. It also learns how full the lines are.
    fn count_sharers(&mut self, caches: &Caches, distances: std::ops::Range<i64>) -> f64 {
        let side = usize::from(self.is_write);
        let is_own = |number: u64| array_of(number * LINE_BYTES) == array_of(self.array.origin);
        let mut lines: Vec<_> =
            caches.lines.iter().filter(|line| line.touched[side] != 0 && is_own(line.number)).collect();
        let numbers = || lines.iter().map(|line| line.number);
        let touched = numbers().min().unwrap_or(0)..=numbers().max().unwrap_or(0);
        // Where turns were skipped, the lines of the measured ones stand for nearly all.
        let heaviest = lines.iter().map(|line| line.weight).fold(0.0, f64::max);
        lines.retain(|line| 2.0 * line.weight > heaviest);
        let bytes_of = |number: u64| match touched.contains(&number) {
            true => caches.line(number).map_or(0, |line| line.touched[side]),
            false => 0,
        };
        let mut shifts: Vec<_> =
            self.shifts.iter().filter(|it| distances.contains(&it.0)).map(|it| it.1 as u64).collect();
        shifts.extend(shifts.is_empty().then_some(0));
        shifts.sort_unstable();
        let (mut pieces, mut paid, mut lone, mut unfilled) = (0.0, 0.0, 0.0, 0.0);
        // DRAM is read in halves of a line, and written in sectors.
        let pieces_of = |bytes: u128| {
            let sectors = sectors_of(bytes);
            if self.is_write { sectors } else { (sectors | sectors >> 1) & 0b0101 }
        };
        let count = lines.len().min(COUNTED_LINES);
        for line in (0..count).map(|rank| lines[(2 * rank + 1) * lines.len() / (2 * count)]) {
            let (mut sharers, mut all) = ([0.0_f64; 4], 0);
            for alike in shifts.chunk_by(|a, b| a == b) {
                let start = (line.number * LINE_BYTES).wrapping_sub(alike[0]);
                let (number, skipped) = (start / LINE_BYTES, (start % LINE_BYTES) as u32);
                let rest = if skipped == 0 { 0 } else { bytes_of(number + 1) << (128 - skipped) };
                let bytes = bytes_of(number) >> skipped | rest;
                if bytes != 0 {
                    all |= bytes;
                    let touching = (0..4).filter(|piece| pieces_of(bytes) >> piece & 1 == 1);
                    touching.for_each(|piece| sharers[piece] += alike.len() as f64);
                }
            }
            // A sweep that has filled one half would have gone on to the other in a turn that was skipped.
            let halves = [all as u64, (all >> 64) as u64];
            let is_lone = halves.contains(&0) && !(heaviest > 1.0 && halves.contains(&u64::MAX));
            for piece in (0..4).filter(|piece| pieces_of(line.touched[side]) >> piece & 1 == 1) {
                pieces += 1.0;
                paid += 1.0 / sharers[piece].max(1.0);
                lone += f64::from(u8::from(is_lone));
                unfilled += f64::from(unfilled_sectors(all) >> piece & 1);
            }
        }
        if pieces == 0.0 {
            return 1.0;
        }
        (self.lone, self.unfilled) = (lone / pieces, unfilled / pieces);
        paid / pieces
    }

    /// Takes off the fetches beyond the first of each byte that a cache would spare. `pressure` is the size of all
    /// that is reused, over that of L2.
    fn keep_what_fits(&mut self, setting: &Setting, totals: &[Tally], pressure: f64) {
        // A scattered access finds its data in proportion to what fits. A sweep over too much finds none.
        let hits = |pressure: f64| if self.is_scattered { 1.0 / pressure.max(1.0) } else { survival(pressure) };
        let remaining = |bytes: f64, least: f64, hits: f64| 1.0 - hits * (1.0 - least / bytes.max(1.0)).max(0.0);
        let from_l2 =
            self.sites.iter().map(|&site| 32.0 * totals[site].traffic.l2_sectors).sum::<f64>() * self.missed[0];
        let l1_hits = hits(self.reach / (setting.cache_lines[0] * LINE_BYTES as f64));
        let sms = setting.blocks.min(setting.gpu.sms.into()) as f64;
        let from_dram = self.unshared * self.missed[1];
        self.distinct_bytes = from_dram.min(self.reach);
        let remaining =
            [remaining(from_l2, sms * self.reach, l1_hits), remaining(from_dram, self.reach, hits(pressure))];
        self.missed = [self.missed[0] * remaining[0], self.missed[1] * remaining[1]];
    }
}
