use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn split(points: &[f32], xs: *mut f32,
                    ys: *mut f32, zs: *mut f32, n: usize) {
    #[address_space(shared)]
    static mut STAGED: [MaybeUninit<f32>; 3 * 128] =
        [MaybeUninit::uninit(); 3 * 128];
    let t = thread_idx_x() as usize;
    let first = block_idx_x() as usize * 128;

    // Copy the block's floats in address order.
    for j in (t..3 * 128).step_by(128) {
        if 3 * first + j < 3 * n {
            STAGED[j].write(points[3 * first + j]);
        }
    }
    sync_threads();

    // Pick out this thread's point.
    let i = first + t;
    if i < n {
        *xs.add(i) = STAGED[3 * t].assume_init();
        *ys.add(i) = STAGED[3 * t + 1].assume_init();
        *zs.add(i) = STAGED[3 * t + 2].assume_init();
    }
}
