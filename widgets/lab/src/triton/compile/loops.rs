//! Loops. A variable that one changes is carried in values of its own, which the end of each turn copies into.

use super::calls::Arguments;
use super::flow::{Copies, STEPS_PER_NAME};
use super::object::Object;
use super::{Compiler, Names};
use crate::diagnostic::Result;
use crate::ir::Scalar;
use crate::limits;
use crate::python::tree::{Expression, Kind, Statement, assigned};
use crate::source::Span;
use crate::triton::kernel::{Op, Type, Value};

/// A loop that is being compiled.
struct OpenLoop<'s> {
    span: Span,
    before: Names<'s>,
    changed: Vec<&'s str>,
    top: usize,
    exit: usize,
}

impl<'s> Compiler<'s> {
    /// Says whether it returns, which only an unrolled loop can.
    pub fn for_loop(
        &mut self,
        target: &'s Expression<'s>,
        range: &'s Expression<'s>,
        body: &'s [Statement<'s>],
    ) -> Result<bool> {
        let (span, wrong) =
            (self.span, "a `for` loop in Triton goes over `range`, `tl.range` or `tl.static_range`, with one name");
        let (Kind::Name(name), Kind::Call(callee, arguments)) = (&target.kind, &range.kind) else {
            return self.fail(wrong);
        };
        let (Object::Library(path), arguments) = (self.expression(callee)?, self.arguments(arguments)?) else {
            return self.fail(wrong);
        };
        self.go_to(range.span);
        match &*path {
            "range" | "tl.range" => self.counted_loop(span, name, arguments, body)?,
            "tl.static_range" => {
                for number in self.constant_range(&arguments, limits::COLLECTION_ITEMS)? {
                    self.bind(name, number);
                    if self.block(body)? {
                        return Ok(true);
                    }
                }
            }
            _ => return self.fail(wrong),
        }
        Ok(false)
    }

    fn counted_loop(
        &mut self,
        span: Span,
        name: &'s str,
        arguments: Arguments<'s>,
        body: &'s [Statement<'s>],
    ) -> Result<()> {
        let bounds = self.bounds(&arguments)?;
        let names = "arg1 / arg2 step num_stages loop_unroll_factor disallow_acc_multi_buffer \
        flatten warp_specialize disable_licm";
        let stages =
            self.match_arguments("tl.range", names, arguments)?[3].as_integer().and_then(|it| it.try_into().ok());
        let (mut values, mut ty) = ([0; 3], Scalar::Bool);
        for (value, bound) in values.iter_mut().zip(&bounds) {
            *value = self.value(bound)?;
            match self.ty(*value) {
                Type::Number(own) if !own.is_float() && self.tile(*value).length() == 1 => {
                    ty = super::numbers::wider_integer(ty, own)
                }
                _ => {
                    return self.fail(format!(
                        "the bounds of a range must be whole numbers, but one is {}",
                        self.describe(bound)
                    ));
                }
            }
        }
        for value in &mut values {
            *value = self.cast(*value, Type::Number(ty))?;
        }
        self.span = span;
        let reason = format!("exists only inside the loop on line {}", span.line);
        self.bind(name, Object::Unknown(reason.into()));
        let descends = bounds[2].as_integer().is_some_and(|step| step < 0);
        let open = self.open_loop(body, Op::EnterLoop { descends, stages }, &values)?;
        let variable = self.compute(Op::Turn(open.exit), &[], Type::Number(ty), &[]);
        self.bind(name, Object::Tile(variable));
        self.close_loop(open, body)
    }

    pub fn while_loop(&mut self, statement: &'s Statement<'s>, condition: &'s Expression<'s>) -> Result<()> {
        let body = &statement.blocks[0];
        let open = self.open_loop(body, Op::EnterLoop { descends: false, stages: None }, &[])?;
        self.mark(Op::Turn(open.exit));
        self.note(Some(statement))?;
        let condition = self.expression(condition).and_then(|it| self.value(&it))?;
        self.jump_unless(condition, open.exit)?;
        self.close_loop(open, body)
    }

    fn open_loop(&mut self, body: &'s [Statement<'s>], enter: Op, bounds: &[Value]) -> Result<OpenLoop<'s>> {
        let (mut changed, mut sources, mut copies) = (assigned(body), Vec::new(), Copies::new());
        self.spend(STEPS_PER_NAME * changed.len())?;
        changed.sort_unstable();
        changed.dedup();
        changed.retain(|name| self.names().get(name).is_some_and(|it| !matches!(it.object, Object::Unknown(_))));
        for name in &changed {
            let object = self.names()[name].object.clone();
            sources.push(self.settle(object)?);
        }
        for (name, source) in changed.iter().zip(sources) {
            let carried = self.fresh(&source)?;
            self.bind(name, carried.clone());
            copies.push((carried, source));
        }
        self.copy(&copies);
        let open =
            OpenLoop { span: self.span, before: self.copy_of_names()?, changed, top: self.label(), exit: self.label() };
        self.emit(enter, bounds, &[]);
        self.mark(Op::Label(open.top));
        Ok(open)
    }

    fn close_loop(&mut self, open: OpenLoop<'s>, body: &'s [Statement<'s>]) -> Result<()> {
        self.frame.loops += 1;
        self.block(body)?;
        self.frame.loops -= 1;
        self.span = open.span;
        let (inside, mut copies) = (std::mem::replace(self.names(), open.before), Copies::new());
        for name in open.changed {
            let (carried, last) = (self.names()[name].object.clone(), self.settle(inside[name].object.clone())?);
            if matches!(last, Object::Unknown(_)) {
                self.bind(name, last);
            } else if self.is_alike(&carried, &last) {
                copies.push((carried, last));
            } else {
                let message = format!(
                    "`{name}` is {} before this loop, but {} after a turn",
                    self.describe(&carried),
                    self.describe(&last)
                );
                return self.fail_with(
                    message,
                    "it must keep its type and shape: start it as it ends, as with `0.0` or `tl.zeros(shape, dtype)`",
                );
            }
        }
        self.copy(&copies);
        self.mark(Op::Jump(open.top));
        self.mark(Op::Label(open.exit));
        self.mark(Op::LeaveLoop);
        let reason = format!("is set only inside the loop on line {}: give it a value before that", open.span.line);
        let unknown = Object::Unknown(reason.into());
        for name in inside.into_keys() {
            if !self.names().contains_key(name) {
                self.bind(name, unknown.clone());
            }
        }
        Ok(())
    }
}
