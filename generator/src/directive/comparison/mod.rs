//! `{comparison}`: runs a model on each row of a table of measurements, and counts the rows that agree.
//!
//! The results become a table under the directive's name, for the rest of the chapter to read.

mod cases;

use std::sync::Arc;

use warpbook_model::notation::expr::Value;
use warpbook_model::notation::text;
use warpbook_site::config::Config;
use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::language::Words;
use warpbook_site::markdown::Renderer;
use warpbook_site::numbering::Series;
use warpbook_site::table::{Dataset, Table};
use warpbook_site::text::{Text, is_blank};

use self::cases::{Case, Recipe};
use super::Directive;
use super::formula::Formula;
use super::numbered::{Column, choose_columns, number, text_table, write_table};

pub(super) const OPTIONS: &[&str] =
    &["name", "data", "where", "set", "model", "measured", "tolerance", "expect", "columns"];

/// The columns that the results have besides those of the measurements.
const ADDED: [&str; 4] = ["model", "measured", "difference", "agrees"];

pub(super) fn comparison(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let shown = directive.option("columns").map(|columns| (columns, number(renderer, directive, Series::Table)));
    if shown.is_none() && !is_blank(&directive.body) {
        let hint = "choose the `:columns:` of a table to show, or remove the caption";
        return Err(directive.error("this `comparison` has a caption, but shows nothing", hint));
    }
    let file = required(directive, "data", "FILE.csv")?;
    let table = renderer.table(file, file.pos(0))?;
    let tolerance = directive.option("tolerance").map_or(Ok(0.0), read_tolerance)?;
    let cases = Recipe::read(directive, &table, &renderer.book.widgets)?.run(&table, tolerance)?;
    if cases.is_empty() {
        return Err(directive.error("no row of the table is compared", "loosen `:where:`"));
    }

    if let Some(name) = directive.option("name") {
        if renderer.draft.tables.contains_key(&**name) {
            let taken = Diagnostic::error(format!("this chapter already has a table named `{}`", &**name));
            return Err(taken.hint("give the comparison another name").near(name.pos(0)));
        }
        renderer.draft.tables.insert(name.to_string(), Arc::new(Dataset::new(results(&table, &cases))));
    }
    if let Some((columns, number)) = shown {
        let words = &renderer.book.config.words;
        let content = text_table(&shown_columns(&table, &cases, columns, tolerance, &renderer.book.config)?);
        let mut caption = directive.body.part(directive.body.trim_end());
        caption.push_str(&format!(" **{}**", tally(&cases, tolerance, words)));
        write_table(renderer, &number, &caption, &content);
    }
    directive.option("expect").map_or(Ok(()), |condition| check_expectation(condition, &table, &cases))
}

fn required<'a>(directive: &'a Directive, option: &str, example: &str) -> Result<&'a Text, Problem> {
    let missing =
        || directive.error(format!("a `comparison` needs `:{option}:`"), format!("add `:{option}: {example}`"));
    directive.option(option).ok_or_else(missing)
}

fn read_tolerance(text: &Text) -> Result<f64, Problem> {
    let percent = text.strip_suffix('%').and_then(|digits| Table::number(digits.trim())).filter(|&share| share >= 0.0);
    let wrong = || Diagnostic::error("this is not a tolerance").hint("write a percentage, such as `5%`");
    percent.map(|percent| percent / 100.0).ok_or_else(|| wrong().near(text.pos(0)))
}

fn agreed(cases: &[Case]) -> usize {
    cases.iter().filter(|case| case.agrees).count()
}

fn tally(cases: &[Case], tolerance: f64, words: &Words) -> String {
    let key = if tolerance == 0.0 { "comparison.exactly" } else { "comparison.within" };
    let [agreed, all] = [agreed(cases), cases.len()].map(|count| words.number(&text::number(count as f64)));
    let tolerance = words.number(&text::percent(tolerance));
    words.markdown_with(key, &[("tolerance", &tolerance), ("agreed", &agreed), ("all", &all)])
}

fn check_expectation(condition: &Text, table: &Table, cases: &[Case]) -> Result<(), Problem> {
    let worst = cases.iter().filter_map(|case| case.difference).fold(0.0, |worst, next| next.abs().max(worst));
    let facts = [("cases", cases.len() as f64), ("agreed", agreed(cases) as f64), ("worst", worst)];
    let scope: Vec<_> = facts.iter().map(|&(name, number)| (name.to_owned(), Value::Number(number))).collect();
    if Formula::new(condition, condition)?.holds(&scope)? {
        return Ok(());
    }
    let evidence = facts.map(|(name, number)| format!("`{name}` is {}", text::number(number))).join(", ");
    let hint = match cases.iter().find(|case| !case.agrees) {
        Some(case) => format!(
            "the first disagreement is at {}: the model gives {}, against {} measured",
            cases::describe(table, case.row),
            case.model.display(),
            case.measured.display()
        ),
        None => "mend the text, or the comparison".to_owned(),
    };
    Err(Diagnostic::error(format!("`:expect:` does not hold: {evidence}")).hint(hint).near(condition.pos(0)))
}

/// The rows compared, each with its results. A result takes the place of a column of the same name.
fn results(table: &Table, cases: &[Case]) -> Table {
    let kept = |cells: &[String]| -> Vec<String> {
        let named = table.columns.iter().zip(cells);
        named.filter(|(column, _)| !ADDED.contains(&column.as_str())).map(|(_, cell)| cell.clone()).collect()
    };
    let row = |case: &Case| {
        let difference = case.difference.map(|share| share.to_string()).unwrap_or_default();
        let added =
            [cases::plain(&case.model), cases::plain(&case.measured), difference, u8::from(case.agrees).to_string()];
        [kept(case.row), added.into()].concat()
    };
    Table {
        columns: [kept(&table.columns), ADDED.map(String::from).into()].concat(),
        rows: cases.iter().map(row).collect(),
    }
}

fn shown_columns(
    table: &Table,
    cases: &[Case],
    chosen: &Text,
    tolerance: f64,
    config: &Config,
) -> Result<Vec<Column>, Problem> {
    let (mut columns, words) = (Vec::new(), &config.words);
    for (index, heading) in choose_columns(table, Some(chosen))? {
        columns.push(Column::of(heading, cases.iter().map(|case| case.row[index].clone()).collect(), config));
    }
    let mut add = |heading: &str, cell: &dyn Fn(&Case) -> String| {
        let cells = cases.iter().map(|case| words.number(&cell(case))).collect();
        columns.push(Column { heading: words.text(heading).to_owned(), cells, is_numeric: true });
    };
    add("comparison.model", &|case| case.model.display());
    add("comparison.measured", &|case| case.measured.display());
    if tolerance > 0.0 {
        add("comparison.difference", &|case| case.difference.map(signed_percent).unwrap_or_default());
    }
    add("comparison.agrees", &|case| {
        words.text(if case.agrees { "comparison.yes" } else { "comparison.no" }).to_owned()
    });
    Ok(columns)
}

fn signed_percent(share: f64) -> String {
    let whole = (share * 100.0).round();
    let sign = if whole > 0.0 {
        "+"
    } else if whole < 0.0 {
        "−"
    } else {
        ""
    };
    format!("{sign}{}%", text::number(whole.abs()))
}
