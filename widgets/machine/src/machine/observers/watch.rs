//! Lists one warp's loads, stores and products, and the boxes that it copies, so that a page can draw them.

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::Direction;
use warpbook_model::hardware::swizzle::MatrixDescriptor;
use warpbook_model::hardware::tensor_core::Product;

use super::{Access, Event, Observer};
use crate::device::Touch;
use crate::ir::{Route, Space, address};
use crate::launch::WarpId;
use crate::machine::Step;
use crate::machine::copies::BulkTraffic;
use crate::machine::faults::{Findings, SourceLine};
use crate::machine::job::Scene;
use crate::{limits, report};

pub struct Watch<'a> {
    scene: Scene<'a>,
    warp: WarpId,
    /// How many accesses are listed for each line: its stores to global memory, and the rest.
    listed: BTreeMap<(SourceLine, bool), u32>,
    pub accesses: Vec<report::Access>,
    pub boxes: Vec<report::BoxCopy>,
    pub multiplications: Vec<report::Multiplication>,
}

impl<'a> Watch<'a> {
    pub fn new(scene: Scene<'a>, warp: WarpId) -> Self {
        Self {
            scene,
            warp,
            listed: BTreeMap::new(),
            accesses: Vec::new(),
            boxes: Vec::new(),
            multiplications: Vec::new(),
        }
    }

    fn list(&mut self, access: &Access) {
        let Some(space) = access.region.counted_as.filter(|_| access.counted != 0 && access.touch != Touch::Atomic)
        else {
            return;
        };
        // Grading counts a thread's results, so no number of loads may crowd them out.
        let is_result = space == Space::Global && access.touch == Touch::Write;
        let (span, listed) =
            (self.scene.span(access.at), self.listed.entry((self.scene.line(access.at), is_result)).or_default());
        if *listed < limits::WATCHED_ACCESSES {
            *listed += 1;
            self.accesses.push(report::Access {
                line: span.line,
                file: self.scene.program.header(span).map(str::to_owned),
                space,
                array: access.region.name.to_string(),
                array_start: address(access.region.origin),
                access: access.for_model(),
                matrices: self.scene.kernel.code[access.at].op.moved_matrices(),
            });
        }
    }

    fn list_box(&mut self, traffic: &BulkTraffic) {
        let Some((tensor, holder)) = traffic.tensor else { return };
        let (span, listed) =
            (self.scene.span(traffic.at), self.listed.entry((self.scene.line(traffic.at), false)).or_default());
        if *listed < limits::WATCHED_ACCESSES {
            *listed += 1;
            self.boxes.push(report::BoxCopy {
                line: span.line,
                file: self.scene.program.header(span).map(str::to_owned),
                direction: if traffic.route == Route::Load { Direction::Load } else { Direction::Store },
                tensor: holder.to_string(),
                array: traffic.shared.name.to_string(),
                shared_address: tensor.shared_address,
                descriptor: tensor.map.plane(1),
                tile: tensor.tile,
                start: tensor.start[..tensor.map.rank].to_vec(),
            });
        }
    }

    /// A product is listed once for each line, however often it is repeated on the same tiles.
    fn list_product(&mut self, at: usize, product: &Product, descriptors: [u64; 2]) {
        let (span, is_shared) = (self.scene.span(at), [!product.holds_a, product.is_warpgroup()]);
        let multiplication = report::Multiplication {
            line: span.line,
            file: self.scene.program.header(span).map(str::to_owned),
            warp: self.warp.warp,
            product: *product,
            descriptors: [0, 1].map(|side| is_shared[side].then(|| MatrixDescriptor::decode(descriptors[side]))),
        };
        let listed = self.listed.entry((self.scene.line(at), false)).or_default();
        if *listed < limits::WATCHED_ACCESSES && !self.multiplications.contains(&multiplication) {
            *listed += 1;
            self.multiplications.push(multiplication);
        }
    }
}

impl Observer for Watch<'_> {
    #[inline(always)]
    fn observe(&mut self, event: Event, _: &mut Findings) -> Step {
        if let Event::Accessed(access) | Event::CopyRequested(access) = event
            && (WarpId { block: access.block, warp: access.warp }) == self.warp
        {
            self.list(access);
        }
        if let Event::BulkCopied(traffic) = event
            && (WarpId { block: traffic.block, warp: traffic.warp }) == self.warp
        {
            self.list_box(traffic);
        }
        if let Event::Multiplied { at, block, warp, product, descriptors } = event
            && (WarpId { block, warp }) == self.warp
        {
            self.list_product(at, product, descriptors);
        }
        Ok(())
    }
}
