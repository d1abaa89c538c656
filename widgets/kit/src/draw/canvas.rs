//! The surface that a widget draws on, and its basic shapes.

use super::{Rect, Shape, Tone, printable};

/// How much width a figure has. A narrow screen gets its own drawing, not a shrunken one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Room {
    /// 720 px.
    #[default]
    Wide,
    /// 340 px.
    Narrow,
}

/// What a widget draws on. Later shapes cover earlier ones, and coordinates are CSS pixels from the top left.
///
/// Most methods give the [`Shape`] that they add, whose own methods adjust it.
#[derive(Debug)]
pub struct Canvas {
    wide: bool,
    pub(crate) width: f64,
    /// The [flow](Self#the-flow) adds to this, or the widget sets it. It may depend on choices, but not on sliders,
    /// steps or fields, or the page would jump under the reader's hand.
    pub height: f64,
    /// While this is set, new shapes are [`secret`](Shape::secret).
    pub(super) secret: bool,
    pub(crate) shapes: Vec<Shape>,
    /// The labels and marks that should have been drawn, and had no room.
    pub(crate) lost: Vec<String>,
    /// The widget's mistakes in reading its parameters.
    pub(crate) mistakes: Vec<String>,
    /// Points along the lines that labels should keep off.
    pub(super) kept_clear: Vec<(f64, f64)>,
    /// The top of the last heading.
    pub(super) last_heading: f64,
}

impl Canvas {
    /// An empty canvas with no height. A widget is handed one.
    pub fn new(room: Room) -> Self {
        let wide = room == Room::Wide;
        let width = if wide { 720.0 } else { 340.0 };
        Self {
            wide,
            width,
            height: 0.0,
            secret: false,
            shapes: Vec::new(),
            lost: Vec::new(),
            mistakes: Vec::new(),
            kept_clear: Vec::new(),
            last_heading: 0.0,
        }
    }

    /// The room's width.
    #[inline]
    pub fn width(&self) -> f64 {
        self.width
    }

    /// Whether this is the wide [`Room`]. To choose between two values, [`pick`](Self::pick) is shorter.
    #[inline]
    pub fn is_wide(&self) -> bool {
        self.wide
    }

    /// Hides all that `draw` adds until the reader has made a prediction, and gives what `draw` does. A
    /// [`veil`](Self::veil) fills the gap meanwhile.
    ///
    /// ```
    /// # use warpbook_kit::{Canvas, Room, Tone};
    /// # let mut canvas = Canvas::new(Room::Wide);
    /// let track = canvas.band(20.0);
    /// canvas.secretly(|canvas| {
    ///     canvas.meter(track, 0.4, Tone::Primary);
    /// });
    /// canvas.veil(track, "How full is it?");
    /// ```
    pub fn secretly<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.secretly_if(true, draw)
    }

    /// Calls `draw` in any case, and does so [`secretly`](Self::secretly) if `is_secret`. Within another secret drawing
    /// its shapes stay secret.
    pub fn secretly_if<T>(&mut self, is_secret: bool, draw: impl FnOnce(&mut Self) -> T) -> T {
        let was_secret = self.secret;
        self.secret |= is_secret;
        let result = draw(self);
        self.secret = was_secret;
        result
    }

    /// Notes that something had no room, which is one of the drawing's [`flaws`](Self::flaws).
    #[inline(never)]
    pub fn no_room_for(&mut self, name: &str) {
        self.lost.push(name.into());
    }

    /// The value that suits the room.
    pub fn pick<T>(&self, wide: T, narrow: T) -> T {
        if self.wide { wide } else { narrow }
    }

    /// A filled rectangle.
    #[inline(never)]
    pub fn rect(&mut self, rect: Rect, tone: Tone) -> &mut Shape {
        if tone == Tone::Hatched {
            return self.batch(tone).and(rect);
        }
        self.add("rect", rect, tone)
            .length("x", rect.x)
            .length("y", rect.y)
            .length("width", rect.w)
            .length("height", rect.h)
    }

    /// Any number of rectangles as one element, added with [`Shape::and`]: the way to draw
    /// thousands of cells that need no behaviour of their own.
    pub fn batch(&mut self, tone: Tone) -> &mut Shape {
        self.add("path", Rect::default(), tone)
    }

    /// A filled circle round a point.
    #[inline(never)]
    pub fn dot(&mut self, x: f64, y: f64, radius: f64, tone: Tone) -> &mut Shape {
        self.add("circle", Rect::new(x, y, 0.0, 0.0).inset(-radius), tone)
            .length("cx", x)
            .length("cy", y)
            .length("r", radius)
    }

    /// A straight line.
    #[inline(never)]
    pub fn line(&mut self, x1: f64, y1: f64, x2: f64, y2: f64, tone: Tone) -> &mut Shape {
        self.polyline(&[(x1, y1), (x2, y2)], tone)
    }

    /// Straight lines through points.
    #[inline(never)]
    pub fn polyline(&mut self, points: &[(f64, f64)], tone: Tone) -> &mut Shape {
        let shape = self.batch(tone).hollow();
        for (at, &(x, y)) in points.iter().enumerate() {
            let point = Rect::new(x, y, 0.0, 0.0);
            shape.bounds = if at == 0 { point } else { shape.bounds.union(&point) };
            shape.hop(if at == 0 { 'm' } else { 'l' }, x, y);
        }
        shape
    }

    /// The filled shape with these corners.
    #[inline(never)]
    pub fn polygon(&mut self, points: &[(f64, f64)], tone: Tone) -> &mut Shape {
        let shape = self.polyline(points, tone);
        shape.stroked = false;
        if points.is_empty() { shape } else { shape.trace('z', &[]) }
    }

    /// An S-shaped wire that leaves and arrives vertically.
    #[inline(never)]
    pub fn wire(&mut self, x1: f64, y1: f64, x2: f64, y2: f64, tone: Tone) -> &mut Shape {
        let bounds = Rect::new(x1, y1, 0.0, 0.0).union(&Rect::new(x2, y2, 0.0, 0.0));
        // Relative steps repeat from wire to wire, so they compress well.
        let (dx, dy) = (x2 - x1, y2 - y1);
        self.add("path", bounds, tone).hollow().trace('M', &[x1, y1]).trace('c', &[0.0, dy / 2.0, dx, dy / 2.0, dx, dy])
    }

    /// One line of 12 px text that starts at `x` and is centred vertically on `y`.
    #[inline(never)]
    pub fn text(&mut self, x: f64, y: f64, text: &str) -> &mut Shape {
        let shape = self.add("text", Rect::new(x, y, 0.0, 0.0), Tone::Ink);
        shape.text = printable(text);
        shape
    }

    /// Secondary text.
    #[inline(never)]
    pub fn note(&mut self, x: f64, y: f64, text: &str) -> &mut Shape {
        self.text(x, y, text).tone(Tone::Muted)
    }

    #[inline(never)]
    fn add(&mut self, tag: &'static str, bounds: Rect, tone: Tone) -> &mut Shape {
        let at = self.shapes.len();
        self.shapes.push(Shape::new(tag, bounds, tone));
        let shape = &mut self.shapes[at];
        if self.secret { shape.secret() } else { shape }
    }
}
