//! What the figures' script calls. Requests and answers are the kit's [`wire`] types, as JSON.

mod modules;
mod released;

use warpbook_figures::{Figure, Refusal, Widget};
use warpbook_kit::wire::{self, Answer};
use warpbook_model::notation::expr::{Expr, Scope, Value};
use wasm_bindgen::prelude::wasm_bindgen;

/// The figures of one page as last drawn, by name, for the expressions that read them.
#[wasm_bindgen]
#[derive(Default)]
pub struct Figures {
    figures: Vec<(String, Figure)>,
    /// The figure whose readouts need no prefix.
    latest: usize,
    /// The widgets of the book's own modules, which come before the built-in ones.
    authors: Vec<&'static Widget>,
}

#[wasm_bindgen]
impl Figures {
    /// A page with no figure drawn yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws the figure with this name. The answer leaves out the shapes, which [`Self::svg`] gives as text.
    pub fn draw(&mut self, name: &str, request: &str) -> String {
        let answer = wire::Request::from_json(request).map(|request| self.answer(name, &request));
        answer.unwrap_or_else(|why| Answer::Refusal(Refusal::of("", why))).to_json()
    }

    fn answer(&mut self, name: &str, request: &wire::Request) -> Answer {
        let authors = self.authors.iter().copied().find(|widget| widget.name == request.widget);
        let outcome = match authors.or_else(|| Widget::find(&request.widget)) {
            Some(widget) => widget.draw(&request.to_host()),
            None => Err(Refusal::of("", "this page's scripts are too old for this widget".into())),
        };
        let answer = Answer::without_shapes(&outcome);
        if let Ok(figure) = outcome {
            self.figures.retain(|entry| entry.0 != name);
            self.latest = self.figures.len();
            self.figures.push((name.into(), figure));
        }
        answer
    }

    /// The drawing of the figure drawn last.
    pub fn svg(&self) -> String {
        self.figures.get(self.latest).map(|entry| entry.1.svg()).unwrap_or_default()
    }

    /// An expression's value as a reader sees it, or a dash if it has none just now.
    pub fn display(&self, expression: &str) -> String {
        Expr::parse(expression)
            .and_then(|expr| expr.evaluate(self))
            .map_or_else(|_| "–".into(), |value| value.display())
    }

    /// An expression's value, or NaN if it is not a number.
    pub fn number(&self, expression: &str) -> f64 {
        Expr::parse(expression).and_then(|expr| expr.number(self)).unwrap_or(f64::NAN)
    }
}

impl Scope for Figures {
    fn get(&self, name: &str) -> Option<Value> {
        match name.split_once('.') {
            Some((owner, field)) => self.figures.iter().find(|entry| entry.0 == owner)?.1.get(field),
            None => self.figures.get(self.latest)?.1.get(name),
        }
    }

    fn names(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}
