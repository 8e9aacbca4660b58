//! How a problem is judged.

use crate::compare::Comparison;
use crate::named_files::NamedFiles;
use crate::process::{CommandLine, Limits};
use crate::score::Goal;

/// All that decides a verdict, apart from the solution and the case.
#[derive(Clone)]
pub struct Rules {
    /// The solution's limits.
    pub limits: Limits,
    /// Decides if there is neither a checker nor an interactor.
    pub comparison: Comparison,
    /// Is called as `CMD input output answer` after a clean run.
    pub checker: Option<CommandLine>,
    /// Is called as `CMD input output [answer]`, and talks to the solution.
    pub interactor: Option<CommandLine>,
    /// The files that the solution uses in place of stdin and stdout.
    pub files: NamedFiles,
    /// If there is one, each accepted case has a score, and no output is compared.
    pub goal: Option<Goal>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: Limits::for_solution(Limits::DEFAULT_TIME, Limits::DEFAULT_MEMORY_MIB),
            comparison: Comparison::LINES,
            checker: None,
            interactor: None,
            files: NamedFiles::default(),
            goal: None,
        }
    }
}

impl Rules {
    /// Returns whether there is a checker or an interactor.
    pub fn has_referee(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }
}

/// A program that has a say in the verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Referee {
    /// Judges an output after the run.
    Checker,
    /// Talks to the solution during the run.
    Interactor,
}

impl Referee {
    /// Both kinds.
    pub const ALL: [Self; 2] = [Self::Checker, Self::Interactor];

    /// Returns `checker` or `interactor`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}
