//! The contract between a widget and everything that uses one.

use crate::declare::constant;
use crate::host::given::Given;
use crate::host::{Extend, Figure, Param, Readout, Request};
use crate::{Canvas, Refusal, Value, prose};
use std::panic::RefUnwindSafe;

/// A widget's drawing function, with the types of its parameters and readouts taken off.
type Draw = fn(&Given, &mut Canvas) -> Result<Findings, Refusal>;

/// What a widget says about its drawing.
#[derive(Debug)]
pub struct Findings {
    /// The readouts, in the order of their declaration.
    pub values: Vec<Value>,
    /// One sentence on the present state.
    pub description: String,
}

/// A widget whose code is elsewhere. It is a trait so that a program that loads no module holds none of their checks.
pub(crate) trait Remote: Sync + RefUnwindSafe {
    fn draw(&self, widget: &Widget, request: &Request, given: &Given, canvas: &mut Canvas)
    -> Result<Findings, Refusal>;
}

#[derive(Clone, Copy)]
pub(crate) enum Painter {
    Linked(Draw),
    Remote(&'static dyn Remote),
}

impl std::fmt::Debug for Painter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(if matches!(self, Self::Remote(_)) { "Remote" } else { "Linked" })
    }
}

/// A kind of figure: its declaration, and the function that draws it. [`widget!`](crate::widget!) makes one.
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
    pub(crate) painter: Painter,
    pub(crate) extend: Option<Extend>,
}

/// What [`widget!`](crate::widget!) calls.
pub const fn widget(
    name: &'static str,
    summary: &'static str,
    params: &'static [Param<'static>],
    readouts: &'static [Readout<'static>],
    draw: Draw,
) -> Widget {
    assert!(constant::is_widget_name(name), "a widget's name is a small letter, then small letters, digits, - and _");
    Widget { name, summary: prose(summary), params, readouts, data: None, painter: Painter::Linked(draw), extend: None }
}

impl Widget {
    /// Lets a directive's `:data:` hand over a table, which is then `inputs.table()`. `help` names the columns.
    #[must_use]
    pub const fn takes_data(mut self, help: &'static str) -> Self {
        self.data = Some(prose(help));
        self
    }

    /// Lets a directive add sliders and readouts of its own, as `plot`'s does. Such a widget cannot be exported.
    ///
    /// Its structs are declared as `struct Inputs with added { … }` and `struct Report with added { … }`, where
    /// `added` names a field for the added sliders, and one for the values of the added readouts.
    #[doc(hidden)]
    #[must_use]
    pub const fn extended_by(mut self, extend: Extend) -> Self {
        self.extend = Some(extend);
        self
    }

    /// The parameters and readouts, with those that the request itself declares.
    pub fn declaration<'a>(&self, request: &Request<'a>) -> Result<(Vec<Param<'a>>, Vec<Readout<'a>>), Refusal> {
        let (mut params, mut readouts) = (self.params.to_vec(), self.readouts.to_vec());
        if let Some(extend) = self.extend {
            extend(request, &mut params, &mut readouts)?;
        }
        Ok((params, readouts))
    }

    /// Computes a figure.
    pub fn draw(&self, request: &Request) -> Result<Figure, Refusal> {
        if request.table.is_some() && self.data.is_none() {
            return Err(Refusal::of_table(format!("`{}` takes no table; remove `data`", self.name)));
        }
        let (params, readouts) = self.declaration(request)?;
        let (given, mut canvas) = (Given::new(&params, request)?, Canvas::new(request.room));
        let findings = match self.painter {
            Painter::Linked(draw) => draw(&given, &mut canvas),
            Painter::Remote(remote) => remote.draw(self, request, &given, &mut canvas),
        }?;
        given.stop_unread_step();
        if !request.lenient {
            given.check_limits()?;
        }
        given.note_mistakes(&mut canvas.mistakes);
        Ok(Figure::new(canvas, findings, self.params, &readouts, &given))
    }
}
