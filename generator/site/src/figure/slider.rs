//! The values at which a slider can rest. The theme's `figures/controls.js` snaps to the same ones.

use warpbook_figures::Range;

pub(super) struct Slider {
    range: Range,
    pub bottom: f64,
    pub top: f64,
}

impl Slider {
    /// The slider of a parameter that starts at `start`.
    pub fn new(range: Range, start: f64) -> Self {
        Self { range, bottom: range.slider_min, top: range.slider_max.max(start) }
    }

    /// The slider, lengthened by whole notches until it covers `value`.
    pub fn reaching(self, value: f64) -> Self {
        let (below, above) = match self.step() {
            Some(_) => (self.notch(value, f64::floor), self.notch(value, f64::ceil)),
            None => (value, value),
        };
        let is_usable = below >= self.range.min && self.place(below).is_finite();
        let bottom = if is_usable { self.bottom.min(below) } else { self.bottom };
        Self { bottom, top: self.top.max(above.min(self.range.max)), ..self }
    }

    /// Where a value lies along the slider. A logarithmic one runs over the base-2 logarithm.
    pub fn place(&self, value: f64) -> f64 {
        if self.range.log { (libm::log2(value) * 1e6).round() / 1e6 } else { value }
    }

    /// The distance between two notches, in places; none for a smooth slider.
    pub fn step(&self) -> Option<f64> {
        if self.range.log { self.range.whole.then_some(1.0) } else { Some(self.range.step).filter(|&step| step > 0.0) }
    }

    /// The value nearest to `value` at which the slider can rest.
    pub fn nearest(&self, value: f64) -> f64 {
        let value = value.max(self.bottom);
        let snapped = match self.step() {
            Some(_) => self.notch(value, f64::round).min(self.notch(self.top, f64::floor)),
            None if self.range.log => significant(value, 3),
            None => {
                let decimals = 2.0 - libm::log10((self.top - self.bottom) / 2.0).floor();
                format!("{value:.*}", decimals.clamp(0.0, 20.0) as usize).parse().unwrap_or(value)
            }
        };
        snapped.max(self.bottom).min(self.top)
    }

    /// The notch beside a value, on the side that `round` picks.
    fn notch(&self, value: f64, round: fn(f64) -> f64) -> f64 {
        let (first, step) = (self.place(self.bottom), self.step().unwrap_or(1.0));
        let place = first + round(significant((self.place(value) - first) / step, 12)) * step;
        if self.range.log { libm::exp2(place).round() } else { significant(place, 12) }
    }
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
