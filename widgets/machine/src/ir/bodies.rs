//! Begins and ends kernels and host functions, and writes the calls between functions.

use std::collections::BTreeMap;

use super::validate::validate;
use super::{
    Body, Builder, FunctionId, KernelId, LaunchParameter, Op, Preset, Program, Register, Scalar, Special, Value,
    optimise,
};
use crate::diagnostic::Result;
use crate::limits;
use crate::source::Span;

/// A body that is being written.
pub(super) struct Draft {
    /// Its jumps name labels, and its registers are not yet shared.
    pub body: Body,
    /// What each register holds at the start, if anything.
    pub presets: Vec<Option<Preset>>,
    pub constants: BTreeMap<u64, Register>,
    pub specials: Vec<(Special, Value)>,
    /// Where each label stands.
    pub labels: Vec<u32>,
    /// The first free address of local memory.
    pub local_top: u64,
    /// The inlined call that is being written.
    pub call: Option<u32>,
}

impl Draft {
    pub fn new(is_host: bool) -> Self {
        Self {
            body: Body { is_host, ..Body::default() },
            presets: vec![Some(Preset::Constant(0))],
            constants: BTreeMap::from([(0, 0)]),
            specials: Vec::new(),
            labels: Vec::new(),
            local_top: 0,
            call: None,
        }
    }
}

/// The body that was set aside when another began.
#[must_use]
pub struct Outer {
    draft: Box<Draft>,
    span: Span,
}

impl Builder<'_> {
    /// Whether the present body is a host function.
    pub fn is_host(&self) -> bool {
        self.draft.body.is_host
    }

    pub fn declare_function(&mut self) -> FunctionId {
        self.program.functions.push(Body { is_host: true, ..Body::default() });
        FunctionId(self.program.functions.len() - 1)
    }

    pub fn declare_kernel(&mut self) -> KernelId {
        self.program.kernels.push(Body::default());
        KernelId(self.program.kernels.len() - 1)
    }

    /// Sets the present body aside, and begins a host function.
    pub fn begin_function(&mut self) -> Outer {
        self.begin(true)
    }

    /// Sets the present body aside, and begins a kernel.
    pub fn begin_kernel(&mut self) -> Outer {
        self.begin(false)
    }

    fn begin(&mut self, is_host: bool) -> Outer {
        Outer { draft: Box::new(std::mem::replace(&mut self.draft, Draft::new(is_host))), span: self.span }
    }

    /// Ends the function, which the source names and declares at `span`. The outer body goes on, even after an error.
    pub fn end_function(&mut self, id: FunctionId, name: &str, span: Span, outer: Outer) -> Result<()> {
        self.program.functions[id.0] = self.end(name, span, outer)?;
        Ok(())
    }

    /// Like [`end_function`](Self::end_function), for a kernel.
    pub fn end_kernel(&mut self, id: KernelId, name: &str, span: Span, outer: Outer) -> Result<()> {
        self.program.kernels[id.0] = self.end(name, span, outer)?;
        Ok(())
    }

    fn end(&mut self, name: &str, span: Span, outer: Outer) -> Result<Body> {
        let body = self.take_body(name, span);
        self.abandon(outer);
        body
    }

    /// Drops the present body, and takes up the outer one again.
    pub fn abandon(&mut self, outer: Outer) {
        (self.draft, self.span) = (*outer.draft, outer.span);
    }

    /// Ends the kernel that [`new`](Self::new) began, which becomes [`KernelId::FIRST`] and the only one.
    pub fn finish(mut self, name: &str, span: Span) -> Result<Program> {
        self.program.kernels = vec![self.take_body(name, span)?];
        Ok(self.into_program())
    }

    /// Ends a whole program. The kernel that [`new`](Self::new) began is dropped.
    pub fn finish_program(mut self, entry: FunctionId) -> Result<Program> {
        self.program.entry = Some(entry);
        Ok(self.into_program())
    }

    fn into_program(self) -> Program {
        debug_assert_eq!(validate(&self.program), Ok(()));
        self.program
    }

    fn take_body(&mut self, name: &str, span: Span) -> Result<Body> {
        self.emit(if self.is_host() { Op::Return } else { Op::End }, 0, &[]);
        self.span = span;
        self.check_size()?;
        let mut body = Body { name: name.into(), span, ..std::mem::take(&mut self.draft.body) };
        optimise::finish(&mut body, &self.draft.presets, &self.draft.labels);
        if !body.is_host && body.registers > limits::REGISTERS {
            return Err(self.error(format!("the kernel holds more than {} values at once", limits::REGISTERS)));
        }
        Ok(body)
    }

    /// Says that the present kernel may be launched with at most this many threads in a block.
    pub fn limit_threads(&mut self, most: u64) {
        self.draft.body.most_threads = Some(most);
    }

    /// The next parameter of a host function.
    pub fn function_parameter(&mut self, ty: Scalar) -> Value {
        self.draft.body.parameter_count += 1;
        self.preset(Preset::Parameter(self.draft.body.parameter_count - 1), ty)
    }

    /// The next parameter of a kernel that host code launches: see [`LaunchParameter`].
    pub fn launch_parameter(&mut self, argument: u32, offset: u32, ty: Scalar) -> Value {
        self.draft.body.launch_parameters.push(LaunchParameter { argument, offset, ty });
        self.function_parameter(ty)
    }

    /// Calls the host function at a pointer.
    pub fn call(&mut self, function: Value, arguments: &[Value], result: Option<Scalar>) -> Option<Value> {
        self.produce_many(Op::Call, &[function], arguments, result.as_slice()).pop()
    }

    /// Calls a function of the C or CUDA runtime that the lab does itself.
    pub fn service(&mut self, service: u32, arguments: &[Value], result: Option<Scalar>) -> Option<Value> {
        self.produce_many(Op::Service(service), &[], arguments, result.as_slice()).pop()
    }

    /// Leaves a host function. With no value, as at the function's end, the caller gets 0.
    pub fn return_from_function(&mut self, value: Option<Value>) {
        self.emit(Op::Return, 0, value.as_slice());
    }
}
