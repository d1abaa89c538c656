//! Whole programs that are wrong or too large.

use warpbook_lab::FaultKind::{self, Arithmetic, Assertion, Host, Limit, OutOfBounds, Race};
use warpbook_lab::{ProgramOptions, limits};

use crate::programs::{run_main, run_source};

const MEMORY: &str = "int *d, *m, *p; int* h = (int*)malloc(128); cudaMalloc(&d, 128); cudaMallocManaged(&m, 128); \
    cudaMallocHost(&p, 128); cudaStream_t s, t; cudaStreamCreate(&s); cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking);";

/// Each body, which starts on line 2, must give just one fault, of this kind, on this line and with these words.
fn check(declarations: &str, cases: &[(&str, FaultKind, u32, &str)]) {
    let wrong = cases.iter().filter_map(|&(body, kind, line, words)| {
        let faults = run_main(declarations, &format!("{MEMORY}\n{body}")).faults;
        let is_right = matches!(&faults[..], [it] if (it.kind, it.line) == (kind, line) && it.message.contains(words));
        (!is_right).then(|| format!("{body}\n    {faults:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_hosts_own_mistakes_name_the_line_and_the_fix() {
    check(
        "__device__ int counter; int deep(int n) { return deep(n + 1) + 1; }",
        &[
            ("d[0] = 1;", Host, 2, "writes `d`, which is in the GPU's memory: copy it with `cudaMemcpy`"),
            ("memcpy(h, d, 4);", Host, 2, "`memcpy` reads `d`"),
            ("return counter;", Host, 2, "`cudaMemcpyFromSymbol`"),
            ("for (int i = 0; i <= 32; i++)\nh[i] = i;", Host, 3, "at byte 128 of `h`"),
            ("free(h);\nreturn h[0];", Host, 3, "freed on line 2"),
            ("free(h);\nfree(h);", Host, 3, "already freed on line 2"),
            ("free(d);", Host, 2, "free it with `cudaFree`"),
            ("h = nullptr; *h = 1;", Host, 2, "null pointer"),
            ("char name[4]; strcpy(name, \"four\");", Host, 2, "`strcpy` writes 5 bytes of `name`"),
            ("printf(\"%d %d\", 1);", Host, 2, "too few arguments"),
            ("fprintf(fopen(\"out\", \"w\"), \"a\");", Host, 2, "not open"),
            ("cudaDeviceReset();\nreturn m[0];", Host, 3, "freed on line 2"),
            ("deep(0);", Host, 1, "overflows the stack"),
            ("return 1 / h[0];", Arithmetic, 2, "by zero"),
            ("assert(h[0] == 1);", Assertion, 2, "assert"),
        ],
    );
}

#[test]
fn misuse_of_the_runtime_names_the_line_and_the_fix() {
    check(
        "__device__ int table[32]; void inside(void*) { cudaDeviceSynchronize(); }",
        &[
            ("fill<<<1, 32>>>(h, 0);", Host, 1, "launched on line 2"),
            ("fill<<<1, 33>>>(d, 0);", OutOfBounds, 1, "`d"),
            ("cudaFree(d); fill<<<1, 32>>>(d, 0);", Host, 1, "freed"),
            ("fill<<<1, 32>>>(table, 0);", Host, 2, "`cudaGetSymbolAddress`"),
            ("cudaMalloc(&d, 32);\ncudaMemcpy(d, h, 128, cudaMemcpyHostToDevice);", Host, 3, "`sizeof`"),
            ("cudaMemcpy(h, d, 128, cudaMemcpyHostToDevice);", Host, 2, "the destination comes first"),
            ("cudaMemcpy(&d, h, 8, cudaMemcpyHostToDevice);", Host, 2, "is in host memory"),
            ("int* q = nullptr; cudaMalloc((void**)q, 4);", Host, 2, "`&x`"),
            ("fill<<<256, 4096>>>(d, 0);", Host, 2, "the blocks first"),
            ("fill<<<10 / 32, 32>>>(d, 0);", Host, 2, "round the count up"),
            ("fill<<<1, 32, 65536>>>(d, 0);", Host, 2, "`cudaFuncSetAttribute`"),
            ("cudaStreamDestroy(s);\nfill<<<1, 32, 0, s>>>(d, 0);", Host, 3, "stream that does not exist"),
            ("cudaLaunchHostFunc(s, inside, nullptr);", Host, 1, "callback"),
            ("for (int i = 0; i < 100; i++) cudaFree(h);", Host, 2, "free it with `free`"),
        ],
    );
}

#[test]
fn what_cuda_does_not_order_is_a_race() {
    check(
        "",
        &[
            (
                "fill<<<1, 32>>>(m, 1);\nreturn m[3];",
                Race,
                3,
                "byte 12 of `m`, which the launch of `fill` on line 2 writes",
            ),
            ("add<<<1, 32>>>(d, p);\np[0] = 1;", Race, 3, "cudaDeviceSynchronize"),
            ("cudaMemcpyAsync(p, d, 128, cudaMemcpyDeviceToHost, s);\nreturn p[0];", Race, 3, "the copy on line 2"),
            ("fill<<<1, 32, 0, s>>>(m, 1); cudaStreamSynchronize(t);\nreturn m[0];", Race, 3, "without waiting"),
            ("fill<<<1, 32, 0, s>>>(d, 1);\nadd<<<1, 32, 0, t>>>(m, d);", Race, 3, "`cudaStreamWaitEvent`"),
            ("fill<<<1, 32, 0, t>>>(d, 1);\ncudaMemcpy(h, d, 128, cudaMemcpyDeviceToHost);", Race, 3, "another stream"),
            ("fill<<<1, 32, 0, t>>>(d, 1);\ncudaFreeAsync(d, s);", Race, 3, "`cudaFreeAsync`"),
            (
                "cudaEvent_t e; cudaEventCreate(&e); cudaEventRecord(e, s); fill<<<1, 32, 0, s>>>(m, 1);
                cudaEventSynchronize(e); return m[0];",
                Race,
                3,
                "on line 2",
            ),
        ],
    );
}

#[test]
fn what_is_legal_but_doubtful_gets_a_warning() {
    for (body, words) in [
        ("cudaMemcpy(d, h, 32, cudaMemcpyHostToDevice);", "only 32 of the 128 bytes"),
        ("int* e; cudaMalloc(&e, 128); cudaMemcpy(e, d, 128, cudaMemcpyDeviceToHost);", "in the GPU's memory"),
        ("free(new int[4]);", "came from `new[]`"),
    ] {
        let report = run_main("", &format!("{MEMORY}\n{body}"));
        assert!(report.is_success() && report.warnings[0].message.contains(words), "{body}: {report:?}");
    }
    let in_pieces = "for (int i = 0; i < 4; i++) cudaMemcpy(d + 8 * i, h + 8 * i, 32, cudaMemcpyHostToDevice);";
    assert_eq!(run_main("", &format!("{MEMORY}\n{in_pieces}")).warnings, []);
}

#[test]
fn a_program_that_is_too_large_is_told_what_to_reduce() {
    check(
        "__global__ void work(int* a) { int n = 0; for (int i = 0; i < 1000; i++) n += a[i % 32]; if (n) a[0] = n; }",
        &[
            ("cudaMalloc(&d, 1 << 30);", Limit, 2, "256 MiB"),
            ("h = new int[1 << 30];", Limit, 2, "512 MiB"),
            ("fill<<<1 << 20, 1024>>>(d, 0);", Limit, 2, "1,048,576 blocks"),
            ("work<<<16000, 1024>>>(d);", Limit, 2, "times the lab's limit"),
            ("for (int i = 0; i < 100000; i++)\nfor (int j = 0; j < 100000; j++) h[0] += j;", Limit, 2, "turns to go"),
            ("for (int i = 0; i < 1000000; i++)\nfill<<<1, 1>>>(d, i);", Limit, 2, "launches"),
        ],
    );
}

#[test]
fn a_long_loop_that_can_leave_early_is_not_projected() {
    let body = "int n = 0; for (int i = 0; i < 2000000000; i++) if (++n == 2000000) break; printf(\"%d\", n);";
    assert_eq!(run_main("", body).output, "2000000");
}

#[test]
fn endless_programs_end() {
    let mut options = ProgramOptions::default();
    (options.max_host_steps, options.max_steps) = (100_000, 100_000);
    for body in ["for (;;) {}", "for (;;) malloc(1);", "for (;;) k<<<1, 1>>>(0);", "k<<<1, 1>>>(1);", "atexit(again);"]
    {
        let text = format!(
            "__global__ void k(int n) {{ while (n) {{}} }} void again() {{ atexit(again); }} int main() {{ {body} }}"
        );
        assert_eq!(run_source(&text, &options).faults.last().map(|fault| fault.kind), Some(Limit), "{body}");
    }
    let report = run_main("", "for (int i = 0; i < 200; i++) printf(\"%30000d\", i);");
    assert!(report.output.len() < limits::PROGRAM_OUTPUT_BYTES + 100 && report.output.ends_with("left out)\n"));
}

#[test]
fn each_misuse_returns_what_it_did_on_an_h100() {
    // The lab does not tell `__trap` from `assert`.
    const DIFFERENT: [&str; 1] = ["38"];
    // CUDA's only error that is no fault.
    const OUT_OF_MEMORY: &str = "cudaErrorMemoryAllocation";
    let cases = include_str!("../programs/misuse.txt").lines().filter_map(|line| line.split_once(' '));
    let wrong = cases.filter(|case| !DIFFERENT.contains(&case.0)).filter_map(|(number, wanted)| {
        let mut options = ProgramOptions::default();
        options.arguments = vec![number.into()];
        let report = run_source(include_str!("../programs/misuse.cu"), &options);
        let is_fault = wanted.contains("cudaError") && !wanted.contains(OUT_OF_MEMORY);
        let agrees = report.output.trim() == wanted && report.faults.is_empty() != is_fault;
        (!agrees).then(|| format!("{number}: wanted {wanted}, got {} {:?}\n", report.output, report.faults))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_stray_ampersand_in_a_copy_is_named() {
    check(
        "",
        &[
            ("cudaMemcpy(&d, h, 128, cudaMemcpyHostToDevice);", Host, 2, "the pointer `d`: drop the `&`"),
            ("cudaMemcpy(&h, d, 128, cudaMemcpyDeviceToHost);", Host, 2, "the pointer `h`: drop the `&`"),
        ],
    );
}

#[test]
fn a_memset_of_elements_for_bytes_gets_a_warning() {
    let warnings = |bytes: u32| run_main("", &format!("{MEMORY}\ncudaMemset(d, 0, {bytes});")).warnings;
    assert_eq!(warnings(32)[0].message, "this sets only 32 of the 128 bytes of `d`");
    assert_eq!(warnings(128), []);
}
