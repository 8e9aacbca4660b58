//! Chooses the problems that a command is about, and knows what a verdict on one depends on.

use crate::scaffold::is_solution_untouched;
use crate::settings::Metadata;
use crate::terminal::visible;
use anyhow::{Context, Result};
use judge_project::{FileSet, NO_PROBLEMS, Problem, Workspace};
use judge_runner::Referee;

/// The problems that a command is about.
pub struct Selection<'a> {
    pub problems: Vec<Problem<'a>>,
    /// How many were left out for their `skip` key.
    pub skipped: usize,
}

/// Returns the named problems, or if there are no names, all that are not skipped.
pub fn select<'a>(workspace: &'a Workspace, names: &[String]) -> Result<Selection<'a>> {
    if !names.is_empty() {
        let problems = names.iter().map(|name| Problem::named(workspace, name));
        return Ok(Selection { problems: problems.collect::<Result<_>>()?, skipped: 0 });
    }
    let (skipped, problems): (Vec<_>, _) =
        Problem::all(workspace).into_iter().partition(is_skipped);
    Ok(Selection { problems, skipped: skipped.len() })
}

/// Returns the named problem, or else the one that was saved last, which it then announces.
pub fn named_or_saved_last<'a>(
    workspace: &'a Workspace,
    name: Option<&str>,
) -> Result<Problem<'a>> {
    if let Some(name) = name {
        return Problem::named(workspace, name);
    }
    announce(Problem::by_last_save(workspace).next())
}

/// Returns the solution to test or submit. With no `name`, its problem is the one that was saved
/// last of those that are more than the template, so a click on the next problem changes nothing.
pub fn solution<'a>(
    workspace: &'a Workspace,
    name: Option<&str>,
    second: Option<&str>,
) -> Result<Problem<'a>> {
    let problem = match name {
        Some(name) => Problem::named(workspace, name)?,
        None => {
            let written =
                Problem::by_last_save(workspace).find(|problem| !is_solution_untouched(problem));
            announce(written.or_else(|| Problem::by_last_save(workspace).next()))?
        }
    };
    problem.with_solution(second)
}

/// Returns the solution to run or stress-test, which may be one that has just been clicked.
pub fn to_work_on<'a>(
    workspace: &'a Workspace,
    name: Option<&str>,
    second: Option<&str>,
) -> Result<Problem<'a>> {
    match second {
        Some(_) => solution(workspace, name, second),
        None => named_or_saved_last(workspace, name),
    }
}

fn announce(saved_last: Option<Problem>) -> Result<Problem> {
    let problem = saved_last.context(NO_PROBLEMS)?;
    eprintln!("using {}, which was saved last", visible(&problem.name));
    Ok(problem)
}

pub fn is_skipped(problem: &Problem) -> bool {
    // Most problems lack the key, and among a thousand it pays not to read all their metadata.
    let has_key = problem
        .manifest()
        .is_ok_and(|manifest| manifest.get(&["package", "metadata", "judge", "skip"]).is_some());
    has_key && Metadata::of(problem).is_ok_and(|metadata| metadata.skip)
}

/// Returns the kinds of referee that the problem has among its examples.
pub fn example_referees(problem: &Problem) -> Vec<Referee> {
    Referee::ALL.into_iter().filter(|referee| problem.has_example(referee.name())).collect()
}

/// Returns everything on disk that the problem's verdict depends on.
pub fn files_behind_verdict(problem: &Problem) -> Vec<FileSet> {
    let packages = problem.workspace.packages_used_by(vec![problem.folder.clone()]);
    let mut sets: Vec<FileSet> =
        packages.into_iter().map(|package| FileSet::Crate(package.folder)).collect();
    sets.extend(problem.further_sources().into_iter().map(FileSet::File));
    sets.push(FileSet::Cases(problem.testdata()));
    sets.push(FileSet::File(problem.workspace.manifest.path()));
    // Any word of a referee's command may name a script, as in `python3 check.py`.
    for referee in Referee::ALL {
        let command = problem.metadata_string(referee.name()).unwrap_or_default();
        for word in shlex::split(&command).unwrap_or_default() {
            let path = problem.folder.join(word);
            if path.is_file() {
                sets.push(FileSet::File(path));
            }
        }
    }
    sets
}
