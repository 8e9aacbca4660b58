//! The second step: a task's sources become programs, and what went into them is recorded.

mod package_sources;
mod source_files;

use crate::dependencies;
use crate::task::{Plan, Task};
use anyhow::{Result, anyhow};
use judge_files::{Input, Inputs};
use judge_project::{Build, BuildFailure, BuildRequest, Profile, Solution};
use judge_runner::CommandLine;
use judge_shared::Origins;
use std::path::Path;

/// What happens while programs are built.
pub enum Event<'a> {
    /// Cargo has finished so many crates.
    Building(usize),
    /// A source that is not for cargo is being compiled.
    Compiling(&'a Path),
    /// The wait for cargo or a compiler is over.
    Built,
    /// The code needs the dependency in `line`. It is added to `manifest` only if `complaint` is `None`.
    AddingCrate { line: &'a str, manifest: &'a Path, complaint: Option<&'a str> },
    /// The compiler's warnings on a solution that was built alone.
    Warnings(&'a [String]),
}

pub type Tell<'a> = dyn FnMut(Event) + 'a;

/// A task's programs, ready to run.
pub struct Programs {
    pub solution: Result<CommandLine, BuildFailure>,
    /// The task's plan, with a program in place of each source file.
    pub plan: Result<Plan, String>,
    /// What the programs were built from.
    pub inputs: Inputs,
    /// Where each line of the solution comes from, if the solution is a bundle.
    pub origins: Option<Origins>,
}

impl Programs {
    /// Returns the solution and the plan, for a command that has no verdict to give without them.
    pub fn into_runnable(self) -> Result<(CommandLine, Plan)> {
        let solution = self.solution.map_err(|failure| failure.into_error("the solution"))?;
        Ok((solution, self.plan.map_err(|message| anyhow!(message))?))
    }
}

/// Builds all that one task runs.
pub fn prepare(task: &Task, tell: &mut Tell) -> Result<Programs> {
    programs(task, &build(std::slice::from_ref(task), tell)?, tell)
}

/// Builds the solutions and examples of all the tasks, in as few calls of cargo as possible.
pub fn build(tasks: &[Task], tell: &mut Tell) -> Result<Build> {
    let mut requests = Vec::new();
    for task in tasks {
        let Some(solution) = &task.solution else { continue };
        let sources = task.plan.iter().flat_map(Plan::sources);
        let examples =
            Vec::from_iter(sources.filter_map(|source| solution.problem.example_at(&source)));
        if task.own_solution().is_some() || !examples.is_empty() {
            requests.push(BuildRequest { solution, examples });
        }
    }
    run_cargo(&requests, Profile::for_debug_flag(tasks.iter().any(|task| task.request.debug)), tell)
}

/// Builds a solution that is run with no rules to judge it by.
pub fn solution_alone(
    solution: &Solution,
    profile: Profile,
    tell: &mut Tell,
) -> Result<Result<CommandLine, BuildFailure>> {
    let build = run_cargo(&[BuildRequest { solution, examples: Vec::new() }], profile, tell)?;
    Ok(build.solution(solution).map(CommandLine::pinned))
}

/// Builds the task's solution once more, with overflow checks. Returns `None` if the solution is a
/// command, or has its checks already.
pub fn with_overflow_checks(task: &Task, tell: &mut Tell) -> Result<Option<CommandLine>> {
    let Some(solution) = task.own_solution().filter(|_| !task.request.debug) else {
        return Ok(None);
    };
    let built = solution_alone(solution, Profile::OverflowChecks, tell)?;
    built.map(Some).map_err(|failure| failure.into_error("the solution, with overflow checks,"))
}

/// Takes a task's programs from `build`, and compiles those that are in other languages.
pub fn programs(task: &Task, build: &Build, tell: &mut Tell) -> Result<Programs> {
    let mut inputs = Inputs::default();
    let mut runnable =
        |command: &CommandLine| source_files::runnable(command, task, build, &mut inputs, tell);
    let solution = match (&task.request.command, &task.solution) {
        (Some(command), _) => runnable(command),
        (None, Some(solution)) => build.solution(solution).map(CommandLine::pinned),
        (None, None) => Err(BuildFailure::CannotStart("no solution is named".into())),
    };
    let plan = task.plan.clone().and_then(|mut plan| {
        for (role, command) in plan.commands_mut() {
            *command = runnable(command)
                .map_err(|failure| failure.into_error(&format!("the {role}")).to_string())?;
        }
        Ok(plan)
    });
    let mut programs = Programs { solution, plan, inputs, origins: None };
    match task.own_solution().and_then(|solution| Some((solution, build.inputs(solution)?))) {
        Some((solution, of_cargo)) => {
            programs.inputs.extend(of_cargo);
            if task.request.flags.words.is_empty() {
                record(&mut programs, &solution.inputs_record("build"))?;
            }
        }
        None => programs.inputs.add(Input::Unknown),
    }
    Ok(programs)
}

/// A failed build stops before it has read all its files, so the previous build's files stay listed.
fn record(programs: &mut Programs, file: &Path) -> Result<()> {
    let mut inputs = programs.inputs.clone();
    if programs.solution.is_err() || programs.plan.is_err() {
        inputs.extend(&Inputs::read(file).unwrap_or_default());
    }
    inputs.write(file)
}

/// A crate that one of the programs names is added to its manifest, if it is on offer.
fn run_cargo(requests: &[BuildRequest], profile: Profile, tell: &mut Tell) -> Result<Build> {
    // The compiler stops at unresolved imports, so a later build can miss further crates.
    loop {
        let build = Build::run(requests, profile, &mut |done| tell(Event::Building(done)))?;
        tell(Event::Built);
        let mut has_added = false;
        for BuildRequest { solution: Solution { problem, .. }, .. } in requests {
            let manifest = &problem.folder.join("Cargo.toml");
            let announce = &mut |line: &str, complaint: Option<&str>| {
                tell(Event::AddingCrate { line, manifest, complaint })
            };
            has_added |=
                dependencies::add_missing(problem, build.missing_crates(problem), announce)?;
        }
        if !has_added {
            if let [only] = requests {
                tell(Event::Warnings(build.warnings(only.solution)));
            }
            return Ok(build);
        }
    }
}
