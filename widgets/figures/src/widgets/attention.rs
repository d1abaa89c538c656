//! FlashAttention: its sweep over the table of scores, its traffic, and its place on the roofline.

mod sweep;
mod traffic;

use crate::pictures::roof;
use warpbook_kit::{Canvas, Choices, Output, Parameter, Refusal, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::{Gpu, Precision};
use warpbook_model::hardware::roofline::Roof;
use warpbook_model::kernels::attention::Attention;
use warpbook_model::notation::text::prefixed;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Sweep,
    Traffic,
    Roofline,
}

const VIEWS: Choices<View> = choices![View::Sweep => "sweep": "Sweep", View::Traffic => "traffic": "Traffic", View::Roofline => "roofline": "Roofline"];

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Prefill,
    Decode,
}

const PHASES: Choices<Phase> = choices![Phase::Prefill => "prefill": "Prefill", Phase::Decode => "decode": "Decode"];

/// The ceiling of the roofline that a kernel is under.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Memory,
    Compute,
}

parameters! {
    struct Inputs {
        step: Step = Parameter::step("Tile", 5.0).ordinal(),
        view: View = Parameter::choice("View", VIEWS, "sweep").help("What to draw."),
        phase: Phase = Parameter::choice("Phase", PHASES, "prefill")
            .help("`prefill` has a query for every token; `decode` has one token's."),
        length: u64 = Parameter::int("Tokens N", 256, 131_072, "1024").log().help("The rows of K and V."),
        head: u64 = Parameter::choice("Head size d", choices![64, 128, 192, 256], "128").help("The length of a row."),
        query_tile: u64 = Parameter::int("Query tile", 16, 256, "128")
            .slider(256.0, 16.0)
            .help("The rows of Q that a block takes."),
        key_tile: u64 = Parameter::int("Key tile", 16, 256, "128")
            .slider(256.0, 16.0)
            .help("The rows of K and V in each step."),
        causal: bool = Parameter::switch("Causal", false)
            .help("Whether, in prefill, a token sees only itself and those before it."),
        group: u64 = Parameter::int("Heads sharing", 1, 128, "1")
            .log()
            .help("In decode, the queries that use one K and V."),
        gpu: &'static Gpu = Parameter::gpu(),
    }
}

readouts! {
    struct Report {
        tiles: u64 = Output::number("Tiles to visit"),
        shared_kb: f64 = Output::number("Shared memory").unit("KB"),
        fits: bool = Output::yes_no("Fits"),
        saving: f64 = Output::number("Saving, with no cache").unit("×"),
        plain_mb: f64 = Output::number("Plain moves").unit("MB").quiet(),
        flash_mb: f64 = Output::number("Blocks ask for").unit("MB").quiet(),
        least_mb: f64 = Output::number("Each byte once").unit("MB").quiet(),
        table_mb: f64 = Output::number("Table of scores").unit("MB").quiet(),
        plain_intensity: f64 = Output::number("Plain").unit("FLOP/B").quiet(),
        intensity: f64 = Output::number("Flash, each byte once").unit("FLOP/B").quiet(),
        bound: Bound = Output::choice("Limited by", choices![Bound::Memory => "memory", Bound::Compute => "compute"])
            .quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "attention",
    "One head of FlashAttention in BF16: its sweep over K and V, and its bytes against those of plain attention.",
    Inputs,
    Report,
    draw
);

/// The bytes that one head moves, counted in three ways.
#[derive(Clone, Copy)]
struct Bytes {
    /// By three kernels, which pass whole tables through DRAM.
    plain: f64,
    /// By FlashAttention's blocks, each of which loads K and V for itself.
    flash: f64,
    /// If every byte crosses once.
    least: f64,
}

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (shape, gpu) = (shape(inputs), inputs.gpu.get());
    let bytes = Bytes {
        plain: shape.plain_bytes() as f64,
        flash: shape.flash_bytes() as f64,
        least: shape.least_bytes() as f64,
    };
    let (flops, tiles) = (shape.flops() as f64, shape.steps());
    // FP16 has the peak of BF16, and every GPU has it.
    let roof = Roof::new(gpu, Precision::Fp16).map_err(|reason| inputs.gpu.refuse(reason))?;
    let step = inputs.step.up_to(tiles as u32 - 1);

    match inputs.view.get() {
        View::Sweep => sweep::draw(canvas, &shape, step.into(), gpu),
        View::Traffic => traffic::draw(canvas, &shape, bytes),
        View::Roofline => draw_roofline(canvas, &roof, flops, bytes),
    }

    Ok(Report {
        tiles,
        shared_kb: shape.shared_bytes() as f64 / 1024.0,
        fits: shape.fits(gpu),
        saving: bytes.plain / bytes.flash,
        plain_mb: bytes.plain / 1e6,
        flash_mb: bytes.flash / 1e6,
        least_mb: bytes.least / 1e6,
        table_mb: shape.table_bytes() as f64 / 1e6,
        plain_intensity: flops / bytes.plain,
        intensity: flops / bytes.least,
        bound: if roof.memory_bound(flops / bytes.least) { Bound::Memory } else { Bound::Compute },
        description: format!(
            "Plain attention moves {}; FlashAttention asks for {}, of which {} must cross from or to DRAM.",
            prefixed(bytes.plain, "B"),
            prefixed(bytes.flash, "B"),
            prefixed(bytes.least, "B")
        ),
    })
}

fn shape(inputs: &Inputs) -> Attention {
    let (keys, is_prefill) = (inputs.length.get(), inputs.phase.is(Phase::Prefill));
    Attention {
        queries: if is_prefill { keys } else { inputs.group.get() },
        keys,
        head: inputs.head.get(),
        query_tile: inputs.query_tile.get(),
        key_tile: inputs.key_tile.get(),
        causal: is_prefill && inputs.causal.get(),
    }
}

fn draw_roofline(canvas: &mut Canvas, roof: &Roof, flops: f64, bytes: Bytes) {
    let frame = canvas.chart_frame(canvas.pick(280.0, 250.0));
    let chart = roof::draw_up_to(canvas, frame, roof, flops / bytes.least, roof::TOP);
    let methods = [("plain", bytes.plain), ("flash, no cache", bytes.flash), ("flash, each byte once", bytes.least)];
    canvas.secretly(|canvas| {
        // Dots can coincide, so each is named at its own height on the line beneath it.
        for (row, (name, bytes)) in methods.into_iter().enumerate() {
            let intensity = flops / bytes;
            roof::place(canvas, &chart, roof, intensity, row);
            let (x, y) = (chart.x.at(intensity), frame.bottom() - 50.0 + 18.0 * row as f64);
            canvas.dot(x, y, 2.0, Tone::Ink);
            if x > frame.mid_x() {
                canvas.text(x - 6.0, y, name).end().halo();
            } else {
                canvas.text(x + 6.0, y, name).halo();
            }
        }
    });
}
