//! Reports the judging of one solution: a line for each case, and below it an explanation.

use super::block::{Block, Part};
use super::excerpt::Detail;
use super::explanation::{self, Explanation};
use super::screen::Screen;
use super::{Report, first_lines, package, rerun, words};
use crate::judging::{Event, Judged, Overflow, Purpose};
use crate::task::Task;
use crate::text::visible;
use anyhow::Result;
use judge_files::{shell_path, shell_word};
use judge_runner::{Case, Cause, Outcome, Verdict};
use serde_json::json;
use std::path::PathBuf;

/// A longer message of a compiler is cut.
const MESSAGE_LINES: usize = 40;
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
                self.screen
                    .iter_mut()
                    .for_each(|screen| screen.start_solution(task.found.cases.len()));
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
            Event::Finished(tally, scoreboard) => {
                let held_back = self.screen.as_mut().map(Screen::finish_solution);
                self.print(&held_back.unwrap_or_default())?;
                if !is_submission {
                    self.warn_about_unjudged_output(task, tally);
                    self.totals.finish_solution(task, scoreboard);
                }
            }
        }
        Ok(())
    }

    /// Adds a line to the failure that has just been explained.
    pub fn overflow(&mut self, overflow: &Overflow) -> Result<()> {
        self.print(&words::indented(&words::overflow(overflow)))
    }

    fn fail_as_a_whole(
        &mut self,
        task: &Task,
        outcome: &Outcome,
        log: Option<PathBuf>,
    ) -> Result<()> {
        self.screen.iter_mut().for_each(|screen| screen.start_solution(0));
        for index in 0..task.found.cases.len().max(1) {
            self.print_json(task, task.found.cases.get(index), outcome)?;
        }
        self.print(&words::entry(&visible(task.label()), outcome, "", &[]))?;
        let lines =
            first_lines(explanation::brief(outcome), MESSAGE_LINES, self.room(), log.as_deref());
        // Editors jump to a compiler's error only if that starts its line.
        let is_from_compiler = outcome.verdict() == Verdict::CompileError
            || lines.iter().any(|line| line.starts_with("error"));
        self.print(&if is_from_compiler {
            lines.join("\n") + "\n"
        } else {
            words::indented(&lines)
        })
    }

    /// Returns the terminal, unless the report is meant to be longer than that.
    fn screen_for(&mut self, task: &Task, purpose: Purpose) -> Option<&mut Screen> {
        let is_long = self.is_json || task.is_one_case || purpose == Purpose::Overview;
        self.screen.as_mut().filter(|_| !is_long)
    }

    /// Returns whether the case's line is printed at once, and left open for the test that a search may name.
    fn opens_line(&mut self, task: &Task, purpose: Purpose, outcome: &Outcome) -> bool {
        outcome.verdict().is_failure()
            && self.screen_for(task, purpose).is_none_or(|screen| !screen.has_explained_failure)
    }

    fn start_case(
        &mut self,
        task: &Task,
        purpose: Purpose,
        case: &Case,
        outcome: &Outcome,
    ) -> Result<()> {
        self.print_json(task, Some(case), outcome)?;
        if purpose != Purpose::Submission {
            self.totals.add_case(&label_of(task, case), case, outcome);
        }
        if self.opens_line(task, purpose, outcome) {
            self.print(&words::heading(&self.padded_label(task, case), outcome, ""))?;
        }
        Ok(self.stdout.flush()?)
    }

    fn finish_case(&mut self, task: &Task, purpose: Purpose, judged: &Judged) -> Result<()> {
        let Judged { case, outcome, .. } = *judged;
        let is_failure = outcome.verdict().is_failure();
        if !is_failure && (self.is_json || purpose == Purpose::Submission) {
            return Ok(());
        }
        let (is_open, note) = (self.opens_line(task, purpose, outcome), note_on(judged));
        let line = match is_open {
            true => format!("  {note}").trim_end().to_owned() + "\n",
            false => words::entry(&self.padded_label(task, case), outcome, &note, &[]),
        };
        // Each score is wanted, however many there are.
        let Some(screen) = self.screen_for(task, purpose).filter(|_| outcome.score.is_none())
        else {
            self.print(&line)?;
            return self.print(&words::indented(&explain(task, purpose, judged)?.lines()));
        };
        let Some(line) = screen.admit(line, is_failure) else {
            self.show_progress(&format!("judged {}", case.name));
            return Ok(());
        };
        self.print(&line)?;
        let Some(screen) = self.screen.as_mut().filter(|screen| !screen.has_explained_failure)
        else {
            return Ok(());
        };
        screen.has_explained_failure = is_failure;
        let room = if is_failure { screen.room() } else { screen.share() };
        let way_to_see_all = rerun::see_all(task, case).filter(|_| is_failure);
        let lines = explain(task, purpose, judged)?.lines_within(Some(room), way_to_see_all);
        if is_failure || room.holds(&lines) {
            self.print(&words::indented(&lines))?;
        }
        Ok(())
    }

    fn padded_label(&self, task: &Task, case: &Case) -> String {
        format!("{:1$}", label_of(task, case), self.totals.label_width)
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

/// Returns the words at the end of a case's line.
fn note_on(Judged { outcome, standing, test, .. }: &Judged) -> String {
    let mut notes =
        Vec::from_iter(test.iter().map(|test| format!("test {} of {}", test.number, test.count)));
    notes.extend(outcome.score.map(|score| words::score(score, standing.as_ref())));
    if outcome.verdict() == Verdict::Accepted {
        notes.extend(Some(words::summary(outcome)).filter(|note| !note.is_empty()));
    }
    notes.join("; ")
}

fn explain(task: &Task, purpose: Purpose, judged: &Judged) -> Result<Block> {
    let Judged { case, outcome, .. } = *judged;
    let verdict = outcome.verdict();
    let Some(kept) = &judged.kept else {
        let cause = verdict.is_failure().then(|| Part::Line(words::summary(outcome)));
        return Ok(Block { parts: Vec::from_iter(cause) });
    };
    let detail = match purpose {
        _ if task.is_one_case => Detail::Whole,
        Purpose::Overview => Detail::Short,
        _ => Detail::Long,
    };
    let explanation = Explanation::new(outcome, detail, kept);
    let mut block = match (verdict, judged.test) {
        _ if task.is_one_case && outcome.cost.is_some() => explanation.of_case(case)?,
        (Verdict::Accepted, _) => return Ok(explanation.of_stderr()),
        (Verdict::Error, _) => return Ok(explanation.of_outcome()),
        (Verdict::NotCompared, _) => explanation.of_both_outputs(case)?,
        (_, Ok(test)) => explanation.of_test(test)?,
        (_, Err(_)) => explanation.of_case(case)?,
    };
    block.extend(words::findings_on_test(judged.test));
    block.extend(words::ways_to_accept(task, outcome));
    block.extend(next_command(task, purpose, judged)?.map(visible));
    Ok(block)
}

/// Returns the line with the command that the user is likely to want after this case.
fn next_command(task: &Task, purpose: Purpose, judged: &Judged) -> Result<Option<String>> {
    let Judged { solution, case, outcome, .. } = *judged;
    let (rules, name) = (&task.plan()?.rules, shell_word(&case.name));
    Ok(match task.own_solution().filter(|_| task.request.directory.is_none()) {
        Some(own) if judged.test.is_ok() => {
            Some(format!("to save this test: {} FROM={name}", rerun::make(own, "case")))
        }
        Some(own) if outcome.verdict() == Verdict::NotCompared && case.answer().is_none() => {
            Some(format!("if that is right: {} CASE={name}", rerun::make(own, "accept")))
        }
        // The binary of a submission is about to be deleted.
        _ if task.is_one_case
            || purpose == Purpose::Submission
            || !outcome.verdict().is_failure() =>
        {
            None
        }
        _ if rules.is_interactive() => {
            let referee = if rules.validator().is_some() { "validator" } else { "interactor" };
            Some(format!("the {referee}'s input: {}", shell_path(&case.input)))
        }
        _ => Some(format!(
            "rerun: {}",
            rerun::run_on(task, solution, &case.input, task.request.debug)
        )),
    })
}
