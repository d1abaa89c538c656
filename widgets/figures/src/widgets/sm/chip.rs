//! The whole GPU: every SM, L2 and the first sliver of DRAM, and how long each takes to answer.

use super::{L1, REGISTER_FILE_KB, megabytes, nanoseconds};
use warpbook_kit::{Canvas, Grid, Rect, Scale, Tone};
use warpbook_model::hardware::gpu::{GPUS, Gpu};
use warpbook_model::notation::text::{count, number};

const L2: Tone = Tone::Hue(3);
const DRAM: Tone = Tone::Hue(6);
/// The height of a megabyte that is spread across the drawing.
const PIXELS_PER_MB: f64 = 1.25;
/// The SMs in a row, and the gap between two.
const PER_ROW: u32 = 22;
const GAP: f64 = 2.5;
/// The room above a level for its name.
const TITLE: f64 = 26.0;
/// Where DRAM is torn off, and the points along the tear.
const BOTTOM: f64 = 396.0;
const TEETH: u32 = 40;

pub(super) fn draw(canvas: &mut Canvas, gpu: &Gpu) {
    let sms = every_sm(canvas, gpu);
    let l2 = Rect { y: sms.bottom() + TITLE, h: f64::from(gpu.l2_mb) * PIXELS_PER_MB, ..sms };
    canvas.rect(l2, L2);
    let dram = Rect { y: l2.bottom() + TITLE, h: BOTTOM - l2.bottom() - TITLE, ..sms };
    sliver_of_dram(canvas, gpu, dram);

    let [registers, l1] = [REGISTER_FILE_KB, gpu.l1_kb.into()].map(|kb| number(megabytes(gpu, kb).round()));
    let titles = [
        (sms, count(gpu.sms.into(), "SM"), format!("{registers} MB of registers, {l1} MB of L1 and shared")),
        (l2, "L2 cache".into(), format!("{} MB for all SMs", gpu.l2_mb)),
        (dram, "DRAM".into(), format!("{} GB at {} GB/s", gpu.dram_gb, number(gpu.bandwidth))),
    ];
    let latencies = [("L1", gpu.latency.l1), ("L2", gpu.latency.l2), ("DRAM", gpu.latency.dram)];
    let below = canvas.legend(BOTTOM + 16.0, &[(Tone::Primary, "registers"), (L1, "L1 and shared memory")]);
    for (level, ((band, name, size), (source, cycles))) in titles.into_iter().zip(latencies).enumerate() {
        canvas.text(band.x, band.y - 11.0, &name).bold();
        canvas.note(band.right(), band.y - 11.0, &size).end();
        latency(canvas, gpu, canvas.pick(band.y, below + 18.0 + 38.0 * level as f64), source, cycles);
    }
    canvas.height = canvas.pick(below - 10.0, below + 110.0);
}

/// Draws each SM's registers beside its L1, and gives the frame of them all.
fn every_sm(canvas: &mut Canvas, gpu: &Gpu) -> Rect {
    let width = canvas.pick(420.0, 338.0);
    let sm_kb = REGISTER_FILE_KB + f64::from(gpu.l1_kb);
    let rows = gpu.sms.div_ceil(PER_ROW);
    // The gaps between SMs hold no bytes, so each SM is a little taller to make up for them.
    let sm_height = sm_kb / 1024.0 * PIXELS_PER_MB * width / ((width + GAP) / f64::from(PER_ROW) - GAP);
    let sms = Rect::new(1.0, 20.0, width, f64::from(rows) * (sm_height + GAP) - GAP);
    let grid = Grid::new(sms, rows as usize, PER_ROW as usize, GAP);
    for (tone, from, share) in [(Tone::Primary, 0.0, REGISTER_FILE_KB), (L1, REGISTER_FILE_KB, gpu.l1_kb.into())] {
        let cells = canvas.batch(tone);
        for sm in (0..gpu.sms as usize).map(|sm| grid.nth(sm)) {
            cells.and(Rect { x: sm.x + sm.w * from / sm_kb, w: sm.w * share / sm_kb, ..sm });
        }
    }
    sms
}

fn sliver_of_dram(canvas: &mut Canvas, gpu: &Gpu, frame: Rect) {
    let tooth = |at: u32| (frame.x + frame.w * f64::from(at) / f64::from(TEETH), BOTTOM - 6.0 * f64::from(at % 2));
    let mut torn = vec![(frame.right(), frame.y), (frame.x, frame.y)];
    torn.extend((0..=TEETH).map(tooth));
    canvas.polygon(&torn, DRAM);
    let slivers = f64::from(gpu.dram_gb) * 1024.0 * PIXELS_PER_MB / frame.h;
    let caption = format!("All of DRAM is {} times this area", number((slivers / 10.0).round() * 10.0));
    canvas.text(frame.mid_x(), frame.mid_y() - 2.0, &caption).middle();
}

/// A bar for the time that a load takes, on a scale that is the same for every GPU.
fn latency(canvas: &mut Canvas, gpu: &Gpu, y: f64, source: &str, cycles: u32) {
    let slowest = GPUS.iter().map(|gpu| gpu.latency.dram).max().unwrap_or(1);
    let wait = Scale::linear(0.0, slowest.into()).over(canvas.pick(452.0, 1.0), canvas.width() - 1.0);
    canvas.text(wait.from, y - 11.0, &["A load from ", source].concat()).bold();
    canvas.secretly(|canvas| {
        canvas
            .note(wait.to, y - 11.0, &format!("{cycles} cycles, {} ns", number(nanoseconds(gpu, cycles).round())))
            .end();
        canvas.cell(Rect::new(wait.from, y, wait.at(cycles.into()) - wait.from, 14.0), Tone::Warning, "");
    });
}
