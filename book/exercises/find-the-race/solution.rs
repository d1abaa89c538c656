use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn scan(src: &[i32], dst: *mut i32, n: usize) {
    #[address_space(shared)]
    static mut TOTAL: [MaybeUninit<i32>; 128] =
        [MaybeUninit::uninit(); 128];
    let t = thread_idx_x() as usize;
    let i = block_idx_x() as usize * n + t;
    TOTAL[t].write(if t < n { src[i] } else { 0 });
    sync_threads();

    let mut s = 1;
    while s < 128 {
        let mut left = 0;
        if t >= s {
            left = TOTAL[t - s].assume_init();
        }
        sync_threads(); // everyone has read the old totals
        let sum = TOTAL[t].assume_init() + left;
        TOTAL[t].write(sum);
        sync_threads(); // everyone has written the new ones
        s *= 2;
    }
    if t < n {
        *dst.add(i) = TOTAL[t].assume_init();
    }
}
