//! Runs a program of the user's desktop, such as an editor, which may outlive the judge.

use anyhow::{Context, Result, ensure};
use judge_runner::CommandLine;
use std::io::{self, Seek};
use std::process::Command;

/// Starts `command`, which messages call `line`. Returns a function that waits for it, and that
/// fails with its stderr if it does not succeed.
pub fn start(
    line: CommandLine,
    command: &mut Command,
) -> Result<impl FnOnce() -> Result<()> + use<>> {
    // A file stands in for a pipe, which a process that stays behind would hold open.
    let mut stderr = tempfile::tempfile()?;
    let child = command.stderr(stderr.try_clone()?).spawn();
    let mut child = child.with_context(|| format!("cannot run `{line}`"))?;
    Ok(move || {
        let status = child.wait()?;
        stderr.rewind()?;
        let complaint = io::read_to_string(stderr).unwrap_or_default();
        ensure!(status.success(), "`{line}` failed, with {status}\n{complaint}");
        Ok(())
    })
}
