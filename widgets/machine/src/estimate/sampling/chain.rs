//! The critical path of one warp, found by going over its basic blocks again once the caches' answers are known.
//!
//! A warp issues in order, and stalls at the first use of a result that has not come. The compiler puts each load as
//! early as it can, which is after the last branch, barrier or store that may alias.

use super::Setting;
use super::plan::is_barrier;
use super::run::Sample;
use crate::device::Touch;
use crate::estimate::compiler::{Id, Kind, orders_memory};
use crate::estimate::profile::{Chain, Unit};
use crate::ir::{MatrixOp, Mbarrier, Op, Queue, Scope, Space, Synchronise};

/// The cycles of a round trip to shared memory. They only decide which of two paths is the longer.
const SHARED_CYCLES: f64 = 24.0;
/// The cycles from a branch's condition to the instruction after it.
const BRANCH_CYCLES: f64 = 10.0;
/// The operations that an SM's four tensor cores do in a cycle, times the bits of their inputs.
const WGMMA_RATE: f64 = 4096.0 * 16.0;
/// The cycles from a tensor core's last step of a `wgmma` to its result, taken to be those of an `mma`.
const WGMMA_CYCLES: f64 = 25.0;

/// A moment in a warp's life, as the path that leads to it.
#[derive(Clone, Copy, Default)]
struct Moment {
    path: Chain,
    /// The length of that path on an idle card.
    cycles: f64,
    /// The last load on it.
    cause: Id,
}

impl Moment {
    fn later(self, other: Self) -> Self {
        if other.cycles > self.cycles { other } else { self }
    }

    fn after(mut self, cycles: f64) -> Self {
        self.path.cycles += cycles;
        self.cycles += cycles;
        self
    }
}

struct Replay<'a> {
    setting: &'a Setting<'a>,
    /// For each site, the wait for its answer.
    waits: &'a [Chain],
    /// For each node, its share of the path.
    shares: &'a mut [Chain],
    weight: f64,
    /// For each node, when its latest result is there, and whether that comes from memory.
    ready: Vec<(Moment, bool)>,
    /// When the next instruction can be issued.
    now: Moment,
    /// The moment before which nothing can be moved.
    fence: Moment,
    /// When the last of the instructions since then has its inputs.
    latest: Moment,
    /// The last stores to global and to shared memory, each with when it is issued.
    stores: [Option<(Id, Moment)>; 2],
    /// When all its asynchronous copies so far have arrived.
    copies: Moment,
    /// When the tensor core has finished its `wgmma`s so far.
    products: Moment,
    /// Whether a wait at an mbarrier is a wait for all of those.
    has_one_stage: bool,
}

/// Adds each node's share of a warp's path to `shares`, times a weight.
pub fn follow(setting: &Setting, waits: &[Chain], sample: &Sample, weight: f64, shares: &mut [Chain]) {
    let (graph, start) = (&setting.plan.graph, Moment::default());
    let ready = vec![(start, false); graph.nodes.len()];
    let mut replay = Replay {
        setting,
        waits,
        shares,
        weight,
        ready,
        now: start,
        fence: start,
        latest: start,
        stores: [None; 2],
        copies: start,
        products: start,
        has_one_stage: sample.staging.has_one_barrier(),
    };
    for &(index, turns) in &sample.trace {
        let block = &graph.blocks[index as usize];
        replay.weight = weight * turns;
        // A phi may take the value of another, so all are read before any is set.
        let phis = block.nodes.iter().take_while(|&&id| graph[id].kind == Kind::Phi);
        let merged: Vec<_> = phis.map(|&id| (id, replay.latest_input(id))).collect();
        merged.iter().for_each(|&(id, ready)| replay.ready[id as usize] = ready);
        block.nodes[merged.len()..].iter().for_each(|&id| replay.issue(id));
        let blamed = block.condition.or(block.nodes.last().copied()).unwrap_or(0);
        if block.exit_cost.units[Unit::Other as usize] > 0.0 {
            let decided = block.condition.map_or(start, |condition| replay.ready[condition as usize].0);
            replay.drain(replay.now.later(decided).after(BRANCH_CYCLES), blamed);
        }
    }
}

impl Replay<'_> {
    fn latest_input(&self, id: Id) -> (Moment, bool) {
        let inputs = self.setting.plan.graph[id].inputs.iter().map(|&input| self.ready[input as usize]);
        inputs.fold((Moment::default(), false), |last, input| if input.0.cycles > last.0.cycles { input } else { last })
    }

    /// Stalls until a moment, if that is still to come.
    fn reach(&mut self, moment: Moment, id: Id) {
        if moment.cycles > self.now.cycles {
            let mut trips = moment.path;
            trips.add(&self.now.path, -1.0);
            self.shares[id as usize].cycles += self.weight * std::mem::take(&mut trips.cycles);
            self.shares[moment.cause as usize].add(&trips, self.weight);
            self.now = moment;
        }
    }

    /// Issues all that has gone before, and lets nothing later start sooner.
    fn drain(&mut self, moment: Moment, id: Id) {
        self.reach(self.latest.later(moment), id);
        self.fence = self.now;
    }

    fn trip(&self, from: Moment, wait: &Chain, cause: Id) -> Moment {
        let latency = self.setting.gpu.latency;
        let (mut path, far) = (from.path, [latency.l1, latency.l2, latency.dram].map(f64::from));
        path.add(wait, 1.0);
        let global = wait.l1_trips * far[0] + wait.l2_trips * far[1] + wait.dram_trips * far[2];
        Moment { path, cycles: from.cycles + wait.cycles + wait.shared_trips * SHARED_CYCLES + global, cause }
    }

    fn issue(&mut self, id: Id) {
        let plan = &self.setting.plan;
        let (graph, node) = (&plan.graph, &plan.graph[id]);
        let (inputs, is_awaited) = self.latest_input(id);
        let instructions = f64::from(node.cost.instructions());
        if let Some(access) = graph.access(id).filter(|access| access.leader != id && access.touch == Touch::Read) {
            return self.ready[id as usize] = self.ready[access.leader as usize];
        }
        if instructions == 0.0 && matches!(node.kind, Kind::Pure(_) | Kind::Result | Kind::Constant(_)) {
            return self.ready[id as usize] = (inputs, is_awaited);
        }
        if is_awaited {
            self.reach(inputs, id);
        }
        self.reach(self.now.after(instructions), id);
        let mut start = inputs.later(self.fence);
        let site = plan.sites_of[id as usize].clone().next();
        self.ready[id as usize] = match (node.kind, site) {
            (Kind::Effect(op), None) if orders_memory(op) => {
                // A wait that leaves other copies under way is no part of the path.
                let awaited = match op {
                    Op::Sync(Synchronise::AwaitGroups { queue: Queue::Copies, pending: 0, .. }) => self.copies,
                    Op::Sync(Synchronise::AwaitGroups { queue: Queue::Matrix, pending: 0, .. }) => {
                        self.products.after(WGMMA_CYCLES)
                    }
                    Op::Sync(Synchronise::Mbarrier(Mbarrier::Test { .. })) if self.has_one_stage => self.copies,
                    _ => start,
                };
                self.drain(start.later(awaited), id);
                self.shares[id as usize].barriers += if is_barrier(op) { self.weight } else { 0.0 };
                // A fence waits until the stores before it have arrived.
                if matches!(op, Op::Fence(scope) if scope != Scope::Block) || op == Op::GridBarrier {
                    self.drain(self.trip(self.now, &Chain { l2_trips: 1.0, ..Chain::default() }, id), id);
                }
                (self.now, false)
            }
            (Kind::Effect(Op::Matrix(MatrixOp::GroupMultiply(product))), _) => {
                let product = &self.setting.program.products[product as usize];
                let bits = product.flops() as f64 * f64::from(product.a.bits());
                self.products = self.products.later(self.now).after(bits / WGMMA_RATE);
                (self.now, false)
            }
            (_, Some(site)) => {
                let is_shared = graph.array_touched(id).is_some_and(|array| array.space == Space::Shared);
                let store = &mut self.stores[usize::from(is_shared)];
                start = store.filter(|store| graph.may_alias(store.0, id)).map_or(start, |store| start.later(store.1));
                if graph.access(id).is_some_and(|access| access.touch != Touch::Read) {
                    *store = Some((id, start));
                }
                let is_copy = matches!(plan.sites[site].op, Op::AsyncCopy(_) | Op::BulkCopy(_));
                if is_copy && plan.sites[site].touch == Touch::Read {
                    self.copies = self.copies.later(self.trip(self.now.later(start), &self.waits[site], id));
                }
                (self.trip(start, &self.waits[site], id), true)
            }
            (Kind::Effect(_), _) if node.cost.units[Unit::LoadStore as usize] > 0.0 => {
                (self.trip(start, &Chain { shared_trips: 1.0, ..Chain::default() }, id), false)
            }
            _ => (start.after(node.cost.latency().into()), false),
        };
        self.latest = self.latest.later(start);
    }
}
