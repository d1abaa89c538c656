//! Runs one node in a warp's running lanes.

use warpbook_model::hardware::memory::LANES;

use super::memory::Spot;
use super::plan::is_barrier;
use super::run::{Run, Warp};
use crate::device::Touch;
use crate::estimate::compiler::{Access, Id, Kind};
use crate::ir::{Atomic, Binary, Collective, FaultKind, Op, Space, Special};
use crate::machine::{Lanes, compute_lanes, lanes, lanes_where, shuffle_source};
use crate::report::Fault;

/// The steps that reading or writing a value in every lane is worth.
const STEPS_OF_A_TRANSFER: u64 = 8;

impl Run<'_> {
    #[inline]
    pub(super) fn execute(&mut self, warp: &mut Warp, id: Id) {
        let plan = &self.setting.plan;
        let node = &plan.graph[id];
        for site in plan.sites_of[id as usize].clone() {
            self.request(warp, site);
        }
        let is_needed = plan.is_needed[id as usize];
        let input = |index: usize| &warp.slots[node.inputs.get(index).map_or(0, |&input| plan.slots[input as usize])];
        let mut result = [0; LANES];
        match node.kind {
            Kind::Pure(op) => compute_lanes(op, input(0), input(1), input(2), warp.mask, &mut result),
            Kind::Effect(op) if is_barrier(op) => {
                if is_needed {
                    self.votes += u64::from(lanes_where(warp.mask, |lane| input(0)[lane] != 0).count_ones());
                }
                return warp.barrier = Some(id);
            }
            Kind::Effect(Op::Fail(kind, text)) => return self.fail(warp, id, kind, text),
            _ if !is_needed => return,
            Kind::Constant(bits) | Kind::Parameter(bits) => result = [bits; LANES],
            Kind::Special(special) => result = std::array::from_fn(|lane| self.special(warp, lane, special)),
            Kind::Access(access) => self.transfer(warp, id, access, [0, 1, 2].map(input), &mut result),
            // The lanes of a probe are in different blocks, so each keeps its own value.
            Kind::Effect(Op::Collective(_)) if self.probe.is_some() => result = *input(1),
            Kind::Effect(Op::Collective(kind)) => result = exchange(kind, warp.mask, [0, 1, 2, 3].map(input)),
            Kind::Effect(Op::ActiveMask) => result = [warp.mask.into(); LANES],
            Kind::Effect(Op::Clock) => result = [self.sample.steps; LANES],
            _ => {}
        }
        warp.set(plan.slots[id as usize], warp.mask, &result);
    }

    fn special(&self, warp: &Warp, lane: usize, special: Special) -> u64 {
        let job = self.setting.job;
        match special {
            Special::ThreadIndex(axis) => self.thread_index(warp.threads[lane])[axis],
            Special::BlockIndex(axis) => self.setting.block_index(warp.blocks[lane])[axis],
            Special::BlockSize(axis) => job.block[axis].into(),
            Special::GridSize(axis) => job.grid[axis].into(),
            Special::ClusterSize(axis) => job.cluster[axis].into(),
            Special::Lane => u64::from(warp.threads[lane]) % LANES as u64,
            Special::DynamicSharedBytes => self.setting.memory.dynamic_shared_bytes,
        }
    }

    /// Moves the values of an access.
    fn transfer(
        &mut self,
        warp: &Warp,
        id: Id,
        access: Access,
        [pointers, operands, expected]: [&Lanes; 3],
        out: &mut Lanes,
    ) {
        let (memory, graph) = (self.setting.memory, &self.setting.plan.graph);
        let (ty, array) = (graph[id].ty, graph.array_touched(id));
        let is_queue = graph.blocks[graph[id].block].in_loop.is_some_and(|index| !graph.loops[index].is_counted);
        self.sample.steps += STEPS_OF_A_TRANSFER;
        for lane in lanes(warp.mask) {
            let pointer = pointers[lane].wrapping_add_signed(access.offset);
            let Some(array) = array.or_else(|| Some(memory.region(pointer)?.extent)) else { continue };
            let thread = if self.probe.is_some() { lane as u32 } else { warp.threads[lane] };
            let spot = Spot { pointer, space: array.space, thread };
            if access.touch != Touch::Write {
                out[lane] = self.written.read(memory, spot, ty);
            }
            let new = match access.op {
                // A loop that takes its work from a counter shares that with all the other blocks.
                Op::Atomic(op @ Atomic::Combine(Binary::Add), ..)
                    if is_queue && !ty.is_float() && array.space == Space::Global =>
                {
                    op.apply(ty, out[lane], operands[lane].wrapping_mul(self.setting.blocks), 0)
                }
                Op::Atomic(op, ..) => op.apply(ty, out[lane], operands[lane], expected[lane]),
                _ if access.touch == Touch::Write => operands[lane],
                _ => continue,
            };
            self.written.write(memory, spot, ty, new);
        }
    }

    fn fail(&mut self, warp: &Warp, id: Id, kind: FaultKind, text: u32) {
        let graph = &self.setting.plan.graph;
        let guard = graph.blocks[graph.blocks[graph[id].block].dominator].condition;
        let lane = warp.mask.trailing_zeros() as usize;
        self.report(warp, lane, (id, guard.unwrap_or(0)), kind, &self.setting.program.texts[text as usize]);
    }

    /// Keeps a lane's fault at a node, if it is the first and the value that caused it is sure to be the card's.
    pub(super) fn report(&mut self, warp: &Warp, lane: usize, (id, cause): (Id, Id), kind: FaultKind, deed: &str) {
        let (setting, plan) = (self.setting, &self.setting.plan);
        let is_sure = plan.is_exact[cause as usize] || (!self.has_skipped && plan.is_self_contained);
        if self.sample.fault.is_some() || self.has_left_early || !is_sure {
            return;
        }
        let [block, thread] = [setting.block_index(warp.blocks[lane]), self.thread_index(warp.threads[lane])];
        let show = |[x, y, z]: [u64; 3]| format!("({x}, {y}, {z})");
        let message = format!("thread {} of block {} {deed}", show(thread), show(block));
        let fault = Fault::at(setting.program, kind, setting.kernel.blame(plan.graph[id].at), message);
        let [block, thread] = [block, thread].map(|index| index.map(|axis| axis as u32));
        self.sample.fault = Some(Fault { thread: Some((block, thread)), ..fault });
    }
}

/// A shuffle or a vote among the lanes that are here.
fn exchange(kind: Collective, mask: u32, [members, values, operands, widths]: [&Lanes; 4]) -> Lanes {
    let voters = lanes_where(mask, |lane| values[lane] != 0);
    std::array::from_fn(|lane| {
        let team = members[lane] as u32 & mask;
        match kind {
            Collective::All => u64::from(team & !voters == 0),
            Collective::Any => u64::from(team & voters != 0),
            Collective::Ballot => (team & voters).into(),
            Collective::Match => lanes_where(team, |peer| values[peer] == values[lane]).into(),
            Collective::Reduce(op, ty) => lanes(team)
                .map(|peer| values[peer])
                .reduce(|a, b| Op::Binary(op, ty).apply_slowly(a, b, 0))
                .unwrap_or(0),
            _ => values[shuffle_source(kind, lane, operands[lane], widths[lane])],
        }
    })
}
