//! Streams and events: their handles, and the calls that wait for them.

use super::errors::{Call, CudaError};
use super::order::{Clock, DEFAULT_STREAM};
use crate::host::Host;
use crate::ir::{FaultKind, Scalar};
use crate::limits;

const NON_BLOCKING: u64 = 1;
const DISABLE_TIMING: u64 = 2;
/// The handles `cudaStreamLegacy` and `cudaStreamPerThread`.
const LEGACY: u64 = 1;
const PER_THREAD: u64 = 2;

/// What a handle stands for. A handle holds this above a place in that table, and is the pointer to no allocation.
#[derive(Clone, Copy)]
pub enum Table {
    Streams = 1,
    Events,
    Graphs,
}

impl Table {
    pub fn handle(self, place: usize) -> u64 {
        (self as u64) << 32 | place as u64
    }

    pub fn place(self, handle: u64) -> Option<usize> {
        (handle >> 32 == self as u64).then_some(handle as u32 as usize)
    }
}

#[derive(Default)]
struct Event {
    has_timing: bool,
    /// What was done when it was last recorded, and the GPU's time then.
    record: Option<(Clock, u64)>,
    /// The graph that was being captured then.
    capture: Option<usize>,
}

pub struct Streams {
    /// By the place in a handle: the stream's number, until it is destroyed.
    numbers: Vec<Option<usize>>,
    /// By number: the graph that takes the stream's work for the present.
    pub captures: Vec<Option<usize>>,
    /// The numbers of destroyed streams, which are used again once they are idle.
    destroyed: Vec<usize>,
    per_thread: Option<usize>,
    events: Vec<Option<Event>>,
}

impl Default for Streams {
    fn default() -> Self {
        Self { numbers: Vec::new(), captures: vec![None], destroyed: Vec::new(), per_thread: None, events: Vec::new() }
    }
}

impl Streams {
    pub fn capture_of(&self, stream: usize) -> Option<usize> {
        self.captures[stream]
    }
}

impl Host<'_> {
    /// The handle for the next entry of a table that has `length`.
    pub(super) fn new_handle(&self, table: Table, length: usize) -> Call<u64> {
        if length >= limits::HANDLES {
            let message = format!("the program has made {length} of these, which is the lab's limit: use one again");
            return Err(self.stop(FaultKind::Limit, message).into());
        }
        Ok(table.handle(length))
    }

    fn new_stream(&mut self, is_blocking: bool) -> Call<usize> {
        let (streams, order) = (&mut self.runtime.streams, &mut self.runtime.order);
        let idle = streams.destroyed.iter().position(|&stream| order.is_idle(stream));
        let stream = idle.map_or(streams.captures.len(), |place| streams.destroyed.swap_remove(place));
        if stream > limits::STREAMS {
            let message = format!("the program has more than {} streams at once: use fewer", limits::STREAMS);
            return Err(self.stop(FaultKind::Limit, message).into());
        }
        streams.captures.resize(streams.captures.len().max(stream + 1), None);
        order.start_stream(stream, is_blocking);
        self.runtime.may_race = true;
        Ok(stream)
    }

    /// The number of the stream that a handle names.
    pub(super) fn stream_at(&mut self, handle: u64) -> Call<usize> {
        let stream = match (handle, self.runtime.streams.per_thread) {
            (0 | LEGACY, _) => Some(DEFAULT_STREAM),
            (PER_THREAD, None) => {
                self.runtime.streams.per_thread = Some(self.new_stream(true)?);
                self.runtime.streams.per_thread
            }
            (PER_THREAD, stream) => stream,
            _ => Table::Streams.place(handle).and_then(|place| *self.runtime.streams.numbers.get(place)?),
        };
        let what = "is given a stream that does not exist: make it with `cudaStreamCreate`, and destroy it last";
        stream.ok_or_else(|| self.misuse(CudaError::InvalidResourceHandle, what))
    }

    pub(super) fn create_stream(&mut self, out: u64, flags: u64) -> Call {
        let handle = self.new_handle(Table::Streams, self.runtime.streams.numbers.len())?;
        let stream = self.new_stream(flags & NON_BLOCKING == 0)?;
        self.runtime.streams.numbers.push(Some(stream));
        self.answer(out, Scalar::U64, handle)
    }

    pub(super) fn destroy_stream(&mut self, handle: u64) -> Call {
        let stream = self.stream_at(handle)?;
        let Some(place) = Table::Streams.place(handle) else {
            let what = "is given the default stream: destroy only streams that you made";
            return Err(self.misuse(CudaError::InvalidResourceHandle, what));
        };
        let streams = &mut self.runtime.streams;
        (streams.numbers[place], streams.captures[stream]) = (None, None);
        streams.destroyed.push(stream);
        Ok(())
    }

    fn wait_until(&mut self, clock: &Clock) -> Call {
        self.runtime.order.wait_for(clock);
        self.flush_kernel_output();
        self.runtime.errors.after_waiting()
    }

    pub(super) fn wait_for_stream(&mut self, stream: usize) -> Call {
        self.sleep_until(self.gpu_time());
        self.wait_until(&self.runtime.order.next_in(stream))
    }

    pub(super) fn wait_for_device(&mut self) {
        self.sleep_until(self.gpu_time());
        self.runtime.order.wait_for_all();
        self.flush_kernel_output();
    }

    pub(super) fn synchronize_device(&mut self) -> Call {
        self.refuse_in_capture(self.runtime.streams.captures.iter().find_map(|capture| *capture))?;
        self.wait_for_device();
        self.runtime.errors.after_waiting()
    }

    pub(super) fn synchronize_stream(&mut self, handle: u64) -> Call {
        let stream = self.stream_at(handle)?;
        self.refuse_in_capture(self.runtime.streams.capture_of(stream))?;
        self.wait_for_stream(stream)
    }

    fn event_at(&mut self, handle: u64) -> Call<&mut Event> {
        let events = &self.runtime.streams.events;
        let Some(place) = Table::Events.place(handle).filter(|&place| events.get(place).is_some_and(Option::is_some))
        else {
            let what = "is given an event that does not exist: make it with `cudaEventCreate`, and destroy it last";
            return Err(self.misuse(CudaError::InvalidResourceHandle, what));
        };
        Ok(self.runtime.streams.events[place].get_or_insert_default())
    }

    pub(super) fn create_event(&mut self, out: u64, flags: u64) -> Call {
        let handle = self.new_handle(Table::Events, self.runtime.streams.events.len())?;
        self.runtime.streams.events.push(Some(Event { has_timing: flags & DISABLE_TIMING == 0, ..Event::default() }));
        self.answer(out, Scalar::U64, handle)
    }

    pub(super) fn destroy_event(&mut self, handle: u64) -> Call {
        self.event_at(handle)?;
        if let Some(place) = Table::Events.place(handle) {
            self.runtime.streams.events[place] = None;
        }
        Ok(())
    }

    pub(super) fn record_event(&mut self, event: u64, stream: u64) -> Call {
        let stream = self.stream_at(stream)?;
        let capture = self.runtime.streams.capture_of(stream);
        let record = capture.is_none().then(|| (self.runtime.order.advance(stream).clone(), self.gpu_time()));
        let event = self.event_at(event)?;
        (event.record, event.capture) = (record, capture);
        Ok(())
    }

    /// `cudaStreamWaitEvent`. A stream that waits for a captured event joins the capture.
    pub(super) fn wait_for_event(&mut self, stream: u64, event: u64) -> Call {
        let (stream, event) = (self.stream_at(stream)?, self.event_at(event)?);
        let (record, capture) = (event.record.clone(), event.capture);
        if let Some((clock, _)) = record {
            self.runtime.order.advance(stream).join(&clock);
        } else if capture.is_some() && self.runtime.streams.captures.contains(&capture) {
            self.runtime.streams.captures[stream] = capture;
        }
        Ok(())
    }

    pub(super) fn synchronize_event(&mut self, event: u64) -> Call {
        let Some((clock, time)) = self.event_at(event)?.record.clone() else { return Ok(()) };
        self.sleep_until(time);
        self.wait_until(&clock)
    }

    pub(super) fn elapsed_time(&mut self, out: u64, start: u64, end: u64) -> Call {
        let ((_, start), (end_clock, end)) = (self.timed_record(start)?, self.timed_record(end)?);
        if !self.runtime.order.has_waited_for(&end_clock) {
            self.warn(
                "the host has not waited for the second event, so on a GPU this may fail with `cudaErrorNotReady`",
                "call `cudaEventSynchronize` on it first",
            );
        }
        self.note_timers();
        self.answer(out, Scalar::F32, Scalar::F32.encode((end as f64 - start as f64) / 1e6))
    }

    fn timed_record(&mut self, event: u64) -> Call<(Clock, u64)> {
        let what = match self.event_at(event)? {
            Event { has_timing: true, record: Some(record), .. } => return Ok(record.clone()),
            Event { has_timing: true, .. } => "is given an event that was never recorded: call `cudaEventRecord` first",
            _ => "is given an event that was made with `cudaEventDisableTiming`: leave that flag out",
        };
        Err(self.misuse(CudaError::InvalidResourceHandle, what))
    }
}
