//! Tensor maps as a program holds them, as a launch's arguments give them, and what to say of one that is refused.
//!
//! A `CUtensorMap` is sixteen words that mean nothing to a program. Here they are the tensor's pointer, a word of
//! settings, and the sizes, the strides and the box of the five axes.

use warpbook_model::hardware::swizzle::Mode;
use warpbook_model::hardware::tensor_map::{AXES, Axis, Element, LONGEST_STEP, Refusal, TensorMap};
use warpbook_model::hardware::tma::Rule;

use crate::launch::{BOX, Fill, Input, SWIZZLE};
use crate::scalar::Scalar;

pub const BYTES: u64 = 128;
pub const MISALIGNED_TENSOR: &str =
    "a tensor whose address is not a multiple of 16 bytes: map the whole allocation, and move the box";

/// Stands above the settings in a map that was encoded. It leaves the word too small to be taken for a pointer.
const SEAL: u64 = 0x7a5;
/// The first words of the sizes, of the strides after the first, and of the box's sides with their steps.
const SIZES: usize = 2;
const STRIDES: usize = SIZES + AXES;
const SIDES: usize = STRIDES + AXES - 1;

pub fn encode(map: &TensorMap) -> Vec<u8> {
    let settings = [map.element as u64, map.rank as u64, map.swizzle as u64, map.fills_with_nan.into()];
    let settings = settings.into_iter().chain([map.interleave / 16]).fold(SEAL, |word, setting| word << 4 | setting);
    let mut words = vec![map.address, settings];
    words.extend(map.axes.map(|axis| axis.size));
    words.extend(&map.axes.map(|axis| axis.stride)[1..]);
    words.extend(map.axes.map(|axis| axis.step << 16 | axis.side));
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

/// The map in 128 bytes, if they hold one that the driver would have made.
pub fn decode(bytes: &[u8]) -> Option<TensorMap> {
    let word = |index: usize| Scalar::U64.read(&bytes[8 * index..]);
    let setting = |from_last: u32| word(1) >> (4 * from_last) & 15;
    let rank = setting(3) as usize;
    let axis = |axis: usize| Axis {
        size: word(SIZES + axis),
        stride: if axis == 0 { 0 } else { word(STRIDES + axis - 1) },
        side: word(SIDES + axis) & 0xffff,
        step: word(SIDES + axis) >> 16,
    };
    let map = TensorMap {
        address: word(0),
        element: Element::numbered(setting(4))?,
        rank,
        axes: std::array::from_fn(|index| if index < rank { axis(index) } else { Axis::ABSENT }),
        swizzle: *Mode::ALL.get(setting(2) as usize)?,
        fills_with_nan: setting(1) != 0,
        interleave: 16 * setting(0),
    };
    (word(1) >> 20 == SEAL && map.refusal().is_none()).then_some(map)
}

/// What is wrong with a map and how to mend it, as a noun and what follows it. Axis 0 is the contiguous one.
pub fn explain(map: &TensorMap, refusal: Refusal) -> String {
    let row_bytes = map.plane(0).box_row_bytes();
    match refusal {
        Refusal::Rank if map.interleave != 0 => "an interleaved tensor with a rank outside 3 to 5".into(),
        Refusal::Rank => format!("a tensor of {} axes: a map has 1 to {AXES}", map.rank),
        Refusal::Rule(Rule::Address, _) => MISALIGNED_TENSOR.into(),
        Refusal::Rule(Rule::Shape, axis) => {
            format!("a tensor of {} elements along axis {axis}: each size must be from 1 to 2³²", map.axes[axis].size)
        }
        Refusal::Rule(Rule::Stride, axis) => format!(
            "a stride of {} bytes along axis {axis}: strides count bytes, and each must be a multiple of 16 below \
             2⁴⁰, so pad the tensor's rows",
            map.axes[axis].stride
        ),
        Refusal::Rule(Rule::BoxSides, axis) => format!(
            "a box of {} elements along axis {axis}: each side must be from 1 to 256, so copy a larger tile in parts",
            map.axes[axis].side
        ),
        Refusal::Rule(Rule::BoxRow, _) => {
            format!("a box whose rows have {row_bytes} bytes: make them a multiple of 16 bytes")
        }
        Refusal::Rule(Rule::Swizzle, _) => format!(
            "a box whose rows have {row_bytes} bytes, with a swizzle that spans {}: make the rows no wider than that",
            map.swizzle.span_bytes()
        ),
        Refusal::Step(axis) => format!(
            "an element stride of {} along axis {axis}: each must be from 1, which takes every element, to \
             {LONGEST_STEP}",
            map.axes[axis].step
        ),
        Refusal::Interleave => "32-byte interleaving, with an address or a stride that is no multiple of 32".into(),
        Refusal::Fill => "NaN to fill a tensor of integers: use `CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE`".into(),
        _ => "a box that is larger than an SM's shared memory: copy it in parts".into(),
    }
}

/// The map of a buffer at address 0. `sides` and `swizzle` are the arguments that go with it.
pub fn of_buffer(
    name: &str,
    buffer: &Input,
    sides: Option<&Input>,
    swizzle: Option<&Input>,
) -> Result<TensorMap, String> {
    let (shape, element) = match buffer {
        Input::Buffer { shape, element, .. } if !shape.is_empty() => (shape, element.unwrap_or(Scalar::F32)),
        _ => return Err(format!("`{name}` is a tensor map, and needs a buffer, such as {name}=iota:64x128:float16")),
    };
    let sides: Vec<u64> = match sides {
        Some(&Input::Integer(side)) => vec![side.clamp(0, u32::MAX.into()) as u64],
        Some(Input::Buffer { fill: Fill::Data(sides), .. }) => sides.iter().map(|&side| (side as u32).into()).collect(),
        _ => Vec::new(),
    };
    if sides.len() != shape.len() {
        let example = "8x".repeat(shape.len() - 1);
        return Err(format!("`{name}` needs a box with a side for each axis, such as {name}{BOX}={example}32"));
    }
    let spans = |mode: &Mode| {
        let bytes = if *mode == Mode::None { 0 } else { mode.span_bytes() };
        swizzle.is_none_or(|given| *given == Input::Integer(bytes.into()))
    };
    let swizzle = Mode::ALL.into_iter().find(spans).ok_or(format!("`{name}{SWIZZLE}` must be 0, 32, 64 or 128"))?;
    let (mut axes, mut stride) = ([Axis::ABSENT; AXES], u64::from(element.size()));
    for (axis, (&size, &side)) in axes.iter_mut().zip(shape.iter().zip(&sides).rev()) {
        *axis = Axis { size, stride, side, step: 1 };
        stride = stride.saturating_mul(size);
    }
    let (element, rank) = (element_for(element), shape.len());
    let map = TensorMap { address: 0, element, rank, axes, swizzle, fills_with_nan: false, interleave: 0 };
    map.refusal().map_or(Ok(map), |refusal| Err(format!("the tensor map `{name}` has {}", explain(&map, refusal))))
}

fn element_for(ty: Scalar) -> Element {
    match ty {
        Scalar::Bool | Scalar::I8 | Scalar::U8 | Scalar::E4M3 | Scalar::E5M2 => Element::U8,
        Scalar::I16 | Scalar::U16 => Element::U16,
        Scalar::I32 => Element::I32,
        Scalar::U32 => Element::U32,
        Scalar::I64 => Element::I64,
        Scalar::U64 => Element::U64,
        Scalar::F16 => Element::F16,
        Scalar::BF16 => Element::BF16,
        Scalar::F32 => Element::F32,
        Scalar::F64 => Element::F64,
    }
}

/// The type in which a reduction works on such elements.
pub fn scalar_for(element: Element) -> Scalar {
    match element {
        Element::U8 => Scalar::U8,
        Element::U16 => Scalar::U16,
        Element::U32 => Scalar::U32,
        Element::I32 => Scalar::I32,
        Element::U64 => Scalar::U64,
        Element::I64 => Scalar::I64,
        Element::F16 => Scalar::F16,
        Element::BF16 => Scalar::BF16,
        Element::F64 => Scalar::F64,
        _ => Scalar::F32,
    }
}

/// A type's name in C++, and the end of its name in a tensor map. A map needs only the size of a narrow integer.
pub fn type_names(ty: Scalar) -> (&'static str, &'static str) {
    match ty {
        Scalar::Bool | Scalar::U8 | Scalar::E4M3 | Scalar::E5M2 => ("uint8_t", "UINT8"),
        Scalar::I8 => ("int8_t", "UINT8"),
        Scalar::I16 => ("int16_t", "UINT16"),
        Scalar::U16 => ("uint16_t", "UINT16"),
        Scalar::I32 => ("int32_t", "INT32"),
        Scalar::U32 => ("uint32_t", "UINT32"),
        Scalar::I64 => ("int64_t", "INT64"),
        Scalar::U64 => ("uint64_t", "UINT64"),
        Scalar::F16 => ("__half", "FLOAT16"),
        Scalar::BF16 => ("__nv_bfloat16", "BFLOAT16"),
        Scalar::F32 => ("float", "FLOAT32"),
        Scalar::F64 => ("double", "FLOAT64"),
    }
}
