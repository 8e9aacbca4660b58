//! Judges the solution on one generated input, by whatever there is to judge it by.

use super::events::Gap;
use super::generator::{Input, helper_limits};
use anyhow::{Context, Result};
use judge_runner::process::{Cost, Fault, Run};
use judge_runner::{Cause, Check, CommandLine, Outcome, Protocol, Rules, Verdict, judge_case};
use std::time::Duration;

/// Programs in the usual languages say one of these when they ask for too much memory.
const OUT_OF_MEMORY_MESSAGES: [&str; 5] =
    ["memory allocation of", "capacity overflow", "MemoryError", "bad_alloc", "length_error"];

/// The result of judging one input. The last three are not the solution's fault.
pub enum Trial {
    Passed { cost: Cost, brute_time: Duration },
    Failed(Box<Outcome>),
    BruteTooSlow(Box<Run>),
    BruteCrashed(Box<Run>),
    RefereeFailed(Box<Outcome>),
}

/// An input on which the solution fails.
pub struct Failure {
    pub input: Input,
    pub outcome: Box<Outcome>,
}

/// Runs the brute force and then the solution on each input that it is given.
pub struct InputJudge {
    pub solution: CommandLine,
    brute: Option<CommandLine>,
    pub rules: Rules,
    has_judged: bool,
    /// Why the checker is not used: it failed on the first input, which had no answer file.
    checker_failure: Option<Outcome>,
    /// Whether the search has stopped running the problem's checker, which may need an answer file.
    pub has_dropped_checker: bool,
    pub has_unjudged_output: bool,
}

impl InputJudge {
    pub fn new(solution: CommandLine, mut brute: Option<CommandLine>, mut rules: Rules) -> Self {
        // A scored output is compared with nothing, so only a referee can find it wrong.
        if !rules.has_referee() && rules.goal.take().is_some() {
            brute = None;
        }
        // Nor does a brute force's answer say anything where several answers are right.
        if matches!(rules.check, Check::AnyAnswer(_)) {
            brute = None;
        }
        Self {
            solution,
            brute,
            rules,
            has_judged: false,
            checker_failure: None,
            has_dropped_checker: false,
            has_unjudged_output: false,
        }
    }

    /// This drops the checker too, since the checker may need the brute force's answers.
    pub fn drop_brute(&mut self) {
        if self.brute.take().is_some() {
            self.drop_checker();
        }
    }

    /// This drops the score too, since the checker may be the program that prints it.
    fn drop_checker(&mut self) {
        self.has_dropped_checker |=
            matches!(self.rules.check, Check::Checker(_) | Check::Validator(_));
        self.rules.check = Check::Nothing;
        self.rules.goal = None;
    }

    /// If answers are not checked, only crashes and broken limits can be found.
    pub fn checks_answers(&self) -> bool {
        self.brute.is_some() || self.rules.has_referee()
    }

    /// Returns what the stress test cannot check.
    pub fn gap(&self) -> Option<Gap<'_>> {
        match (&self.checker_failure, &self.brute, &self.rules.check) {
            (Some(outcome), ..) => Some(Gap::Checker(outcome)),
            (_, None, Check::Checker(_) | Check::Validator(_)) => Some(Gap::AnswerFile),
            (.., Check::AnyAnswer(_)) if !self.checks_answers() => Some(Gap::AnyAnswer),
            _ => (!self.checks_answers()).then_some(Gap::Answers),
        }
    }

    pub fn judge(&mut self, input: &Input) -> Result<Trial> {
        let mut brute_time = Duration::ZERO;
        if let Some(brute) = &self.brute {
            let run = self.rules.protocol.files().run_brute(
                brute,
                &input.case,
                helper_limits(&self.rules),
            );
            let mut run = Box::new(run.context("the brute force failed")?);
            match run.fault {
                Some(_) if needed_too_much(&run) => return Ok(Trial::BruteTooSlow(run)),
                Some(_) => return Ok(Trial::BruteCrashed(run)),
                None => brute_time = run.cost.cpu,
            }
            input.set_answer(&mut run.stdout)?;
        }
        let outcome = judge_case(&self.solution, &input.case, &self.rules)?;
        self.has_unjudged_output |= outcome.has_unjudged_output;
        let is_first = !std::mem::replace(&mut self.has_judged, true);
        Ok(match outcome.cause {
            Cause::Accepted | Cause::NotCompared | Cause::Unchecked { .. } => {
                Trial::Passed { cost: outcome.cost.unwrap_or_default(), brute_time }
            }
            Cause::RefereeFailed(..)
                if is_first
                    && outcome.had_empty_answer
                    && !matches!(self.rules.protocol, Protocol::Passes(_)) =>
            {
                self.checker_failure = Some(outcome);
                self.drop_checker();
                return self.judge(input);
            }
            _ if outcome.verdict() == Verdict::Error => Trial::RefereeFailed(Box::new(outcome)),
            _ => Trial::Failed(Box::new(outcome)),
        })
    }
}

/// Returns whether a failed run lacked time or memory, so that a smaller input may do.
fn needed_too_much(run: &Run) -> bool {
    run.fault.is_some_and(Fault::is_over_limit)
        || OUT_OF_MEMORY_MESSAGES.iter().any(|message| run.stderr.ends_with_mention_of(message))
}
