//! A tile's 16-byte chunks in shared memory: where a swizzle or padding puts them, and what a read costs.

use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Room, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::memory::{LANES, LINE_BYTES};
use warpbook_model::hardware::swizzle::{CHUNK_BYTES, Mode, Read, Tile};
use warpbook_model::notation::text::count;

pub(super) const MODES: Choices<Mode> = choices![
    Mode::None => "none": "None",
    Mode::B32 => "32B": "32 B",
    Mode::B64 => "64B": "64 B",
    Mode::B128 => "128B": "128 B",
];

/// What a warp reads.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Column,
    Row,
}

const READS: Choices<Line> = choices![Line::Column => "column": "Column", Line::Row => "row": "Row"];

parameters! {
    struct Inputs {
        mode: Mode = Parameter::choice("Swizzle", MODES, "128B").help("The span within which chunks trade places."),
        rows: u64 = Parameter::int("Rows", 1, 256, "8").slider(16.0, 1.0).help("The height of the tile."),
        row_bytes: u64 = Parameter::int("Row width", 16, 2048, "128")
            .slider(256.0, 16.0)
            .unit("B")
            .help("The data in a row: a multiple of 16."),
        padding: u64 = Parameter::int("Padding", 0, 128, "0")
            .slider(64.0, 16.0)
            .unit("B")
            .help("Unused bytes after each row: a multiple of 16."),
        offset: u64 = Parameter::int("Offset", 0, 896, "0")
            .slider(896.0, 128.0)
            .unit("B")
            .help("The tile's address past a 1,024-byte boundary: a multiple of 128."),
        read: Line = Parameter::choice("Read a", READS, "column")
            .help("The line that a warp reads, a chunk to a lane."),
        row: u64 = Parameter::int("Row", 0, 255, "0").help("The row of the chosen chunk."),
        column: u64 = Parameter::int("Chunk", 0, 127, "2").help("Its place in that row."),
        bits: bool = Parameter::switch("Address bits", false)
            .help("Whether to show how the chosen chunk's address is changed."),
    }
}

readouts! {
    struct Report {
        wavefronts: u32 = Output::number("Wavefronts"),
        ideal: u32 = Output::number("Ideal"),
        bytes: u64 = Output::number("Shared memory").unit("B"),
        tma: bool = Output::yes_no("TMA can write it"),
        chunks: Vec<f64> = Output::list("Where each chunk lands").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "swizzle",
    "Where each 16-byte chunk of a tile lands under TMA's swizzles or with padding, and the wavefronts to read a row or a column.",
    Inputs,
    Report,
    draw
);

/// Chunks in a line of shared memory.
const ACROSS: u64 = LINE_BYTES / CHUNK_BYTES;
/// The most rows, and chunks of a row, that are drawn.
const DRAWN: u64 = 16;
/// The most lines of memory that have room for their labels.
const LABELLED_LINES: u64 = 16;
/// The most lines of memory that are drawn.
const DRAWN_LINES: u64 = 40;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let tile = Tile {
        mode: inputs.mode.get(),
        rows: inputs.rows.get(),
        row_bytes: inputs.row_bytes.multiple_of(16)?,
        padding: inputs.padding.multiple_of(16)?,
        offset: inputs.offset.multiple_of(128)?,
    };
    let row = inputs.row.up_to(tile.rows - 1);
    let column = inputs.column.up_to(tile.columns() - 1);
    let read = if inputs.read.is(Line::Row) { Read::Row(row) } else { Read::Column(column) };
    let access = tile.access(read);

    panels_with_legend(canvas, &tile, read, inputs.bits.get().then_some((row, column)), Some(inputs));
    if inputs.bits.get() {
        address_bits(canvas, &tile, row, column);
    }

    let (wavefronts, ideal) = (access.wavefronts(), access.ideal_wavefronts());
    let (line, cost) = (inputs.read.text(), count(wavefronts.into(), "wavefront"));
    Ok(Report {
        wavefronts,
        ideal,
        bytes: tile.bytes(),
        tma: tile.padding == 0 && tile.mode.covers(tile.row_bytes),
        chunks: tile.chunks().map(|chunk| chunk as f64).collect(),
        description: format!(
            "The tile takes {} bytes, and reading a {line} takes {cost}; the ideal is {ideal}.",
            tile.bytes()
        ),
    })
}

/// Any tile and where its chunks lie, with one chunk of every row lit, as SVG.
pub fn swizzled_tile_svg(tile: &Tile, column: u64, room: Room) -> String {
    let mut canvas = Canvas::new(room);
    panels_with_legend(&mut canvas, tile, Read::Column(column), None, None);
    canvas.svg(&format!("Where the chunks of {} lie in shared memory.", count(tile.rows as f64, "row")))
}

fn panels_with_legend(
    canvas: &mut Canvas,
    tile: &Tile,
    read: Read,
    followed: Option<(u64, u64)>,
    inputs: Option<&Inputs>,
) {
    let bottom = panels(canvas, tile, read, followed, inputs);
    let entries =
        [(Tone::Primary, "read at once"), (Tone::Warning, "waits for its banks"), (Tone::WarningSoft, "unused")];
    canvas.height = canvas.legend(bottom + 18.0, &entries) - 8.0;
}

/// The tile as the program thinks of it, and as it lies in memory. Gives the bottom of the drawing.
/// With `inputs`, a click on a chunk chooses it.
fn panels(canvas: &mut Canvas, tile: &Tile, read: Read, followed: Option<(u64, u64)>, inputs: Option<&Inputs>) -> f64 {
    let (rows, columns) = (tile.rows.min(DRAWN), tile.columns().min(DRAWN));
    let left = Rect::new(1.0, canvas.pick(38.0, 22.0), canvas.pick(302.0, 334.0), 224.0);
    let right = canvas.pick(Rect::new(384.0, 38.0, 334.0, 224.0), Rect::new(36.0, 298.0, 302.0, 224.0));
    let cut = rows < tile.rows || columns < tile.columns();
    canvas.text(1.0, 8.0, if cut { "The corner of the tile" } else { "The tile" }).bold();
    // The cells of a wide tile have room only for the chunk's number, so the row's stands beside them.
    let crowded = columns > 10;
    let left = if crowded { Rect { x: 17.0, w: left.w - 16.0, ..left } } else { left };
    let logical = Grid::new(left, rows.max(8) as usize, columns.max(ACROSS) as usize, 2.0);
    if canvas.is_wide() {
        canvas.note(1.0, 27.0, "row, chunk");
    }
    for row in (0..rows as usize).filter(|_| crowded) {
        canvas.note(1.0, logical.cell(row, 0).mid_y(), &row.to_string());
    }
    // The empty lines before the tile are left out where they would crowd it.
    let end = (tile.offset + rows * tile.pitch()).div_ceil(LINE_BYTES);
    let first_line = end.saturating_sub(LABELLED_LINES).min(tile.offset / LINE_BYTES);
    let memory = Grid::new(right, (end - first_line).clamp(8, DRAWN_LINES) as usize, ACROSS as usize, 2.0);
    memory_axes(canvas, &memory, first_line, end - first_line > DRAWN_LINES);

    let waits = waiting_lanes(tile, read);
    let start = first_line * LINE_BYTES;
    let (slots, gaps) = (memory.rows * memory.columns, canvas.batch(Tone::WarningSoft));
    for slot in 0..slots {
        let plain = tile.mode.apply(start + slot as u64 * CHUNK_BYTES).wrapping_sub(tile.offset);
        if plain < tile.bytes() && plain % tile.pitch() >= tile.row_bytes {
            gaps.and(memory.nth(slot));
        }
    }
    for (in_memory, at) in [false, true].into_iter().flat_map(|side| (0..rows * columns).map(move |at| (side, at))) {
        let (row, column) = (at / columns, at % columns);
        let lane = (0..LANES).find(|&lane| tile.chunk_of(read, lane) == Some((row, column)));
        let label = if crowded && !in_memory { column.to_string() } else { format!("{row},{column}") };
        let slot = ((tile.address(row, column) - start) / CHUNK_BYTES) as usize;
        if !in_memory || slot < slots {
            let cell = if in_memory { memory.nth(slot) } else { logical.cell(row as usize, column as usize) };
            let tone = match lane {
                Some(lane) if in_memory && waits >> lane & 1 == 1 => Tone::Warning,
                Some(_) => Tone::Primary,
                None => Tone::Hue(column as usize),
            };
            // A chunk keeps its number when the rows get wider, so that a redraw has less to change.
            let chunk = (row * DRAWN + column) as usize;
            let shape = canvas.cell(cell, tone, &label).group(chunk);
            if in_memory {
                shape.key("chunk", chunk).secret();
            }
            if let Some(inputs) = inputs {
                if followed.is_some() || matches!(read, Read::Row(_)) {
                    shape.sets(inputs.row, row);
                }
                if followed.is_some() || matches!(read, Read::Column(_)) {
                    shape.sets(inputs.column, column);
                }
            }
            if followed == Some((row, column)) {
                canvas.secretly_if(in_memory, |canvas| {
                    canvas.outline(cell, Tone::Ink).key("followed", in_memory.into());
                });
            }
        }
    }
    canvas.veil(right, "Which banks hold the teal chunks?");
    right.bottom()
}

/// The mask of the lanes that are served after the first wavefront of their group.
fn waiting_lanes(tile: &Tile, read: Read) -> u32 {
    let access = tile.access(read);
    let (turns, group) = (access.schedule(), access.group_lanes());
    (0..LANES).fold(0, |mask, lane| mask | u32::from(turns[lane] > turns[lane / group * group]) << lane)
}

fn memory_axes(canvas: &mut Canvas, memory: &Grid, first_line: u64, cut: bool) {
    let frame = memory.frame;
    let title = if cut { "Its first lines in shared memory" } else { "Shared memory, 128 bytes to a line" };
    canvas.text(canvas.pick(frame.x, 1.0), frame.y - 30.0, title).bold();
    canvas.note(frame.x - 4.0, frame.y - 11.0, "bank").end();
    for group in 0..memory.columns {
        // Ranges such as 28–31 would run together, so each group has its first bank at its edge, as on a ruler.
        canvas.note(memory.nth(group).x + 2.0, frame.y - 11.0, &(4 * group).to_string());
    }
    for line in (0..memory.rows).step_by(memory.rows.div_ceil(LABELLED_LINES as usize)) {
        canvas
            .note(frame.x - 4.0, memory.cell(line, 0).mid_y(), &((first_line + line as u64) * LINE_BYTES).to_string())
            .end();
    }
    canvas.cells(memory, Tone::Faint, 0..memory.rows * memory.columns);
}

/// The low ten bits of a chunk's address before and after the swizzle, wired through the XORs.
fn address_bits(canvas: &mut Canvas, tile: &Tile, row: u64, column: u64) {
    let (y, x, width) = (canvas.height + 22.0, canvas.pick(190.0, 1.0), canvas.pick(340.0, 338.0));
    let (before, after) = (tile.plain_address(row, column), tile.address(row, column));
    canvas.text(x, y, &format!("Chunk {row},{column} belongs at byte {before}, and lands at {after}")).bold();
    let [upper, lower] = [y + 32.0, y + 118.0].map(|y| Grid::new(Rect::new(x, y, width, 24.0), 1, 10, 3.0));
    for (first, bits, label) in [(0, 3, "line"), (3, 3, "group of banks"), (6, 4, "byte in the chunk")] {
        let span = lower.span(0, first, 1, bits);
        canvas.bracket(span.x, span.right(), span.bottom() + 8.0, label);
    }
    let xored = tile.mode.bits() as usize;
    for bit in 0..10 {
        let (from, to) = (upper.nth(9 - bit), lower.nth(9 - bit));
        let (source, target) = ((7..7 + xored).contains(&bit), (4..4 + xored).contains(&bit));
        let digit = |address: u64| ["0", "1"][(address >> bit & 1) as usize];
        canvas.note(from.mid_x(), from.y - 9.0, &bit.to_string()).middle();
        canvas.line(from.mid_x(), from.bottom(), to.mid_x(), to.y, if target { Tone::Ink } else { Tone::Rule });
        canvas.cell(from, if source { Tone::PrimarySoft } else { Tone::Faint }, digit(before));
        canvas.cell(to, if target { Tone::Primary } else { Tone::Faint }, digit(after));
        if source {
            let (gate_x, gate_y) = (upper.nth(12 - bit).mid_x(), from.bottom() + 14.0 + 17.0 * (bit - 7) as f64);
            let wire = [(from.mid_x(), from.bottom()), (from.mid_x(), gate_y), (gate_x + 6.0, gate_y)];
            canvas.polyline(&wire, Tone::Primary).bold();
            canvas.dot(gate_x, gate_y, 6.5, Tone::Ink).hollow();
            if bit == 7 {
                canvas.text(gate_x + 11.0, gate_y, "XOR").halo();
            }
        }
    }
    canvas.height = lower.frame.bottom() + 28.0;
}
