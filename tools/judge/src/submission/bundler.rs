//! Runs the bundler on one solution, in a workspace that has no other problem.

use super::{Event, Findings, Tell};
use crate::exit_status::FAILURE;
use anyhow::{Context, Result};
use judge_files::{Input, Inputs, ScratchFolder};
use judge_project::{BuildRoot, Solution, Workspace};
use judge_runner::signals;
use judge_shared::{BundleSummary, Origins};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::SystemTime;

/// What the bundler made of a solution.
pub struct BundlerOutput {
    /// The file, or else the bundler's exit status.
    pub file: Result<Vec<u8>, u8>,
    pub findings: Findings,
    pub inputs: Inputs,
    pub origins: Origins,
    messages: String,
    /// Whether the bundler looked in a mirror for a file that only the real workspace has.
    has_missed_a_file: bool,
}

/// The caller must build the solution first, or cargo may give the bundler a stale procedural macro.
/// The bundler's temporary files go in `scratch`, so that they are removed even if it is killed.
pub fn run_bundler(
    solution: &Solution,
    flags: &[OsString],
    scratch: &ScratchFolder,
    tell: &mut Tell,
) -> Result<BundlerOutput> {
    let problem = &solution.problem;
    tell(Event::Bundling(solution))?;
    let mut output = match problem.name_clash() {
        Some(complaint) => BundlerOutput::refusal(complaint),
        None => run_in(&BuildRoot::isolated(&[problem])?, solution, flags, scratch)?,
    };
    if output.file.is_err() && output.has_missed_a_file {
        output = run_in(&BuildRoot::whole(&[problem])?, solution, flags, scratch)?;
    }
    tell(Event::BundlerSaid(&output.messages))?;
    Ok(output)
}

impl BundlerOutput {
    fn refusal(messages: String) -> Self {
        let (findings, inputs, origins) = Default::default();
        Self { file: Err(FAILURE), findings, inputs, origins, messages, has_missed_a_file: false }
    }
}

fn run_in(
    root: &BuildRoot,
    solution: &Solution,
    flags: &[OsString],
    scratch: &ScratchFolder,
) -> Result<BundlerOutput> {
    let program = bundler_program();
    let summary_file = scratch.path().join("summary");
    judge_files::remove(&summary_file)?;
    let mut inputs = Inputs::default();
    inputs.add(Input::Program(program.clone()));
    let mut bundler = Command::new(&program);
    bundler.arg("--workspace").arg(root.path()).arg(&solution.problem.name).args(flags);
    bundler.args(solution.second.iter().map(|name| format!("--bin={name}")));
    bundler
        .env("CARGO_TARGET_DIR", &solution.problem.workspace.target)
        .env("TMPDIR", scratch.path());
    let started = SystemTime::now();
    let output = bundler.env(BundleSummary::VARIABLE, &summary_file).stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    signals::check_interruption()?;
    root.update_real_lock_file()?;
    let messages = root.with_real_paths(&String::from_utf8_lossy(&output.stderr));
    let file = match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(code) => Err(code as u8),
        None => {
            return Ok(BundlerOutput::refusal(format!(
                "{messages}the bundler was ended by {}",
                output.status
            )));
        }
    };

    // The bundler ends without a summary after `--help`, or a flag that it does not know.
    let summary =
        std::fs::read(summary_file).ok().and_then(|json| serde_json::from_slice(&json).ok());
    if summary.is_none() {
        inputs.add(Input::Unknown);
    }
    let BundleSummary { objections, warnings, files, lacks_clippy, origins } =
        summary.unwrap_or_default();
    let has_missed_a_file =
        files.iter().any(|file| !file.exists() && root.real_path(file).exists());
    files.iter().for_each(|file| inputs.add_file_read_since(root.real_path(file), started));
    let findings = Findings { objections, warnings, lacks_clippy, ..Findings::default() };
    Ok(BundlerOutput { file, findings, inputs, origins, messages, has_missed_a_file })
}

/// Returns the bundler's path, or its name in `PATH`.
pub fn bundler_program() -> PathBuf {
    std::env::var_os("BUNDLE_SOLUTION").unwrap_or("bundle-solution".into()).into()
}

pub fn is_clippy_installed(workspace: &Workspace) -> bool {
    // rustup has a `clippy-driver` even without clippy, so only running it shows which.
    let mut clippy = Command::new("clippy-driver");
    let output = clippy.arg("--version").current_dir(&workspace.root).stdin(Stdio::null()).output();
    output.is_ok_and(|output| output.status.success())
}
