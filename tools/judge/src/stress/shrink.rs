//! Makes a failing input smaller: by editing the generator's tape. An input that is too long to
//! have one is first shortened, by trying other seeds, or for a largest input, lower lengths.

use super::generator::{GeneratorArguments, Input, random_size};
use super::trial::{Failure, Trial};
use super::{Event, StressTest};
use anyhow::Result;
use judge_bytes::compare::Comparison;
use judge_runner::{Verdict, signals};
use judge_shrinker::Subject;
use jury::tape::{Size, Tape};
use std::collections::HashSet;
use std::time::Duration;

/// Shrinking by seeds ends after this many seeds in a row have given nothing smaller.
const MOST_MISSES: u32 = 500;

/// So many of the generator's calls of `len` and `split` are tried with a cap.
const MOST_CAPPED_LENGTHS: usize = 8;
/// Each length takes some forty runs on large inputs, for which the usual time is too short.
const TIME_FOR_LENGTHS: Duration = Duration::from_secs(30);

/// The smallest failure that was found, and what it took.
pub struct Shrunk {
    pub failure: Failure,
    /// The size in bytes of the input that failed first.
    pub first_length: u64,
    /// How many more inputs were judged.
    pub runs: usize,
    pub is_out_of_time: bool,
}

impl StressTest<'_> {
    pub(super) fn shrink(&mut self, failure: Failure) -> Result<Shrunk> {
        let (first_length, duration) = (failure.input.digest.length, self.options.duration);
        let first_size = failure.input.arguments.size;
        let is_over_limit =
            !matches!(failure.outcome.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError);
        self.start_phase(duration);
        let mut shrinking =
            Shrinking { test: self, best: failure, candidate: None, judged: HashSet::new() };
        match first_size {
            // An input that only just breaks a limit is slow to find, and shows less than the largest.
            Size::Largest if is_over_limit => return Ok(shrinking.finish(first_length)),
            Size::Largest => {
                shrinking.test.start_phase(duration.max(TIME_FOR_LENGTHS));
                shrinking.lower_lengths()?;
                if shrinking.has_time() {
                    shrinking.test.start_phase(duration);
                }
            }
            Size::UpTo(size) => shrinking.try_other_seeds(size)?,
        }
        if let Some(tape) = shrinking.best.input.tape() {
            judge_shrinker::shrink(tape, &mut shrinking)?;
        }
        Ok(shrinking.finish(first_length))
    }
}

/// Connects the shrinker, which knows only tapes, to the generator and the solution.
struct Shrinking<'a, 'b> {
    test: &'a mut StressTest<'b>,
    best: Failure,
    /// The input that was generated last, until it is judged.
    candidate: Option<Input>,
    /// The hashes of the inputs that were judged.
    judged: HashSet<u64>,
}

impl Shrinking<'_, '_> {
    fn finish(self, first_length: u64) -> Shrunk {
        Shrunk {
            first_length,
            runs: self.judged.len(),
            is_out_of_time: !self.has_time(),
            failure: self.best,
        }
    }

    /// Ends as soon as the best failure has a tape, since editing that works far better.
    fn try_other_seeds(&mut self, first_size: usize) -> Result<()> {
        let mut best_size = first_size;
        let mut misses = 0;
        while misses < MOST_MISSES && self.test.has_time() && self.best.input.tape().is_none() {
            let random = &mut self.test.random;
            let size = random_size(if random.bool() { best_size } else { first_size }, random);
            let arguments = GeneratorArguments::with_random_seed(size, random);
            misses += 1;
            if let Some(input) = ignore_error(self.test.generator.generate(arguments))?
                && is_smaller(&input, &self.best.input)?
                && self.keep_if_failing(input)?
            {
                best_size = size;
                misses = 0;
            }
        }
        Ok(())
    }

    /// Gives each length in turn the lowest cap under which the solution still fails.
    fn lower_lengths(&mut self) -> Result<()> {
        for index in 0..MOST_CAPPED_LENGTHS {
            if self.best.input.tape().is_some() {
                break;
            }
            // Every cap below `lowest` has passed. Doubling it first keeps most of the inputs small.
            let mut lowest: usize = 0;
            let mut failing = usize::MAX;
            while lowest < failing && self.test.has_time() {
                let cap = lowest.saturating_mul(2).min(lowest + (failing - lowest) / 2);
                if self.fails_with_cap(index, cap)? {
                    failing = cap;
                } else {
                    lowest = cap + 1;
                }
            }
        }
        Ok(())
    }

    fn fails_with_cap(&mut self, index: usize, cap: usize) -> Result<bool> {
        let mut arguments = self.best.input.arguments.clone();
        let caps = &mut arguments.length_caps;
        caps.resize(caps.len().max(index + 1), usize::MAX);
        caps[index] = cap;
        self.candidate = ignore_error(self.test.generator.generate(arguments))?;
        self.still_fails()
    }

    /// Only the same verdict counts, or a wrong answer could turn into some other bug's crash.
    fn keep_if_failing(&mut self, input: Input) -> Result<bool> {
        (self.test.tell)(Event::Shrinking { bytes: self.best.input.digest.length })?;
        if !self.judged.insert(input.digest.hash) {
            return Ok(false);
        }
        match ignore_error(self.test.judge.judge(&input))? {
            Some(Trial::Failed(outcome)) if outcome.verdict() == self.best.outcome.verdict() => {
                self.best = Failure { input, outcome };
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

impl Subject for Shrinking<'_, '_> {
    fn has_time(&self) -> bool {
        self.test.has_time()
    }

    fn generate(&mut self, tape: &Tape) -> Result<Option<Tape>> {
        self.candidate =
            ignore_error(self.test.generator.replay(self.best.input.arguments.clone(), tape))?;
        Ok(self.candidate.as_ref().and_then(Input::tape))
    }

    fn still_fails(&mut self) -> Result<bool> {
        match self.candidate.take() {
            Some(input) if input.digest.hash == self.best.input.digest.hash => Ok(true),
            Some(input) => self.keep_if_failing(input),
            None => Ok(false),
        }
    }
}

/// An error with one candidate must not lose the failure found so far. Only Ctrl-C is passed on.
fn ignore_error<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if signals::is_interrupted() => Err(error),
        result => Ok(result.ok()),
    }
}

/// A shorter input is smaller, and of two with one length, the first in byte order.
fn is_smaller(input: &Input, other: &Input) -> Result<bool> {
    if input.digest.length != other.digest.length {
        return Ok(input.digest.length < other.digest.length);
    }
    let expected = &mut judge_files::open_text(&other.case.input)?;
    let actual = &mut judge_files::open_text(&input.case.input)?;
    let difference = Comparison::EXACT.first_difference(expected, actual)?;
    Ok(difference.is_some_and(|difference| difference.actual.byte < difference.expected.byte))
}
