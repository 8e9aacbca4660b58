//! `judge run`.

use super::choice::Choice;
use crate::prepare;
use crate::problems::Templates;
use crate::report::Report;
use crate::task::{Aim, Request, Task};
use anyhow::{Context, Result};
use judge_project::{Profile, Workspace};
use judge_runner::{CommandLine, NamedFiles, signals, terminal};
use std::ffi::OsString;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::time::Duration;

/// The arguments of `run`.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
    /// Arguments for the solution
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace, report: &mut Report) -> Result<u8> {
        let solution = self.choice.solution(workspace, Templates::Count, report)?;
        let request = Request { aim: Aim::Run, ..Request::default() };
        let task = Task::of(solution.clone(), &request)?;
        let rules = &task.plan()?.rules;
        let built = prepare::solution_alone(
            &solution,
            Profile::for_debug_flag(self.debug),
            &mut |event| report.preparing(event),
        )?;
        let solution = built
            .map_err(|failure| failure.into_error(&solution.label()))?
            .with_arguments(self.arguments);
        rules.limits.apply_stack_size()?;
        if rules.protocol.files().are_used() {
            return run_with_files(&solution, &rules.protocol.files(), report);
        }
        Err(solution.command().exec()).context("cannot run the solution")
    }
}

/// Copies stdin to the input file, runs the solution, and prints the output file.
fn run_with_files(solution: &CommandLine, files: &NamedFiles, report: &mut Report) -> Result<u8> {
    // Ctrl-C may come while the user types, so stdin is read before there is a folder to remove.
    let mut input = Vec::new();
    if files.input.is_some() {
        input = terminal::read_stdin(u64::MAX, &mut || {})?;
    }
    signals::defer_interruptions();
    let folder = files.prepare_folder(&mut &input[..])?;
    let stdin = if files.input.is_some() { Stdio::null() } else { Stdio::inherit() };
    let mut command = solution.moved_to(folder.path())?.command();
    let mut child = command.stdin(stdin).spawn().context("cannot run the solution")?;
    while child.try_wait()?.is_none() && !signals::is_interrupted() {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    let status = child.wait()?;
    if let Some(mut output) = files.open_output(&folder)? {
        io::copy(&mut output, &mut io::stdout())?;
    } else if let Some(name) = &files.output
        && status.success()
    {
        report.no_output_file(name);
    }
    Ok(status.code().unwrap_or(128 + status.signal().unwrap_or_default()) as u8)
}
