//! Theorems and their like, proofs, and exercises to be done on paper, with their solutions.

use warpbook_site::diagnostic::Problem;
use warpbook_site::draft::{Anchor, Fragment, Hole};
use warpbook_site::markdown::{Renderer, with_plain_maths};
use warpbook_site::numbering::{ReferenceForm, Series};
use warpbook_site::text::is_blank;

use super::numbered::{number, record_name};
use super::{Directive, Kind};

const STYLESHEET: &str = "theorems.css";

/// Each numbered directive: its name, which is also the key of its title, and the class that gives its look.
const STATEMENTS: [(&str, &str); 18] = [
    ("theorem", "result"),
    ("lemma", "result"),
    ("proposition", "result"),
    ("corollary", "result"),
    ("conjecture", "result"),
    ("claim", "result"),
    ("criterion", "result"),
    ("property", "result"),
    ("definition", "premise"),
    ("axiom", "premise"),
    ("assumption", "premise"),
    ("notation", "premise"),
    ("algorithm", "premise"),
    ("example", "aside"),
    ("remark", "aside"),
    ("observation", "aside"),
    ("exercise", "problem"),
    ("problem", "problem"),
];

const OPTIONS: &[&str] = &["name", "label", "class", "nonumber", "enumerated"];

/// The names of these directives, without MyST's `prf:`.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    STATEMENTS.iter().map(|&(name, ..)| name).chain(["proof", "solution"])
}

/// The directive with this name, which may start with `prf:`.
pub(super) fn kind(name: &str) -> Option<Kind> {
    let name = names().find(|&known| known == name.strip_prefix("prf:").unwrap_or(name))?;
    let render = match name {
        "proof" => proof,
        "solution" => solution,
        _ => statement,
    };
    Some(Kind { name, options: OPTIONS, has_argument: true, render })
}

fn statement(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let own = directive.name.trim_start_matches("prf:");
    let (name, class) = STATEMENTS.into_iter().find(|&(name, ..)| name == own).unwrap_or(STATEMENTS[0]);
    let is_set = |option, values: &[&str]| directive.option(option).is_some_and(|value| values.contains(&&**value));
    let (title, anchor) = if is_set("nonumber", &["", "true"]) || is_set("enumerated", &["false"]) {
        let (config, argument) = (&renderer.book.config, &directive.argument);
        let word = config.words.text(&format!("theorems.{name}"));
        let referred_as = if argument.is_empty() { word.to_owned() } else { with_plain_maths(argument, config) };
        (word.to_owned(), record_name(renderer, directive, &referred_as, None))
    } else {
        let number = number(renderer, directive, Series::Statement { name });
        (number.title, Some(number.anchor))
    };
    boxed(renderer, directive, &format!("theorem theorem-{class}"), &title, anchor)
}

fn proof(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let word = renderer.book.config.words.text("theorems.proof");
    let anchor = record_name(renderer, directive, word, None);
    boxed(renderer, directive, "proof", word, anchor)
}

/// Writes the directive under `label` and its argument. With MyST's class `dropdown`, it folds out.
fn boxed(
    renderer: &mut Renderer,
    directive: &Directive,
    class: &str,
    label: &str,
    anchor: Option<Anchor>,
) -> Result<(), Problem> {
    check_body(directive)?;
    renderer.draft.needs.assets.insert(STYLESHEET);
    let classes = directive.option("class").map_or("", |classes| classes);
    let folds = classes.split_whitespace().any(|class| class == "dropdown");
    let (outer, heading) = if folds { ("details", "summary") } else { ("div", "p") };
    write!(renderer.out, "<{outer} class=\"");
    renderer.out.text(format!("{class} {classes}").trim_end());
    renderer.out.push("\"");
    anchor.into_iter().for_each(|anchor| renderer.out.hole(Hole::Id(anchor)));
    write!(renderer.out, "><{heading} class=\"theorem-title\"><span class=\"label\">");
    renderer.out.label(label);
    renderer.out.push("</span>");
    if !directive.argument.is_empty() {
        let title = renderer.title(&directive.argument);
        renderer.out.push(" ");
        renderer.out.append(&title);
    }
    writeln!(renderer.out, "</{heading}>");
    renderer.blocks(&directive.body);
    writeln!(renderer.out, "</{outer}>");
    Ok(())
}

fn check_body(directive: &Directive) -> Result<(), Problem> {
    if is_blank(&directive.body) {
        let hint = "write its text on the lines below; what follows its name is its title";
        return Err(directive.error(format!("this `{}` has no text", directive.name), hint));
    }
    Ok(())
}

/// A solution, which folds out. Its argument is the name of its exercise or, if it has several words, its title.
fn solution(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    check_body(directive)?;
    let words = &renderer.book.config.words;
    let word = words.text("theorems.solution");
    let (argument, mut title) = (&directive.argument, Fragment::default());
    if argument.is_empty() {
        title.words(word);
    } else if argument.contains(' ') {
        title = renderer.title(argument);
    } else {
        let (before, after) = words.text("theorems.solution_to").split_once("{exercise}").unwrap_or_default();
        let (name, form, at) = (argument.to_string(), ReferenceForm::Title, argument.pos(0));
        title.words(before);
        title.words_later(Hole::Reference { name, words: None, form, in_link: true, at });
        title.words(after);
    }
    renderer.answer(|renderer| {
        renderer.out.push("<details class=\"answer solution\"");
        record_name(renderer, directive, word, None).into_iter().for_each(|anchor| renderer.out.hole(Hole::Id(anchor)));
        renderer.out.push("><summary>");
        renderer.out.append(&title);
        renderer.out.push("</summary>\n");
        renderer.blocks(&directive.body);
        renderer.out.push("</details>\n");
    });
    Ok(())
}
