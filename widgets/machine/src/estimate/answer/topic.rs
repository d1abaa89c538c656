//! What advice is about, so that a book can link it to its own pages.

/// An idea that a piece of advice rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Neighbouring lanes should touch neighbouring addresses.
    Coalescing,
    /// Bank conflicts in shared memory.
    Banks,
    /// Combining values before an atomic, or with shuffles.
    Reduction,
    /// Lanes that take different paths.
    Divergence,
    /// Reusing data from shared memory or registers.
    Tiling,
    /// The blocks that fit on an SM.
    Occupancy,
    /// Loads that are under way together.
    InFlight,
    /// Loading the next tile while this one is used.
    Prefetch,
    /// The size of the grid and its blocks.
    Launch,
    /// Registers and local memory.
    Registers,
    /// Number formats, and what their arithmetic costs.
    Arithmetic,
}

impl Topic {
    /// Every topic.
    pub const ALL: &[Self] = &[
        Self::Coalescing,
        Self::Banks,
        Self::Reduction,
        Self::Divergence,
        Self::Tiling,
        Self::Occupancy,
        Self::InFlight,
        Self::Prefetch,
        Self::Launch,
        Self::Registers,
        Self::Arithmetic,
    ];

    /// The name in `book.toml` and in JSON.
    #[doc(hidden)]
    pub fn id(self) -> &'static str {
        match self {
            Self::Coalescing => "coalescing",
            Self::Banks => "banks",
            Self::Reduction => "reduction",
            Self::Divergence => "divergence",
            Self::Tiling => "tiling",
            Self::Occupancy => "occupancy",
            Self::InFlight => "in-flight",
            Self::Prefetch => "prefetch",
            Self::Launch => "launch",
            Self::Registers => "registers",
            Self::Arithmetic => "arithmetic",
        }
    }
}
