//! What the card would do in one launch, by source line. It holds counts, and no time.
//!
//! Every count is for the whole launch, scaled up from a sample, and so is a real number.

use warpbook_model::hardware::gpu::Precision;
use warpbook_model::hardware::occupancy::{Block, Occupancy};

use crate::report::Fault;
use crate::source::Span;

/// One launch of a kernel, as an optimising compiler would leave it.
#[derive(Clone, Debug)]
pub struct Profile {
    pub kernel: String,
    pub blocks: u64,
    /// The threads in a block.
    pub threads: u32,
    /// The registers of a thread: those given, or else an estimate.
    pub registers: u32,
    /// The bytes of a thread's local memory: arrays that are indexed at run time, and spilled registers.
    pub local_bytes: u32,
    /// A block's static and dynamic shared memory.
    pub shared_bytes: u32,
    pub occupancy: Occupancy,
    pub total: Counts,
    /// The requests, sectors and wavefronts of the source as written, with no access dropped or merged. The rest is 0.
    pub written: Counts,
    /// In the order of the source.
    pub lines: Vec<LineProfile>,
    /// The chain of the slowest warp of a block, as a mean over the blocks.
    pub chain: Chain,
    /// The work of the busiest block that was sampled, over that of the mean block. It is 1 or more.
    pub unevenness: f64,
    /// The distinct bytes of global memory that the launch touches. If they fit in L2, a repeated launch finds them there.
    pub footprint_bytes: f64,
    /// The bytes of asynchronous copies that a block can have under way at once, or 0 if it makes none.
    pub copy_bytes_in_flight: f64,
    /// The buffers whose contents decide an address or a branch, and so the cost.
    pub depends_on: Vec<String>,
    /// The loops that the sample left before they ended. The counts are then too low.
    pub unfinished_loops: Vec<Span>,
    /// The loops that data might have ended, and that were taken to go on to their bound. The counts may be too high.
    pub presumed_loops: Vec<Span>,
    /// The first fault that the sample met. The sample went on, with the access counted as if it were right.
    pub fault: Option<Fault>,
    /// The warp instructions that the sample ran.
    pub steps: u64,
    /// Only for Triton, whose blocks are called programs, and which has no counts as written.
    pub tiles: Option<Tiles>,
}

/// What only a launch in Triton has.
#[derive(Clone, Debug)]
pub struct Tiles {
    /// A `dot` that does not use the tensor cores.
    pub plain_dot: Option<Span>,
    /// A `dot` whose B must be transposed on its way into shared memory.
    pub transposing_dot: Option<Span>,
    /// The tensors of integers that it reads, as a list for people.
    pub integer_inputs: String,
    /// An access that the first or the last program makes, and none of those that stand for the grid.
    pub missed_access: Option<Span>,
    /// A fault that may come only of what the sample leaves out.
    pub doubt: Option<Fault>,
}

/// What one line of the source costs.
#[derive(Clone, Debug, Default)]
pub struct LineProfile {
    pub span: Span,
    pub counts: Counts,
    /// Its share of [`Profile::chain`]. A wait for memory belongs to the line of the load.
    pub chain: Chain,
    /// One for each array that it reads, writes or updates.
    pub accesses: Vec<AccessProfile>,
}

/// What a line does to one array.
#[derive(Clone, Debug)]
pub struct AccessProfile {
    pub array: String,
    pub kind: AccessKind,
    /// The bytes of each lane, once neighbouring accesses are merged.
    pub width: u32,
    /// The bytes in one of the array's elements.
    pub element_bytes: u32,
    pub is_float: bool,
    /// The bytes between most neighbouring lanes, unless they are scattered.
    pub stride: Option<i64>,
    pub traffic: Traffic,
    /// Only for atomics on global memory.
    pub spread: Option<Spread>,
}

/// The space of an access, and its direction. It is a place in [`Counts::traffic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    GlobalLoad,
    GlobalStore,
    GlobalAtomic,
    SharedLoad,
    SharedStore,
    SharedAtomic,
    LocalLoad,
    LocalStore,
    /// Its wavefronts are the distinct addresses, which the constant cache serves in turn.
    ConstantLoad,
}

/// The part of an SM that runs an instruction. It is a place in [`Counts::units`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Adds and multiplies floats of 32 bits or fewer, and multiplies integers.
    Fp32,
    /// Integers, logic, comparisons, selections, and the least or greatest of two floats.
    Integer,
    Fp64,
    /// Reciprocals, roots, powers of two, logarithms and sines.
    Special,
    /// Conversions, rounding and counts of bits.
    Conversion,
    /// Loads, stores, atomics and shuffles.
    LoadStore,
    Tensor,
    /// Branches, barriers, moves, and arithmetic that is done once for a whole warp. These take only an issue slot.
    Other,
}

/// Work that adds up over lines.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// Warp instructions, by [`Unit`].
    pub units: [f64; 8],
    /// Warp instructions, each weighted by the share of its 32 lanes that are active.
    pub full_instructions: f64,
    /// By [`AccessKind`].
    pub traffic: [Traffic; 9],
    /// Shuffles and the like, as warp instructions.
    pub shuffles: f64,
    /// Arrivals of a warp at a barrier of its block.
    pub barriers: f64,
    /// Floating-point operations of active lanes, outside the tensor cores. A multiply-add is two.
    pub flops: f64,
    /// Operations of the tensor cores, in the order of [`Precision::ALL`]. 8-bit integers count as FP8.
    pub tensor_flops: [f64; Precision::ALL.len()],
    /// Those of the tensor cores' operations that `wgmma` does.
    pub warpgroup_flops: f64,
    /// Bytes that asynchronous copies bring in. Their traffic is in `traffic` too.
    pub copied_bytes: f64,
}

/// The memory traffic of some accesses. A field that does not apply to their space is 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    /// Warp instructions with an active lane.
    pub requests: f64,
    /// Their active lanes.
    pub lanes: f64,
    /// The distinct bytes that each asks for.
    pub bytes: f64,
    /// The 32-byte sectors that each touches.
    pub sectors: f64,
    /// The 128-byte lines that each touches: its look-ups of a tag.
    pub lines: f64,
    /// Passes through the banks of shared memory or of L1. Atomics on one shared word take a pass each.
    pub wavefronts: f64,
    /// The wavefronts if no banks conflicted.
    pub ideal_wavefronts: f64,
    /// Sectors that pass between L1 and L2: those that loads miss, and all that are stored. For atomics, a sector
    /// counts once for each of the lanes that share its busiest address.
    pub l2_sectors: f64,
    /// The lines that those sectors lie in, for each request.
    pub l2_requests: f64,
    /// Sectors that a store fills only in part.
    pub partial_sectors: f64,
    /// With cold caches, in pieces of 64 bytes. A store reads the sectors that are never filled.
    pub dram_read_bytes: f64,
    pub dram_write_bytes: f64,
    /// Those bytes of DRAM that are moved without the other half of their line.
    pub scattered_dram_bytes: f64,
    /// For atomics, the lanes that share the busiest address of each request.
    pub turns: f64,
}

/// How widely a launch's atomics on an array are spread. Each number is that of the equally busy places that would be
/// as contended, so the busiest line gets about `l2_requests / lines` requests.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub addresses: f64,
    pub sectors: f64,
    pub lines: f64,
}

/// What one warp must do in sequence, from its start to its end, if it has the SM to itself. Loads that are under way
/// together make one round trip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chain {
    /// Cycles of issue and of dependent arithmetic.
    pub cycles: f64,
    /// Round trips to shared memory, and shuffles.
    pub shared_trips: f64,
    /// Round trips to global memory, by the level that answers.
    pub l1_trips: f64,
    pub l2_trips: f64,
    pub dram_trips: f64,
    /// Waits at a barrier of the block.
    pub barriers: f64,
}

impl Profile {
    /// A launch that does nothing yet.
    pub fn new(kernel: &str, blocks: u64, block: Block, occupancy: Occupancy) -> Self {
        Self {
            kernel: kernel.into(),
            blocks,
            threads: block.threads,
            registers: block.registers,
            local_bytes: 0,
            shared_bytes: block.shared_bytes,
            occupancy,
            total: Counts::default(),
            written: Counts::default(),
            lines: Vec::new(),
            chain: Chain::default(),
            unevenness: 1.0,
            footprint_bytes: 0.0,
            copy_bytes_in_flight: 0.0,
            depends_on: Vec::new(),
            unfinished_loops: Vec::new(),
            presumed_loops: Vec::new(),
            fault: None,
            steps: 0,
            tiles: None,
        }
    }
}

impl Counts {
    /// Adds warp instructions in which every lane is active.
    pub fn issue(&mut self, unit: Unit, instructions: f64) {
        self.units[unit as usize] += instructions;
        self.full_instructions += instructions;
    }

    /// All warp instructions, which is the issue slots that they take.
    pub fn instructions(&self) -> f64 {
        self.units.iter().sum()
    }

    pub fn unit(&self, unit: Unit) -> f64 {
        self.units[unit as usize]
    }

    pub fn of(&self, kind: AccessKind) -> &Traffic {
        &self.traffic[kind as usize]
    }

    /// The traffic of every kind together.
    pub fn all_traffic(&self) -> Traffic {
        let mut all = Traffic::default();
        self.traffic.iter().for_each(|traffic| all.add(traffic, 1.0));
        all
    }

    /// Adds `times` copies of other counts.
    pub fn add(&mut self, other: &Self, times: f64) {
        add_each(&mut self.units, &other.units, times);
        add_each(&mut self.tensor_flops, &other.tensor_flops, times);
        self.traffic.iter_mut().zip(&other.traffic).for_each(|(sum, traffic)| sum.add(traffic, times));
        self.full_instructions += times * other.full_instructions;
        self.shuffles += times * other.shuffles;
        self.barriers += times * other.barriers;
        self.flops += times * other.flops;
        self.warpgroup_flops += times * other.warpgroup_flops;
        self.copied_bytes += times * other.copied_bytes;
    }
}

fn add_each(sums: &mut [f64], others: &[f64], times: f64) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += times * other);
}

impl Traffic {
    /// Adds `times` copies of other traffic.
    pub fn add(&mut self, other: &Self, times: f64) {
        self.requests += times * other.requests;
        self.lanes += times * other.lanes;
        self.bytes += times * other.bytes;
        self.sectors += times * other.sectors;
        self.lines += times * other.lines;
        self.wavefronts += times * other.wavefronts;
        self.ideal_wavefronts += times * other.ideal_wavefronts;
        self.l2_sectors += times * other.l2_sectors;
        self.l2_requests += times * other.l2_requests;
        self.partial_sectors += times * other.partial_sectors;
        self.dram_read_bytes += times * other.dram_read_bytes;
        self.dram_write_bytes += times * other.dram_write_bytes;
        self.scattered_dram_bytes += times * other.scattered_dram_bytes;
        self.turns += times * other.turns;
    }
}

impl Chain {
    /// Adds `times` copies of another chain.
    pub fn add(&mut self, other: &Self, times: f64) {
        self.cycles += times * other.cycles;
        self.shared_trips += times * other.shared_trips;
        self.l1_trips += times * other.l1_trips;
        self.l2_trips += times * other.l2_trips;
        self.dram_trips += times * other.dram_trips;
        self.barriers += times * other.barriers;
    }
}
