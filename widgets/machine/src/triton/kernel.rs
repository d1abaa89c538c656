//! The tile program: a list of instructions on values whose types and shapes are all known.
//!
//! Every length is a power of two. An operand that works element by element may be shorter than the result, and then
//! repeats, so that a scalar or a row needs no broadcast.

use std::ops::RangeInclusive;

use super::observer::WorkKind;
use crate::diagnostic::Diagnostic;
use crate::ir::{Array, Atomic, Binary, Scalar, Unary};
use crate::source::Span;

/// The type of a tile's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number(Scalar),
    Pointer(Scalar),
}

/// The types whose names in `tl` are not NumPy's.
const OWN_NAMES: [(Scalar, &str); 3] =
    [(Scalar::Bool, "int1"), (Scalar::E4M3, "float8e4nv"), (Scalar::E5M2, "float8e5")];

impl Type {
    /// The type that `tl` calls this.
    pub fn named(name: &str) -> Option<Self> {
        let own = OWN_NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0);
        let is_shared = |ty: &Scalar| OWN_NAMES.iter().all(|entry| entry.0 != *ty);
        let may_be_type = ["int", "uint", "float", "bfloat"].iter().any(|start| name.starts_with(start));
        own.or_else(|| may_be_type.then(|| Scalar::parse(name).ok())?.filter(is_shared)).map(Self::Number)
    }

    /// The type that `tl` or PyTorch calls this.
    pub fn named_on_host(name: &str) -> Option<Self> {
        Self::named(name).or_else(|| name.starts_with("float8_").then(|| Scalar::parse(name).ok())?.map(Self::Number))
    }

    pub fn name(self) -> String {
        match self {
            Self::Number(ty) => OWN_NAMES.iter().find(|entry| entry.0 == ty).map_or(ty.name(), |entry| entry.1).into(),
            Self::Pointer(ty) => format!("pointer to {}", Self::Number(ty).name()),
        }
    }

    /// The type in whose bits it is held.
    pub fn held(self) -> Scalar {
        match self {
            Self::Number(ty) => ty,
            Self::Pointer(_) => Scalar::U64,
        }
    }

    /// The type of the number, or of what the pointer points at.
    pub fn element(self) -> Scalar {
        let (Self::Number(ty) | Self::Pointer(ty)) = self;
        ty
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_))
    }
}

/// A place in [`Kernel::tiles`].
pub type Value = usize;

/// What is known of a value before the run.
#[derive(Clone, Debug)]
pub struct Tile {
    pub ty: Type,
    /// A scalar has no axes.
    pub shape: Vec<u32>,
    /// Where it is kept. Until registers are given out, it is the first value that has the same bits.
    pub register: usize,
}

impl Tile {
    pub fn length(&self) -> usize {
        self.shape.iter().map(|&length| length as usize).product()
    }

    /// The elements before an axis, along it, and after it.
    pub fn around(&self, axis: usize) -> [usize; 3] {
        let count = |axes: &[u32]| axes.iter().map(|&length| length as usize).product();
        [count(&self.shape[..axis]), self.shape[axis] as usize, count(&self.shape[axis + 1..])]
    }

    /// The place along each axis of the element with this number.
    pub fn indices(&self, mut element: usize) -> Vec<u32> {
        let mut indices = self.shape.clone();
        for index in indices.iter_mut().rev() {
            (*index, element) = (element as u32 % *index, element / *index as usize);
        }
        indices
    }
}

/// A shape or an element's indices, as in `[16, 32]`.
pub fn bracketed(numbers: &[u32]) -> String {
    format!("[{}]", numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
}

/// How an access names its addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Pointers,
    BlockPointer,
    Descriptor,
}

/// How a function of scalars is applied to tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Reduce { axis: usize },
    Scan { axis: usize, is_reversed: bool },
    Map,
}

/// What an atomic operation orders, and for whom.
#[derive(Clone, Copy, Debug)]
pub struct Ordering {
    pub acquires: bool,
    pub releases: bool,
    /// Whether it is atomic only within its program.
    pub is_local: bool,
}

/// A jump names a label until the program is finished, and then an instruction.
#[derive(Clone, Debug)]
pub enum Op {
    Constant(u64),
    ProgramId(usize),
    Programs(usize),
    /// Counts up from this number.
    Range(i64),
    Copy,
    Unary(Unary),
    Binary(Binary),
    Convert {
        is_towards_zero: bool,
    },
    MultiplyAdd,
    /// The condition, the value where it holds, and the value where it does not.
    Select,
    /// Moves pointers on by so many elements.
    Offset,
    /// Takes elements from `start` on, with a stride for each axis of the result.
    View {
        start: usize,
        strides: Vec<isize>,
    },
    /// Takes elements from its two operands in turn.
    Join,
    /// The source and the indices, along this axis.
    Gather(usize),
    /// The values and the mask.
    Histogram,
    /// Along the last axis.
    Sort {
        descends: bool,
    },
    Fold(Binary, Fold),
    /// Gives the first value along an axis that beats all others by this comparison, and its index.
    Find(Binary, usize),
    /// Applies the instructions that follow, up to a `Yield` and then a label. Its results are the tiles that it makes
    /// and then the function's parameters.
    Apply {
        fold: Fold,
        made: usize,
        end: usize,
    },
    Yield,
    /// A, B and the sum so far. With no passes, it uses no tensor cores.
    Dot {
        passes: u32,
    },
    /// Gives the pointers and the mask of a block, from a base and then each axis's length, stride and offset.
    /// A bit is set for each axis whose bounds are checked.
    Window {
        checked: u32,
        route: Route,
    },
    /// The pointers, and any mask, and any `other`.
    Load {
        route: Route,
        is_volatile: bool,
    },
    /// The pointers, any mask, and last the values.
    Store(Route),
    /// The pointers, the mask, the values, and what a comparison expects.
    Atomic(Atomic, Ordering, Route),
    Label(usize),
    Jump(usize),
    JumpUnless(usize),
    /// A `for` loop has its start, stop and step as operands, and a `while` loop has none.
    EnterLoop {
        descends: bool,
        stages: Option<u32>,
    },
    /// Gives the loop's variable, or jumps if there are no turns left.
    Turn(usize),
    LeaveLoop,
    Print {
        prefix: String,
        is_hex: bool,
    },
    /// The condition and the mask.
    Assert(String),
    /// A place at which the debugger can stop. Its operands are the values that it shows.
    Statement(Box<Note>),
}

/// What the debugger shows at a statement.
#[derive(Clone, Debug)]
pub struct Note {
    pub function: String,
    /// The line on which the statement ends or, if it has a block, its first part.
    pub last_line: u32,
    pub is_end: bool,
    /// Each is a constant's text, or else the next of the operands.
    pub variables: Vec<(String, Option<String>)>,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub span: Span,
    /// The calls of the reader's helpers that its statement is inside.
    pub depth: u32,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
    /// This and the rest are filled in last. It is a place in [`Kernel::lines`].
    pub line: usize,
    pub steps: u64,
    pub work: Option<WorkKind>,
}

/// A kernel, compiled for its arguments.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub name: String,
    pub span: Span,
    /// The buffers among its arguments. A pointer carries a place in this list.
    pub tensors: Vec<Array>,
    pub num_warps: u32,
    pub num_stages: u32,
    pub warnings: Vec<Diagnostic>,
    /// The paths of the files that spans name, from file 1 on.
    pub files: Vec<String>,
    /// What `tl.static_print` printed.
    pub printed: String,
    pub tiles: Vec<Tile>,
    pub code: Vec<Instruction>,
    /// The length of each register.
    pub registers: Vec<usize>,
    /// The file and the line of everything in the code, in order.
    pub lines: Vec<(u32, u32)>,
    /// The tensors that it may write, as a set of [`tensor_bit`]s.
    pub written: u64,
    /// Those from which a program may learn that another has finished something.
    pub signals: u64,
    pub casts_pointers: bool,
    pub is_debugged: bool,
    pub live_bytes: u64,
}

/// Tensors beyond the sixty-fourth share bits, which only makes a set too large.
pub fn tensor_bit(tensor: usize) -> u64 {
    1 << (tensor % 64)
}

impl Kernel {
    /// The path of a span's file, unless that is the main file.
    pub fn file(&self, span: Span) -> Option<&str> {
        self.files.get((span.file as usize).wrapping_sub(1)).map(String::as_str)
    }

    /// The lines of each statement of the main file at which the debugger can stop.
    pub fn statements(&self) -> Vec<RangeInclusive<u32>> {
        let lines = |Instruction { op, span, .. }: &Instruction| match op {
            Op::Statement(note) if !note.is_end && span.file == 0 => Some(span.line..=note.last_line),
            _ => None,
        };
        self.code.iter().filter_map(lines).collect()
    }

    pub fn element(&self, tensor: usize) -> Scalar {
        self.tensors[tensor].element.fields[0].1
    }

    /// Whether a store or an atomic may reach a tensor.
    pub fn writes(&self, tensor: usize) -> bool {
        self.written & tensor_bit(tensor) != 0
    }

    /// The axes of the grid up to the last that it asks about.
    pub fn grid_axes(&self) -> usize {
        let axes = self.code.iter().map(|it| if let Op::ProgramId(axis) = it.op { axis + 1 } else { 1 });
        axes.max().unwrap_or(1)
    }

    /// The most bytes of numbers, not counting masks, that are alive at once.
    pub fn live_bytes(&self) -> u64 {
        self.live_bytes
    }
}
