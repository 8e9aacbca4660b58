//! One run of rustc, and its result.

use super::configuration::Configuration;
use super::diagnostic::Diagnostic;
use crate::{command, parallel};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::process::Command;

/// A run of rustc that has yet to start.
pub struct Job {
    pub rustc: Command,
    pub configuration: Configuration,
    pub output: PathBuf,
}

/// The result of one run of rustc.
#[derive(Clone)]
pub struct Report {
    pub configuration: Configuration,
    pub diagnostics: Vec<Diagnostic>,
    /// The file that rustc wrote, if there were no errors.
    pub output: PathBuf,
}

impl Job {
    pub fn run(mut self) -> Result<Report> {
        let result = command::output(self.rustc.arg("-o").arg(&self.output))?;
        let stderr = String::from_utf8_lossy(&result.stderr);
        let diagnostics =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let report = Report { configuration: self.configuration, diagnostics, output: self.output };
        ensure!(result.status.success() || report.has_errors(), "rustc failed\n{stderr}");
        Ok(report)
    }

    /// Runs the jobs side by side, and returns their reports in the same order.
    pub fn run_all(mut jobs: Vec<Self>) -> Result<Vec<Report>> {
        let Some(last) = jobs.pop() else { return Ok(Vec::new()) };
        let (reports, of_last) = parallel::join(|| Self::run_all(jobs), || last.run());
        let mut reports = reports?;
        reports.push(of_last?);
        Ok(reports)
    }
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }
}
