//! One `cargo build`, which is repeated if cargo has missed a change.

use super::freshness;
use super::messages::Messages;
use super::profile::Profile;
use super::root::{self, BuildRoot};
use crate::solution::Solution;
use anyhow::{Context, Result};
use judge_files::{PinFolder, cannot_write_temporary_file, lock_folder};
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Seek};
use std::process::{Command, Stdio};
use std::time::SystemTime;

/// What to build of one problem.
pub struct BuildRequest<'a> {
    pub solution: &'a Solution<'a>,
    /// The names of the examples that are built too.
    pub examples: Vec<String>,
}

/// Cargo's messages, or its complaint if it did not get as far as compiling.
pub type CallResult = Result<Messages, String>;

/// What to have cargo build, and where.
pub struct Call<'a> {
    pub root: &'a BuildRoot<'a>,
    pub requests: &'a [&'a BuildRequest<'a>],
    pub profile: Profile,
    pub on_progress: &'a mut dyn FnMut(usize),
}

impl Call<'_> {
    /// Builds the programs from the text that is on disk, and pins them.
    pub fn run(&mut self) -> Result<CallResult> {
        let workspace = self.root.workspace;
        // Cargo's own lock ends too soon: another judge could replace a program before it is
        // pinned.
        let _lock = lock_folder(&workspace.records_folder("artifacts"))?;
        let mut cleaned = BTreeSet::new();
        loop {
            let started = SystemTime::now();
            let mut messages = match self.run_cargo()? {
                Ok(messages) => messages,
                complaint => return Ok(complaint),
            };
            let stale = freshness::check(self.root, &mut messages, started)?;
            if stale.is_subset(&cleaned) {
                self.root.update_real_lock_file()?;
                if self.profile == Profile::OverflowChecks {
                    // The checked program has taken the release program's name. Another release
                    // build restores the latter.
                    self.profile = Profile::Release;
                    self.command().output().context("cannot run cargo")?;
                }
                return Ok(Ok(messages));
            }
            if let Some(complaint) = self.root.clean(&stale, self.profile)? {
                return Ok(Err(complaint));
            }
            cleaned.extend(stale);
        }
    }

    fn run_cargo(&mut self) -> Result<CallResult> {
        // Stderr goes to a file, since a pipe could fill up while stdout is being read.
        let mut stderr = tempfile::tempfile().with_context(cannot_write_temporary_file)?;
        let mut pins = PinFolder::new(&self.root.workspace.records_folder("running"))?;
        let mut command = self.command();
        command.stdout(Stdio::piped()).stderr(stderr.try_clone()?);
        let mut cargo = command.spawn().context("cannot run cargo")?;
        (self.on_progress)(0);
        let mut messages = Messages::default();
        let mut has_started_compiling = false;
        for line in BufReader::new(cargo.stdout.take().context("no pipe from cargo")?).lines() {
            has_started_compiling = true;
            messages.add(&line?, self.root, &mut pins)?;
            (self.on_progress)(messages.finished_targets);
        }
        root::check_not_killed(cargo.wait()?)?;
        stderr.rewind()?;
        messages.set_stderr(&io::read_to_string(stderr)?, self.root);
        Ok(if has_started_compiling { Ok(messages) } else { Err(messages.cargo_stderr) })
    }

    fn command(&self) -> Command {
        let mut cargo = self.root.cargo("build");
        cargo
            .args(["--verbose", "--keep-going", "--message-format=json"])
            .args(self.profile.cargo_flags());
        let solutions = || self.requests.iter().map(|request| request.solution);
        if self.profile == Profile::OverflowChecks {
            let workspace = self.root.workspace;
            for folder in workspace.crates_used_by(
                solutions().map(|solution| solution.problem.folder.clone()).collect(),
            ) {
                let Ok(manifest) = workspace.manifest_in(&folder) else { continue };
                if manifest.get(&["lib", "proc-macro"]).is_none() {
                    cargo.args(manifest.name().into_iter().flat_map(Profile::flags_for_checks_in));
                }
            }
        }
        // Only the requested binaries are built where possible. With `--bins`, a second solution
        // that does not compile would be tried again at every build.
        if solutions().all(|solution| solution.target().is_some()) {
            cargo.args(solutions().map(|solution| format!("--bin={}", solution.binary())));
        } else {
            cargo.arg("--bins");
        }
        for request in self.requests {
            cargo.arg(format!("--package={}", request.solution.problem.name));
            cargo.args(request.examples.iter().map(|example| format!("--example={example}")));
        }
        cargo
    }
}
