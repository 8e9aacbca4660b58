//! `make stress` against typical bugs, with its default duration.

use crate::built_judge;
use crate::measure::command;
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use judge_bugs::{Bug, HELD_OUT_BUGS, TUNING_BUGS};
use std::path::Path;
use std::time::Instant;
use std::{fs, io};

const SEEDS: usize = 5;

/// The figures of one stress test that found the bug.
struct Found {
    is_smallest: bool,
    search_runs: usize,
    shrink_runs: usize,
    milliseconds: usize,
}

/// Prints a row for each bug, and a total for each set of bugs.
pub fn stress(scratch: &Path) -> Result<()> {
    println!("  {SEEDS} seeds each; the runs and the time are medians");
    measure_set("tuning bugs", TUNING_BUGS, scratch)?;
    measure_set("held-out bugs", HELD_OUT_BUGS, scratch)
}

fn measure_set(title: &str, bugs: &[Bug], scratch: &Path) -> Result<()> {
    println!("\n  {title:22} found  smallest  runs to find  to shrink    ms");
    let mut found_in_set = Vec::new();
    for bug in bugs {
        let mut found = Vec::new();
        for seed in 1..=SEEDS {
            found.extend(search(bug, seed, scratch)?);
        }
        print_row(bug.name, &found);
        found_in_set.extend(found);
    }
    print_row(&format!("all {}", SEEDS * bugs.len()), &found_in_set);
    Ok(())
}

fn print_row(name: &str, searches: &[Found]) {
    let median = |figure: fn(&Found) -> usize| {
        searches.iter().map(figure).sorted().nth(searches.len() / 2).unwrap_or(0)
    };
    println!(
        "  {name:22} {:5} {:9} {:13} {:10} {:5}",
        searches.len(),
        searches.iter().filter(|found| found.is_smallest).count(),
        median(|found| found.search_runs),
        median(|found| found.shrink_runs),
        median(|found| found.milliseconds)
    );
}

/// Runs the judge once, with this program as the generator and both solutions.
fn search(bug: &Bug, seed: usize, scratch: &Path) -> Result<Option<Found>> {
    let cases = tempfile::tempdir_in(scratch)?;
    let bench = std::env::current_exe()?;
    let mut judge = command(built_judge()?);
    judge.args(["stress", "--seed", &seed.to_string(), "-d"]).arg(cases.path());
    for (flag, role) in [("-c", "solution"), ("--brute", "brute"), ("--generator", "generator")] {
        let line = shlex::try_join([&*bench.to_string_lossy(), "--play", role, bug.name])?;
        judge.args([flag, &line]);
    }
    let start = Instant::now();
    let output = judge.output()?;
    let milliseconds = start.elapsed().as_millis() as usize;
    let report = String::from_utf8_lossy(&output.stdout);
    if output.status.code() == Some(2) {
        bail!("{}: {report}{}", bug.name, String::from_utf8_lossy(&output.stderr));
    }
    // A slow solution's failure on the largest inputs is not the bug, and is saved elsewhere.
    let Ok(saved) = fs::read_to_string(cases.path().join("stress-1.in")) else { return Ok(None) };
    let number_after = |words: &str| {
        let (_, rest) = report.split_once(words)?;
        rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    };
    Ok(Some(Found {
        is_smallest: saved.trim() == bug.smallest.trim(),
        search_runs: number_after("found at input ").context("no count of inputs")?,
        shrink_runs: number_after(" bytes in ").unwrap_or(0),
        milliseconds,
    }))
}

/// Acts as one of a bug's three programs.
pub fn play(role: &str, name: &str) -> Result<()> {
    let bug = judge_bugs::named(name).context("no such bug")?;
    if role == "generator" {
        println!("{}", (bug.generate)(&mut jury::Random::from_args()));
    } else {
        let input = io::read_to_string(io::stdin())?;
        let answer =
            if role == "solution" { bug.buggy_answer(&input) } else { bug.right_answer(&input) };
        println!("{}", answer.iter().join(" "));
    }
    Ok(())
}
