//! The memory orderings and scopes of atomics and fences. An ordering becomes a fence before or after its atomic.

use crate::ir::{Scope, Value};

/// The variants of the prelude's `Ordering`, in order, as the names of `cuda_std`'s functions spell them.
const NAMES: [(&str, Ordering); 5] = [
    ("relaxed", Ordering::RELAXED),
    ("release", Ordering { releases: true, acquires: false }),
    ("acquire", Ordering { releases: false, acquires: true }),
    ("acqrel", Ordering::BOTH),
    ("seqcst", Ordering::BOTH),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ordering {
    pub releases: bool,
    pub acquires: bool,
}

impl Ordering {
    pub const RELAXED: Self = Self { releases: false, acquires: false };
    const BOTH: Self = Self { releases: true, acquires: true };

    /// A value of the prelude's `Ordering`. One that is not a constant counts as the strongest.
    pub fn of(value: Value) -> Self {
        value.constant().and_then(|variant| NAMES.get(variant as usize)).map_or(Self::BOTH, |entry| entry.1)
    }

    /// That of an atomic. A second value is for a comparison that fails, which writes nothing and so cannot release.
    pub fn of_atomic(values: &[Value]) -> Self {
        Self {
            releases: values.first().is_some_and(|&value| Self::of(value).releases),
            acquires: values.iter().any(|&value| Self::of(value).acquires),
        }
    }

    /// The one among the words of a function's name.
    pub fn named(words: &[&str]) -> Self {
        NAMES.iter().find(|entry| words.contains(&entry.0)).map_or(Self::RELAXED, |entry| entry.1)
    }
}

/// The scope of a fence of the prelude, or the one that ends an atomic function's name.
pub fn scope_named(name: &str) -> Scope {
    match name {
        "block" | "block_thread_fence" => Scope::Block,
        "system" | "system_fence" | "system_thread_fence" | "fence" => Scope::System,
        _ => Scope::Device,
    }
}
