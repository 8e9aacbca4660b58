//! What a `cargo build` or `cargo check` produced, read from its JSON messages.

use super::metadata::{PackageId, Target};
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The results of one run of cargo.
#[derive(Default)]
pub struct Build {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
}

/// A crate that cargo compiled, or found up to date.
#[derive(Deserialize)]
pub struct Artifact {
    package_id: PackageId,
    target: Target,
    pub features: BTreeSet<String>,
    pub filenames: Vec<PathBuf>,
}

/// What a package's build script told cargo.
#[derive(Clone, Deserialize)]
pub struct BuildScript {
    package_id: PackageId,
    /// The `cfg`s that the script set, such as `has_i128` or `name="value"`.
    pub cfgs: Vec<String>,
    /// The environment variables that the script set, as names and values.
    pub env: Vec<(String, String)>,
    pub out_dir: PathBuf,
}

#[derive(Deserialize)]
struct Message {
    reason: String,
}

impl Build {
    pub(super) fn parse(stdout: &[u8]) -> Result<Self> {
        let mut build = Self::default();
        for line in String::from_utf8_lossy(stdout).lines() {
            // A procedural macro can print any text between cargo's messages.
            let Ok(Message { reason }) = serde_json::from_str(line) else { continue };
            match reason.as_str() {
                "compiler-artifact" => build.artifacts.push(serde_json::from_str(line)?),
                "build-script-executed" => build.scripts.push(serde_json::from_str(line)?),
                _ => {}
            }
        }
        Ok(build)
    }

    pub fn library(&self, package: &PackageId) -> Option<&Artifact> {
        self.artifacts
            .iter()
            .rfind(|artifact| artifact.package_id == *package && !artifact.target.is_build_script())
    }

    pub fn script(&self, package: &PackageId) -> Option<&BuildScript> {
        self.scripts.iter().rfind(|script| script.package_id == *package)
    }

    /// The flags with which rustc finds these libraries, each under the name that it is paired with.
    pub fn extern_flags<'a>(
        &self,
        libraries: impl IntoIterator<Item = (&'a String, &'a PackageId)>,
    ) -> Vec<String> {
        let mut flags = BTreeSet::new();
        for file in self.artifacts.iter().flat_map(|artifact| &artifact.filenames) {
            flags.insert(format!("-Ldependency={}", file.with_file_name("").display()));
        }
        for (name, package) in libraries {
            // A library's code and its metadata may be in two files.
            for file in self.library(package).into_iter().flat_map(|library| &library.filenames) {
                flags.insert(format!("--extern={name}={}", file.display()));
            }
        }
        flags.into_iter().collect()
    }
}
