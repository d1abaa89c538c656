//! What only a caller of [`launch`] can reach: a device that outlives launches, footprints, progress and headers.

use super::*;
use crate::device::{Kind, Touch};
use crate::ir::Scalar::{F16, I32, U32, U64};
use crate::ir::{Atomic, Binary, Builder, FaultKind, Format, KernelId, Program, Scope, Special, Value};
use crate::source::Span;

/// A kernel that takes a pointer. Its code is on line 3 of a header, and is given the address of the thread's word.
fn program(write: impl FnOnce(&mut Builder, Value, Value)) -> Program {
    let mut b = Builder::new(&[]);
    b.span = Span { file: 1, line: 3, ..Span::START };
    let (start, thread) = (b.launch_parameter(0, 0, U64), b.special(Special::ThreadIndex(0)));
    let own = b.offset(start, thread, 4);
    write(&mut b, start, own);
    Program { files: vec!["main.cu".into(), "tile.cuh".into()], ..b.finish("k", Span::START).unwrap() }
}

fn increment(b: &mut Builder, word: Value) {
    let old = b.load(word, I32);
    let new = b.binary(Binary::Add, old, Value::integer(I32, 1));
    b.store(word, new);
}

fn device_with(program: &Program, kind: Kind) -> (Device, u64) {
    let mut device = Device::new(program);
    let pointer = device.allocate(kind, 256, "data".into(), Span { line: 7, ..Span::START }).unwrap();
    (device, pointer)
}

fn run(program: &Program, device: &mut Device, [blocks, threads]: [u32; 2], pointer: u64) -> Outcome {
    let parameters = [pointer];
    let job = Job { wants_footprint: true, ..Job::new(KernelId::FIRST, [blocks, 1, 1], [threads, 1, 1], &parameters) };
    launch(program, device, &job, &Roles::new(program, program.kernel(job.kernel)), &mut |_| ControlFlow::Continue(()))
}

fn word(device: &Device, pointer: u64) -> u64 {
    U32.read(device.bytes(None, pointer, 4).unwrap())
}

#[test]
fn a_launch_that_starts_again_has_its_effect_once() {
    // The atomic is done before the store shows that the load should have been recorded.
    let program = program(|b, _, own| {
        let upper = b.offset(own, Value::integer(I32, 32), 4);
        b.atomic(Atomic::Combine(Binary::Add), upper, Value::integer(I32, 10), None);
        increment(b, own);
    });
    let (mut device, data) = device_with(&program, Kind::Device);
    for launches in 1..4 {
        let Outcome { report, end, .. } = run(&program, &mut device, [1, 32], data);
        assert_eq!((end, report.faults, report.totals.global_atomics), (End::Finished, vec![], 32));
        assert_eq!([word(&device, data + 4), word(&device, data + 132)], [launches, 10 * launches]);
    }
}

#[test]
fn a_footprint_holds_only_the_bytes_that_were_touched() {
    let program = program(|b, _, own| {
        let thread = b.special(Special::ThreadIndex(0));
        let every_other = b.offset(own, thread, 4);
        b.load(every_other, I32);
    });
    let (mut device, data) = device_with(&program, Kind::Managed);
    let footprint = run(&program, &mut device, [1, 8], data).footprint;
    let conflict = |touch, byte| footprint.conflict_at(device.allocation(data).unwrap(), touch, data + byte, 1);
    for byte in 0..256 {
        assert_eq!(conflict(Touch::Write, byte).map(|it| it.span.line), (byte < 64 && byte % 8 < 4).then_some(3));
        assert_eq!(conflict(Touch::Read, byte), None);
    }
}

#[test]
fn host_and_freed_memory_are_faults_that_name_both_places() {
    let program = program(|b, _, own| increment(b, own));
    for (kind, is_freed, fix, line) in
        [(Kind::Host, false, "cudaMalloc", 7), (Kind::Device, true, "freed on line 9", 9)]
    {
        let (mut device, data) = device_with(&program, kind);
        if is_freed {
            device.free(data, Span { line: 9, ..Span::START }).unwrap();
        }
        let Outcome { report, end, .. } = run(&program, &mut device, [1, 1], data);
        let fault = &report.faults[0];
        assert_eq!((end, fault.kind, fault.line, fault.other_line), (End::Faulted, FaultKind::Host, 3, Some(line)));
        assert_eq!([fault.file.as_deref(), report.lines[0].file.as_deref()], [Some("tile.cuh"); 2]);
        assert!(fault.message.contains(fix), "{fault:?}");
    }
    let (mut device, data) = device_with(&program, Kind::Pinned);
    let report = run(&program, &mut device, [2, 1], data).report;
    assert!(report.faults[0].message.contains("on line 3 of tile.cuh"), "{report:?}");
}

#[test]
fn the_caller_hears_of_progress_and_may_stop_the_run() {
    let program = program(|b, _, _| {
        let endless = b.begin_loop();
        b.end_loop(endless);
    });
    let mut heard = Vec::new();
    let job = Job::new(KernelId::FIRST, [1; 3], [1; 3], &[]);
    let roles = Roles::new(&program, program.kernel(job.kernel));
    let outcome = launch(&program, &mut Device::new(&program), &job, &roles, &mut |it| {
        heard.push(it.steps);
        if heard.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!((outcome.end, outcome.report.faults, heard[1]), (End::Stopped, vec![], outcome.steps));
}

#[test]
fn a_loop_that_waits_on_the_clock_ends_soon() {
    let program = program(|b, _, _| {
        let repeat = b.begin_loop();
        let now = b.clock();
        let is_late = b.binary(Binary::Greater, now, Value::integer(U64, 2_000_000_000));
        b.jump_if(is_late, true, repeat.end);
        b.end_loop(repeat);
    });
    let outcome = run(&program, &mut Device::new(&program), [1, 1], 0);
    assert!(outcome.end == End::Finished && outcome.steps < 2000, "{outcome:?}");
}

#[test]
fn atomics_work_on_pairs_and_hold_only_in_their_scope() {
    let halves = |low, high| F16.encode(low) | F16.encode(high) << 16;
    let add = Atomic::Combine(Binary::Add);
    let paired = program(|b, start, _| _ = b.paired_atomic(add, F16, start, Value::from_bits(U32, halves(1.0, -2.0))));
    let (mut device, data) = device_with(&paired, Kind::Device);
    assert_eq!(run(&paired, &mut device, [2, 16], data).report.faults, []);
    assert_eq!(word(&device, data), halves(32.0, -64.0));

    let scoped = program(|b, start, _| _ = b.scoped_atomic(add, Scope::Block, start, Value::integer(I32, 1), None));
    assert_eq!(run(&scoped, &mut device, [1, 64], data).report.faults, []);
    assert!(run(&scoped, &mut device, [2, 64], data).report.faults[0].message.contains("block scope"));
}

#[test]
fn a_string_is_printed_up_to_its_zero_and_no_further_than_its_array() {
    let format = Format { style: Some('s'), width: 4, ..Format::default() };
    let program = program(|b, _, own| b.print(&[("<".into(), own, format)], ">"));
    let (mut device, data) = device_with(&program, Kind::Device);
    device.bytes_mut(None, data, 6).unwrap().copy_from_slice(b"warp!!");
    assert_eq!(run(&program, &mut device, [1, 2], data).report.output, "<warp!!><  !!>");
    device.bytes_mut(None, data, 256).unwrap().fill(b'x');
    assert_eq!(run(&program, &mut device, [1, 1], data).report.faults[0].kind, FaultKind::OutOfBounds);
}

#[test]
fn a_barrier_across_the_grid_needs_a_cooperative_launch() {
    let program = program(|b, _, _| b.grid_barrier());
    assert_eq!(run(&program, &mut Device::new(&program), [2, 1], 0).report.faults[0].kind, FaultKind::Host);
}
