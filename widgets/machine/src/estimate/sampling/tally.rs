//! Adds the samples up, by line.

use warpbook_model::hardware::gpu::Precision;
use warpbook_model::hardware::memory::{GRANULE_BYTES, LANES, LINE_BYTES};
use warpbook_model::hardware::tensor_core::{Number, Product};

use super::plan::{Site, is_barrier};
use super::requests::Tally;
use super::run::Sample;
use super::sharing::{self, Stream};
use super::{Setting, chain, contention};
use crate::device::Touch;
use crate::estimate::compiler::{Cost, Kind};
use crate::estimate::profile::AccessKind::{self, *};
use crate::estimate::profile::{AccessProfile, Chain, Counts, LineProfile, Profile, Traffic, Unit};
use crate::ir::{MatrixOp, Op, Space};
use crate::source::Span;

/// The cycles that each wavefront after the first adds to a load's latency.
const CYCLES_OF_A_CONFLICT: f64 = 2.0;

/// `spills` is the basic block that is short of registers, and by how many.
pub fn fill(profile: &mut Profile, setting: &Setting, samples: Vec<Sample>, spills: (usize, u32)) {
    let (graph, blocks) = (&setting.plan.graph, setting.blocks as f64);
    let mut totals = site_totals(setting, &samples);
    // The block whose footprint stands for all is the first, unless that does much less than another.
    let most_lines = samples.iter().map(|sample| sample.caches.lines.len()).max().unwrap_or(0);
    let typical = samples.iter().find(|sample| 2 * sample.caches.lines.len() >= most_lines).unwrap_or(&samples[0]);
    let (streams, steps) = sharing::streams(setting, typical, &totals);
    streams.iter().for_each(|stream| share(setting, stream, &streams, &mut totals));
    overflow_locals(setting, profile.local_bytes, &mut totals);

    let mut lines = Lines { setting, lines: Vec::new() };
    let runs = |block: usize, part: usize| samples.iter().map(|it| it.weight * it.runs[block][part]).sum::<f64>();
    for (index, block) in graph.blocks.iter().enumerate() {
        let (warps, lanes) = (runs(if block.is_predicated { block.dominator } else { index }, 0), runs(index, 1));
        if warps > 0.0 {
            block.nodes.iter().for_each(|&id| lines.add_node(id, warps, lanes));
            add_cost(&mut lines.at(block.at).counts, &block.exit_cost, warps, lanes);
        }
    }
    if spills.1 > 0 {
        add_spills(lines.at(graph.blocks[spills.0].at), runs(spills.0, 0) * f64::from(spills.1));
    }
    for (index, total) in totals.iter().enumerate() {
        lines.add_site(index, total, &streams, &samples);
    }
    let waits: Vec<_> =
        setting.plan.sites.iter().zip(&totals).map(|(site, total)| wait(setting, site, total)).collect();
    let mut shares = vec![Chain::default(); graph.nodes.len()];
    samples.iter().for_each(|it| chain::follow(setting, &waits, it, it.weight / blocks, &mut shares));
    for (node, share) in graph.nodes.iter().zip(&shares).filter(|(node, _)| node.is_live) {
        if *share != Chain::default() {
            lines.at(node.at).chain.add(share, 1.0);
        }
    }
    profile.lines = lines.lines;
    profile
        .lines
        .retain(|line| line.counts.instructions() > 0.0 || !line.accesses.is_empty() || line.chain != Chain::default());
    for line in &mut profile.lines {
        // Where two paths overlap, a line can be credited with a trip that another was charged.
        let Chain { cycles, shared_trips, l1_trips, l2_trips, dram_trips, .. } = &mut line.chain;
        [cycles, shared_trips, l1_trips, l2_trips, dram_trips].into_iter().for_each(|part| *part = part.max(0.0));
        profile.total.add(&line.counts, 1.0);
        profile.chain.add(&line.chain, 1.0);
    }

    let mean = |of: fn(&Sample) -> f64| samples.iter().map(|sample| sample.weight * of(sample)).sum::<f64>() / blocks;
    profile.unevenness = samples.iter().map(|sample| sample.work / mean(|it| it.work).max(1.0)).fold(1.0, f64::max);
    profile.copy_bytes_in_flight = samples.iter().map(|sample| sample.staging.bytes).fold(0.0, f64::max);
    for stream in &streams {
        let twin = streams.iter().find(|other| other.array == stream.array && !other.is_write && stream.is_write);
        profile.footprint_bytes += (stream.distinct_bytes - twin.map_or(0.0, |it| it.distinct_bytes)).max(0.0);
    }
    profile.depends_on = deciding_buffers(setting, &totals);
    let unfinished = || samples.iter().flat_map(|sample| sample.unfinished_loops.iter().copied());
    for index in unfinished().filter(|&index| unfinished().all(|outer| graph.loops[index].parent != Some(outer))) {
        let span = setting.kernel.blame(graph.loops[index].at);
        profile.unfinished_loops.extend(Some(span).filter(|span| !profile.unfinished_loops.contains(span)));
    }
    for &index in samples.iter().flat_map(|sample| &sample.presumed_loops) {
        let span = setting.kernel.blame(graph.loops[index].at);
        profile.presumed_loops.extend(Some(span).filter(|span| !profile.presumed_loops.contains(span)));
    }
    profile.steps = steps + samples.iter().map(|sample| sample.steps).sum::<u64>();
    profile.fault = samples.into_iter().find_map(|sample| sample.fault);
}

/// Sets the traffic of the source as written, from samples of a graph that has kept every access.
pub fn fill_written(profile: &mut Profile, setting: &Setting, samples: &[Sample]) {
    for (site, total) in setting.plan.sites.iter().zip(site_totals(setting, samples)) {
        profile.written.traffic[kind(setting, site, &total) as usize].add(&total.traffic, 1.0);
    }
    profile.steps += samples.iter().map(|sample| sample.steps).sum::<u64>();
}

fn site_totals(setting: &Setting, samples: &[Sample]) -> Vec<Tally> {
    let mut totals = vec![Tally::default(); setting.plan.sites.len()];
    for sample in samples {
        for (total, tally) in totals.iter_mut().zip(&sample.tallies).filter(|pair| pair.1.first.is_some()) {
            total.traffic.add(&tally.traffic, sample.weight);
            total.missed = [0, 1].map(|level| total.missed[level] + sample.weight * tally.missed[level]);
            let (least, most) = total.first.map_or(tally.reach, |_| total.reach);
            total.reach = (least.min(tally.reach.0), most.max(tally.reach.1));
            total.first = total.first.or(tally.first);
            total.stride = if tally.stride.1 > total.stride.1 { tally.stride } else { total.stride };
        }
    }
    totals
}

/// Takes from a stream's sites the misses that other blocks spare them.
fn share(setting: &Setting, stream: &Stream, all: &[Stream], totals: &mut [Tally]) {
    let is_read_too = all.iter().any(|other| other.array == stream.array && !other.is_write);
    for &site in &stream.sites {
        let Tally { traffic, missed, .. } = &mut totals[site];
        if stream.is_write {
            traffic.dram_write_bytes *= stream.missed[1];
            if setting.plan.sites[site].touch == Touch::Write {
                let unfilled = if is_read_too { 0.0 } else { stream.unfilled * traffic.dram_write_bytes };
                traffic.dram_read_bytes = unfilled.max(traffic.dram_read_bytes * stream.missed[1]);
                traffic.scattered_dram_bytes += stream.lone * traffic.dram_read_bytes;
            }
            traffic.scattered_dram_bytes += stream.lone * traffic.dram_write_bytes;
            continue;
        }
        traffic.dram_read_bytes *= stream.missed[1];
        traffic.scattered_dram_bytes += stream.lone * traffic.dram_read_bytes;
        // A request waits for the slowest of its lines.
        let lines = (traffic.l2_requests / missed[0].max(1.0)).max(1.0);
        let any = |share: f64| if stream.is_scattered { 1.0 - libm::pow(1.0 - share, lines) } else { share };
        missed[1] *= any(stream.missed[1]);
        if matches!(setting.plan.sites[site].op, Op::Load(_)) {
            traffic.l2_sectors =
                (traffic.l2_sectors * stream.missed[0]).max(traffic.dram_read_bytes / GRANULE_BYTES as f64);
            traffic.l2_requests *= stream.missed[0];
            missed[0] = missed[1].max(missed[0] * any(stream.missed[0]));
        }
    }
}

/// Local memory stays in L1 as far as that of all the resident threads fits.
fn overflow_locals(setting: &Setting, local_bytes: u32, totals: &mut [Tally]) {
    let bytes = f64::from(local_bytes) * f64::from(setting.threads) * setting.resident as f64;
    let missed = (1.0 - setting.cache_lines[0] * LINE_BYTES as f64 / bytes.max(1.0)).max(0.0);
    for (site, total) in setting.plan.sites.iter().zip(totals) {
        if matches!(kind(setting, site, total), LocalLoad | LocalStore) {
            let traffic = &mut total.traffic;
            (traffic.l2_sectors, traffic.l2_requests) = (missed * traffic.sectors, missed * traffic.lines);
            total.missed[0] = missed * traffic.requests;
        }
    }
}

fn kind(setting: &Setting, site: &Site, total: &Tally) -> AccessKind {
    let region = total.first.and_then(|first| setting.memory.region(first.0));
    let kinds = match region.map(|region| region.extent.space) {
        Some(Space::Shared) => [SharedLoad, SharedStore, SharedAtomic],
        Some(Space::Local) => [LocalLoad, LocalStore, LocalStore],
        Some(Space::Constant) => [ConstantLoad; 3],
        _ => [GlobalLoad, GlobalStore, GlobalAtomic],
    };
    kinds[site.touch as usize]
}

/// The mean wait for a site's answer.
fn wait(setting: &Setting, site: &Site, total: &Tally) -> Chain {
    let requests = total.traffic.requests.max(f64::MIN_POSITIVE);
    let [past_l1, past_l2] = total.missed.map(|missed| missed / requests);
    let cycles = CYCLES_OF_A_CONFLICT * (total.traffic.wavefronts / requests - 1.0).max(0.0);
    match kind(setting, site, total) {
        SharedLoad | SharedStore | SharedAtomic => Chain { cycles, shared_trips: 1.0, ..Chain::default() },
        ConstantLoad if setting.plan.graph[site.node].cost.instructions() == 0.0 => Chain::default(),
        _ => Chain {
            cycles,
            l1_trips: 1.0 - past_l1,
            l2_trips: past_l1 - past_l2,
            dram_trips: past_l2,
            ..Chain::default()
        },
    }
}

/// The names of the buffers from which the sample had to load.
fn deciding_buffers(setting: &Setting, totals: &[Tally]) -> Vec<String> {
    let (plan, mut names) = (&setting.plan, Vec::new());
    for id in plan.graph.ids().filter(|&id| plan.is_needed[id as usize]) {
        let Some(access) = plan.graph.access(id).filter(|access| access.touch != Touch::Write) else { continue };
        let first = plan.sites_of[access.leader as usize].clone().find_map(|site| totals[site].first);
        let region = first.and_then(|first| setting.memory.region(first.0));
        let is_given = |space| matches!(space, Space::Global | Space::Constant);
        if let Some(region) =
            region.filter(|it| is_given(it.extent.space) && !it.declared.is_some_and(|it| it.is_read_only))
            && !names.iter().any(|name| name == region.name)
        {
            names.push(region.name.to_owned());
        }
    }
    names
}

fn add_cost(counts: &mut Counts, cost: &Cost, warps: f64, lanes: f64) {
    counts.units.iter_mut().zip(cost.units).for_each(|(sum, count)| *sum += warps * f64::from(count));
    counts.full_instructions += f64::from(cost.instructions()) * lanes / LANES as f64;
    counts.flops += f64::from(cost.flops) * lanes;
}

fn add_product(counts: &mut Counts, product: &Product, warps: f64) {
    let count = warps * LANES as f64 / f64::from(product.threads());
    let flops = count * product.flops() as f64;
    let precision = match product.a {
        // These run at twice the rate of the ordinary unit for doubles.
        Number::F64 => {
            counts.units[Unit::Fp64 as usize] += flops / (4 * LANES) as f64;
            return counts.flops += flops;
        }
        Number::TF32 => Precision::Tf32,
        Number::BF16 => Precision::Bf16,
        Number::F16 => Precision::Fp16,
        _ => Precision::Fp8,
    };
    counts.tensor_flops[precision as usize] += flops;
    if product.is_warpgroup() {
        let bytes = product.shared_bytes() as f64;
        let wavefronts = bytes / LINE_BYTES as f64;
        let operands = Traffic { bytes, wavefronts, ideal_wavefronts: wavefronts, ..Traffic::default() };
        counts.traffic[SharedLoad as usize].add(&operands, count);
        counts.warpgroup_flops += flops;
    }
}

/// Each spilled word is stored and loaded again.
fn add_spills(line: &mut LineProfile, words: f64) {
    add_cost(&mut line.counts, &Cost::of(&[(Unit::LoadStore, 2.0)]), words, words * LANES as f64);
    let whole_line = Traffic {
        requests: 1.0,
        lanes: LANES as f64,
        bytes: LINE_BYTES as f64,
        sectors: 4.0,
        lines: 1.0,
        wavefronts: 1.0,
        ideal_wavefronts: 1.0,
        ..Traffic::default()
    };
    [LocalLoad, LocalStore].into_iter().for_each(|kind| line.counts.traffic[kind as usize].add(&whole_line, words));
}

struct Lines<'a> {
    setting: &'a Setting<'a>,
    lines: Vec<LineProfile>,
}

impl Lines<'_> {
    /// The line of an instruction.
    fn at(&mut self, at: usize) -> &mut LineProfile {
        let kernel = self.setting.kernel;
        self.of(Some(kernel.blame(at)).filter(|span| span.is_readers()).unwrap_or(kernel.span))
    }

    fn of(&mut self, span: Span) -> &mut LineProfile {
        let place = self.lines.partition_point(|line| (line.span.file, line.span.line) < (span.file, span.line));
        if self.lines.get(place).is_none_or(|line| (line.span.file, line.span.line) != (span.file, span.line)) {
            self.lines.insert(place, LineProfile { span, ..LineProfile::default() });
        }
        &mut self.lines[place]
    }

    fn add_node(&mut self, id: u32, warps: f64, lanes: f64) {
        let (node, products) = (&self.setting.plan.graph[id], &self.setting.program.products);
        let is_given = matches!(node.kind, Kind::Constant(_) | Kind::Parameter(_) | Kind::Special(_));
        let counts = &mut if is_given { self.of(self.setting.kernel.span) } else { self.at(node.at) }.counts;
        add_cost(counts, &node.cost, warps, lanes);
        match node.kind {
            Kind::Effect(Op::Matrix(MatrixOp::Multiply(product) | MatrixOp::GroupMultiply(product))) => {
                add_product(counts, &products[product as usize], warps);
            }
            Kind::Effect(op) if is_barrier(op) => counts.barriers += warps,
            Kind::Effect(Op::Collective(_)) => {
                counts.shuffles += warps * f64::from(node.cost.units[Unit::LoadStore as usize])
            }
            _ => {}
        }
    }

    fn add_site(&mut self, index: usize, total: &Tally, streams: &[Stream], samples: &[Sample]) {
        let (setting, site) = (self.setting, &self.setting.plan.sites[index]);
        let Some(region) = total.first.map(|first| setting.memory.region(first.0)) else { return };
        let (node, kind, array) =
            (&setting.plan.graph[site.node], kind(setting, site, total), region.map_or("", |it| it.name));
        let line = self.at(node.at);
        line.counts.traffic[kind as usize].add(&total.traffic, 1.0);
        if kind == GlobalLoad && matches!(site.op, Op::AsyncCopy(_) | Op::BulkCopy(_)) {
            line.counts.copied_bytes += total.traffic.bytes;
        }
        let declared = region.and_then(|region| region.declared);
        let stream = streams.iter().find(|stream| kind == GlobalAtomic && stream.sites.contains(&index));
        let place = line.accesses.iter().position(|it| it.kind == kind && it.array == array).unwrap_or_else(|| {
            line.accesses.push(AccessProfile {
                array: array.into(),
                kind,
                width: site.width,
                element_bytes: declared.map_or(node.ty.size(), |array| array.element.size),
                is_float: node.ty.is_float() || matches!(site.op, Op::PairedAtomic(..)),
                stride: total.stride.0,
                traffic: Traffic::default(),
                spread: stream.map(|stream| contention::spread(setting, samples, stream, site.width.into())),
            });
            line.accesses.len() - 1
        });
        let access = &mut line.accesses[place];
        // The stride is that of the site which costs more than those before it together.
        if total.traffic.wavefronts + total.traffic.sectors > access.traffic.wavefronts + access.traffic.sectors {
            (access.stride, access.width) = (total.stride.0, site.width);
        }
        access.traffic.add(&total.traffic, 1.0);
    }
}
