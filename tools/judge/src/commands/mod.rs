//! The command line. Each subcommand's doc comment is its help text.

mod allow;
mod bundle;
mod case;
mod choice;
mod create;
mod round;
mod run;
mod steps;
mod stress;
mod test;

use crate::editor::Editor;
use crate::exit_status::{self, SUCCESS};
use crate::import::Listener;
use crate::report::Report;
use crate::{import, problems, watch};
use anyhow::Result;
use clap::{Parser, Subcommand};
use judge_project::Workspace;
use judge_runner::{Referee, signals};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  judge test                             every problem of the workspace
  judge test -c 'python3 a.py' -d cases  any command, on any folder
  judge stress cf1999a                   look for a small failing input

Exit status: 0 no case failed, 1 a case failed, 2 could not judge.";

/// The judge's command line.
#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
pub struct Cli {
    /// A folder of the cargo workspace
    #[arg(long, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge solutions on their test cases
    Test(Box<test::Arguments>),
    /// Look for the smallest input on which a solution fails, then try the largest inputs
    Stress(Box<stress::Arguments>),
    /// Build a solution and run it on stdin, with the stack that its site gives it
    Run(run::Arguments),
    /// Save stdin as a new case, own-N.in, and run the solution on it
    Case {
        #[command(flatten)]
        content: case::Content,
        #[command(flatten)]
        arguments: case::Arguments,
    },
    /// Loosen the comparison of letter case, whitespace or last digits, until every case passes
    Allow(allow::Arguments),
    /// Save the solution's output as a case's expected output
    Accept {
        /// The case, such as own-1 [default: the only one that has no expected output]
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        #[command(flatten)]
        arguments: case::Arguments,
    },
    /// Write and verify the file to paste, for one problem or all that are not skipped
    Bundle(bundle::Arguments),
    /// Write and verify one problem's file, and put it on the clipboard
    ///
    /// To use your own clipboard command, put it in CLIPBOARD. The command gets the file on stdin.
    Copy {
        /// Copy the file even if a case fails. It must still compile, and fit the size limit
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        arguments: bundle::Arguments,
    },
    /// Print one problem as a single file, without judging it
    Print(bundle::Arguments),
    /// Judge and bundle a problem at each save, and import problems, until Ctrl-C
    Watch {
        #[command(flatten)]
        listening: import::Options,
        /// Judge each save with overflow checks and debug assertions. The file is verified without them
        #[arg(long)]
        debug: bool,
    },
    /// What `watch` runs at a save
    #[command(hide = true)]
    TestAndBundle(round::Arguments),
    /// What an idle `watch` runs, so that the first problem need not wait for its crates
    #[command(hide = true)]
    BuildTemplate,
    /// Start a problem from the workspace's template
    New {
        /// The new crate's name, such as cf1999a
        name: String,
        /// The problem's site in template/sites.toml, such as atcoder [default: going by the name]
        #[arg(long, value_name = "NAME")]
        site: Option<String>,
        #[command(flatten)]
        editor: Editor,
    },
    /// Start a problem's checker from the workspace's template
    Checker(OneProblem),
    /// Start a problem's interactor from the workspace's template
    Interactor(OneProblem),
    /// Create the problems that the Competitive Companion extension sends, until Ctrl-C
    Import(import::Options),
    /// Print the names of the given problems, or of all that are not skipped
    List { problems: Vec<String> },
}

#[derive(clap::Args)]
struct OneProblem {
    /// The problem [default: the one that was saved last]
    problem: Option<String>,
}

impl Cli {
    /// Runs the subcommand, and prints any error.
    pub fn execute(self) -> ExitCode {
        let report = &mut Report::to_terminal();
        let result = self.command.execute(Workspace::around(&self.workspace), report);
        signals::die_if_interrupted();
        ExitCode::from(result.unwrap_or_else(|error| {
            // A reader such as `head` may close the pipe, which needs no message.
            if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) {
                report.error(&error);
            }
            exit_status::ERROR
        }))
    }
}

impl Command {
    /// Only `test` and `stress` can do without a workspace. Returns the exit status.
    fn execute(self, workspace: Result<Workspace>, report: &mut Report) -> Result<u8> {
        match self {
            Self::Test(arguments) => return arguments.execute(workspace, report),
            Self::Stress(arguments) => return arguments.execute(workspace, report),
            Self::Run(arguments) => return arguments.execute(&workspace?, report),
            Self::Case { content, arguments } => {
                return arguments.add(&workspace?, content, report);
            }
            Self::Allow(arguments) => return allow::execute(&arguments, &workspace?, report),
            Self::Accept { case, arguments } => {
                return arguments.accept(&workspace?, case, report);
            }
            Self::Bundle(arguments) => return arguments.bundle(&workspace?, report),
            Self::Copy { force, arguments } => return arguments.copy(&workspace?, force, report),
            Self::Print(arguments) => return arguments.print(&workspace?, report),
            Self::Watch { listening, debug } => {
                let workspace = workspace?;
                let root = workspace.root.clone();
                watch::watch(workspace, listener(listening, &root)?, debug, &mut |event| {
                    report.watching(event)
                })?;
            }
            Self::TestAndBundle(arguments) => arguments.execute(&workspace?, report)?,
            Self::BuildTemplate => round::build_template(&workspace?)?,
            Self::New { name, site, editor } => {
                create::problem(&workspace?, &name, site.as_deref(), editor, report)?
            }
            Self::Checker(OneProblem { problem }) => {
                create::referee(&workspace?, problem.as_deref(), Referee::Checker, report)?
            }
            Self::Interactor(OneProblem { problem }) => {
                create::referee(&workspace?, problem.as_deref(), Referee::Interactor, report)?
            }
            Self::Import(options) => {
                let root = workspace?.root;
                import::listen(&root, listener(options, &root)?)?;
            }
            Self::List { problems: names } => {
                for problem in problems::select(&workspace?, &names)?.problems {
                    report.bytes(format!("{}\n", problem.name).as_bytes())?;
                }
            }
        }
        Ok(SUCCESS)
    }
}

/// Each of the listener's threads prints through a new report, since a report cannot be shared.
fn listener(options: import::Options, root: &Path) -> Result<Listener> {
    Listener::bind(
        options,
        root,
        |event| Report::to_terminal().importing(event),
        |error| Report::to_terminal().editor_failed(error),
    )
}
