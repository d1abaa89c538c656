//! How kernels are chosen and arguments reach them.

use warpbook_lab::{Argument, Language, Launch, Options, Scalar};

use crate::{cuda, run_with, try_cuda, values};

#[test]
fn buffers_take_their_parameters_types() {
    let source = "__global__ void k(char* c, half* h, double* d, float2* v, void* raw, bool* b) {}";
    let report = cuda(source, "1 1 c=iota:130 h=values:0.1,1e9 d=values:0.1 v=iota:2 raw=iota:2:int16 b=iota:3");
    assert_eq!(values(&report, "c")[126..], [126.0, 127.0, -128.0, -127.0]);
    assert_eq!(values(&report, "h"), [0.0999755859375, f64::INFINITY]);
    assert_eq!(values(&report, "d"), [0.1]);
    assert_eq!(values(&report, "v"), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!((values(&report, "raw"), values(&report, "b")), (vec![0.0, 1.0], vec![0.0, 1.0, 1.0]));
}

#[test]
fn structs_are_passed_field_by_field() {
    let source = "struct Matrix { int width; float* elements; };
        __global__ void k(const Matrix m, float scale = 2) { m.elements[threadIdx.x] *= m.width * scale; }";
    assert_eq!(values(&cuda(source, "1 3 m.width=5 m.elements=iota:3"), "m.elements"), [0.0, 10.0, 20.0]);
}

#[test]
fn constant_and_device_variables_take_arguments() {
    let source = "__constant__ int w[4]; __constant__ int bias = 100; __device__ int total;
        __global__ void k() { atomicAdd(&total, w[threadIdx.x] + bias); }";
    assert_eq!(values(&cuda(source, "1 4 w=values:1,2,3"), "total"), [406.0]);
    assert_eq!(values(&cuda(source, "1 4 bias=1 total=10"), "total"), [14.0]);
}

#[test]
fn wrong_arguments_are_explained() {
    let source = "__global__ void k(int* a, unsigned char n) {}";
    for (arguments, wanted) in [
        ("a=zeros:1", "`n` needs a number"),
        ("n=1 a=1", "`a` needs a buffer"),
        ("a=zeros:1 n=zeros:1", "`n` needs a number"),
        ("a=zeros:1 n=256", "from 0 to 255"),
        ("a=zeros:1 n=1.5", "a whole number"),
        ("a=values:1.5 n=1", "a whole number"),
        ("a=zeros:1:float32 n=1", "holds int32"),
        ("a=zeros:1 n=1 m=1", "no parameter `m`: it takes `a`, `n`"),
        ("a=zeros:1 n=1 n=2", "given twice"),
    ] {
        let message = try_cuda(source, &format!("1 1 {arguments}")).unwrap_err().message;
        assert!(message.contains(wanted), "{arguments}: {message}");
    }
}

#[test]
fn malformed_sizes_and_values_are_refused() {
    for size in ["", "0", "1,2,3,4", "1,,2", "-1", "2x2", "4294967296"] {
        assert!(Launch::parse_size(size).is_err(), "{size}");
    }
    for argument in ["n", "=1", "n=", "n=one", "a=iota:", "a=iota:-1", "a=twos:4", "a=iota:4:real", "a=values:1,,2"] {
        assert!(Argument::parse(argument).is_err(), "{argument}");
    }
}

#[test]
fn kernels_are_listed_and_chosen_with_template_arguments() {
    let source = "#define N 4
        template <class T, int A, int B = A * 2> __global__ void fill(T* out) { *out = A * 100 + B + T(0.5); }
        template <> __global__ void fill<int, 1, 1>(int* out) { *out = -1; }
        namespace other { extern \"C\" __global__ void __launch_bounds__(64) empty(float x) {} }";
    assert_eq!(Language::Cuda.kernels(source).unwrap(), ["fill", "empty"]);
    let result = |kernel| values(&cuda(source, &format!("1 1 --kernel={kernel} out=zeros:1")), "out")[0];
    assert_eq!(["fill<float,3>", "fill<int,N,1+1>", "fill<int,1,1>"].map(result), [306.5, 402.0, -1.0]);
    let [parameter] = &Language::Cuda.parameters(source, Some("other::empty")).unwrap()[..] else { panic!() };
    assert_eq!((&*parameter.name, parameter.is_buffer, parameter.element), ("x", Some(false), Some(Scalar::F32)));
    for (kernel, wanted) in [
        ("", "several kernels"),
        ("--kernel=full", "choose from `fill`, `empty`"),
        ("--kernel=fill<int>", "needs a number for its template parameter `A`"),
        ("--kernel=fill<1,2>", "needs a type"),
        ("--kernel=empty<1>", "takes 0 template arguments"),
    ] {
        let message = try_cuda(source, &format!("1 1 {kernel}")).unwrap_err().message;
        assert!(message.contains(wanted), "{kernel}: {message}");
    }
}

#[test]
fn ones_and_random_numbers_suit_their_buffers() {
    let source = "__global__ void k(float2* o, float* a, float* b, int* i, half* h) {}";
    let launch = "1 1 o=ones:2 a=random:500 b=random:500 i=random:500 h=random:5000";
    let report = cuda(source, launch);
    assert_eq!(values(&report, "o"), [1.0; 4]);
    assert!(values(&report, "a") != values(&report, "b") && report == cuda(source, launch));
    for (name, bound) in [("a", 1.0), ("i", 100.0), ("h", 1.0)] {
        let values = values(&report, name);
        let mean = values.iter().sum::<f64>() / values.len() as f64 / bound;
        assert!(values.iter().all(|value| (0.0..bound).contains(value)) && (0.45..0.55).contains(&mean), "{name}");
    }
}

#[test]
fn a_buffer_may_be_null() {
    let source = "__global__ void k(int* out, const int* bias, int n) { *out = bias ? *bias : n; }";
    assert_eq!(values(&cuda(source, "1 1 out=zeros:1 bias=null n=7"), "out"), [7.0]);
    assert!(try_cuda(source, "1 1 out=null bias=null n=7").unwrap().faults[0].message.contains("null"));
    assert!(try_cuda(source, "1 1 out=null bias=null n=null").unwrap_err().message.contains("needs a number"));
    let run = |language, source| run_with(language, source, "1 1 a=null out=ones:1", &Options::default());
    let rust = run(Language::Rust, "#[kernel] pub unsafe fn k(a: &[f32], out: *mut f32) { *out = a.len() as f32; }");
    assert_eq!(values(&rust.unwrap(), "out"), [0.0]);
    let python = run(Language::Python, "from numba import cuda\n@cuda.jit\ndef k(a, out):\n    pass\n");
    assert!(python.unwrap_err().message.contains("no null pointer"));
}
