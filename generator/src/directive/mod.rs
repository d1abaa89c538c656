//! Directives: fenced blocks whose info is `{name}`.
//!
//! To add one, write a function that takes the [`Renderer`] and the [`Directive`], and add a line to [`KINDS`].
//! The renderer writes HTML (`out`), renders Markdown (`blocks`, `caption`, `title`), reads files (`path`, `read`)
//! and asks for theme files (`draft.needs.assets`). Widgets need no line: the book's catalogue knows their names.

mod boxes;
mod comparison;
mod formula;
mod glossary;
mod gpus;
mod lab;
mod numbered;
mod parse;
mod quiz;
mod theorems;
mod widget;

use warpbook_model::notation::text::distance;
use warpbook_site::diagnostic::{Diagnostic, Problem, listed};
use warpbook_site::draft::Hole;
use warpbook_site::fence::{Block, split_info};
use warpbook_site::limits::DIRECTIVE_DEPTH;
use warpbook_site::listing;
use warpbook_site::markdown::Renderer;
use warpbook_site::module::Catalogue;
use warpbook_site::text::is_blank;

pub(crate) use self::lab::grader::Grader;
use self::parse::Directive;

/// A directive that is not a widget.
#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    options: &'static [&'static str],
    /// What may follow `{name}` on its line is read by `render`. Otherwise it is the first line of the body.
    has_argument: bool,
    render: fn(&mut Renderer, &Directive) -> Result<(), Problem>,
}

const KINDS: &[Kind] = &[
    Kind { name: "admonition", options: &["class"], has_argument: true, render: boxes::admonition },
    Kind { name: "answer", options: &[], has_argument: true, render: boxes::answer },
    Kind { name: "bibliography", options: &[], has_argument: false, render: boxes::bibliography },
    Kind { name: "caution", options: &[], has_argument: true, render: boxes::admonition },
    Kind { name: "comparison", options: comparison::OPTIONS, has_argument: true, render: comparison::comparison },
    Kind { name: "course", options: &[], has_argument: false, render: boxes::course },
    Kind { name: "exercise", options: &[], has_argument: true, render: lab::exercise },
    Kind { name: "exercises", options: &[], has_argument: false, render: lab::exercises },
    Kind { name: "figure", options: &["name", "alt", "width"], has_argument: true, render: numbered::picture },
    Kind { name: "glossary", options: &[], has_argument: false, render: glossary::glossary },
    Kind { name: "gpus", options: &["name", "gpus", "rows"], has_argument: false, render: gpus::gpus },
    Kind { name: "important", options: &[], has_argument: true, render: boxes::admonition },
    Kind { name: "math", options: &["name", "label"], has_argument: false, render: numbered::equation },
    Kind { name: "note", options: &[], has_argument: true, render: boxes::admonition },
    Kind { name: "playground", options: lab::OPTIONS, has_argument: true, render: lab::playground },
    Kind { name: "quiz", options: &[], has_argument: false, render: quiz::quiz },
    Kind { name: "tab", options: &[], has_argument: true, render: boxes::tab },
    Kind { name: "table", options: &["name", "data", "columns"], has_argument: false, render: numbered::table },
    Kind { name: "tabs", options: &[], has_argument: false, render: boxes::tabs },
    Kind { name: "takeaways", options: &[], has_argument: true, render: boxes::takeaways },
    Kind { name: "tip", options: &[], has_argument: true, render: boxes::admonition },
    Kind { name: "warning", options: &[], has_argument: true, render: boxes::admonition },
];

/// Whether a directive that is not a widget has this name.
pub(crate) fn is_built_in(name: &str) -> bool {
    KINDS.iter().any(|kind| kind.name == name) || theorems::kind(name).is_some()
}

fn names(widgets: &Catalogue) -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.name).chain(widgets.names())
}

/// Writes a fenced or indented block: a directive if it is one, else a listing.
pub(crate) fn render_block(renderer: &mut Renderer, block: &Block) {
    let is_colons = block.fence.starts_with(':');
    let (name, argument) = split_info(&block.info).unwrap_or_default();
    if name.is_empty() || !is_meant(name, block, &renderer.book.widgets) {
        return if is_colons { render_as_text(renderer, block, name) } else { render_listing(renderer, block, name) };
    }
    let (labels, bytes) = (renderer.draft.labels.len(), renderer.nesting.bytes);
    renderer.nesting.open.push(name.to_owned());
    let mut outcome = Ok(());
    let html = renderer.capture(|renderer| outcome = render(renderer, block, name, argument));
    renderer.nesting.open.pop();
    renderer.nesting.bytes = bytes + html.html.len();
    renderer.out.append(&html);
    if let Err(problem) = outcome {
        // References to it still have somewhere to go.
        for label in renderer.draft.labels.get_mut(labels).into_iter().filter(|_| html.html.is_empty()) {
            label.is_broken = true;
            renderer.out.push("<span");
            renderer.out.hole(Hole::Id(label.anchor));
            renderer.out.push("></span>");
        }
        renderer.fail(problem, "div", &block.info);
    }
}

/// Whether `{name}` is a directive, or was clearly meant as one. Otherwise it is a language, as in `{r}`.
fn is_meant(name: &str, block: &Block, widgets: &Catalogue) -> bool {
    let is_slip = |known: &str| {
        let tolerance = if known.len() < 5 { 0 } else { 1 + known.len() / 9 };
        name.len() < 32 && distance(name, known) <= tolerance
    };
    let is_language = || listing::is_language(name);
    let may_be_ours = || widgets.is_incomplete() || names(widgets).any(is_slip);
    let looks_meant = || parse::starts_with_option(&block.body) || (may_be_ours() && !is_language());
    // An unknown name with a colon is another tool's directive, which gets a warning.
    is_built_in(name) || widgets.find(name).is_some() || (!name.contains(':') && looks_meant())
}

/// The directive that `name` means. An `exercise` with text and no folder is one to be done on paper.
fn find_kind(renderer: &Renderer, block: &Block, name: &str, argument: &str) -> Option<Kind> {
    let names_folder = || !argument.is_empty() && renderer.path(argument, block.info.pos_of(argument)).is_dir();
    let is_on_paper = name == "exercise" && !is_blank(&block.body) && !names_folder();
    KINDS.iter().find(|kind| kind.name == name && !is_on_paper).copied().or_else(|| theorems::kind(name))
}

/// Says that `{name}` is no directive, and suggests one.
fn not_a_directive(name: &str, outcome: &str, widgets: &Catalogue) -> Diagnostic {
    let warning = Diagnostic::warning(format!("`{{{name}}}` is not a directive, {outcome}"));
    let (prefix, bare) = name.split_once(':').unwrap_or(("", name));
    let warning = match prefix {
        "" => warning,
        _ => warning.hint(format!("`prf:` may stand before {}; no other name has a colon", listed(theorems::names()))),
    };
    warning.suggest(bare, names(widgets).chain(theorems::names()))
}

fn render(renderer: &mut Renderer, block: &Block, name: &str, argument: &str) -> Result<(), Problem> {
    let at = block.info.pos_of(name);
    let widgets = &renderer.book.widgets;
    let parse = |renderer: &mut Renderer, has_argument| {
        renderer.nesting.admit().map_err(|refusal| refusal.near(at))?;
        parse::check_closed(block, name)?;
        Directive::parse(block, name, argument, has_argument)
    };
    // A book's own widget hides a directive of its name, which may be newer than the book.
    if let Some(widget) = widgets.find(name) {
        let directive = parse(renderer, false)?;
        return widget::widget(renderer, widget, &directive);
    }
    let Some(kind) = find_kind(renderer, block, name, argument) else {
        let unknown = Diagnostic::error(format!("there is no directive or widget `{name}`"));
        let hint = format!(
            "`warpbook widgets` lists the widgets; the others are {}",
            listed(KINDS.iter().map(|kind| kind.name).chain(theorems::names().filter(|&name| name != "exercise")))
        );
        let unknown = unknown.hint(hint).suggest(name, names(widgets).chain(theorems::names()));
        return Err(widgets.explain(unknown).near(at));
    };
    let directive = parse(renderer, kind.has_argument)?;
    for option in directive.options.iter().filter(|option| !kind.options.contains(&&*option.name)) {
        let hint = match kind.options {
            [] => "it takes none".to_owned(),
            options => format!("it takes {}", listed(options.iter().copied())),
        };
        let unknown = Diagnostic::error(format!("`{name}` has no option `{}`", &*option.name)).hint(hint);
        renderer.report(unknown.suggest(&option.name, kind.options.iter().copied()).near(option.name.pos(0)));
    }
    (kind.render)(renderer, &directive)
}

fn render_listing(renderer: &mut Renderer, block: &Block, braced_name: &str) {
    let widgets = &renderer.book.widgets;
    let is_near =
        |known: &&str| (3..32).contains(&braced_name.len()) && distance(braced_name, known) <= 1 + known.len() / 9;
    let near = names(widgets).chain(theorems::names()).find(is_near).filter(|_| !listing::is_language(braced_name));
    if near.is_some() || braced_name.contains(':') {
        let mut warning = not_a_directive(braced_name, "so this is a listing", widgets);
        warning.hint = near.map(|known| format!("did you mean `{known}`?")).or(warning.hint);
        renderer.report(warning.near(block.info.pos(0)));
    }
    let gated = braced_name.strip_suffix("-start").filter(|name| theorems::kind(name).is_some());
    if let Some(name) = gated {
        let warning = not_a_directive(braced_name, "so what follows it is ordinary text, in every edition", widgets);
        renderer
            .report(warning.hint(format!("put that text between `:::{{{name}}}` and `:::`")).near(block.info.pos(0)));
    }
    let problems = listing::render(block, &renderer.book.config, &mut renderer.out);
    renderer.draft.problems.extend(problems);
    lab::whole_file::write_links(renderer, block);
}

/// Colons around a name that is not ours are ordinary text.
fn render_as_text(renderer: &mut Renderer, block: &Block, name: &str) {
    renderer.report(not_a_directive(name, "and is shown as text", &renderer.book.widgets).near(block.info.pos(0)));
    renderer.out.push("<p>");
    renderer.out.label(&[&*block.fence, &*block.info].concat());
    renderer.out.push("</p>\n");
    renderer.nesting.open.push(name.to_owned());
    if renderer.nesting.open.len() <= DIRECTIVE_DEPTH {
        renderer.blocks(&block.body);
    } else {
        renderer.out.words(&block.body);
    }
    renderer.nesting.open.pop();
    if block.is_closed {
        writeln!(renderer.out, "<p>{}</p>", &*block.fence);
    }
}
