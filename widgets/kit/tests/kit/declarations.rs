//! A module's declaration is checked before anything is made from it.

use crate::SAMPLE;
use crate::modules::Fixed;
use serde_json::json;
use warpbook_kit::host::GENERAL_OPTIONS;
use warpbook_kit::model::hardware::gpu::{GPUS, Gpu};
use warpbook_kit::{Parameter, Widget, parameters, readouts, widget, wire};

fn load(declaration: &str) -> Result<Vec<Widget>, String> {
    Widget::from_module(declaration, Box::new(Fixed(Err(String::new()))))
}

#[test]
fn a_mistake_is_named() {
    let sound = serde_json::to_value(wire::Declaration::new(&[&SAMPLE])).unwrap();
    assert!(load(&sound.to_string()).is_ok());
    for (field, value, words) in [
        ("/name", json!("<b>"), "the name must be a small letter"),
        ("/summary", json!("two\nlines"), "must be one line"),
        ("/params/1/name", json!("size"), "the parameter `size` is declared twice"),
        ("/params/1/name", json!("a b"), "a name must be an ASCII letter"),
        ("/params/1/name", json!("true"), "a name must be an ASCII letter"),
        ("/params/1/name", json!("goal"), "every directive has an option of that name"),
        ("/params/8/name", json!("time"), "must be named `step`"),
        ("/params/8/kind/step", json!(0), "steps a second"),
        ("/params/1/default", json!("16"), "its default is refused"),
        ("/params/6/default", json!("1 +"), "its default is refused"),
        ("/params/0/default", json!("5"), "is not one of its choices"),
        ("/params/0/kind/choice", json!([]), "is not one of its choices"),
        ("/params/0/kind/choice/0/0", json!("a|b"), "needs a word without"),
        ("/params/4/kind/choice/1/0", json!("ROWS"), "the choice `rows` is declared twice"),
        ("/params/1/kind/number/min", json!(20), "a slider must rise"),
        ("/params/1/kind/number/step", json!(0.5), "a whole step"),
        ("/params/3/kind/number/step", json!(-1), "step must be from 0"),
        ("/params/1/kind/number/log", json!(true), "must start above 0"),
        ("/params/1/kind", json!("colour"), "its declaration cannot be read"),
        ("/readouts/1/name", json!("third"), "the readout `third` is declared twice"),
        ("/readouts/1/name", json!("a.b"), "a name must be an ASCII letter"),
        ("/readouts/2/words", json!(["a|b"]), "cannot be empty or hold `|`"),
    ] {
        let mut declaration = sound.clone();
        *declaration["widgets"][0].pointer_mut(field).unwrap() = value;
        let error = load(&declaration.to_string()).unwrap_err();
        assert!(error.contains(words), "{field}: {error}");
    }
}

#[test]
fn a_module_has_widgets_of_different_names() {
    assert_eq!(load(r#"{"widgets": []}"#).unwrap_err(), "it declares no widget");
    let twice = wire::Declaration::new(&[&SAMPLE, &SAMPLE]).to_json();
    assert_eq!(load(&twice).unwrap_err(), "the widget `sample` is declared twice");
}

#[test]
fn a_module_offers_only_the_gpus_that_it_was_compiled_with() {
    parameters! { struct Inputs { gpu: &'static Gpu = Parameter::gpu() } }
    readouts! { struct Report {} }
    let widget =
        widget!("card", "", Inputs, Report, |inputs, _| Ok(Report { description: inputs.gpu.get().name.into() }));
    let mut declaration = serde_json::to_value(wire::Declaration::new(&[&widget])).unwrap();
    let listed = declaration.pointer_mut("/widgets/0/params/0/kind/choice").unwrap().as_array_mut().unwrap();
    assert_eq!(listed.len(), GPUS.len());

    listed.retain(|gpu| gpu[0] == "h100");
    assert_eq!(load(&declaration.to_string()).unwrap()[0].params[0].choices().len(), 1);
}

#[test]
fn no_more_names_are_kept_from_parameters() {
    let released = "name controls show presets expect predict tolerance goal solution hint data";
    assert_eq!(GENERAL_OPTIONS.join(" "), released, "a released module may have a parameter of any other name");
}
