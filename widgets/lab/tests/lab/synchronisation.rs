//! Kernels whose threads wait for one another: each runs rightly as written, and has a fault without its fences.

use warpbook_lab::FaultKind::{Barrier, Deadlock, Limit, Race};
use warpbook_lab::{Language, Options, Report};

use crate::{cuda, kinds_and_lines, run_with, try_cuda, values};

/// The body starts on line 2.
fn kernel(body: &str) -> String {
    let start = "__global__ void k(int* data, int* flag, int* out) { int t = threadIdx.x, b = blockIdx.x;";
    format!("{start}\n{body}\n}}")
}

const BUFFERS: &str = "data=zeros:512 flag=zeros:512 out=zeros:2";

fn run(launch: &str, body: &str) -> Report {
    try_cuda(&kernel(body), &format!("{launch} {BUFFERS}")).unwrap_or_else(|error| panic!("{error}\n{body}"))
}

/// Checks that a kernel gives `wanted` with no fault, and that it races when any one `FENCE` is left out.
#[track_caller]
fn needs_each_fence(launch: &str, body: &str, wanted: f64) -> Report {
    let report = cuda(&kernel(&body.replace("FENCE", "__threadfence()")), &format!("{launch} {BUFFERS}"));
    assert_eq!(values(&report, "out")[0], wanted, "{body}");
    for (at, _) in body.match_indices("FENCE") {
        let without = [&body[..at], &body[at + "FENCE".len()..]].concat().replace("FENCE", "__threadfence()");
        let faults = run(launch, &without).faults;
        assert!(!faults.is_empty() && faults.iter().all(|fault| fault.kind == Race), "{without}\n{faults:#?}");
    }
    report
}

#[test]
fn the_last_block_to_count_may_read_what_the_others_wrote() {
    let one_thread = "data[b] = b + 1; FENCE;
        if (atomicAdd(flag, 1) == gridDim.x - 1) { FENCE; for (int i = 0; i < gridDim.x; i++) *out += data[i]; *flag = 0; }";
    needs_each_fence("40 1", one_thread, 820.0);
    // As in NVIDIA's programming guide, with volatile data and no second fence.
    let volatile = "volatile int* v = data; v[b] = b + 1; FENCE;
        if (atomicAdd(flag, 1) == gridDim.x - 1) { int sum = 0; for (int i = 0; i < gridDim.x; i++) sum += v[i]; *out = sum; }";
    needs_each_fence("40 1", volatile, 820.0);
    let whole_blocks = "__shared__ bool is_last; data[b * 64 + t] = 1; FENCE; __syncthreads();
        if (t == 0) is_last = atomicAdd(flag, 1) == gridDim.x - 1;
        __syncthreads();
        if (is_last) { for (int i = 0; i < gridDim.x; i++) atomicAdd(out, data[i * 64 + 63 - t]); if (t == 0) *flag = 0; }";
    needs_each_fence("8 64", whole_blocks, 512.0);
    let fence_after_barrier = whole_blocks.replace("FENCE; __syncthreads();", "__syncthreads(); if (t == 0) FENCE;");
    needs_each_fence("8 64", &fence_after_barrier, 512.0);
}

#[test]
fn a_lock_orders_its_holders_even_in_one_warp() {
    let spinning = "while (atomicCAS(flag, 0, 1) != 0) {} FENCE; *out += 1; FENCE; atomicExch(flag, 0);";
    let flagged = "bool done = false;
        while (!done) if (atomicCAS(flag, 0, 1) == 0) { FENCE; *out += 1; FENCE; atomicExch(flag, 0); done = true; }";
    let ticket = "int mine = atomicAdd(flag, 1); while (*(volatile int*)(flag + 1) != mine) {}
        FENCE; *out += 1; FENCE; *(volatile int*)(flag + 1) = mine + 1;";
    let counting = "for (int tries = 0; atomicExch(flag, 1) != 0; tries++) atomicAdd(data, 1);
        FENCE; *out += 1; FENCE; atomicExch(flag, 0);";
    for lock in [spinning, flagged, ticket, counting] {
        needs_each_fence("3 40", lock, 120.0);
    }
    let after = needs_each_fence("1 32", &format!("{spinning}\ndata[t] = t;"), 32.0);
    assert_eq!(after.lines.iter().find(|line| line.line == 3).unwrap().counters.global_store_requests, 1);
}

#[test]
fn a_thread_may_wait_for_a_later_lane_warp_or_block() {
    let waits = [
        "while (atomicAdd(flag, 0) == 0) {}",
        "while (*(volatile int*)flag == 0) {}",
        "int seen = *(volatile int*)flag; while (!seen) seen = *(volatile int*)flag;",
        "for (int i = 0; *(volatile int*)flag == 0 && i >= 0; i++) {}",
        "for (;;) { if (*(volatile int*)flag) break; }",
    ];
    for wait in waits {
        for (launch, other) in [("1 2", "t == 1"), ("1 64", "t == 63"), ("5 1", "b == 4")] {
            let body = format!(
                "if (t + b == 0) {{ {wait} FENCE; *out = *data; }} else if ({other}) {{ *data = 7; FENCE; atomicExch(flag, 1); }}"
            );
            needs_each_fence(launch, &body, 7.0);
        }
    }
}

#[test]
fn paused_blocks_keep_their_own_shared_memory_and_order() {
    let backwards = "__shared__ int s[64]; s[t] = b; __syncthreads();
        if (t == 0 && b + 1 < gridDim.x) while (atomicAdd(flag + b + 1, 0) == 0) {}
        __syncthreads();
        if (t == 0) { *out += s[63]; FENCE; atomicExch(flag + b, 1); }";
    needs_each_fence("30 64", backwards, 435.0);
    let through_a_barrier = "__shared__ int go;
        if (b == 1) { if (t == 0) { *data = 7; FENCE; atomicExch(flag, 1); } return; }
        for (bool done = false; !done;) { if (t == 0) go = atomicAdd(flag, 0); __syncthreads(); done = go; __syncthreads(); }
        if (t == 33) *out = *data;";
    needs_each_fence("2 64", through_a_barrier, 7.0);
}

#[test]
fn a_fence_for_the_block_does_not_reach_another() {
    let body = "if (t + b == 0) { *data = 7; __threadfence_block(); atomicExch(flag, 1); }
        else { while (atomicAdd(flag, 0) == 0) {} __threadfence_block(); atomicMax(out, *data); }";
    assert_eq!(run("1 64", body).faults, []);
    assert_eq!(kinds_and_lines(&run("2 1", body)), [(Race, 3)]);
    let message = &run("2 1", &body.replacen("_block", "", 1)).faults[0].message;
    assert!(message.contains("needs a fence for the whole device"), "{message}");
}

#[test]
fn a_plain_read_may_seed_a_compare_and_swap_and_do_no_more() {
    let body =
        "int seen = *out, guess; do { guess = seen; seen = atomicCAS(out, guess, guess + 2); } while (seen != guess);";
    needs_each_fence("3 40", body, 240.0);
    assert_eq!(
        kinds_and_lines(&run("3 40", &body.replace("guess; do", "guess; data[b * 40 + t] = seen; do"))),
        [(Race, 2)]
    );
    assert_eq!(kinds_and_lines(&run("1 40", &format!("if (t == 39) *out = 1;\n{body}")))[0].0, Race);
}

#[test]
fn neither_a_plain_flag_nor_volatile_data_is_synchronisation() {
    let plain = run("1 64", "if (t == 0) while (*flag == 0) {}\nif (t == 32) *flag = 1;");
    assert_eq!(kinds_and_lines(&plain), [(Race, 3)]);
    let in_step = "volatile int* v = data; v[t] = t; __syncthreads(); for (int s = 16; s; s /= 2) if (v[t + s] > v[t]) v[t] = v[t + s];";
    assert_eq!(kinds_and_lines(&run("1 32", in_step)), [(Race, 2)]);
}

#[test]
fn a_barrier_across_the_grid_orders_every_block() {
    let body = "for (int round = 0; round < 3; round++) { data[b * 64 + t] += 1; SYNC;
        if (b == round) atomicAdd(out, data[511 - t]); SYNC; }";
    let sync = "cooperative_groups::this_grid().sync()";
    let with_header = |body: &str| format!("#include <cooperative_groups.h>\n{}", kernel(&body.replace("SYNC", sync)));
    let report = cuda(&with_header(body), &format!("8 64 {BUFFERS}"));
    assert_eq!((values(&report, "out")[0], report.totals.barriers), (384.0, 48));
    let faults =
        |body: &str, launch: &str| try_cuda(&with_header(body), &format!("{launch} {BUFFERS}")).unwrap().faults;
    assert_eq!(faults(&body.replacen("SYNC", "__syncthreads()", 1), "8 64")[0].kind, Race);
    let absent = &faults("if (b == 1) return; SYNC;", "3 64")[0];
    assert!(absent.kind == Deadlock && absent.message.contains("1 of its 3 blocks ended"), "{absent:?}");
    let crowded = &faults("SYNC;", "265 1024")[0];
    assert!(crowded.kind == Limit && crowded.message.contains("at most 264"), "{crowded:?}");
}

#[test]
fn a_deadlock_says_who_waits_for_what() {
    let report = run("1 64", "while (atomicCAS(flag + 2, 0, 1) != 0) {}\n__syncthreads();\natomicExch(flag + 2, 0);");
    let wanted = "thread 1 of block 0 waits in this loop for `flag[2]` to change, and no thread can go on to change it; \
        1 thread waits at the barrier on line 3";
    assert_eq!((kinds_and_lines(&report), &*report.faults[0].message), (vec![(Deadlock, 2)], wanted));
    let all_arrive = "if (t == 0) { atomicAdd(flag, 1); while (*(volatile int*)flag < gridDim.x) {} }";
    assert_eq!(run("264 1024", all_arrive).faults, []);
    let fault = &run("265 1024", all_arrive).faults[0];
    assert!(fault.kind == Deadlock && fault.message.contains("holds only 264"), "{fault:?}");
    assert_eq!(kinds_and_lines(&run("1 1", "while (data[t] == 0) {}")), [(Limit, 2)]);
}

#[test]
fn a_loop_that_gives_up_is_no_deadlock() {
    let body = "int tries = 0; while (*(volatile int*)flag == 0 && ++tries < 500) {} atomicMax(out, tries);";
    needs_each_fence("2 40", body, 500.0);
    let delay = run("1 32", "volatile int own[1]; for (own[0] = 0; own[0] < t; own[0] = own[0] + 1) {} data[t] = t;");
    assert_eq!((delay.faults, delay.totals.global_store_requests), (vec![], 1));
}

fn run_in(language: Language, source: &str, launch: &str) -> Report {
    run_with(language, source, launch, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

#[test]
fn numba_has_fences_and_a_barrier_across_the_grid() {
    let run = |body: &str| {
        let source = format!("from numba import cuda\n@cuda.jit\ndef k(lock, out):\n{body}");
        run_in(Language::Python, &source, "3 40 lock=zeros:1:int32 out=zeros:2")
    };
    let locked = "    while cuda.atomic.cas(lock, 0, 0, 1) != 0:\n        pass\n    cuda.threadfence()\n    out[0] += 1\n    \
        cuda.threadfence()\n    cuda.atomic.exch(lock, 0, 0)\n";
    let across = "    grid = cuda.cg.this_grid()\n    cuda.atomic.add(out, 1, 1)\n    grid.sync()\n    \
        if cuda.grid(1) == 0:\n        out[0] = out[1]\n";
    for (body, needed) in [(locked, "cuda.threadfence()"), (across, "grid.sync()")] {
        let report = run(body);
        assert_eq!((values(&report, "out")[0], report.faults), (120.0, vec![]));
        assert_eq!(run(&body.replacen(needed, "pass", 1)).faults[0].kind, Race);
    }
}

#[test]
fn rust_has_fences_orderings_and_volatile_flags() {
    let run = |body: &str| {
        let source = format!("#[kernel] pub unsafe fn k(lock: *mut u32, out: *mut u32) {{ {body} }}");
        run_in(Language::Rust, &source, "3 40 lock=zeros:2 out=zeros:1")
    };
    let ordered = "let lock = AtomicU32::from_ptr(lock);
        while lock.swap(1, Ordering::Acquire) != 0 {} *out += 1; lock.store(0, Ordering::Release);";
    let fenced = "while lock.read_volatile() != 119 - thread::index() {}
        thread::device_fence(); *out += 1; thread::grid_fence(); lock.write_volatile(120 - thread::index());";
    let weakenings = [
        (ordered, "Acquire", "Relaxed"),
        (ordered, "Release", "Relaxed"),
        (fenced, "thread::device_fence();", ""),
        (fenced, "thread::grid_fence();", ""),
    ];
    for (body, strong, weak) in weakenings {
        let report = run(body);
        assert_eq!((values(&report, "out")[0], report.faults), (120.0, vec![]));
        assert_eq!(run(&body.replace(strong, weak)).faults[0].kind, Race, "without {strong}");
    }
}

#[test]
fn a_lock_that_is_never_released_is_a_deadlock_after_its_holder_has_ended() {
    assert_eq!(kinds_and_lines(&run("1 32", "while (atomicCAS(flag, 0, 1)) {}\n*out += 1;")), [(Deadlock, 2)]);
}

#[test]
fn a_return_at_the_kernels_end_hides_no_barrier_in_a_branch() {
    assert_eq!(kinds_and_lines(&run("1 64", "if (t < 40) __syncthreads();\nreturn;")), [(Barrier, 2)]);
    assert_eq!(run("1 64", "if (t < 40) __syncthreads(); else return;").faults, []);
}

#[test]
fn a_return_from_a_function_excuses_a_thread_from_the_barriers_in_it() {
    let faults = |helper: &str, after: &str| {
        let source = format!(
            "from numba import cuda\n@cuda.jit(device=True)\ndef helper(t):\n{helper}\n\
             @cuda.jit\ndef k(a):\n    t = cuda.threadIdx.x\n    helper(t)\n{after}\n"
        );
        let report = run_with(Language::Python, &source, "1 64 a=zeros:1", &Options::default()).unwrap();
        report.faults.iter().map(|fault| fault.kind).collect::<Vec<_>>()
    };
    let (leave, in_branch) = ("    if t >= 40:\n        return\n", "    if t < 40:\n        cuda.syncthreads()\n");
    assert_eq!(faults(&format!("{leave}    cuda.syncthreads()"), ""), []);
    let in_loop =
        "    for i in range(t // 32 + 2):\n        cuda.syncthreads()\n        if t < 32:\n            return";
    assert_eq!(faults(in_loop, ""), []);
    assert_eq!(faults(&format!("{in_branch}    return"), ""), [Barrier]);
    assert_eq!(faults(leave, in_branch), [Barrier]);
}

#[test]
fn the_advice_for_a_race_is_one_that_mends_it() {
    for (body, advice) in [
        ("*out += 1;", "several threads update it at once, so use an atomic"),
        ("atomicAdd(flag, 1);\ndata[t] = *flag;", "make both atomic, or put a barrier between"),
    ] {
        let faults = run("1 32", body).faults;
        assert!(faults[0].message.contains(advice), "{faults:?}");
    }
}
