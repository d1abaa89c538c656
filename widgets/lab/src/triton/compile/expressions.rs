//! Expressions, in a kernel and in host code.

use super::Compiler;
use super::advice::POINTER_IS_NO_TENSOR;
use super::calls::Arguments;
use super::object::Object;
use crate::diagnostic::Result;
use crate::limits;
use crate::python::tree::{Argument, Expression, Full, Kind, Link};
use crate::source::Span;
use crate::syntax::unescaped;

type Clause<'s> = (Option<Expression<'s>>, Expression<'s>);

/// The span of a name, with the attributes that follow it.
fn dotted_span(expression: &Expression) -> Option<Span> {
    match &expression.kind {
        Kind::Name(_) => Some(expression.span),
        Kind::Attribute(base, name) => {
            dotted_span(base).map(|span| span.with_length(span.length + 1 + name.chars().count() as u32))
        }
        _ => None,
    }
}

impl<'s> Compiler<'s> {
    pub fn expression(&mut self, expression: &'s Expression<'s>) -> Result<Object<'s>> {
        self.go_to(expression.span);
        self.enter()?;
        let object = self.evaluate(expression);
        self.leave(object)
    }

    fn evaluate(&mut self, expression: &'s Expression<'s>) -> Result<Object<'s>> {
        match &expression.kind {
            Kind::Name(name) => self.look_up(name),
            Kind::Integer(whole) => Ok(Object::Integer((*whole).into())),
            Kind::Real(real) => Ok(Object::Real(*real)),
            Kind::Imaginary(_) => self.fail("Triton has no complex numbers"),
            Kind::Text(text) => self.spend(text.len()).map(|()| Object::text(&unescaped(text))),
            Kind::Tuple(items) | Kind::List(items) => self.sequence(items).and_then(|items| self.tuple(items)),
            Kind::Attribute(base, name) => {
                let base = self.expression(base)?;
                self.go_to(dotted_span(expression).unwrap_or(expression.span));
                self.attribute(&base, name)
            }
            Kind::Index(base, index) => self.index(base, index),
            Kind::Slice(_) => self.fail("a slice can stand only in the brackets after a tile or a tuple"),
            Kind::Call(callee, arguments) => self.call_expression(callee, arguments),
            Kind::Unary(sign, operand) => {
                let operand = self.expression(operand)?;
                self.go_to(expression.span);
                self.unary(sign, &operand)
            }
            Kind::Arithmetic(first, links) => self.arithmetic(first, links),
            Kind::Comparison(first, links) => self.comparison(first, links),
            Kind::Logic(is_and, operands) => self.logic(*is_and, operands),
            Kind::Choice(parts) => self.choice(parts),
            Kind::Full(full) => self.full_expression(full),
        }
    }

    fn sequence(&mut self, items: &'s [Expression<'s>]) -> Result<Vec<Object<'s>>> {
        let mut objects = Vec::new();
        for item in items {
            match &item.kind {
                Kind::Unary("*", inner) => objects.extend(self.expression(inner).and_then(|it| self.elements(&it))?),
                _ => objects.push(self.expression(item)?),
            }
            if objects.len() > limits::COLLECTION_ITEMS {
                break;
            }
        }
        Ok(objects)
    }

    fn full_expression(&mut self, full: &'s Full<'s>) -> Result<Object<'s>> {
        match full {
            Full::Dictionary(_) | Full::Lambda(..) if !self.frame.is_host => {
                self.fail("a kernel cannot use a dictionary or a lambda")
            }
            Full::Dictionary(items) => self.sequence(items).and_then(|items| self.items(items)).map(Object::Dictionary),
            Full::Lambda(parameters, body) => Ok(Object::Lambda { parameters, body, scope: self.frame.scope }),
            Full::Comprehension(element, clauses) => {
                let (outer, mut results) = (self.frame.scope, Vec::new());
                // A kernel's own names must not look like globals, so only host code gets a scope for this.
                if self.frame.is_host {
                    self.frame.scope = self.new_scope(outer)?;
                }
                let outcome = self.comprehend(element, clauses, &mut results);
                self.frame.scope = outer;
                outcome.and_then(|()| self.tuple(results))
            }
            Full::Format(text) => self.format(text),
            Full::Unreadable(error) => self.fail_as_parsed(error),
        }
    }

    fn comprehend(
        &mut self,
        element: &'s Expression<'s>,
        clauses: &'s [Clause<'s>],
        results: &mut Vec<Object<'s>>,
    ) -> Result<()> {
        let Some(((target, source), rest)) = clauses.split_first() else {
            results.push(self.expression(element)?);
            return if results.len() > limits::COLLECTION_ITEMS {
                self.fail("this list is too long for the lab")
            } else {
                Ok(())
            };
        };
        if matches!(&source.kind, Kind::Call(function, _) if matches!(function.kind, Kind::Name("range"))) {
            self.warn("a comprehension over a `range`", "go over a tuple, or loop with `tl.static_range`");
        }
        let source = self.expression(source)?;
        let turns = match target {
            Some(_) => self.elements(&source)?,
            None => Vec::from_iter(self.truth(&source)?.then_some(Object::None)),
        };
        for item in turns {
            target.iter().try_for_each(|target| self.assign(target, item.clone()))?;
            self.enter()?;
            let outcome = self.comprehend(element, rest, results);
            self.leave(outcome)?;
        }
        Ok(())
    }

    /// An f-string, in which the function's own names are filled in.
    fn format(&mut self, mut rest: &str) -> Result<Object<'s>> {
        let mut text = String::new();
        while let Some((before, (name, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            let known = self.names().get(name).map(|binding| binding.object.clone());
            if matches!(known, Some(Object::Tile(_))) {
                return self.fail_with(
                    format!("an f-string takes only constexprs, and `{name}` is none"),
                    format!("write `print(\"{name}\", {name})`"),
                );
            }
            let shown = known.map_or_else(|| format!("{{{name}}}"), |object| self.show(&object));
            self.spend(before.len() + shown.len() + name.len())?;
            (text, rest) = (text + before + &shown, after);
        }
        self.spend(rest.len()).map(|()| Object::text(&(text + rest)))
    }

    fn arithmetic(&mut self, first: &'s Expression<'s>, links: &'s [Link<'s>]) -> Result<Object<'s>> {
        let first = self.expression(first)?;
        links.iter().try_fold(first, |left, link| self.link(&left, link))
    }

    pub fn link(&mut self, left: &Object<'s>, link: &'s Link<'s>) -> Result<Object<'s>> {
        let right = self.expression(&link.operand)?;
        self.go_to(link.span);
        self.binary(link.sign, left, &right)
    }

    fn comparison(&mut self, first: &'s Expression<'s>, links: &'s [Link<'s>]) -> Result<Object<'s>> {
        if links.len() > 1 && !self.frame.is_host {
            self.go_to(links[1].span);
            return self
                .fail_with("Triton cannot chain comparisons", "put each in brackets, as in `(a < b) & (b < c)`");
        }
        let (mut left, mut result) = (self.expression(first)?, Object::None);
        for link in links {
            let right = self.expression(&link.operand)?;
            self.go_to(link.span);
            (result, left) = (self.binary(link.sign, &left, &right)?, right);
            if matches!(result, Object::Bool(false)) {
                break;
            }
        }
        Ok(result)
    }

    /// A constant can cut the rest short. Values of the run cannot: all are worked out, and combined.
    fn logic(&mut self, is_and: bool, operands: &'s [Expression<'s>]) -> Result<Object<'s>> {
        let (mut combined, mut last) = (None, Object::None);
        for operand in operands {
            last = self.expression(operand)?;
            if let Object::Tile(_) = last {
                combined = Some(match combined {
                    Some(known) => self.logical(is_and, &known, &last)?,
                    None => last.clone(),
                });
            } else if self.truth(&last)? != is_and {
                return Ok(last);
            }
        }
        Ok(combined.unwrap_or(last))
    }

    fn index(&mut self, base: &'s Expression<'s>, index: &'s Expression<'s>) -> Result<Object<'s>> {
        let object = self.expression(base)?;
        if let (Kind::Attribute(_, "shape"), Object::Tuple(items), Kind::Integer(_) | Kind::Unary(..)) =
            (&base.kind, &object, &index.kind)
            && items.list.is_empty()
        {
            return self.fail_with("a scalar or a single pointer has no axes", POINTER_IS_NO_TENSOR);
        }
        match (&object, &index.kind) {
            (&Object::Tile(value), Kind::Tuple(items)) => self.add_axes(value, items),
            (&Object::Tile(value), _) => self.add_axes(value, std::slice::from_ref(index)),
            (_, Kind::Slice(parts)) => {
                let (parts, mut items) = (self.sequence(parts)?, self.elements(&object)?);
                let (length, bound) = (items.len() as i128, |index: usize| parts.get(index).filter(|it| !it.is_none()));
                let place = |index: usize, usual: i128| {
                    let place = bound(index).map_or(Ok(usual), |it| self.integer(it, "the end of a slice"))?;
                    Result::Ok(if place < 0 { place + length } else { place }.clamp(0, length) as usize)
                };
                match bound(2).map(Object::as_integer) {
                    None => items = items.get(place(0, 0)?..place(1, length)?).unwrap_or_default().to_vec(),
                    Some(Some(-1)) if bound(0).or(bound(1)).is_none() => items.reverse(),
                    _ => return self.fail("the lab slices a tuple only with no step, or as `[::-1]`"),
                }
                self.tuple(items)
            }
            _ => self.expression(index).and_then(|index| self.subscript(&object, &index)),
        }
    }

    pub fn subscript(&mut self, object: &Object<'s>, index: &Object<'s>) -> Result<Object<'s>> {
        self.spend(object.weight())?;
        let found = match object {
            Object::Tuple(items) => {
                let place = self.integer(index, "the index of a tuple")?;
                let place = if place < 0 { place + items.list.len() as i128 } else { place };
                usize::try_from(place).ok().and_then(|place| items.list.get(place))
            }
            _ => object.entry(index),
        };
        found
            .cloned()
            .ok_or_else(|| self.error(format!("{} has no item `{}`", self.describe(object), self.show(index))))
    }

    fn call_expression(&mut self, callee: &'s Expression<'s>, arguments: &'s [Argument<'s>]) -> Result<Object<'s>> {
        let (base, method) = match &callee.kind {
            Kind::Attribute(base, method) => (&**base, Some(*method)),
            _ => (callee, None),
        };
        let (object, arguments) = (self.expression(base)?, self.arguments(arguments)?);
        self.go_to(dotted_span(callee).unwrap_or(callee.span));
        match method {
            Some(method) => self.call_method(object, method, arguments),
            None => self.call(&object, arguments),
        }
    }

    pub fn arguments(&mut self, arguments: &'s [Argument<'s>]) -> Result<Arguments<'s>> {
        let mut given = Arguments::of(Vec::new());
        for Argument { name, value } in arguments {
            let object = self.expression(value)?;
            match *name {
                "" => given.positional.push(object),
                "*" => given.positional.extend(self.elements(&object)?),
                "**" => return self.fail("the lab does not follow `**` in a call"),
                _ => given.named.push((name, object)),
            }
            if given.positional.len() + given.named.len() > limits::COLLECTION_ITEMS {
                return self.fail("this call has too many arguments");
            }
        }
        Ok(given)
    }
}
