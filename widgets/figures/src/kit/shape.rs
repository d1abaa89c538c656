//! One shape of a drawing: its place, its colour and its behaviour.

use super::Scale;
use super::metrics::text_width;
use std::fmt::Write;

/// A colour, by what it means. Each works as a fill, a stroke or the colour of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    /// Useful work or data.
    Teal,
    /// Useful, but in the background, or already done.
    TealSoft,
    /// Waiting or waste.
    Amber,
    /// Waiting, in the background.
    AmberSoft,
    /// Waiting or waste, as a hatched rectangle, so that colour is not its only sign.
    Hatched,
    /// Idle.
    Idle,
    /// Empty space that could hold something.
    Faint,
    /// Text and emphasis.
    Ink,
    /// Secondary text and lines.
    Muted,
    /// Hairlines and grids.
    Rule,
    /// The figure's ground.
    Panel,
    /// Invisible, but it can be pointed at.
    Clear,
    /// One of eight hues that only tell things apart: pale as a fill, strong as a stroke or text.
    Hue(usize),
}

impl Tone {
    /// The colour of text that stands on this fill.
    pub fn ink(self) -> Self {
        if matches!(self, Self::Teal | Self::Amber | Self::Ink | Self::Muted) { Self::Panel } else { Self::Ink }
    }

    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Teal => "teal",
            Self::TealSoft => "teal-soft",
            Self::Amber => "amber",
            Self::AmberSoft => "amber-soft",
            Self::Hatched => "hatched",
            Self::Idle => "idle",
            Self::Faint => "faint",
            Self::Ink => "ink",
            Self::Muted => "muted",
            Self::Rule => "rule",
            Self::Panel => "panel",
            Self::Clear => "clear",
            Self::Hue(hue) => ["hue0", "hue1", "hue2", "hue3", "hue4", "hue5", "hue6", "hue7"][hue % 8],
        }
    }
}

/// A rectangle, from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

impl Rect {
    pub const fn new(x: f64, y: f64, w: f64, h: f64) -> Self {
        Self { x, y, w, h }
    }

    pub fn right(&self) -> f64 {
        self.x + self.w
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.h
    }

    pub fn mid_x(&self) -> f64 {
        self.x + self.w / 2.0
    }

    pub fn mid_y(&self) -> f64 {
        self.y + self.h / 2.0
    }

    /// The rectangle shrunk by `by` on every side; a negative value grows it.
    pub fn inset(&self, by: f64) -> Self {
        Self::new(self.x + by, self.y + by, self.w - 2.0 * by, self.h - 2.0 * by)
    }

    /// The smallest rectangle that holds both.
    #[inline(never)]
    pub fn union(&self, other: &Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }
}

/// A shape on the canvas. The methods adjust it, and chain.
#[derive(Debug)]
pub(crate) struct Shape {
    pub(super) tag: &'static str,
    pub(super) tone: Tone,
    /// Whether the tone colours the outline rather than the inside.
    pub(super) stroked: bool,
    pub(super) classes: String,
    pub(super) attributes: Vec<(&'static str, String)>,
    pub(super) text: String,
    /// For text, the point that it is anchored to.
    pub(super) bounds: Rect,
    /// How much of a text lies left of its anchor: 0, a half or 1.
    pub(super) anchor: f64,
    /// Where a batch's path has got to.
    pub(super) pen: (f64, f64),
}

impl Shape {
    /// Centres text on its point.
    pub fn middle(&mut self) -> &mut Self {
        self.anchor = 0.5;
        self.class("middle")
    }

    /// Ends text at its point.
    pub fn end(&mut self) -> &mut Self {
        self.anchor = 1.0;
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

    /// Hidden until the reader has made a prediction.
    pub fn secret(&mut self) -> &mut Self {
        self.class("secret")
    }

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

    /// Joins a group. Pointing at a shape lights every shape that shares a group with it.
    #[inline(never)]
    pub fn group(&mut self, group: usize) -> &mut Self {
        self.append("data-group", " ", &group.to_string())
    }

    /// Joins the group of each lane in a mask.
    #[inline(never)]
    pub fn groups(&mut self, lanes: u32) -> &mut Self {
        for lane in (0..32).filter(|lane| lanes >> lane & 1 == 1) {
            self.group(lane);
        }
        self
    }

    /// A few words shown when the reader points at the shape or reaches it by keyboard.
    pub fn tip(&mut self, tip: &str) -> &mut Self {
        self.append("data-tip", " ", tip)
    }

    /// A click on the shape, or a drag across it, sets this parameter, if the reader controls it.
    #[inline(never)]
    pub fn sets(&mut self, param: &str, value: &str) -> &mut Self {
        self.append("data-set", ";", &[param, "=", value].concat())
    }

    /// [`sets`](Self::sets) for a whole number.
    #[inline(never)]
    pub fn picks(&mut self, param: &str, value: usize) -> &mut Self {
        self.sets(param, &value.to_string())
    }

    /// A drag that starts on the shape sets this slider from the pointer's place along `scale`.
    /// `axis` is `"x"` or `"y"`.
    #[inline(never)]
    pub fn drags(&mut self, param: &str, axis: &str, scale: &Scale) -> &mut Self {
        let ends = [scale.min, scale.max].map(warpbook_model::text::plain);
        let kind = if scale.log { "log" } else { "linear" };
        self.append(
            "data-drag",
            ";",
            &[param, axis, &lengths(&[scale.from, scale.to]), &ends[0], &ends[1], kind].join(" "),
        )
    }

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

    pub(super) fn font_size(&self) -> f64 {
        if self.has("large") { 15.0 } else { 12.0 }
    }

    pub(super) fn has(&self, class: &str) -> bool {
        self.classes.split(' ').any(|own| own == class)
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    #[inline(never)]
    pub(super) fn class(&mut self, class: &str) -> &mut Self {
        self.classes.push(' ');
        self.classes.push_str(class);
        self
    }

    #[inline(never)]
    pub(super) fn length(&mut self, name: &'static str, value: f64) -> &mut Self {
        self.append(name, " ", &lengths(&[value]))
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
        self.append("d", command.encode_utf8(&mut [0; 4]), &lengths(values))
    }

    #[inline(never)]
    fn append(&mut self, name: &'static str, separator: &str, value: &str) -> &mut Self {
        match self.attributes.iter_mut().find(|pair| pair.0 == name) {
            Some(pair) => pair.1.extend([separator, value]),
            None => self.attributes.push((name, [if name == "d" { separator } else { "" }, value].concat())),
        }
        self
    }
}

const HATCH_PITCH: f64 = 6.0;

/// Coordinates, rounded to a tenth. Anything not finite is written `NaN`, for the tests to find.
#[inline(never)]
pub(super) fn lengths(values: &[f64]) -> String {
    let mut text = String::new();
    for value in values {
        let tenths = (value * 10.0).round() as i32;
        let (whole, tenth) = (tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10);
        text.extend([if text.is_empty() { "" } else { " " }, if tenths < 0 { "-" } else { "" }]);
        let _ = match (value.is_finite(), tenth) {
            (false, _) => text.write_str("NaN"),
            (_, 0) => write!(text, "{whole}"),
            _ => write!(text, "{whole}.{tenth}"),
        };
    }
    text
}
