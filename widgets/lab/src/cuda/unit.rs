//! Takes a source from text to the intermediate form: one of its kernels, or the whole program.

use super::compiler::Compiler;
use super::library;
use super::lower::{Code, HostReading, Placements};
use super::parser::{Parser, Tokens};
use super::preprocess::Preprocessor;
use super::preprocess::lexer::Token;
use super::tree::{Declaration, Name};
use crate::diagnostic::{Diagnostic, Result};
use crate::front_end::choose_kernel;
use crate::ir::{Builder, Program};
use crate::launch::Argument;
use crate::source::Source;

/// A source after the preprocessor, behind the parts of the library that it uses.
struct Unit<'s> {
    tokens: Tokens<'s>,
    /// The preprocessor as the source left it, with its macros and its list of files.
    preprocessor: Preprocessor<'s>,
    is_debugged: bool,
}

impl<'s> Unit<'s> {
    /// `needs` names what is to be declared although the source may not name it.
    fn new(source: &Source<'s>, is_for_device: bool, needs: &[&'static str]) -> Result<Self> {
        let built_in = library::macros()?;
        let mut preprocessor = built_in.clone();
        preprocessor.headers = source.headers;
        if !is_for_device {
            preprocessor.undefine("__CUDA_ARCH__");
        }
        source.defines.iter().try_for_each(|(name, value)| preprocessor.define(name, value))?;
        let read = preprocessor.add_main(source.path, source.text).and_then(|()| {
            let own = std::mem::take(&mut preprocessor.output);
            let mut tokens = library::declarations_for(built_in, &own, needs)?;
            tokens.extend(own);
            Tokens::new(tokens)
        });
        let tokens = read.map_err(|error| located(error, &preprocessor.files))?;
        Ok(Self { tokens, preprocessor, is_debugged: source.is_debugged })
    }

    fn parse<'t>(&self, parser: &mut Parser<'t>) -> Result<Vec<Declaration<'t>>> {
        parser.file().map_err(|error| located(error, &self.preprocessor.files))
    }

    /// The tokens of a kernel's name, which may use the source's macros.
    fn name_tokens(&self, name: &'s str) -> Result<Tokens<'s>> {
        let mut preprocessor = self.preprocessor.clone();
        preprocessor.add_built_in(name)?;
        Tokens::new(preprocessor.output.into_iter().map(|token| Token { span: Default::default(), ..token }).collect())
    }

    fn compiler<'t>(&'t self, file: &'t [Declaration<'t>], arguments: &'t [Argument], code: Code<'t>) -> Compiler<'t> {
        let builder = Builder::new(arguments).for_debugger(self.is_debugged);
        let mut compiler = Compiler::new(builder, code, &self.preprocessor.missing);
        compiler.declare_all(0, file);
        compiler
    }

    /// Compiles again and again, while an attempt finds that it has kept some variable in the wrong place.
    fn compile<'t, T>(
        &self,
        start: impl Fn() -> Compiler<'t>,
        attempt: impl Fn(&mut Compiler<'t>) -> Result<T>,
        finish: impl FnOnce(Builder<'t>, T) -> Result<Program>,
    ) -> Result<Program> {
        let (mut placements, mut work, files) = (Placements::default(), 0, &self.preprocessor.files);
        loop {
            let mut compiler = start();
            (compiler.placements, compiler.work) = (placements.clone(), compiler.work + work);
            let outcome = attempt(&mut compiler);
            compiler.charge(0).map_err(|error| located(error, files))?;
            if compiler.placements == placements {
                let mut program =
                    outcome.and_then(|made| finish(compiler.builder, made)).map_err(|error| located(error, files))?;
                program.warnings = compiler.warnings.into_iter().map(|warning| located(warning, files)).collect();
                program.files.clone_from(files);
                program.unrollings.clone_from(&self.preprocessor.unrollings);
                return Ok(program);
            }
            (placements, work) = (compiler.placements, compiler.work);
        }
    }
}

/// Gives a diagnostic the path of its header, and drops a place that is in the library.
fn located(mut diagnostic: Diagnostic, files: &[String]) -> Diagnostic {
    diagnostic.span = diagnostic.span.filter(|span| span.is_readers());
    diagnostic.file =
        diagnostic.span.filter(|span| span.file > 0).and_then(|span| files.get(span.file as usize).cloned());
    diagnostic
}

pub fn kernels(source: &Source) -> Result<Vec<String>> {
    let unit = Unit::new(source, true, &[])?;
    let file = unit.parse(&mut Parser::new(&unit.tokens))?;
    Ok(unit.compiler(&file, &[], Code::for_kernel()).kernels().into_iter().map(|kernel| kernel.0).collect())
}

/// What host code needs to know to call a kernel.
pub struct Signature {
    /// Its name, after those of its namespaces.
    pub path: String,
    /// Each parameter's name, which may be empty, and whether it is a pointer.
    pub parameters: Vec<(String, bool)>,
}

/// The signature of a source's only kernel.
pub fn signature(source: &Source) -> Result<Signature> {
    let unit = Unit::new(source, true, &[])?;
    let file = unit.parse(&mut Parser::new(&unit.tokens))?;
    let mut compiler = unit.compiler(&file, &[], Code::for_kernel());
    let (names, items): (Vec<_>, Vec<_>) = compiler.kernels().into_iter().unzip();
    let item = items[choose_kernel(&names, None, "__global__")?];
    Ok(Signature { path: compiler.qualified_name(item), parameters: compiler.kernel_parameters(item)? })
}

pub fn compile_kernel(source: &Source, wanted: Option<&str>, arguments: &[Argument]) -> Result<Program> {
    let needs: Vec<_> = library::names().filter(|name| wanted.is_some_and(|wanted| wanted.contains(name))).collect();
    let unit = Unit::new(source, true, &needs)?;
    let name_tokens = wanted.map(|name| unit.name_tokens(name)).transpose().map_err(|error| located(error, &[]))?;
    let mut parser = Parser::new(&unit.tokens);
    let file = unit.parse(&mut parser)?;
    let name = name_tokens
        .as_ref()
        .map(|tokens| parser.whole_name(tokens))
        .transpose()
        .map_err(|error| located(error, &[]))?;
    unit.compile(
        || unit.compiler(&file, arguments, Code::for_kernel()),
        |compiler| {
            let (names, items): (Vec<_>, Vec<_>) = compiler.kernels().into_iter().unzip();
            let wanted = name.as_ref().map(|name| listed_name(name, &names));
            let item = items[choose_kernel(&names, wanted.as_deref(), "__global__")?];
            compiler.lone_kernel(item, name.as_ref()).map(|span| (compiler.known.items[item].name, span))
        },
        |builder, (name, span)| builder.finish(name, span),
    )
}

/// The form in which a list of kernels has a name: with its namespaces, or else without.
fn listed_name(name: &Name, names: &[String]) -> String {
    let whole = name.words().collect::<Vec<_>>().join("::");
    if names.contains(&whole) || !names.iter().any(|known| known == name.last.text) {
        whole
    } else {
        name.last.text.into()
    }
}

/// Whether a source defines `main`.
pub fn has_main(source: &Source) -> bool {
    let is_main = |declaration: &Declaration| match declaration {
        Declaration::Function(function) => function.name.as_word() == Some("main"),
        Declaration::Broken(broken) => broken.name == "main",
        _ => false,
    };
    Unit::new(source, true, &[])
        .is_ok_and(|unit| Parser::new(&unit.tokens).file().is_ok_and(|file| file.iter().any(is_main)))
}

pub fn compile_program(source: &Source) -> Result<Program> {
    const RUNTIME: &[&str] = &["malloc", "__lab_launch"];
    let unit = Unit::new(source, true, RUNTIME)?;
    let mut host_unit =
        unit.preprocessor.has_met_architecture.then(|| Unit::new(source, false, RUNTIME)).transpose()?;
    host_unit.iter_mut().for_each(|host| host.tokens.order_as(&unit.tokens));
    let file = unit.parse(&mut Parser::new(&unit.tokens))?;
    let host_file = host_unit.as_ref().map(|unit| unit.parse(&mut Parser::new(&unit.tokens))).transpose()?;
    let mut host_reading = HostReading::default();
    host_reading.add(host_file.as_deref().unwrap_or_default());
    unit.compile(
        || unit.compiler(&file, &[], Code::for_program(&host_reading)),
        Compiler::whole_program,
        Builder::finish_program,
    )
}
