use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread::*};

/// An element of a matrix, or zero beyond its edges.
fn at(m: &[f32], row: usize, col: usize,
      rows: usize, cols: usize) -> f32 {
    let inside = row < rows && col < cols;
    if inside { m[row * cols + col] } else { 0.0 }
}

#[kernel]
pub unsafe fn matmul(a: &[f32], b: &[f32], c: *mut f32,
                     rows: usize, cols: usize, depth: usize) {
    #[address_space(shared)]
    static mut A_TILE: [[MaybeUninit<f32>; 16]; 64] =
        [[MaybeUninit::uninit(); 16]; 64];
    #[address_space(shared)]
    static mut B_TILE: [[MaybeUninit<f32>; 64]; 16] =
        [[MaybeUninit::uninit(); 64]; 16];
    let x = thread_idx_x() as usize;
    let y = thread_idx_y() as usize;
    // This thread's sums are 16 apart, from (row, col) on.
    let row = block_idx_y() as usize * 64 + y;
    let col = block_idx_x() as usize * 64 + x;
    let mut sum = [[0.0f32; 4]; 4];

    for k0 in (0..depth).step_by(16) {
        for i in (0..64).step_by(16) {
            let from_a = at(a, row + i, k0 + x, rows, depth);
            A_TILE[y + i][x].write(from_a);
            let from_b = at(b, k0 + y, col + i, depth, cols);
            B_TILE[y][x + i].write(from_b);
        }
        sync_threads();
        for i in 0..4 {
            for j in 0..4 {
                for k in 0..16 {
                    sum[i][j] +=
                        A_TILE[y + 16 * i][k].assume_init()
                        * B_TILE[k][x + 16 * j].assume_init();
                }
            }
        }
        sync_threads();
    }

    for i in 0..4 {
        for j in 0..4 {
            let (r, s) = (row + 16 * i, col + 16 * j);
            if r < rows && s < cols {
                *c.add(r * cols + s) = sum[i][j];
            }
        }
    }
}
