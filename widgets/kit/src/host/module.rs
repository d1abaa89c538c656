//! Widgets that come from a module.

use super::Request;
use super::given::Given;
use crate::widget::{Findings, Painter, Remote};
use crate::wire::{self, Answer, Declaration};
use crate::{Canvas, Refusal, Widget};
use std::panic::RefUnwindSafe;

/// A way to run a module's `warpbook_draw`, such as an interpreter.
pub trait Module: Send + Sync + RefUnwindSafe {
    /// Hands the module a request as JSON, and gives what it answers, unread.
    ///
    /// An error says what happened instead, as a clause about the module: `it ran out of time`.
    fn draw(&self, request: &str) -> Result<String, String>;
}

impl Widget {
    /// The widgets of a module, from the JSON that its `warpbook_declare` gives. They are used like any other.
    ///
    /// Nothing that a module says is trusted. Its declaration is checked here, and each of its answers when it
    /// [draws](Self::draw): one that is not allowed becomes a [`Refusal`] whose `fault` is set.
    ///
    /// The declaration and `module` are never freed, so load a module once and keep its widgets.
    pub fn from_module(declaration: &str, module: Box<dyn Module>) -> Result<Vec<Self>, String> {
        let declaration = Declaration::from_json(declaration)?;
        let remote: &'static Loaded = Box::leak(Box::new(Loaded(module)));
        Ok(declaration.widgets.into_iter().map(|widget| widget.leak(Painter::Remote(remote))).collect())
    }
}

struct Loaded(Box<dyn Module>);

impl Remote for Loaded {
    fn draw(
        &self,
        widget: &Widget,
        request: &Request,
        given: &Given,
        canvas: &mut Canvas,
    ) -> Result<Findings, Refusal> {
        let answer = self.0.draw(&wire::Request::new(widget.name, request).to_json());
        let checked = answer.and_then(|json| Answer::from_json(&json)?.check(widget, given, canvas));
        checked.unwrap_or_else(|why| {
            Err(Refusal { fault: true, ..Refusal::of("", format!("the module of `{}` failed: {why}", widget.name)) })
        })
    }
}
