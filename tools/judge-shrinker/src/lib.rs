//! Shrinks a failing input by editing its generator's choices.
//!
//! A generator that uses `jury` records each value that it draws on a [`Tape`], and makes a valid
//! input from any tape. [`shrink`] edits the tape of a failure, and has a [`Subject`] run the
//! generator and judge the result. So this crate knows nothing of programs, files or the format
//! of an input.
//!
//! One tape is smaller than another if it has fewer draws, or else if the first value that differs
//! is simpler, in the order 0, 1, −1, 2, −2. The result is usually the smallest failing tape, but
//! the search is local and does not prove that.
//!
//! The way through the crate:
//!
//! 1. `STAGES`, below, lists the passes. A pass tries one kind of edit all along the best tape.
//!    They are in `delete`, `lower` and `reorder`.
//! 2. A pass reads the best tape through `structure`, which finds the draws and the sequences.
//! 3. It changes a copy of that tape with the functions of `edit`. The copy is a candidate.
//! 4. `Shrinker::attempt` runs the candidate, and keeps the result if it is smaller and still fails.
//!
//! A pass costs the user runs of three programs. Keep one only if it makes a measurable difference
//! to the bugs in `judge-bugs`, or to a kind of generator in this crate's tests.

#![deny(missing_docs)]

mod choice;
mod delete;
mod edit;
mod lower;
mod reorder;
mod shrinker;
mod structure;

use jury::tape::Tape;
pub use shrinker::Subject;
use shrinker::{Shrinker, Stop};

type Pass = fn(&mut Shrinker) -> Result<(), Stop>;

/// The passes, in order. A later stage costs more runs, and waits until those before it are stuck.
const STAGES: [&[Pass]; 4] = [
    &[
        lower::outer_lengths,
        delete::blocks,
        delete::with_compensation,
        lower::with_rest_at_limit,
        lower::in_groups,
        lower::one_by_one,
    ],
    &[reorder::swap_elements, reorder::swap_values],
    &[lower::in_pairs],
    &[lower::to_special_values],
];

/// An early stage can make small gains for a long time, so one round in this many runs every stage.
const ROUNDS_PER_FULL_ROUND: usize = 4;

/// Looks for ever smaller tapes that fail as `failing` does, until no pass finds one or time is up.
///
/// The result is the last input for which [`Subject::still_fails`] was true, so the subject has to
/// keep that. The only errors are those that the subject returns.
pub fn shrink(failing: Tape, subject: &mut dyn Subject) -> anyhow::Result<()> {
    match run_rounds(&mut Shrinker::new(failing, subject)) {
        Ok(()) | Err(Stop::OutOfTime) => Ok(()),
        Err(Stop::SubjectFailed(error)) => Err(error),
    }
}

fn run_rounds(shrinker: &mut Shrinker) -> Result<(), Stop> {
    let mut round = 0_usize;
    loop {
        round += 1;
        let is_full_round = round.is_multiple_of(ROUNDS_PER_FULL_ROUND);
        let gains_before = shrinker.gains();
        for stage in STAGES {
            for pass in stage {
                pass(shrinker)?;
            }
            if shrinker.gains() > gains_before && !is_full_round {
                break;
            }
        }
        if shrinker.gains() == gains_before {
            return Ok(());
        }
    }
}
