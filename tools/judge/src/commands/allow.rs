//! `judge allow`, which writes the mildest comparison under which every case passes.

use super::choice::Choice;
use crate::exit_status::{FAILURE, SUCCESS};
use crate::prepare::prepare;
use crate::problems::Templates;
use crate::report::Report;
use crate::scaffold;
use crate::task::{Request, Task};
use anyhow::{Result, ensure};
use judge_bytes::compare::Relaxation;
use judge_project::Workspace;
use judge_runner::{Cause, Check, judge_in_order, signals};

/// The arguments of `allow`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Let any output pass, for a problem with several right answers and no checker
    #[arg(long)]
    any: bool,
}

pub fn execute(arguments: &Arguments, workspace: &Workspace, report: &mut Report) -> Result<u8> {
    let solution = arguments.choice.solution(workspace, Templates::PassOver, report)?;
    let request = Request::default();
    let task = Task::of(solution.clone(), &request)?;
    let rules = &task.plan()?.rules;
    let is_compared = matches!(rules.check, Check::Comparison(_) | Check::AnyAnswer(_))
        && !rules.is_interactive();
    ensure!(
        is_compared,
        "{} is judged by a checker, an interactor, a score or a package, so there is nothing to allow",
        task.name
    );
    if arguments.any || matches!(rules.check, Check::AnyAnswer(_)) {
        scaffold::set_keys(&solution.problem, &[("compare", "none".into())])?;
        return report.allowed_any(&solution.problem).map(|()| SUCCESS);
    }
    ensure!(
        task.found.cases.iter().any(|case| case.answer().is_some()),
        "{} has no case with an expected output",
        task.name
    );
    let (program, plan) = prepare(&task, &mut |event| report.preparing(event))?.into_runnable()?;

    signals::defer_interruptions();
    let mut needed: Option<Relaxation> = None;
    let mut hopeless = None;
    judge_in_order(
        &program,
        &task.found.cases,
        &plan.rules,
        plan.jobs(),
        &mut |case, outcome, _| {
            match outcome.cause {
                Cause::Accepted | Cause::NotCompared | Cause::Unchecked { .. } => {}
                Cause::Differs { relaxation: Some(own), .. } => {
                    needed = Some(needed.map_or(own, |others| others.with(own)))
                }
                _ => _ = hopeless.get_or_insert((case.name.clone(), outcome.verdict())),
            }
            Ok(())
        },
    )?;
    if let Some((case, verdict)) = hopeless {
        return report.nothing_to_allow(&task, &case, verdict).map(|()| FAILURE);
    }
    let keys = needed.map(scaffold::keys_for).unwrap_or_default();
    if !keys.is_empty() {
        scaffold::set_keys(&solution.problem, &keys)?;
    }
    report.allowed(&solution.problem, &keys).map(|()| SUCCESS)
}
