//! Matches the arguments to the kernel's parameters, and fills its memory.

use super::access::Region;
use super::shadow::Shadow;
use crate::diagnostic::{Diagnostic, Result};
use crate::error::listed;
use crate::ir::{Array, Op, Program, Scalar, Space, convert, pointer};
use crate::launch::{Argument, Fill, Input, Launch, Parameter};
use crate::limits;

fn find<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Input> {
    arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.input)
}

fn takes_argument(array: &Array) -> bool {
    matches!(array.space, Space::Global | Space::Constant)
}

/// The bits of each parameter that takes a number.
pub fn parameters(program: &Program, arguments: &[Argument]) -> Result<Vec<u64>> {
    let names = || program.parameters.iter().map(|parameter| parameter.name.as_str());
    for (index, Argument { name, .. }) in arguments.iter().enumerate() {
        if find(&arguments[..index], name).is_some() {
            return Err(Diagnostic::general(format!("the argument `{name}` is given twice")));
        }
        let is_variable = program.arrays.iter().any(|array| takes_argument(array) && array.name == *name);
        if !is_variable && !names().any(|known| known == name) {
            let known = if program.parameters.is_empty() { "none".into() } else { listed(names()) };
            let message = format!("`{}` has no parameter `{name}`: it takes {known}", program.kernels[0].name);
            return Err(Diagnostic::at(program.kernels[0].span, message));
        }
    }
    let bind = |parameter: &Parameter| bind(parameter, find(arguments, &parameter.name));
    program
        .parameters
        .iter()
        .map(bind)
        .collect::<std::result::Result<_, _>>()
        .map_err(|m| Diagnostic::at(program.kernels[0].span, m))
}

fn bind(parameter: &Parameter, input: Option<&Input>) -> std::result::Result<u64, String> {
    let (name, is_buffer) = (&parameter.name, parameter.is_buffer == Some(true));
    match input {
        Some(Input::Buffer { .. }) if is_buffer => Ok(0),
        _ if is_buffer => Err(format!("`{name}` needs a buffer, such as {name}=iota:64 or {name}=zeros:64")),
        None | Some(Input::Buffer { .. }) => Err(format!("`{name}` needs a number, such as {name}=64")),
        Some(number) => encode(name, number, parameter.element.unwrap_or(Scalar::F64)),
    }
}

fn encode(name: &str, number: &Input, ty: Scalar) -> std::result::Result<u64, String> {
    let whole = match *number {
        Input::Real(real) if ty.is_float() => return Ok(ty.encode(real)),
        Input::Integer(whole) if ty.is_float() => return Ok(ty.encode(whole as f64)),
        Input::Integer(whole) => Some(whole),
        Input::Real(real) => Some(real as i128).filter(|&whole| whole as f64 == real),
        Input::Buffer { .. } => None,
    };
    let (least, most) = ty.range();
    let fitting = whole.filter(|whole| (least.into()..=most.into()).contains(whole));
    fitting.map(|whole| whole as u64).ok_or_else(|| format!("`{name}` needs a whole number from {least} to {most}"))
}

pub fn dynamic_shared_bytes(program: &Program, launch: &Launch) -> u64 {
    launch.shared_bytes.map_or(limits::STATIC_SHARED_BYTES - program.kernels[0].static_shared_bytes, u64::from)
}

/// Every array as it is when the kernel starts.
pub fn regions(program: &Program, launch: &Launch, arguments: &[Argument]) -> Result<Vec<Region>> {
    let widths = program.kernels[0].code.iter().map(|instruction| match instruction.op {
        Op::Load(ty) | Op::VolatileLoad(ty) | Op::Store(ty) | Op::VolatileStore(ty) | Op::Atomic(_, ty, _) => ty.size(),
        Op::Copy(width) => width,
        _ => 4,
    });
    let shift = widths.fold(4, u32::min).ilog2();
    let region = |(index, array): (usize, &Array)| {
        let is_dynamic = program.kernels[0].dynamic_shared == Some(index);
        let length = if is_dynamic { dynamic_shared_bytes(program, launch) } else { array.bytes() };
        let mut bytes = vec![0; if array.space == Space::Local { 0 } else { length as usize }];
        bytes[..array.contents.len()].copy_from_slice(&array.contents);
        if let Some(input) = find(arguments, &array.name).filter(|_| takes_argument(array)) {
            fill(array, input, &mut bytes).map_err(|message| Diagnostic::at(program.kernels[0].span, message))?;
        }
        let shadow = Shadow::new(bytes.len(), shift);
        Ok(Region { space: array.space, origin: pointer(index, array.start), length, bytes, shadow })
    };
    program.arrays.iter().enumerate().map(region).collect()
}

fn fill(array: &Array, input: &Input, bytes: &mut [u8]) -> std::result::Result<(), String> {
    let (name, fields, size) = (&array.name, &array.element.fields[..], array.element.size.max(1) as usize);
    let Input::Buffer { shape, element, fill } = input else {
        let (&[(0, ty)], true) = (fields, bytes.len() == size) else { return Err(format!("`{name}` needs a buffer")) };
        ty.write(encode(name, input, ty)?, bytes);
        return Ok(());
    };
    if let Some((given, field)) =
        element.and_then(|given| Some(given).zip(fields.iter().find(|field| field.1 != given)))
    {
        return Err(format!("`{name}` holds {}, but its argument says {}", field.1.name(), given.name()));
    }
    let (room, elements) = (bytes.len() / size, shape.iter().copied().fold(1, u64::saturating_mul));
    let (given, room) = match fill {
        Fill::Data(data) => (data.len() as u64, room * fields.len()),
        _ => (elements, room),
    };
    if given > room as u64 || (given < room as u64 && array.space == Space::Global) {
        return Err(format!("`{name}` holds {room} values, but its argument has {given}"));
    }
    if *fill == Fill::Zeros && array.contents.is_empty() {
        return Ok(());
    }
    if let (Fill::Iota, [(0, Scalar::F32)], 4) = (fill, fields, size) {
        // The commonest buffer gets a loop of its own.
        let elements = bytes.as_chunks_mut().0.iter_mut().take(elements as usize);
        elements.zip(0_i32..).for_each(|(element, count)| *element = (count as f32).to_le_bytes());
        return Ok(());
    }
    let mut count = 0;
    for element in bytes.chunks_exact_mut(size).take(elements as usize) {
        for &(offset, ty) in fields {
            let bits = match fill {
                Fill::Zeros => 0,
                Fill::Iota => convert(Scalar::I64, ty, count as u64),
                Fill::Data(data) => data.get(count).map_or(Ok(0), |&real| encode(name, &Input::Real(real), ty))?,
            };
            ty.write(bits, &mut element[offset as usize..]);
            count += 1;
        }
    }
    Ok(())
}
