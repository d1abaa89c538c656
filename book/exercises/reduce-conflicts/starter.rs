use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn sum_blocks(src: &[f32], sums: *mut f32,
                         n: usize) {
    #[address_space(shared)]
    static mut PARTIAL: [MaybeUninit<f32>; 256] =
        [MaybeUninit::uninit(); 256];
    let (t, i) = (thread_idx_x() as usize, index_1d() as usize);
    PARTIAL[t].write(if i < n { src[i] } else { 0.0 });
    sync_threads();

    let mut s = 1;
    while s < 256 {
        let j = 2 * s * t;
        if j < 256 {
            let sum = PARTIAL[j].assume_init()
                + PARTIAL[j + s].assume_init();
            PARTIAL[j].write(sum);
        }
        sync_threads();
        s *= 2;
    }
    if t == 0 {
        let sum = PARTIAL[0].assume_init();
        *sums.add(block_idx_x() as usize) = sum;
    }
}
