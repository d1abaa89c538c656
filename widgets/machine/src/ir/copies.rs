//! Asynchronous copies: `cp.async`, bulk and tensor copies, and stores to another block.

use super::Scalar::{self, BF16, F16, F32, F64, I32, I64, U32, U64};
use super::{Atomic, Binary, Builder, Op, Value, array_of};
use crate::launch::Parameter;

/// A copy that one thread asks for whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BulkCopy {
    pub route: Route,
    /// The axes of its tensor, or 0 for a copy of plain bytes.
    pub rank: u8,
    /// How it combines what it brings with what is there, unless it overwrites that.
    pub reduction: Option<Atomic>,
    /// The type of the numbers that it combines or takes from registers. A tensor's own type comes before this.
    pub ty: Scalar,
    /// Whether it goes to each block of a mask.
    pub is_multicast: bool,
}

/// Where a copy comes from and goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// From global to shared memory.
    Load,
    /// From shared to global memory.
    Store,
    /// From the block's shared memory to that of a block in its cluster.
    Cluster,
    /// From registers to the shared memory of a block in the cluster: `st.async` and `red.async`.
    Registers,
}

impl Route {
    /// Whether an H100 can combine numbers of a type in this way at the end of this route.
    pub fn reduces(self, op: Atomic, ty: Scalar) -> bool {
        let is_global = self == Self::Store;
        match op {
            Atomic::Combine(Binary::Add) => {
                matches!(ty, U32 | I32 | U64) || (is_global && matches!(ty, F16 | BF16 | F32 | F64))
            }
            Atomic::Combine(Binary::Min | Binary::Max) => {
                matches!(ty, U32 | I32) || (is_global && matches!(ty, U64 | I64 | F16 | BF16))
            }
            Atomic::Combine(_) => matches!(ty, U32 | I32) || (is_global && ty == U64),
            _ => ty == U32,
        }
    }
}

impl Builder<'_> {
    /// Copies `width` bytes from global to shared memory. Those after the first `bytes_read` are zeros.
    pub fn async_copy(&mut self, to: Value, from: Value, width: u32, bytes_read: Value) {
        self.emit(Op::AsyncCopy(width), 0, &[to, from, bytes_read]);
    }

    /// See [`Op::BulkCopy`] for the operands.
    pub fn bulk_copy(&mut self, copy: BulkCopy, inputs: [Value; 4], list: &[Value]) {
        self.produce_many(Op::BulkCopy(copy), &inputs, list, &[]);
    }

    /// Says that a local array stands for a `__grid_constant__` parameter, where a tensor map may lie.
    pub fn mark_grid_constant(&mut self, pointer: Value) {
        self.draft.body.grid_constants.extend(pointer.constant().map(array_of));
    }

    /// Declares a parameter that describes a tensor map. The compiler reads its argument, and the kernel does not.
    pub fn map_parameter(&mut self, name: String) {
        self.program.parameters.push(Parameter { name, is_buffer: None, element: None });
    }
}
