//! Calls checkers and interactors, and reads their exit statuses, by testlib's conventions.

use super::announcements::{Announcements, tells_of_crash};
use super::outcome::{Cause, Outcome, Remark};
use crate::cases::Case;
use crate::process::{self, CommandLine, Dialogue, Ending, Fault, Limits, Run};
use crate::rules::{Check, Referee, Rules};
use crate::score::{Goal, Score};
use anyhow::{Context, Result};
use judge_bytes::compare::Comparison;
use judge_bytes::{Captured, Side};
use judge_files::{ScratchFolder, TextFile, open_text, write_temporary_file};
use std::io::{self, Read};
use std::path::{Path, PathBuf, absolute};
use std::process::Stdio;
use std::time::Duration;

/// The exit statuses for a wrong answer, a wrong format, output left over, a partial score, and
/// output that ends too soon.
const REJECTING_STATUSES: [i32; 5] = [1, 2, 4, 7, 8];
/// The status of testlib's `quitp`, which in a problem with a score is no rejection.
const POINTS_STATUS: i32 = 7;
const SHORTEST_TIME_LIMIT: Duration = Duration::from_secs(5);

/// The files of one case, as its checker and interactor get them.
/// The paths are absolute, since those programs run in another folder.
pub struct RefereeFiles {
    pub input: TextFile,
    pub output: PathBuf,
    pub answer: Option<TextFile>,
    worth: Option<Score>,
    _folder: ScratchFolder,
}

impl RefereeFiles {
    /// Prepares the files of `case`, with an empty output file.
    pub fn new(case: &Case) -> Result<Self> {
        let folder = ScratchFolder::temporary("judge-referee-")?;
        let output = absolute(folder.path().join("output"))?;
        let input = case.text_file(&case.input)?;
        let answer = case.answer().map(|path| case.text_file(&path)).transpose()?;
        write_temporary_file(&output, &mut io::empty())?;
        Ok(Self { input, output, answer, worth: case.details().points, _folder: folder })
    }

    pub fn write_output(&self, output: &mut dyn Read) -> Result<()> {
        write_temporary_file(&self.output, output)
    }

    /// Returns the answer file, or an empty one if the case has none.
    pub fn answer_or_empty(&self) -> Result<PathBuf> {
        let Some(answer) = &self.answer else {
            let empty = self.output.with_file_name("empty");
            return write_temporary_file(&empty, &mut io::empty()).map(|()| empty);
        };
        Ok(answer.path.clone())
    }

    /// Has the checker judge the output file.
    pub fn run_checker(&self, checker: &CommandLine, rules: &Rules) -> Result<Outcome> {
        let answer = &self.answer_or_empty()?;
        let mut checker = checker.with_arguments([&self.input.path, &self.output, answer]);
        checker.merges_streams = true;
        let run = process::run(&checker, Stdio::null(), referee_limits(rules));
        let run = run.context("the checker is broken")?;
        let outcome =
            outcome_of(Referee::Checker, run.fault, run.stdout.into(), self.worth, rules)?;
        Ok(Outcome { had_empty_answer: self.answer.is_none(), ..outcome })
    }

    /// Runs a dialogue with an interactor that reads `input`, and may write the output file.
    pub fn talk(
        &self,
        solution: &CommandLine,
        interactor: &CommandLine,
        input: &Path,
        rules: &Rules,
    ) -> Result<Outcome> {
        let answer = self.answer.iter().map(|answer| answer.path.as_path());
        let interactor = interactor.with_arguments([input, &self.output].into_iter().chain(answer));
        let dialogue =
            process::run_dialogue(solution, rules.limits, &interactor, referee_limits(rules))?;
        let mut outcome = outcome_of_dialogue(dialogue, |run| {
            outcome_of(Referee::Interactor, run.fault, run.stderr, self.worth, rules)
        })?;
        if let (Some(_), None, Some(transcript)) = (rules.goal, outcome.score, &outcome.transcript)
        {
            outcome.score = Announcements::read(transcript, Side::Interactor.prefix())?.score;
        }
        Ok(outcome)
    }

    /// If the interactor has accepted, has any checker judge the output file that it wrote.
    pub fn check_after_dialogue(&self, outcome: Outcome, rules: &Rules) -> Result<Outcome> {
        Ok(match (&outcome.cause, &rules.check) {
            (Cause::Accepted, Check::Checker(checker)) => {
                let Outcome { cause, score, remark, had_empty_answer, .. } =
                    self.run_checker(checker, rules)?;
                Outcome {
                    cause,
                    score: score.or(outcome.score),
                    remark,
                    had_empty_answer,
                    ..outcome
                }
            }
            (
                Cause::Accepted,
                Check::Comparison(comparison) | Check::DefaultValidator(comparison),
            ) => self.compare_output(outcome, comparison)?,
            _ => outcome,
        })
    }

    /// Compares the file that the interactor wrote with the expected output. A difference is ERR
    /// and not WA, since the file may be only a log.
    fn compare_output(&self, accepted: Outcome, comparison: &Comparison) -> Result<Outcome> {
        if !self.output.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return Ok(accepted);
        }
        let Some(answer) = &self.answer else {
            return Ok(Outcome { has_unjudged_output: true, ..accepted });
        };
        let (expected, actual) = (&mut open_text(&answer.path)?, &mut open_text(&self.output)?);
        Ok(match comparison.first_difference(expected, actual)? {
            Some(_) => Outcome { cause: Cause::UnexpectedOutput, ..accepted },
            None => accepted,
        })
    }
}

/// Returns the outcome that `decide` reads from the interactor's run. If the solution failed first,
/// its fault replaces that outcome's cause.
pub fn outcome_of_dialogue(
    dialogue: Dialogue,
    decide: impl FnOnce(Run) -> Result<Outcome>,
) -> Result<Outcome> {
    let Dialogue { solution, interactor, first_to_fail, transcript, solution_output } = dialogue;
    let mut outcome = decide(interactor)?;
    if let (Some(fault), Some(Side::Solution)) = (solution.fault, first_to_fail) {
        outcome.cause = Cause::Fault(fault);
    }
    Ok(Outcome {
        output: solution_output,
        transcript: Some(transcript),
        ..outcome.with_facts_of(solution)
    })
}

fn referee_limits(rules: &Rules) -> Limits {
    let time = rules.limits.wall.max(SHORTEST_TIME_LIMIT);
    rules.limits.for_helper(time, time)
}

/// Reads a referee's decision from the way that it ended, and from the `text` that it printed.
/// `worth` is the points that the case has in its package.
fn outcome_of(
    referee: Referee,
    fault: Option<Fault>,
    text: Captured,
    worth: Option<Score>,
    rules: &Rules,
) -> Result<Outcome> {
    let announced = Announcements::read(&text, b"")?;
    let Announcements { mut score, points, is_partially_correct, .. } = announced;
    let cause = match fault {
        None | Some(Fault::Crash(Ending::Status(_))) if is_partially_correct => {
            Cause::Rejected(referee)
        }
        None if rules.goal.is_some() && announced.marks_invalid_output() => Cause::ZeroScore,
        None => Cause::Accepted,
        Some(Fault::Crash(Ending::Status(POINTS_STATUS)))
            if rules.goal.is_some() && points.is_some() =>
        {
            score = points;
            Cause::Accepted
        }
        Some(Fault::Crash(Ending::Status(POINTS_STATUS)))
            if points
                .zip(worth)
                .is_some_and(|(points, worth)| Goal::Max.compare(points, worth).is_ge()) =>
        {
            // On a test that is worth nothing, a wrong answer gets as many points as a right one.
            if points.is_some_and(Score::is_zero) { Cause::NotCompared } else { Cause::Accepted }
        }
        Some(Fault::Crash(Ending::Status(status)))
            if REJECTING_STATUSES.contains(&status) && !tells_of_crash(&text)? =>
        {
            Cause::Rejected(referee)
        }
        Some(fault) => Cause::RefereeFailed(referee, fault),
    };
    Ok(Outcome { score, remark: Some(Remark { referee, text }), ..Outcome::new(cause) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the verdict, which must be the same from a checker and from an interactor.
    fn verdict_for(status: i32, message: &str) -> &'static str {
        let [of_checker, of_interactor] = [Referee::Checker, Referee::Interactor].map(|referee| {
            let mut text = judge_bytes::Log::default();
            text.push(message.as_bytes());
            let fault = (status != 0).then_some(Fault::Crash(Ending::Status(status)));
            let outcome =
                outcome_of(referee, fault, text.finish(), None, &Rules::default()).unwrap();
            assert_eq!(outcome.remark.as_ref().unwrap().text.end(999), message.as_bytes());
            outcome.verdict().code()
        });
        assert_eq!(of_checker, of_interactor);
        of_checker
    }

    /// The statuses are from `resultExitCode` in testlib.h.
    #[test]
    fn testlibs_other_verdicts_are_wrong_answers() {
        for (status, message) in [
            (4, "dirt"),
            (7, "points 0.5"),
            (8, "eof"),
            (50, "partially correct (50)"),
            (0, "mine\npartially correct (0)\n1\n"),
            (0, "minepartially correct (0)\n1\n"),
        ] {
            assert_eq!(verdict_for(status, message), "WA", "{message}");
        }
    }

    /// The messages are those of Python 3.11.
    #[test]
    fn a_scripts_own_error_is_no_wrong_answer() {
        for (message, status, verdict) in [
            (
                "so farTraceback (most recent call last):\nZeroDivisionError: division by zero",
                1,
                "ERR",
            ),
            ("  File \"check.py\", line 1\nSyntaxError: invalid syntax", 1, "ERR"),
            (
                "python3: can't open file '/a/gone.py': [Errno 2] No such file or directory",
                2,
                "ERR",
            ),
            ("expected SyntaxError: none", 1, "WA"),
        ] {
            assert_eq!(verdict_for(status, message), verdict, "{message}");
        }
    }
}
