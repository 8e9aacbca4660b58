//! Judges a problem's cases in parallel, and hands the outcomes over in order.

use crate::cases::Case;
use crate::process::CommandLine;
use crate::rules::Rules;
use crate::verdict::{Outcome, Verdict, judge_case};
use crate::{signals, sys};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, RwLock, mpsc};

/// Outcomes hold open files, so only this many may wait for an earlier case to be reported.
const MOST_WAITING_OUTCOMES: usize = 100;

/// The machine's cores. Cases that run side by side share them, and one that runs alone has all.
pub struct Cores(RwLock<()>);

impl Cores {
    /// Returns a guard to hold while running any other program, so that the program never slows a
    /// case that must run alone.
    pub fn share(&self) -> impl Sized {
        self.0.read()
    }
}

/// Judges up to `jobs` cases at once, and calls `report` for each in the order of `cases`.
///
/// Programs that run side by side slow each other down, so a case that gets a TLE that way is run
/// again alone. Once one TLE is confirmed, the solution has failed, and no more cases are repeated.
pub fn judge_in_order(
    solution: &CommandLine,
    cases: &[Case],
    rules: &Rules,
    jobs: usize,
    report: &mut dyn FnMut(&Case, Outcome, &Cores) -> Result<()>,
) -> Result<()> {
    // A judge that holds less memory starts programs more quickly.
    sys::release_free_memory();
    let (allowed_cases, next_cases) = mpsc::channel();
    let scheduler = &Scheduler {
        solution,
        cases,
        rules,
        jobs: jobs.min(cases.len()),
        next_cases: Mutex::new(next_cases),
        cores: Cores(RwLock::new(())),
        must_run_alone: AtomicBool::new(false),
        has_sure_tle: AtomicBool::new(false),
        turn_to_run_alone: Mutex::new(()),
    };
    std::thread::scope(move |scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, scheduler.jobs) {
            scope.spawn(move || scheduler.work(&sender));
        }
        let mut unstarted = 0..cases.len();
        for index in unstarted.by_ref().take(scheduler.jobs + MOST_WAITING_OUTCOMES) {
            allowed_cases.send(index)?;
        }
        let mut waiting = BTreeMap::new();
        for (index, case) in cases.iter().enumerate() {
            let outcome = loop {
                match waiting.remove(&index) {
                    Some(outcome) => break outcome,
                    None => waiting.extend([receiver.recv()?]),
                }
                signals::check_interruption()?;
            };
            report(case, outcome, &scheduler.cores)?;
            if let Some(index) = unstarted.next() {
                allowed_cases.send(index)?;
            }
        }
        Ok(())
    })
}

/// What the worker threads share.
struct Scheduler<'a> {
    solution: &'a CommandLine,
    cases: &'a [Case],
    rules: &'a Rules,
    jobs: usize,
    /// The indices of the cases that may start.
    next_cases: Mutex<mpsc::Receiver<usize>>,
    cores: Cores,
    /// Set by the first doubtful TLE, so that later cases run alone from the start and not twice.
    must_run_alone: AtomicBool,
    /// Whether a case has had a TLE while it ran alone.
    has_sure_tle: AtomicBool,
    /// Doubtful cases queue here and not for `cores`, which later cases take once a TLE is confirmed.
    turn_to_run_alone: Mutex<()>,
}

impl Scheduler<'_> {
    /// Judges cases until none is left, or until nobody receives their outcomes.
    fn work(&self, outcomes: &mpsc::Sender<(usize, Outcome)>) {
        while let Some(index) = self.next_case() {
            if outcomes.send((index, self.judge_fairly(&self.cases[index]))).is_err() {
                return;
            }
        }
    }

    fn next_case(&self) -> Option<usize> {
        self.next_cases.lock().ok()?.recv().ok()
    }

    fn judge_fairly(&self, case: &Case) -> Outcome {
        let mut doubtful = None;
        if !self.must_run_alone.load(Relaxed) {
            let _shared = self.cores.share();
            let outcome = self.judge(case);
            if self.has_sure_tle.load(Relaxed) || !self.is_doubtful_tle(&outcome) {
                return outcome;
            }
            self.must_run_alone.store(true, Relaxed);
            doubtful = Some(outcome);
        }
        let turn = self.turn_to_run_alone.lock();
        if self.has_sure_tle.load(Relaxed) {
            drop(turn);
            return doubtful.unwrap_or_else(|| self.judge(case));
        }
        let _exclusive = self.cores.0.write();
        let outcome = self.judge(case);
        if outcome.verdict() == Verdict::TimeLimit {
            self.has_sure_tle.store(true, Relaxed);
            self.must_run_alone.store(false, Relaxed);
        }
        outcome
    }

    fn judge(&self, case: &Case) -> Outcome {
        judge_case(self.solution, case, self.rules).unwrap_or_else(|error| Outcome::error(&error))
    }

    /// Returns whether other cases may have caused this TLE. They cannot slow a program that only
    /// slept.
    fn is_doubtful_tle(&self, outcome: &Outcome) -> bool {
        let was_busy =
            outcome.cost.is_some_and(|cost| cost.cpu * self.jobs as u32 > cost.wall / 20);
        self.jobs > 1 && outcome.verdict() == Verdict::TimeLimit && was_busy
    }
}
