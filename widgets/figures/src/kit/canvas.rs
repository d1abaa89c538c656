//! The surface that a widget draws on, its basic shapes, and the SVG that it becomes.

use super::shape::lengths;
use super::{Rect, Shape, Tone};
use svg::Node;
use svg::node::Text;
use svg::node::element::Element;

/// How much width a figure has. A narrow screen gets its own drawing, not a shrunken one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Room {
    /// 720 px.
    #[default]
    Wide,
    /// 340 px.
    Narrow,
}

/// Shapes in drawing order. Coordinates are CSS pixels from the top left.
#[derive(Debug)]
pub(crate) struct Canvas {
    pub wide: bool,
    pub width: f64,
    /// The widget sets this. It may depend on choices, but not on sliders, steps or fields.
    pub height: f64,
    /// While this is set, new shapes are [`secret`](Shape::secret).
    pub secret: bool,
    pub(super) shapes: Vec<Shape>,
    /// The labels and marks that should have been drawn, and had no room.
    pub(super) lost: Vec<String>,
    /// Points along the lines that labels should keep off.
    pub(super) kept_clear: Vec<(f64, f64)>,
}

impl Canvas {
    pub fn new(room: Room) -> Self {
        let wide = room == Room::Wide;
        let width = if wide { 720.0 } else { 340.0 };
        Self { wide, width, height: 0.0, secret: false, shapes: Vec::new(), lost: Vec::new(), kept_clear: Vec::new() }
    }

    /// Notes that something had no room, which is one of the drawing's [`flaws`](Self::flaws).
    #[inline(never)]
    pub fn lose(&mut self, name: &str) {
        self.lost.push(name.into());
    }

    /// The value that suits the room.
    pub fn pick<T>(&self, wide: T, narrow: T) -> T {
        if self.wide { wide } else { narrow }
    }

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

    #[inline(never)]
    pub fn dot(&mut self, x: f64, y: f64, radius: f64, tone: Tone) -> &mut Shape {
        self.add("circle", Rect::new(x, y, 0.0, 0.0).inset(-radius), tone)
            .length("cx", x)
            .length("cy", y)
            .length("r", radius)
    }

    #[inline(never)]
    pub fn line(&mut self, x1: f64, y1: f64, x2: f64, y2: f64, tone: Tone) -> &mut Shape {
        self.polyline(&[(x1, y1), (x2, y2)], tone)
    }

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
        let classes = (if self.secret { " secret" } else { "" }).into();
        let at = self.shapes.len();
        self.shapes.push(Shape {
            tag,
            tone,
            stroked: false,
            classes,
            attributes: Vec::new(),
            text: String::new(),
            bounds,
            anchor: 0.0,
            pen: (0.0, 0.0),
        });
        &mut self.shapes[at]
    }

    pub fn svg(&self, description: &str) -> String {
        let mut root = Element::new("svg");
        let (size, width, height) =
            (lengths(&[0.0, 0.0, self.width, self.height]), lengths(&[self.width]), lengths(&[self.height]));
        for (name, value) in [
            ("xmlns", "http://www.w3.org/2000/svg"),
            ("class", self.pick("drawing wide", "drawing narrow")),
            ("viewBox", &size),
            ("width", &width),
            ("height", &height),
            ("role", "img"),
            ("aria-label", &printable(description)),
        ] {
            root.assign(name, value);
        }
        for shape in self.shapes.iter().filter(|shape| !shape.text.is_empty() || !shape.attributes.is_empty()) {
            root.append(element(shape));
        }
        root.to_string()
    }
}

fn element(shape: &Shape) -> Element {
    let mut element = Element::new(shape.tag);
    element.assign(
        "class",
        [if shape.stroked { "line " } else { "" }, shape.tone.class(), &shape.classes].concat().as_str(),
    );
    for (name, value) in &shape.attributes {
        element.assign(*name, if *name == "d" { value.clone() } else { printable(value) }.as_str());
    }
    if shape.tag == "text" {
        element.assign("x", lengths(&[shape.bounds.x]).as_str());
        element.assign("y", lengths(&[shape.bounds.y + shape.font_size() * 0.36]).as_str());
        element.append(Text::new(shape.text.as_str()));
    }
    element
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.chars()
        .map(|character| if character < ' ' || matches!(character, '\u{fffe}' | '\u{ffff}') { ' ' } else { character })
        .collect()
}
