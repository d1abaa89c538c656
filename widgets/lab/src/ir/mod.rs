//! The intermediate form that every language compiles to, and the [`Builder`] that writes it.
//!
//! A kernel is one list of instructions on per-lane registers, with every call inlined. The interpreter always
//! runs the lanes that are earliest in the list, so lanes that part at a branch meet again where the source's
//! statement ends, provided that the code is laid out in source order.
//!
//! A pointer is a 64-bit integer whose upper bits name the [`Array`] that it came from. Its address space and
//! its bounds therefore follow it through casts, calls and memory, and no front end has to track them.

mod arithmetic;
mod arrays;
mod builder;
mod flow;
mod optimise;
mod scalar;

pub use arithmetic::{Atomic, Binary, Unary, convert, fused_multiply_add};
pub use arrays::View;
pub use builder::{Builder, Mark, Value, Variable};
pub use flow::{Label, Loop};
pub use scalar::Scalar;

use crate::launch::Parameter;
use crate::report::FaultKind;
use crate::source::Span;

/// The number of a register. Register 0 always holds zero, and stands for an operand or result that is absent.
pub type Register = u32;

/// One step of a warp.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub output: Register,
    pub inputs: [Register; 4],
    pub line: u32,
}

/// What an instruction does. The comments list its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Move,
    Unary(Unary, Scalar),
    Binary(Binary, Scalar),
    Convert(Scalar, Scalar),
    FusedMultiplyAdd(Scalar),
    /// Condition, value if true, value if false.
    Select,
    /// Pointer, index; with the bytes in an element.
    Offset(u32),
    /// Pointer.
    Load(Scalar),
    /// Pointer, value.
    Store(Scalar),
    /// Destination, source: one load and one store of this many bytes.
    Copy(u32),
    /// Pointer, operand, expected value.
    Atomic(Atomic, Scalar),
    Jump(u32),
    /// Condition: jumps where its truth is the one given.
    Branch(bool, u32),
    Exit,
    /// A truth value; gives the number of the block's threads in which it holds.
    Barrier,
    /// Mask of the lanes that take part, value, lane or distance, width.
    Collective(Collective),
    ActiveMask,
    /// Index, length; with the text that names what is indexed.
    CheckIndex(u32),
    /// A fault, with the text that explains it.
    Fail(FaultKind, u32),
    /// Value; with the number of a [`Piece`].
    Print(u32),
}

impl Op {
    /// The result for one lane, if the operation does nothing but compute and these inputs are no fault.
    pub fn compute(self, [a, b, c, _]: [u64; 4]) -> Option<u64> {
        let computes = match self {
            Self::Binary(op, ty) => b != 0 || !op.divides(ty),
            Self::Move | Self::Unary(..) | Self::Convert(..) | Self::FusedMultiplyAdd(_) => true,
            Self::Select | Self::Offset(_) => true,
            _ => false,
        };
        computes.then(|| self.apply_slowly(a, b, c))
    }

    /// The result for one lane. It is always inlined, so that only the arm of a constant operation remains.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, a: u64, b: u64, c: u64) -> u64 {
        match self {
            Self::Unary(op, ty) => op.apply(ty, a),
            Self::Binary(op, ty) => op.apply(ty, a, b),
            Self::Convert(from, to) => convert(from, to, a),
            Self::FusedMultiplyAdd(ty) => fused_multiply_add(ty, a, b, c),
            Self::Select => c ^ (b ^ c) & (a & 1).wrapping_neg(),
            Self::Offset(size) => a.wrapping_add(b.wrapping_mul(size.into())),
            _ => a,
        }
    }

    /// The one copy of [`apply`](Self::apply) that handles every operation.
    #[inline(never)]
    pub fn apply_slowly(self, a: u64, b: u64, c: u64) -> u64 {
        self.apply(a, b, c)
    }
}

/// Something that the lanes of a warp do together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    /// Orders their memory accesses.
    Sync,
    ShuffleIndex,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    All,
    Any,
    Ballot,
    /// The mask of the lanes that hold the same value.
    Match,
    Reduce(Binary, Scalar),
}

/// A value that the launch gives each thread, as a `U32`. Axes are 0, 1 and 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    ThreadIndex(usize),
    BlockIndex(usize),
    BlockSize(usize),
    GridSize(usize),
    Lane,
    DynamicSharedBytes,
}

/// What a register holds before a thread starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Constant(u64),
    Special(Special),
    /// The number given for this entry of [`Program::parameters`].
    Parameter(usize),
}

/// Where an array lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The GPU's main memory.
    Global,
    /// A block's own memory.
    Shared,
    /// Read-only memory. Its loads count as global ones, which is how a debug build makes them.
    Constant,
    /// A thread's own arrays and structs. Their loads and stores are not counted.
    Local,
}

/// The layout of an array's elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub size: u32,
    /// The numbers in it, each with its offset.
    pub fields: Vec<(u32, Scalar)>,
}

impl From<Scalar> for Element {
    fn from(ty: Scalar) -> Self {
        Self { size: ty.size(), fields: vec![(0, ty)] }
    }
}

/// A stretch of memory with its own bounds.
#[derive(Clone, Debug)]
pub struct Array {
    pub name: String,
    pub space: Space,
    pub element: Element,
    pub shape: Vec<u64>,
    /// Its address in its space.
    pub start: u64,
    /// Its first bytes; the rest are zero.
    pub contents: Vec<u8>,
}

impl Array {
    pub fn bytes(&self) -> u64 {
        self.shape.iter().fold(self.element.size.into(), |bytes: u64, &length| bytes.saturating_mul(length))
    }
}

/// The bits of a pointer below the number of its array.
const ADDRESS_BITS: u32 = 44;
/// What those bits hold for address 0, so that stepping back from an array's start stays in the same array.
const ADDRESS_ZERO: u64 = 1 << (ADDRESS_BITS - 1);

/// The pointer to an address that belongs to an array. Null belongs to none.
pub fn pointer(array: usize, address: u64) -> u64 {
    ((array as u64 + 1) << ADDRESS_BITS).wrapping_add(ADDRESS_ZERO).wrapping_add(address)
}

/// The address in its space that a pointer stands for.
pub fn address(pointer: u64) -> u64 {
    pointer % ADDRESS_ZERO
}

/// The number of the array that a pointer came from.
pub fn array_of(pointer: u64) -> usize {
    ((pointer >> ADDRESS_BITS) as usize).wrapping_sub(1)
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
    /// One of `printf`'s conversion letters.
    pub style: Option<char>,
    pub width: u8,
    pub precision: Option<u8>,
    pub pads_with_zeros: bool,
    pub aligns_left: bool,
    pub shows_plus: bool,
}

/// A compiled kernel.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    pub code: Vec<Instruction>,
    /// The first registers' contents.
    pub presets: Vec<Preset>,
    pub registers: usize,
    pub arrays: Vec<Array>,
    /// The array that stands for dynamic shared memory. The launch gives its place and size.
    pub dynamic_shared: Option<usize>,
    /// Unless it is set, loads from constant memory count as global ones.
    pub uses_constant_cache: bool,
    pub static_shared_bytes: u64,
    pub local_bytes: u64,
    pub texts: Vec<String>,
    pub pieces: Vec<Piece>,
}
