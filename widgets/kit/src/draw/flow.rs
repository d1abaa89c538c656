//! Layout from the top down: each call takes the next stretch of the canvas, and adds to its height.

use super::marks::LEADING;
use super::{Canvas, Chart, Rect, Scale, Shape, Tone};

/// The room that a heading takes, and the place of its centre in that room.
const HEADING: f64 = 21.0;
const HEADING_CENTRE: f64 = 8.0;
/// The gap between two panes.
const PANE_GAP: f64 = 20.0;

/// # The flow
///
/// These stack things from the top of the canvas and keep its [`height`](Self::height) at the bottom of the last, so
/// that a widget need work out no `y`. They mix freely with shapes that are placed by coordinates.
impl Canvas {
    /// Takes the next `height` px, across the canvas, to be drawn in.
    #[inline(never)]
    pub fn band(&mut self, height: f64) -> Rect {
        let band = Rect::new(1.0, self.height, self.width - 2.0, height);
        self.height = band.bottom();
        band
    }

    /// Leaves the next `height` px empty. About 12 suits the space before a heading.
    pub fn gap(&mut self, height: f64) {
        self.height += height;
    }

    /// A line of bold text that names what follows.
    #[inline(never)]
    pub fn heading(&mut self, title: &str) -> &mut Shape {
        let band = self.band(HEADING);
        self.last_heading = band.y;
        self.text(band.x, band.y + HEADING_CENTRE, title).bold()
    }

    /// A note at the right of the last heading's line. It takes no room of its own.
    #[inline(never)]
    pub fn aside(&mut self, note: &str) -> &mut Shape {
        self.note(self.width - 1.0, self.last_heading + HEADING_CENTRE, note).end()
    }

    /// One line of text, with no space above or below it.
    #[inline(never)]
    pub fn text_line(&mut self, text: &str) -> &mut Shape {
        let line = self.band(LEADING);
        self.text(line.x, line.mid_y(), text)
    }

    /// Text wrapped across the canvas. It takes `lines` lines however many it fills, so that the height holds still
    /// while the words change. Needing more is a [flaw](Self::flaws).
    pub fn caption(&mut self, lines: usize, tone: Tone, text: &str) {
        let band = self.band(LEADING * lines as f64 + 6.0);
        if self.paragraph(band.x, band.y + 14.0, band.w, tone, text) > band.bottom() + 9.0 {
            self.no_room_for(text);
        }
    }

    /// Two rectangles of this height: side by side in the wide room, and one above the other in the narrow.
    pub fn panes(&mut self, height: f64) -> [Rect; 2] {
        if self.is_wide() {
            self.band(height).columns([1.0; 2], PANE_GAP)
        } else {
            self.band(2.0 * height + PANE_GAP).rows([1.0; 2], PANE_GAP)
        }
    }

    /// The frame of a chart, `height` px tall, with the margins that its axes need on every side.
    #[inline(never)]
    pub fn chart_frame(&mut self, height: f64) -> Rect {
        let frame = Rect::new(44.0, self.height + 26.0, self.width - 54.0, height);
        self.height = frame.bottom() + 40.0;
        frame
    }

    /// A chart in a [`chart_frame`](Self::chart_frame), with its axes drawn. Each axis is a scale and a title.
    pub fn chart(&mut self, height: f64, x: (Scale, &str), y: (Scale, &str)) -> Chart {
        let chart = Chart::new(self.chart_frame(height), x.0, y.0);
        chart.axes(self, x.1, y.1);
        chart
    }

    /// A [`legend`](Self::legend), a little way below what came before.
    pub fn add_legend(&mut self, entries: &[(Tone, &str)]) {
        self.end_with_legend(self.height + 20.0, entries);
    }
}
