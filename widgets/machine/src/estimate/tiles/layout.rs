//! Lays a tile over a program's threads as Triton does: neighbouring lanes go along the axis that is contiguous in
//! memory, and each takes up to 16 bytes at once.

use warpbook_model::hardware::memory::LANES;

use crate::device::Touch;
use crate::estimate::profile::Traffic;
use crate::estimate::sampling::global_request;

const WIDEST_BYTES: usize = 16;
/// The requests that are priced, to stand for all those of a tile.
const PRICED_REQUESTS: usize = 16;

/// The requests of one access.
pub struct Requests {
    /// As far as L1.
    pub traffic: Traffic,
    /// The bytes of each lane.
    pub width: u32,
    /// The bytes between most neighbouring lanes, unless they are scattered.
    pub stride: Option<i64>,
    /// Whether lanes go along the tile's last axis.
    pub is_by_rows: bool,
}

/// `addresses` are those of a tile's elements, by rows, with none for those that are masked off.
pub fn requests(addresses: &[Option<u64>], shape: &[u32], size: u32, threads: u32, touch: Touch) -> Requests {
    let (step, length) = contiguous_axis(addresses, shape, size);
    let in_order = |index: usize| {
        let (along, across) = (index % length, index / length);
        addresses[across / step * step * length + along * step + across % step]
    };
    let ordered: Vec<_> = (0..addresses.len()).map(in_order).collect();
    let mut vector = (WIDEST_BYTES / size as usize).min(length).min(ordered.len() / threads as usize).max(1);
    while vector > 1 && !ordered.chunks(vector).all(|run| is_vector(run, size)) {
        vector /= 2;
    }
    let mut requests =
        Requests { traffic: Traffic::default(), width: vector as u32 * size, stride: None, is_by_rows: step == 1 };
    let active: Vec<_> = ordered.chunks(LANES * vector).filter(|warp| warp.iter().any(Option::is_some)).collect();
    let priced = active.len().min(PRICED_REQUESTS);
    for index in 0..priced {
        let (mut lanes, mut mask) = ([0; LANES], 0);
        for (lane, run) in active[index * active.len() / priced].chunks(vector).enumerate() {
            lanes[lane] = run[0].unwrap_or(0);
            mask |= u32::from(run[0].is_some()) << lane;
        }
        let (traffic, stride) = global_request(touch, requests.width, mask, &lanes);
        requests.traffic.add(&traffic, active.len() as f64 / priced as f64);
        requests.stride = if index == 0 { stride } else { requests.stride };
    }
    requests
}

/// The elements between neighbours along the axis that is contiguous, or else along the last, and its length.
fn contiguous_axis(addresses: &[Option<u64>], shape: &[u32], size: u32) -> (usize, usize) {
    let mut step = 1;
    for length in shape.iter().rev().map(|&length| length as usize) {
        if length > 1 && addresses[0].is_some_and(|first| addresses[step] == Some(first.wrapping_add(size.into()))) {
            return (step, length);
        }
        step *= length;
    }
    (1, shape.iter().rfind(|&&length| length > 1).map_or(1, |&length| length as usize))
}

/// Whether one instruction can move these elements.
fn is_vector(run: &[Option<u64>], size: u32) -> bool {
    let Some(first) = run[0] else { return run.iter().all(Option::is_none) };
    let follows = |(index, address): (u64, &Option<u64>)| *address == Some(first.wrapping_add(index * u64::from(size)));
    first.is_multiple_of(run.len() as u64 * u64::from(size)) && (0..).zip(run).all(follows)
}
