//! Work on all the cores.

use std::sync::OnceLock;

use rayon::prelude::*;

/// What `work` makes of each item and its index, in order. Items may take very different times.
pub fn map<'a, T: Sync, R: Send + Sync>(items: &'a [T], work: impl Fn(usize, &'a T) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    for_each_index(items.len(), &|index| _ = results[index].set(work(index, &items[index])));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// This is not generic, so that rayon's iterators are compiled once and not for each caller.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
