//! `{exercise}`: reads an exercise's folder, proves it, and writes its task, bench, hints and solution.

use std::path::Path;

use toml::Spanned;
use warpbook_lab::Language;
use warpbook_lab::exercise::{Assignment, label};
use warpbook_site::diagnostic::{Diagnostic, Problem, listed, shown};
use warpbook_site::draft::{Fragment, Hole, Label, ListedExercise, Rank};
use warpbook_site::fence::Block;
use warpbook_site::html::{self, escape};
use warpbook_site::listing;
use warpbook_site::markdown::Renderer;
use warpbook_site::text::{Pos, Text, is_blank};

use super::bench::{Bench, Source};
use super::manifest::{File, Manifest};
use super::proof::{Claim, Pair};
use crate::directive::{Directive, boxes};

/// An exercise's folder, read.
struct Folder {
    name: String,
    /// `exercise.toml`, and what it says.
    file: File,
    manifest: Manifest,
    task: File,
    explanation: Option<File>,
    reference: (Language, File),
    pairs: Vec<Pair>,
}

impl Folder {
    fn read(renderer: &mut Renderer, path: &Path) -> Result<Self, Diagnostic> {
        let file = File::read(renderer, path.join("exercise.toml"))?;
        let (mut reference, mut pairs) = (None, Vec::new());
        for &language in Language::ALL {
            let named = |stem: &str| path.join(stem).with_extension(language.extension());
            if language != Language::Triton {
                reference = reference.or(File::find(renderer, named("reference"))?.map(|file| (language, file)));
            }
            let found = [File::find(renderer, named("starter"))?, File::find(renderer, named("solution"))?];
            if found.iter().any(Option::is_some) {
                let [starter, solution] = ["starter", "solution"].map(|stem| File::read(renderer, named(stem)));
                let pair = Pair { language, starter: starter?, solution: solution? };
                if language.dialect(&pair.solution.text, None) != language {
                    let hint = "name the two files starter.triton.py and solution.triton.py";
                    return Err(pair.solution.error(0, "this is Triton, under the name of Numba's Python").hint(hint));
                }
                pairs.push(pair);
            }
        }
        let missing = |stem: &str| {
            let languages = Language::ALL.iter().filter(|&&language| stem == "starter" || language != Language::Triton);
            let names: Vec<_> = languages.map(|language| format!("{stem}.{}", language.extension())).collect();
            let hint = format!("add one of {}", listed(names.iter().map(String::as_str)));
            Diagnostic::error(format!("the exercise `{}` has no {stem}", shown(path))).hint(hint)
        };
        if pairs.is_empty() {
            return Err(missing("starter"));
        }
        Ok(Self {
            name: html::slug(&path.file_name().unwrap_or_default().to_string_lossy()),
            manifest: file.toml()?,
            file,
            task: File::read(renderer, path.join("task.md"))?,
            explanation: File::find(renderer, path.join("explanation.md"))?,
            reference: reference.ok_or_else(|| missing("reference"))?,
            pairs,
        })
    }
}

pub(in crate::directive) fn exercise(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    if directive.argument.is_empty() || !is_blank(&directive.body) {
        let hint = "write `{exercise} FOLDER`, and put the task in that folder's task.md";
        return Err(directive.error("`exercise` takes a folder, and no text", hint));
    }
    let at = directive.argument.pos(0);
    let folder = Folder::read(renderer, &renderer.path(&directive.argument, at)).map_err(|error| error.near(at))?;
    let (language, reference) = &folder.reference;
    let languages: Vec<_> = folder.pairs.iter().map(|pair| pair.language).collect();
    let assignment = folder
        .manifest
        .assignment(&folder.file, (*language, reference.text.clone()), &languages)
        .map_err(|error| error.near(at))?;
    let claim = Claim { assignment: &assignment, manifest: &folder.file, reference, pairs: &folder.pairs };
    let mut faults = claim.prove().err().unwrap_or_default();
    let last_error = faults.iter().rposition(Diagnostic::is_error).map(|index| faults.remove(index));
    renderer.draft.problems.extend(faults.into_iter().map(|fault| fault.near(at)));
    if let Some(last) = last_error {
        return Err(last.near(at));
    }

    let base = renderer.draft.map.adopt(&folder.file.path, &folder.file.text);
    let prose = |value: &Spanned<String>| Text::new(value.get_ref(), base + folder.file.start_of(value));
    let (id, title) = (format!("exercise-{}", folder.name), &folder.manifest.title);
    let learn = renderer.title(&prose(&folder.manifest.learn));
    write!(renderer.out, "<div class=\"lab\" data-challenge=\"{}\"", escape(&id));
    let anchor = renderer.id(&id, Rank::Label);
    let words = &renderer.book.config.words;
    writeln!(
        renderer.out,
        "><p class=\"lab-title\"><span>{}</span> {}</p>",
        words.html("exercise.title"),
        escape(title)
    );
    renderer.out.prose.push_apart(&format!("{} {title}", words.text("exercise.title")));
    enclose(renderer, "<p class=\"lab-learn\">", &learn, "</p>\n");
    markdown(renderer, &folder.task);
    let goals: Vec<_> = folder.manifest.goal.iter().map(|goal| renderer.title(&prose(&goal.text))).collect();
    bench(renderer, &id, at, &assignment, &folder.pairs, &goals);
    for (index, hint) in folder.manifest.hints.iter().enumerate() {
        let summary = words.html_with("exercise.hint", &[("number", &(index + 1).to_string())]);
        writeln!(renderer.out, "<details class=\"answer\"><summary>{summary}</summary>");
        renderer.unsearched(|renderer| renderer.blocks(&prose(hint)));
        renderer.out.push("</details>\n");
    }
    renderer.answer(|renderer| solution(renderer, &folder));
    renderer.out.push("</div>\n");
    renderer.draft.labels.push(Label {
        name: id,
        title: title.clone(),
        number: None,
        anchor,
        at,
        widget: None,
        is_broken: false,
    });
    renderer.draft.exercises.push(ListedExercise { title: title.clone(), learn, anchor });
    Ok(())
}

fn bench(renderer: &mut Renderer, id: &str, at: Pos, assignment: &Assignment, pairs: &[Pair], goals: &[Fragment]) {
    let exercise = &assignment.exercise;
    let source = |it: &Pair| Source { language: it.language, text: it.starter.text.clone(), attributes: String::new() };
    let sources: Vec<_> = pairs.iter().map(source).collect();
    let attributes = &format!(" data-exercise=\"{}\"", escape(&assignment.to_text()));
    let words = |sizes: &Vec<_>| escape(&assignment.describe(sizes).unwrap_or_default());
    Bench { id, at, attributes, chooser: "", sources: &sources, fields: "" }.write(renderer, |renderer| {
        let [launches, first_goal] =
            ["exercise.launches", "exercise.first_goal"].map(|key| renderer.book.config.words.html(key));
        write!(renderer.out, "<div class=\"lab-launches\" role=\"group\" aria-label=\"{launches}\">");
        for (index, sizes) in exercise.launches.iter().enumerate() {
            let (is_first, words, label) = (index == 0, words(sizes), label(sizes));
            write!(renderer.out, "<button aria-pressed=\"{is_first}\" data-words=\"{words}\">{label}</button>");
        }
        writeln!(renderer.out, "</div><p class=\"lab-launch\">{}</p>", words(&exercise.launches[0]));
        write!(renderer.out, "<ul class=\"lab-goals\"><li><span>{first_goal}</span></li>");
        goals.iter().for_each(|goal| enclose(renderer, "<li><span>", goal, "</span></li>"));
        renderer.out.push("</ul>");
    });
}

fn enclose(renderer: &mut Renderer, opening: &str, content: &Fragment, closing: &str) {
    renderer.out.push(opening);
    renderer.out.append(content);
    renderer.out.push(closing);
}

fn markdown(renderer: &mut Renderer, file: &File) {
    let base = renderer.draft.map.adopt(&file.path, &file.text);
    renderer.blocks(&Text::new(&file.text, base));
}

fn solution(renderer: &mut Renderer, folder: &Folder) {
    let summary = renderer.book.config.words.html("exercise.solution");
    writeln!(renderer.out, "<details class=\"answer lab-solution\" data-search=\"off\"><summary>{summary}</summary>");
    renderer.out.push("<div class=\"tabs\">\n");
    for Pair { language, solution, .. } in &folder.pairs {
        let label = language.name();
        writeln!(renderer.out, "<div class=\"tab\" data-label=\"{label}\"><p class=\"tab-label\">{label}</p>");
        let grammar = label.split(' ').next().unwrap_or_default().to_lowercase().replace("triton", "python");
        let (info, body) = (Text::new(grammar, 0), Text::new(&solution.text, 0));
        let block = Block { fence: Text::default(), info, body, is_closed: true };
        listing::render(&block, &renderer.book.config, &mut renderer.out);
        renderer.out.push("</div>\n");
    }
    renderer.out.push("</div>\n");
    if let Some(explanation) = &folder.explanation {
        markdown(renderer, explanation);
    }
    renderer.out.push("</details>\n");
}

pub(in crate::directive) fn exercises(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    renderer.draft.needs.assets.insert("lab.css");
    let is_repeat = std::mem::replace(&mut renderer.draft.has_exercise_list, true);
    boxes::place(renderer, directive, Hole::Exercises, is_repeat)
}
