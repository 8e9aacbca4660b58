//! Runs one program by itself, and collects its output.

use super::command_line::CommandLine;
use super::fault::Fault;
use super::limits::Limits;
use super::pipes;
use super::running::{Run, Running, SAMPLE_INTERVAL};
use anyhow::{Context, Result};
use judge_files::cannot_write_temporary_file;
use std::io::{Seek, Write};
use std::process::Stdio;
use tempfile::SpooledTempFile;

/// A longer output goes to a file, since the judge's memory must stay small.
const STDOUT_BYTES_IN_MEMORY: usize = 1 << 16;

/// Runs `program` until it ends or breaks a limit. Fails only if it cannot be run or watched.
pub fn run(program: &CommandLine, stdin: Stdio, limits: Limits) -> Result<Run> {
    let (mut running, mut pipe) = Running::start(program, stdin, limits)?;
    let mut stdout = SpooledTempFile::new(STDOUT_BYTES_IN_MEMORY);
    let mut keep = |bytes: &[u8]| stdout.write_all(bytes).with_context(cannot_write_temporary_file);
    loop {
        let timeout = running.next_timeout(&pipe);
        let [has_stdout, has_stderr] =
            pipes::wait([pipe.interest(), running.stderr_interest()], timeout)?;
        if has_stdout {
            keep(pipe.read()?)?;
        }
        if has_stderr {
            running.read_stderr()?;
        }
        if running.time_since_sample() >= SAMPLE_INTERVAL {
            running.sample()?;
            running.charge_sleep();
        }
        if running.is_over(&pipe)? {
            break;
        }
    }
    let mut run = running.finish(&pipe, &mut |_| {})?;
    pipe.drain(&mut keep)?;
    if pipe.is_over_cap() && run.fault.is_none() {
        run.fault = Some(Fault::Output { limit_mib: limits.output_mib });
    }
    stdout.rewind()?;
    Ok(Run { stdout, ..run })
}
