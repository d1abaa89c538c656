//! How widely a launch's atomics are spread, from the chance that two of them meet.

use warpbook_model::hardware::memory::{LINE_BYTES, SECTOR_BYTES};

use super::Setting;
use super::run::Sample;
use super::sharing::Stream;
use super::table::Table;
use crate::estimate::profile::Spread;
use crate::ir::array_of;

/// `width` is the bytes of each atomic.
pub fn spread(setting: &Setting, samples: &[Sample], stream: &Stream, width: u64) -> Spread {
    let own = |sample: &Sample| {
        sample.atomics.iter().copied().filter(|&pointer| array_of(pointer) == array_of(stream.array.origin)).collect()
    };
    let pointers: Vec<_> = samples.iter().map(own).collect();
    spread_of(&pointers, setting.blocks, stream.reach.min(stream.array.length as f64), width)
}

/// The same, from the addresses of some of a launch's blocks, which all lie within `reach` bytes.
pub fn spread_of(samples: &[Vec<u64>], blocks: u64, reach: f64, width: u64) -> Spread {
    let places = |unit: u64| {
        let (mut earlier, mut earlier_count) = (Table::default(), 0.0);
        // The pairs of atomics that meet, and all the pairs: within a block, and between two.
        let (mut within, mut between) = ([0.0; 2], [0.0; 2]);
        for sample in samples {
            let (places, mut seen): (Vec<_>, _) =
                (sample.iter().map(|pointer| pointer / unit).collect(), Table::default());
            for &place in &places {
                let before = seen.get(place).unwrap_or(0);
                seen.insert(place, before + 1);
                within[0] += f64::from(2 * before + 1);
                between[0] += f64::from(earlier.get(place).unwrap_or(0));
            }
            places.iter().for_each(|&place| earlier.insert(place, earlier.get(place).unwrap_or(0) + 1));
            let count = places.len() as f64;
            within[1] += count * count;
            between[1] += count * earlier_count;
            earlier_count += count;
        }
        let same_block = 1.0 / blocks as f64;
        let chance = |[met, all]: [f64; 2]| met / f64::max(all, 1.0);
        let meeting = same_block * chance(within) + (1.0 - same_block) * chance(between);
        meeting.recip().min(reach / unit as f64).max(1.0)
    };
    Spread { addresses: places(width), sectors: places(SECTOR_BYTES), lines: places(LINE_BYTES) }
}
