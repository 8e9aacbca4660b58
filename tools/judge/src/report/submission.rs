//! Reports the making and the copying of a submission.

use super::judging::label_of;
use super::{Report, rerun, words};
use crate::submission::{Event, File, Findings, Submission};
use crate::task::Task;
use anyhow::Result;
use judge_files::{relative_path, shell_path};
use judge_project::Solution;
use judge_runner::Case;
use judge_runner::cases::Source;
use judge_shared::BundleSummary;

impl Report {
    pub fn bundling(&mut self, event: Event) {
        match event {
            Event::Bundling(solution) => {
                self.show_progress(&format!("bundling {}", solution.label()))
            }
            Event::BundlerSaid("") => self.progress = None,
            Event::BundlerSaid(messages) => self.note(messages),
            Event::Compiled(..) | Event::Judging(_) => {}
        }
    }

    /// Says where the submission is, or why there is none.
    pub fn submission(&mut self, task: &Task, submission: &Submission) -> Result<()> {
        let count = words::count(&submission.findings.tally);
        let no_submission = format!("{}: no submission was written", task.label());
        match &submission.file {
            File::Verified { path: None, .. } => {
                self.line(&format!(
                    "{}: {count}; a run that started later will write the file",
                    task.label()
                ))?;
            }
            File::Verified { path: Some(path), text } => {
                self.line(&format!(
                    "{}: {} bytes, {count}",
                    relative_path(path).display(),
                    text.len()
                ))?;
            }
            File::Unverified => self.line(&count)?,
            File::UnfitForSite => {
                self.line(&count)?;
                self.objections("error", &submission.findings);
            }
            File::Outdated => {
                self.note(&format!("{no_submission}, since its files have changed meanwhile"))
            }
            File::Refused => self.note(&no_submission),
        }
        Ok(())
    }

    /// Tells how to copy a file that has not passed.
    pub fn way_past_failure(&mut self, solution: &Solution) {
        let way = format!("`{} FORCE=1` copies it anyway", rerun::make(solution, "copy"));
        self.note(&format!("{}: no submission was written; {way}", solution.label()));
    }

    /// Gives the warnings on the file itself.
    pub fn file_warnings(&mut self, findings: &Findings) {
        self.objections("warning", findings);
        findings.warnings.iter().for_each(|warning| self.warn(warning));
        if findings.lacks_clippy {
            self.warn(BundleSummary::NO_CLIPPY);
        }
    }

    fn objections(&mut self, severity: &str, findings: &Findings) {
        findings.objections.iter().for_each(|objection| self.say_once(severity, objection));
    }

    /// Gives the warnings on the file and on its cases. They come last, so that the user sees them.
    pub fn submission_warnings(&mut self, task: &Task, findings: &Findings) {
        self.file_warnings(findings);
        self.warn_about(task);
        if task.plan.as_ref().is_ok_and(|plan| plan.rules.deciding_comparison().is_some()) {
            let lacks_answer =
                |case: &&Case| case.answer().is_none() && !case.is_from(Source::User);
            for case in task.found.cases.iter().filter(lacks_answer) {
                let advice = words::missing_answer(&case.place_for_answer());
                self.warn(&format!("{}: {advice}", label_of(task, case)));
            }
        }
        self.warn_about_unjudged_output(task, &findings.tally);
    }

    pub fn copied(&mut self, is_before_judging: bool) -> Result<()> {
        let remark = if is_before_judging { " before judging; Ctrl-C skips that" } else { "" };
        self.line(&format!("copied to the clipboard{remark}"))
    }

    pub fn forced_copy_was_judged(&mut self, submission: &Submission) -> Result<()> {
        let count = words::count(&submission.findings.tally);
        match submission.file {
            File::Verified { .. } => Ok(()),
            File::UnfitForSite => self.line("the copy is NOT verified: the site will reject it"),
            File::Outdated => self.line("the copy is NOT verified, and may be out of date"),
            _ => self.line(&format!(
                "the copy is NOT verified: it compiles, but has not passed ({count})"
            )),
        }
    }

    pub fn other_was_saved_later(&mut self, copied: &Solution, other: &Solution) {
        let [copied_file, other_file] =
            [copied, other].map(|solution| shell_path(&solution.source()));
        let copy = rerun::make(other, "copy");
        self.warn(&format!(
            "this is {copied_file}, but {other_file} was saved later; `{copy}` copies that"
        ));
    }

    /// A site may offer several editions, and the file has been checked only in its own.
    pub fn where_to_submit(&mut self, url: Option<String>, edition: &str) -> Result<()> {
        let place = url.filter(|url| !url.is_empty()).map(|url| format!(" at {url}"));
        self.line(&format!("submit it{} as Rust, edition {edition}", place.unwrap_or_default()))
    }
}
