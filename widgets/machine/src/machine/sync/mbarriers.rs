//! mbarriers. The model says what each operation does; this finds the barrier, and words what goes wrong.

use warpbook_model::hardware::mbarrier::{self, Operation as Rule};
use warpbook_model::hardware::memory::LANES;

use super::{Barrier, BarrierId, Change, Deed, Operation};
use crate::device::Touch;
use crate::ir::{FaultKind, Mbarrier, Space, rank_of, with_rank};
use crate::machine::faults::Site;
use crate::machine::warp::{Group, Wait, Warp};
use crate::machine::{Lanes, Machine, Step, Stop, first_lane, lanes, lanes_where};

/// What the eight bytes of a live mbarrier hold. The state is kept apart, and this shows when they are overwritten.
const MARK: [u8; 8] = *b"mbarrier";

/// The most arrivals that a phase can count.
const MOST_ARRIVALS: u64 = (1 << 20) - 1;

/// Splits some lanes into those that agree on a key.
fn split_by(mut mask: u32, key: impl Fn(usize) -> (u64, u64)) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let first = key(lanes(mask).next()?);
        let same = lanes_where(mask, |lane| key(lane) == first);
        mask &= !same;
        Some(same)
    })
}

impl Machine<'_> {
    pub(super) fn use_mbarrier(&mut self, warp: &mut Warp, at: usize, what: Mbarrier) -> Step<bool> {
        let instruction = &self.scene.kernel.code[at];
        let [pointers, first, second] = [0, 1, 2].map(|input| warp.registers[instruction.inputs[input]]);
        if let Mbarrier::Test { is_relaxed } = what {
            return self.test_mbarriers(warp, at, (&pointers, &first), is_relaxed);
        }
        let mut tokens = [0; LANES];
        for mask in split_by(warp.mask, |lane| (pointers[lane], 0)) {
            let (group, lane) = (Group { at, mask }, first_lane(mask));
            let (id, bytes) = self.locate_mbarrier(warp, group, pointers[lane])?;
            match what {
                Mbarrier::Init => self.init_mbarrier(warp, group, (id, bytes), first[lane])?,
                Mbarrier::Invalidate => {
                    let barrier = self.live_mbarrier(self.site(warp, at, mask), id, bytes)?;
                    self.change_barrier((warp.index, group), (id, barrier), barrier.state.phase, Change::Invalidate)?;
                    self.sync.barriers.remove(&id);
                }
                _ => {
                    let barrier = self.live_mbarrier(self.site(warp, at, mask), id, bytes)?;
                    self.update_mbarrier(warp, group, (id, barrier), what, [&first, &second], &mut tokens)?;
                }
            }
        }
        *warp.registers.with_spare([]).1 = tokens;
        warp.commit(instruction.output);
        warp.loops.note_outside_influence();
        Ok(true)
    }

    /// Lands the bytes of an operation, which is then complete when the present phase is.
    pub(in crate::machine) fn complete_on_mbarrier(
        &mut self,
        warp: &Warp,
        operation: Operation,
        pointer: u64,
        bytes: u32,
    ) -> Step {
        let group = Group { at: operation.at, mask: operation.mask };
        let (site, (id, place)) = (self.site(warp, group.at, group.mask), self.locate_mbarrier(warp, group, pointer)?);
        let mut barrier = self.live_mbarrier(site, id, place)?;
        let phase = barrier.state.phase;
        self.tell(warp.index, group, Deed::Bound { operation: operation.number, barrier: id, phase })?;
        barrier.has_copies = true;
        self.apply_rule(site, (id, &mut barrier), Rule::Land(bytes))?;
        let change = Change::Land { operation: Some(operation.number) };
        self.change_barrier((warp.index, group), (id, barrier), phase, change)
    }

    /// The barrier at a pointer, with the place of its array and its offset there.
    fn locate_mbarrier(&mut self, warp: &Warp, group: Group, pointer: u64) -> Step<(BarrierId, (usize, usize))> {
        let (place, offset) = self.locate_range(warp, group.at, first_lane(group.mask), pointer, 8, Touch::Read)?;
        let (region, site) = (&self.memory.regions[place], self.site(warp, group.at, group.mask));
        if region.space != Space::Shared {
            let what = "uses an mbarrier that is not in shared memory: declare it `__shared__`";
            return Err(self.scene.sync_finding(FaultKind::OutOfBounds, site, what).into());
        }
        let block = rank_of(pointer).map_or(self.block, |rank| self.scene.block_at_rank(self.sync.first_block, rank));
        let id = BarrierId::Memory { block, pointer: with_rank(pointer, None) };
        if !pointer.is_multiple_of(8) {
            return Err(self.misuse(
                FaultKind::Misaligned,
                site,
                id,
                "uses",
                ", whose address must be a multiple of 8",
            ));
        }
        Ok((id, (place, offset)))
    }

    fn live_mbarrier(&self, site: Site, id: BarrierId, (place, offset): (usize, usize)) -> Step<Barrier> {
        let rest = match self.sync.barriers.get(&id) {
            Some(barrier) if self.memory.regions[place].bytes[offset..][..8] == MARK => return Ok(*barrier),
            Some(_) => ", which has been overwritten since `mbarrier.init`: keep other data off its 8 bytes",
            None if self.is_remote(id) => {
                ", which may not be initialised yet: let its own block run `mbarrier.init`, and pass a cluster barrier \
                 before any use"
            }
            None => {
                ", which is not initialised: let one thread run `mbarrier.init`, and pass a block barrier before any use"
            }
        };
        Err(self.misuse(FaultKind::Uninitialized, site, id, "uses", rest))
    }

    fn is_remote(&self, id: BarrierId) -> bool {
        matches!(id, BarrierId::Memory { block, .. } if block != self.block)
    }

    fn misuse(&self, kind: FaultKind, site: Site, id: BarrierId, verb: &str, rest: &str) -> Stop {
        let name = self.scene.name_barrier(id, site.block);
        self.scene.sync_finding(kind, site, &format!("{verb} {name}{rest}")).into()
    }

    fn require_own(&self, site: Site, id: BarrierId, verb: &str) -> Step {
        if self.is_remote(id) {
            return Err(self.misuse(
                FaultKind::Barrier,
                site,
                id,
                verb,
                ", which only that block's own threads may do",
            ));
        }
        Ok(())
    }

    fn init_mbarrier(
        &mut self,
        warp: &Warp,
        group: Group,
        (id, bytes): (BarrierId, (usize, usize)),
        count: u64,
    ) -> Step {
        let (site, (place, offset)) = (self.site(warp, group.at, group.mask), bytes);
        self.require_own(site, id, "initialises")?;
        if !(1..=MOST_ARRIVALS).contains(&count) {
            let rest = format!(" for {} arrivals, but the count must be from 1 to {MOST_ARRIVALS}", count as i32);
            return Err(self.misuse(FaultKind::Barrier, site, id, "initialises", &rest));
        }
        self.memory.bytes_mut(place)[offset..][..8].copy_from_slice(&MARK);
        self.change_barrier((warp.index, group), (id, Barrier::new(count as u32, group.at)), 0, Change::Init)
    }

    /// The lanes take their turns in order. Those that fall in one phase make one event.
    fn update_mbarrier(
        &mut self,
        warp: &mut Warp,
        Group { at, mask }: Group,
        (id, mut barrier): (BarrierId, Barrier),
        what: Mbarrier,
        [first, second]: [&Lanes; 2],
        tokens: &mut Lanes,
    ) -> Step {
        let change = match what {
            Mbarrier::Arrive { is_relaxed, .. } => Change::Arrive { is_relaxed },
            Mbarrier::ArriveAfterCopies { .. } => Change::ArriveAfterCopies,
            Mbarrier::Expect => Change::Expect,
            _ => Change::Land { operation: None },
        };
        if change == Change::ArriveAfterCopies {
            for (operation, mask) in self.take_unbound_copies(warp, mask) {
                let deed = Deed::Bound { operation, barrier: id, phase: barrier.state.phase };
                self.tell(warp.index, Group { at, mask }, deed)?;
            }
        }
        let mut untold = 0;
        for lane in lanes(mask) {
            let (site, mbarrier::Barrier { phase, pending, .. }) = (self.site(warp, at, 1 << lane), barrier.state);
            tokens[lane] = u64::from(phase) << 32 | u64::from(pending);
            match what {
                Mbarrier::Arrive { drops, may_complete, .. } => {
                    if second[lane] != 0 {
                        self.apply_rule(site, (id, &mut barrier), Rule::Expect(second[lane] as u32))?;
                    }
                    self.arrive(site, (id, &mut barrier), first[lane] as u32, drops)?;
                    if !may_complete && barrier.state.phase != phase {
                        let rest = ", and so ends its phase, which `.noComplete` promises not to do";
                        return Err(self.misuse(FaultKind::Barrier, site, id, "arrives at", rest));
                    }
                }
                Mbarrier::ArriveAfterCopies { is_counted: true } => self.arrive(site, (id, &mut barrier), 1, false)?,
                Mbarrier::Expect => self.apply_rule(site, (id, &mut barrier), Rule::Expect(first[lane] as u32))?,
                Mbarrier::Land => self.apply_rule(site, (id, &mut barrier), Rule::Land(first[lane] as u32))?,
                _ => {}
            }
            untold |= 1 << lane;
            if barrier.state.phase != phase || mask >> lane == 1 {
                let group = Group { at, mask: std::mem::take(&mut untold) };
                self.change_barrier((warp.index, group), (id, barrier), phase, change)?;
                barrier = self.sync.barriers[&id];
            }
        }
        Ok(())
    }

    fn arrive(&mut self, site: Site, (id, barrier): (BarrierId, &mut Barrier), count: u32, drops: bool) -> Step {
        let mbarrier::Barrier { arrivals, pending, phase, .. } = barrier.state;
        if count == 0 || count > pending {
            let origin = self.scene.describe_call(barrier.origin);
            let arrivals = crate::syntax::counted(arrivals as usize, "arrival");
            let rest = format!(
                " with a count of {count}, but its phase {phase} has {pending} of {arrivals} left: \
                 make the count on {origin} that of all who arrive, and wait for each phase before arriving in the next"
            );
            return Err(self.misuse(FaultKind::Barrier, site, id, "arrives at", &rest));
        }
        barrier.state.pending -= count - 1;
        barrier.state.arrivals = arrivals.saturating_sub(if drops { count } else { 0 });
        self.apply_rule(site, (id, barrier), Rule::Arrive)
    }

    fn apply_rule(&mut self, site: Site, (id, barrier): (BarrierId, &mut Barrier), rule: Rule) -> Step {
        barrier.state = barrier
            .state
            .after(rule)
            .map_err(|why| self.misuse(FaultKind::Barrier, site, id, "overruns", &format!(": {why}")))?;
        // Here the bytes have landed at once. Had they been slower, the phase would have ended without them.
        let mbarrier::Barrier { pending, bytes, phase, .. } = barrier.state;
        if pending == 0 && bytes < 0 && barrier.has_copies {
            let (name, excess) = (self.scene.name_barrier(id, site.block), -bytes);
            let what = format!(
                "leaves phase {phase} of {name} with all its arrivals and {excess} bytes more than were expected, so it \
                 can end before the copies do, or never: announce all their bytes with `expect_tx` before the last arrival"
            );
            let finding = self.scene.sync_finding(FaultKind::Race, site, &what);
            if self.findings.is_new(FaultKind::Race, finding.line) {
                self.findings.0.push(finding);
            }
        }
        Ok(())
    }

    /// Lanes whose phase has not ended sleep, as `try_wait` may. Any thread may be that slow to reach a `test_wait`.
    fn test_mbarriers(
        &mut self,
        warp: &mut Warp,
        at: usize,
        (pointers, parities): (&Lanes, &Lanes),
        is_relaxed: bool,
    ) -> Step<bool> {
        warp.loops.note_outside_influence();
        // Lanes that sleep here already are woken with these, so that the warp goes on as one.
        let has_sleepers = warp.waiting.iter().any(|waiter| waiter.group.at == at);
        for mask in split_by(warp.mask, |lane| (pointers[lane], parities[lane] & 1)) {
            let (group, lane, site) = (Group { at, mask }, first_lane(mask), self.site(warp, at, mask));
            let (barrier, bytes) = self.locate_mbarrier(warp, group, pointers[lane])?;
            self.require_own(site, barrier, "waits for")?;
            let phase = self.live_mbarrier(site, barrier, bytes)?.state.phase;
            let phases = phase + u32::from(u64::from(phase) & 1 == parities[lane] & 1);
            if phases == phase && mask == warp.mask && !has_sleepers {
                self.tell(warp.index, group, Deed::Passed { barrier, phases, is_relaxed })?;
                warp.commit_uniform(self.scene.kernel.code[at].output, 1);
                return Ok(true);
            }
            self.sleep(warp, group, Wait::Phase { barrier, phases })?;
        }
        warp.hold_later_lanes(at);
        Ok(false)
    }
}
