//! Scales and axes.

use super::{Canvas, Rect, Shape, Tone, text_width};
use warpbook_model::notation::text::{number, prefixed, ten_to};

/// A map from values to positions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scale {
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The position of `min`.
    pub from: f64,
    /// The position of `max`.
    pub to: f64,
    /// Whether equal ratios, rather than equal differences, take equal room.
    pub log: bool,
}

impl Scale {
    /// A linear scale. [`Chart::new`] sets its positions, or else [`over`](Self::over) does.
    pub const fn linear(min: f64, max: f64) -> Self {
        Self { min, max, from: 0.0, to: 1.0, log: false }
    }

    /// A logarithmic scale, which must start above 0.
    pub const fn log(min: f64, max: f64) -> Self {
        Self { log: true, ..Self::linear(min, max) }
    }

    /// The same values, with `min` at the position `from` and `max` at `to`.
    pub const fn over(self, from: f64, to: f64) -> Self {
        Self { from, to, ..self }
    }

    /// The same positions for other values.
    pub const fn between(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    /// The position of a value, held within the scale's ends.
    #[inline(never)]
    pub fn at(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.log { libm::log(value) } else { value };
        let share = (warp(value.max(self.min).min(self.max)) - warp(self.min)) / (warp(self.max) - warp(self.min));
        self.from + (self.to - self.from) * if self.max > self.min { share } else { 0.0 }
    }

    /// The value a share of the way from `min` to `max`.
    pub fn value(&self, share: f64) -> f64 {
        if self.log {
            self.min * libm::pow(self.max / self.min, share)
        } else {
            self.min + (self.max - self.min) * share
        }
    }

    /// A tick's number. An axis that reaches ten thousand writes all its thousands with a prefix.
    fn label(&self, value: f64) -> String {
        let short = self.max.abs().max(self.min.abs()) >= 1e4 && (1e3..1e18).contains(&value.abs());
        if short { prefixed(value, "").replace(' ', "") } else { number(value) }
    }

    /// A tick's number on a horizontal axis, which has room to write 4,096 in full rather than round it to 4.1k.
    fn wide_label(&self, value: f64) -> String {
        if self.log && self.max < 1e6 && is_power_of_two(value) { number(value) } else { self.label(value) }
    }

    /// Whether a value is within the scale's ends.
    pub fn holds(&self, value: f64) -> bool {
        let slack = 1e-9 * if self.log { value.abs() } else { self.max - self.min };
        self.min - slack <= value && value <= self.max + slack
    }

    /// Round values at least `spacing` pixels apart. A logarithmic scale gets powers of ten, or of
    /// two if both its ends are such powers.
    #[inline(never)]
    pub fn ticks(&self, spacing: f64) -> Vec<f64> {
        let most = ((self.to - self.from).abs() / spacing).max(1.0);
        let mut ticks = Vec::new();
        if self.log {
            let binary = [self.min, self.max].into_iter().all(is_power_of_two) || self.max < 10.0 * self.min;
            let base = if binary { 2.0 } else { 10.0 };
            let power = |value: f64| libm::log(value) / libm::log(base);
            let stride = ((power(self.max) - power(self.min)) / most).ceil().max(1.0);
            let first = ((power(self.min) - 1e-9) / stride).ceil();
            ticks.extend((0..=most as u32 + 1).map(|index| libm::pow(base, (first + f64::from(index)) * stride)));
        } else if self.max > self.min {
            let least = (self.max - self.min) / most;
            let unit = ten_to(libm::log10(least).floor() as i32);
            let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * unit >= least).unwrap_or(10.0) * unit;
            let first = (self.min / step - 1e-9).ceil();
            ticks.extend((0..=most as u32 + 1).map(|index| (first + f64::from(index)) * step));
        }
        ticks.retain(|&tick| self.holds(tick));
        ticks
    }
}

fn is_power_of_two(value: f64) -> bool {
    // Without the sign and the exponent, only the mantissa is left.
    value.to_bits() << 12 == 0
}

/// A frame with a scale along each side.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// The area within the axes.
    pub frame: Rect,
    /// The scale across.
    pub x: Scale,
    /// The scale upwards.
    pub y: Scale,
}

impl Chart {
    /// A chart in `frame`. Its axes need 44 px left of that, 24 above and 40 below, as [`Canvas::chart_frame`]
    /// leaves.
    pub fn new(frame: Rect, x: Scale, y: Scale) -> Self {
        Self { frame, x: x.over(frame.x, frame.right()), y: y.over(frame.bottom(), frame.y) }
    }

    /// The place of a pair of values, held within the frame.
    pub fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (self.x.at(x), self.y.at(y))
    }

    /// Whether a pair of values is on the chart.
    pub fn holds(&self, x: f64, y: f64) -> bool {
        self.x.holds(x) && self.y.holds(y)
    }

    /// A dot at a pair of values. If they are off the chart, it is an arrowhead at the edge that points their way,
    /// since a dot there would be read as another value.
    #[inline(never)]
    pub fn mark<'c>(&self, canvas: &'c mut Canvas, (x, y): (f64, f64), radius: f64, tone: Tone) -> &'c mut Shape {
        let (left, top) = self.at(x, y);
        let (dx, dy) = match (self.x.holds(x), self.y.holds(y)) {
            (true, true) => return canvas.dot(left, top, radius, tone),
            (false, _) => (radius.copysign(x - self.x.min), 0.0),
            (true, false) => (0.0, radius.copysign(self.y.min - y)),
        };
        let corners = [(left + 1.25 * dx, top + 1.25 * dy), (left - dy, top - dx), (left + dy, top + dx)];
        canvas.polygon(&corners, tone)
    }

    /// Grid lines, numbers and titles for both axes. The vertical one's title stands level, above the frame.
    #[inline(never)]
    pub fn axes(&self, canvas: &mut Canvas, x_title: &str, y_title: &str) {
        let frame = self.frame;
        for tick in self.y.ticks(30.0) {
            let y = self.y.at(tick);
            canvas.line(frame.x, y, frame.right(), y, Tone::Faint);
            canvas.note(frame.x - 6.0, y, &self.y.label(tick)).end();
        }
        canvas.note((frame.x - 44.0).max(0.0), frame.y - 17.0, y_title);
        for tick in self.x.ticks(56.0) {
            canvas.line(self.x.at(tick), frame.y, self.x.at(tick), frame.bottom(), Tone::Faint);
        }
        canvas.axis(&self.x, frame.bottom(), x_title);
    }
}

impl Canvas {
    /// A horizontal axis along `y`, such as a timeline's. It takes 20 px, or 38 with a title.
    #[inline(never)]
    pub fn axis(&mut self, scale: &Scale, y: f64, title: &str) {
        self.line(scale.from, y, scale.to, y, Tone::Muted);
        let mut free = 0.0;
        for tick in scale.ticks(56.0) {
            let (x, label) = (scale.at(tick), scale.wide_label(tick));
            let half = text_width(&label) / 2.0;
            let centre = x.max(half).min(self.width - half);
            self.line(x, y, x, y + 4.0, Tone::Muted);
            if centre - half >= free {
                self.note(centre, y + 13.0, &label).middle();
                free = centre + half + 4.0;
            }
        }
        self.note((scale.from + scale.to) / 2.0, y + 31.0, title).middle();
    }
}
