//! Which of the figures that a goal may read belong to threads, and which to Triton's programs.

use super::{Assignment, Flaw, Formula, triton, workload};
use crate::Counters;
use crate::syntax::among;

/// The counters that only Triton moves, and those that it shares with threads. All the rest are those of threads.
const TRITONS_COUNTERS: &str = "loaded_elements stored_elements masked_elements dot_flops";
const SHARED_COUNTERS: &str = "global_load_sectors global_store_sectors ideal_global_load_sectors \
    ideal_global_store_sectors global_load_requests global_store_requests global_atomics bulk_copies tensor_flops \
    warp_instructions lane_instructions";

impl Assignment {
    /// Refuses a goal that one of the exercise's languages could never meet, or that says nothing of any of them.
    /// `values` are the author's own names, which hide the figures that are no counters.
    pub(super) fn check_figures(&self, check: &Formula, values: &[(String, f64)]) -> Result<(), Flaw> {
        let takes_threads = !self.exercise.block.is_empty();
        for name in check.parse()?.names() {
            let is_figure = |names: &[&str]| names.contains(&name) && values.iter().all(|value| value.0 != name);
            let (of_programs, of_threads) = (is_figure(&triton::NAMES), is_figure(&workload::ALL_NAMES));
            let is_counter = Counters::default().named().iter().any(|counter| counter.0 == name);
            let counts_threads = (is_counter && !among(name, TRITONS_COUNTERS) && !among(name, SHARED_COUNTERS))
                || among(name, "shared_bytes active_lanes");
            let problem = if of_programs && !of_threads && takes_threads {
                "is known only of Triton's programs, and an exercise with a `block` takes threads"
            } else if of_threads && !of_programs && self.takes_triton {
                "is known only of threads, and this exercise takes Triton"
            } else if among(name, TRITONS_COUNTERS) && !self.takes_triton {
                "counts only in Triton, which this exercise does not take"
            } else if counts_threads && !takes_threads {
                "counts only for threads, and this exercise takes only Triton"
            } else {
                continue;
            };
            let at = check.at + find_name(&check.text, name).unwrap_or(0);
            return Err(Flaw::Formula(at, format!("`{name}` {problem}: set the goal on another figure")));
        }
        Ok(())
    }
}

/// Where `name` first stands in a formula by itself, and not as part of a longer name.
fn find_name(formula: &str, name: &str) -> Option<usize> {
    let continues = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut places = formula.match_indices(name).map(|(at, _)| at);
    places.find(|&at| !formula[..at].ends_with(continues) && !formula[at + name.len()..].starts_with(continues))
}
