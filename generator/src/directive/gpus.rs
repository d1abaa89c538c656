//! `{gpus}`: a table of GPUs side by side, computed from the model's own table.

use warpbook_model::hardware::gpu::{GPUS, Gpu, Precision};
use warpbook_model::notation::expr::Value;
use warpbook_site::diagnostic::{Diagnostic, Problem, listed};
use warpbook_site::language::Words;
use warpbook_site::markdown::Renderer;
use warpbook_site::numbering::Series;
use warpbook_site::text::Text;

use super::Directive;
use super::formula::Formula;
use super::numbered::{Column, number, text_table, write_table};

pub(super) fn gpus(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let number = number(renderer, directive, Series::Table);
    let hint = "write one to a line after `:rows:`, as in `SMs: sms`";
    let rows = directive.option("rows").filter(|rows| !rows.is_empty());
    let rows = rows.ok_or_else(|| directive.error("this `gpus` has no rows", hint))?;
    let (mut labels, mut formulas) = (Vec::new(), Vec::new());
    for line in rows.lines() {
        let unlabelled = || Diagnostic::error("this row has no label").hint(hint).near(rows.pos_of(line));
        let (label, formula) = line.split_once(':').ok_or_else(unlabelled)?;
        labels.push(label.trim().to_owned());
        formulas.push(Formula::new(rows, formula)?);
    }

    let mut columns = vec![Column { heading: "GPU".to_owned(), cells: labels, is_numeric: false }];
    for gpu in directive.option("gpus").map_or_else(|| Ok(GPUS.iter().collect()), choose)? {
        let cells =
            formulas.iter().map(|formula| cell(gpu, formula, &renderer.book.config.words)).collect::<Result<_, _>>()?;
        columns.push(Column { heading: gpu.name.to_owned(), cells, is_numeric: true });
    }
    write_table(renderer, &number, &directive.body, &text_table(&columns));
    Ok(())
}

fn choose(ids: &Text) -> Result<Vec<&'static Gpu>, Problem> {
    let known = || GPUS.iter().map(|gpu| gpu.id);
    let find = |id: &str| {
        let unknown =
            || Diagnostic::error(format!("there is no GPU `{id}`")).hint(format!("there are {}", listed(known())));
        Gpu::find(id).ok_or_else(|| unknown().suggest(id, known()).near(ids.pos_of(id)))
    };
    ids.split(',').map(str::trim).map(find).collect()
}

/// A row's value for one GPU, or a dash if it reads a precision that the GPU lacks.
fn cell(gpu: &Gpu, formula: &Formula, words: &Words) -> Result<String, Problem> {
    let lacks = |name: &&str| Precision::find(name.trim_end_matches("_ridge")).is_some_and(|it| gpu.peak(it).is_none());
    if formula.names().iter().any(lacks) {
        return Ok("–".to_owned());
    }
    let texts = [
        ("id", gpu.id.to_owned()),
        ("architecture", gpu.architecture.to_owned()),
        ("version", format!("{}.{}", gpu.capability / 10, gpu.capability % 10)),
    ];
    let numbers = gpu.fields().into_iter().map(|(name, number)| (name, Value::Number(number)));
    let scope: Vec<_> = numbers.chain(texts.map(|(name, word)| (name.to_owned(), Value::Text(word)))).collect();
    Ok(match formula.value(&scope)? {
        // A version, such as 9.0, is not an amount.
        Value::Text(text) if !text.ends_with('%') => text,
        value => words.number(&value.display()),
    })
}
