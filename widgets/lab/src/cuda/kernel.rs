//! Finds the kernel to run, declares its parameters, and compiles it.

use super::calls::Signature;
use super::compiler::{Compiler, Lessons};
use super::index::{self, Declaration, Sort, Unit};
use super::lexer::Token;
use super::names::{Entity, Scope};
use super::operand::{Operand, Place};
use super::preprocess::Preprocessor;
use super::types::{Kind, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Program, Scalar};
use crate::language::choose_kernel;
use crate::launch::{Argument, Input};

/// The parts of CUDA's headers that can be written in CUDA.
const PRELUDE: &str = include_str!("prelude.cuh");

/// The tokens of the prelude, the source and the kernel's name, and the place where that name starts.
fn preprocess<'s>(source: &'s str, kernel: Option<&'s str>) -> Result<(Vec<Token<'s>>, usize)> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.add(PRELUDE, false)?;
    preprocessor.add(source, true)?;
    let name = preprocessor.output.len();
    preprocessor.add(kernel.unwrap_or(""), false)?;
    Ok((preprocessor.output, name))
}

fn kernels_in<'t>(unit: &Unit<'t>) -> Vec<Declaration<'t>> {
    unit.first_of_each(|it| matches!(it.sort, Sort::Function(_)) && unit.is_marked(it, "__global__"))
}

pub fn kernels(source: &str) -> Result<Vec<String>> {
    let (tokens, end) = preprocess(source, None)?;
    Ok(kernels_in(&Unit::new(&tokens, 0..end)?).iter().map(|kernel| kernel.name.into()).collect())
}

/// Compiles the kernel, again and again while an attempt finds that it has kept some variable in the wrong place.
pub fn compile(source: &str, kernel: Option<&str>, arguments: &[Argument]) -> Result<Program> {
    let attempts = || {
        let (tokens, mut name) = preprocess(source, kernel)?;
        let unit = Unit::new(&tokens, 0..name)?;
        while unit.text(name + 1) == "::" {
            name += 2;
        }
        let kernels = kernels_in(&unit);
        let names: Vec<String> = kernels.iter().map(|kernel| kernel.name.into()).collect();
        let first = kernels[choose_kernel(&names, kernel.map(|_| unit.text(name)), "__global__")?];
        let (mut lessons, mut work) = (Lessons::default(), 0);
        loop {
            let mut compiler = Compiler::new(&unit, arguments);
            (compiler.lessons, compiler.work, compiler.at) = (lessons.clone(), work, name + 1);
            compiler.point_at(first.at);
            let outcome = compiler.kernel(first.name);
            compiler.check_work()?;
            if compiler.lessons == lessons {
                outcome?;
                return compiler.builder.finish(first.name, unit.token(first.at).span);
            }
            (lessons, work) = (compiler.lessons, compiler.work);
        }
    };
    attempts().map_err(|error| Diagnostic { span: error.span.filter(|span| span.line > 0), ..error })
}

impl<'t> Compiler<'t> {
    /// The kernel of this name, or its specialisation. The cursor is at its template arguments, if it is given any.
    fn kernel_signature(&mut self, name: &str) -> Result<Signature<'t>> {
        let explicit = if self.peek() == "<" { self.template_arguments()? } else { Vec::new() };
        if !self.peek().is_empty() {
            return Err(self.expected("the end of the kernel's name"));
        }
        let kernels = self.unit.named(name).into_iter().filter(|it| self.unit.is_marked(it, "__global__"));
        let (special, general): (Vec<_>, Vec<_>) = kernels.partition(|it| self.is_specialisation(it));
        let (mut fitting, mut why) = (Vec::new(), self.error("the kernel's template is not defined"));
        for declaration in &general {
            match self.deduce(declaration, Scope::FILE, &explicit, &[]) {
                Ok(signature) => fitting.extend(signature),
                Err(error) => why = error,
            }
        }
        if fitting.len() > 1 {
            return self.unsupported(&format!("choosing among kernels of one name: rename all but one `{name}`"));
        }
        let arguments = fitting.first().map_or(explicit, |signature| signature.arguments.clone());
        for declaration in
            special.iter().filter(|_| !arguments.is_empty() && (general.is_empty() || !fitting.is_empty()))
        {
            if let Some(signature) = self.deduce(declaration, Scope::FILE, &arguments, &[])? {
                return Ok(signature);
            }
        }
        fitting.pop().ok_or(why)
    }

    fn kernel(&mut self, name: &str) -> Result<()> {
        let signature = self.kernel_signature(name)?;
        if self.return_type(&signature)?.kind != Kind::Void {
            return Err(self.error("a kernel must return `void`: write its results to a buffer"));
        }
        (self.scope, self.frame.block, self.frame.instance) =
            (signature.scope, signature.scope, self.instance(&signature));
        for parameter in signature.parameters.iter().filter(|parameter| !parameter.declarator.name.is_empty()) {
            let declarator = parameter.declarator;
            self.point_at(declarator.at);
            let value = match parameter.default.filter(|_| self.builder.argument(declarator.name).is_none()) {
                Some(default) => self.visit(default, signature.scope, Self::assignment)?,
                None => self.kernel_parameter(declarator.name, declarator.ty)?,
            };
            let variable = self.variable_from(declarator, value, false)?;
            self.bind_new(declarator.name, Entity::Operand(variable))?;
        }
        self.at = index::body(self.unit, signature.open).unwrap_or(signature.open);
        self.statements()
    }

    /// A struct is passed field by field, under names such as `a.width`.
    fn kernel_parameter(&mut self, name: &str, ty: Type) -> Result<Operand> {
        self.work += 64 + name.len() as u64;
        let value = match (ty.kind, self.pointee(ty)) {
            (Kind::Scalar(scalar), _) => self.builder.scalar_parameter(name, scalar),
            (Kind::Pointer(_), Some(element)) => {
                let element = match (element.kind, self.builder.argument(name)) {
                    (Kind::Pointer(_), _) => return self.unsupported("buffers of pointers"),
                    (Kind::Void, Some(&Input::Buffer { element: Some(scalar), .. })) => scalar.into(),
                    (Kind::Void, _) => Scalar::U8.into(),
                    _ => self.element(element)?,
                };
                self.builder.buffer_parameter(name, element).pointer
            }
            (Kind::Record(_), _) => {
                let object = self.temporary(ty)?;
                for field in self.fields(ty)?.iter().filter(|field| !field.is_alternative) {
                    let value = self.nested(|c| c.kernel_parameter(&format!("{name}.{}", field.name), field.ty))?;
                    let part = self.part(object, field.ty, field.offset)?;
                    self.write(part, value)?;
                }
                return Ok(object);
            }
            _ => return self.unsupported(&format!("a `{}` as a kernel's parameter: pass a pointer", self.spell(ty))),
        };
        Ok(self.operand(ty, Place::Value(value)))
    }
}
