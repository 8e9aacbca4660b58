//! Runs another program to its end.

use anyhow::{Context, Result, ensure};
use std::process::{Command, Output};

/// The program's output, whatever its exit status. Fails only if the program cannot start.
pub fn output(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// What the program printed. If the program fails, its stderr becomes the error's message.
pub fn stdout(command: &mut Command) -> Result<String> {
    let output = output(command)?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", stderr.trim().trim_start_matches("error: "));
    Ok(String::from_utf8(output.stdout)?)
}
