//! `judge test-and-bundle`, which `judge watch` runs at a save.

use super::choice::Choice;
use super::steps;
use crate::judging::Purpose;
use crate::prepare::prepare;
use crate::problems::Templates;
use crate::report::{Report, state_of_round};
use crate::submission;
use crate::task::{Request, Task};
use anyhow::Result;
use judge_project::Workspace;
use judge_runner::Verdict;
use std::path::PathBuf;

/// The arguments of `test-and-bundle`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Where to write one line on how the solution stands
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
        if tally.verdict() == Verdict::Accepted {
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
