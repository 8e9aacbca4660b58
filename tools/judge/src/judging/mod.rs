//! The third step: runs a task's solution on its cases, and tells of each outcome.

mod bests;
mod failing_test;
mod kept;
mod overflow;
mod scoreboard;
mod tally;

pub use bests::BESTS_FILE;
pub use failing_test::{Located, last_located, locate};
pub use kept::{COMPILER_MESSAGE_LINES, Kept};
pub use overflow::{Checked, Overflow};
pub use scoreboard::{Scoreboard, Standing};
pub use tally::Tally;

use crate::prepare::{self, Programs};
use crate::task::{Plan, Task};
use anyhow::Result;
use judge_project::BuildFailure;
use judge_runner::{
    Case, Cause, CommandLine, Cores, Outcome, Rules, Stopwatch, Verdict, judge_in_order, signals,
};
use judge_shared::Origins;
use std::path::PathBuf;
use std::time::Duration;

/// Only so many failures are explained, so that the first ones stay on the screen.
const EXPLAINED_FAILURES: usize = 3;
/// Once one solution's long texts have filled this many bytes, no more of them are kept.
const MOST_KEPT_BYTES: u64 = 256 << 20;
/// The search for failing tests takes this long at most, over all of one solution's cases.
const TIME_TO_LOCATE: Duration = Duration::from_secs(2);
/// A scored solution uses its whole time on every input, so its file is verified on only so many.
const SCORED_CASES_FOR_SUBMISSION: usize = 10;

/// Why a solution is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It is one of several that are tested.
    Overview,
    Test,
    /// It has been saved under the watch.
    Save,
    /// Its single file is being verified. Its scores have counted once already.
    Submission,
}

impl Purpose {
    fn leads_to_submission(self) -> bool {
        matches!(self, Self::Save | Self::Submission)
    }
}

/// What happens while a solution is judged.
pub enum Event<'a> {
    Started,
    NoCases(&'a Rules),
    /// An outcome that holds for all the cases, such as a compile error, and where a long one is.
    Stopped(&'a Outcome, Option<PathBuf>),
    /// A case's verdict, as soon as it is known. `Judged` follows.
    Verdict(&'a Case, &'a Outcome),
    Judged(Judged<'a>),
    /// The solution is being built with overflow checks, for the first case that it has failed.
    Preparing(prepare::Event<'a>),
    Overflow(Overflow),
    /// A clean run with no expected file, where that is no failure.
    Excused(Judged<'a>),
    /// This comes also after Ctrl-C.
    Finished(&'a Tally, Option<&'a Scoreboard>),
}

/// One case that has run.
pub struct Judged<'a> {
    pub solution: &'a CommandLine,
    pub case: &'a Case,
    pub outcome: &'a Outcome,
    /// How its score compares, if it has one.
    pub standing: Option<Standing>,
    /// Which of its many tests has failed, if that could be found out. `kept` is then of that test.
    pub located: Option<&'a Located>,
    /// `None` if it is not to be explained, and otherwise where its long texts are.
    pub kept: Option<Kept>,
}

pub type Tell<'a> = dyn FnMut(Event) -> Result<()> + 'a;

/// Returns how the solution has fared.
pub fn judge(task: &Task, programs: &Programs, purpose: Purpose, tell: &mut Tell) -> Result<Tally> {
    tell(Event::Started)?;
    let cause = match (&programs.solution, &programs.plan) {
        (Err(BuildFailure::CompileError(message)), _) => Cause::CompileError(message.clone()),
        (Err(BuildFailure::CannotLoad(message) | BuildFailure::CannotStart(message)), _)
        | (_, Err(message)) => Cause::Error(message.clone()),
        (_, Ok(plan)) if task.found.cases.is_empty() => {
            tell(Event::NoCases(&plan.rules))?;
            return Ok(Tally::of_all(Verdict::Error, 1));
        }
        (Ok(solution), Ok(plan)) => {
            match Run::start(task, solution, programs.origins.as_ref(), plan, purpose) {
                Ok(run) => return run.judge_all(tell),
                Err(error) => Cause::Error(format!("{error:#}")),
            }
        }
    };
    let outcome = Outcome::new(cause);
    tell(Event::Stopped(&outcome, kept::long_message(&outcome, &task.outputs_folder())))?;
    Ok(Tally::of_all(outcome.verdict(), task.found.cases.len().max(1)))
}

/// Returns the first cases. Those that were saved here take precedence, since each has once failed.
fn first_few(cases: &[Case]) -> Vec<Case> {
    let is_saved = |case: &&Case| case.name.starts_with("own-") || case.name.starts_with("stress-");
    let (saved, others): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(is_saved);
    saved.into_iter().chain(others).take(SCORED_CASES_FOR_SUBMISSION).cloned().collect()
}

/// The judging of one solution, in progress.
struct Run<'a> {
    task: &'a Task<'a>,
    solution: &'a CommandLine,
    origins: Option<&'a Origins>,
    plan: &'a Plan,
    purpose: Purpose,
    tally: Tally,
    scoreboard: Option<Scoreboard>,
    failures: usize,
    kept_bytes: u64,
    time_to_locate: Duration,
}

impl<'a> Run<'a> {
    fn start(
        task: &'a Task,
        solution: &'a CommandLine,
        origins: Option<&'a Origins>,
        plan: &'a Plan,
        purpose: Purpose,
    ) -> Result<Self> {
        let own = task.solution.as_ref().filter(|_| purpose != Purpose::Submission);
        let crate_folder = own.map(|solution| solution.problem.folder.as_path());
        let scoreboard =
            plan.rules.goal.map(|goal| Scoreboard::new(goal, crate_folder)).transpose()?;
        let (tally, failures, kept_bytes) = Default::default();
        Ok(Self {
            task,
            solution,
            origins,
            plan,
            purpose,
            tally,
            scoreboard,
            failures,
            kept_bytes,
            time_to_locate: TIME_TO_LOCATE,
        })
    }

    fn judge_all(mut self, tell: &mut Tell) -> Result<Tally> {
        signals::defer_interruptions();
        let (all, plan) = (&self.task.found.cases, self.plan);
        let few_will_do = plan.rules.goal.is_some() && self.purpose.leads_to_submission();
        let cases = if few_will_do { &first_few(all) } else { all };
        self.tally.left_out = all.len() - cases.len();
        let result = judge_in_order(
            self.solution,
            cases,
            &plan.rules,
            plan.jobs(),
            &mut |case, outcome, cores| self.add(case, outcome, cores, tell),
        );
        // The scores of a run that is interrupted still count.
        if self.task.has_own_rules() {
            self.scoreboard.iter().try_for_each(Scoreboard::store_bests)?;
        }
        tell(Event::Finished(&self.tally, self.scoreboard.as_ref()))?;
        result.map(|()| self.tally)
    }

    fn add(
        &mut self,
        case: &Case,
        mut outcome: Outcome,
        cores: &Cores,
        tell: &mut Tell,
    ) -> Result<()> {
        let is_explained = self.is_to_be_explained(&outcome);
        let solution = self.solution;
        if matches!(outcome.cause, Cause::Unchecked { .. }) && self.purpose.leads_to_submission() {
            self.tally.unchecked.push(case.name.clone());
            let kept = Some(self.keep(case, &mut outcome));
            return tell(Event::Excused(Judged {
                solution,
                case,
                outcome: &outcome,
                standing: None,
                located: None,
                kept,
            }));
        }
        let standing = self.count(case, &outcome)?;
        tell(Event::Verdict(case, &outcome))?;
        let may_have_cause = matches!(
            outcome.verdict(),
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::TimeLimit
        );
        let is_looked_into = is_explained && may_have_cause && self.purpose != Purpose::Overview;
        let _cores = is_looked_into.then(|| cores.share());
        let mut located = is_looked_into.then(|| self.locate(case, &outcome)).flatten();
        let shown = located.as_mut().map_or(&mut outcome, |located| &mut located.outcome);
        let kept = is_explained.then(|| self.keep(case, shown));
        tell(Event::Judged(Judged {
            solution,
            case,
            outcome: &outcome,
            standing,
            located: located.as_ref(),
            kept,
        }))?;
        if is_looked_into && self.failures <= 1 {
            self.look_for_overflow(located.as_ref().map_or(case, |located| &located.case), tell)?;
        }
        Ok(())
    }

    fn count(&mut self, case: &Case, outcome: &Outcome) -> Result<Option<Standing>> {
        self.tally.add(outcome.verdict(), case);
        self.tally.has_unjudged_output |= outcome.has_unjudged_output;
        let Some(scoreboard) = &mut self.scoreboard else { return Ok(None) };
        if scoreboard.has_bests() {
            kept::for_visualiser(outcome, &self.task.outputs_folder().join(&case.name))?;
        }
        // A validator may leave an accepted case, such as a sample, without a score.
        let counts = outcome.score.is_some() || outcome.verdict() != Verdict::Accepted;
        Ok(counts.then(|| scoreboard.add(case, outcome.score)).flatten())
    }

    fn locate(&mut self, case: &Case, outcome: &Outcome) -> Option<Located> {
        let stopwatch = Stopwatch::start();
        let located =
            locate(self.task, self.solution, &self.plan.rules, case, outcome, self.time_to_locate);
        self.time_to_locate = self.time_to_locate.saturating_sub(stopwatch.elapsed());
        located
    }

    /// A bundle's messages first get the names of the user's own files.
    fn keep(&mut self, case: &Case, outcome: &mut Outcome) -> Kept {
        if let Some(Origins { file, lines }) =
            self.origins.filter(|origins| !origins.lines.is_empty())
        {
            for text in [&mut outcome.stderr].into_iter().chain(&mut outcome.transcript) {
                *text = text.with_origins(file, lines);
            }
        }
        let stem = self.task.outputs_folder().join(&case.name);
        let kept = match self.kept_bytes < MOST_KEPT_BYTES {
            true if self.task.is_one_case || outcome.verdict() != Verdict::Accepted => {
                Kept::long_texts(outcome, &stem)
            }
            true => Kept::long_stderr(outcome, &stem),
            false => Kept::default(),
        };
        self.kept_bytes += kept.bytes();
        kept
    }

    /// This only adds to a verdict, so a failure of its own is passed over.
    fn look_for_overflow(&self, case: &Case, tell: &mut Tell) -> Result<()> {
        let Some(solution) = self.task.own_solution().filter(|_| !self.task.request.debug) else {
            return Ok(());
        };
        let checked = Checked::build(solution, &mut |event| _ = tell(Event::Preparing(event)));
        match checked.and_then(|checked| checked.judge(case, &self.plan.rules)) {
            Ok((_, Some(overflow))) => tell(Event::Overflow(overflow)),
            _ => Ok(()),
        }
    }

    fn is_to_be_explained(&mut self, outcome: &Outcome) -> bool {
        match outcome.verdict() {
            _ if self.task.is_one_case => true,
            // Among several problems a log would be noise, and so it would beside each score.
            Verdict::Accepted => {
                matches!(self.purpose, Purpose::Test | Purpose::Save) && outcome.score.is_none()
            }
            // Each such error has a cause of its own, whereas hundreds may lack a score alike.
            Verdict::Error if !matches!(outcome.cause, Cause::NoScore) => {
                self.failures < EXPLAINED_FAILURES
            }
            _ => {
                self.failures += 1;
                self.failures <= EXPLAINED_FAILURES
            }
        }
    }
}
