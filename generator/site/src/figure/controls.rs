//! A control for each kind of parameter. They are in the page from the start, so that nothing
//! moves when the script arrives.

use super::Placed;
use super::slider::Slider;
use crate::html::escape;
use crate::language::Words;
use warpbook_figures::{Kind, Param, Request};
use warpbook_model::notation::expr::Value;
use warpbook_model::notation::text::number;

/// Choices longer than this, padding included, go into a menu.
const SEGMENTED_CHARACTERS: usize = 72;
/// Choices longer than this need a whole row.
const BESIDE_LABEL_CHARACTERS: usize = 32;

/// The parameters that have controls, with time last.
fn chosen<'a>(placed: &Placed, params: &'a [Param]) -> Vec<&'a Param<'a>> {
    let mut chosen: Vec<_> =
        placed.controls.iter().filter_map(|name| params.iter().find(|param| param.name == name)).collect();
    chosen.sort_by_key(|param| matches!(param.kind, Kind::Step(_)));
    chosen
}

/// A numeric parameter's value as the widget used it, and its limit if others set one.
fn used(placed: &Placed, param: &Param) -> (f64, Option<f64>) {
    let used = placed.wide.params().iter().find(|pair| pair.0 == param.name);
    let value = if let Some((_, Value::Number(value))) = used { *value } else { 0.0 };
    (value, placed.wide.limits().iter().find(|pair| pair.0 == param.name).map(|pair| f64::from(pair.1)))
}

/// Each control's label and value as text, for print.
pub(super) fn printed(placed: &Placed, params: &[Param], words: &Words) -> String {
    let setting = |param: &Param| {
        let (text, (value, limit)) = (placed.text_of(param), used(placed, param));
        let choice = param.choices().into_iter().find(|choice| choice.0 == text);
        let (class, shown) = match (param.kind, choice) {
            (Kind::Number(_), _) => ("", format!("{} {}", words.number(&number(value)), param.unit)),
            (Kind::Step(_), _) => ("", position(param, value, limit.unwrap_or(0.0), words)),
            (Kind::Switch, _) => ("", words.text(if text == "true" { "figure.on" } else { "figure.off" }).into()),
            (_, Some((_, label))) => ("", label.into()),
            _ => (r#" class="code""#, text.into()),
        };
        let value = format!(r#"<b{class} data-setting="{}">{}</b>"#, escape(param.name), escape(shown.trim()));
        printed_setting(param.label, &value, words)
    };
    chosen(placed, params).into_iter().map(setting).collect()
}

pub(super) fn printed_setting(label: &str, value_html: &str, words: &Words) -> String {
    format!("<span>{}</span>", words.html_with("figure.setting", &[("label", &escape(label)), ("value", value_html)]))
}

/// How far a figure has played, as in "3 of 8".
fn position(param: &Param, step: f64, last: f64, words: &Words) -> String {
    let first = f64::from(u8::from(param.ordinal));
    let [step, last] = [step, last].map(|value| words.number(&number(first + value)));
    words.text_with("figure.step", &[("step", &step), ("last", &last)])
}

/// The figure's controls.
pub(super) fn html(placed: &Placed, params: &[Param], words: &Words) -> String {
    let controls: String = chosen(placed, params).into_iter().map(|param| control(placed, param, words)).collect();
    if controls.is_empty() { controls } else { format!(r#"<div class="widget-controls">{controls}</div>"#) }
}

fn control(placed: &Placed, param: &Param, words: &Words) -> String {
    let (name, label, text) = (escape(param.name), escape(param.label), placed.text_of(param));
    let (value, limit) = used(placed, param);
    match param.kind {
        Kind::Number(range) => {
            let solution = placed.challenge.as_ref().and_then(|it| Request::new(&it.solution).get(param.name));
            let solved = solution.and_then(|text| text.parse().ok());
            slider(param, &solved.into_iter().fold(Slider::new(range, value), Slider::reaching), value, limit, words)
        }
        Kind::Step(rate) => player(param, rate, value, limit.unwrap_or(0.0), words),
        Kind::Switch => {
            let checked = if text == "true" { " checked" } else { "" };
            format!(
                r#"<label class="control switch"><input type="checkbox" role="switch" name="{name}"{checked}> {label}</label>"#
            )
        }
        Kind::Choice(_) | Kind::Gpu => choice(param, text),
        _ => format!(
            r#"<label class="control field"><span>{label}</span><span class="field-box"><span class="field-marks" aria-hidden="true"></span><input name="{name}" value="{}" spellcheck="false" autocapitalize="off" autocorrect="off"></span></label>"#,
            escape(text)
        ),
    }
}

fn slider(param: &Param, slider: &Slider, value: f64, limit: Option<f64>, words: &Words) -> String {
    let top = slider.top.min(limit.unwrap_or(f64::INFINITY));
    let is_log = matches!(param.kind, Kind::Number(range) if range.log);
    let place = |value: f64| slider.place(value.max(slider.bottom));
    let step = slider.step().map_or("any".into(), |step| step.to_string());
    let (label, shown, unit) = (escape(param.label), words.number(&number(value)), escape(param.unit));
    let as_number = words.html_with("figure.as_number", &[("label", &label)]);
    // The value can be typed over, as a finger cannot hit an exact one. A keyboard has the slider's arrow keys.
    let typed = format!(
        r#"<input class="control-number" value="{shown}" size="{}" inputmode="decimal" tabindex="-1" aria-label="{as_number}">"#,
        shown.chars().count()
    );
    format!(
        r#"<div class="control slider"><span>{label}</span><input type="range" name="{}" min="{}" max="{}" step="{step}" value="{}" aria-label="{label}" aria-valuetext="{shown} {unit}" data-top="{}"{}><span class="control-value">{typed} <small>{unit}</small></span></div>"#,
        escape(param.name),
        place(slider.bottom),
        place(top),
        place(value),
        slider.top,
        if is_log { " data-log" } else { "" },
    )
}

fn player(param: &Param, rate: f64, step: f64, last: f64, words: &Words) -> String {
    let (label, ordinal) = (escape(param.label), if param.ordinal { " data-ordinal" } else { "" });
    let button = |action: &str, key: &str| {
        format!(r#"<button type="button" data-action="{action}" aria-label="{}"></button>"#, words.html(key))
    };
    format!(
        r#"<div class="control player" role="group" aria-label="{}">{}{}{}<input type="range" name="step" min="0" max="{last}" value="{step}" data-rate="{rate}"{ordinal} aria-label="{label}"><span class="control-value" aria-hidden="true"><small>{label}</small> <span>{}</span></span></div>"#,
        words.html("figure.playback"),
        button("play", "figure.play"),
        button("back", "figure.back"),
        button("forward", "figure.forward"),
        escape(&position(param, step, last, words)),
    )
}

fn choice(param: &Param, text: &str) -> String {
    let (name, label, choices) = (escape(param.name), escape(param.label), param.choices());
    let mark = |value: &str, word: &'static str| if value == text { word } else { "" };
    let characters: usize = choices.iter().map(|choice| choice.1.chars().count() + 3).sum();
    if characters > SEGMENTED_CHARACTERS {
        let option = |(value, words): &(&str, &str)| {
            format!(r#"<option value="{}"{}>{}</option>"#, escape(value), mark(value, " selected"), escape(words))
        };
        let options: String = choices.iter().map(option).collect();
        return format!(
            r#"<label class="control menu"><span>{label}</span><select name="{name}">{options}</select></label>"#
        );
    }
    let button = |(value, words): &(&str, &str)| {
        format!(
            r#"<label><input type="radio" name="{name}" value="{}"{}>{}</label>"#,
            escape(value),
            mark(value, " checked"),
            escape(words)
        )
    };
    let buttons: String = choices.iter().map(button).collect();
    let broad = if characters > BESIDE_LABEL_CHARACTERS { " broad" } else { "" };
    format!(
        r#"<div class="control choice{broad}" role="radiogroup" aria-label="{label}"><span>{label}</span><span class="segments">{buttons}</span></div>"#
    )
}
