//! Watches a few programs, and adds up what each instruction costs.

use warpbook_model::hardware::memory::{GRANULE_BYTES, LANES, SECTOR_BYTES};

use super::costs::{self, Cost};
use super::layout;
use crate::device::Touch;
use crate::error::listed;
use crate::estimate::profile::{AccessKind, Chain, Counts, Traffic, Unit};
use crate::estimate::sampling::{KEPT_ATOMICS, Table, survival};
use crate::ir::Scalar;
use crate::source::Span;
use crate::triton::{self, Kernel, Observer, Route, TileAccess, TileWork, WorkKind};

/// The cycles that a warp alone takes for an instruction on a tile, whose elements do not wait for each other.
const INSTRUCTION_CYCLES: f64 = 1.5;

/// What one instruction has done.
#[derive(Clone, Default)]
pub struct Site {
    pub id: usize,
    pub span: Span,
    pub counts: Counts,
    pub chain: Chain,
    pub stream: Option<Stream>,
    pub is_plain_dot: bool,
    /// Whether it is a `dot` whose B must be transposed first.
    pub transposes: bool,
    /// The bytes of its tile.
    bytes: f64,
    /// The innermost loop around it, and that loop's stages if it names them.
    in_loop: Option<(usize, Option<u32>)>,
}

/// What a load, a store or an atomic has done to its tensor.
#[derive(Clone)]
pub struct Stream {
    pub tensor: usize,
    pub kind: AccessKind,
    pub element: Scalar,
    pub width: u32,
    pub stride: Option<i64>,
    /// That beyond L1 is as if no other program shared its data.
    pub traffic: Traffic,
    /// The times that it was the first of some loads that are under way together.
    pub trips: f64,
    /// For each program, the addresses of its first atomics.
    pub atomics: Vec<Vec<u64>>,
    is_bulk: bool,
}

/// A loop that is running.
struct Loop {
    site: usize,
    span: Span,
    stages: Option<u32>,
    is_while: bool,
}

pub struct Recorder<'a> {
    kernel: &'a Kernel,
    /// A program's share of L1 and of L2, in bytes.
    cache_bytes: [f64; 2],
    sites: Vec<Site>,
    loops: Vec<Loop>,
    loops_with_dots: Vec<usize>,
    pub deepest: u32,
    /// The loops that were left before their end, and those of them whose turns are not known.
    pub loops_cut: Vec<Span>,
    pub unfinished_loops: Vec<Span>,
    /// What the lab has done, in elements.
    pub effort: f64,
    /// The instructions of each program so far.
    programs: Vec<f64>,
    /// The loads that are under way together.
    batch: Vec<usize>,
    /// The shape of the last tile loaded, if its rows are contiguous and it has not been rearranged.
    loaded_by_rows: Option<[u32; 2]>,
    /// For each sector and each granule of DRAM, the access of this program that touched it last.
    last_uses: [Table; 2],
    /// The bytes that this program had brought in after each of its accesses.
    brought_in: Vec<f64>,
}

/// An address that no other tensor has.
pub fn address(place: triton::Place) -> Option<u64> {
    Some((place.tensor.filter(|_| place.is_active)? as u64 + 1) << 48 | place.offset as u64 & ((1 << 48) - 1))
}

impl Observer for Recorder<'_> {
    fn program(&mut self, _: [u32; 3]) {
        self.programs.push(0.0);
        (self.batch, self.last_uses, self.brought_in) = Default::default();
        self.loops.clear();
    }

    fn access(&mut self, access: &TileAccess) {
        let (kind, touch) = match access.kind {
            triton::AccessKind::Load => (AccessKind::GlobalLoad, Touch::Read),
            triton::AccessKind::Store => (AccessKind::GlobalStore, Touch::Write),
            triton::AccessKind::Atomic => (AccessKind::GlobalAtomic, Touch::Atomic),
        };
        let (addresses, element): (Vec<_>, _) = (access.places().map(address).collect(), access.element);
        let Some(tensor) = access.places().find_map(|place| place.tensor) else { return };
        let (warps, is_bulk) = (self.kernel.num_warps, access.route == Route::Descriptor);
        let requests = layout::requests(&addresses, access.shape, element.size(), warps * LANES as u32, touch);
        let mut traffic = requests.traffic;
        self.pass_through_caches(&addresses, touch, access.weight, &mut traffic);
        self.effort += 4.0 * addresses.len() as f64;

        let (mut cost, bytes) = (Cost::default(), addresses.len() as f64 * f64::from(element.size()));
        cost.counts.issue(Unit::LoadStore, if is_bulk { 0.0 } else { traffic.requests }.max(warps.into()));
        if is_bulk {
            traffic.wavefronts = 0.0;
        }
        // What a `dot` makes is laid out for the tensor cores, and not for a store.
        if touch != Touch::Read && (is_bulk || !self.loops_with_dots.is_empty()) {
            cost.pass_through_shared(bytes, warps.into());
        }
        // A load waits for a store that may alias it, for its own last turn, and for an index.
        let is_first = touch == Touch::Read && (self.batch.is_empty() || self.batch.contains(&access.site));
        if is_first {
            self.batch.clear();
        }
        self.batch.push(access.site);
        if touch != Touch::Read || (!element.is_float() && element.size() >= 4) {
            self.batch.clear();
        }

        self.loaded_by_rows = access.shape.try_into().ok().filter(|_| touch == Touch::Read && requests.is_by_rows);
        let programs = self.programs.len();
        let site = self.add(access.site, access.span, access.weight, &cost);
        site.bytes = bytes;
        let (width, stride, atomics) = (requests.width, requests.stride, Vec::new());
        let fresh =
            Stream { tensor, kind, element, width, stride, traffic: Traffic::default(), trips: 0.0, atomics, is_bulk };
        let stream = site.stream.get_or_insert(fresh);
        stream.traffic.add(&traffic, access.weight);
        stream.trips += if is_first { access.weight } else { 0.0 };
        if touch == Touch::Atomic {
            stream.atomics.resize(programs, Vec::new());
            let kept = &mut stream.atomics[programs - 1];
            kept.extend(addresses.iter().flatten().take(KEPT_ATOMICS.saturating_sub(kept.len())));
        }
    }

    fn work(&mut self, work: &TileWork) {
        let mut cost = costs::of_work(work, self.kernel.num_warps);
        // `wgmma` transposes only 16-bit operands. Any other goes into shared memory an element at a time.
        let is_b =
            |&[rows, columns]: &[u32; 2]| matches!(work.kind, WorkKind::Dot { n, k, .. } if (k, n) == (rows, columns));
        let transposed =
            self.loaded_by_rows.filter(|it| is_b(it) && work.ty.size() != 2 && cost.counts.warpgroup_flops > 0.0);
        if let Some([rows, columns]) = transposed {
            cost.counts.traffic[AccessKind::SharedStore as usize].wavefronts += f64::from(rows * columns);
        }
        if work.kind == WorkKind::Rearrange {
            self.loaded_by_rows = None;
        }
        self.effort += work.elements.max(LANES as u64) as f64;
        let site = self.add(work.site, work.span, work.weight, &cost);
        if let WorkKind::Dot { batch, m, n, on_tensor_cores, .. } = work.kind {
            site.transposes = transposed.is_some();
            (site.is_plain_dot, site.bytes) = (!on_tensor_cores, 4.0 * f64::from(batch * m * n));
            let around = self.loops.last().map(|it| it.site);
            self.loops_with_dots.extend(around.filter(|site| !self.loops_with_dots.contains(site)));
        }
        if cost.chain.barriers > 0.0 {
            self.batch.clear();
        }
    }

    fn enter_loop(&mut self, site: usize, span: Span, turns: Option<u64>, stages: Option<u32>) {
        self.loops.push(Loop { site, span, stages, is_while: turns.is_none() });
        self.deepest = self.deepest.max(self.loops.len() as u32);
        self.batch.clear();
    }

    fn cut_loop(&mut self) {
        let cut = self.loops.last().map(|it| it.span);
        self.loops_cut.extend(cut.filter(|span| !self.loops_cut.contains(span)));
        let unfinished = self.loops.last().filter(|it| it.is_while).map(|it| it.span);
        self.unfinished_loops.extend(unfinished.filter(|span| !self.unfinished_loops.contains(span)));
    }

    fn leave_loop(&mut self) {
        self.batch.clear();
        self.loops.pop();
    }
}

impl<'a> Recorder<'a> {
    pub fn new(kernel: &'a Kernel, cache_bytes: [f64; 2]) -> Self {
        let (sites, loops, loops_with_dots, unfinished_loops, programs, batch, loaded_by_rows, last_uses, brought_in) =
            Default::default();
        let (deepest, effort) = (0, 0.0);
        Self {
            kernel,
            cache_bytes,
            sites,
            loops,
            loops_with_dots,
            deepest,
            loops_cut: Vec::new(),
            unfinished_loops,
            effort,
            programs,
            batch,
            loaded_by_rows,
            last_uses,
            brought_in,
        }
    }

    fn add(&mut self, id: usize, span: Span, weight: f64, cost: &Cost) -> &mut Site {
        let in_loop = self.loops.last().map(|it| (it.site, it.stages));
        let index = self.sites.iter().position(|site| site.id == id).unwrap_or_else(|| {
            self.sites.push(Site { id, span, in_loop, ..Site::default() });
            self.sites.len() - 1
        });
        let (site, instructions) = (&mut self.sites[index], weight * cost.counts.instructions());
        site.counts.add(&cost.counts, weight);
        site.chain.add(&cost.chain, weight);
        site.chain.cycles += INSTRUCTION_CYCLES * instructions / f64::from(self.kernel.num_warps);
        if let Some(sum) = self.programs.last_mut() {
            *sum += instructions;
        }
        site
    }

    /// Fills in what an access moves beyond L1. Data stays in a cache until the program has brought in its share more.
    fn pass_through_caches(&mut self, addresses: &[Option<u64>], touch: Touch, weight: f64, traffic: &mut Traffic) {
        let (now, access) = (self.brought_in.last().copied().unwrap_or(0.0), self.brought_in.len() as u32);
        let mut missed = [0.0; 2];
        for (level, unit) in [SECTOR_BYTES, GRANULE_BYTES].into_iter().enumerate() {
            let mut previous = None;
            for key in addresses.iter().flatten().map(|address| address / unit * 2 + u64::from(touch != Touch::Read)) {
                if previous.replace(key) == Some(key) {
                    continue;
                }
                missed[level] += match self.last_uses[level].get(key) {
                    Some(last) if last == access => continue,
                    Some(last) => 1.0 - survival((now - self.brought_in[last as usize]) / self.cache_bytes[level]),
                    None => 1.0,
                };
                self.last_uses[level].insert(key, access);
            }
        }
        self.brought_in.push(now + weight * missed[0] * SECTOR_BYTES as f64);
        let dram_bytes = missed[1] * GRANULE_BYTES as f64;
        if touch == Touch::Read {
            let share = missed[0] / traffic.sectors.max(1.0);
            (traffic.l2_sectors, traffic.l2_requests) = (missed[0], share * traffic.lines);
        }
        if touch != Touch::Write {
            traffic.dram_read_bytes = dram_bytes;
        }
        if touch != Touch::Read {
            traffic.dram_write_bytes = dram_bytes.min(missed[0] * SECTOR_BYTES as f64);
        }
    }

    /// The tiles that a load keeps in shared memory: none, unless it feeds a `dot` or its loop asks for stages.
    fn stages(&self, site: &Site) -> u32 {
        let is_load = |stream: &&Stream| stream.kind == AccessKind::GlobalLoad;
        let Some(stream) = site.stream.as_ref().filter(is_load) else { return 0 };
        match site.in_loop {
            Some((_, Some(stages))) if stages > 1 => stages,
            Some((around, stages)) if self.loops_with_dots.contains(&around) => {
                stages.unwrap_or(self.kernel.num_stages).max(1)
            }
            _ => stream.is_bulk.into(),
        }
    }

    pub fn shared_bytes(&self) -> u32 {
        // One loop's stages take the place of another's.
        let of_loop = |site: &Site| -> f64 {
            let same_loop = self.sites.iter().filter(|other| other.in_loop == site.in_loop);
            same_loop.map(|other| f64::from(self.stages(other)) * other.bytes).sum()
        };
        self.sites.iter().map(of_loop).fold(0.0, f64::max) as u32
    }

    /// The bytes that are being copied ahead while a turn is worked on.
    pub fn bytes_in_flight(&self) -> f64 {
        let ahead = |site: &Site| f64::from(self.stages(site).saturating_sub(1)) * site.bytes;
        let of_loop = |site: &Site| self.sites.iter().filter(|other| other.in_loop == site.in_loop).map(ahead).sum();
        self.sites.iter().map(of_loop).fold(0.0, f64::max)
    }

    /// With a `dot`, its sums are what fills the registers. Otherwise the compiler finishes a few elements at a time,
    /// and holds little but what it has loaded.
    pub fn bytes_in_registers(&self) -> f64 {
        let largest = |is_chosen: &dyn Fn(&Site) -> bool| {
            let in_loop_of = |site: &Site| -> f64 {
                let together = self.sites.iter().filter(|other| other.in_loop == site.in_loop && is_chosen(other));
                together.map(|other| other.bytes).sum()
            };
            self.sites.iter().map(in_loop_of).fold(0.0, f64::max)
        };
        let sums = largest(&|site| site.stream.is_none());
        let is_held = |site: &Site| {
            self.stages(site) == 0 && site.stream.as_ref().is_some_and(|it| it.kind == AccessKind::GlobalLoad)
        };
        if sums > 0.0 { 1.25 * sums } else { largest(&is_held).min(self.kernel.live_bytes() as f64) }
    }

    /// An access that moved data here, and none in another sample.
    pub fn access_missed_by(&self, other: &Self) -> Option<Span> {
        let moves = |site: &&Site| site.stream.as_ref().is_some_and(|stream| stream.traffic.bytes > 0.0);
        let is_missed = |site: &&Site| !other.sites.iter().filter(moves).any(|it| it.id == site.id);
        self.sites.iter().filter(moves).find(is_missed).map(|site| site.span)
    }

    /// The work of the busiest program, over the mean.
    pub fn unevenness(&self) -> f64 {
        let mean = self.programs.iter().sum::<f64>() / self.programs.len() as f64;
        self.programs.iter().map(|work| work / mean).fold(1.0, f64::max)
    }

    /// The tensors whose numbers may be indices, as a list for people.
    pub fn integer_inputs(&self) -> String {
        let is_read = |tensor: usize| {
            let mut streams = self.sites.iter().filter_map(|site| site.stream.as_ref());
            streams.any(|it| it.tensor == tensor && it.kind != AccessKind::GlobalStore && !it.element.is_float())
        };
        let names = self.kernel.tensors.iter().enumerate().filter(|it| is_read(it.0)).map(|it| it.1.name.as_str());
        listed(names)
    }

    /// The sites, with counts for a launch of so many programs, and the chain of one.
    pub fn sites_of_launch(&self, programs: f64) -> Vec<Site> {
        let each = 1.0 / self.programs.len().max(1) as f64;
        let scale = |site: &Site| {
            let (mut cost, mut stream, stages) = (Cost::default(), site.stream.clone(), self.stages(site));
            cost.counts.add(&site.counts, each * programs);
            cost.chain.add(&site.chain, each);
            if let Some(stream) = &mut stream {
                let sampled = std::mem::take(&mut stream.traffic);
                stream.traffic.add(&sampled, each * programs);
                stream.trips *= each;
                if stages > 0 {
                    cost.store_shared(stream.traffic.bytes);
                    cost.chain.barriers += stream.trips;
                    stream.traffic.wavefronts = 0.0;
                }
                if stages > 1 {
                    // Only the first turn waits.
                    (cost.counts.copied_bytes, stream.trips) = (stream.traffic.bytes, stream.trips.min(1.0));
                }
            }
            Site { counts: cost.counts, chain: cost.chain, stream, ..site.clone() }
        };
        self.sites.iter().map(scale).collect()
    }
}
