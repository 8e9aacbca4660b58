//! Tries inputs of growing size, until the solution fails or the time is up.

use super::generator::{Generator, GeneratorArguments, Input, random_size};
use super::phase::Phase;
use super::setup::SearchOptions;
use super::trial::{Failure, InputJudge, Trial};
use crate::report::{Detail, Excerpt};
use anyhow::{Error, Result, anyhow, bail};
use fastrand::Rng;
use jury::Size;
use std::collections::HashSet;
use std::time::Duration;

/// The tries are few, so that even a slow interpreter reaches large sizes.
const TRIES_PER_SIZE: usize = 3;
/// A generator that gives only one input in this many calls is suspected of ignoring its arguments.
const CALLS_BEFORE_SUSPICION: usize = 40;
/// A brute force that is quicker than this is never a reason to stay at small sizes.
const QUICK_BRUTE_TIME: Duration = Duration::from_millis(50);
/// The advice for a brute force that is slow at every size.
pub const USE_LEN: &str = "draw the number that it counts up to with jury's `len`, in place of \
    `int`, so that it grows with SIZE";

/// How a search ended.
pub enum SearchResult {
    /// `inputs` counts those that were judged, the failing one included.
    Failed {
        failure: Box<Failure>,
        inputs: usize,
    },
    Passed(SearchSummary),
}

/// How far a search got without a failure.
#[derive(Default)]
pub struct SearchSummary {
    /// How many different inputs were judged.
    pub inputs: usize,
    pub largest_size: usize,
    /// The largest size that the flags and the brute force's speed allow.
    pub size_cap: usize,
    pub uses_jury: bool,
}

pub fn search(
    generator: &Generator,
    judge: &mut InputJudge,
    random: &mut Rng,
    options: SearchOptions,
) -> Result<SearchResult> {
    let mut phase = Phase::start(options.duration, "searching");
    let mut sizes = Sizes { cap: options.max_size, growing: 1, tries: 0 };
    let mut summary = SearchSummary::default();
    let mut seen = SeenInputs::default();
    let mut quickest_brute = Duration::MAX;
    while phase.has_time() || sizes.tries == 0 {
        let size = sizes.next(random);
        let input = generator.generate(GeneratorArguments::with_random_seed(size, random))?;
        summary.uses_jury |= input.is_from_jury();
        if sizes.tries == CALLS_BEFORE_SUSPICION && seen.count() <= 1 {
            require_variety(generator, seen.clone(), options.max_size)?;
        }
        if !seen.add(&input) {
            continue;
        }
        match judge.judge(&input)? {
            Trial::Failed(outcome) => {
                let failure = Box::new(Failure { input, outcome: *outcome });
                return Ok(SearchResult::Failed { failure, inputs: summary.inputs + 1 });
            }
            Trial::Passed { brute_time, .. } => {
                summary.inputs += 1;
                summary.largest_size = summary.largest_size.max(size);
                // The quickest run shows an interpreter's start-up time, which no size would save.
                quickest_brute = quickest_brute.min(brute_time);
                let too_slow =
                    (options.duration / 20).max(4 * quickest_brute).max(QUICK_BRUTE_TIME);
                if brute_time > too_slow {
                    sizes.stay_below(size);
                }
            }
            Trial::BruteTooSlow(failure) => {
                require_speed_at_size_one(generator, judge, &input, &failure)?;
                sizes.stay_below(size);
            }
            Trial::BruteCrashed(failure) => return Err(brute_error(generator, &input, &failure)),
            Trial::RefereeFailed(failure) => return Err(error_showing_input(&failure, &input)),
        }
        phase.show(format_args!("{} inputs, up to size {}", summary.inputs, summary.largest_size));
    }
    if sizes.tries < CALLS_BEFORE_SUSPICION && seen.count() <= 1 {
        require_variety(generator, seen, options.max_size)?;
    }
    Ok(SearchResult::Passed(SearchSummary { size_cap: sizes.cap, ..summary }))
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

/// Fails if the brute force is too slow even at size 1. That happens when the number that it counts
/// up to is drawn from its whole range, so that no smaller size would help.
fn require_speed_at_size_one(
    generator: &Generator,
    judge: &mut InputJudge,
    slow: &Input,
    failure: &str,
) -> Result<()> {
    let fail_with_advice = |input: &Input, failure: &str| {
        let error = brute_error(generator, input, failure);
        Err(anyhow!("{error}\nit is too slow even at the smallest size: {USE_LEN}"))
    };
    if slow.arguments.size == Size::UpTo(1) {
        return fail_with_advice(slow, failure);
    }
    let smallest =
        generator.generate(GeneratorArguments { size: Size::UpTo(1), ..slow.arguments.clone() })?;
    if smallest.digest.hash == slow.digest.hash {
        return fail_with_advice(&smallest, failure);
    }
    match judge.judge(&smallest)? {
        Trial::BruteTooSlow(failure) => fail_with_advice(&smallest, &failure),
        _ => Ok(()),
    }
}

fn brute_error(generator: &Generator, input: &Input, failure: &str) -> Error {
    let command = generator.command(&input.arguments);
    let message = format!("the brute force failed, on the input from `{command}`: {failure}");
    error_showing_input(&message, input)
}

fn error_showing_input(message: &str, input: &Input) -> Error {
    let excerpt =
        input.case.open_input().ok().and_then(|file| Excerpt::head(file, Detail::Long).ok());
    let lines = excerpt.map(|excerpt| excerpt.titled("input"));
    anyhow!("{message}\n{}", lines.unwrap_or_default().join("\n"))
}
