//! Finds the crates that cargo has wrongly taken for up to date.
//!
//! Cargo rebuilds a crate only if one of its files is dated later than the last build. An older
//! file that is moved, copied or linked into place is not. So the judge notes which files each
//! artifact was built from, and trusts an artifact that cargo did not rebuild only if they match.

use super::artifact_sources::SourceFinder;
use super::messages::Artifact;
use super::root::BuildRoot;
use crate::digest::digest;
use crate::problem::Problem;
use crate::snapshot::Snapshot;
use crate::workspace::Workspace;
use anyhow::Result;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

/// Cargo keeps a build for each set of features, and all of them may appear under one name.
const BUILDS_REMEMBERED: usize = 8;

/// Notes the sources of the artifacts that cargo has built since `started`. Returns the package ids
/// of the others that do not match their note.
pub fn stale_packages(
    root: &BuildRoot,
    artifacts: &[Artifact],
    started: SystemTime,
) -> Result<BTreeSet<String>> {
    let mut finder = SourceFinder::new(root);
    let mut stale = BTreeSet::new();
    for artifact in artifacts {
        let sources = finder.sources_of(artifact);
        let snapshot = Snapshot::of_files(&sources);
        let built = artifact.file.metadata().and_then(|metadata| metadata.modified()).ok();
        let build = digest((built, &snapshot));
        let record =
            records_folder(root.workspace).join(digest((&artifact.folder, &artifact.file)));
        let old_text = fs::read_to_string(&record).unwrap_or_default();
        let mut builds: Vec<&str> = old_text.lines().collect();
        if artifact.was_up_to_date {
            if !builds.contains(&build.as_str()) {
                stale.insert(artifact.package_id.clone());
            }
            continue;
        }
        if let Some(problem) = Problem::at(root.workspace, &artifact.folder) {
            problem.note_sources(with_manifests(sources, artifacts))?;
        }
        if !snapshot.has_changed_since(started) {
            builds.insert(0, &build);
            builds.truncate(BUILDS_REMEMBERED);
            judge_files::replace(&record, &builds.join("\n"))?;
        }
    }
    Ok(stale)
}

/// Adds the manifests of the crates that `sources` are in.
fn with_manifests(mut sources: BTreeSet<PathBuf>, artifacts: &[Artifact]) -> BTreeSet<PathBuf> {
    for Artifact { folder, .. } in artifacts {
        if sources.range(folder.clone()..).next().is_some_and(|source| source.starts_with(folder)) {
            sources.insert(folder.join("Cargo.toml"));
        }
    }
    sources
}

pub fn records_folder(workspace: &Workspace) -> PathBuf {
    workspace.records_folder("sources")
}
