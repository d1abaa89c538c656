//! The sorts of fault, which instructions name and reports list.

/// The sorts of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside the array that its pointer came from.
    OutOfBounds,
    /// An access at an address that is not a multiple of its width.
    Misaligned,
    /// Two threads touch one address, at least one writes, and nothing orders the two.
    Race,
    /// Threads wait for others that will never come.
    Barrier,
    /// A read of shared memory that no thread has written.
    Uninitialized,
    /// An integer division by zero.
    Arithmetic,
    /// The launch or the run is too large.
    Limit,
    /// The kernel's own assertion failed.
    Assertion,
    /// No thread can go on, since each waits for something that will never happen.
    Deadlock,
    /// Host code misuses memory or the runtime, or a kernel is given memory that it cannot reach.
    Host,
    /// A value that was never set reaches global memory, an address or a branch.
    Undefined,
}

impl FaultKind {
    /// The name that the JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::Misaligned => "misaligned",
            Self::Race => "race",
            Self::Barrier => "barrier",
            Self::Uninitialized => "uninitialized",
            Self::Arithmetic => "arithmetic",
            Self::Limit => "limit",
            Self::Assertion => "assertion",
            Self::Deadlock => "deadlock",
            Self::Host => "host",
            Self::Undefined => "undefined",
        }
    }
}
