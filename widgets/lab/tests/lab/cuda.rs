//! Parts of C++ that the kernels recorded on an H100 do not reach.

use crate::{cuda, values};

/// What `body` leaves in `r`.
#[track_caller]
fn result(declarations: &str, body: &str) -> f64 {
    let source =
        format!("{declarations}\n__global__ void k(double* out, int one) {{ double r = 0; {body}; *out = r; }}");
    values(&cuda(&source, "1 1 out=zeros:1 one=1"), "out")[0]
}

#[test]
fn host_code_is_passed_over() {
    let host = r##"
        #include <iostream>
        #include "helper.h"
        #pragma once
        using namespace std;
        #define CHECK(call) do { if ((call) != cudaSuccess) { \
            fprintf(stderr, "%s:%d " #call "}\n", __FILE__, __LINE__); } } while (0)
        static std::vector<std::pair<int, float>> table = {{1, 2.0f}}, other;
        const char* text = R"(unbalanced " { )";
        char brace = '{';
        class Timer : public Base<int> { public: Timer() : start{0}, stop(1) {} ~Timer(); virtual void f() = 0; };
        Timer::~Timer() { delete[] p; }
        template <typename... Args> auto log(Args&&... args) -> decltype(f(args...)) { goto end; end: throw 1; }
        template void launch<float>(int, float*);
        void (*callback)(int) = nullptr;
        std::ostream& operator<<(std::ostream& o, const Timer& t) { return o << 1 >> 2; }
        __global__ void k(double* out, int one);
        __device__ float unused() { asm("trap;"); }
        constexpr int A = 1 << 2, B = A < 5 ? 7 : 8;
        #if 0
        it's not ( even C
        #endif
        int main(int argc, char** argv) { k<<<dim3(1, 2), 32>>>(nullptr, 1); CHECK(cudaDeviceSynchronize()); }
        PYBIND11_MODULE(NAME, m) { m.def("k", &k); }"##;
    assert_eq!(result(host, "r = A * B + log(1.0)"), 28.0);
}

#[test]
fn macros_follow_the_standard() {
    assert_eq!(result("#define r r\n#define f(x) x + 1\n#define g f", "r = 2 * g(3)"), 7.0);
    assert_eq!(
        result("#define CAT(a, b) a##b\n#define X(a, b) CAT(a, b)\n#define N 4", "r = X(N, 2) + CAT(, 1)"),
        43.0
    );
    assert_eq!(
        result("#define F(a, ...) max(a, 0, ##__VA_ARGS__)\n#define P (1)\n#define E() 2", "r = F(3) + P + E()"),
        6.0
    );
    assert_eq!(
        result("#define N 1\n#undef N\n#ifdef N\n#error no\n#elif __CUDA_ARCH__ >= 800\n#define N 2\n#endif", "r = N"),
        2.0
    );
    assert_eq!(
        result("#if 0\n#if 1\n#else\n#endif\n#elif __has_include(<a.h>) || X\n#else\n#define N 3\n#endif", "r = N"),
        3.0
    );
    assert_eq!(result("#define N /* a\nb */ 5 \\\r\n+ 1 // c \\\n+ 1", "r = N"), 6.0);
}

#[test]
fn names_resolve_to_the_nearest_declaration() {
    let spaces = "namespace a { const int n = 1; __device__ int f() { return n; } }
        namespace b { const int n = 2; __device__ int f() { return n; } } const int n = 3;";
    assert_eq!(result(spaces, "int n = 4; { int n = 5; } r = a::f() * 1000 + b::f() * 100 + ::n * 10 + n"), 1234.0);
    assert_eq!(result("", "int half = 8, min = 2, sync = 1; r = half * min + sync"), 17.0);
    assert_eq!(result("__device__ int max(int a, int b) { return -1; }", "r = max(1, 2) + max(1.5f, 2.5f)"), 1.5);
    assert_eq!(result("typedef unsigned char uint;", "r = (uint)257"), 1.0);
}

#[test]
fn declarations_in_conditions_and_loops() {
    assert_eq!(
        result("", "if (int x = one + 1; x > 1) r = x; if (int y = one) r += y; while (int z = one--) r += z"),
        4.0
    );
    assert_eq!(result("", "int a[] = {1, 2, 3}; for (int& x : a) x *= 2; for (const auto x : a) r += x"), 12.0);
}

#[test]
fn a_dangling_else_belongs_to_the_nearest_if_even_in_code_that_is_skipped() {
    assert_eq!(result("", "if (0) if (one) r = 1; else r = 2; else r = 3"), 3.0);
    assert_eq!(result("", "if (1) r = 1; else do r = 2; while (one); r += 10"), 11.0);
    assert_eq!(result("", "if (0) for (;;) if (one) break; else continue; r += 10"), 10.0);
}

#[test]
fn parameters_that_are_given_constants_can_still_change() {
    let functions = "__device__ void bump(int& x) { x++; }
        __device__ int f(int n, int m, int k) { while (n < 5) n++; bump(m); int* p = &k; *p *= 2; return n * 100 + m * 10 + k; }";
    assert_eq!(result(functions, "r = f(1, 2, 3)"), 536.0);
}

#[test]
fn a_value_is_fixed_when_it_is_read() {
    assert_eq!(result("", "int a = one, b = a; a = 5; const int c = a; a = 7; r = a * 100 + b * 10 + c"), 715.0);
    assert_eq!(result("", "int a = 0, b = one; for (int i = 0; i < 9; i++) { int c = a; a = b; b += c; } r = a"), 34.0);
    assert_eq!(result("__device__ int f(int v, int& x) { x = 9; return v; }", "int x = one; r = f(x, x)"), 1.0);
    assert_eq!(
        result("__device__ float2 f(float2 v) { v.x = 9; return v; }", "float2 a = {1, 2}; r = f(a).x + a.x"),
        10.0
    );
}

#[test]
fn results_of_calls_do_not_share_memory() {
    let make = "__device__ auto f(int x) { int2 v = {x, x}; return v; } __device__ int2 g(int x) { return f(x); }
        __device__ int h(int2 a, int2 b) { int2 c = f(0); return a.x * 10 + b.y + c.x; }";
    assert_eq!(result(make, "r = h(f(1), f(2)) * 100 + h(g(3), one ? g(4) : g(5))"), 1234.0);
}

#[test]
fn a_functions_shared_array_is_one_for_all_its_calls_and_one_for_each_instance() {
    let source = "template <int N> __device__ int* cell() { __shared__ int s[1]; return s; }";
    assert_eq!(result(source, "*cell<1>() = 1; *cell<2>() = 2; r = *cell<1>() * 10 + *cell<2>()"), 12.0);
}

#[test]
fn a_struct_may_convert_itself_to_a_pointer() {
    let source =
        "template <class T> struct Pool { __device__ operator T*() { extern __shared__ int p[]; return (T*)p; } };
        template <> struct Pool<double> { __device__ operator double*() { return nullptr; } };";
    assert_eq!(result(source, "float* p = Pool<float>(); double* q = Pool<double>(); p[3] = 2; r = p[3] + !q"), 3.0);
}

#[test]
fn initialisers() {
    let types =
        "struct P { int a, b = 5, c; }; struct Q { P p; int d[2]; }; constexpr float2 table[] = {{1, 2}, {3, 4}};";
    assert_eq!(result(types, "P p = {.a = 1, .c = 3}; r = p.a * 100 + p.b * 10 + p.c"), 153.0);
    assert_eq!(
        result(types, "Q q = {1, 2, 3, 4}, z{}; r = q.p.c * 100 + q.d[0] * 10 + q.d[1] + z.p.b + table[one].y"),
        349.0
    );
    assert_eq!(result("", "r = 0x1.8p1 + .5e1f + std::numeric_limits<short>::lowest() + int() + float{2}"), -32758.0);
}

#[test]
fn a_forgotten_initial_value_shows() {
    for body in ["float sum; sum += one; *out = sum", "float sums[4]; sums[one] += 1; *out = sums[one]"] {
        let source = format!("__global__ void k(double* out, int one) {{ {body}; }}");
        let report = crate::try_cuda(&source, "1 1 out=zeros:1 one=1").unwrap();
        assert!(values(&report, "out")[0].is_nan());
        assert_eq!(crate::kinds_and_lines(&report), [(warpbook_lab::FaultKind::Undefined, 1)]);
    }
}

#[test]
fn tiles_of_several_warps_reduce() {
    let source = "__global__ void k(int* out) {
        auto tile = cg::tiled_partition<64>(cg::this_thread_block());
        for (int i = 0; i < 2; i++) out[tile.meta_group_rank()] = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
    }";
    assert_eq!(values(&cuda(source, "1 128 out=zeros:2"), "out"), [2016.0, 6112.0]);
}

#[test]
fn a_conditional_may_be_a_variable() {
    assert_eq!(result("", "int a = 1, b = 2; (one ? a : b) = 3; int& c = one > 1 ? a : b; c++; r = a * 10 + b"), 33.0);
    assert_eq!(result("", "int2 a = {}, b = {}; (one ? a : b).y = 4; (false ? a : b).y++; r = a.y * 10 + b.y"), 41.0);
}

#[test]
fn functions_as_arguments_prototypes_and_enable_if() {
    let add = "__device__ int add(int a, int b = 2); __device__ int add(int a, int b) { return a + b; }
        template <class F> __device__ int twice(F f) { return f(f(1, 10), 100); }";
    assert_eq!(result(add, "r = twice(add) + add(1000)"), 1113.0);
    let pick = "template <class T> __device__ std::enable_if_t<std::is_integral_v<T>, int> f(T) { return 1; }
        template <class T> __device__ std::enable_if_t<!std::is_integral<T>::value, int> f(T) { return 2; }";
    assert_eq!(result(pick, "r = f(1.0f) * 10 + f('a') + frexpf(12, &one) + one + remainderf(5, 3)"), 24.75);
}
