//! Runs a case again with overflow checks, and reads from the panic where a number has overflowed.

use crate::task::Task;
use anyhow::Result;
use judge_project::Problem;
use judge_runner::{Case, CommandLine, Outcome, Rules, judge_case};
use std::path::{Path, PathBuf};

/// A backtrace may follow the panic's message.
const PANIC_BYTES: usize = 32 << 10;

/// The line of the user's own code in which a number has overflowed.
pub struct Overflow {
    /// The path is from the problem's crate if the file is in there, and otherwise from the root.
    pub file: PathBuf,
    pub line: usize,
}

/// Judges `checked`, which is the task's solution with overflow checks.
pub fn find_overflow(
    task: &Task,
    checked: &CommandLine,
    case: &Case,
    rules: &Rules,
) -> Result<(Outcome, Option<Overflow>)> {
    // `sum()` overflows inside the standard library, so only a backtrace shows the user's line.
    let outcome = judge_case(&checked.clone().with_variable("RUST_BACKTRACE", "1"), case, rules)?;
    let stderr = String::from_utf8_lossy(&outcome.stderr.end(PANIC_BYTES)).into_owned();
    let overflow = places_of_overflow(&stderr).find_map(|(file, line)| {
        Some(Overflow { file: own_file(&task.solution.as_ref()?.problem, file)?, line })
    });
    Ok((outcome, overflow))
}

/// Returns `None` for a file of the standard library or of a published crate.
fn own_file(problem: &Problem, printed: &str) -> Option<PathBuf> {
    let root = &problem.workspace.root;
    let file = root.join(printed).canonicalize().ok()?;
    let is_in = |folder: &Path| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder));
    let crates = problem.workspace.crates_used_by(vec![problem.folder.clone()]);
    let shown = file.strip_prefix(&problem.folder).or(file.strip_prefix(root)).unwrap_or(&file);
    (is_in(root) || crates.iter().any(|folder| is_in(folder))).then(|| shown.into())
}

/// Returns the file and line of a panic for an overflow, and then those of its callers.
fn places_of_overflow(stderr: &str) -> impl Iterator<Item = (&str, usize)> {
    let panic = stderr.split("panicked at ").skip(1).find(|panic| {
        panic.lines().nth(1).is_some_and(|message| {
            message.starts_with("attempt to ") && message.ends_with(" overflow")
        })
    });
    let mut lines = panic.unwrap_or_default().lines();
    let places = lines
        .next()
        .into_iter()
        .chain(lines.filter_map(|line| line.trim_start().strip_prefix("at ")));
    places.filter_map(|place| {
        let (file_and_line, _column) = place.trim_end_matches(':').rsplit_once(':')?;
        let (file, line) = file_and_line.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    })
}
