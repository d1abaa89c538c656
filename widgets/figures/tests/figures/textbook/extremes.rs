//! Each figure, and the prose that follows it, with every preset and at the ends of its controls.

use super::{Placed, Settings, combinations, figures};
use crate::misprints::misprints;
use crate::ranges::assert_none;
use warpbook_figures::{Figure, Kind, Param, Room};
use warpbook_model::expr::{Expr, Scope, Value};
use warpbook_model::gpu::Gpu;

/// A control's ends. A field has none, so it gets some expressions that make every lane alike.
fn ends(param: &Param) -> Vec<String> {
    match param.kind {
        Kind::Number(range) => vec![range.slider_min.to_string(), range.slider_max.to_string()],
        Kind::Step(_) => ["0", "1", "end"].map(String::from).into(),
        Kind::Expression => ["0", "1"].map(String::from).into(),
        _ => param.choices().into_iter().map(|choice| choice.0.into()).collect(),
    }
}

/// Each preset, alone and with each control at each end; and all the controls at their ends together.
fn states(placed: &Placed) -> Vec<Settings> {
    let controls: Vec<_> = placed.controls().into_iter().filter(|param| !ends(param).is_empty()).collect();
    let mut states = combinations(&controls, ends);
    for preset in placed.presets() {
        let moves = controls.iter().flat_map(|control| combinations(&[*control], ends));
        states.extend(moves.map(|moved| [&preset[..], &moved].concat()));
        states.push(preset);
    }
    states
}

/// What a `{value}` can read: one figure by its name, and the GPUs.
struct Prose<'a>(&'a str, &'a Figure);

impl Scope for Prose<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        let (owner, field) = name.split_once('.')?;
        let of_gpu = || Gpu::find(owner)?.fields().into_iter().find(|pair| pair.0 == field);
        if owner == self.0 { self.1.get(field) } else { of_gpu().map(|pair| Value::Number(pair.1)) }
    }

    fn names(&self, _: &str) -> Vec<String> {
        Vec::new()
    }
}

/// The live values that have no value just now, or that stand as 1 before a plural.
fn broken_prose(placed: &Placed, figure: &Figure) -> Vec<String> {
    let name = placed.option("name");
    let values = placed.chapter.split("{value}`").skip(1).filter_map(|rest| rest.split_once('`'));
    let problem = |(source, after): (&str, &str)| {
        let is_plural = |word: &str| word.len() > 3 && word.trim_end_matches([',', '.']).ends_with('s');
        let noun = after.strip_prefix([' ', '\n']).and_then(|words| words.split_whitespace().next());
        match (Expr::parse(source).unwrap().evaluate(&Prose(name, figure)), noun) {
            (Err(error), _) => Some(format!("`{source}` has no value: {}", error.message)),
            (Ok(value), Some(noun)) if value.display() == "1" && is_plural(noun) => {
                Some(format!("the prose says `1 {noun}`"))
            }
            _ => None,
        }
    };
    values.filter(|(source, _)| source.contains(&format!("{name}."))).filter_map(problem).collect()
}

fn problems(placed: &Placed, state: &Settings) -> Vec<String> {
    let mut problems = Vec::new();
    for room in [Room::Wide, Room::Narrow] {
        // That a refusal is a clear one is tested for each widget as a whole.
        let Ok(figure) = placed.draw(state, room) else { continue };
        let found = [figure.flaws(), misprints(&figure), broken_prose(placed, &figure)].concat();
        problems.extend(
            found.iter().map(|problem| format!("{}, {room:?}: {problem}\n    {state:?}", placed.option("name"))),
        );
    }
    problems
}

#[test]
fn every_figure_and_its_prose_are_sound_at_the_extremes() {
    let figures = figures();
    assert!(figures.len() > 90, "only {} figures were read", figures.len());
    let chosen = crate::chosen_widgets();
    let mut found = Vec::new();
    for placed in figures.iter().filter(|placed| chosen.iter().any(|widget| widget.name == placed.widget.name)) {
        assert!(placed.draw(&Settings::new(), Room::Wide).is_ok(), "{} was misread", placed.option("name"));
        found.extend(states(placed).iter().find_map(|state| problems(placed, state).pop()));
    }
    assert_none(found);
}

#[test]
fn measured_points_are_not_in_the_colour_of_waste() {
    for placed in figures() {
        let is_amber_points = |series: &str| series.contains(": points;") && series.ends_with("amber");
        assert!(!placed.option("series").lines().any(is_amber_points), "{}", placed.option("name"));
    }
}
