//! What the source tells an optimising compiler. None of it changes a run; only the estimate reads it.

use super::{Body, Builder, Location, Preset, Program, Value};
use crate::source::Span;

/// Those of one kernel.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The pointers among its parameters that are declared `__restrict__`.
    pub restricted: Vec<Preset>,
    /// The calls of quick and inexact functions, such as `__expf`.
    pub approximate: Vec<Span>,
    /// The blocks that must fit on an SM, by `__launch_bounds__`, or 0.
    pub least_blocks: u64,
    /// Each `#pragma unroll` whose count is a constant of C++, with the inlined call in which it has that value.
    pub unrollings: Vec<(Option<u32>, Unrolling)>,
}

/// A `#pragma unroll`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unrolling {
    /// The start of the loop that follows it.
    pub span: Span,
    /// The turns to unroll, unless it asks for all.
    pub turns: Option<u32>,
}

impl Program {
    /// What the source asks for the loop whose head is on the line of a kernel's instruction.
    pub fn unrolling_of(&self, kernel: &Body, at: usize) -> Option<Unrolling> {
        let (instruction, place) = (&kernel.code[at], |span: Span| (span.file, span.line));
        let of_call = kernel.hints.unrollings.iter().filter(|it| it.0 == instruction.call).map(|it| &it.1);
        of_call.chain(&self.unrollings).copied().find(|unrolling| place(unrolling.span) == place(instruction.span))
    }
}

impl Builder<'_> {
    /// Says that no other parameter reaches what a kernel's parameter points to.
    pub fn restrict(&mut self, pointer: Value) {
        self.draft.body.hints.restricted.extend(match pointer.location {
            Location::Constant(bits) => Some(Preset::Constant(bits)),
            Location::Register(register) => self.draft.presets[register as usize],
        });
    }

    /// Says that the function at the present span need not be exact.
    pub fn approximate(&mut self) {
        let spans = &mut self.draft.body.hints.approximate;
        spans.extend(Some(self.span).filter(|span| span.is_readers() && spans.last() != Some(span)));
    }

    /// Says how to unroll a loop of the present call.
    pub fn unroll(&mut self, unrolling: Unrolling) {
        self.draft.body.hints.unrollings.push((self.draft.call, unrolling));
    }

    /// Says that this many blocks of the present kernel must fit on an SM.
    pub fn require_resident_blocks(&mut self, blocks: u64) {
        self.draft.body.hints.least_blocks = blocks;
    }
}
