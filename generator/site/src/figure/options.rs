//! Reading a widget directive's options, and gathering the mistakes in them.

use crate::diagnostic::nearest;
use crate::module::Module;
use warpbook_figures::{Refusal, Widget};
use warpbook_kit::host::GENERAL_OPTIONS;
use warpbook_model::notation::expr::{Expr, Scope, Value};
use warpbook_model::notation::text::suggest;

pub(super) type Settings = Vec<(String, String)>;

/// A mistake in a directive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    /// The position of the option at fault; none where it is the directive as a whole.
    pub option: Option<usize>,
    /// The byte at fault in the option's value; none where it is the option's name.
    pub offset: Option<usize>,
    pub message: String,
    pub hint: Option<String>,
}

/// A directive's options, and the mistakes found in them so far.
pub(super) struct Options<'a> {
    pub all: &'a [(String, String)],
    /// The module that the widget comes from, unless it is built in.
    pub module: Option<&'a Module>,
    pub errors: Vec<OptionError>,
    pub warnings: Vec<OptionError>,
}

impl<'a> Options<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.all.iter().find(|option| option.0 == name).map(|option| option.1.as_str())
    }

    /// Records a mistake at a byte of an option's value.
    pub fn fail(&mut self, name: &str, offset: usize, message: String) {
        self.errors.push(self.mistake(name, offset, message));
    }

    /// Records a fault in an option that does not stop the build.
    pub fn warn(&mut self, name: &str, message: String) {
        self.warnings.push(self.mistake(name, 0, message));
    }

    fn mistake(&self, name: &str, offset: usize, message: String) -> OptionError {
        let option = self.all.iter().position(|option| option.0 == name);
        OptionError { option, offset: option.and(Some(offset)), message, hint: None }
    }

    /// Records a mistake in `part`, which is a slice of the option's value.
    pub fn fail_in(&mut self, name: &str, part: &str, message: String) {
        self.fail(name, self.offset_of(name, part), message);
    }

    /// Where `part`, which is a slice of the option's value, starts.
    pub fn offset_of(&self, name: &str, part: &str) -> usize {
        self.get(name).map_or(0, |value| (part.as_ptr() as usize).saturating_sub(value.as_ptr() as usize))
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        let offset = refusal.span.as_ref().map_or(0, |span| span.start);
        self.refuse_at(&refusal.param.clone(), offset, refusal);
    }

    /// Records a refusal that a byte of an option's value brought about.
    pub fn refuse_at(&mut self, name: &str, offset: usize, refusal: Refusal) {
        let hint = self.module.and_then(|module| module.advice(&refusal));
        self.errors.push(OptionError { hint, ..self.mistake(name, offset, refusal.message) });
    }

    /// Keeps the options that are the widget's parameters, and reports those that are nobody's.
    pub fn settings(&mut self, widget: &Widget, params: &[&str]) -> Settings {
        let valid = || params.iter().copied().chain(GENERAL_OPTIONS.iter().copied());
        for (at, (name, _)) in self.all.iter().enumerate().filter(|(_, option)| !valid().any(|name| name == option.0)) {
            let all = || format!("it takes {}", valid().collect::<Vec<_>>().join(", "));
            let hint = nearest(name, valid()).map_or_else(all, |near| format!("did you mean `:{near}:`?"));
            let message = format!("`{}` has no option `:{name}:`", widget.name);
            self.errors.push(OptionError { option: Some(at), offset: None, message, hint: Some(hint) });
        }
        self.all.iter().filter(|option| params.contains(&option.0.as_str())).cloned().collect()
    }

    /// An option that lists names from `valid`, or says `none`.
    pub fn list(&mut self, option: &str, what: &str, valid: &[&str]) -> Option<Vec<String>> {
        let value = self.get(option)?;
        let mut names: Vec<String> = Vec::new();
        for name in value.split([',', ' ', '\n']).filter(|name| !name.is_empty() && value.trim() != "none") {
            if !valid.contains(&name) {
                self.fail_in(option, name, format!("`{name}` is not {what}: {}", suggest(name, valid)));
            } else if !names.iter().any(|seen| seen == name) {
                names.push(name.into());
            }
        }
        Some(names)
    }

    /// Reads `stride=8; threads=32`, a slice of an option's value.
    pub fn assignments(&mut self, option: &str, text: &str) -> Option<Settings> {
        let mut settings = Settings::new();
        for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()) {
            let Some((name, value)) = part.split_once('=') else {
                self.fail_in(
                    option,
                    part,
                    format!("expected `name=value`, as in `stride=8; threads=32`, not `{part}`"),
                );
                return None;
            };
            settings.push((name.trim().into(), value.trim().into()));
        }
        Some(settings)
    }

    /// Whether the condition in an option holds for a figure; none if it is absent or broken.
    pub fn holds(&mut self, option: &str, scope: &dyn Scope) -> Option<bool> {
        let verdict = Expr::parse(self.get(option)?).and_then(|condition| condition.number(scope));
        verdict.map_err(|error| self.fail(option, error.span.start, error.message)).ok().map(|number| number != 0.0)
    }

    /// The values that a condition read, for a message.
    pub fn evidence(&self, option: &str, scope: &dyn Scope) -> String {
        let Some(Ok(condition)) = self.get(option).map(Expr::parse) else { return String::new() };
        let mut facts: Vec<String> = Vec::new();
        for name in condition.names() {
            let fact = match scope.get(name) {
                Some(Value::Number(number)) => format!("`{name}` is {number}"),
                other => format!("`{name}` is {}", other.map(|value| value.display()).unwrap_or_default()),
            };
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        facts.join(", ")
    }
}
