//! NumPy's `.npy` files: a magic number, a Python dictionary that gives the type and the shape, and then the numbers.

use std::path::Path;

use warpbook_lab::{Buffer, Scalar, limits};
use warpbook_model::numbers::float::FP16;
use warpbook_site::diagnostic::{Diagnostic, Location};

use super::source::read_bytes;

const MAGIC: &[u8] = b"\x93NUMPY";
/// The numbers start at a multiple of this.
const ALIGNMENT: usize = 64;
/// Enough for the largest buffer, even if each `float` comes as a `float64`.
const MOST_BYTES: u64 = 2 * limits::GLOBAL_BYTES + (64 << 10);
/// Whole numbers pass through the lab's arguments as doubles, which hold them exactly up to here.
const LARGEST_EXACT: u64 = 1 << 53;

const TYPES: [(Scalar, &str); 12] = [
    (Scalar::Bool, "b1"),
    (Scalar::I8, "i1"),
    (Scalar::U8, "u1"),
    (Scalar::I16, "i2"),
    (Scalar::U16, "u2"),
    (Scalar::I32, "i4"),
    (Scalar::U32, "u4"),
    (Scalar::I64, "i8"),
    (Scalar::U64, "u8"),
    (Scalar::F16, "f2"),
    (Scalar::F32, "f4"),
    (Scalar::F64, "f8"),
];

/// An array's contents, with its last axis contiguous.
pub(super) struct Array {
    pub element: Scalar,
    pub shape: Vec<u64>,
    pub values: Vec<f64>,
}

pub(super) fn is_named(text: &str) -> bool {
    Path::new(text).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

pub(super) fn read(path: &Path) -> Result<Array, Diagnostic> {
    let bytes = read_bytes(path, MOST_BYTES)?;
    if bytes.len() as u64 == MOST_BYTES {
        let error = Diagnostic::error("the array is too large for the lab").at(Location::file(path));
        return Err(error.hint(format!("all buffers together may have {} MiB", limits::GLOBAL_BYTES >> 20)));
    }
    parse(&bytes).map_err(|error| error.at(Location::file(path)))
}

/// The text after a key of the dictionary.
fn entry<'h>(header: &'h str, key: &str) -> Option<&'h str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.trim_start())
}

/// The type's description, whether the first axis is the contiguous one, the shape and the numbers' bytes.
fn split(bytes: &[u8]) -> Option<(&str, bool, Vec<u64>, &[u8])> {
    let (header, data) = match bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, rest @ ..] => rest.split_at_checked(u16::from_le_bytes([*a, *b]).into())?,
        [2 | 3, _, a, b, c, d, rest @ ..] => rest.split_at_checked(u32::from_le_bytes([*a, *b, *c, *d]) as usize)?,
        _ => return None,
    };
    let header = std::str::from_utf8(header).ok()?;
    let description = entry(header, "descr")?.strip_prefix(['\'', '"']).and_then(|it| it.split(['\'', '"']).next());
    let lengths = entry(header, "shape")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    let shape = lengths.filter(|length| !length.is_empty()).map(|length| length.parse().ok()).collect::<Option<_>>()?;
    Some((description.unwrap_or("records"), entry(header, "fortran_order")?.starts_with("True"), shape, data))
}

fn parse(bytes: &[u8]) -> Result<Array, Diagnostic> {
    let (description, is_fortran, shape, data) = split(bytes)
        .ok_or_else(|| Diagnostic::error("this is not a `.npy` file").hint("write it with `numpy.save`"))?;
    let code = description.trim_start_matches(['<', '>', '|', '=']);
    let Some(&(element, _)) = TYPES.iter().find(|known| known.1 == code) else {
        let error = Diagnostic::error(format!("the array holds `{}`, which the lab cannot read", code.escape_debug()));
        return Err(error.hint("convert it to real or whole numbers with `astype`"));
    };
    let size = element.size() as usize;
    let wanted = shape.iter().copied().fold(size as u64, u64::saturating_mul);
    if wanted != data.len() as u64 {
        let error = Diagnostic::error(format!("the array's shape needs {wanted} bytes, but it has {}", data.len()));
        return Err(error.hint("write it again with `numpy.save`"));
    }
    let values = data.chunks_exact(size).map(|bytes| number(element, bytes, description.starts_with('>')));
    let values: Vec<_> = values.collect::<Option<_>>().ok_or_else(|| {
        Diagnostic::error("the array has a whole number beyond 2^53, which the lab cannot pass exactly")
            .hint("use smaller numbers, or make the data in a whole program for `warpbook run`")
    })?;
    let values = if is_fortran { transposed(&values, &shape) } else { values };
    Ok(Array { element, shape, values })
}

fn number(element: Scalar, bytes: &[u8], is_big_endian: bool) -> Option<f64> {
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
    let unused = 64 - 8 * bytes.len();
    let signed = (bits << unused) as i64 >> unused;
    match element {
        Scalar::F16 => Some(FP16.decode(bits as u32)),
        Scalar::F32 => Some(f32::from_bits(bits as u32).into()),
        Scalar::F64 => Some(f64::from_bits(bits)),
        _ if element.is_signed() => (signed.unsigned_abs() <= LARGEST_EXACT).then_some(signed as f64),
        _ => (bits <= LARGEST_EXACT).then_some(bits as f64),
    }
}

/// The same array with its last axis contiguous, in place of its first.
fn transposed(values: &[f64], shape: &[u64]) -> Vec<f64> {
    let lengths: Vec<_> = shape.iter().rev().map(|&length| length as usize).filter(|&length| length > 1).collect();
    let source =
        |index| lengths.iter().fold((index, 0), |(rest, at), length| (rest / length, at * length + rest % length));
    (0..values.len()).map(|index| values[source(index).1]).collect()
}

/// A buffer as a file. The fields of structs make one more axis, and what NumPy has no type for is widened.
pub(super) fn encode(buffer: &Buffer) -> Vec<u8> {
    let known = buffer.plain_bytes().and_then(|(ty, bytes)| Some((TYPES.iter().find(|known| known.0 == ty)?, bytes)));
    let (code, size, data) = match known {
        Some(((ty, code), bytes)) => (*code, ty.size() as usize, bytes.to_vec()),
        None if buffer.plain_bytes().is_some() => {
            ("f4", 4, buffer.values().into_iter().flat_map(|value| (value as f32).to_le_bytes()).collect())
        }
        None => ("f8", 8, buffer.values().into_iter().flat_map(f64::to_le_bytes).collect()),
    };
    let fields = ((data.len() / size) as u64).checked_div(buffer.shape.iter().product()).filter(|&fields| fields != 1);
    let shape: String = buffer.shape.iter().copied().chain(fields).map(|length| format!("{length}, ")).collect();
    let header = format!("{{'descr': '<{code}', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = MAGIC.len() + 4;
    let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let header = format!("{header:<0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes(), &data].concat()
}
