//! Estimates of Triton kernels, against sums done on paper.

use warpbook_lab::estimate::{Estimate, EstimateOptions, Topic};
use warpbook_lab::{FaultKind, Form, Language, Source, estimate_kernel};

/// The body starts on line 4.
fn estimate(parameters: &str, body: &str, grid: &str, arguments: &str) -> Estimate {
    let source = format!("import triton, triton.language as tl\n@triton.jit\ndef k({parameters}):\n    {body}\n");
    let form = Form { grid: grid.into(), block: "1".into(), arguments: arguments.into(), ..Form::default() };
    let ((launch, arguments), options) = (form.parse().unwrap(), EstimateOptions::default());
    estimate_kernel(&Source::new(&source), Language::Python, &launch, &arguments, &options).unwrap()
}

const COPY: &str = "i = tl.program_id(0) * B + tl.arange(0, B)\n    tl.store(y + i, tl.load(x + i * S))";

fn copy(block: u32, stride: u32, elements: u32) -> Estimate {
    let arguments = format!("x=zeros:268435456 y=zeros:{elements} B={block} S={stride}");
    estimate("x, y, B: tl.constexpr, S: tl.constexpr", COPY, &elements.div_ceil(block).to_string(), &arguments)
}

fn matmul(tile: u32, more: &str) -> Estimate {
    let body = "i = tl.program_id(0) * T + tl.arange(0, T)
    j = tl.program_id(1) * T + tl.arange(0, T)
    total = tl.zeros((T, T), tl.float32)
    for start in range(0, 1024, 32):
        k = start + tl.arange(0, 32)
        left = tl.load(a + i[:, None] * 1024 + k[None, :])
        total += tl.dot(left, tl.load(b + k[:, None] * 1024 + j[None, :]), input_precision=P)
    tl.store(c + i[:, None] * 1024 + j[None, :], total)";
    let arguments = format!("a=zeros:1048576 b=zeros:1048576 c=zeros:1048576 T={tile} {more}");
    estimate("a, b, c, T: tl.constexpr, P: tl.constexpr", body, &format!("{0},{0}", 1024 / tile), &arguments)
}

#[test]
fn a_copy_moves_each_byte_once_and_is_bound_by_dram() {
    let estimate = copy(1024, 1, 1 << 26);
    assert_eq!((estimate.dram_bytes, estimate.timing.limit.id()), (f64::from(1 << 29), "dram"));
    assert_eq!((estimate.advice, estimate.fault), (Vec::new(), None));
}

#[test]
fn a_matmul_counts_every_turn_and_reads_what_programs_share_once() {
    let estimate = matmul(64, "P='tf32'");
    assert!((1.0..1.1).contains(&(estimate.flops / f64::from(1_u32 << 31))), "{}", estimate.flops);
    assert!((0.5..=1.0).contains(&(estimate.dram_bytes / f64::from(12 << 20))), "{}", estimate.dram_bytes);
    assert_eq!(estimate.block.shared_bytes, 3 * 2 * 64 * 32 * 4);
}

#[test]
fn advice_is_in_tritons_terms() {
    for (estimate, topic, words) in [
        (copy(1024, 16, 1 << 24), Topic::Coalescing, "tile longer"),
        (copy(32, 1, 1 << 26), Topic::Launch, "larger tiles"),
        (matmul(64, "P='ieee'"), Topic::Arithmetic, "TF32"),
        (matmul(128, "P='tf32'"), Topic::Banks, "K contiguous"),
        (matmul(16, "P='tf32'"), Topic::Tiling, "larger tiles"),
    ] {
        let found = estimate.advice.iter().any(|it| it.topic == topic && it.remedy.contains(words));
        assert!(found, "{words}: {:#?}", estimate.advice);
    }
}

#[test]
fn a_while_loop_is_run_to_its_end_if_it_has_one() {
    let looping = |step: u32| {
        let body = format!(
            "at = 0\n    while at < 3200:\n        tl.store(y + at + tl.arange(0, 32), 1.0)\n        at += {step}"
        );
        estimate("y", &body, "1", "y=zeros:3200")
    };
    assert_eq!(looping(32).dram_bytes, 12_800.0);
    assert!(looping(0).summary.starts_with("At least"));
    let counting = |step: u32| {
        let body = format!("if tl.program_id(0) == 3:\n        at = 0\n        while at < 20: at += {step}");
        estimate("y", &body, "8", "y=zeros:1").summary
    };
    assert!(counting(1).starts_with("About") && counting(0).starts_with("At least"));
}

#[test]
fn a_fault_inside_an_instruction_leaves_the_next_program_whole() {
    let body = "i = tl.arange(0, 32)
    moved = tl.gather(tl.load(x + i), i + 40 * (tl.program_id(0) == 0), 0)
    tl.store(y + tl.program_id(0), tl.argmax(moved, 0))";
    let estimate = estimate("x, y", body, "64", "x=iota:32 y=zeros:64");
    assert_eq!(estimate.fault.map(|fault| fault.kind), Some(FaultKind::OutOfBounds));
}

#[test]
fn a_missing_mask_is_found_in_the_last_program() {
    assert_eq!(copy(1024, 1, 50_000_000).fault.map(|fault| fault.kind), Some(FaultKind::OutOfBounds));
}

#[test]
fn what_the_sample_leaves_out_gives_no_fault() {
    for body in [
        "p = y\n    for _ in range(100):\n        p += 1\n    tl.store(p - 100, 1)",
        "tl.store(y, 5)\n    tl.store(y + tl.load(y) - 5, 1)",
        "one = tl.full((16, 16), 1, tl.float16)\n    tl.store(y - 16 + tl.max(tl.dot(one, one)).to(tl.int32), 1)",
    ] {
        let estimate = estimate("y", body, "1", "y=zeros:1:int32");
        assert_eq!(estimate.fault, None, "{body}");
        assert!(estimate.notes.iter().any(|note| note.contains("perhaps only")), "{body}");
    }
    let short =
        estimate("y", "p = y\n    for _ in range(4):\n        p += 1\n    tl.store(p - 4, 1)", "1", "y=zeros:1");
    assert_eq!((short.fault, short.notes), (None, Vec::new()));
}

#[test]
fn a_wait_for_another_program_is_not_timed_as_work() {
    let body = "p = tl.program_id(0)\n    while (p > 0) & (tl.atomic_add(y + p, 0) == 0):\n        pass\n    tl.atomic_xchg(y + p + 1, 1)";
    let estimate = estimate("y", body, "100", "y=zeros:101:int32");
    assert!(estimate.summary.starts_with("At least") && estimate.timing.microseconds < 10.0, "{}", estimate.summary);
}

#[test]
fn work_that_no_sampled_program_does_is_named() {
    let estimate = estimate("y", "if tl.program_id(0) == 0:\n        tl.store(y, 1)", "1000", "y=zeros:1");
    assert!(estimate.notes[0].starts_with("Few programs touch memory on line 5"), "{:?}", estimate.notes);
}

#[test]
fn two_copies_of_a_loop_need_no_more_room_than_one() {
    let body = "i = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
    total = tl.zeros((64, 64), tl.float32)
    for _ in tl.static_range(COPIES):
        for k in range(2):
            total += tl.dot(tl.load(x + i), tl.load(x + i))
    tl.store(y + i, total)";
    let arguments = |copies| format!("x=zeros:4096:float16 y=zeros:4096 COPIES={copies}");
    let [one, two] = [1, 2].map(|copies| estimate("x, y, COPIES: tl.constexpr", body, "1", &arguments(copies)).block);
    assert_eq!((one.registers, one.shared_bytes), (two.registers, two.shared_bytes));
}
