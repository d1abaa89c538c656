//! What the passes leave of small kernels.

use warpbook_machine::estimate::compiler::*;
use warpbook_machine::estimate::profile::Unit;

use crate::device::Touch;
use crate::ir::{Binary, Builder, Op, Program, Scalar, Space, Special, Value, array_of, pointer};
use crate::{Language, Launch, Source, Span};

fn optimised(program: &Program) -> Graph {
    let extent = |at: u64| {
        let array = program.arrays.get(array_of(at))?;
        Some(Extent { space: array.space, origin: pointer(array_of(at), array.start), length: array.bytes() })
    };
    optimise(Subject { program, kernel: &program.kernels[0], parameters: &[], extent: &extent, keeps_accesses: false })
}

fn of_source(source: &str) -> Graph {
    optimised(&Language::Cuda.compile_kernel(&Source::new(source), &Launch::new([1; 3], [1; 3]), &[]).unwrap())
}

/// A kernel with two buffers that may be one, a number, and the thread's index.
fn of_body(body: &str) -> Graph {
    of_source(&format!("__global__ void k(float* x, float* y, int n) {{ int t = threadIdx.x;\n{body}\n}}"))
}

/// The bytes for each lane of each request to a space.
fn requests(graph: &Graph, space: Space, touch: Touch) -> Vec<u32> {
    let request = |id: Id| {
        let access = graph.access(id).filter(|access| graph[id].is_live && access.leader == id)?;
        (access.touch == touch && graph.array_touched(id)?.space == space).then_some(access.request.1)
    };
    graph.ids().filter_map(request).collect()
}

fn loads(graph: &Graph) -> Vec<u32> {
    requests(graph, Space::Global, Touch::Read)
}

fn instructions(graph: &Graph, unit: Unit) -> f32 {
    graph.nodes.iter().filter(|node| node.is_live).map(|node| node.cost.units[unit as usize]).sum()
}

fn unrollings(graph: &Graph) -> Vec<u32> {
    graph.loops.iter().map(|repeat| repeat.unrolled).collect()
}

#[test]
fn equal_sums_are_one_node_and_constant_terms_go_into_the_access() {
    let mut b = Builder::new(&[]);
    let (x, thread) = (b.buffer_parameter("x", Scalar::I32.into()).pointer, b.special(Special::ThreadIndex(0)));
    let thread = b.convert(thread, Scalar::I32);
    let [first, second] = [3, 5].map(|term| {
        let square = b.binary(Binary::Multiply, thread, thread);
        let index = b.binary(Binary::Add, square, Value::integer(Scalar::I32, term));
        b.offset(x, index, 4)
    });
    let value = b.load(first, Scalar::I32);
    b.store(second, value);
    let graph = optimised(&b.finish("k", Span::default()).unwrap());
    let accesses: Vec<_> =
        graph.ids().filter_map(|id| Some((graph[id].inputs.first()?, graph.access(id)?.offset))).collect();
    assert_eq!(accesses, [(accesses[0].0, 12), (accesses[0].0, 20)]);
    let sums = graph.nodes.iter().filter(|node| node.is_live && matches!(node.kind, Kind::Pure(Op::Binary(..))));
    assert_eq!(sums.count(), 1);
}

#[test]
fn loops_are_unrolled_by_their_size_and_by_the_pragma() {
    let summing = |pragma: &str, head: &str| {
        unrollings(&of_body(&format!("float s = 0;\n{pragma}\nfor (int i = 0; {head}) s += x[i * 256 + t]; y[t] = s;")))
    };
    assert_eq!(summing("", "i < 64; i++"), [0; 0]);
    assert_eq!(summing("", "i < 1024; i++"), [16, 4, 1]);
    assert_eq!(summing("", "i < n; i++"), [16, 4, 1]);
    assert_eq!(summing("", "i < n; i += gridDim.x"), [1]);
    assert_eq!(summing("#pragma unroll", "i < 256; i++"), [0; 0]);
    assert_eq!(summing("#pragma unroll 1", "i < 8; i++"), [1]);
    assert_eq!(summing("#pragma unroll 1u", "i < 8; i++"), [1]);
    assert_eq!(summing("#pragma unroll (3 - 2)", "i < 8; i++"), [1]);
    assert_eq!(summing("constexpr int U = 4;\n#pragma unroll U", "i < 1024; i++"), [4, 1]);
    assert_eq!(summing("const int U = 4;\nif (n > 0)\n#pragma unroll (U / 2)", "i < n; i++"), [2, 1]);
    for unusable in ["n", "unknown", "(n", "n]", "n +", "int", "0", "-1"] {
        assert_eq!(summing(&format!("#pragma unroll {unusable}"), "i < n; i++"), [16, 4, 1], "{unusable}");
    }
    assert_eq!(summing("#define U 2\n#pragma unroll U", "i < n; i++"), [2, 1]);
}

#[test]
fn each_instance_of_a_template_is_unrolled_by_its_own_count() {
    let graph = of_source(
        "template <int U> __device__ float sum(float* x, int n) { float s = 0;
        #pragma unroll U
        for (int i = 0; i < n; i++) s += x[i]; return s; }
        __global__ void k(float* x, float* y, int n) { y[0] = sum<2>(x, n); y[1] = sum<3>(y, n); }",
    );
    assert_eq!(unrollings(&graph), [2, 1, 3, 1]);
}

#[test]
fn a_local_array_stays_in_memory_only_if_it_is_indexed_at_run_time() {
    let picking =
        |index: &str| of_body(&format!("float a[8]; for (int i = 0; i < 8; i++) a[i] = x[i]; y[t] = a[{index}];"));
    assert_eq!((picking("3").local_bytes, loads(&picking("3"))), (0, vec![4]));
    let graph = picking("n");
    assert_eq!((graph.local_bytes, requests(&graph, Space::Local, Touch::Write)), (32, vec![16, 16]));
    let graph = of_body(
        "struct { float a, b; } p{0, 1}; auto f = [&](int i) { p.a += x[i] * p.b; }; for (int i = 0; i < n; i++) f(i); y[t] = p.a;",
    );
    assert_eq!(graph.local_bytes, 0);
}

#[test]
fn a_load_is_repeated_only_if_memory_may_have_changed() {
    assert_eq!(loads(&of_body("y[t] = x[t] * x[t];")).len(), 1);
    assert_eq!(loads(&of_body("y[t] = x[t]; y[t + 32] = x[t];")).len(), 2);
    assert_eq!(loads(&of_body("x[t + 32] = x[t]; x[t + 64] = x[t];")).len(), 1);
    assert_eq!(loads(&of_body("float a = x[t]; __syncthreads(); y[t] = a + x[t];")).len(), 2);
    assert_eq!(loads(&of_body("volatile float* v = x; y[t] = v[t] * v[t];")).len(), 2);
    let restricted = "__global__ void k(const float* __restrict__ x, float* y) { y[0] = x[0]; y[9] = x[0]; }";
    assert_eq!(loads(&of_source(restricted)).len(), 1);
}

#[test]
fn what_a_loop_does_not_change_is_hoisted() {
    let graph = of_body("float s = 0; for (int i = t; i < n; i += n / 7) s += x[i] * sqrtf(y[t]); y[t] = s;");
    let inside = || graph.nodes.iter().filter(|node| node.is_live && graph.blocks[node.block].in_loop.is_some());
    assert_eq!(inside().filter(|node| matches!(node.kind, Kind::Access(_))).count(), 1);
    // A load, a multiply-add, a step of the counter and of the address, and a comparison.
    assert_eq!(inside().map(|node| node.cost.instructions()).sum::<f32>(), 5.0);
}

#[test]
fn neighbours_are_merged_only_where_their_alignment_is_known() {
    let summing = |first: &str| {
        let sum = format!("for (int i = 0; i < 4; i++) y[t] += s[{first} + i];").replace("y[t]", "sum");
        let graph = of_body(&format!(
            "__shared__ float s[512]; s[t] = x[t]; __syncthreads(); float sum = 0; {sum} y[t] = sum;"
        ));
        requests(&graph, Space::Shared, Touch::Read)
    };
    assert_eq!(summing("4 * t"), [16]);
    assert_eq!(summing("2 * t"), [8, 8]);
    assert_eq!(summing("4 * t + 1"), [4, 8, 4]);
    assert_eq!(summing("t"), [4; 4]);
    assert_eq!(loads(&of_body("y[t] = x[4 * t] + x[4 * t + 1] + x[4 * t + 2] + x[4 * t + 3];")), [4; 4]);
    let graph = of_body("float4 v = ((float4*)x)[t]; v.y += 1; ((float4*)y)[t] = v;");
    assert_eq!((loads(&graph), requests(&graph, Space::Global, Touch::Write)), (vec![16], vec![16]));
}

#[test]
fn operations_cost_what_they_become() {
    let cost = |expression: &str, unit| {
        instructions(&of_body(&format!("float a = x[0], b = x[1]; y[0] = {expression};")), unit)
    };
    assert_eq!(cost("a * b + a", Unit::Fp32), 1.0);
    assert_eq!([cost("a / 4", Unit::Special), cost("a / b", Unit::Special)], [0.0, 1.0]);
    assert!(cost("__expf(a)", Unit::Fp32) < cost("expf(a)", Unit::Fp32));
    assert_eq!([cost("a * 0.1", Unit::Fp64), cost("a * 0.1", Unit::Conversion)], [1.0, 2.0]);
}

#[test]
fn a_pointer_that_is_chosen_among_shared_arrays_is_a_shared_one() {
    for choice in ["p = n ? a : b;", "if (t < n) p = b;", "for (int i = 0; i < n; i++) { float* r = p; p = q; q = r; }"]
    {
        let body = format!(
            "__shared__ float a[32], b[32]; float *p = a, *q = b; {choice} if (!__isShared(p + t)) y[t] = x[t];"
        );
        assert_eq!(loads(&of_body(&body)), [0; 0], "{choice}");
    }
}

#[test]
fn only_a_short_branch_is_predicated() {
    let is_predicated = |body| of_body(body).blocks.iter().any(|block| block.is_predicated);
    assert!(is_predicated("if (t < n) y[t] = 1; x[t] = 2;"));
    assert!(!is_predicated("if (t < n) y[t] = logf(x[t]); x[t] = 2;"));
}

#[test]
fn each_running_sum_takes_one_register() {
    let registers = |sums: u32| {
        let each = format!("for (int j = 0; j < {sums}; j++)");
        let body = format!(
            "float s[{sums}] = {{}}; for (int i = t; i < n; i += n / 9) {each} s[j] += x[i] * j; {each} y[t + 32 * j] = s[j];"
        );
        register_use(&of_body(&body)).wanted
    };
    assert_eq!(registers(96) - registers(48), 48);
    assert!((48..72).contains(&registers(48)));
}
