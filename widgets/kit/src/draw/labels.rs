//! Labels that look for free room, where the data decides how crowded a drawing is.

use super::{Canvas, Rect, Shape, Tone, text_width};

/// The height of a label, and the step from one place that is tried for it to the next.
const LINE: f64 = 13.0;
/// The most steps that a label moves away from its point.
const FARTHEST: u8 = 6;

impl Canvas {
    /// Asks [`label_near`](Self::label_near) to keep off a line, where it can.
    pub fn keep_clear(&mut self, from: (f64, f64), to: (f64, f64)) {
        let steps = ((to.0 - from.0).abs().max((to.1 - from.1).abs()) / 5.0).ceil().max(1.0);
        for step in 0..=steps as u32 {
            let share = f64::from(step) / steps;
            self.kept_clear.push((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share));
        }
    }

    /// A label beside a point, at the nearest place where it stays within `frame` and meets no other text or dot. If
    /// that is some way off, a line joins the two. Gives nothing where there is no such place.
    #[inline(never)]
    pub fn label_near(&mut self, x: f64, y: f64, text: &str, frame: Rect) -> Option<&mut Shape> {
        let width = text_width(text) * 1.04;
        let (left, middle, right) = (-9.0 - width, -width / 2.0, 9.0);
        let level = [(right, 0.0), (left, -0.0)];
        let slanted = [(right, 8.0), (left, -8.0), (right, -9.0), (middle, -15.0), (middle, 15.0), (left, 9.0)];
        // The lowest cost wins. Each step away costs 2, and lying on a line costs a little more than two steps.
        // A joining line that runs through another dot costs three steps.
        let mut best: Option<(u8, Rect, bool)> = None;
        for steps in 0..=FARTHEST {
            for &(dx, dy) in level.iter().chain(&slanted) {
                let place =
                    Rect::new(x + dx, y + dy + (LINE * f64::from(steps)).copysign(dy) - LINE / 2.0, width, LINE);
                let is_on_line = self.kept_clear.iter().any(|&point| distance(point, place) == 0.0);
                let is_misleading = steps > 0 && self.passes_another((x, y), place);
                let cost = 2 * steps + 5 * u8::from(is_on_line) + 6 * u8::from(is_misleading);
                if best.is_none_or(|best| cost < best.0)
                    && self.is_free(place, frame)
                    && !self.is_beside_another(place, (x, y))
                {
                    best = Some((cost, place, steps > 0));
                }
            }
        }
        let Some((_, place, is_far)) = best else {
            self.no_room_for(text);
            return None;
        };
        if is_far {
            let (end_x, end_y) = nearest((x, y), place);
            self.line(x, y + 4.0_f64.copysign(end_y - y), end_x, end_y, Tone::Muted);
        }
        Some(self.text(place.x, place.mid_y(), text).halo())
    }

    /// Whether a label would be taken for that of a dot other than its own.
    fn is_beside_another(&self, place: Rect, own: (f64, f64)) -> bool {
        let reach = distance(own, place).min(LINE);
        self.shapes.iter().filter(|shape| shape.tag == "circle").any(|dot| {
            let centre = (dot.bounds.mid_x(), dot.bounds.mid_y());
            distance(own, dot.bounds) > 0.0 && distance(centre, place) < reach + 1.0
        })
    }

    /// Whether the line from a point to its label would run through another dot.
    fn passes_another(&self, own: (f64, f64), place: Rect) -> bool {
        let end = nearest(own, place);
        let line = Rect::new(own.0.min(end.0), own.1.min(end.1), (end.0 - own.0).abs(), (end.1 - own.1).abs());
        let mut dots = self.shapes.iter().filter(|shape| shape.tag == "circle");
        dots.any(|dot| distance(own, dot.bounds) > 0.0 && dot.bounds.overlaps(&line.inset(-1.0)))
    }

    /// A label as near as it can be to being centred on `x`, on the highest line of `frame` that has room for it.
    #[inline(never)]
    pub fn label_in_row(&mut self, x: f64, text: &str, frame: Rect) -> Option<&mut Shape> {
        let width = text_width(text) + 2.0;
        let mut place = Rect::new((x - width / 2.0).min(frame.right() - width).max(frame.x), frame.y, width, LINE);
        while place.bottom() <= frame.bottom() {
            if self.is_free(place, frame) {
                return Some(self.text(place.mid_x(), place.mid_y(), text).middle());
            }
            place.y += LINE;
        }
        self.no_room_for(text);
        None
    }

    fn is_free(&self, place: Rect, frame: Rect) -> bool {
        let both = frame.union(&place).inset(0.01);
        let takes_it = |shape: &Shape| matches!(shape.tag, "text" | "circle") && shape.extent().overlaps(&place);
        both.w <= frame.w && both.h <= frame.h && !self.shapes.iter().any(takes_it)
    }
}

/// The point of a rectangle that is nearest to another point.
fn nearest((x, y): (f64, f64), rect: Rect) -> (f64, f64) {
    (x.max(rect.x).min(rect.right()), y.max(rect.y).min(rect.bottom()))
}

fn distance(point: (f64, f64), rect: Rect) -> f64 {
    let (x, y) = nearest(point, rect);
    ((x - point.0) * (x - point.0) + (y - point.1) * (y - point.1)).sqrt()
}
