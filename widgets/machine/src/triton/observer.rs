//! What a run tells whoever watches it. An observer changes nothing, though it may end the run.

use std::ops::ControlFlow;

use super::kernel::{Kernel, Note, Route, Type, Value};
use super::run::{Register, locate};
use crate::ir::Scalar;
use crate::report::Fault;
use crate::source::Span;

pub trait Observer {
    /// A program starts, or goes on after waiting for another.
    fn program(&mut self, _id: [u32; 3]) {}

    /// A statement is about to run. Only a kernel that was compiled for the debugger says so.
    fn statement(&mut self, _moment: &Moment) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// An access is about to be checked and made.
    fn access(&mut self, _access: &TileAccess) {}

    /// The program that is running has a fault, in its statement of this [depth](Moment::depth).
    fn fault(&mut self, _fault: &Fault, _depth: u32) {}

    fn work(&mut self, _work: &TileWork) {}

    /// A `for` loop says how many turns it has, even if a sample makes fewer. The site tells apart two copies of
    /// one loop, as in a helper that is called twice.
    fn enter_loop(&mut self, _site: usize, _span: Span, _turns: Option<u64>, _num_stages: Option<u32>) {}

    /// A sample is about to leave the innermost loop before its end.
    fn cut_loop(&mut self) {}

    fn leave_loop(&mut self) {}
}

impl Observer for () {}

/// A program before one of its statements.
pub struct Moment<'a> {
    pub span: Span,
    pub program: [u32; 3],
    /// The calls of helpers that it is inside.
    pub depth: u32,
    pub function: &'a str,
    /// Whether the program has finished instead.
    pub is_end: bool,
    pub(super) note: &'a Note,
    pub(super) values: &'a [Value],
    pub(super) kernel: &'a Kernel,
    pub(super) registers: &'a [Register],
}

/// A variable's value.
pub enum Seen<'a> {
    Constant(&'a str),
    Tile(TileView<'a>),
}

impl<'a> Moment<'a> {
    /// The function's variables, in the order first assigned. Each part of a tuple or a block pointer is one.
    pub fn variables(&self) -> Vec<(&'a str, Seen<'a>)> {
        let mut views = self.values.iter().map(|&value| TileView::of(self.kernel, self.registers, value));
        let seen = |(name, constant): &'a (String, Option<String>)| {
            Some((name.as_str(), constant.as_deref().map(Seen::Constant).or_else(|| views.next().map(Seen::Tile))?))
        };
        self.note.variables.iter().filter_map(seen).collect()
    }
}

/// A tile and what it holds.
pub struct TileView<'a> {
    pub ty: Type,
    pub shape: &'a [u32],
    /// Row after row, as [`Scalar`] holds them.
    pub bits: &'a [u64],
    register: &'a Register,
}

impl<'a> TileView<'a> {
    pub(super) fn of(kernel: &'a Kernel, registers: &'a [Register], value: Value) -> Self {
        let tile = &kernel.tiles[value];
        let register = &registers[tile.register];
        Self { ty: tile.ty, shape: &tile.shape, bits: &register.bits, register }
    }

    /// Whether an element comes from one that was masked off with no `other`, or from a division by zero.
    pub fn is_undefined(&self, element: usize) -> bool {
        self.register.origin(element) != 0
    }

    /// Whether a load masked an element off, and it has only been moved or cast since.
    pub fn is_masked(&self, element: usize) -> bool {
        self.register.is_masked(element)
    }
}

impl Kernel {
    /// A value as `1.5`, `True` or `x + 12`.
    pub fn text(&self, ty: Type, bits: u64) -> String {
        let mut text = String::new();
        match (ty, locate(self, bits)) {
            (Type::Number(Scalar::Bool), _) => text += if bits == 0 { "False" } else { "True" },
            (Type::Number(ty), _) => ty.format(bits, &mut text),
            (Type::Pointer(ty), (Some(tensor), offset)) => {
                let (name, sign) = (&self.tensors[tensor].name, if offset < 0 { '-' } else { '+' });
                text = format!("{name} {sign} {}", offset.unsigned_abs() / u64::from(ty.size()));
            }
            (Type::Pointer(_), _) => text = format!("{bits:#x}"),
        }
        text
    }
}

/// What an access of a tile does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// It loads.
    Load,
    /// It stores.
    Store,
    /// It updates atomically.
    Atomic,
}

/// A load, a store or an atomic operation of one tile.
pub struct TileAccess<'a> {
    pub span: Span,
    /// The number of its instruction.
    pub site: usize,
    pub program: [u32; 3],
    /// The [depth](Moment::depth) of the statement that makes it.
    pub depth: u32,
    pub kind: AccessKind,
    pub route: Route,
    pub element: Scalar,
    pub shape: &'a [u32],
    /// The elements that are not masked off.
    pub active: u64,
    /// The distinct sectors of those, and the fewest that could hold their bytes.
    pub sectors: u64,
    pub ideal_sectors: u64,
    /// The accesses that this one stands for, where a sample cuts loops short.
    pub weight: f64,
    pub(super) kernel: &'a Kernel,
    pub(super) pointers: &'a [u64],
    pub(super) mask: &'a [u64],
}

/// Where one element of an access is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// A place in [`Kernel::tensors`].
    pub tensor: Option<usize>,
    /// Bytes from the tensor's start.
    pub offset: i64,
    /// Whether the mask lets it through.
    pub is_active: bool,
}

impl TileAccess<'_> {
    /// The tile's elements, masked off or not.
    pub fn elements(&self) -> u64 {
        self.pointers.len() as u64
    }

    /// Each element, row after row.
    pub fn places(&self) -> impl Iterator<Item = Place> + '_ {
        self.pointers.iter().zip(self.mask.iter().cycle()).map(|(&pointer, &mask)| {
            let (tensor, offset) = locate(self.kernel, pointer);
            Place { tensor, offset, is_active: mask != 0 }
        })
    }
}

/// An operation on tiles that touches no memory.
pub struct TileWork {
    pub span: Span,
    pub site: usize,
    pub weight: f64,
    /// The type of its operands.
    pub ty: Scalar,
    /// The elements of its largest operand or result.
    pub elements: u64,
    pub kind: WorkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkKind {
    Arithmetic,
    Division,
    /// A function such as `exp`, `log` or `sqrt`.
    Special,
    Convert,
    Address,
    /// Elements change places, as in `trans`, `gather` and `sort`.
    Rearrange,
    Reduce {
        length: u32,
    },
    Scan {
        length: u32,
    },
    Dot {
        batch: u32,
        m: u32,
        n: u32,
        k: u32,
        on_tensor_cores: bool,
        passes: u32,
    },
}
