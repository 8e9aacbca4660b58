//! Runs rustc on versions of the bundle. Several threads may each have one compiled at once.

mod site_version;

pub use site_version::{VERSION_LINT, VersionReport};

use super::configuration::Configuration;
use super::diagnostic::FILE_NAME;
use super::job::{Job, Report};
use super::toolchain::Toolchain;
use crate::cargo::Edition;
use crate::nest::NO_WARNINGS;
use crate::resolve::CrateGraph;
use crate::source::Source;
use anyhow::Result;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};
use tempfile::TempDir;

/// Replaces [`NO_WARNINGS`] to turn the libraries' lints on. It has the same length, so that the
/// positions in rustc's messages hold for the original text.
const ALL_WARNINGS: &str = "#[warn (unused, warnings)]";
const _: () = assert!(ALL_WARNINGS.len() == NO_WARNINGS.len());

/// What a compilation is for, which decides how far rustc goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Type-check the file, and report the library code that is unused.
    Lints,
    /// Build the program, which also finds the errors that show only when it is linked.
    Program,
    /// Write the unoptimised LLVM IR, with the source line of each function.
    LlvmIr,
    /// Write the unoptimised LLVM IR without source lines, for the site's configuration alone.
    SitesCode,
}

/// Compiles versions of one bundle in a temporary folder.
pub struct Compiler<'a> {
    graph: &'a CrateGraph,
    toolchain: Toolchain<'a>,
    scratch: TempDir,
    /// Where `--compile-to` wants an optimised program.
    program: Option<PathBuf>,
    last: Mutex<Last>,
}

/// A step often starts by compiling the text that the step before it has just checked.
#[derive(Default)]
struct Last {
    compilations: HashMap<Goal, (String, Arc<[Report]>)>,
    version_report: Option<VersionReport>,
}

impl<'a> Compiler<'a> {
    /// With a `program` path, [`Goal::Program`] optimises, and leaves the executable there.
    pub fn new(
        graph: &'a CrateGraph,
        program: Option<&Path>,
        checks_rust_version: bool,
    ) -> Result<Self> {
        Ok(Self {
            graph,
            toolchain: Toolchain::new(graph, checks_rust_version),
            scratch: TempDir::new()?,
            program: program.map(std::path::absolute).transpose()?,
            last: Mutex::default(),
        })
    }

    /// The `cfg`s with and without which each file is compiled.
    pub fn sites_cfgs(&self) -> Vec<&str> {
        self.graph.settings.cfgs()
    }

    /// The temporary folder, which is deleted with the compiler. The program's source is in it.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Compiles `file` in each configuration that gives it different code. The first report is for
    /// the site's configuration. Errors in the code are in the reports, and are not an `Err`.
    pub fn compile(&self, file: &Source, goal: Goal) -> Result<Arc<[Report]>> {
        if let Some((_, reports)) =
            self.last().compilations.get(&goal).filter(|(text, _)| *text == file.text)
        {
            return Ok(reports.clone());
        }
        let input = match goal {
            Goal::Lints => self.write_input(&file.text.replace(NO_WARNINGS, ALL_WARNINGS))?,
            Goal::Program => write_in(self.scratch(), &file.text)?,
            Goal::LlvmIr | Goal::SitesCode => self.write_input(&file.text)?,
        };
        let configurations = match goal {
            Goal::SitesCode => &[Configuration::OfSite],
            _ => Configuration::all_for(file, &self.sites_cfgs())?,
        };
        let mut jobs = Vec::new();
        for &configuration in configurations {
            jobs.push(self.job_for(goal, self.toolchain.own_rustc(file)?, &input, configuration));
        }
        let reports: Arc<[Report]> = match self.toolchain.other_version {
            Some(version) if goal == Goal::Program => {
                self.build_for_version(version, file, &input, jobs)?
            }
            _ => Job::run_all(jobs)?,
        }
        .into();
        self.last().compilations.insert(goal, (file.text.clone(), reports.clone()));
        Ok(reports)
    }

    /// Checks `file` in another `edition`, with these `lints` on and all others off.
    pub fn lint(&self, file: &Source, edition: Edition, lints: &[&str]) -> Result<Report> {
        self.lint_with(self.toolchain.own_rustc(file)?, file, edition, lints)
    }

    fn lint_with(
        &self,
        compiler: Command,
        file: &Source,
        edition: Edition,
        lints: &[&str],
    ) -> Result<Report> {
        let mut job =
            self.job(compiler, &self.write_input(&file.text)?, edition, Configuration::OfSite);
        job.rustc.args(["--emit=metadata", "--cap-lints=allow"]);
        job.rustc.args(lints.iter().map(|lint| format!("--force-warn={lint}")));
        job.run()
    }

    /// Each compilation has a folder of its own.
    fn write_input(&self, text: &str) -> Result<PathBuf> {
        write_in(&tempfile::tempdir_in(self.scratch())?.keep(), text)
    }

    fn job_for(
        &self,
        goal: Goal,
        rustc: Command,
        input: &Path,
        configuration: Configuration,
    ) -> Job {
        let mut job = self.job(rustc, input, self.graph.solution().edition(), configuration);
        match goal {
            // Only the site's configuration is linked, and the others are only checked.
            Goal::Program if configuration == Configuration::OfSite => {
                // Copying the standard library's debug information takes a third of the linker's time.
                job.rustc.arg("-Cstrip=debuginfo");
                if let Some(program) = &self.program {
                    job.output.clone_from(program);
                    job.rustc.arg("-O");
                }
            }
            // With `allow`, rustc counts the solution's dead code as a user of what it names.
            Goal::Program | Goal::Lints => {
                _ = job.rustc.args(["--emit=metadata", "--allow=dead_code"])
            }
            Goal::LlvmIr => {
                job.rustc.args(["--emit=llvm-ir", "-Cno-prepopulate-passes"]);
                job.rustc.args(["-Cdebuginfo=line-tables-only", "-Ccollapse-macro-debuginfo=no"]);
            }
            // Two versions' IR is compared, so their different folders must not show in it.
            Goal::SitesCode => {
                job.rustc.args(["--emit=llvm-ir", "-Cno-prepopulate-passes"]);
                job.rustc.arg(format!("--remap-path-prefix={}={FILE_NAME}", input.display()));
            }
        }
        job
    }

    fn job(
        &self,
        mut rustc: Command,
        input: &Path,
        edition: Edition,
        configuration: Configuration,
    ) -> Job {
        rustc.arg(input).args(["--error-format=json", "--edition", &edition.to_string()]);
        rustc.arg("-Cdebug-assertions=false");
        if configuration == Configuration::OfSite {
            rustc.args(self.sites_cfgs().iter().map(|name| format!("--cfg={name}")));
        }
        let output = input.with_file_name(format!("output-{configuration:?}"));
        Job { rustc, configuration, output }
    }

    fn last(&self) -> MutexGuard<'_, Last> {
        self.last.lock().expect("no holder panics")
    }
}

fn write_in(folder: &Path, text: &str) -> Result<PathBuf> {
    let input = folder.join(FILE_NAME);
    std::fs::write(&input, text)?;
    Ok(input)
}
