//! A kernel as an optimising compiler would leave it, with what each operation costs on the card.
//!
//! One walk over the intermediate form writes a [`Graph`] in which every value is set once. The walk follows what each
//! register and each local variable holds, so by itself it folds constants, unrolls loops, shares subexpressions, keeps
//! local arrays in registers and drops repeated loads. Passes over the graph do the rest.
//!
//! | Step | Files |
//! | --- | --- |
//! | The form | `graph` |
//! | The walk | `walk`, `state` (registers and locals), `simplify` (arithmetic), `accesses`, `unroll` |
//! | Dropping dead code, and hoisting out of loops | `place` |
//! | Finding loops' counters | `induction` |
//! | Merging neighbouring accesses | `merge` |
//! | Fusing, predicating and pricing | `select`, `costs` |
//! | Registers | `registers` |

mod accesses;
mod costs;
mod graph;
mod induction;
mod merge;
mod place;
mod registers;
mod select;
mod simplify;
mod state;
mod unroll;
mod walk;

pub use costs::{Cost, is_combined};
pub use graph::{ALL_SHARED, Access, Extent, Graph, Id, Kind, NOWHERE, orders_memory};
pub use registers::{RegisterUse, lifetimes, register_use};
pub use simplify::signed;

use crate::ir::{Body, Program, pointer};

/// The walks after which every local array is left in memory.
const MOST_WALKS: usize = 6;

/// A kernel to optimise.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub kernel: &'a Body,
    /// The bits of each parameter. Only the arrays of pointers are used: a compiler knows no more.
    pub parameters: &'a [u64],
    /// The array that a pointer points into.
    pub extent: &'a dyn Fn(u64) -> Option<Extent>,
    /// Whether to leave every access to global and shared memory as it is written.
    pub keeps_accesses: bool,
}

impl Subject<'_> {
    /// Whether an instruction is in a call to a function with such a name, however deep.
    fn is_within(self, at: usize, is_named: fn(&str) -> bool) -> bool {
        let calls = &self.kernel.calls;
        let mut around = std::iter::successors(self.kernel.code[at].call, |&call| calls[call as usize].caller);
        around.any(|call| is_named(&calls[call as usize].function))
    }
}

pub fn optimise(subject: Subject) -> Graph {
    // The local arrays that must stay in memory, since an address in them is not known at compile time.
    let mut in_memory = Vec::new();
    let mut walks = 0;
    let mut graph = loop {
        let mut graph = walk::translate(subject, &in_memory);
        place::mark_live(&mut graph, subject.keeps_accesses);
        let found: Vec<_> = place::addressed_locals(&graph).filter(|origin| !in_memory.contains(origin)).collect();
        walks += 1;
        if found.is_empty() || walks > MOST_WALKS {
            break graph;
        }
        let all = subject.kernel.arrays.iter().map(|&index| pointer(index, subject.program.arrays[index].start));
        for origin in if walks == MOST_WALKS { all.collect() } else { found } {
            in_memory.extend(Some(origin).filter(|origin| !in_memory.contains(origin)));
        }
    };
    if !subject.keeps_accesses {
        place::hoist_loads(&mut graph);
    }
    place::place(&mut graph);
    induction::analyse(&mut graph);
    merge::merge_accesses(&mut graph, subject.keeps_accesses);
    select::select(&mut graph, subject);
    graph
}
