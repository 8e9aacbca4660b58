//! Finds what a path can mean, through imports, globs and preludes.
//!
//! Unlike rustc, the [`Resolver`] gives a set of [`Resolution`]s for a path. A name may mean several
//! things, because `cfg`s are undecided and macros are not expanded.
//!
//! `bindings` lists the names that each scope declares, and `globs` the glob imports. `lookup` splits
//! a path into queries, and applies the language's rules to each query once. `solver` carries
//! resolutions from one answer to another. An answer points at the answers that it was built from,
//! so the imports on the way to an item can be found afterwards. `questions` has what the rest of
//! pruning asks.

mod bindings;
mod globs;
mod lookup;
mod questions;
mod solver;
#[cfg(test)]
mod tests;
mod types;

pub use bindings::Bindings;
pub use lookup::Resolver;
pub use solver::AnswerId;
pub use types::{Namespace, Resolution, ScopeId};
