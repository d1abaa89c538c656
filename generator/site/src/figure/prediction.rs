//! The readout that a reader is asked to predict, and how near a guess must come.

use super::options::Options;
use std::fmt;
use warpbook_figures::{Figure, Param};
use warpbook_model::notation::expr::{Scope, Value};

#[derive(Debug)]
pub(super) struct Prediction {
    pub readout: String,
    /// With none, a guess must be exact.
    pub tolerance: Option<Tolerance>,
}

/// How far a right guess may be from the answer.
#[derive(Debug)]
pub(super) enum Tolerance {
    /// A percentage of the answer.
    Percent(f64),
    /// An amount, in the unit that the reader sees.
    Amount(f64),
}

impl Prediction {
    pub fn read(options: &mut Options, params: &[Param], readouts: &[&str]) -> Option<Self> {
        let predicted = options.list("predict", "a readout", readouts).unwrap_or_default();
        if predicted.len() > 1 {
            options.fail("predict", 0, "`:predict:` takes one readout; keep one".into());
        }
        // A plot may have a slider of this name, and then the option sets the slider.
        let text = options.get("tolerance").filter(|_| params.iter().all(|param| param.name != "tolerance"));
        let tolerance = text.and_then(Tolerance::parse);
        if text.is_some() && options.get("predict").is_none_or(|name| name.trim() == "none") {
            options.fail("tolerance", 0, "`:tolerance:` belongs to a prediction; add a `:predict:`".into());
        } else if let (Some(text), None) = (text, &tolerance) {
            let expected = "`:tolerance:` takes a percentage below 100, such as `5%`, or an amount, such as `0.5`";
            options.fail("tolerance", 0, format!("{expected}, not `{text}`"));
        }
        Some(Self { readout: predicted.into_iter().next()?, tolerance })
    }

    /// Refuses a tolerance on an answer that is not a number.
    pub fn check(&self, options: &mut Options, figure: &Figure) {
        if self.tolerance.is_some() && self.answer(figure).is_none() {
            options.fail("tolerance", 0, format!("`{}` is not a number; remove `:tolerance:`", self.readout));
        }
    }

    /// The answer before any rounding, if it is a number.
    pub fn answer(&self, figure: &Figure) -> Option<f64> {
        if let Some(Value::Number(answer)) = figure.get(&self.readout) { Some(answer) } else { None }
    }
}

impl Tolerance {
    fn parse(text: &str) -> Option<Self> {
        let size = |text: &str, limit: f64| text.trim().parse().ok().filter(|size| (0.0..limit).contains(size));
        match text.trim().strip_suffix('%') {
            Some(percent) => size(percent, 100.0).map(Self::Percent),
            None => size(text, f64::INFINITY).map(Self::Amount),
        }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Amount(amount) => write!(f, "{amount}"),
        }
    }
}
