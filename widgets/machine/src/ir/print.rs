//! The intermediate form as text, for tests and for whoever works on a front end.
//!
//! ```text
//! kernel copy
//!   0: r3 = Offset(4) &src, ThreadIndex(0)
//!   1: r4 = Load(F32) r3
//! ```
//!
//! A register that holds something from the start is shown as that: a number, `&array+offset`, `p0` for the first
//! parameter, or the name of a special value. The form `{:#}` adds each instruction's line.

use std::fmt::{self, Display, Formatter};

use super::{Body, Instruction, Op, Preset, Program, Register, array_of, pointer};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for body in self.kernels.iter().chain(&self.functions).filter(|body| !body.code.is_empty()) {
            writeln!(f, "{} {}", if body.is_host { "function" } else { "kernel" }, body.name)?;
            for (at, instruction) in body.code.iter().enumerate() {
                write!(f, "{at:3}: {}", self.show(body, instruction))?;
                if f.alternate() {
                    write!(f, "  ; {}", self.describe_line(body.blame(at)))?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

impl Program {
    pub(super) fn show(&self, body: &Body, instruction: &Instruction) -> String {
        let list = |registers: &mut dyn Iterator<Item = Register>| {
            registers.map(|register| self.show_register(body, register)).collect::<Vec<_>>().join(", ")
        };
        let fixed = instruction.inputs.iter().take(instruction.op.input_count());
        let inputs = list(&mut fixed.chain(instruction.arguments()).copied());
        let outputs = list(&mut instruction.writes().filter(|&output| output != 0));
        let text = match instruction.op {
            Op::CheckIndex(text) | Op::Fail(_, text) | Op::Undefined(_, text) | Op::Forget(text) => {
                self.texts.get(text as usize).map_or(String::new(), |text| format!(" {text:?}"))
            }
            _ => String::new(),
        };
        let equals = if outputs.is_empty() { "" } else { " = " };
        format!("{outputs}{equals}{:?}{text} {inputs}", instruction.op).trim_end().into()
    }

    fn show_register(&self, body: &Body, register: Register) -> String {
        match body.presets.get(register as usize) {
            None => format!("r{register}"),
            Some(Preset::Parameter(index)) => format!("p{index}"),
            Some(Preset::Special(special)) => format!("{special:?}"),
            Some(&Preset::Constant(bits)) => match self.arrays.get(array_of(bits)) {
                Some(array) => match bits.wrapping_sub(pointer(array_of(bits), array.start)) as i64 {
                    0 => format!("&{}", array.name),
                    offset => format!("&{}{offset:+}", array.name),
                },
                None => match self.function_at(bits) {
                    Some(function) => format!("&{}", self.functions[function.0].name),
                    None => (bits as i64).to_string(),
                },
            },
        }
    }
}
