//! A sweep passes a sound widget, and finds each kind of mistake that it promises to.

use crate::modules::Fixed;
use warpbook_kit::testing::{draw, sweep};
use warpbook_kit::wire::{Answer, Declaration};
use warpbook_kit::{Canvas, Output, Parameter, Rect, Refusal, Tone, Widget, parameters, readouts, widget};

parameters! {
    struct Inputs {
        n: u32 = Parameter::int("N", 0, 400, "4"),
    }
}

readouts! {
    struct Report {
        value: f64 = Output::number("Value"),
    }
}

fn report(canvas: &mut Canvas, value: f64) -> Result<Report, Refusal> {
    canvas.gap(20.0);
    Ok(Report { value, description: "A figure.".into() })
}

#[test]
fn a_sound_widget_passes() {
    sweep(&crate::SAMPLE);
}

#[test]
#[should_panic = "its readout `value` is not a finite number; look for a division by zero\n    warpbook eval bad 'n=0'"]
fn a_division_by_zero_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| report(canvas, 1.0 / f64::from(inputs.n.get()))));
}

#[test]
#[should_panic = "it panics: attempt to divide by zero\n    warpbook eval bad 'n=0'"]
fn a_panic_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| report(canvas, (8 / inputs.n.get()).into())));
}

#[test]
#[should_panic = "in the narrow room, the rect `` at 0,0 (400 by 9) leaves the frame"]
fn a_flaw_in_one_room_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| {
        canvas.rect(Rect::new(0.0, 0.0, inputs.n.get().into(), 9.0), Tone::Primary);
        report(canvas, 0.0)
    }));
}

#[test]
#[should_panic = "the height depends on more than choices"]
fn a_height_that_follows_a_slider_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| {
        canvas.gap(inputs.n.get().into());
        report(canvas, 0.0)
    }));
}

#[test]
#[should_panic = "the readouts differ between the rooms"]
fn a_readout_that_depends_on_the_room_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |_, canvas| report(canvas, canvas.pick(1.0, 2.0))));
}

#[test]
#[should_panic = "it refuses its defaults: No."]
fn a_refused_default_is_found() {
    static BAD: Widget = widget!("bad", "", Inputs, Report, |inputs, _| Err(inputs.n.refuse("No.")));
    sweep(&BAD);
}

#[test]
#[should_panic = "`n` was read before `up_to` changed it; call `up_to` once, before any other read\n    warpbook eval bad 'n=400'"]
fn a_read_before_the_limit_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| {
        let early = inputs.n.get();
        inputs.n.up_to(9);
        report(canvas, early.into())
    }));
}

#[test]
#[should_panic = "a click on a shape would be refused: `n` must be a whole number from 0 to 400, not `401`"]
fn a_setting_beyond_the_range_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| {
        canvas.rect(Rect::new(0.0, 0.0, 9.0, 9.0), Tone::Primary).sets(inputs.n, inputs.n.get() + 1);
        report(canvas, 0.0)
    }));
}

#[test]
#[should_panic = "it refused `m`, which is not one of its parameters"]
fn a_refusal_of_an_undeclared_name_is_found() {
    sweep(&widget!("bad", "", Inputs, Report, |inputs, canvas| match inputs.n.get() {
        0 => Err(Refusal::of("m", "No.".into())),
        _ => report(canvas, 0.0),
    }));
}

#[test]
fn a_choice_taken_for_a_slider_is_a_flaw_that_a_host_sees_too() {
    use crate::Inputs;
    static BAD: Widget = widget!("bad", "Bad.", Inputs, Report, |inputs, canvas| {
        canvas.rect(Rect::new(0.0, 0.0, 9.0, 9.0), Tone::Primary).picks(inputs.size, 5);
        report(canvas, inputs.size.up_to(4).into())
    });
    let module = Box::new(Fixed(Ok(Answer::new(&draw(&BAD, &[])).to_json())));
    let wired = Widget::from_module(&Declaration::new(&[&BAD]).to_json(), module).unwrap();
    for widget in [&BAD, &wired[0]] {
        let flaws = draw(widget, &[]).unwrap().flaws();
        assert!(flaws.len() == 2 && flaws[0].starts_with("`size` is a choice, which has no range"), "{flaws:?}");
        assert!(flaws[1].ends_with("`size` cannot be `5`: choose from 4, 8, 16"), "{flaws:?}");
    }
}

#[test]
#[should_panic = "its step never moves"]
fn a_step_that_is_never_read_is_found() {
    use crate::Inputs;
    sweep(&widget!("bad", "", Inputs, Report, |_, canvas| report(canvas, 0.0)));
}
