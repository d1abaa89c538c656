//! Instructions: what one step does, and the registers that it reads and writes.

use super::{Atomic, Binary, FaultKind, Intrinsic, Scalar, Space, Synchronise, Unary, convert, fused_multiply_add};
use crate::source::Span;

/// The number of a register. Register 0 always holds zero, and stands for an operand or result that is absent.
pub type Register = u32;

/// One step of a warp, or of the host.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub output: Register,
    pub inputs: [Register; 4],
    /// The operands of an operation that takes or gives any number. Few do, so the rest stay small and quick to read.
    pub lists: Option<Box<OperandLists>>,
    pub span: Span,
    /// The inlined call that it belongs to, in [`Body::calls`](super::Body::calls).
    pub call: Option<u32>,
}

/// Operands beyond an instruction's own four inputs and one output.
#[derive(Clone, Debug, Default)]
pub struct OperandLists {
    pub inputs: Vec<Register>,
    pub outputs: Vec<Register>,
}

impl Instruction {
    /// The list of inputs: the arguments of a call or a service.
    pub fn arguments(&self) -> &[Register] {
        self.lists.as_ref().map_or(&[], |lists| &lists.inputs)
    }

    /// Every register that it reads.
    pub fn reads(&self) -> impl Iterator<Item = Register> {
        self.inputs.iter().chain(self.arguments()).copied()
    }

    /// Every register that it writes.
    pub fn writes(&self) -> impl Iterator<Item = Register> {
        [self.output].into_iter().chain(self.lists.iter().flat_map(|lists| lists.outputs.iter().copied()))
    }

    pub(super) fn reads_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        self.inputs.iter_mut().chain(self.lists.iter_mut().flat_map(|lists| &mut lists.inputs))
    }

    pub(super) fn writes_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        [&mut self.output].into_iter().chain(self.lists.iter_mut().flat_map(|lists| &mut lists.outputs))
    }
}

/// What an instruction does. The comments list its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Move,
    Unary(Unary, Scalar),
    Binary(Binary, Scalar),
    Convert(Scalar, Scalar),
    FusedMultiplyAdd(Scalar),
    Intrinsic(Intrinsic),
    /// Condition, value if true, value if false.
    Select,
    /// Pointer, index; with the bytes in an element.
    Offset(u32),
    /// Pointer.
    Load(Scalar),
    /// Pointer, value.
    Store(Scalar),
    /// Destination, source: one load and one store of this many bytes. In a kernel that is 1, 2, 4, 8 or 16.
    Copy(u32),
    Jump(u32),
    /// Condition: jumps where its truth is the one given.
    Branch(bool, u32),
    /// Index, length; with the text that names what is indexed.
    CheckIndex(u32),
    /// A fault, with the text that explains it.
    Fail(FaultKind, u32),

    // Only in kernels.
    /// A `return` statement, after which no barrier waits for the thread.
    Exit,
    /// The kernel's closing brace, or a `return` that only stands before it.
    End,
    /// A `return` from an inlined function, past a barrier in it. No barrier waits for a thread that then ends.
    Excuse,
    /// Pointer.
    VolatileLoad(Scalar),
    /// Pointer, value.
    VolatileStore(Scalar),
    /// Pointer, operand, expected value.
    Atomic(Atomic, Scalar, Scope),
    /// Pointer, operand: two elements of this type, packed.
    PairedAtomic(Atomic, Scalar),
    /// Destination, source, bytes to read: `cp.async` of this many bytes.
    AsyncCopy(u32),
    /// The block's shared memory, the other end or its tensor map, mbarrier, mask of blocks. The list holds the size,
    /// the coordinates or the values.
    BulkCopy(super::BulkCopy),
    Fence(Scope),
    /// A truth value; gives the number of the block's threads in which it holds.
    Barrier,
    GridBarrier,
    Sync(Synchronise),
    /// Mask of the lanes that take part, value, lane or distance, width.
    Collective(Collective),
    /// A shared address; gives the pointer into the array that it lies in.
    SharedPointer,
    /// Pointer; gives whether it points into this space.
    IsIn(Space),
    ActiveMask,
    /// Something that tensor cores do, or that feeds them.
    Matrix(super::MatrixOp),
    Clock,
    /// Gives what an unset local holds; with the text that names it.
    Undefined(Scalar, u32),
    /// Pointer, bytes: unsets that local memory; with the text that names it.
    Forget(u32),
    /// Value; with the number of a [`Piece`](super::Piece).
    Print(u32),
    /// The list of what the variables in scope hold; with the number of a [`Note`](super::Note).
    Note(u32),

    // Only in host functions.
    /// Gives the pointer to this activation's copy of a local array.
    LocalAddress(u32),
    /// The function's pointer, and the list of arguments.
    Call,
    /// The list of arguments; with the number of the service.
    Service(u32),
    /// Value.
    Return,
}

impl Op {
    /// Where it may jump to.
    pub fn target(self) -> Option<u32> {
        if let Self::Jump(target) | Self::Branch(_, target) = self { Some(target) } else { None }
    }

    /// The result for one lane, if the operation does nothing but compute and these inputs are no fault.
    pub fn compute(self, [a, b, c, _]: [u64; 4]) -> Option<u64> {
        let computes = match self {
            Self::Binary(op, ty) => b != 0 || !op.divides(ty),
            Self::Move | Self::Unary(..) | Self::Convert(..) | Self::FusedMultiplyAdd(_) => true,
            Self::Select | Self::Offset(_) | Self::Intrinsic(_) => true,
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
            Self::Intrinsic(intrinsic) => intrinsic.apply(a, b, c),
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

/// The threads among which an atomic operation or a fence has its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Block,
    Device,
    System,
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
    /// The blocks in a cluster.
    ClusterSize(usize),
    Lane,
    DynamicSharedBytes,
}

/// What a register holds before a thread starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Constant(u64),
    Special(Special),
    /// The bits that the launch or the call gives for the parameter of this number.
    Parameter(usize),
}
