//! `{value}` and `{fixed}`: numbers in prose, computed from figures, tables and the table of GPUs.

use super::Placed;
use crate::html::escape;
use crate::language::Words;
use crate::table::Dataset;
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::notation::expr::{Expr, ExprError, Scope, Value};

/// A mistake in a value's expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ValueError {
    /// The byte at fault.
    pub offset: usize,
    pub message: String,
}

struct Book<'a, 'f, 't> {
    figures: &'a dyn Fn(&str) -> Option<&'f Placed>,
    tables: &'a dyn Fn(&str) -> Option<&'t Dataset>,
}

/// A value as HTML. It follows the controls of each figure for whose name `live` holds.
pub(crate) fn value_html<'f, 't>(
    source: &str,
    words: &Words,
    live: &dyn Fn(&str) -> bool,
    figures: &dyn Fn(&str) -> Option<&'f Placed>,
    tables: &dyn Fn(&str) -> Option<&'t Dataset>,
) -> Result<String, ValueError> {
    let located = |error: ExprError| ValueError { offset: error.span.start, message: error.message };
    let (book, expr) = (Book { figures, tables }, Expr::parse(source).map_err(located)?);
    let owner = |name: &str| name.split_once('.').map_or(name, |parts| parts.0).to_owned();
    if let Some(name) =
        expr.names().into_iter().find(|name| figures(&owner(name)).is_none() && Gpu::find(&owner(name)).is_none())
    {
        let message = format!(
            "no figure or GPU is named `{}`; write `figure.readout`, where `figure` is a `:name:` of letters, digits and `_`",
            owner(name)
        );
        return Err(ValueError { offset: source.find(name).unwrap_or(0), message });
    }
    let shown = escape(&words.number(&expr.evaluate(&book).map_err(located)?.display()));
    let follows = |name: &str| live(&owner(name)) && figures(&owner(name)).is_some_and(Placed::is_live);
    let mut followed: Vec<String> = expr.names().into_iter().filter(|name| follows(name)).map(owner).collect();
    if followed.is_empty() {
        return Ok(format!(r#"<span class="value">{shown}</span>"#));
    }
    followed.sort();
    followed.dedup();
    let folded = escape(&expr.fold(&book, &follows).map_err(located)?);
    Ok(format!(
        r#"<span class="value live" data-value="{folded}" data-figures="{}">{shown}</span>"#,
        followed.join(" ")
    ))
}

/// The number that a name such as `h100.sms` stands for.
pub fn gpu_field(name: &str) -> Option<Value> {
    let (id, field) = name.split_once('.')?;
    Gpu::find(id)?.fields().into_iter().find(|pair| pair.0 == field).map(|pair| Value::Number(pair.1))
}

/// All the fields of the GPU that a misspelt name begins with.
pub fn gpu_names(wrong: &str) -> Option<Vec<String>> {
    let gpu = Gpu::find(wrong.split('.').next()?)?;
    Some(gpu.fields().into_iter().map(|(field, _)| format!("{}.{field}", gpu.id)).collect())
}

impl Scope for Book<'_, '_, '_> {
    fn get(&self, name: &str) -> Option<Value> {
        let (owner, field) = name.split_once('.')?;
        gpu_field(name).or_else(|| (self.figures)(owner)?.wide.get(field))
    }

    fn names(&self, wrong: &str) -> Vec<String> {
        let owner = wrong.split('.').next().unwrap_or_default();
        let of_figure =
            |placed: &Placed| placed.wide.names(wrong).iter().map(|name| format!("{owner}.{name}")).collect();
        gpu_names(wrong).or_else(|| (self.figures)(owner).map(of_figure)).unwrap_or_default()
    }

    fn functions(&self) -> &[&str] {
        &["cell", "least", "most", "rows", "sum"]
    }

    fn call(&self, function: &str, arguments: &[Value]) -> Result<Value, String> {
        let text = |value: &Value| if let Value::Number(number) = value { number.to_string() } else { value.display() };
        let arguments: Vec<String> = arguments.iter().map(text).collect();
        let leading = if function == "rows" { 1 } else { 2 };
        if arguments.len() < leading || arguments.len() % 2 != leading % 2 {
            let column = if leading == 2 { r#", "column""# } else { "" };
            return Err(format!(
                r#"write `{function}("table"{column})`, then any pairs of a column and the value that it must hold"#
            ));
        }
        let missing = || {
            format!(
                "there is no table `{}`; name a CSV file beside the chapter, or one in `[data] dir` without `.csv`",
                arguments[0]
            )
        };
        let table = (self.tables)(&arguments[0]).ok_or_else(missing)?;
        table.ask(function, &arguments[1..].iter().map(String::as_str).collect::<Vec<_>>())
    }
}
