//! `{playground}`: an editor for any kernel and launch or whole program, which opens on one file or on a list of examples.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use warpbook_lab::{Form, Language, Options, ProgramOptions};
use warpbook_site::diagnostic::{Diagnostic, Location, Problem, listed, shown};
use warpbook_site::draft::{Label, Rank};
use warpbook_site::html::{self, escape};
use warpbook_site::language::Words;
use warpbook_site::markdown::Renderer;
use warpbook_site::sources::normalise;
use warpbook_site::text::is_blank;

use super::bench::{Bench, Source};
use super::manifest::File;
use super::proof;
use super::surroundings::{Surroundings, without_anchors};
use crate::directive::Directive;

pub(in crate::directive) const OPTIONS: &[&str] =
    &["name", "grid", "block", "arguments", "kernel", "shared", "faults", "headers", "defines"];

/// A list of examples.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    example: Vec<Spanned<Entry>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    title: String,
    file: String,
    #[serde(default)]
    grid: String,
    #[serde(default)]
    block: String,
    #[serde(default)]
    arguments: String,
    #[serde(default)]
    kernel: String,
    #[serde(default)]
    shared: String,
    /// Paths from the example's file, with spaces between them.
    #[serde(default)]
    headers: String,
    /// Macros as `NAME=VALUE`, with spaces between them.
    #[serde(default)]
    defines: String,
    /// The kernel is meant to fault.
    #[serde(default)]
    faults: bool,
}

/// A kernel or a whole program that has been run, in each language that it is written in.
struct Example {
    name: String,
    title: String,
    form: Form,
    /// It has no launch of its own, and its `main` is run.
    is_program: bool,
    files: Vec<(Language, File)>,
    surroundings: Surroundings,
    warnings: Vec<Diagnostic>,
}

impl Example {
    fn read(renderer: &mut Renderer, path: &Path, entry: Entry) -> Result<Self, Diagnostic> {
        let Entry { title, grid, block, arguments, kernel, shared, faults, headers, defines, .. } = entry;
        let arguments = arguments.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut form = Form { kernel, grid, block, shared, arguments };
        let own = path.extension().and_then(|extension| Language::from_extension(extension.to_str()?));
        let Some(own) = own else {
            let extensions = listed(Language::ALL.iter().map(|language| language.extension()));
            let hint = format!("the lab reads {extensions} files, and a `toml` file lists examples");
            return Err(Diagnostic::error(format!("`{}` is not a kernel", shown(path))).hint(hint));
        };
        let file = File::read(renderer, path.to_owned())?;
        let mut files = vec![(own.dialect(&file.text, Some(&form.kernel)), file)];
        let own = files[0].0;
        // With no block, the launch is no use to a version in any other language.
        let is_alone = settle_block(&mut form, own);
        let surroundings = Surroundings::read(renderer, path, &headers, &defines)?;
        let is_program = form == Form::default() && has_main(own, &files[0].1);
        if is_program {
            // These are for a reader who turns to one of its kernels.
            (form.grid, form.block) = ("1".into(), "32".into());
        } else if form.grid.is_empty() || form.block.is_empty() {
            let hint = "give it a `grid` and a `block`, such as 4 and 256; Triton takes only a grid, and a CUDA program with a `main` no launch at all";
            return Err(Diagnostic::error(format!("`{}` has no launch", shown(path))).hint(hint));
        }
        let stem = stem_of(path);
        for &language in Language::ALL.iter().filter(|_| !is_program && !is_alone) {
            let found = File::find(renderer, path.with_file_name(format!("{stem}.{}", language.extension())))?;
            let found = found.map(|file| (language.dialect(&file.text, Some(&form.kernel)), file));
            files.extend(found.filter(|(language, _)| files.iter().all(|(known, _)| known != language)));
        }
        let (launch, mut warnings) = ((!is_program).then_some(&form), Vec::new());
        for (language, file) in &files {
            let facts = format!("{language:?} {launch:?} {faults} {} {}", surroundings.facts(), file.text);
            match proof::once(&facts, || try_out(file, &surroundings, *language, launch, faults)) {
                Err(warning) if !warning.is_error() => warnings.push(warning),
                outcome => outcome?,
            }
        }
        Ok(Self { name: html::slug(&stem), title, form, is_program, files, surroundings, warnings })
    }

    /// Each field's name, the key of its label, and its value.
    fn fields(&self) -> [(&'static str, &'static str, &str); 5] {
        let Form { kernel, grid, block, shared, arguments } = &self.form;
        [
            ("grid", "playground.grid", grid),
            ("block", "playground.block", block),
            ("shared", "playground.shared", shared),
            ("kernel", "playground.kernel", kernel),
            ("arguments", "playground.arguments", arguments),
        ]
    }

    fn sources(&self) -> impl Iterator<Item = Source> {
        let fields = self.fields().map(|(name, _, value)| format!(" data-{name}=\"{}\"", escape(value))).concat();
        let run = if self.is_program { " data-run=\"program\"" } else { "" };
        let headers = self.surroundings.attribute();
        self.files.iter().map(move |(language, file)| Source {
            language: *language,
            text: self.surroundings.opening(*language) + &without_anchors(&file.text),
            attributes: format!(" data-example=\"{}\"{fields}{run}{headers}", escape(&self.name)),
        })
    }
}

/// A file's name without its extension, which for Triton may be `.triton.py`.
fn stem_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let triton = name.strip_suffix(Language::Triton.extension()).and_then(|rest| rest.strip_suffix('.'));
    triton.map_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into(), String::from)
}

/// Gives a Triton launch that has no block one, which Triton ignores and the page hides. Says whether it had none.
pub(super) fn settle_block(form: &mut Form, language: Language) -> bool {
    let is_missing = language == Language::Triton && form.block.is_empty();
    if is_missing {
        form.block = "128".into();
    }
    is_missing
}

fn has_main(language: Language, file: &File) -> bool {
    language.has_main(&warpbook_lab::Source::new(&file.text))
}

/// Runs an example, which must fault only if it is meant to. With no launch, it is a whole program.
fn try_out(
    file: &File,
    surroundings: &Surroundings,
    language: Language,
    launch: Option<&Form>,
    faults: bool,
) -> Result<(), Diagnostic> {
    let source = surroundings.source(&file.text);
    let located =
        |error: warpbook_lab::Diagnostic| surroundings.file(error.file.as_deref(), file).lab_error(error.into());
    let (found, status) = if let Some(form) = launch {
        let (launch, arguments) = form.parse().map_err(|error| Diagnostic::error(error.message))?;
        let report = warpbook_lab::run_kernel(&source, language, &launch, &arguments, &Options::default());
        (report.map_err(located)?.faults, 0)
    } else {
        let report = warpbook_lab::run_program(&source, &ProgramOptions::default(), &mut ()).map_err(located)?;
        (report.faults, report.status.unwrap_or_default())
    };
    // A kernel that the first release let pass gets a warning, so that a book of that time builds.
    let is_newer = launch.is_some() && found.iter().all(|fault| fault.is_from_newer_check);
    let complain: fn(String) -> Diagnostic = if is_newer { Diagnostic::warning } else { Diagnostic::error };
    match (found.first(), faults) {
        (None, false) if status != 0 => {
            Err(Diagnostic::error(format!("`{}` ends with status {status}", shown(&file.path)))
                .hint("mend the program, so that `main` returns 0"))
        }
        (Some(fault), false) => {
            let file = surroundings.file(fault.file.as_deref(), file);
            Err(complain(format!("the example has a fault: {}", fault.message))
                .at(Location::of_line(&file.path, &file.text, fault.line as usize))
                .hint("mend the kernel or its launch, or set `faults` to true if it is meant to"))
        }
        (None, true) => Err(Diagnostic::error(format!("`{}` is meant to fault, but does not", shown(&file.path)))),
        _ => Ok(()),
    }
}

fn read_list(renderer: &mut Renderer, path: &Path) -> Result<Vec<Example>, Diagnostic> {
    let file = File::read(renderer, path.to_owned())?;
    let mut examples = Vec::<Example>::new();
    for entry in file.toml::<List>()?.example {
        let at = entry.span().start;
        let kernel = normalise(&path.with_file_name("").join(&entry.get_ref().file));
        let example = Example::read(renderer, &kernel, entry.into_inner());
        let example = example.map_err(|error| error.or_at(|| Location::new(path, &file.text, at)))?;
        if examples.iter().any(|other| other.name == example.name) {
            let repeat = file.error(at, format!("there is already an example called `{}`", example.name));
            return Err(repeat.hint("the reader's code is saved under the file's name, so give each its own"));
        }
        examples.push(example);
    }
    if examples.is_empty() { Err(file.error(0, "this file lists no example")) } else { Ok(examples) }
}

fn read(renderer: &mut Renderer, directive: &Directive, path: &Path) -> Result<Vec<Example>, Problem> {
    let at = directive.argument.pos(0);
    if path.extension().is_some_and(|extension| extension == "toml") {
        if let Some(option) = directive.options.iter().find(|option| &*option.name != "name") {
            let idle = Diagnostic::error(format!("`:{}:` is for a playground with one kernel", &*option.name));
            return Err(idle.hint("give it to each example in the list").near(option.name.pos(0)));
        }
        return read_list(renderer, path).map_err(|error| error.near(at));
    }
    let [grid, block, arguments, kernel, shared, headers, defines] =
        ["grid", "block", "arguments", "kernel", "shared", "headers", "defines"]
            .map(|name| directive.option(name).map(|value| value.to_string()).unwrap_or_default());
    let needs_no_more = |file: File| {
        let language = path.extension().and_then(|it| Language::from_extension(it.to_str()?));
        language.is_some_and(|language| {
            let is_triton = language.dialect(&file.text, Some(&kernel)) == Language::Triton;
            has_main(language, &file) || (!grid.is_empty() && is_triton)
        })
    };
    if (grid.is_empty() || block.is_empty())
        && !needs_no_more(File::read(renderer, path.to_owned()).map_err(|error| error.near(at))?)
    {
        return Err(
            directive.error("this `playground` has no launch", "add lines such as `:grid: 4` and `:block: 256`")
        );
    }
    let faults = directive.option("faults").is_some_and(|value| &**value != "false");
    let entry = Entry { grid, block, arguments, kernel, shared, headers, defines, faults, ..Entry::default() };
    Ok(vec![Example::read(renderer, path, entry).map_err(|error| error.near(at))?])
}

fn chooser(examples: &[Example], words: &Words) -> String {
    let option = |it: &Example| format!("<option value=\"{}\">{}</option>", escape(&it.name), escape(&it.title));
    match examples {
        [_] => String::new(),
        _ => format!(
            "<select aria-label=\"{}\">{}</select>",
            words.html("playground.example"),
            examples.iter().map(option).collect::<String>()
        ),
    }
}

/// The choice between a whole program and one of its kernels, which shows while the editor holds a `main`.
fn modes(id: &str, example: &Example, words: &Words) -> String {
    let (language, file) = &example.files[0];
    let hidden = if has_main(*language, file) { "" } else { " hidden" };
    let choice = |(value, key, is_chosen): (&str, &str, bool)| {
        let label = words.html(key);
        let checked = if is_chosen { " checked" } else { "" };
        format!("<label><input type=\"radio\" name=\"{}/run\" value=\"{value}\"{checked}>{label}</label>", escape(id))
    };
    let choices = [
        ("program", "playground.whole_program", example.is_program),
        ("kernel", "playground.one_kernel", !example.is_program),
    ];
    let group =
        format!("<span class=\"segments\" role=\"radiogroup\" aria-label=\"{}\">", words.html("playground.mode"));
    format!("<div class=\"lab-modes needs-script\"{hidden}>{group}{}</span></div>", choices.map(choice).concat())
}

fn fields(example: &Example, words: &Words) -> String {
    let automatic = format!(" placeholder=\"{}\"", words.html("playground.automatic"));
    let field = |(name, label, value): (&str, &str, &str)| {
        let plain = "autocomplete=\"off\" autocapitalize=\"off\" spellcheck=\"false\"";
        let hint = if ["shared", "kernel"].contains(&name) { automatic.as_str() } else { "" };
        format!("<label>{}<input name=\"{name}\" value=\"{}\" {plain}{hint}></label>", words.html(label), escape(value))
    };
    let fit = format!("<button class=\"needs-script\" data-action=\"fit\">{}</button>", words.html("playground.fit"));
    let hidden = if example.is_program { " hidden" } else { "" };
    format!("<div class=\"lab-fields\"{hidden}>{}{fit}</div>", example.fields().map(field).concat())
}

pub(in crate::directive) fn playground(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    if directive.argument.is_empty() || !is_blank(&directive.body) {
        let hint = "write `{playground} FILE`, where the file is a kernel or a list of examples";
        return Err(directive.error("`playground` takes a file, and no text", hint));
    }
    let at = directive.argument.pos(0);
    let path = renderer.path(&directive.argument, at);
    let examples = read(renderer, directive, &path)?;
    for warning in examples.iter().flat_map(|example| &example.warnings) {
        renderer.report(warning.clone().near(at));
    }
    let stem = || format!("playground-{}", stem_of(&path));
    let name = directive.option("name").filter(|name| !name.is_empty()).map_or_else(stem, |name| name.to_string());
    let id = html::slug(&name);
    renderer.out.push("<div class=\"lab\"");
    let anchor = renderer.id(&id, Rank::Label);
    renderer.draft.playgrounds.push(anchor);
    renderer.out.push(">");
    let sources: Vec<_> = examples.iter().flat_map(Example::sources).collect();
    let words = &renderer.book.config.words;
    let (chooser, fields) =
        (&chooser(&examples, words), &(modes(&id, &examples[0], words) + &fields(&examples[0], words)));
    Bench { id: &id, at, attributes: "", chooser, sources: &sources, fields }.write(renderer, |_| {});
    renderer.out.push("</div>\n");
    let title = words.text("playground.title").to_owned();
    renderer.draft.labels.push(Label { name, title, number: None, anchor, at, widget: None, is_broken: false });
    Ok(())
}
