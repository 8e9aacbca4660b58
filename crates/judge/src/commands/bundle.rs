//! `judge bundle`, `copy` and `print`.

use crate::exit_status::{FAILURE, SUCCESS};
use crate::problems;
use crate::programs::{Programs, make_command};
use crate::submission::{self, Claim, Clipboard, File, Request, Submission, print_warnings};
use crate::terminal::visible;
use anyhow::{Context, Result};
use judge_files::shell_path;
use judge_project::{Problem, Profile, Workspace};
use std::cell::Cell;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// The arguments of `bundle`, `copy` and `print`.
#[derive(clap::Args)]
pub struct Arguments {
    /// An empty name is as good as none
    problem: Option<String>,
    /// Take src/bin/NAME.rs, whose submission is a file of its own
    #[arg(long, value_name = "NAME")]
    solution: Option<String>,
    /// Flags for bundle-solution, which is found in PATH or named by BUNDLE_SOLUTION
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

impl Arguments {
    pub fn bundle(self, folder: &Path) -> Result<u8> {
        let workspace = Workspace::around(folder)?;
        let problems = if self.name().is_some() || self.solution.is_some() {
            vec![self.solution_to_submit(&workspace)?]
        } else {
            submission::withdraw_all(&workspace)?;
            problems::select(&workspace, &[])?.problems
        };
        let claim = Claim::new(&workspace, &problems)?;
        let request = self.request(&workspace);
        let mut status = SUCCESS;
        for problem in &problems {
            status = status.max(conclude(problem, &submission::make(problem, &request, &claim)?));
        }
        Ok(status)
    }

    pub fn copy(self, folder: &Path, force: bool) -> Result<u8> {
        let workspace = Workspace::around(folder)?;
        let problem = self.solution_to_submit(&workspace)?;
        // Failing cases may take their whole time limits, so a forced copy does not wait for them.
        let is_copied = Cell::new(false);
        let copy_at_once = |text: &[u8]| {
            is_copied.set(true);
            fill_clipboard(text, " before judging; Ctrl-C skips that")
        };
        let mut submission = match submission::reuse(&problem, &self.flags)? {
            Some(submission) => submission,
            None => {
                let mut request = self.request(&workspace);
                request.before_judging = if force { Some(&copy_at_once) } else { None };
                submission::make_one(&problem, &request)?
            }
        };
        if !self.names_a_binary() {
            submission.case_warnings.extend(other_solution_saved_later(&problem));
        }
        let mut copied = Ok(());
        match &submission.file {
            File::Verified(_) if is_copied.get() => {}
            File::Verified(text) => copied = fill_clipboard(text, ""),
            File::Unverified(tally) if force => {
                writeln!(
                    io::stdout(),
                    "the copy is NOT verified: it compiles, but has not passed ({tally})"
                )?;
            }
            File::Outdated if force => {
                writeln!(io::stdout(), "the copy is NOT verified, and may be out of date")?
            }
            _ => return Ok(conclude(&problem, &submission)),
        }
        submission.print_warnings();
        writeln!(io::stdout(), "{}", visible(where_to_submit(&problem)?))?;
        copied.map(|()| SUCCESS)
    }

    pub fn print(self, folder: &Path) -> Result<u8> {
        let workspace = Workspace::around(folder)?;
        let problem = problems::latest_solution(&workspace, self.name(), self.solution.as_deref())?;
        Programs::build(&[&problem], &[], Profile::Release)?;
        let claim = Claim::new(&workspace, &[])?;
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

    /// If there is no such problem any more, its submissions are removed too.
    fn solution_to_submit<'a>(&self, workspace: &'a Workspace) -> Result<Problem<'a>> {
        if let Some(name) = self.name()
            && let Err(error) = Problem::named(workspace, name)
        {
            _ = submission::withdraw_problems(workspace, &[name]);
            return Err(error);
        }
        problems::written_solution(workspace, self.name(), self.solution.as_deref())
    }

    fn request(&self, workspace: &Workspace) -> Request<'_> {
        Request {
            bundler_flags: &self.flags,
            has_clippy: submission::find_clippy(workspace),
            before_judging: None,
        }
    }

    /// The bundler's own `--bin` chooses one too, whose file then takes the main one's place.
    fn names_a_binary(&self) -> bool {
        self.solution.is_some()
            || self.flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"--bin"))
    }

    fn name(&self) -> Option<&str> {
        self.problem.as_deref().filter(|name| !name.is_empty())
    }
}

fn fill_clipboard(text: &[u8], remark: &str) -> Result<()> {
    Clipboard::find()
        .and_then(|clipboard| clipboard.fill(text))
        .context("the file was not copied")?;
    Ok(writeln!(io::stdout(), "copied to the clipboard{remark}")?)
}

/// Prints the warnings and any way past a refusal, and returns the exit status.
fn conclude(problem: &Problem, submission: &Submission) -> u8 {
    if let File::Unverified(_) = submission.file {
        let copy = make_command(problem, "copy");
        let way = format!("`{copy} FORCE=1` copies it all the same");
        eprintln!("{}", visible(format!("{}: no submission was written; {way}", problem.label())));
    }
    submission.print_warnings();
    if let File::Verified(_) = submission.file { SUCCESS } else { FAILURE }
}

/// Returns a warning if the user has been editing a second solution.
fn other_solution_saved_later(main: &Problem) -> Option<String> {
    let other = main.solution_saved_last();
    other.second_solution.as_ref()?;
    Some(visible(format!(
        "this is {}, but {} was saved later; `{}` copies that",
        shell_path(&main.source()),
        shell_path(&other.source()),
        make_command(&other, "copy")
    )))
}

/// A site may offer several editions, and the file has been checked only in its own.
fn where_to_submit(problem: &Problem) -> Result<String> {
    let edition = problem.edition()?;
    Ok(match problem.metadata_string("url").filter(|url| !url.is_empty()) {
        Some(url) => format!("submit it at {url} as Rust, edition {edition}"),
        None => format!("submit it as Rust, edition {edition}"),
    })
}
