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

    /// The one that a function's name spells.
    pub fn named(word: &str) -> Self {
        NAMES.iter().find(|entry| entry.0 == word).map_or(Self::RELAXED, |entry| entry.1)
    }
}

/// The scope of a fence of the prelude.
pub fn fence_named(name: &str) -> Option<Scope> {
    match name {
        "block_thread_fence" => Some(Scope::Block),
        "grid_fence" | "device_fence" | "device_thread_fence" => Some(Scope::Device),
        "system_fence" | "system_thread_fence" | "fence" => Some(Scope::System),
        _ => None,
    }
}
