//! The tensors of a launch: in memory for a run, or only worked out where they are read, for a sample.

use super::runs::Run;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{ARRAY_NUMBERS, Scalar, array_of, pointer};
use crate::launch::Argument;
use crate::machine::Filling;
use crate::report::Buffer;
use crate::triton::kernel::Kernel;

/// The tensor that a pointer came from, and the bytes from its start.
#[inline]
pub fn locate(kernel: &Kernel, bits: u64) -> (Option<usize>, i64) {
    let (tensor, offset) = split(bits);
    (Some(tensor).filter(|&it| it < kernel.tensors.len()), offset as i64)
}

pub struct Memory<'a> {
    /// The bytes of each tensor.
    pub sizes: Vec<u64>,
    fillings: Vec<Option<Filling<'a>>>,
    /// Empty for a sample.
    contents: Vec<Vec<u8>>,
}

impl<'a> Memory<'a> {
    pub fn imagined(kernel: &'a Kernel, arguments: &'a [Argument]) -> Result<Self> {
        Self::new(kernel, arguments, true)
    }

    pub fn filled(kernel: &'a Kernel, arguments: &'a [Argument]) -> Result<Self> {
        let mut memory = Self::new(kernel, arguments, false)?;
        for (&size, filling) in memory.sizes.iter().zip(&memory.fillings) {
            let mut bytes = vec![0; size as usize];
            filling.iter().filter(|it| !it.is_zeros()).for_each(|it| it.write(&mut bytes));
            memory.contents.push(bytes);
        }
        Ok(memory)
    }

    fn new(kernel: &'a Kernel, arguments: &'a [Argument], may_repeat: bool) -> Result<Self> {
        let (mut sizes, mut fillings) = (Vec::new(), Vec::new());
        for tensor in &kernel.tensors {
            sizes.push(tensor.bytes());
            fillings.push(Filling::of(tensor, arguments, may_repeat).map_err(|it| Diagnostic::at(tensor.span, it))?);
        }
        Ok(Self { sizes, fillings, contents: Vec::new() })
    }

    /// The value at a pointer that has been checked.
    #[inline]
    pub fn read(&self, ty: Scalar, at: u64) -> u64 {
        let (tensor, offset) = split(at);
        if let Some(bytes) = self.contents.get(tensor) {
            return ty.read(&bytes[offset as usize..]);
        }
        let Some(filling) = &self.fillings[tensor] else { return 0 };
        let high = if ty.size() > 4 { filling.word(offset + 4) } else { 0 };
        ty.wrap(u64::from(high) << 32 | u64::from(filling.word(offset)))
    }

    #[inline]
    pub fn write(&mut self, ty: Scalar, at: u64, bits: u64) {
        let (tensor, offset) = split(at);
        if let Some(bytes) = self.contents.get_mut(tensor) {
            ty.write(bits, &mut bytes[offset as usize..]);
        }
    }

    /// Reads a run that has been checked into its place in a tile.
    #[inline]
    pub fn read_run(&self, ty: Scalar, run: &Run, tile: &mut [u64]) {
        let (tensor, offset) = split(run.pointer);
        let out = tile[run.element..][..run.length].iter_mut();
        match (ty, self.contents.get(tensor).map(|bytes| &bytes[offset as usize..])) {
            (Scalar::F32, Some(bytes)) => {
                out.zip(bytes.as_chunks().0).for_each(|(out, it)| *out = u32::from_le_bytes(*it).into())
            }
            (Scalar::F16 | Scalar::BF16, Some(bytes)) => {
                out.zip(bytes.as_chunks().0).for_each(|(out, it)| *out = u16::from_le_bytes(*it).into())
            }
            _ => out.zip(run.each(ty.size())).for_each(|(out, (_, pointer))| *out = self.read(ty, pointer)),
        }
    }

    /// Writes a run that has been checked from a tile, which repeats if it is short.
    #[inline]
    pub fn write_run(&mut self, ty: Scalar, run: &Run, tile: &[u64]) {
        let (tensor, offset) = split(run.pointer);
        let Some(bytes) = self.contents.get_mut(tensor).map(|bytes| &mut bytes[offset as usize..]) else { return };
        let values = (run.element..run.element + run.length).map(|at| tile[at & (tile.len() - 1)]);
        match ty.size() as usize {
            4 => values.zip(bytes.as_chunks_mut().0).for_each(|(bits, out)| *out = (bits as u32).to_le_bytes()),
            size => values.zip(bytes.chunks_exact_mut(size)).for_each(|(bits, out)| ty.write(bits, out)),
        }
    }

    pub fn into_buffers(self, kernel: &Kernel) -> Vec<Buffer> {
        let pairs = kernel.tensors.iter().cloned().zip(self.contents);
        pairs.map(|(it, bytes)| Buffer { name: it.name, shape: it.shape, element: it.element, bytes }).collect()
    }
}

/// A pointer's tensor and offset, either of which may be far too large until it has been checked.
#[inline]
pub fn split(at: u64) -> (usize, u64) {
    let tensor = array_of(at);
    (tensor, at.wrapping_sub(pointer(tensor.min(ARRAY_NUMBERS), 0)))
}
