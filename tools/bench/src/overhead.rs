//! What the judge adds to a solution's time.

use crate::built_judge;
use crate::measure::{Job, command, print_ratio, race, race_on_one_core, shell, stdout};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

pub fn dialogue(scratch: &Path) -> Result<()> {
    shell("rustc -O --edition 2024 tools/bench/examples/ping.rs -o \"$1/ping\"", scratch)?;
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
        let what = format!("100,000 round trips on {cores} core, against two bare pipes");
        print_ratio(&what, ours.wall, theirs.wall);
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
        print_ratio(&format!("5,000,000 numbers as {mode}, against cmp"), ours.wall, theirs.wall);
    }
    Ok(())
}

/// A program's reported memory is never below what the judge's own fork has touched.
pub fn memory(scratch: &Path) -> Result<()> {
    shell("cd \"$1\"; mkdir memory; : >memory/own-1.in", scratch)?;
    let arguments = ["test", "-c", "grep VmHWM /proc/self/status", "-d", "memory"];
    let report = stdout(command(built_judge()?).args(arguments).current_dir(scratch))?;
    let number_before = |unit: &str| -> Result<f64> {
        let (start, _) = report.split_once(unit).context("the report has no such figure")?;
        Ok(start.rsplit(' ').next().unwrap_or_default().parse()?)
    };
    let (reported, own) = (number_before(" MiB")?, number_before(" kB")? / 1024.0);
    println!(
        "  a small program's reported memory: {:.2} times its own peak of {own:.1} MiB",
        reported / own
    );
    Ok(())
}
