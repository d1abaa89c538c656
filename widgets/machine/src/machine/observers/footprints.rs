//! Records the bytes of the device's memory that a launch touches.

use super::{Access, Event, Observer};
use crate::device::Footprint;
use crate::ir::Space;
use crate::machine::faults::Findings;
use crate::machine::job::Scene;
use crate::machine::sync::Transfer;
use crate::machine::{Step, lanes};

pub struct Footprints<'a> {
    scene: Scene<'a>,
    pub footprint: Footprint,
}

impl<'a> Footprints<'a> {
    pub fn new(scene: Scene<'a>) -> Self {
        Self { scene, footprint: Footprint::default() }
    }

    fn record(&mut self, access: &Access) {
        let (pattern, base) = (access.pattern, access.base as u64);
        let bounds = base..base + pattern.extent;
        let bytes =
            self.footprint.bytes_mut(access.region.origin, access.touch, bounds.clone(), self.scene.span(access.at));
        if pattern.is_consecutive || pattern.is_uniform() {
            return bytes.insert(bounds);
        }
        // Neighbouring lanes often touch the same or neighbouring bytes, which are added together.
        let mut run = base..base;
        for start in lanes(pattern.mask).map(|lane| access.offset(lane) as u64) {
            if !(run.start..=run.end).contains(&start) {
                bytes.insert(std::mem::replace(&mut run, start..start));
            }
            run.end = run.end.max(start + u64::from(pattern.width));
        }
        bytes.insert(run);
    }

    fn record_transfer(&mut self, transfer: &Transfer) {
        let (origin, span) = (transfer.region.origin, self.scene.span(transfer.operation.at));
        for stretch in transfer.stretches.iter().filter(|stretch| stretch.length > 0) {
            let bounds = stretch.start as u64..(stretch.start + stretch.length) as u64;
            self.footprint.bytes_mut(origin, transfer.touch, bounds.clone(), span).insert(bounds);
        }
    }
}

impl Observer for Footprints<'_> {
    #[inline(always)]
    fn observe(&mut self, event: Event, _: &mut Findings) -> Step {
        if let Event::Accessed(access) = event
            && access.region.space != Space::Shared
        {
            self.record(access);
        }
        if let Event::Transferred(transfer) = event
            && transfer.region.space != Space::Shared
        {
            self.record_transfer(transfer);
        }
        Ok(())
    }
}
