//! What a command line asks for, beside the problem.

use crate::settings::{Flags, Settings};
use anyhow::Result;
use judge_project::{Language, Problem};
use judge_runner::CommandLine;
use std::path::PathBuf;

/// The same request may be made of several problems.
#[derive(Default)]
pub struct Request {
    pub aim: Aim,
    /// This is judged in place of the problem's solution.
    pub command: Option<CommandLine>,
    /// The cases are taken from here, in place of the problem's folder in `testdata/`.
    pub directory: Option<PathBuf>,
    /// The one case or subfolder that is judged, if not all are.
    pub case: Option<String>,
    /// Whether to build with overflow checks.
    pub debug: bool,
    pub flags: Flags,
}

/// What the solution is run for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Aim {
    /// The solution gets a verdict on each case.
    #[default]
    Judge,
    /// The solution gets a verdict on generated inputs.
    Stress,
    /// The solution's output becomes a case's expected output.
    TakeAnswer,
    /// The solution runs on the user's stdin, and so needs no case and no referee.
    Run,
}

impl Request {
    /// Returns the language of what is judged, if that is known.
    pub(super) fn language(&self) -> Option<Language> {
        match &self.command {
            Some(command) => Language::of(&command.first_word_as_file()?),
            None => Some(Language::Rust),
        }
    }

    /// Returns the problem's keys, with the flags laid over them.
    pub(super) fn settings_for(&self, problem: Option<&Problem>) -> Result<Settings> {
        let mut keys = problem.map(Settings::of).transpose()?.unwrap_or_default();
        if self.directory.is_some() {
            keys.tests = None;
        }
        self.flags.over(keys)
    }
}
