//! `if` and `switch`.

use crate::cuda::compiler::{Compiler, node_of};
use crate::cuda::tree::{Branch, Condition, Statement, StatementForm};
use crate::diagnostic::Result;
use crate::ir::{Binary, NoteKind, Value};

/// Gathers the labels that belong to a `switch` from its body.
fn gather_cases<'t>(statement: &'t Statement<'t>, cases: &mut Vec<&'t Statement<'t>>) {
    match &statement.form {
        StatementForm::Case(_) => cases.push(statement),
        StatementForm::Block(statements) => statements.iter().for_each(|inner| gather_cases(inner, cases)),
        _ => {}
    }
}

impl<'t> Compiler<'t> {
    pub(super) fn condition(&mut self, condition: &'t Condition<'t>) -> Result<Value> {
        let truth = match condition {
            Condition::Expression(expression) => {
                self.with_temporaries(|c| c.expression(expression).and_then(|operand| c.read_truth(operand)))
            }
            Condition::Variable(variable) => {
                self.declare_variable(variable).and_then(|operand| self.read_truth(operand))
            }
        };
        self.note(NoteKind::Parting);
        truth
    }

    /// A branch that no thread can take leaves no code, whether or not the `if` is `constexpr`.
    pub(super) fn if_statement(
        &mut self,
        branches: &'t [Branch<'t>],
        otherwise: Option<&'t Statement<'t>>,
    ) -> Result<()> {
        let (end, conditions) = (self.builder.label(), self.code.frame.conditions);
        let outcome = self.if_chain(branches, otherwise, end);
        self.code.frame.conditions = conditions;
        self.builder.place(end);
        outcome
    }

    fn if_chain(
        &mut self,
        branches: &'t [Branch<'t>],
        otherwise: Option<&'t Statement<'t>>,
        end: crate::ir::Label,
    ) -> Result<()> {
        for (index, branch) in branches.iter().enumerate() {
            let (rest, cleanups) = (&branches[index + 1..], self.code.cleanups.len());
            self.code.frame.block = self.scope;
            branch.setup.iter().try_for_each(|setup| self.statement(setup))?;
            if let (1.., true, Condition::Expression(test)) = (index, self.builder.wants_notes(), &branch.condition) {
                self.point_at(test.start());
                self.note(NoteKind::Statement);
            }
            let condition = match &branch.condition {
                Condition::Expression(expression) if branch.is_constexpr => self.constexpr_condition(expression)?,
                condition => self.condition(condition)?,
            };
            if index > 0 && self.code.cleanups.len() > cleanups {
                return Err(self.unsupported("declaring an object that has a destructor in an `else if`"));
            }
            match condition.constant() {
                Some(0) if branch.is_constexpr => {}
                Some(0) => self.check_unreachable(&branch.body),
                Some(_) => {
                    let is_plain = |branch: &Branch| {
                        !branch.is_constexpr
                            && branch.setup.is_none()
                            && matches!(branch.condition, Condition::Expression(_))
                    };
                    if !branch.is_constexpr && rest.iter().all(is_plain) {
                        rest.iter()
                            .map(|later| &later.body)
                            .chain(otherwise)
                            .for_each(|body| self.check_unreachable(body));
                    }
                    return self.body(&branch.body);
                }
                None => {
                    self.code.frame.conditions += 1;
                    let skipped = self.builder.begin_if(condition);
                    self.body(&branch.body)?;
                    if !rest.is_empty() || otherwise.is_some() {
                        self.builder.jump(end);
                    }
                    self.builder.end_if(skipped);
                }
            }
        }
        otherwise.map_or(Ok(()), |otherwise| self.body(otherwise))
    }

    fn constexpr_condition(&mut self, expression: &'t crate::cuda::tree::Expression<'t>) -> Result<Value> {
        let truth = |c: &mut Self| c.expression(expression).and_then(|operand| c.read_truth(operand));
        if let Some(constant) = self.fold(|c| truth(c).map(|value| c.number(value)))? {
            return self.read(constant);
        }
        self.point_at(expression.start());
        self.warn("the condition of `if constexpr` must be a constant", "leave out `constexpr`");
        truth(self)
    }

    /// Compiles code that no thread can reach and drops it, so that its mistakes get a warning.
    fn check_unreachable(&mut self, body: &'t Statement<'t>) {
        if self.code.frame.is_built_in || !self.checked.insert(node_of(body)) {
            return;
        }
        let frame = self.code.frame.clone();
        self.met_unsupported = false;
        let outcome = self.attempt(|c| c.unevaluated(|c| c.conditional_body(body)));
        self.code.frame = frame;
        if let Err(error) = outcome
            && !self.met_unsupported
        {
            let message = format!("nvcc refuses this, though it never runs: {}", error.message);
            self.add_warning(error.with_message(message));
        }
    }

    /// Tests for each label before the body.
    pub(super) fn switch_statement(&mut self, branch: &'t Branch<'t>) -> Result<()> {
        branch.setup.iter().try_for_each(|setup| self.statement(setup))?;
        let (number, value) = match &branch.condition {
            Condition::Expression(expression) => {
                self.with_temporaries(|c| c.expression(expression).and_then(|operand| c.read_integer(operand)))?
            }
            Condition::Variable(variable) => {
                self.declare_variable(variable).and_then(|operand| self.read_integer(operand))?
            }
        };
        let value = self.builder.convert(value, number.promoted().scalar());
        self.note(NoteKind::Parting);
        let (end, mut written, mut cases, mut default) = (self.builder.label(), Vec::new(), Vec::new(), None);
        gather_cases(&branch.body, &mut written);
        let span = self.builder.span;
        for case in written {
            let label = self.builder.label();
            cases.push((node_of(case), label));
            let StatementForm::Case(Some(wanted)) = &case.form else {
                default = Some(label);
                continue;
            };
            let wanted = Value::integer(value.ty, self.constant_integer(wanted)?);
            self.point_at(span);
            let matches = self.builder.binary(Binary::Equal, value, wanted);
            self.builder.jump_if(matches, true, label);
        }
        self.builder.jump(default.unwrap_or(end));
        cases.sort_unstable_by_key(|case| case.0);
        let (target, jumps) = (self.target(end), &mut self.code.frame.jumps);
        let outer = (jumps.break_to.replace(target), std::mem::replace(&mut jumps.cases, cases));
        self.conditional_body(&branch.body)?;
        (self.code.frame.jumps.break_to, self.code.frame.jumps.cases) = outer;
        self.builder.place(end);
        Ok(())
    }

    pub(super) fn case_label(&mut self, statement: &Statement) -> Result<()> {
        let cases = &self.code.frame.jumps.cases;
        let index = cases.binary_search_by_key(&node_of(statement), |case| case.0);
        let index = index.map_err(|_| {
            self.error("this label must be inside the braces of a `switch`, and outside any loop or `if` there")
        })?;
        self.builder.place(cases[index].1);
        Ok(())
    }
}
