//! Runs the solution on the largest inputs, which are too large for the brute force.

use super::generator::{Generator, GeneratorArguments, Input, SEED_COUNT};
use super::phase::Phase;
use super::setup::{OverflowChecks, SearchOptions, StressTest};
use super::trial::{Failure, InputJudge, Trial};
use crate::report::words;
use anyhow::Result;
use fastrand::Rng;
use judge_runner::process::Cost;
use judge_runner::{CommandLine, Rules, Verdict, judge_case};
use jury::tape::{LARGEST_INPUTS, Size};
use std::collections::HashSet;
use std::time::Duration;

/// This many inputs are run however long they take.
const FEWEST_INPUTS: usize = 4;
/// A cap below a range gives its start.
const FIRST_LENGTH_AT_START: [usize; 1] = [0];
/// The build with overflow checks gets the first input, and further ones for this long.
const OVERFLOW_BUDGET: Duration = Duration::from_millis(300);

/// How the solution fared on the largest inputs.
pub enum LargestResult {
    Failed(Box<Failure>),
    Passed(Box<LargestSummary>),
}

/// What is worth telling when no largest input made the solution fail.
#[derive(Default)]
pub struct LargestSummary {
    pub inputs: usize,
    pub slowest: Option<SlowestRun>,
    pub overflow: Option<Overflow>,
    /// What could not be checked, and why.
    pub not_checked: Vec<String>,
}

/// The run that took the most CPU time.
pub struct SlowestRun {
    pub cost: Cost,
    /// The call of the generator that gave its input.
    pub generator_command: String,
}

/// A crash that happens only with overflow checks.
pub struct Overflow {
    pub failure: Failure,
    pub checked_solution: CommandLine,
}

pub fn try_largest(
    test: &StressTest,
    generator: &Generator,
    judge: &mut InputJudge,
    random: &mut Rng,
    options: SearchOptions,
) -> Result<LargestResult> {
    let phase = Phase::start(options.duration, "trying the largest inputs");
    let mut summary = LargestSummary::default();
    let mut passed = Vec::new();
    let mut seen = HashSet::new();
    for (index, arguments) in largest_inputs(random).into_iter().enumerate() {
        if index >= FEWEST_INPUTS && !phase.has_time() {
            break;
        }
        let input = generator.generate(arguments)?;
        if !seen.insert(input.digest.hash) {
            continue;
        }
        let generator_command = generator.command(&input.arguments);
        match judge.judge(&input)? {
            Trial::Failed(outcome) => {
                return Ok(LargestResult::Failed(Box::new(Failure { input, outcome: *outcome })));
            }
            Trial::Passed { cost, .. } => {
                if summary.slowest.as_ref().is_none_or(|slowest| cost.cpu > slowest.cost.cpu) {
                    summary.slowest = Some(SlowestRun { cost, generator_command });
                }
                passed.push(input);
            }
            Trial::RefereeFailed(failure)
            | Trial::BruteCrashed(failure)
            | Trial::BruteTooSlow(failure) => {
                let failure = failure.replace('\n', "\n    ");
                summary
                    .not_checked
                    .push(format!("the input from `{generator_command}`: {failure}"));
                break;
            }
        }
    }
    drop(phase);
    summary.inputs = passed.len();
    match &test.overflow_checks {
        OverflowChecks::AlreadyOn => {}
        OverflowChecks::OnDemand(build) => {
            look_for_overflow(build()?, passed, &judge.rules, &mut summary)?
        }
        OverflowChecks::Unavailable => {
            summary.not_checked.push("overflows, as the solution is a command".into());
        }
    }
    Ok(LargestResult::Passed(Box::new(summary)))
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
    // The first of these is too telling to be left out for lack of time.
    inputs.insert(FEWEST_INPUTS - 1, with_one_long_test.remove(0));
    inputs.extend(with_one_long_test);
    inputs
}

fn look_for_overflow(
    checked_solution: CommandLine,
    inputs: Vec<Input>,
    rules: &Rules,
    summary: &mut LargestSummary,
) -> Result<()> {
    let phase = Phase::start(OVERFLOW_BUDGET, "looking for overflows");
    for input in inputs {
        let outcome = judge_case(&checked_solution, &input.case, rules)?;
        match outcome.verdict() {
            Verdict::RuntimeError => {
                let failure = Failure { input, outcome };
                summary.overflow = Some(Overflow { failure, checked_solution });
                break;
            }
            Verdict::TimeLimit | Verdict::MemoryLimit => {
                let reason = words::summary(&outcome);
                let note = format!("overflows, as with their checks the solution {reason}");
                summary.not_checked.push(note);
                break;
            }
            _ if !phase.has_time() => break,
            _ => {}
        }
    }
    Ok(())
}
