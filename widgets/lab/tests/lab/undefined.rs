//! A value that was never set is a fault where it matters, and nowhere else.

use warpbook_lab::FaultKind::Undefined;
use warpbook_lab::{Language, Options, Report};

use crate::{kinds_and_lines, run_with, try_cuda, values};

/// The body starts on line 2.
fn run(body: &str) -> Report {
    let source = format!("__global__ void k(int* a) {{ __shared__ int s[32]; int t = threadIdx.x;\n{body}\n}}");
    try_cuda(&source, "1 32 a=iota:128").unwrap_or_else(|error| panic!("{error}\n{body}"))
}

#[test]
fn an_undefined_value_is_reported_where_it_is_used_and_names_where_it_came_from() {
    let cases = [
        ("int sum;\nfor (int i = 0; i < 3; i++) sum += i; a[t] = sum;", "writes an undefined value to `a[0]`", "`sum`"),
        ("int x; if (t != 5) x = 1;\na[t] = x;", "thread 5 of", "`x`"),
        ("int i;\nt = a[i + 1];", "computes an address", "`i`"),
        ("int x;\nif (x > 0) a[t] = 1;", "branches on", "`x`"),
        ("int x;\natomicAdd(a, x);", "writes an undefined", "`x`"),
        ("int own[32]; own[t] = 1;\na[t] = own[31 - t];", "writes an undefined", "shared memory"),
        ("int2 p; p.x = 1;\nint2 q = p; a[t] = q.y;", "writes an undefined", "`p`"),
        ("int x; if (t) x = 1; s[t] = x; __syncthreads();\na[t] = s[31 - t];", "thread 31 of", "`x`"),
        ("int x; if (t) x = 1;\na[t] = __shfl_xor_sync(~0u, x, 3);", "thread 3 of", "`x`"),
        ("if (t >= 20) return; int v = __shfl_down_sync(~0u, t, 16);\na[t] = v;", "thread 4 of", "the shuffle"),
        ("int x;\nprintf(\"%d\", x);", "prints an undefined value", "`x`"),
        ("int4 sum; sum.x += 1;\n((int4*)a)[t] = sum;", "writes an undefined", "`sum`"),
        ("int x; x += 1;\nmemcpy(a + t, &x, 4);", "writes an undefined", "`x`"),
        (
            "if (t >= 20) return; int v = __shfl_down_sync(~0u, t, 16);\nif (v > 0) a[t] = 1;",
            "branches on",
            "the shuffle",
        ),
        (
            "if (t >= 20) return; int v = __shfl_down_sync(~0u, t, 16), best = t; if (v > best) best = 0;\na[t] = best;",
            "thread 4 of",
            "the shuffle",
        ),
        (
            "if (t >= 20) return; int2 p = {t, t}; if (__shfl_down_sync(~0u, t, 16) > t) p.y = 0;\n((int2*)a)[t] = p;",
            "thread 4 of",
            "the shuffle",
        ),
        ("for (int i = 0; i < 2; i++) { int own[2]; if (i == 0) own[0] = 1;\na[t] = own[0]; }", "writes an", "`own`"),
    ];
    for (body, what, origin) in cases {
        let report = run(body);
        assert_eq!(kinds_and_lines(&report), [(Undefined, 3)], "{body}");
        let fault = &report.faults[0];
        assert!(
            fault.other_line == Some(2) && fault.message.contains(what) && fault.message.contains(origin),
            "{fault:?}"
        );
    }
}

#[test]
fn one_that_is_never_used_is_no_fault() {
    for body in [
        "int x; int y = x + 1; a[t] = t;",
        "int x; if (t < 9) x = 1; if (t < 9) a[t] = x;",
        "int x; if (t < 9) x = 1; a[t] = t < 9 ? x : 0;",
        "int x; if (t == 0) x = 1; a[t] = __shfl_sync(~0u, x, 0);",
        "int x; if (t == 0) x = 1; s[t] = x; __syncthreads(); a[t] = s[0];",
        "int x; s[t] = x; s[t] = 1; a[t] = s[t] + (x & 0);",
        "int own[8]; own[t % 8] = 1; a[t] = own[t % 8];",
        "struct P { char c; int i; } p; p.c = 1; p.i = 2; ((P*)a)[t] = p;",
        "struct P { char c; int i; } p; p.c = 1; p.i = t + 2; memcpy(a + 2 * t, &p, sizeof p);",
        "if (t >= 20) return; int v = __shfl_down_sync(~0u, t, 16); if (t + 16 < 20) a[t] = v;",
    ] {
        assert_eq!(run(body).faults, [], "{body}");
    }
}

#[test]
fn the_upper_lanes_of_a_reduction_may_choose_between_values_that_nobody_uses() {
    for choice in [
        "if (other.x > best.x) best = other;",
        "best = other.x > best.x ? other : best;",
        "if (other.x > best.x || (other.x == best.x && other.y < best.y)) { best.x = other.x; best.y = other.y; }",
        "int y = best.y; if (other.x > best.x) y = other.y; best = {max(other.x, best.x), y};",
    ] {
        let report = run(&format!(
            "if (t >= 16) return; int2 best = {{t * 5 % 16, t}};
            for (int step = 8; step > 0; step /= 2) {{
                int2 other = {{__shfl_down_sync(0xffff, best.x, step), __shfl_down_sync(0xffff, best.y, step)}};
                {choice}
            }}
            if (t == 0) *(int2*)a = best;"
        ));
        assert_eq!((&report.faults[..], &values(&report, "a")[..2]), (&[][..], &[15.0, 3.0][..]), "{choice}");
    }
}

#[test]
fn unsetting_an_array_counts_as_no_instruction() {
    assert!(run("int own[4];\nown[0] = 1; a[t] = own[0];").lines.iter().all(|line| line.line != 2));
}

#[test]
fn python_and_rust_have_unset_locals_too() {
    let python = "from numba import cuda, int32\n@cuda.jit\ndef k(a):\n    own = cuda.local.array(2, int32)\n    \
        own[0] = 1\n    a[0] = own[INDEX]\n";
    let rust = "#[kernel] pub unsafe fn k(a: *mut f32) {\n\n\nlet mut own = [MaybeUninit::<f32>::uninit(); 2];\n\
        own[0].write(1.0);\n*a = own[INDEX].assume_init(); }";
    for (language, source) in [(Language::Python, python), (Language::Rust, rust)] {
        let run =
            |index| run_with(language, &source.replace("INDEX", index), "1 1 a=zeros:1", &Options::default()).unwrap();
        assert_eq!((run("0").faults, kinds_and_lines(&run("1"))), (vec![], vec![(Undefined, 6)]));
    }
}
