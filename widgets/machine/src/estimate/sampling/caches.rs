//! Reuse within a block. A line stays in a cache until the block has brought in as many more as its share of that cache.

use warpbook_model::hardware::memory::SECTOR_BYTES;

use super::run::{Run, Warp};
use super::table::{Table, scramble};
use crate::device::Touch;
use crate::ir::Op;

/// The most lines that a block remembers. Any more always miss.
const MOST_LINES: usize = 1 << 18;

/// A 128-byte line that a block has touched.
#[derive(Clone, Copy, Default)]
pub struct Line {
    /// Its pointer, over 128.
    pub number: u64,
    /// A bit for each byte that was read, and for each that was written.
    pub touched: [u128; 2],
    /// The most turns for which an access to it has stood.
    pub weight: f64,
    /// For L1 and L2: the sectors that are there, and the lines that had been brought in at its last use.
    present: [u8; 2],
    last_use: [f64; 2],
    /// The sectors in L2 that will be written to DRAM.
    dirty: u8,
}

#[derive(Default)]
pub struct Caches {
    pub lines: Vec<Line>,
    places: Table,
    /// The lines brought into L1 and L2 so far.
    pub allocated: [f64; 2],
}

impl Caches {
    pub fn line(&self, number: u64) -> Option<&Line> {
        self.places.get(number).map(|place| &self.lines[place as usize])
    }
}

/// A bit for each sector of a line in which a byte is set.
pub fn sectors_of(bytes: u128) -> u8 {
    (0..4).fold(0, |sectors, sector| sectors | u8::from((bytes >> (32 * sector)) as u32 != 0) << sector)
}

/// A bit for each sector in which some bytes are set, but not all.
pub fn unfilled_sectors(bytes: u128) -> u8 {
    sectors_of(bytes) & sectors_of(!bytes)
}

/// The chance that a line is still in a cache after this many times its size was brought in. Real caches have sets and
/// their users drift apart, so there is no sharp edge.
pub fn survival(pressure: f64) -> f64 {
    (1.5 - pressure).clamp(0.0, 1.0)
}

impl Run<'_> {
    /// Counts what a request of a site misses. Each line comes with its number and a bit for each byte.
    pub(super) fn pass_through_caches(
        &mut self,
        warp: &mut Warp,
        site: usize,
        lines: &mut dyn Iterator<Item = (u64, u128)>,
    ) {
        let setting = self.setting;
        let (touch, op) = (setting.plan.sites[site].touch, setting.plan.sites[site].op);
        let shares = [setting.cache_lines[0] / setting.resident as f64, setting.cache_lines[1] / setting.wave() as f64];
        let (caches, tally) = (&mut self.sample.caches, &mut self.sample.tallies[site]);
        let (weight, mut missed, mut forgotten) = (warp.weight, [false; 2], Line::default());
        for (number, bytes) in lines {
            self.sample.steps += 1;
            let line = match caches.places.get(number) {
                Some(place) => &mut caches.lines[place as usize],
                None if caches.lines.len() == MOST_LINES => {
                    forgotten.present = [0; 2];
                    &mut forgotten
                }
                None => {
                    let place = caches.lines.len();
                    caches.places.insert(number, place as u32);
                    caches.lines.push(Line { number, ..Line::default() });
                    &mut caches.lines[place]
                }
            };
            let mut visit = |line: &mut Line, level: usize| {
                let pressure = (caches.allocated[level] - line.last_use[level]) / shares[level];
                let luck = (scramble(number ^ caches.allocated[level].to_bits()) & 0xffff) as f64 / 65_536.0;
                let is_gone = line.present[level] == 0 || luck >= survival(pressure);
                if is_gone {
                    line.present[level] = 0;
                    caches.allocated[level] += 1.0;
                    warp.allocated[level] += 1.0;
                }
                line.last_use[level] = caches.allocated[level];
                is_gone
            };
            let mut wanted = sectors_of(bytes);
            if touch == Touch::Read {
                if !matches!(op, Op::VolatileLoad(_) | Op::BulkCopy(_)) {
                    visit(line, 0);
                    wanted &= !line.present[0];
                    line.present[0] |= wanted;
                }
                tally.traffic.l2_sectors += weight * f64::from(wanted.count_ones());
                tally.traffic.l2_requests += weight * f64::from(u8::from(wanted != 0));
            }
            if wanted != 0 {
                missed[0] = true;
                let was_evicted = visit(line, 1) && std::mem::take(&mut line.dirty) != 0;
                let sector_bytes = |sectors: u8| weight * f64::from(sectors.count_ones()) * SECTOR_BYTES as f64;
                let absent = wanted & !line.present[1];
                // DRAM is read two sectors at a time.
                let fetched = if touch == Touch::Write { 0 } else { ((absent | absent >> 1) & 0b0101) * 3 };
                // A sector that went to DRAM half written has to come back.
                let refilled = if was_evicted && touch == Touch::Write { unfilled_sectors(bytes) } else { 0 };
                tally.traffic.dram_read_bytes += sector_bytes(fetched | refilled);
                missed[1] |= fetched != 0;
                line.present[1] |= fetched | wanted;
                if touch != Touch::Read {
                    tally.traffic.dram_write_bytes += sector_bytes(wanted & !line.dirty);
                    line.dirty |= wanted;
                }
            }
            line.weight = line.weight.max(weight);
            line.touched[0] |= if touch == Touch::Write { 0 } else { bytes };
            line.touched[1] |= if touch == Touch::Read { 0 } else { bytes };
        }
        (0..2).filter(|&level| missed[level]).for_each(|level| tally.missed[level] += weight);
    }
}
