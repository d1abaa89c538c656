//! A profile in the terms of the model of time.

use warpbook_model::hardware::gpu::Precision;
use warpbook_model::hardware::memory::LANES;
use warpbook_model::hardware::occupancy::Block;
use warpbook_model::hardware::timing::{Count, Counts, Work};

use crate::estimate::profile::AccessKind::*;
use crate::estimate::profile::{LineProfile, Profile, Unit};

pub fn block_warps(profile: &Profile) -> f64 {
    profile.threads.div_ceil(LANES as u32).into()
}

/// The format in which the tensor cores do most of their work, if they do any.
pub fn tensor_precision(profile: &Profile) -> Option<Precision> {
    let flops = |precision: &Precision| profile.total.tensor_flops[*precision as usize];
    Precision::ALL.into_iter().filter(|it| flops(it) > 0.0).max_by(|a, b| flops(a).total_cmp(&flops(b)))
}

/// The launch, if it had these lines. Advice gives it others than the profile's own.
pub fn of(profile: &Profile, lines: &[LineProfile]) -> Work {
    let block = Block { threads: profile.threads, registers: profile.registers, shared_bytes: profile.shared_bytes };
    let mut work = Work::new(profile.blocks as f64, block);
    let warps = work.blocks * block_warps(profile);
    lines.iter().for_each(|line| work.counts += &counts(line, warps));
    if profile.copy_bytes_in_flight > 0.0 {
        work.counts[Count::PrefetchedWaits] =
            profile.total.copied_bytes / profile.copy_bytes_in_flight * block_warps(profile);
    }
    work.tensor_precision = tensor_precision(profile).unwrap_or(Precision::Fp16);
    (work.footprint_bytes, work.imbalance) = (profile.footprint_bytes, profile.unevenness);

    let accesses = || lines.iter().flat_map(|line| &line.accesses);
    for access in accesses() {
        let Some(spread) = access.spread else { continue };
        // Lines that update one array are taken to meet in it.
        let same_array = accesses().filter(|other| other.spread.is_some() && other.array == access.array);
        let passes: f64 = same_array.map(|other| other.traffic.l2_sectors).sum();
        let share = passes / work.counts[Count::AtomicPasses].max(1.0);
        work.hottest_line_share = work.hottest_line_share.max(share / spread.lines.max(1.0));
        if access.is_float {
            work.hottest_float_share = work.hottest_float_share.max(share / spread.sectors.max(1.0));
        }
    }
    work
}

fn counts(LineProfile { counts: line, chain, accesses, .. }: &LineProfile, warps: f64) -> Counts {
    let mut counts = Counts::default();
    let is_swapped = accesses.iter().any(|access| access.kind == SharedAtomic && access.is_float);
    for (count, value) in [
        (Count::Instructions, line.instructions()),
        (Count::Fp32, line.unit(Unit::Fp32)),
        (Count::Integer, line.unit(Unit::Integer)),
        (Count::Fp64, line.unit(Unit::Fp64)),
        (Count::Special, line.unit(Unit::Special) + line.unit(Unit::Conversion)),
        (Count::Shuffles, line.shuffles),
        (Count::Barriers, chain.barriers * warps),
        (Count::MmaFlops, line.tensor_flops.iter().sum::<f64>() - line.warpgroup_flops),
        (Count::WgmmaFlops, line.warpgroup_flops),
        (Count::SharedWavefronts, line.of(SharedLoad).wavefronts + line.of(SharedStore).wavefronts),
        (
            if is_swapped { Count::SharedSwapPasses } else { Count::SharedAtomicPasses },
            line.of(SharedAtomic).wavefronts,
        ),
        (Count::AtomicPasses, line.of(GlobalAtomic).l2_sectors),
        (Count::L1Waits, chain.l1_trips * warps),
        (Count::L2Waits, chain.l2_trips * warps),
        (Count::DramWaits, chain.dram_trips * warps),
        (Count::SharedWaits, chain.shared_trips * warps),
        (Count::ChainCycles, chain.cycles * warps),
    ] {
        counts[count] = value;
    }
    // Constant memory serves one address at a time, so each after the first is the instruction issued again.
    counts[Count::Instructions] += (line.of(ConstantLoad).wavefronts - line.of(ConstantLoad).requests).max(0.0);
    for kind in [GlobalLoad, LocalLoad, GlobalStore, LocalStore, GlobalAtomic] {
        let traffic = line.of(kind);
        counts[Count::L1Wavefronts] += traffic.wavefronts;
        if matches!(kind, GlobalLoad | LocalLoad) {
            counts[Count::L2ReadSectors] += traffic.l2_sectors;
            counts[Count::L2ReadRequests] += traffic.l2_requests;
        } else if kind != GlobalAtomic {
            counts[Count::L2WriteSectors] += traffic.l2_sectors;
            counts[Count::L2WriteRequests] += traffic.l2_requests;
            counts[Count::L2PartialSectors] += traffic.partial_sectors;
        }
        // Lanes that go line by line still find DRAM's rows open.
        let mut strides = accesses.iter().filter(|access| access.kind == kind).map(|access| access.stride);
        let is_in_order = strides.all(|stride| stride.is_some_and(|bytes| (1..=128).contains(&bytes.unsigned_abs())));
        let all_bytes = (traffic.dram_read_bytes + traffic.dram_write_bytes).max(1.0);
        let scattered = if is_in_order { 0.0 } else { traffic.scattered_dram_bytes / all_bytes };
        // What is written is counted in sectors, but a lone one takes DRAM as long as a whole piece of two.
        let read_size = if matches!(kind, GlobalStore | LocalStore) { 2.0 } else { 1.0 };
        for (all, lone, bytes, size) in [
            (Count::DramReadBytes, Count::DramScatteredReadBytes, traffic.dram_read_bytes, read_size),
            (Count::DramWriteBytes, Count::DramScatteredWriteBytes, traffic.dram_write_bytes, 2.0),
        ] {
            counts[all] += (1.0 - scattered + scattered * size) * bytes;
            counts[lone] += scattered * size * bytes;
        }
    }
    counts
}
