//! Asks cargo about one package, and has cargo build the dependencies that must be compiled.

mod build;
mod commands;
mod metadata;

pub use build::{Build, BuildScript};
pub use commands::{Cargo, Features};
pub use metadata::{Edition, Metadata, Node, Package, PackageId, Requirement, Target};
