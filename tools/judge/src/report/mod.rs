//! The last step: events become text, for people or as JSON. Nothing else prints, and nothing here
//! decides, runs or stores anything.
//!
//! Each step that has events has a file here. An outcome gets a line from `words`, and below that an
//! `explanation`, which is a `block` of `excerpt`s that is shortened to fit the `screen`.
//! Every command to type comes from `rerun`.

mod block;
mod commands;
mod excerpt;
mod explanation;
mod import;
mod judging;
mod mismatch;
mod package;
mod rerun;
mod screen;
mod stress;
mod submission;
#[cfg(test)]
pub mod tests;
mod totals;
mod watch;
mod words;

pub use commands::no_test_named;
pub use watch::state_of_round;

use crate::prepare;
use crate::text::{clip, visible, visible_lines};
use anyhow::{Error, Result};
use judge_files::shell_path;
use judge_runner::terminal;
use judge_shared::Progress;
use screen::{Room, Screen};
use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::time::Duration;
use totals::Totals;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_WIDTH: usize = 60;
const COMPILER_WARNINGS_SHOWN: usize = 3;

/// All that one command prints.
pub struct Report {
    stdout: Box<dyn Write>,
    stderr: Box<dyn Write>,
    /// Whether stdout has only a JSON object for each case. All other text then goes to stderr.
    pub is_json: bool,
    progress: Option<Progress>,
    /// No warning is given twice.
    warnings: HashSet<String>,
    totals: Totals,
    /// `None` unless stdout is a terminal.
    screen: Option<Screen>,
}

impl Report {
    pub fn to_terminal() -> Self {
        let screen = terminal::size().map(Screen::new);
        Self { screen, ..Self::new(Box::new(anstream::stdout()), Box::new(anstream::stderr())) }
    }

    fn new(stdout: Box<dyn Write>, stderr: Box<dyn Write>) -> Self {
        let (warnings, totals) = Default::default();
        Self { stdout, stderr, is_json: false, progress: None, warnings, totals, screen: None }
    }

    pub fn preparing(&mut self, event: prepare::Event) {
        match event {
            prepare::Event::Building(0) => self.show_progress("building"),
            prepare::Event::Building(done) => {
                self.show_progress(&format!("building: {done} crates done"))
            }
            prepare::Event::Compiling(source) => {
                self.show_progress(&format!("compiling {}", shell_path(source)))
            }
            prepare::Event::Built => self.progress = None,
            prepare::Event::AddingCrate { line, manifest, complaint: None } => {
                self.note(&format!("adding `{line}` to {}", shell_path(manifest)));
            }
            prepare::Event::AddingCrate { line, manifest, complaint: Some(complaint) } => {
                let manifest = shell_path(manifest);
                self.note(&format!(
                    "not adding `{line}` to {manifest}, since cargo would say:\n{}",
                    complaint.trim_end()
                ));
            }
            // Warnings are shown because one, such as an unused result, often points at the bug.
            prepare::Event::Warnings(warnings) => {
                warnings
                    .iter()
                    .take(COMPILER_WARNINGS_SHOWN)
                    .for_each(|warning| self.warn(warning));
            }
        }
    }

    /// Like `preparing`, without the compiler's warnings. It is for a build that the user did not ask for.
    pub fn preparing_quietly(&mut self, event: prepare::Event) {
        if !matches!(event, prepare::Event::Warnings(_)) {
            self.preparing(event);
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.note(format!("error: {error:#}").trim_end());
    }

    /// Prints one line, with any control characters escaped.
    fn line(&mut self, text: &str) -> Result<()> {
        self.print(&format!("{}\n", visible(text)))
    }

    /// Prints a text that is safe for a terminal already, and may have colours.
    fn print(&mut self, text: &str) -> Result<()> {
        self.progress = None;
        self.screen.iter_mut().for_each(|screen| screen.add(text));
        let stream = if self.is_json { &mut self.stderr } else { &mut self.stdout };
        Ok(stream.write_all(text.as_bytes())?)
    }

    /// Prints some lines on stderr. A closed stderr is no reason to stop, so errors are ignored.
    fn note(&mut self, text: &str) {
        self.progress = None;
        let lines = first_lines(visible_lines(text.as_bytes()), usize::MAX, self.room(), None);
        let text = lines.join("\n") + "\n";
        self.screen.iter_mut().for_each(|screen| screen.add(&text));
        _ = self.stderr.write_all(text.as_bytes());
    }

    /// Returns the room for a text that ends the report, if that is on a terminal.
    fn room(&self) -> Option<Room> {
        self.screen.as_ref().map(Screen::room)
    }

    fn warn(&mut self, warning: &str) {
        self.say_once("warning", warning);
    }

    fn say_once(&mut self, severity: &str, text: &str) {
        if self.warnings.insert(text.into()) {
            self.note(&format!("{severity}: {}", visible(text)));
        }
    }

    /// Shows `status` on a terminal, until anything is printed.
    fn show_progress(&mut self, status: &str) {
        if self.progress.is_some() || Progress::is_shown() {
            let progress = self.progress.get_or_insert_with(|| Progress::start(PROGRESS_DELAY));
            progress.set(&clip(&visible(status), PROGRESS_WIDTH));
        }
    }
}

/// Cuts a long message, such as a compiler's, to its start. All of it may be in the file `log`.
fn first_lines(
    mut lines: Vec<String>,
    most: usize,
    room: Option<Room>,
    log: Option<&Path>,
) -> Vec<String> {
    let count = lines.len();
    if count <= most && room.is_none_or(|room| room.holds(&lines)) {
        return lines;
    }
    lines.truncate(most.min(room.map_or(most, |room| room.rows)));
    while lines.len() > 1
        && room.is_some_and(|room| !Room { rows: room.rows - 1, ..room }.holds(&lines))
    {
        lines.pop();
    }
    let cut = count - lines.len();
    lines.push(match log {
        Some(path) => visible(format!("({cut} more lines are in {})", shell_path(path))),
        None => format!("({cut} more lines cut)"),
    });
    lines
}
