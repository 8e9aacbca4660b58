//! One of a problem's solutions: its main one, or a second one, such as `src/bin/NAME.rs`.

use crate::lookup::nearest_names;
use crate::manifest::Target;
use crate::problem::{Problem, inputs_folder};
use crate::snapshot::Snapshot;
use anyhow::{Result, bail};
use judge_files::{digest, shell_path};
use judge_shared::solution_among;
use std::path::{Path, PathBuf};

/// A binary of a problem's crate.
#[derive(Clone)]
pub struct Solution<'a> {
    pub problem: Problem<'a>,
    /// The binary's name, unless it is the main solution.
    pub second: Option<String>,
}

impl<'a> Problem<'a> {
    /// Returns the solution that is meant when none is named. Its file may be missing.
    pub fn main_solution(&self) -> Solution<'a> {
        Solution { problem: self.clone(), second: None }
    }

    /// Returns all its solutions, the main one first.
    pub fn solutions(&self) -> Vec<Solution<'a>> {
        let main = self.main_binary();
        let mut solutions = vec![self.main_solution()];
        for Target { name, .. } in self.binaries().into_iter().filter(|binary| binary.name != main)
        {
            solutions.push(Solution { problem: self.clone(), second: Some(name) });
        }
        solutions
    }

    /// Returns the solution `name`, or else the main one. The error suggests the nearest names.
    pub fn solution(&self, name: Option<&str>) -> Result<Solution<'a>> {
        let Some(name) = name else { return Ok(self.main_solution()) };
        self.manifest()?;
        let solutions = self.solutions();
        if let Some(solution) = solutions.iter().find(|solution| solution.binary() == name) {
            return Ok(solution.clone());
        }
        if name == "main" {
            return Ok(self.main_solution());
        }
        let hint =
            match nearest_names(name, solutions.iter().flat_map(|other| other.second.as_deref())) {
                names if names.is_empty() => {
                    format!(
                        "a second solution goes in {}",
                        shell_path(&self.folder.join("src/bin"))
                    )
                }
                names => format!("the nearest are: {names}"),
            };
        bail!("{} has no solution `{name}`; {hint}", self.name)
    }

    /// Returns the solution that was saved last. A module beside `src/main.rs` counts as a part of
    /// the main one.
    pub fn solution_saved_last(&self) -> Solution<'a> {
        let solutions = self.solutions();
        let owner_of = |file: &Path| match solutions.iter().find(|solution| solution.owns(file)) {
            None if file.starts_with(self.folder.join("src")) && !file.ends_with("src/lib.rs") => {
                solutions.first()
            }
            owner => owner,
        };
        let snapshot = Snapshot::of(&self.folder);
        let saves = snapshot.rust_files().filter_map(|(time, file)| Some((time, owner_of(file)?)));
        saves.max_by_key(|&(time, _)| time).map_or(&solutions[0], |(_, owner)| owner).clone()
    }

    pub(crate) fn binaries(&self) -> Vec<Target> {
        self.manifest().map(|manifest| manifest.binaries()).unwrap_or_default()
    }

    /// Returns the name that the main solution has, or would have.
    fn main_binary(&self) -> String {
        let binaries = self.binaries();
        let names = Vec::from_iter(binaries.iter().map(|binary| binary.name.as_str()));
        let manifest = self.manifest().ok();
        let default_run =
            manifest.as_ref().and_then(|manifest| manifest.string(&["package", "default-run"]));
        solution_among(&names, default_run, &self.name).or(default_run).unwrap_or(&self.name).into()
    }
}

impl Solution<'_> {
    /// Returns `PROBLEM` for the main solution, and `PROBLEM:BINARY` for a second one.
    pub fn label(&self) -> String {
        match &self.second {
            Some(second) => format!("{}:{second}", self.problem.name),
            None => self.problem.name.clone(),
        }
    }

    /// Returns the file that has its `main`.
    pub fn source(&self) -> PathBuf {
        self.target()
            .map_or_else(|| self.problem.folder.join("src/main.rs"), |binary| binary.source)
    }

    /// Returns whether `file` belongs to this solution alone.
    pub fn owns(&self, file: &Path) -> bool {
        let mut own = self.source();
        if self.second.as_ref().is_some_and(|name| own.ends_with(Path::new(name).join("main.rs"))) {
            own.pop();
        }
        file.starts_with(own)
    }

    /// Returns where to keep the [`Inputs`](judge_files::Inputs) of one `step`, such as its build.
    /// They count among [`Problem::files_read`].
    pub fn inputs_record(&self, step: &str) -> PathBuf {
        inputs_folder(self.problem.workspace, &self.problem.folder)
            .join(digest((&self.second, step)))
    }

    pub(crate) fn binary(&self) -> String {
        self.second.clone().unwrap_or_else(|| self.problem.main_binary())
    }

    pub(crate) fn target(&self) -> Option<Target> {
        let name = self.binary();
        self.problem.binaries().into_iter().find(|binary| binary.name == name)
    }
}
