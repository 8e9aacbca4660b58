//! Prints verdicts, for people or as JSON, and counts them.
//!
//! A `Report` has a `Section` for each solution. An outcome gets a line from `words`, and below that
//! an `explanation`, which is made of `excerpt`s.

mod excerpt;
pub mod explanation;
mod kept_files;
mod mismatch;
mod section;
mod subtasks;
mod tally;
pub mod words;

pub use excerpt::{Detail, Excerpt};
pub use kept_files::KeptFiles;
pub use section::{Section, SectionSetup};
pub use tally::Tally;

use crate::terminal::visible;
use anyhow::Result;
use std::io::Write;
use std::time::Duration;

/// What a report is for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    #[default]
    Full,
    /// Prints an object for each case on stdout, and the failures on stderr.
    Json,
    /// Leaves out accepted cases, and how to rerun a binary that is about to be deleted. It holds
    /// its warnings back, for the caller to print last.
    Brief,
}

/// The report of one command. It prints each outcome as it comes, and a summary at the end.
#[derive(Default)]
pub struct Report {
    style: Style,
    pub detail: Detail,
    /// Whether a clean run with no expected file is only a warning, if another case is accepted.
    pub excuses_unchecked: bool,
    pub tally: Tally,
    slowest: Option<SlowestCase>,
    /// The lines on subtasks and scores, which are printed with the totals.
    summary: Vec<String>,
    /// They are safe to print.
    pub held_warnings: Vec<String>,
}

struct SlowestCase {
    label: String,
    cpu: Duration,
}

impl Report {
    pub fn new(style: Style, detail: Detail) -> Self {
        Self { style, detail, ..Self::default() }
    }

    pub fn warn(&mut self, warning: &str) {
        match self.style {
            Style::Full | Style::Json => eprintln!("warning: {}", visible(warning)),
            Style::Brief => self.held_warnings.push(visible(warning)),
        }
    }

    /// Prints the summary, and returns the exit status.
    pub fn finish(&self, skipped_problems: usize) -> Result<u8> {
        if let Some(SlowestCase { label, cpu }) = &self.slowest {
            self.print(&format!("\nslowest: {label}, {} ms\n", cpu.as_millis()))?;
        }
        for line in &self.summary {
            self.print(&format!("{line}\n"))?;
        }
        match skipped_problems {
            0 => self.print(&format!("{}\n", self.tally))?,
            count => self.print(&format!("{}, {count} skipped\n", self.tally))?,
        }
        Ok(self.tally.exit_status())
    }

    /// Prints a text for people.
    pub fn print(&self, text: &str) -> Result<()> {
        match self.style {
            Style::Json => anstream::stderr().write_all(text.as_bytes())?,
            _ => anstream::stdout().write_all(text.as_bytes())?,
        }
        Ok(())
    }
}
