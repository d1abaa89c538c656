//! A warp's share of any tensor-core instruction: its matrices, with the thread that holds each run of elements.

use warpbook_kit::{Canvas, Rect, Room, Tone};
use warpbook_model::hardware::fragments::Matrix;
use warpbook_model::hardware::memory::LANES;
use warpbook_model::hardware::tensor_core::Product;

const NAMES: [&str; 3] = ["A", "B", "D"];
/// The space between two blocks of eight lines, and between two runs.
const BLOCK_GAP: f64 = 4.0;
const RUN_GAP: f64 = 1.5;
/// The height of a row of A or D.
const ROW_HEIGHT: f64 = 16.0;

/// The fragments of the warp that has `thread`, with that thread's lit, as SVG. Threads are counted within the warp of
/// an `mma`, or the warpgroup of a `wgmma`.
pub fn fragment_map_svg(product: &Product, thread: u32, room: Room) -> String {
    let canvas = fragment_map(product, thread, room);
    canvas.svg(&format!("Which thread holds each element of an instruction of the shape {}.", product.name()))
}

fn fragment_map(product: &Product, thread: u32, room: Room) -> Canvas {
    let mut canvas = Canvas::new(room);
    let rows = product.m.min(16);
    let (height, sums) = (ROW_HEIGHT * f64::from(rows), product.n);
    let below = height + 52.0;
    let mut map = |matrix, wide: [f64; 3], narrow: [f64; 3], columns: u32| {
        let [x, y, width] = canvas.pick(wide, narrow);
        let frame = Rect::new(x, y, width, height);
        draw(&mut canvas, product, (matrix, thread), frame, columns);
        frame.bottom()
    };
    let bottom = if !product.is_warpgroup() {
        map(Matrix::A, [1.0, 22.0, 320.0], [1.0, 22.0, 338.0], product.k);
        map(Matrix::B, [362.0, 22.0, 160.0], [1.0, below, 165.0], sums);
        map(Matrix::D, [559.0, 22.0, 160.0], [179.0, below, 160.0], sums)
    } else if product.holds_a {
        map(Matrix::A, [1.0, 22.0, 320.0], [1.0, 22.0, 338.0], product.k);
        map(Matrix::D, [383.0, 22.0, 335.0], [1.0, below, 338.0], sums.min(16))
    } else {
        map(Matrix::D, [1.0, 22.0, 718.0], [1.0, 22.0, 338.0], sums.min(if room == Room::Wide { 32 } else { 16 }))
    };
    if canvas.is_wide() && !product.is_warpgroup() {
        let middle = 22.0 + height / 2.0;
        canvas.text(341.5, middle, "×").middle().large();
        canvas.arrow(529.0, middle, 552.0, middle, Tone::Ink);
    }
    let own = format!("thread {thread}'s values");
    canvas.height = canvas.legend(bottom + 18.0, &[(Tone::Primary, &own), (Tone::Faint, "other threads'")]) - 8.0;
    canvas
}

/// The first `columns` of a matrix, in the rows that are one warp's.
fn draw(canvas: &mut Canvas, product: &Product, (matrix, chosen): (Matrix, u32), frame: Rect, columns: u32) {
    let ((all_rows, all_columns), name) = (product.shape(matrix), NAMES[matrix as usize]);
    let (first_thread, is_b) = (chosen - chosen % LANES as u32, matrix == Matrix::B);
    let (top, rows) = if is_b { (0, all_rows) } else { (first_thread / 2, all_rows.min(16)) };
    let title = match product.is_warpgroup() {
        true => format!("{name}: {all_rows} × {all_columns}; rows {top}–{}, columns 0–{}", top + rows - 1, columns - 1),
        false => format!("{name}: {all_rows} × {all_columns}"),
    };
    canvas.text(frame.x, frame.y - 14.0, &title).bold();

    let run = if product.is_fourfold() { 1 } else { product.run(matrix) };
    let (tall, long, block) = if is_b { (run, 1, [4 * run, 8]) } else { (1, run, [8, 4 * run]) };
    // Where some elements start along one side of the frame, and the length that they take.
    let extent = |length: f64, total: u32, block: u32, (first, count): (u32, u32)| {
        let gaps = |index: u32| f64::from(index / block) * BLOCK_GAP;
        let each = (length + RUN_GAP - gaps(total - 1)) / f64::from(total);
        (each * f64::from(first) + gaps(first), each * f64::from(count) - RUN_GAP)
    };
    for thread in first_thread..first_thread + LANES as u32 {
        for value in (0..product.values(matrix)).step_by(run as usize) {
            let (row, column) = product.element(matrix, thread, value);
            if row >= top + rows || column >= columns || (product.is_fourfold() && thread % 16 >= 4) {
                continue;
            }
            let (y, height) = extent(frame.h, rows, block[0], (row - top, tall));
            let (x, width) = extent(frame.w, columns, block[1], (column, long));
            let tone = if thread == chosen { Tone::Primary } else { Tone::Faint };
            let register = value / product.number(matrix).per_register();
            let tip = format!("Thread {thread}, register {register} of {name}: from row {row}, column {column}");
            let cell = Rect::new(frame.x + x, frame.y + y, width, height);
            canvas.cell(cell, tone, &thread.to_string()).group(thread as usize).tip(&tip);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpbook_model::hardware::tensor_core::Number::{F16, F32, F64, S8, S32, TF32};

    #[test]
    fn every_sort_of_product_fits_either_room() {
        for (shape, input, sum) in [
            ([16, 8, 16], F16, F32),
            ([16, 8, 4], TF32, F32),
            ([8, 8, 16], S8, S32),
            ([8, 8, 4], F16, F32),
            ([16, 8, 16], F64, F64),
            ([64, 8, 32], S8, S32),
            ([64, 256, 16], F16, F16),
        ] {
            let mut product = Product::new(shape, [sum, input, input, sum]);
            for room in [Room::Wide, Room::Narrow] {
                for holds_a in [true, !product.is_warpgroup()] {
                    product.holds_a = holds_a;
                    let flaws = fragment_map(&product, product.threads() - 32, room).flaws();
                    assert_eq!(flaws, [""; 0], "{product:?}");
                }
            }
        }
    }
}
