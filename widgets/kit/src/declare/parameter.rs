//! The declaration of a parameter, with the type that the widget reads it as.

use super::input::{Codec, Expression, Step, Text};
use super::{Choices, Whole, constant};
use crate::host::{Kind, Param, Range};
use crate::prose;
use warpbook_model::hardware::gpu::{GPUS, Gpu};

/// A parameter's label, control, range and default. [`parameters!`](crate::parameters) gives it its name.
///
/// A default is text, as an author would write it. One that is not among the choices or within the range fails to
/// compile. Widgets can share a parameter as a constant:
///
/// ```
/// # use warpbook_kit::Parameter;
/// const STRIDE: Parameter<u64> = Parameter::int("Stride", 1, 4096, "1").log().unit("B");
/// ```
#[derive(Debug)]
#[must_use]
pub struct Parameter<T: 'static> {
    param: Param<'static>,
    codec: Codec<T>,
}

impl<T: Whole> Parameter<T> {
    /// A slider for a whole number from `min` to `max`.
    pub const fn int(label: &'static str, min: i64, max: i64, default: &'static str) -> Self {
        assert!(T::ENDS.0 <= min && max <= T::ENDS.1, "the range does not fit the parameter's type");
        let value = constant::number(default);
        assert!(value == value as i64 as f64, "the default must be a whole number");
        let range = Range { step: 1.0, whole: true, ..checked_range(min as f64, max as f64, value) };
        Self::new(label, Kind::Number(range), default, Codec::NUMBER)
    }
}

impl Parameter<f64> {
    /// A smooth slider from `min` to `max`.
    pub const fn real(label: &'static str, min: f64, max: f64, default: &'static str) -> Self {
        Self::new(label, Kind::Number(checked_range(min, max, constant::number(default))), default, Codec::NUMBER)
    }
}

const fn checked_range(min: f64, max: f64, default: f64) -> Range {
    assert!(min < max && min.is_finite() && max.is_finite(), "a range must rise, between finite ends");
    // The default was read only to within rounding.
    let slack = default.abs() * 1e-14;
    assert!(min - slack <= default && default <= max + slack, "the default must be a number within the range");
    Range::smooth(min, max)
}

impl<T: Copy + PartialEq> Parameter<T> {
    /// Segmented buttons, or a menu where there are many. `default` is one of the words.
    pub const fn choice(label: &'static str, choices: Choices<T>, default: &'static str) -> Self {
        assert!(choices.has_word(default), "the default must be one of the choice's words");
        let codec = Codec {
            choices,
            read: |slot, choices| choices.values[slot.index],
            write: |value, choices| choices.word(value).into(),
            check: Choices::assert_distinct,
        };
        Self::new(label, Kind::Choice(choices.list), default, codec)
    }
}

impl Parameter<bool> {
    /// A switch.
    pub const fn switch(label: &'static str, default: bool) -> Self {
        let codec = Codec::new(|slot, _| slot.number() != 0.0, |on, _| if on { "true" } else { "false" }.into());
        Self::new(label, Kind::Switch, if default { "true" } else { "false" }, codec)
    }
}

impl Parameter<&'static Gpu> {
    /// A choice from the model's table of GPUs.
    pub const fn gpu() -> Self {
        let codec = Codec::new(|slot, _| &GPUS[slot.index], |gpu: &Gpu, _| gpu.id.into());
        Self::new("GPU", Kind::Gpu, "h100", codec).help("A GPU from the table.")
    }
}

impl Parameter<Expression> {
    /// A field for an integer expression, which points at its own mistakes.
    pub const fn expression(label: &'static str, default: &'static str) -> Self {
        Self::new(label, Kind::Expression, default, Codec::UNREAD)
    }
}

impl Parameter<Text> {
    /// A field for text, which the widget reads for itself.
    pub const fn text(label: &'static str, default: &'static str) -> Self {
        Self::new(label, Kind::Text, default, Codec::UNREAD)
    }
}

impl Parameter<Step> {
    /// Time, which gets play, pause, step and scrub, and starts at its end. It must be named `step`. `label` is what
    /// one step is called.
    pub const fn step(label: &'static str, per_second: f64) -> Self {
        assert!(per_second > 0.0 && per_second.is_finite(), "steps must play at a rate above 0");
        Self::new(label, Kind::Step(per_second), "end", Codec::UNREAD).help("How far the figure has played.")
    }

    /// Makes a step name the item being shown, so that the player calls step 0 "1 of 64".
    pub const fn ordinal(mut self) -> Self {
        self.param.ordinal = true;
        self.help("Which one is shown, counting from 0. The player counts from 1.")
    }
}

impl<T> Parameter<T> {
    const fn new(label: &'static str, kind: Kind, default: &'static str, codec: Codec<T>) -> Self {
        Self { param: Param::new("", label, kind, default), codec }
    }

    /// A sentence for the reference.
    pub const fn help(mut self, help: &'static str) -> Self {
        self.param.help = prose(help);
        self
    }

    /// The unit shown after the value.
    pub const fn unit(mut self, unit: &'static str) -> Self {
        self.param.unit = prose(unit);
        self
    }

    /// Keeps the parameter from readers: only a directive sets it.
    pub const fn authored(mut self) -> Self {
        self.param.authored = true;
        self
    }

    /// Makes a slider logarithmic. A whole one then moves in powers of two. It must start above 0: if the range does
    /// not, use [`slider_from`](Self::slider_from).
    pub const fn log(mut self) -> Self {
        self.range().log = true;
        self
    }

    /// Sets the top of a slider and its step, without narrowing what can be typed. A step of 0 makes a real one smooth.
    pub const fn slider(mut self, max: f64, step: f64) -> Self {
        let range = self.range();
        (range.slider_max, range.step) = (max, step);
        self
    }

    /// Sets the bottom of a slider, without narrowing what can be typed.
    pub const fn slider_from(mut self, min: f64) -> Self {
        self.range().slider_min = min;
        self
    }

    const fn range(&mut self) -> &mut Range {
        let Kind::Number(range) = &mut self.param.kind else {
            panic!("only `Parameter::int` and `Parameter::real` have a slider")
        };
        range
    }

    #[doc(hidden)]
    pub const fn __named(&self, field: &'static str) -> Param<'static> {
        let name = constant::unraw(field);
        assert!(constant::is_name(name), "a parameter's name is an ASCII letter, then letters, digits and _");
        assert!(!constant::is_general_option(name), "every directive has an option of this name; choose another");
        let is_step = matches!(self.param.kind, Kind::Step(_));
        assert!(is_step == constant::equal(name, "step"), "`Parameter::step`, and nothing else, is named `step`");
        if let Kind::Number(range) = &self.param.kind
            && let Some(mistake) = range.mistake()
        {
            panic!("{}", mistake);
        }
        Param { name, ..self.param }
    }

    #[doc(hidden)]
    pub const fn __codec(self) -> Codec<T> {
        self.codec
    }
}
