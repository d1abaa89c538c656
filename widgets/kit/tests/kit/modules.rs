//! A host takes a module's honest answers as they are, and nothing else.

use crate::SAMPLE;
use serde_json::{Value, json};
use warpbook_kit::host::{Figure, Module};
use warpbook_kit::{Refusal, Widget, testing, wire};

/// A module whose every answer is the same.
pub struct Fixed(pub Result<String, String>);

impl Module for Fixed {
    fn draw(&self, _: &str) -> Result<String, String> {
        self.0.clone()
    }
}

fn draw(answer: Result<String, String>) -> Result<Figure, Refusal> {
    let widgets = Widget::from_module(&wire::Declaration::new(&[&SAMPLE]).to_json(), Box::new(Fixed(answer))).unwrap();
    testing::draw(&widgets[0], &[])
}

/// The sample's answer with one field of its drawing replaced.
fn altered(field: &str, value: Value) -> Result<Figure, Refusal> {
    let mut answer = serde_json::to_value(wire::Answer::new(&testing::draw(&SAMPLE, &[]))).unwrap();
    *answer["drawing"].pointer_mut(field).unwrap() = value;
    draw(Ok(answer.to_string()))
}

#[track_caller]
fn assert_fault(outcome: Result<Figure, Refusal>, words: &str) {
    let refusal = outcome.map(|figure| figure.svg()).unwrap_err();
    assert!(refusal.fault && refusal.param.is_empty(), "{refusal:?}");
    assert!(refusal.message.starts_with("the module of `sample` failed: "), "{refusal:?}");
    assert!(refusal.message.contains(words), "{refusal:?} should say: {words}");
}

#[test]
fn an_honest_answer_is_the_same_figure() {
    let direct = testing::draw(&SAMPLE, &[]);
    let (wired, direct) = (draw(Ok(wire::Answer::new(&direct).to_json())).unwrap(), direct.unwrap());
    assert_eq!(wired.svg(), direct.svg());
    assert_eq!(
        (wired.readouts(), wired.params(), wired.limits()),
        (direct.readouts(), direct.params(), direct.limits())
    );
}

/// Modules that are already built write exactly this, so it can never stop being read.
#[test]
fn version_one_is_read() {
    let declaration = r#"{"widgets": [{"name": "bar", "summary": "A bar.", "data": null, "later": 1,
        "params": [{"name": "n", "label": "N", "help": "", "unit": "", "default": "3", "authored": false, "ordinal": false,
          "kind": {"number": {"min": 0, "max": 9, "slider_min": 0, "slider_max": 9, "step": 1, "whole": true, "log": false}}},
          {"name": "side", "label": "Side", "default": "l", "kind": {"choice": [["l", "Left"], ["r", "Right"]]}},
          {"name": "on", "label": "On", "default": "true", "kind": "switch"},
          {"name": "step", "label": "Step", "default": "end", "kind": {"step": 3}}],
        "readouts": [{"name": "full", "label": "Full", "unit": "", "share": true, "quiet": false, "words": []}]}]}"#;
    let answer = r#"{"drawing": {"width": 720, "height": 20, "description": "A bar.", "lost": ["its name"],
        "shapes": [{"tag": "text", "attributes": {"y": "12.3", "x": "1", "class": "ink bold"}, "text": "Hi"}],
        "readouts": {"full": 0.25}, "limits": {"step": 4}}}"#;
    let widgets = Widget::from_module(declaration, Box::new(Fixed(Ok(answer.into())))).unwrap();
    let figure = testing::draw(&widgets[0], &[("side", "r")]).unwrap();
    assert!(figure.svg().contains(r#"<text class="ink bold" x="1" y="12.3">Hi</text>"#), "{}", figure.svg());
    assert_eq!(figure.flaws(), ["there is no room for `its name`"]);
    assert_eq!(
        serde_json::to_value(wire::Answer::without_shapes(&Ok(figure))).unwrap(),
        json!({"drawing": {"width": 720.0, "height": 20.0, "description": "A bar.", "readouts": {"full": 0.25},
            "limits": {"step": 4}, "shown": {"full": "25%"}, "params": {"n": "3", "side": "r", "on": "1", "step": "4"}}})
    );
    assert_eq!(testing::draw(&widgets[0], &[("step", "5")]).unwrap_err().param, "step");

    let from_two = declaration.replace(r#"min": 0"#, r#"min": 2"#);
    let up_to_one = answer.replace(r#"{"step": 4}"#, r#"{"step": 4, "n": 1}"#);
    let widgets = Widget::from_module(&from_two, Box::new(Fixed(Ok(up_to_one)))).unwrap();
    assert!(testing::draw(&widgets[0], &[]).unwrap_err().message.contains("below its least value"));
}

#[test]
fn a_shape_has_only_listed_tags_attributes_and_values() {
    let dot = |name: &str, value: &str| {
        let mut dot = json!({"tag": "circle", "attributes": {"class": "ink", "cx": "1", "cy": "1", "r": "1"}});
        dot["attributes"][name] = value.into();
        dot
    };
    let path = |path: &str| json!({"tag": "path", "attributes": {"class": "ink", "d": path}});
    assert!(altered("/shapes", json!([dot("r", "2.5"), path("m1 1h2v2l1 1zM0 0c1 1 1 1 2 2")])).is_ok());
    for (shape, words) in [
        (json!({"tag": "script", "attributes": {}, "text": "alert(1)"}), "its shape 1 is a `script`"),
        (json!({"tag": "rect", "attributes": {"class": "ink"}}), "with no `x`"),
        (json!({"tag": "path", "attributes": {}, "text": "hi"}), "cannot hold text"),
        (dot("onclick", "alert(1)"), "the attribute `onclick`"),
        (dot("style", "fill: red"), "the attribute `style`"),
        (dot("d", "m0 0"), "the attribute `d`"),
        (dot("class", "ink sidebar"), "the class `sidebar`"),
        (dot("class", "bold"), "where a tone is needed"),
        (dot("r", "NaN"), "no finite number"),
        (dot("r", "1e3"), "no finite number"),
        (dot("data-key", "a b"), "a key has only"),
        (dot("data-group", "1 x"), "no list of groups"),
        (dot("data-set", "row=1;other=2"), "not `parameter=value`"),
        (dot("data-drag", "order x 0 1 0 1 linear"), "not a slider"),
        (dot("data-drag", "rate x 0 1 NaN 1 log"), "not a slider"),
        (dot("data-tip", &"long".repeat(501)), "too long"),
        (path("m0 0\"/><script>"), "no path"),
        (path("m0 0lNaN 1"), "no path"),
        (path("m0 0l1 2 3 4 5 6 7"), "no path"),
        (path("m0 0é"), "no path"),
        (path(""), "no path"),
    ] {
        assert_fault(altered("/shapes", json!([shape])), words);
    }
    assert_fault(altered("/shapes", vec![path("m0 0"); 10_001].into()), "10001 shapes");
    let twice = wire::Answer::new(&testing::draw(&SAMPLE, &[])).to_json().replace(r#""r":"3""#, r#""r":"3","r":"4""#);
    assert_fault(draw(Ok(twice)), "has `r` twice");
}

#[test]
fn text_stays_text() {
    let markup = "\"/><script>alert(1)</script>";
    let label =
        json!({"tag": "text", "attributes": {"class": "ink", "x": "1", "y": "9", "data-tip": markup}, "text": markup});
    for (field, value) in [("/shapes", json!([label])), ("/description", json!(markup))] {
        let svg = altered(field, value).unwrap().svg();
        assert!(svg.contains("&quot;/&gt;&lt;script&gt;") && !svg.contains("<script"), "{svg}");
    }
}

#[test]
fn sizes_readouts_and_limits_are_held_to_the_declaration() {
    for (field, value, words) in [
        ("/width", json!(9000), "changed the canvas's width"),
        ("/height", json!(0), "height must be above 0"),
        ("/height", json!(null), "height must be above 0"),
        ("/height", json!(1e9), "at most 4000 px"),
        ("/description", json!("long".repeat(501)), "description is over"),
        ("/readouts/third", json!(null), "`third` is not a finite number"),
        ("/readouts/list", json!([1, null]), "`list` is not a finite number"),
        ("/readouts", json!({}), "no value for the readout `third`"),
        ("/limits", json!({}), "which step is the last"),
        ("/limits", json!({"step": 1, "rate": 1}), "it limits `rate`"),
        ("/shapes", json!(7), "its answer cannot be read"),
    ] {
        assert_fault(altered(field, value), words);
    }
    let extra =
        wire::Answer::new(&testing::draw(&SAMPLE, &[])).to_json().replace(r#""readouts":{"#, r#""readouts":{"x":1,"#);
    assert_fault(draw(Ok(extra)), "a readout `x` beyond those declared");
    assert_fault(draw(Ok(" ".repeat(wire::MAX_BYTES + 1))), "over 4 MiB");
    assert_fault(draw(Err("it ran out of time".into())), "it ran out of time");
}

#[test]
fn a_refusal_is_of_a_declared_parameter_and_points_within_its_text() {
    let refuse = |param: &str, span: [usize; 2]| {
        draw(Ok(json!({"refusal": {"param": param, "span": span, "message": "No.", "fault": true}}).to_string()))
    };
    assert_eq!(refuse("list", [3, 4]).unwrap_err(), Refusal::of("list", "No.".into()).at(3..4));
    assert_eq!(refuse("list", [3, 40]).unwrap_err().span, None);
    assert_eq!(refuse("list", [3, 1]).unwrap_err().span, None);
    assert_fault(refuse("other", [0, 0]), "it refused `other`");
    assert_fault(refuse("data", [0, 0]), "it refused `data`");
}

#[test]
fn a_request_has_a_whole_table() {
    let request = wire::Request::from_json(r#"{"widget": "a", "settings": {"n": "2"}, "narrow": true}"#).unwrap();
    assert_eq!((request.to_host().get("n"), request.narrow), (Some("2"), true));
    let ragged = r#"{"widget": "a", "table": {"columns": ["x", "y"], "rows": [["1"]]}}"#;
    assert!(wire::Request::from_json(ragged).unwrap_err().contains("as long as its header"));
}
