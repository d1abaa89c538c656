//! The CUDA C++ front end.
//!
//! ```text
//! text ─ warpbook-cpp ─ tree ─┬ meaning: names, types, templates, overloads
//!                             └ lower: the intermediate form
//! ```
//!
//! `unit` takes a source through those steps. `compiler` is the state that `meaning` and `lower` share.

mod compiler;
mod lower;
mod meaning;
mod unit;

pub use unit::{Signature, compile_program, has_main, signature};

use warpbook_cpp::{library, number, parser, preprocess, tree};

use crate::colour::{Colour, Palette};
use crate::front_end::FrontEnd;

pub const FRONT_END: FrontEnd = FrontEnd {
    name: "CUDA C++",
    extensions: &["cu", "cuh"],
    palette: Palette {
        keywords: "alignas auto break case class const const_cast constexpr continue decltype default do else enum \
            extern false for if inline namespace nullptr operator private public reinterpret_cast return sizeof \
            static static_assert static_cast struct switch template this true typedef typename union using volatile \
            while __global__ __device__ __host__ __shared__ __constant__ __restrict__ __forceinline__",
        types: "bool char double float half int long short signed unsigned void size_t uint dim3 int8_t uint8_t \
            int16_t uint16_t int32_t uint32_t int64_t uint64_t float2 float3 float4 int2 int3 int4 uint2 uint3 uint4 \
            double2 char4 uchar4 half2 __half __half2 __nv_bfloat16",
        builtins: "threadIdx blockIdx blockDim gridDim warpSize",
        brackets: &[
            ("//", "\n", Colour::Comment),
            ("/*", "*/", Colour::Comment),
            ("\"", "\"", Colour::String),
            ("'", "'", Colour::String),
        ],
        directive: Some('#'),
    },
    how_to_share: "declare it `__shared__`",
    kernels: unit::kernels,
    parameters: |source, name| Ok(unit::compile_kernel(source, name, &[])?.parameters),
    compile: unit::compile_kernel,
};
