//! The three generations: the threads that issue, the home of each matrix, and the accumulator to scale.

use super::{GENERATIONS, Generation, Inputs, MATRICES, home_name, title};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::fragments::{Home, Instruction, Matrix};
use warpbook_model::hardware::memory::LANES;
use warpbook_model::kernels::pipeline::WARPGROUP;

/// The side of one sum of an accumulator, and the room that the widest, of 256 columns, takes.
const SUM_SIDE: f64 = 0.6;
const ACCUMULATOR_ROOM: f64 = 154.0;

/// A row for each generation, which a click chooses.
pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs) {
    for &generation in GENERATIONS.values() {
        let (y, instruction) = (canvas.band(canvas.pick(112.0, 168.0)).y, generation.instruction(inputs.n.get()));
        if generation != Generation::Ampere {
            canvas.line(0.0, y - 5.0, canvas.width(), y - 5.0, Tone::Rule);
        }
        let heading = match generation {
            Generation::Ampere => "Ampere, mma: a warp",
            Generation::Hopper => "Hopper, wgmma: four warps",
            Generation::Blackwell => "Blackwell, tcgen05.mma: one thread",
        };
        canvas.dot(6.0, y + 10.0, 4.5, Tone::Ink).hollow();
        canvas.dot(6.0, y + 10.0, 3.0, if inputs.instruction.is(generation) { Tone::Ink } else { Tone::Clear });
        canvas.text(16.0, y + 10.0, heading).bold();

        let threads = Grid::new(Rect::new(1.0, y + 24.0, canvas.pick(224.0, 176.0), 48.0), 4, LANES, 1.0);
        canvas.cells(&threads, Tone::Faint, 0..WARPGROUP as usize);
        canvas.cells(&threads, Tone::Primary, 0..instruction.issuers() as usize);
        canvas.note(1.0, threads.frame.bottom() + 12.0, &format!("{} of {WARPGROUP} threads", instruction.issuers()));

        let frame = canvas.pick(Rect::new(246.0, y + 24.0, 300.0, 48.0), Rect::new(1.0, y + 106.0, 338.0, 32.0));
        homes(canvas, frame, instruction);

        let (rows, columns) = instruction.shape(Matrix::D);
        let (width, height) = (f64::from(columns) * SUM_SIDE, f64::from(rows) * SUM_SIDE);
        canvas.rect(Rect::new(canvas.width() - ACCUMULATOR_ROOM, y + 24.0, width, height), Tone::Primary);
        canvas.note(canvas.width() - 1.0, y + 10.0, &title(instruction, Matrix::D)).end();

        let row = Rect::new(0.0, y, canvas.width(), canvas.height - y - 8.0);
        canvas.rect(row, Tone::Clear).sets(inputs.instruction, generation);
    }
    canvas.height -= 6.0;
}

/// A box for each kind of storage, with the matrices that the instruction keeps there.
fn homes(canvas: &mut Canvas, frame: Rect, instruction: Instruction) {
    for (home, place) in [Home::Registers, Home::Shared, Home::Tensor].into_iter().zip(frame.columns([1.0; 3], 6.0)) {
        canvas.cell(place, Tone::Faint, "");
        canvas.note(place.mid_x(), place.bottom() + 12.0, home_name(home)).middle();
        let slots = Rect::new(place.mid_x() - 39.0, place.mid_y() - 12.0, 78.0, 24.0).columns([1.0; 3], 3.0);
        for (&matrix, slot) in MATRICES.values().iter().zip(slots) {
            if instruction.home(matrix) == home {
                canvas.cell(slot, Tone::Primary, MATRICES.word(matrix));
            } else if let (Instruction::Wgmma(_), Matrix::A, Home::Shared) = (instruction, matrix, home) {
                canvas.note(slot.right(), slot.mid_y(), "or A").end();
            }
        }
    }
}
