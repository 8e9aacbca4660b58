//! The settings that can be given as flags, and how flags override a manifest.

use super::values::{CompareMode, Mebibytes, ScoreGoal, Seconds, Tolerance};
use judge_runner::compare::{Comparison, Mode};
use judge_runner::process::Limits;
use judge_runner::{CommandLine, FileName, Goal, NamedFiles, Referee, Rules};
use std::time::Duration;

/// Limits and a way to check answers, from flags or from a manifest. Any of them may be missing.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Limits and comparison (override the problem's metadata)")]
pub struct Settings {
    /// CPU time per case [default: 2]
    #[arg(short, long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time_limit: Option<Seconds>,
    /// Peak resident memory [default: 256]
    #[arg(short, long, value_name = "MIB", allow_negative_numbers = true)]
    pub memory_limit: Option<Mebibytes>,
    /// The size of the stack [default: the memory limit]
    #[arg(long, value_name = "MIB", allow_negative_numbers = true)]
    pub stack_limit: Option<Mebibytes>,
    /// How outputs are compared [default: lines]
    #[arg(long, value_name = "MODE")]
    pub compare: Option<CompareMode>,
    /// Let ASCII letters match in either case
    #[arg(long)]
    pub ignore_case: bool,
    /// Accept numbers within this absolute or relative error; implies tokens
    #[arg(short = 'e', long, value_name = "E", allow_negative_numbers = true)]
    pub tolerance: Option<Tolerance>,
    /// Let `CMD input output answer` decide: 0 is AC; 1, 2, 4, 7 and 8 are WA
    #[arg(long, value_name = "CMD", value_parser = CommandLine::parse)]
    pub checker: Option<CommandLine>,
    /// Let `CMD input output [answer]` talk to the solution, and decide as a checker does
    #[arg(long, value_name = "CMD", value_parser = CommandLine::parse)]
    pub interactor: Option<CommandLine>,
    /// Take each case's last `Score = N` as its score, and compare no output
    #[arg(long, value_name = "GOAL")]
    pub score: Option<ScoreGoal>,
    /// The solution reads this file, in a folder of its own, in place of stdin
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<FileName>,
    /// The solution writes this file, in a folder of its own, in place of stdout
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<FileName>,
}

impl Settings {
    /// Returns these flags, with their gaps filled from a manifest's settings.
    pub(super) fn over(&self, manifest: &Self) -> Self {
        let keeps_checker = !self.overrides(Referee::Checker);
        let keeps_tolerance = self.compare.is_none_or(|mode| mode == CompareMode::Tokens);
        Self {
            time_limit: self.time_limit.or(manifest.time_limit),
            memory_limit: self.memory_limit.or(manifest.memory_limit),
            stack_limit: self.stack_limit.or(manifest.stack_limit),
            compare: self.compare.or(manifest.compare),
            ignore_case: self.ignore_case || manifest.ignore_case,
            tolerance: self.tolerance.or(manifest.tolerance.filter(|_| keeps_tolerance)),
            checker: if keeps_checker { manifest.checker.clone() } else { self.checker.clone() },
            interactor: self.interactor.clone().or(manifest.interactor.clone()),
            score: self.score.or(manifest.score),
            input_file: self.input_file.clone().or(manifest.input_file.clone()),
            output_file: self.output_file.clone().or(manifest.output_file.clone()),
        }
    }

    /// Returns whether these flags take the place of a problem's own `referee`.
    pub fn overrides(&self, referee: Referee) -> bool {
        match referee {
            Referee::Checker => {
                self.checker.is_some() || self.compare.is_some() || self.tolerance.is_some()
            }
            Referee::Interactor => self.interactor.is_some(),
        }
    }

    pub fn referee_mut(&mut self, referee: Referee) -> &mut Option<CommandLine> {
        match referee {
            Referee::Checker => &mut self.checker,
            Referee::Interactor => &mut self.interactor,
        }
    }

    pub fn files(&self) -> NamedFiles {
        NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() }
    }

    /// Fills what is missing with the defaults.
    pub fn to_rules(&self) -> Rules {
        let time = self.time_limit.map_or(Limits::DEFAULT_TIME, Duration::from);
        let Mebibytes(memory) = self.memory_limit.unwrap_or(Mebibytes(Limits::DEFAULT_MEMORY_MIB));
        let stack_kib = self.stack_limit.map(|Mebibytes(stack)| stack << 10);
        let tolerance = self.tolerance.map(|Tolerance(error)| error);
        let mode = match tolerance {
            Some(_) => Mode::Tokens,
            None => self.compare.map_or(Mode::Lines, Mode::from),
        };
        let ignore_case = self.ignore_case;
        Rules {
            limits: Limits { stack_kib, ..Limits::for_solution(time, memory) },
            comparison: Comparison { mode, ignore_case, tolerance, ..Comparison::LINES },
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            files: self.files(),
            goal: self.score.map(Goal::from),
        }
    }
}
