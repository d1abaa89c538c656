//! `tl.device_print`, in the form that the GPU prints: one line for each element.

use std::fmt::Write;

use super::Machine;
use crate::limits;
use crate::triton::kernel::{Instruction, Type};

impl Machine<'_> {
    pub(super) fn print(&mut self, instruction: &Instruction, prefix: &str, is_hex: bool) {
        let (mut out, [x, y, z]) = (std::mem::take(&mut self.output), self.program.id);
        if instruction.operands.is_empty() && out.len() < limits::OUTPUT_BYTES {
            let _ = writeln!(out, "pid ({x}, {y}, {z}) {}", prefix.trim_start());
        }
        let label = prefix.trim_start().trim_end_matches(' ').trim_end_matches(':');
        for (operand, &value) in instruction.operands.iter().enumerate() {
            let tile = &self.kernel.tiles[value];
            for (element, &bits) in self.read(value).bits.iter().enumerate() {
                if out.len() >= limits::OUTPUT_BYTES {
                    break;
                }
                let _ = write!(out, "pid ({x}, {y}, {z}) idx (");
                for (axis, (index, length)) in tile.indices(element).into_iter().zip(&tile.shape).enumerate() {
                    let width = (length - 1).checked_ilog10().map_or(0, |digits| digits as usize + 1);
                    let _ = write!(out, "{}{index:width$}", if axis > 0 { ", " } else { "" });
                }
                let _ = write!(out, ") {label}: ");
                if instruction.operands.len() > 1 {
                    let _ = write!(out, "(operand {operand}) ");
                }
                let _ = writeln!(out, "{}", number(tile.ty, bits, is_hex));
            }
        }
        self.output = out;
    }
}

fn number(ty: Type, bits: u64, is_hex: bool) -> String {
    let held = ty.held();
    let (digits, mut text) = (2 * held.size() as usize, String::new());
    if is_hex || ty.is_pointer() {
        text = format!("0x{:0digits$x}", bits & u64::MAX >> (64 - 4 * digits));
    } else if held.is_float() && held.to_f64(bits).is_finite() {
        text = format!("{:.6}", held.to_f64(bits));
    } else {
        held.format(bits, &mut text);
    }
    text
}
