//! The parts of `cargo metadata`'s JSON that the bundler reads. The fields have cargo's names.

use serde::{Deserialize, Deserializer};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

/// Cargo's unique name for one version of a package from one source.
pub type PackageId = String;

/// A workspace and all packages that it depends on.
#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub workspace_members: Vec<PackageId>,
    pub resolve: Resolve,
    pub target_directory: PathBuf,
}

/// What a package's manifest says.
#[derive(Clone, Deserialize)]
pub struct Package {
    pub id: PackageId,
    pub name: String,
    pub version: String,
    /// The registry or repository. `None` for a package that is named by path.
    pub source: Option<String>,
    pub license: Option<String>,
    /// Relative to the manifest's folder.
    pub license_file: Option<PathBuf>,
    pub manifest_path: PathBuf,
    /// The oldest Rust that the package is meant for. For a solution, this is the site's version.
    pub rust_version: Option<String>,
    pub default_run: Option<String>,
    pub targets: Vec<Target>,
    pub dependencies: Vec<Requirement>,
    /// The package's features, each with the features that it turns on.
    pub features: BTreeMap<String, Vec<String>>,
    /// The `[package.metadata]` table.
    pub metadata: serde_json::Value,
}

/// An entry of one of a manifest's tables of dependencies.
#[derive(Clone, Deserialize)]
pub struct Requirement {
    pub name: String,
    pub rename: Option<String>,
    /// `dev`, `build`, or `None` for an entry of `[dependencies]`.
    pub kind: Option<String>,
    /// The `cfg(…)` or the platform that the dependency is restricted to.
    pub target: Option<String>,
    pub features: Vec<String>,
    pub optional: bool,
}

/// One crate of a package, such as its library, a binary or its build script.
#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
    /// The crate's root file.
    pub src_path: PathBuf,
    pub edition: Edition,
}

impl Target {
    pub fn is_binary(&self) -> bool {
        self.has_kind("bin")
    }

    pub fn is_build_script(&self) -> bool {
        self.has_kind("custom-build")
    }

    pub fn is_proc_macro(&self) -> bool {
        self.has_kind("proc-macro")
    }

    /// Whether other Rust crates can depend on this one.
    pub fn is_library(&self) -> bool {
        ["lib", "rlib", "dylib", "proc-macro"].iter().any(|kind| self.has_kind(kind))
    }

    fn has_kind(&self, wanted: &str) -> bool {
        self.kind.iter().any(|kind| kind == wanted)
    }
}

/// The dependency graph, with one version chosen for each dependency.
#[derive(Deserialize)]
pub struct Resolve {
    pub nodes: Vec<Node>,
    /// The package of the folder where cargo ran. `None` at the root of a virtual workspace.
    pub root: Option<PackageId>,
}

/// A package in the dependency graph.
#[derive(Deserialize)]
pub struct Node {
    pub id: PackageId,
    pub deps: Vec<Edge>,
    /// The features that any member of the workspace enables.
    pub features: BTreeSet<String>,
}

/// A dependency of a [`Node`].
#[derive(Deserialize)]
pub struct Edge {
    /// The name that the dependent's code uses.
    pub name: String,
    pub pkg: PackageId,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `dev`, `build`, or `None` for an entry of `[dependencies]`.
    kind: Option<String>,
}

impl Edge {
    /// Whether the dependency is linked into the program, and not only into tests or a build script.
    pub fn is_normal(&self) -> bool {
        self.dep_kinds.iter().any(|entry| entry.kind.is_none())
    }
}

/// A Rust edition, as its year. A later edition compares greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edition(u16);

impl Edition {
    pub const E2015: Self = Self(2015);
    pub const E2018: Self = Self(2018);
    pub const E2021: Self = Self(2021);
    pub const E2024: Self = Self(2024);
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<'de> Deserialize<'de> for Edition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let year = String::deserialize(deserializer)?;
        year.parse().map(Self).map_err(serde::de::Error::custom)
    }
}
