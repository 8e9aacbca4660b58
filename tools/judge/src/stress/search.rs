//! Tries inputs of growing size, until the solution fails or the time is up.

use super::generator::{Generator, GeneratorArguments, Input, random_size};
use super::trial::{Failure, Trial};
use super::{Event, Obstacle, StressTest};
use anyhow::{Error, Result, bail};
use fastrand::Rng;
use judge_runner::process::Run;
use jury::Size;
use std::collections::HashSet;
use std::time::Duration;

/// The tries are few, so that even a slow interpreter reaches large sizes.
const TRIES_PER_SIZE: usize = 3;
/// A generator that gives only one input in this many calls is suspected of ignoring its arguments.
const CALLS_BEFORE_SUSPICION: usize = 40;
/// A brute force that is quicker than this is never a reason to stay at small sizes.
const QUICK_BRUTE_TIME: Duration = Duration::from_millis(50);

/// How far a search has got without a failure.
#[derive(Default)]
pub struct SearchSummary {
    /// The generator's arguments for each different input that has passed.
    pub passed: Vec<GeneratorArguments>,
    pub largest_size: usize,
    /// The largest size that the brute force's speed allows, if the flags allow more.
    pub size_cap_of_brute: Option<usize>,
    pub uses_jury: bool,
}

impl StressTest<'_> {
    pub(super) fn search(&mut self, summary: &mut SearchSummary) -> Result<Option<Failure>> {
        let (duration, max_size) = (self.options.duration, self.options.max_size);
        self.start_phase(duration);
        let mut sizes = Sizes { cap: max_size, growing: 1, tries: 0 };
        let mut seen = SeenInputs::default();
        let mut quickest_brute = Duration::MAX;
        while self.has_time() || sizes.tries == 0 {
            (self.tell)(Event::Searching(summary))?;
            let size = sizes.next(&mut self.random);
            let input = self
                .generator
                .generate(GeneratorArguments::with_random_seed(size, &mut self.random))?;
            summary.uses_jury |= input.is_from_jury();
            if sizes.tries == CALLS_BEFORE_SUSPICION && seen.count() <= 1 {
                require_variety(&self.generator, seen.clone(), max_size)?;
            }
            if !seen.add(&input) {
                continue;
            }
            match self.judge.judge(&input)? {
                Trial::Failed(outcome) => return Ok(Some(Failure { input, outcome })),
                Trial::Passed { brute_time, .. } => {
                    summary.passed.push(input.arguments.clone());
                    summary.largest_size = summary.largest_size.max(size);
                    // The quickest run shows an interpreter's start-up time, which no size would save.
                    quickest_brute = quickest_brute.min(brute_time);
                    if brute_time > (duration / 20).max(4 * quickest_brute).max(QUICK_BRUTE_TIME) {
                        sizes.stay_below(size);
                    }
                }
                Trial::BruteTooSlow(run) => {
                    self.require_speed_at_size_one(input, run)?;
                    sizes.stay_below(size);
                }
                Trial::BruteCrashed(run) => return Err(self.brute_error(input, run, false)),
                Trial::RefereeFailed(outcome) => {
                    return Err(Obstacle::Referee { input, outcome }.into());
                }
            }
        }
        if sizes.tries < CALLS_BEFORE_SUSPICION && seen.count() <= 1 {
            require_variety(&self.generator, seen, max_size)?;
        }
        summary.size_cap_of_brute = (sizes.cap < max_size).then_some(sizes.cap);
        Ok(None)
    }

    /// Fails if the brute force is too slow even at size 1. That happens when the number that it
    /// counts up to is drawn from its whole range, so that no smaller size would help.
    fn require_speed_at_size_one(&mut self, slow: Input, run: Box<Run>) -> Result<()> {
        let smallest = self
            .generator
            .generate(GeneratorArguments { size: Size::UpTo(1), ..slow.arguments.clone() })?;
        if slow.arguments.size == Size::UpTo(1) || smallest.digest.hash == slow.digest.hash {
            return Err(self.brute_error(smallest, run, true));
        }
        match self.judge.judge(&smallest)? {
            Trial::BruteTooSlow(run) => Err(self.brute_error(smallest, run, true)),
            _ => Ok(()),
        }
    }

    fn brute_error(&self, input: Input, run: Box<Run>, is_too_slow: bool) -> Error {
        let command = self.generator.command(&input.arguments);
        Obstacle::Brute { command, input, run, is_too_slow }.into()
    }
}

/// The sizes to try. They grow by a tenth at a time up to the cap, and are then random.
struct Sizes {
    cap: usize,
    /// The next size, until it passes the cap.
    growing: usize,
    tries: usize,
}

impl Sizes {
    fn next(&mut self, random: &mut Rng) -> usize {
        self.tries += 1;
        let size = self.growing;
        if size > self.cap {
            return random_size(self.cap, random);
        }
        if self.tries.is_multiple_of(TRIES_PER_SIZE) {
            self.growing = (size + size.div_ceil(10)).min(self.cap).max(size + 1);
        }
        size
    }

    fn stay_below(&mut self, size: usize) {
        self.cap = (size - size.div_ceil(10)).max(1);
    }
}

/// The hashes of the different inputs so far.
#[derive(Clone, Default)]
struct SeenInputs(HashSet<u64>);

impl SeenInputs {
    fn count(&self) -> usize {
        self.0.len()
    }

    /// Returns whether the input is new, and worth judging.
    fn add(&mut self, input: &Input) -> bool {
        // A blank input may be valid, but only from a generator that can print something else.
        if input.digest.is_blank && self.0.is_empty() {
            return false;
        }
        self.0.insert(input.digest.hash)
    }
}

/// Calls the generator at many sizes, and fails unless it can give two different inputs.
fn require_variety(generator: &Generator, mut seen: SeenInputs, max_size: usize) -> Result<()> {
    let mut random = Rng::with_seed(0);
    let mut size: usize = 1;
    for _ in 0..CALLS_BEFORE_SUSPICION {
        seen.add(&generator.generate(GeneratorArguments::with_random_seed(size, &mut random))?);
        // At size 1, there may be only one input.
        if seen.count() >= max_size.min(2) {
            return Ok(());
        }
        size = size.saturating_mul(3).min(max_size);
    }
    let example = generator.command(&GeneratorArguments::with_random_seed(size, &mut random));
    if seen.count() == 0 {
        bail!(
            "the generator prints nothing, as in `{example}`; it should print an input to stdout"
        );
    }
    bail!(
        "the generator prints the same for every SEED and SIZE, as in `{example}`; it should use both"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_grow_up_to_the_cap_and_stay_below_a_slow_one() {
        let random = &mut Rng::with_seed(1);
        let mut sizes = Sizes { cap: 12, growing: 1, tries: 0 };
        let first = Vec::from_iter((0..36).map(|_| sizes.next(random)));
        assert_eq!(first, Vec::from_iter((1..=12).flat_map(|size| [size; 3])));
        sizes.stay_below(10);
        assert_eq!((0..200).map(|_| sizes.next(random)).max(), Some(9));
    }
}
