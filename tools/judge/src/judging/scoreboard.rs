//! Adds up a run's scores, and compares each with the best that an earlier run had on its input.

use super::bests::Bests;
use anyhow::Result;
use judge_runner::{Case, Goal, Score};
use std::cmp::Ordering;
use std::path::Path;

/// The scores of one run of one solution.
pub struct Scoreboard {
    goal: Goal,
    /// `None` if the run is neither compared nor remembered.
    bests: Option<Bests>,
    pub total: Score,
    pub cases: usize,
    pub sum_of_shares: f64,
    pub better: usize,
    pub worse: usize,
    /// How many inputs no earlier run has scored on.
    pub new: usize,
}

/// How a score compares with the best from before this run.
pub struct Standing {
    pub share: f64,
    /// `Greater` if it is better.
    pub order: Ordering,
}

impl Scoreboard {
    /// The best scores are kept in `crate_folder`. Without that folder, none are read or written.
    pub fn new(goal: Goal, crate_folder: Option<&Path>) -> Result<Self> {
        let bests = crate_folder.map(|folder| Bests::read(folder, goal)).transpose()?;
        let total = Score::default();
        Ok(Self { goal, bests, total, cases: 0, sum_of_shares: 0.0, better: 0, worse: 0, new: 0 })
    }

    pub fn has_bests(&self) -> bool {
        self.bests.is_some()
    }

    /// Counts a case, which has no `score` if it failed.
    pub fn add(&mut self, case: &Case, score: Option<Score>) -> Option<Standing> {
        self.cases += 1;
        let best = self.bests.as_mut().and_then(|bests| bests.submit(case, score));
        let Some(score) = score else {
            self.worse += usize::from(best.is_some());
            return None;
        };
        self.total = self.total + score;
        let Some(best) = best else {
            // The first score on an input is its best.
            self.sum_of_shares += 1.0;
            self.new += 1;
            return None;
        };
        let standing =
            Standing { share: self.goal.share(score, best), order: self.goal.compare(score, best) };
        self.sum_of_shares += standing.share;
        self.better += usize::from(standing.order.is_gt());
        self.worse += usize::from(standing.order.is_lt());
        Some(standing)
    }

    /// Writes the scores that are better than any before.
    pub fn store_bests(&self) -> Result<()> {
        self.bests.as_ref().map_or(Ok(()), Bests::store)
    }
}
