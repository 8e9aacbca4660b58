//! The third step: runs a task's solution on its cases, and tells of each outcome.

mod bests;
mod events;
mod failing_test;
mod kept;
mod overflow;
mod run;
mod scoreboard;
mod tally;

pub use bests::BESTS_FILE;
pub use events::{Event, Judged, Purpose, Tell};
pub use failing_test::kept_test;
pub use kept::Kept;
pub use overflow::{Overflow, find_overflow};
pub use scoreboard::{Scoreboard, Standing};
pub use tally::Tally;

use crate::prepare::Programs;
use crate::task::Task;
use anyhow::Result;
use judge_project::BuildFailure;
use judge_runner::{Cause, Outcome, Verdict};
use run::Run;

/// Judges the task's cases, and returns the count of their verdicts.
pub fn judge(task: &Task, programs: &Programs, purpose: Purpose, tell: &mut Tell) -> Result<Tally> {
    tell(Event::Started)?;
    let cause = match (&programs.solution, &programs.plan) {
        (Err(BuildFailure::CompileError(message)), _) => Cause::CompileError(message.clone()),
        (Err(BuildFailure::CannotLoad(message) | BuildFailure::CannotStart(message)), _)
        | (_, Err(message)) => Cause::Error(message.clone()),
        (_, Ok(plan)) if task.found.cases.is_empty() => {
            tell(Event::NoCases(&plan.rules))?;
            return Ok(Tally::of_all(Verdict::Error, 1));
        }
        (Ok(solution), Ok(plan)) => {
            match Run::start(task, solution, programs.origins.as_ref(), plan, purpose) {
                Ok(run) => return run.judge_all(tell),
                Err(error) => Cause::Error(format!("{error:#}")),
            }
        }
    };
    let outcome = Outcome::new(cause);
    tell(Event::Stopped(&outcome, kept::long_message(&outcome, &task.outputs_folder())))?;
    Ok(Tally::of_all(outcome.verdict(), task.found.cases.len().max(1)))
}
