//! The declaration of a readout, with the type that the widget gives it in.

use super::{Choices, Number, constant};
use crate::host::Readout;
use crate::{Value, prose};

/// A readout's label and kind. [`readouts!`](crate::readouts) gives it its name.
#[derive(Debug)]
#[must_use]
pub struct Output<T: 'static> {
    readout: Readout<'static>,
    choices: Choices<T>,
    write: fn(T, &Choices<T>) -> Value,
}

impl<T: Number> Output<T> {
    /// A number, which must be finite.
    pub const fn number(label: &'static str) -> Self {
        Self::new(label, |value, _| Value::Number(value.to_real()))
    }
}

impl<T: Number> Output<Option<T>> {
    /// A number, or the word `none`.
    pub const fn optional(label: &'static str) -> Self {
        Self::new(label, |value, _| value.map_or_else(|| word("none"), |value| Value::Number(value.to_real())))
    }
}

impl Output<bool> {
    /// The word `yes` or `no`.
    pub const fn yes_no(label: &'static str) -> Self {
        Self::new(label, |is_so, _| word(if is_so { "yes" } else { "no" })).words("yes|no")
    }
}

impl<T: Copy + PartialEq> Output<T> {
    /// One of a few words, which a reader who predicts it is offered. The choices have no labels.
    pub const fn choice(label: &'static str, choices: Choices<T>) -> Self {
        assert!(constant::occurrences(choices.list, b':') == 0, "readers see a readout's words, so give no labels");
        let write = |value, choices: &Choices<T>| {
            choices.assert_distinct();
            word(choices.word(value))
        };
        Self { choices, ..Self::new(label, write) }.words(choices.list)
    }
}

impl<T: Into<String>> Output<T> {
    /// A word or a short phrase, as a `String` or a `&'static str`.
    pub const fn text(label: &'static str) -> Self {
        Self::new(label, |text, _| Value::Text(text.into()))
    }
}

impl Output<Vec<f64>> {
    /// A row of numbers, which an expression reads as `name[index]`.
    pub const fn list(label: &'static str) -> Self {
        Self::new(label, |numbers, _| Value::List(numbers))
    }
}

impl Output<Value> {
    /// A readout that is a number at some settings and a word at others.
    pub const fn value(label: &'static str) -> Self {
        Self::new(label, |value, _| value)
    }
}

#[inline(never)]
fn word(word: &str) -> Value {
    Value::Text(word.into())
}

impl<T> Output<T> {
    const fn new(label: &'static str, write: fn(T, &Choices<T>) -> Value) -> Self {
        Self { readout: Readout::new("", label), choices: Choices { values: &[], list: "" }, write }
    }

    /// The unit shown after the value.
    pub const fn unit(mut self, unit: &'static str) -> Self {
        self.readout.unit = prose(unit);
        self
    }

    /// Marks a share from 0 to 1, which readers see as a percentage.
    pub const fn share(mut self) -> Self {
        self.readout.share = true;
        self
    }

    /// Keeps the readout out of the row under the figure, unless a directive's `:show:` asks for it.
    pub const fn quiet(mut self) -> Self {
        self.readout.quiet = true;
        self
    }

    /// The words that a reader who predicts a [`text`](Self::text) is offered, as `one|other`.
    pub const fn words(mut self, words: &'static str) -> Self {
        self.readout.words = prose(words);
        self
    }

    #[doc(hidden)]
    pub const fn __named(&self, field: &'static str) -> Readout<'static> {
        let name = constant::unraw(field);
        assert!(constant::is_name(name), "a readout's name is an ASCII letter, then letters, digits and _");
        Readout { name, ..self.readout }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __value(&self, value: T) -> Value {
        (self.write)(value, &self.choices)
    }
}
