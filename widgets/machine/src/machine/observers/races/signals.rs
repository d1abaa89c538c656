//! The order that fences make, together with atomics and volatile flags.
//!
//! A thread *releases* by passing a fence and then writing an address with an atomic or a volatile store: all that
//! came before the fence is left at the address, as a [`View`]. A thread that reads the address in the same way has
//! *seen* that view, and *knows* it once it passes a fence of its own, or a block barrier. What it has only seen orders
//! its atomic and volatile accesses alone, which no stale cache can serve.
//!
//! mbarriers, named barriers and the cluster's barrier pass the same views along, as a [`Release`].

use std::collections::BTreeMap;

use warpbook_model::hardware::memory::LANES;

use super::order::Stamp;
use super::view::View;
use crate::ir::Scope;
use crate::machine::faults::Site;
use crate::machine::lanes;

/// How far a release carries: the places in the pairs of views below.
const IN_BLOCK: usize = 0;
const IN_GRID: usize = 1;

/// The addresses at which releases are kept apart. Those at any more are seen by every reader.
const ADDRESSES: usize = 1 << 20;

/// The keys in a view of a thread, of all the threads of its warp, and of all those of its block.
fn keys(block: u32, thread: u32) -> [u64; 3] {
    [thread, 1024 + thread / LANES as u32, 2047].map(|agent| u64::from(block) << 11 | u64::from(agent))
}

/// Whether a view holds an access.
fn holds(view: &View, earlier: Site, stamp: Stamp) -> bool {
    !view.is_empty() && keys(earlier.block, earlier.thread).iter().any(|&key| stamp < view.time_of(key))
}

/// What threads leave at a barrier that only some of them wait for.
#[derive(Clone, Default)]
pub struct Release {
    known: View,
    seen: View,
    proxied: View,
}

impl Release {
    pub fn holds(&self, earlier: Site, stamp: Stamp) -> bool {
        holds(&self.known, earlier, stamp) || holds(&self.seen, earlier, stamp)
    }

    /// Adds that so many of a barrier's phases, or of a warpgroup's groups, are complete.
    pub fn add_count(&mut self, key: u64, count: u32, work: &mut u64) {
        self.known.raise(key, count.into(), work);
    }
}

/// A warp's place in time.
#[derive(Clone, Copy)]
pub struct Position {
    pub block: u32,
    pub warp: u32,
    pub time: Stamp,
    /// When its block, and when all its lanes, last passed a barrier.
    pub barrier: Stamp,
    pub warp_barrier: Stamp,
}

impl Position {
    pub fn thread(self, lane: usize) -> u32 {
        self.warp * LANES as u32 + lane as u32
    }

    /// Adds to a view what the lanes of a mask had done and followed by then.
    fn add_to(self, view: &mut View, mask: u32, work: &mut u64) {
        let [_, warp, block] = keys(self.block, self.thread(0));
        view.raise(block, self.barrier, work);
        if mask == u32::MAX {
            return view.raise(warp, self.time, work);
        }
        if self.warp_barrier > self.barrier {
            view.raise(warp, self.warp_barrier, work);
        }
        lanes(mask).for_each(|lane| view.raise(keys(self.block, self.thread(lane))[0], self.time, work));
    }
}

#[derive(Clone, Default)]
struct ThreadSignals {
    known: View,
    seen: [View; 2],
    /// The accesses that it knows a proxy fence to have followed.
    proxied: View,
    /// What its next strong write would release, but for its own accesses before the fence below.
    released: [View; 2],
    /// Its last fence. Most threads that pass one never signal, so it is put into the view only when needed.
    fences: [Option<Position>; 2],
}

impl ThreadSignals {
    fn has_same_views(&self, other: &Self) -> bool {
        self.known.is_same(&other.known)
            && self.proxied.is_same(&other.proxied)
            && [IN_BLOCK, IN_GRID].iter().all(|&reach| self.seen[reach].is_same(&other.seen[reach]))
    }
}

/// What the threads of one block know and have released.
#[derive(Default)]
pub struct BlockSignals {
    /// What all of them knew, and had released to the grid, at the last barrier.
    known: View,
    released: View,
    proxied: View,
    /// The warps whose lanes have added nothing since they all met.
    pooled: u32,
    /// What each has added since. Empty until one adds anything.
    warps: Vec<Option<Box<[ThreadSignals; LANES]>>>,
}

impl BlockSignals {
    fn warp_mut(&mut self, warp: u32) -> &mut [ThreadSignals; LANES] {
        self.pooled &= !(1 << warp);
        self.warps.resize(self.warps.len().max(warp as usize + 1), None);
        self.warps[warp as usize].get_or_insert_default()
    }

    /// Whether a thread's access, which may be a strong one, follows an earlier one through fences.
    pub fn knows(&self, thread: u32, is_strong: bool, earlier: Site, stamp: Stamp) -> bool {
        self.any_view(thread, is_strong, |view| holds(view, earlier, stamp))
    }

    /// Whether a thread knows so many of a barrier's phases, or of a warpgroup's groups, to be complete.
    pub fn knows_count(&self, thread: u32, is_strong: bool, key: u64, count: u32) -> bool {
        self.any_view(thread, is_strong, |view| view.time_of(key) >= count.into())
    }

    /// Whether a thread knows of a proxy fence that follows an access.
    pub fn knows_proxied(&self, thread: u32, earlier: Site, stamp: Stamp) -> bool {
        holds(&self.proxied, earlier, stamp) || self.own(thread).is_some_and(|own| holds(&own.proxied, earlier, stamp))
    }

    fn own(&self, thread: u32) -> Option<&ThreadSignals> {
        self.warps.get(thread as usize / LANES).and_then(Option::as_ref).map(|warp| &warp[thread as usize % LANES])
    }

    #[inline]
    fn any_view(&self, thread: u32, is_strong: bool, test: impl Fn(&View) -> bool) -> bool {
        let own = |own: &ThreadSignals| test(&own.known) || (is_strong && own.seen.iter().any(&test));
        self.own(thread).is_some_and(own) || test(&self.known)
    }

    /// Adds to a release all that some lanes have done and know. After a relaxed one, that is only seen.
    pub fn publish(&self, position: Position, mask: u32, is_relaxed: bool, release: &mut Release, work: &mut u64) {
        let mut known = self.known.clone();
        release.proxied.join(&self.proxied, work);
        // The lanes of a warp nearly always hold copies of the same views.
        let mut last: Option<&ThreadSignals> = None;
        for own in lanes(mask).filter_map(|lane| self.own(position.thread(lane))) {
            if last.replace(own).is_none_or(|last| !last.has_same_views(own)) {
                known.join(&own.known, work);
                own.seen.iter().for_each(|seen| release.seen.join(seen, work));
                release.proxied.join(&own.proxied, work);
            }
        }
        position.add_to(&mut known, mask, work);
        if is_relaxed { &mut release.seen } else { &mut release.known }.join(&known, work);
    }

    /// Some lanes come to know what was released or, after a relaxed wait, to have seen it.
    pub fn acquire(&mut self, warp: u32, mask: u32, is_relaxed: bool, release: &Release, work: &mut u64) {
        self.update(warp, mask, |own| {
            if is_relaxed { &mut own.seen[IN_BLOCK] } else { &mut own.known }.join(&release.known, work);
            own.seen[IN_BLOCK].join(&release.seen, work);
            own.proxied.join(&release.proxied, work);
        });
    }

    /// A proxy fence follows all that its lanes have done and know.
    pub fn fence_proxy(&mut self, position: Position, mask: u32, work: &mut u64) {
        let mut before = self.known.clone();
        position.add_to(&mut before, mask, work);
        self.update(position.warp, mask, |own| {
            [&before, &own.known, &own.seen[IN_BLOCK], &own.seen[IN_GRID]]
                .into_iter()
                .for_each(|it| own.proxied.join(it, work));
        });
    }

    /// Changes the views of some lanes, just once for each run of lanes that hold the same ones.
    fn update(&mut self, warp: u32, mask: u32, mut change: impl FnMut(&mut ThreadSignals)) {
        let stays_pooled = if mask == u32::MAX { self.pooled & 1 << warp } else { 0 };
        let (threads, mut last) = (self.warp_mut(warp), None::<(ThreadSignals, ThreadSignals)>);
        for lane in lanes(mask) {
            let own = &mut threads[lane];
            match &last {
                Some((old, new)) if old.has_same_views(own) => {
                    (own.known, own.seen, own.proxied) = (new.known.clone(), new.seen.clone(), new.proxied.clone());
                }
                _ => {
                    let old = own.clone();
                    change(own);
                    last = Some((old, own.clone()));
                }
            }
        }
        self.pooled |= stays_pooled;
    }

    pub fn fence(&mut self, position: Position, mask: u32, scope: Scope, work: &mut u64) {
        let reaches = IN_BLOCK..=if scope == Scope::Block { IN_BLOCK } else { IN_GRID };
        let known_to_all = self.known.clone();
        *work += u64::from(mask.count_ones());
        let warp = self.warp_mut(position.warp);
        for lane in lanes(mask) {
            let thread = &mut warp[lane];
            reaches.clone().for_each(|reach| thread.known.join(&std::mem::take(&mut thread.seen[reach]), work));
            for reach in reaches.clone() {
                thread.released[reach].join(&thread.known, work);
                thread.released[reach].join(&known_to_all, work);
                thread.fences[reach] = Some(position);
            }
        }
    }

    /// Lanes pass a warp barrier, and so pool what they know. If they are not the whole warp, and the kernel has
    /// fences, they must also come to know one another's accesses.
    pub fn meet(&mut self, position: Position, team: u32, names_lanes: bool, work: &mut u64) {
        let is_pooled = self.pooled >> position.warp & 1 == 1;
        if !names_lanes && (is_pooled || self.warps.get(position.warp as usize).is_none_or(Option::is_none)) {
            return;
        }
        let warp = self.warp_mut(position.warp);
        let mut pooled = pool(warp, team, work);
        if names_lanes {
            position.add_to(&mut pooled.known, team, work);
        }
        lanes(team).for_each(|lane| warp[lane] = pooled.clone());
        self.pooled |= u32::from(team == u32::MAX) << position.warp;
    }

    pub fn pass_barrier(&mut self, work: &mut u64) {
        for mut warp in self.warps.drain(..).flatten() {
            let ThreadSignals { known, seen, released, proxied, .. } = pool(&mut warp, u32::MAX, work);
            [known].iter().chain(&seen).for_each(|view| self.known.join(view, work));
            self.released.join(&released[IN_GRID], work);
            self.proxied.join(&proxied, work);
        }
    }

    /// What a lane's strong write releases.
    fn release(&mut self, warp: u32, lane: usize, work: &mut u64) -> [View; 2] {
        let mut views = match self.warps.get_mut(warp as usize) {
            Some(Some(warp)) => {
                settle(warp, 1 << lane, work);
                warp[lane].released.clone()
            }
            _ => Default::default(),
        };
        views[IN_GRID].join(&self.released, work);
        views
    }
}

/// Puts the last fences of some lanes into their views. Lanes that passed one together share the work.
fn settle(warp: &mut [ThreadSignals; LANES], mask: u32, work: &mut u64) {
    for (reach, lane) in [IN_BLOCK, IN_GRID].into_iter().flat_map(|reach| lanes(mask).map(move |lane| (reach, lane))) {
        let Some(fence) = warp[lane].fences[reach] else { continue };
        let together =
            lanes(mask).filter(|&other| warp[other].fences[reach].take_if(|it| it.time == fence.time).is_some());
        let together = together.fold(0, |together, lane| together | 1 << lane);
        fence.add_to(&mut warp[lane].released[reach], together, work);
    }
}

/// All that some lanes know, have seen and have released.
fn pool(warp: &mut [ThreadSignals; LANES], mask: u32, work: &mut u64) -> ThreadSignals {
    settle(warp, mask, work);
    let mut pooled = ThreadSignals::default();
    for thread in lanes(mask).map(|lane| &warp[lane]) {
        pooled.known.join(&thread.known, work);
        pooled.proxied.join(&thread.proxied, work);
        for reach in [IN_BLOCK, IN_GRID] {
            pooled.seen[reach].join(&thread.seen[reach], work);
            pooled.released[reach].join(&thread.released[reach], work);
        }
    }
    pooled
}

/// One lane's atomic or volatile access.
#[derive(Clone, Copy)]
pub struct Signal {
    pub block: u32,
    pub warp: u32,
    pub lane: usize,
    pub pointer: u64,
    /// Whether other blocks can take part, which they cannot in shared memory or with an atomic of block scope.
    pub reaches_grid: bool,
}

impl Signal {
    /// The keys under which its releases are kept, each with how far it carries.
    fn keys(self) -> impl Iterator<Item = (usize, (u64, Option<u32>))> {
        let keys = [(IN_BLOCK, (self.pointer, Some(self.block))), (IN_GRID, (self.pointer, None))];
        keys.into_iter().take(1 + usize::from(self.reaches_grid))
    }
}

/// The releases that wait at each address.
#[derive(Default)]
pub struct Signals {
    /// By the address, and the block if the release is for that block alone.
    releases: BTreeMap<(u64, Option<u32>), View>,
    /// Those for which that map had no room.
    overflow: View,
    /// The nodes of views that have been looked at.
    pub work: u64,
}

impl Signals {
    pub fn read(&mut self, block: &mut BlockSignals, signal: Signal) {
        for (reach, key) in signal.keys() {
            for view in self.releases.get(&key).into_iter().chain([&self.overflow]).filter(|view| !view.is_empty()) {
                block.warp_mut(signal.warp)[signal.lane].seen[reach].join(view, &mut self.work);
            }
        }
    }

    /// An atomic adds its release to those at the address. A store takes their place.
    pub fn write(&mut self, block: &mut BlockSignals, signal: Signal, is_store: bool) {
        let views = block.release(signal.warp, signal.lane, &mut self.work);
        for (reach, key) in signal.keys() {
            if is_store {
                self.releases.remove(&key);
            }
            if !views[reach].is_empty() {
                let has_room = self.releases.len() < ADDRESSES || self.releases.contains_key(&key);
                let kept = if has_room { self.releases.entry(key).or_default() } else { &mut self.overflow };
                kept.join(&views[reach], &mut self.work);
            }
        }
    }
}
