//! Looks for an input on which a solution fails.
//!
//! `search` tries small inputs against the brute force. If all pass, `largest` tries the largest
//! ones against the limits, and `overflow` tries both kinds with overflow checks. `shrink` makes any
//! failure smaller, and `save` keeps it. Inputs come from `generator`, and `trial` judges them.

mod events;
mod generator;
mod largest;
mod overflow;
mod save;
mod search;
mod shrink;
mod trial;

pub use events::{Event, Gap, Obstacle, Origin, Tell};
pub use generator::Input;
pub use overflow::Recheck;
pub use save::{Place, Saved};
pub use search::SearchSummary;
pub use shrink::Shrunk;

use crate::exit_status::{ERROR, FAILURE, SUCCESS};
use crate::judging::Kept;
use crate::prepare::Programs;
use crate::task::Task;
use crate::values::Seconds;
use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use fastrand::Rng;
use generator::{Generator, SEED_COUNT};
use judge_runner::{Stopwatch, signals};
use overflow::Tried;
use std::time::Duration;
use trial::{Failure, InputJudge};

/// The flags that steer the search.
#[derive(clap::Args, Clone, Copy)]
pub struct SearchOptions {
    /// How long to search. Shrinking a failing input may take as long again
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = parse_duration)]
    duration: Duration,
    /// The largest SIZE that the search gives the generator
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..1 << 63))]
    max_size: usize,
    /// Repeat the run that printed this seed [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    text.parse::<Seconds>().map(Duration::from)
}

/// A stress test in progress.
struct StressTest<'a> {
    task: &'a Task<'a>,
    generator: Generator,
    judge: InputJudge,
    random: Rng,
    options: SearchOptions,
    /// The time that the present phase has used, and the time that it has.
    stopwatch: Stopwatch,
    budget: Duration,
    tell: &'a mut Tell<'a>,
}

/// Returns the exit status, and what is left to run with overflow checks.
pub fn run<'a>(
    task: &'a Task,
    programs: Programs,
    options: SearchOptions,
    tell: &'a mut Tell<'a>,
) -> Result<(u8, Option<Recheck>)> {
    let (solution, plan) = programs.into_runnable()?;
    signals::defer_interruptions();
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..SEED_COUNT).into());
    tell(Event::Started { seed })?;
    let mut test = StressTest {
        task,
        generator: Generator::new(plan.generator.context("there is no generator")?, &plan.rules)?,
        judge: InputJudge::new(solution, plan.brute, plan.rules),
        random: Rng::with_seed(seed),
        options,
        stopwatch: Stopwatch::start(),
        budget: options.duration,
        tell,
    };
    // However far the search gets, one seed must give the same largest inputs.
    let inputs = match test.try_inputs(Rng::with_seed(seed)) {
        Ok(inputs) => inputs,
        Err(error) => {
            (test.tell)(Event::Stopped(&error.downcast::<Obstacle>()?))?;
            return Ok((ERROR, None));
        }
    };
    let status = if matches!(inputs, Tried::Failed(_)) { FAILURE } else { SUCCESS };
    let StressTest { generator, judge, .. } = test;
    Ok((
        status,
        Some(Recheck { inputs, generator, rules: judge.rules, duration: options.duration }),
    ))
}

impl StressTest<'_> {
    fn try_inputs(&mut self, random_for_largest: Rng) -> Result<Tried> {
        let mut summary = SearchSummary::default();
        if let Some(failure) = self.search(&mut summary)? {
            return self
                .shrink_and_save(failure, Origin::Search { inputs: summary.passed.len() + 1 });
        }
        (self.tell)(Event::SearchPassed(&summary))?;
        if self.judge.has_unjudged_output {
            (self.tell)(Event::UnjudgedOutput)?;
        }
        if let Some(gap) = self.judge.gap() {
            (self.tell)(Event::NotChecked(gap))?;
        }
        self.judge.drop_brute();
        let mut largest = Vec::new();
        if !summary.uses_jury {
            (self.tell)(Event::NotChecked(Gap::LargestInputs))?;
        } else if let Some(failure) = self.try_largest(random_for_largest, &mut largest)? {
            let command = self.generator.command(&failure.input.arguments);
            return self.shrink_and_save(failure, Origin::Largest { command });
        }
        if self.task.own_solution().is_none() {
            (self.tell)(Event::NotChecked(Gap::OverflowsOfCommand))?;
        }
        Ok(Tried::Passed { small: summary.passed, largest })
    }

    fn shrink_and_save(&mut self, failure: Failure, origin: Origin) -> Result<Tried> {
        let shrunk = self.shrink(failure)?;
        let stands_alone = !self.judge.has_dropped_checker;
        let saved =
            save::save(self.task, &self.judge.solution, &shrunk.failure.input, stands_alone)?;
        let kept =
            Kept::long_texts(&shrunk.failure.outcome, &save::spare_folder(self.task).join("last"));
        (self.tell)(Event::Failed { origin, shrunk: &shrunk, kept, saved })?;
        Ok(Tried::Failed(shrunk.failure.input))
    }

    fn start_phase(&mut self, budget: Duration) {
        self.stopwatch = Stopwatch::start();
        self.budget = budget;
    }

    fn has_time(&self) -> bool {
        self.stopwatch.elapsed() < self.budget
    }
}
