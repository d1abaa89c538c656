//! Warnings for what the prelude allows and rustc does not, since it has no modules, no privacy and no traits.

use super::compiler::{Compiler, Entity, FILE, PRELUDE};
use super::inference::{BOOL, Head, Type};
use super::places::Operand;
use super::tree::Path;
use crate::diagnostic::add_warning;
use crate::ir::Scalar::{F32, F64};
use crate::syntax::among;

/// The modules of `cuda_std` that hold the prelude's functions for threads.
const HOMES: [(&str, &str); 3] = [
    (
        "thread",
        "thread_idx_x thread_idx_y thread_idx_z block_idx_x block_idx_y block_idx_z block_dim_x block_dim_y \
        block_dim_z grid_dim_x grid_dim_y grid_dim_z thread_idx block_idx block_dim grid_dim index index_1d index_2d \
        index_3d first warp_size sync_threads sync_threads_count sync_threads_and sync_threads_or grid_fence \
        device_fence system_fence nanosleep",
    ),
    (
        "warp",
        "sync_warp lane_id activemask warp_reduce warp_match_any warp_match_all warp_vote_all warp_vote_any \
        warp_vote_ballot warp_shuffle_down warp_shuffle_up warp_shuffle_idx warp_shuffle_xor",
    ),
    ("shared", "dynamic_shared_mem"),
];

/// Whether `From` converts between two number types, which it does only where no value can be lost on any target.
fn is_lossless(from: Head, to: Head) -> bool {
    let (Head::Number(narrow, from_is_sized), Head::Number(wide, to_is_sized)) = (from, to) else { return true };
    // `usize` and `isize` may have as few as 16 bits.
    let room = if to_is_sized { 2 } else { wide.size() };
    match (narrow, wide) {
        _ if from == to || from == BOOL => true,
        _ if from_is_sized || to == BOOL => false,
        (F32, F64) => true,
        _ if narrow.is_float() => false,
        _ if wide.is_float() || narrow.is_signed() != wide.is_signed() => {
            narrow.size() < room && (wide.is_float() || wide.is_signed())
        }
        _ => narrow.size() <= room,
    }
}

impl<'s> Compiler<'s> {
    /// Notes something that runs here and would not compile. Types are settled only in the final pass.
    pub fn warn(&mut self, problem: &str, hint: &str) {
        if self.inference.is_final {
            let warning = self.builder.error(format!("rustc refuses this: {problem}")).with_hint(hint);
            add_warning(&mut self.warnings, warning);
        }
    }

    /// Checks the module through which the reader names a function of the prelude.
    pub fn check_module(&mut self, index: usize, path: &'s Path<'s>) {
        let [.., module, name] = self.expanded(&path.segments)[..] else { return };
        let is_readers =
            among(module, "self super crate") || matches!(self.global(FILE, module), Some(Entity::Item(_)));
        if let Some((home, _)) = HOMES.iter().find(|home| among(name, home.1))
            && self.definitions[index].scope == PRELUDE
            && module != *home
            && !is_readers
        {
            self.warn(&format!("`{name}` is not in `{module}`"), &format!("write `{home}::{name}`"));
        }
    }

    /// Checks a call that the reader wrote, if it is of the prelude.
    pub fn check_call(&mut self, index: usize, name: &str, arguments: &[Operand], result: Type) {
        if self.definitions[index].scope != PRELUDE {
            return;
        } else if name.starts_with("__") {
            return self.warn(&format!("there is no `{name}`"), "only the lab's own library has it");
        }
        let Some((given, ty)) = arguments.first().and_then(|it| Some((it.ty, self.head(it.ty).scalar()?))) else {
            return;
        };
        let (from, to) = (self.spell(given), self.spell(result));
        let is_unsigned = !ty.is_signed() && !ty.is_float();
        match name {
            "from" | "into" if !is_lossless(self.head(given), self.head(result)) => {
                self.warn(&format!("`{name}` cannot turn `{from}` into `{to}`"), &format!("write `as {to}`"));
            }
            "abs" | "wrapping_abs" | "signum" | "is_negative" | "is_positive" if is_unsigned => {
                self.warn(&format!("`{from}` has no `{name}`"), "convert it to a signed type first");
            }
            "is_power_of_two" | "next_power_of_two" | "is_multiple_of" if ty.is_signed() => {
                self.warn(&format!("`{from}` has no `{name}`"), "convert it to an unsigned type first");
            }
            _ => {}
        }
    }
}
