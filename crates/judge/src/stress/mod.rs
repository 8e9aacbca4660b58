//! Looks for an input on which a solution fails.
//!
//! `search` tries small inputs against the brute force, and if all pass, `largest` tries the
//! largest ones against the limits. `shrink` makes any failure smaller, and `report` prints and
//! saves it. All of them get inputs from `generator`, and have `trial` judge those.

mod generator;
mod helper;
mod largest;
mod phase;
mod report;
mod search;
mod setup;
mod shrink;
mod trial;

pub use setup::{Brute, OverflowChecks, SearchOptions, StressTest};

use crate::exit_status::{FAILURE, SUCCESS};
use anyhow::Result;
use fastrand::Rng;
use generator::{Generator, SEED_COUNT};
use largest::LargestResult;
use search::SearchResult;
use std::io::{self, Write};
use trial::InputJudge;

/// Returns the exit status.
pub fn run(test: &StressTest, options: SearchOptions) -> Result<u8> {
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..SEED_COUNT).into());
    writeln!(io::stdout(), "seed {seed} (repeat with --seed {seed})")?;
    let mut random = Rng::with_seed(seed);
    // However far the search gets, one seed must give the same largest inputs.
    let mut random_for_largest = random.clone();
    let generator = Generator::new(&test.generator, &test.rules)?;

    let mut judge = InputJudge::for_small_inputs(test);
    let summary = match search::search(&generator, &mut judge, &mut random, options)? {
        SearchResult::Passed(summary) => summary,
        SearchResult::Failed { failure, inputs } => {
            let shrunk = shrink::shrink(*failure, &generator, &mut judge, &mut random, options)?;
            report::failure(test, &shrunk, &format!("found at input {inputs}"))?;
            return Ok(FAILURE);
        }
    };
    report::search(test, &summary, &judge, options)?;
    if !summary.uses_jury {
        report::not_checked("the largest inputs, which only a generator that uses jury gives")?;
        return Ok(SUCCESS);
    }

    let mut judge = judge.for_largest_inputs();
    match largest::try_largest(test, &generator, &mut judge, &mut random_for_largest, options)? {
        LargestResult::Passed(summary) => {
            report::largest(test, &summary, &judge)?;
            Ok(SUCCESS)
        }
        LargestResult::Failed(failure) => {
            let how_found = format!("found with `{}`", generator.command(&failure.input.arguments));
            let shrunk = shrink::shrink(*failure, &generator, &mut judge, &mut random, options)?;
            report::failure(test, &shrunk, &how_found)?;
            Ok(FAILURE)
        }
    }
}
