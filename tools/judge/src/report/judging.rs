//! Reports the judging of one solution: a line for each case, and below it an explanation.

use super::excerpt::Detail;
use super::explanation::{self, Explanation};
use super::{Report, package, rerun, words};
use crate::judging::{COMPILER_MESSAGE_LINES, Event, Judged, Kept, Located, Overflow, Purpose};
use crate::task::Task;
use crate::text::visible;
use anyhow::Result;
use judge_files::{shell_path, shell_word};
use judge_runner::{Case, Cause, CommandLine, Outcome, Verdict};
use serde_json::json;
use std::path::PathBuf;

/// Case names are padded to the longest of their problem, within these widths.
const NARROWEST_LABEL: usize = 36;
const WIDEST_LABEL: usize = 56;

impl Report {
    pub fn judging(&mut self, task: &Task, purpose: Purpose, event: Event) -> Result<()> {
        // A submission's warnings come after it has been copied, and it has no totals.
        let is_submission = purpose == Purpose::Submission;
        match event {
            Event::Started => {
                let widths =
                    task.found.cases.iter().map(|case| label_of(task, case).chars().count());
                self.totals.label_width =
                    widths.max().unwrap_or(0).clamp(NARROWEST_LABEL, WIDEST_LABEL);
                if !is_submission {
                    package::summary(task).map(|line| self.line(&line)).transpose()?;
                    self.warn_about(task);
                }
            }
            Event::NoCases(rules) => {
                let cause = Cause::Error(words::no_cases(&task.cases_folder, &task.found, rules));
                self.fail_as_a_whole(task, &Outcome::new(cause), None)?;
            }
            Event::Stopped(outcome, log) => self.fail_as_a_whole(task, outcome, log)?,
            Event::Verdict(case, outcome) => self.start_case(task, purpose, case, outcome)?,
            Event::Judged(judged) => self.finish_case(task, purpose, &judged)?,
            Event::MayHaveOverflowed(..) => {}
            Event::Finished(..) if is_submission => {}
            Event::Excused(Judged { case, .. })
                if self.warnings.contains(&words::unchecked(task, case)) => {}
            Event::Excused(Judged { case, outcome, kept, .. }) => {
                match is_submission {
                    true => self.line(&format!("{} is not checked", label_of(task, case)))?,
                    false => self.warn(&words::unchecked(task, case)),
                }
                let lines =
                    Explanation::new(outcome, Detail::Long, &kept.unwrap_or_default()).of_output();
                self.print(&words::indented(&lines))?;
            }
            Event::Finished(tally, scoreboard) => {
                self.warn_about_unjudged_output(task, tally);
                self.totals.finish_solution(task, scoreboard);
            }
        }
        Ok(())
    }

    /// Adds a line to the failure that has just been explained.
    pub fn overflow(&mut self, overflow: &Overflow) -> Result<()> {
        self.print(&words::indented(&[words::overflow(overflow)]))
    }

    fn fail_as_a_whole(
        &mut self,
        task: &Task,
        outcome: &Outcome,
        log: Option<PathBuf>,
    ) -> Result<()> {
        for index in 0..task.found.cases.len().max(1) {
            self.print_json(task, task.found.cases.get(index), outcome)?;
        }
        let mut lines = explanation::brief(outcome);
        if let cut @ 1.. = lines.len().saturating_sub(COMPILER_MESSAGE_LINES) {
            lines.truncate(COMPILER_MESSAGE_LINES);
            lines.push(match log {
                Some(path) => visible(format!("({cut} more lines are in {})", shell_path(&path))),
                None => format!("({cut} more lines cut)"),
            });
        }
        let heading = words::entry(&visible(task.label()), outcome, "", &[]);
        // Editors jump to a compiler's error only if that starts its line.
        let is_from_compiler = outcome.verdict() == Verdict::CompileError
            || lines.iter().any(|line| line.starts_with("error"));
        self.print(
            &(heading
                + &if is_from_compiler {
                    lines.join("\n") + "\n"
                } else {
                    words::indented(&lines)
                }),
        )
    }

    /// A failure's line is left open, for the test that a search may name. Any other comes whole.
    fn start_case(
        &mut self,
        task: &Task,
        purpose: Purpose,
        case: &Case,
        outcome: &Outcome,
    ) -> Result<()> {
        let label = label_of(task, case);
        self.print_json(task, Some(case), outcome)?;
        if purpose != Purpose::Submission {
            self.totals.add_case(&label, case, outcome);
        }
        if outcome.verdict() == Verdict::Accepted {
            return Ok(());
        }
        self.print(&words::heading(&format!("{label:0$}", self.totals.label_width), outcome, ""))?;
        Ok(self.stdout.flush()?)
    }

    fn finish_case(&mut self, task: &Task, purpose: Purpose, judged: &Judged) -> Result<()> {
        let Judged { case, outcome, standing, located, .. } = judged;
        if outcome.verdict() != Verdict::Accepted {
            let test = located
                .map(|located| format!("  test {} of {}", located.test.number, located.test.count));
            self.print(&format!("{}\n", test.unwrap_or_default()))?;
            return self.print(&words::indented(&explain(task, purpose, judged)?));
        }
        if self.is_json || purpose == Purpose::Submission {
            return Ok(());
        }
        let mut notes =
            Vec::from_iter(outcome.score.map(|score| words::score(score, standing.as_ref())));
        notes.extend(Some(words::summary(outcome)).filter(|note| !note.is_empty()));
        let label = format!("{:1$}", label_of(task, case), self.totals.label_width);
        self.print(&words::entry(
            &label,
            outcome,
            &notes.join("; "),
            &explain(task, purpose, judged)?,
        ))
    }

    fn print_json(&mut self, task: &Task, case: Option<&Case>, outcome: &Outcome) -> Result<()> {
        if !self.is_json {
            return Ok(());
        }
        let cost = outcome.cost.unwrap_or_default();
        let mut object = json!({
            "problem": task.name,
            "case": case.map(|case| &case.name),
            "verdict": outcome.verdict().code(),
            "cpu_ms": cost.cpu.as_millis() as u64,
            "wall_ms": cost.wall.as_millis() as u64,
            "memory_kib": cost.memory_kib,
        })
        .to_string();
        if task.plan.as_ref().is_ok_and(|plan| plan.rules.goal.is_some()) {
            // The number goes in as text, since serde_json has no integers of over 64 bits.
            let score = outcome.score.map_or("null".into(), |score| score.to_string());
            object.insert_str(object.len() - 1, &format!(",\"score\":{score}"));
        }
        self.bytes(format!("{object}\n").as_bytes())
    }
}

pub(super) fn label_of(task: &Task, case: &Case) -> String {
    visible(format!("{}/{}", task.label(), case.name))
}

fn explain(task: &Task, purpose: Purpose, judged: &Judged) -> Result<Vec<String>> {
    let Judged { solution, case, outcome, .. } = *judged;
    let verdict = outcome.verdict();
    let Some(kept) = &judged.kept else {
        return Ok(Vec::from_iter((verdict != Verdict::Accepted).then(|| words::summary(outcome))));
    };
    let detail = match purpose {
        _ if task.is_one_case => Detail::Whole,
        Purpose::Overview => Detail::Short,
        _ => Detail::Long,
    };
    if let Some(located) = judged.located {
        return explain_test(task, solution, located, detail, kept);
    }
    let explanation = Explanation::new(outcome, detail, kept);
    let mut lines = match verdict {
        _ if task.is_one_case && outcome.cost.is_some() => explanation.of_case(case)?,
        Verdict::Accepted => return Ok(explanation.of_stderr()),
        Verdict::Error => return Ok(explanation.of_outcome()),
        _ => explanation.of_case(case)?,
    };
    lines.extend(words::way_to_allow(task, outcome));
    // The binary of a submission is about to be deleted.
    if !task.is_one_case && purpose != Purpose::Submission {
        let rules = &task.plan()?.rules;
        let referee = if rules.validator().is_some() { "validator" } else { "interactor" };
        lines.push(visible(match rules.is_interactive() {
            true => format!("the {referee}'s input: {}", shell_path(&case.input)),
            false => {
                format!("rerun: {}", rerun::run_on(task, solution, &case.input, task.request.debug))
            }
        }));
    }
    Ok(lines)
}

/// Shows one test of a case, or the few that it takes to fail.
fn explain_test(
    task: &Task,
    program: &CommandLine,
    located: &Located,
    detail: Detail,
    kept: &Kept,
) -> Result<Vec<String>> {
    let Located { test, case, outcome } = located;
    let mut lines = Vec::new();
    if test.first < test.number {
        lines.push("it passes alone, so something is left over from an earlier test".into());
        lines.push(format!("these are tests {} to {}, which still fail", test.first, test.number));
    }
    lines.extend(Explanation::new(outcome, detail, kept).of_case(case)?);
    lines.extend(words::way_to_allow(task, outcome));
    lines.push(visible(match task.own_solution() {
        Some(solution) => {
            format!("to keep it: {} FROM={}", rerun::make(solution, "case"), shell_word(&case.name))
        }
        None => format!("rerun: {}", rerun::run_on(task, program, &case.input, task.request.debug)),
    }));
    Ok(lines)
}
