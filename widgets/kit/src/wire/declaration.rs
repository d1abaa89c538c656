//! A module's account of its widgets, and the check of it.

use super::check::MAX_TEXT;
use super::{quoted, require};
use crate::Widget;
use crate::declare::constant::{is_general_option, is_name, is_widget_name};
use crate::host::{Kind, Param, Range, Readout};
use crate::widget::Painter;
use serde::{Deserialize, Serialize};

/// The most widgets in a module, and the most parameters, readouts, choices or words in one list.
const MAX_ITEMS: usize = 64;
/// The most steps that play in a second.
const MAX_RATE: f64 = 1000.0;

/// The widgets of a module: `{"widgets": [{"name": "fill", "summary": "…", "params": […], "readouts": […]}]}`.
///
/// A parameter has the fields of a [`Param`], and a readout those of a [`Readout`], with its `words` as an array.
/// A `kind` is `{"number": {…}}` with the fields of a [`Range`], `{"choice": [["word", "Label"], …]}`,
/// `"switch"`, `"expression"`, `"text"`, or `{"step": 3}` with the steps in a second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    pub(crate) widgets: Vec<WidgetEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WidgetEntry {
    name: String,
    #[serde(default)]
    summary: String,
    data: Option<String>,
    #[serde(default)]
    params: Vec<ParamEntry>,
    #[serde(default)]
    readouts: Vec<ReadoutEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ParamEntry {
    name: String,
    label: String,
    #[serde(default)]
    help: String,
    #[serde(default)]
    unit: String,
    default: String,
    #[serde(default)]
    authored: bool,
    #[serde(default)]
    ordinal: bool,
    kind: KindEntry,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum KindEntry {
    Number(Range),
    Choice(Vec<(String, String)>),
    Switch,
    Expression,
    Text,
    Step(f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ReadoutEntry {
    name: String,
    label: String,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    share: bool,
    #[serde(default)]
    quiet: bool,
    #[serde(default)]
    words: Vec<String>,
}

impl Declaration {
    /// The declaration of these widgets.
    pub fn new(widgets: &[&Widget]) -> Self {
        let entry = |widget: &&Widget| WidgetEntry {
            name: widget.name.into(),
            summary: widget.summary.into(),
            data: widget.data.map(String::from),
            params: widget.params.iter().map(ParamEntry::new).collect(),
            readouts: widget.readouts.iter().map(ReadoutEntry::new).collect(),
        };
        Self { widgets: widgets.iter().map(entry).collect() }
    }

    /// The declaration as JSON.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// Reads and checks a declaration. An error is a clause about the module.
    pub(crate) fn from_json(json: &str) -> Result<Self, String> {
        let declaration: Self = super::from_module(json, "declaration")?;
        require(!declaration.widgets.is_empty(), || "it declares no widget".into())?;
        check_list("widget", declaration.widgets.iter().map(|widget| widget.name.as_str()).collect())?;
        for widget in &declaration.widgets {
            widget.check().map_err(|why| format!("in its widget {}, {why}", quoted(&widget.name)))?;
        }
        Ok(declaration)
    }
}

/// Refuses a list that is too long, or has a name twice.
fn check_list(noun: &str, names: Vec<&str>) -> Result<(), String> {
    require(names.len() <= MAX_ITEMS, || format!("there are over {MAX_ITEMS} {noun}s"))?;
    let again = (0..names.len()).find(|&at| names[..at].contains(&names[at]));
    again.map_or(Ok(()), |at| Err(format!("the {noun} {} is declared twice", quoted(names[at]))))
}

fn check_prose(texts: &[&str]) -> Result<(), String> {
    let is_fit = |text: &&str| text.len() <= MAX_TEXT && !text.contains(char::is_control);
    require(texts.iter().all(is_fit), || format!("labels, units and help must be one line of at most {MAX_TEXT} bytes"))
}

fn check_name(name: &str) -> Result<(), String> {
    require(is_name(name), || "a name must be an ASCII letter, then letters, digits and `_`".into())
}

fn leak(text: String) -> &'static str {
    text.leak()
}

impl WidgetEntry {
    fn check(&self) -> Result<(), String> {
        require(is_widget_name(&self.name), || {
            "the name must be a small letter, then small letters, digits, `-` and `_`".into()
        })?;
        check_prose(&[&self.summary, self.data.as_deref().unwrap_or_default()])?;
        check_list("parameter", self.params.iter().map(|param| param.name.as_str()).collect())?;
        check_list("readout", self.readouts.iter().map(|readout| readout.name.as_str()).collect())?;
        for param in &self.params {
            param.check().map_err(|why| format!("the parameter {} is wrong: {why}", quoted(&param.name)))?;
        }
        for readout in &self.readouts {
            readout.check().map_err(|why| format!("the readout {} is wrong: {why}", quoted(&readout.name)))?;
        }
        Ok(())
    }

    /// The widget that this declares. Its text is never freed.
    pub(crate) fn leak(self, painter: Painter) -> Widget {
        Widget {
            name: leak(self.name),
            summary: leak(self.summary),
            params: self.params.into_iter().map(ParamEntry::leak).collect::<Vec<_>>().leak(),
            readouts: self.readouts.into_iter().map(ReadoutEntry::leak).collect::<Vec<_>>().leak(),
            data: self.data.map(leak),
            painter,
            extend: None,
        }
    }
}

impl ParamEntry {
    fn new(param: &Param) -> Self {
        let owned = |(word, label): (&str, &str)| (word.into(), label.into());
        let kind = match param.kind {
            Kind::Number(range) => KindEntry::Number(range),
            // A module knows only the GPUs of the kit that it was compiled with, so it lists them.
            Kind::Choice(_) | Kind::Gpu => KindEntry::Choice(param.choices().into_iter().map(owned).collect()),
            Kind::Switch => KindEntry::Switch,
            Kind::Expression => KindEntry::Expression,
            Kind::Text => KindEntry::Text,
            Kind::Step(rate) => KindEntry::Step(rate),
        };
        let [name, label, help, unit, default] =
            [param.name, param.label, param.help, param.unit, param.default].map(String::from);
        Self { name, label, help, unit, default, authored: param.authored, ordinal: param.ordinal, kind }
    }

    fn check(&self) -> Result<(), String> {
        check_name(&self.name)?;
        require(!is_general_option(&self.name), || "every directive has an option of that name".into())?;
        require(matches!(self.kind, KindEntry::Step(_)) == (self.name == "step"), || {
            "a step, and nothing else, must be named `step`".into()
        })?;
        check_prose(&[&self.label, &self.help, &self.unit])?;
        match &self.kind {
            KindEntry::Number(range) => range.mistake().map_or(Ok(()), |mistake| Err(mistake.to_owned()))?,
            KindEntry::Step(rate) => {
                require(*rate > 0.0 && *rate <= MAX_RATE, || {
                    "it must play at above 0, and at most 1,000, steps a second".into()
                })?;
            }
            KindEntry::Choice(choices) => return check_choices(choices, &self.default),
            _ => {}
        }
        let param = Param::new(&self.name, "", self.kind.to_kind(|_| ""), &self.default);
        param
            .check(&self.default)
            .map_err(|why| format!("its default is refused: {}", super::excerpt(&why.message, 200)))
    }

    fn leak(self) -> Param<'static> {
        let kind = self.kind.to_kind(leak);
        let [name, label, help, unit, default] = [self.name, self.label, self.help, self.unit, self.default].map(leak);
        Param { name, label, help, unit, default, kind, authored: self.authored, ordinal: self.ordinal }
    }
}

fn check_choices(choices: &[(String, String)], default: &str) -> Result<(), String> {
    for (word, label) in choices {
        check_prose(&[word, label])?;
        let is_word = !word.is_empty() && word.trim() == word && !word.contains(['|', ':', ';', '=']);
        require(is_word && !label.contains('|'), || {
            format!("the choice {} needs a word without `|`, `:`, `;` or `=`, and a label without `|`", quoted(word))
        })?;
    }
    // Authors may write a choice in any letter case.
    let words: Vec<String> = choices.iter().map(|choice| choice.0.to_ascii_lowercase()).collect();
    check_list("choice", words.iter().map(String::as_str).collect())?;
    require(choices.iter().any(|choice| choice.0 == default), || {
        format!("its default, {}, is not one of its choices", quoted(default))
    })
}

impl KindEntry {
    /// `keep` gives a choice's list its place for ever.
    fn to_kind(&self, keep: fn(String) -> &'static str) -> Kind {
        match self {
            Self::Number(range) => Kind::Number(*range),
            Self::Choice(choices) => {
                let entries: Vec<_> = choices.iter().map(|(word, label)| format!("{word}:{label}")).collect();
                Kind::Choice(keep(entries.join("|")))
            }
            Self::Switch => Kind::Switch,
            Self::Expression => Kind::Expression,
            Self::Text => Kind::Text,
            Self::Step(rate) => Kind::Step(*rate),
        }
    }
}

impl ReadoutEntry {
    fn new(readout: &Readout) -> Self {
        let words = readout.words.split('|').filter(|word| !word.is_empty()).map(String::from).collect();
        let [name, label, unit] = [readout.name, readout.label, readout.unit].map(String::from);
        Self { name, label, unit, share: readout.share, quiet: readout.quiet, words }
    }

    fn check(&self) -> Result<(), String> {
        check_name(&self.name)?;
        let words: Vec<_> = self.words.iter().map(String::as_str).collect();
        check_prose(&[&[self.label.as_str(), &self.unit], words.as_slice()].concat())?;
        require(words.iter().all(|word| !word.is_empty() && !word.contains('|')), || {
            "a word cannot be empty or hold `|`".into()
        })?;
        check_list("word", words)
    }

    fn leak(self) -> Readout<'static> {
        let [name, label, unit, words] = [self.name, self.label, self.unit, self.words.join("|")].map(leak);
        Readout { name, label, unit, share: self.share, quiet: self.quiet, words }
    }
}
