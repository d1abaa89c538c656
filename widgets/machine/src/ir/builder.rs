//! Writes instructions, folding constants as it goes: values, variables and operations.
//!
//! The builder checks no types. A front end converts operands by its own language's rules first.

use super::Scalar::{self, Bool};
use super::bodies::Draft;
use super::{Binary, Unary};
use super::{
    FaultKind, InlinedCall, Instruction, Location, NamedVariable, Op, OperandLists, Preset, Program, Register,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::launch::{Argument, Input, Parameter};
use crate::limits;
use crate::source::Span;

/// A result that never changes. It may be used wherever every path to the use has computed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Pointers are `U64`.
    pub ty: Scalar,
    pub(super) location: Location,
}

impl Value {
    /// A constant with these bits, cut down to the type.
    pub fn from_bits(ty: Scalar, bits: u64) -> Self {
        Self { ty, location: Location::Constant(ty.wrap(bits)) }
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
        match self.location {
            Location::Constant(bits) => Some(bits),
            Location::Register(_) => None,
        }
    }
}

/// A register that can be assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub ty: Scalar,
    register: Register,
}

impl Variable {
    /// What it holds at the moment of use. Unlike other values this one changes, so it is only for notes.
    pub fn in_place(self) -> Value {
        Value { ty: self.ty, location: Location::Register(self.register) }
    }
}

/// A point in the code, to which the builder can go back.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub(super) code: usize,
    pub(super) registers: Register,
    pub(super) arrays: usize,
    variables: usize,
}

/// A program under construction.
pub struct Builder<'a> {
    /// The source of the instructions and errors to come. Set it before each operation.
    pub span: Span,
    pub(super) arguments: &'a [Argument],
    pub(super) program: Program,
    /// The kernel or function that is being written.
    pub(super) draft: Draft,
    /// The first free address of global, constant and host memory.
    pub(super) tops: [u64; 3],
    depth: u32,
    /// Grows with every instruction and level entered, and never goes back, so that it bounds compile time.
    work: usize,
    /// The instructions that [`evaluate`](Self::evaluate) may still run.
    pub(super) evaluations: usize,
    pub(super) is_debugged: bool,
}

impl<'a> Builder<'a> {
    /// Starts a kernel. Parameters that have no argument are only an error once the kernel is run.
    pub fn new(arguments: &'a [Argument]) -> Self {
        Self {
            span: Span::default(),
            arguments,
            program: Program::default(),
            draft: Draft::new(false),
            tops: [0; 3],
            depth: 0,
            work: 0,
            evaluations: limits::EVALUATED_INSTRUCTIONS,
            is_debugged: false,
        }
    }

    /// An error at the present span.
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

    /// Fails if the code has grown too large.
    pub fn check_size(&self) -> Result<()> {
        if self.draft.body.code.len() > limits::INSTRUCTIONS || self.work > 8 * limits::INSTRUCTIONS {
            let (what, most) = (if self.is_host() { "function" } else { "kernel" }, limits::INSTRUCTIONS);
            return Err(self.error(format!("with its calls inlined, the {what} has more than {most} instructions")));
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
        self.draft.body.parameter_count = self.program.parameters.len();
        self.preset(Preset::Parameter(self.program.parameters.len() - 1), ty)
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
        self.produce(
            Op::Move,
            variable.ty,
            &[Value { ty: variable.ty, location: Location::Register(variable.register) }],
        )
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

    /// Records what the source calls a variable, which it declares at the present span.
    pub fn name_variable(&mut self, name: &str, variable: Variable) {
        self.name_value(name, Value { ty: variable.ty, location: Location::Register(variable.register) });
    }

    /// The same for a variable that never changes.
    pub fn name_value(&mut self, name: &str, Value { ty, location }: Value) {
        let (here, span, call) = (self.draft.body.code.len() as u32, self.span, self.draft.call);
        self.draft.body.variables.push(NamedVariable {
            name: name.into(),
            ty,
            location,
            range: here..here,
            span,
            call,
        });
    }

    /// What follows, up to [`leave_call`](Self::leave_call), is the code of a function called at the present span.
    pub fn enter_call(&mut self, function: &str) {
        let calls = &mut self.draft.body.calls;
        calls.push(InlinedCall { function: function.into(), span: self.span, caller: self.draft.call });
        self.draft.call = Some(calls.len() as u32 - 1);
    }

    pub fn leave_call(&mut self) {
        self.draft.call = self.draft.call.and_then(|call| self.draft.body.calls[call as usize].caller);
    }

    pub fn mark(&self) -> Mark {
        Mark {
            code: self.draft.body.code.len(),
            registers: self.draft.presets.len() as Register,
            arrays: self.program.arrays.len(),
            variables: self.draft.body.variables.len(),
        }
    }

    /// Drops the code written since the mark, as when only its type was wanted. Its values must not be used.
    pub fn discard(&mut self, mark: Mark) {
        self.draft.body.code.truncate(mark.code);
        self.draft.body.variables.truncate(mark.variables);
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
        Value { ty, location: Location::Register(register) }
    }

    pub(super) fn emit(&mut self, op: Op, output: Register, values: &[Value]) {
        let mut inputs = [0; 4];
        for (input, value) in inputs.iter_mut().zip(values) {
            *input = self.register(*value);
        }
        self.work += 1;
        let (span, call) = (self.span, self.draft.call);
        self.draft.body.code.push(Instruction { op, output, inputs, lists: None, span, call });
    }

    /// Writes an operation that takes a list after its fixed inputs, and gives a result of each type. The first
    /// result is the instruction's `output`.
    pub(super) fn produce_many(&mut self, op: Op, fixed: &[Value], list: &[Value], types: &[Scalar]) -> Vec<Value> {
        let inputs = list.iter().map(|&value| self.register(value)).collect();
        let results: Vec<_> = types.iter().map(|_| self.allocate(None)).collect();
        self.emit(op, results.first().copied().unwrap_or(0), fixed);
        if let Some(instruction) = self.draft.body.code.last_mut() {
            let outputs = results.iter().skip(1).copied().collect();
            instruction.lists = Some(Box::new(OperandLists { inputs, outputs }));
        }
        types.iter().zip(results).map(|(&ty, register)| Value { ty, location: Location::Register(register) }).collect()
    }

    /// A new register that holds something from the start.
    pub(super) fn preset(&mut self, preset: Preset, ty: Scalar) -> Value {
        Value { ty, location: Location::Register(self.allocate(Some(preset))) }
    }

    fn register(&mut self, value: Value) -> Register {
        match value.location {
            Location::Register(register) => register,
            Location::Constant(bits) => self.draft.constants.get(&bits).copied().unwrap_or_else(|| {
                let register = self.allocate(Some(Preset::Constant(bits)));
                self.draft.constants.insert(bits, register);
                register
            }),
        }
    }

    fn allocate(&mut self, preset: Option<Preset>) -> Register {
        self.draft.presets.push(preset);
        self.draft.presets.len() as Register - 1
    }
}
