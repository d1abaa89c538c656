use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

// A warp stores four words in each of the eight rows,
// so each row starts four banks after the last.
const PITCH: usize = 128 + 4;

#[kernel]
pub unsafe fn turn(src: &[f32], dst: *mut f32, rows: usize) {
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<f32>; PITCH]; 8] =
        [[MaybeUninit::uninit(); PITCH]; 8];
    let t = thread_idx_x() as usize;
    let top = block_idx_x() as usize * 128;

    for row in (t / 8..128).step_by(16) {
        if top + row < rows {
            let value = src[(top + row) * 8 + t % 8];
            TILE[t % 8][row].write(value);
        }
    }
    sync_threads();
    if top + t < rows {
        for k in 0..8 {
            let value = TILE[k][t].assume_init();
            *dst.add(k * rows + top + t) = value;
        }
    }
}
