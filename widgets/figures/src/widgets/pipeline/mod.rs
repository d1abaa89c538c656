//! A loop over tiles with its loads run ahead of its maths: on a timeline, or by what it costs.

mod resources;
mod ring;
mod timeline;

use warpbook_kit::{Canvas, Choices, Output, Parameter, Refusal, Scale, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::{H100, REGISTERS_PER_SM};
use warpbook_model::kernels::pipeline::{Bound, Pipeline, Schedule, Trade};
use warpbook_model::notation::text::{count, number, percent};

/// The block whose staging registers are counted.
const THREADS: u32 = 256;

/// One of the model's schedules, or two side by side.
#[derive(Clone, Copy, PartialEq)]
enum Loop {
    Sync,
    Async,
    /// The synchronous loop above the asynchronous.
    Race,
    Specialised,
}

const SCHEDULES: Choices<Loop> = choices![
    Loop::Sync => "sync": "Synchronous",
    Loop::Async => "async": "cp.async",
    Loop::Race => "race": "Both",
    Loop::Specialised => "specialised": "Specialised",
];

#[derive(Clone, Copy, PartialEq)]
enum View {
    Timeline,
    Path,
    Registers,
}

const VIEWS: Choices<View> = choices![
    View::Timeline => "timeline": "Timeline",
    View::Path => "path": "Path",
    View::Registers => "registers": "Registers",
];

const BOUNDS: Choices<Bound> = choices![
    Bound::Compute => "compute",
    Bound::Bandwidth => "bandwidth",
    Bound::Latency => "latency",
    Bound::Issue => "issue",
];

parameters! {
    struct Inputs {
        schedule: Loop = Parameter::choice("Loop", SCHEDULES, "race")
            .help("Who issues the loads. `race` draws `sync` above `async`, and reports on `async`."),
        view: View = Parameter::choice("View", VIEWS, "timeline")
            .help("`path` shows the registers that cp.async saves; `registers` shows a producer giving its own away."),
        stages: usize = Parameter::int("Stages", 1, 8, "2")
            .help("Buffers in shared memory. The synchronous loop always has one."),
        compute: u32 = Parameter::int("Maths per tile", 1, 20_000, "800")
            .slider_from(50.0)
            .slider(2000.0, 10.0)
            .unit("cycles")
            .help("The time to compute on one tile."),
        latency: u32 = Parameter::int("Latency", 0, 20_000, "660")
            .slider(2000.0, 10.0)
            .unit("cycles")
            .help("From issuing a load to its first byte."),
        bandwidth: f64 = Parameter::real("Bandwidth", 1.0, 1024.0, "12")
            .slider_from(4.0)
            .slider(128.0, 1.0)
            .unit("B/cycle")
            .help("What can reach this SM. An H100's DRAM gives each SM about 12."),
        tile: u32 = Parameter::int("Tile", 1, 128, "4")
            .slider(64.0, 1.0)
            .unit("KB")
            .help("What one turn of the loop loads."),
        issue: u32 = Parameter::int("Issue per tile", 0, 2000, "0")
            .slider(400.0, 10.0)
            .unit("cycles")
            .help("The time to work out a tile's addresses and issue its loads. Only `specialised` overlaps it with the maths."),
        tiles: usize = Parameter::int("Tiles", 1, 32, "8").help("Turns of the loop."),
        consumers: u32 = Parameter::int("Consumer warpgroups", 1, 3, "2")
            .help("Warpgroups that compute, beside the producer's one."),
        producer_registers: u32 = Parameter::int("Producer keeps", 24, 256, "40")
            .slider(168.0, 8.0)
            .unit("registers")
            .help("The producer's registers per thread after `setmaxnreg`: rounded down to a multiple of 8, and no more than it had."),
        accumulators: u32 = Parameter::int("Accumulators", 8, 256, "128")
            .slider(256.0, 8.0)
            .unit("registers")
            .help("The registers of a consumer thread that hold sums."),
        step: Step = Parameter::step("Time (%)", 12.0),
    }
}

readouts! {
    struct Report {
        cycles: u32 = Output::number("Time").unit("cycles"),
        speedup: f64 = Output::number("Speed-up").unit("×"),
        busy: f64 = Output::number("Computing").share(),
        bound: Bound = Output::choice("Limited by", BOUNDS),
        shared_bytes: u32 = Output::number("Shared memory").unit("B"),
        period: f64 = Output::number("Settles at").unit("cycles a tile").quiet(),
        transfer: u32 = Output::number("Transfer").unit("cycles a tile").quiet(),
        stages_needed: u32 = Output::number("Stages needed").quiet(),
        /// 1 or 0 rather than a word, as books' expressions read it as a number.
        fits: u32 = Output::number("Fits in an H100's SM").quiet(),
        sync_cycles: u32 = Output::number("Synchronous").unit("cycles").quiet(),
        async_cycles: u32 = Output::number("With cp.async").unit("cycles").quiet(),
        staging_registers: u32 = Output::number("Registers saved").unit("a thread").quiet(),
        launch_registers: u32 = Output::number("At launch").unit("registers").quiet(),
        kept_registers: u32 = Output::number("The producer").unit("registers").quiet(),
        consumer_registers: u32 = Output::number("Each consumer").unit("registers").quiet(),
        spare_registers: i64 = Output::number("Beside the sums").unit("registers").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "pipeline",
    "One block loads tiles and computes on them: synchronously, with cp.async, or with a producer warp.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let pipeline = Pipeline {
        schedule: match inputs.schedule.get() {
            Loop::Sync => Schedule::Synchronous,
            Loop::Async | Loop::Race => Schedule::Asynchronous,
            Loop::Specialised => Schedule::Specialised,
        },
        tiles: inputs.tiles.get(),
        stages: inputs.stages.get(),
        tile_bytes: inputs.tile.get() * 1024,
        bandwidth: inputs.bandwidth.get(),
        latency: inputs.latency.get(),
        issue: inputs.issue.get(),
        compute: inputs.compute.get(),
    };
    let synchronous = Pipeline { schedule: Schedule::Synchronous, ..pipeline };
    let trade = Trade::new(REGISTERS_PER_SM, inputs.consumers.get(), inputs.producer_registers.get());
    let (cycles, (period, bound)) = (pipeline.cycles(), pipeline.period());
    let busy = f64::from(pipeline.compute) * pipeline.tiles as f64 / f64::from(cycles);

    let played = f64::from(inputs.step.up_to(100)) / 100.0;
    let description = match inputs.view.get() {
        View::Path => resources::path(canvas, &pipeline),
        View::Registers => resources::trade(canvas, inputs, &trade),
        View::Timeline => {
            let both = [synchronous, pipeline];
            draw_loops(canvas, if inputs.schedule.is(Loop::Race) { &both } else { &both[1..] }, played);
            let (tiles, buffers) = (count(pipeline.tiles as f64, "tile"), count(pipeline.buffers() as f64, "buffer"));
            format!(
                "With {buffers}, the time for {tiles} is {} cycles, {} of it maths; the limit is {}.",
                number(cycles.into()),
                percent(busy),
                BOUNDS.word(bound)
            )
        }
    };
    Ok(Report {
        cycles,
        speedup: f64::from(synchronous.cycles()) / f64::from(cycles),
        busy,
        bound,
        shared_bytes: pipeline.shared_bytes(),
        period,
        transfer: pipeline.transfer(),
        stages_needed: pipeline.stages_needed(),
        fits: (pipeline.shared_bytes() <= H100.shared_per_block_bytes()).into(),
        sync_cycles: synchronous.cycles(),
        async_cycles: Pipeline { schedule: Schedule::Asynchronous, ..pipeline }.cycles(),
        staging_registers: pipeline.staging_registers(THREADS),
        launch_registers: trade.launch,
        kept_registers: trade.producer,
        consumer_registers: trade.consumer,
        spare_registers: i64::from(trade.consumer) - i64::from(inputs.accumulators.get()),
        description,
    })
}

/// Draws loops on the clock of the first, which is the slowest, with a share of its time played.
fn draw_loops(canvas: &mut Canvas, loops: &[Pipeline], played: f64) {
    let span = f64::from(loops[0].cycles());
    let clock = Scale::linear(0.0, span).over(timeline::left_edge(canvas), canvas.width() - 2.0);
    let (now, mut y) = ((span * played).round() as u32, 0.0);
    for (at, pipeline) in loops.iter().enumerate() {
        y = timeline::draw(canvas, pipeline, &clock, now, y, at + 1 == loops.len()) + 12.0;
    }
    canvas.axis(&clock, y - 6.0, "");
    canvas.note(1.0, y + 7.0, "cycles");
    if played < 1.0 {
        // It is secret, or it would strike through the veil's question.
        canvas.line(clock.at(now.into()), 19.0, clock.at(now.into()), y - 6.0, Tone::Ink).bold().secret();
    }
    y = canvas.legend(y + 34.0, &timeline::LEGEND);
    if loops[0].schedule == Schedule::Specialised {
        y = ring::draw(canvas, &loops[0], now, y + 12.0);
    }
    canvas.height = y - 8.0;
}
