//! What is ordered with what, by vector clocks, and the races between work that is not.
//!
//! Each stream counts the work put in it. A [`Clock`] holds, for every stream, how much of its work is sure to be done
//! at some point. Work stays pending, with the bytes that it touched, until the host's own clock has passed it.

use std::collections::VecDeque;

use crate::device::{Conflict, Footprint, Side, Touch};
use crate::host::{Flow, Host};
use crate::ir::FaultKind;
use crate::limits;
use crate::source::Span;

/// The number of CUDA's legacy default stream.
pub const DEFAULT_STREAM: usize = 0;
/// What comparing two footprints counts for, in plain instructions.
const COMPARISON_STEPS: u64 = 8;
/// The same for putting a race into words.
const RACE_STEPS: u64 = 256;

#[derive(Clone, Default)]
pub struct Clock(Vec<u64>);

impl Clock {
    fn of(&self, stream: usize) -> u64 {
        self.0.get(stream).copied().unwrap_or(0)
    }

    pub fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(ours, &theirs)| *ours = theirs.max(*ours));
    }

    fn has_passed(&self, work: &Pending) -> bool {
        self.of(work.stream) >= work.count
    }
}

#[derive(Clone)]
struct Timeline {
    clock: Clock,
    /// Whether it takes turns with the default stream.
    is_blocking: bool,
}

/// Work that the host has not waited for.
pub struct Pending {
    stream: usize,
    /// Its number in that stream.
    count: u64,
    footprint: Footprint,
    /// Such as "the copy".
    name: String,
    span: Span,
}

pub struct Order {
    host: Clock,
    timelines: Vec<Timeline>,
    /// The oldest first.
    pub pending: VecDeque<Pending>,
    /// The stream whose callback is running, and in whose order host code acts meanwhile.
    pub callback_stream: Option<usize>,
    is_unchecked: bool,
    /// The pointer of the last race if that was the host's read, and the number of faults with it.
    racing_read: Option<(u64, usize)>,
}

impl Default for Order {
    fn default() -> Self {
        let timelines = vec![Timeline { clock: Clock::default(), is_blocking: true }];
        Self {
            host: Clock::default(),
            timelines,
            pending: VecDeque::new(),
            callback_stream: None,
            is_unchecked: false,
            racing_read: None,
        }
    }
}

impl Order {
    /// Starts a stream under a new number, or under that of one that is idle.
    pub fn start_stream(&mut self, stream: usize, is_blocking: bool) {
        let timeline = Timeline { clock: self.host.clone(), is_blocking };
        self.timelines.resize(self.timelines.len().max(stream + 1), timeline.clone());
        self.timelines[stream] = timeline;
    }

    pub fn is_idle(&self, stream: usize) -> bool {
        self.host.of(stream) >= self.timelines[stream].clock.of(stream)
    }

    /// What is sure to be done before the next work in a stream starts.
    pub fn next_in(&self, stream: usize) -> Clock {
        let mut clock = self.host.clone();
        clock.join(&self.timelines[stream].clock);
        if stream == DEFAULT_STREAM {
            self.timelines.iter().filter(|it| it.is_blocking).for_each(|it| clock.join(&it.clock));
        } else if self.timelines[stream].is_blocking {
            clock.join(&self.timelines[DEFAULT_STREAM].clock);
        }
        clock
    }

    /// Counts one more piece of work in a stream, and gives the clock at its end.
    pub fn advance(&mut self, stream: usize) -> &mut Clock {
        let mut clock = self.next_in(stream);
        clock.0.resize(clock.0.len().max(stream + 1), 0);
        clock.0[stream] += 1;
        self.timelines[stream].clock = clock;
        &mut self.timelines[stream].clock
    }

    /// Makes the host wait.
    pub fn wait_for(&mut self, clock: &Clock) {
        self.host.join(clock);
        self.pending.retain(|work| !self.host.has_passed(work));
    }

    pub fn has_waited_for(&self, clock: &Clock) -> bool {
        clock.0.iter().enumerate().all(|(stream, &count)| self.host.of(stream) >= count)
    }

    pub fn wait_for_all(&mut self) {
        self.timelines.iter().for_each(|timeline| self.host.join(&timeline.clock));
        self.pending.clear();
    }

    /// The latest pending work that a clock has not passed and in which `test` finds something.
    fn find_unordered<T>(&self, clock: &Clock, test: impl Fn(&Footprint) -> Option<T>) -> Option<(&Pending, T)> {
        let mut unordered = self.pending.iter().rev().filter(|work| !clock.has_passed(work));
        unordered.find_map(|work| Some((work, test(&work.footprint)?)))
    }
}

impl Host<'_> {
    /// Puts work in a stream's order, and reports any race with other streams' work.
    pub(super) fn enqueue(&mut self, stream: usize, footprint: Footprint, name: String, span: Span) -> Flow {
        let count = self.runtime.order.advance(stream).of(stream);
        if footprint.is_empty() {
            return Ok(());
        }
        self.check_stream_races(stream, &footprint, &name, span)?;
        let pending = &mut self.runtime.order.pending;
        pending.push_back(Pending { stream, count, footprint, name, span });
        if pending.len() > limits::PENDING_WORK {
            pending.pop_front();
        }
        Ok(())
    }

    pub(super) fn check_stream_races(&mut self, stream: usize, footprint: &Footprint, name: &str, span: Span) -> Flow {
        let order = &self.runtime.order;
        self.budget.host_steps += COMPARISON_STEPS * (order.pending.len() + order.timelines.len()) as u64;
        let found = order.find_unordered(&order.timelines[stream].clock, |other| other.conflict_with(footprint));
        let Some((other, (theirs, ours))) = found else { return Ok(()) };
        let message = format!(
            "{name} {} {}, which {} in another stream, and nothing orders the two: put them in one stream, or make \
             one wait for an event with `cudaStreamWaitEvent`",
            ours.touch.verb(),
            self.describe_byte(ours.pointer),
            self.describe_work(other, theirs),
        );
        self.record_race(span, other.span, ours.pointer, message)
    }

    /// Reports a race of the host's own access with pending work.
    pub(in crate::host) fn check_host_race(&mut self, touch: Touch, pointer: u64, length: u64) -> Flow {
        let order = &self.runtime.order;
        let Some(allocation) = self.device.allocation(pointer) else { return Ok(()) };
        if order.pending.is_empty() || order.is_unchecked || !allocation.kind.is_reached_by(Side::Gpu) {
            return Ok(());
        }
        self.budget.host_steps += COMPARISON_STEPS * order.pending.len() as u64;
        let clock = order.callback_stream.map_or(&order.host, |it| &order.timelines[it].clock);
        let found = order.find_unordered(clock, |other| other.conflict_at(allocation, touch, pointer, length));
        let Some((other, theirs)) = found else { return Ok(()) };
        let span = self.span();
        if self.has_fault_like(&self.fault_at(span, FaultKind::Race, "")) {
            return Ok(());
        }
        let message = format!(
            "the host {} {}, which {}, without waiting for that to finish: call `cudaDeviceSynchronize()` or \
             `cudaStreamSynchronize` first",
            touch.verb(),
            self.describe_byte(theirs.pointer),
            self.describe_work(other, theirs),
        );
        self.record_race(span, other.span, theirs.pointer, message)?;
        let may_seed = touch == Touch::Read && theirs.touch == Touch::Atomic;
        // A seed is paid for once it is excused. Paying now could end the run with its race still on record.
        if !may_seed || self.runtime.order.racing_read.is_some() {
            self.budget.host_steps += RACE_STEPS;
        }
        self.runtime.order.racing_read = may_seed.then_some((pointer, self.report.faults.len()));
        Ok(())
    }

    /// Begins a compare-and-swap. The plain read that gave it its first guess is no race.
    pub(in crate::host) fn excuse_seed(&mut self, pointer: u64) {
        if self.runtime.order.racing_read.take() == Some((pointer, self.report.faults.len())) {
            self.report.faults.pop();
            self.budget.host_steps += RACE_STEPS;
        }
    }

    /// For the host's atomic operations.
    pub(in crate::host) fn without_race_check(&mut self, access: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.runtime.order.is_unchecked = true;
        let outcome = access(self);
        self.runtime.order.is_unchecked = false;
        outcome
    }

    fn describe_byte(&self, pointer: u64) -> String {
        let offset = self.device.allocation(pointer).map_or(0, |allocation| allocation.offset(pointer));
        format!("byte {offset} of {}", self.describe(pointer))
    }

    fn describe_work(&self, work: &Pending, conflict: Conflict) -> String {
        format!("{} on {} {}", work.name, self.program.describe_line(work.span), conflict.touch.verb())
    }

    fn record_race(&mut self, span: Span, other: Span, pointer: u64, message: String) -> Flow {
        let mut fault = self.fault_at(span, FaultKind::Race, message).with_other(self.program, other);
        let allocation = self.device.allocation(pointer).filter(|allocation| !allocation.name.is_empty());
        fault.address = allocation.map(|it| (it.name.to_string(), it.offset(pointer)));
        self.record(fault)
    }
}
