//! One warp's access to global memory, on the sector strip.

use crate::figure::Report;
use crate::inputs::Inputs;
use crate::kit::sector_strip::{self, Strip};
use crate::kit::{Canvas, Rect, Tone, lanes};
use crate::{Param, Readout, Refusal, Widget};
use warpbook_model::memory::{Direction, WarpAccess};
use warpbook_model::text::{count, percent};

pub(super) static WIDGET: Widget = Widget::new(
    "coalescing",
    "Which 32-byte sectors of global memory one warp's load or store touches, and how much of them it uses.",
    &[
        lanes::INDEX,
        lanes::STRIDE,
        lanes::THREADS,
        lanes::ACTIVE,
        lanes::WIDTH,
        Param::int("offset", "Offset", 0, 1 << 20, "0")
            .slider(128.0, 4.0)
            .unit("B")
            .help("Bytes added to a 256-byte-aligned base."),
        lanes::ACCESS,
        Param::choice("unit", "Count in", "32:32 B sectors|64:64 B DRAM fetches|128:128 B transactions", "32")
            .help("The bytes fetched at a time, for `fetches`, `bytes_moved` and `efficiency`."),
        Param::int("span", "Lines shown", 1, 8, "4").authored().help("The fewest lines that the strip shows."),
        Param::int("pitch", "Matrix width", 1, 1 << 20, "64")
            .authored()
            .help("The elements in a row, if memory is read as a row-major matrix for `rows` and `columns`."),
        Param::step("Fetch", 3.0),
    ],
    &[
        Readout::new("sectors", "Sectors"),
        Readout::new("lines", "Lines"),
        Readout::new("fetches", "Fetches").quiet(),
        Readout::new("bytes_used", "Used").unit("B"),
        Readout::new("bytes_moved", "Moved").unit("B"),
        Readout::new("efficiency", "Efficiency").share(),
        Readout::new("rows", "Rows spanned").quiet(),
        Readout::new("columns", "Columns spanned").quiet(),
    ],
    draw,
);

fn draw(inputs: &Inputs, canvas: &mut Canvas, report: &mut Report) -> Result<(), Refusal> {
    let access = lanes::access(inputs, inputs.int("offset"), &[])?;
    let unit = inputs.count("unit");
    let fetches = access.units(unit.into()).len() as u32;
    let (used, moved) = (access.bytes_used() as f64, f64::from(fetches * unit));
    let efficiency = if fetches == 0 { 0.0 } else { used / moved };
    let arrived = inputs.step(fetches);
    let noun = match unit {
        32 => "sector",
        64 => "piece",
        _ => "line",
    };
    let verb = if access.direction == Direction::Load { "reads" } else { "writes" };

    let strip =
        Strip { access: &access, unit: unit.into(), arrived: arrived as usize, lines: inputs.count("span").into() };
    let top = canvas.pick(22.0, 36.0);
    canvas
        .text(1.0, 8.0, &format!("Each lane {verb} {} of the memory below", count(access.width.into(), "byte")))
        .bold();
    strip.draw(canvas, top);

    let tray = Rect::new(1.0, top + sector_strip::HEIGHT + 26.0, canvas.width - 2.0, canvas.pick(24.0, 40.0));
    canvas.text(1.0, tray.y - 13.0, "What is moved").bold();
    canvas
        .note(tray.right(), tray.y - 13.0, &format!("{} of {unit} bytes", count(arrived.into(), noun)))
        .end()
        .secret();
    strip.tray(canvas, tray);
    let legend = [(Tone::Teal, "used"), (Tone::Hatched, "moved, not used"), (Tone::Faint, "not moved")];
    canvas.end_with_legend(tray.bottom() + 20.0, &legend);

    report.number("sectors", access.sectors().into());
    report.number("lines", access.lines().into());
    report.number("fetches", fetches.into());
    report.number("bytes_used", used);
    report.number("bytes_moved", moved);
    report.number("efficiency", efficiency);
    let (width, pitch) = (u64::from(access.width), u64::from(inputs.count("pitch")));
    report.number("rows", spanned(&access, &|address| address / width / pitch));
    report.number("columns", spanned(&access, &|address| address / width % pitch));
    report.describe(format!(
        "A warp with {} {verb} {} in {}, and uses {} of the {} moved.",
        count(access.mask.count_ones().into(), "active lane"),
        count(access.sectors().into(), "sector"),
        count(access.lines().into(), "line"),
        percent(efficiency),
        count(moved, "byte")
    ));
    Ok(())
}

/// How many places lie from the lowest to the highest that the lanes' addresses have, both included.
fn spanned(access: &WarpAccess, place: &dyn Fn(u64) -> u64) -> f64 {
    let (mut first, mut end) = (u64::MAX, 0);
    for (_, address) in access.lanes() {
        (first, end) = (first.min(place(address)), end.max(place(address) + 1));
    }
    end.saturating_sub(first) as f64
}
