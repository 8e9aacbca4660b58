//! Tells what a stress test has found, and what it has not looked at.

use super::block::{Block, Part};
use super::excerpt::{Detail, Excerpt};
use super::explanation::{self, Explanation, stderr_after_crash};
use super::{Report, package, rerun, words};
use crate::judging::Kept;
use crate::stress::{Event, Gap, Input, Obstacle, Origin, Place, Saved, SearchSummary, Shrunk};
use crate::task::Task;
use crate::text::visible;
use anyhow::{Result, anyhow};
use judge_files::{open_text, shell_path};
use judge_runner::process::Run;

/// A brute force that is too slow above this size is slowed by a value, and not by a length.
const TINY_SIZE: usize = 2;
/// The advice for a brute force that is slow at every size.
const USE_LEN: &str = "in the generator, use `len` in place of `int` for the number that the \
    brute force counts up to, so that it grows with SIZE";

impl Report {
    pub fn stress(&mut self, task: &Task, event: Event) -> Result<()> {
        match event {
            Event::Started { seed } => {
                words::doubtful_tolerance(&task.plan()?.rules)
                    .iter()
                    .for_each(|doubt| self.warn(doubt));
                package::summary(task).map(|line| self.line(&line)).transpose()?;
                self.line(&format!(
                    "seed {seed} (repeat with {})",
                    rerun::flags(&format!("--seed {seed}"))
                ))?;
            }
            Event::Searching(SearchSummary { passed, largest_size, .. }) => {
                let inputs = passed.len();
                self.show_progress(&format!("{inputs} inputs, up to size {largest_size}"));
            }
            Event::Shrinking { bytes } => self.show_progress(&format!("shrinking: {bytes} bytes")),
            Event::TryingLargest => self.show_progress("trying the largest inputs"),
            Event::SearchPassed(summary) => self.print(&search_passed(summary))?,
            Event::LargestPassed { inputs, checks_answers, slowest, generator_command } => {
                let what = if checks_answers { "failure" } else { "crash or broken limit" };
                self.line(&format!("no {what} in {inputs} of the largest inputs"))?;
                let (time, limit) = (slowest.cpu.as_millis(), task.plan()?.rules.limits.cpu);
                let memory = slowest.memory_kib as f64 / 1024.0;
                self.line(&format!(
                    "slowest: {time} ms of {limit:?}, {memory:.1} MiB, from `{generator_command}`"
                ))?;
            }
            Event::UnjudgedOutput => self.warn(words::UNJUDGED_OUTPUT),
            Event::NotChecked(gap) => {
                self.print(&format!("not checked: {}\n", describe_gap(gap)))?
            }
            Event::FailsByOverflow(overflow) => self.overflow(&overflow)?,
            Event::Overflow { overflow, saved } => {
                self.line("warning: the solution crashes with overflow checks on")?;
                let lines = [words::overflow(&overflow), where_saved(task, &saved, true)?];
                self.print(&words::indented(&lines.concat()))?;
            }
            Event::Failed { origin, shrunk, kept, saved } => {
                self.failure(task, origin, shrunk, &kept, &saved)?
            }
            Event::Stopped(obstacle) => {
                self.error(&anyhow!(describe_obstacle(obstacle)?.join("\n")))
            }
        }
        Ok(())
    }

    fn failure(
        &mut self,
        task: &Task,
        origin: Origin,
        shrunk: &Shrunk,
        kept: &Kept,
        saved: &Saved,
    ) -> Result<()> {
        let Shrunk { failure, first_length, runs, is_out_of_time } = shrunk;
        let mut history = match origin {
            Origin::Search { inputs } => format!("found at input {inputs}"),
            Origin::Largest { command } => format!("found with `{command}`"),
        };
        if *runs > 0 {
            let length = failure.input.digest.length;
            history += &format!("; from {first_length} to {length} bytes in {runs} more runs");
        }
        if *is_out_of_time {
            history += &format!(
                "; more time, as with {}, may shrink it further",
                rerun::flags("--duration 60")
            );
        }
        self.line(&history)?;

        let input = Excerpt::head(failure.input.case.open_input()?, Detail::Long)?;
        let mut block = Block { parts: vec![Part::Text("input".into(), input)] };
        if let Some(answer) = failure.input.case.answer() {
            block.parts.push(Part::Text(
                "brute force".into(),
                Excerpt::head(open_text(&answer)?, Detail::Long)?,
            ));
        }
        block
            .parts
            .extend(Explanation::new(&failure.outcome, Detail::Long, kept).of_solution().parts);
        block.extend(words::ways_to_accept(task, &failure.outcome));
        block.extend(where_saved(task, saved, task.request.debug)?);
        let lines = block.lines_within(self.room(), None);
        let label = format!("at size {}", failure.input.arguments.size);
        self.print(&words::entry(&label, &failure.outcome, "", &lines))
    }
}

fn search_passed(summary: &SearchSummary) -> String {
    let note = match summary.size_cap_of_brute {
        None => String::new(),
        Some(..=TINY_SIZE) => {
            format!("; the brute force is too slow for larger inputs:\n    {USE_LEN}")
        }
        Some(_) => "; the brute force is too slow for larger inputs".into(),
    };
    format!(
        "no failure in {} different inputs, up to size {}{note}\n",
        summary.passed.len(),
        summary.largest_size
    )
}

fn describe_gap(gap: Gap) -> String {
    match gap {
        Gap::Answers => "the answers, as there is no brute force, checker or interactor".into(),
        Gap::AnyAnswer => {
            "the answers, as the problem has compare = \"none\" and no checker".into()
        }
        Gap::AnswerFile => {
            "whatever the checker needs an answer file for, as there is no brute force".into()
        }
        Gap::Checker(outcome) => {
            let failure = explanation::brief(outcome).join("\n    ");
            format!(
                "the answers, as the checker fails without a brute force's answer:\n    {failure}"
            )
        }
        Gap::LargestInputs => "the largest inputs, as the generator does not use jury".into(),
        Gap::LargestInput { command, outcome } => {
            format!(
                "the input from `{}`: {}",
                visible(command),
                explanation::brief(outcome).join("\n    ")
            )
        }
        Gap::OverflowsOfCommand => "overflows, as the solution is a command".into(),
        Gap::OverflowsOverLimit(outcome) => {
            format!("overflows, as the build with overflow checks {}", words::summary(outcome))
        }
    }
}

fn describe_obstacle(obstacle: &Obstacle) -> Result<Vec<String>> {
    let failure = |subject: String, run: &Run| {
        let fault = run.fault.map(words::describe_fault).unwrap_or_default();
        [vec![format!("{subject}: {fault}")], stderr_after_crash(&run.stderr)].concat()
    };
    let (mut lines, advice) = match obstacle {
        Obstacle::Generator { command, run, is_too_large } => (
            failure(format!("the generator failed, as `{command}`"), run),
            is_too_large.then(|| {
                "if nested lengths multiply, state their total with `random.split`".into()
            }),
        ),
        Obstacle::Brute { command, input, run, is_too_slow } => (
            [
                failure(format!("the brute force failed, on the input from `{command}`"), run),
                start_of(input)?,
            ]
            .concat(),
            is_too_slow.then(|| {
                format!("the brute force is too slow even at the smallest size: {USE_LEN}")
            }),
        ),
        Obstacle::Referee { input, outcome } => {
            ([explanation::brief(outcome), start_of(input)?].concat(), None)
        }
    };
    lines.extend(advice);
    Ok(lines)
}

fn start_of(input: &Input) -> Result<Vec<String>> {
    Ok(Excerpt::head(input.case.open_input()?, Detail::Long)?.titled("input"))
}

/// Returns the lines that say where an input is, and how to run the solution on it.
fn where_saved(task: &Task, saved: &Saved, debug: bool) -> Result<Vec<String>> {
    let path = shell_path(&saved.input);
    let news = match saved.place {
        Place::NewCase => format!("saved as {path}"),
        Place::CaseGivenAnswer => {
            format!("this is the case {path}, which now has the brute force's answer")
        }
        Place::KnownCase => format!("this is already the case {path}"),
        Place::DisputedCase => {
            format!("the brute force disagrees with the expected file of the case {path}")
        }
        Place::AsideAsLarge => format!("saved as {path}, as it is too large for testdata/"),
        Place::AsideWithNoAnswer => format!("saved as {path}, with no trusted answer"),
    };
    let command = match task.plan()?.rules.is_interactive() {
        // Only the judge can repeat a dialogue.
        true => rerun::test_on(task, saved.input.parent().unwrap_or(&saved.input), debug),
        false => rerun::run_on(task, &saved.solution, &saved.input, debug),
    };
    Ok(vec![visible(news), visible(format!("rerun: {command}"))])
}
