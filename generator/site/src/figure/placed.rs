//! A widget directive, checked and computed.

use std::sync::Arc;

use super::challenge::Challenge;
use super::options::{OptionError, Options, Settings};
use super::prediction::Prediction;
use crate::module::Module;
use warpbook_figures::{Figure, Kind, Request, Room, Table, Widget};
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::notation::expr::{Scope, Value};

/// A figure as a chapter placed it.
#[derive(Debug)]
pub struct Placed {
    pub(super) widget: &'static Widget,
    /// The name of the book's module that the widget comes from, unless it is built in.
    pub module: Option<String>,
    pub(super) settings: Settings,
    pub(super) table: Option<Arc<Table>>,
    pub(super) wide: Figure,
    pub(super) narrow: Figure,
    name: Option<String>,
    /// The parameters that the reader may change.
    pub(super) controls: Vec<String>,
    /// The readouts under the drawing.
    pub(super) shown: Vec<String>,
    pub(super) presets: Vec<(String, Settings)>,
    pub(super) prediction: Option<Prediction>,
    pub(super) challenge: Option<Challenge>,
    /// Faults in the directive that do not stop the build.
    pub warnings: Vec<OptionError>,
}

/// A figure's own names, and behind them the table of GPUs.
pub(super) struct WithGpus<'a>(pub &'a Figure);

impl Scope for WithGpus<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        self.0.get(name).or_else(|| super::value::gpu_field(name))
    }

    fn names(&self, wrong: &str) -> Vec<String> {
        super::value::gpu_names(wrong).unwrap_or_else(|| self.0.names(wrong))
    }
}

impl Placed {
    /// The figure for the students' edition: its challenge stays, but not how to meet it.
    pub fn without_solution(mut self) -> Self {
        self.challenge.iter_mut().for_each(|challenge| challenge.solution.clear());
        self
    }

    /// Checks a directive and computes its figure. `table` is the file that `:data:` names.
    pub fn new(
        widget: &'static Widget,
        module: Option<&Module>,
        options: &[(String, String)],
        table: Option<Arc<Table>>,
    ) -> Result<Self, Vec<OptionError>> {
        let mut options = Options { all: options, module, errors: Vec::new(), warnings: Vec::new() };
        match Self::read(widget, &mut options, table) {
            Some(placed) if options.errors.is_empty() => Ok(Self { warnings: options.warnings, ..placed }),
            _ => Err(options.errors),
        }
    }

    fn read(widget: &'static Widget, options: &mut Options, table: Option<Arc<Table>>) -> Option<Self> {
        let (params, readouts) =
            widget.declaration(&Request::new(options.all)).map_err(|why| options.refuse(why)).ok()?;
        let settings = options.settings(widget, &params.iter().map(|param| param.name).collect::<Vec<_>>());

        let adjustable: Vec<_> = params.iter().filter(|param| !param.authored).map(|param| param.name).collect();
        let controls = options.list("controls", "a parameter that can have a control", &adjustable);
        let controls = controls.unwrap_or_else(|| adjustable.iter().map(|&name| name.into()).collect());
        let names: Vec<_> = readouts.iter().map(|readout| readout.name).collect();
        let usual = || readouts.iter().filter(|readout| !readout.quiet).map(|readout| readout.name.into()).collect();
        let mut shown = options.list("show", "a readout", &names).unwrap_or_else(usual);
        let prediction = Prediction::read(options, &params, &names);
        shown.extend(prediction.as_ref().map(|it| it.readout.clone()).filter(|name| !shown.contains(name)));

        let broken = params.iter().filter_map(|param| param.check(options.get(param.name)?).err()).collect::<Vec<_>>();
        if !broken.is_empty() {
            broken.into_iter().for_each(|why| options.refuse(why));
            return None;
        }
        let request = Request::new(&settings).with_table(table.as_deref());
        let drawn = widget.draw(&request).and_then(|wide| Ok((wide, widget.draw(&request.in_room(Room::Narrow))?)));
        let (wide, narrow) = drawn.map_err(|why| options.refuse(why)).ok()?;
        let name = read_name(options);
        let mut placed = Self {
            widget,
            module: options.module.map(|module| module.name.clone()),
            settings,
            table,
            wide,
            narrow,
            name,
            controls,
            shown,
            presets: Vec::new(),
            prediction,
            challenge: None,
            warnings: Vec::new(),
        };
        placed.check_expectation(options);
        if let Some(prediction) = &placed.prediction {
            prediction.check(options, &placed.wide);
        }
        placed.presets = placed.read_presets(options);
        placed.challenge = placed.read_challenge(options);
        Some(placed)
    }

    /// The name that `{ref}` and `{value}` know it by.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether the reader can change it, so that its page needs the figures' bundle.
    pub fn is_live(&self) -> bool {
        !self.controls.is_empty() || !self.presets.is_empty() || self.prediction.is_some()
    }

    pub(super) fn request(&self) -> Request<'_> {
        Request::new(&self.settings).with_table(self.table.as_deref())
    }

    fn check_expectation(&self, options: &mut Options) {
        let scope = WithGpus(&self.wide);
        if options.holds("expect", &scope) == Some(false) {
            let evidence = options.evidence("expect", &scope);
            options.fail("expect", 0, format!("`:expect:` does not hold: {evidence}; mend the text or the parameters"));
        }
    }

    /// The settings in `text`, spelt as controls hold them, with the figure that they give.
    pub(super) fn vary(&self, options: &mut Options, option: &str, text: &str) -> Option<(Settings, Figure)> {
        let mut changes = options.assignments(option, text)?;
        let (params, _) = self.widget.declaration(&self.request()).ok()?;
        for (name, value) in &mut changes {
            if let Some(param) = params.iter().find(|param| param.name == name) {
                if param.authored {
                    options.fail_in(option, text, format!("`{name}` cannot change in the page; give it as an option"));
                }
                *value = param.canonical(value).into();
            }
        }
        // A step that the author fixed for the start may lie beyond the end of the changed figure.
        let is_step = |name: &str| params.iter().any(|param| param.name == name && matches!(param.kind, Kind::Step(_)));
        let settings: Settings =
            self.settings.iter().filter(|setting| !is_step(&setting.0)).chain(&changes).cloned().collect();
        match self.widget.draw(&Request::new(&settings).with_table(self.table.as_deref())) {
            Ok(figure) => Some((changes, figure)),
            Err(why) => {
                let part = text.find(&why.param).map_or(text, |at| &text[at..]);
                options.refuse_at(option, options.offset_of(option, part), why);
                None
            }
        }
    }

    fn read_presets(&self, options: &mut Options) -> Vec<(String, Settings)> {
        let mut presets = Vec::new();
        for line in options.get("presets").unwrap_or_default().lines().map(str::trim).filter(|line| !line.is_empty()) {
            // The label ends at the last colon before the first assignment, so it may hold `=` or `:` itself.
            let starts_settings = |rest: &str| rest.split_once('=').is_some_and(|(name, _)| is_identifier(name.trim()));
            match line.match_indices(':').find(|(at, _)| *at > 0 && starts_settings(&line[at + 1..])) {
                Some((at, _)) => presets.extend(
                    self.vary(options, "presets", &line[at + 1..]).map(|(set, _)| (line[..at].trim().into(), set)),
                ),
                None => options.fail_in(
                    "presets",
                    line,
                    "expected a label and settings, as in `Strided: stride=8; threads=32`".into(),
                ),
            }
        }
        presets
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

fn read_name(options: &mut Options) -> Option<String> {
    let name = options.get("name")?.trim();
    if name.is_empty() || name.contains(char::is_whitespace) {
        options.fail("name", 0, "a name is one word, such as `strided_read`".into());
    } else if Gpu::find(name).is_some() {
        options.fail("name", 0, format!("`{name}` is a GPU's name in `{{value}}`; choose another"));
    }
    Some(name.into())
}
