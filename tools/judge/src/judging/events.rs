//! What the judging of one solution has to tell.

use super::{Kept, Scoreboard, Standing, Tally};
use anyhow::Result;
use judge_runner::locate::{Doubt, FailingTest};
use judge_runner::{Case, CommandLine, Outcome, Rules};
use std::path::PathBuf;

/// Why a solution is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It is one of several that are tested.
    Overview,
    Test,
    /// It has been saved under the watch.
    Save,
    /// Its single file is being verified. Its scores have counted once already.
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
    /// An outcome that holds for all the cases, such as a compile error, and where a long one is.
    Stopped(&'a Outcome, Option<PathBuf>),
    /// A case's verdict, as soon as it is known. `Judged` follows.
    Verdict(&'a Case, &'a Outcome),
    Judged(Judged<'a>),
    /// The first failure has just been told, and is of a kind that an overflow may cause.
    MayHaveOverflowed(&'a Case, &'a Rules),
    /// A clean run with no expected file, where that is no failure.
    Excused(Judged<'a>),
    /// This comes also after Ctrl-C.
    Finished(&'a Tally, Option<&'a Scoreboard>),
}

/// One case that has run.
pub struct Judged<'a> {
    pub solution: &'a CommandLine,
    pub case: &'a Case,
    pub outcome: &'a Outcome,
    /// How its score compares, if it has one.
    pub standing: Option<Standing>,
    /// Which of its many tests has failed. The outcome's stderr is then that test's own.
    pub test: &'a Result<FailingTest, Doubt>,
    /// `None` if it is not to be explained, and otherwise where its long texts are.
    pub kept: Option<Kept>,
}

pub type Tell<'a> = dyn FnMut(Event) -> Result<()> + 'a;
