//! Theorems and their like, proofs, and exercises to be done on paper, with their solutions.

use super::numbered::{Series, name_only, number};
use super::{Directive, Kind};
use crate::diagnostic::Problem;
use crate::draft::{Anchor, Fragment, Hole, ReferenceForm};
use crate::markdown::Renderer;
use crate::text::is_blank;

const STYLESHEET: &str = "theorems.css";

/// Each numbered directive: its name, its title, and the class that gives its look.
const STATEMENTS: [(&str, &str, &str); 18] = [
    ("theorem", "Theorem", "result"),
    ("lemma", "Lemma", "result"),
    ("proposition", "Proposition", "result"),
    ("corollary", "Corollary", "result"),
    ("conjecture", "Conjecture", "result"),
    ("claim", "Claim", "result"),
    ("criterion", "Criterion", "result"),
    ("property", "Property", "result"),
    ("definition", "Definition", "premise"),
    ("axiom", "Axiom", "premise"),
    ("assumption", "Assumption", "premise"),
    ("notation", "Notation", "premise"),
    ("algorithm", "Algorithm", "premise"),
    ("example", "Example", "aside"),
    ("remark", "Remark", "aside"),
    ("observation", "Observation", "aside"),
    ("exercise", "Exercise", "problem"),
    ("problem", "Problem", "problem"),
];
const PROOF: &str = "Proof";
const SOLUTION: &str = "Solution";
/// `{}` stands for the exercise's title.
const SOLUTION_TO: &str = "Solution to {}";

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
    let (name, word, class) = STATEMENTS.into_iter().find(|&(name, ..)| name == own).unwrap_or(STATEMENTS[0]);
    let is_set = |option, values: &[&str]| directive.option(option).is_some_and(|value| values.contains(&&**value));
    let (title, anchor) = if is_set("nonumber", &["", "true"]) || is_set("enumerated", &["false"]) {
        (word.to_owned(), name_only(renderer, directive, word))
    } else {
        let number = number(renderer, directive, Series::Statement { name, word });
        (number.title, Some(number.anchor))
    };
    boxed(renderer, directive, &format!("theorem theorem-{class}"), &title, anchor)
}

fn proof(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let anchor = name_only(renderer, directive, PROOF);
    boxed(renderer, directive, "proof", PROOF, anchor)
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
    write!(renderer.out, "><{heading} class=\"theorem-title\"><span class=\"label\">{label}</span>");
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
    let (argument, mut title) = (&directive.argument, Fragment::default());
    if argument.is_empty() {
        title.push(SOLUTION);
    } else if argument.contains(' ') {
        title = renderer.title(argument);
    } else {
        let (before, after) = SOLUTION_TO.split_once("{}").unwrap_or_default();
        let (name, form, at) = (argument.to_string(), ReferenceForm::Title, argument.pos(0));
        title.push(before);
        title.hole(Hole::Reference { name, words: None, form, in_link: true, at });
        title.push(after);
    }
    renderer.answer(|renderer| {
        renderer.out.push("<details class=\"answer solution\"");
        name_only(renderer, directive, SOLUTION).into_iter().for_each(|anchor| renderer.out.hole(Hole::Id(anchor)));
        renderer.out.push("><summary>");
        renderer.out.append(&title);
        renderer.out.push("</summary>\n");
        renderer.blocks(&directive.body);
        renderer.out.push("</details>\n");
    });
    Ok(())
}
