//! Expressions: the choice among their forms, and names, lists and folds.

use super::{Category, Operand, Place, Side};
use crate::builtins;
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{Argument, Entity, Kind, Overloads, Type, Wanted};
use crate::cuda::number::Number;
use crate::cuda::tree::{Expression, Fold, Form, Initialiser, Name, TemplateArgument};
use crate::diagnostic::Result;
use crate::ir::Scalar::U64;
use crate::ir::{Special, Value};

impl<'t> Compiler<'t> {
    pub fn expression(&mut self, expression: &'t Expression<'t>) -> Result<Operand> {
        self.point_at(expression.span);
        match &expression.form {
            Form::Number(ty, bits) => Ok(self.value(*ty, Value::from_bits(ty.scalar(), *bits))),
            Form::Null => Ok(self.value(Kind::Null, Value::from_bits(U64, 0))),
            Form::Text(bytes) => self.text(bytes),
            Form::Name(name) => self.named_operand(name),
            Form::Parenthesised(inner) => self.nested(|c| c.expression(inner)),
            _ => self.nested(|c| c.compound_expression(expression)),
        }
    }

    /// Each form has a function of its own, which keeps this one's share of the stack small.
    fn compound_expression(&mut self, expression: &'t Expression<'t>) -> Result<Operand> {
        match &expression.form {
            Form::This => self.this(),
            Form::Prefix(sign, inner) => self.unary_expression(sign, inner, expression.span, false),
            Form::Postfix(sign, inner) => self.unary_expression(sign, inner, expression.span, true),
            Form::Chain(first, links) => self.chain_of_operators(first, links),
            Form::Assignment(sign, sides) => self.assignment(sign, sides, expression.span),
            Form::Conditional(parts) => self.conditional(parts),
            Form::Call(callee, arguments) => self.call(callee, arguments),
            Form::Launch(kernel, configuration, arguments) => self.launch(kernel, configuration, arguments),
            Form::Index(parts) => self.subscript(parts, expression.span),
            Form::Member(object, is_arrow, name) => self.member(object, *is_arrow, name),
            Form::Cast(ty, inner) => self.cast_expression(ty, inner),
            Form::Construction(ty, initialiser) => {
                self.type_before(ty, initialiser).and_then(|ty| self.construction(ty, initialiser))
            }
            Form::List(items) => self.list(items),
            Form::SizeOf(subject) => self.measurement(subject, true),
            Form::AlignOf(subject) => self.measurement(subject, false),
            Form::PackSize(name) => self.pack_size(name),
            Form::Fold(fold) => self.fold_expression(fold),
            Form::Lambda(lambda) => self.lambda(lambda),
            Form::New(new) => self.allocation(new),
            Form::Delete(pointer, is_array) => self.deletion(pointer, *is_array),
            Form::Throw(thrown) => self.throw(thrown.as_deref()),
            Form::Unsupported(feature) => Err(self.unsupported(feature)),
            _ => Err(self.error("a pack cannot be expanded here")),
        }
    }

    fn named_operand(&mut self, name: &'t Name<'t>) -> Result<Operand> {
        let entity = match self.find(name, Wanted::Any)? {
            Some(entity) => entity,
            None => self.predefined(name)?,
        };
        self.point_at(name.last.span);
        self.entity_operand(entity, name.last.text)
    }

    /// What a name means that no declaration in sight has.
    pub(super) fn predefined(&mut self, name: &'t Name<'t>) -> Result<Entity> {
        let text = name.last.text;
        if let Some(special) = name.as_word().and_then(coordinates) {
            return self.coordinate_vector(text, special).map(Entity::Value);
        }
        Ok(match text {
            "warpSize" => Entity::Value(self.integer(Number::Int, 32)),
            "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" => {
                let function =
                    self.code.frame.instance.map_or("", |instance| self.instance(instance).source.name.last.text);
                Entity::Value(self.text(function.as_bytes())?)
            }
            _ if self.may_name_builtin(name)? => {
                let explicit =
                    name.last.arguments.as_ref().map(|written| self.template_arguments(written)).transpose()?;
                self.functions(Overloads { name: text, items: Vec::new(), explicit, sees_builtins: true })
            }
            _ => self.resolve(name, Wanted::Any)?,
        })
    }

    /// Builtins stand in the global namespace and in `std`.
    pub(super) fn may_name_builtin(&mut self, name: &'t Name<'t>) -> Result<bool> {
        if builtins::named(name.last.text).is_none() && !super::special_forms::is_special_form(name.last.text) {
            return Ok(false);
        }
        Ok(match self.qualifier(name)? {
            Some(Entity::Namespace(table)) => table == 0 || self.is_standard(table),
            owner => owner.is_none(),
        })
    }

    pub(super) fn coordinate(&mut self, name: &str, special: Special) -> Result<Operand> {
        if self.code.side == Side::Host && !self.code.is_unevaluated {
            return Err(self
                .error(format!("`{name}` exists only in a kernel"))
                .with_hint("mark this function `__global__` or `__device__`"));
        }
        let value = if self.code.side == Side::Host {
            Value::integer(crate::ir::Scalar::U32, 1)
        } else {
            self.builder.special(special)
        };
        Ok(self.value(Number::Unsigned, value))
    }

    /// `threadIdx` or one of its kin, as a whole.
    fn coordinate_vector(&mut self, name: &str, special: fn(usize) -> Special) -> Result<Operand> {
        let values = (0..3).map(|axis| self.coordinate(name, special(axis))).collect::<Result<Vec<_>>>()?;
        let ty = self.library_type(if name.ends_with("Dim") { "dim3" } else { "uint3" })?;
        let vector = self.make(ty, |c, vector| c.construct(vector, &values))?;
        Ok(vector.with_type(ty.const_if(true)).named())
    }

    pub(super) fn library_type(&mut self, name: &'t str) -> Result<Type> {
        let found = self.member_named(Entity::Namespace(0), name)?;
        found.ok_or_else(|| self.unsupported(&format!("`{name}` here"))).and_then(|entity| self.as_type(entity, name))
    }

    /// What a name gives in an expression.
    pub(super) fn entity_operand(&mut self, entity: Entity, name: &'t str) -> Result<Operand> {
        let operand = match entity {
            Entity::Constexpr(_, index) if self.code.is_folding => self.constexpr_object(index)?,
            Entity::Value(operand) | Entity::Constexpr(operand, _) => operand,
            Entity::Unfilled(operand) if self.code.is_unevaluated => operand,
            Entity::Unfilled(_) => {
                let error = self.unsupported(&format!("using `{name}` in its own braces"));
                return Err(error.with_hint("assign that part afterwards"));
            }
            Entity::Uncaptured(operand) => self.uncaptured(name, operand)?,
            Entity::Functions(set) => self.operand(Kind::Overloads(set), Place::Nowhere, Category::Lvalue),
            Entity::Field(record) => {
                self.implicit_object(record, name).and_then(|object| self.field(object, record, name))?
            }
            Entity::Pack(_) => return Err(self.error(format!("`{name}` is a pack, so it needs `...` after it"))),
            Entity::Template(_) => {
                return Err(self.error(format!("`{name}` is a template, so it needs `<…>` after it")));
            }
            Entity::Type(_) | Entity::Namespace(_) => {
                return Err(self.error(format!("expected a value, but `{name}` is a type or a namespace")));
            }
        };
        Ok(Operand { span: self.builder.span, ..operand })
    }

    /// The operands of a call's arguments, with packs expanded.
    pub fn arguments(&mut self, written: &'t [Expression<'t>]) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        written.iter().try_for_each(|argument| self.add_argument(argument, &mut operands))?;
        Ok(operands)
    }

    fn add_argument(&mut self, argument: &'t Expression<'t>, operands: &mut Vec<Operand>) -> Result<()> {
        match &argument.form {
            Form::Expansion(pattern, words) => {
                self.expand(Some(words), &mut |c| c.expression(pattern).map(|operand| operands.push(operand)))
            }
            _ => self.expression(argument).map(|operand| operands.push(operand)),
        }
    }

    /// A list has no type of its own, so its items wait for the object that they are to fill.
    fn list(&mut self, written: &'t [(Option<&'t str>, Expression<'t>)]) -> Result<Operand> {
        let (span, mut items, mut operands) = (self.builder.span, Vec::new(), Vec::new());
        let last_effect = written.iter().rposition(|item| !item.1.is_pure()).unwrap_or(0);
        for (index, (designator, item)) in written.iter().enumerate() {
            self.add_argument(item, &mut operands)?;
            for mut operand in operands.drain(..) {
                let may_change = matches!(operand.place, Place::Register(..) | Place::Memory(_));
                if index < last_effect && may_change && operand.ty.register().is_some() {
                    operand.snapshot = Some(self.read(operand)?);
                }
                items.push((*designator, operand));
            }
        }
        self.charge(8 * items.len())?;
        self.code.lists.push(items);
        self.point_at(span);
        Ok(self.operand(Kind::List(self.code.lists.len() as u32 - 1), Place::Nowhere, Category::Temporary))
    }

    fn cast_expression(
        &mut self,
        ty: &'t crate::cuda::tree::TypeName<'t>,
        inner: &'t Expression<'t>,
    ) -> Result<Operand> {
        let (span, ty, operand) = (self.builder.span, self.type_named(ty)?, self.expression(inner)?);
        self.point_at(span);
        self.made_from(ty, &[operand])
    }

    fn construction(&mut self, ty: Type, initialiser: &'t Initialiser<'t>) -> Result<Operand> {
        let span = self.builder.span;
        let arguments = match initialiser {
            Initialiser::Value(list) => vec![self.expression(list)?],
            Initialiser::Arguments(arguments) => self.arguments(arguments)?,
            Initialiser::None => Vec::new(),
        };
        self.point_at(span);
        match (initialiser, &arguments[..]) {
            (Initialiser::Value(_), &[list]) if ty.register().is_none() => {
                self.make(ty, |c, object| c.initialise(object, list))
            }
            _ => self.made_from(ty, &arguments),
        }
    }

    /// What `T(arguments)` gives.
    pub(super) fn made_from(&mut self, ty: Type, arguments: &[Operand]) -> Result<Operand> {
        match (arguments, ty.register()) {
            ([], _) if ty.is_void() => Ok(self.void()),
            ([], Some(scalar)) => Ok(self.value(ty.unqualified(), Value::from_bits(scalar, 0))),
            (&[Operand { ty: Type { kind: Kind::List(list), .. }, .. }], Some(_)) => {
                self.nested(|c| c.made_from(ty, &c.list_items(list)))
            }
            (&[only], _) if !ty.is_record() => self.cast(only, ty),
            _ => self.make(ty, |c, object| c.construct(object, arguments)),
        }
    }

    fn measurement(&mut self, subject: &'t TemplateArgument<'t>, is_size: bool) -> Result<Operand> {
        let span = self.builder.span;
        let ty = match subject {
            TemplateArgument::Value(expression) => {
                let inner = if let Form::Parenthesised(inner) = &expression.form { inner } else { expression };
                // The parser takes a name that it does not know for a value.
                let named = if let Form::Name(name) = &inner.form {
                    self.unevaluated(|c| c.find(name, Wanted::Any))?
                } else {
                    None
                };
                if let Some(Entity::Type(ty)) = named { ty } else { self.unevaluated(|c| c.expression(expression))?.ty }
            }
            _ => match self.template_argument(subject)? {
                Argument::Type(ty) | Argument::Value(ty, _) => ty,
                _ => return Err(self.error("a template has no size")),
            },
        };
        self.point_at(span);
        let (size, align) = self.measure(self.without_reference(ty))?;
        Ok(self.integer(Number::UnsignedLong, if is_size { size } else { align }.into()))
    }

    fn pack_size(&mut self, name: &str) -> Result<Operand> {
        let pack = self.pack_named(name).ok_or_else(|| self.error(format!("`{name}` is not a pack")))?;
        Ok(self.integer(Number::UnsignedLong, self.pack_elements(pack).len() as i64))
    }

    fn fold_expression(&mut self, fold: &'t Fold<'t>) -> Result<Operand> {
        let (span, mut terms, mut is_from_right) = (self.builder.span, Vec::new(), false);
        for (index, (expression, words)) in
            [&fold.left, &fold.right].into_iter().enumerate().filter_map(|(index, side)| Some((index, side.as_ref()?)))
        {
            let is_pack = !self.packs_in(words)?.is_empty();
            is_from_right |= is_pack && index == 0;
            self.expand(is_pack.then_some(words), &mut |c| {
                terms.push((expression, c.scope));
                Ok(())
            })?;
        }
        let term = |c: &mut Self, (expression, scope)| c.visit(scope, |c| c.expression(expression));
        // These three give the same from either end, and must run their terms from the left.
        let is_sequence = matches!(fold.sign, "&&" | "||" | ",");
        if is_from_right && !is_sequence {
            let operands = terms.into_iter().map(|written| term(self, written)).collect::<Result<Vec<_>>>()?;
            let mut backwards = operands.into_iter().rev();
            let last = backwards.next().ok_or_else(|| self.error("this fold needs at least one value"))?;
            return backwards.try_fold(last, |right, left| self.combine(fold.sign, left, right));
        }
        let mut terms = terms.into_iter();
        let first = match (terms.next(), fold.sign) {
            (Some(first), _) => term(self, first)?,
            (None, "&&" | "||") => self.integer(Number::Bool, (fold.sign == "&&").into()),
            (None, ",") => self.void(),
            (None, _) => return Err(self.error("this fold needs at least one value")),
        };
        terms.try_fold(first, |left, right| self.apply_operator(left, fold.sign, span, &mut |c| term(c, right)))
    }
}

/// The values that `threadIdx` or one of its kin holds, by axis.
pub fn coordinates(name: &str) -> Option<fn(usize) -> Special> {
    Some(match name {
        "threadIdx" => Special::ThreadIndex,
        "blockIdx" => Special::BlockIndex,
        "blockDim" => Special::BlockSize,
        "gridDim" => Special::GridSize,
        _ => return None,
    })
}
