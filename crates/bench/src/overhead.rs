//! What the judge adds to a solution's time and memory.

use crate::measure::{Job, command, race, race_on_one_core, shell, stdout};
use crate::{built, built_judge};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

pub fn dialogue(scratch: &Path) -> Result<()> {
    shell("rustc -O --edition 2024 crates/bench/examples/ping.rs -o \"$1/ping\"", scratch)?;
    let (ping, case) = (scratch.join("ping"), scratch.join("dialogue/long.in"));
    fs::create_dir(scratch.join("dialogue"))?;
    fs::write(&case, "100000")?;
    let judged: Job = &|| {
        let arguments =
            ["test", "-c", "./ping", "--interactor", "./ping", "-d", "dialogue", "-t60"];
        stdout(command(built_judge()?).args(arguments).current_dir(scratch))
    };
    let bare: Job = &|| {
        let (questions, answers) = (std::io::pipe()?, std::io::pipe()?);
        let mut solution = command(&ping).stdin(questions.0).stdout(answers.1).spawn()?;
        let status = command(&ping).arg(&case).stdin(answers.0).stdout(questions.1).status()?;
        ensure!(status.success() && solution.wait()?.success(), "the bare dialogue failed");
        Ok(String::new())
    };
    let races = [("any", race(3, [judged, bare])?), ("one", race_on_one_core(3, [judged, bare])?)];
    for (cores, [(ours, _), (theirs, _)]) in races {
        println!(
            "  100,000 round trips on {cores} core: {:.2} times two bare pipes ({:.0} ms, {:.0} ms)",
            ours.wall / theirs.wall,
            ours.wall,
            theirs.wall
        );
    }
    Ok(())
}

/// `cat` is the solution, so nearly all of the time goes to carrying and comparing its output.
pub fn large_output(scratch: &Path) -> Result<()> {
    let cases = scratch.join("output");
    fs::create_dir(&cases)?;
    shell("cd \"$1\"; seq 5000000 >large.in; cp large.in large.out", &cases)?;
    let piped: Job = &|| shell("cd \"$1\"; cat <large.in | cmp - large.out", &cases);
    for mode in ["lines", "tokens"] {
        let judged: Job = &|| {
            let arguments = ["test", "-c", "cat", "-d", ".", "--compare", mode];
            stdout(command(built_judge()?).args(arguments).current_dir(&cases))
        };
        let [(ours, _), (theirs, _)] = race(7, [judged, piped])?;
        println!(
            "  5,000,000 numbers, compared as {mode}: {:.1} times cmp ({:.0} ms, {:.0} ms)",
            ours.wall / theirs.wall,
            ours.wall,
            theirs.wall
        );
    }
    Ok(())
}

pub fn footprint(scratch: &Path) -> Result<()> {
    let cases = scratch.join("footprint");
    fs::create_dir(&cases)?;
    fs::copy(built("cf105454l")?, cases.join("solution"))?;
    for number in 0..101 {
        fs::write(cases.join(format!("{number}.in")), "6")?;
        fs::write(cases.join(format!("{number}.out")), "2")?;
    }
    let median_of_first_cases = || -> Result<f64> {
        let line = "scripts/judge test -c \"'$1/solution'\" -d \"$1\" --json | head -n 101";
        let mut figures = Vec::new();
        for line in shell(line, &cases)?.lines() {
            let report: serde_json::Value = line.parse()?;
            figures.push(report["memory_kib"].as_u64().context("no memory figure")?);
        }
        ensure!(figures.len() == 101, "the judge ended early");
        figures.sort();
        Ok(figures[50] as f64 / 1024.0)
    };
    let few = median_of_first_cases()?;
    // These are listed, and never reached. Links are much quicker to make than files.
    for number in 101..100_000 {
        let name = |number: u32| cases.join(format!("{number}.in"));
        fs::hard_link(name(number % 101), name(number))?;
    }
    let many = median_of_first_cases()?;
    println!(
        "  a solution's memory among 100,000 cases: {:.2} times that among 101 ({many:.1} MiB, {few:.1} MiB)",
        many / few
    );
    Ok(())
}

/// Each scored run but the first finds a file of bests, and every run writes all outputs.
pub fn scores(scratch: &Path) -> Result<()> {
    let root = scratch.join("scores");
    let cases = root.join("testdata/a");
    fs::create_dir_all(&cases)?;
    fs::create_dir_all(root.join("crates/a"))?;
    fs::write(root.join("Cargo.toml"), "[workspace]\nmembers = ['crates/*']")?;
    let manifest = "[package]\nname = 'a'\n[package.metadata.judge]\nchecker = 'echo Score = 7'";
    fs::write(root.join("crates/a/Cargo.toml"), manifest)?;
    for number in 1..=1000 {
        fs::write(cases.join(format!("{number}.in")), format!("{number}\n"))?;
    }
    let judge = |flags: &[&str]| {
        let mut judge = command(built_judge()?);
        judge.args(["test", "a", "-c", "cat"]).args(flags);
        stdout(judge.current_dir(&root).env("CARGO_TARGET_DIR", root.join("target")))
    };
    let [(scored, report), (plain, _)] =
        race(11, [&|| judge(&["--score", "max"]), &|| judge(&[])])?;
    ensure!(report.contains("total score 7000, mean share 100.00%"), "the scores are wrong");
    println!(
        "  1,000 tiny cases with a score: {:.2} times as long as with the checker alone ({:.0} ms, {:.0} ms)",
        scored.wall / plain.wall,
        scored.wall,
        plain.wall
    );
    Ok(())
}
