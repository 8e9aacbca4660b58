//! Finds the first difference between an expected and an actual output, in constant memory.

mod comparison;
mod relaxation;
mod stream;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, Difference, Mode};
pub use relaxation::Relaxation;
pub use stream::Position;
