//! What a run found: counters, buffers and faults.

use warpbook_model::hardware::memory::{Direction, WarpAccess};
use warpbook_model::hardware::swizzle::{MatrixDescriptor, Tile};
use warpbook_model::hardware::tensor_core::Product;
use warpbook_model::hardware::tma::Descriptor;

use crate::diagnostic::Diagnostic;
pub use crate::ir::FaultKind;
use crate::ir::{Element, Program, Scalar, Space};
use crate::launch::WarpId;
use crate::source::Span;

macro_rules! counters {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a profiler would count, for one source line or for the whole run.
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Counters {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Counters {
            /// Every counter with its name.
            pub fn named(&self) -> Vec<(&'static str, u64)> {
                vec![$((stringify!($name), self.$name),)*]
            }

            pub(crate) fn add(&mut self, other: &Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

counters! {
    /// 32-byte sectors read from global memory.
    global_load_sectors,
    /// 32-byte sectors written to global memory.
    global_store_sectors,
    /// Passes through the banks to read shared memory.
    shared_load_wavefronts,
    /// Passes through the banks to write shared memory.
    shared_store_wavefronts,
    /// The fewest sectors that could hold the bytes that each load asked for.
    ideal_global_load_sectors,
    /// The fewest sectors that could hold the bytes that each store wrote.
    ideal_global_store_sectors,
    /// The wavefronts that the loads would take with no bank conflict.
    ideal_shared_load_wavefronts,
    /// The wavefronts that the stores would take with no bank conflict.
    ideal_shared_store_wavefronts,
    /// Loads from global memory, one for each warp that issues one.
    global_load_requests,
    /// Stores to global memory, one for each warp that issues one.
    global_store_requests,
    /// Loads from shared memory, one for each warp that issues one.
    shared_load_requests,
    /// Stores to shared memory, one for each warp that issues one.
    shared_store_requests,
    /// Atomic operations on global memory, one for each thread.
    global_atomics,
    /// Atomic operations on shared memory, one for each thread.
    shared_atomics,
    /// Shuffles, votes and other exchanges between lanes, one for each warp that issues one.
    shuffles,
    /// Block barriers, one for each block that passes one.
    barriers,
    /// Conditional branches, one for each warp that issues one.
    branches,
    /// Branches at which a warp's active lanes went different ways.
    divergent_branches,
    /// Instructions of the lab's own intermediate form that warps issued. They are not the GPU's.
    warp_instructions,
    /// The active lanes of those instructions, summed.
    lane_instructions,
    // JSON leaves out those from here on while they are zero.
    /// Bytes that `cp.async` put in shared memory, zeros included. It also counts as a load and a store.
    async_copy_bytes,
    /// Bulk and tensor copies, one for each thread that issues one. They add no sectors or wavefronts.
    bulk_copies,
    /// Bytes that those read from global memory. What lies beyond a tensor's edge is not read.
    bulk_load_bytes,
    /// Bytes that those wrote or reduced to global memory.
    bulk_store_bytes,
    /// Bytes sent to the shared memory of a block in the cluster by bulk copies, `st.async` and `red.async`.
    cluster_copy_bytes,
    /// `mma` instructions, one for each warp that issues one. `wmma` counts as those that it is made of.
    mma_instructions,
    /// `wgmma` instructions, one for each warpgroup that issues one.
    wgmma_instructions,
    /// The operations of both, counting a multiply-add as two.
    tensor_flops,
    /// The bytes of operands that `wgmma` reads from shared memory. They add no wavefronts.
    wgmma_shared_bytes,
    /// `ldmatrix` instructions, one for each warp that issues one. They are among the loads from shared memory.
    ldmatrix_instructions,
    /// `stmatrix` instructions, one for each warp that issues one. They are among the stores to shared memory.
    stmatrix_instructions,
    /// Elements that Triton's loads read.
    loaded_elements,
    /// Elements that Triton's stores wrote.
    stored_elements,
    /// Elements of Triton's loads, stores and atomics that a mask or a boundary turned off.
    masked_elements,
    /// The operations of `tl.dot`, counting a multiply-add as two. Those on tensor cores are in `tensor_flops` too.
    dot_flops,
}

impl Counters {
    /// The mean number of active lanes for each instruction issued: 32 with no divergence.
    pub fn active_lanes(&self) -> f64 {
        self.lane_instructions as f64 / self.warp_instructions.max(1) as f64
    }

    /// The share of the elements of Triton's accesses that were masked off, from 0 to 1.
    pub fn masked_share(&self) -> f64 {
        let all = self.masked_elements + self.loaded_elements + self.stored_elements + self.global_atomics;
        self.masked_elements as f64 / all.max(1) as f64
    }

    /// The bytes that were copied past the load and store units, and so show in no sectors or wavefronts.
    #[doc(hidden)]
    pub fn bulk_bytes(&self) -> u64 {
        self.bulk_load_bytes + self.bulk_store_bytes + self.cluster_copy_bytes
    }

    /// The bytes of each sort of asynchronous copy, with the words that follow "so many bytes".
    #[doc(hidden)]
    pub fn copied_bytes(&self) -> impl Iterator<Item = (u64, &'static str)> {
        [
            (self.async_copy_bytes, "copied by cp.async"),
            (self.bulk_load_bytes, "loaded in bulk"),
            (self.bulk_store_bytes, "stored in bulk"),
            (self.cluster_copy_bytes, "sent within the cluster"),
        ]
        .into_iter()
    }
}

/// The result of a run. After a fault that stops the kernel, it holds what had happened until then.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The kernel's name.
    pub kernel: String,
    /// The counters of the whole run.
    pub totals: Counters,
    /// Every source line that ran, in order, with the main file's first.
    pub lines: Vec<Line>,
    /// Bytes of shared memory for each block: the static arrays, and the dynamic bytes asked for or else used.
    pub shared_bytes: u64,
    /// Bytes of arrays and structs that each thread declares.
    #[doc(hidden)]
    pub local_bytes: u64,
    /// The share of asynchronous copies into shared memory that had work to hide behind.
    #[doc(hidden)]
    pub overlapped_copy_share: f64,
    /// The operations on floats that threads did without the tensor cores.
    #[doc(hidden)]
    pub plain_flops: u64,
    /// The sectors that threads loaded without `cp.async`.
    #[doc(hidden)]
    pub plain_load_sectors: u64,
    /// The buffers and global variables as the kernel left them.
    pub buffers: Vec<Buffer>,
    /// What went wrong, in the order found.
    pub faults: Vec<Fault>,
    /// What is probably a mistake in the source, though it ran.
    pub warnings: Vec<Diagnostic>,
    /// What the kernel printed.
    pub output: String,
    /// The global and shared accesses of the watched warp, in the order made.
    pub accesses: Vec<Access>,
    /// The tensor copies that the watched warp issued, in order.
    #[doc(hidden)]
    pub boxes: Vec<BoxCopy>,
    /// The products that the watched warp gave to the tensor cores.
    #[doc(hidden)]
    pub multiplications: Vec<Multiplication>,
    /// How it was launched, if it is a Triton kernel. Its sectors are then the least that any layout could cost.
    pub tiles: Option<TileLaunch>,
}

/// The launch of a Triton kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileLaunch {
    /// The programs in the grid.
    pub programs: u64,
    /// The warps that share each program's tiles.
    pub num_warps: u32,
    /// The turns of a loop whose loads may be in flight at once.
    pub num_stages: u32,
}

impl Report {
    /// The buffer of this name.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }
}

/// One source line's share of the work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The line, counted from 1.
    pub line: u32,
    /// The header that it is in, unless it is in the main file.
    pub file: Option<String>,
    /// Its counters.
    pub counters: Counters,
    /// The warp to watch: the first whose access here was furthest from the ideal.
    pub worst_warp: Option<WarpId>,
}

/// One load or store of the watched warp.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The source line.
    pub line: u32,
    /// The header that it is in, unless it is in the main file.
    pub file: Option<String>,
    /// Global or shared.
    pub space: Space,
    /// The array that the first active lane touched.
    pub array: String,
    /// The address at which that array starts.
    pub array_start: u64,
    /// Each lane's address, counted from the start of the space.
    pub access: WarpAccess,
    /// The 8 × 8 matrices, if it is an `ldmatrix` or an `stmatrix`, or else 0. Each lane's address is then a row's.
    pub matrices: u32,
}

/// One `mma` or `wgmma` of the watched warp.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Multiplication {
    /// The source line.
    pub line: u32,
    /// The header that it is in, unless it is in the main file.
    pub file: Option<String>,
    /// The warp's number in its block.
    pub warp: u32,
    /// Its shape and types.
    pub product: Product,
    /// Those of A and of B, for each that is in shared memory.
    pub descriptors: [Option<MatrixDescriptor>; 2],
}

/// One tensor copy of the watched warp.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoxCopy {
    /// The source line.
    pub line: u32,
    /// The header that it is in, unless it is in the main file.
    pub file: Option<String>,
    /// A load fills shared memory, and a store or a reduction reads it.
    pub direction: Direction,
    /// The array in global memory. It is empty if that has no name.
    pub tensor: String,
    /// The array in shared memory.
    pub array: String,
    /// Where the box starts in shared memory.
    pub shared_address: u64,
    /// The first two axes of the tensor map.
    pub descriptor: Descriptor,
    /// The whole box in shared memory, with the rows of further axes one after another.
    pub tile: Tile,
    /// The box's coordinates, the column first.
    pub start: Vec<i64>,
}

/// An array in global memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    /// The parameter's or variable's name.
    pub name: String,
    /// Elements along each axis.
    pub shape: Vec<u64>,
    pub(crate) element: Element,
    #[doc(hidden)]
    pub bytes: Vec<u8>,
}

impl Buffer {
    /// Every number in it, with the fields of structs in order.
    pub fn values(&self) -> Vec<f64> {
        self.scalars().map(|(ty, bits)| ty.to_f64(bits)).collect()
    }

    /// The type of its numbers and their little-endian bytes, if all have one type and no padding lies between them.
    #[doc(hidden)]
    pub fn plain_bytes(&self) -> Option<(Scalar, &[u8])> {
        let Element { size, fields } = &self.element;
        let ty = fields.first()?.1;
        let is_packed = *size as usize == fields.len() * ty.size() as usize;
        (is_packed && fields.iter().all(|field| field.1 == ty)).then_some((ty, &self.bytes))
    }

    #[doc(hidden)]
    pub fn scalars(&self) -> impl Iterator<Item = (Scalar, u64)> + '_ {
        self.bytes.chunks_exact(self.element.size.max(1) as usize).flat_map(|element| {
            self.element.fields.iter().map(move |&(offset, ty)| (ty, ty.read(&element[offset as usize..])))
        })
    }
}

/// Something that a kernel must not do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What sort of thing.
    pub kind: FaultKind,
    /// The source line.
    pub line: u32,
    /// The header that it is in, unless it is in the main file.
    pub file: Option<String>,
    /// The line of a race's other access, of the place at which other threads wait, or that an undefined value or a
    /// piece of memory came from.
    pub other_line: Option<u32>,
    /// The header that the other line is in.
    pub other_file: Option<String>,
    /// The block and the thread in it, each as x, y and z.
    pub thread: Option<([u32; 3], [u32; 3])>,
    /// In Triton, the program, as x, y and z.
    pub program: Option<[u32; 3]>,
    /// In Triton, the element of the tile, along each of its axes.
    pub element: Vec<u32>,
    /// The array, and the byte offset from its start.
    pub address: Option<(String, i64)>,
    /// All of that in plain words, with what to do about it.
    pub message: String,
    /// Whether version 0.1 let this pass, so that a book which built then should only be warned of it.
    #[doc(hidden)]
    pub is_from_newer_check: bool,
    /// Whether an H100 calls it an illegal instruction, whatever its kind.
    pub(crate) is_illegal_instruction: bool,
    /// The numbers of the block and the thread at the other line, if the message names them.
    #[doc(hidden)]
    pub other_thread: Option<(u32, u32)>,
}

impl Fault {
    /// A fault at a place in a program, about no thread or address in particular.
    pub(crate) fn at(program: &Program, kind: FaultKind, span: Span, message: String) -> Self {
        Self::on_line(kind, span.line, program.header(span), message)
    }

    pub(crate) fn on_line(kind: FaultKind, line: u32, file: Option<&str>, message: String) -> Self {
        Self {
            kind,
            line,
            file: file.map(str::to_owned),
            program: None,
            element: Vec::new(),
            other_line: None,
            other_file: None,
            thread: None,
            is_illegal_instruction: false,
            other_thread: None,
            address: None,
            message,
            is_from_newer_check: kind == FaultKind::Undefined,
        }
    }

    /// Adds the second place that it is about.
    pub(crate) fn with_other(self, program: &Program, span: Span) -> Self {
        Self { other_line: Some(span.line), other_file: program.header(span).map(str::to_owned), ..self }
    }
}
