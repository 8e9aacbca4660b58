//! Counts verdicts: those of a solution, or of a subtask.

use crate::exit_status;
use judge_runner::{Case, Verdict};
use serde::{Deserialize, Serialize};

/// The count of some cases' verdicts. A receipt stores only a tally with no failure.
#[derive(Default, Deserialize, Serialize)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub not_compared: usize,
    /// How many inputs of a problem with a score were not run.
    pub left_out: usize,
    /// Whether an interactor has left an output that nothing has judged.
    pub has_unjudged_output: bool,
    /// This is `None` also after a failure of no single case, such as a compile error.
    pub first_failing_case: Option<String>,
    #[serde(skip)]
    first_failure: Option<Verdict>,
    worst_exit_status: u8,
}

impl Tally {
    /// Returns the tally of a solution that fails on all its `cases` for one reason.
    pub fn of_all(verdict: Verdict, cases: usize) -> Self {
        let worst_exit_status = exit_status::of_verdict(verdict);
        Self { failed: cases, first_failure: Some(verdict), worst_exit_status, ..Self::default() }
    }

    pub fn add(&mut self, verdict: Verdict, case: &Case) {
        self.worst_exit_status = self.worst_exit_status.max(exit_status::of_verdict(verdict));
        match verdict {
            Verdict::Accepted => self.passed += 1,
            Verdict::NotCompared => self.not_compared += 1,
            _ => {
                self.failed += 1;
                self.first_failure.get_or_insert(verdict);
                self.first_failing_case.get_or_insert_with(|| case.name.clone());
            }
        }
    }

    /// Returns the first failure, as a site would.
    pub fn verdict(&self) -> Verdict {
        match self.first_failure {
            Some(verdict) => verdict,
            None if self.passed > 0 => Verdict::Accepted,
            None if self.not_compared > 0 => Verdict::NotCompared,
            None => Verdict::Error,
        }
    }

    pub fn exit_status(&self) -> u8 {
        self.worst_exit_status.max(exit_status::of_verdict(self.verdict()))
    }
}
