//! The arguments that choose one problem, or one of its solutions.

use crate::problems::{self, SOLUTION_VARIABLE, Templates};
use crate::report::Report;
use anyhow::{Result, bail};
use judge_project::{Problem, Solution, Workspace};

/// Which solution a command is about.
#[derive(clap::Args)]
pub struct Choice {
    /// [default: the one that was saved last]
    pub problem: Option<String>,
    /// Take src/bin/NAME.rs, in place of the main solution
    #[arg(long, visible_alias = "bin", value_name = "NAME")]
    pub solution: Option<String>,
}

impl Choice {
    pub fn solution<'a>(
        &self,
        workspace: &'a Workspace,
        templates: Templates,
        report: &mut Report,
    ) -> Result<Solution<'a>> {
        let second = self
            .solution
            .clone()
            .or_else(|| second_from_environment(workspace, self.problem.as_deref(), report));
        // A problem with a second solution is more than the template.
        let templates = if second.is_some() { Templates::PassOver } else { templates };
        problem(workspace, self.problem.as_deref(), templates, report)?.solution(second.as_deref())
    }
}

/// Shells export `BIN` for other ends too, so it counts only if it names a second solution.
pub fn second_from_environment(
    workspace: &Workspace,
    problem: Option<&str>,
    report: &mut Report,
) -> Option<String> {
    let name = std::env::var(SOLUTION_VARIABLE).ok()?;
    let problem = find_problem(workspace, problem, Templates::PassOver).ok()?;
    let solution = problem.solution(Some(&name)).ok()?;
    solution.second.inspect(|name| report.solution_from_environment(name))
}

/// Returns the named problem, or else the one that was saved last, which it then announces.
pub fn problem<'a>(
    workspace: &'a Workspace,
    name: Option<&str>,
    templates: Templates,
    report: &mut Report,
) -> Result<Problem<'a>> {
    let problem = find_problem(workspace, name, templates)?;
    if name.is_none() {
        report.default_problem(&problem);
    }
    Ok(problem)
}

fn find_problem<'a>(
    workspace: &'a Workspace,
    name: Option<&str>,
    templates: Templates,
) -> Result<Problem<'a>> {
    match name {
        Some(name) if problems::is_pattern(name) => {
            match &Problem::matching(workspace, name)?[..] {
                [only] => Ok(only.clone()),
                several => bail!(
                    "`{name}` matches {} problems, and this command is for one",
                    several.len()
                ),
            }
        }
        Some(name) => Problem::named(workspace, name),
        None => problems::saved_last(workspace, templates),
    }
}
