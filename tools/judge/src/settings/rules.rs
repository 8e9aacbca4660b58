//! Decides the kind of problem: from the settings, then from a package, and then by default.

use super::keys::Settings;
use crate::package::Package;
use crate::values::{CompareMode, Mebibytes, Runs, Tolerance};
use anyhow::{Result, bail};
use judge_bytes::compare::{Comparison, LEAST_RELATIVE_ERROR, Mode};
use judge_runner::process::Limits;
use judge_runner::{Check, NamedFiles, Protocol, Rules, TwoRuns};
use std::time::Duration;

impl Settings {
    pub fn to_rules(&self, package: &Package) -> Result<Rules> {
        let protocol = self.protocol(package)?;
        let mut rules = Rules {
            limits: self.limits(package),
            protocol,
            check: self.check(package),
            goal: None,
        };
        // A package's validator gives the score, so there is no score without that validator.
        rules.goal = self.score.or(rules.validator().and(package.goal));
        Ok(rules)
    }

    pub fn limits(&self, package: &Package) -> Limits {
        let time = self.time_limit.map(Duration::from).or(package.time);
        let memory = self.memory_limit.map(|Mebibytes(size)| size).or(package.memory_mib);
        let usual = Limits::for_solution(
            time.unwrap_or(Limits::DEFAULT_TIME),
            memory.unwrap_or(Limits::DEFAULT_MEMORY_MIB),
        );
        let stack_kib = self.stack_limit.map(|Mebibytes(size)| size << 10);
        Limits { stack_kib, output_mib: package.output_mib.unwrap_or(usual.output_mib), ..usual }
    }

    pub fn files(&self, package: &Package) -> NamedFiles {
        let theirs = package.protocol.as_ref().map(Protocol::files).unwrap_or_default();
        NamedFiles {
            input: self.input_file.clone().or(theirs.input),
            output: self.output_file.clone().or(theirs.output),
        }
    }

    /// Returns a package's `comparison`, with the letter case and the tolerance that are set here.
    pub fn adjusted(&self, mut comparison: Comparison) -> Comparison {
        comparison.ignore_case = self.ignore_case.unwrap_or(comparison.ignore_case);
        let [either, absolute] =
            [self.tolerance, self.absolute_tolerance].map(|key| key.map(|Tolerance(error)| error));
        if either.or(absolute).is_some() {
            comparison.mode = Mode::Tokens;
            comparison.tolerance = Some(either.unwrap_or(0.0).max(absolute.unwrap_or(0.0)));
            comparison.relative_tolerance = either.or(Some(LEAST_RELATIVE_ERROR));
        }
        comparison
    }

    fn protocol(&self, package: &Package) -> Result<Protocol> {
        let (their_interactor, their_runs) = match &package.protocol {
            Some(Protocol::Dialogue(interactor)) => (Some(interactor), None),
            Some(Protocol::TwoRuns(runs)) => (Some(&runs.interactor), Some(runs)),
            _ => (None, None),
        };
        let runs_twice = self.runs.map_or(their_runs.is_some(), |Runs(count)| count == 2);
        let talks_in_second = their_runs.is_none_or(|runs| runs.talks_in_second);
        let protocol = match (
            self.interactor.as_ref().or(their_interactor).cloned(),
            &package.protocol,
        ) {
            (Some(interactor), _) if runs_twice => {
                Protocol::TwoRuns(TwoRuns { interactor, talks_in_second })
            }
            (Some(interactor), _) => Protocol::Dialogue(interactor),
            (None, Some(passes @ Protocol::Passes(_))) => passes.clone(),
            (None, _) if self.interactive || runs_twice => {
                let kind =
                    if runs_twice { "a problem that runs twice" } else { "an interactive problem" };
                let Some(name) = &self.problem else {
                    bail!("cannot judge {kind} without --interactor")
                };
                bail!(
                    "cannot judge {kind} without an interactor; start one with `make interactor P={name}`, or try it with `make run P={name}`"
                );
            }
            (None, _) => return Ok(Protocol::Batch(self.files(package))),
        };
        if self.files(package).are_used() {
            bail!("an interactor and named files do not go together");
        }
        Ok(protocol)
    }

    /// Most imported manifests have the key `compare`, so only its flag beats a package.
    fn check(&self, package: &Package) -> Check {
        match (&self.checker, &package.check) {
            (Some(checker), _) => Check::Checker(checker.clone()),
            (_, Some(own @ (Check::Checker(_) | Check::Validator(_))))
                if !self.has_comparison_flag =>
            {
                own.clone()
            }
            _ if self.score.is_some() => Check::Nothing,
            (_, Some(Check::DefaultValidator(usual))) if !self.has_compare_flag => {
                Check::DefaultValidator(self.adjusted(*usual))
            }
            _ => {
                let in_mode = |mode| self.adjusted(Comparison { mode, ..Comparison::LINES });
                match self.compare {
                    None | Some(CompareMode::Lines) => Check::Comparison(in_mode(Mode::Lines)),
                    Some(CompareMode::Tokens) => Check::Comparison(in_mode(Mode::Tokens)),
                    Some(CompareMode::Exact) => Check::Comparison(in_mode(Mode::Exact)),
                    Some(CompareMode::None) => Check::AnyAnswer(in_mode(Mode::Lines)),
                }
            }
        }
    }
}
