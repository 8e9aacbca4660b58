//! `judge bundle`, `copy` and `print`.

use super::choice::{Choice, second_from_environment};
use super::steps::{on_submitting, prepare_submission};
use crate::exit_status::{FAILURE, SUCCESS};
use crate::prepare;
use crate::problems::{self, Templates};
use crate::report::Report;
use crate::submission::{self, Event, File, Findings, Submission};
use crate::task::{Request, Task};
use anyhow::{Context, Result};
use judge_project::{Problem, Profile, Solution, Workspace};
use std::ffi::OsString;
use std::io::{self, ErrorKind};

/// The arguments of `bundle`, `copy` and `print`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The problem [default: the one that was saved last; `judge bundle` takes all]
    problem: Option<String>,
    /// Take src/bin/NAME.rs, in place of the main solution
    #[arg(long, value_name = "NAME")]
    solution: Option<String>,
    /// Flags for the bundler, which is bundle-solution in PATH unless BUNDLE_SOLUTION names another
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

impl Arguments {
    pub fn bundle(mut self, workspace: &Workspace, report: &mut Report) -> Result<u8> {
        let Choice { problem, solution } = self.choice();
        self.solution =
            solution.or_else(|| second_from_environment(workspace, problem.as_deref(), report));
        let names = Vec::from_iter(problem);
        let solutions =
            if self.solution.is_some() || names.iter().any(|name| !problems::is_pattern(name)) {
                vec![self.solution_to_submit(workspace, report)?]
            } else {
                if names.is_empty() {
                    submission::withdraw_all(workspace)?;
                }
                problems::select(workspace, &names)?
                    .problems
                    .iter()
                    .map(Problem::main_solution)
                    .collect()
            };
        let request = Request::default();
        let mut status = SUCCESS;
        for solution in solutions {
            let (task, programs) = prepare_submission(&solution, &request, report)?;
            let submission = submission::verify(&task, programs, &self.flags, &mut |event| {
                on_submitting(&task, event, report)
            })?;
            report.submission(&task, &submission)?;
            status = status.max(conclude(&task, &solution, &submission, report));
        }
        Ok(status)
    }

    pub fn copy(self, workspace: &Workspace, force: bool, report: &mut Report) -> Result<u8> {
        let solution = self.solution_to_submit(workspace, report)?;
        let request = Request::default();
        let task = Task::of(solution.clone(), &request)?;
        let mut is_copied = false;
        let (task, submission) = match submission::reuse(&task, &self.flags) {
            Some(submission) => (task, submission),
            None => {
                let (task, programs) = prepare_submission(&solution, &request, report)?;
                let submission =
                    submission::verify(&task, programs, &self.flags, &mut |event| match event {
                        // Failing cases may take their whole time limits, so a forced copy does not wait.
                        Event::Compiled(text, findings) if force => {
                            fill_clipboard(text)?;
                            is_copied = true;
                            report.copied(true)?;
                            self.advise(&task, &solution, findings, report)
                        }
                        event => on_submitting(&task, event, report),
                    })?;
                (task, submission)
            }
        };
        report.submission(&task, &submission)?;
        match &submission.file {
            _ if is_copied => {
                report.submission_warnings(&task, &submission.findings);
                report.forced_copy_was_judged(&submission)?;
            }
            File::Verified { text, .. } => {
                let copied = fill_clipboard(text).and_then(|()| report.copied(false));
                self.advise(&task, &solution, &submission.findings, report).and(copied)?;
            }
            _ => {
                self.warn_of_later_save(&solution, report);
                return Ok(conclude(&task, &solution, &submission, report));
            }
        }
        Ok(SUCCESS)
    }

    /// Says all that the user should know before pasting.
    fn advise(
        &self,
        task: &Task,
        solution: &Solution,
        findings: &Findings,
        report: &mut Report,
    ) -> Result<()> {
        report.submission_warnings(task, findings);
        self.warn_of_later_save(solution, report);
        let problem = &solution.problem;
        report.where_to_submit(problem.metadata_string("url"), &problem.edition()?)
    }

    pub fn print(self, workspace: &Workspace, report: &mut Report) -> Result<u8> {
        let solution = self.choice().solution(workspace, Templates::Count, report)?;
        // If the solution does not compile, the bundler says why.
        _ = prepare::solution_alone(&solution, Profile::Release, &mut |event| {
            report.preparing_quietly(event)
        })?;
        let output = submission::run_bundler(
            &solution,
            &self.flags,
            &submission::scratch_folder(workspace)?,
            &mut |event| {
                report.bundling(event);
                Ok(())
            },
        )?;
        report.file_warnings(&output.findings);
        match output.file.map(|text| report.bytes(&text)) {
            Err(exit_status) => Ok(exit_status),
            // A reader such as `head` may stop early, which is not an error.
            Ok(Err(error))
                if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) =>
            {
                Err(error)
            }
            Ok(_) => Ok(SUCCESS),
        }
    }

    fn choice(&self) -> Choice {
        let problem = self.problem.clone().filter(|name| !name.is_empty());
        Choice { problem, solution: self.solution.clone() }
    }

    /// If the named problem no longer exists, this removes its old submissions before it fails.
    fn solution_to_submit<'a>(
        &self,
        workspace: &'a Workspace,
        report: &mut Report,
    ) -> Result<Solution<'a>> {
        let choice = self.choice();
        if let Some(name) =
            choice.problem.as_deref().filter(|name| Problem::named(workspace, name).is_err())
        {
            _ = submission::withdraw_problem(workspace, name);
        }
        choice.solution(workspace, Templates::PassOver, report)
    }

    fn warn_of_later_save(&self, solution: &Solution, report: &mut Report) {
        // The bundler's own flag `--bin` also chooses a solution.
        let is_chosen = self.solution.is_some()
            || solution.second.is_some()
            || self.flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"--bin"));
        let last = solution.problem.solution_saved_last();
        if !is_chosen && last.second.is_some() {
            report.other_was_saved_later(solution, &last);
        }
    }
}

fn fill_clipboard(text: &[u8]) -> Result<()> {
    submission::fill_clipboard(text).context("the file was not copied")
}

/// Reports the warnings and any way past a failure, and returns the exit status.
fn conclude(task: &Task, solution: &Solution, submission: &Submission, report: &mut Report) -> u8 {
    if let File::Unverified | File::UnfitForSite = submission.file {
        report.way_past_failure(solution);
    }
    report.submission_warnings(task, &submission.findings);
    if let File::Verified { .. } = submission.file { SUCCESS } else { FAILURE }
}
