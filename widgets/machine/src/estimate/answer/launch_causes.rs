//! Causes of lost time that lie in how the work is shared out and waited for, and the launch without each.

use warpbook_model::hardware::occupancy::Resource;
use warpbook_model::hardware::timing::{Count, Limit, Work};
use warpbook_model::notation::text::{count, number, percent};

use super::advice::{Adviser, Cause};
use super::line_causes::FOLD;
use super::{Topic, work};
use crate::estimate::profile::AccessKind::GlobalLoad;

const GOOD_BLOCK: u32 = 256;
const LARGER_TILES: &str = "Load larger tiles, so that each program has more under way at once.";
const TRIPS: [Count; 2] = [Count::L2Waits, Count::DramWaits];

pub fn weigh(adviser: &mut Adviser) {
    let has_threads = adviser.profile.tiles.is_none();
    if has_threads {
        small_blocks(adviser);
    }
    idle_sms(adviser);
    occupancy(adviser);
    waits(adviser);
    if has_threads {
        barriers(adviser);
    }
    imbalance(adviser);
}

fn weigh_change(adviser: &mut Adviser, change: &dyn Fn(&mut Work), cause: Cause) {
    let mut work = adviser.work.clone();
    change(&mut work);
    adviser.weigh(&work, cause);
}

fn of_launch(name: &'static str, finding: String, remedy: &'static str) -> Cause {
    Cause { topic: Topic::Launch, span: None, name, finding, remedy }
}

/// The mean of some counts over the warps.
fn for_each_warp(adviser: &Adviser, counts: &[Count]) -> f64 {
    let total: f64 = counts.iter().map(|&count| adviser.work.counts[count]).sum();
    total / adviser.work.blocks / work::block_warps(adviser.profile)
}

fn small_blocks(adviser: &mut Adviser) {
    let threads = adviser.work.block.threads;
    if threads > GOOD_BLOCK / 4 || adviser.timing.waves < 1.0 {
        return;
    }
    let finding = format!(
        "Blocks have only {}. A GPU starts blocks at a fixed rate, and an SM holds at most {}.",
        count(threads.into(), "thread"),
        adviser.gpu.max_blocks
    );
    let merged = GOOD_BLOCK / threads.next_multiple_of(32);
    let change = |work: &mut Work| {
        work.blocks = (work.blocks / f64::from(merged)).ceil();
        (work.block.threads, work.block.shared_bytes) = (GOOD_BLOCK, work.block.shared_bytes * merged);
    };
    weigh_change(adviser, &change, of_launch("small blocks", finding, "Use blocks of 128 or 256 threads."));
}

fn idle_sms(adviser: &mut Adviser) {
    let (waves, blocks) = (adviser.timing.waves, adviser.work.blocks);
    let room = (blocks / waves).round();
    let cause = if waves < 1.0 {
        let (blocks, name) = (count(blocks, adviser.block()), adviser.gpu.name);
        let finding = format!("The grid has {blocks}, and the {name} has room for {} at once.", number(room));
        of_launch(
            "empty places on the SMs",
            finding,
            adviser.words("Share the same work among more blocks.", "Share the same work among more programs."),
        )
    } else {
        let (last, room) = (count(blocks % room, adviser.block()), number(room));
        let finding = format!("The last wave has {last} where {room} fit, so part of the GPU stands idle.");
        of_launch(
            "idle SMs in the last wave",
            finding,
            adviser.words(
                "Choose a grid that fills whole waves, or use smaller blocks.",
                "Choose tiles so that the grid fills whole waves.",
            ),
        )
    };
    // Work cannot be cut finer than one load for each warp.
    let most = blocks * for_each_warp(adviser, &TRIPS).max(for_each_warp(adviser, &[Count::Instructions]) / 200.0);
    let filled = (waves.ceil() * room).min(most.floor()).max(blocks);
    weigh_change(adviser, &|work| work.blocks = filled, cause);
}

fn occupancy(adviser: &mut Adviser) {
    let (fit, block) = (adviser.timing.occupancy, adviser.work.block);
    let (what, remedy) = match fit.limit {
        Resource::Registers => (
            format!("{} registers for each thread", block.registers),
            adviser.words(
                "Keep fewer values alive at once, or cap the registers with `__launch_bounds__`.",
                if adviser.may_add_warps() {
                    "Use smaller tiles, or a higher `num_warps`."
                } else {
                    "Use smaller tiles."
                },
            ),
        ),
        Resource::Shared => (
            format!("{} of shared memory for each {}", count(block.shared_bytes.into(), "byte"), adviser.block()),
            adviser.words(
                "Use smaller tiles, or share one tile among more threads.",
                "Use smaller tiles, or a lower `num_stages`.",
            ),
        ),
        Resource::Warps | Resource::Blocks => return,
    };
    let (blocks, share) = (count(fit.blocks.into(), adviser.block()), percent(fit.fraction));
    let finding = format!("With {what}, an SM holds {blocks}: {share} of its warps, too few to hide the waits.");
    let change = |work: &mut Work| {
        (work.block.registers, work.block.shared_bytes) = (block.registers / 2, block.shared_bytes / 2);
    };
    let cause = Cause { topic: Topic::Occupancy, span: None, name: "empty warp slots", finding, remedy };
    weigh_change(adviser, &change, cause);
}

fn waits(adviser: &mut Adviser) {
    let trips = for_each_warp(adviser, &TRIPS);
    let span = adviser.line_with_most(&|line| line.chain.l2_trips + 2.0 * line.chain.dram_trips);
    let is_tiled = trips >= FOLD && for_each_warp(adviser, &[Count::Barriers]) >= trips / FOLD;
    if is_tiled {
        let cause = Cause {
            topic: Topic::Prefetch,
            span,
            name: "waits for the next tile",
            finding: format!("The whole {} stops until each tile has arrived, and only then works on it.", adviser.block()),
            remedy: adviser.words("Start loading the next tile before working on this one, into registers or with `cp.async`.", "Raise `num_stages`, or write the loop with `tl.range(…, num_stages=3)`, so that tiles are loaded ahead."),
        };
        let change = |work: &mut Work| {
            work.counts[Count::PrefetchedWaits] += (work.counts[TRIPS[0]] + work.counts[TRIPS[1]]) / 2.0;
            work.counts.scale(&TRIPS, 0.0);
        };
        return weigh_change(adviser, &change, cause);
    }
    // With no loop to unroll, a thread gets more to load by taking over the work of others.
    let is_short = trips < FOLD;
    if is_short && adviser.timing.waves < FOLD {
        return;
    }
    let loaded = adviser.profile.total.of(GlobalLoad).bytes;
    let threads = adviser.work.blocks * f64::from(adviser.profile.threads);
    let bytes = count((loaded / threads / trips).round().max(1.0), "byte");
    let cause = match span {
        Some(_) if trips >= 0.5 && adviser.timing.limit != Limit::Dispatch => Cause {
            topic: Topic::InFlight,
            span,
            name: "waits for memory",
            finding: format!("Each thread asks for about {bytes} and then waits, so too little is in flight."),
            remedy: match is_short {
                _ if adviser.profile.tiles.is_some() => LARGER_TILES,
                true => "Give each thread four elements, and load them all before using any, or as one vector.",
                false => "Load four times as much before using any: unroll the loop further, or load vectors.",
            },
        },
        _ if is_short => of_launch(
            adviser.words("short-lived blocks", "short-lived programs"),
            format!("Each {} does so little that starting it takes much of its time.", adviser.block()),
            adviser.words("Give each thread several elements, in a grid-stride loop.", LARGER_TILES),
        ),
        _ => return,
    };
    let change = |work: &mut Work| {
        work.counts.scale(&TRIPS, 1.0 / FOLD);
        work.blocks = if is_short { (work.blocks / FOLD).ceil() } else { work.blocks };
    };
    weigh_change(adviser, &change, cause);
}

fn barriers(adviser: &mut Adviser) {
    let barriers = for_each_warp(adviser, &[Count::Barriers]);
    if barriers < FOLD * for_each_warp(adviser, &[TRIPS[0], TRIPS[1], Count::PrefetchedWaits]).max(1.0) {
        return;
    }
    let cause = Cause {
        topic: Topic::Reduction,
        span: adviser.line_with_most(&|line| line.chain.barriers),
        name: "barriers",
        finding: format!("Each block passes {}, with little work between them.", count(barriers.round(), "barrier")),
        remedy: "Exchange values within a warp by shuffles, which need no barrier, and do more between barriers.",
    };
    weigh_change(adviser, &|work| work.counts.scale(&[Count::Barriers], 1.0 / FOLD), cause);
}

fn imbalance(adviser: &mut Adviser) {
    let times = number((10.0 * adviser.work.imbalance).round() / 10.0);
    let finding =
        format!("The busiest {} has {times} times the mean work, and the launch waits for it.", adviser.block());
    let cause = of_launch(
        adviser.words("uneven blocks", "uneven programs"),
        finding,
        "Share the work evenly, or cut it into smaller pieces.",
    );
    weigh_change(adviser, &|work| work.imbalance = 1.0, cause);
}
