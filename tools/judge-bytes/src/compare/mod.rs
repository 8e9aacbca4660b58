//! Finds the first difference between an expected and an actual output, in constant memory.

mod comparison;
mod relaxation;
mod stream;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, Difference, Mode};
pub use relaxation::{LEAST_RELATIVE_ERROR, Relaxation};
pub use stream::Position;
