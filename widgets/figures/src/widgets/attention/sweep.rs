//! One step of the sweep over the table of scores, and what the block holds on the chip.

use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::kernels::attention::{Attention, REGISTER_FILE_BYTES, STAGES};
use warpbook_model::notation::text::number;

/// Beyond this many tiles on a side, several are drawn as one.
const MOST_DRAWN: u64 = 48;
/// The table of scores, with a query to a row and a key to a column.
const TABLE: Rect = Rect::new(42.0, 42.0, 256.0, 256.0);
/// The thickness of the matrices that lie along the table's edges, and their distance from it.
const MATRIX: f64 = 18.0;
const MATRIX_GAP: f64 = 6.0;

pub(super) fn draw(canvas: &mut Canvas, shape: &Attention, step: u64, gpu: &Gpu) {
    let present = draw_table(canvas, shape, step);
    draw_matrices(canvas, present);
    let legend = [(Tone::Primary, "on the chip"), (Tone::PrimarySoft, "used and forgotten"), (Tone::Idle, "in DRAM")];
    canvas.legend(TABLE.bottom() + 60.0, &legend);
    draw_chip(canvas, shape, gpu);
    canvas.height = canvas.pick(368.0, 534.0);
}

/// The tiles of scores that are done and those to come. Gives the present one.
fn draw_table(canvas: &mut Canvas, shape: &Attention, step: u64) -> Rect {
    let across = Scale::linear(0.0, shape.keys as f64).over(TABLE.x, TABLE.right());
    let down = Scale::linear(0.0, shape.queries as f64).over(TABLE.y, TABLE.bottom());
    let x = |tile: u64| across.at((tile * shape.key_tile) as f64);
    let y = |block: u64| down.at((block * shape.query_tile) as f64);
    let span = |block, blocks, tile, tiles| {
        Rect::new(x(tile), y(block), x(tile + tiles) - x(tile), y(block + blocks) - y(block))
    };
    let (block, tile) = shape.place(step);
    let (blocks, tiles) = (shape.blocks(), shape.keys.div_ceil(shape.key_tile));

    let stride = blocks.div_ceil(MOST_DRAWN);
    for (tone, end) in [(Tone::Faint, blocks), (Tone::PrimarySoft, block)] {
        let batch = canvas.batch(tone);
        for row in (0..end).step_by(stride as usize) {
            batch.and(span(row, stride.min(end - row), 0, shape.visits(row)));
        }
    }
    canvas.rect(span(block, 1, 0, tile), Tone::PrimarySoft);

    let seams = canvas.batch(Tone::Panel);
    let seams_among = |tiles: u64| 1..if tiles > MOST_DRAWN { 0 } else { tiles };
    for row in seams_among(blocks) {
        seams.and(Rect { y: y(row) - 0.5, h: 1.0, ..TABLE });
    }
    for column in seams_among(tiles) {
        seams.and(Rect { x: x(column) - 0.5, w: 1.0, ..TABLE });
    }
    canvas.rect(TABLE, Tone::Rule).hollow();

    let present = span(block, 1, tile, 1);
    let present = Rect { w: present.w.max(2.0), h: present.h.max(2.0), ..present };
    canvas.cell(present, Tone::Primary, "S");
    if shape.causal {
        canvas.line(TABLE.x, TABLE.y, TABLE.right(), TABLE.bottom(), Tone::Muted).dashed();
        canvas.note(TABLE.right() - 6.0, TABLE.y + 12.0, "never visited").end().halo();
    }
    present
}

/// Q and the output down the table's sides, and K and V along its top and bottom, each lit beside the `present` tile.
fn draw_matrices(canvas: &mut Canvas, present: Rect) {
    let outer = TABLE.inset(-MATRIX_GAP - MATRIX);
    for (x, name, label_x) in [(outer.x, "Q", outer.x - 11.0), (outer.right() - MATRIX, "O", outer.right() + 11.0)] {
        canvas.rect(Rect { x, w: MATRIX, ..TABLE }, Tone::Idle);
        canvas.rect(Rect { x, w: MATRIX, ..present }, Tone::Primary);
        canvas.text(label_x, present.mid_y(), name).middle().bold();
    }
    for (y, name, label_y) in [(outer.y, "K", outer.y - 10.0), (outer.bottom() - MATRIX, "V", outer.bottom() + 11.0)] {
        canvas.rect(Rect { y, h: MATRIX, ..TABLE }, Tone::Idle);
        canvas.rect(Rect { y, h: MATRIX, ..present }, Tone::Primary);
        canvas.text(present.mid_x(), label_y, name).middle().bold();
    }
}

/// What one block holds, against what an SM has: beside the table, or below it in the narrow room.
fn draw_chip(canvas: &mut Canvas, shape: &Attention, gpu: &Gpu) {
    let (x, top, pitch) = canvas.pick((390.0, 96.0, 96.0), (1.0, 392.0, 78.0));

    let mut tiles = vec![("Q", shape.tile_bytes(shape.query_tile))];
    for stage in 0..STAGES {
        let names = if stage == 0 { ["K", "V"] } else { ["next K", "next V"] };
        tiles.extend(names.map(|name| (name, shape.tile_bytes(shape.key_tile))));
    }
    let room = gpu.shared_per_block_bytes().into();
    Store { title: "One block's shared memory", parts: &tiles, room, warning_if_full: None }.draw(canvas, x, top);

    let [scores, output] = shape.accumulator_bytes();
    let registers = Store {
        title: "Its accumulators, in registers",
        parts: &[("S", scores), ("O", output)],
        room: REGISTER_FILE_BYTES,
        warning_if_full: Some("no register left for anything else"),
    };
    registers.draw(canvas, x, top + pitch);
}

/// A memory on the chip, and what a block puts in it. Sizes are in bytes.
struct Store<'a> {
    title: &'a str,
    parts: &'a [(&'a str, u64)],
    room: u64,
    /// What is wrong with filling it exactly, if anything is.
    warning_if_full: Option<&'a str>,
}

impl Store<'_> {
    /// A title at `y` over a bar, both from `x` to the right edge.
    fn draw(&self, canvas: &mut Canvas, x: f64, y: f64) {
        let (used, room, edge) = (self.parts.iter().map(|part| part.1).sum::<u64>(), self.room, canvas.width() - 1.0);
        let warning =
            if used > room { Some("no room for this part") } else { self.warning_if_full.filter(|_| used == room) };
        let scale = Scale::linear(0.0, used.max(room) as f64).over(x, edge);
        let bar = |from: u64, to: u64| {
            let (left, right) = (scale.at(from as f64), scale.at(to as f64));
            Rect::new(left, y + 12.0, (right - left - 1.0).max(0.5), 30.0)
        };

        let amount = format!("{} of {} KB", number(used as f64 / 1024.0), number(room as f64 / 1024.0));
        canvas.note(x, y, self.title);
        canvas.text(edge, y, &amount).end().bold().tone(if warning.is_some() { Tone::Warning } else { Tone::Ink });
        let track = bar(0, room);
        canvas.cell(track, Tone::Faint, "");
        let mut from = 0;
        for &(name, bytes) in self.parts {
            canvas.cell(bar(from, from + bytes), Tone::Primary, name);
            from += bytes;
        }
        if used > room {
            canvas.rect(Rect { y: track.bottom() + 2.0, h: 4.0, ..bar(room, used) }, Tone::Warning);
        }
        if let Some(warning) = warning {
            canvas.text(edge, track.bottom() + 14.0, warning).end().tone(Tone::Warning);
        }
    }
}
