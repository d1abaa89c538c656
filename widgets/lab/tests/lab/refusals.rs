//! Python and Rust: what runs here but Numba or rustc would refuse, and what is said of a name that is not found.
//!
//! Each Python case was compiled with Numba 0.68.1 and numba-cuda 0.30.4, to learn whether it is refused.

use warpbook_lab::{Error, Language, Options, Report};

use crate::{python, run_with, rust, values};

fn in_python(body: &str) -> Result<Report, Error> {
    run_with(Language::Python, &python::kernel(body), "1 1 a=iota:4", &Options::default())
}

fn in_rust(body: &str) -> Result<Report, Error> {
    run_with(Language::Rust, &rust::kernel("u32", body), "1 1 a=iota:4 out=zeros:4", &Options::default())
}

/// Each case is a kernel's body, and a part of its one warning, or nothing if it has none.
#[track_caller]
fn check_warnings(run: fn(&str) -> Result<Report, Error>, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let report = run(body).unwrap_or_else(|error| panic!("{error}\n{body}"));
        let warnings: Vec<_> = report.warnings.into_iter().map(|warning| Error::from(warning).message).collect();
        assert_eq!(warnings.len(), usize::from(!expected.is_empty()), "{warnings:?}\n{body}");
        assert!(warnings.iter().all(|warning| warning.contains(expected)), "{warnings:?}\n{body}");
    }
}

/// Each case is a kernel's body, and how its error ends.
#[track_caller]
fn check_errors(run: fn(&str) -> Result<Report, Error>, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let message = run(body).err().unwrap_or_else(|| panic!("this runs: {body}")).message;
        assert!(message.ends_with(expected), "{message}\n{body}");
    }
}

#[test]
fn what_numba_refuses_runs_with_a_warning() {
    let cases = [
        ("for i in range(2): a[i] = math.rsqrt(a[1])", "no `math.rsqrt`: write `cuda.libdevice.rsqrt`"),
        ("a[0] = math.arcsin(a[1])", "write `numpy.arcsin`"),
        ("a[0] = np.abs(a[1])", "no `numpy.abs` for kernels: write plain `abs`"),
        ("a[0] = np.erf(a[1])", "write `math.erf`"),
        ("a[0] = np.f4(a[1])", "`numpy` has no `f4`"),
        ("a[0] = a[t > 0]", "cannot be a truth value"),
        ("a[0] = (a[1], 2.0)[t]", "differ in type"),
        ("cuda.atomic.add(a, 0, val=1)", "leave out `val=`"),
        ("a[0] = cuda.syncthreads_count(t > 0)", "takes an integer"),
        ("a[0] = float32('inf')", "takes no string"),
        ("s = cuda.shared.array(4, float32, alignment=3)", "power of 2"),
        ("if False:\n    if t:\n        a[0] = = 1", "never runs, but the lab cannot read it"),
    ];
    check_warnings(in_python, &cases);
}

#[test]
fn what_numba_takes_has_no_warning() {
    let cases = [
        "a[0] = np.arcsin(a[1]) + math.gamma(a[2]) + cuda.libdevice.fast_expf(a[3]) + cuda.libdevice.erf(a[1])",
        "a[0] = cuda.shfl_sync(mask=1, value=a[1], src_lane=0) + cuda.grid(ndim=1) + float('inf')",
        "a[0] = cuda.types.float16(a[1]) + cuda.bfloat16(a[2])",
        // Numba drops these branches before it looks at names or types.
        "if False: a[0] = banana",
        "if a.ndim == 2: a[0, 0] = 1",
    ];
    check_warnings(in_python, &cases.map(|body| (body, "")));
}

#[test]
fn python_suggests_near_names_and_names_what_it_lacks() {
    let cases = [
        ("total = 1\na[0] = totla", "did you mean `total`?"),
        ("cuda.syncthread()", "did you mean `syncthreads`?"),
        ("a[cuda.threadidx.x] = 1", "did you mean `threadIdx`?"),
        ("cuda.atomic.addd(a, 0, 1)", "did you mean `add`?"),
        ("a[0] = math.sqr(2)", "did you mean `sqrt`?"),
        ("a[0] = a.shpae[0]", "did you mean `shape`?"),
        ("s = cuda.shared.array(4, np.flaot32)", "did you mean `float32`?"),
        ("s = cuda.shared.array(4, dtpye=float32)", "did you mean `dtype`?"),
        ("a[0] = cuda.libdevice.fast_sqrtf(a[1])", "`cuda.libdevice.fast_sqrtf`, or it is misspelt"),
        ("a[0] = math.e4m3_code(1)", "`math.e4m3_code`, or it is misspelt"),
        ("for i in reversed(range(2)): pass", "the lab does not support `reversed` in a kernel"),
        ("a[...] = 1", "the lab does not support `...`"),
        ("a[0] = cuda.fp16.hadd(a[0], a[1])", "the lab does not support `cuda.fp16`"),
        ("a[0] = math.nextafter(a[0], a[1])", "the lab does not support `math.nextafter`"),
    ];
    check_errors(in_python, &cases);
}

#[test]
fn types_come_from_numba_cuda_too() {
    let source = "from numba import cuda\nfrom numba.cuda import float32, void\nfrom numba.cuda.types import *\n\
        @cuda.jit(void(float32[:]))\ndef k(a):\n    a[0] = int32(2.5) + cuda.uint8(257)";
    assert_eq!(values(&python::python(source, "1 1 a=zeros:1"), "a"), [3.0]);
}

#[test]
fn a_kernel_in_a_function_keeps_what_it_saw_at_its_first_launch() {
    let source = "import numpy as np\nfrom numba import cuda\ndef demo():\n    table = np.array([5.0])\n    n = 1\n    \
        @cuda.jit\n    def look(out):\n        out[0] = table[0] * n\n    n = 2\n    \
        look[1, 1](cuda.device_array(1))\n    table[:] = [7.0]\n    n = 3\ndemo()\n";
    assert_eq!(values(&python::python(source, "1 1 out=zeros:1"), "out"), [10.0]);
}

#[test]
fn what_rustc_refuses_runs_with_a_warning() {
    let cases = [
        ("warp::sync_threads();", "write `thread::sync_threads`"),
        ("*out = banana::lane_id();", "`lane_id` is not in `banana`"),
        ("*out = __select(true, 1, 2);", "there is no `__select`"),
        ("*out = t.abs();", "`u32` has no `abs`"),
        ("*out = (t as i32).next_power_of_two() as u32;", "`i32` has no `next_power_of_two`"),
        ("let x = f32::from(t);", "cannot turn `u32` into `f32`: write `as f32`"),
        ("let i: usize = t.into();", "cannot turn `u32` into `usize`"),
        ("let i = u64::from(t as i32);", "cannot turn `i32` into `u64`"),
        (
            "atomic_fetch_max_f32_device(out as *mut f32, Ordering::Relaxed, 1.0);",
            "has no `atomic_fetch_max_f32_device`",
        ),
        ("let x = f64::from(t) + f64::from(0.5f32); let i: i64 = t.into(); let n = usize::from(t as u16);", ""),
        ("use cuda_std::thread as th; th::sync_threads(); *out = t.rem_euclid(3) + (t as i32).abs() as u32;", ""),
        ("atomic_store_release_32_block(out, 1); atomic_compare_and_swap_u32_system(out, 1, 2, Ordering::SeqCst);", ""),
    ];
    check_warnings(in_rust, &cases);
}

#[test]
fn rust_suggests_near_names_and_names_what_it_lacks() {
    let cases = [
        ("atomic_banana_add_relaxed_u32_device(out, 1);", "did you mean `atomic_fetch_add_relaxed_u32_device`?"),
        (
            "atomic_fetch_add_relaxed_u8_device(out as *mut u8, 1);",
            "did you mean `atomic_fetch_add_relaxed_u32_device`?",
        ),
        ("let total = 1; *out = totla;", "did you mean `total`?"),
        ("thread::sync_thread();", "did you mean `sync_threads`?"),
        ("*out = a.lne() as u32;", "did you mean `len`?"),
        ("let x: usise = 0;", "did you mean `usize`?"),
        ("let o = Ordering::Relaxd;", "did you mean `Relaxed`?"),
        ("struct S { width: u32 } *out = S { width: 1 }.widht;", "did you mean `width`?"),
        ("atomic_fetch_inc_relaxed_u32_device(out);", "does not support `atomic_fetch_inc_relaxed_u32_device`"),
        ("let v = Vec::new();", "does not support `Vec::new`"),
    ];
    check_errors(in_rust, &cases);
}
