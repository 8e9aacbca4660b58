//! Decides which solutions a save may have changed, and which of those are worth judging.

use super::index::Affected;
use super::round::Job;
use crate::{problems, scaffold, submission};
use anyhow::Result;
use judge_project::{Problem, Saves, Solution, Workspace};
use std::cmp::Reverse;

/// A library may be used by years of problems. A save of it judges only a contest's worth.
const MOST_DEPENDENTS_JUDGED: usize = 10;

/// The solutions to judge. The first is the one that the user is working on, which is said to be in hand.
#[derive(Default)]
pub struct Choice {
    pub jobs: Vec<Job>,
    /// How many further problems use a saved library.
    pub left_out: usize,
}

/// Removes the submissions that may no longer be what their sources give.
pub fn withdraw(workspace: &Workspace, affected: &[Affected]) -> Result<()> {
    for candidate in affected {
        match saved_solutions(workspace, candidate) {
            Some(saved) => saved.iter().try_for_each(submission::withdraw)?,
            None => submission::withdraw_problem(workspace, &candidate.name)?,
        }
    }
    Ok(())
}

/// Takes the problems that were saved themselves, and the most recent of those that use a saved
/// library.
pub fn worth_judging(workspace: &Workspace, mut affected: Vec<Affected>) -> Choice {
    let saves = Saves::of(workspace);
    affected.sort_by_cached_key(|problem| {
        (!problem.is_own_save, Reverse(saves.last_in(&problem.folder)))
    });
    let mut choice = Choice::default();
    let mut dependents = 0;
    for (rank, candidate) in affected.iter().enumerate() {
        if !candidate.is_own_save && dependents == MOST_DEPENDENTS_JUDGED {
            choice.left_out = affected.len() - rank;
            break;
        }
        let Some(problem) = problem_of(workspace, candidate) else { continue };
        if !candidate.is_own_source_saved() && scaffold::is_solution_untouched(&problem) {
            continue;
        }
        if !candidate.is_own_save {
            // The problem that was saved last is the one in hand, even if it is skipped.
            if rank > 0 && problems::is_skipped(&problem) {
                continue;
            }
            dependents += 1;
        }
        if choice.jobs.is_empty() && candidate.is_own_save {
            // This makes `make copy` agree on the problem in hand, even after an `mv`.
            _ = problem.note_save();
        }
        for job in solutions_to_judge(&problem, candidate).iter().map(Job::of) {
            if !choice.jobs.contains(&job) {
                choice.jobs.push(job);
            }
        }
    }
    choice
}

/// The solution that was saved last comes first.
fn solutions_to_judge<'a>(problem: &Problem<'a>, affected: &Affected) -> Vec<Solution<'a>> {
    let last = problem.solution_saved_last();
    let mut solutions = match saved_solutions(problem.workspace, affected) {
        Some(saved) => saved,
        // Any solution may be the one that uses a module.
        None if affected.is_own_source_saved() => problem.solutions(),
        None => return vec![last],
    };
    solutions.sort_by_key(|solution| solution.second != last.second);
    solutions
}

/// Returns the solutions whose own files were saved, unless something that they share was too.
fn saved_solutions<'a>(workspace: &'a Workspace, affected: &Affected) -> Option<Vec<Solution<'a>>> {
    let files = &affected.saved_files;
    if !affected.is_own_save {
        return None;
    }
    let mut solutions = problem_of(workspace, affected)?.solutions();
    solutions.retain(|solution| files.iter().any(|file| solution.owns(file)));
    let is_owned = |file| solutions.iter().any(|solution| solution.owns(file));
    files.iter().all(|file| is_owned(file)).then_some(solutions)
}

fn problem_of<'a>(workspace: &'a Workspace, affected: &Affected) -> Option<Problem<'a>> {
    affected.folder.is_dir().then(|| Problem::at(workspace, &affected.folder))?
}
