//! Shuffles, votes and warp barriers. Each waits for the lanes that its mask names, as it has since Volta.

use warpbook_model::hardware::memory::LANES;

use super::observers::Event;
use super::unset::{COMPUTED, Origins, origin_at};
use super::warp::{Group, Wait, Warp};
use super::{Lanes, Machine, Step, Stop, first_lane, lanes, lanes_where};
use crate::ir::{Collective, FaultKind, Op};

/// What the lanes that have arrived bring.
struct Meeting {
    values: Lanes,
    /// For each lane, those in its mask that have arrived.
    teams: [u32; LANES],
    /// The lanes whose value is undefined, and where each came from.
    unset: u32,
    origins: Origins,
}

impl Machine<'_> {
    /// Performs each waiting operation whose lanes have all arrived or ended.
    pub(super) fn release_collectives(&mut self, warp: &mut Warp) -> Step {
        let mut index = 0;
        while let Some(waiter) = warp.waiting.get(index) {
            index += 1;
            if let op @ Op::Collective(kind) = self.scene.kernel.code[waiter.group.at].op
                && let arrived @ 1.. = self.complete_lanes(warp, op)
            {
                self.exchange(warp, waiter.group.at, kind, arrived)?;
                warp.waiting.retain(|waiter| waiter.group.mask != 0);
                index = 0;
            }
        }
        Ok(())
    }

    /// The lanes that wait at an operation of this kind and need nobody but one another.
    fn complete_lanes(&self, warp: &Warp, op: Op) -> u32 {
        let groups =
            || warp.waiting.iter().map(|it| it.group).filter(|group| self.scene.kernel.code[group.at].op == op);
        let mut arrived = groups().fold(0, |mask, group| mask | group.mask);
        while arrived != warp.alive {
            let before = arrived;
            for group in groups() {
                let members = self.members(warp, group);
                arrived &= !lanes_where(group.mask, |lane| members[lane] as u32 & warp.alive & !before != 0);
            }
            if arrived == before {
                break;
            }
        }
        arrived
    }

    /// The mask that each lane of a waiting group gave.
    fn members<'w>(&self, warp: &'w Warp, group: Group) -> &'w Lanes {
        &warp.registers[self.scene.kernel.code[group.at].inputs[0]]
    }

    fn exchange(&mut self, warp: &mut Warp, at: usize, kind: Collective, arrived: u32) -> Step {
        let mut meeting = Meeting { values: [0; LANES], teams: [0; LANES], unset: 0, origins: [0; LANES] };
        for Group { at, mask } in warp.waiting.iter().map(|waiter| waiter.group) {
            let [members, value, ..] = self.scene.kernel.code[at].inputs;
            let (members, values) = (&warp.registers[members], &warp.registers[value]);
            for lane in lanes(mask & arrived) {
                (meeting.values[lane], meeting.teams[lane]) = (values[lane], members[lane] as u32 & arrived);
            }
            meeting.unset |= warp.unset.gather(value, mask & arrived, &mut meeting.origins);
        }
        for index in 0..warp.waiting.len() {
            let Group { at, mask } = warp.waiting[index].group;
            if mask & arrived != 0 {
                warp.waiting[index].group.mask &= !arrived;
                self.deliver(warp, kind, Group { at, mask: mask & arrived }, &meeting)?;
                warp.park(at + 1, mask & arrived);
            }
        }
        warp.loops.note_exchange(arrived);
        if kind == Collective::Sync {
            self.emit(Event::LanesMet { at, warp: warp.index, arrived, teams: &meeting.teams, alive: warp.alive })?;
        }
        Ok(())
    }

    /// Gives each lane of a group its result.
    fn deliver(&mut self, warp: &mut Warp, kind: Collective, group: Group, meeting: &Meeting) -> Step {
        let (instruction, Meeting { values, teams, .. }) = (&self.scene.kernel.code[group.at], meeting);
        if let outsiders @ 1.. = lanes_where(group.mask, |lane| teams[lane] >> lane & 1 == 0) {
            let site = self.site(warp, group.at, outsiders);
            return Err(self.stop(FaultKind::Barrier, site, "gives a mask of lanes that leaves out its own lane"));
        }
        if kind == Collective::Sync {
            return Ok(());
        }
        let [_, _, operand, width] = instruction.inputs.map(|input| &warp.registers[input]);
        let voters = (0..LANES).fold(0, |mask, lane| mask | u32::from(values[lane] != 0) << lane);
        let (mut results, mut unset, mut origins) = (warp.registers[instruction.output], 0, [0; LANES]);
        for lane in lanes(group.mask) {
            // The lanes on whose values the result depends.
            let (team, mut sources) = (teams[lane], teams[lane]);
            results[lane] = match kind {
                Collective::All => u64::from(team & !voters == 0),
                Collective::Any => u64::from(team & voters != 0),
                Collective::Ballot => (team & voters).into(),
                Collective::Match => lanes_where(team, |peer| values[peer] == values[lane]).into(),
                Collective::Reduce(op, ty) => {
                    let combine = |a, b| Op::Binary(op, ty).apply_slowly(a, b, 0);
                    lanes(team).map(|peer| values[peer]).reduce(combine).unwrap_or(0)
                }
                _ => {
                    sources = 1 << source(kind, lane, operand[lane], width[lane]);
                    values[first_lane(sources)]
                }
            };
            if sources & (meeting.unset | !team) != 0 {
                unset |= 1 << lane;
                let is_absent = sources & !team != 0;
                origins[lane] = if is_absent {
                    origin_at(group.at) | COMPUTED
                } else {
                    meeting.origins[first_lane(sources & meeting.unset)]
                };
            }
        }
        *warp.registers.lanes_mut(instruction.output) = results;
        warp.unset.assign(instruction.output, group.mask, unset, &origins);
        self.emit(Event::Exchanged { at: group.at })
    }

    /// The fault of lanes whose mask names others that wait elsewhere.
    pub(super) fn stranded(&self, warp: &Warp, group: Group) -> Stop {
        let members = self.members(warp, group);
        let missing = lanes(group.mask).fold(0, |mask, lane| mask | members[lane] as u32) & !group.mask;
        let others = warp.waiting.iter().filter(|other| other.group.mask & missing != 0);
        let other = others.min_by_key(|other| other.wait == Wait::Lanes).map(|other| other.group);
        let other = other.map_or(group, |other| Group { at: other.at, mask: other.mask & missing });
        let [one, other] = [group, other].map(|group| self.site(warp, group.at, group.mask));
        self.parted(one, "here for the lanes in its mask", other, "the mask must name only lanes that come here")
    }
}

/// The lane that a shuffle reads, by the rule of PTX's `shfl.sync`: its own, if the one named is out of range.
pub fn source(kind: Collective, lane: usize, operand: u64, width: u64) -> usize {
    let (operand, segment) = (operand as usize % LANES, LANES.wrapping_sub(width as usize) % LANES);
    let first = lane & segment;
    let last = first | (LANES - 1) & !segment;
    let named = match kind {
        Collective::ShuffleUp => lane.checked_sub(operand).filter(|&named| named >= first),
        Collective::ShuffleDown => Some(lane + operand),
        Collective::ShuffleXor => Some(lane ^ operand),
        _ => Some(first | operand & !segment),
    };
    named.filter(|&named| named <= last).unwrap_or(lane)
}
