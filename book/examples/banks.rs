// A warp writes a row of the tile, and reads a column.
// What changes if each row is 33 floats long?
use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

const PITCH: usize = 32;

#[kernel]
pub unsafe fn flip(dst: *mut f32) {
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<f32>; PITCH]; 32] =
        [[MaybeUninit::uninit(); PITCH]; 32];
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    TILE[y][x].write(x as f32);
    thread::sync_threads();
    let value = TILE[x][y].assume_init();
    *dst.add(y * 32 + x) = value;
}
