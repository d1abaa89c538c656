use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn transpose(src: &[f32], dst: *mut f32,
                        rows: usize, cols: usize) {
    // Each row starts one bank further on than the last.
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<f32>; 33]; 32] =
        [[MaybeUninit::uninit(); 33]; 32];
    let left = block_idx_x() as usize * 32;
    let top = block_idx_y() as usize * 32;
    let x = thread_idx_x() as usize;

    for y in (thread_idx_y() as usize..32).step_by(8) {
        if top + y < rows && left + x < cols {
            TILE[y][x].write(src[(top + y) * cols + left + x]);
        }
    }
    sync_threads();
    for y in (thread_idx_y() as usize..32).step_by(8) {
        if left + y < cols && top + x < rows {
            let value = TILE[x][y].assume_init();
            *dst.add((left + y) * rows + top + x) = value;
        }
    }
}
