//! Checks what the machine and the host take for granted about a program. Debug builds check every one.
//!
//! A failure is a mistake in a front end or in a pass, never in the reader's source.

use super::{Body, Instruction, Location, MatrixOp, Op, Preset, Program, Space};

/// The first thing that is wrong, and the instruction that it is in.
pub fn validate(program: &Program) -> Result<(), String> {
    if program.entry.is_some_and(|entry| program.functions.get(entry.0).is_none_or(|body| body.code.is_empty())) {
        return Err("the entry function is not defined".into());
    }
    if let Some(array) = program.arrays.iter().find(|array| array.contents.len() as u64 > array.bytes()) {
        return Err(format!("`{}` has more contents than room", array.name));
    }
    for body in program.kernels.iter().chain(&program.functions).filter(|body| !body.code.is_empty()) {
        check_tables(program, body).map_err(|problem| format!("`{}`: {problem}", body.name))?;
        for (at, instruction) in body.code.iter().enumerate() {
            check_instruction(program, body, instruction).map_err(|problem| {
                format!("`{}` at {at}, `{}`: {problem}", body.name, program.show(body, instruction))
            })?;
        }
    }
    Ok(())
}

fn require(holds: bool, problem: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(problem) }
}

fn check_tables(program: &Program, body: &Body) -> Result<(), &'static str> {
    let last = body.code.last().map(|instruction| instruction.op);
    require(last == Some(if body.is_host { Op::Return } else { Op::End }), "it can run off its code")?;
    require(body.presets.first() == Some(&Preset::Constant(0)), "register 0 does not hold zero")?;
    for preset in &body.presets {
        require(!matches!(preset, Preset::Parameter(index) if *index >= body.parameter_count), "no such parameter")?;
        require(!(body.is_host && matches!(preset, Preset::Special(_))), "the host has no threads")?;
    }
    require(body.arrays.is_sorted(), "its arrays are out of order")?;
    for &index in &body.arrays {
        let array = program.arrays.get(index).ok_or("no such array")?;
        let room = if array.space == Space::Local { body.local_bytes } else { body.static_shared_bytes };
        require(
            body.dynamic_shared == Some(index) || array.start + array.bytes() <= room,
            "an array lies outside the body's memory",
        )?;
    }
    for (index, call) in body.calls.iter().enumerate() {
        require(call.caller.is_none_or(|caller| (caller as usize) < index), "a call comes before its caller")?;
    }
    body.variables.iter().try_for_each(|variable| {
        let is_held = !matches!(variable.location, Location::Register(it) if it as usize >= body.registers);
        require(is_held && variable.range.end as usize <= body.code.len(), "a variable lies outside the body")
    })
}

fn check_instruction(program: &Program, body: &Body, instruction: &Instruction) -> Result<(), &'static str> {
    let op = instruction.op;
    require(
        instruction.reads().chain(instruction.writes()).all(|it| (it as usize) < body.registers),
        "no such register",
    )?;
    let is_preset = |output: u32| output != 0 && (output as usize) < body.presets.len();
    require(!instruction.writes().any(is_preset), "it writes a preset register")?;
    require(instruction.inputs[op.input_count()..].iter().all(|&input| input == 0), "it has too many inputs")?;
    require(instruction.call.is_none_or(|call| (call as usize) < body.calls.len()), "no such inlined call")?;
    require(op.target().is_none_or(|target| (target as usize) < body.code.len()), "it jumps out of the code")?;
    require(op.is_for_host().is_none_or(|is_for_host| is_for_host == body.is_host), "it runs on the other side")?;
    require(op.gives_a_result().is_none_or(|gives| gives == (instruction.output != 0)), "its result is wrong")?;
    match op {
        Op::CheckIndex(text) | Op::Fail(_, text) | Op::Undefined(_, text) | Op::Forget(text) => {
            require((text as usize) < program.texts.len(), "no such text")
        }
        Op::Note(note) => require((note as usize) < body.notes.len(), "no such note"),
        Op::Print(piece) => require((piece as usize) < program.pieces.len(), "no such piece of output"),
        Op::Copy(width) => require(body.is_host || matches!(width, 1 | 2 | 4 | 8 | 16), "no access has that width"),
        Op::PairedAtomic(_, ty) => require(matches!(ty.size(), 2 | 4), "no atomic works on such a pair"),
        Op::Matrix(MatrixOp::Multiply(product) | MatrixOp::GroupMultiply(product)) => {
            require(usize::from(product) < program.products.len(), "no such product")
        }
        Op::FusedMultiplyAdd(ty) => require(ty.is_float(), "it needs floats"),
        Op::LocalAddress(array) => {
            require(body.arrays.binary_search(&(array as usize)).is_ok(), "it is another body's array")
        }
        _ => Ok(()),
    }
}

impl Op {
    /// The number of [`Instruction::inputs`] that it may use.
    pub(super) fn input_count(self) -> usize {
        match self {
            Self::Jump(_) | Self::Fail(..) | Self::Exit | Self::End | Self::Fence(_) | Self::GridBarrier => 0,
            Self::ActiveMask | Self::Clock | Self::Undefined(..) | Self::LocalAddress(_) | Self::Service(_) => 0,
            Self::Note(_) => 0,
            Self::Excuse => 0,
            Self::SharedPointer | Self::IsIn(_) => 1,
            Self::Intrinsic(_) => 3,
            Self::Move | Self::Unary(..) | Self::Convert(..) | Self::Load(_) | Self::VolatileLoad(_) => 1,
            Self::Branch(..) | Self::Barrier | Self::Print(_) | Self::Call | Self::Return => 1,
            Self::Binary(..) | Self::Offset(_) | Self::Store(_) | Self::VolatileStore(_) | Self::Copy(_) => 2,
            Self::CheckIndex(_) | Self::Forget(_) => 2,
            Self::FusedMultiplyAdd(_) | Self::Select | Self::Atomic(..) | Self::PairedAtomic(..) => 3,
            Self::Sync(_) | Self::AsyncCopy(_) => 3,
            Self::BulkCopy(_) => 4,
            Self::Collective(_) => 4,
            Self::Matrix(op) => op.input_count(),
        }
    }

    /// Whether it sets [`Instruction::output`], unless that is up to the caller.
    fn gives_a_result(self) -> Option<bool> {
        match self {
            Self::AsyncCopy(_) | Self::BulkCopy(_) => Some(false),
            Self::Call | Self::Service(_) | Self::Sync(_) | Self::Matrix(_) => None,
            Self::Note(_) => Some(false),
            Self::Store(_) | Self::VolatileStore(_) | Self::Copy(_) | Self::Forget(_) | Self::Print(_) => Some(false),
            Self::Jump(_) | Self::Branch(..) | Self::Exit | Self::End | Self::Return => Some(false),
            Self::CheckIndex(_) | Self::Fail(..) | Self::Fence(_) | Self::GridBarrier | Self::Excuse => Some(false),
            _ => Some(true),
        }
    }

    /// Whether only the host runs it or only a kernel, unless both do.
    fn is_for_host(self) -> Option<bool> {
        match self {
            Self::LocalAddress(_) | Self::Call | Self::Service(_) | Self::Return => Some(true),
            Self::AsyncCopy(_) | Self::BulkCopy(_) => Some(false),
            Self::Exit | Self::End | Self::VolatileLoad(_) | Self::VolatileStore(_) | Self::Fence(_) => Some(false),
            Self::Atomic(..) | Self::PairedAtomic(..) | Self::Barrier | Self::GridBarrier => Some(false),
            Self::Note(_) => Some(false),
            Self::Collective(_) | Self::ActiveMask | Self::Clock | Self::Undefined(..) => Some(false),
            Self::Forget(_) | Self::Print(_) | Self::Excuse | Self::Sync(_) | Self::Matrix(_) => Some(false),
            Self::SharedPointer | Self::IsIn(_) => Some(false),
            _ => None,
        }
    }
}
