//! What a command line asks for, beside the problem.

use crate::settings::{Flags, Settings};
use anyhow::Result;
use judge_project::{Language, Problem};
use judge_runner::CommandLine;
use std::path::PathBuf;

/// The same request may be made of several problems. All fields but `aim` are flags of `judge test`.
#[derive(clap::Args, Default)]
pub struct Request {
    #[arg(skip)]
    pub aim: Aim,
    /// Judge this command line, in place of a problem's own solution
    #[arg(short, long, value_name = "CMD")]
    pub command: Option<CommandLine>,
    /// Take the cases from here, in place of testdata/PROBLEM
    #[arg(short, long, value_name = "DIR")]
    pub directory: Option<PathBuf>,
    /// Judge only this case, and show all of it. A subfolder's name judges the cases in it
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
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
