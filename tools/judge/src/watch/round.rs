//! Judges and bundles one solution in a process of its own, so that it can be ended at any point.

use super::background::Background;
use crate::problems::SOLUTION_VARIABLE;
use crate::submission::bundler_program;
use anyhow::Result;
use judge_files::ScratchFolder;
use judge_project::Solution;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

const STATE_FILE: &str = "state";

/// The solution that a round is to judge.
#[derive(Clone, PartialEq)]
pub struct Job {
    problem: String,
    second: Option<String>,
    /// The folder of the problem's crate.
    pub folder: PathBuf,
    pub label: String,
}

impl Job {
    pub fn of(solution: &Solution) -> Self {
        let Solution { problem, second } = solution.clone();
        Self { problem: problem.name, second, folder: problem.folder, label: solution.label() }
    }
}

/// A run of `judge test-and-bundle`. Dropping it ends the run.
pub struct Round {
    pub job: Job,
    pub process: Background,
    folder: ScratchFolder,
}

impl Round {
    /// A round that is not shown prints nothing.
    pub fn start(job: Job, judge: &Path, root: &Path, debug: bool, is_shown: bool) -> Result<Self> {
        // After `cargo clean` the tools are gone, and the workspace's script builds them again.
        let is_gone = |tool: &Path| tool.is_absolute() && !tool.exists();
        let script = root.join("scripts/judge");
        let needs_script = (is_gone(judge) || is_gone(&bundler_program())) && script.exists();
        let folder = ScratchFolder::temporary("judge-round-")?;
        let mut command = Command::new(if needs_script { &script } else { judge });
        command.current_dir(root).arg("test-and-bundle").args(debug.then_some("--debug"));
        command.args(job.second.iter().map(|name| format!("--solution={name}")));
        command.arg("--state-file").arg(absolute(folder.path().join(STATE_FILE))?);
        command.args(["--", &job.problem]).stdin(Stdio::null());
        command.env_remove(SOLUTION_VARIABLE);
        if !is_shown {
            command.stdout(Stdio::null()).stderr(Stdio::null());
        }
        let process = Background::start(command)?;
        Ok(Self { job, process, folder })
    }

    /// Returns the line with which the round has summed up its result.
    pub fn state(&self) -> Option<String> {
        std::fs::read_to_string(self.folder.path().join(STATE_FILE)).ok()
    }
}
