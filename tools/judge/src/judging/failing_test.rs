//! Keeps the one test that has failed among an input's many, as a case of its own under `target/`.

use crate::task::Task;
use anyhow::Result;
use judge_files::{Input, Inputs};
use judge_runner::locate::{FailingTest, failing_test};
use judge_runner::{Case, CommandLine, Outcome, Rules, Verdict, judge_case};
use std::path::PathBuf;
use std::time::Duration;

/// A test that fails, with the outcome that it has as a case of its own.
pub struct Located {
    pub test: FailingTest,
    pub case: Case,
    pub outcome: Outcome,
}

/// Searches for about `budget`, after `solution` has had this `outcome` on `whole`.
pub fn locate(
    task: &Task,
    solution: &CommandLine,
    rules: &Rules,
    whole: &Case,
    outcome: &Outcome,
    budget: Duration,
) -> Option<Located> {
    let mut inputs = Inputs::default();
    [Some(whole.input.clone()), whole.answer()]
        .into_iter()
        .flatten()
        .flat_map(std::path::absolute)
        .for_each(|file| inputs.add(Input::File(file)));
    let test = failing_test(solution, whole, rules, outcome, budget)?;
    let [input, answer, record] = files_of(task, &whole.name);
    let write = || -> Result<()> {
        judge_files::remove(&record)?;
        judge_files::remove(&answer)?;
        test.expected.iter().try_for_each(|expected| judge_files::replace(&answer, expected))?;
        judge_files::replace(&input, &test.input)
    };
    write().ok()?;
    let case = whole.part(input);
    let outcome = judge_case(solution, &case, rules).ok()?;
    if !matches!(outcome.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError) {
        return None;
    }
    inputs.write(&record).ok()?;
    Some(Located { test, case, outcome })
}

/// Returns the test that was last found in the case `name`, unless that case has changed since. It
/// is still there after the solution has been mended.
pub fn last_located(task: &Task, name: &str) -> Option<Case> {
    let [input, _, record] = files_of(task, name);
    Inputs::read(&record)?.are_current().then(|| Case::new(name.into(), input))
}

fn files_of(task: &Task, name: &str) -> [PathBuf; 3] {
    ["in", "out", "inputs"]
        .map(|extension| task.outputs_folder().join(format!("{name}.test.{extension}")))
}
