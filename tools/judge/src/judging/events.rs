//! What the judging of one solution has to tell.

use super::{Kept, Scoreboard, Standing, Tally};
use anyhow::Result;
use judge_runner::locate::{Doubt, FailingTest};
use judge_runner::{Case, CommandLine, Outcome, Rules};
use std::path::PathBuf;

/// Why a solution is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The solution is one of several that `judge test` judges.
    Overview,
    Test,
    /// The watch has seen the solution saved.
    Save,
    /// The solution's single file is being verified. This run sets no best scores.
    Submission,
}

impl Purpose {
    pub(super) fn leads_to_submission(self) -> bool {
        matches!(self, Self::Save | Self::Submission)
    }
}

/// What happens while a solution is judged.
pub enum Event<'a> {
    Started,
    NoCases(&'a Rules),
    /// An outcome for all the cases, such as a compile error, and the file that has a long message.
    Stopped(&'a Outcome, Option<PathBuf>),
    /// A case's verdict, as soon as it is known. `Judged` follows.
    Verdict(&'a Case, &'a Outcome),
    Judged(Judged<'a>),
    /// The first failure has just been reported, and an overflow may have caused it.
    MayHaveOverflowed(&'a Case, &'a Rules),
    /// The run has ended, perhaps by Ctrl-C.
    Finished(&'a Tally, Option<&'a Scoreboard>),
}

/// One case that has run.
pub struct Judged<'a> {
    pub solution: &'a CommandLine,
    pub case: &'a Case,
    pub outcome: &'a Outcome,
    /// How the case's score compares with the best, if it has a score.
    pub standing: Option<Standing>,
    /// Which of the case's many tests has failed. The outcome's stderr is then that test's own.
    pub test: &'a Result<FailingTest, Doubt>,
    /// The files with the case's long texts, or `None` if the case is not to be explained.
    pub kept: Option<Kept>,
}

pub type Tell<'a> = dyn FnMut(Event) -> Result<()> + 'a;
