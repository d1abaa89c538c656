//! The stack of calls, and every instruction that the quick loop of `code` leaves.

use super::code::{self, Function};
use super::{Flow, Host};
use crate::ir::{Body, FaultKind, FunctionId, Instruction, Op, Service};
use crate::limits;
use crate::source::Span;

/// What a call takes of the stack besides its arrays: a return address and a few saved registers.
const FRAME_BYTES: u64 = 64;
/// Registers in all activations together.
const MOST_REGISTERS: usize = 1 << 23;
/// No service has more parameters.
const SERVICE_ARGUMENTS: usize = 9;
/// What a call, a service or a new local array counts for, in plain instructions.
const CALL_STEPS: u64 = 8;

pub type Arguments = [u64; SERVICE_ARGUMENTS];

/// One activation of a function.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: usize,
    /// The instruction that is running, which in a caller is the call.
    pub at: usize,
    /// The place of its register 0.
    pub base: usize,
}

impl<'a> Host<'a> {
    /// Runs a function to its end.
    pub(super) fn call(&mut self, function: FunctionId, arguments: &[u64]) -> Flow<u64> {
        let floor = self.frames.len();
        self.enter(function, |_, number| arguments.get(number).copied().unwrap_or(0))?;
        loop {
            let top = self.frames.len() - 1;
            let Frame { function, at, base } = self.frames[top];
            let (steps, budget) = (&self.functions[function].steps, self.budget.until_checkpoint());
            let is_gpu_idle = self.runtime.is_idle();
            let (at, left) = code::run(steps, &mut self.registers[base..], &mut self.device, is_gpu_idle, at, budget);
            self.frames[top].at = at;
            self.budget.host_steps += budget - left + 1;
            if left == 0 {
                self.checkpoint()?;
            }
            let instruction = &self.program.functions[function].code[at];
            if instruction.op != Op::Return {
                self.execute(instruction, self.frames[top])?;
                continue;
            }
            let result = self.registers[base + instruction.inputs[0] as usize];
            self.leave(instruction.span);
            if self.frames.len() == floor {
                return Ok(result);
            }
            self.finish_instruction(result);
        }
    }

    /// The host function that a pointer names.
    pub(super) fn function_at(&self, pointer: u64) -> Flow<FunctionId> {
        self.program.function_at(pointer).ok_or_else(|| {
            self.crash(match self.program.kernel_at(pointer) {
                Some(_) => "the host calls a kernel as a function: launch it with `<<<blocks, threads>>>`",
                None => "the host calls through a pointer that names no function: set the pointer first",
            })
        })
    }

    /// Begins an activation. `argument` is given the registers and a parameter's number.
    fn enter(&mut self, FunctionId(function): FunctionId, argument: impl Fn(&[u64], usize) -> u64) -> Flow {
        let (body, base) = (&self.program.functions[function], self.registers.len());
        self.stack_bytes += FRAME_BYTES + body.local_bytes;
        if self.stack_bytes > limits::HOST_LOCAL_BYTES + FRAME_BYTES * 16 || base > MOST_REGISTERS {
            let (name, depth) = (&body.name, self.frames.len());
            return Err(self.crash(format!(
                "the call of `{name}` overflows the stack, {depth} calls deep: look for a recursion that never ends, \
                 and allocate large arrays with `malloc` or `new`"
            )));
        }
        let Function { registers, parameters, .. } = &self.functions[function];
        self.registers.extend_from_slice(registers);
        for &(register, number) in parameters {
            self.registers[base + register] = argument(&self.registers, number);
        }
        self.budget.host_steps += CALL_STEPS + registers.len() as u64 / 16;
        self.frames.push(Frame { function, at: 0, base });
        Ok(())
    }

    fn leave(&mut self, span: Span) {
        let Some(Frame { function, base, .. }) = self.frames.pop() else { return };
        let body = &self.program.functions[function];
        for &local in self.registers[base + body.registers.max(1)..].iter().filter(|&&local| local != 0) {
            // Nothing else can have freed it, since `free` refuses a local.
            let _ = self.device.free(local, span);
        }
        self.stack_bytes -= FRAME_BYTES + body.local_bytes;
        self.registers.truncate(base);
    }

    /// Gives the running instruction its result, and moves on.
    fn finish_instruction(&mut self, result: u64) {
        let Some(frame) = self.frames.last_mut() else { return };
        let instruction = &self.program.functions[frame.function].code[frame.at];
        if let Some(output) = instruction.writes().find(|&output| output != 0) {
            self.registers[frame.base + output as usize] = result;
        }
        frame.at += 1;
    }

    fn execute(&mut self, instruction: &'a Instruction, frame: Frame) -> Flow {
        let inputs = instruction.inputs.map(|register| self.registers[frame.base + register as usize]);
        let [a, b, ..] = inputs;
        let argument = |registers: &[u64], number: usize| {
            instruction.arguments().get(number).map_or(0, |&register| registers[frame.base + register as usize])
        };
        let result = match instruction.op {
            Op::Call => return self.enter(self.function_at(a)?, argument),
            Op::Jump(target) => return self.jump(target),
            Op::Branch(truth, target) if (a != 0) == truth => return self.jump(target),
            Op::Branch(..) => 0,
            Op::Service(number) => {
                let arguments = std::array::from_fn(|number| argument(&self.registers, number));
                self.budget.host_steps += CALL_STEPS;
                let service = Service::numbered(number).ok_or_else(|| self.unsupported("this library function"))?;
                self.serve(service, arguments)?
            }
            Op::Load(ty) | Op::VolatileLoad(ty) => self.load(a, ty)?,
            Op::Store(ty) | Op::VolatileStore(ty) => self.store(a, ty, b).map(|()| 0)?,
            Op::Copy(size) => self.copy(a, b, size.into()).map(|()| 0)?,
            Op::LocalAddress(array) => self.local_address(frame, array)?,
            Op::CheckIndex(_) if a < b => 0,
            Op::CheckIndex(text) => {
                let (index, name) = (a as i64, &self.program.texts[text as usize]);
                return Err(self.crash(format!("the index {index} is outside {name}, whose length is {b}")));
            }
            Op::Fail(kind, text) => {
                return Err(self.stop(kind, format!("the host {}", self.program.texts[text as usize])));
            }
            Op::Binary(op, ty) if op.divides(ty) && b == 0 => {
                return Err(self.stop(FaultKind::Arithmetic, "the host divides a whole number by zero"));
            }
            op => {
                if self.budget.is_watching() {
                    self.observe_loop(frame, a, b)?;
                }
                op.compute(inputs).ok_or_else(|| self.crash("host code uses an operation that only a kernel has"))?
            }
        };
        self.finish_instruction(result);
        Ok(())
    }

    fn jump(&mut self, target: u32) -> Flow {
        if let Some(frame) = self.frames.last_mut() {
            frame.at = target as usize;
        }
        Ok(())
    }

    fn local_address(&mut self, frame: Frame, array: u32) -> Flow<u64> {
        let register = code::local_register(&self.program.functions[frame.function], array);
        let register = frame.base + register.ok_or_else(|| self.unsupported("using another function's local array"))?;
        if self.registers[register] == 0 {
            let bytes = self.program.arrays[array as usize].bytes();
            self.budget.host_steps += CALL_STEPS;
            self.charge_for_bytes(bytes);
            let local = self.device.allocate_local(array as usize);
            self.registers[register] = local.map_err(|error| self.out_of_memory(error, bytes, "the host"))?;
        }
        Ok(self.registers[register])
    }

    /// Each activation's function and running instruction, the innermost first.
    fn activations(&self) -> impl Iterator<Item = (&'a Body, &'a Instruction)> {
        let functions = &self.program.functions;
        self.frames
            .iter()
            .rev()
            .map(move |frame| (&functions[frame.function], &functions[frame.function].code[frame.at]))
    }

    /// The place to blame: the innermost one that the reader wrote.
    pub(super) fn span(&self) -> Span {
        self.activations().map(|(_, instruction)| instruction.span).find(|span| span.is_readers()).unwrap_or_default()
    }

    /// The library function that the reader's code called, if one is running.
    pub(super) fn library_function(&self) -> Option<&'a str> {
        let mut callee = None;
        for (body, instruction) in self.activations() {
            if let Op::Service(number) = instruction.op {
                callee = Service::numbered(number).map(Service::name);
            }
            if instruction.span.is_readers() {
                break;
            }
            callee = Some(&body.name);
        }
        callee.filter(|name| !name.starts_with("__lab_"))
    }

    /// Who acts, as the subject of a sentence.
    pub(super) fn actor(&self) -> String {
        self.library_function().map_or("the host".into(), |name| format!("`{name}`"))
    }
}
