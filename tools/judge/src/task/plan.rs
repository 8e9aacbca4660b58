//! Decides how a task's solution is tried: under which rules, and beside which other programs.

use super::{Aim, Request};
use crate::package::Package;
use crate::scaffold::is_example_untouched;
use crate::settings::Settings;
use anyhow::{Result, ensure};
use judge_bytes::compare::Comparison;
use judge_project::Solution;
use judge_runner::{Check, CommandLine, Protocol, Rules};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// The roles of the two examples that a stress test uses.
pub const BRUTE: &str = "brute";
pub const GENERATOR: &str = "generator";
/// A second solution that gives an answer is usually a slow one, so it has almost no time limit.
const TIME_FOR_SECOND: Duration = Duration::from_secs(24 * 60 * 60);

/// How a task's solution is tried. A command here may still be a source file.
#[derive(Clone)]
pub struct Plan {
    pub rules: Rules,
    /// How many cases run at once, if not one for each core.
    jobs: Option<NonZeroUsize>,
    /// Only a stress test has a generator and a brute force.
    pub generator: Option<CommandLine>,
    pub brute: Option<CommandLine>,
}

impl Plan {
    pub(super) fn new(
        settings: Settings,
        package: &Package,
        solution: Option<&Solution>,
        request: &Request,
    ) -> Result<Self> {
        let aim = request.aim;
        if aim != Aim::Run {
            package.require_no_included_files(request.language())?;
        }
        let rules = match aim {
            Aim::Judge | Aim::Stress => settings.to_rules(package)?,
            Aim::TakeAnswer => for_taking_answer(settings.to_rules(package)?, solution)?,
            Aim::Run => Rules {
                limits: settings.limits(package),
                protocol: Protocol::Batch(settings.files(package)),
                ..Rules::default()
            },
        };
        let mut plan = Self { rules, jobs: settings.jobs, generator: None, brute: None };
        if aim == Aim::Stress {
            let problem = solution.map(|solution| &solution.problem);
            let example = |role| Some(CommandLine::program(&problem?.example(role)?.source));
            let is_written = problem.is_some_and(|problem| !is_example_untouched(problem, BRUTE));
            plan.generator = settings.generator.or_else(|| example(GENERATOR));
            plan.brute = settings.brute.or_else(|| example(BRUTE).filter(|_| is_written));
        }
        Ok(plan)
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    /// Returns the name and the command of each helper program.
    pub fn commands_mut(&mut self) -> Vec<(&'static str, &mut CommandLine)> {
        let referees = self.rules.referees_mut().into_iter();
        let mut commands =
            Vec::from_iter(referees.map(|(referee, command)| (referee.name(), command)));
        commands.extend(self.generator.as_mut().map(|command| ("generator", command)));
        commands.extend(self.brute.as_mut().map(|command| ("brute force", command)));
        commands
    }

    /// Returns the files that its commands start with.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut plan = self.clone();
        plan.commands_mut().iter().filter_map(|(_, command)| command.first_word_as_file()).collect()
    }
}

/// The new output is compared only with the old one, to see whether it differs.
fn for_taking_answer(rules: Rules, solution: Option<&Solution>) -> Result<Rules> {
    ensure!(!rules.is_interactive(), "an interactive problem has no expected output");
    let limits = match solution.is_some_and(|solution| solution.second.is_some()) {
        true => rules.limits.for_helper(TIME_FOR_SECOND, TIME_FOR_SECOND),
        false => rules.limits,
    };
    Ok(Rules { limits, check: Check::Comparison(Comparison::EXACT), goal: None, ..rules })
}
