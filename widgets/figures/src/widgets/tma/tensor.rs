//! The box on the tensor in global memory, and what it brings to shared memory.

use super::{Inputs, LEAST_PLACE, MOST_X, MOST_Y, Transfer};
use warpbook_kit::{Axis, Canvas, Rect, Scale, Tone};
use warpbook_model::notation::text::{count, number};

/// The box on the tensor, where it can be dragged.
pub(super) fn draw(canvas: &mut Canvas, inputs: &Inputs, transfer: &Transfer) {
    let map = &transfer.map;
    let (columns, rows) = (map.columns as f64, map.rows as f64);
    let (x, y, w, h) = (transfer.x as f64, transfer.y as f64, map.box_columns as f64, map.box_rows as f64);
    canvas.heading(&format!("Global memory: {} of {}", count(rows, "row"), number(columns)));
    canvas.gap(1.0);
    let frame = Rect { w: canvas.pick(360.0, 338.0), ..canvas.band(canvas.pick(270.0, 254.0)) };

    // The frame holds the tensor, and the box wherever the sliders can take it, so a drag never changes the scale.
    let (first_column, first_row) = (x.min(LEAST_PLACE), y.min(LEAST_PLACE));
    let across = (x.max(MOST_X) + w).max(columns) - first_column;
    let down = (y.max(MOST_Y) + h).max(rows) - first_row;
    let inner = frame.inset(4.0);
    let zoom = (inner.w / across).min(inner.h / down);
    let (left, top) = (inner.x - first_column * zoom, inner.y - first_row * zoom);
    let place = |x: f64, y: f64, w: f64, h: f64| Rect::new(left + x * zoom, top + y * zoom, w * zoom, h * zoom);

    canvas.rect(frame, Tone::Faint);
    canvas.rect(place(0.0, 0.0, columns, rows), Tone::Idle);
    let pitch = (map.stride / map.element_bytes) as f64;
    canvas.rect(place(0.0, 0.0, pitch.min((frame.right() - left) / zoom), rows), Tone::Muted).hollow().dashed();
    if transfer.broken().is_none() {
        let (inside_columns, inside_rows) = map.overlap(transfer.x, transfer.y);
        canvas.rect(place(x, y, w, h), fill(transfer)).key("box", 0);
        let inside = place(x.max(0.0), y.max(0.0), inside_columns as f64, inside_rows as f64);
        canvas.rect(inside, Tone::Primary).key("data", 0);
        canvas.outline(place(x, y, w, h), Tone::Ink).key("outline", 0);
    } else {
        canvas.outline(place(x, y, w, h), Tone::Warning).dashed().key("outline", 0);
    }
    // The driver accepts a stride shorter than a row, which is seldom what was meant.
    if pitch < columns {
        canvas
            .text(1.0, frame.bottom() + 13.0, "The stride is short, so the tensor's rows overlap.")
            .tone(Tone::Warning);
    } else {
        let legend = [(Tone::Idle, "tensor"), (Tone::Primary, "box"), (Tone::Hatched, "box, beyond the edge")];
        canvas.legend(frame.bottom() + 13.0, &legend);
    }
    // The pointer holds the box by its middle.
    let along =
        |origin: f64, side: f64| Scale::linear(-side / 2.0, across - side / 2.0).over(origin, origin + across * zoom);
    canvas.rect(frame, Tone::Clear).drags(inputs.x, Axis::X, &along(left, w)).drags(inputs.y, Axis::Y, &along(top, h));
}

/// What lies under a box's data: hatching, if any of it is zeros.
fn fill(transfer: &Transfer) -> Tone {
    if transfer.zeros() > 0 { Tone::Hatched } else { Tone::Primary }
}

/// The box as it arrives in shared memory, before any swizzle.
pub(super) fn landed(canvas: &mut Canvas, transfer: &Transfer, side: Rect) {
    let (map, (columns, rows)) = (&transfer.map, transfer.map.overlap(transfer.x, transfer.y));
    canvas.text(side.x, side.y - canvas.pick(14.0, 8.0), "What lands in shared memory").bold();
    let zoom = (side.w / map.box_columns as f64).min((side.h - 4.0) / map.box_rows as f64);
    let whole =
        Rect::new(side.x, side.y + canvas.pick(0.0, 4.0), map.box_columns as f64 * zoom, map.box_rows as f64 * zoom);
    let skipped = |start: i64| (-start).max(0) as f64 * zoom;
    canvas.veil(Rect { y: whole.y, h: side.h - 4.0, ..side }, "How much of the box arrives?");
    canvas.secretly(|canvas| {
        canvas.rect(whole, fill(transfer));
        if columns * rows > 0 {
            let data = Rect::new(
                whole.x + skipped(transfer.x),
                whole.y + skipped(transfer.y),
                columns as f64 * zoom,
                rows as f64 * zoom,
            );
            canvas.cell(data, Tone::Primary, &format!("{rows} × {columns}")).key("data", 1);
        }
        let zeros = count(transfer.zeros() as f64, "zero");
        let values = count((rows * columns) as f64, "value");
        canvas.paragraph(
            side.x,
            side.bottom() + 14.0,
            side.w,
            Tone::Muted,
            &format!("{values}, and {zeros} from beyond the edge"),
        );
    });
}
