//! Causes of lost time that lie in the code, and what the counts would be without each.

use warpbook_model::hardware::gpu::{MAX_REGISTERS_PER_THREAD, Precision};
use warpbook_model::hardware::timing::{Count, two_digits};
use warpbook_model::notation::text::{count, number, percent};

use super::Topic;
use super::advice::{Adviser, Cause};
use crate::estimate::profile::AccessKind::{self, *};
use crate::estimate::profile::{AccessProfile, LineProfile, Traffic, Unit};

/// An access is wasteful when it costs this many times the least that it could.
const WASTEFUL: f64 = 1.3;
/// Advice to reuse data, or to load more at once, is weighed as doing so this many times over.
pub const FOLD: f64 = 4.0;

pub fn weigh(adviser: &mut Adviser) {
    for line in &adviser.profile.lines {
        // Accesses of one kind on one line are mended together, and the costliest speaks for them.
        for kind in [SharedLoad, SharedStore, SharedAtomic, GlobalLoad, GlobalStore, GlobalAtomic] {
            let excess = |it: &&AccessProfile| {
                it.traffic.wavefronts - it.traffic.ideal_wavefronts + it.traffic.sectors - it.traffic.bytes / 32.0
            };
            let accesses = line.accesses.iter().filter(|it| it.kind == kind && it.traffic.requests > 0.0);
            let Some(access) = accesses.max_by(|a, b| excess(a).total_cmp(&excess(b))) else { continue };
            match kind {
                GlobalLoad | GlobalStore => uncoalesced(adviser, line, access),
                GlobalAtomic => contended(adviser, line, access),
                _ => conflicts(adviser, line, access),
            }
        }
    }
    divergence(adviser);
    repeated_loads(adviser);
    local_memory(adviser);
    slow_arithmetic(adviser);
    plain_dot(adviser);
    transposing_dot(adviser);
}

/// Keeps a share of a line's accesses of one kind, with the instructions that make them and the waits for them.
fn thin(line: &mut LineProfile, kind: AccessKind, share: f64) {
    let traffic = &mut line.counts.traffic[kind as usize];
    let before = std::mem::take(traffic);
    traffic.add(&before, share);
    let issued = &mut line.counts.units[Unit::LoadStore as usize];
    *issued = (*issued - (1.0 - share) * before.requests).max(0.0);
    for access in line.accesses.iter_mut().filter(|access| access.kind == kind) {
        access.traffic.l2_sectors *= share;
    }
    let chain = &mut line.chain;
    match kind {
        SharedLoad => chain.shared_trips *= share,
        GlobalLoad => (chain.l1_trips, chain.l2_trips) = (chain.l1_trips * share, chain.l2_trips * share),
        _ => {}
    }
}

/// Such as "Lanes are 32 elements apart in `tile`".
fn spacing(access: &AccessProfile) -> String {
    let (array, element) = (&access.array, u64::from(access.element_bytes.max(1)));
    match access.stride.map(i64::unsigned_abs) {
        None => format!("Lanes are scattered over `{array}`"),
        Some(bytes) if bytes <= access.width.into() => format!("A warp touches `{array}` in several short runs"),
        Some(bytes) if bytes % element != 0 || element > access.width.into() => {
            format!("Lanes are {} apart in `{array}`", count(bytes as f64, "byte"))
        }
        Some(bytes) => {
            let noun = if access.is_float && element == 4 { "float" } else { "element" };
            format!("Lanes are {} apart in `{array}`", count((bytes / element) as f64, noun))
        }
    }
}

/// Such as "32 sectors where 4 would do", for one request.
fn against_ideal(traffic: &Traffic, cost: f64, ideal: f64, unit: &str) -> String {
    let [cost, ideal] = [cost, ideal].map(|total| (10.0 * total / traffic.requests).round() / 10.0);
    format!("{} where {} would do", count(cost, unit), number(ideal))
}

fn conflicts(adviser: &mut Adviser, line: &LineProfile, access: &AccessProfile) {
    let (traffic, kind, span) = (&access.traffic, access.kind, line.span);
    if traffic.wavefronts < WASTEFUL * traffic.ideal_wavefronts {
        return;
    }
    let cost = against_ideal(traffic, traffic.wavefronts, traffic.ideal_wavefronts, "wavefront");
    let cause = if kind == SharedAtomic {
        Cause {
            topic: Topic::Reduction,
            span: Some(span),
            name: "colliding atomics",
            finding: format!("Lanes update the same words or banks of `{}`, so they take turns: {cost}.", access.array),
            remedy: "Combine a warp's values with shuffles first, or give lanes copies of their own.",
        }
    } else {
        let is_one_bank = access.stride.is_some_and(|stride| stride != 0 && stride % 128 == 0);
        let banks = if is_one_bank { "all hit one bank" } else { "several hit each bank" };
        Cause {
            topic: Topic::Banks,
            span: Some(span),
            name: "bank conflicts",
            finding: format!("{}, so {banks}: {cost}.", spacing(access)),
            remedy: "Pad each row of the array, swizzle its columns, or let neighbouring lanes take neighbouring words.",
        }
    };
    let change = |line: &mut LineProfile| {
        let traffic = &mut line.counts.traffic[kind as usize];
        traffic.wavefronts = if line.span == span { traffic.ideal_wavefronts } else { traffic.wavefronts };
    };
    adviser.weigh_lines(&change, cause);
}

fn uncoalesced(adviser: &mut Adviser, line: &LineProfile, access: &AccessProfile) {
    let fewest = |traffic: &Traffic, bytes: f64| (traffic.bytes / bytes).max(traffic.requests);
    let (traffic, kind, span) = (&access.traffic, access.kind, line.span);
    // A warp that spans two rows reads one element from each. That is a broadcast, and swapping the indices is worse.
    if access.stride == Some(0) && traffic.sectors <= 2.0 * traffic.requests {
        return;
    }
    let cost = if traffic.sectors >= WASTEFUL * fewest(traffic, 32.0) {
        against_ideal(traffic, traffic.sectors, fewest(traffic, 32.0), "sector")
    } else if traffic.lines > 2.0 * fewest(traffic, 128.0) {
        against_ideal(traffic, traffic.lines, fewest(traffic, 128.0), "cache line")
    } else {
        return;
    };
    let (name, verb) = if kind == GlobalLoad { ("uncoalesced loads", "load") } else { ("uncoalesced stores", "store") };
    let cause = Cause {
        topic: Topic::Coalescing,
        span: Some(span),
        name,
        finding: format!("{}, so each {verb} touches {cost}.", spacing(access)),
        remedy: match access.stride {
            _ if adviser.profile.tiles.is_some() => {
                "Make the tile longer along the axis that is contiguous in memory, or change the tensor's layout."
            }
            Some(_) => {
                "Let neighbouring lanes touch neighbouring elements: swap the indices, change the layout, or pass the \
                 data through shared memory."
            }
            None => "Sort or group the indices, so that a warp's lanes fall close together.",
        },
    };
    let change = |line: &mut LineProfile| {
        if line.span != span {
            return;
        }
        let it = &mut line.counts.traffic[kind as usize];
        it.wavefronts = it.wavefronts.min(fewest(it, 128.0));
        it.l2_sectors = it.l2_sectors.min(fewest(it, 32.0));
        it.l2_requests = it.l2_requests.min(it.l2_sectors / 4.0);
        it.dram_read_bytes = if kind == GlobalLoad { it.dram_read_bytes.min(it.bytes) } else { 0.0 };
        it.dram_write_bytes = it.dram_write_bytes.min(it.bytes);
        (it.partial_sectors, it.scattered_dram_bytes) = (0.0, 0.0);
    };
    adviser.weigh_lines(&change, cause);
}

fn contended(adviser: &mut Adviser, line: &LineProfile, access: &AccessProfile) {
    let Some(spread) = access.spread else { return };
    let (span, addresses) = (line.span, spread.addresses.round().max(1.0));
    let places =
        if addresses == 1.0 { "one address".into() } else { format!("{} addresses", number(two_digits(addresses))) };
    let atomics = count(two_digits(access.traffic.lanes), "atomic");
    let cause = Cause {
        topic: Topic::Reduction,
        span: Some(span),
        name: "contended atomics",
        finding: format!("About {atomics} land on {places} of `{}`, and L2 applies them in turn.", access.array),
        remedy: adviser.words(
            "Combine the values in each block first, with shuffles or in shared memory, and let each block do one \
             atomic for each address.",
            "Combine more values in each program first, with `tl.sum` or `tl.histogram`, and then do one atomic for \
             each address.",
        ),
    };
    let share = (adviser.work.blocks * spread.sectors / access.traffic.l2_sectors).min(1.0);
    // A program that makes one atomic for each address can still be given more values to combine.
    let can_grow = adviser.profile.tiles.is_some() && access.traffic.lanes >= 4.0 * FOLD * addresses;
    let share = if can_grow { share.min(1.0 / FOLD) } else { share };
    adviser.weigh_lines(&|line| thin(line, GlobalAtomic, if line.span == span { share } else { 1.0 }), cause);
}

fn divergence(adviser: &mut Adviser) {
    let total = &adviser.profile.total;
    let idle = |line: &LineProfile| line.counts.instructions() - line.counts.full_instructions;
    // A block of less than a warp is the launch's fault, and not the code's.
    if total.instructions() < WASTEFUL * total.full_instructions || adviser.profile.threads < 32 {
        return;
    }
    let active = percent((100.0 * total.full_instructions / total.instructions()).round() / 100.0);
    let cause = Cause {
        topic: Topic::Divergence,
        span: adviser.line_with_most(&idle),
        name: "idle lanes",
        finding: format!("Lanes of a warp take different paths, so on average only {active} of them are at work."),
        remedy: "Arrange the work so that the lanes of a warp take the same path.",
    };
    let change = |line: &mut LineProfile| {
        let active = line.counts.full_instructions / line.counts.instructions().max(1.0);
        line.counts.units.iter_mut().for_each(|unit| *unit *= active);
        line.chain.cycles *= active;
    };
    adviser.weigh_lines(&change, cause);
}

fn repeated_loads(adviser: &mut Adviser) {
    let total = &adviser.profile.total;
    let is_tiled = adviser.profile.tiles.is_some() || total.of(SharedLoad).wavefronts > 0.0;
    let times =
        4.0 * total.of(GlobalLoad).lanes.max(total.of(GlobalLoad).bytes / 4.0) / adviser.profile.footprint_bytes;
    // Sums that take over half of a thread's registers cannot be doubled.
    let has_room = adviser.profile.tiles.is_none() || adviser.profile.registers <= MAX_REGISTERS_PER_THREAD / 2;
    if has_room && times >= 2.0 && total.of(GlobalLoad).bytes >= 1.5 * adviser.profile.footprint_bytes {
        let cause = Cause {
            topic: Topic::Tiling,
            span: adviser.line_with_most(&|line| line.counts.of(GlobalLoad).bytes),
            name: "repeated loads",
            finding: format!(
                "{} load about {} times as many bytes as the kernel has data.",
                adviser.words("Threads", "Programs"),
                number(times.round())
            ),
            remedy: match is_tiled {
                true => "Use larger tiles, so that each value loaded serves more results.",
                false => "Load each value once, into shared memory or registers, and reuse it from there.",
            },
        };
        let share = 1.0 / times.min(FOLD);
        let change = |line: &mut LineProfile| {
            let before = *line.counts.of(GlobalLoad);
            thin(line, GlobalLoad, share);
            // What DRAM gives once, it must still give.
            let once = before.dram_read_bytes.min(before.bytes / times);
            let after = &mut line.counts.traffic[GlobalLoad as usize];
            after.dram_read_bytes = after.dram_read_bytes.max(once);
        };
        adviser.weigh_lines(&change, cause);
    }
    let (loads, stores) = (total.of(SharedLoad), total.of(SharedStore));
    if loads.requests >= FOLD * stores.requests.max(1.0) && total.flops > 0.0 {
        let each = number((10.0 * total.flops / loads.lanes).round() / 10.0);
        let cause = Cause {
            topic: Topic::Tiling,
            span: adviser.line_with_most(&|line| line.counts.of(SharedLoad).wavefronts),
            name: "shared loads",
            finding: format!("A thread does only {each} FLOPs for each load from shared memory."),
            remedy: "Let each thread make more results, so that a value in a register is used several times.",
        };
        adviser.weigh_lines(&|line| thin(line, SharedLoad, 1.0 / FOLD), cause);
    }
}

fn local_memory(adviser: &mut Adviser) {
    let span = adviser.line_with_most(&|line| line.counts.of(LocalLoad).sectors + line.counts.of(LocalStore).sectors);
    if span.is_none() {
        return;
    }
    let bytes = count(adviser.profile.local_bytes.into(), "byte");
    let cause = Cause {
        topic: Topic::Registers,
        span,
        name: "accesses to local memory",
        finding: format!("Each thread keeps {bytes} in local memory, which is as slow as global memory."),
        remedy: adviser.words(
            "Index arrays only with constants, or in loops of constant length, and keep fewer values alive at once.",
            match adviser.may_add_warps() {
                true => "The tiles do not fit in the registers: make them smaller, or raise `num_warps`.",
                false => "The tiles do not fit in the registers: make them smaller.",
            },
        ),
    };
    adviser.weigh_lines(&|line| [LocalLoad, LocalStore].into_iter().for_each(|kind| thin(line, kind, 0.0)), cause);
}

fn plain_dot(adviser: &mut Adviser) {
    let Some(span) = adviser.profile.tiles.as_ref().and_then(|tiles| tiles.plain_dot) else { return };
    let mut work = adviser.work.clone();
    work.counts
        .scale(&[Count::Instructions, Count::Fp32, Count::Fp64, Count::SharedWavefronts, Count::ChainCycles], 0.0);
    (work.counts[Count::MmaFlops], work.tensor_precision) = (adviser.profile.total.flops, Precision::Tf32);
    let cause = Cause {
        topic: Topic::Arithmetic,
        span: Some(span),
        name: "multiply-adds outside the tensor cores",
        finding: "This `dot` asks for full precision, so it does not use the tensor cores.".into(),
        remedy: "Where it is precise enough, allow TF32, or give the operands in FP16 or BF16.",
    };
    adviser.weigh(&work, cause);
}

fn transposing_dot(adviser: &mut Adviser) {
    let Some(span) = adviser.profile.tiles.as_ref().and_then(|tiles| tiles.transposing_dot) else { return };
    let cause = Cause {
        topic: Topic::Banks,
        span: Some(span),
        name: "transposes of the second operand",
        finding: "In TF32 and 8 bits, `wgmma` needs both operands contiguous along K, and the second here is not."
            .into(),
        remedy: "Store the second matrix with K contiguous, or give the operands in FP16 or BF16.",
    };
    adviser.weigh_lines(&|line| thin(line, SharedStore, if line.span.line == span.line { 0.0 } else { 1.0 }), cause);
}

fn slow_arithmetic(adviser: &mut Adviser) {
    for (unit, name, finding, remedy) in [
        (
            Unit::Fp64,
            "doubles",
            "This arithmetic is in FP64, which has fewer units than FP32.",
            adviser.words(
                "Use `float` where it is precise enough. In C++, write `0.5f`, as `0.5` is a double.",
                "Use `tl.float32` where it is precise enough.",
            ),
        ),
        (
            Unit::Special,
            "special functions",
            "Divisions, roots, exponentials and sines run on a unit with an eighth as many lanes.",
            "Work each out once and keep it; multiply by a reciprocal instead of dividing.",
        ),
        (
            Unit::Conversion,
            "conversions",
            "Conversions between number formats run on a unit with an eighth as many lanes.",
            "Keep values in one format, or convert them in pairs.",
        ),
    ] {
        let span = adviser.line_with_most(&|line| line.counts.unit(unit));
        let change = |line: &mut LineProfile| {
            line.counts.units[Unit::Fp32 as usize] += std::mem::take(&mut line.counts.units[unit as usize]);
        };
        if span.is_some() {
            adviser
                .weigh_lines(&change, Cause { topic: Topic::Arithmetic, span, name, finding: finding.into(), remedy });
        }
    }
}
