//! What the generator and the brute force have in common: their limits, and how they fail.

use crate::report::explanation::STDERR_LINES_AFTER_CRASH;
use crate::report::{Detail, Excerpt, words};
use judge_runner::process::{Limits, Run};
use judge_runner::{Captured, Rules};
use std::time::Duration;

const SHORTEST_TIME_LIMIT: Duration = Duration::from_secs(2);

pub fn limits(rules: &Rules) -> Limits {
    let cpu = rules.limits.cpu.max(SHORTEST_TIME_LIMIT);
    rules.limits.for_helper(cpu, 2 * cpu)
}

/// Says what went wrong with a run, if anything did.
pub fn describe_failure(run: &Run) -> Option<String> {
    let mut lines = vec![words::describe_fault(run.fault?)];
    lines.extend(stderr_after_crash(&run.stderr));
    Some(lines.join("\n"))
}

/// Shows the end of a crashed program's stderr, if it has any.
pub fn stderr_after_crash(stderr: &Captured) -> Vec<String> {
    let excerpt = Excerpt::of_stderr(stderr, STDERR_LINES_AFTER_CRASH, Detail::Short);
    if excerpt.lines.is_empty() { Vec::new() } else { excerpt.titled("stderr") }
}
