//! Adds up a run's scores, and compares each with the best that an earlier run had on its input.

mod bests;

use anyhow::Result;
use bests::Bests;
use judge_runner::{Case, Goal, Score};
use std::cmp::Ordering;
use std::path::Path;

/// The scores of one run of one solution.
pub struct Scoreboard {
    goal: Goal,
    /// `None` if the run is neither compared nor remembered.
    bests: Option<Bests>,
    total: Score,
    cases: usize,
    sum_of_shares: f64,
    better: usize,
    worse: usize,
    /// How many inputs no earlier run has scored on.
    new: usize,
}

impl Scoreboard {
    /// `crate_folder` is where the bests are kept, if they are to be.
    pub fn new(goal: Goal, crate_folder: Option<&Path>) -> Result<Self> {
        Ok(Self {
            goal,
            bests: crate_folder.map(|folder| Bests::read(folder, goal)).transpose()?,
            total: Score::default(),
            cases: 0,
            sum_of_shares: 0.0,
            better: 0,
            worse: 0,
            new: 0,
        })
    }

    pub fn has_bests(&self) -> bool {
        self.bests.is_some()
    }

    /// Counts a case, which has no `score` if it failed. Returns the words for beside its verdict.
    pub fn add(&mut self, case: &Case, score: Option<Score>) -> String {
        self.cases += 1;
        let best = self.bests.as_mut().and_then(|bests| bests.submit(case, score));
        let Some(score) = score else {
            self.worse += usize::from(best.is_some());
            return String::new();
        };
        self.total = self.total + score;
        let Some(best) = best else {
            // The first score on an input is its best.
            self.sum_of_shares += 1.0;
            self.new += 1;
            return format!("score {score}");
        };
        let share = self.goal.share(score, best);
        self.sum_of_shares += share;
        let mut words = format!("score {score}, {} of the best", percent(share));
        match self.goal.compare(score, best) {
            Ordering::Greater => {
                self.better += 1;
                words += ", better";
            }
            Ordering::Less => {
                self.worse += 1;
                words += ", worse";
            }
            Ordering::Equal => {}
        }
        words
    }

    pub fn summary(&self) -> String {
        let mut summary = format!("total score {}", self.total);
        if self.has_bests() && self.cases > 0 {
            let mean = percent(self.sum_of_shares / self.cases as f64);
            summary +=
                &format!(", mean share {mean}; {} better, {} worse", self.better, self.worse);
            if self.new > 0 {
                summary += &format!(", {} with no earlier score", self.new);
            }
        }
        summary
    }

    /// Writes the scores that are better than any before.
    pub fn store_bests(&self) -> Result<()> {
        self.bests.as_ref().map_or(Ok(()), Bests::store)
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
