//! Reports the outcomes of one solution, and adds them to the whole report's totals.

use super::explanation::{self, Explanation};
use super::kept_files::{KeptFiles, Stream};
use super::subtasks::Subtasks;
use super::{Detail, Report, SlowestCase, Style, Tally, words};
use crate::scores::Scoreboard;
use crate::terminal::visible;
use anyhow::Result;
use judge_files::shell_path;
use judge_runner::{Case, Cause, CommandLine, Outcome, Rules, Verdict};
use serde_json::json;
use std::io::{self, Write};

/// Later failures of a problem get one line each, so that the first ones stay on the screen.
const DETAILED_FAILURES: usize = 3;
const COMPILER_MESSAGE_LINES: usize = 40;
/// Case names are padded to the longest of their problem, within these widths.
const NARROWEST_LABEL: usize = 36;
const WIDEST_LABEL: usize = 56;

/// What a section is told of its solution.
pub struct SectionSetup {
    pub problem: String,
    /// The problem's name, with that of a second solution.
    pub label: String,
    pub files: KeptFiles,
    pub scoreboard: Option<Scoreboard>,
}

/// The part of a report that is about one solution.
pub struct Section<'a> {
    report: &'a mut Report,
    setup: SectionSetup,
    label_width: usize,
    detailed_failures: usize,
    has_unjudged_output: bool,
    subtasks: Subtasks,
    tally: Tally,
}

impl SectionSetup {
    fn label_of(&self, case: &Case) -> String {
        visible(format!("{}/{}", self.label, case.name))
    }
}

impl<'a> Section<'a> {
    pub fn start(report: &'a mut Report, setup: SectionSetup, cases: &[Case]) -> Self {
        let widest = cases.iter().map(|case| setup.label_of(case).chars().count()).max();
        Self {
            report,
            setup,
            label_width: widest.unwrap_or(0).clamp(NARROWEST_LABEL, WIDEST_LABEL),
            detailed_failures: 0,
            has_unjudged_output: false,
            subtasks: Subtasks::default(),
            tally: Tally::default(),
        }
    }

    /// Reports an outcome that holds for all of the cases, such as a compile error.
    pub fn fail_as_a_whole(mut self, cases: &[Case], outcome: &Outcome) -> Result<Tally> {
        for index in 0..cases.len().max(1) {
            self.count(outcome.verdict(), None);
            self.print_json(cases.get(index), outcome)?;
        }
        let mut lines = explanation::brief(outcome);
        if let cut @ 1.. = lines.len().saturating_sub(COMPILER_MESSAGE_LINES) {
            let kept = self.setup.files.keep_message(&lines.join("\n"));
            lines.truncate(COMPILER_MESSAGE_LINES);
            lines.push(match kept {
                Some(path) => visible(format!("({cut} more lines are in {})", shell_path(&path))),
                None => format!("({cut} more lines cut)"),
            });
        }
        self.report.print(&words::entry(&visible(&self.setup.label), outcome, "", &lines))?;
        Ok(self.tally)
    }

    pub fn case(
        &mut self,
        case: &Case,
        solution: &CommandLine,
        rules: &Rules,
        outcome: &Outcome,
    ) -> Result<()> {
        let label = self.setup.label_of(case);
        if self.report.excuses_unchecked && matches!(outcome.cause, Cause::Unchecked { .. }) {
            return self.excuse(case, outcome);
        }
        let verdict = outcome.verdict();
        self.count(verdict, Some(case));
        self.subtasks.add(case, verdict);
        self.has_unjudged_output |= outcome.has_unjudged_output;
        self.print_json(Some(case), outcome)?;
        if let Some(cost) = outcome.cost
            && self.report.slowest.as_ref().is_none_or(|slowest| cost.cpu > slowest.cpu)
        {
            self.report.slowest = Some(SlowestCase { label: label.clone(), cpu: cost.cpu });
        }
        let mut notes = Vec::from_iter(self.add_score(case, outcome)?);
        notes.extend((verdict == Verdict::Accepted).then(|| words::summary(outcome)));
        notes.retain(|note| !note.is_empty());
        let note = notes.join("; ");
        if verdict == Verdict::Accepted && self.report.style != Style::Full {
            return Ok(());
        }
        let lines = self.explain(case, solution, rules, outcome)?;
        let label = format!("{label:0$}", self.label_width);
        self.report.print(&words::entry(&label, outcome, &note, &lines))
    }

    /// Stores any best scores, and returns how the solution has fared.
    pub fn finish(self) -> Result<Tally> {
        let SectionSetup { label, files, scoreboard, .. } = self.setup;
        if self.has_unjudged_output {
            self.report.warn(&format!("{label}: {}", words::UNJUDGED_OUTPUT));
        }
        self.report.summary.extend(self.subtasks.lines(&label));
        if let Some(scoreboard) = scoreboard {
            scoreboard.store_bests()?;
            if scoreboard.has_bests() {
                let folder = shell_path(&files.folder);
                self.report.summary.push(visible(format!("{label}: the outputs are in {folder}")));
            }
            self.report.summary.push(visible(format!("{label}: {}", scoreboard.summary())));
        }
        Ok(self.tally)
    }

    fn explain(
        &mut self,
        case: &Case,
        solution: &CommandLine,
        rules: &Rules,
        outcome: &Outcome,
    ) -> Result<Vec<String>> {
        let detail = self.report.detail;
        let explanation = Explanation::new(outcome, detail, &mut self.setup.files, &case.name);
        Ok(match outcome.verdict() {
            _ if detail == Detail::Whole && outcome.cost.is_some() => explanation.of_case(case)?,
            // Among several problems that would be noise, and so would a log beside each score.
            Verdict::Accepted if detail == Detail::Short || outcome.score.is_some() => Vec::new(),
            Verdict::Accepted => explanation.of_stderr(),
            _ if self.detailed_failures >= DETAILED_FAILURES => vec![words::summary(outcome)],
            Verdict::Error => {
                // Cases with no score fail alike, and there may be hundreds of them.
                self.detailed_failures += usize::from(matches!(outcome.cause, Cause::NoScore));
                explanation.of_outcome()
            }
            _ => {
                self.detailed_failures += 1;
                let mut lines = explanation.of_case(case)?;
                if self.report.style != Style::Brief {
                    lines.push(words::rerun(solution, case, rules));
                }
                lines
            }
        })
    }

    /// Returns the words for beside the verdict, if the problem has a score.
    fn add_score(&mut self, case: &Case, outcome: &Outcome) -> Result<Option<String>> {
        let SectionSetup { files, scoreboard: Some(scoreboard), .. } = &mut self.setup else {
            return Ok(None);
        };
        if scoreboard.has_bests() {
            files.keep(&case.name, Stream::Output, &outcome.output)?;
        }
        Ok(Some(scoreboard.add(case, outcome.score)))
    }

    fn excuse(&mut self, case: &Case, outcome: &Outcome) -> Result<()> {
        self.report.tally.unchecked += 1;
        self.tally.unchecked += 1;
        // A warning that is held back stands among the last lines, and so must be short.
        let detail =
            if self.report.style == Style::Brief { Detail::Short } else { self.report.detail };
        let mut lines =
            Explanation::new(outcome, detail, &mut self.setup.files, &case.name).of_outcome();
        let label = self.setup.label_of(case);
        let cause = words::summary(outcome);
        lines.retain(|line| *line != cause);
        let warning = format!("{label}: {cause}\n    {}", lines.join("\n    "));
        match self.report.style {
            Style::Full | Style::Json => self.report.print(&format!("warning: {warning}\n"))?,
            Style::Brief => self.report.held_warnings.push(warning),
        }
        Ok(())
    }

    fn count(&mut self, verdict: Verdict, case: Option<&Case>) {
        self.report.tally.add(verdict, case);
        self.tally.add(verdict, case);
    }

    fn print_json(&self, case: Option<&Case>, outcome: &Outcome) -> io::Result<()> {
        if self.report.style != Style::Json {
            return Ok(());
        }
        let cost = outcome.cost.unwrap_or_default();
        let mut object = json!({
            "problem": self.setup.problem,
            "case": case.map(|case| &case.name),
            "verdict": outcome.verdict().code(),
            "cpu_ms": cost.cpu.as_millis() as u64,
            "wall_ms": cost.wall.as_millis() as u64,
            "memory_kib": cost.memory_kib,
        })
        .to_string();
        if self.setup.scoreboard.is_some() {
            // The number goes in as text, since serde_json has no integers of over 64 bits.
            let score = outcome.score.map_or("null".into(), |score| score.to_string());
            object.insert_str(object.len() - 1, &format!(",\"score\":{score}"));
        }
        writeln!(io::stdout(), "{object}")
    }
}
