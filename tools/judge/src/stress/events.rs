//! What a stress test has to tell.

use super::{Input, Saved, SearchSummary, Shrunk};
use crate::judging::{Kept, Overflow};
use anyhow::Result;
use judge_runner::Outcome;
use judge_runner::process::{Cost, Run};
use std::fmt;

pub type Tell<'a> = dyn FnMut(Event) -> Result<()> + 'a;

pub enum Event<'a> {
    Started {
        seed: u64,
    },
    Searching(&'a SearchSummary),
    SearchPassed(&'a SearchSummary),
    TryingLargest,
    LargestPassed {
        inputs: usize,
        checks_answers: bool,
        slowest: Cost,
        generator_command: String,
    },
    /// The solution crashes with overflow checks, and only with them.
    Overflow {
        overflow: Overflow,
        saved: Saved,
    },
    /// The input of the failure that has just been reported also causes this overflow.
    FailsByOverflow(Overflow),
    /// The interactor has accepted, and left an output that nothing has judged.
    UnjudgedOutput,
    NotChecked(Gap<'a>),
    Shrinking {
        bytes: u64,
    },
    Failed {
        origin: Origin,
        shrunk: &'a Shrunk,
        kept: Kept,
        saved: Saved,
    },
    Stopped(&'a Obstacle),
}

/// Where a failure was first seen.
pub enum Origin {
    /// The search had tried so many inputs, the failing one included.
    Search { inputs: usize },
    /// On the input that this call of the generator gives.
    Largest { command: String },
}

/// Something that could not be checked.
pub enum Gap<'a> {
    Answers,
    /// The problem has `compare = "none"`.
    AnyAnswer,
    /// The checker was given no answer, and may need one.
    AnswerFile,
    /// The checker was given no answer, and failed.
    Checker(&'a Outcome),
    LargestInputs,
    /// A referee failed on the input that this call of the generator gives.
    LargestInput {
        command: String,
        outcome: &'a Outcome,
    },
    OverflowsOfCommand,
    OverflowsOverLimit(&'a Outcome),
}

/// A failure of a helper program, which ends the stress test. `command` is the generator's call.
pub enum Obstacle {
    Generator { command: String, run: Box<Run>, is_too_large: bool },
    Brute { command: String, input: Input, run: Box<Run>, is_too_slow: bool },
    Referee { input: Input, outcome: Box<Outcome> },
}

/// An obstacle is returned as an error, and `stress::run` turns it into an event.
impl std::error::Error for Obstacle {}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a generator, brute force or referee failed")
    }
}

impl fmt::Debug for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
