//! Each challenge accepts its right answers, and no others.

use crate::textbook::{Directive, combinations, ends, notches};
use warpbook_figures::Room;

#[test]
fn of_all_the_positions_of_the_controls_only_the_answer_solves() {
    for (name, answers) in [
        ("fit_the_swizzle", &["mode=32B;padding=0;"][..]),
        ("prime_the_ring", &["stages=5;step=0;", "stages=5;step=end;"]),
        ("float_fit", &["scale=1024;"]),
        ("plan_columns", &["n=240;"]),
    ] {
        let challenge = Directive::named(name);
        let mut solving = combinations(&challenge.controls(), notches);
        solving.retain(|changes| challenge.is_solved_by(changes));
        assert_eq!(solving, answers, "{name}");
    }
}

#[test]
fn one_thread_and_value_hold_the_element() {
    let challenge = Directive::named("find_the_holder");
    let mut solving: Vec<_> = (0..128 * 16).map(|at| format!("thread={}; value={}", at / 16, at % 16)).collect();
    solving.retain(|changes| challenge.is_solved_by(changes));
    assert_eq!(solving, ["thread=78; value=11"]);
}

#[test]
fn one_format_fits_the_model() {
    let challenge = Directive::named("quant_model");
    let mut solving = ends(&challenge.param("format").unwrap());
    solving.retain(|format| challenge.is_solved_by(&format!("format={format}")));
    assert_eq!(solving, ["q4_1"]);
}

#[test]
fn cheats_are_refused() {
    for (name, changes, why) in [
        ("float_fit", "scale=1000", "is no power of two, so it rounds the values"),
        ("plan_columns", "n=248", "is too wide"),
        ("quant_model", "billions=10", "shrinks the model"),
        ("quant_model", "gpu=h100", "takes a larger GPU"),
        ("lay_challenge", "expr=(32,32):(32,1)", "has conflicts"),
        ("lay_challenge", "expr=Swizzle<4,0,5> o (32,32):(32,1)", "swizzles too few bits"),
        ("lay_challenge", "expr=Swizzle<5,0,5> o (32,32):(1,32)", "keeps columns in runs, and not rows"),
        ("lay_challenge", "expr=Swizzle<5,0,5> o (32,16):(32,1)", "is half a tile"),
        ("lay_challenge", "expr=Swizzle<5,0,5> o ((32,2),16):((32,16),1)", "is 64 × 16"),
        ("lay_challenge", "expr=Swizzle<5,0,5> o ((16,2),(16,2)):((32,16),(1,512))", "splits each row in two"),
        ("lay_challenge", "expr=((2,16),32):((961,2),1)", "overlaps its rows"),
        ("alg_challenge", "expr=((4,8),(2,2,2)):((32,1),(16,128,8))", "swaps two of the values' digits"),
        ("alg_challenge", "expr=(32,8):(8,1)", "only has the right size"),
    ] {
        let challenge = Directive::named(name);
        assert!(challenge.draw(changes, Room::Wide).is_ok(), "{name}: {changes} is not drawn");
        assert!(!challenge.is_solved_by(changes), "{name}: {changes} {why}");
    }
}

#[test]
fn other_spellings_of_a_right_layout_are_accepted() {
    for (name, changes) in [
        ("lay_challenge", "expr=Sw<5,0,5> o _0 o (_32,_32):(_32,_1)"),
        ("lay_challenge", "expr=Swizzle<5,0,5> o ((2,16),(2,16)):((512,32),(16,1))"),
        ("alg_challenge", "expr=((4,8),(2,(2,2))):((32,1),(16,(8,128)))"),
    ] {
        assert!(Directive::named(name).is_solved_by(changes), "{name}: {changes}");
    }
}
