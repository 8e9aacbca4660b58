//! Finds the problems of a cargo workspace, and builds each apart from the others.
//!
//! A [`Workspace`] is the root manifest and its members. A [`Problem`] is a member whose
//! [`Manifest`] has `[package.metadata.judge]`, and a [`Solution`] is one of its binaries. A
//! [`Build`] compiles solutions, and then gives each program, or the reason why there is none.
//!
//! Cargo loads every member before it builds one, and stops at the first that is broken. So this
//! crate reads the few manifests that it needs by itself, and runs cargo in a [`BuildRoot`] that
//! holds nothing else. It prints nothing, and knows nothing of judging.
#![deny(unsafe_code)]

mod build;
mod lookup;
mod manifest;
mod problem;
mod saves;
mod snapshot;
mod solution;
mod workspace;

pub use build::{
    Build, BuildFailure, BuildRequest, BuildRoot, Compilation, Language, MissingCrate, Profile,
};
pub use lookup::{NO_PROBLEMS, nearest_names};
pub use manifest::{Manifest, Target, read_toml};
pub use problem::Problem;
pub use saves::Saves;
pub use snapshot::Snapshot;
pub use solution::Solution;
pub use workspace::{Workspace, target_folder};
