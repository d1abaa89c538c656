//! Checks that the four warps of a warpgroup start the same `wgmma`s, with the same descriptors and in the same order.

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::LANES;

use super::{Event, Observer};
use crate::ir::{FaultKind, WARPGROUP_WARPS};
use crate::machine::faults::{Findings, Site};
use crate::machine::job::Scene;
use crate::machine::{Step, Stop};

const WARPS: usize = WARPGROUP_WARPS as usize;

/// The instructions that the foremost warp has started with their descriptors, and how many of them each warp has.
#[derive(Default)]
struct Sequence {
    instructions: Vec<(usize, [u64; 2])>,
    counts: [usize; WARPS],
}

pub struct Warpgroups<'a> {
    scene: Scene<'a>,
    block: u32,
    /// By block, and then by warpgroup.
    sequences: BTreeMap<u32, Vec<Sequence>>,
}

impl<'a> Warpgroups<'a> {
    /// None, unless the program has a `wgmma`.
    pub fn new(scene: Scene<'a>) -> Option<Self> {
        let is_needed = scene.program.products.iter().any(|product| product.is_warpgroup());
        is_needed.then_some(Self { scene, block: 0, sequences: BTreeMap::new() })
    }

    fn start(&mut self, at: usize, warp: usize, descriptors: [u64; 2]) -> Step {
        let (sequences, group) = (self.sequences.entry(self.block).or_default(), warp / WARPS);
        sequences.resize_with(sequences.len().max(group + 1), Sequence::default);
        let Sequence { instructions, counts } = &mut sequences[group];
        match instructions.get(counts[warp % WARPS]) {
            Some(&(other, _)) if other != at => {
                return Err(fault(self.scene, self.block, group, &sequences[group], warp % WARPS));
            }
            Some(&(_, others)) if others != descriptors => {
                let site = Site { at, block: self.block, thread: (warp * LANES) as u32 };
                let what = "gives this `wgmma` other descriptors than an earlier warp of its warpgroup did: they must be \
                            the same in all 128 threads, and each warp takes its own 16 rows of A";
                return Err(self.scene.finding(FaultKind::Barrier, site, what).into());
            }
            Some(_) => {}
            None => instructions.push((at, descriptors)),
        }
        counts[warp % WARPS] += 1;
        Ok(())
    }

    fn end_block(&mut self) -> Step {
        for (group, sequence) in self.sequences.remove(&self.block).iter().flatten().enumerate() {
            if let Some(absent) = sequence.counts.iter().position(|&count| count < sequence.instructions.len()) {
                return Err(fault(self.scene, self.block, group, sequence, absent));
            }
        }
        Ok(())
    }
}

/// The fault of the next instruction of a sequence, which one warp has passed by.
#[cold]
fn fault(scene: Scene, block: u32, group: usize, Sequence { instructions, counts }: &Sequence, absent: usize) -> Stop {
    let present = counts.iter().position(|&count| count > counts[absent]).unwrap_or(0);
    let site = Site { at: instructions[counts[absent]].0, block, thread: ((group * WARPS + present) * LANES) as u32 };
    let what = format!(
        "starts this `wgmma`, but warp {} of the same warpgroup does not: all 128 threads must take the same branches \
         to it",
        group * WARPS + absent
    );
    scene.finding(FaultKind::Barrier, site, &what).into()
}

impl Observer for Warpgroups<'_> {
    #[inline(always)]
    fn observe(&mut self, event: Event, _: &mut Findings) -> Step {
        match event {
            Event::BlockStarted(block) | Event::BlockResumed(block) => self.block = block,
            Event::Multiplied { at, warp, product, descriptors, .. } if product.is_warpgroup() => {
                self.start(at, warp as usize, descriptors)?;
            }
            Event::BlockEnded => self.end_block()?,
            _ => {}
        }
        Ok(())
    }
}
