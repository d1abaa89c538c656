//! One warp reads 32 records: as an array of structs, a struct of arrays, or through shared memory.

mod members;

use crate::pictures::bank_map::BankMap;
use crate::pictures::sector_strip::{self, Strip};
use members::Member;
use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Step, Text, Tone, Widget, text_width};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::memory::SECTOR_BYTES;
use warpbook_model::kernels::records::{Layout, Reading, Record};
use warpbook_model::notation::text::{count, percent};

/// The largest record that the figure has room for. A warp's 32 of them fill this many sectors.
const MAX_BYTES: u32 = 64;

const LAYOUTS: Choices<Layout> = choices![
    Layout::Structs => "aos": "Array of structs",
    Layout::Arrays => "soa": "Struct of arrays",
    Layout::Staged => "staged": "Staged",
];

parameters! {
    struct Inputs {
        layout: Layout = Parameter::choice("Layout", LAYOUTS, "aos")
            .help("`staged` copies an array of structs to shared memory in address order, and reads the fields there."),
        record: Text = Parameter::text("Record", "float x, y, z, mass")
            .help("The struct's members, up to 64 bytes: types and names, parted by commas or semicolons."),
        extra: u32 = Parameter::int("More floats", 0, 15, "0").help("Unnamed floats at the end of the record."),
        read: usize = Parameter::int("Fields read", 1, 64, "1")
            .help("How many fields, from the first, each thread reads."),
        align: u32 = Parameter::choice("Alignment", choices![1: "Natural", 8, 16], "1")
            .help("The struct's `alignas`, in bytes."),
        vector: bool = Parameter::switch("Wide loads", false)
            .help("Load a record in pieces as wide as its alignment, and stage 16 bytes at a time. Separate arrays are not affected."),
        step: Step = Parameter::step("Load", 1.5),
    }
}

readouts! {
    struct Report {
        size: u32 = Output::number("Record").unit("B"),
        padding: u32 = Output::number("Padding").unit("B").quiet(),
        fields: usize = Output::number("Fields").quiet(),
        loads: usize = Output::number("Global loads"),
        sectors: u32 = Output::number("Sectors asked for"),
        fetched: f64 = Output::number("Sectors fetched"),
        bytes_used: f64 = Output::number("Used").unit("B").quiet(),
        efficiency: f64 = Output::number("Efficiency").share(),
        wavefronts: u32 = Output::number("Wavefronts").quiet(),
        members: String = Output::text("Members, in alphabetical order").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "records",
    "The sectors that one warp touches to read some fields of 32 records, under each way of laying them out.",
    Inputs,
    Report,
    draw
);

/// The record that the parameters describe, and its named members.
fn declared<'a>(inputs: &Inputs<'a>) -> Result<(Record, Vec<Member<'a>>), Refusal> {
    let members = members::read(inputs.record)?;
    let mut sizes: Vec<u32> = members.iter().map(|member| member.kind.bytes).collect();
    let declared = Record::new(&sizes, 1);
    if declared.bytes > MAX_BYTES {
        let message = format!(
            "this record takes {} bytes, and the figure has room for {MAX_BYTES}; remove a member",
            declared.bytes
        );
        return Err(inputs.record.refuse(message));
    }
    let end = declared.fields.last().map_or(0, |field| field.offset + field.bytes);
    sizes.resize(sizes.len() + inputs.extra.up_to((MAX_BYTES - end) / 4) as usize, 4);
    Ok((Record::new(&sizes, inputs.align.get()), members))
}

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (record, members) = declared(inputs)?;
    let names: Vec<&str> = members.iter().map(|member| member.name).collect();
    let read = inputs.read.up_to(record.fields.len());
    let layout = inputs.layout.get();
    let reading = Reading::new(&record, layout, read, inputs.vector.get());
    let (loads, fetched) = (reading.global.len(), reading.footprint().len() as f64);
    let efficiency = reading.bytes_used() as f64 / (fetched * SECTOR_BYTES as f64);
    let done = inputs.step.up_to(loads as u32) as usize;
    let step = done.max(1) - 1;

    let first = reading.shared.get(step).or(reading.shared.last()).unwrap_or(&reading.global[step]);
    let piece = first.addresses[0]..first.addresses[0] + u64::from(first.width);
    let tone = |at: usize| match layout {
        _ if at >= read => Tone::Idle,
        Layout::Arrays if at == step => Tone::Primary,
        Layout::Structs | Layout::Staged if piece.contains(&record.fields[at].offset.into()) => Tone::Primary,
        _ => Tone::PrimarySoft,
    };
    draw_memory(canvas, &record, &names, &tone, layout == Layout::Arrays);
    draw_loads(canvas, &reading, step, done > 0);

    Ok(Report {
        size: record.bytes,
        padding: record.padding(),
        fields: record.fields.len(),
        loads,
        sectors: reading.sectors(),
        fetched,
        bytes_used: reading.bytes_used() as f64,
        efficiency,
        wavefronts: reading.wavefronts(),
        members: members::listed(&members),
        description: format!(
            "To read {} of each record, the warp makes {}, asks for {} and uses {} of what is fetched.",
            count(read as f64, "field"),
            count(loads as f64, "load"),
            count(reading.sectors().into(), "sector"),
            percent(efficiency)
        ),
    })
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
            .note(canvas.width() - 1.0, y + 8.0, &(count(load.wavefronts().into(), "wavefront") + " a load"))
            .end()
            .secret();
        let frame = Rect::new(0.0, y + 8.0 + below_title, canvas.width(), 164.0);
        BankMap::new(load).draw(canvas, frame);
        y = frame.bottom() + 12.0;
    }
    canvas.height = y - 6.0;
}

/// The start of the data, field by field: a few records, or the head of each array.
fn draw_memory(canvas: &mut Canvas, record: &Record, names: &[&str], tone: &dyn Fn(usize) -> Tone, arrays: bool) {
    let (frame, shown) = (Rect::new(1.0, 22.0, canvas.width() - 2.0, 26.0), canvas.pick(2 * MAX_BYTES, MAX_BYTES));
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
    canvas.heading("In memory");
    if !arrays && record.padding() > 0 {
        canvas.aside(&(count(record.padding().into(), "byte") + " of padding in each record")).tone(Tone::Warning);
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
        Rect::new(1.0, top + 13.0, canvas.width() - 2.0, 21.0 * rows as f64),
        rows,
        MAX_BYTES as usize / rows,
        3.0,
    );
    let footprint = reading.footprint();
    canvas.text(1.0, top, "Fetched for all the loads").bold();
    canvas.cells(&grid, Tone::Faint, 0..MAX_BYTES as usize);
    canvas.secretly(|canvas| {
        for tone in [Tone::Hatched, Tone::Primary] {
            let batch = canvas.batch(tone);
            for (place, &sector) in footprint.iter().enumerate() {
                let cell = grid.nth(place);
                let used = cell.w * f64::from(reading.used_in(sector)) / SECTOR_BYTES as f64;
                if tone == Tone::Primary {
                    batch.and(Rect { w: used, ..cell }.inset(-0.35));
                } else if used < cell.w {
                    batch.and(cell);
                }
            }
        }
        let repeated = reading.sectors() as usize > footprint.len();
        let repeats = if repeated { format!(", asked for {} times", reading.sectors()) } else { String::new() };
        let total = count(footprint.len() as f64, "sector") + &repeats;
        canvas.text(canvas.width() - 1.0, top, &total).end().tone(if repeated { Tone::Warning } else { Tone::Muted });
    });
    canvas.legend(
        grid.frame.bottom() + 18.0,
        &[
            (Tone::Primary, "used"),
            (Tone::PrimarySoft, "other loads"),
            (Tone::Idle, "not read"),
            (Tone::Hatched, "waste"),
        ],
    )
}
