//! `judge stress`.

use super::choice::Choice;
use crate::exit_status::{ERROR, SUCCESS};
use crate::prepare::{prepare, with_overflow_checks};
use crate::problems::Templates;
use crate::report::Report;
use crate::scaffold::create_example;
use crate::settings::{Flags, Settings};
use crate::stress::{self, Recheck, SearchOptions};
use crate::task::{Aim, BRUTE, GENERATOR, Request, Task};
use anyhow::{Context, Result};
use judge_project::{Problem, Workspace};
use judge_runner::CommandLine;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge stress cf1999a --duration 30 --max-size 50
  judge stress -c ./a.out --brute 'python3 slow.py' --generator 'python3 gen.py' -d cases

Exit status: 0 no failure, 1 a failure was found, 2 could not test.";

/// The arguments of `stress`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("jobs", |flag| flag.hide(true)), mut_arg("tests", |flag| flag.hide(true)))]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// The solution, in place of the problem's own
    #[arg(short, long, value_name = "CMD", conflicts_with = "solution")]
    command: Option<CommandLine>,
    /// Where a failing input is saved with its answer, in place of testdata/PROBLEM
    #[arg(short, long, value_name = "DIR")]
    directory: Option<PathBuf>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    options: SearchOptions,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn execute(self, workspace: Result<Workspace>, report: &mut Report) -> Result<u8> {
        let needs_problem = self.needs_problem(workspace.as_ref().ok())?;
        let workspace = match needs_problem {
            false => workspace.ok(),
            true if self.choice.problem.is_some() => Some(workspace?),
            true => Some(
                workspace
                    .context("name a problem, or give all of -c, --brute, --generator and -d")?,
            ),
        };
        let of_problem = workspace.as_ref().filter(|_| needs_problem);
        let solution = of_problem
            .map(|workspace| self.choice.solution(workspace, Templates::Count, report))
            .transpose()?;
        let Self { command, directory, debug, flags, options, .. } = self;
        let request = Request { command, directory, case: None, debug, aim: Aim::Stress, flags };
        let task = Task::resolve(workspace.as_ref(), solution, &request)?;
        // A problem that cannot be judged is refused before any file is created for it.
        let plan = task.plan()?;
        if let (None, Some(solution)) = (&plan.generator, &task.solution) {
            let problem = &solution.problem;
            let mut examples = vec![(GENERATOR, create_example(problem, GENERATOR)?)];
            if plan.brute.is_none() && problem.example(BRUTE).is_none() {
                examples.push((BRUTE, create_example(problem, BRUTE)?));
            }
            report.created_stress_examples(&examples);
            return Ok(ERROR);
        }
        let programs = prepare(&task, &mut |event| report.preparing(event))?;
        let (status, recheck) =
            stress::run(&task, programs, options, &mut |event| report.stress(&task, event))?;
        if let Some(recheck) = recheck {
            let result = look_for_overflow(&task, recheck, report);
            // An error here must not hide a failure that has been found already.
            if status == SUCCESS {
                result?;
            }
        }
        Ok(status)
    }

    /// Returns whether a problem is needed, because the flags do not name all the programs and the folder.
    fn needs_problem(&self, workspace: Option<&Workspace>) -> Result<bool> {
        let Settings { generator, brute, .. } = self.flags.over(Settings::default())?;
        if self.choice.problem.is_some() || self.command.is_none() || generator.is_none() {
            return Ok(true);
        }
        Ok(match brute {
            Some(_) => self.directory.is_none(),
            // Where there are problems, a brute force that is not named is the problem's own.
            None => workspace.is_some_and(|workspace| !Problem::all(workspace).is_empty()),
        })
    }
}

/// The build with overflow checks comes last, so that a failure is shown without waiting for it.
fn look_for_overflow(task: &Task, recheck: Recheck, report: &mut Report) -> Result<()> {
    match with_overflow_checks(task, &mut |event| report.preparing_quietly(event))? {
        Some(checked) => recheck.run(task, &checked, &mut |event| report.stress(task, event)),
        None => Ok(()),
    }
}
