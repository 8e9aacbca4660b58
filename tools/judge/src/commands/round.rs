//! What `judge watch` runs: `judge test-and-bundle` at a save, and `judge build-template` when idle.

use super::choice::Choice;
use super::steps;
use crate::judging::Purpose;
use crate::prepare::{self, prepare};
use crate::problems::Templates;
use crate::report::{Report, state_of_round};
use crate::task::{Request, Task};
use crate::{scaffold, submission};
use anyhow::Result;
use judge_project::{Profile, Workspace};
use judge_runner::signals;
use std::path::PathBuf;

/// The arguments of `test-and-bundle`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Where to write the line that sums up the result
    #[arg(long)]
    state_file: PathBuf,
    #[arg(long)]
    debug: bool,
}

impl Arguments {
    /// Cargo's build is judged first, since its verdict comes sooner and names the user's own lines.
    pub fn execute(self, workspace: &Workspace, report: &mut Report) -> Result<()> {
        let solution = self.choice.solution(workspace, Templates::Count, report)?;
        let request = Request { debug: self.debug, ..Request::default() };
        let task = Task::of(solution.clone(), &request)?;
        let programs = prepare(&task, &mut |event| report.preparing(event))?;
        let tally = steps::judge(&task, &programs, Purpose::Save, report)?;
        report.totals(std::slice::from_ref(&tally), 0)?;
        let mut submission = None;
        if !tally.verdict().is_failure() {
            let without_checks = Request::default();
            let (task, programs) = match self.debug {
                true => steps::prepare_submission(&solution, &without_checks, report)?,
                false => (task, programs),
            };
            let tell = &mut |event: submission::Event| steps::on_submitting(&task, event, report);
            let made = submission.insert(submission::verify(&task, programs, &[], tell)?);
            report.submission(&task, made)?;
            // A missing clippy is told by `make copy`, and not at each save.
            made.findings.lacks_clippy = false;
            report.file_warnings(&made.findings);
        }
        Ok(std::fs::write(self.state_file, state_of_round(&solution, &tally, submission.as_ref()))?)
    }
}

/// Builds and bundles the template, so that cargo and the bundler have its crates ready.
pub fn build_template(workspace: &Workspace) -> Result<()> {
    // There is a folder to remove from here on, so a signal must wait.
    signals::defer_interruptions();
    let (_folder, problem) = scaffold::trial_problem(workspace)?;
    let solution = problem.main_solution();
    if prepare::solution_alone(&solution, Profile::Release, &mut |_| {})?.is_ok() {
        submission::run_bundler(
            &solution,
            &[],
            &submission::scratch_folder(workspace)?,
            &mut |_| Ok(()),
        )?;
    }
    Ok(())
}
