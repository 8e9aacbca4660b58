//! Chooses the problems that a command is about.

use crate::scaffold::is_solution_untouched;
use crate::settings::Settings;
use anyhow::{Context, Result};
use judge_project::{NO_PROBLEMS, Problem, Workspace};
use std::collections::HashSet;

/// This environment variable may name a second solution, as `--bin` does.
pub const SOLUTION_VARIABLE: &str = "BIN";

/// The problems that a command is about.
pub struct Selection<'a> {
    pub problems: Vec<Problem<'a>>,
    /// How many were left out for their `skip` key.
    pub skipped: usize,
}

/// Whether a problem that is still the template can be the default one.
#[derive(Clone, Copy, PartialEq)]
pub enum Templates {
    /// The user may be about to start on a problem that has just been clicked.
    Count,
    /// A click on the next problem must not change what is tested or submitted.
    PassOver,
    /// A problem that was started by hand needs its samples before its solution.
    PassOverClicked,
}

/// Returns whether `name` stands for several, as `lc-*` does. No crate's name has these signs.
pub fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?', '['])
}

/// Returns the named problems, or all if there are no names. A skipped problem needs its exact name.
pub fn select<'a>(workspace: &'a Workspace, names: &[String]) -> Result<Selection<'a>> {
    let mut problems = if names.is_empty() { Problem::all(workspace) } else { Vec::new() };
    for name in names {
        match is_pattern(name) {
            true => problems.extend(Problem::matching(workspace, name)?),
            false => problems.push(Problem::named(workspace, name)?),
        }
    }
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.folder.clone()));
    let skipped = problems
        .extract_if(.., |problem| !names.contains(&problem.name) && is_skipped(problem))
        .count();
    Ok(Selection { problems, skipped })
}

/// Returns the problem that is meant when none is named.
pub fn saved_last(workspace: &Workspace, templates: Templates) -> Result<Problem<'_>> {
    let counts = |problem: &Problem| match templates {
        Templates::Count => true,
        Templates::PassOverClicked if problem.metadata_string("url").is_none() => true,
        Templates::PassOver | Templates::PassOverClicked => !is_solution_untouched(problem),
    };
    let newest = Problem::by_last_save(workspace).find(counts);
    newest.or_else(|| Problem::by_last_save(workspace).next()).context(NO_PROBLEMS)
}

pub fn is_skipped(problem: &Problem) -> bool {
    // Most problems lack the key, and among a thousand it pays not to read all their settings.
    let has_key = problem
        .manifest()
        .is_ok_and(|manifest| manifest.get(&["package", "metadata", "judge", "skip"]).is_some());
    has_key && Settings::of(problem).is_ok_and(|settings| settings.skip)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Folder, assert_has};
    use std::fs::File;
    use std::time::{Duration, SystemTime};

    #[test]
    fn the_default_problem_is_the_one_saved_last_in_any_of_its_files() {
        let folder = Folder::with_problems(&["a", "b"]);
        std::thread::sleep(Duration::from_millis(20));
        let in_the_future = File::open(folder.root.join("crates/b/src/main.rs")).unwrap();
        in_the_future.set_modified(SystemTime::now() + Duration::from_secs(1 << 30)).unwrap();
        assert_eq!(saved_last(&folder.workspace(), Templates::PassOver).unwrap().name, "b");
        for (file, problem) in [
            ("crates/a/Cargo.toml", "a"),
            ("testdata/b/one.out", "b"),
            ("crates/a/best-scores.txt", "b"),
            ("crates/a/vis.html", "b"),
            ("crates/a/check.py", "a"),
        ] {
            std::thread::sleep(Duration::from_millis(20));
            folder.write(file, std::fs::read(folder.root.join(file)).unwrap_or_default());
            assert_eq!(saved_last(&folder.workspace(), Templates::PassOver).unwrap().name, problem);
        }
    }

    #[test]
    fn a_mistyped_name_gets_the_nearest_few() {
        let folder = Folder::with_problems(&[
            "abc300a",
            "cf1998a",
            "cf1999a",
            "cf1999b",
            "kattis-hello-world",
        ]);
        let error =
            |name: &str| select(&folder.workspace(), &[name.into()]).err().unwrap().to_string();
        assert!(error("fc1999b").ends_with("the nearest are: cf1999b, cf1999a, cf1998a"));
        assert_has(&error("Hello"), "the nearest are: kattis-hello-world, ");
        assert_eq!(error("zzzzzzzzzzzzzzzzzzzzzzzz").matches(", ").count(), 2);
    }
}
