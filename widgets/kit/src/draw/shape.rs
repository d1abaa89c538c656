//! One shape of a drawing, and how it looks.

use super::path::write_lengths;
use super::{Rect, Tone, text_width};

/// The classes that a shape can have after its tone.
pub(crate) const LOOKS: [&str; 12] =
    ["bold", "dashed", "end", "faded", "halo", "in-cell", "large", "middle", "mono", "secret", "strong", "veil"];

/// How far below its centre a line of text has its baseline, as a share of the font's size.
pub(crate) const BASELINE: f64 = 0.36;

/// A shape on the canvas. The methods adjust it, and chain.
#[derive(Debug)]
pub struct Shape {
    pub(crate) tag: &'static str,
    pub(crate) tone: Tone,
    /// Whether the tone colours the outline rather than the inside.
    pub(crate) stroked: bool,
    pub(crate) classes: String,
    pub(crate) attributes: Vec<(&'static str, String)>,
    pub(crate) text: String,
    /// For text, the point that it is anchored to.
    pub(crate) bounds: Rect,
    /// How much of a text lies left of its anchor: 0, a half or 1.
    pub(crate) anchor: f64,
    /// Where a batch's path has got to.
    pub(crate) pen: (f64, f64),
}

impl Shape {
    pub(crate) fn new(tag: &'static str, bounds: Rect, tone: Tone) -> Self {
        let (classes, attributes, text) = (String::new(), Vec::new(), String::new());
        Self { tag, tone, stroked: false, classes, attributes, text, bounds, anchor: 0.0, pen: (0.0, 0.0) }
    }

    /// Centres text on its point.
    pub fn middle(&mut self) -> &mut Self {
        self.class("middle")
    }

    /// Ends text at its point.
    pub fn end(&mut self) -> &mut Self {
        self.class("end")
    }

    /// Heavier text, or a thicker line.
    pub fn bold(&mut self) -> &mut Self {
        self.class("bold")
    }

    /// Text in the code font, with its spaces kept.
    pub fn mono(&mut self) -> &mut Self {
        self.class("mono")
    }

    /// Text at 15 px rather than 12.
    pub fn large(&mut self) -> &mut Self {
        self.class("large")
    }

    /// Rings text with the ground's colour, so that it reads over lines.
    pub fn halo(&mut self) -> &mut Self {
        self.class("halo")
    }

    /// Fills with a hue's strong shade, as small marks need.
    pub fn strong(&mut self) -> &mut Self {
        self.class("strong")
    }

    /// A dashed line.
    pub fn dashed(&mut self) -> &mut Self {
        self.class("dashed")
    }

    /// Part transparent: not yet, or no longer, the point.
    pub fn faded(&mut self) -> &mut Self {
        self.class("faded")
    }

    /// Hidden until the reader has made a prediction. This hides one shape, or a cell with its label: for a mark of
    /// several shapes, draw it [`secretly`](super::Canvas::secretly).
    pub fn secret(&mut self) -> &mut Self {
        self.class("secret")
    }

    /// Changes the colour.
    pub fn tone(&mut self, tone: Tone) -> &mut Self {
        self.tone = tone;
        self
    }

    /// Colours the outline rather than the inside.
    pub fn hollow(&mut self) -> &mut Self {
        self.stroked = true;
        self
    }

    /// Rounds a rectangle's corners.
    pub fn round(&mut self, radius: f64) -> &mut Self {
        if self.tag == "rect" { self.length("rx", radius) } else { self }
    }

    /// The room that the shape takes.
    pub fn extent(&self) -> Rect {
        if self.tag != "text" {
            return self.bounds;
        }
        let size = self.font_size();
        let regular = if self.has("mono") { 7.25 * self.text.chars().count() as f64 } else { text_width(&self.text) };
        let width = regular * size / 12.0 * if self.has("bold") && !self.has("mono") { 1.04 } else { 1.0 };
        Rect::new(self.bounds.x - width * self.anchor, self.bounds.y - size * 0.45, width, size * 0.9)
    }

    pub(crate) fn font_size(&self) -> f64 {
        if self.has("large") { 15.0 } else { 12.0 }
    }

    pub(crate) fn has(&self, class: &str) -> bool {
        self.classes.split(' ').any(|own| own == class)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    #[inline(never)]
    pub(crate) fn class(&mut self, class: &str) -> &mut Self {
        match class {
            "middle" => self.anchor = 0.5,
            "end" => self.anchor = 1.0,
            _ => {}
        }
        self.classes.push(' ');
        self.classes.push_str(class);
        self
    }

    /// Sets an attribute to a coordinate.
    #[inline(never)]
    pub(crate) fn length(&mut self, name: &'static str, value: f64) -> &mut Self {
        let text = self.attribute(name);
        text.clear();
        write_lengths(text, &[value]);
        self
    }

    /// An attribute's value, which starts empty. They are kept in the order of their names.
    #[inline(never)]
    pub(crate) fn attribute(&mut self, name: &'static str) -> &mut String {
        let at = self.attributes.iter().take_while(|pair| pair.0 < name).count();
        if self.attributes.get(at).is_none_or(|pair| pair.0 != name) {
            self.attributes.insert(at, (name, String::new()));
        }
        &mut self.attributes[at].1
    }
}
