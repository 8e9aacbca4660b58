//! Calls the output validator of a Kattis package, by that format's own protocol.
//!
//! It gets `input answer feedback/ ARGUMENTS`, and the solution's output on stdin. It exits with 42
//! to accept and 43 to reject, and leaves its message, a score and any next input in `feedback/`.

use super::PreviousRuns;
use super::outcome::{Cause, Outcome, Remark};
use super::referees::{RefereeFiles, outcome_of_dialogue};
use crate::cases::Case;
use crate::process::{self, CommandLine, Ending, Fault, Limits, Run};
use crate::rules::{Referee, Rules, Validator};
use crate::score::Score;
use anyhow::{Context, Result, ensure};
use judge_bytes::Captured;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const ACCEPTING_STATUS: i32 = 42;
const REJECTING_STATUS: i32 = 43;
const NEXT_INPUT: &str = "nextpass.in";

/// One case's calls of a validator, which share their feedback folder.
pub struct Validation<'a> {
    validator: &'a Validator,
    arguments: &'a [String],
    limits: Limits,
    files: RefereeFiles,
    feedback: PathBuf,
}

impl<'a> Validation<'a> {
    pub fn new(validator: &'a Validator, case: &'a Case, rules: &Rules) -> Result<Self> {
        let files = RefereeFiles::new(case)?;
        // The format promises that the name ends with a slash.
        let feedback = files.output.with_file_name("feedback/");
        fs::create_dir(&feedback)?;
        let arguments = case.details().validator_arguments.as_ref().unwrap_or(&validator.arguments);
        let limits = rules.limits.for_helper(validator.time, validator.time);
        Ok(Self { validator, arguments, limits, files, feedback })
    }

    /// Judges the output of a solution that has run once, by itself.
    pub fn judge_output(&self, run: &mut Run) -> Result<Outcome> {
        self.judge_output_on(&self.files.input.path, run)
    }

    /// Runs the solution for as long as the validator accepts, and gives it another input.
    pub fn judge_passes(&self, solution: &CommandLine, rules: &Rules) -> Result<Outcome> {
        let mut input = self.files.input.path.clone();
        if self.validator.most_passes == 1 {
            return self.judge_pass(solution, &input, rules);
        }
        let mut previous = PreviousRuns::default();
        loop {
            let outcome = previous
                .run_apart(solution, |solution| self.judge_pass(solution, &input, rules))?;
            if !matches!(outcome.cause, Cause::Accepted) || !self.feedback.join(NEXT_INPUT).exists()
            {
                return Ok(outcome);
            }
            let most = self.validator.most_passes;
            ensure!(
                previous.count < most,
                "the validator asks for more than the package's {most} passes"
            );
            input = self.files.output.with_file_name("next-input");
            fs::rename(self.feedback.join(NEXT_INPUT), &input)?;
        }
    }

    fn judge_pass(&self, solution: &CommandLine, input: &Path, rules: &Rules) -> Result<Outcome> {
        if self.validator.is_interactive {
            let dialogue =
                process::run_dialogue(solution, rules.limits, &self.command(input)?, self.limits)?;
            return outcome_of_dialogue(dialogue, |run| self.decision(run.fault, run.stderr));
        }
        let mut run = process::run(solution, File::open(input)?.into(), rules.limits)?;
        let outcome = match run.fault {
            Some(fault) => Outcome::new(Cause::Fault(fault)),
            None => self.judge_output_on(input, &mut run)?,
        };
        let run_input = (input != self.files.input.path).then(|| File::open(input)).transpose()?;
        Ok(Outcome { run_input: run_input.map(Captured::from), ..outcome.with_facts_of(run) })
    }

    fn judge_output_on(&self, input: &Path, run: &mut Run) -> Result<Outcome> {
        self.files.write_output(&mut run.stdout)?;
        let mut command = self.command(input)?;
        command.merges_streams = true;
        let check = process::run(&command, File::open(&self.files.output)?.into(), self.limits);
        let check = check.context("the validator is broken")?;
        self.decision(check.fault, check.stdout.into())
    }

    fn command(&self, input: &Path) -> Result<CommandLine> {
        let files = [input, &self.files.answer_or_empty()?, &self.feedback].map(OsString::from);
        let command = self.validator.command.with_arguments(files).with_arguments(self.arguments);
        let mut command = command.in_folder(&self.files.output.with_file_name(""));
        command.success_status = ACCEPTING_STATUS;
        Ok(command)
    }

    /// Reads the validator's verdict, score and message. What it has `printed` is shown only if it
    /// has left no message file, or is broken.
    fn decision(&self, fault: Option<Fault>, printed: Captured) -> Result<Outcome> {
        let referee = Referee::Validator;
        let score =
            if fault.is_none() && self.validator.gives_scores { self.score()? } else { None };
        let is_last_pass =
            self.validator.most_passes == 1 || !self.feedback.join(NEXT_INPUT).exists();
        let cause = match fault {
            None if self.validator.must_give_scores && is_last_pass && score.is_none() => {
                Cause::NoScore
            }
            None => Cause::Accepted,
            Some(Fault::Crash(Ending::Status(REJECTING_STATUS))) => Cause::Rejected(referee),
            Some(fault) => Cause::RefereeFailed(referee, fault),
        };
        let messages = ["judgemessage.txt", "teammessage.txt"]
            .map(|name| File::open(self.feedback.join(name)));
        let message =
            messages.into_iter().flatten().map(Captured::from).find(|message| message.size() > 0);
        let is_broken = matches!(cause, Cause::RefereeFailed(..)) && printed.size() > 0;
        let text = message.filter(|_| !is_broken).unwrap_or(printed);
        let had_empty_answer = self.files.answer.is_none();
        Ok(Outcome {
            score,
            remark: Some(Remark { referee, text }),
            had_empty_answer,
            ..Outcome::new(cause)
        })
    }

    fn score(&self) -> Result<Option<Score>> {
        for name in ["score.txt", "score_multiplier.txt"] {
            if let Ok(text) = fs::read_to_string(self.feedback.join(name)) {
                return Score::parse(text.trim())
                    .map(Some)
                    .with_context(|| format!("the validator's {name} holds no number"));
            }
        }
        Ok(None)
    }
}
