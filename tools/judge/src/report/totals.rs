//! The lines that close a report: the slowest case, subtasks, scores, and the count of verdicts.

use super::{Report, words};
use crate::judging::{Scoreboard, Tally};
use crate::task::Task;
use crate::text::visible;
use anyhow::Result;
use judge_files::shell_path;
use judge_runner::{Case, Outcome, Verdict};
use std::collections::HashMap;
use std::time::Duration;

/// Below this, which case is the slowest is a matter of chance.
const NOTICEABLE_TIME: Duration = Duration::from_millis(20);

/// What a report gathers as the cases go by.
#[derive(Default)]
pub struct Totals {
    /// The width of the present solution's labels.
    pub label_width: usize,
    slowest: Option<(String, Duration)>,
    timed_cases: usize,
    has_tle: bool,
    /// The position and the tally of each folder of cases. Packages keep a subtask in each folder.
    subtasks: HashMap<String, (usize, Tally)>,
    lines: Vec<String>,
}

impl Totals {
    pub fn add_case(&mut self, label: &str, case: &Case, outcome: &Outcome) {
        self.timed_cases += 1;
        self.has_tle |= outcome.verdict() == Verdict::TimeLimit;
        if let Some(cost) = outcome.cost
            && self.slowest.as_ref().is_none_or(|&(_, cpu)| cost.cpu > cpu)
        {
            self.slowest = Some((label.into(), cost.cpu));
        }
        let folder = case.name.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let rank = self.subtasks.len();
        let (_, tally) = self.subtasks.entry(folder.into()).or_insert((rank, Tally::default()));
        tally.add(outcome.verdict(), case);
    }

    pub fn finish_solution(&mut self, task: &Task, scoreboard: Option<&Scoreboard>) {
        let label = visible(task.label());
        let mut subtasks = Vec::from_iter(self.subtasks.drain());
        subtasks.sort_by_key(|(_, (rank, _))| *rank);
        for (folder, (_, tally)) in subtasks.iter().filter(|_| subtasks.len() > 1) {
            let verdict = words::coloured(tally.verdict(), 0);
            self.lines.push(format!(
                "{label}/{}: {verdict}, {}",
                visible(folder),
                words::count(tally)
            ));
        }
        let Some(scoreboard) = scoreboard else { return };
        let Scoreboard { total, cases, sum_of_shares, better, worse, new, .. } = *scoreboard;
        let mut line = format!("{label}: total score {total}");
        if scoreboard.has_bests() && cases > 0 {
            let folder = visible(shell_path(&task.outputs_folder()));
            self.lines.push(format!("{label}: the outputs are in {folder}"));
            if !task.has_own_rules() {
                self.lines.push(format!(
                    "{label}: no best score is kept, since this run has changed the problem's rules"
                ));
            }
            let mean = words::percent(sum_of_shares / cases as f64);
            line += &format!(", mean share {mean}; {better} better, {worse} worse");
            if new > 0 {
                line += &format!(", {new} with no earlier score");
            }
        }
        self.lines.push(line);
    }
}

impl Report {
    /// Closes the report on solutions that have fared as `tallies` say.
    pub fn totals(&mut self, tallies: &[Tally], skipped_problems: usize) -> Result<()> {
        let Totals { slowest, timed_cases, has_tle, lines, .. } = std::mem::take(&mut self.totals);
        // A single case's own line has its time already, and a TLE is plainly the slowest.
        if let Some((label, cpu)) =
            slowest.filter(|&(_, cpu)| cpu >= NOTICEABLE_TIME && timed_cases > 1 && !has_tle)
        {
            self.print(&format!("slowest: {label}, {} ms\n", cpu.as_millis()))?;
        }
        lines.iter().try_for_each(|line| self.print(&format!("{line}\n")))?;
        let mut sum = Tally::default();
        for tally in tallies {
            sum.passed += tally.passed;
            sum.failed += tally.failed;
            sum.not_compared += tally.not_compared;
            sum.left_out += tally.left_out;
        }
        match skipped_problems {
            0 => self.line(&words::count(&sum)),
            count => self.line(&format!("{}, {count} skipped", words::count(&sum))),
        }
    }

    /// Names those of several problems that need work.
    pub fn work_left(&mut self, tasks: &[Task], tallies: &[Tally]) -> Result<()> {
        let (mut templates, mut failed) = (Vec::new(), Vec::new());
        for (task, tally) in tasks.iter().zip(tallies) {
            if task.is_template() {
                templates.push(task.name.as_str());
            } else if tally.verdict().is_failure() {
                failed.push(format!("{} ({})", task.name, tally.verdict().code()));
            }
        }
        for (title, names) in
            [("still the template", templates.join(", ")), ("failed", failed.join(", "))]
        {
            if !names.is_empty() {
                self.line(&format!("{title}: {names}"))?;
            }
        }
        Ok(())
    }

    /// Warns about files that are not judged, and about a tolerance that looks like a typing error.
    pub(super) fn warn_about(&mut self, task: &Task) {
        let tolerance =
            task.plan.as_ref().ok().and_then(|plan| words::doubtful_tolerance(&plan.rules));
        let not_judged =
            if task.request.case.is_none() { words::not_judged(task) } else { Vec::new() };
        not_judged.iter().chain(&tolerance).for_each(|warning| self.warn(warning));
    }

    pub(super) fn warn_about_unjudged_output(&mut self, task: &Task, tally: &Tally) {
        if tally.has_unjudged_output {
            self.warn(&format!("{}: {}", task.label(), words::UNJUDGED_OUTPUT));
        }
    }
}
