//! Turns shared addresses back into pointers, and says which space a pointer is in.

use super::faults::Site;
use super::warp::Warp;
use super::{Machine, Step, lanes};
use crate::ir::{FaultKind, Instruction, Preset, Space, Special, pointer, rank_of, with_rank};

impl Machine<'_> {
    /// The pointer into the shared array that an address lies in. An address that is in none is no fault until it is
    /// used, so it is given to the array that it lies beyond, or made null if there are no shared arrays.
    pub(super) fn shared_pointer(&self, address: u64) -> u64 {
        let arrays = &self.scene.program.arrays;
        let shared = &self.scene.kernel.shared_arrays;
        let in_block = with_rank(address, None);
        let owner = shared.iter().rfind(|&&index| arrays[index].start <= in_block).or(shared.first());
        owner.map_or(0, |&index| pointer(index, address))
    }

    /// For a pointer that names a block of the cluster: the place of that block's array, and the pointer by which the
    /// block itself knows the address.
    pub(super) fn find_in_cluster(&mut self, site: Site, pointer: u64) -> Step<Option<(usize, u64)>> {
        let (Some(rank), Some(place)) = (rank_of(pointer), self.memory.find(pointer)) else { return Ok(None) };
        let (region, blocks) = (&self.memory.regions[place], self.scene.cluster_blocks());
        // In a kernel that knows nothing of clusters, such an address can only come from a wild index.
        let knows_clusters = || self.scene.kernel.presets.contains(&Preset::Special(Special::ClusterSize(0)));
        if region.space != Space::Shared || (blocks == 1 && !knows_clusters()) {
            return Ok(None);
        }
        if rank >= blocks {
            let rest = match blocks {
                1 => "the launch has no clusters: give the kernel `__cluster_dims__`, or the launch a size of cluster"
                    .into(),
                _ => format!("its cluster's ranks are 0 to {}: test the rank first", blocks - 1),
            };
            let what = format!("reaches for `{}` in the block of rank {rank}, but {rest}", region.name);
            return Err(self.scene.sync_finding(FaultKind::OutOfBounds, site, &what).into());
        }
        Ok(Some((self.memory.place_in_block(place, rank), with_rank(pointer, None))))
    }

    pub(super) fn make_shared_pointers(&self, warp: &mut Warp, instruction: &Instruction) {
        let (addresses, mask) = (instruction.inputs[0], warp.mask);
        if let Some(address) = warp.registers.uniform(addresses) {
            return warp.commit_uniform(instruction.output, self.shared_pointer(address));
        }
        let ([addresses], out) = warp.registers.with_spare([addresses]);
        lanes(mask).for_each(|lane| out[lane] = self.shared_pointer(addresses[lane]));
        warp.commit(instruction.output);
    }

    pub(super) fn test_space(&mut self, warp: &mut Warp, instruction: &Instruction, space: Space) {
        let mask = warp.mask;
        let ([pointers], out) = warp.registers.with_spare([instruction.inputs[0]]);
        for lane in lanes(mask) {
            let place = self.memory.find(pointers[lane]);
            out[lane] = place.is_some_and(|place| self.memory.regions[place].space == space).into();
        }
        warp.commit(instruction.output);
    }
}
