//! A figure's HTML: both drawings, its readouts and its controls, all there before any script runs.

use super::challenge::Challenge;
use super::options::Settings;
use super::{Placed, controls};
use crate::html::escape;
use crate::language::Words;
use warpbook_figures::{Param, Readout};
use warpbook_model::notation::expr::Scope;

impl Placed {
    /// The whole `<figure>`. `label` is its number, such as `Figure 3.2`.
    pub fn html(&self, id: &str, label: &str, caption_html: &str, words: &Words) -> String {
        let (params, readouts) = self.widget.declaration(&self.request()).unwrap_or_default();
        let mut html = format!(r#"<figure class="widget" id="{}" data-widget="{}""#, escape(id), self.widget.name);
        if self.is_live() {
            html += &self.state(id, &params);
        }
        html += r#"><div class="widget-panel">"#;
        let [wide, narrow] =
            [&self.wide, &self.narrow].map(|figure| self.with_local_numbers(without_tips(&figure.svg()), words));
        html += &format!(r#"<div class="widget-stage">{wide}{narrow}</div>"#);
        html += &self.readouts(&readouts, words);
        if self.is_live() {
            html += &self.printed_settings(&params, words);
            html += &format!(
                r#"<form class="widget-form" aria-label="{}" autocomplete="off" novalidate>"#,
                words.html_with("figure.controls", &[("figure", &escape(label))])
            );
            html += &self.prediction(&readouts, words);
            html += &self.preset_buttons(&params, words);
            html += &controls::html(self, &params, words);
            html += &footer(self.challenge.is_some(), words);
            html += "</form>";
        }
        html += &format!(r#"</div><figcaption><span class="label">{}</span> {caption_html}"#, escape(label));
        html += &self.challenge.as_ref().map(|challenge| help(challenge, words)).unwrap_or_default();
        html + "</figcaption></figure>"
    }

    /// A drawing with its amounts, such as those on its axes, in the book's form. The author's labels stay as written.
    fn with_local_numbers(&self, svg: String, words: &Words) -> String {
        if words.has_english_numbers() {
            return svg;
        }
        let is_authors = |text: &str| {
            text.contains(char::is_alphabetic) && self.settings.iter().any(|setting| setting.1.contains(text))
        };
        let local = |piece: &str| {
            let (text, tag) = piece.split_at(piece.find('<').unwrap_or(0));
            if is_authors(text) { piece.to_owned() } else { words.number(text) + tag }
        };
        svg.split_inclusive('>').map(local).collect()
    }

    /// The attributes from which the script takes the figure up.
    fn state(&self, id: &str, params: &[Param]) -> String {
        let start = |param: &Param| (param.name.to_owned(), self.text_of(param).to_owned());
        let changes = |name: &str| self.presets.iter().any(|preset| preset.1.iter().any(|setting| setting.0 == name));
        let open = |param: &Param| self.controls.iter().any(|name| name == param.name) || changes(param.name);
        let given = |param: &&Param| self.request().get(param.name).is_some() && !open(param);
        let mut attributes = attribute("start", &json(&params.iter().filter(|param| open(param)).map(start).collect()));
        attributes += &attribute("fixed", &json(&params.iter().filter(given).map(start).collect()));
        attributes.extend(self.module.as_ref().map(|module| attribute("module", module)));
        attributes.extend(self.name().map(|name| attribute("name", name)));
        attributes.extend(self.table.as_ref().map(|table| attribute("table", &serde_json::json!(**table).to_string())));
        if let Some(prediction) = &self.prediction {
            attributes += &attribute("predict", &prediction.readout);
            attributes.extend(prediction.answer(&self.wide).map(|answer| attribute("answer", &answer.to_string())));
            attributes.extend(prediction.tolerance.as_ref().map(|within| attribute("tolerance", &within.to_string())));
        }
        if let Some(Challenge { goal, solution, .. }) = &self.challenge {
            attributes.extend([
                attribute("challenge", id),
                attribute("goal", goal),
                attribute("solution", &json(solution)),
            ]);
        }
        attributes
    }

    /// A parameter's starting value, as its control holds it.
    pub(super) fn text_of<'a>(&'a self, param: &Param<'a>) -> &'a str {
        let text = self.request().get(param.name).unwrap_or(param.default);
        if param.authored { text } else { param.canonical(text) }
    }

    fn readouts(&self, readouts: &[Readout], words: &Words) -> String {
        let entry = |name: &String| {
            let readout = readouts.iter().find(|readout| readout.name == name)?;
            let value = escape(&words.number(&readout.display(&self.wide.get(name)?)));
            let long = match (value.chars().count(), readout.unit.len()) {
                (length, _) if length > 20 => r#" class="longest""#,
                (length, unit) if length > 9 || length + unit > 12 => r#" class="long""#,
                _ => "",
            };
            let unit = if readout.unit.is_empty() {
                String::new()
            } else {
                format!(" <small>{}</small>", escape(readout.unit))
            };
            Some(format!(
                r#"<div{long}><dt>{}</dt><dd><span data-readout="{}">{value}</span>{unit}</dd></div>"#,
                escape(readout.label),
                escape(name)
            ))
        };
        let entries: String = self.shown.iter().filter_map(entry).collect();
        if entries.is_empty() { entries } else { format!(r#"<dl class="widget-readouts">{entries}</dl>"#) }
    }

    fn prediction(&self, readouts: &[Readout], words: &Words) -> String {
        let predicted = self.prediction.as_ref().map(|prediction| prediction.readout.as_str());
        let Some(readout) = readouts.iter().find(|readout| Some(readout.name) == predicted) else {
            return String::new();
        };
        let [title, check, reveal] =
            ["prediction.title", "prediction.check", "prediction.reveal"].map(|key| words.html(key));
        let question = format!("<b>{title}</b> {}", escape(readout.label));
        let answer = if readout.words.is_empty() {
            let unit = escape(if readout.share { "%" } else { readout.unit });
            let is_number =
                matches!(self.wide.get(readout.name), Some(warpbook_model::notation::expr::Value::Number(_)));
            let mode = if is_number { "decimal" } else { "text" };
            let within = match self.prediction.as_ref().and_then(|prediction| prediction.tolerance.as_ref()) {
                Some(tolerance) => format!(" <small>± {}</small>", escape(&words.number(&tolerance.to_string()))),
                None => String::new(),
            };
            format!(
                r#"<label>{question} <span class="widget-amount"><input class="widget-guess" inputmode="{mode}" size="6"> {unit}{within}</span></label><button type="button" data-action="guess">{check}</button>"#
            )
        } else {
            let button = |word: &str| {
                format!(r#"<button type="button" data-action="guess" value="{0}">{0}</button>"#, escape(word))
            };
            format!("<span>{question}</span>") + &readout.words.split('|').map(button).collect::<String>()
        };
        format!(
            r#"<div class="widget-predict"><div>{answer}<button type="button" class="quiet" data-action="reveal">{reveal}</button></div><p class="widget-verdict" role="status" tabindex="-1"></p><p class="widget-complaint" role="status"></p></div>"#
        )
    }

    /// What stands for the controls on paper.
    fn printed_settings(&self, params: &[Param], words: &Words) -> String {
        let is_start = |(name, value): &(String, String)| {
            params.iter().any(|param| param.name == name && self.text_of(param) == value)
        };
        let pressed = self.presets.iter().find(|preset| preset.1.iter().all(is_start));
        let mut settings = controls::printed(self, params, words);
        if !self.presets.is_empty() {
            let label = pressed.map_or("", |preset| &preset.0);
            let value = format!("<b>{}</b>", escape(label));
            settings.insert_str(0, &controls::printed_setting(words.text("figure.preset"), &value, words));
        }
        format!(r#"<p class="widget-settings" data-search="off">{settings}</p>"#)
    }

    fn preset_buttons(&self, params: &[Param], words: &Words) -> String {
        // A preset also takes back whatever the others set, so that each button always gives the same figure.
        let touched =
            |param: &&Param| self.presets.iter().any(|preset| preset.1.iter().any(|setting| setting.0 == param.name));
        let base: Settings =
            params.iter().filter(touched).map(|param| (param.name.into(), self.text_of(param).into())).collect();
        let button = |(label, settings): &(String, Settings)| {
            let (pressed, values) =
                (settings.iter().all(|setting| base.contains(setting)), json(&[&base[..], settings].concat()));
            format!(
                r#"<button type="button" aria-pressed="{pressed}"{}>{}</button>"#,
                attribute("preset", &values),
                escape(label)
            )
        };
        let buttons: String = self.presets.iter().map(button).collect();
        if buttons.is_empty() {
            buttons
        } else {
            let label = words.html("figure.presets");
            format!(r#"<div class="widget-presets" role="group" aria-label="{label}">{buttons}</div>"#)
        }
    }
}

/// The buttons under the controls, and how the reader stands with a challenge.
fn footer(has_challenge: bool, words: &Words) -> String {
    let [title, unsolved, was_shown, reset, copy_link] =
        ["challenge.title", "challenge.unsolved", "challenge.was_shown", "figure.reset", "figure.copy_link"]
            .map(|key| words.html(key));
    let tools = format!(
        r#"<button type="button" class="quiet" data-action="reset">{reset}</button><button type="button" class="quiet" data-action="link">{copy_link}</button>"#
    );
    if !has_challenge {
        return format!(r#"<div class="widget-footer">{tools}</div>"#);
    }
    let grade = format!(
        r#"<p class="widget-challenge"><b>{title}</b> <span class="widget-grade" role="status">{unsolved}</span></p>"#
    );
    format!(r#"<div class="widget-footer">{grade}{tools}</div><p class="widget-credit" hidden>{was_shown}</p>"#)
}

/// A drawing without its tips, groups and keys, which are up to a quarter of its weight. The script adds them later.
fn without_tips(svg: &str) -> String {
    const HEAVY: [&str; 3] = [" data-group=\"", " data-key=\"", " data-tip=\""];
    let mut lighter = String::with_capacity(svg.len());
    // Text and attributes have their `<` and `>` escaped, and attributes their quotes too.
    for piece in svg.split_inclusive('>') {
        let (text, mut tag) = piece.split_at(piece.find('<').unwrap_or(0));
        lighter += text;
        while let Some((at, length)) = HEAVY.iter().filter_map(|start| Some((tag.find(start)?, start.len()))).min() {
            lighter += &tag[..at];
            tag = tag[at + length..].split_once('"').map_or("", |(_, after)| after);
        }
        lighter += tag;
    }
    lighter
}

/// The hint and the solution, which fold out with or without a script.
fn help(challenge: &Challenge, words: &Words) -> String {
    let fold = |title: &str, body: &str| {
        format!(r#"<details class="widget-help"><summary>{}</summary><p>{body}</p></details>"#, words.html(title))
    };
    let setting = |(name, value): &(String, String)| format!("<code>{} = {}</code>", escape(name), escape(value));
    let solution = challenge.solution.iter().map(setting).collect::<Vec<_>>().join(", ");
    let with_code = |hint: &String| {
        let part = |(at, text): (usize, &str)| {
            if at % 2 == 1 { format!("<code>{}</code>", escape(text)) } else { escape(text) }
        };
        if hint.matches('`').count().is_multiple_of(2) {
            hint.split('`').enumerate().map(part).collect()
        } else {
            escape(hint)
        }
    };
    let hint = challenge.hint.as_ref().map(|hint| fold("challenge.hint", &with_code(hint))).unwrap_or_default();
    if challenge.solution.is_empty() {
        return hint;
    }
    let show = words.html("challenge.show");
    hint + &fold(
        "challenge.solution",
        &format!(r#"{solution} <button type="button" data-action="solve">{show}</button>"#),
    )
}

fn attribute(name: &str, value: &str) -> String {
    format!(r#" data-{name}="{}""#, escape(value).replace('\n', "&#10;"))
}

fn json(settings: &Settings) -> String {
    serde_json::Value::Object(settings.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect())
        .to_string()
}
