//! Keeps an input for the test that has failed among a case's many, until `judge case --from` wants it.

use crate::task::Task;
use anyhow::Result;
use judge_files::{Input, Inputs};
use judge_runner::Case;
use judge_runner::locate::FailingTest;
use std::path::{PathBuf, absolute};

/// `whole` is the case that the `test` is in.
pub fn keep_test(task: &Task, whole: &Case, test: &FailingTest) -> Result<()> {
    let [input, record] = files_of(task, &whole.name);
    judge_files::remove(&record)?;
    judge_files::replace(&input, &test.as_input)?;
    let mut inputs = Inputs::default();
    inputs.add(Input::File(absolute(&whole.input)?));
    inputs.write(&record)
}

/// Returns the input of the test that was last found in the case `name`, unless that case has changed
/// since. The input stays after the solution has been mended.
pub fn kept_test(task: &Task, name: &str) -> Option<Vec<u8>> {
    let [input, record] = files_of(task, name);
    Inputs::read(&record)?.are_current().then(|| std::fs::read(input).ok())?
}

fn files_of(task: &Task, name: &str) -> [PathBuf; 2] {
    ["in", "inputs"]
        .map(|extension| task.outputs_folder().join(format!("{name}.failing.{extension}")))
}
