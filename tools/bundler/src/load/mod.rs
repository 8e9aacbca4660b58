//! Reads each crate into one text, in which nothing depends on cargo or on another file.
//!
//! [`Loader`] starts with the solution, and goes on to each crate that loaded code names. In every
//! file, `cfg` evaluates the conditions that cargo decides, `files` puts modules and included files
//! in place, and `environment` fills in `env!`. `callers` then evaluates `cfg` and `env!` in exported
//! macros, and `preludes` imports what the crate uses without a path that shows it.

mod build_scripts;
mod callers;
mod cfg;
mod environment;
mod files;
mod folders;
mod loader;
mod own_code;
mod preludes;
mod proc_macros;
mod survey;

pub use loader::Loader;
pub use preludes::PRELUDE_OF_CRATES;
pub use proc_macros::{ExportedMacros, MacroKind};
pub use survey::{macros_with_state, methods_in_external_macros};
