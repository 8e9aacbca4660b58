//! Takes the limits that a page has corrected, unless the user has set those keys since the import.

use crate::scaffold::{self, Key};
use anyhow::Result;
use judge_files::{digest, has_digest_of};
use judge_project::Problem;
use std::path::PathBuf;
use toml_edit::Value;

/// The page's limits that differ from the problem's.
#[derive(Default)]
pub struct Corrections {
    pub taken: Vec<Key>,
    pub passed_over: Vec<Key>,
}

/// Notes the value that an import has left in each key.
pub fn note(problem: &Problem, keys: &[&str]) -> Result<()> {
    keys.iter().try_for_each(|key| {
        judge_files::replace(&record(problem, key), digest(stored(problem, key)))
    })
}

pub fn correct(problem: &Problem, on_page: Vec<Key>) -> Result<Corrections> {
    let mut corrections = Corrections::default();
    if problem.manifest().is_err() {
        return Ok(corrections);
    }
    for (key, value) in on_page {
        let own = stored(problem, key);
        if own == number(&value) {
            note(problem, &[key])?;
        } else if own.is_none() && !record(problem, key).exists()
            || has_digest_of(&record(problem, key), own)
        {
            corrections.taken.push((key, value));
        } else {
            corrections.passed_over.push((key, value));
        }
    }
    if !corrections.taken.is_empty() {
        scaffold::set_keys(problem, &corrections.taken)?;
        note(problem, &Vec::from_iter(corrections.taken.iter().map(|&(key, _)| key)))?;
    }
    Ok(corrections)
}

fn record(problem: &Problem, key: &str) -> PathBuf {
    problem.workspace.records_folder("limits").join(digest((&problem.folder, key)))
}

fn stored(problem: &Problem, key: &str) -> Option<String> {
    number(problem.manifest().ok()?.get(&["package", "metadata", "judge", key])?.as_value()?)
}

/// Returns the same text for `2` and `2.0`.
fn number(value: &Value) -> Option<String> {
    Some(value.as_float().or(value.as_integer().map(|whole| whole as f64))?.to_string())
}
