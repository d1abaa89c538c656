//! Chooses a kernel, and compiles it for a launch's arguments, which are specialised as Triton does it.

use std::collections::BTreeSet;

use super::builtins::{DEFAULT_STAGES, DEFAULT_WARPS};
use super::calls::Arguments;
use super::numbers::fits;
use super::object::{Closure, Object};
use super::signature::{Declared, Settings, visit_expressions};
use super::{Compiler, with_compiler};
use crate::diagnostic::Result;
use crate::error::listed;
use crate::front_end::choose_kernel;
use crate::ir::{Array, Scalar, Space, pointer};
use crate::launch::{Argument, DESCRIPTOR_PARTS, Fill, Input};
use crate::python::tree::Kind;
use crate::source::Source;
use crate::syntax::among;
use crate::triton::kernel::{Kernel, Op, Route, Type};

/// The settings of a launch that are given like arguments.
const OPTIONS: &str = "num_warps num_stages num_ctas maxnreg";

/// Whether a launch of a kernel with these parameters may have an argument of this name.
pub fn takes(parameters: &[super::Declared], name: &str) -> bool {
    let tensor = name.strip_suffix(crate::launch::BOX).unwrap_or(name);
    crate::syntax::among(name, OPTIONS) || parameters.iter().any(|parameter| parameter.name == tensor)
}
const MOST_WARPS: u32 = 32;

type Values<'s> = Vec<(String, Object<'s>)>;
/// The block, the shape and the strides that were given with a buffer.
type Parts<'a, 's> = [Option<&'a Object<'s>>; 3];

fn find<'a, 's>(values: &'a Values<'s>, name: &str) -> Option<&'a Object<'s>> {
    values.iter().find(|value| value.0 == name).map(|value| &value.1)
}

/// The parameter that an argument is for.
fn owner(name: &str) -> &str {
    DESCRIPTOR_PARTS.iter().find_map(|part| name.strip_suffix(part)).unwrap_or(name)
}

pub fn kernels(source: &Source) -> Result<Vec<String>> {
    with_compiler(source, &|compiler| Ok(compiler.kernel_names()))
}

pub fn compile(source: &Source, kernel: Option<&str>, arguments: &[Argument]) -> Result<Kernel> {
    with_compiler(source, &|compiler| compiler.compile(kernel, arguments))
}

impl<'s> Compiler<'s> {
    /// The marked functions that no other uses.
    fn kernel_names(&self) -> Vec<String> {
        let mut used = BTreeSet::new();
        for Closure { function, .. } in &self.jitted {
            visit_expressions(function, &mut |it| match it.kind {
                Kind::Name(name) if name != function.name => drop(used.insert(name)),
                _ => {}
            });
        }
        self.jitted.iter().map(|it| it.function.name).filter(|name| !used.contains(name)).map(String::from).collect()
    }

    pub fn choose(&mut self, wanted: Option<&str>) -> Result<Closure<'s>> {
        let named = |name: Option<&str>| self.jitted.iter().copied().find(|it| Some(it.function.name) == name);
        let closure = match named(wanted) {
            Some(closure) => closure,
            None => {
                let names = self.kernel_names();
                named(Some(&names[choose_kernel(&names, wanted, "@triton.jit")?])).unwrap_or(self.jitted[0])
            }
        };
        self.go_to(closure.function.span);
        closure.function.error.as_ref().map_or(Ok(closure), |error| self.fail_as_parsed(error))
    }

    fn compile(&mut self, wanted: Option<&str>, arguments: &[Argument]) -> Result<Kernel> {
        let closure = self.choose(wanted)?;
        let (function, settings) = (closure.function, self.settings(closure));
        let parameters = self.declared(closure, &settings)?;
        (self.kernel.name, self.kernel.span) = (function.name.into(), function.span);
        let values = self.values(closure, &parameters, &settings, arguments)?;
        let option =
            |name: &str, usual: u32| find(&values, name).map_or(Some(usual), |it| it.as_integer()?.try_into().ok());
        match (option("num_warps", DEFAULT_WARPS), option("num_stages", DEFAULT_STAGES)) {
            (Some(warps @ ..=MOST_WARPS), Some(stages)) if warps.is_power_of_two() => {
                (self.kernel.num_warps, self.kernel.num_stages) = (warps, stages)
            }
            _ => {
                return self.fail(format!(
                    "`num_warps` must be a power of two up to {MOST_WARPS}, and `num_stages` a whole number"
                ));
            }
        }
        self.open_frame(closure.scope, function.name, false)?;
        for (index, (parameter, (name, _))) in parameters.iter().zip(&function.parameters).enumerate() {
            self.spend(values.len() + settings.unspecialised.len())?;
            let is_named = |it: &Object| it.equals(&Object::text(name)) || it.as_integer() == Some(index as i128);
            let object = find(&values, name).cloned().unwrap_or(Object::None);
            let parts = DESCRIPTOR_PARTS.map(|part| find(&values, &[name, part].concat()));
            let object = self.specialise(parameter, object, parts, !settings.unspecialised.iter().any(is_named))?;
            self.bind(name, object);
        }
        self.inline(closure)?;
        self.span = function.body.last().map_or(function.span, |last| last.span);
        if self.frame.exit.is_some() {
            self.names().clear();
        }
        self.note(None)?;
        self.span = function.span;
        self.finish()
    }

    /// The value of each parameter and option, as host code sees it.
    fn values(
        &mut self,
        closure: Closure<'s>,
        parameters: &[Declared],
        settings: &Settings<'s>,
        arguments: &[Argument],
    ) -> Result<Values<'s>> {
        let (mut values, names) = (Values::new(), || parameters.iter().map(|it| it.name.as_str()));
        for (index, Argument { name, .. }) in arguments.iter().enumerate() {
            if arguments[..index].iter().any(|it| it.name == *name) {
                return self.fail(format!("the argument `{name}` is given twice"));
            } else if !among(name, OPTIONS) && !names().any(|known| known == owner(name)) {
                let known = if parameters.is_empty() { "none".into() } else { listed(names()) };
                return self.fail(format!("`{}` has no parameter `{name}`: it takes {known}", closure.function.name));
            }
        }
        // Tensors are listed in the order of the parameters.
        let mut ordered: Vec<_> = names().filter_map(|name| arguments.iter().find(|it| it.name == name)).collect();
        ordered.extend(arguments.iter().filter(|it| !names().any(|name| name == it.name)));
        for Argument { name, input } in ordered {
            let ty = parameters.iter().find(|it| it.name == *name).and_then(|it| it.ty);
            values.push((name.clone(), self.given(name, input, ty)?));
        }
        values.extend(settings.config.iter().rev().cloned());
        self.refuse_missing(parameters, &values, settings)?;
        for (name, default) in &closure.function.parameters {
            let is_set = find(&values, name).is_some() || find(&settings.heuristics, name).is_some();
            if let Some(default) = default.as_ref().filter(|_| !is_set) {
                values.push(((*name).into(), self.on_host(default, closure.scope)?));
            }
        }
        for (name, heuristic) in &settings.heuristics {
            self.spend(values.len())?;
            if find(&values, name).is_none() {
                let known: Vec<_> = values.iter().rev().map(|(name, object)| (name.as_str(), object.clone())).collect();
                let known = Arguments::of(vec![self.dictionary(&known)?]);
                let value = self
                    .call(heuristic, known)
                    .map_err(|error| error.with_hint(format!("give `{name}` as an argument")))?;
                values.push((name.clone(), value));
            }
        }
        Ok(values)
    }

    fn refuse_missing(&self, parameters: &[Declared], values: &Values<'s>, settings: &Settings<'s>) -> Result<()> {
        let missing: Vec<_> = parameters.iter().filter(|it| it.is_needed && find(values, &it.name).is_none()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let example = |it: &&Declared| format!("{}={}", it.name, if it.is_pointer { "iota:64" } else { "64" });
        let mut hint = format!(
            "give each a buffer or a number, as in {}",
            missing.iter().map(example).collect::<Vec<_>>().join(" ")
        );
        if let Some(doubt) = &settings.doubt {
            hint += &format!("; the lab could not read the kernel's decorators, since {}", doubt.message);
        }
        self.fail_with(
            format!("`{}` has no argument for {}", self.kernel.name, listed(missing.iter().map(|it| it.name.as_str()))),
            hint,
        )
    }

    fn given(&mut self, name: &str, input: &Input, annotation: Option<Type>) -> Result<Object<'s>> {
        Ok(match (input, input.as_word()) {
            (_, Some(word)) => match (&*word, word.strip_prefix("tl.")) {
                ("True" | "False", _) => Object::Bool(word == "True"),
                (_, Some(ty)) => {
                    Object::Type(Type::named(ty).ok_or_else(|| self.error(format!("`{word}` is not a type")))?)
                }
                _ => Type::named_on_host(&word)
                    .map_or_else(|| Object::text(word.trim_matches(['"', '\''])), Object::Type),
            },
            _ if *input == Input::NULL => Object::None,
            (Input::Integer(whole), _) => Object::Integer(*whole),
            (Input::Real(real), _) => Object::Real(*real),
            (Input::Buffer { fill: Fill::Data(sides), .. }, _) if owner(name) != name => {
                self.tuple(sides.iter().map(|&side| Object::Integer(side as i128)).collect())?
            }
            (Input::Buffer { shape, element, .. }, _) => {
                let element = annotation.map(Type::element).or(*element).unwrap_or(Scalar::F32).into();
                let (name, shape, span) = (name.into(), shape.clone(), self.span);
                let tensor = Array {
                    name,
                    space: Space::Global,
                    element,
                    shape,
                    start: 0,
                    contents: Vec::new(),
                    is_read_only: false,
                    span,
                };
                self.kernel.tensors.push(tensor);
                Object::Tensor(self.kernel.tensors.len() - 1)
            }
        })
    }

    /// What a kernel sees of an argument. An integer that is 1 becomes a constant, unless that is turned off.
    fn specialise(
        &mut self,
        parameter: &Declared,
        object: Object<'s>,
        parts: Parts<'_, 's>,
        folds_one: bool,
    ) -> Result<Object<'s>> {
        let name = &parameter.name;
        let ty = match (&object, parameter.ty) {
            (Object::Tensor(_), ty) if parameter.is_constexpr || matches!(ty, Some(Type::Number(_))) => {
                return self.fail(format!("`{name}` needs a number, such as {name}=64"));
            }
            (&Object::Tensor(tensor), _) => return self.pass_tensor(tensor, parts),
            (Object::Text(_), _) if parameter.is_pointer => {
                return self.fail(format!("`{name}` needs a buffer, such as {name}=iota:64"));
            }
            _ if parameter.is_constexpr || !object.is_number() => return Ok(object),
            (_, Some(Type::Pointer(_))) => {
                return self.fail(format!("`{name}` needs a buffer, such as {name}=iota:64"));
            }
            (_, Some(Type::Number(ty))) if ty.is_float() || object.as_integer().is_some_and(|it| fits(it, ty)) => ty,
            (_, Some(ty)) => return self.fail(format!("`{name}` needs a whole number that fits in {}", ty.name())),
            (Object::Integer(1), _) if folds_one => return Ok(object),
            (&Object::Integer(whole), _) => {
                match [Scalar::I32, Scalar::I64, Scalar::U64].into_iter().find(|&ty| fits(whole, ty)) {
                    Some(ty) => ty,
                    None => return self.fail(format!("`{name}` does not fit in 64 bits")),
                }
            }
            (Object::Bool(_), _) => Scalar::Bool,
            _ => Scalar::F32,
        };
        Ok(Object::Tile(self.constant(&object, ty, &[])))
    }

    /// A pointer to a tensor's start, or given a block's shape, the `TensorDescriptor` that the host would make.
    fn pass_tensor(&mut self, tensor: usize, [block, shape, strides]: Parts<'_, 's>) -> Result<Object<'s>> {
        let base = Object::Tile(self.compute(
            Op::Constant(pointer(tensor, 0)),
            &[],
            Type::Pointer(self.kernel.element(tensor)),
            &[],
        ));
        let Some(block) = block else {
            let name = &self.kernel.tensors[tensor].name;
            let message = format!("a descriptor needs the shape of its block, as in {name}.box=16x32");
            return if shape.or(strides).is_some() { self.fail(message) } else { Ok(base) };
        };
        let own_shape = self.attribute(&Object::Tensor(tensor), "shape")?;
        let own_strides = self.call_method(Object::Tensor(tensor), "stride", Arguments::of(Vec::new()))?;
        let strides = strides.unwrap_or(&own_strides);
        let strides = if strides.is_number() { self.tuple(vec![strides.clone()])? } else { strides.clone() };
        self.make_window(Route::Descriptor, [&base, shape.unwrap_or(&own_shape), &strides, &Object::None], block)
    }
}
