//! Lists the loads and stores of one warp, so that a page can draw them.

use std::collections::BTreeMap;

use super::{Access, Event, Observer};
use crate::device::Touch;
use crate::ir::address;
use crate::launch::WarpId;
use crate::machine::Step;
use crate::machine::faults::{Findings, SourceLine};
use crate::machine::job::Scene;
use crate::{limits, report};

pub struct Watch<'a> {
    scene: Scene<'a>,
    warp: WarpId,
    /// How many accesses are listed for each line.
    listed: BTreeMap<SourceLine, u32>,
    pub accesses: Vec<report::Access>,
}

impl<'a> Watch<'a> {
    pub fn new(scene: Scene<'a>, warp: WarpId) -> Self {
        Self { scene, warp, listed: BTreeMap::new(), accesses: Vec::new() }
    }

    fn list(&mut self, access: &Access) {
        let Some(space) = access.region.counted_as.filter(|_| access.counted != 0 && access.touch != Touch::Atomic)
        else {
            return;
        };
        let (span, listed) = (self.scene.span(access.at), self.listed.entry(self.scene.line(access.at)).or_default());
        if *listed < limits::WATCHED_ACCESSES {
            *listed += 1;
            self.accesses.push(report::Access {
                line: span.line,
                file: self.scene.program.header(span).map(str::to_owned),
                space,
                array: access.region.name.to_string(),
                array_start: address(access.region.origin),
                access: access.for_model(),
            });
        }
    }
}

impl Observer for Watch<'_> {
    #[inline(always)]
    fn observe(&mut self, event: Event, _: &mut Findings) -> Step {
        if let Event::Accessed(access) = event
            && (WarpId { block: access.block, warp: access.warp }) == self.warp
        {
            self.list(access);
        }
        Ok(())
    }
}
