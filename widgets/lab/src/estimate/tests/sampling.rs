//! Profiles against the machine's exact counts, against an H100's counters, and against sums done on paper.

use warpbook_machine::estimate::profile::AccessKind::*;
use warpbook_machine::estimate::profile::Profile;
use warpbook_machine::estimate::sampling::{profile_job, profile_kernel};

use crate::device::Device;
use crate::diagnostic::Result;
use crate::estimate::EstimateOptions;
use crate::ir::KernelId;
use crate::machine::Job;
use crate::{Argument, FaultKind, Language, Launch, Options, Source, run_kernel};

/// A launch is written as its grid, its block and its arguments, with spaces between.
fn parse(launch: &str) -> (Launch, Vec<Argument>) {
    let words: Vec<_> = launch.split(' ').collect();
    let [grid, block] = [0, 1].map(|word| Launch::parse_size(words[word]).unwrap());
    (Launch::new(grid, block), words[2..].iter().map(|word| Argument::parse(word).unwrap()).collect())
}

fn try_profile(language: Language, source: &str, launch: &str) -> Result<Profile> {
    let (launch, arguments) = parse(launch);
    let program = language.compile_kernel(&Source::new(source), &launch, &arguments)?;
    profile_kernel(&program, &launch, &arguments, &EstimateOptions::default())
}

fn kernel(body: &str) -> String {
    format!("__global__ void k(float* x, int* y, int n) {{ int t = blockIdx.x * blockDim.x + threadIdx.x;\n{body}\n}}")
}

fn of_body(body: &str, launch: &str) -> Profile {
    try_profile(Language::Cuda, &kernel(body), launch).unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value - expected).abs() <= share * expected, "{value} is not within {share} of {expected}");
}

#[test]
fn counts_as_written_are_the_machines_although_turns_are_skipped() {
    let launch = "3 64 x=zeros:60000 y=random:192 n=700";
    for body in [
        "for (int i = t; i < 60000; i += 192) x[i] += 1;",
        "for (int i = n; i >= 0; i -= 3) x[t] += x[200 + i];",
        "for (float* p = x + t; p != x + t + 192 * 300; p += 192) *p = 1;",
        "float s = 0; for (int i = 0; i < n; i++) if (i < 3 * t) s += x[192 + i]; x[t] = s;",
        "float s = 0; for (int i = 0; i < n / 4; i++) for (int j = 0; j < i; j++) s += x[192 + j]; x[t] = s;",
        "float s = 0; for (int i = 0; i < 5 * y[t]; i++) s += x[192 + 9 * i + t % 2]; x[t] = s;",
        "int last = 0; for (int i = 0; i < n; i++) { x[t + 4096 * (last & 1)] = 1; last = i; }",
        "int a = 0, b = 0, c = 1; for (int i = 0; i < n; i++) { x[t + 4096 * (a & 1)] = 1; a = b; b = c; c += 3; }",
        "int a = 0; for (int i = 0; i < n; i++) { x[t + 4096 * (a != 0)] = 1; if (i < 0) continue; a = i; }",
        "int i = 0; do x[t] += 1; while (++i < n);",
        "__shared__ float s[128]; for (int i = 0; i < n; i++) { s[2 * threadIdx.x] = x[i]; __syncthreads(); y[t] = s[0]; __syncthreads(); }",
    ] {
        let ((shape, arguments), source) = (parse(launch), kernel(body));
        let report =
            run_kernel(&Source::new(&source), Language::Cuda, &shape, &arguments, &Options::default()).unwrap();
        let (profile, exact) = (of_body(body, launch), report.totals);
        assert_eq!((&report.faults[..], &profile.fault), (&[][..], &None), "{body}");
        assert_near(profile.written.of(GlobalLoad).sectors, exact.global_load_sectors as f64, 0.08);
        assert_near(profile.written.of(GlobalStore).sectors, exact.global_store_sectors as f64, 0.001);
        assert_near(profile.written.of(SharedStore).wavefronts, exact.shared_store_wavefronts as f64, 0.001);
    }
}

#[test]
fn counts_as_written_are_the_machines_although_a_number_wraps() {
    let launch = "1 32 x=zeros:32 y=zeros:1 n=5000";
    for body in [
        "short s = 0; for (int i = 0; i < n; i++) { if (s < 0) x[t] = 1; s += 10; }",
        "short s = 30000; for (int i = 0; i < n; i++, s++) if (s > 4000) x[t] = 1;",
        "for (int i = 0; i < n; i++) { short s = i + 30000; if (s > 0) x[t] = 1; }",
        "for (short s = 30000; s > 0; s++) x[t] = 1;",
        "for (unsigned short s = 64000; s != 900; s++) x[t] = 1;",
        "for (int i = 0; i < n; i++) { unsigned char c = i + t; if (c < 10) x[t] = 1; }",
        "unsigned h = 0; for (int i = 0; i < n; i++) { if (h < 1000000000u) x[t] = 1; h += 2000000; }",
        "for (int i = 0; i < n; i++) if ((unsigned)(i - 1000) < 500u) x[t] = 1;",
        "for (size_t i = 0; i < n; i++) if (i - 1000 < 500) x[t] = 1;",
    ] {
        let (shape, arguments) = parse(launch);
        let exact = crate::run(&kernel(body), Language::Cuda, &shape, &arguments, &Options::default()).unwrap().totals;
        let sectors = of_body(body, launch).written.of(GlobalStore).sectors;
        assert_eq!(sectors.round(), exact.global_store_sectors as f64, "{body}");
    }
}

#[test]
fn a_number_that_keeps_wrapping_does_not_use_up_the_sample() {
    let body = "for (int i = 0; i < n; i++) { unsigned char c = i; x[t] += 1; if (c < 10) y[t] = 1; }";
    let profile = of_body(body, "1 32 x=zeros:32 y=zeros:32 n=1000000000");
    assert_eq!(profile.unfinished_loops, []);
    assert_near(profile.written.of(GlobalLoad).requests, 1e9, 0.001);
}

const REGISTER_TILES: &str = "
__global__ void k(const float* a, const float* b, float* c, int n) {
  constexpr int T = 16 * R;
  __shared__ float sa[T][8], sb[8][T];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  float sum[R][R] = {};
  for (int base = 0; base < n; base += 8) {
    for (int i = threadIdx.x; i < T * 8; i += 256) {
      sa[i / 8][i % 8] = a[(blockIdx.y * T + i / 8) * n + base + i % 8];
      sb[i / T][i % T] = b[(base + i / T) * n + blockIdx.x * T + i % T];
    }
    __syncthreads();
    for (int k = 0; k < 8; k++)
      for (int i = 0; i < R; i++)
        for (int j = 0; j < R; j++) sum[i][j] += sa[y * R + i][k] * sb[k][x * R + j];
    __syncthreads();
  }
  for (int i = 0; i < R; i++)
    for (int j = 0; j < R; j++) c[(blockIdx.y * T + y * R + i) * n + blockIdx.x * T + x * R + j] = sum[i][j];
}";

#[test]
fn a_matmul_has_the_counters_that_an_h100_showed() {
    for (side, grid, wavefronts, instructions) in
        [(4, "16,16", 12_585_389.0, 63_135_744.0), (8, "8,8", 16_777_216.0, 51_055_616.0)]
    {
        let launch = format!("{grid} 256 a=zeros:1048576 b=zeros:1048576 c=zeros:1048576 n=1024");
        let profile = try_profile(Language::Cuda, &format!("#define R {side}{REGISTER_TILES}"), &launch).unwrap();
        assert_near(profile.total.of(SharedLoad).wavefronts, wavefronts, 0.01);
        assert_near(profile.total.instructions(), instructions, 0.2);
        assert_near(profile.total.all_traffic().dram_read_bytes, 8.4e6, 0.02);
        assert_near(profile.total.flops, 2.0 * 1024.0 * 1024.0 * 1024.0, 1e-9);
        assert!(profile.written.of(SharedLoad).wavefronts > 10.0 * wavefronts);
    }
}

#[test]
fn every_language_copies_a_gibibyte_in_a_few_steps() {
    let python = "from numba import cuda\n@cuda.jit\ndef k(x, y, n):\n    for i in range(cuda.grid(1), n, cuda.gridsize(1)):\n        y[i] = x[i]\n";
    let rust = "use cuda_std::prelude::*;\n#[kernel]\npub unsafe fn k(x: &[f32], y: *mut f32, n: usize) {
        for i in (thread::index_1d() as usize..n).step_by(256) { *y.add(i) = x[i]; } }";
    let cuda = kernel("for (int i = t; i < n; i += blockDim.x) y[i] = x[i];");
    for (language, source) in [(Language::Cuda, &*cuda), (Language::Python, python), (Language::Rust, rust)] {
        let profile = try_profile(language, source, "1 256 x=zeros:268435456 y=zeros:268435456 n=268435456").unwrap();
        let traffic = profile.total.all_traffic();
        [traffic.dram_read_bytes, traffic.dram_write_bytes]
            .into_iter()
            .for_each(|bytes| assert_near(bytes, 1024.0 * 1024.0 * 1024.0, 1e-6));
        assert!(profile.steps < 100_000 && profile.depends_on.is_empty() && profile.fault.is_none());
    }
}

#[test]
fn data_is_fetched_again_only_if_no_cache_holds_it() {
    let read = |body: &str, launch: &str| *of_body(body, launch).total.of(GlobalLoad);
    let rows = "16384 256 x=zeros:4210688 y=zeros:4194304 n=8192";
    assert_near(read("y[t] = x[t] + x[t + n] + x[t + 2 * n];", rows).dram_read_bytes, 4.0 * 4_194_304.0, 0.02);
    let twice = "float s = 0; for (int pass = 0; pass < 2; pass++) { for (int i = threadIdx.x; i < n; i += 256) s += x[blockIdx.x * n + i]; __syncthreads(); } y[t] = s;";
    assert_near(read(twice, "1056 256 x=zeros:1081344 y=zeros:270336 n=1024").l2_sectors, 1_081_344.0 / 8.0, 0.02);
    assert_near(
        read(twice, "1056 256 x=zeros:69206016 y=zeros:270336 n=65536").dram_read_bytes,
        8.0 * 69_206_016.0,
        0.02,
    );
    let gather = "unsigned h = t * 2654435761u; y[t] = x[((h ^ h >> 15) * 0x2c1b3c6du >> 3) % n];";
    let small = read(gather, "65536 256 x=zeros:4096 y=zeros:16777216 n=4096");
    assert!(small.l2_sectors < 0.01 * small.sectors);
    let large = read(gather, "65536 256 x=zeros:268435456 y=zeros:16777216 n=268435456");
    assert_near(large.scattered_dram_bytes, 64.0 * 16_777_216.0, 0.2);
}

#[test]
fn a_strided_store_is_partial_and_has_its_stride() {
    let profile = of_body("x[8 * t] = 1;", "4096 256 x=zeros:8388608 y=zeros:1 n=0");
    let access = profile.lines.iter().find(|line| line.span.line == 2).map(|line| &line.accesses[0]).unwrap();
    assert_eq!((&*access.array, access.stride, access.traffic.partial_sectors), ("x", Some(32), 1_048_576.0));
    assert_eq!(access.traffic.dram_read_bytes, 32.0 * 1_048_576.0);
}

#[test]
fn blocks_that_differ_are_weighed() {
    let profile = of_body(
        "if (blockIdx.x > blockIdx.y) x[blockIdx.y * 8192 + t] = 1;",
        "256,256 32 x=zeros:2097152 y=zeros:1 n=0",
    );
    assert_near(profile.total.of(GlobalStore).requests, 256.0 * 255.0 / 2.0, 0.1);
    let profile = of_body("for (int i = 0; i < 50 * blockIdx.x; i++) x[t] += i;", "200 32 x=zeros:6400 y=zeros:1 n=0");
    assert_near(profile.unevenness, 2.0, 0.1);
}

#[test]
fn loads_in_flight_together_are_one_round_trip() {
    let trips = |body| of_body(body, "4096 256 x=zeros:4194304 y=iota:1048576 n=1048576").chain.dram_trips;
    assert_near(trips("y[t] = x[t] + x[t + n] + x[t + 2 * n];"), 1.0, 0.01);
    assert_near(trips("x[n + t] = x[y[t]];"), 2.0, 0.01);
}

#[test]
fn atomics_say_how_they_are_spread() {
    let spread = |body| {
        let profile = of_body(body, "1024 256 x=zeros:262144 y=zeros:1 n=0");
        let access = profile.lines.iter().find_map(|line| line.accesses.first()).unwrap();
        (access.traffic.turns / access.traffic.requests, access.spread.unwrap().addresses.round())
    };
    assert_eq!(spread("atomicAdd(x, 1);"), (32.0, 1.0));
    assert_eq!(spread("atomicAdd(y, t);"), (1.0, 1.0));
    assert_eq!(spread("atomicAdd(x + t % 8, 1);"), (4.0, 8.0));
    assert_eq!(spread("atomicAdd(x + t, 1);"), (1.0, 262_144.0));
}

#[test]
fn only_data_that_decides_a_cost_is_named() {
    let names = |body| of_body(body, "8 256 x=random:2048 y=random:2048 n=0").depends_on;
    assert_eq!(names("x[t] = x[y[t]];"), ["y"]);
    assert_eq!(names("if (x[t] > 0.5f) y[t] = 1;"), ["x"]);
    assert_eq!(names("x[t] = x[t] > 0 ? x[t] : 0;"), [""; 0]);
}

#[test]
fn a_fault_in_the_last_block_or_the_last_turn_is_met() {
    for (body, grid) in [("x[t + 1] = 0;", 65_536), ("for (int i = t; i <= n; i += 256) x[i] = 0;", 1)] {
        let fault = of_body(body, &format!("{grid} 256 x=zeros:16777216 y=zeros:1 n=16777216")).fault.unwrap();
        assert_eq!((fault.kind, fault.line), (FaultKind::OutOfBounds, 2));
        assert!(fault.message.contains("at byte 67108864 of `x`"), "{}", fault.message);
    }
    let refusal = |launch| try_profile(Language::Cuda, &kernel(""), launch).unwrap_err().message;
    assert!(refusal("1 2048 x=zeros:1 y=zeros:1 n=0").contains("threads in a block"));
    assert!(refusal("1 1 x=zeros:99999999999999 y=zeros:1 n=0").contains("make them smaller"));
}

#[test]
fn a_loop_too_short_for_its_unrolled_form_keeps_its_work() {
    let body = "int first = blockIdx.x * 384; for (int j = threadIdx.x; j < 384; j += 128) if (first + j < n) x[first + j] = 1;";
    let profile = of_body(body, "131072 128 x=zeros:50331648 y=zeros:1 n=50331648");
    assert_near(
        profile.total.of(warpbook_machine::estimate::profile::AccessKind::GlobalStore).requests,
        1_572_864.0,
        0.01,
    );
}

#[test]
fn every_loop_ends() {
    let unfinished = |body| of_body(body, "1000 32 x=zeros:32000 y=zeros:2 n=0").unfinished_loops.len();
    assert_eq!(unfinished("while (*(volatile int*)y == 0) {} x[t] = 1;"), 0);
    assert_eq!(unfinished("while (atomicCAS(y, 0, 1) != 0) {} x[t] = 1;"), 0);
    assert_eq!(unfinished("for (;;) for (int i = 0; i < 400; i++) x[0] *= x[0];"), 1);
}

#[test]
fn blocks_share_the_work_that_they_take_from_a_counter() {
    let body = "for (int next; (next = atomicAdd(y, 1)) < n;) x[next] = 1;";
    assert_near(of_body(body, "100 32 x=zeros:64000 y=zeros:1 n=64000").total.of(GlobalStore).lanes, 64_000.0, 0.01);
}

#[test]
fn a_ring_of_tensor_copies_has_its_depth_and_its_bytes() {
    let source = r#"
__global__ void k(const __grid_constant__ CUtensorMap a, int turns) {
  __shared__ alignas(128) float tiles[3][16 * 32];
  __shared__ unsigned long long full[3];
  for (int turn = 0, stage = 0; turn < turns; turn++, stage = stage == 2 ? 0 : stage + 1) {
    unsigned tile = __cvta_generic_to_shared(tiles[stage]), barrier = __cvta_generic_to_shared(full + stage);
    if (threadIdx.x == 0)
      asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                   :: "r"(tile), "l"(&a), "r"(32 * turn), "r"(16 * blockIdx.x), "r"(barrier));
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" :: "r"(barrier), "r"(turn / 3 & 1));
  }
}"#;
    let profile = try_profile(Language::Cuda, source, "512 64 a=zeros:8192x16384 a.box=16x32 turns=512").unwrap();
    let bytes = 4.0 * 8192.0 * 16_384.0;
    assert_near(profile.total.copied_bytes, bytes, 1e-9);
    assert_near(profile.total.of(GlobalLoad).dram_read_bytes, bytes, 1e-9);
    assert_eq!((profile.copy_bytes_in_flight, profile.local_bytes), (3.0 * 2048.0, 0));
}

#[test]
fn tensor_cores_count_their_flops_and_keep_their_sums_in_registers() {
    let source = "#include <mma.h>\n#include <cuda_pipeline.h>\nusing namespace nvcuda::wmma;
__global__ void k(const half* a, float* c, int n) {
  __shared__ half tile[16 * 16];
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sums[8];
  for (int i = 0; i < 8; i++) fill_fragment(sums[i], 0);
  for (int k = 0; k < n; k++) {
    __pipeline_memcpy_async(tile + 8 * threadIdx.x, a + 256 * k + 8 * threadIdx.x, 16);
    __pipeline_commit(), __pipeline_wait_prior(0), __syncthreads();
    load_matrix_sync(left, tile, 16), load_matrix_sync(right, tile, 16);
    for (int i = 0; i < 8; i++) mma_sync(sums[i], left, right, sums[i]);
  }
  for (int i = 0; i < 8; i++) store_matrix_sync(c + 256 * i, sums[i], 16, mem_row_major);
}";
    let profile = try_profile(Language::Cuda, source, "1 32 a=zeros:256000 c=zeros:2048 n=1000").unwrap();
    assert_near(profile.total.tensor_flops.iter().sum(), 1000.0 * 8.0 * 2.0 * 4096.0, 1e-9);
    assert_near(profile.total.of(SharedLoad).requests, 2000.0, 1e-9);
    assert_near(profile.chain.dram_trips, 1000.0, 0.01);
    assert_eq!((profile.copy_bytes_in_flight, profile.local_bytes, profile.fault), (512.0, 0, None));
    assert!((72..128).contains(&profile.registers), "{}", profile.registers);
}

#[test]
fn a_launch_by_host_code_reads_the_device_and_leaves_it_as_it_was() {
    let source = kernel("if (y[t] != 0) x[t] = 1; y[t] = 7;") + "int main() { k<<<1, 32>>>(0, 0, 0); }";
    let program = crate::cuda::compile_program(&Source::new(&source)).unwrap();
    let mut device = Device::new(&program);
    let [x, y] = ["x", "y"]
        .map(|name| device.allocate(crate::device::Kind::Device, 128, name.into(), Default::default()).unwrap());
    device.bytes_mut(None, y, 20).unwrap().fill(1);
    let parameters = [x, y, 0];
    let job = Job::new(KernelId::FIRST, [1; 3], [32, 1, 1], &parameters);
    let profile = profile_job(&program, &device, &job);
    assert_eq!(profile.total.of(GlobalStore).lanes, 5.0 + 32.0);
    assert_eq!(device.bytes(None, y + 19, 2).unwrap(), [1, 0]);
}
