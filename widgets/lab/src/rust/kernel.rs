//! Finds the kernel to run, declares its parameters, and compiles it.

use super::compiler::{Compiler, FILE, PRELUDE};
use super::inference::{Head, Type};
use super::parser::parse;
use super::places::Operand;
use super::tree::{Definition, Function, Item, Kind, Shape};
use crate::diagnostic::{Diagnostic, Result};
use crate::front_end::choose_kernel;
use crate::ir::Program;
use crate::launch::{Argument, Input, Parameter};
use crate::source::Source;

/// The parts of `core` and `cuda_std` that kernels use.
const PRELUDE_SOURCE: &str = include_str!("prelude.txt");

fn kernels_in<'s>(items: &'s [Item<'s>]) -> Vec<&'s Item<'s>> {
    let within = |item: &'s Item<'s>| match &item.definition {
        Ok(Definition::Module(inner)) => kernels_in(inner),
        _ => Vec::from_iter((item.attributes.is_kernel && !item.names.is_empty()).then_some(item)),
    };
    items.iter().flat_map(within).collect()
}

fn names(kernels: &[&Item]) -> Vec<String> {
    kernels.iter().map(|kernel| kernel.names[0].into()).collect()
}

pub fn kernels(source: &str) -> Result<Vec<String>> {
    Ok(names(&kernels_in(&parse(source, true)?)))
}

pub fn parameters(source: &str, wanted: Option<&str>) -> Result<Vec<Parameter>> {
    Ok(compile(&Source::new(source), wanted, &[])?.parameters)
}

pub fn compile(source: &Source, wanted: Option<&str>, arguments: &[Argument]) -> Result<Program> {
    let (prelude, file) = (parse(PRELUDE_SOURCE, false)?, parse(source.text, true)?);
    let kernels = kernels_in(&file);
    let unreadable = file.iter().find_map(|item| item.definition.as_ref().err().filter(|_| item.attributes.is_kernel));
    let chosen = choose_kernel(&names(&kernels), wanted, "#[kernel]");
    let item = kernels[chosen.map_err(|error| unreadable.filter(|_| kernels.is_empty()).cloned().unwrap_or(error))?];
    let mut compiler = Compiler::new(arguments);
    compiler.builder = compiler.builder.for_debugger(source.is_debugged);
    compiler.define_all(&prelude, PRELUDE);
    compiler.define_all(&file, FILE);
    compiler.point_at(item.span);
    match item.definition.as_ref().map_err(Diagnostic::clone)? {
        Definition::Function(_) if !item.generics.is_empty() => compiler.fail("a kernel cannot be generic"),
        Definition::Function(function) if function.is_unsafe => compiler.kernel(function, item.names[0]),
        _ => compiler.fail("a kernel must be an `unsafe fn`, as `#[kernel]` demands"),
    }?;
    let mut program = compiler.builder.finish(item.names[0], item.span)?;
    program.warnings = compiler.warnings;
    Ok(program)
}

impl<'s> Compiler<'s> {
    fn kernel(&mut self, function: &'s Function<'s>, name: &str) -> Result<()> {
        let (result, mut arguments) = (self.ty(&function.result)?, Vec::new());
        if self.measure(result)?.leaves > 0 {
            return self.fail("a kernel cannot return a value: write it through a pointer");
        }
        for (pattern, written) in &function.parameters {
            self.point_at(pattern.span);
            let (Shape::Name { name, .. }, ty) = (&pattern.shape, self.ty(written)?) else {
                return self.fail("a kernel's parameter needs a name, by which it is given its argument");
            };
            arguments.push(self.kernel_parameter(name, ty)?);
        }
        if let Some(Kind::Block(block)) = function.body.as_ref().map(|body| &body.kind) {
            self.kernel_block = Some(block);
        }
        self.solve(&|c| c.inline(function, name, &arguments).map(drop))
    }

    /// A struct or a tuple is passed field by field, under names such as `a.width`.
    fn kernel_parameter(&mut self, name: &str, ty: Type) -> Result<Operand> {
        self.spend(256 + name.len())?;
        let values = match (self.head(ty), &self.element(ty)?.fields[..]) {
            (Head::Pointer(access), _) => {
                let target = self.inner(ty);
                let is_sequence =
                    self.head(target) == Head::Slice || (self.head(target) == Head::Array && !access.is_raw);
                let element = self.element(if is_sequence { self.inner(target) } else { target })?;
                if element.fields.is_empty() {
                    return self.fail(format!("`{name}` points to something that holds no numbers"));
                }
                let count = match self.builder.argument(name) {
                    Some(input) if *input == Input::NULL => 0,
                    Some(Input::Buffer { shape, .. }) => shape.iter().copied().fold(1, u64::saturating_mul),
                    _ => 0,
                };
                let length = crate::ir::Value::from_bits(crate::ir::Scalar::U64, count);
                let pointer = self.builder.buffer_parameter(name, element).pointer;
                // Nothing else may write what a reference points to.
                if !access.is_raw {
                    self.builder.restrict(pointer);
                }
                vec![pointer, length]
            }
            (Head::Array | Head::Unknown(_), _) => {
                return self.fail(format!("the lab cannot pass a `{}` to a kernel: pass a slice", self.spell(ty)));
            }
            (_, &[(_, scalar)]) if self.fields(ty)?.is_empty() => vec![self.builder.scalar_parameter(name, scalar)],
            _ => {
                let mut parts = Vec::new();
                for (index, field) in self.fields(ty)?.iter().enumerate() {
                    let name = if field.name.is_empty() {
                        format!("{name}.{index}")
                    } else {
                        format!("{name}.{}", field.name)
                    };
                    parts.push(self.nested(|c| c.kernel_parameter(&name, field.ty))?);
                }
                return self.construct(ty, &parts);
            }
        };
        self.loaded(&Operand::new(ty, values))
    }
}
