//! Tests of a widget that run natively, with `cargo test`. The [crate's front page](crate) shows both.

use crate::host::given::Given;
use crate::host::{Figure, Kind, Param, Request};
use crate::wire::{Answer, Declaration};
use crate::{Canvas, Refusal, Room, Widget};
use std::any::Any;
use std::panic::catch_unwind;
use warpbook_model::numbers::random::Random;

type Settings = Vec<(String, String)>;

/// How many mixtures of the ends of its ranges a sweep draws a widget at.
const MIXTURES: usize = 100;
/// The most problems that a failed sweep lists.
const LISTED: usize = 12;

/// Draws the wide figure, as a directive with these options would. For a table or the narrow room, pass a
/// [`Request`] to [`Widget::draw`].
pub fn draw(widget: &Widget, settings: &[(&str, &str)]) -> Result<Figure, Refusal> {
    let settings: Settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    widget.draw(&Request::new(&settings))
}

/// Draws a widget in both rooms: at its defaults, at each choice, at the ends of each range, with odd text in each
/// field, and at mixtures of these. The settings are the same on every run.
///
/// # Panics
///
/// With a list of what went wrong and at which settings, if the widget:
///
/// - panics, refuses its defaults, or refuses a parameter that it does not declare;
/// - declares or draws anything that a host would not take from a module, such as a number that is not finite;
/// - has [flaws](Figure::flaws), or no description;
/// - has a step that never moves;
/// - gives other readouts in one room than in the other;
/// - or changes its height when a slider, a step or a field changes.
///
/// A later release may look for more.
#[track_caller]
pub fn sweep(widget: &Widget) {
    let mut problems: Vec<_> =
        Declaration::from_json(&Declaration::new(&[widget]).to_json()).err().into_iter().collect();
    let samples = samples(widget.params);
    for settings in &samples {
        if let Err(problem) = catch_unwind(|| examine(widget, settings)).unwrap_or_else(|panic| Err(describe(&*panic)))
        {
            let command =
                settings.iter().map(|(name, value)| format!(" '{name}={value}'")).collect::<Vec<_>>().concat();
            problems.push(format!("{problem}\n    warpbook eval {}{command}", widget.name));
        }
    }
    if problems.is_empty() && has_idle_step(widget, &samples) {
        problems.push("its step never moves; read it with `inputs.step.up_to(last)`, or remove it".into());
    }
    let listed = problems[..problems.len().min(LISTED)].join("\n");
    assert!(problems.is_empty(), "`{}` has problems at {} settings:\n{listed}", widget.name, problems.len());
}

/// Whether the widget has a step, which ends at 0 at all these settings. One that takes a table may play only with one.
fn has_idle_step(widget: &Widget, samples: &[Settings]) -> bool {
    let plays = |settings: &Settings| {
        let figure = widget.draw(&Request::new(settings).leniently());
        figure.is_ok_and(|figure| figure.limits().iter().any(|(name, last)| name == "step" && *last > 0))
    };
    widget.data.is_none() && widget.params.iter().any(|param| param.name == "step") && !samples.iter().any(plays)
}

/// A panic as a problem, with its message.
fn describe(panic: &(dyn Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("it panics: {}", message.unwrap_or("no message"))
}

fn ends(param: &Param) -> Vec<String> {
    let texts = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    match param.kind {
        Kind::Number(range) => {
            let mut ends = vec![range.min, range.slider_min, range.slider_max, range.max];
            ends.dedup();
            ends.iter().map(f64::to_string).collect()
        }
        Kind::Step(_) => texts(&["0", "1", "2", "7", "end"]),
        Kind::Expression => texts(&["0", "1", "-1", "1000000007", "1 << 62", "1 / 0"]),
        Kind::Text => texts(&["", "0", "-1e308", "nan", "<b>&\"é"]),
        _ => param.choices().into_iter().map(|choice| choice.0.into()).collect(),
    }
}

fn samples(params: &[Param]) -> Vec<Settings> {
    let (mut samples, mut random) = (vec![Vec::new()], Random::new(1));
    for param in params {
        samples.extend(ends(param).into_iter().map(|end| vec![(param.name.into(), end)]));
    }
    for _ in 0..if params.len() > 1 { MIXTURES } else { 0 } {
        let mut settings = Settings::new();
        for param in params {
            // Odd text is mostly refused, which would leave little else tried.
            let odds = if matches!(param.kind, Kind::Text | Kind::Expression) { 0.1 } else { 0.7 };
            let mut ends = ends(param);
            if random.uniform() < odds {
                settings.push((param.name.into(), ends.swap_remove((random.uniform() * ends.len() as f64) as usize)));
            }
        }
        samples.push(settings);
    }
    samples
}

/// The first problem at these settings.
fn examine(widget: &Widget, settings: &Settings) -> Result<(), String> {
    let holds_still = |name: &str| {
        widget.params.iter().any(|param| param.name == name && (param.authored || !param.choices().is_empty()))
    };
    let choices: Settings = settings.iter().filter(|setting| holds_still(&setting.0)).cloned().collect();
    let mut readouts = Vec::new();
    for (room, place) in [(Room::Wide, ""), (Room::Narrow, "in the narrow room, ")] {
        let request = Request::new(settings).in_room(room).leniently();
        let outcome = widget.draw(&request);
        let given = Given::new(widget.params, &request).map_err(|refusal| refusal.message)?;
        let _ = Answer::new(&outcome).check(widget, &given, &mut Canvas::new(room))?;
        let figure = match outcome {
            Ok(figure) => figure,
            Err(refusal) if settings.is_empty() => return Err(format!("it refuses its defaults: {}", refusal.message)),
            Err(_) => {
                readouts.push(None);
                continue;
            }
        };
        if let Some(flaw) = figure.flaws().first() {
            return Err(format!("{place}{flaw}"));
        }
        if figure.description().trim().is_empty() {
            return Err("its description is empty".into());
        }
        let still = widget.draw(&Request::new(&choices).in_room(room).leniently());
        if still.is_ok_and(|still| still.size() != figure.size()) {
            return Err(format!("{place}the height depends on more than choices, so the page would jump"));
        }
        readouts.push(Some(figure.readouts().to_vec()));
    }
    if readouts[0] == readouts[1] { Ok(()) } else { Err("the readouts differ between the rooms".into()) }
}
