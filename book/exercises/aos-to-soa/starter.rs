use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn split(points: &[f32], xs: *mut f32,
                    ys: *mut f32, zs: *mut f32, n: usize) {
    // Shared memory. Set a word with `.write(x)`, and
    // then read it with `.assume_init()`.
    #[address_space(shared)]
    static mut STAGED: [MaybeUninit<f32>; 1] =
        [MaybeUninit::uninit(); 1];
    let t = thread_idx_x() as usize;
    let first = block_idx_x() as usize * 128;

    let i = first + t;
    if i < n {
        *xs.add(i) = points[3 * i];
        *ys.add(i) = points[3 * i + 1];
        *zs.add(i) = points[3 * i + 2];
    }
}
