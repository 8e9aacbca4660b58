//! Runs one solution's cases, counts their verdicts, and looks into the first failures.

use super::failing_test::keep_test;
use super::{Event, Judged, Kept, Purpose, Scoreboard, Standing, Tally, Tell, kept};
use crate::task::{Plan, Task};
use anyhow::Result;
use judge_runner::cases::Source;
use judge_runner::locate::{Doubt, FailingTest, failing_test};
use judge_runner::{
    Case, Cause, CommandLine, Cores, Outcome, Stopwatch, Verdict, judge_in_order, signals,
};
use judge_shared::Origins;
use std::path::PathBuf;
use std::time::Duration;

/// Only so many failures are explained, and so many outputs shown that were not compared.
const EXPLAINED_CASES: usize = 3;
/// Once one solution's long texts have filled this many bytes, no more of them are kept.
const MOST_KEPT_BYTES: u64 = 256 << 20;
/// The search for failing tests takes this long at most, over all of one solution's cases.
const TIME_TO_LOCATE: Duration = Duration::from_secs(2);
/// A scored solution uses its whole time on every input, so its file is verified on only so many.
const SCORED_CASES_FOR_SUBMISSION: usize = 10;

/// Returns the first cases. The user's own and the stress test's come first, since each has once failed.
fn first_few(cases: &[Case]) -> Vec<Case> {
    let is_saved = |case: &&Case| case.is_from(Source::User) || case.is_from(Source::StressTest);
    let (saved, others): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(is_saved);
    saved.into_iter().chain(others).take(SCORED_CASES_FOR_SUBMISSION).cloned().collect()
}

/// The judging of one solution, in progress.
pub struct Run<'a> {
    task: &'a Task<'a>,
    solution: &'a CommandLine,
    origins: Option<&'a Origins>,
    plan: &'a Plan,
    purpose: Purpose,
    tally: Tally,
    scoreboard: Option<Scoreboard>,
    failures: usize,
    kept_bytes: u64,
    outputs: PathBuf,
    has_old_outputs: bool,
    time_to_locate: Duration,
}

impl<'a> Run<'a> {
    pub fn start(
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
        // The watch judges the single file second, which must not remove the outputs of the first run.
        let mut outputs = task.outputs_folder();
        outputs.extend((purpose == Purpose::Submission).then_some(".submission"));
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
            has_old_outputs: outputs.exists(),
            outputs,
            time_to_locate: TIME_TO_LOCATE,
        })
    }

    pub fn judge_all(mut self, tell: &mut Tell) -> Result<Tally> {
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
        if self.has_old_outputs {
            kept::remove(&self.stem_of(case));
        }
        if matches!(outcome.cause, Cause::Unchecked { .. }) && self.may_submit_without_answer() {
            outcome.cause = Cause::NotCompared;
        }
        let is_explained = self.is_to_be_explained(&outcome);
        let standing = self.count(case, &outcome)?;
        tell(Event::Verdict(case, &outcome))?;
        let may_have_cause = matches!(
            outcome.verdict(),
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::TimeLimit
        );
        let is_looked_into = is_explained && may_have_cause && self.purpose != Purpose::Overview;
        let _cores = is_looked_into.then(|| cores.share());
        let test =
            if is_looked_into { self.locate(case, &outcome) } else { Err(Doubt::NotSearched) };
        if let (Ok(test), false) = (&test, self.task.is_one_case) {
            outcome.stderr = test.stderr.clone().into_bytes().into();
        }
        let kept = is_explained.then(|| self.keep(case, &mut outcome));
        tell(Event::Judged(Judged {
            solution: self.solution,
            case,
            outcome: &outcome,
            standing,
            test: &test,
            kept,
        }))?;
        if is_looked_into && self.failures <= 1 {
            tell(Event::MayHaveOverflowed(case, &self.plan.rules))?;
        }
        Ok(())
    }

    /// A missing expected output does not stop a submission, as long as another case has one.
    fn may_submit_without_answer(&self) -> bool {
        self.purpose.leads_to_submission()
            && self.task.found.cases.iter().any(|case| case.answer().is_some())
    }

    /// Returns the path, without an extension, of the files that are kept of a case.
    fn stem_of(&self, case: &Case) -> PathBuf {
        self.outputs.join(&case.name)
    }

    fn count(&mut self, case: &Case, outcome: &Outcome) -> Result<Option<Standing>> {
        self.tally.add(outcome.verdict(), case);
        self.tally.has_unjudged_output |= outcome.has_unjudged_output;
        let stem = self.stem_of(case);
        let Some(scoreboard) = &mut self.scoreboard else { return Ok(None) };
        if scoreboard.has_bests() {
            kept::for_visualiser(outcome, &stem)?;
        }
        // A validator may leave an accepted case, such as a sample, without a score.
        let counts = outcome.score.is_some() || outcome.verdict() != Verdict::Accepted;
        Ok(counts.then(|| scoreboard.add(case, outcome.score)).flatten())
    }

    fn locate(&mut self, case: &Case, outcome: &Outcome) -> Result<FailingTest, Doubt> {
        let stopwatch = Stopwatch::start();
        let test =
            failing_test(self.solution, case, &self.plan.rules, outcome, self.time_to_locate);
        self.time_to_locate = self.time_to_locate.saturating_sub(stopwatch.elapsed());
        // If the test cannot be kept, `judge case --from` searches again.
        test.inspect(|test| _ = keep_test(self.task, case, test))
    }

    /// Keeps the case's long texts. Places in a single file are first turned into places in the user's files.
    fn keep(&mut self, case: &Case, outcome: &mut Outcome) -> Kept {
        if let Some(Origins { file, lines }) =
            self.origins.filter(|origins| !origins.lines.is_empty())
        {
            for text in [&mut outcome.stderr].into_iter().chain(&mut outcome.transcript) {
                *text = text.with_origins(file, lines);
            }
        }
        let stem = self.stem_of(case);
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

    fn is_to_be_explained(&mut self, outcome: &Outcome) -> bool {
        match outcome.verdict() {
            _ if self.task.is_one_case => true,
            // A passing case's stderr would be noise among several problems, or beside each score.
            Verdict::Accepted => {
                matches!(self.purpose, Purpose::Test | Purpose::Save) && outcome.score.is_none()
            }
            Verdict::NotCompared => {
                self.tally.not_compared < EXPLAINED_CASES && self.purpose != Purpose::Submission
            }
            // Each error has its own cause, apart from a missing score, which hundreds of cases may share.
            Verdict::Error if !matches!(outcome.cause, Cause::NoScore) => {
                self.failures < EXPLAINED_CASES
            }
            _ => {
                self.failures += 1;
                self.failures <= EXPLAINED_CASES
            }
        }
    }
}
