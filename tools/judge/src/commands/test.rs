//! `judge test`.

use super::choice::{Choice, second_from_environment};
use crate::exit_status::SUCCESS;
use crate::judging::{self, Purpose, Tally};
use crate::prepare;
use crate::problems::{self, Selection, Templates};
use crate::report::Report;
use crate::scaffold::is_solution_untouched;
use crate::settings::Flags;
use crate::task::{Request, Task};
use anyhow::{Result, ensure};
use judge_project::{NO_PROBLEMS, Workspace};
use judge_runner::{CommandLine, Verdict};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge test                              every problem that is not skipped
  judge test cf1999a --debug              one problem, with overflow checks
  judge test --case sample-2              all of one case of the problem saved last
  judge test -c a.cpp -d cases            any command or source file, on any folder
  judge test -c ./a.out -d cases -e 1e-6  numbers within a tolerance

Exit status: 0 all accepted, 1 some other verdict, 2 could not judge.";

/// The arguments of `test`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("brute", |flag| flag.hide(true)), mut_arg("generator", |flag| flag.hide(true)))]
pub struct Arguments {
    /// [default: all that are not skipped; with --bin or --case, the one saved last]
    problems: Vec<String>,
    /// Judge this command line, in place of a problem's own solution
    #[arg(short, long, value_name = "CMD")]
    command: Option<CommandLine>,
    /// Judge src/bin/NAME.rs, in place of the main solution
    #[arg(long, visible_alias = "bin", value_name = "NAME", conflicts_with = "command")]
    solution: Option<String>,
    /// Take the cases from here, in place of testdata/PROBLEM
    #[arg(short, long, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// Judge only this case and show all of it, or only the cases in this subfolder
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
    /// Print one JSON object a case on stdout, and the rest on stderr
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn execute(self, workspace: Result<Workspace>, report: &mut Report) -> Result<u8> {
        let Self { problems: names, command, solution, directory, case, debug, json, flags } = self;
        report.is_json = json;
        let solution = solution.or_else(|| {
            let workspace =
                workspace.as_ref().ok().filter(|_| command.is_none() && names.len() <= 1)?;
            second_from_environment(workspace, names.first().map(String::as_str), report)
        });
        let is_narrowed = solution.is_some() || case.is_some();
        let request = &Request { command, directory, case, debug, is_stress_test: false, flags };
        match (&names[..], &request.command, &request.directory) {
            ([], Some(_), Some(_)) => {
                return judge_all(
                    &[Task::resolve(workspace.as_ref().ok(), None, request)?],
                    0,
                    report,
                );
            }
            ([], Some(_), _) | ([], _, Some(_)) => {
                ensure!(is_narrowed, "give both -c and -d, or name a problem")
            }
            _ => {}
        }
        let workspace = &workspace?;
        if is_narrowed {
            ensure!(names.len() <= 1, "--bin and --case are for one problem");
            let choice = Choice { problem: names.first().cloned(), solution };
            let solution = choice.solution(workspace, Templates::PassOver, report)?;
            return judge_all(&[Task::of(solution, request)?], 0, report);
        }
        let Selection { problems, skipped } = problems::select(workspace, &names)?;
        ensure!(problems.len() + skipped > 0, NO_PROBLEMS);
        let tasks = problems.iter().map(|problem| Task::of(problem.main_solution(), request));
        judge_all(&tasks.collect::<Result<Vec<_>>>()?, skipped, report)
    }
}

fn judge_all(tasks: &[Task], skipped: usize, report: &mut Report) -> Result<u8> {
    let purpose = if tasks.len() == 1 { Purpose::Test } else { Purpose::Overview };
    let build = prepare::build(tasks, &mut |event| report.preparing(event))?;
    let mut tallies = Vec::new();
    for task in tasks {
        let programs = prepare::programs(task, &build, &mut |event| report.preparing(event))?;
        tallies.push(judging::judge(task, &programs, purpose, &mut |event| {
            report.judging(task, purpose, event)
        })?);
    }
    report.totals(&tallies, skipped)?;
    if purpose == Purpose::Overview {
        let (mut templates, mut failed) = (Vec::new(), Vec::new());
        for (task, tally) in tasks.iter().zip(&tallies) {
            if task.own_solution().is_some_and(|solution| is_solution_untouched(&solution.problem))
            {
                templates.push(task.name.as_str());
            } else if tally.verdict() != Verdict::Accepted {
                failed.push((task.name.as_str(), tally.verdict()));
            }
        }
        report.work_left(&templates, &failed)?;
    }
    Ok(tallies.iter().map(Tally::exit_status).max().unwrap_or(SUCCESS))
}
