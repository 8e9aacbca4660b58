//! `judge case` and `judge accept`, which make a case of the user's own.

use super::choice::Choice;
use crate::exit_status::{self, SUCCESS};
use crate::judging::{Kept, last_located, locate};
use crate::prepare::prepare;
use crate::problems::Templates;
use crate::report::Report;
use crate::task::{Aim, Request, Task};
use anyhow::{Context, Result, ensure};
use judge_files::shell_path;
use judge_project::{Solution, Workspace};
use judge_runner::cases::{self, Source};
use judge_runner::{Case, Cause, Outcome, judge_case, signals, terminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LARGEST_INPUT_MIB: u64 = 256;
/// The user has asked for the search, so it may take longer than under a verdict.
const TIME_TO_LOCATE: Duration = Duration::from_secs(20);

/// The arguments of `case` and `accept`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
}

impl Arguments {
    pub fn add(
        self,
        workspace: &Workspace,
        from: Option<String>,
        report: &mut Report,
    ) -> Result<u8> {
        let solution = self.choice.solution(workspace, Templates::PassOver, report)?;
        let request = Request { debug: self.debug, ..Request::default() };
        let task = Task::of(solution.clone(), &request)?;
        let folder = &task.found.folder_for_new_cases;
        // The input is saved before the build, so that a compile error does not lose it.
        let added = match from {
            None => cases::add(folder, Source::User, &mut &read_input(report)?[..], None)?,
            Some(name) => {
                let test = last_located(&task, &name)
                    .map_or_else(|| find_test(&solution, name, self.debug, report), Ok)?;
                let mut answer = test.answer().map(|answer| test.open(&answer)).transpose()?;
                cases::add(
                    folder,
                    Source::User,
                    &mut test.open_input()?,
                    answer.as_mut().map(|file| file as _),
                )?
            }
        };
        let path = added.input;
        report.saved(&path, None)?;
        let task = Task::of(solution.clone(), &request)?;
        task.plan()?;
        let case = task
            .found
            .cases
            .iter()
            .find(|case| case.input == path)
            .context("the new case is gone")?;
        let (outcome, kept) = run(&task, case, report)?;
        // A checker that needs an expected file has no more to say than no checker.
        let is_unchecked = match outcome.cause {
            Cause::RefereeFailed(..) => outcome.had_empty_answer && outcome.transcript.is_none(),
            _ => matches!(outcome.cause, Cause::Unchecked { .. }),
        };
        if !is_unchecked {
            report.whole_outcome(&task, case, &outcome, &kept)?;
            return Ok(exit_status::of_verdict(outcome.verdict()));
        }
        report.whole_output(&outcome, &kept)?;
        report.way_to_accept(&solution, case).map(|()| SUCCESS)
    }

    pub fn accept(self, workspace: &Workspace, name: &str, report: &mut Report) -> Result<u8> {
        let request = Request {
            aim: Aim::TakeAnswer,
            case: Some(name.into()),
            debug: self.debug,
            ..Request::default()
        };
        let task =
            Task::of(self.choice.solution(workspace, Templates::PassOver, report)?, &request)?;
        task.plan()?;
        ensure!(task.is_one_case, "`{name}` is a folder; name one of its cases");
        let case = &task.found.cases[0];
        let (outcome, kept) = run(&task, case, report)?;
        let answer = case.answer().unwrap_or_else(|| case.place_for_answer());
        match outcome.cause {
            Cause::Accepted => {
                report.whole_output(&outcome, &kept)?;
                report.saved_already(&answer)?;
            }
            Cause::Unchecked { .. } | Cause::Differs { .. } => {
                let old =
                    answer.symlink_metadata().is_ok().then(|| set_aside(&answer)).transpose()?;
                judge_files::create(&answer, outcome.output.reader())?;
                report.whole_output(&outcome, &kept)?;
                report.saved(&answer, old.as_deref())?;
            }
            _ => {
                report.whole_outcome(&task, case, &outcome, &kept)?;
                report.nothing_saved();
                return Ok(exit_status::of_verdict(outcome.verdict()));
            }
        }
        Ok(SUCCESS)
    }
}

/// Judges the case `name`, and returns the test that fails in it.
fn find_test(solution: &Solution, name: String, debug: bool, report: &mut Report) -> Result<Case> {
    let request = Request { case: Some(name), debug, ..Request::default() };
    let task = Task::of(solution.clone(), &request)?;
    let (program, plan) = prepare(&task, &mut |event| report.preparing(event))?.into_runnable()?;
    ensure!(task.is_one_case, "that is a folder; name one of its cases");
    let case = &task.found.cases[0];
    signals::defer_interruptions();
    let outcome = judge_case(&program, case, &plan.rules)?;
    let located = locate(&task, &program, &plan.rules, case, &outcome, TIME_TO_LOCATE);
    let verdict = outcome.verdict().code();
    Ok(located
        .with_context(|| {
            format!("{} is {verdict}, and no one test of it is known to fail", case.name)
        })?
        .case)
}

fn run(task: &Task, case: &Case, report: &mut Report) -> Result<(Outcome, Kept)> {
    let (solution, plan) = prepare(task, &mut |event| report.preparing(event))?.into_runnable()?;
    signals::defer_interruptions();
    let outcome = judge_case(&solution, case, &plan.rules)?;
    let kept = Kept::long_texts(&outcome, &task.outputs_folder().join(&case.name));
    Ok((outcome, kept))
}

/// Reads all of stdin before any file is made, so that Ctrl-C while typing leaves nothing behind.
fn read_input(report: &mut Report) -> Result<Vec<u8>> {
    let input =
        terminal::read_stdin((LARGEST_INPUT_MIB << 20) + 1, &mut || report.ask_for_input())?;
    ensure!(!input.is_empty(), "stdin is empty, so no case was saved");
    ensure!(
        input.len() as u64 <= LARGEST_INPUT_MIB << 20,
        "stdin has over {LARGEST_INPUT_MIB} MiB, so no case was saved"
    );
    Ok(input)
}

/// Renames an expected file to a free name that is not judged, and returns that.
fn set_aside(answer: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number| {
        let mut name = answer.to_owned();
        name.as_mut_os_string().push(if number == 1 {
            ".old".into()
        } else {
            format!(".old{number}")
        });
        name
    });
    let path = names.find(|path| path.symlink_metadata().is_err()).context("no free name")?;
    std::fs::rename(answer, &path)
        .with_context(|| format!("cannot rename {}", shell_path(answer)))?;
    Ok(path)
}
