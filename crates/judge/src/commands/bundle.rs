//! `judge bundle`, `copy` and `print`, and what `judge watch` does at a save.

use crate::exit_status::{FAILURE, SUCCESS};
use crate::judging::TestSuite;
use crate::problems;
use crate::programs::Programs;
use crate::report::{Report, Style};
use crate::settings::Settings;
use crate::submission::{self, Claim, Clipboard, File, Request, Submission, print_warnings};
use crate::terminal::visible;
use crate::watch::RoundOptions;
use anyhow::{Context, Result};
use judge_project::{Problem, Profile, Workspace};
use judge_runner::signals;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// The arguments of `bundle`, `copy` and `print`.
#[derive(clap::Args)]
pub struct Arguments {
    /// An empty name is as good as none
    problem: Option<String>,
    /// Flags for bundle-solution, which is found in PATH or named by BUNDLE_SOLUTION
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

impl Arguments {
    pub fn bundle(self, folder: &Path) -> Result<u8> {
        let workspace = Workspace::around(folder)?;
        let problems = match self.name() {
            Some(name) => vec![find_or_withdraw(&workspace, name)?],
            None => {
                submission::withdraw_all(&workspace)?;
                problems::select(&workspace, &[])?.problems
            }
        };
        let names: Vec<&str> = problems.iter().map(|problem| problem.name.as_str()).collect();
        let claim = claim(&workspace, &names)?;
        let request = self.request(&workspace);
        let mut status = SUCCESS;
        for problem in &problems {
            status = status.max(conclude(problem, &submission::make(problem, &request, &claim)?));
        }
        Ok(status)
    }

    pub fn copy(self, folder: &Path, force: bool) -> Result<u8> {
        let workspace = Workspace::around(folder)?;
        let problem = match self.name() {
            Some(name) => find_or_withdraw(&workspace, name)?,
            None => problems::solution_saved_last(&workspace)?,
        };
        let submission = bundle_one(&problem, &self.request(&workspace))?;
        let (text, caveat) = match &submission.file {
            File::Verified(text) => (text, String::new()),
            File::Unverified { text, totals } if force => {
                (text, format!(", NOT verified: it compiles, but has not passed ({totals})"))
            }
            _ => return Ok(conclude(&problem, &submission)),
        };
        let copied = Clipboard::find().and_then(|clipboard| clipboard.fill(text));
        if copied.is_ok() {
            writeln!(io::stdout(), "copied to the clipboard{caveat}")?;
        }
        print_warnings(&submission.warnings);
        writeln!(io::stdout(), "{}", visible(where_to_submit(&problem)?))?;
        copied.context("the file was not copied")?;
        Ok(SUCCESS)
    }

    pub fn print(self, folder: &Path) -> Result<u8> {
        let workspace = Workspace::around(folder)?;
        let problem = problems::named_or_saved_last(&workspace, self.name())?;
        Programs::build(&[&problem], &[], Profile::Release)?;
        let claim = claim(&workspace, &[])?;
        let output = submission::run_bundler(&problem, &self.flags, claim.scratch_folder())?;
        print_warnings(&output.print_all_but_warnings());
        let text = match output.file {
            Ok(text) => text,
            Err(exit_status) => return Ok(exit_status),
        };
        match io::stdout().write_all(&text) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(SUCCESS),
        }
    }

    fn request(&self, workspace: &Workspace) -> Request<'_> {
        let has_clippy = submission::find_clippy(workspace);
        Request { bundler_flags: &self.flags, has_clippy, style: Style::Brief }
    }

    fn name(&self) -> Option<&str> {
        self.problem.as_deref().filter(|name| !name.is_empty())
    }
}

/// Cargo's build is judged first, since its verdict comes sooner and names the user's own lines.
pub fn test_and_bundle(folder: &Path, name: &str, options: RoundOptions) -> Result<u8> {
    let workspace = Workspace::around(folder)?;
    let problem = Problem::named(&workspace, name)?;
    let profile = Profile::for_debug_flag(options.debug);
    let programs = Programs::build_with_warnings(&problem, &[], profile)?;
    let mut report = Report::new(Style::Full).for_one_problem().excusing_unchecked();
    TestSuite::of(&problem, &programs, &Settings::default())
        .judge(programs.solution(&problem), &mut report)?;
    let status = report.finish(0)?;
    if status != SUCCESS {
        return Ok(status);
    }
    let RoundOptions { has_clippy, .. } = options;
    let request = Request { bundler_flags: &[], has_clippy, style: Style::FailuresOnly };
    Ok(conclude(&problem, &bundle_one(&problem, &request)?))
}

/// Prints the warnings and any way past a refusal, and returns the exit status.
fn conclude(problem: &Problem, submission: &Submission) -> u8 {
    if let File::Unverified { .. } = submission.file {
        let name = visible(&problem.name);
        eprintln!(
            "{name}: no submission was written; `make copy P={name} FORCE=1` copies it all the same"
        );
    }
    print_warnings(&submission.warnings);
    if let File::Verified(_) = submission.file { SUCCESS } else { FAILURE }
}

/// A site may offer several editions, and the file has been checked only in its own.
fn where_to_submit(problem: &Problem) -> Result<String> {
    let edition = problem.edition()?;
    Ok(match problem.metadata_string("url").filter(|url| !url.is_empty()) {
        Some(url) => format!("submit it at {url} as Rust, edition {edition}"),
        None => format!("submit it as Rust, edition {edition}"),
    })
}

/// If there is no such problem any more, its submission is removed too.
fn find_or_withdraw<'a>(workspace: &'a Workspace, name: &str) -> Result<Problem<'a>> {
    Problem::named(workspace, name).inspect_err(|_| _ = submission::withdraw(workspace, &[name]))
}

fn bundle_one(problem: &Problem, request: &Request) -> Result<Submission> {
    submission::make(problem, request, &claim(problem.workspace, &[&problem.name])?)
}

/// A claim has a folder to remove, so Ctrl-C must wait from here on.
fn claim(workspace: &Workspace, names: &[&str]) -> Result<Claim> {
    signals::defer_interruptions();
    Claim::new(workspace, names)
}
