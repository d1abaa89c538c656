//! The builder, the passes and the validator, on code that is written straight into the intermediate form.

use super::Scalar::{I32, U8, U64};
use super::validate::validate;
use super::*;
use crate::source::Span;

fn int(value: i64) -> Value {
    Value::integer(I32, value)
}

/// A kernel with one parameter, and an array to store to.
fn kernel(write: impl FnOnce(&mut Builder, Value, Value)) -> Program {
    let mut b = Builder::new(&[]);
    let (given, out) =
        (b.scalar_parameter("n", I32), b.array("out", Space::Global, I32.into(), &[4], 4).unwrap().pointer);
    write(&mut b, given, out);
    b.finish("k", Span::START).unwrap()
}

/// A program whose only function has one parameter.
fn function(write: impl FnOnce(&mut Builder, Value)) -> Program {
    let mut b = Builder::new(&[]);
    let (id, outer) = (b.declare_function(), b.begin_function());
    let given = b.function_parameter(I32);
    write(&mut b, given);
    b.end_function(id, "f", Span::START, outer).unwrap();
    b.finish_program(id).unwrap()
}

#[track_caller]
fn assert_code(program: &Program, wanted: &[&str]) {
    let text = program.to_string();
    assert_eq!(text.lines().skip(1).map(|line| &line[5..]).collect::<Vec<_>>(), wanted, "{program:#}");
}

#[test]
fn unused_arithmetic_goes_but_what_may_be_a_fault_stays() {
    let program = kernel(|b, n, out| {
        let sum = b.binary(Binary::Add, n, int(1));
        b.binary(Binary::Multiply, sum, sum);
        b.undefined(I32, "unused");
        b.binary(Binary::Divide, int(1), n);
        b.load(out, I32);
    });
    assert_code(&program, &["r4 = Binary(Divide, I32) 1, p0", "r4 = Load(I32) &out", "End"]);
}

#[test]
fn a_variable_is_updated_in_place_and_copied_only_when_its_old_value_is_needed() {
    let program = kernel(|b, n, out| {
        let x = b.variable(n);
        let old = b.get(x);
        let next = b.binary(Binary::Add, old, int(1));
        b.set(x, next);
        let now = b.get(x);
        let both = b.binary(Binary::Multiply, old, now);
        b.store(out, both);
    });
    let wanted = [
        "r4 = Move p0",
        "r5 = Move r4",
        "r4 = Binary(Add, I32) r5, 1",
        "r6 = Binary(Multiply, I32) r5, r4",
        "Store(I32) &out, r6",
        "End",
    ];
    assert_code(&program, &wanted);
}

#[test]
fn a_value_outlives_every_loop_from_which_its_use_is_reached_again() {
    // The second loop jumps back into the first, whose branch then goes back to the use of `kept`.
    let program = kernel(|b, _, out| {
        let (kept, first, second) = (b.load(out, I32), b.label(), b.label());
        b.place(first);
        b.store(out, kept);
        b.place(second);
        for top in [first, second] {
            let again = b.load(out, Scalar::Bool);
            b.jump_if(again, true, top);
        }
    });
    let wanted = [
        "r2 = Load(I32) &out",
        "Store(I32) &out, r2",
        "r3 = Load(Bool) &out",
        "Branch(true, 1) r3",
        "r3 = Load(Bool) &out",
        "Branch(true, 2) r3",
        "End",
    ];
    assert_code(&program, &wanted);
}

#[test]
fn lists_of_operands_and_of_results_pass_through_every_pass() {
    let program = function(|b, n| {
        let copy = b.variable(n);
        let arguments = [b.get(copy), int(2), int(3), int(4), b.binary(Binary::Add, n, n)];
        let results = b.produce_many(Op::Service(7), &[], &arguments, &[I32; 3]);
        let sum = b.binary(Binary::Add, results[0], results[2]);
        b.return_from_function(Some(sum));
    });
    let wanted = [
        "r5 = Binary(Add, I32) p0, p0",
        "r6, r7, r8 = Service(7) p0, 2, 3, 4, r5",
        "r7 = Binary(Add, I32) r6, r8",
        "Return r7",
        "Return 0",
    ];
    assert_code(&program, &wanted);
}

#[test]
fn variables_and_calls_are_found_after_the_passes() {
    let program = kernel(|b, n, out| {
        let dropped = b.binary(Binary::Add, n, n);
        b.name_value("dropped", dropped);
        b.name_value("seven", int(7));
        b.span = Span { line: 5, ..Span::START };
        b.enter_call("library");
        b.span = Span::default();
        let loaded = b.load(out, I32);
        let x = b.variable(loaded);
        b.name_variable("x", x);
        let value = b.get(x);
        b.store(out, value);
        b.leave_call();
        let mark = b.mark();
        b.name_value("discarded", n);
        b.discard(mark);
    });
    let body = program.kernel(KernelId::FIRST);
    let found: Vec<_> = body.variables.iter().map(|it| (&*it.name, it.location, it.range.clone(), it.call)).collect();
    let wanted = [
        ("dropped", Location::Register(0), 0..0, None),
        ("seven", Location::Constant(7), 0..3, None),
        ("x", Location::Register(body.code[0].output), 1..2, Some(0)),
    ];
    assert_eq!(found, wanted);
    assert_eq!((&*body.calls[0].function, body.blame(1).line, body.code[2].call), ("library", 5, None));
}

#[test]
fn constants_may_be_worked_out_in_local_and_read_only_arrays() {
    function(|b, n| {
        let table = b.array("table", Space::Host, U8.into(), &[4], 1).unwrap().pointer;
        b.set_contents(table, b"hi");
        let mark = b.mark();
        let first = b.load(table, U8);
        assert_eq!((b.evaluate(mark, first), b.text_at(table)), (None, None));
        b.mark_read_only(table);
        assert_eq!(b.text_at(table).as_deref(), Some("hi"));

        let mark = b.mark();
        let own = b.array("own", Space::Local, U8.into(), &[4], 1).unwrap().pointer;
        b.copy(own, table, 3, 1).unwrap();
        assert_eq!(b.evaluate(mark, own), None, "the array would be gone");
        let loaded = b.load(own, U8);
        assert_eq!(b.evaluate(mark, loaded).and_then(Value::constant), Some(b'h'.into()));

        let mark = b.mark();
        let sum = b.binary(Binary::Add, n, n);
        assert_eq!(b.evaluate(mark, sum), None);
    });
}

#[test]
fn an_initialiser_becomes_contents_or_else_stays_as_code() {
    let program = kernel(|b, n, out| {
        let mark = b.mark();
        b.store(out, int(5));
        assert!(b.initialise(mark));
        let next = b.offset(out, Value::integer(U64, 1), 4);
        b.store(next, int(6));
        b.store(out, n);
        assert!(!b.initialise(mark));
    });
    assert_eq!(program.arrays[0].contents, [5, 0, 0, 0]);
    assert_code(&program, &["Store(I32) &out+4, 6", "Store(I32) &out, p0", "End"]);
}

#[test]
fn an_array_that_is_refused_takes_no_room() {
    let program = kernel(|b, _, _| {
        assert!(b.array("huge", Space::Local, I32.into(), &[u64::MAX], 4).is_err());
        b.array("small", Space::Local, I32.into(), &[2], 4).unwrap();
    });
    assert_eq!((program.arrays.len(), program.kernels[0].local_bytes), (2, 8));
}

#[test]
fn the_validator_names_what_is_broken() {
    let right = kernel(|b, _, out| {
        let value = b.load(out, I32);
        b.store(out, value);
    });
    type Damage = fn(&mut Body);
    let damages: [(Damage, &str); 7] = [
        (|body| drop(body.code.pop()), "run off"),
        (|body| body.code[1].inputs[1] = 99, "no such register"),
        (|body| body.code[0].output = 1, "writes a preset"),
        (|body| body.code[0].output = 0, "its result"),
        (|body| body.code[0].inputs[3] = 1, "too many inputs"),
        (|body| body.code[0].op = Op::Call, "at 0, `r2 = Call &out`: it runs on the other side"),
        (|body| body.code[1].op = Op::Copy(12), "that width"),
    ];
    for (damage, wanted) in damages {
        let mut program = right.clone();
        damage(&mut program.kernels[0]);
        let problem = validate(&program).unwrap_err();
        assert!(problem.contains(wanted), "{problem}");
    }
}

#[test]
fn a_printed_float_gives_its_value_back_with_an_exponent_only_at_the_extremes() {
    let mut rng = fastrand::Rng::with_seed(0);
    for ty in [Scalar::F16, Scalar::F32, Scalar::F64].repeat(2000) {
        let (bits, mut text) = (ty.encode((rng.f64() - 0.5) * libm::pow(10.0, rng.i32(-8..18).into())), String::new());
        ty.format(bits, &mut text);
        let size = ty.to_f64(bits).abs();
        assert_eq!(ty.encode(text.parse().unwrap()), bits, "{text}");
        assert_eq!(text.contains('e'), size.is_normal() && !(1e-5..1e15).contains(&size), "{text}");
    }
}
