//! The check that every answer of a module passes before any of it is used, in the build and in the page alike.

use super::{Answer, Drawing, excerpt, quoted, require};
use crate::host::given::Given;
use crate::host::{Kind, Range, Readout};
use crate::widget::Findings;
use crate::{Canvas, Refusal, Value, Widget};

const MAX_SHAPES: usize = 10_000;
const MAX_HEIGHT: f64 = 4000.0;
/// The most bytes in a description, a label, a tip or a message.
pub(super) const MAX_TEXT: usize = 2000;
/// The most numbers, or bytes of text, in one readout.
const MAX_READOUT: usize = 65_536;
/// The most lost labels, and the most mistakes, that are kept.
const MAX_FLAWS: usize = 100;

impl Answer {
    /// Puts the answer's shapes on the canvas and its limits on the parameters, and gives the rest of what it says.
    /// The outer error is what is wrong with the answer, as a clause about the module.
    pub(crate) fn check(
        self,
        widget: &Widget,
        given: &Given,
        canvas: &mut Canvas,
    ) -> Result<Result<Findings, Refusal>, String> {
        match self {
            Self::Drawing(drawing) => check_drawing(drawing, widget, given, canvas).map(Ok),
            Self::Refusal(refusal) => check_refusal(refusal, widget, given).map(Err),
        }
    }
}

fn check_refusal(refusal: Refusal, widget: &Widget, given: &Given) -> Result<Refusal, String> {
    let message = excerpt(&refusal.message, MAX_TEXT);
    let slot = given.slots.iter().find(|slot| slot.param.name == refusal.param);
    let is_of_table = refusal.param == "data" && widget.data.is_some();
    require(slot.is_some() || is_of_table, || {
        format!("it refused {}, which is not one of its parameters: {message}", quoted(&refusal.param))
    })?;
    // A span is used to cut the setting's text, so one that does not fit it is dropped.
    let span = refusal.span.filter(|span| {
        slot.is_some_and(|slot| slot.param.choices().is_empty() && slot.text.get(span.clone()).is_some())
    });
    Ok(Refusal { span, ..Refusal::of(&refusal.param, message) })
}

fn check_drawing(drawing: Drawing, widget: &Widget, given: &Given, canvas: &mut Canvas) -> Result<Findings, String> {
    let Drawing { width, height, description, shapes, lost, mistakes, readouts, limits, .. } = drawing;
    require(width == canvas.width, || "it changed the canvas's width".into())?;
    require(height > 0.0 && height <= MAX_HEIGHT, || {
        format!("the canvas's height must be above 0 and at most {} px", MAX_HEIGHT as u32)
    })?;
    require(description.len() <= MAX_TEXT, || format!("its description is over {MAX_TEXT} bytes"))?;
    require(shapes.len() <= MAX_SHAPES, || {
        format!("it drew {} shapes, and the most is {MAX_SHAPES}; draw plain cells as a batch", shapes.len())
    })?;
    canvas.height = height;
    canvas.lost = lost.iter().take(MAX_FLAWS).map(|label| excerpt(label, 80)).collect();
    canvas.mistakes = mistakes.iter().take(MAX_FLAWS).map(|mistake| excerpt(mistake, 200)).collect();
    for (index, element) in shapes.into_iter().enumerate() {
        canvas.shapes.push(element.check(widget.params).map_err(|why| format!("its shape {} {why}", index + 1))?);
    }
    check_limits(&limits, given)?;
    Ok(Findings { values: check_readouts(readouts, widget.readouts)?, description: excerpt(&description, MAX_TEXT) })
}

fn check_limits(limits: &[(String, u32)], given: &Given) -> Result<(), String> {
    for (name, limit) in limits {
        let is_whole = |kind| matches!(kind, Kind::Step(_) | Kind::Number(Range { whole: true, .. }));
        let slot = given.slots.iter().find(|slot| slot.param.name == name && is_whole(slot.param.kind));
        let slot = slot.ok_or_else(|| format!("it limits {}, which is no whole slider or step", quoted(name)))?;
        let is_too_low = matches!(slot.param.kind, Kind::Number(range) if f64::from(*limit) < range.min);
        require(!is_too_low, || format!("it limits {} to {limit}, which is below its least value", quoted(name)))?;
        slot.limit.set(Some(*limit));
    }
    let is_endless =
        given.slots.iter().any(|slot| matches!(slot.param.kind, Kind::Step(_)) && slot.limit.get().is_none());
    require(!is_endless, || "its `limits` do not say which step is the last".into())
}

/// The values in the order of their declaration.
fn check_readouts(mut given: Vec<(String, Value)>, declared: &[Readout]) -> Result<Vec<Value>, String> {
    let mut values = Vec::new();
    for Readout { name, .. } in declared {
        let at = given.iter().position(|pair| pair.0 == *name);
        let value = given.swap_remove(at.ok_or_else(|| format!("it gave no value for the readout `{name}`"))?).1;
        let (is_finite, is_short) = match &value {
            Value::Number(number) => (number.is_finite(), true),
            Value::Text(text) => (true, text.len() <= MAX_READOUT),
            Value::List(numbers) => (numbers.iter().all(|number| number.is_finite()), numbers.len() <= MAX_READOUT),
        };
        require(is_finite, || format!("its readout `{name}` is not a finite number; look for a division by zero"))?;
        require(is_short, || format!("its readout `{name}` is too long"))?;
        values.push(if let Value::Text(text) = &value { Value::Text(excerpt(text, MAX_READOUT)) } else { value });
    }
    given
        .first()
        .map_or(Ok(values), |extra| Err(format!("it gave a readout {} beyond those declared", quoted(&extra.0))))
}
