//! How a problem is judged.

use crate::cases::Case;
use crate::named_files::NamedFiles;
use crate::process::{CommandLine, Limits};
use crate::score::Goal;
use judge_bytes::compare::Comparison;
use std::time::Duration;

/// All that decides a verdict, apart from the solution and the case.
#[derive(Clone)]
pub struct Rules {
    pub limits: Limits,
    /// How the solution gets its input, and gives its output.
    pub protocol: Protocol,
    /// What decides whether the solution's output is right.
    pub check: Check,
    /// Which scores are better, if the problem has scores. Each accepted case must then have one.
    pub goal: Option<Goal>,
}

/// How a solution is run.
#[derive(Clone)]
pub enum Protocol {
    /// The solution reads the whole input and writes its output, through the streams or these
    /// files.
    Batch(NamedFiles),
    /// The solution talks to this interactor, which is called as `CMD input output [answer]`.
    Dialogue(CommandLine),
    /// The solution runs twice, and an interactor carries a message from the first run to the
    /// second.
    TwoRuns(TwoRuns),
    /// A package's validator talks to the solution or has it run again, and decides the verdict
    /// alone.
    Passes(Validator),
}

/// What judges the output of a clean run.
#[derive(Clone)]
pub enum Check {
    /// The output must equal the expected one.
    Comparison(Comparison),
    /// Several answers are right, so an output that does not equal the expected one may be right too.
    AnyAnswer(Comparison),
    /// This checker is called as `CMD input output answer`.
    Checker(CommandLine),
    /// Each case of a package may have its own comparison. The other cases use this one.
    DefaultValidator(Comparison),
    /// A package's validator decides.
    Validator(Validator),
    /// Any output will do.
    Nothing,
}

/// How a solution is run twice.
#[derive(Clone)]
pub struct TwoRuns {
    /// The interactor talks to the first run, and writes the file that is the second run's input.
    pub interactor: CommandLine,
    /// Whether the interactor is started again on that file. If not, the solution reads the file.
    pub talks_in_second: bool,
}

/// The output validator of a Kattis package.
#[derive(Clone)]
pub struct Validator {
    pub command: CommandLine,
    /// Its arguments for a case that has none of its own.
    pub arguments: Vec<String>,
    /// The validator's own time limit.
    pub time: Duration,
    pub is_interactive: bool,
    /// The most times that the validator may have the solution run on one case.
    pub most_passes: u32,
    /// Whether the judge reads the score that the validator writes.
    pub gives_scores: bool,
    /// Whether the validator must write a score for each case that it accepts.
    pub must_give_scores: bool,
}

impl Protocol {
    /// Returns the files that the solution uses in place of stdin and stdout.
    pub fn files(&self) -> NamedFiles {
        match self {
            Self::Batch(files) => files.clone(),
            _ => NamedFiles::default(),
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: Limits::for_solution(Limits::DEFAULT_TIME, Limits::DEFAULT_MEMORY_MIB),
            protocol: Protocol::Batch(NamedFiles::default()),
            check: Check::Comparison(Comparison::LINES),
            goal: None,
        }
    }
}

impl Rules {
    /// Returns whether the solution cannot be run without the judge at the other end.
    pub fn is_interactive(&self) -> bool {
        !matches!(self.protocol, Protocol::Batch(_))
    }

    /// Returns whether there is a checker, an interactor or a validator.
    pub fn has_referee(&self) -> bool {
        self.is_interactive() || matches!(self.check, Check::Checker(_) | Check::Validator(_))
    }

    /// Returns the comparison, if the verdict rests on that alone.
    pub fn deciding_comparison(&self) -> Option<Comparison> {
        match self.check {
            Check::Comparison(comparison) | Check::DefaultValidator(comparison)
                if !self.is_interactive() =>
            {
                Some(comparison)
            }
            _ => None,
        }
    }

    /// Like [`Self::deciding_comparison`], but prefers the case's own comparison if it has one.
    pub(crate) fn comparison_for(&self, case: &Case) -> Option<Comparison> {
        let own =
            case.details().comparison.filter(|_| matches!(self.check, Check::DefaultValidator(_)));
        self.deciding_comparison().map(|usual| own.unwrap_or(usual))
    }

    /// Returns the package's validator, if that decides.
    pub fn validator(&self) -> Option<&Validator> {
        match (&self.protocol, &self.check) {
            (Protocol::Passes(validator), _) | (_, Check::Validator(validator)) => Some(validator),
            _ => None,
        }
    }

    /// Returns the referees' commands, for a caller that has to build them.
    pub fn referees_mut(&mut self) -> Vec<(Referee, &mut CommandLine)> {
        let of_check = match &mut self.check {
            Check::Checker(checker) => Some((Referee::Checker, checker)),
            Check::Validator(validator) => Some((Referee::Validator, &mut validator.command)),
            _ => None,
        };
        let of_protocol = match &mut self.protocol {
            Protocol::Batch(_) => None,
            Protocol::Dialogue(interactor) | Protocol::TwoRuns(TwoRuns { interactor, .. }) => {
                Some((Referee::Interactor, interactor))
            }
            Protocol::Passes(validator) => Some((Referee::Validator, &mut validator.command)),
        };
        of_check.into_iter().chain(of_protocol).collect()
    }
}

/// A program that has a say in the verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Referee {
    /// Judges an output after the run.
    Checker,
    /// Talks to the solution during the run.
    Interactor,
    /// Acts as a checker or an interactor, by the protocol of a Kattis package.
    Validator,
}

impl Referee {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
        }
    }
}
