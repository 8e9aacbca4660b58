//! Takes the limits that a page has corrected, unless the user has set those keys since the import.
//!
//! An imported limit has a comment that repeats its value. While the two agree, the value is the page's.

use crate::scaffold::{self, Key};
use anyhow::Result;
use judge_project::Problem;
use toml_edit::{Item, Value};

const COMMENT_START: &str = " # imported as ";

/// The page's limits that differ from the problem's.
#[derive(Default)]
pub struct Corrections {
    pub taken: Vec<Key>,
    pub passed_over: Vec<Key>,
}

/// Gives a page's limit its comment.
pub fn marked(limit: Value) -> Value {
    let comment = format!("{COMMENT_START}{limit}");
    limit.decorated(" ", comment)
}

pub fn correct(problem: &Problem, on_page: Vec<Key>) -> Result<Corrections> {
    let mut corrections = Corrections::default();
    let Ok(manifest) = problem.manifest() else { return Ok(corrections) };
    let document = manifest.to_editable();
    for (key, limit) in on_page {
        match document["package"]["metadata"]["judge"].get(key).and_then(Item::as_value) {
            Some(own) if number(own) == number(&limit) => {}
            Some(own) if number(own) != as_imported(own) => {
                corrections.passed_over.push((key, limit))
            }
            _ => corrections.taken.push((key, limit)),
        }
    }
    if !corrections.taken.is_empty() {
        scaffold::set_keys(problem, &corrections.taken)?;
    }
    Ok(corrections)
}

fn as_imported(limit: &Value) -> Option<f64> {
    limit.decor().suffix()?.as_str()?.strip_prefix(COMMENT_START)?.trim_end().parse().ok()
}

/// Returns the same for `2` and `2.0`.
fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}
