//! The drawings of a kernel's estimated time, as SVG.

use crate::pictures::roof;
use warpbook_kit::{Canvas, Rect, Room, Tone};
use warpbook_model::hardware::gpu::{Gpu, Precision};
use warpbook_model::hardware::occupancy::Block;
use warpbook_model::hardware::roofline::{Roof, Work};
use warpbook_model::hardware::timing::{Timing, duration};
use warpbook_model::notation::text::{number, prefixed};

use crate::widgets::occupancy;

const BAR_PITCH: f64 = 22.0;
/// The room for a bar's name on its left, and for its time on its right.
const NAME_WIDTH: f64 = 108.0;
const TIME_WIDTH: f64 = 50.0;

/// A bar for the time that each resource would need alone, under one for the whole time.
pub fn bounds_svg(timing: &Timing, room: Room) -> String {
    let mut canvas = Canvas::new(room);
    let whole = ("The estimate", timing.microseconds, Tone::Ink);
    let tone = |limit| if limit == timing.limit { Tone::Warning } else { Tone::Primary };
    let bounds = timing.notable_bounds().map(|(limit, time)| (limit.label(), time, tone(limit)));
    let (mut y, mut said) = (9.0, String::new());
    for (name, time, tone) in [whole].into_iter().chain(bounds) {
        let track = Rect::new(NAME_WIDTH, y - 7.0, canvas.width() - NAME_WIDTH - TIME_WIDTH, 14.0);
        canvas.meter(track, time / timing.microseconds, tone);
        for (x, text) in [(NAME_WIDTH - 8.0, name), (canvas.width() - 1.0, &duration(time))] {
            let text = canvas.text(x, y, text).end();
            if tone != Tone::Primary {
                text.tone(tone).bold();
            }
        }
        said.extend([name, ": ", &duration(time), ". "]);
        y += BAR_PITCH + if tone == Tone::Ink { 6.0 } else { 0.0 };
    }
    canvas.height = y - 12.0;
    canvas.svg(said.trim_end())
}

/// The kernel's dot under the roof, unless it does no arithmetic, moves no bytes or has no roof on this GPU.
pub fn roofline_svg(gpu: &Gpu, precision: Precision, work: Work, microseconds: f64, room: Room) -> Option<String> {
    let roof = Roof::new(gpu, precision).ok().filter(|_| work.flops > 0.0 && work.bytes > 0.0)?;
    let (intensity, tflops) = (work.intensity(), work.flops / microseconds / 1e6);
    let mut canvas = Canvas::new(room);
    let frame = canvas.chart_frame(190.0);
    let chart = roof::draw_up_to(&mut canvas, frame, &roof, intensity, 5.0 * roof.peak);
    canvas.text(frame.right(), 9.0, &[gpu.name, ", ", precision.name()].concat()).end().bold();
    let ((x, y), above) = (chart.at(intensity, tflops), roof::spot(&chart, &roof, intensity));
    canvas.line(x, y, above.0, above.1, Tone::Muted).dashed();
    chart.mark(&mut canvas, (intensity, tflops), 7.5, Tone::Panel);
    chart.mark(&mut canvas, (intensity, tflops), 5.5, Tone::Ink);
    let rate = prefixed(tflops * 1e12, "FLOP/s");
    canvas.label_near(x, y, &rate, frame).map(|text| text.bold());
    let most = prefixed(roof.attainable(intensity) * 1e12, "FLOP/s");
    Some(canvas.svg(&format!("{rate} at {} FLOP per byte, where the roof is at {most}.", number(intensity))))
}

/// One SM's warp slots and resources, filled with the kernel's blocks.
pub fn occupancy_svg(gpu: &Gpu, block: Block, room: Room) -> String {
    let mut canvas = Canvas::new(room);
    let (_, verdict) = occupancy::draw_sm(&mut canvas, gpu, [block.threads, block.registers, block.shared_bytes]);
    canvas.svg(&verdict)
}
