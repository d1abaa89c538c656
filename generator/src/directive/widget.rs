//! A widget's directive: hands its options to `figure`, and traces that module's errors to their lines.

use warpbook_figures::Widget;
use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::figure::{OptionError, Placed};
use warpbook_site::markdown::Renderer;
use warpbook_site::numbering::Series;

use super::Directive;
use super::numbered::number;
use super::parse::Setting;

/// Marks the caption's place in the figure's HTML. No source file may hold this character.
const CAPTION: &str = "\0";

pub(super) fn widget(renderer: &mut Renderer, widget: &'static Widget, directive: &Directive) -> Result<(), Problem> {
    let label = renderer.draft.labels.len();
    let number = number(renderer, directive, Series::Figure);
    let is_named = renderer.draft.labels.len() > label;
    let table = directive.option("data").map(|file| renderer.table(file, file.pos(0))).transpose()?;
    let directive = &with_plain_labels(renderer, directive);
    let options: Vec<_> =
        directive.options.iter().map(|option| (option.name.to_string(), option.value.to_string())).collect();
    let module = renderer.book.widgets.module_of(widget.name);
    let placed = Placed::new(widget, module, &options, table.map(|table| table.share()));
    let caption = renderer.caption(&directive.body);
    let mut placed = placed.map_err(|errors| {
        renderer.draft.problems.extend(errors.into_iter().map(|error| trace(directive, error, Diagnostic::error)));
        renderer
            .draft
            .problems
            .pop()
            .unwrap_or_else(|| Diagnostic::error("the figure cannot be drawn").near(directive.at))
    })?;
    for warning in placed.warnings.drain(..) {
        renderer.report(trace(directive, warning, Diagnostic::warning));
    }
    let placed = if renderer.book.config.is_for_students { placed.without_solution() } else { placed };

    let html =
        placed.html(renderer.draft.anchors.id(number.anchor), &number.title, CAPTION, &renderer.book.config.words);
    let (before, after) = html.split_once(CAPTION).unwrap_or((&html, ""));
    renderer.out.push(before);
    renderer.out.prose.push_apart(&number.title);
    renderer.out.append(&caption);
    renderer.out.prose.gap();
    writeln!(renderer.out, "{after}");
    renderer.draft.needs.figures = true;
    renderer.draft.needs.live_figures |= placed.is_live();
    renderer.draft.needs.modules.extend(placed.module.clone().filter(|_| placed.is_live()));
    renderer.draft.needs.widgets.extend((placed.is_live() && placed.module.is_none()).then_some(widget.name));
    if is_named {
        renderer.draft.labels[label].widget = Some(placed);
    }
    Ok(())
}

/// The directive with the maths of its options as plain text, which a drawing can show.
fn with_plain_labels(renderer: &mut Renderer, directive: &Directive) -> Directive {
    // An option's parts are divided by `;` and `:`, so a formula shows signs that look the same.
    let protect = |text: &str| text.replace(';', "\u{37E}").replace(':', "\u{2236}");
    let plain = |option: &Setting| Setting { name: option.name.clone(), value: renderer.label(&option.value, protect) };
    let options = directive.options.iter().map(plain).collect();
    let (name, argument, body) = (directive.name.clone(), directive.argument.clone(), directive.body.clone());
    Directive { name, at: directive.at, argument, options, body }
}

fn trace(directive: &Directive, error: OptionError, severity: fn(String) -> Diagnostic) -> Problem {
    let at = match (error.option.and_then(|index| directive.options.get(index)), error.offset) {
        (Some(option), Some(offset)) => option.value.pos(offset),
        (Some(option), None) => option.name.pos(0),
        (None, _) => directive.at,
    };
    Diagnostic { hint: error.hint, ..severity(error.message) }.near(at)
}
