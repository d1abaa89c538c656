//! Every public type and constant of the first release is still here, with its type.
//!
//! Most of them now belong to `warpbook-machine`, and cargo-semver-checks cannot follow a re-export from another
//! crate. So this file names each of their fields, variants, methods and traits, and stops compiling if one changes.

use std::fmt::Debug;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

use warpbook_lab::exercise::{
    BUFFER_ELEMENTS, Case, Comparison, Exercise, Flaw, Formula, Goal, Grade, Judged, Mark, Recipe,
};
use warpbook_lab::limits::*;
use warpbook_lab::{Access, Argument, Buffer, Colour, Counters, Error, Fault, FaultKind, Fill, Form, Input, Language};
use warpbook_lab::{Launch, Line, Options, Parameter, Position, Report, Scalar, Space, WarpId};
use warpbook_model::memory::WarpAccess;

type Size = [u32; 3];

const fn is_plain<T: Clone + Debug + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
const fn is_copy<T: Copy + Eq>() {}
const fn is_eq<T: Eq>() {}
const fn has_default<T: Default>() {}
const fn is_error<T: std::error::Error>() {}
const fn exists<T>() {}

const _: () = {
    is_plain::<(Access, Argument, Buffer, Counters, Error, Fault, FaultKind, Fill, Input)>();
    is_plain::<(Launch, Line, Options, Parameter, Position, Report, Scalar, Space, WarpId)>();
    is_copy::<(FaultKind, Position, Scalar, Space, WarpId)>();
    is_eq::<(Access, Counters, Error, Fault, Line, Options, Parameter)>();
    has_default::<(Counters, Line, Options, Position, Report, WarpId)>();
    is_error::<Error>();
    // The checker holds the members of these, but would not miss the types themselves.
    exists::<(Colour, Form, Language)>();
    exists::<(Case, Comparison, Exercise, Flaw, Formula, Goal, Grade, Judged, Mark, Recipe)>();
};

const _: [usize; 7] = [SOURCE_BYTES, RECURSION, EXPANDED_TOKENS, INSTRUCTIONS, REGISTERS, FAULTS, OUTPUT_BYTES];
const _: [u32; 3] = [NESTING, STEPS, WATCHED_ACCESSES];
const _: [u64; 5] = [BUFFER_ELEMENTS, COMPILER_STEPS, BLOCK_THREADS, LAUNCH_THREADS, BLOCK_SHARE];
const _: [u64; 5] = [GLOBAL_BYTES, STATIC_SHARED_BYTES, SHARED_BYTES, CONSTANT_BYTES, LOCAL_BYTES];

const _: fn(&Error) -> String = Error::to_json;
const _: fn([u32; 3], [u32; 3]) -> Launch = Launch::new;
const _: fn(&str) -> Result<[u32; 3], Error> = Launch::parse_size;
const _: fn(&str) -> Result<Argument, Error> = Argument::parse;
const _: fn(&str) -> Result<Input, Error> = Input::parse;

const _: fn(&Counters) -> Vec<(&'static str, u64)> = Counters::named;
const _: fn(&Counters) -> f64 = Counters::active_lanes;
const _: for<'a> fn(&'a Report, &str) -> Option<&'a Buffer> = Report::buffer;
const _: fn(&Report) -> String = Report::to_json;
const _: fn(&Report, &mut dyn io::Write) -> io::Result<()> = Report::write_json;
const _: fn(&Buffer) -> Vec<f64> = Buffer::values;
const _: fn(FaultKind) -> &'static str = FaultKind::name;

const _: fn(Scalar) -> &'static str = Scalar::name;
const _: fn(&str) -> Result<Scalar, Error> = Scalar::parse;
const _: fn(Scalar) -> u32 = Scalar::size;
const _: [fn(Scalar) -> bool; 2] = [Scalar::is_float, Scalar::is_signed];

// These can be built, or matched, in full.
const _: fn(u32, u32) -> Position = |line, column| Position { line, column };
const _: fn(Option<Position>, String) -> Error = |position, message| Error { position, message };
const _: fn(u32, u32) -> WarpId = |block, warp| WarpId { block, warp };
const _: fn(String, Input) -> Argument = |name, input| Argument { name, input };
const _: fn(String, Option<bool>, Option<Scalar>) -> Parameter =
    |name, is_buffer, element| Parameter { name, is_buffer, element };
const _: fn(Option<String>, [u32; 3], Option<u32>) -> Launch =
    |kernel, size, shared_bytes| Launch { kernel, grid: size, block: size, shared_bytes };
const _: fn(Input) = |input| match input {
    Input::Integer(number) => _ = i128::abs(number),
    Input::Real(number) => _ = f64::abs(number),
    Input::Buffer { shape, element, fill } => {
        let _: (Vec<u64>, Option<Scalar>) = (shape, element);
        let _: Vec<f64> = match fill {
            Fill::Zeros | Fill::Iota => Vec::new(),
            Fill::Data(numbers) => numbers,
        };
    }
};

// These may gain fields.
const _: fn(Options) -> (u32, Option<WarpId>) = |it| (it.max_steps, it.watch);
const _: fn(Report) -> (String, Counters, Vec<Line>, u64) = |it| (it.kernel, it.totals, it.lines, it.shared_bytes);
const _: fn(Report) -> (Vec<Buffer>, Vec<Fault>) = |it| (it.buffers, it.faults);
const _: fn(Report) -> (String, Vec<Access>) = |it| (it.output, it.accesses);
const _: fn(Line) -> (u32, Counters, Option<WarpId>) = |it| (it.line, it.counters, it.worst_warp);
const _: fn(Access) -> (u32, Space, WarpAccess) = |it| (it.line, it.space, it.access);
const _: fn(Access) -> (String, u64) = |it| (it.array, it.array_start);
const _: fn(Buffer) -> (String, Vec<u64>) = |it| (it.name, it.shape);
const _: fn(Fault) -> (FaultKind, u32, Option<u32>, String) = |it| (it.kind, it.line, it.other_line, it.message);
const _: fn(Fault) -> Option<(Size, Size)> = |it| it.thread;
const _: fn(Fault) -> Option<(String, i64)> = |it| it.address;
const _: fn(Counters) -> [u64; 20] = |it| {
    [
        it.global_load_sectors,
        it.global_store_sectors,
        it.shared_load_wavefronts,
        it.shared_store_wavefronts,
        it.ideal_global_load_sectors,
        it.ideal_global_store_sectors,
        it.ideal_shared_load_wavefronts,
        it.ideal_shared_store_wavefronts,
        it.global_load_requests,
        it.global_store_requests,
        it.shared_load_requests,
        it.shared_store_requests,
        it.global_atomics,
        it.shared_atomics,
        it.shuffles,
        it.barriers,
        it.branches,
        it.divergent_branches,
        it.warp_instructions,
        it.lane_instructions,
    ]
};

#[test]
fn the_released_variants_keep_their_numbers() {
    use {FaultKind::*, Scalar::*, Space::*};
    let count = |numbers: &[usize]| numbers.iter().copied().eq(0..numbers.len());
    assert!(count(&[Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64].map(|it| it as usize)));
    assert!(count(&[Global, Shared, Constant, Local].map(|it| it as usize)));
    let kinds = [OutOfBounds, Misaligned, Race, Barrier, Uninitialized, Arithmetic, Limit, Assertion];
    assert!(count(&kinds.map(|it| it as usize)));
}
