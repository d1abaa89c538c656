//! The sizes beyond which the lab stops, so that no text can exhaust time, memory or the stack.

/// Bytes of source text.
pub const SOURCE_BYTES: usize = 1 << 20;
/// Bytes of all the headers that a source includes, each counted as often as it is read.
pub const INCLUDED_BYTES: usize = 4 << 20;
/// Levels of headers that include one another.
pub const INCLUDE_DEPTH: u32 = 32;
/// Levels of expressions, statements, types and calls inside one another.
pub const NESTING: u32 = 128;
/// Levels to which a recursive function is followed. One that calls itself several times gets fewer.
pub const RECURSION: usize = 24;
/// Tokens that the expansion of macros may copy.
pub const EXPANDED_TOKENS: usize = 1 << 20;
/// The work of compiling, in units of about one comparison of names.
pub const COMPILER_STEPS: u64 = 40_000_000;
/// Instructions in a kernel once every call is inlined, or in a host function.
pub const INSTRUCTIONS: usize = 200_000;
/// Instructions that the compiler may run to work out constants.
pub(crate) const EVALUATED_INSTRUCTIONS: usize = 2_000_000;
/// Arrays and structs in memory that a program declares, counting those of a function each time that it is inlined.
pub(crate) const ARRAYS: usize = 1 << 18;
/// Values that are alive at once in one thread, constants included.
pub const REGISTERS: usize = 4096;
/// Threads in a block, as on every current GPU.
pub const BLOCK_THREADS: u64 = 1024;
/// Blocks in a cluster that every GPU with clusters allows.
pub const PORTABLE_CLUSTER_BLOCKS: u64 = 8;
/// Blocks in a cluster on an H100, for a kernel that opts in.
pub const CLUSTER_BLOCKS: u64 = 16;
/// Threads in a launch.
pub const LAUNCH_THREADS: u64 = 1 << 24;
/// Bytes in all buffers and global variables together.
pub const GLOBAL_BYTES: u64 = 64 << 20;
/// Bytes of shared memory that a kernel may declare, and that a launch gets without opting in to more.
pub const STATIC_SHARED_BYTES: u64 = 48 << 10;
/// Bytes of static and dynamic shared memory together: the most that an H100 gives one block.
pub const SHARED_BYTES: u64 = 227 << 10;
/// Bytes of constant memory.
pub const CONSTANT_BYTES: u64 = 64 << 10;
/// Bytes of arrays and structs in one thread.
pub const LOCAL_BYTES: u64 = 32 << 10;
/// Bytes of arrays and structs in one host function.
pub(crate) const HOST_LOCAL_BYTES: u64 = 8 << 20;
/// Bytes of the host's global and static variables.
pub(crate) const HOST_STATIC_BYTES: u64 = 256 << 20;
/// Bytes of the GPU's memory that a whole program may hold at once, managed memory included.
pub(crate) const DEVICE_BYTES: u64 = 256 << 20;
/// Bytes of the host's memory that a whole program may hold at once.
pub(crate) const HOST_BYTES: u64 = 512 << 20;
/// Bytes of registers, local and shared memory in the blocks that are alive together.
pub(crate) const LIVE_BLOCK_BYTES: u64 = 256 << 20;
/// Reads and atomics that the race check remembers in a kernel that orders accesses by more than barriers.
pub(crate) const REMEMBERED_ACCESSES: usize = 1 << 22;
/// The newest of those at one address with which a read, an atomic or a volatile access is compared.
pub(crate) const COMPARED_ACCESSES: usize = 256;
/// Asynchronous operations that it remembers at once.
pub(crate) const OPERATIONS: usize = 1 << 20;
/// The work of joining that check's vector clocks in one launch, in nodes.
pub(crate) const CLOCK_STEPS: u64 = 100_000_000;
/// Warp instructions in a run, unless [`Options::max_steps`](crate::launch::Options::max_steps) says otherwise.
pub const STEPS: u32 = 50_000_000;
/// One block may take this fraction of those steps, so that an endless loop is stopped sooner.
pub const BLOCK_SHARE: u64 = 5;
/// Faults in a report.
pub const FAULTS: usize = 16;
/// Bytes that a kernel may print.
pub const OUTPUT_BYTES: usize = 64 << 10;
/// Accesses kept for each line of a watched warp. Its stores to global memory are counted apart from the rest.
pub const WATCHED_ACCESSES: u32 = 128;
/// Elements of a tensor in the picture of what Triton's programs touch.
pub const PICTURED_ELEMENTS: u64 = 1 << 16;
/// Statements of one block that the debugger can stop at, counting each warp's.
pub const DEBUGGED_STOPS: usize = 4_000_000;
/// Numbers of one array or struct that the debugger shows.
pub const DEBUGGED_ROWS: usize = 256;
/// Bytes of the moments that the debugger keeps.
pub const DEBUGGER_BYTES: usize = 48 << 20;
/// Periods in the timeline of one block.
pub const TIMELINE_PERIODS: usize = 6000;
/// Warp instructions in all the launches of a whole program, unless its options say otherwise.
pub const PROGRAM_STEPS: u32 = 200_000_000;
/// Instructions of host code, unless the program's options say otherwise.
pub const HOST_STEPS: u64 = 1_000_000_000;
/// Launches in a whole program, and nodes in a graph.
pub(crate) const LAUNCHES: u64 = 20_000;
/// Source lines with counters, in all the launches of a whole program together.
pub(crate) const REPORTED_LINES: usize = 100_000;
/// Bytes that a whole program may print to each of its outputs.
pub const PROGRAM_OUTPUT_BYTES: usize = 4 << 20;
/// Streams that are alive at once.
pub(crate) const STREAMS: usize = 256;
/// Streams, events and graphs that a program may make, of each.
pub(crate) const HANDLES: usize = 1 << 16;
/// The latest launches and copies that the host has not waited for, against which races are checked.
pub(crate) const PENDING_WORK: usize = 64;
/// Elements of one tile in Triton, which has the same limit.
pub const TILE_ELEMENTS: u64 = 1 << 20;
/// Axes of one tile.
pub const TILE_AXES: usize = 24;
/// Elements of the tiles that one program holds at once, and of those of all the programs that wait together.
pub const LIVE_TILE_ELEMENTS: u64 = 1 << 24;
/// Programs in a launch of a Triton kernel.
pub(crate) const PROGRAMS: u64 = 1 << 20;
/// Programs that may wait for others at once, which is as many as an H100 can hold.
pub(crate) const WAITING_PROGRAMS: usize = 132 * 32;
/// Bytes with which the check for races between programs remembers who touched what.
pub(crate) const TILE_RACE_BYTES: usize = 512 << 20;
/// Files of Python that a Triton kernel may import.
pub const MODULES: usize = 64;
/// Values in one tuple, list or dictionary of Python, counting those inside others.
pub const COLLECTION_ITEMS: usize = 1 << 16;
/// The work of following one statement of host code for Triton, in the units of [`COMPILER_STEPS`].
pub const HOST_STATEMENT_STEPS: u64 = 4_000_000;
