//! A parameter as a drawing function sees it.

use super::sealed::Sealed;
use super::{Choices, Number, Whole};
use crate::host::Kind;
use crate::host::given::{Given, Slot};
use crate::text::{number, plain};
use crate::{Refusal, typed};
use warpbook_model::notation::expr::Expr;

/// The type of a [`Parameter::step`](super::Parameter::step).
#[derive(Debug)]
pub enum Step {}

/// The type of a [`Parameter::expression`](super::Parameter::expression).
#[derive(Debug)]
pub enum Expression {}

/// The type of a [`Parameter::text`](super::Parameter::text).
#[derive(Debug)]
pub enum Text {}

/// How a parameter's checked text becomes a `T`, and back.
pub struct Codec<T: 'static> {
    pub(super) choices: Choices<T>,
    pub(super) read: fn(&Slot, &Choices<T>) -> T,
    pub(super) write: fn(T, &Choices<T>) -> String,
    /// Panics at a mistake in the declaration that the compiler cannot find.
    pub(super) check: fn(&Choices<T>),
}

impl<T> std::fmt::Debug for Codec<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Codec")
    }
}

impl<T> Codec<T> {
    /// For the types that have no values. They are not `Copy`, so nothing can ask for one.
    pub(super) const UNREAD: Self = Self::new(|_, _| unreachable!(), |_, _| String::new());

    pub(super) const fn new(read: fn(&Slot, &Choices<T>) -> T, write: fn(T, &Choices<T>) -> String) -> Self {
        Self { choices: Choices { values: &[], list: "" }, read, write, check: |_| {} }
    }
}

impl<T: Number> Codec<T> {
    pub(super) const NUMBER: Self = Self::new(|slot, _| T::from_real(slot.read()), |value, _| plain(value.to_real()));
}

impl<'a> Given<'a> {
    /// The next of a widget's declared parameters.
    pub fn next<T>(&'a self, index: &mut usize, codec: &'static Codec<T>) -> Input<'a, T> {
        if !crate::IS_OWN_BUNDLE {
            (codec.check)(&codec.choices);
        }
        *index += 1;
        Input { slot: &self.slots[*index - 1], codec }
    }

    /// The sliders that the directive added after the `declared` parameters.
    pub fn added(&'a self, declared: usize) -> Vec<Input<'a, f64>> {
        self.slots[declared..].iter().map(|slot| Input { slot, codec: &Codec::NUMBER }).collect()
    }
}

/// One parameter of the figure being drawn: a field of the struct that [`parameters!`](crate::parameters) declares.
///
/// It gives the value, which has been checked against the declaration. It also stands for the parameter wherever one
/// must be named: in a [refusal](Self::refuse), and in what a shape [sets](crate::Shape::sets) or
/// [drags](crate::Shape::drags).
pub struct Input<'a, T: 'static> {
    slot: &'a Slot<'a>,
    codec: &'static Codec<T>,
}

impl<T> Clone for Input<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Input<'_, T> {}

impl<T> std::fmt::Debug for Input<'_, T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}={}", self.name(), self.text())
    }
}

impl<'a, T> Input<'a, T> {
    /// The parameter's name.
    pub fn name(self) -> &'a str {
        self.slot.param.name
    }

    /// The value as it was written: the text of a field, or a choice's word.
    pub fn text(self) -> &'a str {
        self.slot.text
    }

    /// A refusal of this parameter. The message says what is wrong and how to fix it.
    pub fn refuse(self, message: impl Into<String>) -> Refusal {
        Refusal::of(self.name(), message.into())
    }
}

impl<T: Copy> Input<'_, T> {
    /// The value.
    pub fn get(self) -> T {
        (self.codec.read)(self.slot, &self.codec.choices)
    }
}

impl<T: Copy + PartialEq> Input<'_, T> {
    /// Whether this is the value.
    pub fn is(self, value: T) -> bool {
        self.get() == value
    }
}

impl<T: Whole> Input<'_, T> {
    /// The value of a slider whose range depends on other parameters.
    ///
    /// In the page the slider then ends at `max`, and an author who asks for more is refused. From here on
    /// [`get`](Self::get) gives at most `max` too. `max` counts as 0 if it is less, and as `u32::MAX` if it is more.
    ///
    /// Call it before any other read of the parameter, and not on a choice among numbers, which has no range and keeps
    /// its value. A read that this then changes, and a call on a choice, are [flaws](crate::host::Figure::flaws).
    pub fn up_to(self, max: T) -> T {
        limit(self.slot, max.to_real() as u32);
        self.get()
    }

    /// The value, which is refused unless it is a multiple of `unit`.
    pub fn multiple_of(self, unit: T) -> Result<T, Refusal> {
        check_multiple(self.name(), self.get().to_real() as i64, unit.to_real() as i64).map(|()| self.get())
    }
}

#[inline(never)]
fn limit(slot: &Slot, max: u32) {
    if matches!(slot.param.kind, Kind::Choice(_)) {
        slot.is_limited_choice.set(true);
    } else {
        slot.limit.set(Some(max));
    }
}

#[inline(never)]
fn check_multiple(name: &str, value: i64, unit: i64) -> Result<(), Refusal> {
    if value.checked_rem(unit).unwrap_or(value) == 0 {
        return Ok(());
    }
    Err(Refusal::of(name, format!("`{name}` must be a multiple of {unit}, not {value}")))
}

impl Input<'_, Step> {
    /// The present step, from 0 to `last`, where the player then ends.
    ///
    /// There is no other way to read a step. So a drawing that does not call this stands still, and has only step 0.
    #[inline(never)]
    pub fn up_to(self, last: u32) -> u32 {
        limit(self.slot, last);
        self.slot.read() as u32
    }
}

impl Input<'_, Expression> {
    /// The expression's value for these variables. A failure in the arithmetic names the first of them.
    #[inline(never)]
    pub fn at(self, variables: &[(&str, i64)]) -> Result<i64, Refusal> {
        let expr: &Expr = self.slot.expr.as_ref().expect("an expression is parsed when it is checked");
        expr.integer(variables).map_err(|mut error| {
            if let (Some((name, value)), Ok(())) = (variables.first(), expr.check_integer(variables)) {
                error.message = format!("at {name} {value}: {}", error.message);
            }
            Refusal::in_expression(self.name(), error)
        })
    }
}

impl Input<'_, Text> {
    /// The text as 1 to `most` numbers from `min` to `max`, between commas or spaces. [`typed`] reads other forms.
    #[inline(never)]
    pub fn numbers(self, most: usize, min: f64, max: f64) -> Result<Vec<f64>, Refusal> {
        let numbers: Vec<f64> = typed::list(self.text(), max).into_iter().map(|entry| entry.0).collect();
        if (1..=most).contains(&numbers.len()) && numbers.iter().all(|value| (min..=max).contains(value)) {
            return Ok(numbers);
        }
        let (name, min, max) = (self.name(), number(min), number(max));
        Err(self.refuse(format!("`{name}` must be 1 to {most} numbers from {min} to {max}, between commas")))
    }
}

impl<T> Sealed for Input<'_, T> {}

/// An [`Input`] that a shape can [set](crate::Shape::sets) to a `V`: its own type, a `u32` for a step, and a `&str`
/// for text or an expression.
pub trait Settable<V>: Sealed {
    /// The parameter's name, and the value as text.
    #[doc(hidden)]
    fn setting(&self, value: V) -> (&str, String);
}

impl<T: Copy> Settable<T> for Input<'_, T> {
    fn setting(&self, value: T) -> (&str, String) {
        (self.name(), (self.codec.write)(value, &self.codec.choices))
    }
}

impl Settable<u32> for Input<'_, Step> {
    fn setting(&self, value: u32) -> (&str, String) {
        (self.name(), value.to_string())
    }
}

impl Settable<&str> for Input<'_, Text> {
    fn setting(&self, value: &str) -> (&str, String) {
        (self.name(), value.into())
    }
}

impl Settable<&str> for Input<'_, Expression> {
    fn setting(&self, value: &str) -> (&str, String) {
        (self.name(), value.into())
    }
}

/// An [`Input`] that a shape can [drag](crate::Shape::drags) or [pick](crate::Shape::picks): a number or a step.
pub trait Sliding: Sealed {
    /// The parameter's name.
    #[doc(hidden)]
    fn slider(&self) -> &str;
}

impl<T: Number> Sliding for Input<'_, T> {
    fn slider(&self) -> &str {
        self.name()
    }
}

impl Sliding for Input<'_, Step> {
    fn slider(&self) -> &str {
        self.name()
    }
}
