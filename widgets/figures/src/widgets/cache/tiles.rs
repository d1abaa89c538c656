//! The bands of A and B that each wave of a matmul's tiles draws through L2.

use super::{Inputs, Report};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::cache::TileOrder;
use warpbook_model::notation::text::{count, number, percent, prefixed};

/// The rows of a tile.
const TILE_HEIGHT: usize = 128;
/// The most tiles that are drawn one by one, with their numbers.
const MOST_NUMBERED: usize = 144;

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Report {
    let (n, width) = (inputs.n.get(), inputs.tile.get());
    let (rows, columns) = (n / TILE_HEIGHT, n / width);
    let order = TileOrder { rows, columns, group: inputs.group.up_to(rows), wave: inputs.wave.get() };
    let now = inputs.step.up_to(order.waves() as u32 - 1) as usize;
    // The size of so many bands of A and of B.
    let bytes = |[a, b]: [usize; 2]| (a * TILE_HEIGHT + b * width) as f64 * n as f64 * f64::from(inputs.bytes.get());
    let (bands, blocks) = (order.bands(now), order.numbers(now).len());
    let (fetched, asked) = (bytes(bands), bytes([blocks; 2]));

    matrices(canvas, &order, now);
    let description = traffic(canvas, &order, now, fetched, asked);
    let legend = [(Tone::Primary, "this wave"), (Tone::PrimarySoft, "done"), (Tone::Warning, "read from DRAM")];
    canvas.end_with_legend(canvas.pick(358.0, 474.0), &legend);

    let missed = (0..order.waves()).map(|wave| order.bands(wave)).fold([0, 0], |sum, [a, b]| [sum[0] + a, sum[1] + b]);
    let (from_dram, from_l2, misses) = (bytes(missed), bytes([rows * columns; 2]), missed[0] + missed[1]);
    Report {
        hits: 2 * rows * columns - misses,
        misses,
        hit_rate: 1.0 - from_dram / from_l2,
        bands: Some(bands[0] + bands[1]),
        wave_mb: Some(fetched / 1e6),
        l2_gb: Some(from_l2 / 1e9),
        dram_gb: Some(from_dram / 1e9),
        description,
    }
}

/// The bytes that a wave asks L2 for, and the part that is fetched from DRAM. Gives the sentence on that part.
fn traffic(canvas: &mut Canvas, order: &TileOrder, now: usize, fetched: f64, asked: f64) -> String {
    let ([of_a, of_b], blocks) = (order.bands(now).map(|bands| bands as f64), order.numbers(now).len() as f64);
    let (x, y) = canvas.pick((410.0, 70.0), (1.0, 360.0));
    canvas.text(x, y, &format!("Wave {} of {}: {}", now + 1, order.waves(), count(blocks, "block"))).bold();
    canvas.text(x, y + 22.0, &format!("They ask L2 for {}, or {}.", count(2.0 * blocks, "band"), prefixed(asked, "B")));
    let sentence =
        format!("DRAM supplies {} of A and {} of B: {}.", count(of_a, "band"), number(of_b), prefixed(fetched, "B"));
    canvas.secretly(|canvas| {
        let track = Rect::new(x, y + 36.0, canvas.width() - 1.0 - x, 20.0);
        canvas.cell(track, Tone::PrimarySoft, "");
        canvas.cell(Rect { w: track.w * fetched / asked, ..track }, Tone::Warning, "");
        canvas.text(x, y + 70.0, &sentence);
        canvas.text(x, y + 88.0, &format!("The other {} hits in L2.", percent(1.0 - fetched / asked)));
    });
    sentence
}

/// C, with the bands of A beside it and those of B above it.
fn matrices(canvas: &mut Canvas, order: &TileOrder, now: usize) {
    let (rows, columns, numbers) = (order.rows, order.columns, order.numbers(now));
    let edge = canvas.pick(64.0, 32.0);
    let c = Grid::new(Rect::new(edge + 7.0, 40.0, 300.0, 300.0), rows, columns, 2.0);
    let a = Grid::new(Rect { x: 1.0, w: edge, ..c.frame }, rows, 1, 2.0);
    let b = Grid::new(Rect { y: 1.0, h: 33.0, ..c.frame }, 1, columns, 2.0);
    canvas.text(3.0, 30.0, "A").bold();
    canvas.text(edge + 2.0, 10.0, "B").bold().end();
    // The bands of A are the even groups, and those of B the odd. A tile joins the two that it reads.
    for (matrix, users) in order.users(now).iter().enumerate() {
        for (band, &tiles) in users.iter().enumerate() {
            let place = [a, b][matrix].nth(band);
            canvas.rect(place, Tone::Faint).group(2 * band + matrix);
            if tiles > 0 {
                let tip = format!("Fetched once, for {}", count(tiles.into(), "block"));
                canvas.rect(place, Tone::Warning).secret().group(2 * band + matrix).tip(&tip);
            }
        }
    }
    if rows * columns <= MOST_NUMBERED {
        // Cells are drawn by place, and not by number, so that a new order leaves each element where it is.
        let mut tiles = [0; MOST_NUMBERED];
        for tile in 0..rows * columns {
            let (row, column) = order.tile(tile);
            tiles[row * columns + column] = tile;
        }
        for (at, &tile) in tiles[..rows * columns].iter().enumerate() {
            let (row, column) = (at / columns, at % columns);
            let later = if tile < numbers.end { Tone::Primary } else { Tone::Faint };
            let tone = if tile < numbers.start { Tone::PrimarySoft } else { later };
            canvas.cell(c.cell(row, column), tone, &tile.to_string()).group(2 * row).group(2 * column + 1);
        }
        return;
    }
    // What is done is some whole groups, some whole columns of the next, and part of a column.
    let (row, column) = order.tile(numbers.start);
    let top = row / order.group * order.group;
    canvas.rect(c.frame, Tone::Faint);
    canvas
        .batch(Tone::PrimarySoft)
        .and(c.span(0, 0, top, columns))
        .and(c.span(top, 0, order.group.min(rows - top), column))
        .and(c.span(top, column, row - top, 1));
    let wave = canvas.batch(Tone::Primary);
    for (row, column) in numbers.map(|tile| order.tile(tile)) {
        wave.and(c.cell(row, column));
    }
}
