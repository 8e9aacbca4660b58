//! The passes that move what is simpler to the front.

use crate::choice::{Choice, is_simpler};
use crate::edit;
use crate::shrinker::{Shrinker, Stop};
use crate::structure::{IndexedTape, Sequence};
use jury::tape::Tape;

/// How many of the later elements or values each one may be swapped with.
const REACH: usize = 8;

/// Swaps two elements of a sequence.
pub fn swap_elements(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_sequence(|shrinker, id| {
        let mut sequence = shrinker.best().sequence(id);
        let mut first = 0;
        while let Some(current) = &sequence
            && first < current.len()
        {
            if swap_with_later_element(shrinker, current, first)? {
                sequence = shrinker.best().sequence(id);
            } else {
                first += 1;
            }
        }
        Ok(())
    })
}

fn swap_with_later_element(
    shrinker: &mut Shrinker,
    sequence: &Sequence,
    first: usize,
) -> Result<bool, Stop> {
    let best = shrinker.best();
    for second in first + 1..sequence.len().min(first + 1 + REACH) {
        let mut candidate = best.tape.clone();
        edit::swap(&mut candidate, &sequence.elements[first], &sequence.elements[second]);
        if attempt_if_smaller(shrinker, candidate)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Swaps a value with a later and simpler one of its kind wherever the two occur, which renames two
/// letters or vertices.
pub fn swap_values(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_choice(&|shrinker, choice| {
        let best = shrinker.best();
        let later = best.choices_from(choice.position + 1);
        for other in later.iter().filter(|other| other.is_like(choice)).take(REACH) {
            if is_simpler(other.value, choice.value)
                && attempt_if_smaller(shrinker, swapped_everywhere(&best, choice, other))?
            {
                break;
            }
        }
        Ok(())
    })
}

fn swapped_everywhere(best: &IndexedTape, first: &Choice, second: &Choice) -> Tape {
    let mut candidate = best.tape.clone();
    for choice in &best.choices {
        if choice.is_like(first) && choice.value == first.value {
            edit::set(&mut candidate, choice, second.value);
        } else if choice.is_like(first) && choice.value == second.value {
            edit::set(&mut candidate, choice, first.value);
        }
    }
    candidate
}

/// Runs `candidate` only if it is smaller than the best tape, since a swap can also make it larger.
fn attempt_if_smaller(shrinker: &mut Shrinker, candidate: Tape) -> Result<bool, Stop> {
    shrinker.check_time()?;
    Ok(shrinker.best().is_larger_than(&candidate) && shrinker.attempt(candidate)?)
}
