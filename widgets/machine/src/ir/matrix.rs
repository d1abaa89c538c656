//! The instructions of tensor cores, and those that feed them.

use warpbook_model::hardware::fragments::Matrix;
use warpbook_model::hardware::memory::LANES;
use warpbook_model::hardware::tensor_core::{Number, Product};
use warpbook_model::kernels::pipeline::WARPGROUP;

use super::{Builder, Op, Scalar, Value};

/// The warps that share a `wgmma`.
pub const WARPGROUP_WARPS: u32 = WARPGROUP / LANES as u32;
/// The rows of a product that one warp holds, and so those of an `mma`.
pub const WARP_ROWS: u32 = 16;
/// The rows of a `wgmma`.
pub const WARPGROUP_ROWS: u32 = WARPGROUP_WARPS * WARP_ROWS;

/// Something that a whole warp does to matrices. The comments list its inputs. Registers of a matrix hold its bits,
/// as `U32` or, for FP64, `U64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixOp {
    /// `mma`: the list of A's, B's and C's registers; with its place in [`Program::products`](super::Program::products).
    Multiply(u16),
    /// `ldmatrix`: the pointer to a row.
    Load { count: u8, transposed: bool },
    /// `stmatrix`: the pointer to a row, and the list of registers.
    Store { count: u8, transposed: bool },
    /// `movmatrix`: a register.
    Transpose,
    /// Pointer, bytes from one line to the next, alignment: checks the rules of `wmma`'s loads and stores. Gives
    /// whether the tile is in shared memory.
    CheckTile,
    /// `wgmma`: A's descriptor, B's descriptor, whether to add D, and the list of A's registers, if any, and D's.
    GroupMultiply(u16),
    /// `wgmma.fence`.
    GroupFence,
}

impl MatrixOp {
    pub(super) fn input_count(self) -> usize {
        match self {
            Self::Multiply(_) | Self::GroupFence => 0,
            Self::Load { .. } | Self::Store { .. } | Self::Transpose => 1,
            Self::CheckTile | Self::GroupMultiply(_) => 3,
        }
    }

    /// What a fault calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Multiply(_) => "`mma`",
            Self::Load { .. } => "`ldmatrix`",
            Self::Store { .. } => "`stmatrix`",
            Self::Transpose => "`movmatrix`",
            Self::CheckTile => "`wmma` function",
            Self::GroupMultiply(_) => "`wgmma`",
            Self::GroupFence => "`wgmma.fence`",
        }
    }
}

impl Op {
    /// The number of 8 × 8 matrices that it loads or stores.
    pub fn moved_matrices(self) -> u32 {
        match self {
            Self::Matrix(MatrixOp::Load { count, .. } | MatrixOp::Store { count, .. }) => count.into(),
            _ => 0,
        }
    }
}

/// The type of a register that holds such numbers.
pub fn matrix_register(number: Number) -> Scalar {
    if number == Number::F64 { Scalar::U64 } else { Scalar::U32 }
}

impl Builder<'_> {
    /// An `mma` or a `wgmma`, with the inputs that [`MatrixOp`] lists. Gives D's registers.
    pub fn multiply_matrices(&mut self, product: Product, fixed: &[Value], registers: &[Value]) -> Vec<Value> {
        let products = &mut self.program.products;
        let index = products.iter().position(|known| *known == product).unwrap_or_else(|| {
            products.push(product);
            products.len() - 1
        }) as u16;
        let op = if product.is_warpgroup() { MatrixOp::GroupMultiply(index) } else { MatrixOp::Multiply(index) };
        self.matrix(op, fixed, registers, &vec![matrix_register(product.d); product.registers(Matrix::D) as usize])
    }

    /// Any operation on matrices, which gives a result of each type.
    pub fn matrix(&mut self, op: MatrixOp, fixed: &[Value], list: &[Value], types: &[Scalar]) -> Vec<Value> {
        self.converge();
        self.produce_many(Op::Matrix(op), fixed, list, types)
    }
}
