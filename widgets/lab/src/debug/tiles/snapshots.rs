//! Records what a program holds at some of its stops.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::Subject;
use super::stops::{Frame, Progress, Survey};
use crate::debug::{Call, MOST_ACCESSES, Motion};
use crate::triton::{AccessKind, Moment, Observer, Place, Seen, TileAccess, Type, number_of};
use crate::{Scalar, limits};

/// The stops that are recorded in each direction besides the one asked for, while there is room.
const NEIGHBOURS: usize = 48;

pub struct Snapshot {
    pub calls: Vec<Call>,
    pub variables: Vec<Variable>,
    pub accesses: Vec<Touch>,
}

pub struct Variable {
    pub name: String,
    pub value: Value,
}

#[derive(PartialEq)]
pub enum Value {
    Constant(String),
    Tile { ty: Type, shape: Vec<u32>, bits: Vec<u64>, undefined: Vec<bool>, masked: Vec<bool> },
}

pub struct Touch {
    pub kind: AccessKind,
    pub element: Scalar,
    pub shape: Vec<u32>,
    pub places: Vec<Place>,
}

struct Recorder<'a> {
    subject: &'a Subject,
    program: u32,
    /// The steps that must be recorded, and those that may.
    needed: [Option<usize>; 2],
    wanted: BTreeSet<usize>,
    bytes: usize,
    progress: Progress,
    functions: Vec<String>,
    snapshots: BTreeMap<usize, Snapshot>,
}

impl Recorder<'_> {
    fn variable(&mut self, name: &str, seen: &Seen) -> Variable {
        let value = match seen {
            Seen::Constant(text) => Value::Constant((*text).into()),
            Seen::Tile(tile) => {
                self.bytes += 10 * tile.bits.len();
                Value::Tile {
                    ty: tile.ty,
                    shape: tile.shape.into(),
                    bits: tile.bits.into(),
                    undefined: (0..tile.bits.len()).map(|element| tile.is_undefined(element)).collect(),
                    masked: (0..tile.bits.len()).map(|element| tile.is_masked(element)).collect(),
                }
            }
        };
        Variable { name: name.into(), value }
    }
}

impl Observer for Recorder<'_> {
    fn statement(&mut self, moment: &Moment) -> ControlFlow<()> {
        if number_of(moment.program, self.subject.grid) != self.program {
            return ControlFlow::Continue(());
        }
        let (step, depth) = (self.progress.pass(moment), moment.depth as usize);
        self.functions.truncate(depth);
        self.functions.push(moment.function.into());
        if self.needed.contains(&Some(step)) || (self.wanted.contains(&step) && self.bytes < limits::DEBUGGER_BYTES) {
            let frames = self.functions.iter().zip(&self.progress.frames).rev();
            let call = |(function, &Frame { span, .. }): (&String, &Frame)| Call {
                function: function.clone(),
                line: span.line,
                file: self.subject.kernel.file(span).map(String::from),
            };
            let calls = frames.map(call).collect();
            let variables = moment.variables().iter().map(|(name, seen)| self.variable(name, seen)).collect();
            self.snapshots.insert(step, Snapshot { calls, variables, accesses: Vec::new() });
        }
        // A caller's statement may still make an access after its helper's.
        let is_done = self.wanted.last().is_none_or(|&last| step > last)
            && self.progress.frames.iter().all(|frame| !self.snapshots.contains_key(&frame.step));
        if is_done || moment.is_end { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn access(&mut self, access: &TileAccess) {
        let is_own = number_of(access.program, self.subject.grid) == self.program;
        let Some(frame) = is_own.then(|| self.progress.access(access.depth)).flatten() else { return };
        if let Some(snapshot) = self.snapshots.get_mut(&frame.step).filter(|_| frame.accesses < MOST_ACCESSES) {
            let places: Vec<_> = access.places().collect();
            self.bytes += size_of_val(&places[..]);
            let (kind, element, shape) = (access.kind, access.element, access.shape.into());
            snapshot.accesses.push(Touch { kind, element, shape, places });
        }
    }
}

/// The snapshots of a step and of the one `before` it, and of those that the reader is likely to want next.
pub fn record(subject: &Subject, survey: &Survey, step: usize, before: Option<usize>) -> BTreeMap<usize, Snapshot> {
    let towards = |motion: Motion| {
        std::iter::successors(Some(step), move |&from| motion.finds(survey, from, &[])).take(NEIGHBOURS)
    };
    let mut recorder = Recorder {
        subject,
        program: survey.program,
        needed: [Some(step), before],
        wanted: [Motion::Over, Motion::Into, Motion::BackOver].into_iter().flat_map(towards).collect(),
        bytes: 0,
        progress: Progress::default(),
        functions: Vec::new(),
        snapshots: BTreeMap::new(),
    };
    subject.replay(&mut recorder).map(|_| recorder.snapshots).unwrap_or_default()
}
