//! Runs a kernel on its own: matches the arguments to its parameters, fills its memory, and reads the buffers back.

use std::ops::ControlFlow;

use super::filling::{Filling, takes_argument};
use super::job::{Job, Outcome, Scene};
use super::roles::Roles;
use crate::device::{Allocation, Device};
use crate::diagnostic::{Diagnostic, Result};
use crate::error::listed;
use crate::ir::{KernelId, Program, Scalar, Space, pointer};
use crate::launch::{Argument, Input, Launch, Options, Parameter};
use crate::limits;
use crate::report::{Buffer, Report};

/// Runs the only kernel of a program on a device of its own. One with a barrier across the grid is launched
/// cooperatively.
pub fn run(program: &Program, launch: &Launch, arguments: &[Argument], options: &Options) -> Result<Report> {
    run_with(program, launch, arguments, options, &mut |device, job| {
        let roles = Roles::new(program, program.kernel(job.kernel));
        super::launch(program, device, job, &roles, &mut |_| ControlFlow::Continue(())).report
    })
}

/// Like [`run`], but `start` makes the launch, unless it is refused.
pub fn run_with(
    program: &Program,
    launch: &Launch,
    arguments: &[Argument],
    options: &Options,
    start: &mut dyn FnMut(&mut Device, &Job) -> Report,
) -> Result<Report> {
    let (kernel, parameters) = (program.kernel(KernelId::FIRST), parameters(program, arguments)?);
    let job = Job {
        shared_bytes: launch.shared_bytes,
        cluster: options.cluster.or(kernel.cluster).unwrap_or([1; 3]),
        is_cooperative: kernel.has_grid_barrier(),
        max_steps: options.max_steps.into(),
        watch: options.watch,
        ..Job::new(KernelId::FIRST, launch.grid, launch.block, &parameters)
    };
    let arrays = program.arrays.iter().enumerate().map(|(index, array)| (pointer(index, array.start), array));
    let buffers = arrays.clone().filter(|(_, array)| matches!(array.space, Space::Global | Space::Managed));
    let bytes = buffers.clone().map(|(_, array)| array.bytes()).fold(0, u64::saturating_add);
    let scene = Scene { program, kernel, job: &job };
    if let Some(fault) =
        scene.refusal().or_else(|| scene.excess(bytes, limits::GLOBAL_BYTES, "bytes of buffers", "the lab"))
    {
        return Ok(Outcome::refused(scene, fault).report);
    }
    let mut device = Device::new(program);
    for (origin, array) in arrays {
        let filling = Filling::of(array, arguments, false).map_err(|message| Diagnostic::at(kernel.span, message))?;
        if let Some((filling, allocation)) = filling.zip(device.allocation_mut(origin))
            && !(filling.is_zeros() && allocation.is_blank())
        {
            filling.write(allocation.bytes_mut());
        }
    }
    let report = start(&mut device, &job);
    let buffers = buffers.map(|(origin, array)| Buffer {
        name: array.name.clone(),
        shape: array.shape.clone(),
        element: array.element.clone(),
        bytes: device.allocation_mut(origin).map_or(Vec::new(), Allocation::take_bytes),
    });
    Ok(Report { buffers: buffers.collect(), local_bytes: kernel.local_bytes, ..report })
}

pub(super) fn find<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Input> {
    arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.input)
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
        _ if parameter.describes_map() => Ok(0),
        Some(Input::Buffer { .. }) if is_buffer => Ok(0),
        _ if is_buffer => Err(format!("`{name}` needs a buffer, such as {name}=iota:64 or {name}=zeros:64")),
        None | Some(Input::Buffer { .. }) => Err(format!("`{name}` needs a number, such as {name}=64")),
        Some(number) => encode(name, number, parameter.element.unwrap_or(Scalar::F64)),
    }
}

pub(super) fn encode(name: &str, number: &Input, ty: Scalar) -> std::result::Result<u64, String> {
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
