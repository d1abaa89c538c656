use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::mid::*;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn histogram(pixels: &[u8], counts: *mut u32,
                        n: usize) {
    // This block's counts.
    #[address_space(shared)]
    static mut OWN: [MaybeUninit<u32>; 256] =
        [MaybeUninit::uninit(); 256];
    let t = thread_idx_x() as usize;
    let threads = grid_dim_x() as usize * 128;

    // Shared memory starts with no value.
    for level in (t..256).step_by(128) {
        OWN[level].write(0);
    }
    sync_threads();

    for i in (index_1d() as usize..n).step_by(threads) {
        let count = OWN[pixels[i] as usize].as_mut_ptr();
        atomic_fetch_add_u32_block(count, Relaxed, 1);
    }
    sync_threads();

    // Other blocks are adding theirs too.
    for level in (t..256).step_by(128) {
        let count = counts.add(level);
        let own = OWN[level].assume_init();
        atomic_fetch_add_u32_device(count, Relaxed, own);
    }
}
