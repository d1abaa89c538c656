//! The services of CUDA's driver, which make tensor maps. Their errors are not the runtime's last error.

use warpbook_model::hardware::swizzle::{CHUNK_BYTES, Mode};
use warpbook_model::hardware::tensor_map::{AXES, Axis, Element, TensorMap};

use crate::host::interpret::Arguments;
use crate::host::{Flow, Host};
use crate::ir::FaultKind;
use crate::ir::Scalar::{self, U32, U64};
use crate::tensor_map;

const SUCCESS: u64 = 0;
const INVALID_VALUE: u64 = 1;

impl Host<'_> {
    pub(super) fn encode_tensor_map(&mut self, [out, settings, address, lists @ ..]: Arguments) -> Flow<u64> {
        let [shape, strides, sides, steps, ..] = lists;
        if [out, shape, strides, sides, steps].contains(&0) {
            return self.refuse_map("a null pointer: even a tensor of one axis needs an array of strides");
        }
        let mut setting = |index: u64| self.item(settings, U32, index);
        let (element, rank, interleave) = (setting(0)?, setting(1)? as usize, setting(2)?);
        let (swizzle, promotion, fill) = (setting(3)?, setting(4)?, setting(5)?);
        let (Some(element), Some(&swizzle)) = (Element::numbered(element), Mode::ALL.get(swizzle as usize)) else {
            return self.refuse_map("a data type or a swizzle that an H100 lacks, such as those of Blackwell");
        };
        if interleave > 2 || promotion > 3 || fill > 1 {
            return self.refuse_map("an interleave, an L2 promotion or a fill that does not exist: check their order");
        }
        let mut axes = [Axis::ABSENT; AXES];
        for (index, axis) in (0..).zip(axes.get_mut(..rank).unwrap_or_default()) {
            *axis = Axis {
                size: self.item(shape, U64, index)?,
                stride: if index == 0 { 0 } else { self.item(strides, U64, index - 1)? },
                side: self.item(sides, U32, index)?,
                step: self.item(steps, U32, index)?,
            };
        }
        let (fills_with_nan, interleave) = (fill == 1, 16 * interleave);
        self.store_map(out, &TensorMap { address, element, rank, axes, swizzle, fills_with_nan, interleave })
    }

    /// The driver does not look at the rest of the map.
    pub(super) fn replace_tensor_address(&mut self, map: u64, address: u64) -> Flow<u64> {
        if !address.is_multiple_of(CHUNK_BYTES) {
            return self.refuse_map(tensor_map::MISALIGNED_TENSOR);
        }
        self.store(map, U64, address).map(|()| SUCCESS)
    }

    fn item(&mut self, list: u64, ty: Scalar, index: u64) -> Flow<u64> {
        self.load(list.wrapping_add(index * u64::from(ty.size())), ty)
    }

    fn store_map(&mut self, out: u64, map: &TensorMap) -> Flow<u64> {
        if let Some(refusal) = map.refusal() {
            return self.refuse_map(&tensor_map::explain(map, refusal));
        }
        self.write(out, tensor_map::BYTES)?.copy_from_slice(&tensor_map::encode(map));
        Ok(SUCCESS)
    }

    fn refuse_map(&mut self, what: &str) -> Flow<u64> {
        let message = format!("{} is given {what} (CUDA returns `CUDA_ERROR_INVALID_VALUE`)", self.actor());
        self.record(self.fault_at(self.span(), FaultKind::Host, message))?;
        Ok(INVALID_VALUE)
    }
}
