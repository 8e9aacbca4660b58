//! The settings that one command line gives, and how those override a problem's keys.

use super::keys::Settings;
use crate::values::CompareMode;
use anyhow::Result;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use judge_files::shell_word;

/// The flags of [`Settings`], kept as they were parsed, so that no code has to list them.
#[derive(Clone, Default)]
pub struct Flags {
    matches: Option<ArgMatches>,
    /// Each flag that was given and that `judge test` has a use for, as it would be typed.
    pub words: Vec<String>,
}

impl Flags {
    /// Returns `settings`, with these flags in place of the keys that they override.
    pub fn over(&self, mut settings: Settings) -> Result<Settings> {
        let Some(matches) = &self.matches else { return Ok(settings) };
        let Settings { compare, ignore_case, tolerance, absolute_tolerance, .. } =
            Settings::from_arg_matches(matches)?;
        settings.has_compare_flag = compare.is_some();
        let has_tolerance = tolerance.is_some() || absolute_tolerance.is_some();
        settings.has_comparison_flag = compare.is_some() || ignore_case.is_some() || has_tolerance;
        if settings.has_comparison_flag {
            settings.checker = None;
        }
        if has_tolerance || compare.is_some_and(|mode| mode != CompareMode::Tokens) {
            (settings.tolerance, settings.absolute_tolerance) = (None, None);
        }
        settings.update_from_arg_matches(matches)?;
        Ok(settings)
    }

    pub fn changes_rules(&self) -> bool {
        self.words.iter().any(|flag| !flag.starts_with("-j "))
    }
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        Settings::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Settings::augment_args_for_update(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let declared = Settings::augment_args(Command::new("judge"));
        let words = declared.get_arguments().filter_map(|flag| as_typed(flag, matches)).collect();
        Ok(Self { matches: Some(matches.clone()), words })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn as_typed(flag: &Arg, matches: &ArgMatches) -> Option<String> {
    let value = matches.get_raw(flag.get_id().as_str())?.next()?;
    let name = match (flag.get_short(), flag.get_long()?) {
        (_, "brute" | "generator") => return None,
        (Some(letter), _) => format!("-{letter}"),
        (None, word) => format!("--{word}"),
    };
    let takes_value = flag.get_num_args().is_none_or(|count| count.takes_values());
    Some(if takes_value {
        format!("{name} {}", shell_word(&value.to_string_lossy()))
    } else {
        name
    })
}
