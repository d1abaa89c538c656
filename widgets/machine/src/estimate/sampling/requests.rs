//! What one request of a warp costs, by the rules of `warpbook_model::hardware::memory`.

use warpbook_model::hardware::memory::{Direction, LANES, LINE_BYTES, SECTOR_BYTES, WORD_BYTES, WarpAccess, bank};

use super::caches::{sectors_of, unfilled_sectors};
use super::memory::Region;
use super::plan::Site;
use super::run::{Run, Warp};
use crate::device::Touch;
use crate::estimate::compiler::is_combined;
use crate::estimate::profile::Traffic;
use crate::ir::{Atomic, Binary, FaultKind, Op, Space, with_rank};
use crate::machine::{Lanes, lanes, lanes_where};

/// The pointers of atomics that a block keeps, to see how they are spread.
pub const KEPT_ATOMICS: usize = 4096;

/// What a site has done in one block.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// That beyond L1 is as if no other block shared its data.
    pub traffic: Traffic,
    /// The requests that missed L1, and L2.
    pub missed: [f64; 2],
    /// Its first request's first pointer, and the thread that gave it.
    pub first: Option<(u64, u32)>,
    /// The least and the greatest of its pointers.
    pub reach: (u64, u64),
    /// The stride of its costliest request, and that cost.
    pub stride: (Option<i64>, f64),
}

impl Tally {
    /// Adds a request, with its first pointer and thread, and its least and greatest pointers.
    pub fn add(&mut self, traffic: &Traffic, weight: f64, first: (u64, u32), reach: (u64, u64), stride: Option<i64>) {
        self.traffic.add(traffic, weight);
        self.reach = self.first.map_or(reach, |_| (self.reach.0.min(reach.0), self.reach.1.max(reach.1)));
        self.first.get_or_insert(first);
        let cost = traffic.wavefronts + traffic.sectors + traffic.lanes / 64.0;
        if cost > self.stride.1 {
            self.stride = (stride, cost);
        }
    }
}

/// The addresses of a request, apart from where the first lies.
#[derive(Clone)]
pub struct Pattern {
    mask: u32,
    space: Space,
    /// As much of the first address as matters.
    phase: u64,
    /// Each lane's distance from the first.
    distances: Lanes,
    /// The least and the greatest of those.
    reach: (i64, i64),
    is_aligned: bool,
    stride: Option<i64>,
    traffic: Traffic,
    /// The lines that it touches, counted from the first lane's, each with a bit for every byte.
    lines: Vec<(u64, u128)>,
}

impl Run<'_> {
    pub(super) fn request(&mut self, warp: &mut Warp, index: usize) {
        let (setting, plan) = (self.setting, &self.setting.plan);
        let site = &plan.sites[index];
        if let Op::BulkCopy(copy) = site.op {
            return self.bulk_copy(warp, index, copy);
        }
        let (mut mask, pointers) = (warp.mask & site.mask, &warp.slots[plan.slots[site.pointer as usize]]);
        if let Some(probe) = &mut self.probe {
            if probe.site == index {
                lanes(warp.mask & !probe.reached).for_each(|lane| probe.pointers[lane] = pointers[lane]);
                probe.reached |= warp.mask;
            }
            return;
        }
        if matches!(site.op, Op::AsyncCopy(_)) && site.touch == Touch::Read {
            let bytes_read = &warp.slots[plan.slots[plan.graph[site.node].inputs[2] as usize]];
            mask = lanes_where(mask, |lane| bytes_read[lane] != 0);
        }
        if mask == 0 {
            return;
        }
        if site.touch == Touch::Atomic && is_combined(&plan.graph, site.node, site.op) {
            mask &= mask.wrapping_neg();
        }
        let lane = mask.trailing_zeros() as usize;
        let first = pointers[lane].wrapping_add_signed(site.offset);
        let known = plan.graph[site.pointer].facts.array;
        let extent = known.or_else(|| Some(setting.memory.region(first)?.extent));
        let space = extent.map_or(Space::Global, |extent| extent.space);
        let phase = first % if space == Space::Global { LINE_BYTES } else { WORD_BYTES.max(site.width.into()) };
        let mut distances = pointers.map(|pointer| pointer.wrapping_sub(pointers[lane]));
        lanes(!mask).for_each(|lane| distances[lane] = 0);
        let is_same = |it: &Pattern| (it.mask, it.space, it.phase) == (mask, space, phase) && it.distances == distances;
        let pattern = self.patterns[index].take().filter(|it| is_same(it)).unwrap_or_else(|| {
            self.sample.steps += 16;
            let adds_one =
                plan.graph[site.node].inputs.get(1).is_some_and(|&operand| plan.graph.constant(operand) == Some(1));
            // The card counts the lanes that add one to the same shared word, and adds them at once.
            let is_counted =
                adds_one && matches!(site.op, Op::Atomic(Atomic::Combine(Binary::Add), ty, _) if ty.size() == 4);
            Box::new(Pattern::new((site.touch, site.width), is_counted, mask, space, phase, distances))
        });
        let reach = (first.wrapping_add_signed(pattern.reach.0), first.wrapping_add_signed(pattern.reach.1));
        let is_inside = |pointer: u64| {
            extent
                .is_some_and(|it| pointer.wrapping_sub(it.origin) < it.length.saturating_sub(u64::from(site.width) - 1))
        };
        if !(is_inside(reach.0) && is_inside(reach.1) && pattern.is_aligned) && self.sample.fault.is_none() {
            self.check_lanes(warp, site, mask);
        }
        self.sample.tallies[index].add(
            &pattern.traffic,
            warp.weight,
            (first, warp.threads[lane]),
            reach,
            pattern.stride,
        );
        if space == Space::Shared && matches!(site.op, Op::AsyncCopy(_)) {
            self.sample.staging.note(first, pattern.traffic.bytes);
        }
        if space == Space::Global && self.effort.models_caches {
            if site.touch == Touch::Atomic && self.sample.atomics.len() < KEPT_ATOMICS {
                self.sample.atomics.extend(lanes(mask).map(|lane| first.wrapping_add(distances[lane])));
            }
            let mut lines =
                pattern.lines.iter().map(|&(line, bytes)| (first.wrapping_add(line << 7) / LINE_BYTES, bytes));
            self.pass_through_caches(warp, index, &mut lines);
        }
        self.patterns[index] = Some(pattern);
    }

    /// Reports the first lane whose access is outside its array, or misaligned.
    #[cold]
    fn check_lanes(&mut self, warp: &Warp, site: &Site, mask: u32) {
        let plan = &self.setting.plan;
        if plan.graph.access(site.node).is_some_and(|access| access.is_speculative) {
            return;
        }
        let verb = ["reads", "writes", "updates"][site.touch as usize];
        for lane in lanes(mask) {
            let pointer = warp.slots[plan.slots[site.pointer as usize]][lane].wrapping_add_signed(site.offset);
            let (kind, deed) = match self.setting.memory.region(pointer) {
                None => (FaultKind::OutOfBounds, format!("{verb} through a pointer that points into no array")),
                Some(Region { extent, name, .. }) => {
                    let is_remote = extent.space == Space::Shared && pointer.wrapping_sub(extent.origin) >> 31 == 0;
                    let offset = if is_remote { with_rank(pointer, None) } else { pointer }.wrapping_sub(extent.origin);
                    let (width, length) = (u64::from(site.width), extent.length);
                    let place = format!("{verb} {width} bytes at byte {} of `{name}`", offset as i64);
                    if offset >= length.saturating_sub(width - 1) {
                        (FaultKind::OutOfBounds, format!("{place}, which has {length}: test the index first"))
                    } else if !pointer.is_multiple_of(width) {
                        (FaultKind::Misaligned, format!("{place}: the address must be a multiple of {width}"))
                    } else {
                        continue;
                    }
                }
            };
            return self.report(warp, lane, (site.node, site.pointer), kind, &deed);
        }
    }
}

/// What a request to global memory costs as far as L1, and the bytes between most of its neighbouring lanes.
pub fn global_request(touch: Touch, width: u32, mask: u32, addresses: &Lanes) -> (Traffic, Option<i64>) {
    let first = addresses[mask.trailing_zeros() as usize % LANES];
    let distances = addresses.map(|address| address.wrapping_sub(first));
    let pattern = Pattern::new((touch, width), false, mask, Space::Global, first % LINE_BYTES, distances);
    (pattern.traffic, pattern.stride)
}

impl Pattern {
    fn new(
        (touch, lane_bytes): (Touch, u32),
        is_counted: bool,
        mask: u32,
        space: Space,
        phase: u64,
        distances: Lanes,
    ) -> Self {
        let width = u64::from(lane_bytes);
        // Any base that is a multiple of a line would do. This one keeps every address above zero.
        let addresses = distances.map(|distance| distance.wrapping_add(1 << 62).wrapping_add(phase) & !(width - 1));
        let direction = if touch == Touch::Read { Direction::Load } else { Direction::Store };
        let access = WarpAccess { addresses, mask, width: lane_bytes, direction };
        let signed = || lanes(mask).map(|lane| distances[lane] as i64);
        let mut pattern = Self {
            mask,
            space,
            phase,
            distances,
            reach: (signed().min().unwrap_or(0), signed().max().unwrap_or(0)),
            is_aligned: lanes(mask).all(|lane| distances[lane].wrapping_add(phase).is_multiple_of(width)),
            stride: stride(mask, &distances),
            traffic: Traffic {
                requests: 1.0,
                lanes: mask.count_ones().into(),
                bytes: access.bytes_used() as f64,
                wavefronts: access.wavefronts().into(),
                ideal_wavefronts: access.ideal_wavefronts().into(),
                ..Traffic::default()
            },
            lines: Vec::new(),
        };
        let traffic = &mut pattern.traffic;
        match space {
            Space::Constant => (traffic.wavefronts, traffic.ideal_wavefronts) = (traffic.bytes / width as f64, 1.0),
            // The threads' copies of each word lie side by side, so each distinct word is a line of its own.
            Space::Local => {
                traffic.ideal_wavefronts = width.div_ceil(WORD_BYTES) as f64;
                traffic.lines = traffic.bytes / width as f64 * traffic.ideal_wavefronts;
                traffic.bytes = traffic.lanes * width as f64;
                traffic.sectors = traffic.lines.max(traffic.bytes / SECTOR_BYTES as f64);
                traffic.wavefronts = traffic.ideal_wavefronts.max(traffic.lines / 4.0);
            }
            Space::Shared => {}
            _ => pattern.measure_lines(&access, touch),
        }
        if touch == Touch::Atomic {
            pattern.measure_contention(&access, is_counted);
        }
        pattern
    }

    fn measure_lines(&mut self, access: &WarpAccess, touch: Touch) {
        for (_, address) in access.lanes() {
            let line = (address / LINE_BYTES).wrapping_sub((1 << 62) / LINE_BYTES);
            let bytes = ((1 << access.width) - 1) << (address % LINE_BYTES);
            match self.lines.iter_mut().rfind(|known| known.0 == line) {
                Some(known) => known.1 |= bytes,
                None => self.lines.push((line, bytes)),
            }
        }
        let count = |of: fn(u128) -> u8| self.lines.iter().map(|line| f64::from(of(line.1).count_ones())).sum::<f64>();
        let traffic = &mut self.traffic;
        (traffic.sectors, traffic.lines) = (count(sectors_of), self.lines.len() as f64);
        // L1 looks up four tags in a cycle.
        traffic.wavefronts = traffic.wavefronts.max((traffic.lines / 4.0).ceil());
        if touch == Touch::Write {
            (traffic.l2_sectors, traffic.l2_requests) = (traffic.sectors, traffic.lines);
            traffic.partial_sectors = count(unfilled_sectors);
        }
    }

    fn measure_contention(&mut self, access: &WarpAccess, is_counted: bool) {
        let sharers = |address: u64| access.lanes().filter(|other| other.1 == address).count();
        let all: Vec<_> = access.lanes().map(|(_, address)| (address, sharers(address))).collect();
        let turns = |unit: u64| {
            let busiest = |number| all.iter().filter(|it| it.0 / unit == number).map(|it| it.1).max().unwrap_or(0);
            access.units(unit).into_iter().map(busiest).sum::<usize>() as f64
        };
        self.traffic.turns = all.iter().map(|it| it.1).max().unwrap_or(0) as f64;
        if self.space == Space::Global {
            (self.traffic.l2_sectors, self.traffic.l2_requests) = (turns(SECTOR_BYTES), turns(LINE_BYTES));
        } else if !is_counted {
            let mut depths = [0_u8; LANES];
            all.iter().for_each(|it| depths[bank(it.0 / WORD_BYTES)] += 1);
            self.traffic.wavefronts = depths.into_iter().max().unwrap_or(0).into();
        }
    }
}

/// The distance between half or more of the neighbouring lanes.
fn stride(mask: u32, distances: &Lanes) -> Option<i64> {
    let gaps: Vec<_> =
        lanes(mask).zip(lanes(mask).skip(1)).map(|(a, b)| distances[b].wrapping_sub(distances[a])).collect();
    let is_usual = |gap: &&u64| 2 * gaps.iter().filter(|other| other == gap).count() >= gaps.len();
    if gaps.is_empty() { Some(0) } else { gaps.iter().take(3).find(is_usual).map(|&gap| gap as i64) }
}
