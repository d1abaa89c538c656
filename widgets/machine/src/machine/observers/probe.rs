//! The way in for an observer that lives outside the machine, as the debugger's do.

use std::ops::ControlFlow;

use super::{Event, Observer};
use crate::ir::{Register, Scalar};
use crate::machine::faults::Findings;
use crate::machine::memory::Region;
use crate::machine::warp::Warp;
use crate::machine::{Lanes, Step, Stop};

pub trait Probe {
    /// The launch begins. It may do so several times, and then all that was heard before is void.
    fn begin(&mut self);

    /// Is told of every event, after the other observers. Breaking stops the launch.
    fn observe(&mut self, event: Event, findings: &Findings) -> ControlFlow<()>;
}

impl Observer for &mut dyn Probe {
    #[inline(never)]
    fn observe(&mut self, event: Event, findings: &mut Findings) -> Step {
        if Probe::observe(*self, event, findings).is_break() { Err(Stop::Asked) } else { Ok(()) }
    }
}

/// A warp whose running lanes stand at a note.
pub struct Reach<'a> {
    pub at: usize,
    pub warp: &'a Warp,
    /// The arrays that the launch has touched so far.
    pub regions: &'a [Region],
}

impl Reach<'_> {
    /// What a register holds, and the lanes in which that is undefined.
    pub fn register(&self, register: Register) -> (Lanes, u32) {
        (self.warp.registers[register], self.warp.unset.lanes(register))
    }

    /// A byte of one lane's local memory, unless it is undefined.
    pub fn local_byte(&self, lane: usize, address: u64) -> Option<u8> {
        let is_set = self.warp.unset.local_byte(address as usize).0 >> lane & 1 == 0;
        is_set.then(|| self.warp.local.read(lane, address, Scalar::U8) as u8)
    }
}
