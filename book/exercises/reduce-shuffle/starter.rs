use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*, warp::*};

#[kernel]
pub unsafe fn sum_blocks(src: &[f32], sums: *mut f32,
                         n: usize) {
    #[address_space(shared)]
    static mut PARTIAL: [MaybeUninit<f32>; 256] =
        [MaybeUninit::uninit(); 256];
    let (t, i) = (thread_idx_x() as usize, index_1d() as usize);
    PARTIAL[t].write(if i < n { src[i] } else { 0.0 });
    sync_threads();

    let mut s = 128;
    while s > 0 {
        if t < s {
            let sum = PARTIAL[t].assume_init()
                + PARTIAL[t + s].assume_init();
            PARTIAL[t].write(sum);
        }
        sync_threads();
        s /= 2;
    }
    if t == 0 {
        let sum = PARTIAL[0].assume_init();
        *sums.add(block_idx_x() as usize) = sum;
    }
}
