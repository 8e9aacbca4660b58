//! Compiles the bundle with bare rustc, as a site does, and reads rustc's messages.

mod compiler;
mod configuration;
mod diagnostic;
mod job;
mod toolchain;

pub use compiler::{Compiler, Goal, VERSION_LINT, VersionReport};
pub use configuration::Configuration;
pub use diagnostic::{Diagnostic, FILE_NAME, Fixes, Replacement, Suggestion};
pub use job::Report;
