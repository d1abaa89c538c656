//! A host function in the form that runs fastest, and the loop that runs its plain instructions.

use crate::device::{Device, Side};
use crate::ir::Scalar::{self, Bool, F32, F64, I32, I64, U8, U32, U64};
use crate::ir::{Binary, Body, Instruction, Op, Preset, Unary};

/// One instruction, at the same place in its list as in the [`Body`].
#[derive(Clone, Copy)]
pub struct Step {
    pub code: Code,
    output: u32,
    inputs: [u32; 3],
}

/// A function that is ready to run.
pub struct Function {
    pub steps: Vec<Step>,
    /// The registers of a new activation. After the body's own comes one for each local array, which holds the pointer
    /// to it once it is made.
    pub registers: Vec<u64>,
    /// Each parameter's register and number.
    pub parameters: Vec<(usize, usize)>,
}

impl Function {
    pub fn new(body: &Body) -> Self {
        let (mut registers, mut parameters) = (vec![0; body.registers.max(1) + body.arrays.len()], Vec::new());
        for (register, preset) in body.presets.iter().enumerate() {
            match *preset {
                Preset::Constant(bits) => registers[register] = bits,
                Preset::Parameter(number) => parameters.push((register, number)),
                Preset::Special(_) => {}
            }
        }
        Self {
            steps: body.code.iter().map(|instruction| Step::new(body, instruction)).collect(),
            registers,
            parameters,
        }
    }
}

/// The register that holds the pointer to a local array.
pub fn local_register(body: &Body, array: u32) -> Option<usize> {
    body.arrays.binary_search(&(array as usize)).ok().map(|slot| body.registers.max(1) + slot)
}

impl Step {
    pub fn new(body: &Body, instruction: &Instruction) -> Self {
        let [mut a, b, mut c, _] = instruction.inputs;
        let mut code = Code::of(instruction.op);
        match instruction.op {
            Op::Offset(number) | Op::Jump(number) | Op::Branch(_, number) => c = number,
            Op::LocalAddress(array) => a = local_register(body, array).unwrap_or(0) as u32,
            _ => {}
        }
        // Register 0 must stay zero, so a result that nobody wants takes the general way.
        let gives_nothing = matches!(instruction.op, Op::Store(_) | Op::Jump(_) | Op::Branch(..) | Op::CheckIndex(_));
        if instruction.output == 0 && !gives_nothing {
            code = Code::General;
        }
        Self { code, output: instruction.output, inputs: [a, b, c] }
    }
}

/// Loads from pinned or managed memory, if nothing can race with that.
fn load_shared(device: &Device, pointer: u64, ty: Scalar, is_gpu_idle: bool) -> Option<u64> {
    let bytes = device.bytes(Some(Side::Host), pointer, ty.size().into()).ok().filter(|_| is_gpu_idle)?;
    Some(ty.read(bytes))
}

fn store_shared(device: &mut Device, pointer: u64, ty: Scalar, bits: u64, is_gpu_idle: bool) -> Option<()> {
    ty.write(bits, device.bytes_mut(Some(Side::Host), pointer, ty.size().into()).ok().filter(|_| is_gpu_idle)?);
    Some(())
}

/// Declares a code for each common operation and type, so that an instruction costs one jump through a table.
macro_rules! codes {
    (
        arithmetic { $($name:ident = $op:expr,)* }
        division { $($division:ident = $divide:expr,)* }
        memory { $($load:ident $store:ident = $ty:expr,)* }
    ) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Code {
            $($name,)* $($division,)* $($load, $store,)*
            Offset,
            Jump,
            BranchIf,
            BranchUnless,
            CheckIndex,
            LocalAddress,
            /// Left to the caller of [`run`].
            General,
        }

        impl Code {
            fn of(op: Op) -> Self {
                match op {
                    $(_ if op == $op => Self::$name,)*
                    $(_ if op == $divide => Self::$division,)*
                    $(_ if op == Op::Load($ty) => Self::$load, _ if op == Op::Store($ty) => Self::$store,)*
                    Op::Offset(_) => Self::Offset,
                    Op::Jump(_) => Self::Jump,
                    Op::Branch(true, _) => Self::BranchIf,
                    Op::Branch(false, _) => Self::BranchUnless,
                    Op::CheckIndex(_) => Self::CheckIndex,
                    Op::LocalAddress(_) => Self::LocalAddress,
                    _ => Self::General,
                }
            }
        }

        /// Runs from the instruction `at`, for at most `budget` instructions. It stops before one that is rare or
        /// might be a fault, and gives its place and what is left of the budget.
        pub fn run(
            steps: &[Step],
            registers: &mut [u64],
            device: &mut Device,
            is_gpu_idle: bool,
            mut at: usize,
            mut budget: u64,
        ) -> (usize, u64) {
            while budget > 0 {
                let Step { code, output, inputs: [a, b, c] } = steps[at];
                let (a, b, mut next) = (registers[a as usize], registers[b as usize], at + 1);
                let output = output as usize;
                match code {
                    $(Code::$name => registers[output] = $op.apply(a, b, registers[c as usize]),)*
                    $(Code::$division if b != 0 => registers[output] = $divide.apply(a, b, 0),)*
                    $(Code::$load => match device.load_host(a, $ty).or_else(|| load_shared(device, a, $ty, is_gpu_idle)) {
                        Some(bits) => registers[output] = bits,
                        None => break,
                    },
                    Code::$store => {
                        let stored = device.store_host(a, $ty, b);
                        if stored.or_else(|| store_shared(device, a, $ty, b, is_gpu_idle)).is_none() {
                            break;
                        }
                    })*
                    Code::Offset => registers[output] = Op::Offset(c).apply(a, b, 0),
                    Code::Jump => next = c as usize,
                    Code::BranchIf | Code::BranchUnless => {
                        if (a != 0) == (code == Code::BranchIf) {
                            next = c as usize;
                        }
                    }
                    Code::CheckIndex if a < b => {}
                    Code::LocalAddress if a != 0 => registers[output] = a,
                    _ => break,
                }
                (at, budget) = (next, budget - 1);
            }
            (at, budget)
        }
    };
}

codes! {
    arithmetic {
        Move = Op::Move,
        Select = Op::Select,
        Not = Op::Unary(Unary::Not, Bool),
        AddI32 = Op::Binary(Binary::Add, I32),
        SubtractI32 = Op::Binary(Binary::Subtract, I32),
        MultiplyI32 = Op::Binary(Binary::Multiply, I32),
        AndI32 = Op::Binary(Binary::And, I32),
        OrI32 = Op::Binary(Binary::Or, I32),
        XorI32 = Op::Binary(Binary::Xor, I32),
        ShiftLeftI32 = Op::Binary(Binary::ShiftLeft, I32),
        ShiftRightI32 = Op::Binary(Binary::ShiftRight, I32),
        EqualI32 = Op::Binary(Binary::Equal, I32),
        NotEqualI32 = Op::Binary(Binary::NotEqual, I32),
        LessI32 = Op::Binary(Binary::Less, I32),
        LessOrEqualI32 = Op::Binary(Binary::LessOrEqual, I32),
        GreaterI32 = Op::Binary(Binary::Greater, I32),
        GreaterOrEqualI32 = Op::Binary(Binary::GreaterOrEqual, I32),
        AddU32 = Op::Binary(Binary::Add, U32),
        SubtractU32 = Op::Binary(Binary::Subtract, U32),
        MultiplyU32 = Op::Binary(Binary::Multiply, U32),
        AndU32 = Op::Binary(Binary::And, U32),
        OrU32 = Op::Binary(Binary::Or, U32),
        XorU32 = Op::Binary(Binary::Xor, U32),
        ShiftLeftU32 = Op::Binary(Binary::ShiftLeft, U32),
        ShiftRightU32 = Op::Binary(Binary::ShiftRight, U32),
        EqualU32 = Op::Binary(Binary::Equal, U32),
        NotEqualU32 = Op::Binary(Binary::NotEqual, U32),
        LessU32 = Op::Binary(Binary::Less, U32),
        LessOrEqualU32 = Op::Binary(Binary::LessOrEqual, U32),
        GreaterU32 = Op::Binary(Binary::Greater, U32),
        GreaterOrEqualU32 = Op::Binary(Binary::GreaterOrEqual, U32),
        AddI64 = Op::Binary(Binary::Add, I64),
        SubtractI64 = Op::Binary(Binary::Subtract, I64),
        MultiplyI64 = Op::Binary(Binary::Multiply, I64),
        LessI64 = Op::Binary(Binary::Less, I64),
        AddU64 = Op::Binary(Binary::Add, U64),
        SubtractU64 = Op::Binary(Binary::Subtract, U64),
        MultiplyU64 = Op::Binary(Binary::Multiply, U64),
        EqualU64 = Op::Binary(Binary::Equal, U64),
        NotEqualU64 = Op::Binary(Binary::NotEqual, U64),
        LessU64 = Op::Binary(Binary::Less, U64),
        AddF32 = Op::Binary(Binary::Add, F32),
        SubtractF32 = Op::Binary(Binary::Subtract, F32),
        MultiplyF32 = Op::Binary(Binary::Multiply, F32),
        DivideF32 = Op::Binary(Binary::Divide, F32),
        NotEqualF32 = Op::Binary(Binary::NotEqual, F32),
        LessF32 = Op::Binary(Binary::Less, F32),
        GreaterF32 = Op::Binary(Binary::Greater, F32),
        AddF64 = Op::Binary(Binary::Add, F64),
        SubtractF64 = Op::Binary(Binary::Subtract, F64),
        MultiplyF64 = Op::Binary(Binary::Multiply, F64),
        DivideF64 = Op::Binary(Binary::Divide, F64),
        LessF64 = Op::Binary(Binary::Less, F64),
        GreaterF64 = Op::Binary(Binary::Greater, F64),
        I32ToU32 = Op::Convert(I32, U32),
        U32ToI32 = Op::Convert(U32, I32),
        I32ToU64 = Op::Convert(I32, U64),
        U64ToI32 = Op::Convert(U64, I32),
        I32ToBool = Op::Convert(I32, Bool),
        I32ToF32 = Op::Convert(I32, F32),
        I32ToF64 = Op::Convert(I32, F64),
        F32ToF64 = Op::Convert(F32, F64),
        F64ToF32 = Op::Convert(F64, F32),
    }
    division {
        DivideI32 = Op::Binary(Binary::Divide, I32),
        RemainderI32 = Op::Binary(Binary::Remainder, I32),
        DivideU32 = Op::Binary(Binary::Divide, U32),
        RemainderU32 = Op::Binary(Binary::Remainder, U32),
        DivideU64 = Op::Binary(Binary::Divide, U64),
        RemainderU64 = Op::Binary(Binary::Remainder, U64),
    }
    memory {
        LoadU8 StoreU8 = U8,
        LoadI32 StoreI32 = I32,
        LoadU32 StoreU32 = U32,
        LoadI64 StoreI64 = I64,
        LoadU64 StoreU64 = U64,
        LoadF32 StoreF32 = F32,
        LoadF64 StoreF64 = F64,
    }
}
