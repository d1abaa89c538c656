//! The C++ library that the lab brings: the standard one, and CUDA's.

use warpbook_lab::{FaultKind, ProgramOptions};

use crate::programs::{run_main, run_source};
use crate::{cuda, try_cuda, values};

/// Makes a test of each program in `tests/library`, which must print what the `.txt` file beside it holds.
macro_rules! programs {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let source = include_str!(concat!("../library/", stringify!($name), ".cu"));
            let report = run_source(source, &ProgramOptions::default());
            assert_eq!((report.faults, report.warnings), (vec![], vec![]));
            let wanted = include_str!(concat!("../library/", stringify!($name), ".txt"));
            report.output.lines().zip(wanted.lines()).for_each(|(found, wanted)| assert_eq!(found, wanted));
            assert_eq!(report.output, wanted);
        }
    )*};
}

// These are plain C++, and their output is what they print when GCC 12 builds them with its own library.
programs!(algorithms containers maths text traits);
// These run kernels, and check themselves with assertions.
programs!(collectives narrow_floats);

#[test]
fn kernels_may_use_the_standard_library() {
    let source = "__global__ void k(float* out) {
        cuda::std::array<int, 4> items = {4, 2, 3, 1};
        std::sort(items.begin(), items.end());
        auto [least, most] = cuda::std::make_pair(items[0], items.at(3));
        constexpr std::array<int, 2> table{{1, std::gcd(4, 6)}};
        int sized[table[1] + std::max({1, 5})];
        out[0] = 10 * least + most;
        out[1] = std::size(sized);
        out[2] = cuda::std::numeric_limits<half>::max();
    }";
    assert_eq!(values(&cuda(source, "1 1 out=zeros:3"), "out"), [14.0, 7.0, 65504.0]);
}

#[test]
fn sines_and_cosines_of_half_turns_are_exact() {
    let source = "__global__ void k(const float* x, float* sines, float* cosines) {
        sincospif(x[threadIdx.x], sines + threadIdx.x, cosines + threadIdx.x);
    }";
    let report = cuda(source, "1 7 x=values:0,0.5,1,1.5,-0.5,-3,4.75 sines=zeros:7 cosines=zeros:7");
    let root = f64::from(std::f32::consts::FRAC_1_SQRT_2);
    assert_eq!(values(&report, "sines"), [0.0, 1.0, 0.0, -1.0, -1.0, 0.0, root]);
    assert_eq!(values(&report, "cosines"), [1.0, 0.0, -1.0, 0.0, 0.0, -1.0, -root]);
}

#[test]
fn pytorchs_accessors_take_buffers_and_its_floats_round() {
    let source = "__global__ void k(const torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits> in,
                                    at::PackedTensorAccessor64<at::Half, 2> out, c10::BFloat16* sums) {
        at::acc_type<at::Half, true> sum = 256;
        for (int row = 0; row < in.size(0); row++) {
            out[threadIdx.x][row] = in[row][threadIdx.x] + 2048;
            sum += out[threadIdx.x][row] - 2048;
        }
        sums[threadIdx.x] = sum + 0.25f;
    }";
    let report = cuda(source, "1 3 in=iota:2x3 out=zeros:3x2 sums=zeros:3");
    assert_eq!(values(&report, "out"), [2048.0, 2052.0, 2048.0, 2052.0, 2050.0, 2052.0]);
    assert_eq!(values(&report, "sums"), [260.0, 260.0, 262.0]);
}

#[test]
fn a_vector_takes_an_allocator_of_managed_memory() {
    let allocator = "template <class T> struct Managed { using value_type = T; \
        T* allocate(size_t n) { T* p; cudaMallocManaged(&p, n * sizeof(T)); return p; } \
        void deallocate(T* p, size_t) { cudaFree(p); } };";
    let body = "std::vector<int, Managed<int>> v(3); fill<<<1, 2>>>(v.data(), 7); cudaDeviceSynchronize(); \
        std::cout << v[1] << v[2];";
    let report = run_main(allocator, body);
    assert_eq!((report.faults, &*report.output), (vec![], "70"));
}

#[test]
fn misusing_a_container_is_a_fault_on_the_readers_line() {
    for (misuse, kind, said) in [
        ("return v[2];", FaultKind::Host, ""),
        ("int* old = v.data(); v.resize(99); return *old;", FaultKind::Host, ""),
        ("return v.at(2);", FaultKind::Assertion, "std::out_of_range"),
        ("return std::stoi(\"x\");", FaultKind::Assertion, "std::invalid_argument"),
    ] {
        let report = run_main("", &format!("std::vector<int> v(2);\n{misuse}"));
        let faults: Vec<_> = report.faults.iter().map(|fault| (fault.kind, fault.line)).collect();
        assert_eq!(faults, [(kind, 2)], "{misuse}");
        assert!(report.error_output.contains(said), "{misuse}");
    }
}

#[test]
fn the_readers_names_may_be_the_librarys_too() {
    let declarations = "using namespace std; struct Box { int min, max, size; }; \
        void copy(int* to, int* from, int n) { *to = *from + n; }";
    let body = "Box box{1, 5, 2}; int end = 3, count = 0; copy(&count, &end, 1); \
        cout << count << (box.min < end && box.max > (end - 1)) << (box.size < end || end > (9));";
    assert_eq!(run_main(declarations, body).output, "411");
}

#[test]
fn what_the_library_lacks_is_named_as_such() {
    for lacking in ["auto t = 10ms;", "std::optional<int> n;", "cub::DeviceReduce::Sum();"] {
        let error = try_cuda(&format!("__global__ void k() {{ {lacking} }}"), "1 1").unwrap_err();
        assert!(error.message.starts_with("the lab does not support"), "{error}");
    }
}
