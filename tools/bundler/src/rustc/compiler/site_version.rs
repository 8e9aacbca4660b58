//! Checks the program against the site's version of Rust: with that rustc, or else with clippy.

use super::{Compiler, Goal};
use crate::parallel;
use crate::rustc::configuration::Configuration;
use crate::rustc::job::{Job, Report};
use crate::source::Source;
use anyhow::Result;
use std::path::Path;

/// Clippy's lint for the items of the standard library that are newer than a package's `rust-version`.
pub const VERSION_LINT: &str = "clippy::incompatible_msrv";

/// What the last program has shown about the site's version of Rust.
pub enum VersionReport {
    OfSitesRustc(Report),
    OfClippy(Result<Report>),
}

impl Compiler<'_> {
    /// Returns `None` if there is nothing to check the last [`Goal::Program`] against.
    pub fn take_version_report(&self) -> Option<VersionReport> {
        self.last().version_report.take()
    }

    /// Runs the `jobs`, the first with the site's rustc. Without that rustc, clippy checks the file
    /// meanwhile.
    pub(super) fn build_for_version(
        &self,
        version: &str,
        file: &Source,
        input: &Path,
        mut jobs: Vec<Job>,
    ) -> Result<Vec<Report>> {
        let Some(rustc) = self.toolchain.sites_rustc(file) else {
            let (reports, of_clippy) =
                parallel::join(|| Job::run_all(jobs), || self.clippy(file, version));
            self.last().version_report = Some(VersionReport::OfClippy(of_clippy));
            return reports;
        };
        let of_site = self.job_for(Goal::Program, rustc, input, Configuration::OfSite);
        let own = std::mem::replace(&mut jobs[0], of_site);
        let mut reports = Job::run_all(jobs)?;
        self.last().version_report = Some(VersionReport::OfSitesRustc(reports[0].clone()));
        // The user may force a submission, so cargo's rustc must still build a program to judge.
        if reports[0].has_errors() {
            reports[0] = own.run()?;
        }
        Ok(reports)
    }

    fn clippy(&self, file: &Source, rust_version: &str) -> Result<Report> {
        let mut clippy = self.toolchain.with_own_flags(self.graph.cargo.clippy_driver(), file)?;
        clippy.env("CARGO_PKG_RUST_VERSION", rust_version);
        // The nearest clippy.toml counts, and the user's own could set another version.
        std::fs::write(self.scratch().join("clippy.toml"), "")?;
        clippy.env("CLIPPY_CONF_DIR", self.scratch());
        self.lint_with(clippy, file, self.graph.solution().edition(), &[VERSION_LINT])
    }
}
