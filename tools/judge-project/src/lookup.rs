//! Finds problems: all of them, or some by their names.

use crate::problem::Problem;
use crate::workspace::Workspace;
use anyhow::{Context, Error, Result, anyhow, ensure};
use judge_files::shell_path;
use std::collections::BTreeMap;
use std::path::Path;

pub const NO_PROBLEMS: &str = "no member of the workspace has [package.metadata.judge]";
const SUGGESTED_NAMES: usize = 3;

impl<'a> Problem<'a> {
    /// Returns all problems, sorted by name.
    pub fn all(workspace: &'a Workspace) -> Vec<Self> {
        let mut problems = Vec::new();
        let mut first_folder_by_name = BTreeMap::new();
        for folder in workspace.member_folders() {
            let Some(mut problem) = Self::at(workspace, &folder) else { continue };
            let first = first_folder_by_name.entry(problem.name.clone()).or_insert(folder);
            if *first != problem.folder {
                problem.mark_as_copy_of(first.clone());
            }
            problems.push(problem);
        }
        problems.sort_by(|a, b| a.name.cmp(&b.name));
        problems
    }

    /// Returns the problem with this name. The error suggests the nearest names.
    pub fn named(workspace: &'a Workspace, name: &str) -> Result<Self> {
        if let Some(problem) = Self::in_folder_named(workspace, name) {
            return Ok(problem);
        }
        let problems = Self::all(workspace);
        let found = problems.iter().find(|problem| problem.name == name);
        found.cloned().ok_or_else(|| unknown_name(name, &problems))
    }

    /// Returns the problems whose names match a pattern such as `lc-*`. Fails if there are none.
    pub fn matching(workspace: &'a Workspace, pattern: &str) -> Result<Vec<Self>> {
        let glob = glob::Pattern::new(pattern).with_context(|| format!("`{pattern}`"))?;
        let mut problems = Self::all(workspace);
        problems.retain(|problem| glob.matches(&problem.name));
        ensure!(!problems.is_empty(), "no problem's name matches `{pattern}`");
        Ok(problems)
    }

    /// Looks only in the folder called `name`. That finds most problems without reading the others.
    fn in_folder_named(workspace: &'a Workspace, name: &str) -> Option<Self> {
        if Path::new(name).file_name()? != name {
            return None;
        }
        for parent in workspace.member_parents() {
            let folder = parent.join(name);
            if folder.is_dir()
                && workspace.encloses(&folder)
                && let Some(problem) = Self::at(workspace, &folder)
                && problem.name == name
            {
                return Some(problem);
            }
        }
        None
    }
}

fn unknown_name(name: &str, problems: &[Problem]) -> Error {
    let hint = match problems.iter().find(|problem| problem.folder.ends_with(name)) {
        Some(problem) => {
            format!("the manifest in {} says `{}`", shell_path(&problem.folder), problem.name)
        }
        None if problems.is_empty() => NO_PROBLEMS.into(),
        None => {
            let names = problems.iter().map(|problem| problem.name.as_str());
            format!("the nearest are: {}", nearest_names(name, names))
        }
    };
    anyhow!("no problem is named `{name}`; {hint}")
}

/// Returns a list of the few `names` that `typo` most probably stands for.
pub fn nearest_names<'a>(typo: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typo = typo.to_lowercase();
    let mut names: Vec<&str> = names.collect();
    // Names that contain the typo come first, since a part of a long name is many edits from it.
    names.sort_by_cached_key(|name| (!name.contains(&typo), strsim::osa_distance(name, &typo)));
    names.truncate(SUGGESTED_NAMES);
    names.join(", ")
}
