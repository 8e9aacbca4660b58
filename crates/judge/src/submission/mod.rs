//! Makes a submission: the single file to paste into a site.
//!
//! The bundler writes the file and compiles it, and that binary is judged on the problem's cases.
//! Only a file that has passed is put in `target/submissions/`.

mod bundler;
mod clipboard;
mod folder;

pub use bundler::{find_clippy, run_bundler};
pub use clipboard::Clipboard;
pub use folder::{Claim, withdraw, withdraw_all};

use crate::exit_status::SUCCESS;
use crate::judging::TestSuite;
use crate::problems::files_behind_verdict;
use crate::programs::Programs;
use crate::report::{Report, Style};
use crate::settings::Settings;
use crate::terminal::visible;
use anyhow::Result;
use bundler::BundlerOutput;
use judge_files::relative_path;
use judge_project::{FileSet, Problem, Profile, Snapshot, digest};
use judge_runner::CommandLine;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

/// How to make a submission.
pub struct Request<'a> {
    /// The user's own flags for the bundler.
    pub bundler_flags: &'a [OsString],
    /// Whether the file can be checked against the problem's `rust-version`.
    pub has_clippy: bool,
    pub style: Style,
}

/// What came of making a submission.
pub struct Submission {
    pub file: File,
    /// These have not been printed, since they belong below all else.
    pub warnings: Vec<String>,
}

/// How far the file has got.
pub enum File {
    Verified(Vec<u8>),
    /// It compiles, but has not passed its cases. The verdicts have been printed.
    Unverified {
        text: Vec<u8>,
        /// The count of verdicts, such as `1 passed, 2 failed`.
        totals: String,
    },
    /// The reason has been printed.
    Refused,
}

pub fn print_warnings(warnings: &[String]) {
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
}

pub fn make(problem: &Problem, request: &Request, claim: &Claim) -> Result<Submission> {
    let name = visible(&problem.name);
    let Bundle { sources, programs, output, binary } = Bundle::of(problem, request, claim)?;
    let mut warnings = output.print_all_but_warnings();
    let Ok(text) = output.file else {
        eprintln!("{name}: no submission was written");
        return Ok(Submission { file: File::Refused, warnings });
    };

    let mut report = Report::new(request.style).excusing_unchecked();
    TestSuite::of(problem, &programs, &Settings::default())
        .judge(Ok(CommandLine::program(&binary)), &mut report)?;
    let totals = report.totals();
    let has_passed = report.exit_status() == SUCCESS;
    warnings.extend(report.into_held_warnings());

    // The manifest was parsed before the snapshots were taken, so it may have changed in between.
    if !sources.are_current(problem) || !problem.manifest()?.is_current() {
        eprintln!("{name}: no submission was written, since its files have changed meanwhile");
        return Ok(Submission { file: File::Refused, warnings });
    }
    if !has_passed {
        writeln!(io::stdout(), "{totals}")?;
        return Ok(Submission { file: File::Unverified { text, totals }, warnings });
    }
    match claim.publish(&problem.name, &text)? {
        Some(file) => {
            let file = relative_path(&file).display();
            writeln!(io::stdout(), "{file}: {} bytes, {totals}", text.len())?
        }
        None => writeln!(io::stdout(), "{name}: {totals}; its file is left to a later run")?,
    }
    Ok(Submission { file: File::Verified(text), warnings })
}

/// All that is built before a file is judged.
struct Bundle {
    sources: Sources,
    programs: Programs,
    output: BundlerOutput,
    /// The compiled file.
    binary: PathBuf,
}

impl Bundle {
    fn of(problem: &Problem, request: &Request, claim: &Claim) -> Result<Self> {
        let binary = claim.scratch_folder().join("submission");
        judge_files::remove(&binary)?;
        let mut flags = vec!["--compile-to".into(), binary.clone().into()];
        let check: OsString = "--check-rust-version".into();
        if request.has_clippy && !request.bundler_flags.contains(&check) {
            flags.push(check);
        }
        flags.extend_from_slice(request.bundler_flags);
        // A build may add a dependency, or find a further source. The work then starts again.
        loop {
            let sources = Sources::of(problem);
            let programs = Programs::build(&[problem], &[], Profile::Release)?;
            if sources.are_current(problem) {
                let output = run_bundler(problem, &flags, claim.scratch_folder())?;
                return Ok(Self { sources, programs, output, binary });
            }
        }
    }
}

/// The files that a problem's verdict depends on, as they were at one moment.
struct Sources(Vec<(FileSet, Snapshot)>);

impl Sources {
    fn of(problem: &Problem) -> Self {
        let mut snapshots = Vec::new();
        for set in files_behind_verdict(problem) {
            let snapshot = Snapshot::of(&set);
            snapshots.push((set, snapshot));
        }
        Self(snapshots)
    }

    fn are_current(&self, problem: &Problem) -> bool {
        digest(&self.0) == digest(Self::of(problem).0)
    }
}
