//! The roofline of a GPU, with an intensity or a named operation placed on it.

use crate::pictures::roof::{self, INTENSITIES};
use warpbook_kit::{Axis, Canvas, Chart, Choices, Input, Output, Parameter, Refusal, Table, Text, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::hardware::gpu::Precision;
use warpbook_model::hardware::roofline::{Operation, Roof};
use warpbook_model::notation::text::{number, percent, prefixed};

/// The side of the piece of the result that a block of 16 × 16 threads makes, with 8 × 8 each.
const REGISTER_TILE: f64 = 128.0;
const HEAD_SIZE: f64 = 128.0;

const PRECISIONS: Choices<Precision> = choices![
    Precision::Fp32 => "fp32": "FP32",
    Precision::Tf32 => "tf32": "TF32",
    Precision::Bf16 => "bf16": "BF16",
    Precision::Fp16 => "fp16": "FP16",
    Precision::Fp8 => "fp8": "FP8",
    Precision::Fp4 => "fp4": "FP4",
];

/// The operations on offer.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Any,
    Add,
    Softmax,
    Matvec,
    Naive,
    Tiled,
    Registers,
    Attention,
    Flash,
    Chain,
    Fused,
}

const OPERATIONS: Choices<Named> = choices![
    Named::Any => "any": "Any",
    Named::Add => "add": "Vector add",
    Named::Softmax => "softmax": "Softmax",
    Named::Matvec => "matvec": "Matrix × vector",
    Named::Naive => "naive": "Naive matmul",
    Named::Tiled => "tiled": "Tiled matmul",
    Named::Registers => "registers": "Register tiles",
    Named::Attention => "attention": "Attention",
    Named::Flash => "flash": "Fused attention",
    Named::Chain => "chain": "Unfused chain",
    Named::Fused => "fused": "Fused chain",
];

parameters! {
    struct Inputs {
        gpu: &'static Gpu = Parameter::gpu(),
        precision: Precision = Parameter::choice("Precision", PRECISIONS, "fp32")
            .help("The format of the arithmetic and of the data. All but `fp32` run on tensor cores."),
        operation: Named = Parameter::choice("Operation", OPERATIONS, "any")
            .help("An operation whose intensity is computed from its FLOPs and bytes; `any` takes `intensity` as given."),
        intensity: f64 = Parameter::real("Intensity", 0.0, 1e12, "1")
            .log()
            .slider_from(INTENSITIES.0)
            .slider(INTENSITIES.1, 0.0)
            .unit("FLOP/B")
            .help("FLOPs per byte moved."),
        size: u32 = Parameter::int("Size N", 128, 65_536, "4096")
            .log()
            .help("The length of an operation's vectors and the side of its matrices."),
        tile: u32 = Parameter::int("Tile side", 1, 32, "32").log().help("The side of `tiled`'s shared-memory tile."),
        length: u32 = Parameter::int("Operations in the chain", 1, 64, "8")
            .help("How many one-FLOP steps `chain` and `fused` apply to each element."),
        levels: Text = Parameter::text("Levels", "")
            .authored()
            .help("Speeds whose intensity is not known, drawn as lines. One to a line: `Label: TFLOP/s; precision`."),
    }
}

readouts! {
    struct Report {
        intensity: f64 = Output::number("Intensity").unit("FLOP/B"),
        ridge: f64 = Output::number("Ridge").unit("FLOP/B"),
        attainable: f64 = Output::number("At most").unit("TFLOP/s"),
        share: f64 = Output::number("Of peak").share(),
        bound: &'static str = Output::text("Limited by").words("memory|compute"),
        peak: f64 = Output::number("Peak").unit("TFLOP/s").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!("roofline", "The most FLOP/s that a GPU can reach at each arithmetic intensity, with an operation placed under it.", Inputs, Report, draw)
.takes_data("Measured kernels, drawn as dots: columns `label`, `intensity` and `tflops`. If there is a column `precision`, only its rows for the chosen precision are drawn.");

/// The operation with this name, and the one that it improves on, or else `Any`.
fn operation(name: Named, inputs: &Inputs) -> Option<(Operation, Named)> {
    let length = inputs.length.get().into();
    Some(match name {
        Named::Add => (Operation::VectorAdd, Named::Any),
        Named::Softmax => (Operation::Softmax, Named::Any),
        Named::Matvec => (Operation::MatrixVector, Named::Any),
        Named::Naive => (Operation::Matmul { tile: 1.0 }, Named::Any),
        Named::Tiled => (Operation::Matmul { tile: inputs.tile.get().into() }, Named::Naive),
        Named::Registers => (Operation::Matmul { tile: REGISTER_TILE }, Named::Tiled),
        Named::Attention => (Operation::Attention { head: HEAD_SIZE, fused: false }, Named::Any),
        Named::Flash => (Operation::Attention { head: HEAD_SIZE, fused: true }, Named::Attention),
        Named::Chain => (Operation::Chain { length, fused: false }, Named::Any),
        Named::Fused => (Operation::Chain { length, fused: true }, Named::Chain),
        Named::Any => return None,
    })
}

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (gpu, precision, name) = (inputs.gpu.get(), inputs.precision.get(), inputs.operation.get());
    let roof = Roof::new(gpu, precision).map_err(|reason| inputs.precision.refuse(reason))?;
    let work = |name| {
        operation(name, inputs)
            .map(|(chosen, before)| (chosen.work(inputs.size.get().into(), precision.bytes()), before))
    };
    let intensity = work(name).map_or(inputs.intensity.get(), |(work, _)| work.intensity());
    let (attainable, bound) =
        (roof.attainable(intensity), if roof.memory_bound(intensity) { "memory" } else { "compute" });

    let frame = canvas.chart_frame(canvas.pick(280.0, 250.0));
    // Measured points crowd under one roof, so they get no room for higher ones.
    let top = if inputs.table().is_some() { 3.0 * roof.peak } else { roof::TOP };
    let chart = roof::draw_up_to(canvas, frame, &roof, intensity, top);
    canvas.text(frame.right(), 9.0, &format!("{}, {}", gpu.name, precision.name())).end().bold();
    draw_ridge(canvas, &chart, &roof);
    draw_levels(canvas, &chart, inputs.levels, precision)?;

    if let Some(table) = inputs.table() {
        draw_measured(canvas, &chart, table, precision)?;
    } else {
        let (x, y) = roof::spot(&chart, &roof, intensity);
        let before =
            work(name).and_then(|(_, before)| Some((roof::spot(&chart, &roof, work(before)?.0.intensity()), before)));
        canvas.secretly(|canvas| {
            roof::place(canvas, &chart, &roof, intensity, 0);
            if let Some(((from_x, from_y), before)) = before.filter(|((from_x, _), _)| x - from_x > 14.0) {
                canvas.dot(from_x, from_y, 4.0, Tone::Muted);
                let tip = (x - 2.0, from_y.max(y + 12.0));
                canvas.arrow(from_x + 7.0, from_y, tip.0, tip.1, Tone::Ink);
                canvas.keep_clear((from_x, from_y), tip);
                canvas
                    .label_near(from_x, from_y + 4.0, OPERATIONS.label(before), frame)
                    .map(|text| text.tone(Tone::Muted));
            }
            if let Some((work, _)) = work(name) {
                let sum = format!("{} ÷ {}", prefixed(work.flops, "FLOP"), prefixed(work.bytes, "B"));
                canvas.note(frame.x + 8.0, frame.y + 12.0, &sum).halo();
                canvas.label_near(x, y, OPERATIONS.label(name), frame).map(|text| text.bold().key("name", 0));
            } else {
                canvas.rect(frame, Tone::Clear).drags(inputs.intensity, Axis::X, &chart.x);
            }
        });
    }

    let description = if inputs.table().is_some() {
        format!(
            "Measured kernels under the {}'s roof, which reaches its {} peak of {} TFLOP/s at a ridge of {} FLOP per byte.",
            gpu.name,
            precision.name(),
            number(roof.peak),
            number(roof.ridge())
        )
    } else {
        format!(
            "At {} FLOP per byte, against a ridge of {}, {bound} limits the {} to {} TFLOP/s, {} of its {} peak.",
            number(intensity),
            number(roof.ridge()),
            gpu.name,
            number(attainable),
            percent(attainable / roof.peak),
            precision.name()
        )
    };
    Ok(Report {
        intensity,
        ridge: roof.ridge(),
        attainable,
        share: attainable / roof.peak,
        bound,
        peak: roof.peak,
        description,
    })
}

fn draw_ridge(canvas: &mut Canvas, chart: &Chart, roof: &Roof) {
    let (x, y) = (chart.x.at(roof.ridge()), chart.frame.bottom() - 12.0);
    let (left, right) = canvas.pick(("limited by memory", "limited by arithmetic"), ("memory", "maths"));
    canvas.text(x - 8.0, y, left).end().tone(Tone::Warning).halo().secret().key("limit", 0);
    canvas.text(x + 8.0, y, right).tone(Tone::Primary).halo().secret().key("limit", 1);
    let top = chart.y.at(roof.peak);
    canvas.line(x, top, x, chart.frame.bottom(), Tone::Idle).secret().key("ridge", 0);
    if chart.frame.right() - x > 130.0 {
        canvas.note(x, top - 16.0, &format!("ridge {}", number(roof.ridge()))).middle().halo().secret().key("ridge", 1);
    }
}

/// A dashed line for each of the listed speeds that is of this precision.
fn draw_levels(canvas: &mut Canvas, chart: &Chart, levels: Input<Text>, precision: Precision) -> Result<(), Refusal> {
    for line in levels.text().lines().map(str::trim).filter(|line| !line.is_empty()) {
        let level = line.split_once(':').and_then(|(label, rest)| {
            let (rate, of) = rest.split_once(';')?;
            Some((label.trim(), Table::number(rate.trim()).filter(|&rate| rate > 0.0)?, Precision::find(of.trim())?))
        });
        let Some((label, rate, of)) = level else {
            let message =
                format!("expected a label, TFLOP/s and a precision, as in `cuBLAS: 51.7; fp32`, not `{line}`");
            return Err(levels.refuse(message));
        };
        if of == precision && !chart.y.holds(rate) {
            canvas.no_room_for(label);
        } else if of == precision {
            let (frame, y) = (chart.frame, chart.y.at(rate));
            canvas.line(frame.x, y, frame.right(), y, Tone::Ink).dashed();
            canvas.keep_clear((frame.x, y), (frame.right(), y));
            canvas.text(frame.x + 4.0, y - 9.0, &[label, ": ", &number(rate)].concat()).halo();
        }
    }
    Ok(())
}

fn draw_measured(canvas: &mut Canvas, chart: &Chart, table: &Table, precision: Precision) -> Result<(), Refusal> {
    let (labels, intensities, rates) = (table.texts("label")?, table.numbers("intensity")?, table.numbers("tflops")?);
    let precisions = table.texts("precision").ok();
    let shown = |row: &usize| precisions.as_ref().is_none_or(|column| Table::matches(column[*row], precision.id()));
    let rows: Vec<usize> = (0..labels.len()).filter(shown).collect();
    for &row in &rows {
        let tip = format!("{}: {} TFLOP/s at {} FLOP/B", labels[row], number(rates[row]), number(intensities[row]));
        chart.mark(canvas, (intensities[row], rates[row]), 4.0, Tone::Ink).tip(&tip);
    }
    for &row in &rows {
        let (x, y) = chart.at(intensities[row], rates[row]);
        canvas.label_near(x, y, labels[row], chart.frame);
    }
    Ok(())
}
