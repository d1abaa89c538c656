//! `cache-transpose`: one matrix is read along its rows, and another is written down its columns.
//!
//! It is a scale model, so that every element can be seen: a line holds four elements, and the cache sixteen lines.

use warpbook_kit::{Canvas, Grid, Output, Parameter, Rect, Refusal, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};

use crate::cache::{Cache, Outcome};

const SIDE: usize = 16;
const LINE_ELEMENTS: usize = 4;
const CAPACITY: usize = 16;

parameters! {
    struct Inputs {
        tile: usize = Parameter::choice("Tile", choices![2: "2 × 2", 4: "4 × 4", 8: "8 × 8", 16: "No tiles"], "16")
            .help("The side of the squares that are copied one after another."),
        ways: usize = Parameter::choice("Ways", choices![1, 2, 4, 16], "16").help("The lines that one set can hold."),
        padding: usize = Parameter::int("Padding", 0, 16, "0").slider(16.0, 4.0).unit("elements")
            .help("Unused elements at the end of each row."),
        step: Step = Parameter::step("Copy", 8.0),
    }
}

readouts! {
    struct Report {
        read_misses: usize = Output::number("Misses in a"),
        write_misses: usize = Output::number("Misses in b"),
        hits: usize = Output::number("Hits"),
        misses: usize = Output::number("Misses").quiet(),
        conflict: usize = Output::number("Conflict misses").quiet(),
    }
}

/// Where a transpose misses, with and without tiles.
pub static TRANSPOSE: Widget =
    widget!("cache-transpose", "Where a matrix transpose misses, with and without tiles.", Inputs, Report, draw);

/// A row and a column.
type Place = (usize, usize);

/// The element of `a` that is copied `nth`. Tiles go along the rows, and so do the elements of each.
fn nth_copied(nth: usize, tile: usize) -> Place {
    let (which, within, across) = (nth / (tile * tile), nth % (tile * tile), SIDE / tile);
    (which / across * tile + within / tile, which % across * tile + within % tile)
}

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let pitch = SIDE + inputs.padding.multiple_of(LINE_ELEMENTS)?;
    let copies = inputs.step.up_to((SIDE * SIDE) as u32) as usize;
    let read: Vec<Place> = (0..copies).map(|nth| nth_copied(nth, inputs.tile.get())).collect();
    let written: Vec<Place> = read.iter().map(|&(row, column)| (column, row)).collect();

    // In memory, `b` follows `a`.
    let line = |(row, column): Place, first_row: usize| ((first_row + row) * pitch + column) / LINE_ELEMENTS;
    let mut cache = Cache::new(CAPACITY, inputs.ways.get());
    let copy = |(&from, &to)| (cache.access(line(from, 0)), cache.access(line(to, SIDE)));
    let (reads, writes): (Vec<_>, Vec<_>) = read.iter().zip(&written).map(copy).unzip();

    let [left, right] = canvas.band(canvas.pick(305.0, 183.0)).columns([1.0; 2], canvas.pick(40.0, 14.0));
    draw_matrix(canvas, left, ("a", "is read"), &read, &reads);
    let frame = draw_matrix(canvas, right, ("b", "is written"), &written, &writes);
    canvas.veil(frame, "How many misses?");
    canvas.add_legend(&Outcome::legend());

    let [read_misses, write_misses] = [&reads, &writes].map(|outcomes| copies - Outcome::Hit.count(outcomes));
    let misses = read_misses + write_misses;
    Ok(Report {
        read_misses,
        write_misses,
        hits: 2 * copies - misses,
        misses,
        conflict: Outcome::Conflict.count(&reads) + Outcome::Conflict.count(&writes),
        description: format!("Of {copies} copies, {read_misses} have missed in a and {write_misses} in b."),
    })
}

/// Colours each element by what its access found, and gives the frame of the elements.
fn draw_matrix(
    canvas: &mut Canvas,
    pane: Rect,
    (name, role): (&str, &str),
    places: &[Place],
    outcomes: &[Outcome],
) -> Rect {
    let (title, frame) = pane.split_top(21.0, 0.0);
    canvas.text(title.x, title.y + 8.0, &format!("{name} {role}")).bold();
    // The wider gaps are between cache lines.
    let lines = Grid::new(frame.inset(1.0), 1, SIDE / LINE_ELEMENTS, canvas.pick(6.0, 3.0));
    let element = |(row, column): Place| {
        Grid::new(lines.nth(column / LINE_ELEMENTS), SIDE, LINE_ELEMENTS, 1.5).cell(row, column % LINE_ELEMENTS)
    };
    let mut tones = [Tone::Faint; SIDE * SIDE];
    for (&(row, column), outcome) in places.iter().zip(outcomes) {
        tones[row * SIDE + column] = outcome.tone();
    }
    // What is predicted is the written matrix, so the one that is read may show.
    canvas.secretly_if(name == "b", |canvas| {
        for tone in [Tone::Faint].into_iter().chain(Outcome::legend().map(|entry| entry.0)) {
            let batch = canvas.batch(tone);
            for index in (0..SIDE * SIDE).filter(|&index| tones[index] == tone) {
                batch.and(element((index / SIDE, index % SIDE)));
            }
        }
        if let Some(&last) = places.last().filter(|_| places.len() < SIDE * SIDE) {
            canvas.outline(element(last), Tone::Ink).key(name, 0);
        }
    });
    frame
}
