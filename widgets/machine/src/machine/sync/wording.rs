//! What faults call barriers, and the lines that they blame.
//!
//! Inline PTX is nearly always wrapped in a function of a few lines, and "the wait on line 14" then means every wait in
//! the kernel. So such an instruction is blamed on the line that calls its function.

use super::BarrierId;
use crate::ir::{FaultKind, InlinedCall, Op, Synchronise, address, array_of};
use crate::machine::faults::{Finding, Site, SourceLine, label};
use crate::machine::job::{Scene, coordinates};
use crate::report::Fault;
use crate::source::Span;

/// The most lines that a function with a loop may span for it to count as a wrapper.
const WRAPPER_LINES: u32 = 12;

impl<'a> Scene<'a> {
    /// Where the reader asked for an instruction, and the wrapper that is called there, if any.
    fn call_site(self, at: usize) -> (Span, Option<&'a str>) {
        let (instruction, mut site) = (&self.kernel.code[at], (self.span(at), None));
        let op = instruction.op;
        if !(matches!(op, Op::Sync(_)) || op.is_asynchronous() || op.reads_for_the_warp()) {
            return site;
        }
        let (mut span, mut call) = (instruction.span, instruction.call);
        while let Some(number) = call {
            let InlinedCall { function, span: from, caller } = &self.kernel.calls[number as usize];
            // The library's functions have no lines, and the blame has passed over them already.
            if span.line != 0 {
                if !self.is_wrapper(number) {
                    break;
                }
                if from.line != 0 {
                    site = (*from, Some(function.as_str()));
                }
            }
            (span, call) = (*from, *caller);
        }
        site
    }

    /// Whether an inlined call does only one thing that synchronises or is asynchronous, and is short or has no loop.
    fn is_wrapper(self, call: u32) -> bool {
        let (mut lines, mut deed, mut has_loop) = ((u32::MAX, 0), None, false);
        for (at, instruction) in (0..).zip(&self.kernel.code) {
            let (mut span, mut inner) = (instruction.span, instruction.call);
            while let Some(number) = inner.filter(|&number| number != call) {
                let inlined = &self.kernel.calls[number as usize];
                (span, inner) = (inlined.span, inlined.caller);
            }
            if inner.is_some() && span.line != 0 {
                lines = (lines.0.min(span.line), lines.1.max(span.line));
                has_loop |= instruction.op.target().is_some_and(|target| target <= at);
                let is_deed = match instruction.op {
                    Op::Sync(what) => !matches!(what, Synchronise::Converge | Synchronise::ProxyFence),
                    op => op.is_asynchronous(),
                };
                if is_deed && *deed.get_or_insert(span.line) != span.line {
                    return false;
                }
            }
        }
        !has_loop || lines.1.saturating_sub(lines.0) <= WRAPPER_LINES
    }

    pub fn blamed_line(self, at: usize) -> SourceLine {
        let Span { file, line, .. } = self.call_site(at).0;
        (file, line)
    }

    /// "line 3", or "line 41 (in `load`, line 16)".
    pub fn describe_call(self, at: usize) -> String {
        match self.call_site(at) {
            (span, Some(wrapper)) if (span.file, span.line) != self.line(at) => {
                format!("{} (in `{wrapper}`, {})", self.program.describe_line(span), self.describe_line(at))
            }
            _ => self.describe_line(at),
        }
    }

    /// Like [`finding`](Self::finding), but blames the call of a wrapper.
    pub fn sync_finding(self, kind: FaultKind, site: Site, what: &str) -> Finding {
        let span = self.call_site(site.at).0;
        let mut fault = Fault::at(self.program, kind, span, format!("{} {what}", self.who(site)));
        fault.thread = Some((coordinates(site.block, self.job.grid), coordinates(site.thread, self.job.block)));
        Finding { fault, line: (span.file, span.line), other_line: None }
    }

    /// Like [`with_other`](Self::with_other), in the same way.
    pub fn with_other_call(self, Finding { fault, line, .. }: Finding, other: usize) -> Finding {
        let span = self.call_site(other).0;
        Finding { fault: fault.with_other(self.program, span), line, other_line: Some((span.file, span.line)) }
    }

    /// What a fault of a thread in block `from` calls a barrier.
    pub fn name_barrier(self, id: BarrierId, from: u32) -> String {
        match id {
            BarrierId::Cluster { .. } => "the cluster's barrier".into(),
            BarrierId::Named { number, .. } => format!("barrier {number}"),
            BarrierId::Memory { block, pointer } => {
                let array = &self.program.arrays[array_of(pointer)];
                let (name, offset) = (&array.name, address(pointer).wrapping_sub(array.start));
                let place = match (array.element.size, &array.shape[..]) {
                    (8, []) => format!("`{name}`"),
                    (8, [_]) if offset % 8 == 0 => format!("`{name}[{}]`", offset / 8),
                    _ => format!("at byte {offset} of `{name}`"),
                };
                match block == from {
                    true => format!("the mbarrier {place}"),
                    false => format!("the mbarrier {place} in block {}", label(block, self.job.grid)),
                }
            }
        }
    }
}
