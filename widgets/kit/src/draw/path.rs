//! The commands of a path, and the digits of a coordinate.

use super::marks::cell_radius;
use super::{Rect, Shape, Tone};

const HATCH_PITCH: f64 = 6.0;

impl Shape {
    /// Adds a rectangle to a shape made by [`Canvas::batch`](super::Canvas::batch).
    #[inline(never)]
    pub fn and(&mut self, rect: Rect) -> &mut Self {
        self.bounds = if self.get("d").is_some() { self.bounds.union(&rect) } else { rect };
        self.hop('m', rect.x, rect.y)
            .trace('h', &[rect.w])
            .trace('v', &[rect.h])
            .trace('h', &[-rect.w])
            .trace('z', &[]);
        // Hatching is drawn line by line, as a pattern would need an id that could clash.
        // It starts from the rounded corner, so that equal cells have equal text.
        let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(|length| (length * 10.0).round() / 10.0);
        let (rect, mut diagonal) = (Rect::new(x, y, w, h), x + y + HATCH_PITCH / 2.0);
        while self.tone == Tone::Hatched && diagonal < (rect.right() + rect.bottom()).min(4000.0) {
            let (left, right) = (rect.x.max(diagonal - rect.bottom()), rect.right().min(diagonal - rect.y));
            self.hop('m', left, diagonal - left).hop('l', right, diagonal - right);
            diagonal += HATCH_PITCH;
        }
        self
    }

    /// Adds a rectangle to a batch, with the round corners of a [`cell`](super::Canvas::cell).
    #[doc(hidden)]
    #[inline(never)]
    pub fn and_cell(&mut self, rect: Rect) -> &mut Self {
        if self.tone == Tone::Hatched {
            return self.and(rect);
        }
        self.bounds = if self.get("d").is_some() { self.bounds.union(&rect) } else { rect };
        // The lengths are rounded first, so that the steps add up to a closed outline.
        let [x, w, h, r] = [rect.x, rect.w, rect.h, cell_radius(rect)].map(|length| (length * 10.0).round() / 10.0);
        // With control points this far from its ends, a curve is close to a quarter of a circle.
        let k = 0.55 * r;
        self.hop('m', x + r, rect.y)
            .trace('h', &[w - 2.0 * r])
            .trace('c', &[k, 0.0, r, r - k, r, r])
            .trace('v', &[h - 2.0 * r])
            .trace('c', &[0.0, k, k - r, r, -r, r])
            .trace('h', &[2.0 * r - w])
            .trace('c', &[-k, 0.0, -r, k - r, -r, -r])
            .trace('v', &[2.0 * r - h])
            .trace('c', &[0.0, -k, r - k, -r, r, -r])
            .trace('z', &[])
    }

    /// Moves or draws to a point, written as the step from the last one: regular steps repeat, and so compress well.
    #[inline(never)]
    pub(super) fn hop(&mut self, command: char, x: f64, y: f64) -> &mut Self {
        let [x, y] = [x, y].map(|value| (value * 10.0).round() / 10.0);
        let (last_x, last_y) = std::mem::replace(&mut self.pen, (x, y));
        self.trace(command, &[x - last_x, y - last_y])
    }

    /// Adds a command to a path.
    #[inline(never)]
    pub(super) fn trace(&mut self, command: char, values: &[f64]) -> &mut Self {
        // No attribute of a path sorts before `d`, so the search can be skipped for all but the first command.
        let path = match self.attributes.first_mut() {
            Some(("d", path)) => path,
            _ => self.attribute("d"),
        };
        path.push(command);
        write_lengths(path, values);
        self
    }
}

/// Adds coordinates, rounded to a tenth, with spaces between. Anything not finite is written `NaN`, to be found later.
#[inline(never)]
pub(super) fn write_lengths(text: &mut String, values: &[f64]) {
    for (at, value) in values.iter().enumerate() {
        if at > 0 {
            text.push(' ');
        }
        if !value.is_finite() {
            text.push_str("NaN");
            continue;
        }
        let tenths = (value * 10.0).round() as i32;
        if tenths < 0 {
            text.push('-');
        }
        let (whole, tenth) = (tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10);
        write_digits(text, whole);
        if tenth > 0 {
            text.push('.');
            write_digits(text, tenth);
        }
    }
}

fn write_digits(text: &mut String, whole: u32) {
    if whole >= 10 {
        write_digits(text, whole / 10);
    }
    text.push(char::from(b'0' + (whole % 10) as u8));
}

/// The rectangle round the points of a path, if it has only the commands that the kit writes and starts with a move.
/// `read` reads one number.
pub(crate) fn bounds_of_path(path: &str, read: fn(&str) -> Option<f64>) -> Option<Rect> {
    let (mut pen, mut start, mut bounds) = ((0.0, 0.0), (0.0, 0.0), None::<Rect>);
    let mut rest = Some(path).filter(|path| path.starts_with(['m', 'M']))?;
    while let Some((command, after)) = rest.split_at_checked(1) {
        let (arguments, after) = after.split_at(after.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let (mut numbers, mut count) = ([0.0; 6], 0);
        for argument in arguments.split_terminator(' ') {
            *numbers.get_mut(count)? = read(argument)?;
            count += 1;
        }
        pen = match (command, &numbers[..count]) {
            ("M", &[x, y]) => (x, y),
            ("m" | "l", &[dx, dy]) | ("c", &[_, _, _, _, dx, dy]) => (pen.0 + dx, pen.1 + dy),
            ("h", &[dx]) => (pen.0 + dx, pen.1),
            ("v", &[dy]) => (pen.0, pen.1 + dy),
            ("z", []) => start,
            _ => return None,
        };
        if matches!(command, "m" | "M") {
            start = pen;
        }
        let point = Rect::new(pen.0, pen.1, 0.0, 0.0);
        (bounds, rest) = (Some(bounds.map_or(point, |bounds| bounds.union(&point))), after);
    }
    bounds
}
