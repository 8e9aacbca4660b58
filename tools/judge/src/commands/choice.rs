//! Turns the names on a command line into problems and solutions.

use crate::problems::{self, SOLUTION_VARIABLE, Selection, Templates};
use crate::report::Report;
use crate::task::Request;
use anyhow::{Error, Result, anyhow, bail, ensure};
use judge_project::{NO_PROBLEMS, Problem, Solution, Workspace};

/// Which solution a command is about.
#[derive(clap::Args)]
pub struct Choice {
    /// The problem [default: the one that was saved last]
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

/// The solutions that `judge test` is about.
pub struct Chosen<'a> {
    /// `None` stands for the request's command, where that is judged with no problem.
    pub solutions: Vec<Option<Solution<'a>>>,
    /// How many problems were left out for their `skip` key.
    pub skipped: usize,
}

/// `names` are the problems that the user has named, and `second` is the value of `--solution`.
pub fn to_test<'a>(
    workspace: Result<&'a Workspace, &Error>,
    names: &[String],
    second: Option<String>,
    request: &Request,
    report: &mut Report,
) -> Result<Chosen<'a>> {
    let (has_command, has_folder) = (request.command.is_some(), request.directory.is_some());
    if names.is_empty() && has_command && has_folder {
        return Ok(Chosen { solutions: vec![None], skipped: 0 });
    }
    let workspace = workspace.map_err(|error| anyhow!("{error:#}"))?;
    let mut choice = Choice { problem: names.first().cloned(), solution: second };
    if choice.solution.is_none() && !has_command && names.len() <= 1 {
        choice.solution = second_from_environment(workspace, choice.problem.as_deref(), report);
    }
    if choice.solution.is_some() || request.case.is_some() {
        ensure!(names.len() <= 1, "--bin and --case need a single problem");
        let solution = choice.solution(workspace, Templates::PassOver, report)?;
        return Ok(Chosen { solutions: vec![Some(solution)], skipped: 0 });
    }
    ensure!(
        !names.is_empty() || !has_command && !has_folder,
        "give both -c and -d, or name a problem"
    );
    let Selection { problems, skipped } = problems::select(workspace, names)?;
    ensure!(problems.len() + skipped > 0, NO_PROBLEMS);
    Ok(Chosen {
        solutions: problems.iter().map(|problem| Some(problem.main_solution())).collect(),
        skipped,
    })
}

/// A shell may export `BIN` for other purposes, so the variable counts only if it names a second solution.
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

/// Returns the named problem. Without a name, announces and returns the problem that was saved last.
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
