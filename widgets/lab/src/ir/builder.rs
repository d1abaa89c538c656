//! Writes a kernel's instructions, folding constants as it goes: values, variables and operations.
//!
//! The builder checks no types. A front end converts operands by its own language's rules first.

use std::collections::BTreeMap;

use super::Scalar::{self, Bool, U32};
use super::{Binary, Collective, Format, Instruction, Op, Piece, Preset, Program, Register, Special, Unary, optimise};
use crate::diagnostic::{Diagnostic, Result};
use crate::launch::{Argument, Input, Parameter};
use crate::limits;
use crate::report::FaultKind;
use crate::source::Span;

/// A result that never changes. It may be used wherever every path to the use has computed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Pointers are `U64`.
    pub ty: Scalar,
    pub(super) source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Constant(u64),
    Register(Register),
}

impl Value {
    /// A constant with these bits, cut down to the type.
    pub fn from_bits(ty: Scalar, bits: u64) -> Self {
        Self { ty, source: Source::Constant(ty.wrap(bits)) }
    }

    /// A whole number as a constant of any type.
    pub fn integer(ty: Scalar, value: i64) -> Self {
        Self::from_bits(ty, super::convert(Scalar::I64, ty, value as u64))
    }

    /// A real number as a constant of any type.
    pub fn real(ty: Scalar, value: f64) -> Self {
        Self::from_bits(ty, ty.encode(value))
    }

    pub fn truth(value: bool) -> Self {
        Self::from_bits(Bool, value.into())
    }

    /// Its bits, if it is a constant. Those of a signed integer are sign-extended.
    pub fn constant(self) -> Option<u64> {
        match self.source {
            Source::Constant(bits) => Some(bits),
            Source::Register(_) => None,
        }
    }
}

/// A register that can be assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub ty: Scalar,
    register: Register,
}

/// A point in the code, to which the builder can go back.
#[derive(Clone, Copy, Debug)]
pub struct Mark(pub(super) usize, Register);

/// A kernel under construction.
pub struct Builder<'a> {
    /// The source position of the instructions and errors to come. Set it before each operation.
    pub span: Span,
    pub(super) arguments: &'a [Argument],
    pub(super) program: Program,
    /// What each register holds at the start, if anything.
    presets: Vec<Option<Preset>>,
    constants: BTreeMap<u64, Register>,
    specials: Vec<(Special, Value)>,
    /// Where each label stands.
    pub(super) labels: Vec<u32>,
    /// The first free address of each space.
    pub(super) tops: [u64; 4],
    depth: u32,
    /// Grows with every instruction and level entered, and never goes back, so that it bounds compile time.
    work: usize,
    /// The instructions that [`evaluate`](Self::evaluate) may still run.
    evaluations: usize,
}

impl<'a> Builder<'a> {
    /// Starts a kernel. Parameters that have no argument are only an error once the kernel is run.
    pub fn new(arguments: &'a [Argument]) -> Self {
        Self {
            span: Span::default(),
            arguments,
            program: Program::default(),
            presets: vec![Some(Preset::Constant(0))],
            constants: BTreeMap::from([(0, 0)]),
            specials: Vec::new(),
            labels: Vec::new(),
            tops: [0; 4],
            depth: 0,
            work: 0,
            evaluations: 4 * limits::INSTRUCTIONS,
        }
    }

    /// Ends the kernel, which the source names and declares at `position`.
    pub fn finish(mut self, name: &str, span: Span) -> Result<Program> {
        self.exit();
        self.span = span;
        self.check_size()?;
        (self.program.name, self.program.span) = (name.into(), span);
        optimise::finish(&mut self.program, &self.presets, &self.labels);
        if self.program.registers > limits::REGISTERS {
            return Err(self.error(format!("the kernel holds more than {} values at once", limits::REGISTERS)));
        }
        Ok(self.program)
    }

    /// An error at the present position.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.span, message)
    }

    /// Call this on each recursive step, and [`leave`](Self::leave) after it: it bounds the stack and the work.
    pub fn enter(&mut self) -> Result<()> {
        (self.depth, self.work) = (self.depth + 1, self.work + 1);
        if self.depth > limits::NESTING {
            let message = format!("the code is nested more than {} levels deep: split it up", limits::NESTING);
            return Err(self.error(message));
        }
        self.check_size()
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Fails if the kernel has grown too large.
    pub fn check_size(&self) -> Result<()> {
        if self.program.code.len() > limits::INSTRUCTIONS || self.work > 8 * limits::INSTRUCTIONS {
            let most = limits::INSTRUCTIONS;
            return Err(self.error(format!("with its calls inlined, the kernel has more than {most} instructions")));
        }
        Ok(())
    }

    /// The argument of this name, for languages whose parameters take their types from it.
    pub fn argument(&self, name: &str) -> Option<&'a Input> {
        self.arguments.iter().find(|argument| argument.name == name).map(|argument| &argument.input)
    }

    /// Declares a parameter that takes a number.
    pub fn scalar_parameter(&mut self, name: &str, ty: Scalar) -> Value {
        self.program.parameters.push(Parameter { name: name.into(), is_buffer: Some(false), element: Some(ty) });
        let register = self.allocate(Some(Preset::Parameter(self.program.parameters.len() - 1)));
        Value { ty, source: Source::Register(register) }
    }

    pub fn special(&mut self, special: Special) -> Value {
        if let Some(known) = self.specials.iter().find(|known| known.0 == special) {
            return known.1;
        }
        let value = Value { ty: U32, source: Source::Register(self.allocate(Some(Preset::Special(special)))) };
        self.specials.push((special, value));
        value
    }

    /// A variable that lives from here to its last use.
    pub fn variable(&mut self, initial: Value) -> Variable {
        let variable = self.result_variable(initial.ty);
        self.set(variable, initial);
        variable
    }

    /// A variable for the result of a branch or a call. Every path must set it before it is read, and do so
    /// again in each turn of a loop that reads it.
    pub fn result_variable(&mut self, ty: Scalar) -> Variable {
        Variable { ty, register: self.allocate(None) }
    }

    /// What the variable holds now. Later assignments do not change the value.
    pub fn get(&mut self, variable: Variable) -> Value {
        self.produce(Op::Move, variable.ty, &[Value { ty: variable.ty, source: Source::Register(variable.register) }])
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.emit(Op::Move, variable.register, &[value]);
    }

    pub fn unary(&mut self, op: Unary, a: Value) -> Value {
        self.compute(Op::Unary(op, a.ty), a.ty, &[a])
    }

    /// Both operands have one type, except for the count of a shift. Comparisons give a `Bool`.
    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        self.compute(Op::Binary(op, a.ty), if op.compares() { Bool } else { a.ty }, &[a, b])
    }

    pub fn fused_multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        self.compute(Op::FusedMultiplyAdd(a.ty), a.ty, &[a, b, c])
    }

    /// Chooses between two values that are both computed already.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.compute(Op::Select, if_true.ty, &[condition, if_true, if_false])
    }

    /// The same number in another type. Integers wrap, floats saturate as integers, and `Bool` tests for non-zero.
    pub fn convert(&mut self, a: Value, to: Scalar) -> Value {
        let ((least, most), (to_least, to_most)) = (a.ty.range(), to.range());
        let fits = to.size() == 8 || (to_least <= least && most <= to_most);
        if a.ty == to || (fits && !a.ty.is_float() && !to.is_float()) {
            return Value { ty: to, ..a };
        }
        self.compute(Op::Convert(a.ty, to), to, &[a])
    }

    /// The same bits as another type of the same size.
    pub fn reinterpret(&mut self, a: Value, to: Scalar) -> Value {
        self.compute(Op::Unary(Unary::Wrap, to), to, &[a])
    }

    /// Waits for the block, and gives the number of its threads in which `vote` is true, as an `I32`.
    pub fn barrier(&mut self, vote: Value) -> Value {
        self.produce(Op::Barrier, Scalar::I32, &[vote])
    }

    /// An operation among the lanes of `mask`. `operands` are the value and then, for a shuffle, the lane or
    /// distance and the width. `All` and `Any` give a `Bool`, and `Ballot` and `Match` a `U32`.
    pub fn collective(&mut self, kind: Collective, mask: Value, operands: &[Value]) -> Value {
        let ty = match kind {
            Collective::All | Collective::Any => Bool,
            Collective::Ballot | Collective::Match => U32,
            _ => operands.first().map_or(U32, |value| value.ty),
        };
        self.produce(Op::Collective(kind), ty, &[&[mask], operands].concat())
    }

    pub fn active_mask(&mut self) -> Value {
        self.produce(Op::ActiveMask, U32, &[])
    }

    /// A fault for any thread that gets here. The message follows "thread … of block … ".
    pub fn fail(&mut self, kind: FaultKind, message: &str) {
        let text = self.text(message);
        self.emit(Op::Fail(kind, text), 0, &[]);
    }

    /// A fault for any thread in which the condition holds.
    pub fn fail_if(&mut self, condition: Value, kind: FaultKind, message: &str) {
        if condition.constant() != Some(0) {
            let branch = self.begin_if(condition);
            self.fail(kind, message);
            self.end_if(branch);
        }
    }

    /// Prints each text followed by its value, and then `end`.
    pub fn print(&mut self, parts: &[(String, Value, Format)], end: &str) {
        let parts = parts.iter().map(|(text, value, format)| (text.as_str(), Some((*value, *format))));
        for (text, shown) in parts.chain([(end, None)]) {
            let value = shown.map(|(value, format)| (value.ty, format));
            self.program.pieces.push(Piece { text: text.into(), value, is_last: shown.is_none() });
            self.emit(Op::Print(self.program.pieces.len() as u32 - 1), 0, shown.map(|shown| shown.0).as_slice());
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.program.code.len(), self.presets.len() as Register)
    }

    /// Drops the code written since the mark, as when only its type was wanted. Its values must not be used.
    pub fn discard(&mut self, mark: Mark) {
        self.program.code.truncate(mark.0);
    }

    /// Whether the code written since the mark changes memory or an older variable.
    pub fn has_effects(&self, mark: Mark) -> bool {
        let stores = |op| matches!(op, Op::Store(_) | Op::Copy(_) | Op::Atomic(..));
        self.program.code[mark.0..].iter().any(|it| stores(it.op) || (1..mark.1).contains(&it.output))
    }

    /// Runs the code written since the mark, loops and all. If it needs nothing but constants, drops it and
    /// gives `value` as a constant.
    pub fn evaluate(&mut self, mark: Mark, value: Value) -> Option<Value> {
        let mut values = [value];
        self.evaluate_all(mark, &mut values).map(|()| values[0])
    }

    /// Like [`evaluate`](Self::evaluate), for several values, which it replaces.
    pub fn evaluate_all(&mut self, mark: Mark, values: &mut [Value]) -> Option<()> {
        let (mut known, mut next) = (BTreeMap::new(), mark.0);
        while let Some(&Instruction { op, output, inputs, .. }) = self.program.code.get(next) {
            self.evaluations = self.evaluations.checked_sub(1)?;
            let [a, b, c, d] = inputs.map(|input| self.constant_in(input).or(known.get(&input).copied()));
            next = match op {
                Op::Branch(when, _) if (a? != 0) != when => next + 1,
                Op::Jump(label) | Op::Branch(_, label) => self.labels[label as usize] as usize,
                // If an older variable changes, the code is needed.
                _ if output < mark.1 => return None,
                _ => {
                    known.insert(output, op.compute([a?, b?, c?, d?])?);
                    next + 1
                }
            };
        }
        for value in values {
            if let Source::Register(register) = value.source {
                *value = Value::from_bits(value.ty, *known.get(&register)?);
            }
        }
        self.discard(mark);
        Some(())
    }

    pub(super) fn constant_in(&self, register: Register) -> Option<u64> {
        if let Some(Preset::Constant(bits)) = self.presets[register as usize] { Some(bits) } else { None }
    }

    pub(super) fn text(&mut self, text: &str) -> u32 {
        self.program.texts.push(text.chars().take(200).collect());
        self.program.texts.len() as u32 - 1
    }

    /// Folds the operation if it can, and otherwise writes it.
    pub(super) fn compute(&mut self, op: Op, ty: Scalar, inputs: &[Value]) -> Value {
        let mut bits = [0; 4];
        let all_known = inputs.iter().zip(&mut bits).all(|(input, bits)| input.constant().map(|c| *bits = c).is_some());
        match all_known.then(|| op.compute(bits)).flatten() {
            Some(bits) => Value::from_bits(ty, bits),
            None => self.produce(op, ty, inputs),
        }
    }

    pub(super) fn produce(&mut self, op: Op, ty: Scalar, inputs: &[Value]) -> Value {
        let register = self.allocate(None);
        self.emit(op, register, inputs);
        Value { ty, source: Source::Register(register) }
    }

    pub(super) fn emit(&mut self, op: Op, output: Register, values: &[Value]) {
        let mut inputs = [0; 4];
        for (input, value) in inputs.iter_mut().zip(values) {
            *input = self.register(*value);
        }
        self.work += 1;
        self.program.code.push(Instruction { op, output, inputs, line: self.span.line });
    }

    fn register(&mut self, value: Value) -> Register {
        match value.source {
            Source::Register(register) => register,
            Source::Constant(bits) => self.constants.get(&bits).copied().unwrap_or_else(|| {
                let register = self.allocate(Some(Preset::Constant(bits)));
                self.constants.insert(bits, register);
                register
            }),
        }
    }

    fn allocate(&mut self, preset: Option<Preset>) -> Register {
        self.presets.push(preset);
        self.presets.len() as Register - 1
    }
}
