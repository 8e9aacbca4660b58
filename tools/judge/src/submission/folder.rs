//! The folder of submissions: `PROBLEM.rs` for a main solution, and `PROBLEM/NAME.rs` for a second.

use anyhow::Result;
use judge_files::{Input, Inputs, ScratchFolder, digest, lock_folder};
use judge_project::{Solution, Workspace};
use judge_runner::signals;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub fn path_of(solution: &Solution) -> PathBuf {
    let mut stem =
        submissions_folder(solution.problem.workspace).join(plain(&solution.problem.name));
    stem.extend(solution.second.as_deref().map(plain));
    stem.with_extension("rs")
}

/// Keeps other runs from writing or removing a submission.
pub fn lock(workspace: &Workspace) -> Result<File> {
    lock_folder(&submissions_folder(workspace))
}

/// Returns a folder for one run's temporary files.
pub fn scratch_folder(workspace: &Workspace) -> Result<ScratchFolder> {
    // There is a folder to remove from here on, so Ctrl-C must wait.
    signals::defer_interruptions();
    let _lock = lock(workspace)?;
    ScratchFolder::new(&submissions_folder(workspace), ".unverified.")
}

/// Removes the solution's submission, and makes this run the only one that may write a new one.
/// The returned inputs change when a later run claims the submission in turn.
pub fn claim(solution: &Solution) -> Result<Inputs> {
    let _lock = lock(solution.problem.workspace)?;
    judge_files::remove(&path_of(solution))?;
    let file = solution.problem.workspace.records_folder("claims").join(digest(solution.label()));
    judge_files::replace(&file, "")?;
    let mut claim = Inputs::default();
    claim.add(Input::File(file));
    Ok(claim)
}

/// Removes the solution's submission, so that no older file is left to paste.
pub fn withdraw(solution: &Solution) -> Result<()> {
    let _lock = lock(solution.problem.workspace)?;
    judge_files::remove(&path_of(solution))
}

/// Removes all submissions of a problem, even if the problem no longer exists.
pub fn withdraw_problem(workspace: &Workspace, name: &str) -> Result<()> {
    let _lock = lock(workspace)?;
    let stem = submissions_folder(workspace).join(plain(name));
    judge_files::remove(&stem.with_extension("rs"))?;
    remove_rust_files_in(&stem)
}

/// Removes all submissions, also those of problems that are skipped or gone.
pub fn withdraw_all(workspace: &Workspace) -> Result<()> {
    let folder = submissions_folder(workspace);
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            remove_rust_files_in(&entry.path())?;
        }
    }
    remove_rust_files_in(&folder)
}

fn remove_rust_files_in(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            judge_files::remove(&path)?;
        }
    }
    Ok(())
}

fn submissions_folder(workspace: &Workspace) -> PathBuf {
    workspace.target.join("submissions")
}

/// Cargo has not yet checked the name, so nothing in it may lead out of the folder.
fn plain(name: &str) -> String {
    if name.is_empty() { "%".into() } else { name.replace(['/', '.'], "%") }
}
