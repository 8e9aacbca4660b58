//! The watch's own lines, which stand above and below those of its rounds.

use super::{Report, rerun, words};
use crate::judging::Tally;
use crate::submission::{File, Submission};
use crate::text::visible;
use crate::watch::Event;
use anyhow::Result;
use judge_project::Solution;
use judge_shared::Progress;

impl Report {
    pub fn watching(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Started => {
                self.line("watching: each save is judged, and bundled if it passes")?
            }
            Event::RoundStarted(job) => {
                self.print(&format!("\n--- {} ---\n", visible(&job.label)))?
            }
            Event::RoundCancelled => Progress::erase(),
            Event::RoundEnded { job, state, is_in_hand } => {
                let also = if is_in_hand { "" } else { "also " };
                let state = state.as_deref().unwrap_or("could not be judged");
                self.print(&format!("{also}{}: {state}\n", visible(&job.label)))?;
            }
            Event::LeftOut(count) => {
                self.line(&format!(
                    "{count} older problems use that library too; `make test` judges all"
                ))?;
            }
            Event::CannotWatch(error) => {
                self.warn(&format!("some saves may go unnoticed: {error:#}"))
            }
            Event::Failed(error) => self.error(&error),
        }
        Ok(())
    }
}

/// Returns the line that sums up a round of the watch.
pub fn state_of_round(
    solution: &Solution,
    tally: &Tally,
    submission: Option<&Submission>,
) -> String {
    let Some(Submission { file, findings }) = submission else { return failure(tally) };
    match file {
        File::Verified { .. } => {
            let copy = visible(rerun::make(solution, "copy"));
            let verdict = words::coloured(tally.verdict(), 0);
            match tally.not_compared {
                0 => format!("{verdict}, ready for `{copy}`"),
                count => format!("{verdict} with {count} not compared, ready for `{copy}`"),
            }
        }
        File::Unverified => format!("its single file gets {}", failure(&findings.tally)),
        File::UnfitForSite => {
            let copy = visible(rerun::make(solution, "copy"));
            format!(
                "its cases pass, but the site will reject it; `{copy} FORCE=1` copies it anyway"
            )
        }
        File::Outdated | File::Refused => "its cases pass, but no file was written".into(),
    }
}

fn failure(tally: &Tally) -> String {
    let verdict = words::coloured(tally.verdict(), 0);
    match &tally.first_failing_case {
        Some(case) => format!("{verdict} on {} ({})", visible(case), words::count(tally)),
        None => verdict,
    }
}
