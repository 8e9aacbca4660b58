//! Makes a submission: the single file to paste into a site.
//!
//! The bundler writes the file and compiles it, and that binary is judged on the problem's cases.
//! Only a file that has passed is put in `target/submissions/`, and gets a `receipt`.

mod bundler;
mod clipboard;
mod folder;
mod receipt;

pub use bundler::{bundler_program, run_bundler};
pub use clipboard::fill_clipboard;
pub use folder::{scratch_folder, withdraw, withdraw_all, withdraw_problem};
pub use receipt::Findings;

use crate::judging::{self, Purpose};
use crate::prepare::Programs;
use crate::task::Task;
use anyhow::{Context, Result};
use judge_files::{Input, Inputs};
use judge_project::Solution;
use judge_runner::CommandLine;
use receipt::Receipt;
use std::ffi::OsString;
use std::path::PathBuf;

/// What happens while a submission is made.
pub enum Event<'a> {
    Bundling(&'a Solution<'a>),
    /// What the bundler has printed: its notes, and the reason for any refusal.
    BundlerSaid(&'a str),
    /// The file compiles, and is about to be judged.
    Compiled(&'a [u8], &'a Findings),
    Judging(judging::Event<'a>),
}

pub type Tell<'a> = dyn FnMut(Event) -> Result<()> + 'a;

/// What came of making a submission.
pub struct Submission {
    pub file: File,
    pub findings: Findings,
}

/// The state of the single file after bundling and judging.
pub enum File {
    /// The file has passed. It has no `path` if a later run has claimed the submission.
    Verified { path: Option<PathBuf>, text: Vec<u8> },
    /// The file compiles, but has not passed its cases.
    Unverified,
    /// The file has passed here, but the site is sure to reject it.
    UnfitForSite,
    /// The file compiles, but its inputs have changed meanwhile.
    Outdated,
    /// The bundler gave no file.
    Refused,
}

/// Returns the submission that an earlier run has verified, if nothing has changed since.
pub fn reuse(task: &Task, flags: &[OsString]) -> Option<Submission> {
    let solution = task.own_solution()?;
    let path = folder::path_of(solution);
    let text = std::fs::read(&path).ok()?;
    let circumstances = receipt::circumstances(solution, flags);
    let findings =
        Receipt::of(solution).findings_if_valid((&text, circumstances), &task.inputs())?;
    if findings.lacks_clippy && bundler::is_clippy_installed(solution.problem.workspace) {
        return None;
    }
    Some(Submission { file: File::Verified { path: Some(path), text }, findings })
}

/// Bundles and judges a solution whose `programs` are built. `flags` are for the bundler.
pub fn verify(
    task: &Task,
    programs: Programs,
    flags: &[OsString],
    tell: &mut Tell,
) -> Result<Submission> {
    let solution = task.own_solution().context("only a problem's own solution can be bundled")?;
    let circumstances = receipt::circumstances(solution, flags);
    let claim = folder::claim(solution)?;
    let mut inputs = task.inputs();
    inputs.extend(&programs.inputs);
    inputs.add(Input::Program(std::env::current_exe()?));

    let scratch = scratch_folder(solution.problem.workspace)?;
    let binary = scratch.path().join("submission");
    let checks = ["--compile-to".into(), binary.clone().into(), "--check-rust-version".into()];
    let output = run_bundler(solution, &[&checks, flags].concat(), &scratch, tell)?;
    inputs.extend(&output.inputs);
    let receipt = Receipt::of(solution);
    receipt.note_inputs(&inputs)?;
    let mut findings = output.findings;
    let Ok(text) = output.file else { return Ok(Submission { file: File::Refused, findings }) };
    tell(Event::Compiled(&text, &findings))?;

    let programs = Programs {
        solution: Ok(CommandLine::program(&binary)),
        plan: programs.plan,
        inputs: Inputs::default(),
        origins: Some(output.origins),
    };
    findings.tally = judging::judge(task, &programs, Purpose::Submission, &mut |event| {
        tell(Event::Judging(event))
    })?;

    // After a save, the watch takes this lock to remove the file. So a stale file is never left behind.
    let _lock = folder::lock(solution.problem.workspace)?;
    let file = if inputs.has_changed() || task.has_gained_files(&inputs)? {
        File::Outdated
    } else if findings.tally.verdict().is_failure() {
        File::Unverified
    } else if !findings.objections.is_empty() {
        File::UnfitForSite
    } else if claim.has_changed() {
        File::Verified { path: None, text }
    } else {
        let path = folder::path_of(solution);
        receipt.write((&text, circumstances), &inputs, &findings)?;
        judge_files::replace(&path, &text)?;
        File::Verified { path: Some(path), text }
    };
    Ok(Submission { file, findings })
}
