//! Chooses which function a call means: among overloads, constructors, conversions and operators.

use super::compiler::Compiler;
use super::index::{CONSTRUCTOR, CONVERSION, Declaration, Sort};
use super::names::{Overloads, Scope};
use super::operand::{Operand, Place};
use super::specifiers::Declarator;
use super::templates::{Deduced, TemplateArgument};
use super::types::{Kind, Type};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy)]
pub struct Parameter<'t> {
    pub declarator: Declarator<'t>,
    /// The place of its default value.
    pub default: Option<usize>,
}

/// A function with its template parameters bound.
#[derive(Clone)]
pub struct Signature<'t> {
    pub declaration: Declaration<'t>,
    /// The place of the `(` before its parameters.
    pub open: usize,
    /// The scope that holds the function, and the one with its template parameters too.
    pub outer: Scope,
    pub scope: Scope,
    pub arguments: Vec<TemplateArgument>,
    pub parameters: Vec<Parameter<'t>>,
}

/// The function that suits some arguments best and their distance from it, or else why one did not suit.
type Choice<'t> = std::result::Result<(Signature<'t>, u32), Option<Diagnostic>>;

impl<'t> Compiler<'t> {
    /// Parses `(…)` or `{…}` as a list of expressions.
    pub fn arguments(&mut self) -> Result<Vec<Operand>> {
        let (close, mut arguments) = (if self.advance() == "(" { ")" } else { "}" }, Vec::new());
        while !self.eat(close) {
            arguments.push(if self.peek() == "{" { self.list() } else { self.bracketed(Self::assignment)? });
            if self.peek() != close && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(arguments)
    }

    fn list(&mut self) -> Operand {
        self.deferred.push((self.at, self.scope));
        self.skip();
        self.operand(Kind::List(self.deferred.len() as u32 - 1), Place::Nowhere)
    }

    /// Parses the arguments and makes the call.
    pub fn call(&mut self, overloads: &Overloads<'t>) -> Result<Operand> {
        let span = self.builder.span;
        let arguments = self.arguments()?;
        self.builder.span = span;
        let choice = self.best(overloads, &arguments, true);
        let is_close = matches!(choice, Ok((_, distance)) if distance <= 1);
        let has_struct = arguments.iter().any(|argument| argument.ty.is_record());
        if overloads.this.is_none()
            && !is_close
            && !(has_struct && choice.is_ok())
            && let Some(result) = self.intrinsic(overloads.name, &arguments)?
        {
            return Ok(result);
        }
        self.invoke(overloads, choice, &arguments)
    }

    fn invoke(&mut self, overloads: &Overloads<'t>, choice: Choice<'t>, arguments: &[Operand]) -> Result<Operand> {
        let name = match overloads.this {
            Some(this) if overloads.name == CONSTRUCTOR => self.spell(this.ty),
            _ => overloads.name.into(),
        };
        match choice {
            Ok((signature, _)) => self.inline(&signature, overloads.this, arguments),
            Err(Some(error)) => Err(error),
            Err(None) if overloads.candidates.is_empty() => Err(self.undeclared(&name)),
            Err(None) => {
                let types: Vec<_> = arguments.iter().map(|argument| self.spell(argument.ty)).collect();
                Err(self.error(format!("`{name}` cannot be called with `({})`", types.join(", "))))
            }
        }
    }

    fn best(&mut self, overloads: &Overloads<'t>, arguments: &[Operand], allows_calls: bool) -> Choice<'t> {
        let (mut best, mut why): (Option<(Signature, u32)>, _) = (None, None);
        for (declaration, scope) in &overloads.candidates {
            let fitted = self.check_callable(declaration).and_then(|()| {
                let Some(signature) = self.deduce(declaration, *scope, &overloads.explicit, arguments)? else {
                    return Ok(None);
                };
                // A template whose result has no type, as with `enable_if`, is no candidate.
                self.return_type(&signature)?;
                Ok(self.fit(&signature, arguments, allows_calls)?.map(|distance| (signature, distance)))
            });
            let rank = |(signature, distance): &(Signature, u32)| (*distance, !signature.arguments.is_empty());
            match fitted {
                Ok(Some(new)) if best.as_ref().is_none_or(|old| rank(&new) < rank(old)) => best = Some(new),
                Err(error) if !self.unit.is_built_in(declaration) || overloads.candidates.len() == 1 => {
                    why = why.or(Some(error))
                }
                _ => {}
            }
        }
        best.ok_or(why)
    }

    fn check_callable(&self, declaration: &Declaration) -> Result<()> {
        let is_marked = |word| self.unit.is_marked(declaration, word);
        let name = if declaration.name == CONSTRUCTOR { self.unit.text(declaration.at) } else { declaration.name };
        if is_marked("__global__") {
            self.unsupported("launching one kernel from another")
        } else if self.unit.is_built_in(declaration) || is_marked("__device__") || is_marked("constexpr") {
            Ok(())
        } else {
            Err(self.error(format!("`{name}` is a host function: mark it `__device__` to call it from a kernel")))
        }
    }

    /// A function's signature for a call with these arguments, unless it is specialised for others.
    pub fn deduce(
        &mut self,
        declaration: &Declaration<'t>,
        outer: Scope,
        explicit: &[TemplateArgument],
        arguments: &[Operand],
    ) -> Result<Option<Signature<'t>>> {
        let Sort::Function(open) = declaration.sort else { return Ok(None) };
        let mut deduced: Deduced = explicit.iter().copied().map(Some).collect();
        if declaration.template.is_some_and(|open| self.unit.text(open + 1) == ">") {
            if self.is_specialisation(declaration)
                && !self.specialised_for(declaration, outer, None)?.0.starts_with(explicit)
            {
                return Ok(None);
            }
            deduced.clear();
        } else if declaration.template.is_some() && !arguments.is_empty() {
            let patterns = self.visit(open, outer, |c| {
                c.enter_declaration(declaration, &deduced, true)?;
                c.parameters(true)
            })?;
            for (pattern, argument) in patterns.iter().zip(arguments) {
                let pattern = pattern.declarator.ty;
                let actual = if self.referent(pattern).is_some() { argument.ty } else { self.decayed(argument.ty)? };
                self.unify(pattern, actual, &mut deduced)?;
            }
        }
        self.visit(open, outer, |c| {
            let arguments = c.enter_declaration(declaration, &deduced, false)?;
            let (scope, mut parameters) = (c.scope, c.parameters(false)?);
            c.adopt_defaults(declaration.name, &mut parameters);
            Ok(Some(Signature { declaration: *declaration, open, outer, scope, arguments, parameters }))
        })
    }

    /// Takes the default arguments from the function's prototype.
    fn adopt_defaults(&mut self, name: &str, parameters: &mut [Parameter<'t>]) {
        self.work += self.unit.prototypes.len() as u64;
        for &(_, open) in self.unit.prototypes.iter().filter(|prototype| prototype.0 == name) {
            let theirs = self.visit(open, self.scope, |c| c.parameters(false)).unwrap_or_default();
            if theirs.iter().map(|it| it.declarator.ty.kind).eq(parameters.iter().map(|it| it.declarator.ty.kind)) {
                parameters
                    .iter_mut()
                    .zip(theirs)
                    .for_each(|(ours, theirs)| ours.default = ours.default.or(theirs.default));
            }
        }
    }

    /// Parses a list of parameters. While deducing, one that cannot be parsed yet takes no part.
    pub fn parameters(&mut self, is_deducing: bool) -> Result<Vec<Parameter<'t>>> {
        self.expect("(")?;
        self.at += usize::from(self.peek() == "void" && self.ahead(1) == ")");
        let mut parameters = Vec::new();
        while !self.eat(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let start = self.at;
            let mut declarator = match self.specifiers().and_then(|specifiers| self.declarator(specifiers.ty)) {
                Err(_) if is_deducing => {
                    self.skip_to(self.unit.find_outside_angles(start, &[","]));
                    Declarator { name: "", at: start, ty: Kind::Void.into() }
                }
                declarator => declarator?,
            };
            if matches!(declarator.ty.kind, Kind::Array(..)) {
                declarator.ty = self.decayed(declarator.ty)?;
            }
            let default = self.eat("=").then_some(self.at);
            if default.is_some() {
                self.skip_to(self.unit.find_outside_angles(self.at, &[","]));
            }
            parameters.push(Parameter { declarator, default });
        }
        Ok(parameters)
    }

    /// How far arguments are from a function's parameters, if they can be passed to them.
    pub fn fit(&mut self, signature: &Signature, arguments: &[Operand], allows_calls: bool) -> Result<Option<u32>> {
        let Some(rest) = signature.parameters.get(arguments.len()..) else { return Ok(None) };
        let mut total = rest.iter().all(|parameter| parameter.default.is_some()).then_some(0);
        for (parameter, &argument) in signature.parameters.iter().zip(arguments) {
            let ty = self.deduce_auto(parameter.declarator.ty, argument.ty)?;
            total = total.zip(self.distance(argument, ty, allows_calls)?).map(|(total, distance)| total + distance);
        }
        Ok(total)
    }

    /// The methods of an object that have a name.
    pub fn methods(&mut self, this: Operand, name: &'t str) -> Overloads<'t> {
        let mut overloads = Overloads { name, this: Some(this), ..Overloads::default() };
        if let Kind::Record(record) = this.ty.kind {
            let scope = self.records[record as usize].scope;
            overloads.candidates = self.members_named(record, name).into_iter().map(|it| (it, scope)).collect();
        }
        overloads
    }

    pub fn call_method(&mut self, this: Operand, name: &'t str, arguments: &[Operand]) -> Result<Operand> {
        let overloads = self.methods(this, name);
        let choice = self.best(&overloads, arguments, true);
        self.invoke(&overloads, choice, arguments)
    }

    pub fn has_default_constructor(&mut self, object: Operand) -> bool {
        let constructors = self.methods(object, CONSTRUCTOR);
        self.best(&constructors, &[], false).is_ok()
    }

    /// Calls the operator that a struct among the operands overloads, if there is one.
    pub fn overloaded(&mut self, sign: &'t str, operands: &[Operand]) -> Result<Option<Operand>> {
        if !operands.iter().any(|operand| operand.ty.is_record()) {
            return Ok(None);
        }
        let methods = self.methods(operands[0], sign);
        if let Ok((signature, _)) = self.best(&methods, &operands[1..], true) {
            return self.inline(&signature, methods.this, &operands[1..]).map(Some);
        }
        let candidates = self.visible(sign, None).into_iter().map(|it| (it, Scope::FILE)).collect();
        match self.best(&Overloads { name: sign, candidates, ..Overloads::default() }, operands, true) {
            Ok((signature, _)) => self.inline(&signature, None, operands).map(Some),
            Err(_) => Ok(None),
        }
    }

    /// The conversion operator or the constructor that turns an operand into another type.
    pub fn converter(&mut self, operand: Operand, to: Type) -> Result<Option<Signature<'t>>> {
        let mut best = None;
        for (declaration, scope) in self.methods(operand, CONVERSION).candidates {
            let Some(signature) = self.deduce(&declaration, scope, &[], &[])? else { continue };
            let ty = self.return_type(&signature)?;
            let result = Operand { ty: self.referent(ty).unwrap_or(ty), ..operand };
            if let Some(distance) = self.distance(result, to, false)?
                && best.as_ref().is_none_or(|&(_, least)| distance < least)
            {
                best = Some((signature, distance));
            }
        }
        let constructors = self.methods(Operand { ty: to, ..operand }, CONSTRUCTOR);
        Ok(best.or_else(|| self.best(&constructors, &[operand], false).ok()).map(|(signature, _)| signature))
    }

    pub fn convert_by_call(&mut self, operand: Operand, to: Type) -> Result<Operand> {
        match self.converter(operand, to)? {
            Some(signature) if signature.declaration.name == CONSTRUCTOR => {
                let object = self.temporary(to)?;
                self.inline(&signature, Some(object), &[operand])?;
                Ok(object)
            }
            Some(signature) => {
                let result = self.inline(&signature, Some(operand), &[])?;
                self.cast(result, to)
            }
            None => Err(self.error(format!("a `{}` cannot be cast to `{}`", self.spell(operand.ty), self.spell(to)))),
        }
    }

    /// The error for a name that means nothing.
    pub fn undeclared(&self, name: &str) -> Diagnostic {
        const MISSING: [(&str, &str); 9] = [
            ("tex1D tex2D tex3D texCubemap surf cudaTextureObject_t cudaSurfaceObject_t", "textures and surfaces"),
            ("fragment load_matrix_sync mma_sync", "tensor-core operations"),
            ("curand", "cuRAND"),
            ("BlockReduce BlockScan WarpReduce WarpScan BlockLoad", "CUB"),
            ("memcpy_async __pipeline pipeline barrier", "asynchronous copies and barriers"),
            ("malloc new delete", "allocating memory in a kernel"),
            ("clock", "clocks, as it counts and does not time"),
            ("this_cluster cluster_group", "clusters"),
            ("binary_partition labeled_partition", "labelled partitions"),
        ];
        match MISSING.iter().find(|(names, _)| names.split(' ').any(|start| name.starts_with(start))) {
            Some((_, what)) => self.error(format!("`{name}` is not declared: the lab does not support {what}")),
            None => self.error(format!("`{name}` is not declared (the lab reads no `#include` files)")),
        }
    }
}
