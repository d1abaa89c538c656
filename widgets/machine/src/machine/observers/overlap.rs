//! Finds the share of asynchronous copies into shared memory that had work to hide behind.
//!
//! The lab has no clock, so this is a matter of order: a copy is overlapped if there is work between its start and the
//! first wait that covers it. Work is a read of shared memory or a tensor-core instruction. A warp runs until it must
//! wait, so a producer always gets as far ahead as its ring allows.

use super::{Event, Observer};
use crate::device::Touch;
use crate::ir::Space;
use crate::machine::Step;
use crate::machine::faults::Findings;
use crate::machine::sync::{BarrierId, Deed, Work};

/// The most copies that are followed at once. Any more count as not overlapped.
const FOLLOWED_COPIES: usize = 4096;

/// A copy that has met neither work nor a wait.
struct Flight {
    operation: u64,
    block: u32,
    /// The warp that must do the work, for a `cp.async`. A bulk copy may hide behind any warp of its block.
    warp: Option<u32>,
    /// The mbarrier and the phase with which it completes.
    phase: Option<(BarrierId, u32)>,
}

#[derive(Default)]
pub struct Overlap {
    block: u32,
    flights: Vec<Flight>,
    started: u64,
    overlapped: u64,
}

impl Overlap {
    /// From 0 to 1, and 0 if there was no copy.
    pub fn share(&self) -> f64 {
        self.overlapped as f64 / self.started.max(1) as f64
    }

    fn note_work(&mut self, warp: u32) {
        let (before, block) = (self.flights.len(), self.block);
        self.flights.retain(|flight| flight.block != block || flight.warp.is_some_and(|own| own != warp));
        self.overlapped += (before - self.flights.len()) as u64;
    }

    fn note_deed(&mut self, warp: u32, deed: Deed) {
        match deed {
            Deed::Started(operation) if matches!(operation.work, Work::Copy | Work::BulkOnBarrier) => {
                self.started += 1;
                if self.flights.len() < FOLLOWED_COPIES {
                    let warp = matches!(operation.work, Work::Copy).then_some(warp);
                    self.flights.push(Flight { operation: operation.number, block: self.block, warp, phase: None });
                }
            }
            Deed::Bound { operation, barrier, phase } => {
                if let Some(flight) = self.flights.iter_mut().rfind(|flight| flight.operation == operation) {
                    flight.phase = Some((barrier, phase));
                }
            }
            Deed::Finished { operation, .. } => self.flights.retain(|flight| flight.operation != operation),
            Deed::Passed { barrier, phases, .. } => {
                self.flights.retain(|flight| flight.phase.is_none_or(|(own, phase)| own != barrier || phase >= phases));
            }
            _ => {}
        }
    }
}

impl Observer for Overlap {
    #[inline(always)]
    fn observe(&mut self, event: Event, _: &mut Findings) -> Step {
        match event {
            Event::BlockStarted(block) | Event::BlockResumed(block) => self.block = block,
            Event::Sync(event) => self.note_deed(event.warp, event.deed),
            _ if self.flights.is_empty() => {}
            Event::Accessed(access) if access.touch == Touch::Read && access.region.space == Space::Shared => {
                self.note_work(access.warp);
            }
            Event::Multiplied { warp, .. } => self.note_work(warp),
            Event::BlockEnded => self.flights.retain(|flight| flight.block != self.block),
            _ => {}
        }
        Ok(())
    }
}
