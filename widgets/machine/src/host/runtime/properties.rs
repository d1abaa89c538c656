//! The device's attributes. What the model's table lacks is as an H100 gave it under CUDA 13.0.

use warpbook_model::hardware::gpu::{H100, MAX_THREADS_PER_BLOCK, REGISTERS_PER_SM};
use warpbook_model::hardware::memory::LANES;

use super::errors::{Call, CudaError};
use crate::host::Host;
use crate::ir::Scalar;
use crate::limits;

/// The most threads along each axis of a block, and blocks along each axis of a grid.
pub const LARGEST_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const LARGEST_GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

/// The value of a `cudaDeviceAttr`, whose names are in `runtime_device.h`.
pub fn attribute(number: u64) -> Option<u32> {
    Some(match number {
        1 => MAX_THREADS_PER_BLOCK,
        2..=4 => LARGEST_BLOCK[number as usize - 2],
        5..=7 => LARGEST_GRID[number as usize - 5],
        8 => limits::STATIC_SHARED_BYTES as u32,
        9 => limits::CONSTANT_BYTES as u32,
        10 => LANES as u32,
        12 | 82 => REGISTERS_PER_SM,
        13 => H100.clock_mhz * 1000,
        16 => H100.sms,
        38 => H100.l2_mb << 20,
        39 => H100.max_warps * LANES as u32,
        75 => H100.capability / 10,
        76 => H100.capability % 10,
        81 => H100.shared_kb() << 10,
        97 => H100.shared_per_block_bytes(),
        106 => H100.max_blocks,
        111 => H100.shared_reserve_bytes(),
        11 => i32::MAX as u32, // MaxPitch
        14 | 30 => 512,        // TextureAlignment, SurfaceAlignment
        36 => 2_619_000,       // MemoryClockRate
        37 => 5120,            // GlobalMemoryBusWidth
        40 => 3,               // AsyncEngineCount
        51 => 32,              // TexturePitchAlignment
        87 => 2,               // SingleToDoublePrecisionPerfRatio
        108 => 32_768_000,     // MaxPersistingL2CacheSize
        109 => 128 << 20,      // MaxAccessPolicyWindowSize
        // The features that it has.
        15 | 19 | 31 | 32 | 41 | 78..=80 | 83 | 89..=91 | 95 | 99 | 115 | 120 => 1,
        // Those that it lacks, and its place on the bus.
        17 | 18 | 20 | 33..=35 | 50 | 84..=86 | 88 | 100 | 101 => 0,
        _ => return None,
    })
}

impl Host<'_> {
    pub(super) fn check_device_number(&self, device: u64) -> Call {
        if device == 0 {
            return Ok(());
        }
        let what =
            format!("asks for device {}, but the lab has only device 0: ask `cudaGetDeviceCount`", device as i32);
        Err(self.misuse(CudaError::InvalidDevice, &what))
    }

    pub(super) fn get_attribute(&mut self, out: u64, number: u64, device: u64) -> Call {
        self.check_device_number(device)?;
        let unknown = || self.misuse(CudaError::InvalidValue, "is given no attribute: use a `cudaDevAttr…` name");
        let value = attribute(number).ok_or_else(unknown)?;
        self.answer(out, Scalar::I32, value.into())
    }
}
