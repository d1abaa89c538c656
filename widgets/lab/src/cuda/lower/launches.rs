//! `kernel<<<grid, block>>>(arguments)`, which becomes a call to the runtime.

use super::{Operand, Place, Side};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::Kind;
use crate::cuda::number::Number;
use crate::cuda::tree::Expression;
use crate::diagnostic::Result;
use crate::ir::Scalar::{I64, U64};
use crate::ir::Value;

impl<'t> Compiler<'t> {
    pub(super) fn launch(
        &mut self,
        kernel: &'t Expression<'t>,
        configuration: &'t [Expression<'t>],
        written: &'t [Expression<'t>],
    ) -> Result<Operand> {
        let span = self.builder.span;
        if self.code.side == Side::Device {
            return Err(self.unsupported("launching one kernel from another"));
        }
        let (kernel, mut configuration, arguments) =
            (self.expression(kernel)?, self.arguments(configuration)?, self.arguments(written)?);
        self.point_at(span);
        if !(2..=4).contains(&configuration.len()) {
            return Err(self
                .error("a launch takes a grid and a block, and may take shared bytes and a stream")
                .with_hint("write `kernel<<<grid, block>>>(arguments)`"));
        }
        if configuration.get(2).is_some_and(|bytes| self.pointee(bytes.ty).is_some()) {
            let error = self.error("the third part of a launch is its bytes of shared memory");
            return Err(error.with_hint("a stream comes fourth: write `<<<grid, block, 0, stream>>>`"));
        }
        configuration.resize(4, self.integer(Number::Int, 0));
        let (pointer, values) = self.kernel_and_arguments(kernel, &arguments)?;
        let untyped = self.pointer_to(Kind::Void.into())?;
        let table = self.array_of(untyped, values.len() as u32 + 1).and_then(|ty| self.temporary(ty))?;
        for (index, value) in values.into_iter().enumerate() {
            let start = self.address(table)?;
            let slot = self.builder.offset(start, Value::integer(I64, index as i64), 8);
            self.builder.store(slot, value);
        }
        let dimensions = self.library_type("dim3")?;
        let (grid, block) = (self.convert(configuration[0], dimensions)?, self.convert(configuration[1], dimensions)?);
        self.call_library(
            "__lab_launch",
            &[self.value(untyped, pointer), grid, block, table, configuration[2], configuration[3]],
        )?;
        Ok(self.void())
    }

    /// The address of the kernel, and that of a copy of each argument.
    fn kernel_and_arguments(&mut self, kernel: Operand, arguments: &[Operand]) -> Result<(Value, Vec<Value>)> {
        let instance = match (kernel.ty.kind, kernel.place) {
            (Kind::Overloads(set), _) => self.choose(&self.known.overloads[set as usize].clone(), None, arguments)?,
            (_, Place::Function(instance)) => Some(instance),
            _ => None,
        };
        let (pointer, types, passed) = match (instance, self.function_type(kernel.ty)) {
            (Some(instance), _) => {
                let definition = self.definition(instance)?;
                if ![instance, definition].iter().any(|&it| self.instance(it).source.specifiers.is_kernel) {
                    return Err(self
                        .error(format!("`{}` is not a kernel", self.instance_name(instance)))
                        .with_hint("mark it `__global__`"));
                }
                (
                    self.function_pointer(instance)?,
                    self.instance(instance).function_type().parameters,
                    self.passed_arguments(instance, arguments)?,
                )
            }
            (None, Some(ty)) => {
                self.check_count("this kernel", arguments, ty.parameters.len())?;
                let passed = arguments
                    .iter()
                    .zip(&ty.parameters)
                    .map(|(&argument, &ty)| self.convert(argument, ty))
                    .collect::<Result<_>>()?;
                (self.read(kernel)?, ty.parameters, passed)
            }
            (None, None) => return Err(self.error(format!("{} is not a kernel", self.described(kernel.ty)))),
        };
        let mut addresses = Vec::new();
        for (argument, ty) in passed.into_iter().zip(types) {
            let value = self.as_register(argument, ty)?;
            if ty.is_record() {
                if instance.is_some() {
                    self.own(argument)?;
                }
                addresses.push(value);
            } else {
                let held = if value.ty == U64 { Number::UnsignedLong } else { Number::of(value.ty) };
                addresses.push(self.address(self.value(held, value))?);
            }
        }
        Ok((pointer, addresses))
    }
}
