//! The statements at which one program stops, in order.

use std::ops::ControlFlow;

use super::Subject;
use crate::debug::stops::Path;
use crate::diagnostic::Result;
use crate::triton::{Moment, Observer, number_of};
use crate::{Fault, Span, limits};

#[derive(Clone, Copy)]
pub struct Stop {
    pub span: Span,
    pub depth: u32,
    pub is_end: bool,
}

/// The stops of one program.
#[derive(Default)]
pub struct Survey {
    pub program: u32,
    pub stops: Vec<Stop>,
    /// Whether the program went on past [`limits::DEBUGGED_STOPS`].
    pub is_cut_short: bool,
    /// The fault that ended the launch before the program had ended.
    pub fault: Option<Fault>,
    grid: [u32; 3],
}

impl Observer for Survey {
    fn statement(&mut self, moment: &Moment) -> ControlFlow<()> {
        if number_of(moment.program, self.grid) != self.program {
            return ControlFlow::Continue(());
        }
        self.stops.push(Stop { span: moment.span, depth: moment.depth, is_end: moment.is_end });
        self.is_cut_short = !moment.is_end && self.stops.len() == limits::DEBUGGED_STOPS;
        if moment.is_end || self.is_cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Path for Survey {
    fn steps(&self) -> usize {
        self.stops.len()
    }

    fn depth(&self, step: usize) -> usize {
        self.stops[step].depth as usize
    }

    fn is_return(&self, _: usize) -> bool {
        false
    }

    fn line(&self, step: usize) -> Option<u32> {
        let Stop { span, is_end, .. } = self.stops[step];
        (!is_end && span.file == 0).then_some(span.line)
    }
}

impl Survey {
    pub fn new(subject: &Subject, program: u32) -> Result<Self> {
        let mut survey = Self { program, grid: subject.grid, ..Self::default() };
        let mut report = subject.replay(&mut survey)?;
        let has_ended = survey.is_cut_short || survey.stops.last().is_some_and(|stop| stop.is_end);
        Ok(Self { fault: report.faults.pop().filter(|_| !has_ended), ..survey })
    }

    /// A stop, and how often the program had stopped there before.
    pub fn visit(&self, step: usize) -> Option<(Stop, usize)> {
        let stop = *self.stops.get(step)?;
        Some((stop, self.steps_at(stop).take_while(|&earlier| earlier < step).count()))
    }

    /// The step of that visit or, if the program makes fewer, of its last.
    pub fn step_of(&self, (stop, earlier): (Stop, usize)) -> Option<usize> {
        self.steps_at(stop).take(earlier + 1).last()
    }

    fn steps_at(&self, at: Stop) -> impl Iterator<Item = usize> {
        (0..self.stops.len()).filter(move |&it| (self.stops[it].span, self.stops[it].is_end) == (at.span, at.is_end))
    }
}

/// A statement that a program has begun and not finished.
#[derive(Clone, Copy)]
pub struct Frame {
    pub step: usize,
    pub span: Span,
    /// The accesses that it has made so far.
    pub accesses: usize,
}

/// Follows a program's stops as an observer hears of them.
#[derive(Clone, Default)]
pub struct Progress {
    count: usize,
    /// The kernel's statement, and then that of each helper that it is in or has just left.
    pub frames: Vec<Frame>,
}

impl Progress {
    /// Gives the stop's step.
    pub fn pass(&mut self, moment: &Moment) -> usize {
        self.frames.truncate(moment.depth as usize);
        self.frames.push(Frame { step: self.count, span: moment.span, accesses: 0 });
        self.count += 1;
        self.count - 1
    }

    /// Counts an access of the statement at a depth, and gives that statement as it was before. A helper's return is no
    /// stop, so it need not be the last that was heard of.
    pub fn access(&mut self, depth: u32) -> Option<Frame> {
        let frame = self.frames.get_mut(depth as usize)?;
        frame.accesses += 1;
        Some(Frame { accesses: frame.accesses - 1, ..*frame })
    }
}
