//! `judge test`.

use super::choice::{self, Chosen};
use super::steps;
use crate::exit_status::SUCCESS;
use crate::judging::{Purpose, Tally};
use crate::prepare;
use crate::report::Report;
use crate::task::{Request, Task};
use anyhow::Result;
use judge_project::Workspace;

const EXAMPLES: &str = "\
Examples:
  judge test                              every problem that is not skipped
  judge test cf1999a --debug              one problem, with overflow checks
  judge test --case sample-2              all of one case of the problem saved last
  judge test -c a.cpp -d cases            any command or source file, on any folder
  judge test -c ./a.out -d cases -e 1e-6  numbers within a tolerance

Exit status: 0 no case failed, 1 a case failed, 2 could not judge.";

/// The arguments of `test`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("brute", |flag| flag.hide(true)), mut_arg("generator", |flag| flag.hide(true)))]
pub struct Arguments {
    /// The problems [default: all that are not skipped; with --bin or --case, the one saved last]
    problems: Vec<String>,
    /// Judge src/bin/NAME.rs, in place of the main solution
    #[arg(long, visible_alias = "bin", value_name = "NAME", conflicts_with = "command")]
    solution: Option<String>,
    /// Print a JSON object for each case on stdout, and all other text on stderr
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    request: Request,
}

impl Arguments {
    pub fn execute(self, workspace: Result<Workspace>, report: &mut Report) -> Result<u8> {
        let Self { problems, solution, json, request } = self;
        report.is_json = json;

        // Resolve.
        let workspace = workspace.as_ref();
        let Chosen { solutions, skipped } =
            choice::to_test(workspace, &problems, solution, &request, report)?;
        let tasks =
            solutions.into_iter().map(|solution| Task::resolve(workspace.ok(), solution, &request));
        let tasks = tasks.collect::<Result<Vec<_>>>()?;

        // Prepare. One call of cargo builds all the solutions.
        let build = prepare::build(&tasks, &mut |event| report.preparing(event))?;

        // Run, and render each verdict as it comes.
        let purpose = if tasks.len() == 1 { Purpose::Test } else { Purpose::Overview };
        let mut tallies = Vec::new();
        for task in &tasks {
            let programs = prepare::programs(task, &build, &mut |event| report.preparing(event))?;
            tallies.push(steps::judge(task, &programs, purpose, report)?);
        }

        // Render the totals.
        report.totals(&tallies, skipped)?;
        if purpose == Purpose::Overview {
            report.work_left(&tasks, &tallies)?;
        }
        Ok(tallies.iter().map(Tally::exit_status).max().unwrap_or(SUCCESS))
    }
}
