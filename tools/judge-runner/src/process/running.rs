//! One program from its start to its finish: what it has used, and whether it must be stopped.

use super::command_line::CommandLine;
use super::fault::{Ending, Fault, MEMORY_MARGIN_KIB};
use super::group::ProcessGroup;
use super::limits::{Cost, Limits};
use super::pipes::{Interest, OutputPipe};
use super::usage::{self, Activity};
use crate::signals;
use crate::stopwatch::Stopwatch;
use anyhow::{Context, Result, ensure};
use judge_bytes::{Captured, Log};
use std::io;
use std::process::Stdio;
use std::time::Duration;
use tempfile::SpooledTempFile;

/// How often a running program is measured.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// The judge gives up on a program that has waited for a core for this many times its wall limit.
const MOST_WALL_LIMITS: u32 = 50;

/// A finished run of a program.
pub struct Run {
    pub cost: Cost,
    /// `None` if the program exited with success within all limits.
    pub fault: Option<Fault>,
    /// All of its stdout, in memory while that is small and otherwise in a file with no name.
    /// It is empty after a dialogue.
    pub stdout: SpooledTempFile,
    /// Its stderr, less the middle if that is very long.
    pub stderr: Captured,
}

/// A program that has started. Dropping this kills it.
///
/// The owner waits on the pipes, calls `sample` at intervals, and calls `finish` once `is_over`.
pub struct Running {
    group: ProcessGroup,
    limits: Limits,
    runs_in_shell: bool,
    success_status: i32,
    stderr: OutputPipe,
    stderr_log: Log,
    /// How long to wait for the exit after stdout has closed. It doubles at each try.
    exit_backoff: Duration,
    stopwatch: Stopwatch,
    last_sample: Sample,
    /// The time for which the program has slept by its own choice.
    slept: Duration,
    /// The greatest figures of all samples.
    usage: Cost,
}

struct Sample {
    /// The stopwatch's reading when the sample was taken.
    time: Duration,
    since_previous: Duration,
    activity: Activity,
}

impl Running {
    /// Starts `program`, and also returns its stdout, which the caller must keep emptying.
    pub fn start(
        program: &CommandLine,
        stdin: Stdio,
        limits: Limits,
    ) -> Result<(Self, OutputPipe)> {
        let stopwatch = Stopwatch::start();
        let (group, stdout, stderr) = ProcessGroup::spawn_limited(program, stdin, limits)
            .with_context(|| format!("cannot run `{program}`"))?;
        let running = Self {
            group,
            limits,
            runs_in_shell: program.needs_shell(),
            success_status: program.success_status,
            stderr: OutputPipe::new(stderr, limits.output_mib),
            stderr_log: Log::default(),
            exit_backoff: Duration::from_micros(10),
            stopwatch,
            last_sample: Sample {
                time: Duration::ZERO,
                since_previous: Duration::ZERO,
                activity: Activity::Busy,
            },
            slept: Duration::ZERO,
            usage: Cost::default(),
        };
        Ok((running, OutputPipe::new(stdout, limits.output_mib)))
    }

    /// Returns how long the next wait on the pipes may take. No pipe announces the exit, but it
    /// usually comes microseconds after stdout has closed.
    pub fn next_timeout(&mut self, stdout: &OutputPipe) -> Duration {
        if !stdout.is_closed() {
            return SAMPLE_INTERVAL;
        }
        self.exit_backoff = SAMPLE_INTERVAL.min(2 * self.exit_backoff);
        self.exit_backoff
    }

    pub fn stderr_interest(&self) -> Interest<'_> {
        self.stderr.interest()
    }

    /// Reads the next bytes of stderr, adds them to the log, and returns them.
    pub fn read_stderr(&mut self) -> io::Result<&[u8]> {
        let bytes = self.stderr.read()?;
        self.stderr_log.push(bytes);
        Ok(bytes)
    }

    pub fn time_since_sample(&self) -> Duration {
        self.stopwatch.elapsed() - self.last_sample.time
    }

    /// Measures the program, and returns what it is doing.
    pub fn sample(&mut self) -> Result<Activity> {
        let time = self.stopwatch.elapsed();
        let (usage, activity) = usage::sample_group(self.group.id());
        self.usage = self.usage.max(usage);
        self.last_sample = Sample { time, since_previous: time - self.last_sample.time, activity };
        ensure!(
            time / MOST_WALL_LIMITS < self.limits.wall,
            "the machine is too busy: the program got {:.1?} of CPU time in {time:.0?}",
            self.usage.cpu
        );
        Ok(activity)
    }

    /// Counts the time between the last two samples as sleep, unless the program wanted a core.
    pub fn charge_sleep(&mut self) {
        if self.last_sample.activity != Activity::Busy {
            self.slept += self.last_sample.since_previous;
        }
    }

    /// Returns whether the program has ended, or has broken a limit and must be stopped.
    pub fn is_over(&self, stdout: &OutputPipe) -> Result<bool> {
        signals::check_interruption()?;
        Ok(self.output_or_wall_fault(stdout).is_some()
            || self.usage.cpu > self.limits.cpu
            || self.usage.memory_kib > self.limits.memory_kib + MEMORY_MARGIN_KIB
            || self.group.leader_has_exited()?)
    }

    /// Kills what is left of the program. The run's `stdout` is left for the caller to fill, and
    /// `on_stderr` is given what had not been read yet.
    pub fn finish(&mut self, stdout: &OutputPipe, on_stderr: &mut dyn FnMut(&[u8])) -> Result<Run> {
        let stopped_for = self.output_or_wall_fault(stdout);
        let wall = self.stopwatch.elapsed();
        let (status, usage_at_exit) = self.group.kill()?;
        let cost = Cost { wall, ..self.usage.max(usage_at_exit) };
        let mut log = std::mem::take(&mut self.stderr_log);
        self.stderr.drain(&mut |bytes| {
            log.push(bytes);
            on_stderr(bytes);
            Ok(())
        })?;
        let stderr = log.finish();
        let ending = Ending::of(status, self.runs_in_shell);
        let fault = Fault::of(ending, self.success_status, cost, stopped_for, &stderr, self.limits);
        Ok(Run { cost, fault, stdout: SpooledTempFile::new(0), stderr })
    }

    fn output_or_wall_fault(&self, stdout: &OutputPipe) -> Option<Fault> {
        if stdout.is_over_cap() {
            return Some(Fault::Output { limit_mib: self.limits.output_mib });
        }
        // With several threads, CPU time and sleep can add up to more than has passed.
        let own_time = self.last_sample.time.min(self.usage.cpu + self.slept);
        (own_time > self.limits.wall).then_some(Fault::WallTime(self.limits.wall))
    }
}
