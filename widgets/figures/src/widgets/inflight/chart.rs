//! Bandwidth against warps: the model's curve, among any measurements.

use super::Inputs;
use warpbook_kit::{Axis, Canvas, Chart, Rect, Refusal, Scale, Table, Tone};
use warpbook_model::hardware::gpu::{Gpu, H100};
use warpbook_model::hardware::inflight::{Flow, bandwidth_delay_product};
use warpbook_model::notation::text::{count, number, prefixed};

/// The straight pieces in a curve.
const SEGMENTS: u32 = 48;

pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs, warps: f64) -> Result<(), Refusal> {
    let (gpu, bytes) = (inputs.gpu.get(), inputs.bytes.get());
    let frame = Rect::new(44.0, canvas.height + 30.0, canvas.width() - 56.0, 240.0);
    let chart = Chart::new(frame, Scale::log(1.0, 64.0), Scale::linear(0.0, gpu.bandwidth * 1.1));
    chart.axes(canvas, "Warps per SM", "GB/s");
    let (peak, label) = (chart.y.at(gpu.bandwidth), prefixed(gpu.bandwidth * 1e9, "B/s"));
    canvas.line(frame.x, peak, frame.right(), peak, Tone::Muted);
    canvas.note(frame.x + 4.0, peak - 9.0, &format!("{} peak: {label}", gpu.name)).halo();
    canvas.rect(frame, Tone::Clear).drags(inputs.warps, Axis::X, &chart.x);

    canvas.polyline(&unloaded_curve(&chart, gpu, bytes), Tone::Warning).dashed().secret();
    canvas.polyline(&model_curve(&chart, gpu, bytes), Tone::Primary).bold().secret();
    let (x, y) = chart.at(warps, Flow::new(gpu, warps, bytes).bandwidth());
    canvas.dot(x, y, 6.5, Tone::Primary).secret();
    let mut legend = vec![(Tone::Primary, "model"), (Tone::Warning, "if latency never rose")];
    if let Some(table) = inputs.table().filter(|_| gpu.id == H100.id) {
        measurements(canvas, inputs, &chart, table)?;
        legend.push((Tone::Ink, "measured"));
    }
    canvas.height = canvas.legend(frame.bottom() + 52.0, &legend) - 8.0;
    Ok(())
}

/// A dot for each measurement, and the model's curve for each number of bytes that was measured.
fn measurements(canvas: &mut Canvas, inputs: &Inputs, chart: &Chart, table: &Table) -> Result<(), Refusal> {
    let (gpu, chosen) = (inputs.gpu.get(), inputs.bytes.get());
    let (warps, sizes, rates) = (table.numbers("warps")?, table.numbers("bytes")?, table.numbers("gb_per_s")?);
    let mut curves: Vec<(u32, Vec<(f64, f64)>)> = Vec::new();
    for row in 0..rates.len() {
        let bytes = (sizes[row] as u32).clamp(1, 1024);
        if curves.iter().all(|curve| curve.0 != bytes) {
            let points = model_curve(chart, gpu, bytes);
            canvas.polyline(&points, Tone::Idle);
            curves.push((bytes, points));
        }
        let (x, y) = chart.at(warps[row], rates[row]);
        let tip = format!("Measured: {} GB/s with {} and {bytes} bytes", number(rates[row]), count(warps[row], "warp"));
        let tone = if bytes == chosen { Tone::Ink } else { Tone::Muted };
        canvas.dot(x, y, 3.2, tone).tip(&tip).sets(inputs.bytes, bytes).secret();
    }
    let unloaded = unloaded_curve(chart, gpu, chosen);
    for points in curves.iter().map(|curve| &curve.1).chain([&unloaded]) {
        points.windows(2).for_each(|ends| canvas.keep_clear(ends[0], ends[1]));
    }
    // A curve is named where it passes the middle of the chart, or else at its end.
    for (bytes, points) in &curves {
        let (x, y) =
            *points.iter().find(|point| point.1 < chart.frame.mid_y() + 10.0).unwrap_or(&points[SEGMENTS as usize]);
        if let Some(label) = canvas.label_near(x, y, &format!("{bytes} B"), chart.frame) {
            label.tone(Tone::Muted);
        }
    }
    Ok(())
}

fn model_curve(chart: &Chart, gpu: &Gpu, bytes: u32) -> Vec<(f64, f64)> {
    curve(chart, gpu, bytes, gpu.max_warps.into(), &Flow::bandwidth)
}

/// The bandwidth if latency never rose, as far as the peak.
fn unloaded_curve(chart: &Chart, gpu: &Gpu, bytes: u32) -> Vec<(f64, f64)> {
    let enough_warps = bandwidth_delay_product(gpu) / Flow::new(gpu, 1.0, bytes).in_flight;
    let most_warps = enough_warps.max(1.0).min(gpu.max_warps.into());
    curve(chart, gpu, bytes, most_warps, &|flow| gpu.bandwidth.min(flow.in_flight / flow.trip_ns))
}

/// The points of a rate, from one warp to `most_warps`.
fn curve(chart: &Chart, gpu: &Gpu, bytes: u32, most_warps: f64, rate: &dyn Fn(&Flow) -> f64) -> Vec<(f64, f64)> {
    let point = |at: u32| {
        let warps = Scale::log(1.0, most_warps).value(f64::from(at) / f64::from(SEGMENTS));
        chart.at(warps, rate(&Flow::new(gpu, warps, bytes)))
    };
    (0..=SEGMENTS).map(point).collect()
}
