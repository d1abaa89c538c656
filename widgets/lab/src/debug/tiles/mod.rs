//! The debugger for Triton, which follows a program where the other follows a warp. It too answers each question by
//! running the launch again.
//!
//! | Part | File |
//! | --- | --- |
//! | A program's stops | `stops` |
//! | Recording some of them in full | `snapshots` |
//! | Showing a tile | `window` |
//! | From a fault or a wrong element to its cause | `causes` |

mod causes;
mod snapshots;
mod stops;
mod window;

use std::collections::BTreeMap;

use snapshots::Snapshot;
use stops::Survey;
pub use window::{Tile, TileMarks, TileWish};

use super::stops::stop_lines;
use super::{Call, Motion, Position, Role};
use crate::diagnostic::Result;
use crate::triton::{self, Kernel, Observer};
use crate::{Argument, Fault, Language, Launch, Options, Report, Source, WarpId};

/// One launch of a Triton kernel, open to inspection. In a [`Position`], `block` is the program and `warp` is 0.
pub struct TileDebugger {
    subject: Subject,
    /// The stops of the program that was last asked about.
    survey: Survey,
    /// Some of those, by their steps.
    snapshots: BTreeMap<usize, Snapshot>,
}

/// A program that is about to run a statement.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileMoment {
    /// The stops that the program makes in all.
    pub steps: usize,
    /// Whether it makes still more, which the debugger has no room for.
    pub is_cut_short: bool,
    /// Whether it has come to the kernel's end.
    pub is_end: bool,
    /// The function that it is in, and then that function's callers.
    pub calls: Vec<Call>,
    /// The variables in scope. A number is a tile with no axes.
    pub variables: Vec<Tile>,
    /// The offsets, in elements, of what the statement is about to load and store.
    pub accesses: Vec<Tile>,
    /// The fault that ends the launch before the program's next stop.
    pub fault: Option<Fault>,
}

/// One program at the statement in which it does something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileCause {
    /// The stop before that statement.
    pub position: Position,
    /// The [key](Tile::key) of the access, and its element, if it is about one.
    pub element: Option<(String, usize)>,
    /// The line on which it does it.
    pub line: u32,
    /// The imported file that the line is in, unless it is in the main file.
    pub file: Option<String>,
    /// What it does.
    pub role: Role,
}

/// A launch with all that it starts from.
struct Subject {
    kernel: Kernel,
    grid: [u32; 3],
    arguments: Vec<Argument>,
}

impl Subject {
    fn replay(&self, observer: &mut dyn Observer) -> Result<Report> {
        triton::run(&self.kernel, self.grid, &self.arguments, &Options::default(), observer)
    }
}

impl TileDebugger {
    /// The launch that [`run_kernel`](crate::run_kernel) would make.
    pub fn new(source: &Source, launch: &Launch, arguments: &[Argument]) -> Result<Self> {
        let debugged = source.for_debugger();
        let kernel = Language::Triton.compile_tiles(&debugged, launch.kernel.as_deref(), arguments)?;
        let subject = Subject { kernel, grid: launch.grid, arguments: arguments.into() };
        Ok(Self { survey: Survey::new(&subject, 0)?, subject, snapshots: BTreeMap::new() })
    }

    /// The size of the grid.
    pub fn grid(&self) -> [u32; 3] {
        self.subject.grid
    }

    /// Whether the program that was last asked about calls a helper, so that there is something to step into.
    pub fn has_calls(&self) -> bool {
        self.survey.stops.iter().any(|stop| stop.depth > 0)
    }

    /// Where a motion leads. A place that does not exist becomes the nearest.
    pub fn seek(&mut self, from: Position, motion: Motion, breakpoints: &[u32]) -> Position {
        let from = self.nearest(from);
        let Motion::Switch(WarpId { block, .. }) = motion else {
            let lines = stop_lines(breakpoints, &self.subject.kernel.statements());
            return Position { step: motion.leads(&self.survey, from.step, &lines), ..from };
        };
        let visit = self.survey.visit(from.step);
        let to = self.nearest(Position { block, warp: 0, step: 0 });
        Position { step: visit.and_then(|visit| self.survey.step_of(visit)).unwrap_or(0), ..to }
    }

    /// What a program holds at a stop. There is none if a fault ended the launch before the program began.
    pub fn moment(&mut self, position: Position, wishes: &[TileWish]) -> Option<TileMoment> {
        let step = self.nearest(position).step;
        let (survey, stop) = (&self.survey, *self.survey.stops.get(step)?);
        let before = Motion::BackOver.finds(survey, step, &[]);
        if [step].iter().chain(&before).any(|step| !self.snapshots.contains_key(step)) {
            self.snapshots.clear();
            self.snapshots = snapshots::record(&self.subject, survey, step, before);
        }
        let now = self.snapshots.get(&step)?;
        // In a helper's first statement, the stop before is the caller's, whose variables are others.
        let before = before.filter(|&it| survey.stops[it].depth == stop.depth).and_then(|it| self.snapshots.get(&it));
        let (kernel, is_last) = (&self.subject.kernel, step + 1 == survey.stops.len());
        let variable = |it| window::of_variable(kernel, it, before.map(|before| &before.variables[..]), wishes);
        let access = |(index, it)| window::of_access(kernel, it, index, wishes);
        Some(TileMoment {
            steps: survey.stops.len(),
            is_cut_short: survey.is_cut_short,
            is_end: stop.is_end,
            calls: now.calls.clone(),
            variables: now.variables.iter().map(variable).collect(),
            accesses: now.accesses.iter().enumerate().map(access).collect(),
            fault: survey.fault.clone().filter(|_| is_last),
        })
    }

    /// The moments that a fault is about, such as both sides of a race. The fault is the launch's with this message, or
    /// else its first on `line` of the main file.
    pub fn causes_of_fault(&self, message: &str, line: u32) -> Vec<TileCause> {
        causes::of_fault(&self.subject, message, line)
    }

    /// The store that last wrote an element of a tensor. If none did, it is one that was masked off there, if any was.
    pub fn last_write(&self, tensor: &str, element: u64) -> Option<TileCause> {
        causes::last_write(&self.subject, tensor, element)
    }

    /// Also makes that program's the survey.
    fn nearest(&mut self, Position { block, step, .. }: Position) -> Position {
        let block = block.min(self.subject.grid.into_iter().fold(1, u32::saturating_mul) - 1);
        if block != self.survey.program {
            self.snapshots.clear();
            // The launch has run once, so it runs again.
            self.survey = Survey::new(&self.subject, block).unwrap_or_default();
        }
        Position { block, warp: 0, step: step.min(self.survey.stops.len().saturating_sub(1)) }
    }
}
