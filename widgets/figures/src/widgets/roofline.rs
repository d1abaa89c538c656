//! The roofline of a GPU, with an intensity or a named operation placed on it.

use crate::figure::Report;
use crate::inputs::Inputs;
use crate::kit::roof::{self, INTENSITIES};
use crate::kit::{Canvas, Chart, Rect, Tone};
use crate::{Param, Readout, Refusal, Table, Widget};
use warpbook_model::gpu::Precision;
use warpbook_model::roofline::{Operation, Roof};
use warpbook_model::text::{number, percent, prefixed};

const OPERATIONS: &str = "any:Any|add:Vector add|softmax:Softmax|matvec:Matrix × vector|naive:Naive matmul|\
    tiled:Tiled matmul|registers:Register tiles|attention:Attention|flash:Fused attention|chain:Unfused chain|fused:Fused chain";
const OPERATION: Param = Param::choice("operation", "Operation", OPERATIONS, "any")
    .help("An operation whose intensity is computed from its FLOPs and bytes; `any` takes `intensity` as given.");

/// The side of the piece of the result that a block of 16 × 16 threads makes, with 8 × 8 each.
const REGISTER_TILE: f64 = 128.0;
const HEAD_SIZE: f64 = 128.0;

pub(super) static WIDGET: Widget = Widget::new(
    "roofline",
    "The most FLOP/s that a GPU can reach at each arithmetic intensity, with an operation placed under it.",
    &[
        Param::gpu(),
        Param::choice("precision", "Precision", "fp32:FP32|tf32:TF32|bf16:BF16|fp16:FP16|fp8:FP8|fp4:FP4", "fp32")
            .help("The format of the arithmetic and of the data. All but `fp32` run on tensor cores."),
        OPERATION,
        Param::real("intensity", "Intensity", 0.0, 1e12, "1")
            .log()
            .slider_from(INTENSITIES.0)
            .slider(INTENSITIES.1, 0.0)
            .unit("FLOP/B")
            .help("FLOPs per byte moved."),
        Param::int("size", "Size N", 128, 65_536, "4096").log().help("The length of an operation's vectors and the side of its matrices."),
        Param::int("tile", "Tile side", 1, 32, "32").log().help("The side of `tiled`'s shared-memory tile."),
        Param::int("length", "Operations in the chain", 1, 64, "8").help("How many one-FLOP steps `chain` and `fused` apply to each element."),
        Param::text("levels", "Levels", "").authored().help("Speeds whose intensity is not known, drawn as lines. One to a line: `Label: TFLOP/s; precision`."),
    ],
    &[
        Readout::new("intensity", "Intensity").unit("FLOP/B"),
        Readout::new("ridge", "Ridge").unit("FLOP/B"),
        Readout::new("attainable", "At most").unit("TFLOP/s"),
        Readout::new("share", "Of peak").share(),
        Readout::new("bound", "Limited by").words("memory|compute"),
        Readout::new("peak", "Peak").unit("TFLOP/s").quiet(),
    ],
    draw,
)
.takes_data("Measured kernels, drawn as dots: columns `label`, `intensity` and `tflops`. If there is a column `precision`, only its rows for the chosen precision are drawn.");

/// The operation with this name, and the name of the one that it improves on.
fn operation(name: &str, inputs: &Inputs) -> Option<(Operation, &'static str)> {
    let length = inputs.real("length");
    Some(match name {
        "add" => (Operation::VectorAdd, ""),
        "softmax" => (Operation::Softmax, ""),
        "matvec" => (Operation::MatrixVector, ""),
        "naive" => (Operation::Matmul { tile: 1.0 }, ""),
        "tiled" => (Operation::Matmul { tile: inputs.real("tile") }, "naive"),
        "registers" => (Operation::Matmul { tile: REGISTER_TILE }, "tiled"),
        "attention" => (Operation::Attention { head: HEAD_SIZE, fused: false }, ""),
        "flash" => (Operation::Attention { head: HEAD_SIZE, fused: true }, "attention"),
        "chain" => (Operation::Chain { length, fused: false }, ""),
        "fused" => (Operation::Chain { length, fused: true }, "chain"),
        _ => return None,
    })
}

fn label(name: &str) -> &'static str {
    OPERATION.choices().into_iter().find(|choice| choice.0 == name).map_or("", |choice| choice.1)
}

fn draw(inputs: &Inputs, canvas: &mut Canvas, report: &mut Report) -> Result<(), Refusal> {
    let precision = Precision::find(inputs.text("precision")).unwrap_or(Precision::Fp32);
    let roof = roof::of(inputs, precision)?;
    let name = inputs.text("operation");
    let work = |name| {
        operation(name, inputs).map(|(chosen, before)| (chosen.work(inputs.real("size"), precision.bytes()), before))
    };
    let intensity = work(name).map_or(inputs.real("intensity"), |(work, _)| work.intensity());
    let (attainable, bound) =
        (roof.attainable(intensity), if roof.memory_bound(intensity) { "memory" } else { "compute" });

    let frame = Rect::new(44.0, 26.0, canvas.width - 54.0, canvas.pick(280.0, 250.0));
    canvas.height = frame.bottom() + 40.0;
    // Measured points crowd under one roof, so they get no room for higher ones.
    let top = if inputs.table.is_some() { 3.0 * roof.peak } else { roof::TOP };
    let chart = roof::draw_up_to(canvas, frame, &roof, intensity, top);
    canvas.text(frame.right(), 9.0, &format!("{}, {}", inputs.gpu().name, precision.name())).end().bold();
    draw_ridge(canvas, &chart, &roof);
    draw_levels(canvas, &chart, inputs.text("levels"), precision)?;

    if let Some(table) = inputs.table {
        draw_measured(canvas, &chart, table, precision)?;
    } else {
        let (x, y) = roof::spot(&chart, &roof, intensity);
        let before =
            work(name).and_then(|(_, before)| Some((roof::spot(&chart, &roof, work(before)?.0.intensity()), before)));
        canvas.secret = true;
        roof::place(canvas, &chart, &roof, intensity);
        if let Some(((from_x, from_y), before)) = before.filter(|((from_x, _), _)| x - from_x > 14.0) {
            canvas.dot(from_x, from_y, 4.0, Tone::Muted);
            let tip = (x - 2.0, from_y.max(y + 12.0));
            canvas.arrow(from_x + 7.0, from_y, tip.0, tip.1, Tone::Ink);
            canvas.keep_clear((from_x, from_y), tip);
            canvas.label_near(from_x, from_y + 4.0, label(before), frame).map(|text| text.tone(Tone::Muted));
        }
        if let Some((work, _)) = work(name) {
            let sum = format!("{} ÷ {}", prefixed(work.flops, "FLOP"), prefixed(work.bytes, "B"));
            canvas.note(frame.x + 8.0, frame.y + 12.0, &sum).halo();
            canvas.label_near(x, y, label(name), frame).map(|text| text.bold());
        } else {
            canvas.rect(frame, Tone::Clear).drags("intensity", "x", &chart.x);
        }
    }

    report.number("intensity", intensity);
    report.number("ridge", roof.ridge());
    report.number("attainable", attainable);
    report.number("share", attainable / roof.peak);
    report.word("bound", bound);
    report.number("peak", roof.peak);
    if inputs.table.is_some() {
        report.describe(format!(
            "Measured kernels under the {}'s roof, which reaches its {} peak of {} TFLOP/s at a ridge of {} FLOP per byte.",
            inputs.gpu().name,
            precision.name(),
            number(roof.peak),
            number(roof.ridge())
        ));
        return Ok(());
    }
    report.describe(format!(
        "At {} FLOP per byte, against a ridge of {}, {bound} limits the {} to {} TFLOP/s, {} of its {} peak.",
        number(intensity),
        number(roof.ridge()),
        inputs.gpu().name,
        number(attainable),
        percent(attainable / roof.peak),
        precision.name()
    ));
    Ok(())
}

fn draw_ridge(canvas: &mut Canvas, chart: &Chart, roof: &Roof) {
    let (x, y) = (chart.x.at(roof.ridge()), chart.frame.bottom() - 12.0);
    let (left, right) = canvas.pick(("limited by memory", "limited by arithmetic"), ("memory", "maths"));
    canvas.text(x - 8.0, y, left).end().tone(Tone::Amber).halo().secret();
    canvas.text(x + 8.0, y, right).tone(Tone::Teal).halo().secret();
    let top = chart.y.at(roof.peak);
    canvas.line(x, top, x, chart.frame.bottom(), Tone::Idle).secret();
    if chart.frame.right() - x > 130.0 {
        canvas.note(x, top - 16.0, &format!("ridge {}", number(roof.ridge()))).middle().halo().secret();
    }
}

/// A dashed line for each of the listed speeds that is of this precision.
fn draw_levels(canvas: &mut Canvas, chart: &Chart, levels: &str, precision: Precision) -> Result<(), Refusal> {
    for line in levels.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let level = line.split_once(':').and_then(|(label, rest)| {
            let (rate, of) = rest.split_once(';')?;
            Some((label.trim(), Table::number(rate.trim()).filter(|&rate| rate > 0.0)?, Precision::find(of.trim())?))
        });
        let Some((label, rate, of)) = level else {
            let message =
                format!("expected a label, TFLOP/s and a precision, as in `cuBLAS: 51.7; fp32`, not `{line}`");
            return Err(Refusal::of("levels", message));
        };
        if of == precision && !chart.y.holds(rate) {
            canvas.lose(label);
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
