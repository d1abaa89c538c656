//! `cache-lines`: a loop reads an array of 4-byte integers, and memory sends whole lines.

use warpbook_kit::text::count;
use warpbook_kit::{Canvas, Grid, Output, Parameter, Refusal, Tone, Widget, choices, parameters, readouts, widget};

const ELEMENT_BYTES: usize = 4;
/// The elements in a row of the wide drawing.
const ROW: usize = 64;

parameters! {
    struct Inputs {
        reads: usize = Parameter::int("Reads", 1, 32, "32").help("How many elements the loop reads."),
        stride: usize = Parameter::int("Stride", 1, 20, "1").unit("elements").help("The distance between two reads."),
        start: usize = Parameter::int("Start", 0, 16, "0").help("The first element read. Element 0 starts a line."),
        line: usize = Parameter::choice("Line", choices![32: "32 B", 64: "64 B", 128: "128 B"], "64")
            .help("The bytes in a cache line."),
        length: usize = Parameter::int("Length", 64, 640, "640").authored().help("The elements in the array."),
    }
}

readouts! {
    struct Report {
        misses: usize = Output::number("Misses"),
        hits: usize = Output::number("Hits"),
        bytes_used: usize = Output::number("Used").unit("B"),
        bytes_fetched: usize = Output::number("Fetched").unit("B"),
        efficiency: f64 = Output::number("Share used").share(),
    }
}

/// The lines that a strided loop fetches.
pub static LINES: Widget = widget!("cache-lines", "The cache lines that a strided loop fetches.", Inputs, Report, draw);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (reads, stride, line_bytes) = (inputs.reads.get(), inputs.stride.get(), inputs.line.get());
    let (start, length) = (inputs.start.get(), inputs.length.multiple_of(ROW)?);
    if start + (reads - 1) * stride >= length {
        return Err(inputs
            .stride
            .refuse(format!("the last read is past the array's {length} elements; lower `stride`")));
    }
    let per_line = line_bytes / ELEMENT_BYTES;
    let elements: Vec<usize> = (0..reads).map(|read| start + read * stride).collect();
    // The loop never goes back, so it fetches each line once.
    let mut fetched: Vec<usize> = elements.iter().map(|element| element / per_line).collect();
    fetched.dedup();

    canvas.heading("The array");
    canvas.aside(&format!("each box is a line of {per_line} integers"));
    let (per_row, row_height) = canvas.pick((ROW, 23.0), (ROW / 2, 16.0));
    let rows = length / per_row;
    let lines = Grid::new(canvas.band(rows as f64 * row_height), rows, per_row / per_line, 5.0);
    canvas.cells(&lines, Tone::Faint, 0..length / per_line);
    canvas.secretly(|canvas| {
        for &line in &fetched {
            canvas.cell(lines.nth(line), Tone::WarningSoft, "").group(line);
        }
        for (read, &element) in elements.iter().enumerate() {
            let line = element / per_line;
            let place = Grid::new(lines.nth(line), 1, per_line, 1.0).nth(element % per_line);
            let outcome = if read > 0 && elements[read - 1] / per_line == line { "a hit" } else { "a miss" };
            canvas
                .cell(place, Tone::Primary, "")
                .key("read", read)
                .group(line)
                .tip(&format!("a[{element}]: {outcome}"));
        }
    });
    canvas.veil(lines.frame, "How many lines will the loop touch?");
    canvas.add_legend(&[
        (Tone::Primary, "read"),
        (Tone::WarningSoft, "fetched, not read"),
        (Tone::Faint, "not fetched"),
    ]);

    let (misses, bytes_used, bytes_fetched) = (fetched.len(), reads * ELEMENT_BYTES, fetched.len() * line_bytes);
    Ok(Report {
        misses,
        hits: reads - misses,
        bytes_used,
        bytes_fetched,
        efficiency: bytes_used as f64 / bytes_fetched as f64,
        description: format!(
            "Reading {} at a stride of {stride} fetches {} of {line_bytes} bytes.",
            count(reads as f64, "integer"),
            count(misses as f64, "line")
        ),
    })
}
