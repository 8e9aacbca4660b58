//! The first step: flags and a manifest become a task, before anything is built.
//!
//! A `Request` is what the command line asks for. `cases` finds the cases and any package around
//! them, and `plan` decides how the solution is tried on them.

mod cases;
mod plan;
mod request;
#[cfg(test)]
mod tests;

pub use plan::{BRUTE, GENERATOR, Plan};
pub use request::{Aim, Request};

use crate::package::Package;
use crate::scaffold::is_solution_untouched;
use crate::settings::Settings;
use anyhow::{Result, anyhow};
use judge_files::{Input, Inputs};
use judge_project::{Solution, Workspace, target_folder};
use judge_runner::cases::Found;
use std::path::{PathBuf, absolute};

/// One solution, under one set of rules, on some cases.
pub struct Task<'a> {
    pub request: &'a Request,
    pub workspace: Option<&'a Workspace>,
    /// `None` if the request's command is judged with no problem.
    pub solution: Option<Solution<'a>>,
    /// The problem's name, or else the folder's.
    pub name: String,
    /// Cargo's target folder, also outside any workspace.
    pub target: PathBuf,
    pub cases_folder: PathBuf,
    pub found: Found,
    pub package: Package,
    /// Whether one case was asked for by its name.
    pub is_one_case: bool,
    /// An error here becomes the verdict ERR, so that other problems are still judged.
    pub plan: Result<Plan, String>,
}

impl<'a> Task<'a> {
    /// Fails only if the request names a case that is not there.
    pub fn of(solution: Solution<'a>, request: &'a Request) -> Result<Self> {
        Self::resolve(Some(solution.problem.workspace), Some(solution), request)
    }

    /// With no `solution`, the request must have a command.
    pub fn resolve(
        workspace: Option<&'a Workspace>,
        solution: Option<Solution<'a>>,
        request: &'a Request,
    ) -> Result<Self> {
        let target = match workspace {
            Some(workspace) => workspace.target.clone(),
            None => target_folder(&std::env::current_dir()?)?,
        };
        let problem = solution.as_ref().map(|solution| &solution.problem);
        let own_folder = || problem.map_or(target.join("stress"), |problem| problem.testdata());
        let cases_folder = request.directory.clone().unwrap_or_else(own_folder);
        let name = match problem {
            Some(problem) => problem.name.clone(),
            None => absolute(&cases_folder)?.file_name().unwrap_or_default().display().to_string(),
        };

        // The cases are found even if the settings are at fault, since all of them then count as failed.
        let settings = request.settings_for(problem);
        let (mut found, package) =
            cases::gather(&cases_folder, settings.as_ref().unwrap_or(&Settings::default()));
        let (package, fault_in_cases) = match package {
            Ok(package) => (package, None),
            Err(error) => (Package::default(), Some(error)),
        };
        let plan = match (settings, fault_in_cases) {
            (Err(error), _) => Err(error),
            (_, Some(error)) if request.aim != Aim::Run => Err(error),
            (Ok(settings), _) => Plan::new(settings, &package, solution.as_ref(), request),
        };
        let plan = plan.map_err(|error| format!("{error:#}"));
        let is_one_case = match &request.case {
            Some(name) if plan.is_ok() => cases::narrow(&mut found, &cases_folder, name)?,
            _ => false,
        };
        Ok(Self {
            request,
            workspace,
            solution,
            name,
            target,
            cases_folder,
            found,
            package,
            is_one_case,
            plan,
        })
    }

    /// Returns the plan, for a command that has no verdict to give without one.
    pub fn plan(&self) -> Result<&Plan> {
        self.plan.as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// Returns the problem's solution, if that is what is judged.
    pub fn own_solution(&self) -> Option<&Solution<'a>> {
        self.solution.as_ref().filter(|_| self.request.command.is_none())
    }

    /// Returns the solution, if a command of make would judge it on the same cases under the same rules.
    pub fn solution_for_make(&self) -> Option<&Solution<'a>> {
        let Request { directory, flags, .. } = self.request;
        self.own_solution().filter(|_| directory.is_none() && flags.words.is_empty())
    }

    /// Returns whether what is judged is still the template that the problem started from.
    pub fn is_template(&self) -> bool {
        self.own_solution().is_some_and(|solution| is_solution_untouched(&solution.problem))
    }

    /// Returns whether the rules are the problem's own, and come from no flag and no package named by `-d`.
    pub fn has_own_rules(&self) -> bool {
        let has_other_package = self.request.directory.is_some() && self.package.format.is_some();
        !has_other_package && !self.request.flags.changes_rules()
    }

    /// Returns the name that a report gives the solution.
    pub fn label(&self) -> String {
        self.solution.as_ref().map_or_else(|| self.name.clone(), Solution::label)
    }

    /// Returns the folder in which the solution's outputs are kept.
    pub fn outputs_folder(&self) -> PathBuf {
        // Cargo has not yet checked the name, so a slash in it must not lead out of the folder.
        // Windows could not open a folder with a colon in its name.
        self.target.join("outputs").join(self.label().replace(['/', '.'], "%").replace(':', "."))
    }

    /// Returns the manifests and the package's rules as they were read, and the files of the cases
    /// and the referees as they are now.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = self.package.inputs.clone();
        if let Some(Solution { problem, .. }) = &self.solution {
            inputs.extend(&problem.workspace.manifest.inputs);
            problem.manifest().iter().for_each(|manifest| inputs.extend(&manifest.inputs));
        }
        let of_cases =
            self.found.cases.iter().flat_map(|case| [Some(case.input.clone()), case.answer()]);
        let of_referees = self.plan.iter().flat_map(Plan::sources);
        of_cases.flatten().chain(of_referees).for_each(|file| inputs.add(Input::File(file)));
        inputs
    }

    /// Returns whether the problem has gained a case or a referee that is not among `known`.
    pub fn has_gained_files(&self, known: &Inputs) -> Result<bool> {
        let now = Self::resolve(self.workspace, self.solution.clone(), self.request)?;
        Ok(!known.include(&now.inputs()))
    }
}
