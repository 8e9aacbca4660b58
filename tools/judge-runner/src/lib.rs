//! Runs a solution on test cases under limits, and gives verdicts.
//!
//! A [`CommandLine`] is the solution, a [`Case`] is an input with its expected output, and
//! [`Rules`] say how to judge: the limits, a [`Protocol`] and a [`Check`].
//! [`judge_case`] turns the three into an [`Outcome`], and [`judge_in_order`] does that for many
//! cases at once.
//!
//! An outcome holds facts and raw bytes: this crate prints nothing, and knows nothing of cargo.
#![deny(unsafe_code)]

pub mod cases;
pub mod locate;
mod named_files;
pub mod process;
mod rules;
mod schedule;
mod score;
pub mod signals;
mod stopwatch;
mod sys;
pub mod terminal;
mod verdict;

pub use cases::Case;
pub use named_files::{FileName, NamedFiles};
pub use process::CommandLine;
pub use rules::{Check, Protocol, Referee, Rules, TwoRuns, Validator};
pub use schedule::{Cores, judge_in_order};
pub use score::{Goal, Score};
pub use stopwatch::Stopwatch;
pub use verdict::{Cause, Outcome, Remark, Verdict, judge_case, judge_run};
