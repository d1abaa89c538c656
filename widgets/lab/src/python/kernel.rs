//! Finds the kernels in a file, gets hold of the chosen one, and compiles it for its arguments.

use std::rc::Rc;

use super::arrays::MOST_AXES;
use super::compiler::{Compiler, find};
use super::library::imported;
use super::object::{Closure, Object, Origin};
use super::parser::parse;
use super::tree::{Action, Expression, Function, Kind, Statement, walk};
use crate::diagnostic::{Diagnostic, Result};
use crate::front_end::choose_kernel;
use crate::ir::{Program, Scalar};
use crate::launch::{Argument, Input, Parameter};
use crate::source::Source;
use crate::syntax::counted;

/// The most kernels, and the most names for `cuda.jit`, that a file may have.
const MOST_KERNELS: usize = 1000;

/// A kernel's definition, last, after those of the functions around it.
type Path<'s> = Vec<&'s Function<'s>>;

/// What is known of a file without following its host code.
struct Survey<'s> {
    /// The ways in which the file spells `cuda.jit`.
    spellings: Vec<String>,
    /// The functions to which it applies `cuda.jit` by a call.
    wrapped: Vec<&'s str>,
    kernels: Vec<Path<'s>>,
}

fn dotted(expression: &Expression) -> Option<String> {
    match &expression.kind {
        Kind::Name(name) => Some((*name).into()),
        Kind::Attribute(base, name) => Some(dotted(base)? + "." + name),
        _ => None,
    }
}

fn returned<'s>(function: &'s Function<'s>) -> Vec<&'s Expression<'s>> {
    let mut values = Vec::new();
    walk(&function.body, &mut |statement| match &statement.action {
        Action::Return(value) if !matches!(value.kind, Kind::Name("None")) => values.push(value),
        _ => {}
    });
    values
}

/// The function that a statement calls for its effect.
fn called<'s>(statement: &Statement<'s>) -> Option<&'s str> {
    let Action::Evaluate(Expression { kind: Kind::Call(callee, _), .. }) = &statement.action else { return None };
    if let Kind::Name(name) = callee.kind { Some(name) } else { None }
}

impl<'s> Survey<'s> {
    fn new(module: &'s [Statement<'s>]) -> Result<Self> {
        let mut survey = Self { spellings: vec!["cuda.jit".into()], wrapped: Vec::new(), kernels: Vec::new() };
        survey.look(module, &[]);
        if survey.kernels.len() > MOST_KERNELS {
            return Err(Diagnostic::general(format!("the file has more than {MOST_KERNELS} kernels")));
        }
        // Numba lets a kernel call any jitted function, so those that are called are not kernels.
        let mut helpers = vec![false; survey.kernels.len()];
        for path in &survey.kernels {
            walk(&path[path.len() - 1].body, &mut |statement| {
                let name = called(statement).filter(|&name| name != path[path.len() - 1].name);
                if let Some(index) =
                    name.and_then(|name| survey.kernels.iter().position(|it| it[it.len() - 1].name == name))
                {
                    helpers[index] = true;
                }
            });
        }
        let mut helpers = helpers.into_iter();
        survey.kernels.retain(|_| helpers.next() != Some(true));
        if survey.kernels.iter().any(|path| returned(path[path.len() - 1]).is_empty()) {
            survey.kernels.retain(|path| returned(path[path.len() - 1]).is_empty());
        }
        Ok(survey)
    }

    /// Whether an expression is `cuda.jit`, with any options but `device=True`.
    fn is_jit(&self, expression: &Expression) -> bool {
        let Kind::Call(callee, options) = &expression.kind else {
            return dotted(expression).is_some_and(|name| self.spellings.contains(&name));
        };
        self.is_jit(callee)
            && !options.iter().any(|it| it.name == "device" && !matches!(it.value.kind, Kind::Name("False")))
    }

    fn look(&mut self, block: &'s [Statement<'s>], around: &[&'s Function<'s>]) {
        let mut functions = Vec::new();
        walk(block, &mut |statement| match &statement.action {
            Action::Define(function) => functions.push(&**function),
            Action::Import(names) => names.iter().for_each(|(name, path)| self.note_import(name, path)),
            Action::Assign(_, value) | Action::Return(value) => self.note_wrapping(value),
            _ => {}
        });
        // A factory that is handed `cuda` returns its kernel with no decorator.
        let factory = around.last().filter(|outer| outer.parameters.iter().any(|parameter| parameter.0 == "cuda"));
        let handed_back = factory.and_then(|factory| dotted(returned(factory).last()?));
        for function in functions {
            let path = [around, &[function]].concat();
            let is_marked = function.decorators.iter().any(|decorator| self.is_jit(decorator));
            if is_marked || self.wrapped.contains(&function.name) || handed_back.as_deref() == Some(function.name) {
                self.kernels.push(path);
            } else {
                self.look(&function.body, &path);
            }
        }
    }

    fn note_import(&mut self, name: &str, path: &str) {
        let rest = "numba.cuda.jit".strip_prefix(path).filter(|_| self.spellings.len() < MOST_KERNELS);
        self.spellings.extend(rest.map(|rest| [name, rest].concat()));
    }

    fn note_wrapping(&mut self, value: &'s Expression<'s>) {
        if let Kind::Call(_, arguments) = &value.kind
            && let Some(Kind::Name(name)) = arguments.first().map(|first| &first.value.kind)
            && self.is_jit(value)
            && self.wrapped.len() < MOST_KERNELS
        {
            self.wrapped.push(name);
        }
    }

    /// Where kernels in factories share a name, each goes by its factory's.
    fn names(&self) -> Vec<String> {
        let own = |path: &Path<'s>| path[path.len() - 1].name;
        let is_shared = |name| self.kernels.iter().filter(|path| own(path) == name).count() > 1;
        self.kernels.iter().map(|path| if is_shared(own(path)) { path[0].name } else { own(path) }.into()).collect()
    }

    /// A later definition takes the place of an earlier one of its name.
    fn distinct(&self) -> Vec<(String, &Path<'s>)> {
        let mut kernels: Vec<(String, _)> = Vec::new();
        for (name, path) in self.names().into_iter().zip(&self.kernels) {
            kernels.retain(|kernel| kernel.0 != name);
            kernels.push((name, path));
        }
        kernels
    }

    fn choose(&self, module: &'s [Statement<'s>], wanted: Option<&str>) -> Result<&Path<'s>> {
        let (names, paths): (Vec<_>, Vec<_>) = self.distinct().into_iter().unzip();
        let chosen = choose_kernel(&names, wanted, "@cuda.jit").map(|index| paths[index]);
        let by_factory = paths.iter().find(|path| Some(path[0].name) == wanted);
        chosen.or_else(|error| {
            by_factory.copied().ok_or_else(|| first_mistake(module, paths.is_empty()).unwrap_or(error))
        })
    }
}

/// With no kernel to be found, a line that cannot be read is the likely cause.
fn first_mistake(module: &[Statement], has_no_kernel: bool) -> Option<Diagnostic> {
    module.iter().filter(|_| has_no_kernel).find_map(|statement| match &statement.action {
        Action::Unreadable { error, first_word: "@" | "def" | "", .. } => Some(error.clone()),
        Action::Define(function) => function.error.clone(),
        _ => None,
    })
}

pub fn kernels(source: &str) -> Result<Vec<String>> {
    let module = parse(source)?;
    Ok(Survey::new(&module)?.distinct().into_iter().map(|kernel| kernel.0).collect())
}

pub fn parameters(source: &str, wanted: Option<&str>) -> Result<Vec<Parameter>> {
    let (module, mut parameters) = (parse(source)?, Vec::new());
    let closure = Compiler::new(&[]).find_kernel(&module, wanted)?;
    for (index, (name, _)) in closure.function.parameters.iter().enumerate() {
        let ty = closure.signature.as_ref().and_then(|signature| signature.parameters.get(index));
        let (is_buffer, element) = (ty.map(|ty| ty.1 > 0), ty.map(|ty| ty.0));
        parameters.push(Parameter { name: (*name).into(), is_buffer, element });
    }
    Ok(parameters)
}

pub fn compile(source: &Source, wanted: Option<&str>, arguments: &[Argument]) -> Result<Program> {
    let module = parse(source.text)?;
    let mut compiler = Compiler::new(arguments);
    compiler.builder = compiler.builder.for_debugger(source.is_debugged);
    let closure = compiler.find_kernel(&module, wanted)?;
    let function = closure.function;
    (compiler.is_host, compiler.builder.span) = (false, function.span);
    if let Some(signature) = closure.signature.as_ref().filter(|it| it.parameters.len() != function.parameters.len()) {
        let (types, parameters) =
            (counted(signature.parameters.len(), "type"), counted(function.parameters.len(), "parameter"));
        return compiler.fail(format!("the signature has {types}, but `{}` has {parameters}", function.name));
    }
    let names = (0..function.parameters.len()).map(|index| compiler.kernel_parameter(&closure, index));
    let names = names.collect::<Result<_>>()?;
    compiler.body(&closure, names)?;
    let mut program = compiler.builder.finish(function.name, function.span)?;
    program.warnings = compiler.warnings;
    Ok(program)
}

impl<'s> Compiler<'s> {
    fn find_kernel(&mut self, module: &'s [Statement<'s>], wanted: Option<&str>) -> Result<Rc<Closure<'s>>> {
        let survey = Survey::new(module)?;
        let chosen = survey.choose(module, wanted);
        if let Ok(path) = &chosen {
            let owners = [None].into_iter().chain(path.iter().map(|function| Some(function.span)));
            self.frozen_from = owners.zip(*path).filter_map(|(owner, it)| Some((owner, it.first_use?))).collect();
        }
        self.follow(module)?;
        let closure = match (chosen, wanted.and_then(|name| self.global(name))) {
            (Ok(path), _) => self.instance(path)?,
            // A name such as `add32` in `add32 = make_add(32)`.
            (Err(_), Some(Object::Function(closure))) if closure.origin == Origin::Jitted => closure.clone(),
            (Err(error), _) => return Err(error),
        };
        let function = closure.function;
        function.error.clone().map_or(Ok(()), Err)?;
        if let Some(Object::Unusable(error)) = find(&self.scopes[closure.scope].names, function.name)
            && error.span.is_some()
        {
            return Err((**error).clone());
        }
        for decorator in function.decorators.iter().filter(|decorator| survey.is_jit(decorator)) {
            let callee = if let Kind::Call(callee, _) = &decorator.kind { callee } else { decorator };
            self.constant(callee, closure.scope)?;
        }
        Ok(closure)
    }

    /// The first closure that host code made of a function. Factories that it never called are called now.
    fn instance(&mut self, path: &[&'s Function<'s>]) -> Result<Rc<Closure<'s>>> {
        let function = path[path.len() - 1];
        let made = |c: &Self| {
            let mut all = c.closures.iter().filter(|closure| closure.function.span == function.span);
            all.clone().find(|closure| closure.origin == Origin::Jitted).or(all.next()).cloned()
        };
        if let ([around @ .., _], None) = (path, made(self)) {
            self.frame.scope = 0;
            if !around.is_empty() {
                let factory = self.instance(around)?;
                let names =
                    factory.function.parameters.iter().map(|it| (it.0, self.factory_argument(&factory, it))).collect();
                self.frame.scope = self.scopes.len();
                self.run_on_host(&factory, names)?;
            }
            if made(self).is_none() {
                self.define(function)?;
            }
        }
        made(self).map_or_else(|| self.fail("the kernel is never defined"), Ok)
    }

    /// The launch's argument of that name, or else the default.
    fn factory_argument(
        &mut self,
        factory: &Closure<'s>,
        (name, default): &'s (&str, Option<Expression<'s>>),
    ) -> Object<'s> {
        let given = match self.builder.argument(name) {
            Some(&Input::Integer(whole)) => Some(Object::Literal(whole)),
            Some(&Input::Real(real)) => Some(Object::Number(crate::ir::Value::real(Scalar::F64, real))),
            _ => None,
        };
        if given.is_some() {
            self.builder.scalar_parameter(name, Scalar::F64);
        }
        let default = || self.constant(default.as_ref()?, factory.scope).ok();
        given.or_else(|| (*name == "cuda").then(|| imported("cuda"))).or_else(default).unwrap_or_else(|| {
            let factory = factory.function.name;
            let message =
                format!("is a parameter of `{factory}`: call `{factory}` in the file, or give `{name}` as an argument");
            Object::Unusable(Rc::new(Diagnostic::general(message)))
        })
    }

    /// A parameter has the type that the signature gives it, or else that of its argument.
    fn kernel_parameter(&mut self, closure: &Closure<'s>, index: usize) -> Result<(&'s str, Object<'s>)> {
        let name = closure.function.parameters[index].0;
        let declared = closure.signature.as_ref().and_then(|signature| signature.parameters.get(index).copied());
        let (ty, axes) = match self.builder.argument(name) {
            Some(input) if *input == Input::NULL => {
                return self
                    .fail(format!("Python has no null pointer: give `{name}` an array, such as {name}=zeros:1"));
            }
            Some(Input::Buffer { shape, element, .. }) => (element.unwrap_or(Scalar::F32), shape.len()),
            Some(&Input::Integer(whole)) => (if whole > i64::MAX.into() { Scalar::U64 } else { Scalar::I64 }, 0),
            Some(Input::Real(_)) => (Scalar::F64, 0),
            None => return self.fail(format!("`{name}` needs an argument, such as {name}=64 or {name}=iota:64")),
        };
        let (ty, wanted_axes) = declared.unwrap_or((ty, axes));
        if axes != wanted_axes || axes > MOST_AXES {
            let (wanted, axes) = (counted(wanted_axes.min(MOST_AXES), "dimension"), counted(axes, "dimension"));
            return self.fail(format!("`{name}` takes {wanted}, but its argument has {axes}"));
        } else if axes == 0 {
            return Ok((name, Object::Number(self.builder.scalar_parameter(name, ty))));
        }
        let view = self.builder.buffer_parameter(name, ty.into());
        Ok((name, Object::Array(Rc::new(self.contiguous(view, ty)))))
    }
}
