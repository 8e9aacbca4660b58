//! `judge case` and `judge accept`, which make a case of the user's own.

use super::choice::Choice;
use crate::exit_status::{self, SUCCESS};
use crate::judging::{Kept, kept_test};
use crate::prepare::prepare;
use crate::problems::Templates;
use crate::report::{self, Report};
use crate::task::{Aim, Request, Task};
use anyhow::{Context, Result, bail, ensure};
use judge_project::{Solution, Workspace};
use judge_runner::cases::{self, Source};
use judge_runner::locate::failing_test;
use judge_runner::{Case, Cause, Outcome, Verdict, judge_case, signals, terminal};
use std::io::{self, IsTerminal};
use std::time::Duration;

const LARGEST_INPUT_MIB: u64 = 256;
/// The user has asked for this search, so it may take longer than the search in `judge test`.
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

/// The arguments that only `case` has.
#[derive(clap::Args)]
pub struct Content {
    /// Save the failing test of this case, in place of stdin
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Save this as the expected output [default: on a terminal, ask for it]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
}

impl Arguments {
    pub fn add(self, workspace: &Workspace, content: Content, report: &mut Report) -> Result<u8> {
        let templates =
            if content.from.is_some() { Templates::PassOver } else { Templates::PassOverClicked };
        let solution = self.choice.solution(workspace, templates, report)?;
        let request = Request { debug: self.debug, ..Request::default() };
        let task = Task::of(solution.clone(), &request)?;
        let input = match &content.from {
            None => read_stdin(&mut || report.ask_for_input())?,
            Some(name) => match kept_test(&task, name) {
                Some(input) => input,
                None => find_test(&solution, name, self.debug, report)?,
            },
        };
        ensure!(!input.is_empty(), "stdin is empty, so no case was saved");
        let has_answers = task
            .plan
            .as_ref()
            .is_ok_and(|plan| !plan.rules.is_interactive() && plan.rules.goal.is_none());
        let answer = match content.answer {
            Some(text) => format!("{}\n", text.trim_end()).into_bytes(),
            None if content.from.is_none() && has_answers && io::stdin().is_terminal() => {
                read_stdin(&mut || report.ask_for_answer())?
            }
            None => Vec::new(),
        };
        let mut answer = Some(&answer[..]).filter(|text| !text.trim_ascii().is_empty());

        // The case is saved before the build, so that a compile error does not lose it.
        let folder = &task.found.folder_for_new_cases;
        let answer = answer.as_mut().map(|text| text as _);
        let new = cases::add(folder, Source::User, &mut &input[..], answer)?;
        for file in [Some(new.input.clone()), new.answer()].iter().flatten() {
            report.saved(file, None)?;
        }
        if task.is_template() {
            return Ok(SUCCESS);
        }
        let task = Task::of(solution.clone(), &request)?;
        task.plan()?;
        let case = task
            .found
            .cases
            .iter()
            .find(|case| case.input == new.input)
            .context("the new case is gone")?;
        let (outcome, kept) = run(&task, case, report)?;
        if outcome.verdict() != Verdict::NotCompared || case.answer().is_some() {
            report.outcome(&task, case, &outcome, &kept)?;
            return Ok(exit_status::of_verdict(outcome.verdict()));
        }
        report.output(&task, case, &outcome, &kept)?;
        report.way_to_accept(&solution, case).map(|()| SUCCESS)
    }

    /// Without a `name`, this takes the only case that has no expected output.
    pub fn accept(
        self,
        workspace: &Workspace,
        name: Option<String>,
        report: &mut Report,
    ) -> Result<u8> {
        let request =
            Request { aim: Aim::TakeAnswer, case: name, debug: self.debug, ..Request::default() };
        let task =
            Task::of(self.choice.solution(workspace, Templates::PassOver, report)?, &request)?;
        task.plan()?;
        let is_meant =
            |case: &&Case| task.is_one_case || request.case.is_none() && case.answer().is_none();
        let [case] = Vec::from_iter(task.found.cases.iter().filter(is_meant))[..] else {
            bail!("name the case to accept, as in `make accept CASE=own-1`");
        };
        let (outcome, kept) = run(&task, case, report)?;
        let answer = case.answer().unwrap_or_else(|| case.place_for_answer());
        match outcome.cause {
            Cause::Accepted => {
                report.output(&task, case, &outcome, &kept)?;
                report.saved_already(&answer)?;
            }
            Cause::NotCompared | Cause::Unchecked { .. } | Cause::Differs { .. } => {
                let old = judge_files::replace_keeping_old(&answer, outcome.output.reader())?;
                report.output(&task, case, &outcome, &kept)?;
                report.saved(&answer, old.as_deref())?;
            }
            _ => {
                report.outcome(&task, case, &outcome, &kept)?;
                report.nothing_saved();
                return Ok(exit_status::of_verdict(outcome.verdict()));
            }
        }
        Ok(SUCCESS)
    }
}

/// Judges the case `name`, and returns an input for the test that fails in it.
fn find_test(solution: &Solution, name: &str, debug: bool, report: &mut Report) -> Result<Vec<u8>> {
    let request = Request { case: Some(name.into()), debug, ..Request::default() };
    let task = Task::of(solution.clone(), &request)?;
    let (program, plan) = prepare(&task, &mut |event| report.preparing(event))?.into_runnable()?;
    ensure!(task.is_one_case, "`{name}` is a folder; name one of its cases");
    let case = &task.found.cases[0];
    signals::defer_interruptions();
    let outcome = judge_case(&program, case, &plan.rules)?;
    match failing_test(&program, case, &plan.rules, &outcome, TIME_TO_LOCATE) {
        Ok(test) => Ok(test.as_input.into()),
        Err(doubt) => Err(report::no_test_named(case, &outcome, doubt)),
    }
}

fn run(task: &Task, case: &Case, report: &mut Report) -> Result<(Outcome, Kept)> {
    let (solution, plan) = prepare(task, &mut |event| report.preparing(event))?.into_runnable()?;
    signals::defer_interruptions();
    let outcome = judge_case(&solution, case, &plan.rules)?;
    let kept = Kept::long_texts(&outcome, &task.outputs_folder().join(&case.name));
    Ok((outcome, kept))
}

/// Reads all of stdin before any file is made, so that Ctrl-C while typing leaves nothing behind.
fn read_stdin(prompt: &mut dyn FnMut()) -> Result<Vec<u8>> {
    let text = terminal::read_stdin((LARGEST_INPUT_MIB << 20) + 1, prompt)?;
    ensure!(
        text.len() as u64 <= LARGEST_INPUT_MIB << 20,
        "stdin has over {LARGEST_INPUT_MIB} MiB, so no case was saved"
    );
    Ok(text)
}
