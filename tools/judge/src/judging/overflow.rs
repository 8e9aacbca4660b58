//! Runs a case again with overflow checks, and reads from the panic where a number has overflowed.

use crate::prepare;
use anyhow::Result;
use judge_project::{Profile, Solution};
use judge_runner::{Case, CommandLine, Outcome, Rules, judge_case};
use std::path::{Path, PathBuf};

/// A backtrace may follow the panic's message.
const PANIC_BYTES: usize = 32 << 10;

/// A solution that is built with overflow checks.
pub struct Checked<'a> {
    solution: &'a Solution<'a>,
    pub program: CommandLine,
}

/// The line of the user's own code in which a number has overflowed.
pub struct Overflow {
    /// The path is from the problem's crate if the file is in there, and otherwise from the root.
    pub file: PathBuf,
    pub line: usize,
}

impl<'a> Checked<'a> {
    pub fn build(solution: &'a Solution<'a>, tell: &mut prepare::Tell) -> Result<Self> {
        let built = prepare::solution_alone(solution, Profile::OverflowChecks, tell)?;
        let program =
            built.map_err(|failure| failure.into_error("the solution, with overflow checks,"))?;
        Ok(Self { solution, program })
    }

    pub fn judge(&self, case: &Case, rules: &Rules) -> Result<(Outcome, Option<Overflow>)> {
        // A sum that overflows panics inside the standard library, and only a backtrace leads out.
        let outcome =
            judge_case(&self.program.clone().with_variable("RUST_BACKTRACE", "1"), case, rules)?;
        let stderr = String::from_utf8_lossy(&outcome.stderr.end(PANIC_BYTES)).into_owned();
        let overflow = places_of_overflow(&stderr)
            .find_map(|(file, line)| Some(Overflow { file: self.own_file(file)?, line }));
        Ok((outcome, overflow))
    }

    fn own_file(&self, printed: &str) -> Option<PathBuf> {
        let problem = &self.solution.problem;
        let root = &problem.workspace.root;
        let file = root.join(printed).canonicalize().ok()?;
        let is_in =
            |folder: &Path| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder));
        let crates = problem.workspace.crates_used_by(vec![problem.folder.clone()]);
        (is_in(root) || crates.iter().any(|folder| is_in(folder))).then_some(())?;
        Some(file.strip_prefix(&problem.folder).or(file.strip_prefix(root)).unwrap_or(&file).into())
    }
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
