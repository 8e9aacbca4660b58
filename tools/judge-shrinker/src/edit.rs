//! The edits that passes make to a copy of the best tape.
//!
//! The result need not fit the generator, which clamps values to their ranges and fills in what is
//! missing.

use crate::choice::Choice;
use jury::tape::{Entry, Tape};
use std::ops::Range;

/// Gives a draw a new value.
pub fn set(tape: &mut Tape, choice: &Choice, value: i128) {
    if let Entry::Draw(draw) = &mut tape.0[choice.position] {
        draw.value = value;
        // A tape is only valid with each value in its range. The real range may be about to change
        // as well, so the range is widened and the value is not clamped.
        draw.low = draw.low.min(value);
        draw.high = draw.high.max(value);
    }
}

/// Adds `change` to each of these draws.
pub fn shift(tape: &mut Tape, choices: &[Choice], change: i128) {
    for choice in choices {
        set(tape, choice, choice.value.saturating_add(change));
    }
}

/// A copy that lacks the entries in these ranges. They may overlap, and be in any order.
pub fn without(tape: &Tape, ranges: &[Range<usize>]) -> Tape {
    let mut ranges = ranges.to_vec();
    ranges.sort_unstable_by_key(|range| range.start);
    let mut kept = Vec::with_capacity(tape.0.len());
    let mut next = 0;
    for range in ranges {
        if next < range.start {
            kept.extend_from_slice(&tape.0[next..range.start]);
        }
        next = next.max(range.end);
    }
    kept.extend_from_slice(&tape.0[next..]);
    Tape(kept)
}

/// Exchanges two ranges of entries, which may differ in length. `first` ends before `second`.
pub fn swap(tape: &mut Tape, first: &Range<usize>, second: &Range<usize>) {
    let mut swapped = tape.0[second.clone()].to_vec();
    swapped.extend_from_slice(&tape.0[first.end..second.start]);
    swapped.extend_from_slice(&tape.0[first.clone()]);
    tape.0[first.start..second.end].copy_from_slice(&swapped);
}
