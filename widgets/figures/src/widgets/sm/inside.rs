//! One SM: its four partitions, beside the memory that they share.

use super::{Inputs, L1, REGISTER_FILE_KB};
use warpbook_kit::{Axis, Canvas, Grid, Rect, Scale, Tone};
use warpbook_model::hardware::gpu::{Gpu, PARTITIONS};
use warpbook_model::hardware::sm::{PARTITION_ROWS, Split, partition_warps, warp_rows};
use warpbook_model::notation::text::number;

const SHARED: Tone = Tone::Hue(1);

pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs, warps: u32, split: Split) {
    let (gpu, registers) = (inputs.gpu.get(), inputs.registers.get());
    let file = Rect::new(1.0, 88.0, canvas.pick(358.0, 338.0), canvas.pick(256.0, 200.0));
    let partitions = Grid::new(file, 1, PARTITIONS as usize, 6.0);
    canvas.heading("Four partitions");
    canvas.aside(&format!("one of the {}'s {} SMs", gpu.name, gpu.sms));
    canvas.text(1.0, file.y - 11.0, "Register file").bold();
    canvas.note(file.right(), file.y - 11.0, &format!("{} KB in all", number(REGISTER_FILE_KB))).end();
    for index in 0..PARTITIONS {
        partition(canvas, partitions.nth(index as usize), gpu, index, warps, registers);
    }
    // The pool is as wide as the four quarters of the register file together, so heights compare.
    let (width, y) = (partitions.nth(0).w * f64::from(PARTITIONS), canvas.pick(file.y, file.bottom() + 60.0));
    let height = file.h * f64::from(gpu.l1_kb) / REGISTER_FILE_KB;
    pool(canvas, Rect::new(canvas.pick(canvas.width() - 1.0 - width, 10.0), y, width, height), inputs, split);
    let legend = [(Tone::Primary, "resident warp"), (Tone::Hatched, "rounding"), (Tone::Faint, "free")];
    canvas.end_with_legend(y + canvas.pick(file.h + 46.0, height + 18.0), &legend);
}

/// A partition's scheduler and warp slots, its quarter of the register file, and its arithmetic.
fn partition(canvas: &mut Canvas, file: Rect, gpu: &Gpu, index: u32, warps: u32, registers: u32) {
    let scheduler = Rect { y: 20.0, h: 40.0, ..file };
    canvas.rect(scheduler, Tone::Muted).hollow().round(4.0);
    canvas.text(scheduler.mid_x(), 30.0, "Scheduler").middle();
    canvas.rect(Rect { y: file.bottom() + 6.0, h: 22.0, ..file }, Tone::Muted).hollow().round(4.0);
    canvas.text(file.mid_x(), file.bottom() + 17.0, "Arithmetic").middle();
    let slots = Grid::new(Rect::new(file.x + 6.0, 39.0, file.w - 12.0, 16.0), 2, 8, 2.0);
    canvas.rect(file, Tone::Faint);
    let (rows, row_height) = (warp_rows(registers), file.h / f64::from(PARTITION_ROWS));
    for slot in 0..gpu.max_warps / PARTITIONS {
        if slot >= partition_warps(index, warps) {
            canvas.rect(slots.nth(slot as usize), Tone::Rule);
            continue;
        }
        let (warp, first) = (slot * PARTITIONS + index, slot * rows);
        let tip = format!("Warp {warp}: rows {first} to {}", first + rows - 1);
        let own = Rect {
            y: file.y + row_height * f64::from(first),
            h: (row_height * f64::from(registers) - 0.8).max(0.3),
            ..file
        };
        canvas.rect(slots.nth(slot as usize), Tone::Primary).group(warp as usize).tip(&tip);
        canvas.cell(own, Tone::Primary, &format!("warp {warp}")).group(warp as usize).tip(&tip);
        if rows > registers {
            canvas.rect(Rect { y: own.bottom(), h: row_height * f64::from(rows - registers), ..file }, Tone::Hatched);
        }
    }
}

/// The memory that L1 and shared memory divide, with a notch at each setting.
fn pool(canvas: &mut Canvas, frame: Rect, inputs: &Inputs, split: Split) {
    let gpu = inputs.gpu.get();
    canvas.text(frame.x, frame.y - 11.0, "Shared memory and L1").bold();
    canvas.note(frame.right(), frame.y - 11.0, &format!("{} KB for all four", gpu.l1_kb)).end();
    let scale = Scale::linear(0.0, gpu.l1_kb.into()).over(frame.y, frame.bottom());
    let edge = scale.at(split.shared_kb.into());
    let (name, is_thin) = (format!("Shared memory, {} KB", split.shared_kb), edge - frame.y < 14.0);
    canvas.cell(Rect { h: edge - frame.y, ..frame }, SHARED, if is_thin { "" } else { &name });
    canvas.cell(Rect { y: edge, h: frame.bottom() - edge, ..frame }, L1, &format!("L1 cache, {} KB", split.l1_kb));
    if is_thin {
        canvas.note(frame.mid_x(), edge + 11.0, &["↑ ", &name].concat()).middle();
    }
    for &choice in gpu.shared_choices_kb {
        let y = scale.at(choice.into());
        canvas.line(frame.right() - 8.0, y, frame.right(), y, Tone::Muted);
    }
    canvas.line(frame.x, edge, frame.right(), edge, Tone::Ink).bold();
    canvas.rect(frame, Tone::Clear).drags(inputs.shared, Axis::Y, &scale);
}
