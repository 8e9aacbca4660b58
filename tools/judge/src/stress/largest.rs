//! Runs the solution on the largest inputs, which are too large for the brute force.

use super::generator::{GeneratorArguments, Input, SEED_COUNT};
use super::trial::{Failure, Trial};
use super::{Event, Gap, StressTest};
use anyhow::Result;
use fastrand::Rng;
use judge_runner::process::Cost;
use jury::tape::{LARGEST_INPUTS, Size};
use std::collections::HashSet;

/// This many inputs are run however long they take.
const FEWEST_INPUTS: usize = 4;
/// A cap of 0 gives the first length the start of its range.
const FIRST_LENGTH_AT_START: [usize; 1] = [0];

impl StressTest<'_> {
    pub(super) fn try_largest(
        &mut self,
        mut random: Rng,
        passed_inputs: &mut Vec<Input>,
    ) -> Result<Option<Failure>> {
        (self.tell)(Event::TryingLargest)?;
        self.start_phase(self.options.duration);
        let mut passed: Vec<(Cost, Input)> = Vec::new();
        let mut seen = HashSet::new();
        for (index, arguments) in largest_inputs(&mut random).into_iter().enumerate() {
            if index >= FEWEST_INPUTS && !self.has_time() {
                break;
            }
            let input = self.generator.generate(arguments)?;
            if !seen.insert(input.digest.hash) {
                continue;
            }
            match self.judge.judge(&input)? {
                Trial::Failed(outcome) => return Ok(Some(Failure { input, outcome })),
                Trial::Passed { cost, .. } => passed.push((cost, input)),
                Trial::RefereeFailed(outcome) => {
                    let command = self.generator.command(&input.arguments);
                    (self.tell)(Event::NotChecked(Gap::LargestInput {
                        command,
                        outcome: &outcome,
                    }))?;
                    break;
                }
                Trial::BruteCrashed(_) | Trial::BruteTooSlow(_) => {
                    unreachable!("the brute force is not run on the largest inputs")
                }
            }
        }
        if let Some((slowest, input)) = passed.iter().max_by_key(|(cost, _)| cost.cpu) {
            (self.tell)(Event::LargestPassed {
                inputs: passed.len(),
                checks_answers: self.judge.checks_answers(),
                slowest: *slowest,
                generator_command: self.generator.command(&input.arguments),
            })?;
        }
        passed_inputs.extend(passed.into_iter().map(|(_, input)| input));
        Ok(None)
    }
}

/// Each kind of input comes with all lengths at their ends, and with the first at its start. Where
/// the first is the number of tests, that gives the usual worst case: one test that is as long as
/// can be.
fn largest_inputs(random: &mut Rng) -> Vec<GeneratorArguments> {
    // A seed's remainder chooses the kind of input, and the first kind has all values at the top.
    let kinds = LARGEST_INPUTS as u32;
    let first_seed = random.u32(..SEED_COUNT / kinds) * kinds;
    let with_caps = |caps: &[usize]| -> Vec<GeneratorArguments> {
        let arguments =
            |seed| GeneratorArguments { seed, size: Size::Largest, length_caps: caps.into() };
        (first_seed..first_seed + kinds).map(arguments).collect()
    };
    let mut inputs = with_caps(&[]);
    let mut with_one_long_test = with_caps(&FIRST_LENGTH_AT_START);
    // One long test often breaks a limit, so it goes among the inputs that always run.
    inputs.insert(FEWEST_INPUTS - 1, with_one_long_test.remove(0));
    inputs.extend(with_one_long_test);
    inputs
}
