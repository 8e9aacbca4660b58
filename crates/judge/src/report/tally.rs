//! Counts verdicts: those of a command, of a problem, or of a subtask.

use crate::exit_status;
use judge_runner::{Case, Verdict};
use std::fmt;

/// How some cases have fared. It is displayed as `3 passed, 0 failed`.
#[derive(Default)]
pub struct Tally {
    passed: usize,
    failed: usize,
    /// The cases that ran cleanly with no expected file, where that is no failure.
    pub unchecked: usize,
    worst_exit_status: u8,
    first_failure: Option<Failure>,
}

struct Failure {
    verdict: Verdict,
    /// `None` if the problem failed as a whole.
    case: Option<String>,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict, case: Option<&Case>) {
        self.worst_exit_status = self.worst_exit_status.max(exit_status::of_verdict(verdict));
        if verdict == Verdict::Accepted {
            self.passed += 1;
            return;
        }
        self.failed += 1;
        let case = case.map(|case| case.name.clone());
        self.first_failure.get_or_insert(Failure { verdict, case });
    }

    /// Returns the first verdict that is not AC, as a site would.
    pub fn verdict(&self) -> Verdict {
        match &self.first_failure {
            Some(failure) => failure.verdict,
            None if self.has_checked_nothing() => Verdict::Error,
            None => Verdict::Accepted,
        }
    }

    pub fn first_failing_case(&self) -> Option<&str> {
        self.first_failure.as_ref()?.case.as_deref()
    }

    pub fn exit_status(&self) -> u8 {
        if self.has_checked_nothing() { exit_status::ERROR } else { self.worst_exit_status }
    }

    fn has_checked_nothing(&self) -> bool {
        self.unchecked > 0 && self.passed + self.failed == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)?;
        if self.unchecked > 0 {
            write!(formatter, ", {} not checked", self.unchecked)?;
            if self.passed == 0 {
                write!(formatter, "; at least one case must be accepted")?;
            }
        }
        Ok(())
    }
}
