use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn smooth(src: &[f32], dst: *mut f32, n: usize) {
    #[address_space(shared)]
    static mut WINDOW: [MaybeUninit<f32>; 136] =
        [MaybeUninit::uninit(); 136];
    let t = thread_idx_x() as usize;
    let first = block_idx_x() as usize * 128;

    // The block's samples, and a halo of four on each side.
    for j in (t..136).step_by(128) {
        // Below zero, this wraps round to far beyond n.
        let i = (first + j).wrapping_sub(4);
        WINDOW[j].write(if i < n { src[i] } else { 0.0 });
    }
    sync_threads();

    if first + t < n {
        let mut sum = 0.0;
        for j in 0..9 {
            sum += WINDOW[t + j].assume_init();
        }
        *dst.add(first + t) = sum;
    }
}
