//! The facts of one judged case.

use crate::named_files::FileName;
use crate::process::{Cost, Fault, Run};
use crate::rules::Referee;
use crate::score::Score;
use judge_bytes::Captured;
use judge_bytes::compare::Relaxation;
use judge_bytes::excerpt::Mismatch;
use std::path::PathBuf;

/// What a site would say of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// RAN: the run was clean, and its output was compared with nothing. This is no failure.
    NotCompared,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    /// ERR: the case could not be judged, which is not the solution's fault.
    Error,
}

impl Verdict {
    /// Returns whether the case failed, or could not be judged.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::NotCompared)
    }

    /// Returns the usual abbreviation, such as `WA`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::NotCompared => "RAN",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
            Self::Error => "ERR",
        }
    }
}

/// Why a case got its verdict.
#[derive(Default)]
pub enum Cause {
    Accepted,
    /// The run was clean. Either the user has yet to give their own case an expected output, or the
    /// problem has several right answers and no checker.
    #[default]
    NotCompared,
    /// The run was clean, but the case lacks its expected output and is not one of the user's own.
    Unchecked {
        /// Where the expected output would be.
        answer: PathBuf,
    },
    /// The solution crashed, or broke a limit.
    Fault(Fault),
    /// The output is not the expected one.
    Differs {
        /// Both outputs around their first difference.
        mismatch: Box<Mismatch>,
        /// The settings under which they would match, if there are any.
        relaxation: Option<Relaxation>,
    },
    /// The solution did not write the problem's output file.
    NoOutputFile(FileName),
    /// A referee found the answer wrong.
    Rejected(Referee),
    /// The problem has a score, and no program has announced one.
    NoScore,
    /// The interactor accepted, but the file that it wrote differs from the expected output, and
    /// there is no checker to judge it.
    UnexpectedOutput,
    /// The score is 0, in the way in which a visualiser marks an invalid output.
    ZeroScore,
    /// A referee itself crashed, or broke a limit.
    RefereeFailed(Referee, Fault),
    /// The solution does not compile. The text is the compiler's.
    CompileError(String),
    /// Something else kept the case from being judged. The text says what.
    Error(String),
}

/// What a checker printed on both streams, or an interactor on stderr.
pub struct Remark {
    pub referee: Referee,
    pub text: Captured,
}

/// A verdict's cause, with all that is needed to explain it.
#[derive(Default)]
pub struct Outcome {
    pub cause: Cause,
    /// What the solution used, or `None` if it did not run.
    pub cost: Option<Cost>,
    /// The score of an accepted case, if the problem has one.
    pub score: Option<Score>,
    pub output: Captured,
    pub stderr: Captured,
    /// What the last referee to run has printed.
    pub remark: Option<Remark>,
    /// Whether a checker was given an empty file, since the case has no expected output.
    pub had_empty_answer: bool,
    /// Whether the interactor accepted and wrote an output file, which no checker or expected
    /// output was there to judge.
    pub has_unjudged_output: bool,
    /// The dialogue, if the problem is interactive. Each line starts with its speaker.
    pub transcript: Option<Captured>,
    /// The number of the run that these facts are of, if the solution is run several times.
    pub run: Option<u32>,
    /// What that run was given on stdin, if it is neither the case's input nor a dialogue.
    pub run_input: Option<Captured>,
}

impl Outcome {
    /// Returns an outcome that has a cause and no other facts.
    pub fn new(cause: Cause) -> Self {
        Self { cause, ..Self::default() }
    }

    pub(super) fn with_facts_of(self, run: Run) -> Self {
        Self { cost: Some(run.cost), output: run.stdout.into(), stderr: run.stderr, ..self }
    }

    pub(crate) fn error(error: &anyhow::Error) -> Self {
        Self::new(Cause::Error(format!("{error:#}")))
    }

    pub fn verdict(&self) -> Verdict {
        match self.cause {
            Cause::Accepted => Verdict::Accepted,
            Cause::NotCompared => Verdict::NotCompared,
            Cause::Fault(fault) => match fault {
                Fault::CpuTime(_) | Fault::WallTime(_) | Fault::Deadlock(_) => Verdict::TimeLimit,
                Fault::Memory { .. } => Verdict::MemoryLimit,
                Fault::Output { .. } => Verdict::OutputLimit,
                Fault::Crash(_)
                | Fault::StackOverflow { .. }
                | Fault::ThreadStackOverflow
                | Fault::SmallStack { .. } => Verdict::RuntimeError,
            },
            Cause::Differs { .. }
            | Cause::NoOutputFile(_)
            | Cause::Rejected(_)
            | Cause::ZeroScore => Verdict::WrongAnswer,
            Cause::CompileError(_) => Verdict::CompileError,
            Cause::Unchecked { .. }
            | Cause::NoScore
            | Cause::UnexpectedOutput
            | Cause::RefereeFailed(..)
            | Cause::Error(_) => Verdict::Error,
        }
    }
}
