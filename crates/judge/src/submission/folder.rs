//! The folder of submissions. Of several runs for one solution, the last to start decides its file.
//!
//! A problem's main solution has `PROBLEM.rs`, and a second one `PROBLEM/NAME.rs`.
//!
//! A run begins by creating an empty draft in a scratch folder, and by removing all earlier runs'
//! drafts for the same solution. It ends by renaming its draft, if that is still there.

use anyhow::Result;
use judge_files::{ScratchFolder, lock_folder};
use judge_project::{Problem, Workspace};
use judge_runner::signals;
use std::fs;
use std::path::{Path, PathBuf};

const SCRATCH_PREFIX: &str = ".unverified.";

/// One run's right to write some submissions, until a later run takes it away.
pub struct Claim {
    folder: PathBuf,
    scratch: ScratchFolder,
}

impl Claim {
    /// Also removes these submissions, so that a failure leaves no older file to paste.
    pub fn new(workspace: &Workspace, solutions: &[Problem]) -> Result<Self> {
        // There is a folder to remove from here on, so Ctrl-C must wait.
        signals::defer_interruptions();
        let folder = submissions_folder(workspace);
        let _lock = lock_folder(&folder)?;
        let scratch = ScratchFolder::new(&folder, SCRATCH_PREFIX)?;
        remove_solutions(&folder, solutions)?;
        for solution in solutions {
            judge_files::create(&file_in(scratch.path(), solution), std::io::empty())?;
        }
        Ok(Self { folder, scratch })
    }

    /// Returns a folder for this run's temporary files.
    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Writes a submission, and returns its path, or `None` if the claim to it has been lost.
    pub fn publish(&self, solution: &Problem, text: &[u8]) -> Result<Option<PathBuf>> {
        let _lock = lock_folder(&self.folder)?;
        let draft = file_in(self.scratch.path(), solution);
        if !draft.exists() {
            return Ok(None);
        }
        let submission = file_in(&self.folder, solution);
        fs::write(&draft, text)?;
        fs::create_dir_all(submission.with_file_name(""))?;
        fs::rename(draft, &submission)?;
        Ok(Some(submission))
    }
}

pub fn path_of(solution: &Problem) -> PathBuf {
    file_in(&submissions_folder(solution.workspace), solution)
}

/// Removes these solutions' submissions, and keeps the runs in progress from writing them.
pub fn withdraw(workspace: &Workspace, solutions: &[Problem]) -> Result<()> {
    let folder = submissions_folder(workspace);
    let _lock = lock_folder(&folder)?;
    remove_solutions(&folder, solutions)
}

/// Does the same for all solutions of these problems, which may be gone.
pub fn withdraw_problems(workspace: &Workspace, names: &[&str]) -> Result<()> {
    let folder = submissions_folder(workspace);
    let _lock = lock_folder(&folder)?;
    for folder in with_draft_folders(&folder) {
        for name in names {
            let stem = folder.join(plain(name));
            judge_files::remove(&stem.with_extension("rs"))?;
            remove_rust_files_in(&stem)?;
        }
    }
    Ok(())
}

/// Removes all finished submissions, also those of problems that are skipped or gone.
pub fn withdraw_all(workspace: &Workspace) -> Result<()> {
    let folder = submissions_folder(workspace);
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            remove_rust_files_in(&entry.path())?;
        }
    }
    remove_rust_files_in(&folder)
}

fn remove_solutions(folder: &Path, solutions: &[Problem]) -> Result<()> {
    for folder in with_draft_folders(folder) {
        for solution in solutions {
            judge_files::remove(&file_in(&folder, solution))?;
        }
    }
    Ok(())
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

/// Returns the folder of submissions, and the folder of each run's drafts.
fn with_draft_folders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = ScratchFolder::list(folder, SCRATCH_PREFIX);
    folders.push(folder.into());
    folders
}

fn submissions_folder(workspace: &Workspace) -> PathBuf {
    workspace.target.join("submissions")
}

fn file_in(folder: &Path, solution: &Problem) -> PathBuf {
    let mut stem = folder.join(plain(&solution.name));
    stem.extend(solution.second_solution.as_deref().map(plain));
    stem.with_extension("rs")
}

/// Cargo has not yet checked the name, so nothing in it may lead out of the folder.
fn plain(name: &str) -> String {
    if name.is_empty() { "%".into() } else { name.replace(['/', '.'], "%") }
}
