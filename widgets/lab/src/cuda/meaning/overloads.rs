//! Chooses among the functions that share a name.

use std::cmp::Ordering;

use super::conversions::Fit;
use super::deduction::specificity_of_parameters;
use super::{Argument, InstanceId, ItemId, Kind, Rank, Type};
use crate::cuda::compiler::Compiler;
use crate::cuda::lower::{Category, Operand, Place, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::counted;

/// The functions that a name stands for.
#[derive(Clone)]
pub struct Overloads<'t> {
    pub name: &'t str,
    pub items: Vec<ItemId>,
    /// The template arguments that were written after the name.
    pub explicit: Option<Vec<Argument>>,
    /// Whether a builtin of this name is among them.
    pub sees_builtins: bool,
}

/// The object that member functions would be called on.
#[derive(Clone, Copy)]
pub enum Receiver {
    None,
    Object(Operand),
    /// For an operator, whose left side is the object if the function is a member.
    FirstArgument,
}

/// A function that could take a call.
pub struct Candidate {
    pub instance: InstanceId,
    /// For the object, if there is one, and for each argument.
    fits: Vec<Fit>,
}

impl Candidate {
    pub fn ranks(&self) -> impl Iterator<Item = Rank> + '_ {
        self.fits.iter().map(|fit| fit.rank)
    }

    pub fn worst(&self) -> Rank {
        self.ranks().max().unwrap_or(Rank::Exact)
    }
}

impl<'t> Compiler<'t> {
    /// The functions of a set that could take a call, and why one of the others could not be read.
    pub fn candidates(
        &mut self,
        set: &Overloads<'t>,
        receiver: Receiver,
        arguments: &[Operand],
        allows_calls: bool,
    ) -> Result<(Vec<Candidate>, Option<Diagnostic>)> {
        let (mut candidates, mut failure, mut items) = (Vec::new(), None, set.items.clone());
        items.sort_unstable();
        items.dedup();
        for id in items {
            let item = self.known.items[id];
            if item.is_outside || item.is_specialisation() {
                continue;
            }
            let is_member = self.known.tables[item.table].record().is_some()
                && item.function().is_some_and(|it| !it.specifiers.is_friend);
            let (object, rest) = match (receiver, arguments) {
                (Receiver::Object(object), _) => (Some(object), arguments),
                (Receiver::FirstArgument, [first, rest @ ..]) if is_member => (Some(*first), rest),
                _ => (None, arguments),
            };
            if item.function().is_some_and(|function| !takes_count(function, rest.len())) {
                continue;
            }
            match self.attempt(|c| c.instance_for_call(id, set.explicit.as_deref(), rest)) {
                Ok(instance) => candidates.extend(self.candidate(instance, object, rest, allows_calls)?),
                Err(error) => failure = Some(error),
            }
        }
        self.charge(0)?;
        Ok((candidates, failure))
    }

    fn candidate(
        &mut self,
        id: InstanceId,
        object: Option<Operand>,
        arguments: &[Operand],
        allows_calls: bool,
    ) -> Result<Option<Candidate>> {
        let instance = self.instance(id);
        let (prototype, parameters) = (&instance.source.prototype, instance.parameters.clone());
        let is_free_of_object = instance.receiver.is_none_or(|record| self.is_closure(record));
        if parameters.iter().skip(arguments.len()).any(|parameter| parameter.1.default.is_none())
            || (arguments.len() > parameters.len() && !prototype.is_variadic)
        {
            return Ok(None);
        }
        let object_fit = object.map(|object| {
            if is_free_of_object { Rank::Exact.into() } else { self.receiver_fit(object, prototype.is_const) }
        });
        let mut fits = Vec::from_iter(object_fit);
        for (index, &argument) in arguments.iter().enumerate() {
            let fit = parameters
                .get(index)
                .map_or(Ok(Some(Rank::Ellipsis.into())), |parameter| self.fit(argument, parameter.0, allows_calls))?;
            let Some(fit) = fit else { return Ok(None) };
            fits.push(fit);
        }
        Ok(Some(Candidate { instance: id, fits }))
    }

    /// Which of two candidates C++ prefers, if either.
    fn preference(&self, a: &Candidate, b: &Candidate) -> Option<Ordering> {
        let has = |order| a.fits.iter().zip(&b.fits).any(|(a, b)| a.compare(b) == order);
        let is_lenient = |candidate: &Candidate| candidate.worst() == Rank::Lenient;
        match (has(Ordering::Less), has(Ordering::Greater)) {
            _ if is_lenient(a) != is_lenient(b) => Some(is_lenient(a).cmp(&is_lenient(b))),
            (true, true) => None,
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => Some(self.standing(b.instance).cmp(&self.standing(a.instance))),
        }
    }

    /// What decides between functions that fit equally well. More is better.
    fn standing(&self, id: InstanceId) -> (bool, usize, bool, bool) {
        let (instance, side) = (self.instance(id), self.code.side);
        let (source, template) = (instance.source, self.known.items[instance.item].template);
        let specificity =
            template.map_or(0, |parameters| specificity_of_parameters(parameters, &source.prototype.parameters));
        let suits_side = match side {
            Side::Device => source.specifiers.is_device,
            Side::Host => source.specifiers.is_host || !source.specifiers.is_device,
        };
        (template.is_none(), specificity, !source.is_built_in(), suits_side)
    }

    /// The best candidate. Where C++ finds the call ambiguous, it is the first of the best, with a warning.
    pub fn best(&mut self, mut candidates: Vec<Candidate>) -> Option<Candidate> {
        let mut best = 0;
        for index in 1..candidates.len() {
            if self.preference(&candidates[index], &candidates[best]) == Some(Ordering::Less) {
                best = index;
            }
        }
        let best = (best < candidates.len()).then(|| candidates.swap_remove(best))?;
        let chosen = self.instance(best.instance);
        let is_rival = |other: &Candidate| {
            let instance = self.instance(other.instance);
            let is_tie =
                self.preference(&best, other).is_none_or(|order| order.is_eq() && instance.arguments.is_empty());
            is_tie && !instance.source.is_built_in() && !instance.has_same_parameters(chosen)
        };
        if !chosen.source.is_built_in() && candidates.iter().any(is_rival) {
            let problem =
                format!("more than one `{}` fits these arguments equally well", self.instance_name(best.instance));
            self.warn(&problem, "cast the arguments to the types that you mean");
        }
        Some(best)
    }

    /// Says why no function of a set takes some arguments.
    pub fn no_match(&mut self, set: &Overloads<'t>, arguments: &[Operand], failure: Option<Diagnostic>) -> Diagnostic {
        let error = self.error(format!("`{}` cannot be called with `{}`", set.name, self.spell_arguments(arguments)));
        let functions: Vec<_> =
            set.items.iter().filter_map(|&item| Some((item, self.known.items[item].function()?))).collect();
        let is_readers = |failure: &Diagnostic| failure.span.is_some_and(|span| span.is_readers());
        match (failure, &functions[..]) {
            (Some(failure), _)
                if is_readers(&failure) && (functions.len() <= 1 || functions.iter().all(|it| !it.1.is_built_in())) =>
            {
                failure
            }
            (_, [(_, only)]) if !takes_count(only, arguments.len()) => {
                error.with_hint(format!("it takes {}", counted(only.prototype.parameters.len(), "argument")))
            }
            (_, [(item, _), ..]) if functions.len() <= 2 => match self
                .attempt(|c| c.instance_for_call(*item, set.explicit.as_deref(), arguments))
            {
                Ok(instance) => error
                    .with_hint(format!("it takes `{}`", self.spell_list(self.instance(instance).parameter_types()))),
                Err(_) => error,
            },
            _ => error,
        }
    }

    /// Turns the name of just one function into that function. Any other operand stays as it is.
    pub fn single_function(&mut self, operand: Operand) -> Result<Operand> {
        let Kind::Overloads(set) = operand.ty.kind else { return Ok(operand) };
        let instances = self.complete_instances(set)?;
        let is_builtin = self.known.overloads[set as usize].sees_builtins
            && crate::builtins::named(self.known.overloads[set as usize].name).is_some();
        match instances[..] {
            [first, ..]
                if !is_builtin
                    && instances
                        .iter()
                        .all(|&other| self.instance(other).has_same_parameters(self.instance(first))) =>
            {
                self.function_operand(first)
            }
            _ => Ok(operand),
        }
    }

    /// The instances of a set's functions that need no arguments to be deduced from.
    fn complete_instances(&mut self, set: u32) -> Result<Vec<InstanceId>> {
        let set = self.known.overloads[set as usize].clone();
        let items: Vec<_> =
            set.items.iter().copied().filter(|&item| !self.known.items[item].is_specialisation()).collect();
        let instances = items
            .into_iter()
            .filter_map(|item| self.attempt(|c| c.instance_for_call(item, set.explicit.as_deref(), &[])).ok());
        let instances = instances.collect();
        self.charge(0).map(|()| instances)
    }

    /// The function of a set that a pointer of some type can point to.
    pub fn function_matching(&mut self, set: u32, pointer: Type) -> Result<Option<InstanceId>> {
        let Some(wanted) = self.function_type(pointer) else {
            let single = self.single_function(self.operand(Kind::Overloads(set), Place::Nowhere, Category::Lvalue))?;
            let is_untyped = self.pointee(pointer).is_some_and(Type::is_void);
            return Ok(if let (Place::Function(instance), true) = (single.place, is_untyped) {
                Some(instance)
            } else {
                None
            });
        };
        let arguments: Vec<_> = wanted.parameters.iter().map(|&ty| self.stand_in(ty)).collect();
        let set = self.known.overloads[set as usize].clone();
        let mut candidates = self.candidates(&set, Receiver::None, &arguments, false)?.0;
        candidates.retain(|candidate| {
            self.instance(candidate.instance).parameter_types().eq(wanted.parameters.iter().copied())
        });
        Ok(self.best(candidates).map(|best| best.instance))
    }
}

/// Whether a function as written could take this many arguments.
pub fn takes_count(function: &crate::cuda::tree::Function, count: usize) -> bool {
    let (prototype, parameters) = (&function.prototype, &function.prototype.parameters);
    let least = parameters.iter().filter(|parameter| parameter.default.is_none() && parameter.pack.is_none()).count();
    let is_open = prototype.is_variadic || parameters.iter().any(|parameter| parameter.pack.is_some());
    count >= least && (is_open || count <= parameters.len())
}
