//! Runs a solution on one case, and decides its verdict.

mod announcements;
mod outcome;
mod referees;
mod runs;
mod validator;

pub use outcome::{Cause, Outcome, Remark, Verdict};

use crate::cases::{Case, Source};
use crate::named_files::RunWithFiles;
use crate::process::{CommandLine, Cost, Run};
use crate::rules::{Check, Protocol, Rules};
use crate::score::{Goal, Score};
use announcements::Announcements;
use anyhow::{Context, Result, bail};
use judge_bytes::compare::{Comparison, Mode, Relaxation};
use judge_bytes::excerpt::{Mismatch, Surroundings};
use judge_files::{ScratchFolder, shell_path};
use referees::RefereeFiles;
use validator::Validation;

/// Judges `solution` on `case`, which need not have an expected output.
/// An error means that the case could not be judged, and is not the solution's fault.
pub fn judge_case(solution: &CommandLine, case: &Case, rules: &Rules) -> Result<Outcome> {
    if let Some(obstacle) = &case.details().obstacle {
        bail!("{obstacle}");
    }
    let is_exact = rules.deciding_comparison().is_some_and(|usual| usual.mode == Mode::Exact);
    case.require_one_answer(if is_exact { Comparison::EXACT } else { Comparison::LINES })?;
    let solution = &solution.with_arguments(&case.details().arguments);
    let mut outcome = match &rules.protocol {
        Protocol::Batch(files) => match files.run_solution(solution, case, rules.limits)? {
            RunWithFiles { run, missing_file: Some(name) } if run.fault.is_none() => {
                Outcome::new(Cause::NoOutputFile(name)).with_facts_of(run)
            }
            RunWithFiles { run, .. } => judge_run(run, case, rules)?,
        },
        Protocol::Dialogue(interactor) => {
            let files = RefereeFiles::new(case)?;
            files.check_after_dialogue(
                files.talk(solution, interactor, &files.input.path, rules)?,
                rules,
            )?
        }
        Protocol::TwoRuns(runs) => runs::judge(solution, runs, case, rules)?,
        Protocol::Passes(validator) => {
            Validation::new(validator, case, rules)?.judge_passes(solution, rules)?
        }
    };
    match (rules.goal, &outcome.cause) {
        (Some(goal), Cause::Accepted) => require_score(&mut outcome, goal, rules)?,
        _ => outcome.score = None,
    }
    Ok(outcome)
}

fn require_score(accepted: &mut Outcome, goal: Goal, rules: &Rules) -> Result<()> {
    if !rules.has_referee() {
        let announced = Announcements::read(&accepted.stderr, b"")?;
        // Where lower is better and no referee checks it, a score of 0 probably marks an invalid
        // output.
        let is_too_good = goal == Goal::Min && announced.score.is_some_and(Score::is_zero);
        if is_too_good || announced.marks_invalid_output() {
            accepted.cause = Cause::ZeroScore;
            return Ok(());
        }
        accepted.score = announced.score;
    }
    let may_lack_score = rules.validator().is_some_and(|validator| validator.gives_scores);
    if accepted.score.is_none() && !may_lack_score {
        accepted.cause = Cause::NoScore;
    }
    Ok(())
}

/// Judges a run whose output is the answer to `case`.
pub fn judge_run(mut run: Run, case: &Case, rules: &Rules) -> Result<Outcome> {
    let mut outcome = match (run.fault, &rules.check) {
        (Some(fault), _) => Outcome::new(Cause::Fault(fault)),
        (_, Check::Comparison(comparison)) => {
            Outcome::new(compare_with_answer(case, &mut run, *comparison, true)?)
        }
        (_, Check::AnyAnswer(comparison)) => {
            match compare_with_answer(case, &mut run, *comparison, false)? {
                Cause::Accepted => Outcome::new(Cause::Accepted),
                _ => Outcome::new(Cause::NotCompared),
            }
        }
        (_, Check::DefaultValidator(usual)) => {
            let comparison = case.details().comparison.unwrap_or(*usual);
            Outcome::new(compare_with_answer(case, &mut run, comparison, false)?)
        }
        (_, Check::Checker(checker)) => {
            let files = RefereeFiles::new(case)?;
            files.write_output(&mut run.stdout)?;
            files.run_checker(checker, rules)?
        }
        (_, Check::Validator(validator)) => {
            Validation::new(validator, case, rules)?.judge_output(&mut run)?
        }
        (_, Check::Nothing) => Outcome::new(Cause::Accepted),
    };
    // The user's own case may lack an expected output. A checker that fails for lack of one then
    // leaves the output not compared, as if there were no checker.
    let lacks_answer = match outcome.cause {
        Cause::RefereeFailed(..) => outcome.had_empty_answer && rules.goal.is_none(),
        _ => matches!(outcome.cause, Cause::Unchecked { .. }),
    };
    if lacks_answer && case.is_from(Source::User) {
        outcome.cause = Cause::NotCompared;
    }
    Ok(outcome.with_facts_of(run))
}

/// Compares the run's output with the expected one. A milder comparison is suggested only if
/// `comparison` is the judge's guess, and not the problem's own.
fn compare_with_answer(
    case: &Case,
    run: &mut Run,
    comparison: Comparison,
    is_a_guess: bool,
) -> Result<Cause> {
    let Some(answer) = case.answer() else {
        return Ok(Cause::Unchecked { answer: case.place_for_answer() });
    };
    let expected = &mut case.open(&answer)?;
    let actual = &mut run.stdout;
    let difference = comparison
        .first_difference(expected, actual)
        .with_context(|| format!("cannot compare with {}", shell_path(&answer)))?;
    let Some(difference) = difference else { return Ok(Cause::Accepted) };
    let mismatch = Box::new(Mismatch {
        expected: Surroundings::read(expected, difference.expected)?,
        actual: Surroundings::read(actual, difference.actual)?,
    });
    let relaxation =
        if is_a_guess { Relaxation::find(comparison, expected, actual)? } else { None };
    Ok(Cause::Differs { mismatch, relaxation })
}

/// The runs so far of a solution that is run several times on one case.
#[derive(Default)]
struct PreviousRuns {
    count: u32,
    greatest_cost: Cost,
}

impl PreviousRuns {
    /// Has `judge` run the solution once more, in a new folder, so that it finds no earlier run's
    /// files. The outcome has the run's number, and the greatest figures of all runs.
    fn run_apart(
        &mut self,
        solution: &CommandLine,
        judge: impl FnOnce(&CommandLine) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let folder = ScratchFolder::temporary("judge-run-")?;
        let outcome = judge(&solution.isolated_in(folder.path())?)?;
        self.count += 1;
        self.greatest_cost = self.greatest_cost.max(outcome.cost.unwrap_or_default());
        Ok(Outcome { run: Some(self.count), cost: Some(self.greatest_cost), ..outcome })
    }
}
