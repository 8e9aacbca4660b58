//! The passes that delete elements from sequences.

use crate::choice::Choice;
use crate::edit;
use crate::shrinker::{Shrinker, Stop};
use crate::structure::{IndexedTape, Sequence, SequenceId};
use jury::tape::Tape;
use std::ops::Range;

/// A block that cannot be deleted is simplified as a whole if it has at least this many elements.
/// A failure that needs a long input would otherwise take a run for each value.
const SHORTEST_SIMPLIFIED_BLOCK: usize = 4;
/// Compensating takes several runs for each element, so longer sequences are left out.
const LONGEST_COMPENSATED: usize = 32;
/// How many draws are tried as one sequence's length.
const MOST_LENGTH_GUESSES: usize = 3;

/// A draw that may decide a sequence's length.
#[derive(Clone, Copy)]
struct LengthGuess {
    length: Choice,
    /// How many elements one unit of the length stands for, such as 2 for a list of 2n.
    elements_per_unit: usize,
}

/// Deletes blocks of elements from each sequence, halving their size down to one element.
pub fn blocks(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_sequence(blocks_of_sequence)
}

fn blocks_of_sequence(shrinker: &mut Shrinker, id: SequenceId) -> Result<(), Stop> {
    let Some(mut sequence) = shrinker.best().sequence(id) else { return Ok(()) };
    let mut size = sequence.len();
    while size > 0 {
        let mut start = 0;
        while start < sequence.len() {
            shrinker.check_time()?;
            let gains_before = shrinker.gains();
            let best = shrinker.best();
            let block = start..sequence.len().min(start + size);
            if !delete_block(shrinker, &best.tape, &sequence, &block)? {
                if block.len() >= SHORTEST_SIMPLIFIED_BLOCK {
                    shrinker.attempt(with_simplest_values(&best, &sequence.entries(&block)))?;
                }
                start += size;
            }
            if shrinker.gains() > gains_before {
                let Some(changed) = shrinker.best().sequence(id) else { return Ok(()) };
                sequence = changed;
            }
        }
        size = if size == 1 { 0 } else { size.div_ceil(2) };
    }
    Ok(())
}

fn with_simplest_values(best: &IndexedTape, entries: &Range<usize>) -> Tape {
    let mut candidate = best.tape.clone();
    for choice in best.choices_in(entries) {
        edit::set(&mut candidate, choice, choice.simplest());
    }
    candidate
}

/// Deletes one element while the others make up for it, as a sum that overflows needs.
pub fn with_compensation(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_sequence(|shrinker, id| {
        let mut index = 0;
        while let Some(sequence) = shrinker.best().sequence(id)
            && sequence.len() <= LONGEST_COMPENSATED
            && index < sequence.len()
        {
            shrinker.check_time()?;
            if !delete_and_compensate(shrinker, &sequence, index)? {
                index += 1;
            }
        }
        Ok(())
    })
}

/// Tries to delete the element at `index`, with the sequence's other values of the same kind raised
/// to the top of their ranges.
fn delete_and_compensate(
    shrinker: &mut Shrinker,
    sequence: &Sequence,
    index: usize,
) -> Result<bool, Stop> {
    let best = shrinker.best();
    let Some(deleted) = best.choices_in(&sequence.elements[index]).first() else {
        return Ok(false);
    };
    if deleted.is_length || deleted.position != sequence.elements[index].start {
        return Ok(false);
    }
    let mut raised = best.tape.clone();
    for other in best.choices_in(&sequence.entries(&(0..sequence.len()))) {
        if other.is_like(deleted) {
            edit::set(&mut raised, other, other.high);
        }
    }
    delete_block(shrinker, &raised, sequence, &(index..index + 1))
}

/// Deletes a block of a sequence's elements from `base`, which is the best tape with perhaps other
/// values. Tries each guess at the draw that has to be lowered with it, until one is kept.
fn delete_block(
    shrinker: &mut Shrinker,
    base: &Tape,
    sequence: &Sequence,
    block: &Range<usize>,
) -> Result<bool, Stop> {
    let best = shrinker.best();
    for LengthGuess { length, elements_per_unit } in length_guesses(&best, sequence) {
        let units = block.len().div_ceil(elements_per_unit);
        let block = block.start..block.start + units * elements_per_unit;
        let new_length = length.value - units as i128;
        if block.end > sequence.len() || new_length < length.low {
            continue;
        }
        let renumbered = renumbered(base, &best.indices_below(&length), &block);
        let entries = entries_to_delete(&best, sequence, &length, &block);
        // The other lists may have the same length by chance, so the block is also tried alone.
        for entries in [&entries, &entries[..1]] {
            for values in [renumbered.as_ref(), Some(base)].into_iter().flatten() {
                let mut candidate = edit::without(values, entries);
                // The length comes before all deleted entries, so it is still at its position.
                edit::set(&mut candidate, &length, new_length);
                if shrinker.attempt(candidate)? {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// The earlier draws that may be the length of `sequence`, the likeliest first.
fn length_guesses(best: &IndexedTape, sequence: &Sequence) -> Vec<LengthGuess> {
    let elements = sequence.len() as i128;
    let mut equal_lengths = Vec::new();
    let mut equal_values = Vec::new();
    let mut off_by_one = Vec::new();
    let mut divisors = Vec::new();
    for &length in best.choices_before(sequence.start).iter().rev() {
        let is_other_than_counter =
            sequence.counter.is_some_and(|counter| counter != length.position);
        if length.value <= length.low.max(0) || is_other_than_counter {
            continue;
        }
        let mut guess = LengthGuess { length, elements_per_unit: 1 };
        if length.value == elements && length.is_length {
            equal_lengths.push(guess);
        } else if length.value == elements {
            equal_values.push(guess);
        } else if length.is_length && length.value.abs_diff(elements) == 1 {
            off_by_one.push(guess);
        } else if length.is_length && elements % length.value == 0 {
            guess.elements_per_unit = (elements / length.value) as usize;
            // A length that is a larger part of the sequence is likelier.
            let rank =
                divisors.partition_point(|other: &LengthGuess| other.length.value >= length.value);
            divisors.insert(rank, guess);
            divisors.truncate(MOST_LENGTH_GUESSES);
        }
    }
    let mut guesses = equal_lengths;
    if guesses.is_empty() {
        guesses.append(&mut equal_values);
        guesses.append(&mut off_by_one);
        guesses.append(&mut divisors);
    }
    guesses.truncate(MOST_LENGTH_GUESSES);
    guesses
}

/// Returns a copy in which `indices` point at the same elements once `block` is gone, or `None` if
/// no index has to change.
fn renumbered(base: &Tape, indices: &[Choice], block: &Range<usize>) -> Option<Tape> {
    let block_start = block.start as i128;
    let mut renumbered = None;
    for index in indices {
        if index.value > block_start {
            let new_value = block_start.max(index.value - block.len() as i128);
            edit::set(renumbered.get_or_insert_with(|| base.clone()), index, new_value);
        }
    }
    renumbered
}

/// The entries of `block`, and then those of the same block in each list that `length` may count.
/// Arrays side by side have to lose the same elements, and a square grid's rows the same columns.
fn entries_to_delete(
    best: &IndexedTape,
    sequence: &Sequence,
    length: &Choice,
    block: &Range<usize>,
) -> Vec<Range<usize>> {
    let scope = best.scope_of(length);
    let mut entries = vec![sequence.entries(block)];
    for list in &best.lists {
        if list.len() == sequence.len() && scope.contains(&list.start) {
            entries.push(list.entries(block));
        }
    }
    entries
}
