//! Typed parameters and readouts keep their names and values.

use crate::SAMPLE;
use warpbook_kit::host::Request;
use warpbook_kit::testing::draw;
use warpbook_kit::{Output, Parameter, Widget, choices, parameters, readouts, widget};

parameters! { struct Nothing {} }
readouts! { struct Silence {} }

#[test]
fn fields_name_the_parameters_and_readouts() {
    let params: Vec<_> = SAMPLE.params.iter().map(|param| param.name).collect();
    assert_eq!(params, ["size", "row", "shift", "rate", "order", "loop", "index", "list", "step"]);
    assert_eq!(SAMPLE.params[0].choices(), [("4", "Four"), ("8", "8"), ("16", "16")]);
    let words: Vec<_> = SAMPLE.readouts.iter().map(|readout| (readout.name, readout.words)).collect();
    assert_eq!(words[1..4], [("index", ""), ("match", "yes|no"), ("order", "by rows|by columns")]);
}

#[test]
fn values_pass_through_their_types() {
    let shown = |settings| {
        let figure = draw(&SAMPLE, settings).unwrap();
        SAMPLE.readouts.iter().map(|readout| figure.shown(readout.name).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(shown(&[]), ["10%", "−6", "no", "by rows", "7", "1; 2"]);
    let settings =
        [("rate", "1.5"), ("shift", "4"), ("loop", "true"), ("order", " COLS"), ("step", "0"), ("list", "9")];
    assert_eq!(shown(&settings), ["50%", "3", "yes", "by columns", "none", "9"]);
}

#[test]
fn shapes_set_parameters_as_an_author_would_write_them() {
    let svg = draw(&SAMPLE, &[]).unwrap().svg();
    assert!(
        svg.contains(r#"data-key="row-6" data-set="order=cols;loop=true;rate=2.5;list=3, 4;step=1;row=2""#),
        "{svg}"
    );
    assert!(svg.contains(r#"data-drag="rate x 0 100 0.1 10 log" data-group="0 2""#), "{svg}");
    assert!(svg.contains(">&lt;b&gt; &amp; \"all\"</text>") && svg.contains("a &apos;wire&apos;"), "{svg}");
}

#[test]
fn a_dependent_range_refuses_an_author_and_cuts_a_reader_back() {
    let refusal = draw(&SAMPLE, &[("size", "4"), ("row", "5")]).unwrap_err();
    assert_eq!(refusal.message, "with these settings `row` can be at most 3, not 5");
    assert_eq!(draw(&SAMPLE, &[("size", "4")]).unwrap().description(), "Row 3.", "a default is cut back");

    let settings = [("size".into(), "4".into()), ("row".into(), "5".into())];
    let figure = SAMPLE.draw(&Request::new(&settings).leniently()).unwrap();
    assert_eq!(figure.description(), "Row 3.");
    assert_eq!(figure.limits(), [("row".into(), 3), ("step".into(), 4)]);
}

#[test]
#[should_panic = "not among the choices `1|2`"]
fn a_value_left_out_of_its_choices_is_not_passed_over() {
    warpbook_kit::choices![1, 2].word(3);
}

#[test]
fn a_refusal_names_its_parameter() {
    for (setting, param, message) in [
        (("shift", "3"), "shift", "`shift` must be a multiple of 2, not 3"),
        (("shift", "0"), "index", "at i 0: "),
        (("list", "1, 2, 3, 4"), "list", "`list` must be 1 to 3 numbers from 0 to 9"),
        (("ordr", "rows"), "ordr", "did you mean `order`?"),
    ] {
        let refusal = draw(&SAMPLE, &[setting]).unwrap_err();
        assert!(refusal.param == param && refusal.message.contains(message) && !refusal.fault, "{refusal:?}");
    }
}

#[test]
fn a_drawing_that_does_not_read_its_step_stands_still() {
    use crate::Inputs;
    static STILL: Widget = widget!("still", "", Inputs, Silence, |_, _| Ok(Silence { description: String::new() }));
    assert_eq!(draw(&STILL, &[]).unwrap().limits(), [("step".into(), 0)]);
    assert_eq!(
        draw(&STILL, &[("step", "2")]).unwrap_err().message,
        "with these settings `step` can be at most 0, not 2"
    );
}

#[test]
#[should_panic = "the choices `byte` and `nibbles` have the same value"]
fn a_parameter_with_equal_choices_does_not_draw() {
    parameters! {
        struct Inputs { bits: u32 = Parameter::choice("Bits", choices![1 => "bit", 8 => "byte", 2 * 4 => "nibbles"], "bit") }
    }
    let _ = draw(
        &widget!("bad", "", Inputs, Silence, |inputs, _| Ok(Silence { description: inputs.bits.text().into() })),
        &[],
    );
}

#[test]
#[should_panic = "the choices `byte` and `nibbles` have the same value"]
fn a_readout_with_equal_choices_does_not_draw() {
    readouts! { struct Report { bits: u32 = Output::choice("Bits", choices![1 => "bit", 8 => "byte", 2 * 4 => "nibbles"]) } }
    let _ = draw(&widget!("bad", "", Nothing, Report, |_, _| Ok(Report { bits: 1, description: String::new() })), &[]);
}
