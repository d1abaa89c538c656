//! A request's settings, checked against a declaration.

use super::{Kind, Param, Request};
use crate::{Refusal, Table, Value};
use std::cell::Cell;
use warpbook_model::notation::expr::Expr;
use warpbook_model::notation::text::suggest;

/// A value for every parameter, in the order of their declaration.
pub struct Given<'a> {
    pub(crate) slots: Vec<Slot<'a>>,
    /// The table that the directive's `:data:` named.
    pub table: Option<&'a Table>,
}

/// One parameter's value.
pub(crate) struct Slot<'a> {
    pub param: Param<'a>,
    /// A choice in its declared spelling, and anything else as it was written.
    pub text: &'a str,
    /// A choice's place among its options.
    pub index: usize,
    /// An expression, parsed.
    pub expr: Option<Expr>,
    /// The greatest value that the other parameters allow, once the widget has said.
    pub limit: Cell<Option<u32>>,
    /// Whether the widget gave a limit to a choice, which cannot have one.
    pub is_limited_choice: Cell<bool>,
    /// The number that the widget was handed first.
    first_read: Cell<Option<f64>>,
    written: Value,
    is_default: bool,
}

impl<'a> Given<'a> {
    pub(crate) fn new(params: &[Param<'a>], request: &Request<'a>) -> Result<Self, Refusal> {
        let names: Vec<_> = params.iter().map(|param| param.name).collect();
        if let Some((name, _)) = request.settings.iter().find(|setting| !names.contains(&setting.0.as_str())) {
            return Err(Refusal::of(name, format!("unknown parameter `{name}`: {}", suggest(name, &names))));
        }
        let mut slots = Vec::new();
        for &param in params {
            let (setting, choices) = (request.get(param.name), param.choices());
            let text = setting.unwrap_or(param.default);
            let written = param.read(text)?;
            let text = if choices.is_empty() { text } else { param.canonical(text) };
            let index = choices.iter().position(|choice| choice.0 == text).unwrap_or(0);
            let expr = if matches!(param.kind, Kind::Expression) { Expr::parse(text).ok() } else { None };
            slots.push(Slot {
                param,
                text,
                index,
                expr,
                limit: Cell::new(None),
                is_limited_choice: Cell::new(false),
                first_read: Cell::new(None),
                written,
                is_default: setting.is_none(),
            });
        }
        Ok(Self { slots, table: request.table })
    }

    /// Ends at 0 a step that the widget did not read, since its drawing is the same at every step.
    pub(crate) fn stop_unread_step(&self) {
        if let Some(step) = self.slots.iter().find(|slot| matches!(slot.param.kind, Kind::Step(_))) {
            step.limit.set(step.limit.get().or(Some(0)));
        }
    }

    /// Refuses the first setting that is beyond the limit that the widget gave it.
    pub(crate) fn check_limits(&self) -> Result<(), Refusal> {
        for slot in self.slots.iter().filter(|slot| !slot.is_default) {
            if let (Some(limit), &Value::Number(written)) = (slot.limit.get(), &slot.written)
                && written > limit.into()
            {
                let Slot { param: Param { name, .. }, text, .. } = slot;
                return Err(Refusal::of(
                    name,
                    format!("with these settings `{name}` can be at most {limit}, not {text}"),
                ));
            }
        }
        Ok(())
    }

    /// Notes the mistakes that the widget made in reading its parameters.
    pub(crate) fn note_mistakes(&self, mistakes: &mut Vec<String>) {
        for slot in &self.slots {
            let mistake = if slot.is_limited_choice.get() {
                "` is a choice, which has no range; use `get` and refuse what does not fit, not `up_to`"
            } else if slot.first_read.get().is_some_and(|first| first != slot.number()) {
                "` was read before `up_to` changed it; call `up_to` once, before any other read"
            } else {
                continue;
            };
            mistakes.push(["`", slot.param.name, mistake].concat());
        }
    }
}

impl Slot<'_> {
    /// The [`number`](Self::number), for the widget to use.
    #[inline(never)]
    pub fn read(&self) -> f64 {
        let number = self.number();
        self.first_read.set(self.first_read.get().or(Some(number)));
        number
    }

    /// The value within its limit. A step's `end` is beyond any limit.
    #[inline(never)]
    pub fn number(&self) -> f64 {
        let number = if let Value::Number(number) = self.written { number } else { f64::INFINITY };
        self.limit.get().map_or(number, |limit| number.min(limit.into()))
    }

    /// The value that the widget used, as an expression reads it.
    pub fn value(&self) -> Value {
        if self.limit.get().is_some() { Value::Number(self.number()) } else { self.written.clone() }
    }
}
