//! Reads what a comparison asks for, and computes the model and the measurement for each row.

use rayon::prelude::*;
use warpbook_figures::{Figure, Request, Widget};
use warpbook_model::notation::expr::{Scope, Value};
use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::figure;
use warpbook_site::module::{Catalogue, Module};
use warpbook_site::table::Table;
use warpbook_site::text::{Pos, Text};

use super::required;
use crate::directive::Directive;
use crate::directive::formula::Formula;

/// One row, compared.
pub(super) struct Case<'a> {
    pub row: &'a [String],
    pub model: Value,
    pub measured: Value,
    /// How far the model is above the measurement, as a share of it; none unless that is a number other than zero.
    pub difference: Option<f64>,
    pub agrees: bool,
}

/// Where a parameter gets its value.
enum Source {
    /// A column's text as it stands, which may itself be an expression for the widget.
    Column(usize),
    Computed(Formula),
}

/// What to do with each row.
pub(super) struct Recipe<'b> {
    at: Pos,
    widget: Option<&'static Widget>,
    /// The module that the widget comes from, unless it is built in.
    module: Option<&'b Module>,
    filter: Option<Formula>,
    settings: Vec<(String, Source)>,
    model: Formula,
    measured: Formula,
}

impl<'b> Recipe<'b> {
    pub fn read(directive: &Directive, table: &Table, widgets: &'b Catalogue) -> Result<Self, Problem> {
        let widget = read_widget(&directive.argument, widgets)?;
        let settings = match (directive.option("set"), widget) {
            (None, _) => Vec::new(),
            (Some(text), Some(widget)) => read_settings(text, widget, table)?,
            (Some(_), None) => {
                let hint = "name one, as in `{comparison} banks`";
                return Err(directive.error("`:set:` sets a widget's parameters, but there is no widget", hint));
            }
        };
        let formula = |text: &Text| Formula::new(text, text);
        Ok(Self {
            at: directive.at,
            widget,
            module: widgets.module_of(&directive.argument),
            filter: directive.option("where").map(formula).transpose()?,
            settings,
            model: formula(required(directive, "model", "READOUT")?)?,
            measured: formula(required(directive, "measured", "row.COLUMN")?)?,
        })
    }

    /// Compares each row that passes the filter.
    pub fn run<'a>(&self, table: &'a Table, tolerance: f64) -> Result<Vec<Case<'a>>, Problem> {
        let mut rows: Vec<&[String]> = Vec::new();
        for row in &table.rows {
            let names = Names { table, row, first: rows.first().copied().unwrap_or(row), figure: None };
            if self.filter.as_ref().map_or(Ok(true), |filter| filter.holds(&names))? {
                rows.push(row);
            }
        }
        let compare = |&row: &&'a [String]| {
            let names = Names { table, row, first: rows[0], figure: None };
            let figure = self.widget.map(|widget| self.draw(widget, &names)).transpose()?;
            let measured = self.measured.value(&names)?;
            let model = self.model.value(&Names { figure: figure.as_ref(), ..names })?;
            Ok(judge(row, model, measured, tolerance))
        };
        // Any error ends the work, as each row may take a module to its limit. The one reported is always the first row's.
        rows.par_iter().map(compare).collect::<Result<_, _>>().or_else(|_| rows.iter().map(compare).collect())
    }

    fn draw(&self, widget: &Widget, names: &Names) -> Result<Figure, Problem> {
        let mut settings = Vec::new();
        for (param, source) in &self.settings {
            let value = match source {
                Source::Column(index) => names.row[*index].clone(),
                Source::Computed(formula) => plain(&formula.value(names)?),
            };
            settings.push((param.clone(), value));
        }
        widget.draw(&Request::new(&settings)).map_err(|refusal| {
            let row = describe(names.table, names.row);
            let refused = Diagnostic::error(format!("`{}` refuses the row {row}: {}", widget.name, refusal.message));
            let advice = self.module.and_then(|module| module.advice(&refusal));
            refused.hint(advice.as_deref().unwrap_or("mend the row, or leave it out with `:where:`")).near(self.at)
        })
    }
}

fn read_widget(name: &Text, widgets: &Catalogue) -> Result<Option<&'static Widget>, Problem> {
    let unknown = || {
        let unknown =
            Diagnostic::error(format!("there is no widget `{}`", &**name)).hint("`warpbook widgets` lists them");
        widgets.explain(unknown.suggest(name, widgets.names())).near(name.pos(0))
    };
    (!name.is_empty()).then(|| widgets.find(name).ok_or_else(unknown)).transpose()
}

/// Reads `index; width; gpu="h100"`: a parameter alone takes the column of its name.
fn read_settings(text: &Text, widget: &Widget, table: &Table) -> Result<Vec<(String, Source)>, Problem> {
    let params = || widget.params.iter().map(|param| param.name);
    let read = |entry: &str| {
        let (param, formula) = entry.split_once('=').map_or((entry, None), |(param, rest)| (param.trim(), Some(rest)));
        if !params().any(|known| known == param) {
            let unknown = Diagnostic::error(format!("`{}` has no parameter `{param}`", widget.name));
            let hint = format!("`warpbook widgets {}` lists them; part settings with `;`", widget.name);
            return Err(unknown.hint(hint).suggest(param, params()).near(text.pos_of(entry)));
        }
        let source = match formula {
            Some(formula) => Source::Computed(Formula::new(text, formula)?),
            None => Source::Column(table.column(param).map_err(|why| Diagnostic::error(why).near(text.pos_of(entry)))?),
        };
        Ok((param.to_owned(), source))
    };
    text.split([';', '\n']).map(str::trim).filter(|entry| !entry.is_empty()).map(read).collect()
}

fn judge(row: &[String], model: Value, measured: Value, tolerance: f64) -> Case<'_> {
    let (difference, agrees) = match (&model, &measured) {
        (&Value::Number(model), &Value::Number(measured)) if measured != 0.0 => {
            let difference = (model - measured) / measured.abs();
            // The allowance is for rounding, so that 110 is within 10% of 100.
            (Some(difference), difference.abs() <= tolerance * (1.0 + 1e-9))
        }
        _ => (None, plain(&model) == plain(&measured)),
    };
    Case { row, model, measured, difference, agrees }
}

/// A value as a cell of a table holds it. A list has spaces between its numbers.
pub(super) fn plain(value: &Value) -> String {
    // Adding zero makes a negative zero positive.
    let number = |number: &f64| (number + 0.0).to_string();
    match value {
        Value::Number(single) => number(single),
        Value::Text(text) => text.clone(),
        Value::List(list) => list.iter().map(number).collect::<Vec<_>>().join(" "),
    }
}

/// A row, for a message.
pub(super) fn describe(table: &Table, row: &[String]) -> String {
    let cells: Vec<_> = table.columns.iter().zip(row).map(|(column, cell)| format!("{column}={cell}")).collect();
    format!("`{}`", cells.join(", "))
}

/// What the expressions can read: `row.COLUMN`, `first.COLUMN`, the table of GPUs, and the figure once it is drawn.
#[derive(Clone, Copy)]
struct Names<'a> {
    table: &'a Table,
    row: &'a [String],
    first: &'a [String],
    figure: Option<&'a Figure>,
}

impl Scope for Names<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        let (cells, column) = match name.split_once('.') {
            Some(("row", column)) => (self.row, column),
            Some(("first", column)) => (self.first, column),
            Some(_) => return figure::gpu_field(name),
            None => return self.figure?.get(name),
        };
        let cell = &cells[self.table.column(column).ok()?];
        Some(Table::number(cell).map_or_else(|| Value::Text(cell.clone()), Value::Number))
    }

    fn names(&self, wrong: &str) -> Vec<String> {
        let owner = if wrong.starts_with("first.") { "first" } else { "row" };
        let columns = self.table.columns.iter().map(|column| format!("{owner}.{column}"));
        let readouts = self.figure.map(|figure| figure.names(wrong)).unwrap_or_default();
        figure::gpu_names(wrong).unwrap_or_else(|| columns.chain(readouts).collect())
    }
}
