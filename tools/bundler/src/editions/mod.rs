//! Keeps the meaning of library code in the solution's edition, or refuses the bundle.
//!
//! The file has only one edition. A difference that causes a compile error is left to `check`. This
//! module handles the differences that would compile, and silently change what the program does.

mod changes;
mod code_editions;
mod conditions;
mod fragments;
mod guards;
mod migrate;
mod temporaries;

pub use changes::advice_on_error_in;
pub use conditions::Conditional;
pub use migrate::{apply_lints, rewrite};
