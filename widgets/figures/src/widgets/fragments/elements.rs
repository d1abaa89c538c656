//! The map of one instruction: which thread holds each element, and in which of its registers.

use super::{Inputs, MATRICES, home_name, title};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::fragments::{Home, Instruction, Matrix};
use warpbook_model::hardware::memory::LANES;

/// The side of the window through which a large matrix is seen.
const WINDOW: u32 = 16;
/// The side of a square of elements in which each lane of a warp holds one pair.
const SQUARE: usize = 8;

/// The element that the reader has chosen.
pub(super) struct Chosen<'a> {
    inputs: &'a Inputs<'a>,
    instruction: Instruction,
    matrix: Matrix,
    thread: u32,
    value: u32,
    /// Its row and column; none where the matrix is in shared memory.
    pub place: Option<(u32, u32)>,
}

impl<'a> Chosen<'a> {
    pub fn new(inputs: &'a Inputs, instruction: Instruction) -> Self {
        let matrix = inputs.matrix.get();
        let thread = inputs.thread.up_to(instruction.threads() - 1);
        let value = inputs.value.up_to(instruction.values(matrix).max(1) - 1);
        let place = (instruction.values(matrix) > 0).then(|| instruction.element(matrix, thread, value));
        Self { inputs, instruction, matrix, thread, value, place }
    }
}

/// Draws the matrices over the chosen thread's registers, and gives the sentence that describes them.
pub(super) fn draw(canvas: &mut Canvas, chosen: &Chosen) -> String {
    let (Chosen { thread, value, .. }, name) = (chosen, MATRICES.word(chosen.matrix));
    let sentence = match chosen.place {
        Some((row, column)) => format!("Thread {thread}'s value {value} of {name} is row {row}, column {column}."),
        None => format!("{name} is in shared memory: no thread holds any of it."),
    };
    canvas.height = match chosen.instruction {
        Instruction::Mma => all_of_mma(canvas, chosen),
        _ => overview_and_window(canvas, chosen),
    };
    canvas.gap(12.0);
    canvas.heading(&sentence);
    canvas.gap(1.0);
    registers(canvas, chosen);
    sentence
}

/// All three matrices of `mma`. Gives the bottom of the drawing.
fn all_of_mma(canvas: &mut Canvas, chosen: &Chosen) -> f64 {
    let corners =
        canvas.pick([(1.0, 22.0), (362.0, 22.0), (559.0, 22.0)], [(10.0, 22.0), (10.0, 308.0), (179.0, 308.0)]);
    for (&matrix, (x, y)) in MATRICES.values().iter().zip(corners) {
        let width = if matrix == Matrix::A { 320.0 } else { canvas.pick(160.0, 151.0) };
        canvas.text(x, y - 14.0, &title(chosen.instruction, matrix)).bold();
        window(canvas, chosen, matrix, Rect::new(x, y, width, 256.0), (0, 0));
    }
    if canvas.is_wide() {
        canvas.text(341.5, 150.0, "×").middle().large();
        canvas.arrow(529.0, 150.0, 552.0, 150.0, Tone::Ink);
    }
    corners[2].1 + 256.0
}

/// Up to 16 × 16 elements from `corner` on, each pair labelled with its thread.
fn window(canvas: &mut Canvas, chosen: &Chosen, matrix: Matrix, frame: Rect, corner: (u32, u32)) {
    let columns = (chosen.instruction.shape(matrix).1 - corner.1).min(WINDOW);
    let places = Places { matrix, squares: Grid::new(frame, 2, columns as usize / SQUARE, 5.0) };
    for at in 0..WINDOW * columns {
        let (row, column) = (at / columns, at % columns);
        let (thread, value) = chosen.instruction.holder(matrix, corner.0 + row, corner.1 + column);
        let (is_own, (pair, element)) = (thread == chosen.thread, places.pair_and_element(row, column));
        let tone = if is_own { Tone::Primary } else { Tone::Faint };
        // Only the chosen thread's pairs are split into their two elements, which halves the page.
        if is_own || value % 2 == 0 {
            let inputs = chosen.inputs;
            // A window shows only one warp, so its groups can stay as they are when it moves to another.
            let shape = canvas.rect(if is_own { element } else { pair }, tone).group(thread as usize % LANES);
            shape.sets(inputs.matrix, matrix).sets(inputs.value, value).sets(inputs.thread, thread);
        }
        if value % 2 == 1 {
            canvas.text(pair.mid_x(), pair.mid_y(), &thread.to_string()).middle().tone(tone.ink());
        }
    }
    let Some((row, column)) = chosen.place else { return };
    let (row, column) = (row - corner.0, column - corner.1);
    if matrix == chosen.matrix {
        places.mark(canvas, row, column);
    } else if chosen.matrix == Matrix::D {
        places.frame_factors(canvas, row, column);
    }
}

/// Where the elements in a window are drawn. A thread holds them in pairs: down a column of B, and along a row of
/// A or D.
struct Places {
    matrix: Matrix,
    squares: Grid,
}

impl Places {
    fn pair_and_element(&self, row: u32, column: u32) -> (Rect, Rect) {
        let (row, column) = (row as usize, column as usize);
        let (tall, long) = if self.matrix == Matrix::B { (2, 1) } else { (1, 2) };
        let pairs = Grid::new(self.squares.cell(row / SQUARE, column / SQUARE), SQUARE / tall, SQUARE / long, 1.5);
        let pair = pairs.cell(row % SQUARE / tall, column % SQUARE / long);
        (pair, Grid::new(pair, tall, long, 0.0).cell(row % tall, column % long))
    }

    /// Outlines an element's pair, with a dot at the element's end. An outline of the element alone would cut through
    /// the pair's label.
    fn mark(&self, canvas: &mut Canvas, row: u32, column: u32) {
        let (pair, element) = self.pair_and_element(row, column);
        let inner = element.inset(4.0);
        let (x, y) = match self.matrix {
            Matrix::B => (element.mid_x(), inner.y + inner.h * f64::from(row % 2)),
            Matrix::A | Matrix::D => (inner.x + inner.w * f64::from(column % 2), element.mid_y()),
        };
        canvas.outline(pair.inset(-1.0), Tone::Ink);
        canvas.dot(x, y, 2.5, Tone::Panel);
    }

    /// Frames the row of A, or the column of B, that goes into an element of D.
    fn frame_factors(&self, canvas: &mut Canvas, row: u32, column: u32) {
        let ends =
            if self.matrix == Matrix::A { [(row, 0), (row, WINDOW - 1)] } else { [(0, column), (WINDOW - 1, column)] };
        let [first, last] = ends.map(|(row, column)| self.pair_and_element(row, column).1);
        canvas.rect(first.union(&last).inset(-1.0), Tone::Ink).hollow();
    }
}

/// A warpgroup's matrices in small, and a window on the chosen one. Gives the bottom of the drawing.
fn overview_and_window(canvas: &mut Canvas, chosen: &Chosen) -> f64 {
    let instruction = chosen.instruction;
    let width = (f64::from(instruction.shape(Matrix::D).1) * 4.0).min(232.0);
    // A is at the left of D, and B above it.
    let frames =
        [Rect::new(48.0, 70.0, 48.0, 192.0), Rect::new(106.0, 22.0, width, 40.0), Rect::new(106.0, 70.0, width, 192.0)];
    let large = canvas.pick(Rect::new(383.0, 22.0, 335.0, 256.0), Rect::new(2.0, 312.0, 336.0, 256.0));
    for (&matrix, frame) in MATRICES.values().iter().zip(frames) {
        miniature(canvas, chosen, matrix, frame);
    }
    canvas.text(106.0, 8.0, &(title(instruction, Matrix::B) + ", in shared memory")).bold();
    canvas.text(96.0, 274.0, &title(instruction, Matrix::A)).bold().end();
    let home = home_name(instruction.home(Matrix::D));
    canvas.text(106.0, 274.0, &[&title(instruction, Matrix::D), ", in ", home].concat()).bold();
    for (warp, label) in ["warp 0", "warp 1", "warp 2", "warp 3"].into_iter().enumerate() {
        canvas.note(1.0, Grid::new(frames[0], 4, 1, 0.0).nth(warp).mid_y(), label);
    }

    let Some((row, column)) = chosen.place else {
        canvas.cell(large, Tone::Faint, "The tensor cores read it for themselves");
        return large.bottom();
    };
    let (rows, columns) = instruction.shape(chosen.matrix);
    let (row, column) = (row / WINDOW * WINDOW, column / WINDOW * WINDOW);
    let across = (columns - column).min(WINDOW);
    let small = Grid::new(frames[chosen.matrix as usize], rows as usize, columns as usize, 0.0);
    canvas.rect(small.span(row as usize, column as usize, WINDOW as usize, across as usize), Tone::Ink).hollow();
    let (last_row, last_column) = (row + WINDOW - 1, column + across - 1);
    let label = format!("{}, rows {row}–{last_row}, columns {column}–{last_column}", MATRICES.word(chosen.matrix));
    canvas.text(large.x, large.y - 14.0, &label).bold();
    window(
        canvas,
        chosen,
        chosen.matrix,
        Rect { w: large.w * f64::from(across) / f64::from(WINDOW), ..large },
        (row, column),
    );
    large.bottom()
}

/// A whole matrix, in a band for each warp, with the chosen thread's elements lit.
fn miniature(canvas: &mut Canvas, chosen: &Chosen, matrix: Matrix, frame: Rect) {
    let Chosen { inputs, instruction, thread, .. } = *chosen;
    if instruction.home(matrix) == Home::Shared {
        canvas.cell(frame, Tone::Idle, "").sets(inputs.matrix, matrix);
        return;
    }
    for warp in 0..4 {
        let tone = if warp == thread as usize / LANES { Tone::PrimarySoft } else { Tone::Faint };
        let band = canvas.rect(Grid::new(frame, 4, 1, 1.5).nth(warp), tone);
        band.sets(inputs.matrix, matrix).picks(inputs.thread, warp * LANES + thread as usize % LANES);
    }
    let (rows, columns) = instruction.shape(matrix);
    let (cells, held) = (Grid::new(frame, rows as usize, columns as usize, 0.0), canvas.batch(Tone::Primary));
    for value in (0..instruction.values(matrix)).step_by(2) {
        let (row, column) = instruction.element(matrix, thread, value);
        held.and(cells.span(row as usize, column as usize, 1, 2));
    }
}

/// The thread's values around the chosen one, each with its row and column, over the registers that hold them.
fn registers(canvas: &mut Canvas, chosen: &Chosen) {
    let Chosen { inputs, instruction, matrix, thread, .. } = *chosen;
    let (values, packed) = (instruction.values(matrix), matrix.values_per_register());
    let shown = if values > 4 && (canvas.is_wide() || matrix == Matrix::A) { 8 } else { 4 };
    let grid = Grid::new(canvas.band(24.0), 1, shown as usize, 3.0);
    let first = chosen.value / shown * shown;
    for value in first..values.min(first + shown) {
        let ((row, column), at) = (instruction.element(matrix, thread, value), (value - first) as usize);
        let tone = if value == chosen.value { Tone::Primary } else { Tone::PrimarySoft };
        canvas.cell(grid.nth(at), tone, &format!("{row}, {column}")).sets(inputs.value, value);
        if value % packed == 0 {
            let register = grid.span(0, at, 1, packed as usize);
            let name = format!("{}[{}]", ["a", "b", "d"][matrix as usize], value / packed);
            canvas.bracket(register.x, register.right(), register.bottom() + 7.0, &name);
        }
    }
    canvas.gap(26.0);
}
