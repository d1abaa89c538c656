//! Reuse among programs: what several of one wave touch is fetched from DRAM once.

use warpbook_model::hardware::memory::{GRANULE_BYTES, SECTOR_BYTES};

use super::Subject;
use super::recorder::{Site, address};
use crate::diagnostic::Result;
use crate::estimate::profile::AccessKind;
use crate::estimate::sampling::{Table, scramble};
use crate::machine::product;
use crate::triton::{Kernel, Observer, TileAccess};

/// The fewest and the most programs of a wave that are compared.
const COMPARED: (u64, u64) = (24, 512);

/// Where one instruction's first access starts, in each program.
#[derive(Default)]
struct Starts {
    site: usize,
    /// The programs that start in each granule.
    granules: Table,
    programs: u32,
    /// The pairs of programs that start in the same granule.
    meetings: u32,
    is_seen: bool,
}

#[derive(Default)]
struct Probe(Vec<Starts>);

impl Observer for Probe {
    fn program(&mut self, _: [u32; 3]) {
        self.0.iter_mut().for_each(|starts| starts.is_seen = false);
    }

    fn access(&mut self, access: &TileAccess) {
        let Some(granule) = access.places().find_map(address).map(|address| address / GRANULE_BYTES) else { return };
        let index = self.0.iter().position(|starts| starts.site == access.site).unwrap_or_else(|| {
            self.0.push(Starts { site: access.site, ..Starts::default() });
            self.0.len() - 1
        });
        let starts = &mut self.0[index];
        if !std::mem::replace(&mut starts.is_seen, true) {
            let before = starts.granules.get(granule).unwrap_or(0);
            starts.granules.insert(granule, before + 1);
            (starts.programs, starts.meetings) = (starts.programs + 1, starts.meetings + before);
        }
    }
}

/// For each site, the programs of a wave that touch the same data as any one of them, itself included.
pub fn sharers(subject: Subject, wave: u64, affordable: u64) -> Result<Vec<(usize, f64)>> {
    let first = product(subject.grid) / wave / 2 * wave;
    let mut numbers: Vec<_> = (first..first + wave).collect();
    numbers.sort_by_key(|&number| scramble(number));
    numbers.truncate(affordable.clamp(COMPARED.0, COMPARED.1) as usize);
    let (programs, mut probe): (Vec<_>, _) =
        (numbers.iter().map(|&number| subject.program(number)).collect(), Probe::default());
    subject.run(&programs, 1, &mut probe)?;
    let sharers = |starts: &Starts| {
        let pairs = f64::from(starts.programs) * f64::from(starts.programs - 1) / 2.0;
        (starts.site, 1.0 + (wave - 1) as f64 * f64::from(starts.meetings) / pairs.max(1.0))
    };
    Ok(probe.0.iter().map(sharers).collect())
}

/// Takes what is shared out of each site's traffic, and says where its trips go. It gives the launch's distinct bytes.
/// `same_sm` is the share of a wave that is on one SM.
pub fn share(kernel: &Kernel, sites: &mut [Site], sharers: &[(usize, f64)], same_sm: f64, l2_bytes: f64) -> f64 {
    let mut moved = vec![[0.0; 2]; kernel.tensors.len()];
    for site in sites.iter_mut() {
        let Some(stream) = &mut site.stream else { continue };
        let (traffic, sharers) =
            (&mut stream.traffic, sharers.iter().find(|it| it.0 == site.id).map_or(1.0, |it| it.1));
        traffic.dram_read_bytes /= sharers;
        traffic.dram_write_bytes /= sharers;
        if sharers < 1.5 && traffic.sectors <= 2.0 * traffic.lines && stream.stride != Some(stream.width.into()) {
            traffic.scattered_dram_bytes = traffic.dram_read_bytes + traffic.dram_write_bytes;
        }
        if stream.kind == AccessKind::GlobalLoad && site.counts.copied_bytes == 0.0 {
            let neighbours = (sharers * same_sm).max(1.0);
            (traffic.l2_sectors, traffic.l2_requests) =
                (traffic.l2_sectors / neighbours, traffic.l2_requests / neighbours);
        }
        moved[stream.tensor][0] += traffic.dram_read_bytes;
        moved[stream.tensor][1] += traffic.dram_write_bytes;
    }
    let sizes: Vec<_> = kernel.tensors.iter().map(|tensor| tensor.bytes() as f64).collect();
    for site in sites {
        let Some(stream) = &mut site.stream else { continue };
        // A tensor that fits in L2 stays there from wave to wave.
        let (traffic, size) = (&mut stream.traffic, sizes[stream.tensor]);
        let [read, written] =
            moved[stream.tensor].map(|bytes| if size <= l2_bytes { (size / bytes).min(1.0) } else { 1.0 });
        traffic.dram_read_bytes *= read;
        traffic.dram_write_bytes *= written;
        traffic.scattered_dram_bytes *= read.min(written);
        let past_l1 = (traffic.l2_sectors / traffic.sectors.max(1.0) * 4.0).min(1.0);
        let past_l2 = (traffic.dram_read_bytes / (traffic.l2_sectors * SECTOR_BYTES as f64).max(1.0)).min(1.0);
        site.chain.l1_trips = stream.trips * (1.0 - past_l1);
        site.chain.l2_trips = stream.trips * past_l1 * (1.0 - past_l2);
        site.chain.dram_trips = stream.trips * past_l1 * past_l2;
    }
    moved.iter().zip(sizes).map(|([read, written], size)| read.max(*written).min(size)).sum()
}
