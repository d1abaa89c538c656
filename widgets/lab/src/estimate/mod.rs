//! How long a kernel would take on a GPU, at any size, and why.

pub use warpbook_machine::estimate::{Advice, Counter, Estimate, EstimateOptions, Topic};

/// Those tests of the estimate's stages that need a front end.
#[cfg(test)]
mod tests {
    mod compiler;
    mod sampling;
}
