//! `wgmma`. Each warp does its own 16 rows, at once; the checks treat them as unfinished until they are waited for.

use warpbook_model::hardware::fragments::Matrix;
use warpbook_model::hardware::swizzle::{CHUNK_BYTES, MatrixDescriptor};
use warpbook_model::hardware::tensor_core::Product;
use warpbook_model::kernels::pipeline::WARPGROUP;

use crate::device::Touch;
use crate::ir::{FaultKind, WARP_ROWS, WARPGROUP_WARPS, address};
use crate::machine::observers::Event;
use crate::machine::sync::{Operation, Stretch, Work};
use crate::machine::warp::Warp;
use crate::machine::{Machine, Step, Stop, first_lane, lanes_where};

/// The chunks of a row of A or a column of B, in every type.
const CHUNKS_ALONG_K: u64 = 2;

impl Machine<'_> {
    pub(super) fn multiply_in_warpgroup(&mut self, warp: &mut Warp, at: usize, product: &Product) -> Step {
        let instruction = &self.scene.kernel.code[at];
        self.check_warpgroup(warp, at)?;
        let [a, b, adds, _] = instruction.inputs.map(|input| warp.first_value(input));
        let (held, sums) = instruction.arguments().split_at(product.registers(Matrix::A) as usize);
        let operation = self.start_operation(warp, at, warp.mask, Work::Matrix)?;
        if product.holds_a {
            self.operands[0].gather(warp, product, Matrix::A, held);
        } else {
            self.read_operand(warp, operation, product, Matrix::A, a)?;
        }
        self.read_operand(warp, operation, product, Matrix::B, b)?;
        if product.negates {
            self.operands[0].factors.negate();
        }
        self.hand_over_registers(warp, at, product, operation.number);
        self.add_products(warp, instruction, product, if adds & 1 == 1 { sums } else { &[] });
        self.emit(Event::Multiplied { at, block: self.block, warp: warp.index, product, descriptors: [a, b] })
    }

    /// The block must have all four warps, and a warp's lanes must agree on what is multiplied.
    fn check_warpgroup(&self, warp: &Warp, at: usize) -> Step {
        let (site, inputs) = (self.site(warp, at, warp.mask), &self.scene.kernel.code[at].inputs[..3]);
        let first = site.thread / WARPGROUP * WARPGROUP;
        if first + WARPGROUP > self.scene.threads() {
            let what = format!(
                "reaches this `wgmma`, which needs threads {first} to {}, but the block has only {}: give it whole \
                 warpgroups of 128 threads, each starting at a multiple of 128",
                first + WARPGROUP - 1,
                self.scene.threads()
            );
            return Err(self.stop(FaultKind::Barrier, site, &what));
        }
        self.require(warp, at, inputs, "gives `wgmma` a descriptor or a scale-d with")?;
        for (&input, name) in inputs.iter().zip(["descriptor of A", "descriptor of B", "scale-d"]) {
            let values = &warp.registers[input];
            if let others @ 1.. = lanes_where(warp.mask, |lane| values[lane] != values[0]) {
                let what = format!(
                    "gives this `wgmma` another {name} than lane {} does: it must be the same in the whole warpgroup",
                    first_lane(others)
                );
                return Err(self.stop(FaultKind::Barrier, site, &what));
            }
        }
        Ok(())
    }

    /// Reads the warp's rows of A, or all of B, from shared memory.
    fn read_operand(
        &mut self,
        warp: &Warp,
        operation: Operation,
        product: &Product,
        matrix: Matrix,
        bits: u64,
    ) -> Step {
        let (descriptor, side, number) = (MatrixDescriptor::decode(bits), matrix as usize, product.number(matrix));
        let (first, lines) = match matrix {
            Matrix::A => (u64::from(warp.index % WARPGROUP_WARPS * WARP_ROWS), u64::from(WARP_ROWS)),
            _ => (0, product.n.into()),
        };
        let (depth, count) = (u64::from(product.k), CHUNK_BYTES * 8 / u64::from(number.bits()));
        let is_transposed = product.transposed[side];
        // A chunk's address, and the index among the factors of its first element.
        let chunk = |index: u64| match is_transposed {
            true => {
                let (step, line) = (index % depth, index / depth * count);
                (descriptor.address(true, step, (first + line) / count), line * depth + step)
            }
            false => (descriptor.address(false, first + index / CHUNKS_ALONG_K, index % CHUNKS_ALONG_K), index * count),
        };
        let chunks: Vec<_> = (0..lines * CHUNKS_ALONG_K).map(chunk).collect();

        let place = self.memory.find(self.shared_pointer(descriptor.start));
        let (start, length) =
            place.map_or((0, 0), |it| (address(self.memory.regions[it].origin), self.memory.regions[it].length));
        let outside = chunks.iter().find(|chunk| chunk.0 < start || chunk.0 + CHUNK_BYTES > start + length);
        let Some(place) = place.filter(|_| outside.is_none()) else {
            let address = outside.map_or(descriptor.start, |chunk| chunk.0);
            return Err(self.bad_descriptor(warp, operation.at, (matrix, descriptor), place, address));
        };
        let stretch =
            |chunk: &(u64, u64)| Stretch { lane: 0, start: (chunk.0 - start) as usize, length: CHUNK_BYTES as usize };
        let stretches: Vec<_> = chunks.iter().map(stretch).collect();
        self.note_ranges(operation, place, Touch::Read, &stretches)?;

        let (region, operand) = (&self.memory.regions[place], &mut self.operands[side]);
        operand.begin(lines as usize, product);
        let (step, width) = (if is_transposed { depth as usize } else { 1 }, number.bits() as usize);
        for (&Stretch { start, .. }, &(_, index)) in stretches.iter().zip(&chunks) {
            let bits = u128::from_le_bytes(region.bytes[start..].first_chunk().copied().unwrap_or_default());
            for element in 0..count as usize {
                let index = index as usize + element * step;
                operand.factors.set(index, number, (bits >> (element * width)) as u64);
                if let Some(&origin @ 1..) = region.unset.get(start + element * width / 8) {
                    operand.mark_undefined(index / depth as usize, origin);
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn bad_descriptor(
        &self,
        warp: &Warp,
        at: usize,
        (matrix, descriptor): (Matrix, MatrixDescriptor),
        place: Option<usize>,
        reached: u64,
    ) -> Stop {
        let MatrixDescriptor { start, leading, stride, mode, .. } = descriptor;
        let region = place.map(|place| &self.memory.regions[place]);
        let offset = |region: &crate::machine::memory::Region| reached.wrapping_sub(address(region.origin)) as i64;
        let outside = region.map_or("shared memory, of which the kernel has none".into(), |region| {
            format!("byte {} of `{}`, which has {} bytes", offset(region), region.name, region.length)
        });
        let what = format!(
            "gives this `wgmma` a descriptor of {matrix:?} that leads to {outside}. It starts at shared address {start}, \
             with a leading offset of {leading} bytes, a stride offset of {stride} and the swizzle {}: each field holds \
             its bytes divided by 16, and a swizzled tile must be aligned to eight times its span",
            warpbook_model::hardware::swizzle::Mode::NAMES[mode as usize]
        );
        let mut finding = self.scene.finding(FaultKind::OutOfBounds, self.site(warp, at, warp.mask), &what);
        finding.fault.address = region.map(|region| (region.name.to_string(), offset(region)));
        finding.into()
    }
}
