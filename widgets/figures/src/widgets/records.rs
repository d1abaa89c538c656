//! One warp reads 32 records: as an array of structs, a struct of arrays, or through shared memory.

mod members;

use crate::figure::Report;
use crate::inputs::Inputs;
use crate::kit::bank_map::BankMap;
use crate::kit::sector_strip::{self, Strip};
use crate::kit::{Canvas, Grid, Rect, Tone, text_width};
use crate::{Param, Readout, Refusal, Widget};
use members::Member;
use warpbook_model::memory::SECTOR_BYTES;
use warpbook_model::records::{Layout, Reading, Record};
use warpbook_model::text::{count, percent};

/// The largest record that the figure has room for. A warp's 32 of them fill this many sectors.
const MAX_BYTES: u32 = 64;

pub(super) static WIDGET: Widget = Widget::new(
    "records",
    "The sectors that one warp touches to read some fields of 32 records, under each way of laying them out.",
    &[
        Param::choice("layout", "Layout", "aos:Array of structs|soa:Struct of arrays|staged:Staged", "aos")
            .help("`staged` copies an array of structs to shared memory in address order, and reads the fields there."),
        Param::text("record", "Record", "float x, y, z, mass")
            .help("The struct's members, up to 64 bytes: types and names, parted by commas or semicolons."),
        Param::int("extra", "More floats", 0, 15, "0").help("Unnamed floats at the end of the record."),
        Param::int("read", "Fields read", 1, 64, "1").help("How many fields, from the first, each thread reads."),
        Param::choice("align", "Alignment", "1:Natural|8|16", "1").help("The struct's `alignas`, in bytes."),
        Param::switch("vector", "Wide loads", false)
            .help("Load a record in pieces as wide as its alignment, and stage 16 bytes at a time. Separate arrays are not affected."),
        Param::step("Load", 1.5),
    ],
    &[
        Readout::new("size", "Record").unit("B"),
        Readout::new("padding", "Padding").unit("B").quiet(),
        Readout::new("fields", "Fields").quiet(),
        Readout::new("loads", "Global loads"),
        Readout::new("sectors", "Sectors asked for"),
        Readout::new("fetched", "Sectors fetched"),
        Readout::new("bytes_used", "Used").unit("B").quiet(),
        Readout::new("efficiency", "Efficiency").share(),
        Readout::new("wavefronts", "Wavefronts").quiet(),
        Readout::new("members", "Members, in alphabetical order").quiet(),
    ],
    draw,
);

/// The record that the parameters describe, and its named members.
fn declared<'a>(inputs: &Inputs<'a>) -> Result<(Record, Vec<Member<'a>>), Refusal> {
    let members = members::read(inputs.text("record"))?;
    let mut sizes: Vec<u32> = members.iter().map(|member| member.kind.bytes).collect();
    let declared = Record::new(&sizes, 1);
    if declared.bytes > MAX_BYTES {
        let message = format!(
            "this record takes {} bytes, and the figure has room for {MAX_BYTES}; remove a member",
            declared.bytes
        );
        return Err(Refusal::of("record", message));
    }
    let end = declared.fields.last().map_or(0, |field| field.offset + field.bytes);
    sizes.resize(sizes.len() + inputs.up_to("extra", (MAX_BYTES - end) / 4) as usize, 4);
    Ok((Record::new(&sizes, inputs.count("align")), members))
}

fn draw(inputs: &Inputs, canvas: &mut Canvas, report: &mut Report) -> Result<(), Refusal> {
    let (record, members) = declared(inputs)?;
    let names: Vec<&str> = members.iter().map(|member| member.name).collect();
    let read = inputs.up_to("read", record.fields.len() as u32) as usize;
    let layout = match inputs.text("layout") {
        "aos" => Layout::Structs,
        "soa" => Layout::Arrays,
        _ => Layout::Staged,
    };
    let reading = Reading::new(&record, layout, read, inputs.on("vector"));
    let (loads, fetched) = (reading.global.len(), reading.footprint().len() as f64);
    let efficiency = reading.bytes_used() as f64 / (fetched * SECTOR_BYTES as f64);
    let done = inputs.step(loads as u32) as usize;
    let step = done.max(1) - 1;

    let first = reading.shared.get(step).or(reading.shared.last()).unwrap_or(&reading.global[step]);
    let piece = first.addresses[0]..first.addresses[0] + u64::from(first.width);
    let tone = |at: usize| match layout {
        _ if at >= read => Tone::Idle,
        Layout::Arrays if at == step => Tone::Teal,
        Layout::Structs | Layout::Staged if piece.contains(&record.fields[at].offset.into()) => Tone::Teal,
        _ => Tone::TealSoft,
    };
    draw_memory(canvas, &record, &names, &tone, layout == Layout::Arrays);
    draw_loads(canvas, &reading, step, done > 0);

    report.number("size", record.bytes.into());
    report.number("padding", record.padding().into());
    report.number("fields", record.fields.len() as f64);
    report.number("loads", loads as f64);
    report.number("sectors", reading.sectors().into());
    report.number("fetched", fetched);
    report.number("bytes_used", reading.bytes_used() as f64);
    report.number("efficiency", efficiency);
    report.number("wavefronts", reading.wavefronts().into());
    report.word("members", &members::listed(&members));
    report.describe(format!(
        "To read {} of each record, the warp makes {}, asks for {} and uses {} of what is fetched.",
        count(read as f64, "field"),
        count(loads as f64, "load"),
        count(reading.sectors().into(), "sector"),
        percent(efficiency)
    ));
    Ok(())
}

/// One of the loads on the sector strip, all that they fetch, and then any load from the staged copy.
fn draw_loads(canvas: &mut Canvas, reading: &Reading, step: usize, begun: bool) {
    let loads = reading.global.len();
    let (load, below_title) = (&reading.global[step], canvas.pick(14.0, 28.0));
    canvas
        .text(1.0, 92.0, &format!("Load {} of {loads}: {} for each lane", step + 1, count(load.width.into(), "byte")))
        .bold();
    Strip { arrived: if begun { usize::MAX } else { 0 }, ..Strip::new(load) }.draw(canvas, 92.0 + below_title);
    let mut y = draw_fetched(canvas, reading, 110.0 + below_title + sector_strip::HEIGHT);
    if let Some(load) = reading.shared.get(step).or(reading.shared.last()) {
        canvas.text(1.0, y + 8.0, "Then, from shared memory").bold();
        canvas
            .note(canvas.width - 1.0, y + 8.0, &(count(load.wavefronts().into(), "wavefront") + " a load"))
            .end()
            .secret();
        let frame = Rect::new(0.0, y + 8.0 + below_title, canvas.width, 164.0);
        BankMap::new(load).draw(canvas, frame);
        y = frame.bottom() + 12.0;
    }
    canvas.height = y - 6.0;
}

/// The start of the data, field by field: a few records, or the head of each array.
fn draw_memory(canvas: &mut Canvas, record: &Record, names: &[&str], tone: &dyn Fn(usize) -> Tone, arrays: bool) {
    let (frame, shown) = (Rect::new(1.0, 22.0, canvas.width - 2.0, 26.0), canvas.pick(2 * MAX_BYTES, MAX_BYTES));
    let copies = (shown / record.bytes).min(canvas.pick(8, 4));
    // Separate arrays have no padding, and stand a byte's width apart.
    let byte = frame.w
        / f64::from(if arrays {
            copies * record.payload(record.fields.len()) + record.fields.len() as u32 - 1
        } else {
            copies * record.bytes
        });
    let span = |start: u32, bytes: u32| Rect {
        x: frame.x + f64::from(start) * byte,
        w: f64::from(bytes) * byte - (byte / 4.0).min(1.0),
        ..frame
    };
    canvas.text(1.0, 8.0, "In memory").bold();
    if !arrays && record.padding() > 0 {
        canvas
            .text(frame.right(), 8.0, &(count(record.padding().into(), "byte") + " of padding in each record"))
            .end()
            .tone(Tone::Amber);
    }
    let mut before = 0;
    for (at, field) in record.fields.iter().enumerate() {
        let name = names.get(at).copied().unwrap_or("");
        let next = record.fields.get(at + 1).map_or(record.bytes, |next| next.offset);
        for copy in 0..copies {
            let start = if arrays { before + copy * field.bytes } else { copy * record.bytes + field.offset };
            let cell = span(start, field.bytes);
            let label = if text_width(name) + 2.0 < cell.w { name } else { name.get(..1).unwrap_or("") };
            canvas.cell(cell, tone(at), label);
            if !arrays && next > field.offset + field.bytes {
                canvas.rect(span(start + field.bytes, next - field.offset - field.bytes), Tone::Hatched);
            }
            if arrays && copy > 0 || !arrays && at > 0 {
                continue;
            }
            let whole =
                if arrays { span(before, copies * field.bytes) } else { span(copy * record.bytes, record.bytes) };
            let label = if arrays { format!("{name}[…]") } else { format!("p[{copy}]") };
            canvas.bracket(whole.x + 1.0, whole.right() - 1.0, frame.bottom() + 7.0, &label);
        }
        before += copies * field.bytes + 1;
    }
}

/// Every sector that the loads need, teal for the share that is used.
fn draw_fetched(canvas: &mut Canvas, reading: &Reading, top: f64) -> f64 {
    let rows = canvas.pick(2, 4);
    let grid = Grid::new(
        Rect::new(1.0, top + 13.0, canvas.width - 2.0, 21.0 * rows as f64),
        rows,
        MAX_BYTES as usize / rows,
        3.0,
    );
    let footprint = reading.footprint();
    canvas.text(1.0, top, "Fetched for all the loads").bold();
    canvas.cells(&grid, Tone::Faint, 0..MAX_BYTES as usize);
    canvas.secret = true;
    for tone in [Tone::Hatched, Tone::Teal] {
        let batch = canvas.batch(tone);
        for (place, &sector) in footprint.iter().enumerate() {
            let cell = grid.nth(place);
            let used = cell.w * f64::from(reading.used_in(sector)) / SECTOR_BYTES as f64;
            if tone == Tone::Teal {
                batch.and(Rect { w: used, ..cell }.inset(-0.35));
            } else if used < cell.w {
                batch.and(cell);
            }
        }
    }
    let repeated = reading.sectors() as usize > footprint.len();
    let repeats = if repeated { format!(", asked for {} times", reading.sectors()) } else { String::new() };
    let total = count(footprint.len() as f64, "sector") + &repeats;
    canvas.text(canvas.width - 1.0, top, &total).end().tone(if repeated { Tone::Amber } else { Tone::Muted });
    canvas.secret = false;
    canvas.legend(
        grid.frame.bottom() + 18.0,
        &[(Tone::Teal, "used"), (Tone::TealSoft, "other loads"), (Tone::Idle, "not read"), (Tone::Hatched, "waste")],
    )
}
