//! Joins the crates into one text, in which each library is a module of the solution's crate.
//!
//! ```text
//! fn main() { … }                 the solution
//! mod libs {                      the wrapper
//!     pub mod proconio { … }      a module for each library
//! }
//! ```
//!
//! A crate that becomes a module loses its own `crate::`, its extern prelude and its
//! `#[macro_export]`. `paths`, `extern_crates` and `exports` rewrite the code that relies on those.
//! [`Nesting`] records each crate's prelude, so that pruning can add the imports that are needed.

mod exports;
mod extern_crates;
mod join;
mod nesting;
mod paths;
mod spelling;

pub use exports::export_module_name;
pub use join::{NO_WARNINGS, join_crates};
pub use nesting::{Library, NestedCrate, Nesting, import_as};
