//! Source text, and the edits that change it.
//!
//! No step prints code from a syntax tree. Each collects [`Edits`] to a [`Source`], so the rest of
//! the text stays as its author wrote it, and every byte keeps its original [`Location`].

mod edits;
#[cfg(test)]
mod tests;
mod text;

pub use edits::Edits;
pub use text::{Location, Source, line_starts};
