//! Both inputs slice by slice, with what their scales make of them, and the error of each result.

use super::{Inputs, Matrix, Report, Scaling, ranges};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::kernels::scaled_gemm::{SLICE, Scaled};
use warpbook_model::notation::text::percent;
use warpbook_model::numbers::float::E4M3;
use warpbook_model::numbers::random::Random;

/// The rows of each input, and so both sides of the result.
const ROWS: usize = 8;
const SLICES: usize = 4;
const DEPTH: usize = SLICES * SLICE;
/// A result is drawn as damaged from this error, which rounding alone seldom reaches.
const DAMAGED: f64 = 0.12;
/// The top and the height of A, and of the product beside it.
const TOP: f64 = 22.0;
const HEIGHT: f64 = 124.0;

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Report {
    let mut random = Random::new(5);
    let a = Operand::new(inputs, Matrix::Activations, &mut random);
    let b = Operand::new(inputs, Matrix::Weights, &mut random);
    let errors: Vec<f64> = (0..ROWS * ROWS).map(|at| relative_error(&a, at / ROWS, &b, at % ROWS)).collect();
    let with_outliers = if inputs.place.is(Matrix::Activations) { &a } else { &b };

    let a_frame = Rect::new(2.0, TOP, canvas.pick(560.0, 236.0), HEIGHT);
    let b_frame = Rect { y: a_frame.bottom() + 32.0, h: 68.0, ..a_frame };
    a.draw(canvas, a_frame, "A: 8 tokens, each 512 long");
    b.draw(canvas, b_frame, "B: 8 columns of weights, each 512 long");
    draw_product(canvas, &errors);
    let legend = [
        (Tone::PrimarySoft, "precise"),
        (Tone::WarningSoft, "coarse"),
        (Tone::Warning, "zero"),
        (Tone::Ink, "outlier"),
    ];
    canvas.end_with_legend(b_frame.bottom() + 20.0, &legend);
    ranges::draw(canvas, &with_outliers.values, &with_outliers.scaled.scales);

    let error = (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt();
    let codes = &with_outliers.scaled.codes;
    let zeroed = codes.iter().filter(|&&code| code == 0.0).count() as f64 / codes.len() as f64;
    Report {
        error,
        zeroed,
        description: format!(
            "{} of one input rounds to zero, and the product is out by {}.",
            percent(zeroed),
            percent(error)
        ),
        unpromoted: 0.0,
        cost: 0.0,
        allocated: 0,
        computed: 0,
        useful: 0.0,
    }
}

/// One input of the matmul, whose rows run along K.
struct Operand {
    values: Vec<f64>,
    outliers: usize,
    /// The rows and the slices that share a scale.
    block_rows: usize,
    block_slices: usize,
    scaled: Scaled,
}

impl Operand {
    fn new(inputs: &Inputs, matrix: Matrix, random: &mut Random) -> Self {
        let mut values: Vec<f64> = (0..ROWS * DEPTH).map(|_| random.normal()).collect();
        let outliers = if inputs.place.is(matrix) { inputs.outliers.get() } else { 0 };
        for outlier in 0..outliers {
            values[outlier_at(outlier)] = inputs.size.get();
        }
        let (block_rows, block_slices) = match (inputs.scaling.get(), matrix) {
            (Scaling::Tensor, _) => (ROWS, SLICES),
            (Scaling::Block, Matrix::Activations) => (1, 1),
            (Scaling::Block, Matrix::Weights) => (ROWS, 1),
        };
        let scaled = Scaled::new(&values, DEPTH, block_rows, block_slices * SLICE);
        Self { values, outliers, block_rows, block_slices, scaled }
    }

    /// Each slice as a bar of what became of its values, with an outline round those that share a scale.
    fn draw(&self, canvas: &mut Canvas, frame: Rect, title: &str) {
        let grid = Grid::new(frame, ROWS, SLICES, 4.0);
        canvas.note(1.0, frame.y - 13.0, title);
        // Each layer counts the codes below a size, and covers the start of the layer before.
        let layers = [
            (Tone::PrimarySoft, f64::INFINITY),
            (Tone::WarningSoft, E4M3.least_normal()),
            (Tone::Warning, E4M3.least()),
        ];
        for (tone, below) in layers {
            let batch = canvas.batch(tone).secret();
            for (slice, codes) in self.scaled.codes.chunks(SLICE).enumerate() {
                let (cell, count) = (grid.nth(slice), codes.iter().filter(|code| code.abs() < below).count());
                if count > 0 {
                    batch.and(Rect { w: cell.w * count as f64 / SLICE as f64, ..cell });
                }
            }
        }
        let outlines = canvas.batch(Tone::Muted).hollow();
        for row in (0..ROWS).step_by(self.block_rows) {
            for slice in (0..SLICES).step_by(self.block_slices) {
                outlines.and(grid.span(row, slice, self.block_rows, self.block_slices).inset(-0.5));
            }
        }
        for at in (0..self.outliers).map(outlier_at) {
            let cell = grid.nth(at / SLICE);
            let x = cell.x + cell.w * (at % SLICE) as f64 / SLICE as f64;
            canvas.dot(x, cell.mid_y(), 5.5, Tone::Panel);
            canvas.dot(x, cell.mid_y(), 4.0, Tone::Ink);
        }
    }
}

/// Where an outlier goes. They look scattered: each has a row of its own, and the first four a slice of their own.
fn outlier_at(outlier: usize) -> usize {
    let (row, slice, place) = ((3 * outlier + 2) % ROWS, (outlier + 1) % SLICES, 24 + 11 * outlier);
    row * DEPTH + slice * SLICE + place
}

/// The error of one result, relative to the size that its terms lead one to expect.
fn relative_error(a: &Operand, row: usize, b: &Operand, column: usize) -> f64 {
    let (mut exact, mut squares) = (0.0, 0.0_f64);
    for k in 0..DEPTH {
        let term = a.values[row * DEPTH + k] * b.values[column * DEPTH + k];
        exact += term;
        squares += term * term;
    }
    (a.scaled.product(row, &b.scaled, column) - exact).abs() / squares.sqrt()
}

/// A cell for each result, hatched if it is damaged.
fn draw_product(canvas: &mut Canvas, errors: &[f64]) {
    let width = canvas.pick(124.0, 88.0);
    let frame = Rect::new(canvas.width() - width - 1.0, TOP, width, HEIGHT);
    let grid = Grid::new(frame, ROWS, ROWS, 2.0);
    canvas.note(frame.x, frame.y - 13.0, "The product");
    canvas.secretly(|canvas| {
        for (at, &error) in errors.iter().enumerate() {
            canvas
                .rect(grid.nth(at), if error < DAMAGED { Tone::PrimarySoft } else { Tone::Hatched })
                .tip(&percent(error));
        }
        let damaged = errors.iter().filter(|&&error| error >= DAMAGED).count();
        let note = format!("{damaged} of {} are out by over {}", errors.len(), percent(DAMAGED));
        let tone = if damaged > 0 { Tone::Warning } else { Tone::Muted };
        canvas.paragraph(frame.x, frame.bottom() + 19.0, width, tone, &note);
    });
}
