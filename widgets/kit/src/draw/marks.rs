//! Marks made of several shapes: labelled cells, arrows, brackets, legends, wrapped text and meters.

use super::{Canvas, Grid, Rect, Shape, Tone, text_width};

/// The distance between lines of text.
pub(super) const LEADING: f64 = 16.0;

/// How round the corners of a cell are.
pub(super) fn cell_radius(rect: Rect) -> f64 {
    (rect.w.min(rect.h) / 5.0).min(3.0)
}

impl Canvas {
    /// A filled rectangle, with its label in the middle if it fits. Gives the rectangle.
    #[inline(never)]
    pub fn cell(&mut self, rect: Rect, tone: Tone, label: &str) -> &mut Shape {
        let at = self.shapes.len();
        self.rect(rect, tone).round(cell_radius(rect));
        if let Some(label) = self.cell_label(rect, tone, label) {
            label.class("in-cell");
        }
        &mut self.shapes[at]
    }

    /// The label of a cell that is in a batch, if it fits. It does not take the batch's groups or looks.
    #[doc(hidden)]
    #[inline(never)]
    pub fn cell_label(&mut self, rect: Rect, tone: Tone, label: &str) -> Option<&mut Shape> {
        let fits = rect.h >= 11.0 && text_width(label) + 1.0 <= rect.w && !label.is_empty();
        fits.then(|| self.text(rect.mid_x(), rect.mid_y(), label).middle().tone(tone.ink()))
    }

    /// A run of a grid's cells, counted along the rows, as one element.
    #[inline(never)]
    pub fn cells(&mut self, grid: &Grid, tone: Tone, run: std::ops::Range<usize>) -> &mut Shape {
        run.fold(self.batch(tone), |shape, index| shape.and(grid.nth(index)))
    }

    /// A line with a head at its second end.
    #[inline(never)]
    pub fn arrow(&mut self, x1: f64, y1: f64, x2: f64, y2: f64, tone: Tone) -> &mut Shape {
        let length = ((x2 - x1) * (x2 - x1) + (y2 - y1) * (y2 - y1)).sqrt().max(0.01);
        let (dx, dy) = ((x2 - x1) / length * 3.5, (y2 - y1) / length * 3.5);
        let (left, right) = ((x2 - 1.7 * dx + dy, y2 - 1.7 * dy - dx), (x2 - 1.7 * dx - dy, y2 - 1.7 * dy + dx));
        self.polyline(&[(x1, y1), (x2, y2), left, (x2, y2), right], tone)
    }

    /// A bracket along `y` under a span, with its label below if it fits.
    #[inline(never)]
    pub fn bracket(&mut self, left: f64, right: f64, y: f64, label: &str) {
        self.polyline(&[(left, y - 4.0), (left, y), (right, y), (right, y - 4.0)], Tone::Muted);
        if text_width(label) + 2.0 <= right - left {
            self.note((left + right) / 2.0, y + 10.0, label).middle();
        }
    }

    /// Swatches with their meanings from the left edge, wrapped. Gives the `y` of the next line.
    #[inline(never)]
    pub fn legend(&mut self, mut y: f64, entries: &[(Tone, &str)]) -> f64 {
        let mut x = 1.0;
        for &(tone, meaning) in entries {
            let width = 17.0 + text_width(meaning);
            if x + width > self.width && x > 1.0 {
                (x, y) = (1.0, y + LEADING + 2.0);
            }
            self.cell(Rect::new(x, y - 6.0, 12.0, 12.0), tone, "");
            self.note(x + 17.0, y, meaning);
            x += width + 14.0;
        }
        y + LEADING + 2.0
    }

    /// A [`legend`](Self::legend) as the drawing's last line, which sets its height.
    pub fn end_with_legend(&mut self, y: f64, entries: &[(Tone, &str)]) {
        self.height = self.legend(y, entries) - 10.0;
    }

    /// A heavy frame round what the reader has picked.
    pub fn outline(&mut self, rect: Rect, tone: Tone) -> &mut Shape {
        self.rect(rect, tone).hollow().bold()
    }

    /// Text wrapped to a width. Gives the `y` of the next line.
    #[inline(never)]
    pub fn paragraph(&mut self, x: f64, mut y: f64, width: f64, tone: Tone, text: &str) -> f64 {
        let mut line = String::new();
        for word in text.split(' ') {
            if !line.is_empty() && text_width(&line) + text_width(word) > width {
                self.text(x, y, line.trim_end()).tone(tone);
                line.clear();
                y += LEADING;
            }
            line.extend([word, " "]);
        }
        self.text(x, y, line.trim_end()).tone(tone);
        y + LEADING
    }

    /// A panel that stands in for secret shapes, and shows only while the reader is predicting.
    pub fn veil(&mut self, frame: Rect, question: &str) {
        let was_secret = std::mem::replace(&mut self.secret, false);
        self.rect(frame, Tone::Faint).round(6.0).class("veil");
        self.note(frame.mid_x(), frame.mid_y(), question).middle().class("veil");
        self.secret = was_secret;
    }

    /// A track, filled from the left to a share between 0 and 1. Gives the filled part.
    #[inline(never)]
    pub fn meter(&mut self, track: Rect, share: f64, tone: Tone) -> &mut Shape {
        self.cell(track, Tone::Faint, "");
        self.cell(Rect { w: track.w * share.clamp(0.0, 1.0), ..track }, tone, "")
    }
}
