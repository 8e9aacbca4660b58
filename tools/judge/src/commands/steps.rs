//! The compositions of steps that several commands share.

use crate::judging::{self, Purpose, Tally};
use crate::prepare::{self, Programs};
use crate::report::Report;
use crate::submission;
use crate::task::{Request, Task};
use anyhow::Result;
use judge_project::Solution;

/// Runs the task's cases, and reports each.
pub fn judge(
    task: &Task,
    programs: &Programs,
    purpose: Purpose,
    report: &mut Report,
) -> Result<Tally> {
    judging::judge(task, programs, purpose, &mut |event| on_judging(task, purpose, event, report))
}

/// Removes the solution's old submission, and builds all that a new one is verified with.
pub fn prepare_submission<'a>(
    solution: &Solution<'a>,
    request: &'a Request,
    report: &mut Report,
) -> Result<(Task<'a>, Programs)> {
    submission::withdraw(solution)?;
    let task = Task::of(solution.clone(), request)?;
    let before = task.inputs();
    let programs = prepare::prepare(&task, &mut |event| report.preparing_quietly(event))?;
    if !before.has_changed() {
        return Ok((task, programs));
    }
    // This build, or that of a watch, has probably added a crate to the manifest.
    solution.problem.workspace.forget_manifests();
    let task = Task::of(solution.clone(), request)?;
    let programs = prepare::prepare(&task, &mut |event| report.preparing_quietly(event))?;
    Ok((task, programs))
}

pub fn on_submitting(task: &Task, event: submission::Event, report: &mut Report) -> Result<()> {
    match event {
        submission::Event::Judging(event) => on_judging(task, Purpose::Submission, event, report),
        event => {
            report.bundling(event);
            Ok(())
        }
    }
}

/// The build with overflow checks is made only after a failure, so that no verdict waits for it.
fn on_judging(
    task: &Task,
    purpose: Purpose,
    event: judging::Event,
    report: &mut Report,
) -> Result<()> {
    let judging::Event::MayHaveOverflowed(case, rules) = event else {
        return report.judging(task, purpose, event);
    };
    // The verdict stands without this search, so an error in it is ignored.
    if let Ok(Some(checked)) =
        prepare::with_overflow_checks(task, &mut |event| report.preparing_quietly(event))
        && let Ok((_, Some(overflow))) = judging::find_overflow(task, &checked, case, rules)
    {
        report.overflow(&overflow)?;
    }
    Ok(())
}
