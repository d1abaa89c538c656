//! A widget as the generator and the page hold it, whether it is built in or comes from a module.

use crate::{Figure, Param, Readout, Refusal, Request, WIDGETS};
use warpbook_kit::host::Module;

/// A kind of figure: its declaration, and the function that draws it.
///
/// This is a [`warpbook_kit::Widget`] that can also be [found by name](Self::find) among the built-in ones.
#[derive(Debug)]
#[non_exhaustive]
pub struct Widget {
    /// The directive's name.
    pub name: &'static str,
    /// What it shows.
    pub summary: &'static str,
    /// Its parameters, in the order of their controls.
    pub params: &'static [Param<'static>],
    /// Its readouts, in the order shown.
    pub readouts: &'static [Readout<'static>],
    /// What it does with a table, if it takes one.
    pub data: Option<&'static str>,
    inner: &'static warpbook_kit::Widget,
}

impl Widget {
    pub(crate) const fn of(inner: &'static warpbook_kit::Widget) -> Self {
        let warpbook_kit::Widget { name, summary, params, readouts, data, .. } = *inner;
        Self { name, summary, params, readouts, data, inner }
    }

    /// The built-in widget with this name.
    pub fn find(name: &str) -> Option<&'static Self> {
        WIDGETS.iter().copied().find(|widget| widget.name == name)
    }

    /// The widgets of a module. As with [`warpbook_kit::Widget::from_module`], they are never freed.
    pub fn from_module(declaration: &str, module: Box<dyn Module>) -> Result<Vec<&'static Self>, String> {
        let widgets = warpbook_kit::Widget::from_module(declaration, module)?.leak();
        Ok(widgets.iter().map(|widget| &*Box::leak(Box::new(Self::of(widget)))).collect())
    }

    /// The parameters and readouts, with those that the request itself declares.
    pub fn declaration<'a>(&self, request: &Request<'a>) -> Result<(Vec<Param<'a>>, Vec<Readout<'a>>), Refusal> {
        self.inner.declaration(request)
    }

    /// Computes a figure.
    pub fn draw(&self, request: &Request) -> Result<Figure, Refusal> {
        self.inner.draw(request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpbook_kit::wire;

    /// A built-in widget behind the interface of a module.
    struct Wired(&'static Widget);

    impl Module for Wired {
        fn draw(&self, request: &str) -> Result<String, String> {
            Ok(wire::Answer::new(&self.0.draw(&wire::Request::from_json(request)?.to_host())).to_json())
        }
    }

    /// The built-in widgets use all of the kit, so this holds its checks to what it can draw.
    #[test]
    fn every_widget_is_the_same_as_a_module() {
        for &widget in WIDGETS {
            let declaration = wire::Declaration::new(&[widget.inner]).to_json();
            let wired = Widget::from_module(&declaration, Box::new(Wired(widget))).unwrap()[0];
            assert_eq!(wire::Declaration::new(&[wired.inner]).to_json(), declaration);
            let choices = widget.params.iter().filter(|param| param.name == "view").flat_map(Param::choices);
            let views = choices.map(|choice| vec![("view".to_owned(), choice.0.to_owned())]);
            for settings in views.chain([Vec::new()]) {
                let [direct, wired] = [widget, wired].map(|widget| {
                    let figure = widget.draw(&Request::new(&settings)).unwrap();
                    (figure.svg(), figure.readouts().to_vec(), figure.params().to_vec(), figure.flaws())
                });
                assert_eq!(wired, direct, "{}", widget.name);
            }
        }
    }
}
