//! The passes that bring values nearer to zero.

use crate::choice::{Choice, complexity, is_simpler};
use crate::edit;
use crate::shrinker::{Shrinker, Stop};
use crate::structure::IndexedTape;
use jury::tape::Tape;

/// Failures need not be monotone, so a search first tries this many of the simplest values in order.
const FIRST_VALUES: usize = 8;
/// How many of the simplest values count as special ones.
const SPECIAL_SMALL_VALUES: usize = 24;
/// A length among this many first draws is taken to size the whole input.
const OUTER_DRAWS: usize = 3;
/// How many later draws may change along with one that is lowered.
const MOST_PARTNERS: usize = 8;
/// A value that is farther than this from its simplest is large.
const LARGE: u128 = 1000;

/// Lowers the first lengths, which cuts off the ends of long lists in few runs. Inner lengths, such
/// as those of a hundred tests, can wait until most of the tests are gone.
pub fn outer_lengths(shrinker: &mut Shrinker) -> Result<(), Stop> {
    for index in 0..OUTER_DRAWS {
        if let Some(choice) = shrinker.best().choices.get(index)
            && choice.is_length
        {
            lower_alone(shrinker, choice)?;
        }
    }
    Ok(())
}

/// Lowers each value while all others stay.
pub fn one_by_one(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_choice(&lower_alone)
}

fn lower_alone(shrinker: &mut Shrinker, choice: &Choice) -> Result<(), Stop> {
    search(shrinker, choice, FIRST_VALUES, &|candidate, value| edit::set(candidate, choice, value))
}

/// Lowers a large value while all later ones of its kind go to the end of their range. That is the
/// shortest way to the smallest input that overflows.
pub fn with_rest_at_limit(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_choice(&|shrinker, choice| {
        if choice.is_length || choice.value.abs_diff(choice.simplest()) <= LARGE {
            return Ok(());
        }
        let best = shrinker.best();
        let rest = related(best.choices_from(choice.position + 1), choice, Choice::is_like);
        if rest.is_empty() || rest.len() > MOST_PARTNERS {
            return Ok(());
        }
        search(shrinker, choice, 1, &|candidate, value| {
            edit::set(candidate, choice, value);
            for other in &rest {
                edit::set(candidate, other, if choice.value > 0 { other.high } else { other.low });
            }
        })
    })
}

/// Tells whether two draws belong to one group.
type Relation = fn(&Choice, &Choice) -> bool;

/// Those of `choices` that have this relation to `choice`.
fn related(choices: &[Choice], choice: &Choice, relation: Relation) -> Vec<Choice> {
    choices.iter().filter(|other| relation(choice, other)).copied().collect()
}

/// Lowers a group of values by the same amount. Values that have to stay equal or close would
/// otherwise creep down a step at a time.
pub fn in_groups(shrinker: &mut Shrinker) -> Result<(), Stop> {
    for relation in [Choice::is_like, Choice::is_near] {
        shrinker.for_each_choice(&|shrinker, choice| lower_group(shrinker, choice, relation))?;
    }
    Ok(())
}

fn lower_group(shrinker: &mut Shrinker, first: &Choice, relation: Relation) -> Result<(), Stop> {
    let best = shrinker.best();
    // Each group is lowered once, when the pass comes to its first member.
    if best.choices_before(first.position).iter().any(|earlier| relation(first, earlier)) {
        return Ok(());
    }
    let group = related(best.choices_from(first.position), first, relation);
    if group.len() < 2 {
        return Ok(());
    }
    let simplest = group.iter().min_by_key(|member| complexity(member.value)).unwrap_or(first);
    search(shrinker, simplest, FIRST_VALUES, &|candidate, value| {
        edit::shift(candidate, &group, value.saturating_sub(simplest.value));
    })
}

/// What a later value does while an earlier one is lowered.
#[derive(Clone, Copy)]
enum PartnerMove {
    KeepDifference,
    KeepSum,
    ToHigh,
    ToLow,
}

impl PartnerMove {
    const ALL: [Self; 4] = [Self::KeepDifference, Self::KeepSum, Self::ToHigh, Self::ToLow];

    /// The partner's new value, when `change` is added to the earlier one.
    fn new_value(self, partner: &Choice, change: i128) -> i128 {
        match self {
            Self::KeepDifference => partner.value.saturating_add(change),
            Self::KeepSum => partner.value.saturating_sub(change),
            Self::ToHigh => partner.high,
            Self::ToLow => partner.low,
        }
    }
}

/// Lowers each value while one of the next few makes up for it.
pub fn in_pairs(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_choice(&|shrinker, &Choice { position, .. }| {
        for partner_index in 0..MOST_PARTNERS {
            for partner_move in PartnerMove::ALL {
                // The previous search may have changed both values, so they are read again.
                let best = shrinker.best();
                let Some(choice) = best.choice_at(position) else { return Ok(()) };
                let Some(partner) = value_after(&best, position, partner_index) else {
                    return Ok(());
                };
                search(shrinker, &choice, 1, &|candidate, value| {
                    let change = value.saturating_sub(choice.value);
                    edit::set(candidate, &choice, value);
                    edit::set(candidate, partner, partner_move.new_value(partner, change));
                })?;
            }
        }
        Ok(())
    })
}

/// Returns the draw number `index` among those after `position` that are not lengths.
fn value_after(best: &IndexedTape, position: usize, index: usize) -> Option<&Choice> {
    best.choices_from(position + 1).iter().filter(|choice| !choice.is_length).nth(index)
}

/// Tries special values for each draw, alone and with its later neighbours. A binary search walks
/// past them when a failure depends on a remainder or on certain bits.
pub fn to_special_values(shrinker: &mut Shrinker) -> Result<(), Stop> {
    shrinker.for_each_choice(&|shrinker, choice| {
        let values = special_values(choice);
        if values.is_empty() {
            return Ok(());
        }
        let best = shrinker.best();
        let neighbours = related(best.choices_from(choice.position), choice, Choice::is_near);
        for value in values {
            for group in [&[*choice], neighbours.as_slice()] {
                let mut candidate = best.tape.clone();
                edit::shift(&mut candidate, group, value.saturating_sub(choice.value));
                if shrinker.attempt(candidate)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}

/// The simpler values that are small, round or the last digits of this one. The simplest is first.
fn special_values(choice: &Choice) -> Vec<i128> {
    let value = choice.value;
    let mut values = choice.simplest_values(SPECIAL_SMALL_VALUES);
    for base in [10, 16] {
        for power in powers_up_to(base, value) {
            values.push(value % power);
        }
    }
    for base in [10, 2] {
        if let Some(power) = powers_up_to(base, value).last() {
            values.push(power * value.signum());
        }
    }
    values.retain(|&special| choice.allows(special) && is_simpler(special, value));
    values.sort_by_key(|&special| complexity(special));
    values
}

/// `base`, its square and so on, while they are no farther from zero than `limit`.
fn powers_up_to(base: i128, limit: i128) -> Vec<i128> {
    let powers = std::iter::successors(Some(base), |power| power.checked_mul(base));
    powers.take_while(|power| power.unsigned_abs() <= limit.unsigned_abs()).collect()
}

/// Looks for the simplest value of `choice` that still fails. It tries the `first_values` simplest
/// in order, and then a binary search. `apply` puts a value on a copy of the tape that is the best at
/// the start, along with whatever else has to change.
fn search(
    shrinker: &mut Shrinker,
    choice: &Choice,
    first_values: usize,
    apply: &dyn Fn(&mut Tape, i128),
) -> Result<(), Stop> {
    let base = shrinker.best();
    let mut fails_at = |value| {
        let mut candidate = base.tape.clone();
        apply(&mut candidate, value);
        shrinker.attempt(candidate)
    };
    let mut passing = choice.simplest();
    let mut failing = choice.value;
    for value in choice.simplest_values(first_values) {
        if value == failing || fails_at(value)? {
            return Ok(());
        }
    }
    let negated = failing.saturating_neg();
    if failing < 0 && choice.allows(negated) && fails_at(negated)? {
        failing = negated;
    }
    // Most values cannot be lowered at all, which two runs show. The second run steps by two, for a
    // failure that depends on parity.
    let toward_zero = -failing.signum();
    let step = if fails_at(failing + toward_zero)? {
        toward_zero
    } else if passing.abs_diff(failing) > 2 && fails_at(failing + 2 * toward_zero)? {
        2 * toward_zero
    } else {
        return Ok(());
    };
    failing += step;
    while passing.abs_diff(failing) > step.unsigned_abs() {
        let steps_apart = passing.abs_diff(failing) / step.unsigned_abs();
        let middle = failing + step * steps_apart.div_ceil(2) as i128;
        if fails_at(middle)? {
            failing = middle;
        } else {
            passing = middle;
        }
    }
    Ok(())
}
