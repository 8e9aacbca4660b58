//! Explains an outcome: its cause, the case's files, and what the programs have printed.

use super::block::{Block, Part};
use super::excerpt::{Detail, Excerpt};
use super::{mismatch, words};
use crate::judging::Kept;
use crate::text::{visible, visible_lines};
use anyhow::Result;
use judge_bytes::Captured;
use judge_files::shell_path;
use judge_runner::locate::FailingTest;
use judge_runner::process::Fault;
use judge_runner::{Case, Cause, Outcome, Remark, Verdict};
use std::path::{Path, PathBuf};

const OUTPUT_LINES: usize = 5;
const STDERR_LINES: usize = 3;
/// A panic's message takes several lines.
const STDERR_LINES_AFTER_CRASH: usize = 8;
const DIALOGUE_LINES: usize = 10;
/// Where one problem is judged, its stderr and its dialogue get this many lines.
const SCREEN_LINES: usize = 40;
const DEADLOCK_HINT: &str = "or the solution waits for the end of input, as contest-io does";
const EMPTY_ANSWER_HINT: &str = "the case has no expected file, so an empty one was given";

/// States the cause in full, with a little of what the programs have printed.
pub fn brief(outcome: &Outcome) -> Vec<String> {
    Explanation::new(outcome, Detail::Short, &Kept::default()).of_outcome().lines()
}

/// Shows the end of a crashed program's stderr, if it has any.
pub fn stderr_after_crash(stderr: &Captured) -> Vec<String> {
    let excerpt = Excerpt::of_stderr(stderr, STDERR_LINES_AFTER_CRASH, Detail::Short);
    if excerpt.lines.is_empty() { Vec::new() } else { excerpt.titled("stderr") }
}

/// Builds the lines below one verdict. They are safe to print.
pub struct Explanation<'a> {
    outcome: &'a Outcome,
    detail: Detail,
    kept: &'a Kept,
    block: Block,
}

impl<'a> Explanation<'a> {
    pub fn new(outcome: &'a Outcome, detail: Detail, kept: &'a Kept) -> Self {
        Self { outcome, detail, kept, block: Block::default() }
    }

    /// Shows what the solution has printed, and no cause.
    pub fn of_output(mut self) -> Block {
        self.add_head_of_output("output");
        self.add_stderr(SCREEN_LINES);
        self.block
    }

    /// Shows an output that was not compared, below the expected one if the case has that.
    pub fn of_both_outputs(mut self, case: &Case) -> Result<Block> {
        if let Some(answer) = case.answer() {
            self.add_file("expected", &answer, Excerpt::head(case.open(&answer)?, self.detail)?);
        }
        Ok(self.of_output())
    }

    /// Shows only the end of stderr, for an accepted case.
    pub fn of_stderr(mut self) -> Block {
        self.add_stderr(STDERR_LINES);
        self.block
    }

    /// Shows the case's files, and then the outcome.
    pub fn of_case(mut self, case: &Case) -> Result<Block> {
        self.add_file("input", &case.input, Excerpt::head(case.open_input()?, self.detail)?);
        if let Some(answer) = case.answer() {
            let expected = Excerpt::head(case.open(&answer)?, self.detail)?;
            let is_wanted = match self.detail {
                Detail::Short => false,
                Detail::Long => expected.cut.is_none() && self.hides_part_of_answer(),
                Detail::Whole => true,
            };
            if is_wanted {
                self.add_file("expected", &answer, expected);
            }
        }
        Ok(self.of_outcome())
    }

    /// Shows one test's input, its output unless the table of the difference has that, and the cause.
    pub fn of_test(mut self, test: &FailingTest) -> Result<Block> {
        let title = match test.lines.lines().count() {
            0 | 1 => format!("input, line {}", test.first_line),
            count => format!("input, lines {} to {}", test.first_line, test.first_line + count - 1),
        };
        self.add_text(&title, Excerpt::head(test.lines.as_bytes(), self.detail)?);
        if !test.output.is_empty() && !matches!(self.outcome.cause, Cause::Differs { .. }) {
            self.add_text("output", Excerpt::head(test.output.as_bytes(), self.detail)?);
        }
        self.add_stderr(self.count(STDERR_LINES));
        self.add_cause();
        Ok(self.block)
    }

    /// Shows the solution's output if it helps, the cause, and what else the programs have printed.
    pub fn of_outcome(mut self) -> Block {
        self.add_input_of_run();
        if self.is_start_of_output_telling() {
            self.add_start_of_output();
        }
        self.with_cause()
    }

    /// Like `of_outcome`, but always shows the output, which a stress test sets beside the brute force's.
    pub fn of_solution(mut self) -> Block {
        self.add_input_of_run();
        if self.is_start_of_output_telling() {
            self.add_head_of_output("solution");
        }
        self.with_cause()
    }

    fn add_input_of_run(&mut self) {
        if let (Some(number), Some(input)) = (self.outcome.run, &self.outcome.run_input)
            && let Ok(excerpt) = Excerpt::head(input.reader(), self.detail)
        {
            self.add_text(&format!("input of run {number}"), excerpt);
        }
    }

    /// A dialogue already includes the output, and after a crash the output's end says more than its start.
    fn is_start_of_output_telling(&self) -> bool {
        self.outcome.transcript.is_none()
            && self.outcome.verdict() != Verdict::RuntimeError
            && !matches!(self.outcome.cause, Cause::NoOutputFile(_))
    }

    /// The cause comes last, so that no long stderr pushes it off the screen.
    fn with_cause(mut self) -> Block {
        let outcome = self.outcome;
        let has_crashed = outcome.verdict() == Verdict::RuntimeError;
        if let Some(dialogue) = &outcome.transcript {
            let excerpt = Excerpt::tail(dialogue, self.count(DIALOGUE_LINES), self.detail);
            self.add_printed("dialogue", &self.kept.dialogue, excerpt);
        } else {
            if !self.is_start_of_output_telling() && outcome.output.size() > 0 {
                let excerpt = Excerpt::tail(&outcome.output, self.count(OUTPUT_LINES), self.detail);
                self.add_printed("output", &self.kept.output, excerpt);
            }
            self.add_stderr(self.count(if has_crashed {
                STDERR_LINES_AFTER_CRASH
            } else {
                STDERR_LINES
            }));
        }
        self.add_cause();
        self.block
    }

    /// Returns how many lines of a text to show: `short` if several problems are judged, or else a screen.
    fn count(&self, short: usize) -> usize {
        if self.detail == Detail::Short { short } else { SCREEN_LINES }
    }

    /// Returns whether the answer is wrong, and the table of the difference does not show all of it.
    fn hides_part_of_answer(&self) -> bool {
        match &self.outcome.cause {
            Cause::Differs { mismatch, .. } => !mismatch::shows_all(mismatch),
            _ => {
                self.outcome.verdict() == Verdict::WrongAnswer && self.outcome.transcript.is_none()
            }
        }
    }

    fn add_start_of_output(&mut self) {
        let output = &self.outcome.output;
        let is_unchecked = matches!(self.outcome.cause, Cause::Unchecked { .. });
        let is_wrong = self.hides_part_of_answer();
        let is_sample = self.detail == Detail::Long
            && Excerpt::head(output.reader(), self.detail)
                .is_ok_and(|excerpt| excerpt.cut.is_none());
        if is_unchecked || self.detail == Detail::Whole || is_wrong && is_sample {
            self.add_head_of_output("output");
        } else if output.size() > 0 && (is_wrong || matches!(self.outcome.cause, Cause::Fault(_))) {
            match &self.kept.output {
                Some(path) => self.add_path("the output is in", path),
                None => self.add_head_of_output("output"),
            }
        }
    }

    fn add_head_of_output(&mut self, title: &str) {
        if let Ok(excerpt) = Excerpt::head(self.outcome.output.reader(), self.detail) {
            self.add_printed(title, &self.kept.output, excerpt);
        }
    }

    fn add_cause(&mut self) {
        let outcome = self.outcome;
        let remark = outcome.remark.as_ref().map(|Remark { referee, text }| {
            (referee, Excerpt::tail(text, words::REMARK_LINES, self.detail))
        });
        let remark = remark.filter(|(.., excerpt)| !excerpt.lines.is_empty());
        match &outcome.cause {
            Cause::Accepted => {}
            Cause::Rejected(_) if remark.is_some() => {}
            Cause::CompileError(message) | Cause::Error(message) => {
                self.block.extend(visible_lines(message.trim_end().as_bytes()));
            }
            Cause::Differs { mismatch, .. } => self.block.parts.extend(mismatch::table(mismatch)),
            _ => self.block.parts.push(Part::Line(words::summary(outcome))),
        }
        if let Cause::Fault(Fault::Deadlock(_)) = outcome.cause {
            self.block.parts.push(Part::Line(DEADLOCK_HINT.into()));
        }
        if let Some((referee, excerpt)) = remark {
            let title = format!("the {} says", referee.name());
            self.add_printed(&title, &self.kept.remark, excerpt);
        }
        let may_need_answer =
            matches!(outcome.cause, Cause::Rejected(_) | Cause::RefereeFailed(..));
        if outcome.had_empty_answer && may_need_answer {
            self.block.parts.push(Part::Line(EMPTY_ANSWER_HINT.into()));
        }
    }

    fn add_stderr(&mut self, count: usize) {
        let stderr = &self.outcome.stderr;
        let excerpt = Excerpt::of_stderr(stderr, count, self.detail);
        if !excerpt.lines.is_empty() {
            self.add_printed("stderr", &self.kept.stderr, excerpt);
        }
    }

    fn add_file(&mut self, title: &str, path: &Path, excerpt: Excerpt) {
        let is_cut = excerpt.cut.is_some();
        self.add_text(title, excerpt);
        if is_cut {
            self.add_path("all of it is in", path);
        }
    }

    fn add_printed(&mut self, title: &str, kept: &Option<PathBuf>, excerpt: Excerpt) {
        let rest = kept.as_ref().filter(|_| excerpt.cut.is_some());
        self.add_text(title, excerpt);
        rest.into_iter().for_each(|path| self.add_path("the rest is in", path));
    }

    /// If a table or a crash explains the failure, a small screen leaves out the two outputs first.
    fn add_text(&mut self, title: &str, excerpt: Excerpt) {
        let is_explained = matches!(self.outcome.cause, Cause::Differs { .. } | Cause::Fault(_));
        let part = if is_explained && matches!(title, "expected" | "output") {
            Part::Extra
        } else {
            Part::Text
        };
        self.block.parts.push(part(title.into(), excerpt));
    }

    fn add_path(&mut self, words: &str, path: &Path) {
        self.block.parts.push(Part::Path(visible(format!("{words} {}", shell_path(path)))));
    }
}
