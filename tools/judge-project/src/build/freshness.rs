//! Records what each artifact was built from, and finds those that cargo wrongly takes for fresh.
//!
//! Cargo rebuilds a crate only if one of its files is dated later than the last build, so it misses
//! an older file that is moved, copied or linked into place. An artifact that cargo did not rebuild
//! is therefore trusted only while its recorded inputs are current.

use super::dep_info::DepInfo;
use super::messages::{Artifact, Messages};
use super::root::BuildRoot;
use anyhow::Result;
use judge_files::{FileStamp, Input, Inputs, digest};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Gives `messages` the inputs of a build that began at `started`. Returns the ids of the packages
/// that have a stale artifact.
pub fn check(
    root: &BuildRoot,
    messages: &mut Messages,
    started: SystemTime,
) -> Result<BTreeSet<String>> {
    let mut stale = BTreeSet::new();
    for artifact in &messages.artifacts {
        let record = artifact.file.as_ref().map(|file| record_of(root, artifact, file));
        let inputs = match record {
            Some(record) if artifact.was_up_to_date => {
                let Some(inputs) = Inputs::read(&record).filter(Inputs::are_current) else {
                    stale.insert(artifact.package_id.clone());
                    continue;
                };
                inputs
            }
            record => {
                let inputs = inputs_of(root, artifact, messages, started);
                record.map(|record| store(&inputs, &record)).transpose()?;
                inputs
            }
        };
        messages.inputs.extend(&inputs);
        messages.inputs.add_file_read_since(artifact.folder.join("Cargo.toml"), started);
        if artifact.runs_while_building {
            messages.inputs.add(Input::Unknown);
        }
    }
    if !stale.is_empty() {
        messages.inputs.add(Input::Unknown);
    }
    Ok(stale)
}

fn inputs_of(
    root: &BuildRoot,
    artifact: &Artifact,
    messages: &Messages,
    started: SystemTime,
) -> Inputs {
    let mut inputs = Inputs::default();
    let of_rustc = messages.dep_infos.get(&artifact.source);
    if of_rustc.is_none() {
        inputs.add(Input::Unknown);
    }
    // Cargo's dep-info for a program adds the files that build scripts name. Rustc's is needed too,
    // since cargo resolves symbolic links and so misses a link that gets a new target.
    let program = artifact.file.as_ref().filter(|file| file.extension().is_none());
    let of_cargo = program.and_then(|file| DepInfo::read(&file.with_extension("d")));
    for DepInfo { sources, variables } in of_rustc.into_iter().flatten().chain(&of_cargo) {
        // Generated files are left out, since they would always seem to have changed during the
        // build.
        for source in sources.iter().map(|source| root.real_path(&root.path().join(source))) {
            if !messages.generated_folders.iter().any(|folder| source.starts_with(folder)) {
                inputs.add_file_read_since(source, started);
            }
        }
        variables.iter().for_each(|name| inputs.add(Input::Variable(name.clone())));
    }
    inputs
}

/// Returns the path of an artifact's record. The path depends on the artifact's date, since cargo
/// keeps a build for each set of features and gives them all the same file name.
fn record_of(root: &BuildRoot, artifact: &Artifact, file: &Path) -> PathBuf {
    let built = FileStamp::of(file).map(|stamp| stamp.modified);
    root.workspace
        .records_folder("artifacts")
        .join(digest((&artifact.folder, file)))
        .join(digest(built))
}

/// Writes `record`, and removes the same artifact's records that are out of date.
fn store(inputs: &Inputs, record: &Path) -> Result<()> {
    for other in fs::read_dir(record.with_file_name("")).into_iter().flatten().flatten() {
        if !Inputs::read(&other.path()).is_some_and(|inputs| inputs.are_current()) {
            judge_files::remove(&other.path())?;
        }
    }
    inputs.write(record)
}
