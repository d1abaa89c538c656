//! Tensor cores. The model says who holds each element and how sums are rounded; this moves the bits, and checks.
//!
//! | File | Holds |
//! | --- | --- |
//! | `products` | `mma`, and the arithmetic that `wgmma` shares with it |
//! | `warpgroup` | `wgmma`, and its operands in shared memory |
//! | `accumulators` | The rules for a `wgmma`'s registers: the fence before it, and the wait after |
//! | `moves` | `ldmatrix`, `stmatrix`, `movmatrix`, and the rules of `wmma`'s tiles |

mod accumulators;
mod moves;
mod products;
mod warpgroup;

use super::warp::Warp;
use super::{Machine, Step, first_lane};
use crate::ir::{FaultKind, MatrixOp};
pub use accumulators::Accumulators;
pub use products::Operands;

impl Machine<'_> {
    /// Does an operation on matrices. The warp's lanes have come together, if they can.
    #[inline(never)]
    pub(super) fn perform_matrix(&mut self, warp: &mut Warp, at: usize, op: MatrixOp) -> Step {
        if warp.mask != u32::MAX {
            let (name, absent) = (op.name(), first_lane(!warp.mask));
            let (why, fix) = match warp.thread(absent) < self.scene.threads() {
                true => {
                    ("does not come", "test bounds around the loads and stores instead, and let no lane return early")
                }
                false => ("does not exist", "make the block a multiple of 32 threads"),
            };
            let what = format!("reaches this {name}, which needs a whole warp, but lane {absent} {why}: {fix}");
            return Err(self.stop(FaultKind::Barrier, self.site(warp, at, warp.mask), &what));
        }
        let products = &self.scene.program.products;
        match op {
            MatrixOp::Multiply(index) => self.multiply(warp, at, &products[usize::from(index)])?,
            MatrixOp::GroupMultiply(index) => self.multiply_in_warpgroup(warp, at, &products[usize::from(index)])?,
            MatrixOp::GroupFence => Accumulators::of(warp, self.scene.kernel).fence(),
            MatrixOp::Load { count, transposed } => self.load_matrices(warp, at, count.into(), transposed)?,
            MatrixOp::Store { count, transposed } => self.store_matrices(warp, at, count.into(), transposed)?,
            MatrixOp::Transpose => self.transpose_matrix(warp, at),
            MatrixOp::CheckTile => self.check_tile(warp, at)?,
        }
        Ok(())
    }
}
