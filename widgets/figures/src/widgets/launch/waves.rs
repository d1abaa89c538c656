//! The blocks, dealt to SMs in waves.

use super::{Inputs, MOST_RESIDENT, View};
use warpbook_kit::{Canvas, Grid, Rect, Refusal, Scale, Shape, Tone};
use warpbook_model::hardware::launch::{Deal, Launch};
use warpbook_model::hardware::occupancy::{Block, Occupancy};
use warpbook_model::notation::text::{count, number, percent};
use warpbook_model::numbers::random::Random;

/// The steps that a block takes on average.
const BLOCK_TIME: u32 = 20;
/// The most blocks that are followed one by one.
const MAX_DEALT: u64 = 4096;
/// The most waves that have room for their names.
const MOST_NAMED: f64 = 10.0;
/// The most blocks that can glide within a frame.
const MOST_GLIDING: usize = 600;

/// How a launch runs through time.
pub(super) struct Waves {
    /// Where and when each block runs. A grid too large to deal block by block has none, and is counted in equal waves.
    pub deal: Option<Deal>,
    pub count: u64,
    /// The blocks in a last wave that is not full.
    pub tail: u32,
    /// The whole launch's time, in the mean time of a block.
    pub time: f64,
    pub busy: f64,
}

impl Waves {
    pub fn new(inputs: &Inputs, launch: Launch) -> Result<Self, Refusal> {
        let (gpu, blocks, spread) = (inputs.gpu.get(), launch.blocks(), f64::from(inputs.spread.get()) / 100.0);
        if blocks > MAX_DEALT && (spread > 0.0 || inputs.view.is(View::Waves)) {
            let message = format!("{blocks} blocks are too many to follow one by one; launch at most {MAX_DEALT}");
            return Err(inputs.grid_x.refuse(message));
        }
        let room = Occupancy::new(gpu, Block { threads: launch.block_threads(), registers: 0, shared_bytes: 0 }).blocks;
        let resident = inputs.resident.up_to(room.min(MOST_RESIDENT));
        let deal = (blocks <= MAX_DEALT).then(|| Deal::new(&durations(blocks, spread), gpu.sms, resident));
        let slots = gpu.sms * resident;
        let (count, tail) = launch.waves(slots);
        let (time, busy) = match &deal {
            Some(deal) => (block_times(deal.end()), deal.utilisation()),
            None => (count as f64, blocks as f64 / (count as f64 * f64::from(slots))),
        };
        Ok(Self { deal, count, tail, time, busy })
    }
}

/// The steps that each block takes: the mean, give or take a share of it. The seed is fixed, so they never change.
fn durations(blocks: u64, spread: f64) -> Vec<u32> {
    let mut random = Random::new(2);
    let mut duration = || (f64::from(BLOCK_TIME) * (1.0 + spread * (2.0 * random.uniform() - 1.0))).round() as u32;
    (0..blocks).map(|_| duration()).collect()
}

fn block_times(steps: u32) -> f64 {
    f64::from(steps) / f64::from(BLOCK_TIME)
}

/// Draws the SMs side by side, with time running down the page, and gives the sentence that describes them.
pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs, deal: &Deal) -> String {
    let (gpu, blocks, resident) = (inputs.gpu.get(), deal.stays.len(), inputs.resident.get());
    let (end, now) = (deal.end(), inputs.step.up_to(deal.end()));
    let time = block_times(end);

    canvas.heading(&format!("{} on the {}'s {} SMs", count(blocks as f64, "block"), gpu.name, gpu.sms));
    canvas.gap(19.0);
    let (_ticks, frame) = canvas.band(200.0).split_left(29.0, 0.0);
    let clock = Scale::linear(0.0, time.ceil().max(4.0)).over(frame.y, frame.bottom());
    let at = |step: u32| clock.at(block_times(step.min(now)));
    canvas.note(frame.x, frame.y - 10.0, "SM 0");
    canvas.note(frame.right(), frame.y - 10.0, &format!("SM {}", gpu.sms - 1)).end();
    canvas.note(frame.mid_x(), frame.y - 10.0, "time runs down, in block times").middle();
    canvas.rect(frame, Tone::Faint);
    for tick in clock.ticks(44.0) {
        canvas.note(frame.x - 6.0, clock.at(tick), &number(tick)).end();
    }

    canvas.secretly(|canvas| {
        // The same blocks glide when they are dealt anew. One block more is a step, and is seen as one.
        let glides = |shape: &mut Shape, kind: &str| {
            if now > 0 && blocks <= MOST_GLIDING {
                shape.key(kind, blocks);
            }
        };
        glides(canvas.rect(Rect { h: at(end) - frame.y, ..frame }, Tone::Hatched), "time");
        let sms = Grid::new(frame, 1, gpu.sms as usize, 1.0);
        // Each stay blanks out the hatching behind it first, so that the gaps between blocks stay clean.
        for (tone, margin, kind) in [(Tone::Panel, -0.5, "grounds"), (Tone::Primary, 0.0, "blocks")] {
            let bars = canvas.batch(tone);
            for stay in deal.stays.iter().filter(|stay| stay.start < now) {
                let (place, height) =
                    (Grid::new(sms.nth(stay.sm as usize), 1, resident as usize, 0.4), at(stay.end) - at(stay.start));
                let gap = if tone == Tone::Primary { (height / 4.0).min(2.0) } else { 0.0 };
                bars.and(Rect { y: at(stay.start), h: height - gap, ..place.nth(stay.slot as usize) }.inset(margin));
            }
            glides(bars, kind);
        }
        let in_step = inputs.spread.get() == 0 && time <= MOST_NAMED;
        for wave in (0..now / BLOCK_TIME).filter(|_| in_step) {
            let y = at(wave * BLOCK_TIME + BLOCK_TIME / 2);
            canvas.cell(Rect::new(frame.x + 14.0, y - 9.0, 56.0, 16.0), Tone::Panel, &format!("wave {}", wave + 1));
        }
        if now == end {
            glides(canvas.line(frame.x, at(end), frame.right(), at(end), Tone::Ink).bold(), "end");
            glides(canvas.text(frame.right(), at(end) + 11.0, "the kernel ends").end(), "end-name");
        }
    });
    canvas.veil(frame, "When does the kernel end?");
    canvas.gap(10.0);
    canvas.add_legend(&[(Tone::Primary, "a block, running"), (Tone::Hatched, "no block left to run")]);

    let (time, busy) = (count(time, "block time"), percent(deal.utilisation()));
    format!("With room for {} blocks at once, the grid takes {time}, and keeps the GPU {busy} busy.", deal.slots)
}
