// This should reverse 64 numbers, but a line is missing.
// A GPU might get it right by luck. The lab says why not.
use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

#[kernel]
pub unsafe fn reverse(data: *mut f32) {
    #[address_space(shared)]
    static mut STAGE: [MaybeUninit<f32>; 64] =
        [MaybeUninit::uninit(); 64];
    let t = thread::thread_idx_x() as usize;
    STAGE[t].write(*data.add(t));
    *data.add(t) = STAGE[63 - t].assume_init();
}
