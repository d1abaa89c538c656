//! Little's law: the loads that one SM has in flight, and the bandwidth that they buy.

mod chart;

use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Scale, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::hardware::inflight::{Flow, bandwidth_delay_product};
use warpbook_model::hardware::memory::LINE_BYTES;
use warpbook_model::notation::text::{count, number, percent};

/// The latency at which its bar reaches the edge.
const LONGEST_NS: f64 = 1500.0;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Pipe,
    Chart,
    Both,
}

const VIEWS: Choices<View> = choices![
    View::Pipe => "pipe": "Pipe",
    View::Chart => "chart": "Chart",
    View::Both => "both": "Both",
];

parameters! {
    struct Inputs {
        gpu: &'static Gpu = Parameter::gpu(),
        warps: u32 = Parameter::int("Warps per SM", 1, 64, "16").help("Resident warps, all of them reading."),
        bytes: u32 = Parameter::int("Per thread", 1, 1024, "4")
            .log()
            .slider_from(4.0)
            .slider(256.0, 1.0)
            .unit("B")
            .help("What each thread asks for before it waits for any of it."),
        view: View = Parameter::choice("View", VIEWS, "both").help("One SM's loads, the curve of bandwidth, or both."),
    }
}

readouts! {
    struct Report {
        in_flight: f64 = Output::number("In flight per SM").unit("B"),
        latency: f64 = Output::number("Latency").unit("ns"),
        bandwidth: f64 = Output::number("Bandwidth").unit("GB/s"),
        share: f64 = Output::number("Of peak").share(),
        needed: f64 = Output::number("The pipe holds, per SM").unit("B").quiet(),
        trip: f64 = Output::number("Unloaded latency").unit("ns").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "inflight",
    "The DRAM bandwidth that a reading kernel gets, from the bytes that it keeps in flight.",
    Inputs,
    Report,
    draw
)
.takes_data("An H100's measurements, drawn as dots when that is the GPU: columns `warps`, `bytes` and `gb_per_s`.");

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let gpu = inputs.gpu.get();
    let (warps, bytes) = (f64::from(inputs.warps.up_to(gpu.max_warps)), inputs.bytes.get());
    let flow = Flow::new(gpu, warps, bytes);
    if !inputs.view.is(View::Chart) {
        draw_pipe(canvas, gpu, &flow);
        draw_latency(canvas, &flow);
    }
    if !inputs.view.is(View::Pipe) {
        chart::draw(canvas, inputs, warps)?;
    }

    let share = flow.bandwidth() / gpu.bandwidth;
    Ok(Report {
        in_flight: flow.in_flight / f64::from(gpu.sms),
        latency: flow.latency_ns(),
        bandwidth: flow.bandwidth(),
        share,
        needed: bandwidth_delay_product(gpu) / f64::from(gpu.sms),
        trip: flow.trip_ns,
        description: format!(
            "With {} on each SM and {} in flight per thread, the {} reads {} GB/s, {} of its peak.",
            count(warps, "warp"),
            count(bytes.into(), "byte"),
            gpu.name,
            number(flow.bandwidth()),
            percent(share)
        ),
    })
}

/// One SM's share of the way to DRAM, a line to a cell: the places in the pipe, and the lines held up outside it.
fn draw_pipe(canvas: &mut Canvas, gpu: &Gpu, flow: &Flow) {
    const ROWS: usize = 6;
    let lines = |bytes: f64| (bytes / f64::from(gpu.sms) / LINE_BYTES as f64).round() as usize;
    let (places, all) = (lines(bandwidth_delay_product(gpu)), lines(flow.in_flight).max(1));
    let moving = lines(flow.bandwidth() * flow.trip_ns).max(1);
    let (waiting, columns, end_width) = (all - moving, places.div_ceil(ROWS), canvas.pick(60.0, 42.0));
    let half = (canvas.width() - 2.0 * end_width - 26.0) / 2.0;
    let queue = Grid::new(Rect::new(end_width + 7.0, 28.0, half, canvas.pick(96.0, 72.0)), ROWS, columns, 2.5);
    let pipe = queue.with_frame(Rect { x: queue.frame.right() + 12.0, ..queue.frame });
    let (walls, below) = (pipe.frame.inset(-4.0), pipe.frame.bottom() + 16.0);

    canvas.heading(&format!("One SM has {} in flight, {LINE_BYTES} B each", count(all as f64, "line")));
    canvas.cell(Rect { x: 1.0, w: end_width, ..walls }, Tone::Idle, "SM");
    canvas.cell(Rect { x: walls.right(), w: end_width, ..walls }, Tone::Idle, "DRAM");
    canvas.arrow(end_width + 7.0, walls.mid_y(), walls.x - 5.0, walls.mid_y(), Tone::Idle);
    for y in [walls.y, walls.bottom()] {
        canvas.line(walls.x, y, walls.right(), y, Tone::Muted).bold();
    }
    // Lines fill the pipe from its mouth, and the queue backwards from there, a column at a time.
    let in_pipe = |line: usize| pipe.cell(line % ROWS, line / ROWS);
    let in_queue = |line: usize| queue.cell(line % ROWS, columns - 1 - line / ROWS);
    let fill = |canvas: &mut Canvas, tone: Tone, lines: usize, place: &dyn Fn(usize) -> Rect| {
        let batch = canvas.batch(tone);
        for line in 0..lines.min(ROWS * columns) {
            batch.and(place(line));
        }
    };
    fill(canvas, Tone::Faint, places, &in_pipe);
    canvas.secretly(|canvas| {
        fill(canvas, Tone::Primary, moving, &in_pipe);
        fill(canvas, Tone::Warning, waiting, &in_queue);
        let (wide, narrow) =
            (format!("{moving} under way, in a pipe that holds {places}"), format!("{moving} of {places} under way"));
        canvas.text(pipe.frame.mid_x(), below, canvas.pick(&wide, &narrow)).middle().tone(Tone::Primary);
        canvas.text(queue.frame.right(), below, &(number(waiting as f64) + " held up")).end().tone(Tone::Warning);
    });
    canvas.height = below + 12.0;
}

/// The time that a warp waits, in its three parts.
fn draw_latency(canvas: &mut Canvas, flow: &Flow) {
    canvas.gap(4.0);
    let top = canvas.height;
    let parts = [(Tone::Primary, "the trip"), (Tone::Hatched, "its slowest sector"), (Tone::Warning, "the queue")];
    let bar = canvas.secretly(|canvas| {
        canvas.heading(&format!("A warp waits {} ns for its loads", number(flow.latency_ns().round())));
        canvas.gap(-1.0);
        let bar = canvas.band(20.0);
        let scale = Scale::linear(0.0, LONGEST_NS).over(bar.x, bar.right() - 11.0);
        let mut start = 0.0;
        for ((tone, name), ns) in parts.into_iter().zip([flow.trip_ns, flow.straggler_ns, flow.queue_ns]) {
            let (left, right, length) = (scale.at(start), scale.at(start + ns), number(ns.round()));
            canvas
                .cell(Rect { x: left, w: right - left, ..bar }, tone, &length)
                .tip(&format!("{length} ns for {name}"));
            start += ns;
        }
        if start > LONGEST_NS {
            canvas.arrow(scale.to, bar.mid_y(), scale.to + 10.0, bar.mid_y(), Tone::Warning).bold();
        }
        bar
    });
    canvas.veil(Rect { y: top, h: bar.bottom() - top, ..bar }, "How long does a warp wait now?");
    canvas.height = canvas.legend(bar.bottom() + 16.0, &parts) - 6.0;
}
