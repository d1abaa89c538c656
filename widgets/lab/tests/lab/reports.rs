//! What a report holds beyond the totals.

use serde_json::{Value, json};
use warpbook_lab::{Colour, Language, Options, Space, WarpId};

use crate::{cuda, run_with};

const COLUMNS: &str = "__device__ float get(const float* p) {
        return *p;
    }
    __global__ void k(float* a) {
        __shared__ float s[64][32];
        int t = threadIdx.x;
        s[t][0] =
            get(a + t * (t < 32 ? 1 : 8));
        if (t % 4 == 0)
            a[512 + t] = s[t][0];
    }";

#[test]
fn each_line_has_its_cost_its_ideal_and_its_divergence() {
    let report = cuda(COLUMNS, "1 64 a=iota:600");
    let line = |number| &report.lines.iter().find(|line| line.line == number).unwrap().counters;
    assert_eq!(
        (line(2).global_load_sectors, line(2).ideal_global_load_sectors, line(2).global_load_requests),
        (36, 8, 2)
    );
    assert_eq!((line(7).shared_store_wavefronts, line(7).ideal_shared_store_wavefronts), (64, 2));
    assert_eq!((line(8).branches, line(8).divergent_branches, line(9).divergent_branches), (2, 0, 2));
    assert_eq!((line(9).active_lanes(), line(10).active_lanes()), (32.0, 8.0));
    assert_eq!(report.shared_bytes, 64 * 32 * 4);
}

#[test]
fn the_worst_warp_of_a_line_can_be_watched() {
    let mut options = Options::default();
    options.watch = cuda(COLUMNS, "1 64 a=iota:600").lines[0].worst_warp;
    assert_eq!(options.watch, Some(WarpId { block: 0, warp: 1 }));
    let accesses = run_with(Language::Cuda, COLUMNS, "1 64 a=iota:600", &options).unwrap().accesses;
    let seen: Vec<_> = accesses.iter().map(|it| (it.line, it.space, &*it.array, it.access.mask)).collect();
    let (all, some, global, shared) = (u32::MAX, 0x1111_1111, Space::Global, Space::Shared);
    assert_eq!(seen, [(2, global, "a", all), (7, shared, "s", all), (10, shared, "s", some), (10, global, "a", some)]);
    assert_eq!(accesses[0].access.address(1), Some(accesses[0].array_start + 33 * 8 * 4));
}

#[test]
fn atomics_shuffles_and_barriers_are_counted_apart() {
    let source = "__global__ void k(int* a) { extern __shared__ int s[]; s[9] = 0; __syncthreads();
        atomicAdd(s + 9, __shfl_xor_sync(~0u, 1, 1)); if (threadIdx.x < 3) atomicAdd(a, 1); }";
    let report = cuda(source, "2 64 a=zeros:1");
    let totals = &report.totals;
    assert_eq!((totals.shared_atomics, totals.global_atomics, totals.shuffles, totals.barriers), (128, 6, 4, 2));
    assert_eq!((totals.global_store_sectors, totals.shared_load_wavefronts, report.shared_bytes), (0, 0, 40));
}

#[test]
fn json_holds_every_number_exactly() {
    let source = r#"__global__ void k(float* f, size_t* u) {
        f[0] = NAN, f[1] = -INFINITY, f[2] = 0.1f, f[3] = 1e30f, f[4] = -0.0f, f[5] = 16777218; *u = ~0ull;
        printf("\"\\\n\t\1é");
    }"#;
    let text = cuda(source, "1 1 f=zeros:6 u=zeros:1").to_json();
    let json: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(json["buffers"], json!({"f": ["nan", "-inf", 0.1, 1e30, -0.0, 16777218.0], "u": [u64::MAX]}));
    assert_eq!((&json["output"], &json["lines"][0]["line"]), (&json!("\"\\\n\t\u{1}é"), &json!(2)));
}

#[test]
fn printf_follows_c_and_keeps_each_threads_text_together() {
    let source = r#"__global__ void k() {
        printf("%d|%-4d|%04d|%u|%lld|%X|%c|%s|%%\n", threadIdx.x, -5, -5, -1, -1ll << 40, 255, 'a', "so" "me");
        if (threadIdx.x) printf("%f %+8.2f %e %g %g %.3g\n", 1.5f, 2.345, 1234.5, 0.0001, 1e-5, 1234567.0);
    }"#;
    let row = "|-5  |-005|4294967295|-1099511627776|FF|a|some|%\n";
    let wanted = format!("0{row}1{row}1.500000    +2.35 1.234500e+03 0.0001 1e-05 1.23e+06\n");
    assert_eq!(cuda(source, "1 2").output, wanted);
    let flood = cuda("__global__ void k() { printf(\"%200d\", 0); }", "4 1024").output;
    assert!(flood.len() < 70_000 && flood.ends_with("left out)\n"));
}

#[test]
fn a_precision_gives_a_whole_number_its_least_digits() {
    let source = r#"__global__ void k() {
        printf("%.3d|%.2X|%5.2d|%06.3d|%+.2i|%.1u|%.2o|%.0d|", 5, 10, 7, -5, 0, 100, 7, 0);
    }"#;
    assert_eq!(cuda(source, "1 1").output, "005|0A|   07|  -005|+00|100|07||");
}

#[test]
fn colours_cover_unfinished_text() {
    let spans = Language::Cuda.colour("#define N 1e-3f // é\nfloat x = f(threadIdx.x, \"a\\\"\n/* b");
    let coloured: Vec<_> = spans.into_iter().filter(|span| span.0 != Colour::Plain).collect();
    let wanted = [
        (Colour::Directive, "#define"),
        (Colour::Number, "1e-3f"),
        (Colour::Comment, "// é"),
        (Colour::Type, "float"),
        (Colour::Function, "f"),
        (Colour::Builtin, "threadIdx"),
        (Colour::String, "\"a\\\""),
        (Colour::Comment, "/* b"),
    ];
    assert_eq!(coloured, wanted);
}

#[test]
fn long_buffers_print_every_number_of_every_length() {
    let source =
        "__global__ void k(int* a, double* none) { int i = blockIdx.x * 256 + threadIdx.x; a[i] = i * i - 1; }";
    let report = cuda(source, "64 256 a=zeros:16384 none=zeros:0");
    let json: Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(json["buffers"], json!({"a": (0..16384).map(|i| i * i - 1).collect::<Vec<i64>>(), "none": []}));
}
