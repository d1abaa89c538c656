//! Shuffles, votes and warp barriers. Each waits for the lanes that its mask names, as it has since Volta.

use warpbook_model::memory::LANES;

use super::warp::{Group, Warp};
use super::{Lanes, Machine, Step, lanes};
use crate::ir::{Collective, Op};
use crate::report::FaultKind;

impl Machine<'_> {
    /// Performs each waiting operation whose lanes have all arrived or returned.
    pub(super) fn release_collectives(&mut self, warp: &mut Warp) -> Step {
        let mut index = 0;
        while let Some(group) = warp.at_collective.get(index) {
            let op = self.program.kernels[0].code[group.at].op;
            let arrived = self.complete_lanes(warp, op);
            if let (Op::Collective(kind), 1..) = (op, arrived) {
                self.exchange(warp, kind, arrived)?;
                warp.at_collective.retain(|group| group.mask != 0);
                index = 0;
            } else {
                index += 1;
            }
        }
        Ok(())
    }

    /// The lanes that wait at an operation of this kind and need nobody but one another.
    fn complete_lanes(&self, warp: &Warp, op: Op) -> u32 {
        let groups = || warp.at_collective.iter().filter(|group| self.program.kernels[0].code[group.at].op == op);
        let mut arrived = groups().fold(0, |mask, group| mask | group.mask);
        while arrived != warp.alive {
            let before = arrived;
            for &group in groups() {
                let members = self.members(warp, group);
                let waiting = lanes(group.mask).filter(|&lane| members[lane] as u32 & warp.alive & !before != 0);
                waiting.for_each(|lane| arrived &= !(1 << lane));
            }
            if arrived == before {
                break;
            }
        }
        arrived
    }

    /// The mask that each lane of a waiting group gave.
    pub(super) fn members<'w>(&self, warp: &'w Warp, group: Group) -> &'w Lanes {
        &warp.registers[self.program.kernels[0].code[group.at].inputs[0] as usize]
    }

    fn exchange(&mut self, warp: &mut Warp, kind: Collective, arrived: u32) -> Step {
        let (mut values, mut members) = ([0; LANES], [0; LANES]);
        for group in &warp.at_collective {
            let [mask, value, ..] =
                self.program.kernels[0].code[group.at].inputs.map(|input| &warp.registers[input as usize]);
            for lane in lanes(group.mask & arrived) {
                (values[lane], members[lane]) = (value[lane], mask[lane] as u32 & arrived);
            }
        }
        for index in 0..warp.at_collective.len() {
            let Group { at, mask } = warp.at_collective[index];
            if mask & arrived != 0 {
                warp.at_collective[index].mask &= !arrived;
                self.deliver(warp, kind, Group { at, mask: mask & arrived }, &values, &members)?;
                warp.park(at + 1, mask & arrived);
            }
        }
        if kind == Collective::Sync {
            warp.clock.synchronise(self.clock.boundary(), arrived, &members, warp.alive);
        }
        Ok(())
    }

    /// Gives each lane of a group its result.
    fn deliver(&mut self, warp: &mut Warp, kind: Collective, group: Group, values: &Lanes, members: &[u32]) -> Step {
        let instruction = &self.program.kernels[0].code[group.at];
        let [_, _, operand, width] = instruction.inputs.map(|input| input as usize);
        let voters = (0..LANES).fold(0, |mask, lane| mask | u32::from(values[lane] != 0) << lane);
        for lane in lanes(group.mask) {
            let (peers, site) = (members[lane], warp.site(Group { at: group.at, mask: 1 << lane }));
            if peers >> lane & 1 == 0 {
                return Err(self.stop(FaultKind::Barrier, site, "gives a mask of lanes that leaves out its own lane"));
            }
            warp.registers[instruction.output as usize][lane] = match kind {
                Collective::Sync => 0,
                Collective::All => u64::from(peers & !voters == 0),
                Collective::Any => u64::from(peers & voters != 0),
                Collective::Ballot => (peers & voters).into(),
                Collective::Match => lanes(peers).map(|peer| u64::from(values[peer] == values[lane]) << peer).sum(),
                Collective::Reduce(op, ty) => {
                    let combine = |a, b| Op::Binary(op, ty).apply_slowly(a, b, 0);
                    lanes(peers).map(|peer| values[peer]).reduce(combine).unwrap_or(0)
                }
                // A lane that takes no part has no defined value to give, and gives zero here.
                _ => values[source(kind, lane, warp.registers[operand][lane], warp.registers[width][lane])],
            };
        }
        self.tally.counters(group.at).shuffles += u64::from(kind != Collective::Sync);
        Ok(())
    }
}

/// The lane that a shuffle reads, by the rule of PTX's `shfl.sync`: its own, if the one named is out of range.
fn source(kind: Collective, lane: usize, operand: u64, width: u64) -> usize {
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
