//! A widget's checked parameters, as its drawing function reads them.
//!
//! Asking for a parameter that the widget did not declare is a bug, and panics; the range test
//! finds it.

use crate::{Param, Refusal, Request, Table, typed};
use std::cell::Cell;
use warpbook_model::expr::{Expr, Value};
use warpbook_model::gpu::{GPUS, Gpu};
use warpbook_model::text::{number, suggest};

pub(crate) struct Inputs<'a> {
    slots: Vec<Slot<'a>>,
    /// The table that the directive's `:data:` named.
    pub table: Option<&'a Table>,
}

pub(crate) struct Slot<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub value: Value,
    pub given: bool,
    /// A choice's place among its options.
    index: usize,
    /// The greatest value that the other parameters allow, once the widget has said.
    pub limit: Cell<Option<u32>>,
}

impl<'a> Inputs<'a> {
    pub fn new(params: &[Param<'a>], request: &Request<'a>) -> Result<Self, Refusal> {
        let names: Vec<_> = params.iter().map(|param| param.name).collect();
        if let Some((name, _)) = request.settings.iter().find(|setting| !names.contains(&setting.0.as_str())) {
            return Err(Refusal::of(name, format!("unknown parameter `{name}`: {}", suggest(name, &names))));
        }
        let mut slots = Vec::new();
        for param in params {
            let given = request.get(param.name);
            let text = given.unwrap_or(param.default);
            let value = param.read(text)?;
            let text = if param.choices().is_empty() { text } else { param.canonical(text) };
            let index = param.choices().iter().position(|choice| choice.0 == text).unwrap_or(0);
            slots.push(Slot { name: param.name, text, value, given: given.is_some(), index, limit: Cell::new(None) });
        }
        Ok(Self { slots, table: request.table })
    }

    pub fn slots(&self) -> &[Slot<'a>] {
        &self.slots
    }

    #[inline(never)]
    fn slot(&self, name: &str) -> &Slot<'a> {
        self.slots.iter().find(|slot| slot.name == name).expect("a widget reads only parameters that it declares")
    }

    /// A slider's value, or that of a choice between numbers.
    #[inline(never)]
    pub fn real(&self, name: &str) -> f64 {
        self.slot(name).number()
    }

    /// A whole number that is never negative.
    #[inline(never)]
    pub fn count(&self, name: &str) -> u32 {
        self.real(name) as u32
    }

    /// A whole number.
    #[inline(never)]
    pub fn int(&self, name: &str) -> i64 {
        self.real(name) as i64
    }

    /// A switch.
    #[inline(never)]
    pub fn on(&self, name: &str) -> bool {
        self.real(name) != 0.0
    }

    /// A choice's value, or the text of a field.
    #[inline(never)]
    pub fn text(&self, name: &str) -> &'a str {
        self.slot(name).text
    }

    /// Whether a choice has this value.
    #[inline(never)]
    pub fn is(&self, name: &str, value: &str) -> bool {
        self.text(name) == value
    }

    /// A choice's place among its options, from 0.
    #[inline(never)]
    pub fn index(&self, name: &str) -> usize {
        self.slot(name).index
    }

    /// A whole number that is refused unless it is a multiple of `unit`.
    #[inline(never)]
    pub fn multiple(&self, name: &str, unit: u32) -> Result<u32, Refusal> {
        let value = self.count(name);
        if value.is_multiple_of(unit) {
            return Ok(value);
        }
        Err(Refusal::of(name, format!("`{name}` must be a multiple of {unit}, not {value}")))
    }

    /// A field that holds from 1 to `most` numbers within a range, between commas or spaces.
    #[inline(never)]
    pub fn numbers(&self, name: &str, most: usize, min: f64, max: f64) -> Result<Vec<f64>, Refusal> {
        let numbers: Vec<f64> = typed::list(self.text(name), max).into_iter().map(|entry| entry.0).collect();
        if (1..=most).contains(&numbers.len()) && numbers.iter().all(|value| (min..=max).contains(value)) {
            return Ok(numbers);
        }
        let (min, max) = (number(min), number(max));
        Err(Refusal::of(name, format!("`{name}` must be 1 to {most} numbers from {min} to {max}, between commas")))
    }

    pub fn gpu(&self) -> &'static Gpu {
        Gpu::find(self.text("gpu")).unwrap_or(&GPUS[0])
    }

    /// A whole number whose range depends on other parameters. In the page its slider then ends at
    /// `max`; an author who asks for more is refused.
    #[inline(never)]
    pub fn up_to(&self, name: &str, max: u32) -> u32 {
        self.slot(name).limit.set(Some(max));
        self.count(name)
    }

    /// The present step, from 0 to `last`.
    pub fn step(&self, last: u32) -> u32 {
        self.up_to("step", last)
    }

    /// An expression parameter, ready to be evaluated for each lane or thread.
    pub fn formula(&self, name: &'static str) -> Result<Formula, Refusal> {
        let expr = Expr::parse(self.text(name)).map_err(|error| Refusal::in_expression(name, error))?;
        Ok(Formula { name, expr })
    }
}

impl Slot<'_> {
    pub fn number(&self) -> f64 {
        let number = if let Value::Number(number) = self.value { number } else { f64::INFINITY };
        self.limit.get().map_or(number, |limit| number.min(limit.into()))
    }
}

/// An integer expression that knows which field it came from.
pub(crate) struct Formula {
    name: &'static str,
    expr: Expr,
}

impl Formula {
    /// The value for these variables. A failure in the arithmetic names the first of them.
    pub fn at(&self, variables: &[(&str, i64)]) -> Result<i64, Refusal> {
        self.expr.integer(variables).map_err(|mut error| {
            if let (Some((name, value)), Ok(())) = (variables.first(), self.expr.check_integer(variables)) {
                error.message = format!("at {name} {value}: {}", error.message);
            }
            Refusal::in_expression(self.name, error)
        })
    }
}
