//! The CUDA C++ front end.
//!
//! The text is preprocessed (`lexer`, `preprocess`, `macros`) and its declarations are found (`index`). One pass
//! (`compiler`) then parses the kernel and whatever it uses straight into the intermediate form.

mod calls;
mod compiler;
mod expressions;
mod index;
mod initialise;
mod inline;
mod intrinsics;
mod kernel;
mod lexer;
mod literals;
mod macros;
mod names;
mod operand;
mod operators;
mod preprocess;
mod primary;
mod printf;
mod records;
mod specifiers;
mod statements;
mod templates;
mod types;
mod variables;

use crate::colour::{Colour, Palette};
use crate::language::FrontEnd;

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
    kernels: |source| kernel::kernels(source.text),
    parameters: |source, name| Ok(kernel::compile(source.text, name, &[])?.parameters),
    compile: |source, name, arguments| kernel::compile(source.text, name, arguments),
};

pub fn compile_program(_: &crate::source::Source) -> crate::diagnostic::Result<crate::ir::Program> {
    Err(crate::diagnostic::Diagnostic::general("this front end compiles only kernels"))
}

pub fn has_main(_: &crate::source::Source) -> bool {
    false
}
