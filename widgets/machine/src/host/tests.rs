//! The interpreter and the services, on programs that are built by hand.

use super::{Console, ProgramOptions, ProgramReport, Progress};
use crate::ir::Scalar::{I32, U8, U64};
use crate::ir::{Binary, Builder, FaultKind, FunctionId, Space, Value, service_named};
use crate::source::Span;

fn int(number: i64) -> Value {
    Value::from_bits(I32, number as u64)
}

fn size(number: u64) -> Value {
    Value::from_bits(U64, number)
}

fn serve(builder: &mut Builder, name: &str, arguments: &[Value]) -> Value {
    builder.service(service_named(name).unwrap(), arguments, Some(U64)).unwrap()
}

fn define(builder: &mut Builder, id: FunctionId, body: impl FnOnce(&mut Builder) -> Value) {
    let outer = builder.begin_function();
    builder.span = Span::START;
    let result = body(builder);
    builder.return_from_function(Some(result));
    builder.end_function(id, "function", Span::START, outer).unwrap();
}

fn run_with(console: &mut dyn Console, main: impl FnOnce(&mut Builder) -> Value) -> ProgramReport {
    let mut builder = Builder::new(&[]);
    let entry = builder.declare_function();
    define(&mut builder, entry, main);
    super::run(&builder.finish_program(entry).unwrap(), entry, &ProgramOptions::default(), console)
}

fn run(main: impl FnOnce(&mut Builder) -> Value) -> ProgramReport {
    run_with(&mut (), main)
}

/// The sum of the numbers below `count`.
fn sum_below(builder: &mut Builder, count: i64) -> Value {
    let (index, sum) = (builder.variable(int(0)), builder.variable(int(0)));
    let (top, end) = (builder.label(), builder.label());
    builder.place(top);
    let now = builder.get(index);
    let goes_on = builder.binary(Binary::Less, now, int(count));
    builder.jump_if(goes_on, false, end);
    for (variable, step) in [(sum, now), (index, int(1))] {
        let before = builder.get(variable);
        let after = builder.binary(Binary::Add, before, step);
        builder.set(variable, after);
    }
    builder.jump(top);
    builder.place(end);
    builder.get(sum)
}

#[derive(Default)]
struct Watcher {
    last_steps: u64,
    stops_at: Option<u64>,
}

impl Console for Watcher {
    fn keep_going(&mut self, progress: Progress) -> bool {
        self.last_steps = progress.host_steps;
        self.stops_at.is_none_or(|steps| progress.host_steps < steps)
    }
}

fn assert_fault(report: &ProgramReport, kind: FaultKind, words: &str) {
    let [fault] = &report.faults[..] else { panic!("{:?}", report.faults) };
    assert!(fault.kind == kind && fault.message.contains(words) && report.status.is_none(), "{fault:?}");
}

#[test]
fn a_loop_that_outlasts_a_checkpoint_gives_its_sum() {
    assert_eq!(run(|builder| sum_below(builder, 1_000_000)).status, Some(499_999_500_000_i64 as i32));
}

#[test]
fn a_loop_that_cannot_fit_is_stopped_early() {
    let mut watcher = Watcher::default();
    assert_fault(&run_with(&mut watcher, |builder| sum_below(builder, 2_000_000_000)), FaultKind::Limit, "turns to go");
    assert!(watcher.last_steps < crate::limits::HOST_STEPS / 100);
}

#[test]
fn the_console_stops_a_program() {
    let mut watcher = Watcher { stops_at: Some(1000), ..Watcher::default() };
    let report = run_with(&mut watcher, |builder| sum_below(builder, 10_000_000));
    assert!(report.status.is_none() && report.faults.is_empty());
}

#[test]
fn endless_recursion_overflows_the_programs_stack_and_not_ours() {
    let report = run(|builder| builder.call(FunctionId(0).pointer(), &[], Some(I32)).unwrap());
    assert_fault(&report, FaultKind::Host, "overflows the stack");
}

#[test]
fn a_local_array_ends_with_its_activation() {
    let report = run(|builder| {
        let callee = builder.declare_function();
        define(builder, callee, |builder| builder.array("a", Space::Local, U8.into(), &[4], 1).unwrap().pointer);
        let stale = builder.call(callee.pointer(), &[], Some(U64)).unwrap();
        builder.load(stale, I32)
    });
    assert_fault(&report, FaultKind::Host, "`a`, a local variable of a function that has returned");
}

#[test]
fn the_heap_has_bounds() {
    let report = run(|builder| {
        let start = serve(builder, "malloc", &[size(8)]);
        let past = builder.offset(start, int(2), 4);
        builder.load(past, I32)
    });
    assert_fault(&report, FaultKind::Host, "reads 4 bytes at byte 8");
}

#[test]
fn rand_starts_as_glibcs_does() {
    assert_eq!(run(|builder| serve(builder, "rand", &[])).status, Some(1_804_289_383));
}
