//! One sector of values in a storage format, the scales that go with it, and each GPU's peak.

use warpbook_kit::{Canvas, Choices, Output, Parameter, Rect, Refusal, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::{GPUS, Gpu, Precision};
use warpbook_model::hardware::memory::SECTOR_BYTES;
use warpbook_model::notation::text::{count, number};
use warpbook_model::numbers::float::FP32;
use warpbook_model::numbers::formats::{SCALE_BITS, STORAGES, Storage};

const FORMATS: Choices<Storage> = choices![
    STORAGES[0] => "fp32": "FP32",
    STORAGES[1] => "tf32": "TF32",
    STORAGES[2] => "fp16": "FP16",
    STORAGES[3] => "bf16": "BF16",
    STORAGES[4] => "fp8": "FP8",
    STORAGES[5] => "mxfp8": "MXFP8",
    STORAGES[6] => "mxfp6": "MXFP6",
    STORAGES[7] => "mxfp4": "MXFP4",
    STORAGES[8] => "nvfp4": "NVFP4",
];

parameters! {
    struct Inputs {
        format: Storage = Parameter::choice("Format", FORMATS, "nvfp4").help("How a matmul's inputs are stored."),
        gpu: &'static Gpu = Parameter::gpu(),
    }
}

readouts! {
    struct Report {
        values: f64 = Output::number("Values in 32 B"),
        bits_per_value: f64 = Output::number("True bits per value"),
        peak: f64 = Output::number("Peak").unit("TFLOP/s").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "formats",
    "How many values of a format fit in 32 bytes, what their scales add, and each GPU's dense peak in it.",
    Inputs,
    Report,
    draw
);

const SECTOR_BITS: u32 = 8 * SECTOR_BYTES as u32;
/// The gap between two values.
const SEAM: f64 = 1.2;
/// The bars of the peaks start after the GPUs' names, and leave room for a number at their end.
const BARS_LEFT: f64 = 68.0;
const NUMBER_WIDTH: f64 = 42.0;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (storage, gpu) = (inputs.format.get(), inputs.gpu.get());
    let name = storage.name.to_ascii_uppercase();
    canvas.heading(&format!("One 32-byte sector of {name}"));
    canvas.secretly(|canvas| draw_sector(canvas, storage));
    draw_peaks(inputs, canvas, storage);

    let peak = storage.peak(gpu);
    Ok(Report {
        values: storage.values_per_sector(),
        bits_per_value: storage.bits_per_value(),
        peak: peak.unwrap_or(0.0),
        description: format!(
            "A sector holds {} {name} values, at {} bits each with any scales; the {} {}.",
            number(storage.values_per_sector()),
            number(storage.bits_per_value()),
            gpu.name,
            peak.map_or("cannot multiply them directly".into(), |peak| format!("peaks at {} TFLOP/s", number(peak)))
        ),
    })
}

/// The sector's values, and under them each block's scale. A bit is as wide in both.
fn draw_sector(canvas: &mut Canvas, storage: Storage) {
    canvas.gap(1.0);
    let values_row = canvas.band(30.0);
    canvas.gap(11.0);
    let scales_row = canvas.band(16.0);
    let legend_y = canvas.band(45.0).y + 16.0;
    let bracket_y = scales_row.y - 4.0;

    let bit_width = (canvas.width() - 1.0) / f64::from(SECTOR_BITS);
    let span = |row: Rect, first: u32, bits: u32| Rect {
        x: row.x + bit_width * f64::from(first),
        w: bit_width * f64::from(bits.min(SECTOR_BITS - first)) - SEAM,
        ..row
    };
    let (used, unused) = (storage.element.bits(), storage.bits - storage.element.bits());
    for first in (0..SECTOR_BITS).step_by(storage.bits as usize) {
        let block = storage.scale.map_or(0, |(values, _)| first / storage.bits / values);
        canvas.cell(span(values_row, first, used), Tone::Primary, "").group(block as usize);
        if unused > 0 {
            canvas.rect(span(values_row, first + used, unused), Tone::Hatched);
        }
    }

    let value_entry = format!("{used}-bit {} value", storage.element.name.to_ascii_uppercase());
    if let Some((values, format)) = storage.scale {
        let block_bits = values * storage.bits;
        for (block, first) in (0..SECTOR_BITS).step_by(block_bits as usize).enumerate() {
            let (run, scale) = (span(values_row, first, block_bits), span(scales_row, 0, SCALE_BITS));
            canvas.bracket(run.x + 1.0, run.right() - 1.0, bracket_y, "");
            canvas.cell(Rect { x: run.mid_x() - scale.w / 2.0, ..scale }, Tone::Warning, "").group(block);
        }
        let scale_entry = format!("{} scale for every {values}", format.name.to_ascii_uppercase());
        canvas.legend(legend_y, &[(Tone::Primary, &value_entry), (Tone::Warning, &scale_entry)]);
    } else {
        canvas.bracket(values_row.x, values_row.right(), bracket_y, &count(storage.values_per_sector(), "value"));
        let legend = [(Tone::Primary, value_entry.as_str()), (Tone::Hatched, "moved, not used")];
        canvas.legend(legend_y, if unused > 0 { &legend } else { &legend[..1] });
    }
}

/// A bar for each GPU's peak in the format, over a thin one for its peak in FP16.
fn draw_peaks(inputs: &Inputs, canvas: &mut Canvas, storage: Storage) {
    let title = if storage.element == FP32 { "Peak without tensor cores" } else { "Dense tensor-core peak" };
    canvas.heading(&format!("{title}, TFLOP/s"));
    canvas.gap(1.0);
    let fastest = GPUS.iter().filter_map(|gpu| gpu.peak(Precision::Fp4)).fold(1.0, f64::max);
    let room = canvas.width() - BARS_LEFT - NUMBER_WIDTH;
    let bar = |row: Rect, peak: f64| Rect { x: BARS_LEFT, w: (room * peak / fastest).max(1.0), ..row };
    for gpu in &GPUS {
        let (row, thin_row) = canvas.band(18.0).split_top(13.0, 1.0);
        canvas.gap(7.0);
        let fp16_peak = gpu.peak(Precision::Fp16).unwrap_or(0.0);
        canvas.text(BARS_LEFT - 8.0, row.y + 8.0, gpu.name).end();
        canvas.rect(bar(thin_row, fp16_peak), Tone::Idle);
        if let Some(peak) = storage.peak(gpu) {
            let tip = format!("{} ({}): {} times its FP16 peak", gpu.name, gpu.architecture, number(peak / fp16_peak));
            canvas.rect(bar(row, peak), Tone::Primary).tip(&tip).sets(inputs.gpu, gpu);
            canvas.text(bar(row, peak).right() + 5.0, row.mid_y(), &number(peak));
        } else {
            canvas.note(BARS_LEFT, row.mid_y(), "not supported");
        }
    }
    canvas.end_with_legend(canvas.height + 8.0, &[(Tone::Primary, "this format"), (Tone::Idle, "FP16, to compare")]);
}

#[cfg(test)]
mod tests {
    use super::{FORMATS, STORAGES};

    #[test]
    fn every_storage_is_offered_under_its_own_name() {
        for storage in STORAGES {
            assert_eq!(FORMATS.word(storage), storage.name);
        }
    }
}
