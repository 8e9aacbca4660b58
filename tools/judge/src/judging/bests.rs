//! The file of a problem's best scores. Each line is `GOAL HASH SCORE CASE`.
//!
//! An input is known by its hash, so a case may be renamed, and a changed one starts afresh. The
//! case's name is there only for people.

use anyhow::{Context, Result};
use judge_files::{lock_folder, read_text, shell_path};
use judge_runner::{Case, Goal, Score};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const BESTS_FILE: &str = "best-scores.txt";
const HEADER: &str = "# The best score on each input. Delete this file to start afresh.";

/// The best scores from before a run, and the lines that the run will add.
///
/// They are stored compactly, since a judge that holds more memory starts programs more slowly.
pub struct Bests {
    path: PathBuf,
    goal: Goal,
    /// Each input's hash with its score, sorted by the hash.
    earlier: Vec<(u64, Score)>,
    new_lines: String,
}

/// A line of the file.
#[derive(Clone, Copy)]
struct Line<'a> {
    goal: Goal,
    hash: u64,
    score: Score,
    case: &'a str,
}

impl Bests {
    pub fn read(crate_folder: &Path, goal: Goal) -> Result<Self> {
        let path = crate_folder.join(BESTS_FILE);
        let mut earlier: Vec<(u64, Score)> = Vec::new();
        for_each_line(&read_if_any(&path)?, &path, |line| {
            earlier.extend((line.goal == goal).then_some((line.hash, line.score)));
        })?;
        // A merge may have left two lines for one input.
        earlier.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(goal.compare(b.1, a.1)));
        earlier.dedup_by_key(|(hash, _)| *hash);
        Ok(Self { path, goal, earlier, new_lines: String::new() })
    }

    /// Takes in a case's score, if it has one, and returns the best from before this run.
    pub fn submit(&mut self, case: &Case, score: Option<Score>) -> Option<Score> {
        let hash = case.input_hash().ok()?;
        let index = self.earlier.binary_search_by_key(&hash, |&(hash, _)| hash).ok();
        let best = index.map(|index| self.earlier[index].1);
        if let Some(score) = score
            && best.is_none_or(|best| self.goal.compare(score, best).is_gt())
        {
            let line = Line {
                goal: self.goal,
                hash,
                score,
                case: &case.name.replace(char::is_control, "?"),
            };
            self.new_lines += &line.to_text();
        }
        best
    }

    /// Reads the file again first, since another run may have written it meanwhile. Each input's
    /// line and each comment stay where they are.
    pub fn store(&self) -> Result<()> {
        if self.new_lines.is_empty() {
            return Ok(());
        }
        let _lock = lock_folder(&self.path.with_file_name(""))?;
        let old = read_if_any(&self.path)?;
        let text =
            format!("{}\n{}", if old.is_empty() { HEADER } else { old.trim_end() }, self.new_lines);
        let mut bests: BTreeMap<(Goal, u64), Line> = BTreeMap::new();
        for_each_line(&text, &self.path, |line| {
            let best = bests.entry((line.goal, line.hash)).or_insert(line);
            if line.goal.compare(line.score, best.score).is_gt() {
                let has_comment = best.case.contains('#');
                *best = Line { case: if has_comment { best.case } else { line.case }, ..line };
            }
        })?;
        let lines = text.lines().filter_map(|text| match Line::parse(text.trim()) {
            Some(line) => bests.remove(&(line.goal, line.hash)).map(Line::to_text),
            None => Some(format!("{text}\n")),
        });
        judge_files::replace(&self.path, String::from_iter(lines))
    }
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.splitn(4, ' ');
        let goal = fields.next()?.parse().ok()?;
        let hash = u64::from_str_radix(fields.next()?, 16).ok()?;
        let score = Score::parse(fields.next()?)?;
        Some(Self { goal, hash, score, case: fields.next().unwrap_or_default() })
    }

    fn to_text(self) -> String {
        format!("{} {:016x} {} {}\n", self.goal.name(), self.hash, self.score, self.case)
    }
}

fn read_if_any(path: &Path) -> Result<String> {
    if path.exists() { read_text(path) } else { Ok(String::new()) }
}

fn for_each_line<'a>(text: &'a str, path: &Path, mut visit: impl FnMut(Line<'a>)) -> Result<()> {
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if !line.is_empty() && !line.starts_with('#') {
            visit(Line::parse(line).with_context(|| {
                format!("{}:{}: expected `GOAL HASH SCORE CASE`", shell_path(path), index + 1)
            })?);
        }
    }
    Ok(())
}
