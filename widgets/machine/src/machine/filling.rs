//! What an argument puts in an array. Any part of it can be worked out alone, so the array need not exist.

use warpbook_model::numbers::random::Random;

use super::bind::{encode, find};
use crate::ir::{Array, Scalar, Space, convert};
use crate::launch::{Argument, Fill, Input};

/// An argument that suits its array.
pub struct Filling<'a> {
    array: &'a Array,
    input: &'a Input,
    /// The elements that it fills.
    elements: u64,
    /// Whether numbers that are too few start again. Otherwise zeros follow them.
    repeats: bool,
    random: Random,
}

pub fn takes_argument(array: &Array) -> bool {
    matches!(array.space, Space::Global | Space::Constant | Space::Managed)
}

impl<'a> Filling<'a> {
    /// The argument of an array's name, if there is one. If it `may_repeat`, it may have fewer numbers than its shape.
    pub fn of(array: &'a Array, arguments: &'a [Argument], may_repeat: bool) -> Result<Option<Self>, String> {
        let (name, fields, size) = (&array.name, &array.element.fields[..], u64::from(array.element.size.max(1)));
        let Some(input) = find(arguments, name).filter(|_| takes_argument(array)) else { return Ok(None) };
        if *input == Input::NULL {
            return Err(format!("`{name}` is a variable, and only a parameter can be null"));
        }
        let seed = name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
        let filling = Self { array, input, elements: 1, repeats: false, random: Random::new(seed) };
        let Input::Buffer { shape, element, fill } = input else {
            let (&[(0, ty)], true) = (fields, array.bytes() == size) else {
                return Err(format!("`{name}` needs a buffer"));
            };
            return encode(name, input, ty).map(|_| Some(filling));
        };
        if let Some((given, field)) =
            element.and_then(|given| Some(given).zip(fields.iter().find(|field| field.1 != given)))
        {
            return Err(format!("`{name}` holds {}, but its argument says {}", field.1.name(), given.name()));
        }
        let (room, elements) = (array.bytes() / size, shape.iter().copied().fold(1, u64::saturating_mul));
        let data = if let Fill::Data(data) = fill { &data[..] } else { &[] };
        let repeats = data.len() == 1 || (may_repeat && (data.len() as u64) < elements);
        let (given, room) = match data.len() {
            count @ 2.. if !repeats => (count as u64, room.saturating_mul(fields.len() as u64)),
            _ => (elements, room),
        };
        if given > room || (given < room && array.space != Space::Constant) {
            return Err(format!("`{name}` holds {room} values, but its argument has {given}"));
        }
        for (real, field) in data.iter().cycle().zip(fields.iter().cycle()).take(data.len().max(fields.len())) {
            encode(name, &Input::Real(*real), field.1)?;
        }
        Ok(Some(Self { elements, repeats, ..filling }))
    }

    pub fn is_zeros(&self) -> bool {
        matches!(self.input, Input::Buffer { fill: Fill::Zeros, .. })
    }

    /// Fills the whole array.
    pub fn write(&self, bytes: &mut [u8]) {
        let (element, mut count) = (&self.array.element, 0);
        for bytes in bytes.chunks_exact_mut(element.size.max(1) as usize).take(self.elements as usize) {
            for &(offset, ty) in &element.fields {
                ty.write(self.number(count, ty), &mut bytes[offset as usize..]);
                count += 1;
            }
        }
    }

    /// The four bytes at an offset.
    pub fn word(&self, offset: u64) -> u32 {
        let (fields, size) = (&self.array.element.fields, u64::from(self.array.element.size.max(1)));
        let mut word = 0;
        for element in
            (offset / size..=(offset + 3) / size).filter(|&element| element < self.elements && !self.is_zeros())
        {
            for (count, &(start, ty)) in (element * fields.len() as u64..).zip(fields) {
                let place = (element * size + u64::from(start)).wrapping_sub(offset) as i64;
                if -i64::from(ty.size()) < place && place < 4 {
                    let bits = self.number(count, ty) & u64::MAX >> (64 - 8 * ty.size());
                    word |= if place < 0 { bits >> (-8 * place) } else { bits << (8 * place) } as u32;
                }
            }
        }
        word
    }

    /// The number at a place, where the fields of structs count in order.
    #[inline]
    fn number(&self, count: u64, ty: Scalar) -> u64 {
        let encode = |number: &Input| encode(&self.array.name, number, ty).unwrap_or(0);
        match self.input {
            Input::Buffer { fill: Fill::Zeros, .. } => 0,
            Input::Buffer { fill: Fill::Iota, .. } => convert(Scalar::I64, ty, count),
            Input::Buffer { fill: Fill::Data(data), .. } if data.is_empty() => {
                random_number(self.random.ahead(count), ty)
            }
            Input::Buffer { fill: Fill::Data(data), .. } => {
                let place = if self.repeats { count % data.len() as u64 } else { count };
                data.get(place as usize).map_or(0, |&real| encode(&Input::Real(real)))
            }
            number => encode(number),
        }
    }
}

/// A float from 0 up to 1, a whole number from 0 to 99, or a truth value.
fn random_number(bits: u64, ty: Scalar) -> u64 {
    let significant_bits = match ty {
        Scalar::Bool => return bits % 2,
        Scalar::E5M2 => 3,
        Scalar::E4M3 => 4,
        Scalar::BF16 => 8,
        Scalar::F16 => 11,
        Scalar::F32 => 24,
        Scalar::F64 => 53,
        _ => return bits % 100,
    };
    // With no more bits than the type holds, nothing rounds up to 1.
    ty.encode((bits >> (64 - significant_bits)) as f64 / (1_u64 << significant_bits) as f64)
}
