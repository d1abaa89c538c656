use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*, warp::*};

/// Leaves the sum of a warp's values in its lane 0.
unsafe fn warp_sum(mut x: f32) -> f32 {
    let mut s = 16;
    while s > 0 {
        x += warp_shuffle_down(u32::MAX, x, s, 32).0;
        s /= 2;
    }
    x
}

#[kernel]
pub unsafe fn sum_blocks(src: &[f32], sums: *mut f32,
                         n: usize) {
    #[address_space(shared)]
    static mut PARTIAL: [MaybeUninit<f32>; 8] =
        [MaybeUninit::uninit(); 8]; // one a warp
    let (t, i) = (thread_idx_x() as usize, index_1d() as usize);

    let sum = warp_sum(if i < n { src[i] } else { 0.0 });
    if t % 32 == 0 {
        PARTIAL[t / 32].write(sum);
    }
    sync_threads();

    // The first warp sums the sums.
    if t < 32 {
        let mut mine = 0.0;
        if t < 8 {
            mine = PARTIAL[t].assume_init();
        }
        let sum = warp_sum(mine);
        if t == 0 {
            *sums.add(block_idx_x() as usize) = sum;
        }
    }
}
