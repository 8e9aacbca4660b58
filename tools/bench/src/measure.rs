//! Times shell lines and programs against each other.

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The time of one run, in milliseconds.
#[derive(Clone, Copy)]
pub struct Time {
    pub cpu: f64,
    pub wall: f64,
}

pub type Job<'a> = &'a dyn Fn() -> Result<String>;

/// Each job's median time and last output. Jobs take turns, so that noise hits them alike.
pub fn race<const N: usize>(rounds: usize, jobs: [Job; N]) -> Result<[(Time, String); N]> {
    let mut runs = jobs.map(|job| (job, Vec::new(), String::new()));
    for _ in 0..rounds {
        for (job, times, output) in &mut runs {
            let (cpu, start) = (children_cpu()?, Instant::now());
            *output = job()?;
            times.push(Time {
                wall: start.elapsed().as_secs_f64() * 1e3,
                cpu: children_cpu()? - cpu,
            });
        }
    }
    Ok(runs.map(|(_, times, output)| {
        let median = |clock: fn(&Time) -> f64| {
            let mut values: Vec<f64> = times.iter().map(clock).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        (Time { cpu: median(|time| time.cpu), wall: median(|time| time.wall) }, output)
    }))
}

/// Races one-threaded programs on a single core, since a shared machine's cores differ in speed.
pub fn race_on_one_core<const N: usize>(
    rounds: usize,
    jobs: [Job; N],
) -> Result<[(Time, String); N]> {
    #[cfg(target_os = "linux")]
    {
        use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
        let this = nix::unistd::Pid::this();
        let (all, mut one) = (sched_getaffinity(this)?, CpuSet::new());
        one.set(sched_getcpu()?)?;
        sched_setaffinity(this, &one)?;
        let results = race(rounds, jobs);
        sched_setaffinity(this, &all)?;
        results
    }
    #[cfg(not(target_os = "linux"))]
    race(rounds, jobs)
}

pub fn print_ratio(what: &str, ours: f64, theirs: f64) {
    println!("  {what}: {:.2} times as long ({ours:.0} ms, {theirs:.0} ms)", ours / theirs);
}

fn children_cpu() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3)
}

/// Runs `line` with `scratch` as `$1`.
pub fn shell(line: &str, scratch: &Path) -> Result<String> {
    stdout(command("sh").args(["-ec", line, "sh"]).arg(scratch))
}

/// Runs `program` with no shell, whose start-up would count as its own.
pub fn feed(program: &Path, input: &Path) -> Result<String> {
    stdout(command(program).stdin(File::open(input)?))
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    // The variables given to `make bench` must not reach the `make` commands that it times.
    for inherited in ["ARGS", "DEBUG", "MAKEFLAGS", "MAKELEVEL", "OPEN", "P"] {
        command.env_remove(inherited);
    }
    command
}

pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{command:?} failed\n{stdout}{stderr}");
    Ok(stdout.into())
}
