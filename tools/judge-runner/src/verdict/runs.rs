//! Problems that run the solution twice, with an interactor that carries a message between the runs.

use super::outcome::{Cause, Outcome};
use super::referees::RefereeFiles;
use super::{PreviousRuns, judge_run};
use crate::cases::Case;
use crate::process::{self, CommandLine};
use crate::rules::{Rules, TwoRuns};
use anyhow::Result;
use std::fs::{self, File};

/// Judges both runs. The file that the interactor writes in the first is the input of the second. A
/// checker then judges the last output against the case's own input, as on Codeforces.
pub fn judge(
    solution: &CommandLine,
    runs: &TwoRuns,
    case: &Case,
    rules: &Rules,
) -> Result<Outcome> {
    let files = RefereeFiles::new(case)?;
    let mut previous = PreviousRuns::default();
    let first = previous.run_apart(solution, |solution| {
        files.talk(solution, &runs.interactor, &files.input.path, rules)
    })?;
    if !matches!(first.cause, Cause::Accepted) {
        return Ok(first);
    }
    let message = files.output.with_file_name("second-input");
    fs::rename(&files.output, &message)?;
    files.write_output(&mut std::io::empty())?;
    previous.run_apart(solution, |solution| {
        if runs.talks_in_second {
            return files.check_after_dialogue(
                files.talk(solution, &runs.interactor, &message, rules)?,
                rules,
            );
        }
        let run = process::run(solution, File::open(&message)?.into(), rules.limits)?;
        Ok(Outcome {
            run_input: Some(File::open(&message)?.into()),
            ..judge_run(run, case, rules)?
        })
    })
}
