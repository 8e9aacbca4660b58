//! The first step: flags and a manifest become a task, before anything is built.

use crate::package::Package;
use crate::scaffold::is_example_untouched;
use crate::settings::{Flags, Settings};
use anyhow::{Result, anyhow, bail, ensure};
use judge_files::{Input, Inputs, digest, shell_path};
use judge_project::{Solution, Workspace, nearest_names, target_folder};
use judge_runner::cases::{self, Found};
use judge_runner::{Case, CommandLine, Rules};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// The roles of the two examples that a stress test uses.
pub const BRUTE: &str = "brute";
pub const GENERATOR: &str = "generator";

/// What a command line asks for, beside the problem.
#[derive(Default)]
pub struct Request {
    /// This is judged in place of the problem's solution.
    pub command: Option<CommandLine>,
    /// The cases are taken from here, in place of the problem's folder in `testdata/`.
    pub directory: Option<PathBuf>,
    /// The one case or subfolder that is judged, if not all are.
    pub case: Option<String>,
    /// Whether to build with overflow checks.
    pub debug: bool,
    pub is_stress_test: bool,
    pub flags: Flags,
}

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

/// How a task's solution is tried. A command here may still be a source file.
#[derive(Clone)]
pub struct Plan {
    pub rules: Rules,
    /// How many cases run at once, if not one for each core.
    jobs: Option<NonZeroUsize>,
    /// Only a stress test has these two.
    pub generator: Option<CommandLine>,
    pub brute: Option<CommandLine>,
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
            None => std::path::absolute(&cases_folder)?
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
        };
        let found = Found { folder_for_new_cases: cases_folder.clone(), ..Found::default() };
        let (package, plan) = (Package::default(), Err(String::new()));
        let mut task = Self {
            request,
            workspace,
            solution,
            name,
            target,
            cases_folder,
            found,
            package,
            is_one_case: false,
            plan,
        };
        task.plan = task.find_cases_and_plan().map_err(|error| format!("{error:#}"));
        if let (Some(name), Ok(_)) = (&request.case, &task.plan) {
            task.narrow_to(name)?;
        }
        Ok(task)
    }

    fn find_cases_and_plan(&mut self) -> Result<Plan> {
        let problem = self.solution.as_ref().map(|solution| solution.problem.clone());
        let keys = problem.as_ref().map(Settings::of).transpose().map(Option::unwrap_or_default);
        // The cases are found even if the keys are at fault, since all of them then count as failed.
        let settings = keys.and_then(|mut keys| {
            keys.tests = keys.tests.filter(|_| self.request.directory.is_none());
            self.request.flags.over(keys)
        });
        let is_scored = settings.as_ref().is_ok_and(|settings| settings.score.is_some());
        self.found = cases::find(&self.cases_folder, is_scored)?;
        let settings = settings?;
        self.read_package(0)?;
        if let Some(folder) = &settings.tests {
            self.add_tests(folder, is_scored)?;
        }
        for details in self.found.cases.iter_mut().flat_map(|case| &mut case.details) {
            details.comparison = details.comparison.map(|comparison| settings.adjusted(comparison));
        }
        let mut plan = Plan {
            rules: settings.to_rules(&self.package)?,
            jobs: settings.jobs,
            generator: None,
            brute: None,
        };
        if self.request.is_stress_test {
            let example =
                |role| Some(CommandLine::program(&problem.as_ref()?.example(role)?.source));
            let is_written =
                problem.as_ref().is_some_and(|problem| !is_example_untouched(problem, BRUTE));
            plan.generator = settings.generator.or_else(|| example(GENERATOR));
            plan.brute = settings.brute.or_else(|| example(BRUTE).filter(|_| is_written));
        }
        Ok(plan)
    }

    /// The cases of `folder` are named after it, so that none has the name of one of the problem's own.
    fn add_tests(&mut self, folder: &Path, is_scored: bool) -> Result<()> {
        ensure!(folder.exists(), "`tests` names {}, which does not exist", shell_path(folder));
        let other = cases::find(folder, is_scored)?;
        let own_count = self.found.cases.len();
        let has_own_package = !self.found.packages.is_empty();
        self.found.cases.extend(other.cases);
        self.found.near_misses.extend(other.near_misses);
        self.found.parked.extend(other.parked);
        self.found.packages.extend(other.packages);
        if !has_own_package || self.found.packages.len() > 1 {
            self.read_package(own_count)?;
        }
        ensure!(
            self.found.cases.len() > own_count,
            "`tests` names {}, which has no cases",
            shell_path(folder)
        );
        let prefix = format!("{}/", folder.file_name().unwrap_or("tests".as_ref()).display());
        self.found.cases[own_count..].iter_mut().for_each(|case| case.name.insert_str(0, &prefix));
        Ok(())
    }

    /// Reads the package that the cases from index `first` on are in, if there is one.
    fn read_package(&mut self, first: usize) -> Result<()> {
        match &self.found.packages[..] {
            [] => {}
            [(format, folder)] => {
                let mut cases = self.found.cases.split_off(first);
                let package = Package::read(*format, folder, &mut cases);
                self.found.cases.append(&mut cases);
                self.package = package?;
            }
            [(_, one), (_, other), ..] => {
                bail!(
                    "{} and {} are packages with rules of their own; name one",
                    shell_path(one),
                    shell_path(other)
                );
            }
        }
        Ok(())
    }

    /// Resolves the same request again, from the files as they are now.
    pub fn resolved_again(&self) -> Result<Self> {
        Self::resolve(self.workspace, self.solution.clone(), self.request)
    }

    /// Keeps only the case or subfolder `name`. A case may also be named by the end of its input's
    /// path, with or without the extension, if only one has that.
    fn narrow_to(&mut self, name: &str) -> Result<()> {
        let cases = &mut self.found.cases;
        let prefix = format!("{}/", name.trim_end_matches('/'));
        let has_name = |case: &Case| case.name == name;
        let is_below = |case: &Case| case.name.starts_with(&prefix);
        let has_path = |case: &Case| {
            case.input.ends_with(name) || case.input.with_extension("").ends_with(name)
        };
        if cases.iter().any(has_name) {
            cases.retain(has_name);
        } else if cases.iter().any(is_below) {
            cases.retain(is_below);
            return Ok(());
        } else if cases.iter().filter(|case| has_path(case)).count() == 1 {
            cases.retain(has_path);
        } else {
            let parked =
                self.found.parked.iter().find(|folder| {
                    name.split('/').next().is_some_and(|first| folder.ends_with(first))
                });
            let hint =
                match (parked, nearest_names(name, cases.iter().map(|case| case.name.as_str()))) {
                    (Some(folder), _) => {
                        format!("that subfolder is judged only with `-d {}`", shell_path(folder))
                    }
                    (_, names) if names.is_empty() => "it has none".into(),
                    (_, names) => format!("the nearest are: {names}"),
                };
            bail!("{} has no case `{name}`; {hint}", shell_path(&self.cases_folder));
        }
        self.is_one_case = true;
        Ok(())
    }

    /// Returns the plan, for a command that has no verdict to give without one.
    pub fn plan(&self) -> Result<&Plan> {
        self.plan.as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// Returns the problem's solution, if that is what is judged.
    pub fn own_solution(&self) -> Option<&Solution<'a>> {
        self.solution.as_ref().filter(|_| self.request.command.is_none())
    }

    /// Returns whether no flag, and no package that a flag names, has a say in its rules.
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

    /// Returns the manifests and the package's rules as they were read, and the cases' files as they are now.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = self.package.inputs.clone();
        if let Some(Solution { problem, .. }) = &self.solution {
            inputs.extend(&problem.workspace.manifest.inputs);
            problem.manifest().iter().for_each(|manifest| inputs.extend(&manifest.inputs));
        }
        self.case_files().for_each(|file| inputs.add(Input::File(file)));
        inputs
    }

    /// Returns a text that changes when a case or a referee is added, or goes.
    pub fn listing(&self) -> String {
        let mut rules = self.plan.as_ref().map(|plan| plan.rules.clone()).unwrap_or_default();
        let referees =
            rules.referees_mut().into_iter().map(|(_, command)| command.first_word_as_file());
        digest((
            Vec::from_iter(self.case_files()),
            Vec::from_iter(referees),
            Vec::from_iter(self.package.inputs.files()),
        ))
    }

    fn case_files(&self) -> impl Iterator<Item = PathBuf> {
        self.found.cases.iter().flat_map(|case| [Some(case.input.clone()), case.answer()]).flatten()
    }
}

impl Plan {
    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    /// Returns each of its programs, after the words for it.
    pub fn commands_mut(&mut self) -> Vec<(&'static str, &mut CommandLine)> {
        let referees = self.rules.referees_mut().into_iter();
        let mut commands =
            Vec::from_iter(referees.map(|(referee, command)| (referee.name(), command)));
        commands.extend(self.generator.as_mut().map(|command| ("generator", command)));
        commands.extend(self.brute.as_mut().map(|command| ("brute force", command)));
        commands
    }
}
