//! A figure's challenge, and the proof that a reader can solve it.

use super::options::{Options, Settings};
use super::placed::{Placed, WithGpus};
use super::slider::Slider;
use warpbook_figures::{Kind, Param, Request};
use warpbook_model::notation::expr::{Expr, Scope};

#[derive(Debug)]
pub(super) struct Challenge {
    pub goal: String,
    pub solution: Settings,
    pub hint: Option<String>,
}

impl Placed {
    pub(super) fn read_challenge(&self, options: &mut Options) -> Option<Challenge> {
        let Some(goal) = options.get("goal") else {
            for orphan in ["solution", "hint"] {
                if options.get(orphan).is_some() {
                    options.fail(orphan, 0, format!("`:{orphan}:` belongs to a challenge; add a `:goal:`"));
                }
            }
            return None;
        };
        if options.holds("goal", &WithGpus(&self.wide))? {
            options.fail("goal", 0, "the figure meets its `:goal:` from the start; start it somewhere else".into());
        }
        let Some(text) = options.get("solution") else {
            options.fail(
                "goal",
                0,
                "a `:goal:` needs a `:solution:`, such as `stride=33`, to prove that it can be met".into(),
            );
            return None;
        };
        let (solution, solved) = self.vary(options, "solution", text)?;
        if !options.holds("goal", &WithGpus(&solved))? {
            let evidence = options.evidence("goal", &WithGpus(&solved));
            options.fail("solution", 0, format!("the `:solution:` does not meet the `:goal:`: {evidence}"));
        }
        let in_preset = |setting: &(String, String)| self.presets.iter().any(|preset| preset.1.contains(setting));
        if let Some((name, _)) =
            solution.iter().find(|setting| !self.controls.contains(&setting.0) && !in_preset(setting))
        {
            options.fail("solution", 0, format!("the reader cannot change `{name}`; add it to `:controls:`"));
        }
        if options.errors.is_empty() {
            self.check_reach(options, &solution);
        }
        // The browser has no table of GPUs to read, so the goal takes its numbers along.
        let folded =
            Expr::parse(goal).and_then(|goal| goal.fold(&WithGpus(&self.wide), &|name| self.wide.get(name).is_some()));
        Some(Challenge { goal: folded.ok()?, solution, hint: options.get("hint").map(String::from) })
    }

    /// Warns unless the goal is met by pressing at most one preset, and then setting each control as near to the
    /// solution as it goes.
    fn check_reach(&self, options: &mut Options, solution: &Settings) {
        let (params, _) = self.widget.declaration(&self.request()).unwrap_or_default();
        let solved = Request::new(solution);
        let mut moves = Settings::new();
        let mut missed = None;
        for param in params.iter().filter(|param| self.controls.iter().any(|name| name == param.name)) {
            let is_step = matches!(param.kind, Kind::Step(_));
            let wanted = solved.get(param.name).unwrap_or(if is_step { "end" } else { self.text_of(param) });
            let notch = self.other_notch(param, solution);
            if let Some(notch) = notch {
                missed = Some(format!(
                    "the slider of `{}` stops at {notch}, but not at {wanted}; give a `:solution:` that it can reach",
                    param.name
                ));
            }
            moves.push((param.name.into(), notch.map_or(wanted.into(), |notch| notch.to_string())));
        }
        let no_preset = Settings::new();
        let mut presets = self.presets.iter().map(|preset| &preset.1).chain([&no_preset]);
        let is_reached = presets.any(|preset| {
            let settings = [&self.settings[..], preset, &moves].concat();
            let figure = self.widget.draw(&Request::new(&settings).with_table(self.table.as_deref()).leniently());
            figure.is_ok_and(|figure| options.holds("goal", &WithGpus(&figure)) == Some(true))
        });
        if !is_reached {
            let otherwise = "the controls shown and any one preset cannot reach the `:solution:`; add to `:controls:`";
            options.warn("solution", missed.unwrap_or(otherwise.into()));
        }
    }

    /// Where a parameter's slider comes to rest, if that is not at the value that the solution gives it.
    fn other_notch(&self, param: &Param, solution: &Settings) -> Option<f64> {
        let wanted: f64 = Request::new(solution).get(param.name)?.parse().ok()?;
        let start: f64 = self.text_of(param).parse().ok()?;
        let Kind::Number(range) = param.kind else { return None };
        Some(Slider::new(range, start).reaching(wanted).nearest(wanted)).filter(|&notch| notch != wanted)
    }
}
