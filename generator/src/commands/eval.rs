//! `warpbook eval`: computes one figure.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use warpbook_figures::{Figure, Refusal, Request, Room, Table, Widget};
use warpbook_model::notation::expr::Value;
use warpbook_site::diagnostic::{Diagnostic, Location};
use warpbook_site::figure::export;
use warpbook_site::module::Module;
use warpbook_site::table::read_csv;

use super::modules::{CatalogueArguments, find};

/// PNG pixels for each pixel of a drawing.
const PNG_SCALE: f32 = 2.0;

#[derive(Args)]
pub(super) struct Arguments {
    /// The widget; `warpbook widgets` lists them
    widget: String,
    /// Its parameters; `data=FILE` hands it a CSV table
    #[arg(value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// Print the readouts as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the drawing to a .svg or .png file
    #[arg(short, long, value_name = "FILE", value_parser = picture_path)]
    output: Option<PathBuf>,
    /// Draw the version for narrow screens
    #[arg(long)]
    narrow: bool,
    /// Draw in the dark colours
    #[arg(long)]
    dark: bool,
    #[command(flatten)]
    widgets: CatalogueArguments,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.into()))
        .ok_or("write a parameter as NAME=VALUE")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn picture_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if has_extension(&path, "svg") || has_extension(&path, "png") {
        Ok(path)
    } else {
        Err("the name must end in .svg or .png")
    }
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    match evaluate(arguments) {
        Ok(text) => super::print(&text),
        Err(diagnostic) => super::fail(&diagnostic),
    }
}

fn evaluate(arguments: &Arguments) -> Result<String, Diagnostic> {
    let catalogue = arguments.widgets.catalogue()?;
    let widget = find(&catalogue, &arguments.widget)?;
    let (data, settings): (Vec<_>, Vec<_>) =
        arguments.settings.iter().cloned().partition(|setting| setting.0 == "data");
    let table = data.last().map(|(_, path)| load_table(Path::new(path))).transpose()?;
    let room = if arguments.narrow { Room::Narrow } else { Room::Wide };
    let request = Request::new(&settings).with_table(table.as_ref()).in_room(room);
    let figure =
        widget.draw(&request).map_err(|refusal| explain(refusal, &request, catalogue.module_of(widget.name)))?;
    if let Some(path) = &arguments.output {
        write_picture(&figure, path, arguments.dark)?;
    }
    Ok(if arguments.json { json(&figure) } else { listing(widget, &request, &figure) })
}

fn load_table(path: &Path) -> Result<Table, Diagnostic> {
    let unreadable = |error| Diagnostic::error(format!("cannot read the table: {error}")).at(Location::file(path));
    let text = warpbook_site::sources::decode(path, std::fs::read(path).map_err(unreadable)?)?;
    let (table, warnings) = read_csv(path, &text)?;
    super::report(&warnings);
    Ok(table)
}

/// Shows the parameter as a file of one line would be shown, with a mark under the mistake.
fn explain(refusal: Refusal, request: &Request, module: Option<&Module>) -> Diagnostic {
    let hint = module.and_then(|module| module.advice(&refusal));
    let diagnostic = Diagnostic { hint, ..Diagnostic::error(refusal.message) };
    match (request.get(&refusal.param), refusal.span) {
        (Some(text), Some(span)) => diagnostic.at(Location::new(Path::new(&refusal.param), text, span.start)),
        _ => diagnostic,
    }
}

fn write_picture(figure: &Figure, path: &Path, dark: bool) -> Result<(), Diagnostic> {
    let failed = |why: String| Diagnostic::error(format!("cannot write the picture: {why}")).at(Location::file(path));
    let svg = export::standalone_svg(figure, dark);
    let bytes =
        if has_extension(path, "png") { export::png(&svg, PNG_SCALE).map_err(failed)? } else { svg.into_bytes() };
    super::report(&figure.flaws().into_iter().map(Diagnostic::warning).collect::<Vec<_>>());
    std::fs::write(path, bytes).map_err(|error| failed(error.to_string()))
}

fn json(figure: &Figure) -> String {
    // A whole number is written without a point, but negative zero keeps its sign.
    let number = |&number: &f64| -> serde_json::Value {
        let whole = number == number.trunc() && number.abs() < 9e15 && (number != 0.0 || number.is_sign_positive());
        if whole { (number as i64).into() } else { number.into() }
    };
    let entry = |(name, value): &(String, Value)| {
        let value = match value {
            Value::Number(value) => number(value),
            Value::Text(text) => text.as_str().into(),
            Value::List(values) => values.iter().map(number).collect(),
        };
        (name.clone(), value)
    };
    format!("{}\n", serde_json::Value::Object(figure.readouts().iter().map(entry).collect()))
}

fn listing(widget: &Widget, request: &Request, figure: &Figure) -> String {
    let (_, declared) = widget.declaration(request).unwrap_or_default();
    let width = declared.iter().map(|readout| readout.name.len()).max().unwrap_or(0);
    let mut text = format!("{}\n\n", figure.description());
    for readout in declared {
        if let Some((name, value)) = figure.readouts().iter().find(|pair| pair.0 == readout.name) {
            text += format!("{name:width$}  {} {}", readout.display(value), readout.unit).trim_end();
            text.push('\n');
        }
    }
    text
}
