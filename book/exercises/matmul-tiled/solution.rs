use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

#[kernel]
pub unsafe fn matmul(a: &[f32], b: &[f32], c: *mut f32,
                     rows: usize, cols: usize, depth: usize) {
    #[address_space(shared)]
    static mut A_TILE: [[MaybeUninit<f32>; 32]; 32] =
        [[MaybeUninit::uninit(); 32]; 32];
    #[address_space(shared)]
    static mut B_TILE: [[MaybeUninit<f32>; 32]; 32] =
        [[MaybeUninit::uninit(); 32]; 32];
    let x = thread_idx_x() as usize;
    let y = thread_idx_y() as usize;
    let row = block_idx_y() as usize * 32 + y;
    let col = block_idx_x() as usize * 32 + x;

    let mut sum = 0.0;
    for k0 in (0..depth).step_by(32) {
        // One element of each tile, or zero beyond an edge.
        let in_a = row < rows && k0 + x < depth;
        let in_b = k0 + y < depth && col < cols;
        let from_a =
            if in_a { a[row * depth + k0 + x] } else { 0.0 };
        A_TILE[y][x].write(from_a);
        let from_b =
            if in_b { b[(k0 + y) * cols + col] } else { 0.0 };
        B_TILE[y][x].write(from_b);
        sync_threads(); // the tiles are whole
        for k in 0..32 {
            sum += A_TILE[y][k].assume_init()
                * B_TILE[k][x].assume_init();
        }
        sync_threads(); // everyone has finished with them
    }
    if row < rows && col < cols {
        *c.add(row * cols + col) = sum;
    }
}
