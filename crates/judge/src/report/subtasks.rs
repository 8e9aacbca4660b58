//! Sums up a problem's cases by their folders, which is how packages hold subtasks.

use super::tally::Tally;
use super::words;
use crate::terminal::visible;
use judge_runner::{Case, Verdict};
use std::collections::HashMap;

/// The verdicts of each folder, in the order of their first cases.
#[derive(Default)]
pub struct Subtasks {
    tallies: Vec<(String, Tally)>,
    indices: HashMap<String, usize>,
}

impl Subtasks {
    pub fn add(&mut self, case: &Case, verdict: Verdict) {
        let folder = case.name.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let index = *self.indices.entry(folder.into()).or_insert_with(|| {
            self.tallies.push((folder.into(), Tally::default()));
            self.tallies.len() - 1
        });
        self.tallies[index].1.add(verdict, Some(case));
    }

    /// Returns a line for each folder, if there are several.
    pub fn lines(&self, problem: &str) -> Vec<String> {
        if self.tallies.len() < 2 {
            return Vec::new();
        }
        let line = |(folder, tally): &(String, Tally)| {
            let name = visible(format!("{problem}/{folder}"));
            format!("{name}: {}, {tally}", words::coloured(tally.verdict(), 0))
        };
        self.tallies.iter().map(line).collect()
    }
}
