//! A compiled program: its kernels and host functions, and the tables that they share.

use std::ops::Range;

use warpbook_model::hardware::tensor_core::Product;

use super::{ARRAY_NUMBERS, Array, Instruction, Op, Preset, Register, Scalar, Value, address, array_of, pointer};
use crate::diagnostic::Diagnostic;
use crate::launch::Parameter;
use crate::source::Span;

/// One kernel with its parameters' names, or a whole program with an entry function.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub kernels: Vec<Body>,
    pub functions: Vec<Body>,
    /// The function with which a whole program starts. It takes nothing, and gives the status as an `I32`.
    pub entry: Option<FunctionId>,
    /// The parameters of a kernel that is run on its own, which is [`KernelId::FIRST`].
    pub parameters: Vec<Parameter>,
    /// The arrays of every space and body. A pointer holds a place in this list.
    pub arrays: Vec<Array>,
    pub texts: Vec<String>,
    pub pieces: Vec<Piece>,
    /// The forms of its `mma`s and `wgmma`s.
    pub products: Vec<Product>,
    /// The path of each [`Span::file`].
    pub files: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// Unless it is set, loads from constant memory count as global ones.
    pub uses_constant_cache: bool,
    pub unrollings: Vec<super::Unrolling>,
    /// How its language declares shared memory, as advice. It is empty until the front end has finished.
    pub how_to_share: &'static str,
}

impl Program {
    /// Gives an error the path of the header that its span is in.
    pub fn with_file(&self, error: Diagnostic) -> Diagnostic {
        let file = error.span.and_then(|span| self.header(span));
        error.in_file(file)
    }

    pub fn kernel(&self, id: KernelId) -> &Body {
        &self.kernels[id.0]
    }

    /// The kernel that a pointer names, if it names one that is defined.
    pub fn kernel_at(&self, pointer: u64) -> Option<KernelId> {
        body_at(&self.kernels, KERNELS, pointer).map(KernelId)
    }

    /// The host function that a pointer names, if it names one that is defined.
    #[inline]
    pub fn function_at(&self, pointer: u64) -> Option<FunctionId> {
        body_at(&self.functions, FUNCTIONS, pointer).map(FunctionId)
    }

    /// The path of the header that a span is in. The main file has none.
    pub fn header(&self, span: Span) -> Option<&str> {
        self.files.get(span.file as usize).filter(|_| span.file != 0).map(String::as_str)
    }

    /// "line 3", or "line 3 of tile.cuh".
    pub fn describe_line(&self, span: Span) -> String {
        match self.header(span) {
            Some(path) => format!("line {} of {path}", span.line),
            None => format!("line {}", span.line),
        }
    }
}

/// What pointers to code hold in place of an array's number.
const KERNELS: usize = ARRAY_NUMBERS;
const FUNCTIONS: usize = ARRAY_NUMBERS + 1;

#[inline]
fn body_at(bodies: &[Body], table: usize, pointer: u64) -> Option<usize> {
    let index = usize::try_from(address(pointer)).ok().filter(|_| array_of(pointer) == table)?;
    bodies.get(index).filter(|body| !body.code.is_empty()).map(|_| index)
}

/// A place in [`Program::kernels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelId(pub usize);

impl KernelId {
    /// The only kernel of a program that [`Builder::finish`](super::Builder::finish) gave.
    pub const FIRST: Self = Self(0);

    pub fn pointer(self) -> Value {
        Value::from_bits(Scalar::U64, pointer(KERNELS, self.0 as u64))
    }
}

/// A place in [`Program::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub usize);

impl FunctionId {
    pub fn pointer(self) -> Value {
        Value::from_bits(Scalar::U64, pointer(FUNCTIONS, self.0 as u64))
    }
}

/// A kernel or a host function. One that was declared and never defined has no code.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub name: String,
    pub span: Span,
    pub is_host: bool,
    pub code: Vec<Instruction>,
    /// The first registers' contents. No instruction writes those registers.
    pub presets: Vec<Preset>,
    pub registers: usize,
    /// The number of parameters that [`Preset::Parameter`] counts among.
    pub parameter_count: usize,
    /// Where a launch by host code finds each of them.
    pub launch_parameters: Vec<LaunchParameter>,
    /// Its own shared and local arrays, as places in [`Program::arrays`].
    pub arrays: Vec<usize>,
    /// Its shared arrays, in the order of their addresses.
    pub shared_arrays: Vec<usize>,
    /// The array that stands for dynamic shared memory. The launch gives its size.
    pub dynamic_shared: Option<usize>,
    /// Its local arrays that stand for `__grid_constant__` parameters.
    pub grid_constants: Vec<usize>,
    /// The largest block that host code may launch it with, if it says.
    pub most_threads: Option<u64>,
    /// The blocks in each of its clusters, if it says.
    pub cluster: Option<[u32; 3]>,
    pub static_shared_bytes: u64,
    pub local_bytes: u64,
    pub variables: Vec<NamedVariable>,
    pub calls: Vec<InlinedCall>,
    pub hints: super::Hints,
    /// Empty unless it was compiled for the debugger.
    pub notes: Vec<super::Note>,
}

impl Body {
    /// Where the reader wrote an instruction: its own span or, in library code, that of the nearest call that has one.
    pub fn blame(&self, at: usize) -> Span {
        let Instruction { mut span, mut call, .. } = self.code[at];
        while let (0, Some(inlined)) = (span.line, call.map(|call| &self.calls[call as usize])) {
            (span, call) = (inlined.span, inlined.caller);
        }
        span
    }

    /// Whether it needs a cooperative launch.
    pub fn has_grid_barrier(&self) -> bool {
        self.code.iter().any(|instruction| instruction.op == Op::GridBarrier)
    }
}

/// The number of type `ty` that lies `offset` bytes into `*args[argument]`, as `cudaLaunchKernel` is given them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchParameter {
    pub argument: u32,
    pub offset: u32,
    pub ty: Scalar,
}

/// Where one of the source's variables is after the passes. Host code names its allocations by these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedVariable {
    pub name: String,
    pub ty: Scalar,
    pub location: Location,
    /// The instructions before which the location holds it. It is empty for a variable that was optimised away.
    pub range: Range<u32>,
    pub span: Span,
    /// The inlined call that declares it, in [`Body::calls`].
    pub call: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Constant(u64),
    Register(Register),
}

/// A call whose function's code stands in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedCall {
    pub function: String,
    /// Where the call is made.
    pub span: Span,
    /// The inlined call in which it is made.
    pub caller: Option<u32>,
}

/// A part of what a kernel prints: some text, then perhaps a value.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub text: String,
    pub value: Option<(Scalar, Format)>,
    /// Whether it ends its statement. Each lane's pieces come out together.
    pub is_last: bool,
}

/// How to print a value. The default is the shortest text that gives it back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Format {
    /// One of `printf`'s conversion letters. With `s`, the value is a pointer to a C string.
    pub style: Option<char>,
    pub width: u8,
    pub precision: Option<u8>,
    pub pads_with_zeros: bool,
    pub aligns_left: bool,
    pub shows_plus: bool,
}
